"""`format`, and the `__format__` methods of the builtin classes."""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    U8,
    Exact,
    Ptr,
    box,
    builtin,
    fabs,
    holds,
    paced,
    scratch,
    special,
    text,
    ule,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import bigint, float_text, int_text, ints, strings
from pinfold.runtime.arguments import reject_result, to_exact, to_float
from pinfold.runtime.calls import call2
from pinfold.runtime.floats import is_signed
from pinfold.runtime.format_specs import Spec, blank, fit_number, fit_text, is_float_code, parse, shown_code
from pinfold.runtime.int_text import bits_per_digit
from pinfold.runtime.layouts import Str
from pinfold.runtime.limits import charge_bulk, enter, leave, pace
from pinfold.runtime.protocol import str_of
from pinfold.runtime.words import as_float, as_short, class_of, is_short, unwrap
from pinfold.runtime.writer import finish, new_writer, write_char
from pinfold.values.word import Word, is_number

LARGEST_PRECISION = 0x7FFF_FFFF
LARGEST_CHARACTER = 0x10FFFF


@builtin("builtins.format", "show(value)")
def format_value(value: Word, source: Str = text(""), /) -> Str:
    return format_with(value, source, blank(scratch(Spec, 1)[0]))


def format_with(value: Word, source: Str, spec: Spec) -> Str:
    """Compiled code keeps a `spec` for each literal `source`, so that it is parsed only once."""
    if is_short(value):
        return _format_int(value, source, spec) if source.length else strings.decimal(as_short(value))
    if is_number(value):
        return _format_float(value, source, spec) if source.length else float_text.describe(as_float(value))
    if holds(value, Str):
        return _format_string(value, source, spec) if source.length else unbox(value, Str)
    return _format_by_method(value, source)


def _format_by_method(value: Word, spec: Str) -> Str:
    enter()
    try:
        result = unwrap(call2(class_of(value).specials[special("__format__")], value, box(spec)))
    finally:
        leave()
    if not holds(result, Str):
        reject_result(value, text("__format__"), text("a str"), result)
    return unbox(result, Str)


@builtin("object.__format__", "show(self)")
def format_object(self: Word, spec: Str, /) -> Str:
    if spec.length:
        raise TypeError(f"unsupported format string passed to {class_of(self).error_name}.__format__")
    return str_of(self)


def _raise_unknown_code(spec: Spec, value: Word) -> NoReturn:
    raise ValueError(f"Unknown format code '{shown_code(spec.code)}' for object of type '{class_of(value).error_name}'")


@builtin("str.__format__", "show(self)")
def format_string(self: Word, source: Str, /) -> Str:
    if not holds(unwrap(self), Str):
        raise TypeError(f"expected str, not {class_of(self).error_name}")
    return _format_string(self, source, blank(scratch(Spec, 1)[0])) if source.length else str_of(self)


def _format_string(self: Word, source: Str, spec: Spec) -> Str:
    parse(spec, source, ord("<"), ord("s"), self)
    if spec.code != ord("s"):
        _raise_unknown_code(spec, self)
    if spec.sign == ord(" "):
        raise ValueError("Space not allowed in string format specifier")
    if spec.sign:
        raise ValueError("Sign not allowed in string format specifier")
    if spec.drops_negative_zero:
        raise ValueError("Negative zero coercion (z) not allowed in string format specifier")
    if spec.alternate:
        raise ValueError("Alternate form (#) not allowed in string format specifier")
    if spec.align == ord("="):
        raise ValueError("'=' alignment not allowed in string format specifier")
    return fit_text(spec, unbox(unwrap(self), Str))


@builtin("int.__format__", "show(self)")
def format_int(self: Word, source: Str, /) -> Str:
    return _format_int(self, source, blank(scratch(Spec, 1)[0])) if source.length else str_of(self)


def _format_int(self: Word, source: Str, spec: Spec) -> Str:
    value = to_exact(self)
    parse(spec, source, ord(">"), ord("d"), self)
    if spec.code not in (ord("d"), ord("n"), ord("c")) and not bits_per_digit(spec.code):
        if not is_float_code(spec.code) and spec.code != ord("%"):
            _raise_unknown_code(spec, self)
        return float_field(spec, ints.to_float(value))
    if spec.precision >= 0:
        raise ValueError("Precision not allowed in integer format specifier")
    if spec.drops_negative_zero:
        raise ValueError("Negative zero coercion (z) not allowed in integer format specifier")
    if spec.code != ord("c"):
        return int_field(spec, value)
    if spec.sign:
        raise ValueError("Sign not allowed with integer format specifier 'c'")
    if spec.alternate:
        raise ValueError("Alternate form (#) not allowed with integer format specifier 'c'")
    if not bigint.fits_machine_word(value):
        raise OverflowError("Python int too large to convert to C long")
    return fit_text(spec, _character_for(value))


