"""Reading Arrow's C arrays in place, for the row loops that `tables/loops.py` writes.

Nothing here checks a bound: the host has validated each array, and no script can name these builtins. The loop
holds addresses as plain ints. An `index` counts from an array's own offset, and a `size` is in bytes.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    I32,
    U8,
    U16,
    U32,
    Exact,
    Ptr,
    Struct,
    bits,
    builtin,
    bytes_within,
    inline,
    likely,
    move_bytes,
    new,
    scratch,
)
from pinfold.runtime import ints
from pinfold.runtime.byte_strings import bytes_from
from pinfold.runtime.encodings import decode
from pinfold.runtime.layouts import Bytes, Str
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.str_chunks import BRIEF, eight_at, put_eight
from pinfold.runtime.strings import is_ascii, new_string
from pinfold.runtime.view_items import widened

# A view of a string is its length, and then either the string itself or its prefix, buffer and offset.
VIEW_SIZE = 16
LONGEST_INLINE = 12


class ArrowArray(Struct):
    """The start of the structure of that name in Arrow's C data interface."""

    length: int
    null_count: int
    offset: int
    buffer_count: int
    child_count: int
    buffers: Ptr[int]
    children: Ptr[int]
    dictionary: int


@builtin("_native.arrow_child")
def child(array: int, number: int, /) -> int:
    return cast(ArrowArray, array).children[number]


@builtin("_native.arrow_dictionary")
def dictionary(array: int, /) -> int:
    return cast(ArrowArray, array).dictionary


@builtin("_native.arrow_offset", "return size")
def offset_of(array: int, /) -> int:
    return cast(ArrowArray, array).offset


@builtin("_native.arrow_items")
def items_of(array: int, buffer: int, size: int, /) -> int:
    """The address of the first item in a buffer."""
    return cast(ArrowArray, array).buffers[buffer] + size * offset_of(array)


@builtin("_native.arrow_has_nulls")
@inline
def has_nulls(array: int, /) -> bool:
    return cast(ArrowArray, array).null_count != 0 and cast(ArrowArray, array).buffers[0] != 0


@builtin("_native.arrow_bit")
@inline
def bit_at(array: int, buffer: int, index: int, /) -> bool:
    at = cast(ArrowArray, array).offset + index
    return cast(Ptr[U8], cast(ArrowArray, array).buffers[buffer])[at >> 3] >> (at & 7) & 1 != 0


@builtin("_native.arrow_is_valid")
@inline
def is_valid(array: int, index: int, /) -> bool:
    return not has_nulls(array) or bit_at(array, 0, index)


@builtin("_native.arrow_int64")
@inline
def int64_at(items: int, index: int, /) -> int:
    return cast(Ptr[int], items)[index]


@builtin("_native.arrow_uint64", "return ints(0, 18446744073709551615)")
@inline
def uint64_at(items: int, index: int, /) -> Exact:
    return ints.from_unsigned(int64_at(items, index))


@builtin("_native.arrow_unsigned", "return ints(0, 4294967295)")
@inline
def unsigned_at(items: int, index: int, size: int, /) -> int:
    """For up to four bytes."""
    if size == 4:
        return cast(Ptr[U32], items)[index]
    return cast(Ptr[U16], items)[index] if size == 2 else cast(Ptr[U8], items)[index]


@builtin("_native.arrow_signed", "return ints(-2147483648, 2147483647)")
@inline
def signed_at(items: int, index: int, size: int, /) -> int:
    return unsigned_at(items, index, size) << 64 - 8 * size >> 64 - 8 * size


@builtin("_native.arrow_place", "return size")
@inline
def place_at(items: int, index: int, width: int, /) -> int:
    """An offset, a length or a dictionary's index, none of which is negative. In the flow, `size` is a type."""
    return int64_at(items, index) if width == 8 else unsigned_at(items, index, width)


@builtin("_native.arrow_float")
@inline
def float_at(items: int, index: int, size: int, /) -> float:
    if size == 8:
        return cast(Ptr[float], items)[index]
    raw = unsigned_at(items, index, size)
    return widened(raw, 8, 23) if size == 4 else widened(raw, 5, 10)


