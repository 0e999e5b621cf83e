"""The strings of bounded code. Each is one int: an offset, and above it a length in UTF-8 bytes.

A string is built in room that has been allocated for the longest that it could be. Each `put` function writes at a
cursor, and gives the cursor after what it has written.
"""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    bits,
    box,
    fill_bytes,
    inline,
    keep_alive,
    leading_zeros,
    lshr,
    move_bytes,
    scratch,
    text,
    udiv,
    urem,
)
from pinfold.runtime import (
    bigint,
    exceptions,
    flat_numbers,
    float_text,
    floats,
    ints,
    libc,
    limits,
    number_parsing,
    strings,
)
from pinfold.runtime.arenas import offset_of
from pinfold.runtime.layouts import Class, Str
from pinfold.runtime.routines import Arena
from pinfold.values.flat.layouts import STATIC_BIT

OFFSET_MASK = STATIC_BIT - 1

# A float has at most 309 digits before its point, and a format asks for at most `MOST_DECIMALS` after it.
MOST_DECIMALS = 20
MOST_DIGITS = 310 + MOST_DECIMALS
_SAFE_DIGITS = 18  # that cannot overflow


@inline
def size_of(string: int) -> int:
    return lshr(string, 32)


@inline
def data_of(arena: Arena, string: int) -> Ptr[U8]:
    return (arena.statics if string & STATIC_BIT else arena.memory) + (string & OFFSET_MASK)


@inline
def part_of(string: int, start: int, stop: int) -> int:
    """Between two byte offsets. It shares the bytes."""
    return (string & 0xFFFF_FFFF) + start | stop - start << 32


@inline
def finish(arena: Arena, start: Ptr[U8], cursor: Ptr[U8]) -> int:
    return offset_of(arena, start) | bits(cursor) - bits(start) << 32


@inline
def _width(lead: int) -> int:
    return max(leading_zeros(~(lead << 56)), 1)


def _count(data: Ptr[U8], size: int) -> int:
    count = 0
    for index in range(size):
        count += int(data[index] & 0xC0 != 0x80)
    return count


def length(arena: Arena, string: int) -> int:
    return _count(data_of(arena, string), size_of(string))


def _skip(data: Ptr[U8], at: int, characters: int) -> int:
    for _ in range(characters):
        at += _width(data[at])
    return at


def between(arena: Arena, string: int, start: int, stop: int) -> int:
    data, count = data_of(arena, string), length(arena, string)
    start, stop = flat_numbers.slice_end(start, count), flat_numbers.slice_end(stop, count)
    first = _skip(data, 0, start)
    return part_of(string, first, _skip(data, first, stop - start))


def item(arena: Arena, string: int, index: int) -> int:
    index = flat_numbers.position(index, length(arena, string), text("string index out of range"))
    return between(arena, string, index, index + 1)


@inline
def character_at(arena: Arena, string: int, at: int) -> int:
    return part_of(string, at, at + _width(data_of(arena, string)[at]))


def _code_at(data: Ptr[U8]) -> int:
    width = _width(data[0])
    code = data[0] & 0x7F >> width if width > 1 else data[0]
    for index in range(1, width):
        code = code << 6 | data[index] & 0x3F
    return code


def code_point(arena: Arena, string: int) -> int:
    if length(arena, string) != 1:
        raise TypeError(f"ord() expected a character, but string of length {length(arena, string)} found")
    return _code_at(data_of(arena, string))


def order(arena: Arena, left: int, right: int) -> int:
    """UTF-8 sorts as its code points do."""
    found = libc.memcmp(data_of(arena, left), data_of(arena, right), min(size_of(left), size_of(right)))
    return found if found else size_of(left) - size_of(right)


def _has_at(arena: Arena, string: int, part: int, at: int) -> bool:
    fits = 0 <= at <= size_of(string) - size_of(part)
    return fits and libc.memcmp(data_of(arena, string) + at, data_of(arena, part), size_of(part)) == 0


def starts_with(arena: Arena, string: int, part: int) -> bool:
    return _has_at(arena, string, part, 0)


def ends_with(arena: Arena, string: int, part: int) -> bool:
    return _has_at(arena, string, part, size_of(string) - size_of(part))


def find(arena: Arena, string: int, part: int) -> int:
    for at in range(size_of(string) - size_of(part) + 1):
        if _has_at(arena, string, part, at):
            return _count(data_of(arena, string), at)
    return -1


def within(arena: Arena, string: int, longest: int) -> int:
    if size_of(string) > longest and length(arena, string) > longest:
        raise ValueError(f"a string of {length(arena, string)} characters is past its MaxLen({longest})")
    return string


def to_int(arena: Arena, string: int, largest: int) -> int:
    """Only an error, or a spelling such as " 1_000", goes by way of the heap."""
    data, size, value = data_of(arena, string), size_of(string), 0
    sign = data[0] if size > 1 else 0
    is_plain = 0 < size <= _SAFE_DIGITS
    for index in range(int(sign in (ord("-"), ord("+"))), size):
        is_plain = is_plain and ord("0") <= data[index] <= ord("9")
        value = 10 * value + data[index] - ord("0")
    if is_plain:
        return flat_numbers.fit(-value if sign == ord("-") else value, largest)
    fuel = limits.suspend_fuel()  # The caller has paid for the string's length.
    try:
        parsed = number_parsing.parse_int(box(to_string(arena, string)), 10)
    finally:
        limits.resume_fuel(fuel)
    if not bigint.fits_machine_word(parsed):
        flat_numbers.raise_overflow(largest)
    return flat_numbers.fit(ints.low_bits(parsed), largest)


