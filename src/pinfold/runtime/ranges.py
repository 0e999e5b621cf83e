"""`range`."""

from __future__ import annotations

from typing import cast

from pinfold.dialect.vocabulary import Exact, box, builtin, inline, new, unlikely
from pinfold.runtime import ints
from pinfold.runtime.arguments import to_exact
from pinfold.runtime.layouts import Iterator, Range
from pinfold.values.word import UNIT, Word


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
    iterator = new(RangeIterator)
    iterator.step, iterator.current, iterator.stop, iterator.stride = _step, self.start, self.stop, self.step
    return box(iterator)


def _step(iterator: Iterator) -> Word:
    self = cast(RangeIterator, iterator)
    if not is_before(self.current, self.stop, self.stride):
        return UNIT
    item = box(self.current)
    self.current = ints.add(self.current, self.stride)
    return item