@builtin("_native.arrow_units")
def units_at(items: int, index: int, size: int, /) -> Exact:
    """The signed int in which a decimal counts."""
    if size == 4:
        return ints.small(signed_at(items, index, 4))
    limbs = cast(Ptr[int], items + index * size)
    top = (size >> 3) - 1
    while top and limbs[top] == limbs[top - 1] >> 63:
        top -= 1
    units = ints.from_int(limbs[top])
    for at in reversed(range(top)):
        units = ints.add(ints.shift_left(units, ints.small(64)), ints.from_unsigned(limbs[at]))
    return units


@inline
def _extent(array: int, index: int, size: int, span: Ptr[int]) -> None:
    """Puts the address and the length of an item of a string or binary array in `span`."""
    buffers, at = cast(ArrowArray, array).buffers, cast(ArrowArray, array).offset + index
    if size != VIEW_SIZE:
        start = place_at(buffers[1], at, size)
        span[0], span[1] = buffers[2] + start, place_at(buffers[1], at + 1, size) - start
        return
    view = cast(Ptr[I32], buffers[1] + VIEW_SIZE * at)
    span[0], span[1] = bits(view + 1) if view[0] <= LONGEST_INLINE else buffers[2 + view[2]] + view[3], view[0]


@builtin("_native.arrow_bytes")
def bytes_at(array: int, index: int, size: int, /) -> Bytes:
    """`size` is that of an offset, or of a view."""
    span = scratch(int, 2)
    _extent(array, index, size, span)
    return bytes_from(cast(Ptr[U8], span[0]), span[1])


@builtin("_native.arrow_fixed_bytes")
def fixed_bytes_at(items: int, index: int, size: int, /) -> Bytes:
    return bytes_from(cast(Ptr[U8], items + index * size), size)


@builtin("_native.arrow_string")
@inline
def string_at(array: int, index: int, size: int, /) -> Str:
    """Most strings are ASCII, so the bytes are copied as they are, and decoded only if they turn out not to be."""
    span = scratch(int, 2)
    _extent(array, index, size, span)
    data, length = cast(Ptr[U8], span[0]), span[1]
    charge_bulk(length)
    if likely(length <= BRIEF and span[0] + BRIEF <= _end_of_buffer(array, index, size)) and _is_ascii(data, length):
        return _brief_string(data, length)
    return _any_string(data, length)


@inline
def _end_of_buffer(array: int, index: int, size: int) -> int:
    """How far it is safe to read from the start of an item."""
    found = cast(ArrowArray, array)
    buffers, end = found.buffers, found.offset + found.length
    if size != VIEW_SIZE:
        return buffers[2] + place_at(buffers[1], end, size)
    view = cast(Ptr[I32], buffers[1] + VIEW_SIZE * (found.offset + index))
    if view[0] <= LONGEST_INLINE:
        return buffers[1] + VIEW_SIZE * end
    return buffers[2 + view[2]] + int64_at(buffers[found.buffer_count - 1], view[2])  # The last has the others' sizes.


@inline
def _is_ascii(data: Ptr[U8], length: int) -> bool:
    others = bytes_within(data, 0x80, 0x80) | bytes_within(data + (BRIEF - 32), 0x80, 0x80) << BRIEF - 32
    return others & (1 << length) - 1 == 0


@inline
def _brief_string(data: Ptr[U8], length: int) -> Str:
    """Lengths vary from row to row, so this has the same steps, and takes the same room, for any of them."""
    string, last = new(Str, BRIEF), min(length & -8, BRIEF - 8)
    move_bytes(string.data, data, BRIEF)
    half = 4 * (length - last)
    put_eight(string.data, last, eight_at(data, last) & ~(-1 << half << half))
    string.length, string.ascii = length, True
    return string


def _any_string(data: Ptr[U8], length: int) -> Str:
    string = new_string(length, False, False)
    move_bytes(string.data, data, length)
    return string if likely(is_ascii(string)) else decode(bytes_from(data, length), None, None)
