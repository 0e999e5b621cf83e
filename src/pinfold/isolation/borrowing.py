"""The worker's half of the values: stand-ins for the host's objects and classes, which have only their shape."""

import array
import collections
import dataclasses
import itertools
import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, override

from pinfold.debug.stand_ins import Abridged, ScriptObject
from pinfold.debug.value_table import ValueTable
from pinfold.host.buffers import Writable
from pinfold.isolation.buffers import Copy
from pinfold.isolation.columns import DEEPEST, Column, ColumnWriter, Tangled, are_short_atoms
from pinfold.isolation.messages import Reader, Writer
from pinfold.values.flat.handles import Handle
from pinfold.values.script_records import EnumMember, description_of

_WORTH_A_NOTICE = 20_000  # values


class Opaque:
    number: int
    name: str


class Belongings:
    """What the worker has borrowed from the host, and what it keeps for the host."""

    def __init__(self) -> None:
        self._borrowed: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._dropped: set[int] = set()
        self._fresh_numbers = itertools.count(1)
        self.kept: dict[int, Any] = {}
        self.writables: list[Copy] = []

    def borrow[T](self, number: int, make: Callable[[], T]) -> T:
        """The one stand-in for a number. The host hears when it has gone."""
        found: T | None = self._borrowed.get(number)
        if found is None:
            found = self._borrowed[number] = make()
            weakref.finalize(found, self._dropped.add, number)
        return found

    def take_dropped(self) -> list[int]:
        if not self._dropped:
            return []
        dropped = [self._dropped.pop() for _ in range(len(self._dropped))]
        return [number for number in dropped if number not in self._borrowed]

    def keep(self, target: object) -> int:
        number = next(self._fresh_numbers)
        self.kept[number] = target
        return number


def is_plain_tree(values: Sequence[Any], give_notice: Callable[[], None]) -> bool:
    """Whether JSON can carry the values by itself. They are checked a level at a time, which keeps the loops in C."""
    seen: set[int] = set()
    for _ in range(DEEPEST):
        if len(values) > _WORTH_A_NOTICE:
            give_notice()
        if are_short_atoms(values):
            return True
        lists = [value for value in values if type(value) is list]
        dicts = [value for value in values if type(value) is dict]
        atoms = [value for value in values if type(value) is not list and type(value) is not dict]
        keys, expected = [*itertools.chain.from_iterable(dicts)], len(seen) + len(lists) + len(dicts)
        seen.update(map(id, lists), map(id, dicts))
        if len(seen) < expected or not {str}.issuperset(map(type, keys)) or not are_short_atoms([*atoms, *keys]):
            return False
        values = [*itertools.chain.from_iterable(lists), *itertools.chain.from_iterable(map(dict.values, dicts))]
    return False


class WorkerWriter(Writer):
    """`give_notice` is called if there is so much to write that the host might take the worker to have hung."""

    def __init__(self, belongings: Belongings, give_notice: Callable[[], None]) -> None:
        super().__init__()
        self._belongings, self._give_notice = belongings, give_notice
        self._items = 0

    def _count(self, items: int) -> None:
        if self._items < _WORTH_A_NOTICE <= self._items + items:
            self._give_notice()
        self._items += items

    @override
    def _column(self, values: Sequence[object]) -> Column:
        try:
            return ColumnWriter(self.add, self._place_of_record, self._count).column(values)
        except Tangled:
            return super()._column(values)

    def _place_of_record(self, cls: type) -> int:
        if not (description_of(cls) or hasattr(cls, "__loan__")) or issubclass(cls, EnumMember):
            raise Tangled
        return self._place_of(cls)

    @override
    def _entry(self, value: Any) -> Any:
        self._count(len(value) if isinstance(value, list | tuple | dict | frozendict | set | frozenset) else 1)
        return super()._entry(value)

    @override
    def _foreign_entry(self, value: Any) -> Any:
        match value:
            case Opaque():
                return ["opaque", [], value.number]
            case ScriptObject() | Abridged():
                return ValueTable._entry(self, value)
            case array.array():
                return ["array", [], value.typecode, *self._stored(value.tobytes())]
            case bytearray():
                return ["raw bytearray", [], *self._stored(bytes(value))]
            case Handle() | collections.abc.Generator():
                sort = "handle" if isinstance(value, Handle) else "stream" if hasattr(value, "feed") else "generator"
                return ["remote", [], sort, self._belongings.keep(value)]
        return self._planned_entry(value) or ValueTable._entry(self, value)

    @override
    def _foreign_class(self, cls: Any) -> Any:
        return [cls.__loan__]


