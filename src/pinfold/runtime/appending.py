"""Strings that grow in place. See `lower/appending.py`."""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, holds, inline, leading_zeros, likely, new
from pinfold.runtime.layouts import Str
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.strings import WIDE_SHIFT, byte_count, concatenate, copy_chars, word_count
from pinfold.values.word import Word

SHORTEST_GROWING = 8


@inline
def are_strings(left: Word, right: Word) -> bool:
    return holds(left, Str) and holds(right, Str)


@inline
def _room(size: int) -> int:
    """The bytes that are set aside for a growing string. There are four steps to each doubling."""
    step = 1 << max(61 - leading_zeros(size), 5)
    return size + step - 1 & -step


def append(left: Str, right: Str, is_unshared: bool) -> Str:
    """`is_unshared` says that `left` came from here, and that the caller gives up the only reference to it."""
    length = left.length + right.length
    if length < SHORTEST_GROWING:
        return concatenate(left, right)
    wide = left.wide | right.wide
    size, start = length << WIDE_SHIFT * int(wide), left.length
    is_growing = is_unshared and start >= SHORTEST_GROWING and wide == left.wide
    if likely(is_growing and size <= _room(byte_count(left))):
        charge_bulk(right.length)
        joined = left
        if size + 7 >> 3 > word_count(left):
            cast(Ptr[int], joined.data)[size - 1 >> 3] = 0
    else:
        charge_bulk(length)
        joined = new(Str, _room(size))
        joined.wide, joined.ascii = wide, left.ascii
        cast(Ptr[int], joined.data)[size - 1 >> 3] = 0
        copy_chars(joined, 0, left, 0, start)
    joined.length, joined.ascii, joined.hash = length, joined.ascii & right.ascii, 0
    if right.length == 1 and not wide:
        joined.data[start] = right.data[0]
    else:
        copy_chars(joined, start, right, 0, right.length)
    return joined
