"""Indexing, slicing, searching and comparing a `bytearray` or an `array.array`."""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    box,
    builtin,
    holds,
    inline,
    move_bytes,
    paced,
    scratch,
    text,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import packed
from pinfold.runtime.arguments import is_index, to_exact
from pinfold.runtime.byte_arrays import bytes_like
from pinfold.runtime.comparing import (
    EQ,
    GE,
    GT,
    LE,
    LT,
    compare,
    order_of_ints,
    order_of_reals,
    same_or_equal,
    satisfies,
)
from pinfold.runtime.layouts import ByteArray, Bytes, Packed, PackedArray, Slice
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.packed import address, noun
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.strings import pick_bytes
from pinfold.runtime.subscripts import Span, exact_to_position, fit_span, read_span
from pinfold.runtime.words import as_short, box_short, class_of, is_short, unwrap
from pinfold.values.word import Word


def _index_in(array: Packed, key: Word) -> int:
    if not is_index(key):
        raise TypeError(f"{noun(array)} indices must be integers or slices, not {class_of(key).error_name}")
    return exact_to_position(to_exact(key))


@inline
def _checked(array: Packed, index: int, is_store: bool) -> int:
    index += array.length if index < 0 else 0
    if unlikely(not ult(index, array.length)):
        if holds(box(array), ByteArray):
            raise IndexError("bytearray index out of range")
        if is_store:
            raise IndexError("array assignment index out of range")
        raise IndexError("array index out of range")
    return index


@inline
def address_of(array: Packed, index: int, item_size: int, may_be_negative: bool, is_store: bool) -> Ptr[U8]:
    """For code that knows the type of the items."""
    if may_be_negative or unlikely(not ult(index, array.length)):
        index = _checked(array, index, is_store)
    return cast(Ptr[U8], array.storage.words) + index * item_size


def _read_slice(span: Span, array: Packed, key: Slice) -> None:
    read_span(span, key.start, key.stop, key.step)
    fit_span(span, array.length)


@inline
def _copy_item(target: Packed, position: int, source: Packed, index: int) -> None:
    if source.item_size == 1:
        address(target, position)[0] = address(source, index)[0]
    else:
        move_bytes(address(target, position), address(source, index), source.item_size)


@builtin("bytearray.__getitem__")
@builtin("array.array.__getitem__")
def get_item(self: Packed, key: Word, /) -> Word:
    if not holds(key, Slice):
        return packed.load(self, _checked(self, as_short(key) if is_short(key) else _index_in(self, key), False))
    span = scratch(Span, 1)[0]
    _read_slice(span, self, unbox(key, Slice))
    part = packed.alike(self, span.count)
    if span.step == 1:
        move_bytes(address(part, 0), address(self, span.start), span.count * self.item_size)
    elif self.item_size == 1:
        pick_bytes(address(part, 0), address(self, span.start), span.step, span.count)
    else:
        for index in paced(range(span.count)):
            _copy_item(part, index, self, span.start + index * span.step)
    return box(part)


@builtin("bytearray.__setitem__")
@builtin("array.array.__setitem__")
def set_item(self: Packed, key: Word, value: Word, /) -> None:
    if holds(key, Slice):
        _set_slice(self, unbox(key, Slice), packed.converted(self, value))
        return
    index = as_short(key) if is_short(key) else _index_in(self, key)
    if holds(box(self), PackedArray):
        _checked(self, index, True)
    encoded = packed.encode(self, value)
    packed.store(self, _checked(self, index, True), encoded)


def _set_slice(array: Packed, key: Slice, items: Packed) -> None:
    """As in CPython, storing nothing in an extended slice deletes it."""
    span = scratch(Span, 1)[0]
    _read_slice(span, array, key)
    if span.step == 1:
        packed.splice(array, span.start, span.count, items.length)
        move_bytes(address(array, span.start), address(items, 0), items.length * items.item_size)
    elif items.length == 0:
        _delete_every(array, min(span.start, span.start + (span.count - 1) * span.step), abs(span.step), span.count)
    elif items.length == span.count:
        for index in paced(range(span.count)):
            _copy_item(array, span.start + index * span.step, items, index)
    else:
        source = text("bytes") if holds(box(array), ByteArray) else text("array")
        sizes = text(f"of size {items.length} to extended slice of size {span.count}")
        raise ValueError(f"attempt to assign {source} {sizes}")


def _delete_every(array: Packed, first: int, step: int, count: int) -> None:
    charge_bulk(array.length * array.item_size)
    deleted = 0
    for index in paced(range(array.length)):
        if deleted < count and index == first + deleted * step:
            deleted += 1
        else:
            _copy_item(array, index - deleted, array, index)
    array.length -= count


@builtin("bytearray.__delitem__")
@builtin("array.array.__delitem__")
def delete_item(self: Packed, key: Word, /) -> None:
    if holds(key, Slice):
        _set_slice(self, unbox(key, Slice), packed.alike(self, 0))
    else:
        packed.splice(self, _checked(self, _index_in(self, key), True), 1, 0)


def find(array: Packed, item: Word, start: int, stop: int) -> int:
    while start < min(stop, array.length):
        charge(1)
        if same_or_equal(packed.load(array, start), item):
            return start
        start += 1
    return -1


@builtin("bytearray.remove")
@builtin("array.array.remove")
def remove(self: Packed, item: Word, /) -> None:
    is_bytes = holds(box(self), ByteArray)
    position = find(self, box_short(packed.encode(self, item)) if is_bytes else item, 0, self.length)
    if position < 0 and is_bytes:
        raise ValueError("value not found in bytearray")
    if position < 0:
        raise ValueError("array.remove(x): x not in array")
    if position < self.length:  # A comparison may have shortened it.
        packed.splice(self, position, 1, 0)


def _compare(comparison: int, array: Packed, other: Word) -> Word:
    other = unwrap(other)
    if holds(box(array), ByteArray):
        if not (holds(other, Bytes) or packed.is_packed(other)):
            return NOT_IMPLEMENTED
        return compare(comparison, bytes_like(box(array)), bytes_like(other))
    if not holds(other, PackedArray):
        return NOT_IMPLEMENTED
    right = unbox(other, PackedArray)
    for index in range(min(array.length, right.length)):
        charge(1)
        order = order_of_reals(packed.load(array, index), packed.load(right, index))
        if order:
            return box(satisfies(order, comparison))
    return box(satisfies(order_of_ints(array.length, right.length), comparison))


@builtin("bytearray.__eq__")
@builtin("array.array.__eq__")
def equal(self: Packed, other: Word, /) -> Word:
    return _compare(EQ, self, other)


@builtin("bytearray.__lt__")
@builtin("array.array.__lt__")
def less(self: Packed, other: Word, /) -> Word:
    return _compare(LT, self, other)


@builtin("bytearray.__le__")
@builtin("array.array.__le__")
def less_or_equal(self: Packed, other: Word, /) -> Word:
    return _compare(LE, self, other)


@builtin("bytearray.__gt__")
@builtin("array.array.__gt__")
def greater(self: Packed, other: Word, /) -> Word:
    return _compare(GT, self, other)


@builtin("bytearray.__ge__")
@builtin("array.array.__ge__")
def greater_or_equal(self: Packed, other: Word, /) -> Word:
    return _compare(GE, self, other)
