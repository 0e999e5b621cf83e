"""What lists and tuples share. A list may change while its items are compared, so each is read afresh."""

from pinfold.dialect.vocabulary import (
    Ptr,
    box,
    holds,
    inline,
    likely,
    move_bytes,
    mul_overflows,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import strings
from pinfold.runtime.arguments import to_clamped_index
from pinfold.runtime.comparing import (
    EQ,
    NE,
    UNORDERED,
    are_ordered_as_tuples,
    compare,
    holds_for_ints,
    order_of_ints,
    order_of_plain,
    same_or_equal,
    satisfies,
)
from pinfold.runtime.heap import LARGEST_OBJECT
from pinfold.runtime.layouts import List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, charge_in_parts, enter, leave, note_free_work, pace, stop
from pinfold.runtime.protocol import begin_printing, end_printing, repr_of
from pinfold.runtime.words import as_short, is_short, unwrap
from pinfold.runtime.writer import finish, new_writer, write, write_char, write_decimal
from pinfold.values.stops import Stop
from pinfold.values.word import UNIT, Word

LONGEST_PLAIN = 16
FILLED_SINGLY = 64
LONGEST_STRETCH = 1 << 18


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
    """`total` is a multiple of `count`. Once a stretch has been written, that is what is copied."""
    done = min(total, count * max(FILLED_SINGLY // max(count, 1), 1))
    if count == 1:
        for index in range(done):
            target[index] = source[0]
    elif count:
        for start in range(0, done, count):
            move_bytes(target + start, source, 8 * count)
    stretch = done
    while done < total:
        move_bytes(target + done, target, 8 * min(stretch, total - done))
        note_free_work(stretch >> 8)
        done += stretch
        stretch = done if done < LONGEST_STRETCH else stretch


@inline
def order_of_plain_tuples(left: Tuple, right: Tuple, nested: bool = True) -> int:
    """The order of short tuples, at most two deep, if `order_of_plain` can settle it. Otherwise UNORDERED.

    It costs no fuel.
    """
    shared = min(left.length, right.length)
    if unlikely(shared > LONGEST_PLAIN):
        return UNORDERED
    for index in range(shared):
        if left.items[index] != right.items[index]:
            order = order_of_plain(left.items[index], right.items[index])
            if order == UNORDERED and nested:
                order = _order_of_inner_tuples(left.items[index], right.items[index])
            if order:
                return order
    return order_of_ints(left.length, right.length)


@inline
def order_of_items(left: Word, right: Word) -> int:
    """One step of that, for tuples of numbers and strings. What would cost fuel is left UNORDERED."""
    if left == right:
        return 0
    is_long = holds(left, Str) and unbox(left, Str).length > strings.LONGEST_FREE_COMPARISON
    return UNORDERED if is_long else order_of_plain(left, right)


def _order_of_inner_tuples(left: Word, right: Word) -> int:
    if not (holds(left, Tuple) and holds(right, Tuple) or are_ordered_as_tuples(left, right)):
        return UNORDERED
    return order_of_plain_tuples(unbox(unwrap(left), Tuple), unbox(unwrap(right), Tuple), False)


def tuples_equal(left: Tuple, right: Tuple) -> bool:
    if left.length != right.length:
        return False
    order = order_of_plain_tuples(left, right)
    return order == 0 if likely(order != UNORDERED) else _first_difference(box(left), box(right)) == left.length


def _first_difference(left: Word, right: Word) -> int:
    charge(1)
    index = 0
    enter()
    try:
        while index < min(count_of(left), count_of(right)):
            pace(index)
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
    if holds(left, Tuple):
        order = order_of_plain_tuples(unbox(left, Tuple), unbox(right, Tuple))
        if order != UNORDERED:
            return box(satisfies(order, comparison))
    index = _first_difference(left, right)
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
    index = _pass_unequal(items_of(sequence), item, start, min(stop, count_of(sequence)))
    charge(index - start >> 1)
    while index < min(stop, count_of(sequence)):
        if same_or_equal(items_of(sequence)[index], item):
            return index
        charge(index & 1)
        index += 1
    return -1


@inline
def _pass_unequal(items: Ptr[Word], item: Word, index: int, stop: int) -> int:
    """Skip the short ints or short strings that plainly differ from this one. It charges no fuel."""
    if is_short(item):
        while index < stop and items[index] != item and is_short(items[index]):
            pace(index)
            index += 1
    elif holds(item, Str) and unbox(item, Str).length <= strings.LONGEST_FREE_COMPARISON:
        while index < stop and holds(items[index], Str):
            pace(index)
            if strings.equal(unbox(items[index], Str), unbox(item, Str)):
                break
            index += 1
    return index


@inline
def find_between(sequence: Word, item: Word, start: Word, stop: Word) -> int:
    """`find`, with the optional bounds of `index`."""
    return find(sequence, item, 0, LARGEST_OBJECT) if start == UNIT else _find_within(sequence, item, start, stop)


def _find_within(sequence: Word, item: Word, start: Word, stop: Word) -> int:
    low = to_clamped_index(start)
    high = LARGEST_OBJECT if stop == UNIT else to_clamped_index(stop)
    length = count_of(sequence)
    return find(sequence, item, max(low + length, 0) if low < 0 else low, high + length if high < 0 else high)


def occurrences(sequence: Word, item: Word) -> int:
    index = total = 0
    while index < count_of(sequence):
        charge_in_parts(index, count_of(sequence), 1)
        found = items_of(sequence)[index]
        if holds(found, Str) and holds(item, Str):
            total += int(strings.equal(unbox(found, Str), unbox(item, Str)))
        else:
            total += int(same_or_equal(found, item))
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
            if index:
                write_char(writer, ord(","))
                write_char(writer, ord(" "))
            item = items_of(sequence)[index]
            if is_short(item):
                write_decimal(writer, as_short(item))
            else:
                write(writer, repr_of(item))
            index += 1
        write(writer, closing)
        return finish(writer)
    finally:
        end_printing()
