"""The general sort: a stable merge of natural runs, with galloping, in the order that powersort chooses.

A script can see each comparison, and where the order is not total (NaNs, sets) the result depends on them.
So this makes the same comparisons as CPython, in the same order.
"""

from pinfold.dialect.vocabulary import Ptr, Struct, inline, leading_zeros, move_bytes, paced, scratch, size_of
from pinfold.runtime.comparing import is_less
from pinfold.runtime.limits import charge, charge_bulk, pace
from pinfold.runtime.sorting import SortRecord, copy_record
from pinfold.values.word import Word

LONGEST_INSERTED = 64
STREAK = 7  # wins in a row that make galloping worth a try
MOST_RUNS = 64


class PendingRun(Struct):
    start: int
    count: int
    power: int  # how deep its boundary with the next run lies in a perfectly balanced merge


class MergeSide(Struct):
    """One of two runs being merged. `wins` counts the records that it has just supplied."""

    next: Ptr[SortRecord]
    count: int
    wins: int


class Merger(Struct):
    """A merge goes forwards (`step` is 1) if the left run is the shorter, and otherwise backwards."""

    spare: Ptr[SortRecord]
    streak: int
    target: Ptr[SortRecord]
    step: int


def _less(left: int, right: int) -> bool:
    charge(1)
    return is_less(Word(left), Word(right))


def sort(records: Ptr[SortRecord], spare: Ptr[SortRecord], count: int) -> None:
    merger, runs = scratch(Merger, 1)[0], scratch(PendingRun, MOST_RUNS)
    merger.spare, merger.streak = spare, STREAK
    shift = max(leading_zeros(LONGEST_INSERTED - 1) - leading_zeros(count), 0)
    start = height = share = 0
    while start < count:
        share = (share & (1 << shift) - 1) + count  # The fractions carry over, so runs differ by one at most.
        natural = _find_run(records + start, count - start)
        length = max(natural, min(share >> shift, count - start))
        _insert_each(records + start, natural, length)
        if height:
            power = _power(runs[height - 1], length, count)
            while height > 1 and runs[height - 2].power > power:
                _merge_runs(merger, records, runs[height - 2], runs[height - 1])
                height -= 1
            runs[height - 1].power = power
        runs[height].start, runs[height].count = start, length
        start, height = start + length, height + 1
    for top in reversed(range(1, height)):
        if top > 1 and runs[top - 2].count < runs[top].count:
            _merge_runs(merger, records, runs[top - 2], runs[top - 1])
            runs[top - 1].start, runs[top - 1].count = runs[top].start, runs[top].count
        else:
            _merge_runs(merger, records, runs[top - 1], runs[top])


def _power(run: PendingRun, next_count: int, total: int) -> int:
    """The first binary place in which the two runs' midpoints differ, as fractions of the whole."""
    left = 2 * run.start + run.count
    right, power = left + run.count + next_count, 1
    while left >= total or right < total:
        whole = total if left >= total else 0
        left, right, power = 2 * (left - whole), 2 * (right - whole), power + 1
    return power


def _reverse(records: Ptr[SortRecord], count: int) -> None:
    for index in paced(range(count >> 1)):
        low, high = records[index], records[count - 1 - index]
        low.key, high.key, low.index, high.index = high.key, low.key, high.index, low.index


def _extend_run(records: Ptr[SortRecord], length: int, count: int, descending: bool) -> int:
    while length < count and _less(records[length].key, records[length - 1].key) == descending:
        pace(length)
        length += 1
    return length


def _find_run(records: Ptr[SortRecord], count: int) -> int:
    """The length of the leading run, which is turned round if it descends."""
    length = _extend_run(records, 1, count, False)
    if length == count:
        return length
    return _find_descent_with_ties(records, length, count)


def _find_descent_with_ties(records: Ptr[SortRecord], length: int, count: int) -> int:
    """A descent may have ties. Each group is reversed twice, and so keeps its order."""
    if length > 1 and _less(records[0].key, records[length - 1].key):
        return length
    _reverse(records, length)
    tied_from, length = length, length + 1
    while length < count:
        pace(length)
        if _less(records[length].key, records[length - 1].key):
            _reverse(records + tied_from, length - tied_from)
            tied_from = length
        elif _less(records[length - 1].key, records[length].key):
            break
        length += 1
    _reverse(records + tied_from, length - tied_from)
    _reverse(records, length)
    return _extend_run(records, length, count, False)


