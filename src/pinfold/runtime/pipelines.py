"""The iterators of `itertools` that pass items along. The combinatoric ones are in `combinatorics.py`."""

from collections.abc import Callable
from typing import cast

from pinfold.dialect.vocabulary import box, builtin, holds, inline, new, special, text, ult, words
from pinfold.runtime import ints, iterators, lists, operators, tuples
from pinfold.runtime.arguments import is_index, to_exact, to_index
from pinfold.runtime.iteration import end_iterator, exhausted, iterate, next_nested
from pinfold.runtime.iterators import apply, iterate_each
from pinfold.runtime.layouts import Complex, Iterator, List, Rest, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, enter, leave
from pinfold.runtime.protocol import truth
from pinfold.runtime.words import as_short, box_short, class_of, is_int, is_real, is_short, unwrap
from pinfold.values.word import NONE, TRUE, UNIT, Word

ENDLESS = -1

_TESTS_EACH = "test(call(predicate, items(iterable))); return iterator(items(iterable))"


class Count(Iterator, name="itertools.count"):
    current: Word
    stride: Word


class Repeat(Iterator, name="itertools.repeat"):
    item: Word
    remaining: int


class Cycle(Iterator, name="itertools.cycle"):
    source: Word
    saved: List
    position: int


class IteratorSlice(Iterator, name="itertools.islice"):
    source: Word
    taken: int
    wanted: int  # the index of the next item to pass on
    stop: int
    stride: int


class Chain(Iterator, name="itertools.chain"):
    iterables: Word
    current: Word  # UNIT between iterables


class Pipe(Iterator):
    """An iterator over one source, with a function and a word of state."""

    source: Word
    function: Word
    state: Word


class Accumulate(Pipe, name="itertools.accumulate"):
    pass


class TakeWhile(Pipe, name="itertools.takewhile"):
    pass


class DropWhile(Pipe, name="itertools.dropwhile"):
    pass


class FilterFalse(Pipe, name="itertools.filterfalse"):
    pass


class StarMap(Pipe, name="itertools.starmap"):
    pass


class Compress(Pipe, name="itertools.compress"):
    pass


class Pairwise(Pipe, name="itertools.pairwise"):
    pass


class ZipLongest(Iterator, name="itertools.zip_longest"):
    sources: Tuple  # None in place of each that has ended
    active: int
    filler: Word


def _is_numeric(word: Word) -> bool:
    specials = class_of(word).specials
    converts = specials[special("__int__")] != UNIT or specials[special("__float__")] != UNIT
    return is_real(unwrap(word)) or is_index(word) or converts or holds(unwrap(word), Complex)


@builtin("itertools.count", "return iterator(total(start | int, step | int))")
def count(start: Word = UNIT, step: Word = UNIT) -> Word:
    start, step = box_short(0) if start == UNIT else start, box_short(1) if step == UNIT else step
    if not (_is_numeric(start) and _is_numeric(step)):
        raise TypeError("a number is required")
    if is_int(start) and step == box_short(1):
        start = box(ints.from_word(start))
    made = new(Count)
    made.step, made.current, made.stride = _step_count, start, step
    return box(made)


def _step_count(iterator: Iterator) -> Word:
    self = cast(Count, iterator)
    item = self.current
    if is_short(item) and is_short(self.stride):
        self.current = box(as_short(item) + as_short(self.stride))
    else:
        self.current = operators.binary(operators.ADD, False, item, self.stride)
    return item


@builtin("itertools.count.__repr__", "show(self)")
def describe_count(self: Count, /) -> Str:
    if self.stride == box_short(1):
        return text(f"count({self.current!r})")
    return text(f"count({self.current!r}, {self.stride!r})")


@builtin("itertools.repeat", "return iterator(object)")
def repeat(object: Word, times: Word = UNIT) -> Word:
    remaining = ENDLESS if times == UNIT else max(to_index(times), 0)
    made = new(Repeat)
    made.step, made.item, made.remaining = _step_repeat, object, remaining
    return box(made)


def _step_repeat(iterator: Iterator) -> Word:
    self = cast(Repeat, iterator)
    if self.remaining == 0:
        return UNIT
    self.remaining -= int(self.remaining > 0)
    return self.item


@builtin("itertools.repeat.__repr__", "show(self)")
def describe_repeat(self: Repeat, /) -> Str:
    if self.remaining == ENDLESS:
        return text(f"repeat({self.item!r})")
    return text(f"repeat({self.item!r}, {self.remaining})")


