"""The core of `str`: making, indexing, slicing, joining and comparing. See `Str` for the layout."""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    U32,
    Ptr,
    box,
    builtin,
    bytes_within,
    inline,
    likely,
    linked,
    move_bytes,
    new,
    paced,
    scratch,
    text,
    udiv,
    ult,
    unbox,
    unlikely,
    urem,
)
from pinfold.ir.interface import LONGEST_TAIL
from pinfold.runtime import libc
from pinfold.runtime.comparing import order_of_ints
from pinfold.runtime.layouts import Str
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.str_chunks import (
    BRIEF,
    HIGH_BITS,
    copy_chunks,
    digit_count,
    eight_at,
    eight_digits,
    few_before,
    last_chunk,
    last_digits,
    put_brief,
    put_eight,
)
from pinfold.values.word import Word

CHARACTERS: Ptr[Str] = linked("table.characters")

WIDE_SHIFT = 2
LONGEST_FREE_COMPARISON = 256


@inline
def byte_count(string: Str) -> int:
    return string.length << WIDE_SHIFT * int(string.wide)


@inline
def word_count(string: Str) -> int:
    return byte_count(string) + 7 >> 3


@inline
def new_string(length: int, wide: bool, ascii: bool) -> Str:
    """A string whose characters the caller writes. Its padding is already zero."""
    size = (min(length, LONGEST_TAIL) << WIDE_SHIFT * int(wide)) + 7 & -8
    string = new(Str, max(size, 8))
    string.length, string.wide, string.ascii = length, wide, ascii
    cast(Ptr[int], string.data)[max(size - 8, 0) >> 3] = 0
    return string


@inline
def new_narrow(length: int, ascii: bool) -> Str:
    """`new_string` for the paths that matter most. The length is not zero, and the caller also writes the padding."""
    if length <= 8:  # Where the size is a constant, the block can be fetched before the length is known.
        string = new(Str, 8)
    elif length <= 24:
        string = new(Str, 24)
    else:
        string = new(Str, length + 7 & -8)
    string.length, string.ascii = length, ascii
    return string


@inline
def char_at(string: Str, index: int) -> int:
    return cast(Ptr[U32], string.data)[index] if unlikely(string.wide) else string.data[index]


def is_ascii(string: Str) -> bool:
    """It charges nothing, since fuel must not depend on the promise. Callers charge for the length."""
    if string.ascii or string.wide:
        return string.ascii
    all_bits, others = 0, 0
    for start in range(0, string.length & -32, 32):
        others |= bytes_within(string.data + start, 0x80, 0x80)
    for index in range(string.length >> 5 << 2, word_count(string)):
        all_bits |= cast(Ptr[int], string.data)[index]
    if all_bits & HIGH_BITS or others:
        return False
    string.ascii = True
    return True


@inline
def put_char(string: Str, index: int, char: int) -> None:
    if string.wide:
        cast(Ptr[U32], string.data)[index] = char
    else:
        string.data[index] = char


@inline
def character(char: int) -> Str:
    return CHARACTERS[char] if likely(char < 256) else _wide_character(char)


@inline
def box_character(char: int) -> Word:
    return box(character(char))


def _wide_character(char: int) -> Str:
    string = new_string(1, True, False)
    put_char(string, 0, char)
    return string


@inline
def item_at(string: Str, index: int) -> Str:
    """Unchecked."""
    return character(char_at(string, index))


@inline
def get_item(string: Str, index: int) -> Str:
    return character(get_char(string, index, True))


@inline
def get_char(string: Str, index: int, may_be_negative: bool) -> int:
    index += string.length if may_be_negative and index < 0 else 0
    if unlikely(not ult(index, string.length)):
        raise IndexError("string index out of range")
    return char_at(string, index)


@inline
def copy_chars(target: Str, at: int, source: Str, start: int, count: int) -> None:
    if likely(not (target.wide | source.wide)):
        move_bytes(target.data + at, source.data + start, count)
    else:
        _copy_wide_chars(target, at, source, start, count)


def _copy_wide_chars(target: Str, at: int, source: Str, start: int, count: int) -> None:
    for index in paced(range(count)):
        put_char(target, at + index, char_at(source, start + index))


def substring(string: Str, start: int, stop: int) -> Str:
    return part_of(string, start, stop)


@inline
def part_of(string: Str, start: int, stop: int) -> Str:
    """For `0 <= start` and `stop <= length`."""
    count = stop - start
    if count <= 1:
        return item_at(string, start) if count == 1 else text("")
    if count == string.length:
        return string
    if unlikely(string.wide):
        return every(string, start, 1, count)
    if count <= 8:
        part = new_narrow(count, string.ascii)
        put_eight(part.data, 0, few_before(string.data, stop, count))
        return part
    if unlikely(count > BRIEF):
        charge_bulk(count)
    part = new_narrow(count, string.ascii)
    put_brief(part.data, string.data, stop, count)
    return part


def pick_bytes(target: Ptr[U8], source: Ptr[U8], step: int, count: int) -> None:
    for index in paced(range(0, count & -4, 4)):
        target[index], target[index + 1] = source[0], source[step]
        target[index + 2], target[index + 3] = source[2 * step], source[3 * step]
        source += 4 * step
    for index in range(count & 3):
        target[(count & -4) + index] = source[index * step]


