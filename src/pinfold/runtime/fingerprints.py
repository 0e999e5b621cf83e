"""A digest of all that a script could remember from one call to the next.

The heap does not move, so an instance whose live objects have the same addresses and bytes as before is in the same
state. The converse need not hold. Only the digests of one instance can be compared.
"""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, bits, box, context, holds, inline, lshr
from pinfold.runtime import heap, regions
from pinfold.runtime.layouts import UNIT_COUNT, Object, Str, Unit
from pinfold.runtime.regex_automata import Automaton
from pinfold.runtime.strings import word_count
from pinfold.values.kinds import HeapKind

MULTIPLIER = 0x2545_F491_4F6C_DD1D


def take() -> int:
    """No script code may be running."""
    state = context()
    state.unicode_pages = None  # These are only caches.
    state.known_keys = state.sent_strings = None
    heap.shrink(True)
    if state.opaques and state.opaques.length == 0:  # It held only what those caches did.
        state.opaques = None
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


def _of_buffer(found: Object | None) -> int:
    return _of_words(cast(Ptr[int], found), regions.size_of_object(found) >> 3) if found else 0


def _of_object(found: Object, size: int) -> int:
    """What no script can see is left out: a string's note of its hash, and what a pattern's last match has left."""
    if found.kind in (HeapKind.STR, HeapKind.BYTES):
        string = cast(Str, found)
        return _mixed(_of_words(cast(Ptr[int], string.data), word_count(string)), 2 * string.length + int(string.wide))
    if holds(box(found), Automaton):
        automaton = cast(Automaton, found)
        # The digest is a sum, so this takes back what those two buffers add.
        return bits(automaton.code) * MULTIPLIER - _of_buffer(automaton.registers) - _of_buffer(automaton.stack)
    return _of_words(cast(Ptr[int], found), size >> 3)
