"""Dataclasses that are made by calling `dataclass` and `field` as functions."""
# ruff: noqa: F402

import copy
from dataclasses import KW_ONLY, InitVar, asdict, dataclass, field, fields, replace
from functools import total_ordering
from typing import ClassVar


def column(default, **metadata):
    return field(default=default, metadata=metadata)


def entity(cls):
    return dataclass(cls, frozen=True, order=True)


@entity
class Row:
    table: ClassVar[str] = "rows"
    key: int
    size: int = column(1, unit="kg")
    _: KW_ONLY
    tags: tuple = field(default_factory=tuple, repr=False, compare=False)


@dataclass
@total_ordering
class Job:
    name: str
    seed: InitVar[int] = 2
    cost: int = field(init=False)

    def __post_init__(self, seed):
        self.cost = seed * len(self.name)

    def __lt__(self, other):
        return self.cost < other.cost

    def __getstate__(self):
        return {"name": self.name + "'", "cost": 0}


@dataclass
class Urgent(Job):
    level: int = 9


row = Row(1, tags=(2,))
print(row, row < Row(2), {row: 1}[Row(1)], asdict(replace(row, size=3)), Row.size, Row.__match_args__)
for field in fields(Row):
    print(field.name, dict(field.metadata), field.kw_only)
print(Job("ab") >= Job("a", 5), Urgent("x", level=1), copy.copy(Job("a")), copy.deepcopy(Job("b")))
for attempt in (
    Row,
    lambda: Row(1, key=1),
    lambda: Row(1, other=1),
    lambda: delattr(row, "key"),
    lambda: hash(Job("")),
):
    try:
        attempt()
    except (TypeError, AttributeError) as error:
        print(error)