class WorkerReader(Reader):
    def __init__(self, belongings: Belongings, *message: Any) -> None:
        self._belongings = belongings
        super().__init__(*message)

    @override
    def _foreign_class(self, number: int, *details: Any) -> type:
        return self._belongings.borrow(number, partial(_likeness, number, *details))

    @override
    def _blank_of(self, kind: str, count: int, details: list[Any]) -> Any:
        match kind, *details:
            case "opaque", int(number), type_name, name:
                return self._belongings.borrow(number, partial(_opaque, number, type_name, name))
            case "kept", int(number):
                return self._belongings.kept[number]
            case "buffer", int(start), int(size), format, int(item_size), list(shape):
                return Copy(self._bytes(start, size), format, item_size, shape)
            case "writable" | "mixed member", *_:
                return None
        return super()._blank_of(kind, count, details)

    @override
    def _made_whole(self, nested: dict[int, list[Any]]) -> Iterator[int]:
        yield from (index for index, entry in nested.items() if entry[0] in ("writable", "mixed member"))
        yield from super()._made_whole(nested)

    @override
    def _fill(self, index: int, kind: str, held: list[int]) -> None:
        if kind == "writable":
            self.values[index] = Writable(self.values[held[0]])
        elif kind == "mixed member":
            plain, (type_name, name) = self.values[held[0]], self.entries[index][2:]
            self.values[index] = member = _class_named(type_name, plain.__class__)(plain)
            member.name = name
        else:
            super()._fill(index, kind, held)

    @override
    def _check_keys(self, keys: list[int]) -> None:
        """The host has hashed them already."""

    @override
    def read(self) -> list[Any]:
        """The host expects each writable buffer back, even if the rest cannot be read."""
        marked = (entry[1][0] for entry in self.entries if type(entry) is list and entry[0] == "writable")
        self._belongings.writables += map(self.values.__getitem__, marked)
        return super().read()


@lru_cache(256)
def _class_named(name: str, base: Any) -> Any:
    return type(name, (base,), {})


def _opaque(number: int, type_name: str, name: str | None) -> Opaque:
    made: Opaque = _class_named(type_name, Opaque)()
    made.number = number
    if name is not None:
        made.name = name
    return made


def _likeness(number: int, name: str, names: list[str], *traits: Any) -> type:
    """A class that the runtime treats just as it would the host's. See `crossings.traits_of`."""
    cls: Any
    if traits:
        rows, compares, is_ordered, is_frozen, hashes = traits
        fields = [
            (field, Any, dataclasses.field(repr=is_printed, compare=is_compared, hash=is_hashed, kw_only=is_keyword))
            for field, _, _, is_printed, is_compared, is_hashed, is_keyword, *_ in rows
        ]
        options = {"eq": compares, "order": compares and is_ordered, "frozen": is_frozen, "unsafe_hash": bool(hashes)}
        cls = dataclasses.make_dataclass("Record", fields, init=False, repr=False, **options)
        if not hashes:
            cls.__hash__ = None if hashes is None else object.__hash__
    else:
        make: Any = collections.namedtuple
        cls = make("Record", names, rename=True)
        cls._fields = tuple(names)
    cls.__name__, cls.__loan__ = name, number
    return cls  # type: ignore[no-any-return]