def _insert_each(records: Ptr[SortRecord], ordered: int, count: int) -> None:
    for position in range(ordered, count):
        key, index = records[position].key, records[position].index
        place = _bisect(key, records, 0, position, True)
        for gap in range(position, place, -1):
            copy_record(records[gap], records[gap - 1])
        records[place].key, records[place].index = key, index


@inline
def _goes_after(key: int, record: SortRecord, after_equals: bool) -> bool:
    return not _less(key, record.key) if after_equals else _less(record.key, key)


def _bisect(key: int, records: Ptr[SortRecord], low: int, high: int, after_equals: bool) -> int:
    while low < high:
        middle = low + high >> 1
        if _goes_after(key, records[middle], after_equals):
            low = middle + 1
        else:
            high = middle
    return low


def _gallop(key: int, records: Ptr[SortRecord], count: int, hint: int, after_equals: bool) -> int:
    """Where a key belongs, found by strides that double as they leave the hint."""
    upwards = _goes_after(key, records[hint], after_equals)
    near, far, limit = 0, 1, count - hint if upwards else hint + 1
    while far < limit and _goes_after(key, records[hint + far if upwards else hint - far], after_equals) == upwards:
        near, far = far, 2 * far + 1
    far = min(far, limit)
    if upwards:
        return _bisect(key, records, hint + near + 1, hint + far, after_equals)
    return _bisect(key, records, hint - far + 1, hint - near, after_equals)


def _merge_runs(merger: Merger, records: Ptr[SortRecord], first: PendingRun, second: PendingRun) -> None:
    """The first run absorbs the second. The records at either end that are already in place are left out."""
    left, right = scratch(MergeSide, 1)[0], scratch(MergeSide, 1)[0]
    placed = _gallop(records[second.start].key, records + first.start, first.count, 0, True)
    left.next, left.count = records + first.start + placed, first.count - placed
    first.count += second.count
    if left.count == 0:
        return
    right.next = records + second.start
    right.count = _gallop(left.next[left.count - 1].key, right.next, second.count, second.count - 1, False)
    if right.count == 0:
        return
    shorter, longer = left, right
    merger.target, merger.step = left.next, 1
    if left.count > right.count:
        shorter, longer = right, left
        merger.target, merger.step = right.next + (right.count - 1), -1
    charge_bulk(left.count + right.count)
    move_bytes(merger.spare, shorter.next, size_of(SortRecord) * shorter.count)
    shorter.next = merger.spare
    if merger.step < 0:
        left.next, right.next = left.next + (left.count - 1), right.next + (right.count - 1)
    # The longer run is known to supply the first record, and the shorter one the last.
    _take(merger, longer, 1)
    shorter.count -= 1
    try:
        _interleave(merger, left, right)
        _take(merger, longer, longer.count)
    finally:
        _take(merger, shorter, shorter.count + 1)


@inline
def _take(merger: Merger, side: MergeSide, count: int) -> None:
    target, source, step = merger.target, side.next, merger.step
    for index in range(count):
        copy_record(target[index * step], source[index * step])
    merger.target, side.next = target + count * step, source + count * step
    side.count -= count


def _interleave(merger: Merger, left: MergeSide, right: MergeSide) -> None:
    """Merge until either side has nothing left but what `_merge_runs` holds back."""
    while True:
        left.wins = right.wins = 0
        while left.count > 0 and right.count > 0 and max(left.wins, right.wins) < merger.streak:
            winner, loser = left, right
            if _less(right.next[0].key, left.next[0].key) == (merger.step > 0):
                winner, loser = right, left
            _take(merger, winner, 1)
            winner.wins, loser.wins = winner.wins + 1, 0
        if left.count <= 0 or right.count <= 0:
            return
        merger.streak += 1
        while True:
            merger.streak = max(merger.streak - 1, 1)
            if not (_leap(merger, left, right, True) and _leap(merger, right, left, False)):
                return
            if max(left.wins, right.wins) < STREAK:
                break
        merger.streak += 1


def _leap(merger: Merger, side: MergeSide, other: MergeSide, is_left: bool) -> bool:
    """Take all that one side has before the other's next record, and then that. False once a side is spent."""
    count = side.count + int(is_left == (merger.step > 0))  # with the record that is held back
    if merger.step > 0:
        side.wins = _gallop(other.next[0].key, side.next, count, 0, is_left)
    else:
        side.wins = count - _gallop(other.next[0].key, side.next - (count - 1), count, count - 1, is_left)
    _take(merger, side, side.wins)
    if side.count <= 0:
        return False
    _take(merger, other, 1)
    return other.count > 0
