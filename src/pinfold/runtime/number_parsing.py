"""The constructors `int` and `float`, and the reading of numbers from text."""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    U8,
    Exact,
    Ptr,
    builtin,
    fabs,
    fill_bytes,
    holds,
    inline,
    leading_zeros,
    likely,
    lshr,
    new,
    paced,
    special,
    text,
    trailing_zeros,
    ult,
    unbox,
)
from pinfold.runtime import bigint, cpython_numbers, floats, gil, ints, limbs, strings
from pinfold.runtime.arguments import is_index, reject_result, to_clamped_index, to_exact, to_float
from pinfold.runtime.byte_arrays import to_bytes_argument
from pinfold.runtime.calls import call1
from pinfold.runtime.characters import is_space
from pinfold.runtime.encodings import from_latin_1
from pinfold.runtime.float_text import HOST_COST, MOST_DECIMALS, power_of_ten
from pinfold.runtime.int_text import bits_per_digit, check_digit_count
from pinfold.runtime.layouts import BigInt, ByteArray, Bytes, Str
from pinfold.runtime.limits import charge, charge_bulk, claim_time, pace, refuse
from pinfold.runtime.protocol import repr_of
from pinfold.runtime.str_chunks import HIGH_BITS, LOW_BITS, eight_at
from pinfold.runtime.words import as_float, as_short, class_of, is_int, is_short, unwrap
from pinfold.values.word import UNIT, Word, is_number

NOT_A_DIGIT = 99
LONGEST_FLOAT = 10**8  # well within what the host's reader accepts


@inline
def decimal_value(char: int) -> int:
    """What a decimal digit of any script is worth, or -1."""
    if likely(char < 128):
        return char - ord("0") if ult(char - ord("0"), 10) else -1
    return cpython_numbers._PyUnicode_ToDecimalDigit(char)


@inline
def _digit_value(char: int) -> int:
    if ult(char - ord("0"), 10):
        return char - ord("0")
    return (char | 32) - ord("a") + 10 if ult((char | 32) - ord("a"), 26) else NOT_A_DIGIT


@inline
def _is_blank(char: int) -> bool:
    return char == ord(" ") or ult(char - ord("\t"), 5)


def _is_text(value: Word) -> bool:
    return holds(unwrap(value), Str) or holds(unwrap(value), Bytes) or holds(unwrap(value), ByteArray)


def _trimmed_ascii(value: Word) -> Str:
    """A string or bytes without the space around it, with all digits in ASCII, and with no wide character."""
    if not holds(value, Str):
        plain = from_latin_1(to_bytes_argument(value))
    else:
        plain = unbox(value, Str) if unbox(value, Str).ascii else _to_ascii(unbox(value, Str))
    charge_bulk(plain.length)
    start, stop = 0, plain.length
    while start < stop and _is_blank(plain.data[start]):
        pace(start)
        start += 1
    while start < stop and _is_blank(plain.data[stop - 1]):
        pace(stop)
        stop -= 1
    return strings.substring(plain, start, stop)


def _to_ascii(string: Str) -> Str:
    plain = strings.new_string(string.length, False, True)
    for index in paced(range(string.length)):
        char = strings.char_at(string, index)
        if char >= 128 and is_space(char):
            char = ord(" ")
        elif char >= 128:
            char = ord("0") + decimal_value(char) if decimal_value(char) >= 0 else ord("?")
        plain.data[index] = char
    return plain


@inline
def peek(string: Str, index: int) -> int:
    """A character, or zero past the end."""
    return strings.char_at(string, index) if index < string.length else 0


@inline
def _sign_length(string: Str, index: int) -> int:
    return int(peek(string, index) == ord("-") or peek(string, index) == ord("+"))


@inline
def _end_of_digits(plain: Str, index: int, base: int) -> int:
    """Skips digits, which single underscores may separate."""
    while _digit_value(peek(plain, index)) < base:
        pace(index | 1)
        index += 1
        index += int(peek(plain, index) == ord("_") and _digit_value(peek(plain, index + 1)) < base)
    return index


def _raise_invalid_int(value: Word, base: int) -> NoReturn:
    shown = repr_of(value)
    raise ValueError(
        f"invalid literal for int() with base {base}: {strings.substring(shown, 0, min(shown.length, 200))}"
    )


