"""The table behind `dict`. See `Dict` for the layout, and `dict_methods.py` for what scripts call."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    U32,
    Ptr,
    apart,
    box,
    builtin,
    builtin_class,
    each,
    empty_or_tagged,
    fill_bytes,
    holds,
    inline,
    leading_zeros,
    likely,
    lshr,
    move_bytes,
    new,
    paced,
    size_of,
    special,
    text,
    trailing_zeros,
    udiv,
    unbox,
    unlikely,
)
from pinfold.runtime import lists
from pinfold.runtime.attributes import attribute_or_unit
from pinfold.runtime.calls import call0
from pinfold.runtime.comparing import plainly_equal, same_or_equal
from pinfold.runtime.exceptions import raise_with
from pinfold.runtime.hashing import (
    GOLDEN,
    NO_HASH,
    hash_if_quick,
    hash_key,
    hash_of,
    hash_pair,
    hash_short,
    hash_string,
)
from pinfold.runtime.key_families import family_of, is_pair, tells, tells_pair, tells_string
from pinfold.runtime.layouts import Buffer, Dict, DictEntry, List, Str, Tuple
from pinfold.runtime.limits import charge, check_clock, end_slice, note_free_work, stop
from pinfold.runtime.subscripts import get_item as get_any_item
from pinfold.runtime.words import class_of, is_short, unwrap
from pinfold.values.stops import Stop
from pinfold.values.word import TAG_MODULE_FN, UNIT, Word, has_tag

SLOT_MASK = 0xFFFF_FFFF
SCANNED_CAPACITY = 5
LARGEST_SIZE = 1 << 30
SHORT_PROBE = 64
UNSURE = -2

# Every so many collisions in one search are charged for. Chance never gives that many, so fuel is deterministic.
LONG_PROBE = 512


@inline
def new_dict() -> Dict:
    return new(Dict)


def with_capacity(capacity: int) -> Dict:
    made = new(Dict)
    if capacity:
        _rebuild(made, 0 if capacity <= SCANNED_CAPACITY else 3 * capacity + 1 >> 1)
    return made


def from_pairs(parts: Ptr[Word], count: int) -> Dict:
    """A dict display. `parts` has each key and then its value."""
    made = with_capacity(count)
    for index in range(count):
        store(made, parts[2 * index], parts[2 * index + 1])
    return made


@inline
def entry_at(table: Dict, position: int) -> DictEntry:
    return cast(Ptr[DictEntry], table.entries.words)[position]


@inline
def next_position(table: Dict, position: int) -> int:
    """The first live entry from `position` on, or -1."""
    if position >= table.used:
        return -1
    return position if likely(entry_at(table, position).key != UNIT) else _skip_deleted(table, position)


def _skip_deleted(table: Dict, position: int) -> int:
    start = position = max(position, table.first)
    while position < table.used and entry_at(table, position).key == UNIT:
        position += 1
    note_free_work(position - start)
    if start == table.first:
        table.first = position
    return position if position < table.used else -1


def previous_position(table: Dict, position: int) -> int:
    """The last live entry up to `position`, or -1."""
    start = position = min(position, table.used - 1)
    while position >= 0 and entry_at(table, position).key == UNIT:
        position -= 1
    note_free_work(start - position)
    return position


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


def _search(table: Dict, key: Word, hash: int) -> int:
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
def _glance_hashed(table: Dict, key: Word, hash: int, is_told: bool) -> int:
    position = _candidate(table, hash)
    if position < 0:
        return position
    entry = entry_at(table, position)
    return position if likely((entry.key == key) | is_told & (entry.hash == hash)) else UNSURE - 1 - position


@inline
def _glance(table: Dict, key: Word) -> int:
    """A search that makes no call. A result below -1 is a doubt, for `_settle`, and may name a likely position."""
    if is_short(key):
        return _glance_hashed(table, key, hash_short(key), False)
    if holds(key, Str):
        hash = hash_if_quick(unbox(key, Str))
        return _glance_hashed(table, key, hash, tells_string(table.families, hash)) if hash else UNSURE
    if is_pair(key):
        return _glance_hashed(table, key, hash_pair(unbox(key, Tuple)), tells_pair(table.families, unbox(key, Tuple)))
    return UNSURE


@inline
def _confirms(table: Dict, key: Word, doubt: int) -> bool:
    return doubt != UNSURE and plainly_equal(entry_at(table, UNSURE - 1 - doubt).key, key)


@apart
def _settle(table: Dict, key: Word, doubt: int) -> int:
    return UNSURE - 1 - doubt if _confirms(table, key, doubt) else find_hashed(table, key, hash_key(key))


def find_hashed(table: Dict, key: Word, hash: int) -> int:
    position = _glance_hashed(table, key, hash, tells(table.families, key, hash))
    return position if likely(position >= -1) else _settle_hashed(table, key, hash, position)


@apart
def _settle_hashed(table: Dict, key: Word, hash: int, doubt: int) -> int:
    return UNSURE - 1 - doubt if likely(_confirms(table, key, doubt)) else _search(table, key, hash)


def find(table: Dict, key: Word) -> int:
    position = _glance(table, key)
    return position if likely(position >= -1) else _settle(table, key, position)


@inline
def get_string(table: Dict, key: Str) -> Word:
    position = find_hashed(table, box(key), hash_string(key))
    return UNIT if position < 0 else entry_at(table, position).value


@inline
def get(table: Dict, key: Word) -> Word:
    """The key's value, or UNIT."""
    position = find(table, key)
    return UNIT if position < 0 else entry_at(table, position).value


