"""Finding, counting and replacing in strings.

A search tests a needle's first and last characters, at 64 places at once where it can, and compares the
rest only where both fit. That is quadratic on contrived input, so each comparison is charged as it is made.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    Ptr,
    bits,
    builtin,
    count_ones,
    holds,
    inline,
    leading_zeros,
    likely,
    lshr,
    paced,
    text,
    trailing_zeros,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import libc
from pinfold.runtime.layouts import Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, pace
from pinfold.runtime.sequences import repeated_length
from pinfold.runtime.str_chunks import LOW_BITS, WINDOW, eight_at, few_before, last_chunk, matches, zero_bytes
from pinfold.runtime.strings import (
    char_at,
    character,
    copy_chars,
    every,
    new_string,
    substring,
    word_count,
)
from pinfold.runtime.subscripts import slice_bound
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.word import NONE, Word

POSITION = "return size"
POSITION_OR_MISSING = "return size | ints(-1, -1)"


@inline
def occurs_at(string: Str, at: int, needle: Str) -> bool:
    """For a needle that fits in the string there."""
    length = needle.length
    if likely(ult(length - 1, 8) & (not string.wide) & (not needle.wide)):
        return few_before(string.data, at + length, length) == eight_at(needle.data, 0)
    return _occurs_at_length(string, at, needle)


def _occurs_at_length(string: Str, at: int, needle: Str) -> bool:
    index, length = 0, needle.length
    if not (string.wide | needle.wide):
        while index + 8 <= length and eight_at(string.data, at + index) == eight_at(needle.data, index):
            index += 8
        if index == last_chunk(length):
            charge_bulk(length)
            return few_before(string.data, at + length, length - index) == eight_at(needle.data, index)
    while index < length and char_at(string, at + index) == char_at(needle, index):
        pace(index)
        index += 1
    charge_bulk(index)
    return index == length


@inline
def _is_confirmed(string: Str, at: int, needle: Str) -> bool:
    """Whether the needle is at a place where its two ends are."""
    if needle.length <= 2:
        return True
    charge(1)
    return occurs_at(string, at, needle)


@inline
def _is_found_at(string: Str, at: int, needle: Str) -> bool:
    last = needle.length - 1
    return (
        char_at(string, at) == char_at(needle, 0)
        and char_at(string, at + last) == char_at(needle, last)
        and _is_confirmed(string, at, needle)
    )


@inline
def _candidates(string: Str, needle: Str, start: int, end: int) -> int:
    """A bit for each place in a window where both ends of a narrow needle fit."""
    found, last = matches(string.data, start, end, needle.data[0], 1), needle.length - 1
    return found & matches(string.data, start + last, end + last, needle.data[last], 1) if last else found


@inline
def _first_in_window(string: Str, needle: Str, start: int, end: int) -> int:
    candidates = _candidates(string, needle, start, end)
    while candidates:
        if _is_confirmed(string, start + trailing_zeros(candidates), needle):
            return start + trailing_zeros(candidates)
        candidates &= candidates - 1
    return -1


@inline
def _first_place(string: Str, needle: Str, at: int, end: int) -> int:
    """The first place before `end` where the needle starts, or else `end`."""
    if string.wide | needle.wide:
        while at < end and not _is_found_at(string, at, needle):
            pace(at)
            at += 1
        return at
    if needle.length == 1:
        found = bits(libc.memchr(string.data + at, needle.data[0], end - at))
        return found - bits(string.data) if found else end
    for start in paced(range(at, end, WINDOW)):
        place = _first_in_window(string, needle, start, min(start + WINDOW, end))
        if place >= 0:
            return place
    return end


@inline
def search(string: Str, needle: Str, start: int, stop: int) -> int:
    """The first place where the needle lies between the bounds, or -1. For `0 <= start` and `stop <= length`.

    Finding one character among up to `WINDOW` narrow ones costs no fuel.
    """
    end = stop - needle.length + 1
    if likely(ult(end - start - 1, WINDOW) & (needle.length > 0) & (not string.wide) & (not needle.wide)):
        return _first_in_window(string, needle, start, end)
    return _search_far(string, needle, start, end)


def _search_far(string: Str, needle: Str, start: int, end: int) -> int:
    if needle.wide and not string.wide:
        return -1
    if start >= end or needle.length == 0:
        return start if start < end else -1
    place = _first_place(string, needle, start, end)
    charge_bulk(place - start)
    return place if place < end else -1


@inline
def _last_place(string: Str, needle: Str, start: int, end: int) -> int:
    """The last place before `end` where the needle starts, or else one before `start`."""
    if unlikely(string.wide | needle.wide):
        while end > start and not _is_found_at(string, end - 1, needle):
            pace(end)
            end -= 1
        return end - 1
    while end > start:
        pace(end // WINDOW)
        first = max(end - WINDOW, start)
        candidates = _candidates(string, needle, first, end)
        while candidates:
            highest = 63 - leading_zeros(candidates)
            if _is_confirmed(string, first + highest, needle):
                return first + highest
            candidates ^= 1 << highest
        end = first
    return end - 1


def search_backwards(string: Str, needle: Str, start: int, stop: int) -> int:
    end = stop - needle.length + 1
    place = _last_place(string, needle, start, end) if needle.length else stop
    charge_bulk(end - place)
    return place if place >= start else -1


def _occurrences(string: Str, needle: Str, start: int, stop: int, most: int) -> int:
    if needle.length == 0 or start > stop:
        return min(max(stop - start + 1, 0), most)
    total = 0
    last = needle.length - 1
    cannot_overlap = last == 0 or last == 1 and needle.data[0] != needle.data[1]
    if cannot_overlap and not (string.wide | needle.wide) and most >= stop - start:
        charge_bulk(stop - start)
        for at in paced(range(start, stop - last, WINDOW)):
            total += count_ones(_candidates(string, needle, at, min(at + WINDOW, stop - last)))
        return total
    while total < most:
        place = search(string, needle, start, stop)
        if place < 0:
            break
        charge(1)
        start = place + needle.length
        total += 1
    return total


@inline
def start_in(string: Str, start: Word) -> int:
    """Unlike a slice's start, this may lie past the end, where not even an empty string is found."""
    index = slice_bound(start, 0)
    return max(index + string.length, 0) if index < 0 else index