def parse_int(value: Word, given_base: int) -> Exact:
    plain = _trimmed_ascii(unwrap(value))
    start, base, negative = _sign_length(plain, 0), given_base, peek(plain, 0) == ord("-")
    leads_with_zero = peek(plain, start) == ord("0")
    prefix_base = 1 << bits_per_digit(peek(plain, start + 1) | 32) if leads_with_zero else 1
    if prefix_base > 1 and (base == 0 or base == prefix_base):
        start, base = start + 2 + int(peek(plain, start + 2) == ord("_")), prefix_base
    elif base == 0:
        base = 1 if leads_with_zero else 10  # Only zero itself may start with a zero.
    if start >= plain.length or _end_of_digits(plain, start, base) != plain.length:
        _raise_invalid_int(value, given_base)
    return _read_digits(plain.data + start, plain.length - start, base, negative)


def _read_digits(digits: Ptr[U8], length: int, base: int, negative: bool) -> Exact:
    """Skips any character that is not a digit."""
    most_bits = length * (64 - leading_zeros(base - 1))
    if most_bits <= 62 or base == 10 and length <= 18:
        total = 0
        for index in paced(range(length)):
            if _digit_value(digits[index]) != NOT_A_DIGIT:
                total = total * base + _digit_value(digits[index])
        return ints.small(-total if negative else total)
    result = new(BigInt, (most_bits >> 6) + 2)
    if base & base - 1:
        return bigint.finish(result, _multiply_in(result.limbs, digits, length, base), negative)
    return bigint.finish(result, _pack_in(result.limbs, digits, length, trailing_zeros(base)), negative)


def _pack_in(target: Ptr[int], digits: Ptr[U8], length: int, size: int) -> int:
    fill_bytes(target, 0, 8 * ((length * size >> 6) + 2))
    position = 0
    for index in paced(reversed(range(length))):
        digit = _digit_value(digits[index])
        if digit != NOT_A_DIGIT:
            target[position >> 6] |= digit << (position & 63)
            target[(position >> 6) + 1] = limbs.joined(0, digit, position & 63)
            position += size
    return (position >> 6) + 1


def _multiply_in(target: Ptr[int], digits: Ptr[U8], length: int, base: int) -> int:
    count = 0
    for index in paced(range(length)):
        count += int(_digit_value(digits[index]) != NOT_A_DIGIT)
    check_digit_count(count, True)
    used, chunk, factor = 1, 0, 1
    target[0] = 0
    for index in paced(range(length)):
        if _digit_value(digits[index]) != NOT_A_DIGIT:
            chunk, factor = chunk * base + _digit_value(digits[index]), factor * base
        if factor >> 57 or index == length - 1:
            target[used] = limbs.scale(target, target, used, factor, chunk)
            used, chunk, factor = used + int(target[used] != 0), 0, 1
    return used


@builtin("int")
def int_of(value: Word = UNIT, /, base: Word = UNIT) -> Exact:
    if base == UNIT and is_number(value):
        return floats.to_int(as_float(value))
    if base == UNIT and is_short(value):
        return ints.small(as_short(value))
    number = _few_digits(unbox(value, Str)) if base == UNIT and holds(value, Str) else -1
    if number >= 0:
        return ints.small(number)
    return _int_of_other(value) if base == UNIT else _int_in_base(value, base)


@inline
def _few_digits(string: Str) -> int:
    """The value of up to seven plain digits, or else -1. Each step joins all the neighbouring parts at once."""
    if string.wide or not ult(string.length - 1, 7):
        return -1
    parts = (eight_at(string.data, 0) ^ ord("0") * LOW_BITS) << 64 - 8 * string.length
    if (parts | parts + 0x76 * LOW_BITS) & HIGH_BITS:
        return -1
    parts = 10 * parts + lshr(parts, 8) & 0x00FF_00FF_00FF_00FF
    parts = 100 * parts + lshr(parts, 16) & 0x0000_FFFF_0000_FFFF
    return 10_000 * parts + lshr(parts, 32) & 0xFFFF_FFFF


def _int_in_base(value: Word, base: Word) -> Exact:
    if value == UNIT:
        raise TypeError("int() missing string argument")
    radix = to_clamped_index(base)
    if radix != 0 and not 2 <= radix <= 36:
        raise ValueError("int() base must be >= 2 and <= 36, or 0")
    if not _is_text(value):
        raise TypeError("int() can't convert non-string with explicit base")
    return parse_int(value, radix)


