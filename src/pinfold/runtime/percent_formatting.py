"""`str % values` and `bytes % values`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import Exact, box, builtin, holds, inline, new, scratch, special, text, ule, ult, unbox
from pinfold.runtime import bigint
from pinfold.runtime.arguments import is_index, to_clamped_index, to_exact, to_float, to_index
from pinfold.runtime.byte_arrays import bytes_like, to_bytes_argument
from pinfold.runtime.byte_strings import bytes_of
from pinfold.runtime.characters import has_trait, is_digit
from pinfold.runtime.classes import lookup, type_name
from pinfold.runtime.encodings import from_latin_1, to_latin_1
from pinfold.runtime.format_specs import Spec, fit_text, is_float_code, reset, with_digit
from pinfold.runtime.formatting import (
    LARGEST_CHARACTER,
    LARGEST_PRECISION,
    float_field,
    format_value,
    int_field,
)
from pinfold.runtime.int_text import bits_per_digit
from pinfold.runtime.layouts import Bytes, Object, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, pace
from pinfold.runtime.number_parsing import int_of, peek
from pinfold.runtime.protocol import repr_of, str_of
from pinfold.runtime.quoting import ascii_of
from pinfold.runtime.strings import char_at, character, substring
from pinfold.runtime.subscripts import get_item
from pinfold.runtime.words import as_short, class_of, is_int, is_short, unwrap
from pinfold.runtime.writer import finish, new_writer, write, write_char, write_decimal, write_part
from pinfold.values.kinds import HeapKind
from pinfold.values.unicode import Trait
from pinfold.values.word import UNIT, Word, is_number


class PercentReader(Object, kind=HeapKind.CELL):
    """A position in a template and in its values. These are a tuple's items, or else the one word `single`."""

    is_for_bytes: bool
    template: Str
    at: int
    items: Tuple | None
    single: Word
    used: int
    start: int  # where the current field's `%` is
    key: Str | None  # the latest, once a field has had one


@builtin("str.__mod__")
def interpolate(self: Str, values: Word, /) -> Str:
    return _interpolated(self, values, False)


@builtin("bytes.__mod__")
def interpolate_bytes(self: Bytes, values: Word, /) -> Bytes:
    return to_latin_1(_interpolated(from_latin_1(self), values, True))


def _interpolated(template: Str, values: Word, is_for_bytes: bool) -> Str:
    charge_bulk(template.length)
    reader, writer = new(PercentReader), new_writer()
    reader.template, reader.single, reader.is_for_bytes = template, values, is_for_bytes
    if holds(unwrap(values), Tuple):
        reader.items = unbox(unwrap(values), Tuple)
    has_keys = reader.items is None and not holds(unwrap(values), Str)
    has_keys &= not (is_for_bytes and holds(bytes_like(values), Bytes))
    has_keys &= class_of(values).specials[special("__getitem__")] != UNIT
    while True:
        start = reader.at
        while reader.at < template.length and char_at(template, reader.at) != ord("%"):
            pace(reader.at)
            reader.at += 1
        write_part(writer, template, start, reader.at)
        if not _accept(reader, ord("%")):
            break
        charge(1)
        if _accept(reader, ord("%")):
            write_char(writer, ord("%"))
            continue
        reader.start = reader.at - 1
        if _accept(reader, ord("(")):
            if not has_keys:
                raise TypeError(f"format requires a mapping, not {type_name(values)}")
            key = reader.key = _read_key(reader)
            reader.single, reader.used = get_item(values, box(to_latin_1(key)) if is_for_bytes else box(key)), 0
        elif reader.key:
            _reject_field(reader, text("format requires a parenthesised mapping key"))
        if not is_for_bytes and _accept(reader, ord("s")):
            write(writer, converted(_next_value(reader), ord("s")))
        elif peek(template, reader.at) == ord("d") and _has_short_next(reader):
            reader.at += 1
            write_decimal(writer, as_short(_next_value(reader)))
        else:
            write(writer, _field(reader))
    if not has_keys and reader.used < _count(reader):
        counts = text(f"required {reader.used}, got {_count(reader)}")
        raise TypeError(f"not all arguments converted during string formatting ({counts})")
    return finish(writer)


