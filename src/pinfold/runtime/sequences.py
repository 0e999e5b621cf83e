"""What lists and tuples share. A list may change while its items are compared, so each is read afresh."""

from pinfold.dialect.vocabulary import Ptr, box, holds, inline, move_bytes, mul_overflows, text, unbox
from pinfold.runtime.arguments import to_clamped_index
from pinfold.runtime.comparing import EQ, NE, compare, holds_for_ints, same_or_equal
from pinfold.runtime.heap import LARGEST_OBJECT
from pinfold.runtime.layouts import List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, enter, leave, stop
from pinfold.runtime.protocol import begin_printing, end_printing, repr_of
from pinfold.runtime.words import as_short, is_short
from pinfold.runtime.writer import finish, new_writer, write
from pinfold.values.stops import Stop
from pinfold.values.word import UNIT, Word


@inline
def copy_words(target: Ptr[Word], source: Ptr[Word], count: int) -> None:
    """Between arrays that do not overlap."""
    if count > 8:
        move_bytes(target, source, 8 * count)
    else:
        for index in range(8):
            if index == count:
                break
            target[index] = source[index]


@inline
def is_sequence(word: Word) -> bool:
    return holds(word, List) or holds(word, Tuple)


@inline
def count_of(sequence: Word) -> int:
    return unbox(sequence, List).length if holds(sequence, List) else unbox(sequence, Tuple).length


@inline
def items_of(sequence: Word) -> Ptr[Word]:
    """The address does not keep the sequence alive, so use it before anything allocates."""
    return unbox(sequence, List).items.words if holds(sequence, List) else unbox(sequence, Tuple).items


def repeated_length(length: int, times: int) -> int:
    times = max(times, 0)
    if mul_overflows(length, times) or length * times > LARGEST_OBJECT:
        stop(Stop.MEMORY)
    return length * times


def fill_repeating(target: Ptr[Word], total: int, source: Ptr[Word], count: int) -> None:
    if count == 1:
        item = source[0]
        for index in range(total):
            target[index] = item
    elif count:
        for start in range(0, total, count):
            move_bytes(target + start, source, 8 * count)


def tuples_equal(left: Tuple, right: Tuple) -> bool:
    if left.length != right.length:
        return False
    if left.length <= 8:
        for index in range(left.length):
            first, second = left.items[index], right.items[index]
            if first != second:
                if is_short(first) and is_short(second):
                    return False
                return _first_difference(box(left), box(right), index) == left.length
        return True
    return _first_difference(box(left), box(right), 0) == left.length


def _first_difference(left: Word, right: Word, index: int) -> int:
    charge(1)
    enter()
    try:
        while index < min(count_of(left), count_of(right)):
            if not same_or_equal(items_of(left)[index], items_of(right)[index]):
                break
            index += 1
    finally:
        leave()
    charge_bulk(index)
    return index


def compare_sequences(comparison: int, left: Word, right: Word) -> Word:
    tests_equality = comparison == EQ or comparison == NE
    if tests_equality and count_of(left) != count_of(right):
        return box(comparison == NE)
    if count_of(left) and count_of(right):
        first, second = items_of(left)[0], items_of(right)[0]
        if first != second and is_short(first) and is_short(second):
            return box(holds_for_ints(comparison, as_short(first), as_short(second)))
    index = _first_difference(left, right, 0)
    if index >= min(count_of(left), count_of(right)):
        return box(holds_for_ints(comparison, count_of(left), count_of(right)))
    if tests_equality:
        return box(comparison == NE)
    enter()
    try:
        return compare(comparison, items_of(left)[index], items_of(right)[index])
    finally:
        leave()


def find(sequence: Word, item: Word, start: int, stop: int) -> int:
    """The first index in the range whose item equals this one, or -1."""
    index, found = start, -1
    while index < min(stop, count_of(sequence)):
        if same_or_equal(items_of(sequence)[index], item):
            found = index
            break
        index += 1
    charge(index - start >> 1)
    return found


def find_between(sequence: Word, item: Word, start: Word, stop: Word) -> int:
    """`find`, with the optional bounds of `index`."""
    low = 0 if start == UNIT else to_clamped_index(start)
    high = LARGEST_OBJECT if stop == UNIT else to_clamped_index(stop)
    length = count_of(sequence)
    return find(sequence, item, max(low + length, 0) if low < 0 else low, high + length if high < 0 else high)


def occurrences(sequence: Word, item: Word) -> int:
    charge(count_of(sequence) >> 1)
    index = total = 0
    while index < count_of(sequence):
        total += int(same_or_equal(items_of(sequence)[index], item))
        index += 1
    return total


def describe_items(sequence: Word, opening: Str, closing: Str) -> Str:
    if not begin_printing(sequence):
        return text(f"{opening}...{closing}")
    try:
        writer = new_writer()
        write(writer, opening)
        index = 0
        while index < count_of(sequence):
            charge(1)
            write(writer, text(", ") if index else text(""))
            write(writer, repr_of(items_of(sequence)[index]))
            index += 1
        write(writer, closing)
        return finish(writer)
    finally:
        end_printing()
