"""Padding strings to a width."""

from pinfold.dialect.vocabulary import builtin, fill_bytes, holds, inline, literal, paced, unbox
from pinfold.runtime.layouts import Str
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.sequences import repeated_length
from pinfold.runtime.strings import char_at, copy_chars, new_string, put_char
from pinfold.runtime.words import class_of, unwrap
from pinfold.runtime.writer import finish, new_writer, write_char, write_repeated
from pinfold.values.word import Word

SPACE: Word = literal(" ")


def _fill_character(fill: Word) -> int:
    if not holds(unwrap(fill), Str):
        raise TypeError(f"The fill character must be a unicode character, not {class_of(fill).error_name}")
    if unbox(unwrap(fill), Str).length != 1:
        raise TypeError("The fill character must be exactly one character long")
    return char_at(unbox(unwrap(fill), Str), 0)


def _padded(string: Str, width: int, before: int, fill: int) -> Str:
    if width <= string.length:
        return string
    charge_bulk(repeated_length(1, width))
    result = new_string(width, string.wide or fill > 255, string.ascii and fill < 128)
    _fill(result, 0, before, fill)
    copy_chars(result, before, string, 0, string.length)
    _fill(result, before + string.length, width, fill)
    return result


@inline
def _fill(string: Str, start: int, stop: int, char: int) -> None:
    if string.wide:
        for index in paced(range(start, stop)):
            put_char(string, index, char)
    elif start < stop:
        fill_bytes(string.data + start, char, stop - start)


@builtin("str.ljust", "ignore(fill)")
def pad_right(self: Str, width: int, fill: Word = SPACE, /) -> Str:
    return _padded(self, width, 0, _fill_character(fill))


@builtin("str.rjust", "ignore(fill)")
def pad_left(self: Str, width: int, fill: Word = SPACE, /) -> Str:
    return _padded(self, width, width - self.length, _fill_character(fill))


@builtin("str.center", "ignore(fill)")
def centre(self: Str, width: int, fill: Word = SPACE, /) -> Str:
    """An odd margin's extra character goes on the left only if the width is odd too."""
    margin = width - self.length
    return _padded(self, width, (margin >> 1) + (margin & width & 1), _fill_character(fill))


@builtin("str.zfill")
def pad_with_zeros(self: Str, width: int, /) -> Str:
    result = _padded(self, width, width - self.length, ord("0"))
    if 0 < self.length < width and char_at(self, 0) in (ord("+"), ord("-")):
        put_char(result, 0, char_at(self, 0))
        put_char(result, width - self.length, ord("0"))
    return result


@builtin("str.expandtabs")
def expand_tabs(self: Str, /, tabsize: int = 8) -> Str:
    if not -(1 << 31) <= tabsize < 1 << 31:
        raise OverflowError("Python int too large to convert to C int")
    writer, line_start = new_writer(), 0
    for index in range(self.length):
        charge(1)
        char = char_at(self, index)
        if char != ord("\t"):
            write_char(writer, char)
        elif tabsize > 0:
            write_repeated(writer, ord(" "), tabsize - (writer.length - line_start) % tabsize)
        if char in (ord("\n"), ord("\r")):
            line_start = writer.length
    return finish(writer)