def every(string: Str, start: int, step: int, count: int) -> Str:
    """The characters that an extended slice picks."""
    charge_bulk(count)
    if not string.wide:
        narrow = new_string(count, False, string.ascii)
        pick_bytes(narrow.data, string.data + start, step, count)
        return narrow
    all_bits = 0
    for index in paced(range(count)):
        all_bits |= char_at(string, start + index * step)
    part = new_string(count, all_bits > 255, all_bits < 128)
    for index in paced(range(count)):
        put_char(part, index, char_at(string, start + index * step))
    return part


@inline
def new_joined(length: int, wide: bool, ascii: bool) -> Str:
    if unlikely(wide or not ult(length - 1, BRIEF)):
        return new_string(length, wide, ascii)
    joined = new_narrow(length, ascii)
    put_eight(joined.data, last_chunk(length), 0)
    return joined


@inline
def put_before(joined: Str, stop: int, part: Str) -> int:
    """Write a part of a new string that is filled from right to left, and give where it starts.

    It may spoil eight bytes before that place, so clear the string's hash when the last part is in.
    """
    start, last = stop - part.length, last_chunk(part.length)
    if unlikely(joined.wide):
        _copy_wide_chars(joined, start, part, 0, part.length)
        return start
    put_eight(joined.data, stop - 8, eight_at(part.data, last) << 8 * (last + 8 - part.length))
    if last > 0:
        copy_chunks(joined.data + start, part.data, last - 8)
    return start


def concatenate(left: Str, right: Str) -> Str:
    if left.length == 0 or right.length == 0:
        return left if left.length else right
    charge_bulk(left.length + right.length)
    joined = new_joined(left.length + right.length, left.wide | right.wide, left.ascii & right.ascii)
    put_before(joined, put_before(joined, joined.length, right), left)
    joined.hash = 0
    return joined


def concatenate_all(parts: Ptr[Word], count: int) -> Str:
    length, wide, ascii = 0, False, True
    for index in range(count):
        part = unbox(parts[index], Str)
        length += part.length
        wide |= part.wide
        ascii &= part.ascii
    charge_bulk(length)
    joined = new_joined(length, wide, ascii)
    for index in reversed(range(count)):
        length = put_before(joined, length, unbox(parts[index], Str))
    joined.hash = 0
    return joined


def from_ascii(data: Ptr[U8], length: int) -> Str:
    if length == 1:
        return CHARACTERS[data[0]]
    string = new_string(length, False, True)
    move_bytes(string.data, data, length)
    return string


def decimal(value: int) -> Str:
    if ult(value, 10):
        return CHARACTERS[ord("0") + value]
    if ult(value, 10**8):
        eight = eight_digits(value)
        string = new_narrow(min(digit_count(eight), 8), True)
        put_eight(string.data, 0, last_digits(eight, string.length))
        return string
    digits = scratch(U8, 24)
    start, magnitude = 24, abs(value)
    while magnitude or start == 24:
        start -= 1
        digits[start] = ord("0") + urem(magnitude, 10)
        magnitude = udiv(magnitude, 10)
    if value < 0:
        start -= 1
        digits[start] = ord("-")
    return from_ascii(digits + start, 24 - start)


@inline
def equal(left: Str, right: Str) -> bool:
    if left is right:
        return True
    if left.length != right.length:
        return False
    if left.length and cast(Ptr[int], left.data)[0] != cast(Ptr[int], right.data)[0]:
        return False
    return (left.length <= 8) & (not left.wide | right.wide) or _rest_equal(left, right)


@inline
def _pay_for_comparing(size: int) -> None:
    if unlikely(size > LONGEST_FREE_COMPARISON):
        charge_bulk(size)


def _rest_equal(left: Str, right: Str) -> bool:
    if left.wide != right.wide:
        return False
    size = byte_count(left)
    if size > 32:
        _pay_for_comparing(size)
        return libc.memcmp(left.data, right.data, size) == 0
    for index in range(1, word_count(left)):
        if cast(Ptr[int], left.data)[index] != cast(Ptr[int], right.data)[index]:
            return False
    return True


def order(left: Str, right: Str) -> int:
    shared = min(left.length, right.length)
    _pay_for_comparing(shared)
    if shared > 32 and not (left.wide | right.wide):
        difference = libc.memcmp(left.data, right.data, shared)
        if difference:
            return order_of_ints(difference, 0)
    else:
        for index in range(_shared_start(left, right, shared) if unlikely(shared > 32) else 0, shared):
            if char_at(left, index) != char_at(right, index):
                return order_of_ints(char_at(left, index), char_at(right, index))
    return order_of_ints(left.length, right.length)


def _shared_start(left: Str, right: Str, most: int) -> int:
    """How many characters two strings begin with alike, if one of them is wide."""
    wide, other = cast(Ptr[U32], (left if left.wide else right).data), right if left.wide else left
    count = 0
    if other.wide:
        while count < most and wide[count] == cast(Ptr[U32], other.data)[count]:
            count += 1
    else:
        while count < most and wide[count] == other.data[count]:
            count += 1
    return count


@builtin("str.__len__")
def length_of(self: Str, /) -> int:
    return self.length


@builtin("str.__str__")
def itself(self: Str, /) -> Str:
    return self
