"""Changing case. ASCII is converted here, eight characters at a time, and other text by the host."""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, box, builtin, inline, lshr, text, unbox
from pinfold.runtime import bridge
from pinfold.runtime.characters import CASE_BIT, all_ascii, is_letter, is_lower
from pinfold.runtime.layouts import Str
from pinfold.runtime.strings import CHARACTERS, HIGH_BITS, LOW_BITS, new_string, word_count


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
    result = new_string(string.length, False, True)
    for index in range(word_count(string)):
        cast(Ptr[int], result.data)[index] = _flipped_chunk(cast(Ptr[int], string.data)[index], lowers, raises)
    return result


@inline
def _flipped(string: Str, lowers: bool, raises: bool, method: Str) -> Str:
    if not all_ascii(string):
        return _ask_host(method, string)
    if string.length == 1:
        return CHARACTERS[_flipped_chunk(string.data[0], lowers, raises)]
    return _flipped_copy(string, lowers, raises)


@builtin("str.lower")
def lower(self: Str, /) -> Str:
    return _flipped(self, True, False, text("str.lower"))


@builtin("str.casefold")
def fold_case(self: Str, /) -> Str:
    return _flipped(self, True, False, text("str.casefold"))


@builtin("str.upper")
def upper(self: Str, /) -> Str:
    return _flipped(self, False, True, text("str.upper"))


@builtin("str.swapcase")
def swap_case(self: Str, /) -> Str:
    return _flipped(self, True, True, text("str.swapcase"))


@builtin("str.capitalize")
def capitalize(self: Str, /) -> Str:
    if not all_ascii(self):
        return _ask_host(text("str.capitalize"), self)
    result = _flipped_copy(self, True, False)
    if is_lower(result.data[0]):
        result.data[0] ^= CASE_BIT
    return result


@builtin("str.title")
def title(self: Str, /) -> Str:
    if not all_ascii(self):
        return _ask_host(text("str.title"), self)
    result, in_word = _flipped_copy(self, True, False), False
    for index in range(result.length):
        char = result.data[index]
        if is_letter(char) and not in_word:
            result.data[index] = char ^ CASE_BIT
        in_word = is_letter(char)
    return result