@inline
def _accept(reader: PercentReader, char: int) -> bool:
    if peek(reader.template, reader.at) != char:
        return False
    reader.at += 1
    return True


@inline
def _has_short_next(reader: PercentReader) -> bool:
    return reader.used < _count(reader) and is_short(reader.items.items[reader.used] if reader.items else reader.single)


def _reject_field(reader: PercentReader, complaint: Str) -> NoReturn:
    raise ValueError(f"{complaint} at position {reader.start}")


def _reject_value(reader: PercentReader, demand: Str, value: Word) -> NoReturn:
    raise TypeError(f"{_argument(reader)}: {demand}, not {type_name(value)}")


def _argument(reader: PercentReader) -> Str:
    key = reader.key
    which = text(f" {box(key)!r}") if key else text(f" {reader.used}") if reader.items else text("")
    return text(f"format argument{which}")


@inline
def _count(reader: PercentReader) -> int:
    return reader.items.length if reader.items else 1


def _raise_too_few(reader: PercentReader) -> NoReturn:
    raise TypeError(f"not enough arguments for format string (got {_count(reader)})")


def _next_value(reader: PercentReader) -> Word:
    if reader.used >= _count(reader):
        _raise_too_few(reader)
    reader.used += 1
    return reader.items.items[reader.used - 1] if reader.items else reader.single


def _read_key(reader: PercentReader) -> Str:
    start, depth = reader.at, 1
    while depth:
        pace(reader.at)
        if reader.at == reader.template.length:
            _reject_field(reader, text("stray % or incomplete format key"))
        char = char_at(reader.template, reader.at)
        depth += int(char == ord("(")) - int(char == ord(")"))
        reader.at += 1
    return substring(reader.template, start, reader.at - 1)


@inline
def _read_count(reader: PercentReader, is_precision: bool) -> int:
    if _accept(reader, ord("*")):
        if reader.key:
            _reject_field(reader, text("* cannot be used with a parenthesised mapping key"))
        if reader.items is None:
            _raise_too_few(reader)
        value = _next_value(reader)
        if not is_int(unwrap(value)):
            _reject_value(reader, text("* requires int"), value)
        if is_precision and not -LARGEST_PRECISION - 1 <= to_clamped_index(value) <= LARGEST_PRECISION:
            raise OverflowError(f"{_argument(reader)}: too big for precision")
        if not bigint.fits_machine_word(to_exact(value)):
            raise OverflowError(f"{_argument(reader)}: too big for width")
        return to_index(value)
    count = 0
    while is_digit(peek(reader.template, reader.at)):
        pace(reader.at)
        count = with_digit(count, char_at(reader.template, reader.at))
        reader.at += 1
    return count


def _read_spec(reader: PercentReader, spec: Spec) -> bool:
    """Gives whether a number is to be padded with zeros."""
    reset(spec, ord(">"), 0)
    zeros = False
    while True:
        pace(reader.at)
        if _accept(reader, ord("-")):
            spec.align = ord("<")
        elif _accept(reader, ord("+")):
            spec.sign = ord("+")
        elif _accept(reader, ord(" ")):
            spec.sign = max(spec.sign, ord(" "))
        elif _accept(reader, ord("#")):
            spec.alternate = True
        elif _accept(reader, ord("0")):
            zeros = True
        else:
            break
    spec.width = _read_count(reader, False)
    if spec.width < 0:
        spec.align, spec.width = ord("<"), -spec.width
    if _accept(reader, ord(".")):
        spec.precision = max(_read_count(reader, True), 0)
        if spec.precision > LARGEST_PRECISION:
            _reject_field(reader, text("precision too big"))
    if peek(reader.template, reader.at) in (ord("h"), ord("l"), ord("L")):
        reader.at += 1
    if reader.at == reader.template.length:
        _reject_field(reader, text("stray %"))
    spec.code = char_at(reader.template, reader.at)
    reader.at += 1
    return zeros and spec.align == ord(">")


