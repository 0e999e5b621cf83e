"""The format-spec mini-language: reading a spec, and fitting text and digits to one."""

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    Struct,
    fill_bytes,
    inline,
    likely,
    paced,
    size_of,
    text,
    udiv,
    unlikely,
    urem,
)
from pinfold.runtime import ints
from pinfold.runtime.heap import LARGEST_OBJECT
from pinfold.runtime.int_text import bits_per_digit, hexadecimal
from pinfold.runtime.layouts import Str
from pinfold.runtime.limits import charge_bulk, pace, stop
from pinfold.runtime.number_parsing import decimal_value, peek
from pinfold.runtime.strings import char_at, character, copy_chars, new_string, put_char, substring
from pinfold.runtime.words import class_of
from pinfold.values.stops import Stop
from pinfold.values.word import Word

LARGEST_COUNT = (1 << 63) - 1


class Spec(Struct):
    """Each character is zero if it was left out, and `precision` is then -1."""

    fill: int
    align: int
    sign: int
    separator: int
    fraction_separator: int
    code: int
    width: int
    precision: int
    least_digits: int  # the precision of `%d`
    alternate: bool
    drops_negative_zero: bool
    parsed_for: int  # the complement of the default code, once `parse` has filled this in


@inline
def reset(spec: Spec, align: int, code: int) -> None:
    fill_bytes(spec, 0, size_of(Spec))
    spec.fill, spec.align, spec.code, spec.precision = ord(" "), align, code, -1


@inline
def _is_alignment(char: int) -> bool:
    return char in (ord("<"), ord(">"), ord("="), ord("^"))


@inline
def is_float_code(code: int) -> bool:
    return code in (ord("f"), ord("e"), ord("g"), ord("F"), ord("E"), ord("G"))


@inline
def with_digit(count: int, char: int) -> int:
    if unlikely(count > udiv(LARGEST_COUNT - decimal_value(char), 10)):
        raise ValueError("Too many decimal digits in format string")
    return 10 * count + decimal_value(char)


@inline
def parse(spec: Spec, source: Str, align: int, code: int, value: Word) -> None:
    """`align` and `code` are the defaults for the value's type. The spec is blank, or has only ever had this source."""
    charge_bulk(source.length)
    if spec.parsed_for != ~code:
        _parse_afresh(spec, source, align, code, value)
        spec.parsed_for = ~code


@inline
def blank(spec: Spec) -> Spec:
    spec.parsed_for = 0
    return spec


def _parse_afresh(spec: Spec, source: Str, align: int, code: int, value: Word) -> None:
    reset(spec, align, code)
    at = 2 if _is_alignment(peek(source, 1)) else int(_is_alignment(peek(source, 0)))
    aligned = at
    if aligned:
        spec.fill, spec.align = char_at(source, 0) if aligned == 2 else ord(" "), char_at(source, at - 1)
    if peek(source, at) in (ord("+"), ord("-"), ord(" ")):
        spec.sign, at = char_at(source, at), at + 1
    if peek(source, at) == ord("z"):
        spec.drops_negative_zero, at = True, at + 1
    if peek(source, at) == ord("#"):
        spec.alternate, at = True, at + 1
    if peek(source, at) == ord("0") and aligned < 2:
        spec.fill, at = ord("0"), at + 1
        if not aligned and align == ord(">"):
            spec.align = ord("=")
    while decimal_value(peek(source, at)) >= 0:
        pace(at)
        spec.width, at = with_digit(spec.width, char_at(source, at)), at + 1
    spec.separator = _separator_at(source, at)
    at += int(spec.separator != 0)
    if peek(source, at) == ord("."):
        at += 1
        while decimal_value(peek(source, at)) >= 0:
            pace(at)
            spec.precision, at = with_digit(max(spec.precision, 0), char_at(source, at)), at + 1
        spec.fraction_separator = _separator_at(source, at)
        at += int(spec.fraction_separator != 0)
        if spec.precision < 0 and not spec.fraction_separator:
            raise ValueError("Format specifier missing precision")
    if source.length - at > 1:
        raise ValueError(f"Invalid format specifier '{source}' for object of type '{class_of(value).error_name}'")
    if at < source.length:
        spec.code = char_at(source, at)
    if spec.separator and not _can_separate(spec.separator, spec.code):
        raise ValueError(f"Cannot specify '{character(spec.separator)}' with '{shown_code(spec.code)}'.")
    if spec.fraction_separator and spec.code == ord("n"):
        raise ValueError(f"Cannot specify '{character(spec.fraction_separator)}' with 'n'.")


