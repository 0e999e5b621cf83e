"""Cutting strings up, and trimming them."""

from pinfold.dialect.vocabulary import box, builtin, count_ones, inline, text, trailing_zeros, ult
from pinfold.runtime import lists
from pinfold.runtime.byte_strings import bytes_from
from pinfold.runtime.characters import is_line_break, is_space
from pinfold.runtime.layouts import List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, pace
from pinfold.runtime.str_chunks import WINDOW, low_bits, matches
from pinfold.runtime.str_searching import search, search_backwards
from pinfold.runtime.strings import char_at, is_ascii, part_of, substring
from pinfold.runtime.tuples import new_unfilled
from pinfold.values.word import Word

PIECES = "return list(str)"
THREE_PARTS = "return tuple(str, str, str)"

FEW_PIECES = 3
USUAL_PIECES = 11


@inline
def _new_pieces(most: int) -> List:
    return lists.new_list(FEW_PIECES) if most <= FEW_PIECES else lists.new_list(min(most, USUAL_PIECES))


@inline
def _likely_pieces(string: Str, maxsplit: int) -> int:
    return maxsplit + 1 if ult(maxsplit, USUAL_PIECES) else (string.length >> 2) + FEW_PIECES


@inline
def _spaces(string: Str, start: int, stop: int) -> int:
    return matches(string.data, start, stop, ord("\t"), 5) | matches(string.data, start, stop, 0x1C, 5)


@inline
def _add_piece(pieces: List, string: Str, start: int, stop: int) -> None:
    charge(1)
    lists.append(pieces, box(part_of(string, start, stop)))


@inline
def _skip(string: Str, at: int, end: int, step: int, spaces: bool) -> int:
    """Move towards `end` over spaces, or over everything else."""
    while at != end and is_space(char_at(string, at)) == spaces:
        pace(at)
        at += step
    return at


@inline
def _check_separator(separator: Str) -> None:
    if separator.length == 0:
        raise ValueError("empty separator")


def _split_at_char(string: Str, separator: int) -> List:
    """For a narrow string that is not empty."""
    charge_bulk(string.length)
    first = start = 0
    found = matches(string.data, 0, min(WINDOW, string.length), separator, 1)
    pieces = _new_pieces(count_ones(found) + 1)
    while True:
        while found:
            stop = first + trailing_zeros(found)
            _add_piece(pieces, string, start, stop)
            start = stop + 1
            found &= found - 1
        first += WINDOW
        pace(first // WINDOW)
        if first >= string.length:
            _add_piece(pieces, string, start, string.length)
            return pieces
        found = matches(string.data, first, min(first + WINDOW, string.length), separator, 1)


def _split_at_spaces(string: Str) -> List:
    """For an ASCII string that is not empty. An edge is a place where a word starts or stops."""
    charge_bulk(string.length)
    first, end, start = 0, min(WINDOW, string.length), -1
    spaces = _spaces(string, 0, end)
    pieces = _new_pieces(count_ones(spaces) + 1)
    while True:
        edges = (spaces ^ (spaces << 1 | int(start < 0))) & low_bits(end - first)
        while edges:
            edge = first + trailing_zeros(edges)
            if start >= 0:
                _add_piece(pieces, string, start, edge)
            start = edge if start < 0 else -1
            edges &= edges - 1
        if end == string.length:
            break
        first, end = end, min(end + WINDOW, string.length)
        pace(first // WINDOW)
        spaces = _spaces(string, first, end)
    if start >= 0:
        _add_piece(pieces, string, start, end)
    return pieces


@builtin("str.split", PIECES)
def split(self: Str, /, sep: Str | None = None, maxsplit: int = -1) -> List:
    if maxsplit < 0 and self.length and not self.wide:
        if sep is None and (self.ascii or is_ascii(self)):
            return _split_at_spaces(self)
        if sep is not None and sep.length == 1 and not sep.wide:
            return _split_at_char(self, sep.data[0])
    return _split_forwards(self, sep, maxsplit)


def _split_forwards(string: Str, sep: Str | None, maxsplit: int) -> List:
    pieces, length = _new_pieces(_likely_pieces(string, maxsplit)), string.length
    if sep is None:
        charge_bulk(length)
        start = _skip(string, 0, length, 1, True)
        while start < length:
            stop = length if pieces.length == maxsplit else _skip(string, start + 1, length, 1, False)
            _add_piece(pieces, string, start, stop)
            start = _skip(string, stop, length, 1, True)
        return pieces
    _check_separator(sep)
    start = 0
    while pieces.length != maxsplit:
        stop = search(string, sep, start, length)
        if stop < 0:
            break
        _add_piece(pieces, string, start, stop)
        start = stop + sep.length
    _add_piece(pieces, string, start, length)
    return pieces


@builtin("str.rsplit", PIECES)
def split_backwards(self: Str, /, sep: Str | None = None, maxsplit: int = -1) -> List:
    pieces, stop = _new_pieces(_likely_pieces(self, maxsplit)), self.length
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


@inline
def _end_of_line(string: Str, at: int, is_text: bool) -> int:
    """Only two characters end a line of bytes."""
    while at < string.length and not string.wide:
        end = min(at + WINDOW, string.length)
        if is_text:
            breaks = matches(string.data, at, end, ord("\n"), 4) | matches(string.data, at, end, 0x1C, 3)
            breaks |= 0 if string.ascii else matches(string.data, at, end, 0x85, 1)
        else:
            breaks = matches(string.data, at, end, ord("\n"), 1) | matches(string.data, at, end, ord("\r"), 1)
        if breaks:
            return at + trailing_zeros(breaks)
        pace(at // WINDOW)
        at = end
    while at < string.length and not is_line_break(char_at(string, at)):
        pace(at)
        at += 1
    return at


@inline
def lines_of(string: Str, keeps_ends: bool, is_text: bool) -> List:
    pieces, start, length = _new_pieces(_likely_pieces(string, -1)), 0, string.length
    charge_bulk(length)
    while start < length:
        stop = _end_of_line(string, start, is_text)
        following = min(stop + 1, length)
        if following < length and char_at(string, stop) == ord("\r") and char_at(string, following) == ord("\n"):
            following += 1
        stop = following if keeps_ends else stop
        charge(1)
        lists.append(pieces, box(part_of(string, start, stop)) if is_text else _bytes_between(string, start, stop))
        start = following
    return pieces


@inline
def _bytes_between(string: Str, start: int, stop: int) -> Word:
    is_whole = stop - start == string.length
    return box(string) if is_whole else box(bytes_from(string.data + start, stop - start))


@builtin("str.splitlines", PIECES)
def split_lines(self: Str, /, keepends: bool = False) -> List:
    return lines_of(self, keepends, True)


def _three_parts(string: Str, start: int, stop: int, middle: Str) -> Tuple:
    before, after = part_of(string, 0, start), part_of(string, stop, string.length)
    parts = new_unfilled(3)
    parts.items[0], parts.items[1], parts.items[2] = box(before), box(middle), box(after)
    return parts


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
        pace(start)
        start += 1
    while right and start < stop and _is_trimmed(char_at(string, stop - 1), chars):
        pace(stop)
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