def _field(reader: PercentReader) -> Str:
    spec = scratch(Spec, 1)[0]
    zeros = _read_spec(reader, spec)
    value, code = _next_value(reader), spec.code
    if reader.is_for_bytes and code in (ord("s"), ord("b"), ord("r"), ord("c")):
        spec.precision = -1 if code == ord("c") else spec.precision
        return fit_text(spec, ascii_of(value) if code == ord("r") else _as_latin_1(reader, value, code))
    if code in (ord("s"), ord("r"), ord("a")):
        return fit_text(spec, converted(value, code))
    if code == ord("c"):
        spec.precision = -1
        return fit_text(spec, _as_character(reader, value))
    if zeros:
        spec.fill, spec.align = ord("0"), ord("=")
    if is_float_code(code):
        if not (is_number(value) or is_index(value) or class_of(value).specials[special("__float__")] != UNIT):
            _reject_value(reader, text(f"%{character(code)} requires a real number"), value)
        return float_field(spec, to_float(value))
    if code not in (ord("d"), ord("i"), ord("u"), ord("o"), ord("x"), ord("X")):
        if ord("a") <= code | 32 <= ord("z"):
            _reject_field(reader, text(f"unsupported format %{character(code)}"))
        surprise = text(f"unexpected format character {_shown(code)} at position {reader.at - 1}")
        raise ValueError(f"stray % at position {reader.start} or {surprise}")
    spec.least_digits = spec.precision
    return int_field(spec, _as_int(reader, value, code))


def _shown(char: int) -> Str:
    if ord(" ") <= char < 0x7F:
        return repr_of(box(character(char)))
    digits = format_value(box(char), text("04X"))
    return text(f"'{character(char)}' (U+{digits})") if has_trait(char, Trait.PRINTABLE) else text(f"U+{digits}")


def converted(value: Word, code: int) -> Str:
    """For the codes `s`, `r` and `a`."""
    return str_of(value) if code == ord("s") else repr_of(value) if code == ord("r") else ascii_of(value)


def _as_latin_1(reader: PercentReader, value: Word, code: int) -> Str:
    is_bytes = holds(bytes_like(value), Bytes)
    if code != ord("c"):
        if not is_bytes and lookup(class_of(value), text("__bytes__")) == UNIT:
            demand = text("%b requires a bytes-like object, or an object that implements __bytes__")
            _reject_value(reader, demand, value)
        return from_latin_1(bytes_of(value))
    if is_bytes and to_bytes_argument(value).length == 1:
        return from_latin_1(to_bytes_argument(value))
    if not is_index(value):
        _reject_value(reader, text("%c requires an integer in range(256) or a single byte"), value)
    byte = to_clamped_index(value)
    if not ult(byte, 256):
        raise OverflowError(f"{_argument(reader)}: %c argument not in range(256)")
    return character(byte)


def _as_character(reader: PercentReader, value: Word) -> Str:
    demand = text("%c requires an integer or a unicode character")
    if holds(unwrap(value), Str):
        string = unbox(unwrap(value), Str)
        if string.length != 1:
            raise TypeError(f"{_argument(reader)}: {demand}, not a string of length {string.length}")
        return string
    if not is_index(value):
        _reject_value(reader, demand, value)
    code_point = to_clamped_index(value)
    if not ule(code_point, LARGEST_CHARACTER):
        raise OverflowError(f"{_argument(reader)}: %c argument not in range(0x110000)")
    return character(code_point)


def _as_int(reader: PercentReader, value: Word, code: int) -> Exact:
    if is_int(unwrap(value)):
        return to_exact(value)
    if not bits_per_digit(code) and class_of(value).specials[special("__int__")] != UNIT:
        return int_of(value)
    if not is_index(value):
        wanted = text("an integer") if bits_per_digit(code) else text("a real number")
        _reject_value(reader, text(f"%{character(code)} requires {wanted}"), value)
    return to_exact(value)