@builtin("itertools.cycle", "return iterator(items(iterable))")
def cycle(iterable: Word, /) -> Word:
    source, saved = iterate(iterable), lists.new_list(0)
    made = new(Cycle)
    made.step, made.source, made.saved = _step_first_lap, source, saved
    return box(made)


def _step_first_lap(iterator: Iterator) -> Word:
    self = cast(Cycle, iterator)
    item = next_nested(self.source)
    if item != UNIT:
        lists.append(self.saved, item)
        return item
    self.step = _step_later_lap if self.saved.length else exhausted
    return self.step(self)


def _step_later_lap(iterator: Iterator) -> Word:
    self = cast(Cycle, iterator)
    item = self.saved.items.words[self.position]
    self.position = self.position + 1 if self.position + 1 < self.saved.length else 0
    return item


def _slice_bound(bound: Word, default: int) -> int:
    """Anything that is not a natural number within a word gives -2."""
    if bound == NONE:
        return default
    if not is_index(bound):
        return -2
    value = to_exact(bound)
    low = ints.low_bits(value)
    return min(low, ints.SMALL_MAX) if low >= 0 and ints.equal(value, ints.from_int(low)) else -2


@builtin("itertools.islice", "return iterator(items(iterable))")
def islice(iterable: Word, first: Word, second: Word = UNIT, step: Word = NONE, /) -> Word:
    stop = _slice_bound(first if second == UNIT else second, ENDLESS)
    if stop < ENDLESS:
        raise ValueError("Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    start = 0 if second == UNIT else _slice_bound(first, 0)
    if start < 0:
        raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    stride = _slice_bound(step, 1)
    if stride < 1:
        raise ValueError("Step for islice() must be a positive integer or None.")
    source = iterate(iterable)
    made = new(IteratorSlice)
    made.step, made.source, made.wanted, made.stop, made.stride = _step_slice, source, start, stop, stride
    return box(made)


def _step_slice(iterator: Iterator) -> Word:
    self = cast(IteratorSlice, iterator)
    item = UNIT
    try:
        item = _skip_and_take(self)
        return item
    finally:
        if item == UNIT:
            end_iterator(self)


@inline
def _skip_and_take(self: IteratorSlice) -> Word:
    while self.taken < self.wanted:
        charge(1)
        if next_nested(self.source) == UNIT:
            return UNIT
        self.taken += 1
    if not ult(self.taken, self.stop):
        return UNIT
    self.taken += 1
    self.wanted = self.wanted + self.stride if ult(self.wanted + self.stride, self.stop) else self.stop
    return next_nested(self.source)


@builtin("itertools.chain", "return iterator(items(items(iterables)))")
def chain(iterables: Rest) -> Word:
    return chain_from(box(iterables))


@builtin("itertools.chain.from_iterable", "return iterator(items(items(iterables)))", static=True)
def chain_from(iterables: Word, /) -> Word:
    source = iterate(iterables)
    made = new(Chain)
    made.step, made.iterables, made.current = _step_chain, source, UNIT
    return box(made)


def _step_chain(iterator: Iterator) -> Word:
    self = cast(Chain, iterator)
    while True:
        item = UNIT if self.current == UNIT else next_nested(self.current)
        if item != UNIT:
            return item
        charge(1)
        self.current, self.step = UNIT, exhausted  # It stays so if this fails.
        iterable = next_nested(self.iterables)
        if iterable == UNIT:
            return UNIT
        self.current, self.step = iterate(iterable), _step_chain


@inline
def _connect(pipe: Pipe, step: Callable[[Iterator], Word], function: Word, iterable: Word, state: Word) -> Word:
    pipe.step, pipe.function, pipe.state = step, function, state
    pipe.source = iterate(iterable)
    return box(pipe)


@builtin("itertools.accumulate")
def accumulate(iterable: Word, func: Word = NONE, *, initial: Word = NONE) -> Word:
    if initial == NONE:
        return _connect(new(Accumulate), _step_accumulate, func, iterable, UNIT)
    return _connect(new(Accumulate), _step_initial, func, iterable, initial)


def _step_initial(iterator: Iterator) -> Word:
    iterator.step = _step_accumulate
    return cast(Pipe, iterator).state


def _step_accumulate(iterator: Iterator) -> Word:
    self = cast(Pipe, iterator)
    total = next_nested(self.source)
    if total != UNIT and self.state != UNIT:
        if self.function == NONE:
            total = operators.binary(operators.ADD, False, self.state, total)
        else:
            total = apply(self.function, words(self.state, total), 2)
    if total != UNIT:
        self.state = total
    return total


@builtin("itertools.takewhile", _TESTS_EACH)
def take_while(predicate: Word, iterable: Word, /) -> Word:
    return _connect(new(TakeWhile), _step_taking, predicate, iterable, UNIT)


def _step_taking(iterator: Iterator) -> Word:
    self = cast(Pipe, iterator)
    item = next_nested(self.source)
    verdict = UNIT if item == UNIT else apply(self.function, words(item), 1)
    if verdict == UNIT:
        return UNIT
    return item if truth(verdict) else end_iterator(self)


@builtin("itertools.dropwhile", _TESTS_EACH)
def drop_while(predicate: Word, iterable: Word, /) -> Word:
    return _connect(new(DropWhile), _step_dropping, predicate, iterable, UNIT)


def _step_dropping(iterator: Iterator) -> Word:
    self = cast(Pipe, iterator)
    while True:
        item = next_nested(self.source)
        if item == UNIT or self.state != UNIT:
            return item
        verdict = apply(self.function, words(item), 1)
        if verdict == UNIT:
            return UNIT
        if not truth(verdict):
            self.state = TRUE
            return item


@builtin("itertools.filterfalse", "test(keyed(predicate, items(iterable))); return iterator(items(iterable))")
def filter_false(predicate: Word, iterable: Word, /) -> Word:
    return _connect(new(FilterFalse), _step_filter_false, predicate, iterable, UNIT)


def _step_filter_false(iterator: Iterator) -> Word:
    self = cast(Pipe, iterator)
    return iterators.next_with_verdict(self.source, self.function, False)


@builtin("itertools.starmap")
def star_map(function: Word, iterable: Word, /) -> Word:
    return _connect(new(StarMap), _step_star_map, function, iterable, UNIT)


def _step_star_map(iterator: Iterator) -> Word:
    self = cast(Pipe, iterator)
    item = next_nested(self.source)
    if item == UNIT:
        return UNIT
    enter()  # The item may be an iterator that draws on this one.
    try:
        args = tuples.tuple_of(item)
    finally:
        leave()
    charge_bulk(args.length)
    return apply(self.function, args.items, args.length)


@builtin("itertools.compress", "test(items(selectors)); return iterator(items(data))")
def compress(data: Word, selectors: Word) -> Word:
    source = iterate(data)
    return _connect(new(Compress), _step_compress, NONE, source, iterate(selectors))


def _step_compress(iterator: Iterator) -> Word:
    self = cast(Pipe, iterator)
    while True:
        charge(1)
        item = next_nested(self.source)
        selector = UNIT if item == UNIT else next_nested(self.state)
        if selector == UNIT:
            return UNIT
        if truth(selector):
            return item


@builtin("itertools.pairwise", "return iterator(tuple(items(iterable), items(iterable)))")
def pairwise(iterable: Word, /) -> Word:
    return _connect(new(Pairwise), _step_pairwise, NONE, iterable, UNIT)


def _step_pairwise(iterator: Iterator) -> Word:
    self = cast(Pipe, iterator)
    previous = next_nested(self.source) if self.state == UNIT else self.state
    item = self.state = UNIT if previous == UNIT else next_nested(self.source)
    return end_iterator(self) if item == UNIT else box(tuples.pair(previous, item))


@builtin("itertools.zip_longest", "return iterator(tuple_of(items(items(iterables)) | fillvalue))")
def zip_longest(iterables: Rest, *, fillvalue: Word = NONE) -> Word:
    sources = iterate_each(iterables)
    made = new(ZipLongest)
    made.step, made.sources, made.active, made.filler = _step_zip_longest, sources, sources.length, fillvalue
    return box(made)


def _step_zip_longest(iterator: Iterator) -> Word:
    self = cast(ZipLongest, iterator)
    charge(self.sources.length)
    items = tuples.new_tuple(self.sources.length)
    for index in range(items.length):
        source = self.sources.items[index]
        item = self.filler if source == NONE else next_nested(source)
        if item == UNIT:
            self.active -= 1
            item, self.sources.items[index] = self.filler, NONE
        items.items[index] = item
    return box(items) if self.active > 0 else end_iterator(self)
