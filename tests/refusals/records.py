from dataclasses import dataclass, field
from typing import NamedTuple

FROZEN = True


@dataclass(colour=1)  # error: this option is not known before the script runs
class Configured:
    both: list = field(default=None, default_factory=list)  # error: both a default and a default_factory


@dataclass  # error: the field 'late' has no default, but follows one that has
class Misordered:
    early: int = 0
    late: int


@dataclass
class Conditional:
    if FROZEN:
        hidden: int = 0  # error: a field cannot be inside another statement


@dataclass(frozen=True)  # error: frozen and unfrozen dataclasses cannot inherit
class Colder(Misordered, Configured):
    early: int = field(default=0, kw_only=True)


@dataclass(order=True)  # error: would overwrite the class's own __lt__
class Ordered:
    size: int  # error: the field 'size' has the name of another attribute

    def size(self):
        return 1

    def __lt__(self, other):
        return True


class Pair(NamedTuple):
    first: int = 0
    second: int  # error: a named tuple cannot have the field 'second' here
