"""Finding a key among a dict's entries. The index is open-addressed, with linear probing."""

from typing import cast

from pinfold.dialect.vocabulary import (
    U32,
    Ptr,
    empty_or_tagged,
    holds,
    inline,
    likely,
    lshr,
    trailing_zeros,
    unbox,
    unlikely,
)
from pinfold.runtime.comparing import plainly_equal, same_or_equal
from pinfold.runtime.dicts import entry_at
from pinfold.runtime.hashing import (
    GOLDEN,
    hash_if_quick,
    hash_pair,
    hash_short,
)
from pinfold.runtime.key_families import is_pair, tells_pair, tells_string
from pinfold.runtime.layouts import Buffer, Dict, Str, Tuple
from pinfold.runtime.limits import charge, end_slice
from pinfold.runtime.words import is_short
from pinfold.values.word import Word

SLOT_MASK = 0xFFFF_FFFF
SHORT_PROBE = 64

# Every so many collisions in one search are charged for. Chance never gives that many, so fuel is deterministic.
LONG_PROBE = 512

# A glance gives a position, or -1 if the key is absent, or else a doubt: this, or less if it has a likely position.
UNSURE = -2


@inline
def _mask(table: Dict) -> int:
    return lshr(-1, table.shift)


@inline
def _home(table: Dict, hash: int) -> int:
    return lshr(hash * GOLDEN, table.shift)


@inline
def _next_slot(table: Dict, slot: int) -> int:
    return slot + 1 & _mask(table)


@inline
def _tag(table: Dict, hash: int) -> int:
    """The bits of an index slot above its position, which let a search pass over it without reading the entry."""
    return hash * GOLDEN & SLOT_MASK & ~_mask(table)


def search(table: Dict, key: Word, hash: int) -> int:
    """The position of a key's entry, or -1. A slot of the index has a tag and a position plus one, or is zero."""
    while True:
        entries, index = table.entries, table.index
        slot = _home(table, hash) if index else 0
        probes = 0
        while True:
            if index:
                position = (cast(Ptr[U32], index.words)[slot] & _mask(table)) - 1
                slot = _next_slot(table, slot)
            else:
                position = probes if probes < table.used else -1
            if position < 0:
                return -1
            probes += 1
            entry = entry_at(table, position)
            candidate = entry.key
            if entry.hash == hash:
                equal = same_or_equal(candidate, key)
                if table.entries is not entries or position >= table.used or entry.key != candidate:
                    break  # The comparison changed the dict, so start again.
                if equal:
                    return position
            if unlikely(probes % SHORT_PROBE == 0):
                end_slice()
                charge(0 if probes % LONG_PROBE else LONG_PROBE)


@inline
def _match_bit(table: Dict, position: int, hash: int) -> int:
    return int(entry_at(table, position).hash == hash) << position


@inline
def _candidate(table: Dict, hash: int) -> int:
    """The position of the first entry that may have this hash, or -1 if none has, or UNSURE after a long search."""
    if table.index is None:
        if table.used == 0:
            return -1
        # Where a key lies cannot be predicted, so this looks at all five entries, written or not, without branching.
        matches = _match_bit(table, 0, hash) | _match_bit(table, 1, hash) | _match_bit(table, 2, hash)
        position = trailing_zeros(matches | _match_bit(table, 3, hash) | _match_bit(table, 4, hash) | 1 << 5)
        return position if position < table.used else -1
    slots, slot, mask = cast(Ptr[U32], table.index.words), _home(table, hash), _mask(table)
    found = empty_or_tagged(slots + slot, _tag(table, hash), ~mask) if likely(slot + 3 <= mask) else 0
    if likely(found != 0):
        return (slots[slot + trailing_zeros(found)] & mask) - 1
    for _ in range(SHORT_PROBE):
        if slots[slot] == 0 or slots[slot] ^ _tag(table, hash) <= mask:
            return (slots[slot] & mask) - 1
        slot = slot + 1 & mask
    return UNSURE


@inline
def glance_hashed(table: Dict, key: Word, hash: int, is_told: bool) -> int:
    position = _candidate(table, hash)
    if position < 0:
        return position
    entry = entry_at(table, position)
    return position if likely((entry.key == key) | is_told & (entry.hash == hash)) else UNSURE - 1 - position


@inline
def glance(table: Dict, key: Word) -> int:
    """A search that makes no call."""
    if is_short(key):
        return glance_hashed(table, key, hash_short(key), False)
    if holds(key, Str):
        hash = hash_if_quick(unbox(key, Str))
        return glance_hashed(table, key, hash, tells_string(table.families, hash)) if hash else UNSURE
    if is_pair(key):
        return glance_hashed(table, key, hash_pair(unbox(key, Tuple)), tells_pair(table.families, unbox(key, Tuple)))
    return UNSURE


@inline
def likely_position(doubt: int) -> int:
    return UNSURE - 1 - doubt


@inline
def confirms(table: Dict, key: Word, doubt: int) -> bool:
    return doubt != UNSURE and plainly_equal(entry_at(table, likely_position(doubt)).key, key)


@inline
def link(index: Buffer, shift: int, hash: int, number: int) -> int:
    """Add an entry, numbered from one, to an index that need not be any table's yet. Gives the slots passed over."""
    slots, mask = cast(Ptr[U32], index.words), lshr(-1, shift)
    home = slot = lshr(hash * GOLDEN, shift)
    while slots[slot]:
        slot = slot + 1 & mask
    slots[slot] = hash * GOLDEN & SLOT_MASK & ~mask | number
    return slot - home & mask


@inline
def slot_of(table: Dict, slots: Ptr[U32], position: int) -> int:
    slot = _home(table, entry_at(table, position).hash)
    while slots[slot] & _mask(table) != position + 1:
        slot = _next_slot(table, slot)
    return slot


@inline
def unlink(table: Dict, slots: Ptr[U32], position: int) -> None:
    """Take an entry out of the index, and move back each later one that a search would otherwise not reach."""
    mask = _mask(table)
    start, gap = _home(table, entry_at(table, position).hash), slot_of(table, slots, position)
    slot = _next_slot(table, gap)
    while slots[slot]:
        home = _home(table, entry_at(table, (slots[slot] & mask) - 1).hash)
        if slot - home & mask >= slot - gap & mask:
            slots[gap], gap = slots[slot], slot
        slot = _next_slot(table, slot)
    slots[gap] = 0
    if unlikely(slot - start & mask > LONG_PROBE):
        end_slice()  # The entry is only half removed, so it is the next charge that looks at the clock.
