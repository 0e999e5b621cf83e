"""Finding, counting and replacing in strings.

A search tests a needle's first and last characters, at eight places at once where it can, and compares the
rest only where both fit. That is quadratic on contrived input, so each comparison is charged as it is made.
"""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, bits, builtin, holds, inline, likely, lshr, text, trailing_zeros, ult, unbox
from pinfold.runtime import libc
from pinfold.runtime.layouts import Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.sequences import repeated_length
from pinfold.runtime.strings import (
    HIGH_BITS,
    LOW_BITS,
    char_at,
    character,
    copy_chars,
    eight_at,
    every,
    new_string,
    substring,
    word_count,
)
from pinfold.runtime.subscripts import slice_bound
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.word import NONE, Word

LONGEST_SCANNED = 64  # Past this length, `memchr` is worth its call.

POSITION = "return size"
POSITION_OR_MISSING = "return size | ints(-1, -1)"


@inline
def zero_bytes(chunk: int) -> int:
    """The high bit of each byte that is zero."""
    return ~((chunk & ~HIGH_BITS) + ~HIGH_BITS | chunk) & HIGH_BITS


def occurs_at(string: Str, at: int, needle: Str) -> bool:
    """For a needle that fits in the string there."""
    index, length = 0, needle.length
    if not (string.wide | needle.wide):
        while index + 8 <= length and eight_at(string.data, at + index) == eight_at(needle.data, index):
            index += 8
    while index < length and char_at(string, at + index) == char_at(needle, index):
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
def _first_place(string: Str, needle: Str, at: int, end: int) -> int:
    """The first place before `end` where the needle starts, or else `end`."""
    last = needle.length - 1
    if not (string.wide | needle.wide):
        if last == 0 and end - at >= 8:
            found = bits(libc.memchr(string.data + at, needle.data[0], end - at))
            return found - bits(string.data) if found else end
        firsts, lasts = needle.data[0] * LOW_BITS, needle.data[last] * LOW_BITS
        while at + 8 <= end:
            differences = eight_at(string.data, at) ^ firsts | eight_at(string.data, at + last) ^ lasts
            candidates = zero_bytes(differences)
            while candidates:
                place = at + (trailing_zeros(candidates) >> 3)
                if _is_confirmed(string, place, needle):
                    return place
                candidates &= candidates - 1
            at += 8
    while at < end and not _is_found_at(string, at, needle):
        at += 1
    return at


def search(string: Str, needle: Str, start: int, stop: int) -> int:
    """The first place where the needle lies between the bounds, or -1. For `0 <= start` and `stop <= length`."""
    end = stop - needle.length + 1
    if start >= end or needle.length == 0:
        return start if start < end else -1
    place = _first_place(string, needle, start, end)
    charge_bulk(place - start)
    return place if place < end else -1


def search_backwards(string: Str, needle: Str, start: int, stop: int) -> int:
    place = stop - needle.length
    while place >= start and needle.length and not _is_found_at(string, place, needle):
        place -= 1
    charge_bulk(stop - needle.length - place)
    return place if place >= start else -1


def _occurrences(string: Str, needle: Str, start: int, stop: int, most: int) -> int:
    if needle.length == 0 or start > stop:
        return min(max(stop - start + 1, 0), most)
    total = 0
    if needle.length == 1 and not (string.wide | needle.wide) and most >= stop - start:
        charge_bulk(stop - start)
        data, wanted = string.data, needle.data[0]
        for index in range(start, stop):
            total += int(data[index] == wanted)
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
        raise TypeError(f"'in <string>' requires string as left operand, not {class_of(needle).name}")
    return search(self, unbox(unwrap(needle), Str), 0, self.length) >= 0


@inline
def has_char(string: Str, char: int) -> bool:
    """`contains`, for a needle that is known to be one character. Finding it among so few costs no fuel."""
    if likely((string.length < 8) & (not string.wide) & ult(char - 1, 255)):
        return zero_bytes(cast(Ptr[int], string.data)[0] ^ char * LOW_BITS) != 0
    return _has_char_anywhere(string, char)


def _has_char_anywhere(string: Str, char: int) -> bool:
    if string.wide or string.length > LONGEST_SCANNED or not ult(char - 1, 255):  # The padding would match a zero.
        return search(string, character(char), 0, string.length) >= 0
    for index in range(word_count(string)):
        if zero_bytes(cast(Ptr[int], string.data)[index] ^ char * LOW_BITS):
            charge(index)
            return True
    charge_bulk(string.length)
    return False


@builtin("str.find", POSITION_OR_MISSING)
def find(self: Str, needle: Str, start: Word = NONE, stop: Word = NONE, /) -> int:
    return search(self, needle, start_in(self, start), stop_in(self, stop))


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


def _has_any_affix(string: Str, affixes: Word, start: int, stop: int, at_end: bool) -> bool:
    plain, method = unwrap(affixes), text("endswith") if at_end else text("startswith")
    if holds(plain, Str):
        return has_affix(string, unbox(plain, Str), start, stop, at_end)
    if not holds(plain, Tuple):
        raise TypeError(f"{method} first arg must be str or a tuple of str, not {class_of(affixes).name}")
    for index in range(unbox(plain, Tuple).length):
        charge(1)
        affix = unwrap(unbox(plain, Tuple).items[index])
        if not holds(affix, Str):
            raise TypeError(f"tuple for {method} must only contain str, not {class_of(affix).name}")
        if has_affix(string, unbox(affix, Str), start, stop, at_end):
            return True
    return False


@builtin("str.startswith", "ignore(prefix)")
def starts_with(self: Str, prefix: Word, start: Word = NONE, stop: Word = NONE, /) -> bool:
    return _has_any_affix(self, prefix, start_in(self, start), stop_in(self, stop), False)


@builtin("str.endswith", "ignore(suffix)")
def ends_with(self: Str, suffix: Word, start: Word = NONE, stop: Word = NONE, /) -> bool:
    return _has_any_affix(self, suffix, start_in(self, start), stop_in(self, stop), True)


@builtin("str.removeprefix")
def remove_prefix(self: Str, prefix: Str, /) -> Str:
    return substring(self, prefix.length, self.length) if has_affix(self, prefix, 0, self.length, False) else self


@builtin("str.removesuffix")
def remove_suffix(self: Str, suffix: Str, /) -> Str:
    return substring(self, 0, self.length - suffix.length) if has_affix(self, suffix, 0, self.length, True) else self


def _with_char_replaced(string: Str, old: int, new: int) -> Str:
    length = string.length
    charge_bulk(length)
    result = new_string(length, False, string.ascii and new < 0x80)
    source, target = cast(Ptr[int], string.data), cast(Ptr[int], result.data)
    for index in range(word_count(string)):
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
    for index in range(times):
        place = search(self, old, start, self.length) if old.length else index
        copy_chars(result, at, self, start, place - start)
        at += place - start
        copy_chars(result, at, new, 0, new.length)
        at += new.length
        start = place + old.length
    copy_chars(result, at, self, start, self.length - start)
    # Replacing may have removed every wide character.
    return every(result, 0, 1, length) if old.wide and not new.wide else result
