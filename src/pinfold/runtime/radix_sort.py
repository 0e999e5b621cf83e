"""Sorting plain keys without comparing them: numbers, narrow strings, and tuples and lists of those.

Each key gets a rank, an unsigned word that keeps the order of its leading part. The records are sorted by
rank, and each group of ties is ranked again by the next part. All of this is stable, and runs no script code.
So on meeting anything whose order might not be total, it can give up and leave the work to `merge_sort.py`.
"""

from pinfold.dialect.vocabulary import (
    Ptr,
    bits,
    fill_bytes,
    holds,
    inline,
    leading_zeros,
    lshr,
    move_bytes,
    paced,
    scratch,
    size_of,
    ult,
    unbox,
)
from pinfold.runtime import ints
from pinfold.runtime.layouts import BigInt, List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, pace
from pinfold.runtime.sequences import count_of, is_sequence, items_of
from pinfold.runtime.sorting import SortRecord, copy_record
from pinfold.runtime.words import as_float, as_short, is_short
from pinfold.values.word import TAG_BOOL, UNIT, Word, has_tag, is_number

DEEPEST = 24
LONGEST_INSERTED = 24
DIGIT_BITS = 8

# A string's rank is this many characters, and then a byte that says how many are left, up to one more.
CHUNK = 7

# A path leads from a key to one of its parts. It has a byte for each level of nesting: the index plus one.
WHOLE_KEY = 0
LONGEST_PATH = 1 << 48

# The sorts of part, as bits.
INTS = 1
FLOATS = 2
LONG_INTS = 4
STRINGS = 8
TUPLES = 16
LISTS = 32
ABSENT = 64
OTHERS = 128


def sort(records: Ptr[SortRecord], spare: Ptr[SortRecord], count: int, keys: List) -> bool:
    """False if it gave up, which leaves the records in any order."""
    return _sort_from(records, spare, count, keys.items.words, WHOLE_KEY, 0, 0)


def _sort_from(
    records: Ptr[SortRecord], spare: Ptr[SortRecord], count: int, keys: Ptr[Word], path: int, offset: int, depth: int
) -> bool:
    """The keys are known to be equal before the part on this path, and before this offset in it."""
    if depth == DEEPEST or path > LONGEST_PATH:
        return False
    sorts = _rank(records, count, keys, path, offset, False)
    if sorts in (TUPLES, LISTS):
        return _sort_from(records, spare, count, keys, path << 8 | 1, 0, depth + 1)
    if sorts == ABSENT:
        return path >> 8 == WHOLE_KEY or _sort_from(records, spare, count, keys, (path >> 8) + 1, 0, depth + 1)
    if sorts == INTS | FLOATS:
        _rank(records, count, keys, path, offset, True)
    elif sorts not in (INTS, FLOATS, LONG_INTS, INTS | LONG_INTS, STRINGS):
        return False
    _sort_by_rank(records, spare, count)
    if path == WHOLE_KEY and sorts != STRINGS:
        return True
    start = 0
    while start < count:
        rank, end = records[start].key, start + 1
        while end < count and records[end].key == rank:
            pace(end)
            end += 1
        continues = sorts == STRINGS and rank & 0xFF > CHUNK
        if end - start > 1 and (continues or path != WHOLE_KEY):
            next_path, next_offset = path + int(not continues), offset + CHUNK if continues else 0
            if not _sort_from(records + start, spare, end - start, keys, next_path, next_offset, depth + 1):
                return False
        start = end
    return True


@inline
def _part_of(key: Word, path: int) -> Word:
    """UNIT if the last index on the path is past the end."""
    for shift in range(63 - leading_zeros(path) & -8, -1, -8):
        index = (path >> shift & 0xFF) - 1
        key = items_of(key)[index] if index < count_of(key) else UNIT
    return key


def _rank(records: Ptr[SortRecord], count: int, keys: Ptr[Word], path: int, offset: int, as_floats: bool) -> int:
    """Gives the sorts of part that it met. Ints can be ranked among floats only if `as_floats`."""
    charge(count)
    sorts = 0
    for position in paced(range(count)):
        record = records[position]
        part = _part_of(keys[record.index], path)
        if is_short(part) or has_tag(part, TAG_BOOL):
            sorts |= INTS
            record.key = _rank_of_float(float(as_short(part))) if as_floats else as_short(part) ^ 1 << 63
        elif is_number(part) and as_float(part) == as_float(part):
            sorts |= FLOATS
            record.key = _rank_of_float(as_float(part))
        elif holds(part, Str) and not unbox(part, Str).wide:
            sorts |= STRINGS
            record.key = _rank_of_string(unbox(part, Str), offset)
        elif holds(part, BigInt) and unbox(part, BigInt).length == 1 and unbox(part, BigInt).limbs[0] > 0:
            sorts |= LONG_INTS
            record.key = ints.low_bits_of_word(part) ^ 1 << 63
        elif is_sequence(part):
            sorts |= TUPLES if holds(part, Tuple) else LISTS
        elif part == UNIT:
            sorts |= ABSENT
        else:
            return OTHERS
    return sorts


@inline
def _rank_of_float(value: float) -> int:
    pattern = bits(value + 0.0)  # The sum makes a negative zero positive.
    return pattern ^ (pattern >> 63 | 1 << 63)


@inline
def _rank_of_string(string: Str, offset: int) -> int:
    rank = min(string.length - offset, CHUNK + 1)
    for index in range(min(rank, CHUNK)):
        rank |= string.data[offset + index] << 8 * (CHUNK - index)
    return rank


def _sort_by_rank(records: Ptr[SortRecord], spare: Ptr[SortRecord], count: int) -> None:
    if count <= LONGEST_INSERTED:
        _insert_each(records, count)
        return
    charge_bulk(count)
    differences, descents = 0, 0
    for position in paced(range(1, count)):
        differences |= records[position].key ^ records[0].key
        descents += int(ult(records[position].key, records[position - 1].key))
    if descents:
        width = min(DIGIT_BITS, 64 - leading_zeros(count))
        _distribute(records, spare, count, max(64 - leading_zeros(differences) - width, 0), (1 << width) - 1)


def _distribute(records: Ptr[SortRecord], spare: Ptr[SortRecord], count: int, shift: int, mask: int) -> None:
    """Sort by the highest digit in which the ranks differ, and then each bucket by the rest."""
    ends = scratch(int, 1 << DIGIT_BITS)
    fill_bytes(ends, 0, 8 * (mask + 1))
    for position in paced(range(count)):
        ends[lshr(records[position].key, shift) & mask] += 1
    total = largest = 0
    for digit in range(mask + 1):
        largest = max(largest, ends[digit])
        ends[digit], total = total, total + ends[digit]
    for position in paced(range(count)):
        digit = lshr(records[position].key, shift) & mask
        copy_record(spare[ends[digit]], records[position])
        ends[digit] += 1
    move_bytes(records, spare, size_of(SortRecord) * count)
    if shift and largest <= LONGEST_INSERTED:
        _insert_each(records, count)
    elif shift:
        start = 0
        for digit in range(mask + 1):
            if ends[digit] - start > 1:
                _sort_by_rank(records + start, spare, ends[digit] - start)
            start = ends[digit]


def _insert_each(records: Ptr[SortRecord], count: int) -> None:
    for position in range(1, count):
        rank, index, gap = records[position].key, records[position].index, position
        while gap and ult(rank, records[gap - 1].key):
            copy_record(records[gap], records[gap - 1])
            gap -= 1
        records[gap].key, records[gap].index = rank, index
