"""Reads values out of an instance's heap while it is paused.

Unlike `runtime/marshal.py`, this needs no fuel or memory of the script's, so it works after any limit. It takes any
value, runs no script code, and does a bounded amount of work: what is past its allowance comes out `Abridged`.
"""

import ctypes
import struct
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from time import thread_time
from typing import Any

from pinfold.debug.library_values import as_host_value
from pinfold.debug.stand_ins import Abridged, ScriptObject
from pinfold.debug.views import packed_items, view_items
from pinfold.host.engine import NativeContext
from pinfold.host.structs import Struct, read_words
from pinfold.values import word as words
from pinfold.values.kinds import HeapKind, NativeKind
from pinfold.values.slots import UNINIT, Reference

# The allowances count items, and this many bytes of a string or an int count as one.
_ITEMS_PER_VALUE = 10_000
_ITEMS_IN_ALL = 50_000
_THOROUGH_FACTOR = 10
_BYTES_PER_ITEM = 64
_SLOTS_PER_ITEM = 16  # a table's empty slots are cheap to pass over, but not free

# After a timeout, the host should not have to wait long. Past this much processor time, values get few items.
_HURRIED_SECONDS = 0.015
_HURRIED_ITEMS = 20

_DEEPEST = 40
_START_ITEMS = 10
_START_CHARACTERS = 60
_LONGEST_NAME = 200
_MOST_FIELDS = 200
_WORD_RANGE = 1 << 64

# The field in which an instance of a builtin type's subclass keeps its plain value.
_WRAPPED = ""
_FROZEN = "_frozen_"  # and a frozendict its dict

_CODE_KINDS = HeapKind.CLOSURE, HeapKind.DESCRIPTOR


class _OutOfTime(Exception):
    pass


