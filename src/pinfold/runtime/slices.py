"""`slice` objects. Slicing a sequence is in `subscripts.py`."""

from pinfold.dialect.vocabulary import Exact, box, builtin, holds, text, unbox, words
from pinfold.runtime import ints, ranges, tuples
from pinfold.runtime.arguments import is_index, to_exact
from pinfold.runtime.comparing import EQ, LE, LT, compare
from pinfold.runtime.hashing import hash_nested
from pinfold.runtime.layouts import Range, Slice, Str, Tuple
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.subscripts import new_slice
from pinfold.values.word import NONE, UNIT, Word


@builtin("slice")
def slice_of(first: Word, stop: Word = UNIT, step: Word = NONE, /) -> Slice:
    return new_slice(NONE, first, NONE) if stop == UNIT else new_slice(first, stop, step)


@builtin("slice.start", getter=True)
def start_of(self: Slice, /) -> Word:
    return self.start


@builtin("slice.stop", getter=True)
def stop_of(self: Slice, /) -> Word:
    return self.stop


@builtin("slice.step", getter=True)
def step_of(self: Slice, /) -> Word:
    return self.step


def _exact_bound(bound: Word) -> Exact:
    if not is_index(bound):
        raise TypeError("slice indices must be integers or None or have an __index__ method")
    return to_exact(bound)


def _clamped(bound: Word, length: Exact, lowest: Exact, highest: Exact) -> Exact:
    index = _exact_bound(bound)
    if not ints.is_negative(index):
        return highest if ints.order(index, highest) > 0 else index
    index = ints.add(index, length)
    return lowest if ints.order(index, lowest) < 0 else index


def fit(source: Slice, length: Exact) -> Range:
    """The indices that a slice picks, for a length of any size."""
    step = ints.small(1) if source.step == NONE else _exact_bound(source.step)
    if step == ints.small(0):
        raise ValueError("slice step cannot be zero")
    lowest = ints.small(-1 if ints.is_negative(step) else 0)
    highest = ints.add(length, lowest)
    start, stop = lowest, highest
    if ints.is_negative(step):
        start, stop = stop, start
    if source.start != NONE:
        start = _clamped(source.start, length, lowest, highest)
    if source.stop != NONE:
        stop = _clamped(source.stop, length, lowest, highest)
    return ranges.new_range(start, stop, step)


@builtin("slice.indices", "return tuple(int, int, int)")
def indices(self: Slice, length: Exact, /) -> Tuple:
    if ints.is_negative(length):
        raise ValueError("length should not be negative")
    picked = fit(self, length)
    return tuples.from_words(words(box(picked.start), box(picked.stop), box(picked.step)), 3)


def _parts(source: Slice) -> Word:
    return box(tuples.from_words(words(source.start, source.stop, source.step), 3))


def _compare(comparison: int, left: Slice, right: Word) -> Word:
    return compare(comparison, _parts(left), _parts(unbox(right, Slice))) if holds(right, Slice) else NOT_IMPLEMENTED


@builtin("slice.__eq__")
def equals(self: Slice, other: Word, /) -> Word:
    return _compare(EQ, self, other)


@builtin("slice.__lt__")
def less(self: Slice, other: Word, /) -> Word:
    return _compare(LT, self, other)


@builtin("slice.__le__")
def less_or_equal(self: Slice, other: Word, /) -> Word:
    return _compare(LE, self, other)


@builtin("slice.__hash__")
def hash_slice(self: Slice, /) -> int:
    return hash_nested(_parts(self))


@builtin("slice.__repr__")
def describe(self: Slice, /) -> Str:
    return text(f"slice({self.start!r}, {self.stop!r}, {self.step!r})")
