"""`str % values`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import Exact, box, builtin, holds, inline, new, scratch, special, text, unbox
from pinfold.runtime.arguments import is_index, to_clamped_index, to_exact, to_float, to_index
from pinfold.runtime.characters import is_digit, is_printable
from pinfold.runtime.format_specs import Spec, fit_text, is_float_code, reset, with_digit
from pinfold.runtime.formatting import LARGEST_PRECISION, character_for, float_field, int_field
from pinfold.runtime.int_text import bits_per_digit, hexadecimal
from pinfold.runtime.ints import small
from pinfold.runtime.layouts import Bytes, Object, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, refuse
from pinfold.runtime.number_parsing import int_of, peek
from pinfold.runtime.protocol import repr_of, str_of
from pinfold.runtime.quoting import ascii_of
from pinfold.runtime.strings import char_at, character, substring
from pinfold.runtime.subscripts import get_item
from pinfold.runtime.words import class_of, is_int, unwrap
from pinfold.runtime.writer import finish, new_writer, write, write_char, write_part
from pinfold.values.kinds import HeapKind
from pinfold.values.word import UNIT, Word


class PercentReader(Object, kind=HeapKind.CELL):
    """A position in a template and in its values. These are a tuple's items, or else the one word `single`."""

    template: Str
    at: int
    items: Tuple | None
    single: Word
    used: int


@builtin("str.__mod__")
def interpolate(self: Str, values: Word, /) -> Str:
    charge_bulk(self.length)
    reader, writer = new(PercentReader), new_writer()
    reader.template, reader.single = self, values
    if holds(unwrap(values), Tuple):
        reader.items = unbox(unwrap(values), Tuple)
    has_keys = reader.items is None and not holds(unwrap(values), Str)
    has_keys &= class_of(values).specials[special("__getitem__")] != UNIT
    while True:
        start = reader.at
        while reader.at < self.length and char_at(self, reader.at) != ord("%"):
            reader.at += 1
        write_part(writer, self, start, reader.at)
        if not _accept(reader, ord("%")):
            break
        charge(1)
        if _accept(reader, ord("%")):
            write_char(writer, ord("%"))
            continue
        if _accept(reader, ord("(")):
            if not has_keys:
                raise TypeError("format requires a mapping")
            reader.single, reader.used = get_item(values, box(_read_key(reader))), 0
        write(writer, _field(reader))
    if not has_keys and reader.used < (reader.items.length if reader.items else 1):
        raise TypeError("not all arguments converted during string formatting")
    return finish(writer)


@builtin("bytes.__mod__")
def interpolate_bytes(self: Bytes, values: Word, /) -> NoReturn:
    refuse(text("pinfold does not support % on bytes"))


@inline
def _accept(reader: PercentReader, char: int) -> bool:
    if peek(reader.template, reader.at) != char:
        return False
    reader.at += 1
    return True


def _next_value(reader: PercentReader) -> Word:
    if reader.used >= (reader.items.length if reader.items else 1):
        raise TypeError("not enough arguments for format string")
    reader.used += 1
    return reader.items.items[reader.used - 1] if reader.items else reader.single


def _read_key(reader: PercentReader) -> Str:
    start, depth = reader.at, 1
    while depth:
        if reader.at == reader.template.length:
            raise ValueError("incomplete format key")
        char = char_at(reader.template, reader.at)
        depth += int(char == ord("(")) - int(char == ord(")"))
        reader.at += 1
    return substring(reader.template, start, reader.at - 1)


@inline
def _read_count(reader: PercentReader, is_precision: bool) -> int:
    if _accept(reader, ord("*")):
        value = _next_value(reader)
        if not is_int(unwrap(value)):
            raise TypeError("* wants int")
        if is_precision and not -LARGEST_PRECISION - 1 <= to_clamped_index(value) <= LARGEST_PRECISION:
            raise OverflowError("Python int too large to convert to C int")
        return to_index(value)
    count = 0
    while is_digit(peek(reader.template, reader.at)):
        count = with_digit(count, char_at(reader.template, reader.at))
        reader.at += 1
    return count


def _read_spec(reader: PercentReader, spec: Spec) -> bool:
    """Gives whether a number is to be padded with zeros."""
    reset(spec, ord(">"), 0)
    zeros = False
    while True:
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
            raise ValueError("precision too big")
    if peek(reader.template, reader.at) in (ord("h"), ord("l"), ord("L")):
        reader.at += 1
    if reader.at == reader.template.length:
        raise ValueError("incomplete format")
    spec.code = char_at(reader.template, reader.at)
    reader.at += 1
    return zeros and spec.align == ord(">")


def _field(reader: PercentReader) -> Str:
    spec = scratch(Spec, 1)[0]
    zeros = _read_spec(reader, spec)
    value, code = _next_value(reader), spec.code
    if code in (ord("s"), ord("r"), ord("a")):
        return fit_text(spec, converted(value, code))
    if code == ord("c"):
        spec.precision = -1
        return fit_text(spec, _as_character(value))
    if zeros:
        spec.fill, spec.align = ord("0"), ord("=")
    if is_float_code(code):
        return float_field(spec, to_float(value))
    if code not in (ord("d"), ord("i"), ord("u"), ord("o"), ord("x"), ord("X")):
        shown = character(code if is_printable(code) else ord("?"))
        raise ValueError(
            f"unsupported format character '{shown}' ({hexadecimal(small(code))}) at index {reader.at - 1}"
        )
    spec.least_digits = spec.precision
    return int_field(spec, _as_int(value, code))


def converted(value: Word, code: int) -> Str:
    """For the codes `s`, `r` and `a`."""
    return str_of(value) if code == ord("s") else repr_of(value) if code == ord("r") else ascii_of(value)


def _as_character(value: Word) -> Str:
    if holds(unwrap(value), Str) and unbox(unwrap(value), Str).length == 1:
        return unbox(unwrap(value), Str)
    if not is_index(value):
        raise TypeError("%c requires int or char")
    return character_for(to_exact(value))


def _as_int(value: Word, code: int) -> Exact:
    if is_int(unwrap(value)):
        return to_exact(value)
    if not bits_per_digit(code) and class_of(value).specials[special("__int__")] != UNIT:
        return int_of(value)
    if not is_index(value):
        wanted = text("an integer") if bits_per_digit(code) else text("a real number")
        raise TypeError(f"%{character(code)} format: {wanted} is required, not {class_of(value).name}")
    return to_exact(value)
