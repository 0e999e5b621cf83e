"""What a host and its worker say to each other, and the values that both write and read alike.

The two take turns. A message is `[kind, news, values, entries, classes]`. If `entries` is null, the values are as JSON
gives them. Otherwise they are a column (see `columns.py`), and the entries are a `debug/value_table.py` with these
further kinds.

    ["flat list" | "flat tuple" | "flat dict", [], contents]     all of short atoms, and so left to JSON
    ["raw bytes" | "raw str", [], start, size]                   in the frame's raw bytes
    ["frozendict", keys and values]
    ["record" | "named tuple", fields, place]                    of the class at that place in `classes`
    ["member", [name, value], place]
    ["decimal", [], text], ["byte", [], raw], ["fixed", [], fraction bits, raw]

The host sends plain values as a pickle of the whole message. It never reads one.

A class is the description of one of a script's, or else starts with the number under which the host has lent it.
`lending.py` and `borrowing.py` add the kinds that go only one way.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, override

from pinfold.debug.value_table import TableReader, ValueTable
from pinfold.errors import ArenaFull, StaleError, SwapError
from pinfold.host import value_types
from pinfold.isolation.channel import frame
from pinfold.isolation.columns import (
    JSON_ATOMS,
    LARGEST_ATOM,
    Column,
    are_short_atoms,
    plan_arrival,
    plan_return,
    read_column,
)
from pinfold.library.pinfold import Byte, Fixed, fixed_class
from pinfold.values import script_records
from pinfold.values.routes import Route
from pinfold.values.slots import UNINIT

# Besides a `ScriptError`, these are all that a worker can make its host raise. A class comes before its bases.
PLAIN_ERRORS = (StaleError, SwapError, ArenaFull, MemoryError, StopIteration, TypeError, ValueError, KeyError)
PLAIN_ERRORS += (IndexError, AttributeError, OverflowError, RuntimeError)  # type: ignore[assignment]

_FLAT_KINDS: dict[type, str] = {list: "flat list", tuple: "flat tuple"}


def _is_flat_dict(table: dict[Any, Any]) -> bool:
    return {str}.issuperset(map(type, table)) and are_short_atoms((*table, *table.values()))


class Writer(ValueTable):
    """Writes one message's table. Each side says what becomes of the rest, in `_foreign_entry` and `_foreign_class`."""

    def __init__(self) -> None:
        super().__init__()
        self._raw = bytearray()
        self._places: dict[type, int] = {}

    def message(self, kind: str, news: object, values: Sequence[object]) -> bytes:
        roots, entries = self._column(values), self.entries()
        classes = [script_records.description_of(cls) or self._foreign_class(cls) for cls in self._places]
        return frame((kind, news, roots, entries, classes), self._raw)

    def _column(self, values: Sequence[object]) -> Column:
        return ["table", self._all(values)]

    def _place_of(self, cls: type) -> int:
        return self._places.setdefault(cls, len(self._places))

    def _foreign_entry(self, value: Any) -> Any:
        raise NotImplementedError

    def _foreign_class(self, cls: type) -> Any:
        raise NotImplementedError

    def _stored(self, data: bytes) -> tuple[int, int]:
        self._raw += data
        return len(self._raw) - len(data), len(data)

    @override
    def _stand_in(self, value: object) -> object:
        return value

    @override
    def _entry(self, value: Any) -> Any:
        cls = type(value)
        if cls in JSON_ATOMS:
            if cls is str and len(value) > LARGEST_ATOM:
                return ["raw str", [], *self._stored(value.encode("utf-8", "surrogatepass"))]
            return ["int", [], hex(value)] if cls is int and value.bit_length() > LARGEST_ATOM else value
        if cls is dict or cls is list:
            value = value.copy()  # Another thread may change the original.
        if cls is dict and _is_flat_dict(value):
            return ["flat dict", [], value]
        if cls in _FLAT_KINDS and are_short_atoms(value):
            return [_FLAT_KINDS[cls], [], value]
        if cls in (list, tuple, dict, set, frozenset) or value is UNINIT:
            return super()._entry(value)
        if issubclass(cls, frozendict):
            return ["frozendict", super()._entry(dict(value))[1]]
        if cls is complex:
            return ["complex", [], repr(value)]
        if cls is bytes:
            return ["raw bytes", [], *self._stored(value)]
        if issubclass(cls, Decimal):
            return ["decimal", [], Decimal.__str__(value)]
        if issubclass(cls, Byte | Fixed):
            return ["byte", [], value.raw] if cls is Byte else ["fixed", [], value.fraction_bits, value.raw]
        return self._foreign_entry(value)

    def _planned_entry(self, value: Any) -> Any:
        """The entry of a record, a member, a date or a time, by the runtime's own plan. None for anything else."""
        plan = plan_arrival(type(value))
        kind, parts = "named tuple", value
        if isinstance(value, script_records.EnumMember):
            kind, parts = "member", (value.name, value.value)
        elif plan.route is Route.DATACLASS:
            kind, parts = "record", [getattr(value, name, UNINIT) for name in plan.names]
        elif plan.route is Route.BUILT:
            name = value_types.name_of(type(value)) or ""
            return [name, [], *value_types.to_plain(name, value)]
        elif plan.route is not Route.NAMED_TUPLE:
            return None
        return [kind, self._all(parts), self._place_of(type(value))]


