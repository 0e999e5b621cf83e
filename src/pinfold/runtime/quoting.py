"""Strings and bytes written as literals."""

from pinfold.dialect.vocabulary import box, builtin, inline, text, unbox
from pinfold.runtime import bridge
from pinfold.runtime.characters import all_ascii, is_printable
from pinfold.runtime.encodings import from_latin_1
from pinfold.runtime.layouts import Bytes, Str
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.protocol import repr_of
from pinfold.runtime.strings import char_at, copy_chars, new_string
from pinfold.runtime.writer import Writer, finish, new_writer, write, write_char
from pinfold.values.word import Word

APOSTROPHE = ord("'")
QUOTE = ord('"')
BACKSLASH = ord("\\")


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


def _quoted(string: Str) -> Str:
    """A narrow string in quotes, with all but printable ASCII escaped."""
    charge_bulk(string.length)
    has_apostrophe = has_quote = has_other = False
    for index in range(string.length):
        char = string.data[index]
        has_apostrophe |= char == APOSTROPHE
        has_quote |= char == QUOTE
        has_other |= (char == BACKSLASH) | (not is_printable(char))
    quote = QUOTE if has_apostrophe and not has_quote else APOSTROPHE
    if has_other or has_apostrophe and has_quote:
        return _escaped(string, quote)
    result = new_string(string.length + 2, False, True)
    copy_chars(result, 1, string, 0, string.length)
    result.data[0] = result.data[string.length + 1] = quote
    return result


def _escaped(string: Str, quote: int) -> Str:
    writer = new_writer()
    write_char(writer, quote)
    for index in range(string.length):
        charge(1)
        char = string.data[index]
        if char in (quote, BACKSLASH):
            write_char(writer, BACKSLASH)
        if is_printable(char):
            write_char(writer, char)
        else:
            _write_escape(writer, char)
    write_char(writer, quote)
    return finish(writer)


@builtin("str.__repr__")
def describe_string(self: Str, /) -> Str:
    return _quoted(self) if all_ascii(self) else unbox(bridge.call1(text("str.__repr__"), box(self)), Str)


@builtin("bytes.__repr__")
def describe_bytes(self: Bytes, /) -> Str:
    return text(f"b{_quoted(from_latin_1(self))}")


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
