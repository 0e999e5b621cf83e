"""`array.array`: what it has beyond the methods of any packed array."""

from typing import cast

from pinfold.dialect.vocabulary import box, builtin, builtin_class, holds, new, paced, text
from pinfold.runtime import lists, packed, packed_items, str_searching
from pinfold.runtime.arguments import expect, to_clamped_index
from pinfold.runtime.byte_arrays import to_bytes_argument
from pinfold.runtime.layouts import ByteArray, Bytes, List, PackedArray, Str
from pinfold.runtime.limits import charge_bulk, refuse
from pinfold.runtime.strings import char_at, character
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.kinds import ItemKind
from pinfold.values.word import UNIT, Word

TYPECODES = "bBhHiIlLqQfd"
ITEM_SIZES = "112244888848"


@builtin("array.array")
def array_of(typecode: Str, initializer: Word = UNIT, /) -> PackedArray:
    code = char_at(typecode, 0) if typecode.length else 0
    if code in (ord("u"), ord("w"), ord("e"), ord("Z")):
        refuse(text(f"pinfold does not support arrays with the typecode '{typecode}'"))
    place = str_searching.find(text(TYPECODES), typecode) if typecode.length == 1 else -1
    if place < 0:
        raise ValueError("bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, e, f, d, Zf or Zd)")
    made = new(PackedArray)
    made.typecode, made.item_size = code, char_at(text(ITEM_SIZES), place) - ord("0")
    made.item_kind = ItemKind.SIGNED if code >= ord("a") else ItemKind.UNSIGNED
    if code in (ord("f"), ord("d")):
        made.item_kind = ItemKind.FLOAT
    packed.allocate(made, 0)
    if holds(unwrap(initializer), Str):
        raise TypeError(f"cannot use a str to initialize an array with typecode '{typecode}'")
    if holds(unwrap(initializer), Bytes) or holds(unwrap(initializer), ByteArray):
        from_bytes(made, initializer)
    elif initializer != UNIT:
        packed.append_each(made, initializer)
    return made


@builtin("array.array.typecode", getter=True)
def typecode_of(self: PackedArray, /) -> Str:
    return character(self.typecode)


@builtin("array.array.itemsize", getter=True)
def item_size_of(self: PackedArray, /) -> int:
    return self.item_size


@builtin("array.array.frombytes")
def from_bytes(self: PackedArray, buffer: Word, /) -> None:
    contents = to_bytes_argument(buffer)
    if contents.length % self.item_size:
        raise ValueError("bytes length not a multiple of item size")
    packed.append_memory(self, contents.data, contents.length // self.item_size)


@builtin("array.array.tobytes")
def to_bytes(self: PackedArray, /) -> Bytes:
    return to_bytes_argument(box(self))


@builtin("array.array.fromlist")
def from_list(self: PackedArray, items: List, /) -> None:
    """If an item does not fit, none is added."""
    packed.extend(self, box(array_of(typecode_of(self), box(items))))


@builtin("array.array.tolist")
def to_list(self: PackedArray, /) -> List:
    return lists.list_of(box(self))


@builtin("array.array.byteswap")
def swap_bytes(self: PackedArray, /) -> None:
    charge_bulk(self.length * self.item_size)
    for index in paced(range(self.length)):
        item, last = packed.address(self, index), self.item_size - 1
        for offset in range(self.item_size >> 1):
            item[offset], item[last - offset] = item[last - offset], item[offset]


@builtin("array.array.__contains__")
def contains(self: PackedArray, item: Word, /) -> bool:
    return packed_items.find(self, item, 0, self.length) >= 0


@builtin("array.array.index")
def index_of(self: PackedArray, item: Word, start: Word = UNIT, stop: Word = UNIT, /) -> int:
    first = 0 if start == UNIT else to_clamped_index(start)
    last = self.length if stop == UNIT else to_clamped_index(stop)
    first, last = max(first + self.length, 0) if first < 0 else first, last + self.length if last < 0 else last
    position = packed_items.find(self, item, first, last)
    if position < 0:
        raise ValueError("array.index(x): x not in array")
    return position


@builtin("array.array.count")
def occurrences(self: PackedArray, item: Word, /) -> int:
    count, position = 0, packed_items.find(self, item, 0, self.length)
    while position >= 0:
        count, position = count + 1, packed_items.find(self, item, position + 1, self.length)
    return count


@builtin("array.array.__repr__")
def describe(self: Word, /) -> Str:
    array = cast(PackedArray, expect(self, builtin_class("array.array")))
    items = text(f", {box(to_list(array))!r}") if array.length else text("")
    return text(f"{class_of(self).name}('{typecode_of(array)}'{items})")