@inline
def _separator_at(source: Str, at: int) -> int:
    char = peek(source, at)
    if char not in (ord(","), ord("_")):
        return 0
    if peek(source, at + 1) == ord(",") + ord("_") - char:
        raise ValueError("Cannot specify both ',' and '_'.")
    return char


def _can_separate(separator: int, code: int) -> bool:
    return is_float_code(code) or code in (0, ord("d"), ord("%")) or separator == ord("_") and bits_per_digit(code) > 0


def shown_code(code: int) -> Str:
    prefixed = hexadecimal(ints.small(code))
    return character(code) if 32 < code < 128 else text(f"\\{substring(prefixed, 1, prefixed.length)}")


@inline
def _new_field(spec: Spec, used: int, wide: bool, ascii: bool) -> Str:
    """A string of at least the spec's width, of which `used` characters will not be padding."""
    length = max(spec.width, used)
    if unlikely(length > LARGEST_OBJECT):
        stop(Stop.MEMORY)
    fill = spec.fill if length > used else 0
    field = new_string(length, wide | (fill > 255), ascii & (fill < 128))
    charge_bulk(length)
    return field


@inline
def _repeat(field: Str, start: int, stop: int, char: int) -> None:
    for index in paced(range(start, stop)):
        put_char(field, index, char)


@inline
def _padding_before(spec: Spec, padding: int) -> int:
    return 0 if spec.align == ord("<") else padding >> 1 if spec.align == ord("^") else padding


def fit_text(spec: Spec, string: Str) -> Str:
    if 0 <= spec.precision < string.length:
        string = substring(string, 0, spec.precision)
    if spec.width <= string.length:
        return string
    field = _new_field(spec, string.length, string.wide, string.ascii)
    start = _padding_before(spec, field.length - string.length)
    _repeat(field, 0, start, spec.fill)
    copy_chars(field, start, string, 0, string.length)
    _repeat(field, start + string.length, field.length, spec.fill)
    return field


def fit_number(spec: Spec, negative: bool, body: Ptr[U8], whole: int, length: int) -> Str:
    """Add the sign, the prefix, separators and padding to a body whose first `whole` characters are digits."""
    sign = ord("-") if negative else 0 if spec.sign == ord("-") else spec.sign
    has_prefix = spec.alternate and bits_per_digit(spec.code) > 0
    lead, rest = int(sign != 0) + 2 * int(has_prefix), length - whole
    span = digits = max(whole, spec.least_digits)
    group = 4 if bits_per_digit(spec.code) else 3
    if spec.separator and whole:
        room = min(spec.width, 2 * LARGEST_OBJECT) - lead - rest
        if spec.fill == ord("0") and spec.align == ord("=") and room > 0:
            digits = max(digits, room - udiv(room - 1, group + 1))
        span = digits + udiv(digits - 1, group)
    field = _new_field(spec, lead + span + rest, False, True)
    padding = _padding_before(spec, field.length - lead - span - rest)
    at = 0 if spec.align == ord("=") else padding
    _repeat(field, lead if at == 0 else 0, padding + (lead if at == 0 else 0), spec.fill)
    if sign:
        put_char(field, at, sign)
    if has_prefix:
        put_char(field, at + lead - 2, ord("0"))
        put_char(field, at + lead - 1, spec.code)
    at = padding + lead
    if likely(span == digits):
        _repeat(field, at, at + digits - whole, ord("0"))
        at += digits - whole
        copied = 0
    else:
        for remaining in paced(reversed(range(digits))):
            put_char(field, at, body[whole - 1 - remaining] if remaining < whole else ord("0"))
            at += 1
            if remaining and (remaining & 3 if group == 4 else urem(remaining, 3)) == 0:
                put_char(field, at, spec.separator)
                at += 1
        copied = whole
    for index in paced(range(copied, length)):
        put_char(field, at + index - copied, body[index])
    _repeat(field, at + length - copied, field.length, spec.fill)
    return field
