"""Strings and bytes written as literals."""

from pinfold.dialect.vocabulary import builtin, inline, paced, text
from pinfold.runtime.characters import all_ascii, has_trait, is_printable
from pinfold.runtime.encodings import from_latin_1
from pinfold.runtime.layouts import Bytes, Str
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.protocol import repr_of
from pinfold.runtime.str_chunks import WINDOW, matches
from pinfold.runtime.strings import char_at, copy_chars, new_string
from pinfold.runtime.writer import Writer, finish, new_writer, write, write_char
from pinfold.values.unicode import Trait
from pinfold.values.word import Word

APOSTROPHE = ord("'")
QUOTE = ord('"')
BACKSLASH = ord("\\")
DELETE = 0x7F  # The 161 codes from here, wrapping round, are all that is not printable ASCII.


@inline
def hex_digit(value: int) -> int:
    return text("0123456789abcdef").data[value & 15]


def write_hex(writer: Writer, value: int, digits: int) -> None:
    for index in reversed(range(digits)):
        write_char(writer, hex_digit(value >> 4 * index))


def _write_escape(writer: Writer, char: int) -> None:
    if char in (ord("\t"), ord("\n"), ord("\r")):
        write(writer, text("\\t") if char == ord("\t") else text("\\n") if char == ord("\n") else text("\\r"))
    else:
        write(writer, text("\\x") if char < 0x100 else text("\\u") if char < 0x10000 else text("\\U"))
        write_hex(writer, char, 2 if char < 0x100 else 4 if char < 0x10000 else 8)


def _quoted(string: Str, only_ascii: bool) -> Str:
    charge_bulk(string.length)
    has_apostrophe = has_quote = has_other = False
    for start in paced(range(0, 0 if string.wide else string.length, WINDOW)):
        data, stop = string.data, min(start + WINDOW, string.length)
        has_apostrophe |= matches(data, start, stop, APOSTROPHE, 1) != 0
        has_quote |= matches(data, start, stop, QUOTE, 1) != 0
        has_other |= matches(data, start, stop, BACKSLASH, 1) | matches(data, start, stop, DELETE, 161) != 0
    for index in paced(range(string.length if string.wide else 0)):
        has_apostrophe |= char_at(string, index) == APOSTROPHE
        has_quote |= char_at(string, index) == QUOTE
    quote = QUOTE if has_apostrophe and not has_quote else APOSTROPHE
    if has_other or string.wide or has_apostrophe and has_quote:
        return _escaped(string, quote, only_ascii)
    result = new_string(string.length + 2, False, True)
    copy_chars(result, 1, string, 0, string.length)
    result.data[0] = result.data[string.length + 1] = quote
    return result


def _escaped(string: Str, quote: int, only_ascii: bool) -> Str:
    writer = new_writer()
    write_char(writer, quote)
    for index in range(string.length):
        charge(1)
        char = char_at(string, index)
        if char in (quote, BACKSLASH):
            write_char(writer, BACKSLASH)
        if is_printable(char) if only_ascii else has_trait(char, Trait.PRINTABLE):
            write_char(writer, char)
        else:
            _write_escape(writer, char)
    write_char(writer, quote)
    return finish(writer)


@builtin("str.__repr__")
def describe_string(self: Str, /) -> Str:
    return _quoted(self, False)


@builtin("bytes.__repr__")
def describe_bytes(self: Bytes, /) -> Str:
    return text(f"b{_quoted(from_latin_1(self), True)}")


@builtin("builtins.ascii", "show(value)")
def ascii_of(value: Word, /) -> Str:
    shown = repr_of(value)
    if all_ascii(shown):
        return shown
    writer = new_writer()
    for index in range(shown.length):
        charge(1)
        if char_at(shown, index) < 0x80:
            write_char(writer, char_at(shown, index))
        else:
            _write_escape(writer, char_at(shown, index))
    return finish(writer)
