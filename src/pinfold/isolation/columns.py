"""Large results, written a level at a time, which keeps the loops of both sides in C.

A column stands for a list of values. It cannot describe a cycle, and no container in it is ever hashed.

    ["atoms", values]                          short ones, which are left to JSON
    ["table", indices]                         into the message's table
    ["picked", indices, column, ...]           from all that those columns stand for
    ["list" | "tuple" | "set", lengths, items]
    ["dict", lengths, values, keys]
    ["record", lengths, fields, place]         dataclasses or named tuples, of the class at that place
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat
from sys import getsizeof
from typing import Any

from pinfold.debug.value_table import ATOMS
from pinfold.host import crossings
from pinfold.values.routes import Route
from pinfold.values.script_records import EnumMember

type Column = list[Any]

JSON_ATOMS = frozenset({type(None), bool, int, float, str})
LARGEST_ATOM = 200  # bytes; a larger one is written once, however often it is used

_COLLECTIONS: dict[str, Callable[[Any], Any]] = {"list": list, "tuple": tuple, "set": set}
DEEPEST = 30
_OWN_HASH = range(-(1 << 60), 1 << 60)

plan_arrival: Callable[[type], crossings.Plan] = lru_cache(256)(crossings.plan_arrival)
plan_return = lru_cache(256)(crossings.plan_return)


class Tangled(Exception):
    """The values need a table: they have a cycle, a part that two levels share, or a rare kind."""


def are_short_atoms(values: Iterable[object]) -> bool:
    return JSON_ATOMS.issuperset(map(type, values)) and max(map(getsizeof, values), default=0) <= LARGEST_ATOM


def _are_harmless_keys(keys: list[Any]) -> bool:
    """Whether nobody could have chosen many of them to have one hash."""
    return all(type(key) is str or (type(key) is int and key in _OWN_HASH) for key in keys)


class ColumnWriter:
    """`add` and `place_of` give the numbers of a value and of a class in the message. `note` hears of each level."""

    def __init__(self, add: Callable[[Any], int], place_of: Callable[[type], int], note: Callable[[int], None]) -> None:
        self._add, self._place_of, self._note = add, place_of, note
        self._seen: set[int] = set()

    def column(self, values: Sequence[Any], depth: int = 0) -> Column:
        self._note(len(values))
        if are_short_atoms(values):
            return ["atoms", values]
        classes, distinct = set(map(type, values)), dict(zip(map(id, values), values, strict=True))
        if classes <= ATOMS or (all(map(issubclass, classes, repeat(EnumMember))) and self._are_simple(distinct)):
            return ["table", [*map(self._add, values)]]
        if len(classes) > 1 or len(distinct) < len(values):
            groups: dict[type | None, list[Any]] = {}
            for value in distinct.values():
                groups.setdefault(None if type(value) in JSON_ATOMS else type(value), []).append(value)
            places = {id(value): place for place, value in enumerate(chain.from_iterable(groups.values()))}
            parts = [self.column(group, depth) for group in groups.values()]
            return ["picked", [*map(places.__getitem__, map(id, values))], *parts]
        distinct.pop(id(()), None)
        if depth == DEEPEST or not self._seen.isdisjoint(distinct):
            raise Tangled
        self._seen.update(distinct)
        return self._containers(type(values[0]), values, depth + 1)

    @staticmethod
    def _are_simple(members: dict[int, EnumMember]) -> bool:
        return ATOMS.issuperset(type(member.value) for member in members.values())

    def _containers(self, cls: type, rows: Sequence[Any], depth: int) -> Column:
        kind: str = cls.__name__
        more: list[Any] = []
        if cls is dict or cls is set:
            if not _are_harmless_keys(keys := [*chain.from_iterable(rows)]):
                raise Tangled
            if cls is dict:
                rows, more = [*map(dict.values, rows)], [self.column(keys, depth)]
        elif cls is not list and cls is not tuple:
            kind, more, rows = "record", [self._place_of(cls)], self._fields(cls, rows)
        return [kind, [*map(len, rows)], self.column([*chain.from_iterable(rows)], depth), *more]

    @staticmethod
    def _fields(cls: type, records: Sequence[Any]) -> Sequence[Any]:
        plan = plan_arrival(cls)
        if plan.route not in (Route.DATACLASS, Route.NAMED_TUPLE):
            raise Tangled
        if plan.route is Route.NAMED_TUPLE:
            return records
        try:
            return [[getattr(record, name) for name in plan.names] for record in records]
        except AttributeError:
            raise Tangled from None


def read_column(column: Column, table: list[Any], classes: list[type]) -> list[Any]:
    """It trusts nothing, and raises some `Exception` for a bad column."""

    def read(part: Column) -> list[Any]:
        return read_column(part, table, classes)

    def rows(lengths: list[int], items: Iterable[Any]) -> Iterator[Any]:
        return map(islice, repeat(iter(items)), lengths)

    def keys(part: Column) -> list[Any]:
        if not _are_harmless_keys(found := read(part)):
            raise ValueError("its keys might collide")
        return found

    match column:
        case "atoms", list(values):
            return values
        case "table", list(indices):
            return [*map(table.__getitem__, indices)]
        case "picked", list(indices), *parts:
            return [*map([*chain.from_iterable(map(read, parts))].__getitem__, indices)]
        case "dict", list(lengths), values, names:
            return [*map(dict, rows(lengths, zip(keys(names), read(values), strict=True)))]
        case "record", list(lengths), fields, int(place):
            return [_new_record(classes[place], [*row]) for row in rows(lengths, read(fields))]
        case str(kind), list(lengths), items if kind in _COLLECTIONS:
            return [*map(_COLLECTIONS[kind], rows(lengths, keys(items) if kind == "set" else read(items)))]
    raise ValueError("a column has the wrong form")


def _new_record(cls: type, items: list[Any]) -> Any:
    plan = plan_return(cls)
    if len(items) != len(plan.names) or plan.route not in (Route.DATACLASS, Route.NAMED_TUPLE):
        raise ValueError("a record does not fit its class")
    if plan.route is Route.NAMED_TUPLE:
        return tuple.__new__(cls, items)
    record: object = object.__new__(plan.cls or object)
    for name, item in zip(plan.names, items, strict=True):
        object.__setattr__(record, name, item)
    return record