def _character_for(value: Exact) -> Str:
    if not (ints.is_small(value) and ule(ints.untag(value), LARGEST_CHARACTER)):
        raise OverflowError("%c arg not in range(0x110000)")
    return strings.character(ints.untag(value))


def int_field(spec: Spec, value: Exact) -> Str:
    negative, room = ints.is_negative(value), scratch(U8, 64)
    if bits_per_digit(spec.code):
        count = int_text.binary_digit_count(value, spec.code)
        if count <= 64:
            int_text.put_binary_digits(room, count, value, spec.code)
            return fit_number(spec, negative, room, count, count)
        digits = strings.new_string(count, False, True)
        int_text.put_binary_digits(digits.data, count, value, spec.code)
    elif ints.is_small(value):
        count = int_text.put_decimal(room + 64, abs(ints.untag(value)), 1)
        return fit_number(spec, negative, room + 64 - count, count, count)
    else:
        digits = int_text.big_decimal(value, False)
    return fit_number(spec, negative, digits.data, digits.length, digits.length)


@builtin("float.__format__", "show(self)")
def format_float(self: Word, source: Str, /) -> Str:
    return _format_float(self, source, blank(scratch(Spec, 1)[0])) if source.length else str_of(self)


def _format_float(self: Word, source: Str, spec: Spec) -> Str:
    parse(spec, source, ord(">"), 0, self)
    if not is_float_code(spec.code) and spec.code not in (0, ord("n"), ord("%")):
        _raise_unknown_code(spec, self)
    return float_field(spec, to_float(self))


def float_field(spec: Spec, value: float) -> Str:
    if spec.precision > LARGEST_PRECISION:
        raise ValueError("precision too big")
    code, precision, percent = spec.code, 6 if spec.precision < 0 else spec.precision, int(spec.code == ord("%"))
    flags = float_text.ALTERNATE if spec.alternate else 0
    if percent:
        code, value = ord("f"), 100.0 * value
    elif code == ord("n"):
        code = ord("g")
    elif code == 0:
        code, precision = ord("r") if spec.precision < 0 else ord("g"), max(spec.precision, 0)
        flags |= float_text.ADD_POINT_ZERO
    negative = is_signed(value) and value == value
    end, length = scratch(U8, float_text.ROOM + 1) + float_text.ROOM, 0
    if code == ord("r"):
        length = float_text.put_shortest(end, value)
    elif code | 32 == ord("f") and not spec.alternate:
        digits = float_text.scaled(value, precision)
        length = float_text.put_point(end, digits, precision) if digits >= 0 else 0
    if length:
        end[0] = ord("%")
        return _fit_float(spec, negative, end - length, length + percent)
    body = float_text.by_host(fabs(value), code, precision, flags)
    if percent:
        body = strings.concatenate(body, text("%"))
    return _fit_float(spec, negative, body.data, body.length)


def _fit_float(spec: Spec, negative: bool, body: Ptr[U8], length: int) -> Str:
    whole = 0
    while whole < length and ult(body[whole] - ord("0"), 10):
        pace(whole)
        whole += 1
    if spec.drops_negative_zero and whole:
        zeros = 0
        while zeros < length and body[zeros] in (ord("0"), ord(".")):
            pace(zeros)
            zeros += 1
        negative &= zeros < length and ult(body[zeros] - ord("0"), 10)
    if unlikely(spec.fraction_separator != 0) and whole < length and body[whole] == ord("."):
        grouped = _with_grouped_fraction(body, whole + 1, length, spec.fraction_separator)
        return fit_number(spec, negative, grouped.data, whole, grouped.length)
    return fit_number(spec, negative, body, whole, length)


def _with_grouped_fraction(body: Ptr[U8], start: int, length: int, separator: int) -> Str:
    writer, in_fraction = new_writer(), True
    charge_bulk(length)
    for index in paced(range(length)):
        in_fraction &= index < start or ult(body[index] - ord("0"), 10)
        if in_fraction and index > start and (index - start) % 3 == 0:
            write_char(writer, separator)
        write_char(writer, body[index])
    return finish(writer)
