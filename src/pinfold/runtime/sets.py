"""The table behind `set` and `frozenset`.

The order of a set of numbers shows in what scripts print, so the probing, the growth and the reuse of
deleted slots are all CPython's. A slot whose key is UNIT is empty if its hash is zero, and otherwise deleted.
Fuel goes by the number of keys, since the size of the table may depend on the hashes of objects.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    Ptr,
    Struct,
    box,
    builtin,
    holds,
    inline,
    inline_in_loops,
    leading_zeros,
    likely,
    lshr,
    move_bytes,
    new,
    paced,
    scratch,
    size_of,
    special,
    trailing_zeros,
    unbox,
    unlikely,
)
from pinfold.runtime import dicts
from pinfold.runtime.comparing import plainly_equal, same_or_equal
from pinfold.runtime.hashing import NO_HASH, hash_element
from pinfold.runtime.iteration import end_iterator
from pinfold.runtime.key_families import family_of, tells
from pinfold.runtime.layouts import Buffer, FrozenSet, HashSet, Instance, Iterator, Set, SetEntry
from pinfold.runtime.limits import charge, charge_bulk, note_free_work, pace
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.word import NONE, UNIT, Word

SMALLEST_SIZE = 8
RUN_LENGTH = 10  # slots that are tried in a row before a search jumps
PERTURB_SHIFT = 5
FEW_RUNS = 8
GROUP = 32  # the slots that `live_slots` looks at
LONG_PROBE = 31  # every so many runs in one search are charged for


class SetIterator(Iterator, name="set_iterator"):
    """`expected` is the set's length when the iterator was made, or -1 once it has been seen to change."""

    source: HashSet
    position: int
    expected: int


class Walk(Struct):
    """A place in a set that script code may change meanwhile. `live` has the slots of its group that are to come."""

    position: int
    live: int


@inline
def is_set(word: Word) -> bool:
    return holds(word, Set) or holds(word, FrozenSet)


@inline
def new_set() -> Set:
    """The table is allocated with the first key."""
    made = new(Set)
    made.mask = SMALLEST_SIZE - 1
    return made


def new_frozenset() -> FrozenSet:
    made = new(FrozenSet)
    made.mask = SMALLEST_SIZE - 1
    return made


@inline
def _slots(buffer: Buffer | None) -> Ptr[SetEntry]:
    return cast(Ptr[SetEntry], cast(Buffer, buffer).words)


@inline
def key_at(table: HashSet, position: int) -> Word:
    return _slots(table.table)[position].key


@inline
def hash_at(table: HashSet, position: int) -> int:
    return _slots(table.table)[position].hash


@inline
def next_position(table: HashSet, position: int) -> int:
    """The first slot with a key from `position` on, or -1."""
    if table.length == 0:
        return -1
    start = position
    while position <= table.mask and key_at(table, position) == UNIT:
        position += 1
    note_free_work(position - start)
    return position if position <= table.mask else -1


@inline
def _live_four(slots: Ptr[SetEntry]) -> int:
    lower = int(slots[0].key != UNIT) | int(slots[1].key != UNIT) << 1
    return lower | int(slots[2].key != UNIT) << 2 | int(slots[3].key != UNIT) << 3


@inline
def live_slots(table: HashSet, start: int) -> int:
    """A bit for each slot of a group that has a key. Testing them in turn would mispredict at every other key."""
    slots, live = _slots(table.table) + start, 0
    for offset in range(0, min(table.mask + 1, GROUP), SMALLEST_SIZE):
        live |= (_live_four(slots + offset) | _live_four(slots + (offset + 4)) << 4) << offset
    return live


@inline
def start_walk(walk: Walk) -> Walk:
    walk.position, walk.live = -1, 0
    return walk