def get_item(table: Dict, key: Word) -> Word:
    position = _glance(table, key)
    return entry_at(table, position).value if likely(position >= 0) else _get_in_doubt(table, key, position)


@apart
def _get_in_doubt(table: Dict, key: Word, doubt: int) -> Word:
    position = doubt if doubt == -1 else _settle(table, key, doubt)
    if position < 0:
        raise_key_error(key)
    return entry_at(table, position).value


def raise_key_error(key: Word) -> NoReturn:
    raise_with(builtin_class("KeyError"), key)


@builtin("dict.__contains__", "compare(keys(self), key)")
@inline
def contains(self: Dict, key: Word, /) -> bool:
    return find(self, key) >= 0


@builtin("dict.__setitem__", "put(self, key, value)")
def store(self: Dict, key: Word, value: Word, /) -> None:
    position = _glance(self, key)
    if position >= 0:
        entry_at(self, position).value = value
    else:
        _store_otherwise(self, key, value, position)


@apart
def _store_otherwise(table: Dict, key: Word, value: Word, doubt: int) -> None:
    if doubt == -1:
        add_new(table, key, hash_of(key), value)
    elif _confirms(table, key, doubt):
        entry_at(table, UNSURE - 1 - doubt).value = value
    else:
        _store_hashed(table, key, hash_key(key), value)


@inline
def _store_hashed(table: Dict, key: Word, hash: int, value: Word) -> None:
    position = find_hashed(table, key, hash)
    if position < 0:
        add_new(table, key, hash, value)
    else:
        entry_at(table, position).value = value


@inline
def add_new(table: Dict, key: Word, hash: int, value: Word) -> None:
    """Add a key that is known not to be there."""
    if unlikely(table.used == table.capacity):
        _rebuild(table, 3 * table.length)
    _append_entry(table, key, hash, value)
    table.length += 1


@inline
def _append_entry(table: Dict, key: Word, hash: int, value: Word) -> None:
    entry = entry_at(table, table.used)
    entry.key, entry.value, entry.hash = key, value, hash
    table.used += 1
    table.families |= family_of(key)
    if table.index:
        _link(table.index, table.shift, hash, table.used)


@inline
def _link(index: Buffer, shift: int, hash: int, number: int) -> int:
    """Add an entry, numbered from one, to an index that need not be any table's yet. Gives the slots passed over."""
    slots, mask = cast(Ptr[U32], index.words), lshr(-1, shift)
    home = slot = lshr(hash * GOLDEN, shift)
    while slots[slot]:
        slot = slot + 1 & mask
    slots[slot] = hash * GOLDEN & SLOT_MASK & ~mask | number
    return slot - home & mask


def _rebuild(table: Dict, least_size: int, gap: int = 0) -> None:
    """Move the live entries to new buffers, after `gap` deleted ones. The index is at most two thirds full.

    The capacities are CPython's, since a loop that replaces keys as it goes can see when entries move.
    """
    if least_size > LARGEST_SIZE:
        stop(Stop.MEMORY)
    index: Buffer | None = None
    shift = leading_zeros((least_size | 8) - 1)
    size = 1 << 64 - shift
    capacity = udiv(2 * size, 3)
    if capacity > SCANNED_CAPACITY:
        index = new(Buffer, size >> 1)
        fill_bytes(index.words, 0, 4 * size)
    entries = new(Buffer, 3 * capacity)
    old, used = cast(Ptr[DictEntry], table.entries.words), table.used
    moved, count = cast(Ptr[DictEntry], entries.words), gap
    for position in paced(range(gap)):
        _mark_deleted(moved[position])
    for position in paced(range(used)):
        if old[position].key != UNIT:
            move_bytes(moved[count], old[position], size_of(DictEntry))
            count += 1
            if index and _link(index, shift, old[position].hash, count) > SHORT_PROBE:
                check_clock()
    table.entries, table.index, table.capacity, table.shift = entries, index, capacity, shift
    table.used, table.first = count, gap


def rebuild_around(table: Dict, position: int, gap: int) -> int:
    """Make room at both ends, and give the new position of an entry. The gap is at most half of the length."""
    before = 0
    for earlier in paced(range(position)):
        before += int(entry_at(table, earlier).key != UNIT)
    _rebuild(table, 3 * table.length, gap)
    return gap + before


@inline
def _mark_deleted(entry: DictEntry) -> None:
    entry.key, entry.value, entry.hash = UNIT, UNIT, NO_HASH


