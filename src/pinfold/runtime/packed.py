"""What `bytearray` and `array.array` share: a growing run of machine numbers.

Converting an item or an index may run script code, so each method does that before it reads the length.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Exact,
    Ptr,
    bits,
    box,
    builtin,
    copysign,
    each,
    holds,
    inline,
    keep_alive,
    likely,
    move_bytes,
    new,
    paced,
    text,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import byte_arrays, floats, ints, view_items
from pinfold.runtime.arguments import is_index, to_exact, to_float, to_index
from pinfold.runtime.iteration import Cursor, end_cursor, start_cursor
from pinfold.runtime.layouts import Buffer, ByteArray, Bytes, Iterator, Packed, PackedArray, Str
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.sequences import repeated_length
from pinfold.runtime.str_basics import fill_with_copies
from pinfold.runtime.words import as_object, as_short, class_of, heap_kind, is_short, unwrap
from pinfold.values.kinds import HeapKind, ItemKind
from pinfold.values.word import Word


class PackedIterator(Cursor, name="bytearray_iterator"):
    pass


@inline
def is_packed(word: Word) -> bool:
    return heap_kind(word) == HeapKind.PACKED


@inline
def address(array: Packed, index: int) -> Ptr[U8]:
    return cast(Ptr[U8], array.storage.words) + index * array.item_size


def noun(array: Packed) -> Str:
    return class_of(box(array)).name


def allocate(array: Packed, capacity: int) -> None:
    storage = new(Buffer, repeated_length(array.item_size, capacity) + 7 >> 3)
    move_bytes(storage.words, address(array, 0), array.length * array.item_size)
    array.storage, array.capacity = storage, capacity


def alike(model: Packed, length: int) -> Packed:
    """One of the same class and type of item, whose items the caller writes."""
    charge_bulk(repeated_length(model.item_size, length))
    made = cast(Packed, new(ByteArray)) if holds(box(model), ByteArray) else cast(Packed, new(PackedArray))
    made.item_kind, made.item_size, made.typecode = model.item_kind, model.item_size, model.typecode
    allocate(made, length)
    made.length = length
    return made


@inline
def reserve(array: Packed, length: int) -> None:
    if unlikely(length > array.capacity):
        allocate(array, max(length, 2 * array.capacity + 8))


def splice(array: Packed, start: int, removed: int, added: int) -> None:
    """Replace some items with room for others, which the caller writes."""
    following = (array.length - start - removed) * array.item_size
    charge_bulk(repeated_length(array.item_size, added) + (following if added != removed else 0))
    reserve(array, array.length - removed + added)
    if added != removed:
        move_bytes(address(array, start + added), address(array, start + removed), following)
    array.length += added - removed


@inline
def encode(array: Packed, item: Word) -> int:
    if likely(is_short(item) and array.item_kind != ItemKind.FLOAT and ult(as_short(item), 128)):
        return as_short(item)
    return _encode_other(array, item)


def _encode_other(array: Packed, item: Word) -> int:
    if array.item_kind == ItemKind.FLOAT:
        value = to_float(item)
        if array.item_size == 8:
            return bits(value)
        raw = view_items.narrowed(value, 8, 23)
        return raw if raw >= 0 else view_items.narrowed(copysign(floats.INFINITY, value), 8, 23)
    exact = to_exact(item)
    if view_items.can_hold(array, exact):
        return ints.low_bits(exact)
    if holds(box(array), ByteArray):
        raise ValueError("byte must be in range(0, 256)")
    raise OverflowError(f"{_overflow_complaint(array, exact)}")


def _overflow_complaint(array: Packed, exact: Exact) -> Str:
    if array.item_kind == ItemKind.UNSIGNED and array.item_size >= 4 and ints.is_negative(exact):
        return text("can't convert negative value to unsigned int")
    if array.item_size == 8:
        return text("int too big to convert")
    fault = text("less than minimum") if ints.is_negative(exact) else text("greater than maximum")
    return text(f"{_name_in_c(array)} is {fault}")


def _name_in_c(array: Packed) -> Str:
    size = array.item_size
    if array.item_kind == ItemKind.UNSIGNED:
        return (
            text("unsigned byte integer")
            if size == 1
            else text("unsigned short")
            if size == 2
            else text("unsigned int")
        )
    return text("signed char") if size == 1 else text("signed short integer") if size == 2 else text("signed integer")


@inline
def load(array: Packed, index: int) -> Word:
    return view_items.load(array, address(array, index))


@inline
def store(array: Packed, index: int, encoded: int) -> None:
    if array.item_size == 1:
        address(array, index)[0] = encoded
    else:
        view_items.store(array, address(array, index), encoded)


def receiver(word: Word) -> Packed:
    """For methods that need `self` as it is, which may be an instance of a subclass."""
    if not is_packed(unwrap(word)):
        raise TypeError(f"expected an array, not {class_of(word).error_name}")
    return cast(Packed, as_object(unwrap(word)))


def converted(model: Packed, source: Word) -> Packed:
    """A new one with the items of another, for joining it to the model."""
    plain = unwrap(source)
    if holds(box(model), ByteArray):
        if holds(plain, Str) or is_index(plain):
            raise TypeError("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
        return byte_arrays.byte_array_of(source)
    if not holds(plain, PackedArray):
        raise TypeError(f'can only assign array (not "{class_of(source).error_name}") to array slice')
    if unbox(plain, PackedArray).typecode != model.typecode:
        raise TypeError("bad argument type for built-in operation")
    return copy(unbox(plain, PackedArray))


@builtin("bytearray.copy")
@builtin("array.array.__copy__")
def copy_as_word(self: Packed, /) -> Word:
    return box(copy(self))


def copy(self: Packed) -> Packed:
    made = alike(self, self.length)
    move_bytes(address(made, 0), address(self, 0), self.length * self.item_size)
    return made


@builtin("bytearray.__len__", "return size")
@builtin("array.array.__len__", "return size")
def length_of(self: Packed, /) -> int:
    return self.length


@builtin("bytearray.__iter__")
@builtin("array.array.__iter__")
def iterate_packed(self: Packed, /) -> Word:
    return start_cursor(new(PackedIterator), box(self), _step)


def _step(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    array = cast(Packed, as_object(cursor.source))
    if cursor.position >= array.length:
        return end_cursor(cursor)
    cursor.position += 1
    return load(array, cursor.position - 1)


@builtin("bytearray.append")
@builtin("array.array.append")
def append(self: Packed, item: Word, /) -> None:
    encoded = encode(self, item)
    reserve(self, self.length + 1)
    store(self, self.length, encoded)
    self.length += 1


def append_each(array: Packed, iterable: Word) -> None:
    for item in each(iterable):
        append(array, item)


def append_memory(array: Packed, data: Ptr[U8], count: int) -> None:
    """The memory must not be the array's own."""
    splice(array, array.length, 0, count)
    move_bytes(address(array, array.length - count), data, count * array.item_size)