class HeapReader:
    def __init__(self, context: NativeContext, is_thorough: bool = False) -> None:
        """A thorough reader is for a person's debugger, where more is worth the wait."""
        self.context = context
        self._layouts = context.engine.image.layouts
        self._by_number = {layout.number: layout for layout in self._layouts.values() if layout.number is not None}
        self._copies: dict[int, Any] = {}
        self._field_names: dict[int, list[str]] = {}
        self._origins: dict[int, str] = {}
        factor = self._factor = _THOROUGH_FACTOR if is_thorough else 1
        self._left_in_all, self._per_value = factor * _ITEMS_IN_ALL, factor * _ITEMS_PER_VALUE
        self._left = self._depth = 0
        self._deadline: float | None = None

    def hurry(self) -> None:
        self._deadline = thread_time() + _HURRIED_SECONDS

    def struct(self, name: str, address: int) -> Struct:
        """The struct at an address, or in a heap word."""
        return Struct(self._layouts[name], words.get_payload(address))

    def size_of(self, name: str) -> int:
        return self._layouts[name].size

    @cached_property
    def globals(self) -> list[int]:
        """The words of the script's globals."""
        (address,) = read_words(self.context.address_of("units"), 1)
        unit = self.struct("Unit", address)
        return read_words(unit.address_of("globals"), unit["count"]) if address else []

    def name(self, address: int) -> str:
        """A string that names something."""
        string = self.struct("Str", address)
        return self._text(string, min(string["length"], _LONGEST_NAME))

    def items(self, address: int, most: int) -> list[int]:
        """The first words of a tuple."""
        found = self.struct("Tuple", address)
        return read_words(found.address_of("items"), min(found["length"], most))

    def fields(self, address: int) -> dict[str, int]:
        """The words of an instance's attributes that are set."""
        instance = self.struct("Instance", address)
        cls = self.struct("Class", instance["cls"])
        if cls.address not in self._field_names:
            entries = self._entries(self.struct("Dict", cls["fields"]), _MOST_FIELDS)
            self._field_names[cls.address] = [self.name(key) for key, _ in entries]
        names = self._field_names[cls.address]
        found = dict(zip(names, read_words(instance.address_of("fields"), len(names)), strict=True))
        if instance["extra"]:
            extra = self._entries(self.struct("Dict", instance["extra"]), _MOST_FIELDS)
            found.update((self.name(key), word) for key, word in extra if self.kind_of(key) == HeapKind.STR)
        return {name: word for name, word in found.items() if word != words.UNIT}

    def kind_of(self, word: int) -> int:
        """A word's `HeapKind`, or zero if it is not on the heap."""
        return self.struct("Object", word)["kind"] if words.has_tag(word, words.TAG_HEAP) else 0

    def value(self, word: int) -> Any:
        """A copy of a word's value. Values that one reader gives keep their sharing."""
        self._left = allowed = min(self._per_value, self._left_in_all)
        finished = len(self._copies)
        try:
            copy = self._word(word % _WORD_RANGE)
        except _OutOfTime:
            self._copies = dict(islice(self._copies.items(), finished))
            self._deadline, self._depth, self._per_value = None, 0, _HURRIED_ITEMS
            self._left_in_all = min(self._left_in_all, _HURRIED_ITEMS * _HURRIED_ITEMS)
            return self.value(word)
        self._left_in_all -= allowed - self._left
        return copy

    def allow_only(self, items: int) -> None:
        """Lower what is left of the allowance, and let no one value take much of it."""
        items *= self._factor
        self._left_in_all, self._per_value = min(self._left_in_all, items), min(self._per_value, items // 4)

    def referent(self, reference: Reference) -> Any:
        """A copy of what a debug slot leads to."""
        kind, bits = reference
        if kind is NativeKind.EXACT_INT and bits & 1:
            return _small_int(bits)
        return self.value(bits if kind is NativeKind.WORD else words.make_tagged(words.TAG_HEAP, bits))

    def _word(self, word: int) -> Any:
        if words.is_number(word):
            return struct.unpack("<d", word.to_bytes(8, "little"))[0]
        payload = words.get_payload(word)
        match words.get_tag(word):
            case words.TAG_HEAP:
                return self._object(payload)
            case words.TAG_INT:
                return words.sign_extend_i48(payload)
            case words.TAG_BOOL:
                return bool(payload)
            case words.TAG_NONE:
                return None
            case words.TAG_FUNCTION:
                return self._word(self.globals[payload])
            case words.TAG_MODULE_FN:
                name = self.context.engine.image.builtin_names[payload]
                return ScriptObject("built-in function", contents=(name.removeprefix("builtins."),), origin=name)
            case words.TAG_REF:  # Its frame may be gone, so it is not followed.
                return ScriptObject("Ref")
        return UNINIT

    def _object(self, address: int) -> Any:
        if address in self._copies:
            return self._copies[address]
        if self._deadline and thread_time() > self._deadline:
            raise _OutOfTime
        found = Struct(self._by_number[self.struct("Object", address)["layout"]], address)
        self._depth += 1
        copy = _READERS.get(found.layout.name, HeapReader._other)(self, found)
        self._depth -= 1
        # Another way to an abridged value may have more allowance left.
        return copy if isinstance(copy, Abridged) else self._copies.setdefault(address, copy)

    def _take(self, count: int) -> bool:
        """Spend some of the allowance, if there is enough."""
        if count and (count > self._left or self._depth > _DEEPEST):
            return False
        self._left -= count
        return True

    def _items_allowed(self, length: int, slots: int) -> int:
        """How many of a container's items to copy: all, a few, or none."""
        if not length or self._take(max(length, slots // _SLOTS_PER_ITEM)):
            return length
        return _START_ITEMS if length > _START_ITEMS and self._take(_START_ITEMS) else 0

    def _text(self, string: Struct, length: int) -> str:
        data = ctypes.string_at(string.address_of("data"), length * (4 if string["wide"] else 1))
        return data.decode("utf-32-le" if string["wide"] else "latin-1", "surrogatepass")

    def _string(self, found: Struct) -> Any:
        length = found["length"]
        is_whole = self._take(length // _BYTES_PER_ITEM)
        count = length if is_whole else _START_CHARACTERS
        is_text = found["kind"] == HeapKind.STR
        start = self._text(found, count) if is_text else ctypes.string_at(found.address_of("data"), count)
        return start if is_whole else Abridged(type(start).__name__, length, start)

    def _big_int(self, found: Struct) -> Any:
        size, limbs = 8 * found["length"], found.address_of("limbs")
        if not self._take(size // _BYTES_PER_ITEM):
            return Abridged("int", 8 * (size - 8) + read_words(limbs + size - 8, 1)[0].bit_length())
        magnitude = int.from_bytes(ctypes.string_at(limbs, size), "little")
        return -magnitude if found["negative"] else magnitude

    def _container(self, found: Struct, slots: int, copy: Callable[[int], Any], empty: Any = None) -> Any:
        """`copy` makes a container of the first so many items. A mutable one is shared while it is still `empty`."""
        length = found["length"]
        count = self._items_allowed(length, slots)
        if count < length:
            return Abridged(found.layout.class_name or "", length, copy(count) if count else None)
        if empty is not None:
            self._copies[found.address] = empty
        return copy(length)

    def _tuple(self, found: Struct) -> Any:
        return self._container(found, 0, lambda count: tuple(map(self._word, self.items(found.address, count))))

    def _list(self, found: Struct) -> Any:
        made: list[Any] = []

        def copy(count: int) -> list[Any]:
            made.extend(map(self._word, read_words(self._buffer(found["items"]), count)))
            return made

        return self._container(found, 0, copy, made)

    def _dict(self, found: Struct) -> Any:
        made: dict[Any, Any] = {}

        def copy(count: int) -> dict[Any, Any]:
            made.update((self._word(key), self._word(value)) for key, value in self._entries(found, count))
            return made

        return self._container(found, found["used"], copy, made)

    def _set(self, found: Struct) -> Any:
        slots = found["mask"] + 1 if found["table"] else 0
        make = set if found["kind"] == HeapKind.SET else frozenset

        def copy(count: int) -> Any:
            return make(self._word(entry[0]) for entry in self._live(found, "SetEntry", "table", slots, count))

        return self._container(found, slots, copy)

    def _deque(self, found: Struct) -> Any:
        length, ring = found["count"], self.struct("Tuple", found["ring"])
        count = self._items_allowed(length, 0)
        made = self._copies[found.address] = ScriptObject("deque", is_instance=True, origin="collections.deque")
        slots = ((found["head"] + index) % ring["length"] for index in range(count))
        items = [self._word(read_words(ring.address_of("items") + 8 * slot, 1)[0]) for slot in slots]
        made.contents = (items if count == length else Abridged("list", length, items),)
        return made

    def _buffer(self, address: int) -> int:
        return self.struct("Buffer", address).address_of("words")

    def _live(self, owner: Struct, entry: str, buffer: str, slots: int, most: int) -> Iterator[list[int]]:
        """The first entries of a table that have a key, each as its words. The key comes first."""
        size = self.size_of(entry) // 8
        searched = slots if 0 < most == owner["length"] else min(slots, _SLOTS_PER_ITEM * most)
        table = read_words(self._buffer(owner[buffer]), size * searched)
        return islice((table[at : at + size] for at in range(0, len(table), size) if table[at] != words.UNIT), most)

    def _entries(self, table: Struct, most: int) -> list[tuple[int, int]]:
        return [(key, value) for key, value, *_ in self._live(table, "DictEntry", "entries", table["used"], most)]

    def _instance(self, found: Struct) -> Any:
        cls = self.struct("Class", found["cls"])
        made = ScriptObject(self.name(cls["name"]), origin=self._origin(cls))
        if not self._take(1):
            return made
        fields = self.fields(found.address)
        if not self._take(len(fields)):
            return made
        self._copies[found.address], made.is_instance = made, True
        wrapped = fields.pop(_WRAPPED, fields.get(_FROZEN))
        if wrapped is not None and not cls["named_items"]:  # A named tuple has each item as a field too.
            made.contents = (self._word(wrapped),)
        if cls["is_exception"]:
            arguments = self._word(fields.pop("args", words.NONE))
            made.contents = arguments if isinstance(arguments, tuple) else (arguments,)
        made.fields = {name: self._word(word) for name, word in fields.items() if not _is_special(name)}
        self._copies[found.address] = copy = as_host_value(made)
        return copy

    def _attributes(self, cls: Struct) -> dict[str, int]:
        entries = self._entries(self.struct("Dict", cls["attributes"]), _MOST_FIELDS)
        return {self.name(key): word for key, word in entries if self.kind_of(key) == HeapKind.STR}

    def _origin(self, cls: Struct) -> str:
        if cls.address not in self._origins:
            module = words.NONE if cls["is_builtin"] else self._attributes(cls).get("__module__", words.NONE)
            prefix = self.name(module) if self.kind_of(module) == HeapKind.STR else "builtins" * cls["is_builtin"]
            self._origins[cls.address] = f"{prefix}.{self.name(cls['qualified_name'])}"
        return self._origins[cls.address]

    def _range(self, found: Struct) -> Any:
        bounds = [found[name] for name in ("start", "stop", "step")]
        return range(*map(_small_int, bounds)) if all(bits & 1 for bits in bounds) else self._other(found)

    def _function(self, found: Struct) -> Any:
        code = self.struct("Code", found["code"])
        name, module = self.name(code["qualified_name"]), self.name(code["module"]) if code["module"] else ""
        return ScriptObject("function", contents=(name,), origin=f"{module}.{name}")

    def _class(self, found: Struct) -> Any:
        made = ScriptObject("class", contents=(self.name(found["qualified_name"]),), origin=self._origin(found))
        self._copies[found.address] = made
        for name, word in self._attributes(found).items() if made.origin.startswith("__main__.") else ():
            is_code = words.has_tag(word, words.TAG_FUNCTION) or self.kind_of(word) in _CODE_KINDS
            if not (is_code or _is_special(name)) and self._take(1):
                made.fields[name] = self._word(word)
        return made

    def _made_of(self, found: Struct, *parts: int) -> Any:
        """An object that is shown as a call with these words."""
        made = self._other(found)
        if self._take(len(parts)):
            made.contents, made.is_instance = tuple(map(self._word, parts)), True
            made.origin = f"builtins.{made.type_name}"
        return made

    def _slice(self, found: Struct) -> Any:
        return self._made_of(found, found["start"], found["stop"], found["step"])

    def _method(self, found: Struct) -> Any:
        return self._made_of(found, found["function"], found["receiver"])

    def _match(self, found: Struct) -> Any:
        span = struct.unpack("<2q", ctypes.string_at(found.address_of("spans"), 16))
        return ScriptObject("re.Match", {"span": span}, is_instance=True)

    def _dict_view(self, found: Struct) -> Any:
        return self._made_of(found, words.make_tagged(words.TAG_HEAP, found["table"]))

    def _view(self, found: Struct) -> Any:
        made = self._other(found)
        if not self.struct("Loan", found["loan"])["has_ended"]:
            made.contents, made.is_instance = (view_items(found, self._items_allowed),), True
        return made

    def _byte_array(self, found: Struct) -> Any:
        length = found["length"]
        count = length if self._take(length // _BYTES_PER_ITEM) else _START_CHARACTERS
        start = ctypes.string_at(self._buffer(found["storage"]), count) if count else b""
        return bytearray(start) if count == length else Abridged("bytearray", length, start)

    def _array(self, found: Struct) -> Any:
        items = packed_items(found, self._buffer(found["storage"]), self._items_allowed)
        return ScriptObject("array", {}, (chr(found["typecode"]), items), is_instance=True, origin="array.array")

    def _named(self, found: Struct) -> Any:
        return ScriptObject(self._other(found).type_name.replace("_", " "), contents=(self.name(found["name"]),))

    def _other(self, found: Struct) -> Any:
        return ScriptObject(found.layout.class_name or "internal")


def _is_special(name: str) -> bool:
    return name[:1] == name[-1:] == "_" and len(name) > 2


def _small_int(bits: int) -> int:
    """The value of an exact int whose low bit is set."""
    return (bits - _WORD_RANGE if bits >> 63 else bits) >> 1


_READERS: dict[str, Callable[[HeapReader, Struct], Any]] = {
    "Str": HeapReader._string,
    "Bytes": HeapReader._string,
    "Complex": lambda _, found: complex(*struct.unpack("<2d", ctypes.string_at(found.address_of("real"), 16))),
    "BigInt": HeapReader._big_int,
    "Tuple": HeapReader._tuple,
    "List": HeapReader._list,
    "Dict": HeapReader._dict,
    "Set": HeapReader._set,
    "FrozenSet": HeapReader._set,
    "Deque": HeapReader._deque,
    "Instance": HeapReader._instance,
    "Range": HeapReader._range,
    "Function": HeapReader._function,
    "Class": HeapReader._class,
    "ByteArray": HeapReader._byte_array,
    "PackedArray": HeapReader._array,
    "View": HeapReader._view,
    "Slice": HeapReader._slice,
    "BoundMethod": HeapReader._method,
    "Pattern": lambda reader, found: reader._made_of(found, found["source"]),
    "Match": HeapReader._match,
    **dict.fromkeys(("DictKeys", "DictValues", "DictItems"), HeapReader._dict_view),
    **dict.fromkeys(("Generator", "HostFunction"), HeapReader._named),
    "EllipsisObject": lambda *_: Ellipsis,
    "NotImplementedObject": lambda *_: NotImplemented,
}