@inline
def advance(walk: Walk, table: HashSet) -> bool:
    """Move to the next key, for a unit of fuel."""
    while table.length:
        if walk.live:
            walk.position = walk.position & -GROUP | trailing_zeros(walk.live)
            walk.live &= walk.live - 1
            if likely(walk.position <= table.mask and key_at(table, walk.position) != UNIT):
                charge(1)
                return True
        else:
            walk.position = (walk.position | GROUP - 1) + 1
            if walk.position > table.mask:
                break
            pace(walk.position // GROUP)
            walk.live = live_slots(table, walk.position)
    return False


@inline
def check_unchanged(table: HashSet, length: int) -> None:
    if unlikely(table.length != length):
        raise RuntimeError("Set changed size during iteration")


@inline
def _run_end(start: int, mask: int) -> int:
    return start + (RUN_LENGTH if start + RUN_LENGTH - 1 <= mask else 1)


@inline
def _count_run(runs: int) -> int:
    if unlikely(runs & LONG_PROBE == LONG_PROBE):
        charge(LONG_PROBE * RUN_LENGTH)
    return runs + 1


def _search_fully(table: HashSet, key: Word, hash: int) -> int:
    """The key's slot, or else the complement of the slot where it belongs."""
    while table.table:
        buffer, mask, changed = table.table, table.mask, False
        start, perturb, reusable, runs = hash & mask, hash, -1, 0
        while not changed:
            for position in range(start, _run_end(start, mask)):
                slot = _slots(buffer)[position]
                candidate = slot.key
                if candidate == UNIT:
                    if slot.hash == 0:
                        return ~(reusable if reusable >= 0 and key_at(table, reusable) == UNIT else position)
                    reusable = position
                elif slot.hash == hash:
                    if candidate == key:
                        return position
                    equal = same_or_equal(candidate, key)
                    changed = table.table is not buffer or slot.key != candidate
                    if changed:
                        break  # The comparison changed the set, so start again.
                    if equal:
                        return position
            perturb = lshr(perturb, PERTURB_SHIFT)
            start, runs = 5 * start + 1 + perturb & mask, _count_run(runs)
    return ~(hash & SMALLEST_SIZE - 1)


@inline_in_loops
def _search(table: HashSet, key: Word, hash: int) -> int:
    """`_search_fully`, with a quick path for a search that plainly ends in its first run."""
    if likely(table.table is not None):
        start, reusable = hash & table.mask, -1
        for position in range(start, _run_end(start, table.mask)):
            slot = _slots(table.table)[position]
            if slot.key == UNIT:
                if slot.hash == 0:
                    return ~(position if reusable < 0 else reusable)
                reusable = position
            elif slot.hash == hash:
                return position if slot.key == key else _confirm(table, key, hash, position)
    return _search_further(table, key, hash)


def _search_further(table: HashSet, key: Word, hash: int) -> int:
    """Runs are one slot long near a table's end, so a search of a small table often takes several."""
    start, perturb, mask = hash & table.mask, hash, table.mask
    for _ in range(FEW_RUNS if table.table and table.fill == table.length else 0):
        perturb = lshr(perturb, PERTURB_SHIFT)
        start = 5 * start + 1 + perturb & mask
        for position in range(start, _run_end(start, mask)):
            slot = _slots(table.table)[position]
            if slot.key == UNIT:
                return ~position
            if slot.hash == hash:
                return position if slot.key == key else _confirm(table, key, hash, position)
    return _search_fully(table, key, hash)


def _confirm(table: HashSet, key: Word, hash: int, position: int) -> int:
    if likely(tells(table.families, key, hash) or plainly_equal(key_at(table, position), key)):
        return position
    return _search_fully(table, key, hash)


@inline
def has_hashed(table: HashSet, key: Word, hash: int) -> bool:
    return _search(table, key, hash) >= 0


@inline_in_loops
def add_hashed(table: HashSet, key: Word, hash: int) -> None:
    if table.table:
        slot = _slots(table.table)[hash & table.mask]
        if slot.key == key and slot.hash == hash:
            return
        if slot.key == UNIT and slot.hash == 0 and likely(not _lacks_room(table, 1)):
            slot.key, slot.hash, table.length, table.fill = key, hash, table.length + 1, table.fill + 1
            table.families |= family_of(key)
            return
    _add_anywhere(table, key, hash)


@inline
def add_distinct(table: HashSet, key: Word, hash: int) -> None:
    """For a new set that no script can see yet, which has no key equal to this one."""
    if unlikely(table.table is None):
        resize(table, 0)
    slot = _slots(table.table)[_empty_slot(_slots(table.table), table.mask, hash)]
    slot.key, slot.hash, table.length, table.fill = key, hash, table.length + 1, table.fill + 1
    table.families |= family_of(key)
    if unlikely(_lacks_room(table, 0)):
        resize_for_growth(table)


def _add_anywhere(table: HashSet, key: Word, hash: int) -> None:
    position = ~_search(table, key, hash) if table.table else hash & SMALLEST_SIZE - 1
    if position < 0:
        return
    if unlikely(table.table is None):
        resize(table, 0)
    slot = _slots(table.table)[position]
    is_empty = slot.hash == 0
    slot.key, slot.hash = key, hash
    table.length += 1
    table.fill += int(is_empty)
    table.families |= family_of(key)
    if unlikely(is_empty and _lacks_room(table, 0)):
        _grow_after_adding(table, position)


def _grow_after_adding(table: HashSet, position: int) -> None:
    """If a limit stops this, the new key is taken out again, so that a table can never fill up."""
    buffer = table.table
    try:
        resize_for_growth(table)
    finally:
        if table.table is buffer:
            _slots(buffer)[position].key, _slots(buffer)[position].hash = UNIT, 0
            table.length -= 1
            table.fill -= 1


def resize_for_growth(table: HashSet) -> None:
    resize(table, table.length * (2 if table.length > 50_000 else 4))


@inline
def _size_above(count: int) -> int:
    return 1 << 64 - leading_zeros(count | SMALLEST_SIZE - 1)


def resize(table: HashSet, more_than: int) -> None:
    _refill(table, _size_above(more_than), table)


@inline
def _clear_four(slots: Ptr[SetEntry]) -> None:
    slots[0].key = slots[1].key = slots[2].key = slots[3].key = UNIT
    slots[0].hash = slots[1].hash = slots[2].hash = slots[3].hash = 0


def _refill(table: HashSet, size: int, source: HashSet) -> None:
    """Give the table a new buffer, with the keys of the source inserted in their order."""
    buffer = new(Buffer, 2 * size)
    slots = _slots(buffer)
    for start in paced(range(0, size, SMALLEST_SIZE)):
        _clear_four(slots + start)
        _clear_four(slots + (start + 4))
    if source.length:
        for start in paced(range(0, source.mask + 1, GROUP)):
            live = live_slots(source, start)
            while live:
                old, live = _slots(source.table)[start + trailing_zeros(live)], live & live - 1
                slot = slots[_empty_slot(slots, size - 1, old.hash)]
                slot.key, slot.hash = old.key, old.hash
        note_free_work(source.mask)
    table.table, table.mask, table.length, table.fill = buffer, size - 1, source.length, source.length
    table.families = source.families


@inline
def _empty_slot(slots: Ptr[SetEntry], mask: int, hash: int) -> int:
    return hash & mask if likely(slots[hash & mask].key == UNIT) else _other_empty_slot(slots, mask, hash)


@inline
def _other_empty_slot(slots: Ptr[SetEntry], mask: int, hash: int) -> int:
    start, perturb, runs = hash & mask, hash, 0
    while True:
        for position in range(start, _run_end(start, mask)):
            if slots[position].key == UNIT:
                return position
        perturb = lshr(perturb, PERTURB_SHIFT)
        start, runs = 5 * start + 1 + perturb & mask, _count_run(runs)


@inline
def _lacks_room(table: HashSet, count: int) -> bool:
    return 5 * (table.fill + count) >= 3 * table.mask


def make_room(table: HashSet, count: int) -> None:
    """Grow once, before `count` keys are added."""
    if _lacks_room(table, count):
        resize(table, 2 * (table.length + count))


def merge(table: HashSet, source: HashSet) -> None:
    if source is table or source.length == 0:
        return
    if table.length == 0 and (table.fill == 0 or _lacks_room(table, source.length)):
        _copy_keys(
            table, _size_above(2 * source.length) if _lacks_room(table, source.length) else table.mask + 1, source
        )
        return
    make_room(table, source.length)
    walk = start_walk(scratch(Walk, 1)[0])
    while advance(walk, source):
        add_hashed(table, key_at(source, walk.position), hash_at(source, walk.position))


def _copy_keys(table: HashSet, size: int, source: HashSet) -> None:
    """If it can, each key keeps its slot."""
    charge(source.length)
    if size != source.mask + 1 or source.fill != source.length:
        _refill(table, size, source)
        return
    buffer = new(Buffer, 2 * size)
    move_bytes(_slots(buffer), _slots(source.table), size_of(SetEntry) * size)
    table.table, table.mask, table.length, table.fill = buffer, source.mask, source.length, source.length
    table.families = source.families


def _remove_at(table: HashSet, position: int) -> None:
    slot = _slots(table.table)[position]
    slot.key, slot.hash = UNIT, NO_HASH
    table.length -= 1


def discard_hashed(table: HashSet, key: Word, hash: int) -> bool:
    """Whether the key was there."""
    position = _search(table, key, hash)
    if position >= 0:
        _remove_at(table, position)
    return position >= 0


@builtin("set.add", "put(self, item)")
def add(self: HashSet, item: Word, /) -> None:
    add_hashed(self, item, hash_element(item))


@inline
def _hash_to_find(item: Word) -> int:
    """A set cannot be a key, but it can be looked for, as the frozenset that it equals."""
    if unlikely(holds(item, Set) or holds(item, Instance)):
        return _hash_object_to_find(item)
    return hash_element(item)


def _hash_object_to_find(item: Word) -> int:
    if holds(unwrap(item), Set) and class_of(item).specials[special("__hash__")] == NONE:
        return _hash_keys(unbox(unwrap(item), Set))
    return hash_element(item)


@builtin("set.__contains__", "compare(items(self), item)")
@builtin("frozenset.__contains__", "compare(items(self), item)")
def contains(self: HashSet, item: Word, /) -> bool:
    return has_hashed(self, item, _hash_to_find(item))


@builtin("set.discard", "compare(items(self), item)")
def discard(self: HashSet, item: Word, /) -> None:
    discard_hashed(self, item, _hash_to_find(item))


@builtin("set.remove", "compare(items(self), item)")
def remove(self: HashSet, item: Word, /) -> None:
    if not discard_hashed(self, item, _hash_to_find(item)):
        dicts.raise_key_error(item)


@builtin("set.pop", "return items(self)")
def pop(self: HashSet, /) -> Word:
    if self.length == 0:
        raise KeyError("pop from an empty set")
    position = next_position(self, self.finger & self.mask)
    position = next_position(self, 0) if position < 0 else position
    key = key_at(self, position)
    _remove_at(self, position)
    self.finger = position + 1
    return key


@builtin("set.clear", "ignore(self)")
def clear(self: HashSet, /) -> None:
    self.table, self.mask, self.length, self.fill = None, SMALLEST_SIZE - 1, 0, 0


def take_over(table: HashSet, source: HashSet) -> HashSet:
    """Replace the table's keys by those of a source that is not used again."""
    table.table, table.mask, table.length, table.fill = source.table, source.mask, source.length, source.fill
    table.families = source.families
    return table


@builtin("frozenset.__hash__", "ignore(self)")
def hash_frozenset(self: FrozenSet, /) -> int:
    if self.hash == 0:
        self.hash = _hash_keys(self)
    return self.hash


def _hash_keys(table: HashSet) -> int:
    """Like CPython's, for the order of a set of frozensets."""
    charge_bulk(table.length)
    mixed = (table.length + 1) * 1927868237
    position = next_position(table, 0)
    while position >= 0:
        hash = hash_at(table, position)
        mixed ^= (hash ^ 89869747 ^ hash << 16) * 3644798167
        position = next_position(table, position + 1)
    mixed = (mixed ^ lshr(mixed, 11) ^ lshr(mixed, 25)) * 69069 + 907133923
    return 590923713 if mixed == -1 else mixed


@builtin("set.__iter__", "return iterator(items(self))")
@builtin("frozenset.__iter__", "return iterator(items(self))")
def iterate_set(self: HashSet, /) -> Word:
    iterator = new(SetIterator)
    iterator.step, iterator.source, iterator.expected = _step, self, self.length
    return box(iterator)


def _step(iterator: Iterator) -> Word:
    self = cast(SetIterator, iterator)
    if unlikely(self.expected != self.source.length):
        self.expected = -1
        check_unchanged(self.source, self.expected)
    position = next_position(self.source, self.position)
    if position < 0:
        return end_iterator(self)
    self.position = position + 1
    return key_at(self.source, position)
