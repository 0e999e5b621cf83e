"""The core of `bytes`: making, indexing, iterating and comparing."""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    box,
    builtin,
    each,
    fill_bytes,
    holds,
    inline,
    move_bytes,
    new,
    scratch,
    text,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import libc
from pinfold.runtime.arguments import is_index, reject_result, to_clamped_index, to_exact, to_index
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.byte_arrays import bytes_like
from pinfold.runtime.calls import call0
from pinfold.runtime.classes import lookup
from pinfold.runtime.comparing import order_of_ints
from pinfold.runtime.encodings import encode
from pinfold.runtime.hashing import hash_string
from pinfold.runtime.iteration import Cursor, end_cursor, is_iterable, start_cursor
from pinfold.runtime.layouts import Bytes, Generator, Iterator, List, Slice, Str
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.sequences import repeated_length
from pinfold.runtime.str_basics import fill_with_copies
from pinfold.runtime.strings import pick_bytes
from pinfold.runtime.subscripts import Span, exact_to_position, span_within
from pinfold.runtime.words import box_short, class_of, unwrap
from pinfold.runtime.writer import new_writer, write_char
from pinfold.values.word import UNIT, Word


class BytesIterator(Cursor, name="bytes_iterator"):
    pass


@inline
def new_bytes(length: int) -> Bytes:
    """Bytes that the caller writes."""
    size = max(repeated_length(1, length) + 7 & -8, 8)
    made = new(Bytes, size)
    made.length = length
    cast(Ptr[int], made.data)[size - 8 >> 3] = 0
    return made


@inline
def as_text(source: Bytes) -> Str:
    """For reading only. What a function on strings returns may be this very object, so pass it through `as_bytes`."""
    return cast(Str, source)


def as_bytes(result: Str) -> Bytes:
    return cast(Bytes, result) if holds(box(result), Bytes) else bytes_from(result.data, result.length)


def bytes_from(data: Ptr[U8], length: int) -> Bytes:
    charge_bulk(length)
    made = new_bytes(length)
    move_bytes(made.data, data, length)
    return made


@builtin("bytes")
def bytes_of(source: Word = UNIT, encoding: Str | None = None, errors: Str | None = None) -> Bytes:
    plain = bytes_like(source)
    if encoding and holds(plain, Str):
        return encode(unbox(plain, Str), encoding, errors)
    if (encoding or errors) and not holds(plain, Str):
        raise TypeError(f"{text('encoding') if encoding else text('errors')} without a string argument")
    if source == UNIT:
        return new_bytes(0)
    if holds(source, Generator) or holds(source, List):
        return _from_items(source)
    if errors is None and lookup(class_of(source), text("__bytes__")) != UNIT:
        return _by_method(source)
    if holds(plain, Str):
        raise TypeError("string argument without an encoding")
    if holds(plain, Bytes):
        return unbox(plain, Bytes)
    return _zeros(to_index(source)) if is_index(source) else _from_items(source)


def _by_method(source: Word) -> Bytes:
    result = unwrap(call0(get_attribute(source, text("__bytes__"))))
    if not holds(result, Bytes):
        reject_result(source, text("__bytes__"), text("a bytes"), result)
    return unbox(result, Bytes)


def _zeros(count: int) -> Bytes:
    if count < 0:
        raise ValueError("negative count")
    charge_bulk(repeated_length(1, count))
    made = new_bytes(count)
    fill_bytes(made.data, 0, count)
    return made


def _from_items(source: Word) -> Bytes:
    if not is_iterable(source):
        raise TypeError(f"cannot convert '{class_of(source).error_name}' object to bytes")
    writer = new_writer()
    for item in each(source):
        byte = to_clamped_index(item)
        if not ult(byte, 256):
            raise ValueError("bytes must be in range(0, 256)")
        write_char(writer, byte)
    return bytes_from(writer.draft.data, writer.length)


@builtin("bytes.__bytes__")
def itself(self: Bytes, /) -> Bytes:
    return self


@builtin("bytes.__len__", "return size")
def length_of(self: Bytes, /) -> int:
    return self.length


@builtin("bytes.__hash__")
def hash_bytes(self: Bytes, /) -> int:
    return hash_string(as_text(self))


@inline
def get_item(source: Bytes, index: int, may_be_negative: bool = True) -> int:
    index += source.length if may_be_negative and index < 0 else 0
    if unlikely(not ult(index, source.length)):
        raise IndexError("index out of range")
    return source.data[index]


@builtin("bytes.__getitem__", "return ints(0, 255) | bytes")
def subscript(self: Bytes, key: Word, /) -> Word:
    if is_index(key):
        return box_short(get_item(self, exact_to_position(to_exact(key))))
    if not holds(key, Slice):
        raise TypeError(f"byte indices must be integers or slices, not {class_of(key).error_name}")
    return box(slice_bytes(self, unbox(key, Slice).start, unbox(key, Slice).stop, unbox(key, Slice).step))


def slice_bytes(source: Bytes, start: Word, stop: Word, step: Word) -> Bytes:
    span = scratch(Span, 1)[0]
    span_within(span, source.length, start, stop, step)
    if span.step == 1:
        return bytes_from(source.data + span.start, span.count)
    charge_bulk(span.count)
    part = new_bytes(span.count)
    pick_bytes(part.data, source.data + span.start, span.step, span.count)
    return part


@builtin("bytes.__iter__", "return iterator(ints(0, 255))")
def iterate_bytes(self: Bytes, /) -> Word:
    return start_cursor(new(BytesIterator), box(self), _step)


def _step(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    if cursor.position >= unbox(cursor.source, Bytes).length:
        return end_cursor(cursor)
    cursor.position += 1
    return box_short(unbox(cursor.source, Bytes).data[cursor.position - 1])


@builtin("bytes.__add__", "ignore(other); return bytes")
def concatenate(self: Bytes, other: Word, /) -> Word:
    plain = bytes_like(other)
    if not holds(plain, Bytes):
        if class_of(other).is_builtin:
            raise TypeError(f"can't concat {class_of(other).error_name} to bytes")
        return NOT_IMPLEMENTED
    right = unbox(plain, Bytes)
    charge_bulk(self.length + right.length)
    joined = new_bytes(self.length + right.length)
    move_bytes(joined.data, self.data, self.length)
    move_bytes(joined.data + self.length, right.data, right.length)
    return box(joined)


@builtin("bytes.__mul__", "return bytes")
@builtin("bytes.__rmul__", "return bytes")
def repeat(self: Bytes, times: Word, /) -> Word:
    if not is_index(times):
        return NOT_IMPLEMENTED
    total = repeated_length(self.length, to_index(times))
    charge_bulk(total)
    result = new_bytes(total)
    fill_with_copies(result.data, total, self.data, self.length)
    return box(result)


def order(left: Bytes, right: Bytes) -> int:
    difference = libc.memcmp(left.data, right.data, min(left.length, right.length))
    charge_bulk(min(left.length, right.length))
    return order_of_ints(difference, 0) if difference else order_of_ints(left.length, right.length)
