"""Cutting strings up, and trimming them."""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, box, builtin, inline, text, trailing_zeros, ult, words
from pinfold.runtime import lists
from pinfold.runtime.characters import is_line_break, is_space
from pinfold.runtime.layouts import List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.str_searching import search, search_backwards, zero_bytes
from pinfold.runtime.strings import LOW_BITS, char_at, short_part, substring, word_count
from pinfold.runtime.tuples import from_words

PIECES = "return list(str)"
THREE_PARTS = "return tuple(str, str, str)"

USUAL_PIECES = 11


@inline
def _new_pieces(string: Str) -> List:
    return lists.new_list(min((string.length >> 2) + 3, USUAL_PIECES))


@inline
def _add_piece(pieces: List, string: Str, start: int, stop: int) -> None:
    charge(1)
    is_short = ult(stop - start - 2, 7) and not string.wide
    lists.append(pieces, box(short_part(string, stop, stop - start) if is_short else substring(string, start, stop)))


@inline
def _skip(string: Str, at: int, end: int, step: int, spaces: bool) -> int:
    """Move towards `end` over spaces, or over everything else."""
    while at != end and is_space(char_at(string, at)) == spaces:
        at += step
    return at


@inline
def _check_separator(separator: Str) -> None:
    if separator.length == 0:
        raise ValueError("empty separator")


def _split_at_char(string: Str, separator: int, pieces: List) -> List:
    """Eight characters at a time. The separator must not be zero, which the padding would match."""
    charge_bulk(string.length)
    start = 0
    for index in range(word_count(string)):
        found = zero_bytes(cast(Ptr[int], string.data)[index] ^ separator * LOW_BITS)
        while found:
            stop = 8 * index + (trailing_zeros(found) >> 3)
            _add_piece(pieces, string, start, stop)
            start = stop + 1
            found &= found - 1
    _add_piece(pieces, string, start, string.length)
    return pieces


@builtin("str.split", PIECES)
def split(self: Str, /, sep: Str | None = None, maxsplit: int = -1) -> List:
    pieces, length = _new_pieces(self), self.length
    if sep is None:
        charge_bulk(length)
        start = _skip(self, 0, length, 1, True)
        while start < length:
            stop = length if pieces.length == maxsplit else _skip(self, start + 1, length, 1, False)
            _add_piece(pieces, self, start, stop)
            start = _skip(self, stop, length, 1, True)
        return pieces
    _check_separator(sep)
    if sep.length == 1 and maxsplit < 0 and not (self.wide | sep.wide) and sep.data[0]:
        return _split_at_char(self, sep.data[0], pieces)
    start = 0
    while pieces.length != maxsplit:
        stop = search(self, sep, start, length)
        if stop < 0:
            break
        _add_piece(pieces, self, start, stop)
        start = stop + sep.length
    _add_piece(pieces, self, start, length)
    return pieces


@builtin("str.rsplit", PIECES)
def split_backwards(self: Str, /, sep: Str | None = None, maxsplit: int = -1) -> List:
    pieces, stop = _new_pieces(self), self.length
    if sep is None:
        charge_bulk(stop)
        last = _skip(self, stop - 1, -1, -1, True)
        while last >= 0:
            before = -1 if pieces.length == maxsplit else _skip(self, last, -1, -1, False)
            _add_piece(pieces, self, before + 1, last + 1)
            last = _skip(self, before, -1, -1, True)
    else:
        _check_separator(sep)
        while pieces.length != maxsplit:
            place = search_backwards(self, sep, 0, stop)
            if place < 0:
                break
            _add_piece(pieces, self, place + sep.length, stop)
            stop = place
        _add_piece(pieces, self, 0, stop)
    lists.reverse(pieces)
    return pieces


@builtin("str.splitlines", PIECES)
def split_lines(self: Str, /, keepends: bool = False) -> List:
    pieces, start, length = _new_pieces(self), 0, self.length
    charge_bulk(length)
    while start < length:
        stop = start
        while stop < length and not is_line_break(char_at(self, stop)):
            stop += 1
        following = min(stop + 1, length)
        if following < length and char_at(self, stop) == ord("\r") and char_at(self, following) == ord("\n"):
            following += 1
        _add_piece(pieces, self, start, following if keepends else stop)
        start = following
    return pieces


def _three_parts(string: Str, start: int, stop: int, middle: Str) -> Tuple:
    return from_words(
        words(box(substring(string, 0, start)), box(middle), box(substring(string, stop, string.length))), 3
    )


@builtin("str.partition", THREE_PARTS)
def partition(self: Str, separator: Str, /) -> Tuple:
    _check_separator(separator)
    place = search(self, separator, 0, self.length)
    if place < 0:
        return _three_parts(self, self.length, self.length, text(""))
    return _three_parts(self, place, place + separator.length, separator)


@builtin("str.rpartition", THREE_PARTS)
def partition_backwards(self: Str, separator: Str, /) -> Tuple:
    _check_separator(separator)
    place = search_backwards(self, separator, 0, self.length)
    if place < 0:
        return _three_parts(self, 0, 0, text(""))
    return _three_parts(self, place, place + separator.length, separator)


@inline
def _is_trimmed(char: int, chars: Str | None) -> bool:
    if chars is None:
        return is_space(char)
    charge_bulk(chars.length)
    for index in range(chars.length):
        if char_at(chars, index) == char:
            return True
    return False


@inline
def _trimmed(string: Str, chars: Str | None, left: bool, right: bool) -> Str:
    start, stop = 0, string.length
    while left and start < stop and _is_trimmed(char_at(string, start), chars):
        start += 1
    while right and start < stop and _is_trimmed(char_at(string, stop - 1), chars):
        stop -= 1
    if stop - start == string.length:
        return string
    charge_bulk(string.length - stop + start)
    return substring(string, start, stop)


@builtin("str.strip")
def strip(self: Str, chars: Str | None = None, /) -> Str:
    return _trimmed(self, chars, True, True)


@builtin("str.lstrip")
def strip_left(self: Str, chars: Str | None = None, /) -> Str:
    return _trimmed(self, chars, True, False)


@builtin("str.rstrip")
def strip_right(self: Str, chars: Str | None = None, /) -> Str:
    return _trimmed(self, chars, False, True)