def _int_of_other(value: Word) -> Exact:
    if value == UNIT:
        return ints.small(0)
    if holds(value, Str):
        return parse_int(value, 10)
    if is_int(value):
        return ints.from_word(value)
    cls = class_of(value)
    if cls.specials[special("__int__")] != UNIT:
        result = call1(cls.specials[special("__int__")], value)
        if not is_int(unwrap(result)):
            reject_result(value, text("__int__"), text("an int"), result)
        return ints.from_word(unwrap(result))
    if is_index(value):
        return to_exact(value)
    if not _is_text(value):
        raise TypeError(f"int() argument must be a string, a bytes-like object or a real number, not '{cls.name}'")
    return parse_int(value, 10)


def _spells(plain: Str, start: int, word: Str) -> bool:
    if plain.length - start != word.length:
        return False
    for index in range(word.length):
        if plain.data[start + index] | 32 != word.data[index]:
            return False
    return True


def _named_float(plain: Str, start: int) -> float:
    """The infinity or NaN that the rest of the text names, or zero."""
    if _spells(plain, start, text("inf")) or _spells(plain, start, text("infinity")):
        return floats.INFINITY
    return fabs(floats.NAN) if _spells(plain, start, text("nan")) else 0.0


def _parse_float(value: Word) -> float:
    plain = _trimmed_ascii(unwrap(value))
    start = _sign_length(plain, 0)
    point = _end_of_digits(plain, start, 10)
    has_point = peek(plain, point) == ord(".")
    end = digits_end = _end_of_digits(plain, point + 1, 10) if has_point else point
    if peek(plain, end) | 32 == ord("e") and _digit_value(peek(plain, end + 1 + _sign_length(plain, end + 1))) < 10:
        end = _end_of_digits(plain, end + 1 + _sign_length(plain, end + 1), 10)
    if end == plain.length and digits_end - start > int(has_point):
        magnitude = _read_short_float(plain, start, point) if end == digits_end else -1.0
        magnitude = _read_by_host(plain, start) if magnitude < 0.0 else magnitude
    else:
        magnitude = _named_float(plain, start)
        if magnitude == 0.0:
            raise ValueError(f"could not convert string to float: {value!r}")
    return -magnitude if plain.data[0] == ord("-") else magnitude


def _read_short_float(plain: Str, start: int, point: int) -> float:
    """Digits that are exactly a float, over a power of ten that is too, need one division. Gives -1 for others."""
    digits = decimals = 0
    for index in paced(range(start, plain.length)):
        if _digit_value(plain.data[index]) < 10:
            digits, decimals = 10 * digits + _digit_value(plain.data[index]), decimals + int(index > point)
            if digits > ints.EXACT_IN_FLOAT or decimals > MOST_DECIMALS:
                return -1.0
    return float(digits) / power_of_ten(decimals)


def _read_by_host(plain: Str, start: int) -> float:
    """For text that is known to be well formed, so that the host raises nothing."""
    if plain.length > LONGEST_FLOAT:
        refuse(text(f"pinfold does not read floats of more than {LONGEST_FLOAT} characters"))
    charge(HOST_COST)
    terminated, length = strings.new_string(plain.length + 1, False, True), 0
    for index in paced(range(start, plain.length)):
        terminated.data[length] = plain.data[index]
        length += int(plain.data[index] != ord("_"))
    terminated.data[length] = 0
    claim_time(length)
    gil.hold()
    return cpython_numbers.PyOS_string_to_double(terminated.data, None, None)


@builtin("float")
@inline
def float_of(value: Word = UNIT, /) -> float:
    if is_number(value):
        return as_float(value)
    return float(as_short(value)) if is_short(value) else _float_of_other(value)


def _float_of_other(value: Word) -> float:
    if value == UNIT:
        return 0.0
    if holds(value, Str):
        return _parse_float(value)
    method = class_of(value).specials[special("__float__")]
    if method != UNIT:
        result = call1(method, value)
        if not is_number(unwrap(result)):
            reject_result(value, text("__float__"), text("a float"), result)
        return as_float(unwrap(result))
    if is_index(value):
        return to_float(value)
    if not _is_text(value):
        raise TypeError(f"float() argument must be a string or a real number, not '{class_of(value).error_name}'")
    return _parse_float(value)
