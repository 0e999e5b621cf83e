"""The table behind `dict`. `Dict` has the layout, `dict_index.py` the search, and `dict_methods.py` the methods."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    U32,
    Ptr,
    apart,
    box,
    builtin,
    builtin_class,
    each,
    fill_bytes,
    holds,
    inline,
    leading_zeros,
    likely,
    move_bytes,
    new,
    paced,
    size_of,
    special,
    text,
    udiv,
    unbox,
    unlikely,
)
from pinfold.runtime import lists
from pinfold.runtime.attributes import attribute_or_unit
from pinfold.runtime.calls import call0
from pinfold.runtime.dict_index import (
    SHORT_PROBE,
    confirms,
    glance,
    glance_hashed,
    likely_position,
    link,
    search,
    slot_of,
    unlink,
)
from pinfold.runtime.exceptions import raise_with
from pinfold.runtime.hashing import (
    NO_HASH,
    hash_key,
    hash_of,
    hash_string,
)
from pinfold.runtime.key_families import family_of, tells
from pinfold.runtime.layouts import Buffer, Dict, DictEntry, List, Str
from pinfold.runtime.limits import charge, check_clock, note_free_work, stop
from pinfold.runtime.subscripts import get_item as get_any_item
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.stops import Stop
from pinfold.values.word import TAG_MODULE_FN, UNIT, Word, has_tag

SCANNED_CAPACITY = 5
LARGEST_SIZE = 1 << 30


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


@apart
def _settle(table: Dict, key: Word, doubt: int) -> int:
    return likely_position(doubt) if confirms(table, key, doubt) else find_hashed(table, key, hash_key(key))


def find_hashed(table: Dict, key: Word, hash: int) -> int:
    position = glance_hashed(table, key, hash, tells(table.families, key, hash))
    return position if likely(position >= -1) else _settle_hashed(table, key, hash, position)


@apart
def _settle_hashed(table: Dict, key: Word, hash: int, doubt: int) -> int:
    return likely_position(doubt) if likely(confirms(table, key, doubt)) else search(table, key, hash)


def find(table: Dict, key: Word) -> int:
    position = glance(table, key)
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
    position = glance(table, key)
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
    position = glance(self, key)
    if position >= 0:
        entry_at(self, position).value = value
    else:
        _store_otherwise(self, key, value, position)


@apart
def _store_otherwise(table: Dict, key: Word, value: Word, doubt: int) -> None:
    if doubt == -1:
        add_new(table, key, hash_of(key), value)
    elif confirms(table, key, doubt):
        entry_at(table, likely_position(doubt)).value = value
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
        link(table.index, table.shift, hash, table.used)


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
            if index and link(index, shift, old[position].hash, count) > SHORT_PROBE:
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
def move_entry(table: Dict, position: int, vacancy: int) -> None:
    """For an entry that has just been found, so that the search of the index has been paid for."""
    if table.index:
        slots = cast(Ptr[U32], table.index.words)
        slots[slot_of(table, slots, position)] += vacancy - position
    move_bytes(entry_at(table, vacancy), entry_at(table, position), size_of(DictEntry))
    _mark_deleted(entry_at(table, position))


def remove_at(table: Dict, position: int) -> Word:
    """The entry keeps its place, marked as deleted, until the next rebuild."""
    if table.index:
        unlink(table, cast(Ptr[U32], table.index.words), position)
    entry = entry_at(table, position)
    value = entry.value
    _mark_deleted(entry)
    table.length -= 1
    return value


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
        size = 1 << 64 - source.shift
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