@inline
def stop_in(string: Str, stop: Word) -> int:
    return min(start_in(string, stop), string.length) if stop != NONE else string.length


def _must_be_found(place: int) -> int:
    if place < 0:
        raise ValueError("substring not found")
    return place


@builtin("str.__contains__", "ignore(needle)")
def contains(self: Str, needle: Word, /) -> bool:
    if not holds(unwrap(needle), Str):
        raise TypeError(f"'in <string>' requires string as left operand, not {class_of(needle).error_name}")
    return search(self, unbox(unwrap(needle), Str), 0, self.length) >= 0


@inline
def has_char(string: Str, char: int) -> bool:
    """`contains`, for a needle that is known to be one character."""
    if likely((string.length < 8) & (not string.wide) & ult(char - 1, 255)):
        return zero_bytes(cast(Ptr[int], string.data)[0] ^ char * LOW_BITS) != 0
    return _has_char_anywhere(string, char)


@inline
def is_in_set(char: int, low: int, high: int) -> bool:
    """`has_char` for an ASCII literal, which is given as a bit for each of the 128 characters."""
    return (char < 128) & (lshr(low if char < 64 else high, char & 63) & 1 != 0)


def _has_char_anywhere(string: Str, char: int) -> bool:
    return _find(string, character(char)) >= 0


@builtin("str.find", POSITION_OR_MISSING)
@inline
def find(self: Str, needle: Str, start: Word = NONE, stop: Word = NONE, /) -> int:
    return _find(self, needle) if start == NONE and stop == NONE else _find_between(self, needle, start, stop)


def _find(string: Str, needle: Str) -> int:
    return search(string, needle, 0, string.length)


def _find_between(string: Str, needle: Str, start: Word, stop: Word) -> int:
    return search(string, needle, start_in(string, start), stop_in(string, stop))


@builtin("str.rfind", POSITION_OR_MISSING)
def find_last(self: Str, needle: Str, start: Word = NONE, stop: Word = NONE, /) -> int:
    return search_backwards(self, needle, start_in(self, start), stop_in(self, stop))


@builtin("str.index", POSITION)
def index_of(self: Str, needle: Str, start: Word = NONE, stop: Word = NONE, /) -> int:
    return _must_be_found(find(self, needle, start, stop))


@builtin("str.rindex", POSITION)
def last_index_of(self: Str, needle: Str, start: Word = NONE, stop: Word = NONE, /) -> int:
    return _must_be_found(find_last(self, needle, start, stop))


