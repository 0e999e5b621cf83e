"""The builtins that make iterators: `iter`, `enumerate`, `zip`, `map`, `filter` and `reversed`.

Typed loops inline `enumerate`, `zip` and `reversed`, so those cost no fuel.
"""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    Exact,
    Ptr,
    box,
    builtin,
    holds,
    inline,
    new,
    special,
    text,
    ult,
    unbox,
    unlikely,
    words,
)
from pinfold.runtime import ints, subscripts, tuples
from pinfold.runtime.arguments import to_exact
from pinfold.runtime.calls import call, call1, is_callable
from pinfold.runtime.classes import class_items
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.iteration import Cursor, end_cursor, end_iterator, exhausted, iterate, next_nested, start_cursor
from pinfold.runtime.layouts import Instance, Iterator, List, Rest, Str, Tuple
from pinfold.runtime.limits import charge, enter, leave
from pinfold.runtime.marshal_shapes import overrides
from pinfold.runtime.protocol import length_of, truth
from pinfold.runtime.strings import item_at
from pinfold.runtime.words import class_of
from pinfold.values.word import FALSE, NONE, UNIT, Word

WIDEST_FREE_ZIP = 16


class CallableIterator(Iterator, name="callable_iterator"):
    function: Word
    sentinel: Word


class Enumerate(Iterator, name="enumerate"):
    source: Word
    count: Exact


class Zip(Iterator, name="zip"):
    sources: Tuple
    strict: bool


class Map(Iterator, name="map"):
    function: Word
    sources: Tuple
    strict: bool


class Filter(Iterator, name="filter"):
    predicate: Word
    source: Word


class Reversed(Cursor, name="reversed"):
    pass


class ListReverseIterator(Cursor, name="list_reverseiterator"):
    pass


@builtin("builtins.iter")
def iterator_of(source: Word, sentinel: Word = UNIT, /) -> Word:
    if sentinel == UNIT:
        return iterate(source)
    if not is_callable(source):
        raise TypeError("iter(v, w): v must be callable")
    made = new(CallableIterator)
    made.step, made.function, made.sentinel = _step_calling, source, sentinel
    return box(made)


def _step_calling(iterator: Iterator) -> Word:
    self = cast(CallableIterator, iterator)
    item = apply(self.function, words(), 0)
    return end_iterator(self) if item == UNIT or _is_sentinel(self.sentinel, item) else item


@inline
def _is_sentinel(sentinel: Word, item: Word) -> bool:
    if sentinel == NONE and holds(item, Instance) and not overrides(class_of(item), special("__eq__")):
        return False
    return same_or_equal(sentinel, item)


@inline
def apply(function: Word, args: Ptr[Word], count: int) -> Word:
    """Call a function on behalf of an iterator. If it raises `StopIteration`, the iterator gives UNIT.

    The function may be a builtin that steps another iterator, so the call is charged for and counted.
    """
    charge(1)
    enter()
    try:
        return _call_or_end(function, args, count)
    finally:
        leave()


@inline
def _call_or_end(function: Word, args: Ptr[Word], count: int) -> Word:
    try:
        return call(function, args, count, None)
    except StopIteration:
        return UNIT


@builtin("enumerate", "return iterator(tuple(int, items(iterable)))")
def enumerate_of(iterable: Word, start: Word = UNIT) -> Word:
    count = ints.small(0) if start == UNIT else to_exact(start)
    source = iterate(iterable)
    made = new(Enumerate)
    made.step, made.source, made.count = _step_enumerate, source, count
    return box(made)


def _step_enumerate(iterator: Iterator) -> Word:
    self = cast(Enumerate, iterator)
    item = next_nested(self.source)
    if item == UNIT:
        return UNIT
    numbered = tuples.pair(box(self.count), item)
    self.count = ints.add(self.count, ints.small(1))
    return box(numbered)


def iterate_each(iterables: Tuple) -> Tuple:
    sources = tuples.new_tuple(iterables.length)
    for index in range(iterables.length):
        charge(int(index >= WIDEST_FREE_ZIP))
        sources.items[index] = iterate(iterables.items[index])
    return sources


@inline
def _advance_each(sources: Tuple, items: Tuple) -> int:
    """Take an item from each source in turn, until one ends. Gives the number taken."""
    if unlikely(sources.length > WIDEST_FREE_ZIP):
        charge(sources.length)
    for index in range(sources.length):
        item = next_nested(sources.items[index])
        if item == UNIT:
            return index
        items.items[index] = item
    return sources.length