@inline
def _slot_of(table: Dict, slots: Ptr[U32], position: int) -> int:
    slot = _home(table, entry_at(table, position).hash)
    while slots[slot] & _mask(table) != position + 1:
        slot = _next_slot(table, slot)
    return slot


@inline
def move_entry(table: Dict, position: int, vacancy: int) -> None:
    """For an entry that has just been found, so that the search of the index has been paid for."""
    if table.index:
        slots = cast(Ptr[U32], table.index.words)
        slots[_slot_of(table, slots, position)] += vacancy - position
    move_bytes(entry_at(table, vacancy), entry_at(table, position), size_of(DictEntry))
    _mark_deleted(entry_at(table, position))


def remove_at(table: Dict, position: int) -> Word:
    """The entry keeps its place, marked as deleted, until the next rebuild."""
    if table.index:
        _unlink(table, cast(Ptr[U32], table.index.words), position)
    entry = entry_at(table, position)
    value = entry.value
    _mark_deleted(entry)
    table.length -= 1
    return value


@inline
def _unlink(table: Dict, slots: Ptr[U32], position: int) -> None:
    """Take an entry out of the index, and move back each later one that a search would otherwise not reach."""
    mask = _mask(table)
    start, gap = _home(table, entry_at(table, position).hash), _slot_of(table, slots, position)
    slot = _next_slot(table, gap)
    while slots[slot]:
        home = _home(table, entry_at(table, (slots[slot] & mask) - 1).hash)
        if slot - home & mask >= slot - gap & mask:
            slots[gap], gap = slots[slot], slot
        slot = _next_slot(table, slot)
    slots[gap] = 0
    if unlikely(slot - start & mask > LONG_PROBE):
        end_slice()  # The entry is only half removed, so it is the next charge that looks at the clock.


def remove(table: Dict, key: Word) -> Word:
    """Delete a key, and give its value, or UNIT."""
    position = find(table, key)
    return UNIT if position < 0 else remove_at(table, position)


@builtin("dict.clear", "ignore(self)")
def clear(self: Dict, /) -> None:
    self.length = self.used = self.capacity = self.first = self.families = 0
    self.entries, self.index = cast(Buffer, None), None


@builtin("dict.copy", "return dict(keys(self), values(self))")
def copy(self: Dict, /) -> Dict:
    charge(self.used)
    if _is_dense(self):
        return _clone(new(Dict), self)
    made = with_capacity(self.length)
    for position in paced(range(self.used)):
        entry = entry_at(self, position)
        if entry.key != UNIT:
            add_new(made, entry.key, entry.hash, entry.value)
    return made


@inline
def _is_dense(table: Dict) -> bool:
    return 0 < table.length == table.used and table.capacity <= 2 * table.length + SCANNED_CAPACITY


def _clone(made: Dict, source: Dict) -> Dict:
    index: Buffer | None = None
    if source.index:
        size = _mask(source) + 1
        index = new(Buffer, size >> 1)
        move_bytes(index.words, source.index.words, 4 * size)
    made.entries, made.index = new(Buffer, 3 * source.capacity), index
    move_bytes(made.entries.words, source.entries.words, size_of(DictEntry) * source.used)
    made.shift, made.capacity, made.length, made.used = source.shift, source.capacity, source.length, source.used
    made.families = source.families
    return made


def key_list(table: Dict) -> List:
    charge(table.used)
    keys = lists.new_list(table.length)
    for position in paced(range(table.used)):
        if entry_at(table, position).key != UNIT:
            lists.append(keys, entry_at(table, position).key)
    return keys


@builtin("_native.merge", "put(target, keys(source), values(source))")
def merge(target: Dict, source: Word, /) -> None:
    """Store all of a mapping's items."""
    if not merge_if_mapping(target, source):
        raise TypeError(f"'{class_of(source).error_name}' object is not a mapping")


def merge_table(target: Dict, source: Dict) -> None:
    if target.capacity == 0 and _is_dense(source):
        charge(source.used)
        _clone(target, source)
        return
    position, used = next_position(source, 0), source.used
    while position >= 0:
        charge(1)
        entry = entry_at(source, position)
        _store_hashed(target, entry.key, entry.hash, entry.value)
        if source.used != used:
            raise RuntimeError("dict mutated during update")
        position = next_position(source, position + 1)


def merge_if_mapping(target: Dict, source: Word) -> bool:
    if holds(unwrap(source), Dict) and has_tag(class_of(source).specials[special("__iter__")], TAG_MODULE_FN):
        merge_table(target, unbox(unwrap(source), Dict))
        return True
    keys = attribute_or_unit(source, text("keys"))
    if keys == UNIT:
        return False
    for key in each(box(lists.list_of(call0(keys)))):
        store(target, key, get_any_item(source, key))
    return True


@inline
def check_unchanged(table: Dict, length: int) -> None:
    if unlikely(table.length != length):
        raise RuntimeError("dictionary changed size during iteration")


@inline
def check_not_surplus(table: Dict, taken: int) -> None:
    """For a loop that has found another entry after taking this many."""
    if unlikely(taken == table.length):
        raise RuntimeError("dictionary keys changed during iteration")