def put(arena: Arena, cursor: Ptr[U8], string: int) -> Ptr[U8]:
    move_bytes(cursor, data_of(arena, string), size_of(string))
    return cursor + size_of(string)


def put_code(cursor: Ptr[U8], code: int) -> Ptr[U8]:
    if not 0 <= code <= 0x10FFFF:
        raise ValueError("chr() arg not in range(0x110000)")
    width = 1 + int(code > 0x7F) + int(code > 0x7FF) + int(code > 0xFFFF)
    for index in reversed(range(1, width)):
        cursor[index], code = 0x80 | code & 0x3F, code >> 6
    cursor[0] = code | 0xFF00 >> width & 0xFF if width > 1 else code
    return cursor + width


@inline
def _put_sign(cursor: Ptr[U8], is_negative: bool, sign: int) -> Ptr[U8]:
    """`sign` is the character for a number that is not negative, or zero for none."""
    cursor[0] = ord("-") if is_negative else sign
    return cursor + int(cursor[0] != 0)


def put_int(cursor: Ptr[U8], value: int, base: int, letters: int, sign: int) -> Ptr[U8]:
    """`letters` is the digit that stands for ten."""
    cursor = _put_sign(cursor, value < 0, sign)
    count, rest = 1, udiv(abs(value), base)
    while rest:
        count, rest = count + 1, udiv(rest, base)
    rest = abs(value)
    for index in reversed(range(count)):
        digit, rest = urem(rest, base), udiv(rest, base)
        cursor[index] = digit + (ord("0") if digit < 10 else letters - 10)
    return cursor + count


def put_float(cursor: Ptr[U8], value: float, decimals: int, sign: int) -> Ptr[U8]:
    cursor = _put_sign(cursor, floats.is_signed(value) and value == value, sign)
    if not floats.is_finite(value):
        move_bytes(cursor, text("nan").data if value != value else text("inf").data, 3)
        return cursor + 3
    digits = scratch(U8, MOST_DIGITS)
    count = max(_scaled_digits(digits, value, decimals), decimals + 1)
    for index in reversed(range(count)):
        cursor[0] = ord("0") + digits[index]
        cursor += 1
        if index == decimals and decimals:
            cursor[0] = ord(".")
            cursor += 1
    return cursor


def _scaled_digits(digits: Ptr[U8], value: float, decimals: int) -> int:
    """Write `abs(value) * 10 ** decimals`, rounded half to even, lowest digit first. Gives their number."""
    fill_bytes(digits, 0, MOST_DIGITS)
    quick = float_text.scaled(value, decimals)
    if quick >= 0:
        return _multiply_add(digits, 0, 1, quick)
    count, exponent = _multiply_add(digits, 0, 1, floats.mantissa_of(value)), floats.exponent_of(value)
    for _ in range(decimals):
        count = _multiply_add(digits, count, 10, 0)
    for _ in range(exponent):
        count = _multiply_add(digits, count, 2, 0)
    half = below_half = 0
    for _ in range(-exponent):
        below_half, half = below_half | half, 0
        for index in reversed(range(count)):
            part = 10 * half + digits[index]
            digits[index], half = part >> 1, part & 1
        count -= int(count > 0 and digits[count - 1] == 0)
    return _multiply_add(digits, count, 1, half & (below_half | digits[0]))


def _multiply_add(digits: Ptr[U8], count: int, factor: int, carry: int) -> int:
    index = 0
    while index < count or carry:
        carry += factor * digits[index]
        digits[index], carry = carry % 10, carry // 10
        index += 1
    return index


def pad(start: Ptr[U8], cursor: Ptr[U8], width: int, fill: int, align: int) -> Ptr[U8]:
    """Bring what has been written since `start` up to a width. `align` is as in a format."""
    missing = max(width - _count(start, bits(cursor) - bits(start)), 0)
    if align == ord("="):
        start += int(start[0] in (ord("-"), ord("+"), ord(" ")))
    before = 0 if align == ord("<") else missing >> 1 if align == ord("^") else missing
    move_bytes(start + before, start, bits(cursor) - bits(start))
    fill_bytes(start, fill, before)
    fill_bytes(cursor + before, fill, missing - before)
    return cursor + missing


@inline
def keep(arena: Arena, string: int, staging: Ptr[U8], used: int, home: int) -> int:
    """Copy a string to `staging + used`, and give what it will be once `staging` has been moved to `home`."""
    if string & STATIC_BIT:
        return string
    put(arena, staging + used, string)
    return home + used | size_of(string) << 32


@inline
def kept_size(string: int) -> int:
    return 0 if string & STATIC_BIT else size_of(string)


def to_string(arena: Arena, string: int) -> Str:
    """A copy on the heap."""
    data, count, at, all_bits = data_of(arena, string), length(arena, string), 0, 0
    for _ in range(count):
        all_bits, at = all_bits | _code_at(data + at), at + _width(data[at])
    copy, at = strings.new_string(count, all_bits > 0xFF, all_bits < 0x80), 0
    for index in range(count):
        strings.put_char(copy, index, _code_at(data + at))
        at += _width(data[at])
    keep_alive(arena)
    return copy


def raise_text(arena: Arena, cls: Class, message: int) -> NoReturn:
    exceptions.raise_message(cls, to_string(arena, message))
