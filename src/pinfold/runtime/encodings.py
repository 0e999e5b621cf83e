"""Between `str` and `bytes`. Valid UTF-8, ASCII and Latin-1 are converted here; all else is the host's."""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    U16,
    Ptr,
    box,
    builtin,
    count_ones,
    holds,
    inline,
    leading_zeros,
    likely,
    move_bytes,
    paced,
    text,
    unbox,
    words,
)
from pinfold.runtime import bridge
from pinfold.runtime.byte_strings import bytes_from, new_bytes
from pinfold.runtime.characters import all_ascii
from pinfold.runtime.layouts import Bytes, Str
from pinfold.runtime.limits import charge_bulk, pace
from pinfold.runtime.str_chunks import HIGH_BITS, eight_at, put_eight
from pinfold.runtime.strings import char_at, equal, is_ascii, new_string, put_char, word_count
from pinfold.values.word import Word

OTHER = 0
UTF_8 = 1
ASCII = 2
LATIN_1 = 3


@inline
def _codec(name: Str | None) -> int:
    return UTF_8 if name is None else _codec_named(name)


def _codec_named(name: Str) -> int:
    if equal(name, text("utf-8")) or equal(name, text("utf8")) or equal(name, text("UTF-8")):
        return UTF_8
    if equal(name, text("latin-1")) or equal(name, text("latin1")) or equal(name, text("iso-8859-1")):
        return LATIN_1
    return ASCII if equal(name, text("ascii")) else OTHER


def _ask_host(method: Str, value: Word, encoding: Str | None, errors: Str | None) -> Word:
    name, handler = encoding if encoding else text("utf-8"), errors if errors else text("strict")
    if equal(handler, text("strict")):
        row = text("str.encode_strictly") if holds(value, Str) else text("bytes.decode_strictly")
        return bridge.call(row, words(value, box(name)), 2)
    return bridge.call(method, words(value, box(name), box(handler)), 3)


def to_latin_1(string: Str) -> Bytes:
    """For a narrow string."""
    return bytes_from(string.data, string.length)


def from_latin_1(source: Bytes) -> Str:
    charge_bulk(source.length)
    string = new_string(source.length, False, False)
    move_bytes(string.data, source.data, source.length)
    return string


@inline
def is_surrogate(char: int) -> bool:
    return 0xD800 <= char < 0xE000


@inline
def utf_8_size(char: int) -> int:
    return 1 + int(char >= 0x80) + int(char >= 0x800) + int(char >= 0x10000)


@inline
def put_utf_8(target: Ptr[U8], char: int) -> None:
    following = utf_8_size(char) - 1
    target[0] = (0xFF80 >> following if following else 0) | char >> 6 * following
    for index in range(following):
        target[following - index] = 0x80 | char >> 6 * index & 0x3F


def _to_utf_8(string: Str) -> Bytes | None:
    size = 0 if string.wide else string.length
    for index in paced(range(0 if string.wide else word_count(string))):
        size += count_ones(cast(Ptr[int], string.data)[index] & HIGH_BITS)
    for index in paced(range(string.length if string.wide else 0)):
        if is_surrogate(char_at(string, index)):
            return None
        size += utf_8_size(char_at(string, index))
    charge_bulk(2 * size)
    encoded, at, index = new_bytes(size), 0, 0
    for _ in paced(range(string.length)):
        if index == string.length:
            break
        if not string.wide and index + 8 <= string.length and eight_at(string.data, index) & HIGH_BITS == 0:
            put_eight(encoded.data, at, eight_at(string.data, index))
            at, index = at + 8, index + 8
            continue
        char, index = char_at(string, index), index + 1
        if likely(char < 0x80):
            encoded.data[at], at = char, at + 1
        else:
            put_utf_8(encoded.data + at, char)
            at += utf_8_size(char)
    return encoded


def _to_utf_16(string: Str, name: Str) -> Bytes | None:
    """For a narrow string, in the host's little-endian order."""
    has_mark = equal(name, text("utf-16"))
    if string.wide or not (has_mark or equal(name, text("utf-16-le"))):
        return None
    charge_bulk(2 * string.length)
    encoded = new_bytes(2 * (string.length + int(has_mark)))
    units = cast(Ptr[U16], encoded.data)
    if has_mark:
        units[0], units = 0xFEFF, units + 1
    for index in paced(range(string.length)):
        units[index] = string.data[index]
    return encoded


@builtin("str.encode")
def encode_method(self: Str, /, encoding: Str = text("utf-8"), errors: Str = text("strict")) -> Bytes:
    return encode(self, encoding, errors)


def encode(self: Str, encoding: Str | None = None, errors: Str | None = None) -> Bytes:
    codec = _codec(encoding)
    if codec != OTHER and all_ascii(self) or codec == LATIN_1 and not self.wide:
        return to_latin_1(self)
    encoded = _to_utf_8(self) if codec == UTF_8 else _to_utf_16(self, encoding) if encoding else None
    return encoded if encoded else unbox(_ask_host(text("str.encode"), box(self), encoding, errors), Bytes)


def _utf_8_at(source: Bytes, at: int) -> int:
    """The character that starts here, or -1 unless the bytes are its one valid form."""
    lead = source.data[at]
    if lead < 0x80:
        return lead
    size = leading_zeros(~(lead << 56))
    if not 2 <= size <= min(4, source.length - at):
        return -1
    char = lead & 0x7F >> size
    for index in range(at + 1, at + size):
        if source.data[index] & 0xC0 != 0x80:
            return -1
        char = char << 6 | source.data[index] & 0x3F
    return char if utf_8_size(char) == size and char <= 0x10FFFF and not is_surrogate(char) else -1


def _from_utf_8(source: Bytes) -> Str | None:
    charge_bulk(4 * source.length)
    at = length = all_bits = 0
    while at < source.length:
        pace(length)
        char = _utf_8_at(source, at)
        if char < 0:
            return None
        at += utf_8_size(char)
        all_bits |= char
        length += 1
    string, at = new_string(length, all_bits > 255, False), 0
    for index in paced(range(length)):
        char = _utf_8_at(source, at)
        put_char(string, index, char)
        at += utf_8_size(char)
    return string


@builtin("bytes.decode")
def decode_method(self: Bytes, /, encoding: Str = text("utf-8"), errors: Str = text("strict")) -> Str:
    return decode(self, encoding, errors)


def decode(self: Bytes, encoding: Str | None = None, errors: Str | None = None) -> Str:
    codec = _codec(encoding)
    if codec != OTHER:
        narrow = from_latin_1(self)
        if codec == LATIN_1 or is_ascii(narrow):
            return narrow
    decoded = _from_utf_8(self) if codec == UTF_8 else None
    return decoded if decoded else unbox(_ask_host(text("bytes.decode"), box(self), encoding, errors), Str)
