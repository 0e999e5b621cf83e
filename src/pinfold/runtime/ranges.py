"""`range`."""

from typing import cast

from pinfold.dialect.vocabulary import Exact, box, builtin, each, holds, inline, new, text, unbox, unlikely, words
from pinfold.runtime import ints, lists, sequences, slices, tuples
from pinfold.runtime.arguments import is_index, to_exact
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.hashing import hash_tuple
from pinfold.runtime.layouts import Iterator, Range, Slice, Str, Tuple
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.sequences import tuples_equal
from pinfold.runtime.words import class_of, is_int
from pinfold.values.word import NONE, UNIT, Word


class RangeIterator(Iterator, name="range_iterator"):
    current: Exact
    stop: Exact
    stride: Exact


@inline
def check_step(step: Exact) -> None:
    if unlikely(step == ints.small(0)):
        raise ValueError("range() arg 3 must not be zero")


def new_range(start: Exact, stop: Exact, step: Exact) -> Range:
    check_step(step)
    made = new(Range)
    made.start, made.stop, made.step = start, stop, step
    return made


@builtin("range")
def range_of(first: Exact, stop: Word = UNIT, step: Word = UNIT, /) -> Range:
    if stop == UNIT:
        return new_range(ints.small(0), first, ints.small(1))
    return new_range(first, to_exact(stop), ints.small(1) if step == UNIT else to_exact(step))


@inline
def is_before(current: Exact, stop: Exact, step: Exact) -> bool:
    return ints.order(current, stop) == (1 if ints.is_negative(step) else -1)


@builtin("range.__iter__", "return iterator(items(self))")
def iterate_range(self: Range, /) -> Word:
    return _new_iterator(self.start, self.stop, self.step)


@builtin("range.__reversed__", "return iterator(items(self))")
def iterate_backwards(self: Range, /) -> Word:
    last = _item_at(self, ints.add(length_of(self), ints.small(-1)))
    return _new_iterator(last, ints.subtract(self.start, self.step), ints.negate(self.step))


def _new_iterator(start: Exact, stop: Exact, step: Exact) -> Word:
    iterator = new(RangeIterator)
    iterator.step, iterator.current, iterator.stop, iterator.stride = _step, start, stop, step
    return box(iterator)


def _step(iterator: Iterator) -> Word:
    self = cast(RangeIterator, iterator)
    if not is_before(self.current, self.stop, self.stride):
        return UNIT
    item = box(self.current)
    self.current = ints.add(self.current, self.stride)
    return item


@builtin("range.start", getter=True)
def start_of(self: Range, /) -> Exact:
    return self.start


@builtin("range.stop", getter=True)
def stop_of(self: Range, /) -> Exact:
    return self.stop


@builtin("range.step", getter=True)
def step_of(self: Range, /) -> Exact:
    return self.step


@builtin("range.__bool__")
def has_items(self: Range, /) -> bool:
    return is_before(self.start, self.stop, self.step)


@builtin("range.__len__")
def length_of(self: Range, /) -> Exact:
    if not has_items(self):
        return ints.small(0)
    if self.step == ints.small(1):
        return ints.subtract(self.stop, self.start)
    return ints.negate(ints.floor_divide(ints.subtract(self.start, self.stop), self.step))


def _item_at(source: Range, index: Exact) -> Exact:
    return ints.add(source.start, ints.multiply(index, source.step))


@builtin("range.__getitem__")
def get_item(self: Range, key: Word, /) -> Word:
    length = length_of(self)
    if holds(key, Slice):
        picked = slices.fit(unbox(key, Slice), length)
        step = ints.multiply(self.step, picked.step)
        return box(new_range(_item_at(self, picked.start), _item_at(self, picked.stop), step))
    if not is_index(key):
        raise TypeError(f"range indices must be integers or slices, not {class_of(key).error_name}")
    index = to_exact(key)
    index = ints.add(index, length) if ints.is_negative(index) else index
    if ints.is_negative(index) or ints.order(index, length) >= 0:
        raise IndexError("range object index out of range")
    return box(_item_at(self, index))


def _find(source: Range, item: Word) -> Exact:
    """The index of the first item that equals this one, or -1."""
    if is_int(item):
        value = ints.from_word(item)
        if is_before(value, source.start, source.step) or not is_before(value, source.stop, source.step):
            return ints.small(-1)
        distance = ints.subtract(value, source.start)
        is_item = ints.modulo(distance, source.step) == ints.small(0)
        return ints.floor_divide(distance, source.step) if is_item else ints.small(-1)
    index = 0
    for candidate in each(box(source)):
        if same_or_equal(candidate, item):
            return ints.small(index)
        index += 1
    return ints.small(-1)


@builtin("range.__contains__", "compare(int, item)")
def contains(self: Range, item: Word, /) -> bool:
    return not ints.is_negative(_find(self, item))


@builtin("range.index", "compare(int, item)")
def index_of(self: Range, item: Word, /) -> Exact:
    index = _find(self, item)
    if not ints.is_negative(index):
        return index
    if is_int(item):
        raise ValueError("range.index(x): x not in range")
    raise ValueError("sequence.index(x): x not in sequence")


@builtin("range.count", "compare(int, item); return size")
def occurrences(self: Range, item: Word, /) -> int:
    if is_int(item):
        return int(contains(self, item))
    return sequences.occurrences(box(lists.list_of(box(self))), item)


def _essence(source: Range) -> Tuple:
    """The length, and as much of the start and the step as the items reveal."""
    length = length_of(source)
    start = NONE if length == ints.small(0) else box(source.start)
    step = box(source.step) if ints.order(length, ints.small(1)) > 0 else NONE
    return tuples.from_words(words(box(length), start, step), 3)


@builtin("range.__eq__", "ignore(other); return bool")
def equals(self: Range, other: Word, /) -> Word:
    if not holds(other, Range):
        return NOT_IMPLEMENTED
    return box(tuples_equal(_essence(self), _essence(unbox(other, Range))))


@builtin("range.__hash__")
def hash_range(self: Range, /) -> int:
    return hash_tuple(_essence(self))


@builtin("range.__repr__")
def describe(self: Range, /) -> Str:
    if self.step == ints.small(1):
        return text(f"range({box(self.start)}, {box(self.stop)})")
    return text(f"range({box(self.start)}, {box(self.stop)}, {box(self.step)})")
