"""Changing case. ASCII is converted here, eight characters at a time, and other text by the host's tables."""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, box, builtin, inline, lshr, paced, text, unbox
from pinfold.runtime import bridge
from pinfold.runtime.characters import CASE_BIT, all_ascii, is_letter, is_lower
from pinfold.runtime.layouts import Str
from pinfold.runtime.limits import charge
from pinfold.runtime.str_chunks import HIGH_BITS, LOW_BITS
from pinfold.runtime.strings import CHARACTERS, char_at, every, new_narrow, new_string, put_char
from pinfold.runtime.unicode_pages import record_of
from pinfold.values.unicode import Trait


def _ask_host(method: Str, string: Str) -> Str:
    return unbox(bridge.call1(method, box(string)), Str)


@inline
def _case_bits(chunk: int, first: int) -> int:
    """The case bit of each byte that is in the alphabet starting at `first`.

    A sum reaches a byte's high bit if the byte has passed a bound, and it cannot carry out of an ASCII byte.
    """
    reached, passed = chunk + (0x80 - first) * LOW_BITS, chunk + (0x80 - first - 26) * LOW_BITS
    return lshr(reached & ~passed & HIGH_BITS, 2)


@inline
def _flipped_chunk(chunk: int, lowers: bool, raises: bool) -> int:
    return chunk ^ (_case_bits(chunk, ord("A")) if lowers else 0) ^ (_case_bits(chunk, ord("a")) if raises else 0)


@inline
def _flipped_copy(string: Str, lowers: bool, raises: bool) -> Str:
    length = string.length
    if length == 0:
        return string
    result = new_narrow(length, True)
    for index in paced(range(length + 7 >> 3)):
        cast(Ptr[int], result.data)[index] = _flipped_chunk(cast(Ptr[int], string.data)[index], lowers, raises)
    return result


@inline
def _flipped_char(char: Str, lowers: bool, raises: bool) -> Str:
    return CHARACTERS[_flipped_chunk(char.data[0], lowers, raises)]


def _mapped(string: Str, raises: bool) -> Str:
    """One character at a time, unless one of them needs the host's full rules."""
    result, all_bits = new_string(string.length, string.wide, False), 0
    for index in range(string.length):
        char = char_at(string, index)
        if char < 0x80:
            char = _flipped_chunk(char, not raises, raises)
        else:
            charge(1)
            record = record_of(char)
            char = record.upper if raises else record.lower
            if record.traits & Trait.SPECIAL_CASING or char > 255 and not string.wide:
                return _ask_host(text("str.upper") if raises else text("str.lower"), string)
        put_char(result, index, char)
        all_bits |= char
    return every(result, 0, 1, result.length) if string.wide and all_bits < 256 else result


@inline
def _is_ascii_char(string: Str) -> bool:
    return string.length == 1 and string.ascii


@builtin("str.lower")
@inline
def lower(self: Str, /) -> Str:
    return _flipped_char(self, True, False) if _is_ascii_char(self) else _lower(self)


def _lower(string: Str) -> Str:
    return _flipped_copy(string, True, False) if all_ascii(string) else _mapped(string, False)


@builtin("str.casefold")
def fold_case(self: Str, /) -> Str:
    return _flipped_copy(self, True, False) if all_ascii(self) else _ask_host(text("str.casefold"), self)


@builtin("str.upper")
@inline
def upper(self: Str, /) -> Str:
    return _flipped_char(self, False, True) if _is_ascii_char(self) else _upper(self)


def _upper(string: Str) -> Str:
    return _flipped_copy(string, False, True) if all_ascii(string) else _mapped(string, True)


@builtin("str.swapcase")
def swap_case(self: Str, /) -> Str:
    return _flipped_copy(self, True, True) if all_ascii(self) else _ask_host(text("str.swapcase"), self)


@builtin("str.capitalize")
def capitalize(self: Str, /) -> Str:
    if not all_ascii(self):
        return _ask_host(text("str.capitalize"), self)
    result = _flipped_copy(self, True, False)
    if result.length and is_lower(result.data[0]):
        result.data[0] ^= CASE_BIT
    return result


@builtin("str.title")
def title(self: Str, /) -> Str:
    if not all_ascii(self):
        return _ask_host(text("str.title"), self)
    result, in_word = _flipped_copy(self, True, False), False
    for index in paced(range(result.length)):
        char = result.data[index]
        if is_letter(char) and not in_word:
            result.data[index] = char ^ CASE_BIT
        in_word = is_letter(char)
    return result