class Reader(TableReader):
    """Reads one message's table, and trusts none of it. Each side adds to `_blank_of` and `_foreign_class`."""

    def __init__(self, entries: list[Any], classes: list[Any], raw: bytearray) -> None:
        self._raw, self._unread = memoryview(raw), len(raw)
        self._classes = [self._class(*description) for description in classes]
        super().__init__(entries)

    def read_values(self, column: Column) -> list[Any]:
        return read_column(column, self.read() if self.entries else [], self._classes)

    def _foreign_class(self, number: int, *details: Any) -> type:
        raise NotImplementedError

    def _class(self, first: Any, *details: Any) -> type:
        if type(first) is int:
            return self._foreign_class(first, *details)
        return script_records.class_described(_as_tuples([first, *details]))

    def _bytes(self, start: int, size: int) -> memoryview:
        """No byte is used twice, so a small message cannot stand for a great deal."""
        self._unread -= len(data := self._raw[start : start + size])
        if self._unread < 0:
            raise ValueError("its raw bytes overlap")
        return data

    @override
    def _blank_of(self, kind: str, count: int, details: list[Any]) -> Any:
        match kind, *details:
            case "flat dict", dict(table) if are_short_atoms(table.values()):
                return table
            case "flat list" | "flat tuple", list(items) if are_short_atoms(items):
                return items if kind == "flat list" else tuple(items)
            case "raw bytes", int(start), int(size):
                return bytes(self._bytes(start, size))
            case "raw str", int(start), int(size):
                return str(self._bytes(start, size), "utf-8", "surrogatepass")
            case "decimal", str(text):
                return Decimal(text)
            case "byte", int(raw):
                return Byte(raw)
            case "fixed", int(bits), int(raw) if bits >= 0:
                return fixed_class(bits).from_raw(raw)
            case "record", int(place) if (plan := plan_return(self._classes[place])).route is Route.DATACLASS:
                return object.__new__(plan.cls or object)
            case ("named tuple" | "member", int()) | ("frozendict",):
                return None
        return super()._blank_of(kind, count, details)

    @override
    def _fill(self, index: int, kind: str, held: list[int]) -> None:
        if kind == "frozendict":
            self.values[index] = {}
            super()._fill(index, "dict", held)
            self.values[index] = frozendict(self.values[index])
            return
        if kind not in ("record", "named tuple", "member"):
            return super()._fill(index, kind, held)
        cls, items = self._classes[self.entries[index][2]], [self.values[at] for at in held]
        if kind == "member":
            self.values[index] = script_records.new_member(cls, *items)
            return
        fields = dict(zip(plan_return(cls).names, items, strict=True))
        if kind == "named tuple":
            self.values[index] = tuple.__new__(cls, items)
        else:
            for name, item in fields.items():
                if item is not UNINIT:
                    object.__setattr__(self.values[index], name, item)

    @override
    def _made_whole(self, nested: dict[int, list[Any]]) -> Iterator[int]:
        """A record that is a key must have its fields before it is hashed, and so must all that those hold."""
        yield from (index for index, entry in nested.items() if entry[0] in ("named tuple", "member", "frozendict"))
        yield from super()._made_whole(nested)
        if not self._classes:
            return
        tables = (entry for entry in nested.values() if entry[0] in ("dict", "frozendict", "set", "frozenset"))
        keys = [key for kind, held, *_ in tables for key in (held[::2] if kind.endswith("dict") else held)]
        seen = set()
        for index in keys:
            if index in nested and index not in seen and self._shows_contents(self.values[index], nested[index][0]):
                seen.add(index)
                keys += nested[index][1]
                yield index

    def _shows_contents(self, blank: object, kind: str) -> bool:
        return kind != "record" or type(blank).__hash__ is not object.__hash__

    @override
    def _size(self, index: int) -> tuple[int, int]:
        depth, weight = super()._size(index)
        value = self.values[index]
        return depth, weight + (4 * len(value) if isinstance(value, tuple | list | dict) else 0)


def _as_tuples(data: Any) -> Any:
    return tuple(map(_as_tuples, data)) if type(data) is list else data