@builtin("str.count", POSITION)
def count_of(self: Str, needle: Str, start: Word = NONE, stop: Word = NONE, /) -> int:
    return _occurrences(self, needle, start_in(self, start), stop_in(self, stop), self.length + 1)


@inline
def has_affix(string: Str, affix: Str, start: int, stop: int, at_end: bool) -> bool:
    return affix.length <= stop - start and occurs_at(string, stop - affix.length if at_end else start, affix)


def _has_any_affix(string: Str, affixes: Word, first: Word, end: Word, at_end: bool) -> bool:
    start, stop = start_in(string, first), stop_in(string, end)
    plain, method = unwrap(affixes), text("endswith") if at_end else text("startswith")
    if holds(plain, Str):
        return has_affix(string, unbox(plain, Str), start, stop, at_end)
    if not holds(plain, Tuple):
        raise TypeError(f"{method} first arg must be str or a tuple of str, not {class_of(affixes).error_name}")
    for index in range(unbox(plain, Tuple).length):
        charge(1)
        affix = unwrap(unbox(plain, Tuple).items[index])
        if not holds(affix, Str):
            raise TypeError(f"tuple for {method} must only contain str, not {class_of(affix).error_name}")
        if has_affix(string, unbox(affix, Str), start, stop, at_end):
            return True
    return False


def _has_prefix(string: Str, prefix: Str) -> bool:
    return has_affix(string, prefix, 0, string.length, False)


def _has_suffix(string: Str, suffix: Str) -> bool:
    return has_affix(string, suffix, 0, string.length, True)


@builtin("str.startswith", "ignore(prefix)")
@inline
def starts_with(self: Str, prefix: Word, start: Word = NONE, stop: Word = NONE, /) -> bool:
    if start == NONE and stop == NONE and holds(prefix, Str):
        return _has_prefix(self, unbox(prefix, Str))
    return _has_any_affix(self, prefix, start, stop, False)


@builtin("str.endswith", "ignore(suffix)")
@inline
def ends_with(self: Str, suffix: Word, start: Word = NONE, stop: Word = NONE, /) -> bool:
    if start == NONE and stop == NONE and holds(suffix, Str):
        return _has_suffix(self, unbox(suffix, Str))
    return _has_any_affix(self, suffix, start, stop, True)


@builtin("str.removeprefix")
def remove_prefix(self: Str, prefix: Str, /) -> Str:
    return substring(self, prefix.length, self.length) if _has_prefix(self, prefix) else self


@builtin("str.removesuffix")
def remove_suffix(self: Str, suffix: Str, /) -> Str:
    return substring(self, 0, self.length - suffix.length) if _has_suffix(self, suffix) else self


def _with_char_replaced(string: Str, old: int, new: int) -> Str:
    length = string.length
    charge_bulk(length)
    result = new_string(length, False, string.ascii and new < 0x80)
    source, target = cast(Ptr[int], string.data), cast(Ptr[int], result.data)
    for index in paced(range(word_count(string))):
        target[index] = source[index] ^ lshr(zero_bytes(source[index] ^ old * LOW_BITS), 7) * (old ^ new)
    for index in range(length, length + 7 & -8):  # The padding matches a zero character.
        result.data[index] = 0
    return result


@builtin("str.replace")
def replace(self: Str, old: Str, new: Str, /, count: int = -1) -> Str:
    if count < 0 and old.length == 1 and new.length == 1 and not (self.wide | old.wide | new.wide):
        return _with_char_replaced(self, old.data[0], new.data[0])
    times = _occurrences(self, old, 0, self.length, self.length + 1 if count < 0 else count)
    if times == 0:
        return self
    length = self.length - times * old.length + repeated_length(new.length, times)
    charge(times)
    charge_bulk(length)
    result = new_string(length, self.wide | new.wide, self.ascii & new.ascii)
    start = at = 0
    for index in paced(range(times)):
        place = search(self, old, start, self.length) if old.length else index
        copy_chars(result, at, self, start, place - start)
        at += place - start
        copy_chars(result, at, new, 0, new.length)
        at += new.length
        start = place + old.length
    copy_chars(result, at, self, start, self.length - start)
    # Replacing may have removed every wide character.
    return every(result, 0, 1, length) if old.wide and not new.wide else result
