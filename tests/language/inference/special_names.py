"""Special attributes and methods, where the runtime does not simply give what the class statement says."""

import dataclasses
from enum import Enum, StrEnum
from typing import NamedTuple


class Hashed:
    def __hash__(self):
        return 1


class Unhashed(Hashed):
    def __eq__(self, other):
        return True


class Impostor:
    __mro__ = 5


class Doubler:
    def __call__(self, value):
        return value * 2


class Late:
    __getitem__ = None


class Declining:
    def __neg__(self):
        return NotImplemented

    def __abs__(self):
        return NotImplemented


class Absorbing:
    def __radd__(self, other):
        return len(other)

    def __rmul__(self, other):
        return "repeated"


class Wordy:
    def __lt__(self, other):
        return "yes"


class Single(NamedTuple):
    item: int


class Odd(Enum):
    ONE = 1

    def __class_contains__(value):
        return value == 1


class Long(StrEnum):
    FIRST = "a" * 500
    SECOND = "a" * 499 + "b"


@dataclasses.dataclass
class Positional:
    def __init__(self, size=1, /):
        self.size = size


class Node:
    def __init__(self):
        self.size = 1


Late.__getitem__ = Doubler()
print(Unhashed.__hash__ is None, Unhashed().__hash__, len(Impostor.__mro__), Late()[5], 1 in Odd)
print(-Declining(), abs(Declining()), slice(Wordy()) < slice(Wordy()))
print(Single.__new__(Single, "s").item * 2, dataclasses.replace(Positional(2)).size)
print((1.0).from_number(2), (1j).from_number(2), "same" if dict.fromkeys is dict.fromkeys else "bound afresh")
print([member == Long.FIRST for member in Long])

added, repeated = [1], [1]
added += Absorbing()
repeated *= Absorbing()
print(added * 2, repeated * 2)

for node in Node(), None:
    try:
        node.size = 2
    except AttributeError as error:
        print(error)
