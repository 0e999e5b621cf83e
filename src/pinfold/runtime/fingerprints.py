"""A digest of all that a script could remember from one call to the next.

The heap does not move, so an instance whose live objects have the same addresses and bytes as before is in the same
state. The converse need not hold. Only the digests of one instance can be compared.
"""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, bits, context, inline, lshr
from pinfold.runtime import heap
from pinfold.runtime.layouts import UNIT_COUNT, Object, Str, Unit
from pinfold.runtime.strings import word_count
from pinfold.values.kinds import HeapKind

MULTIPLIER = 0x2545_F491_4F6C_DD1D


def take() -> int:
    """No script code may be running."""
    state = context()
    state.unicode_pages = state.shapes = None  # These are only caches.
    state.known_keys = state.sent_strings = None
    heap.shrink(True)
    digest = _mixed(_mixed(state.recursion_limit * MULTIPLIER, state.extra_int_digits), state.last_serial)
    for number in range(UNIT_COUNT):
        unit = cast(Unit | None, state.units[number])
        if unit:
            digest += _of_words(cast(Ptr[int], unit.globals), unit.count)
    return digest + heap.sum_over_survivors(_of_object)


@inline
def _mixed(digest: int, word: int) -> int:
    product = (digest ^ word) * MULTIPLIER
    return product ^ lshr(product, 29)


def _of_words(words: Ptr[int], count: int) -> int:
    digest = bits(words) * MULTIPLIER
    for index in range(count):
        digest = _mixed(digest, words[index])
    return digest


def _of_object(found: Object, size: int) -> int:
    """A string's header notes its hash and whether it is ASCII, once they are needed, so that is left out."""
    if found.kind != HeapKind.STR:
        return _of_words(cast(Ptr[int], found), size >> 3)
    string = cast(Str, found)
    return _mixed(_of_words(cast(Ptr[int], string.data), word_count(string)), 2 * string.length + int(string.wide))
