"""Copied values as one flat table, which keeps their sharing and cycles, and is safe to read from a stranger.

An entry is an atom, or a list: a kind, the indices of the entries that it holds, and then any details. In the
plain form, an atom that JSON lacks is also a list, of its kind and its text or its parts. `docs/debugging.md` lists
the kinds.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from typing import Any

from pinfold.debug.library_values import LONGEST_COEFFICIENT_BITS, as_stand_in
from pinfold.debug.stand_ins import Abridged, ScriptObject
from pinfold.host.value_types import VALUE_TYPES, from_plain, to_plain
from pinfold.values.slots import COLLECTED, UNINIT

_CONSTANTS = {"uninit": UNINIT, "collected": COLLECTED, "Ellipsis": Ellipsis, "NotImplemented": NotImplemented}
_VALUE_TYPE_NAMES = {found.host_class: name for name, found in VALUE_TYPES.items()}
ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, *_VALUE_TYPE_NAMES})
_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_KNOWN = ATOMS.union(
    _COLLECTIONS.values(), map(type, _CONSTANTS.values()), (dict, frozendict, bytearray, range, Abridged, ScriptObject)
)
_EXACT_IN_JSON = 1 << 53

# Hashing and comparing keys recurses in C, and cannot be interrupted. So both have bounds that no real copy reaches.
_DEEPEST_KEY = 200
_MOST_KEY_WORK = 200_000_000


class ValueTable:
    def __init__(self) -> None:
        self._values: list[Any] = []
        self._originals: list[object] = []  # kept alive, so that no other value takes one's id
        self._indices: dict[int, int] = {}

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def add(self, value: object) -> int:
        """The index that the value will have."""
        if id(value) not in self._indices:
            self._indices[id(value)] = len(self._values)
            self._originals.append(value)
            self._values.append(value if type(value) in _KNOWN else self._stand_in(value))
        return self._indices[id(value)]

    def _stand_in(self, value: object) -> object:
        return as_stand_in(value)

    def entries(self) -> list[Any]:
        return list(map(self._entry, self._values))  # The list grows as this goes, so there is no recursion.

    def plain_entries(self) -> list[Any]:
        return list(map(_plain_entry, self.entries()))

    def _all(self, values: Iterable[object]) -> list[int]:
        return list(map(self.add, values))

    def _entry(self, value: Any) -> Any:
        kind = type(value)
        if kind in ATOMS:
            return value
        if kind in _COLLECTIONS.values():
            return [kind.__name__, self._all(value)]
        match value:
            case dict() | frozendict():
                return ["dict", self._all(part for pair in value.items() for part in pair)]
            case bytearray():
                return ["bytearray", [self.add(bytes(value))]]
            case range():
                return ["range", self._all((value.start, value.stop, value.step))]
            case Abridged():
                return ["abridged", [self.add(value.start)], value.type_name, value.length]
            case ScriptObject():
                held = self._all((*value.fields.values(), *value.contents))
                return ["object", held, value.type_name, value.origin, value.is_instance, list(value.fields)]
        return ["constant", [], next(name for name, constant in _CONSTANTS.items() if value is constant)]


def _plain_entry(entry: Any) -> Any:
    match entry:
        case int() if abs(entry) > _EXACT_IN_JSON:
            return ["int", [], hex(entry)]
        case float() if not math.isfinite(entry):
            return ["float", [], str(entry)]
        case bytes():
            return ["bytes", [], entry.hex()]
        case str() if not entry.isascii() and entry != entry.encode(errors="replace").decode():
            return ["str", [], entry.encode(errors="surrogatepass").hex()]  # JSON would join lone surrogates.
        case complex():
            return ["complex", [], str(entry)]
    name = _VALUE_TYPE_NAMES.get(type(entry))
    return [name, [], *to_plain(name, entry)] if name else entry


def read_table(entries: list[Any]) -> list[Any]:
    """The values of a table in its plain form. Raises `ValueError`, `TypeError` or `ArithmeticError` for a bad one."""
    return TableReader(entries).read()


class TableReader:
    def __init__(self, entries: list[Any]) -> None:
        self.entries = entries
        self.values = list(map(self._blank, entries))
        self.sizes: dict[int, tuple[int, int]] = {}  # of each immutable collection: its depth, and its weight
        self.key_work = 0

    def read(self) -> list[Any]:
        """What is mutable starts empty, so that cycles can pass through it. The rest is made innermost first."""
        nested = {index: entry for index, entry in enumerate(self.entries) if isinstance(entry, list)}
        frozen = {index: nested[index][1] for index in self._made_whole(nested)}
        inner = {index: [at for at in held if at in frozen] for index, held in frozen.items()}
        order = TopologicalSorter(inner).static_order() if any(inner.values()) else inner
        ranges = (index for index, entry in nested.items() if entry[0] == "range")
        for index in dict.fromkeys((*ranges, *order, *nested)):
            self._fill(index, *nested[index][:2])
            if index in frozen:
                depths, weights = zip((0, 1), *map(self._size, frozen[index]), strict=True)
                self.sizes[index] = max(depths) + 1, min(sum(weights), _MOST_KEY_WORK + 1)
        return self.values

    def _made_whole(self, nested: dict[int, list[Any]]) -> Iterator[int]:
        """The entries that must be finished before anything that holds them is."""
        return (index for index, entry in nested.items() if entry[0] in ("tuple", "frozenset"))

    def _blank(self, entry: Any) -> Any:
        if entry is None or type(entry) in (bool, int, float, str):
            return entry
        match entry:
            case list([str(kind), list(held), *details]) if all(map(self._is_index, held)):
                return self._blank_of(kind, len(held), details)
        raise ValueError("an entry has the wrong form")

    def _is_index(self, index: object) -> bool:
        return type(index) is int and 0 <= index < len(self.entries)

    def _fill(self, index: int, kind: str, held: list[int]) -> None:
        made, items = self.values[index], [self.values[at] for at in held]
        if kind in ("set", "frozenset", "dict"):
            self._check_keys(held[::2] if kind == "dict" else held)
        match kind:
            case "tuple" | "frozenset":
                self.values[index] = _COLLECTIONS[kind](items)
            case "range" if all(int.bit_length(item) <= 64 for item in items):
                self.values[index] = range(*items)
            case "bytearray" if len(items) == 1 and isinstance(items[0], bytes):
                self._spend(len(items[0]))  # Many entries might each copy one long string.
                made.extend(items[0])
            case "list":
                made.extend(items)
            case "set":
                made.update(items)
            case "dict":
                made.update(zip(items[::2], items[1::2], strict=True))
            case "abridged" if not isinstance(items[0], Abridged):
                made.start = items[0]
            case "object" if made.is_instance or all(isinstance(item, str) for item in items[len(made.fields) :]):
                made.fields, made.contents = dict(zip(made.fields, items, strict=False)), (*items[len(made.fields) :],)
            case _ if held:
                raise ValueError(f"an entry of the kind {kind} holds the wrong things")

    def _size(self, index: int) -> tuple[int, int]:
        value = self.values[index]
        length = len(value) if isinstance(value, str | bytes) else value.bit_length() if isinstance(value, int) else 0
        return self.sizes.get(index, (0, 1 + length // 64))

    def _check_keys(self, keys: list[int]) -> None:
        sizes = list(map(self._size, keys))
        self._spend(sum(weight if depth <= _DEEPEST_KEY else math.inf for depth, weight in sizes))
        hashes = [hash(self.values[key]) for key in keys]
        rivals = Counter(hashes)
        self._spend(sum((rivals[found] - 1) * weight for found, (_, weight) in zip(hashes, sizes, strict=True)))

    def _spend(self, work: float) -> None:
        if self.key_work + work > _MOST_KEY_WORK:
            raise ValueError("its values are too large or too deep to rebuild")
        self.key_work += int(work)

    def _blank_of(self, kind: str, count: int, details: list[Any]) -> Any:
        match kind, *details:
            case ("list" | "tuple" | "set" | "frozenset",):
                return _COLLECTIONS[kind]()
            case ("bytearray",):
                return bytearray()
            case ("dict",):
                return {}
            case ("range",) if count == 3:
                return None
            case "int", str(text):
                return int(text, 16)
            case "float", str(text):
                return float(text)
            case "complex", str(text):
                return complex(text)
            case "bytes", str(text):
                return bytes.fromhex(text)
            case "str", str(text):
                return bytes.fromhex(text).decode(errors="surrogatepass")
            case "constant", str(name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case "abridged", str(type_name), int(length) if count == 1 and 0 <= length < 1 << 64:
                return Abridged(type_name, length)
            case "object", str(type_name), str(origin), bool(is_instance), list(names) if len(names) <= count:
                if all(isinstance(name, str) for name in names):
                    return ScriptObject(type_name, dict.fromkeys(names), (), is_instance, origin)
            case _ if kind in VALUE_TYPES and all(map(_is_modest, details)):
                return from_plain(kind, tuple(details))
        raise ValueError("an entry is of no known kind")


def _is_modest(part: object) -> bool:
    return isinstance(part, str) or (isinstance(part, int) and part.bit_length() <= LONGEST_COEFFICIENT_BITS)