@builtin("zip")
def zip_of(iterables: Rest, *, strict: Word = FALSE) -> Word:
    is_strict, sources = truth(strict), iterate_each(iterables)
    made = new(Zip)
    made.step, made.sources, made.strict = _step_zip if sources.length else exhausted, sources, is_strict
    return box(made)


def _step_zip(iterator: Iterator) -> Word:
    self = cast(Zip, iterator)
    items = tuples.new_tuple(self.sources.length)
    taken = _advance_each(self.sources, items)
    if taken == items.length:
        return box(items)
    if self.strict:
        _check_lengths(text("zip"), self.sources, taken)
    return UNIT


def _check_lengths(caller: Str, sources: Tuple, ended: int) -> None:
    """One source has ended, so all must."""
    if ended:
        _reject_length(caller, ended, text("shorter"))
    for index in range(1, sources.length):
        if next_nested(sources.items[index]) != UNIT:
            _reject_length(caller, index, text("longer"))


def _reject_length(caller: Str, index: int, fault: Str) -> NoReturn:
    others = text("argument 1") if index == 1 else text(f"arguments 1-{index}")
    raise ValueError(f"{caller}() argument {index + 1} is {fault} than {others}")


@builtin("map")
def map_of(function: Word, /, iterables: Rest, *, strict: bool = False) -> Word:
    if iterables.length == 0:
        raise TypeError("map() must have at least two arguments.")
    sources = iterate_each(iterables)
    made = new(Map)
    made.strict = strict
    made.step, made.function, made.sources = _step_map if sources.length == 1 else _step_wide_map, function, sources
    return box(made)


def _step_map(iterator: Iterator) -> Word:
    self = cast(Map, iterator)
    item = next_nested(self.sources.items[0])
    return UNIT if item == UNIT else apply(self.function, words(item), 1)


def _step_wide_map(iterator: Iterator) -> Word:
    self = cast(Map, iterator)
    args = tuples.new_tuple(self.sources.length)
    taken = _advance_each(self.sources, args)
    if taken == args.length:
        return apply(self.function, args.items, args.length)
    if self.strict:
        _check_lengths(text("map"), self.sources, taken)
    return UNIT


@builtin("filter", "test(keyed(predicate, items(iterable))); return iterator(items(iterable))")
def filter_of(predicate: Word, iterable: Word, /) -> Word:
    source = iterate(iterable)
    made = new(Filter)
    made.step, made.predicate, made.source = _step_filter, predicate, source
    return box(made)


def _step_filter(iterator: Iterator) -> Word:
    self = cast(Filter, iterator)
    return next_with_verdict(self.source, self.predicate, True)


@inline
def next_with_verdict(source: Word, predicate: Word, wanted: bool) -> Word:
    while True:
        item = next_nested(source)
        verdict = item if item == UNIT or predicate == NONE else apply(predicate, words(item), 1)
        if verdict == UNIT:
            return UNIT
        if truth(verdict) == wanted:
            return item
        charge(1)


@builtin("reversed")
def reversed_of(sequence: Word, /) -> Word:
    if class_items(sequence) != UNIT:
        sequence = class_items(sequence)
    specials = class_of(sequence).specials
    method = specials[special("__reversed__")]
    if method != UNIT and method != NONE:
        return call1(method, sequence)
    if method == NONE or specials[special("__getitem__")] == UNIT:
        raise TypeError(f"'{class_of(sequence).error_name}' object is not reversible")
    length = length_of(sequence)
    cursor = new(Reversed)
    cursor.position = length
    return start_cursor(cursor, sequence, _step_back_in_string if holds(sequence, Str) else _step_back_by_indexing)


def _step_back_in_string(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    cursor.position -= 1
    return box(item_at(unbox(cursor.source, Str), cursor.position)) if cursor.position >= 0 else end_cursor(cursor)


def _step_back_by_indexing(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    if cursor.position == 0:
        return end_cursor(cursor)
    cursor.position -= 1
    try:
        return subscripts.get_item(cursor.source, box(cursor.position))
    except IndexError:
        return end_cursor(cursor)
    except StopIteration:
        return end_cursor(cursor)


@builtin("list.__reversed__", "return iterator(items(self))")
def iterate_list_backwards(self: List, /) -> Word:
    cursor = new(ListReverseIterator)
    cursor.position = self.length
    return start_cursor(cursor, box(self), _step_back_in_list)


def _step_back_in_list(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    cursor.position -= 1
    source = unbox(cursor.source, List)
    return source.items.words[cursor.position] if ult(cursor.position, source.length) else end_cursor(cursor)