@builtin("bytearray.extend")
@builtin("array.array.extend")
def extend(self: Packed, iterable: Word, /) -> None:
    is_text = holds(unwrap(iterable), Str)
    if holds(box(self), ByteArray) and not is_text or holds(unwrap(iterable), PackedArray):
        more = converted(self, iterable)
        append_memory(self, address(more, 0), more.length)
        keep_alive(more)
    else:
        append_each(self, iterable)


@builtin("bytearray.insert")
@builtin("array.array.insert")
def insert(self: Packed, index: int, item: Word, /) -> None:
    encoded = encode(self, item)
    position = max(index + self.length, 0) if index < 0 else min(index, self.length)
    splice(self, position, 0, 1)
    store(self, position, encoded)


@builtin("bytearray.pop")
@builtin("array.array.pop")
def pop(self: Packed, index: int = -1, /) -> Word:
    if self.length == 0:
        raise IndexError(f"pop from empty {noun(self)}")
    index += self.length if index < 0 else 0
    if not ult(index, self.length):
        raise IndexError("pop index out of range")
    item = load(self, index)
    splice(self, index, 1, 0)
    return item


@builtin("bytearray.clear")
@builtin("array.array.clear")
def clear(self: Packed, /) -> None:
    self.length = 0
    allocate(self, 0)


@builtin("bytearray.reverse")
@builtin("array.array.reverse")
def reverse(self: Packed, /) -> None:
    charge_bulk(self.length * self.item_size)
    for index in paced(range(self.length >> 1)):
        left, right = address(self, index), address(self, self.length - 1 - index)
        for offset in range(self.item_size):
            left[offset], right[offset] = right[offset], left[offset]


def _can_join(array: Packed, other: Word) -> bool:
    if holds(box(array), PackedArray):
        return holds(unwrap(other), PackedArray)
    return is_packed(unwrap(other)) or holds(byte_arrays.bytes_like(other), Bytes)


@builtin("bytearray.__add__")
@builtin("array.array.__add__")
def concatenate(self: Packed, other: Word, /) -> Word:
    return concatenate_in_place(box(copy(self)), other)


@builtin("bytearray.__iadd__")
@builtin("array.array.__iadd__")
def concatenate_in_place(self: Word, other: Word, /) -> Word:
    array = receiver(self)
    if _can_join(array, other):
        extend(array, other)
        return self
    if class_of(other).is_builtin:
        raise TypeError(f"can't concat {class_of(other).error_name} to {noun(array)}")
    return NOT_IMPLEMENTED


@builtin("bytearray.__mul__")
@builtin("bytearray.__rmul__")
@builtin("array.array.__mul__")
@builtin("array.array.__rmul__")
def repeat(self: Packed, times: Word, /) -> Word:
    if not is_index(times):
        return NOT_IMPLEMENTED
    count = to_index(times)
    made = alike(self, repeated_length(self.length, count))
    fill_with_copies(address(made, 0), made.length * made.item_size, address(self, 0), self.length * self.item_size)
    return box(made)


@builtin("bytearray.__imul__")
@builtin("array.array.__imul__")
def repeat_in_place(self: Word, times: int, /) -> Word:
    array = receiver(self)
    made = receiver(repeat(array, box(times)))
    array.storage, array.capacity, array.length = made.storage, made.capacity, made.length
    return self
