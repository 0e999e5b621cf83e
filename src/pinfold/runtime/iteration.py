"""The iterator protocol, the iterators of sequences, and unpacking."""

from collections.abc import Callable
from typing import cast

from pinfold.dialect.vocabulary import (
    box,
    builtin,
    holds,
    inline,
    inline_in_loops,
    likely,
    new,
    special,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import generators, lists, strings, tuples
from pinfold.runtime.arguments import reject_result
from pinfold.runtime.calls import call1, call2
from pinfold.runtime.classes import class_items
from pinfold.runtime.layouts import Buffer, Dict, Generator, Iterator, List, Str, Tuple
from pinfold.runtime.limits import enter, leave, pace_descent
from pinfold.runtime.protocol import plain_length
from pinfold.runtime.regex_matches import Match
from pinfold.runtime.sequences import copy_words, count_of, is_sequence, items_of
from pinfold.runtime.words import box_short, class_of, heap_kind, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, Word


class Cursor(Iterator):
    """A position in a sequence. At the end it drops the sequence, so that it stays finished."""

    source: Word
    position: int


class ListIterator(Cursor, name="list_iterator"):
    pass


class TupleIterator(Cursor, name="tuple_iterator"):
    pass


class StrIterator(Cursor, name="str_iterator"):
    pass


class IndexingIterator(Cursor, name="iterator"):
    pass


@inline
def start_cursor(cursor: Cursor, source: Word, step: Callable[[Iterator], Word]) -> Word:
    cursor.source, cursor.step = source, step
    return box(cursor)


def exhausted(iterator: Iterator) -> Word:
    return UNIT


@inline
def end_iterator(iterator: Iterator) -> Word:
    iterator.step = exhausted
    return UNIT


@inline
def end_cursor(cursor: Cursor) -> Word:
    cursor.source = NONE
    return end_iterator(cursor)


@builtin("list.__iter__", "return iterator(items(self))")
def iterate_list(self: List, /) -> Word:
    return start_cursor(new(ListIterator), box(self), _step_sequence)


@builtin("tuple.__iter__", "return iterator(items(self))")
def iterate_tuple(self: Tuple, /) -> Word:
    return start_cursor(new(TupleIterator), box(self), _step_sequence)


def _step_sequence(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    if cursor.position >= count_of(cursor.source):
        return end_cursor(cursor)
    cursor.position += 1
    return items_of(cursor.source)[cursor.position - 1]


@builtin("str.__iter__", "return iterator(str)")
def iterate_string(self: Str, /) -> Word:
    return start_cursor(new(StrIterator), box(self), _step_string)


def _step_string(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    if cursor.position >= unbox(cursor.source, Str).length:
        return end_cursor(cursor)
    item = strings.item_at(unbox(cursor.source, Str), cursor.position)
    cursor.position += 1
    return box(item)


def _step_by_indexing(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    try:
        item = call2(
            class_of(cursor.source).specials[special("__getitem__")],
            cursor.source,
            box_short(cursor.position),
        )
    except IndexError:
        return end_cursor(cursor)
    except StopIteration:
        return end_cursor(cursor)
    cursor.position += 1
    return item


def is_iterable(value: Word) -> bool:
    specials = class_of(value).specials
    method = specials[special("__iter__")]
    if method != UNIT:
        return method != NONE
    return specials[special("__getitem__")] != UNIT and not holds(value, Match) or class_items(value) != UNIT


def iterate(iterable: Word) -> Word:
    """`iter(iterable)`."""
    match heap_kind(iterable):
        case HeapKind.LIST:
            return iterate_list(unbox(iterable, List))
        case HeapKind.TUPLE:
            return iterate_tuple(unbox(iterable, Tuple))
        case HeapKind.GENERATOR | HeapKind.ITERATOR:
            return iterable
    if not is_iterable(iterable):
        raise TypeError(f"'{class_of(iterable).error_name}' object is not iterable")
    method = class_of(iterable).specials[special("__iter__")]
    if method == UNIT and class_items(iterable) != UNIT:
        return iterate_list(unbox(class_items(iterable), List))
    if method == UNIT:
        return start_cursor(new(IndexingIterator), iterable, _step_by_indexing)
    iterator = call1(method, iterable)
    if class_of(iterator).specials[special("__next__")] == UNIT:
        reject_result(iterable, text("__iter__"), text("an iterator"), iterator)
    return iterator


@inline_in_loops
def next_item(iterator: Word) -> Word:
    """The next item, or UNIT at the end. It charges nothing: whoever loops does."""
    if likely(heap_kind(iterator) == HeapKind.ITERATOR):
        return unbox(iterator, Iterator).step(unbox(iterator, Iterator))
    return _next_from_script(iterator)


@inline
def sequence_or_iterator(iterable: Word) -> Word:
    return iterable if is_sequence(iterable) else iterate(iterable)


@inline_in_loops
def item_at_or_next(source: Word, index: int) -> Word:
    """One step over what `sequence_or_iterator` gave."""
    if is_sequence(source):
        return items_of(source)[index] if index < count_of(source) else UNIT
    return next_item(source)


@inline
def next_nested(iterator: Word) -> Word:
    """`next_item`, for an iterator that draws on another: a chain of those can be any length."""
    if holds(iterator, ListIterator) and holds(unbox(iterator, Cursor).source, List):
        cursor = unbox(iterator, Cursor)
        if likely(cursor.position < unbox(cursor.source, List).length):
            cursor.position += 1
            return unbox(cursor.source, List).items.words[cursor.position - 1]
    return _next_at_depth(iterator)


def _next_at_depth(iterator: Word) -> Word:
    depth = enter()
    try:
        pace_descent(depth)
        return next_item(iterator)
    finally:
        leave()


def _next_from_script(iterator: Word) -> Word:
    if holds(iterator, Generator):
        return generators.resume(unbox(iterator, Generator), NONE)
    try:
        return call1(_next_method(iterator), iterator)
    except StopIteration:
        return UNIT


def _next_method(iterator: Word) -> Word:
    method = class_of(iterator).specials[special("__next__")]
    if method == UNIT:
        raise TypeError(f"'{class_of(iterator).error_name}' object is not an iterator")
    return method


@builtin("builtins.next", "return next(iterator) | default")
def advance(iterator: Word, default: Word = UNIT, /) -> Word:
    if default == UNIT:
        return call1(_next_method(iterator), iterator)
    item = next_item(iterator)
    return default if item == UNIT else item


@builtin("iterator.__iter__", "return self")
def itself(self: Word, /) -> Word:
    return self


@builtin("iterator.__next__", "return items(self)")
def advance_native(self: Word, /) -> Word:
    if heap_kind(unwrap(self)) != HeapKind.ITERATOR:
        raise TypeError(f"expected an iterator, not {class_of(self).error_name}")
    item = next_item(unwrap(self))
    if item == UNIT:
        raise StopIteration
    return item


@inline
def unpack(value: Word, count: int) -> Tuple:
    """Exactly `count` items."""
    if likely(holds(value, Tuple) and unbox(value, Tuple).length == count):
        return unbox(value, Tuple)
    return _unpack_other(value, count)


@inline
def unpack_list(source: List, count: int) -> Buffer:
    if unlikely(source.length != count):
        _unpack_other(box(source), count)  # which fails
    return source.items


def _unpacking_iterator(value: Word) -> Word:
    if not is_iterable(value):
        raise TypeError(f"cannot unpack non-iterable {class_of(value).error_name} object")
    return iterate(value)


def _unpack_other(value: Word, count: int) -> Tuple:
    items = tuples.new_tuple(count)
    if is_sequence(value) and count_of(value) == count:
        copy_words(items.items, items_of(value), count)
        return items
    iterator = _unpacking_iterator(value)
    for index in range(count):
        item = next_item(iterator)
        if item == UNIT:
            raise ValueError(f"not enough values to unpack (expected {count}, got {index})")
        items.items[index] = item
    if next_item(iterator) != UNIT:
        if is_sequence(value) or holds(value, Dict):
            raise ValueError(f"too many values to unpack (expected {count}, got {plain_length(value)})")
        raise ValueError(f"too many values to unpack (expected {count})")
    return items


@builtin("_native.unpack_starred", "return list(items(value))")
def unpack_starred(value: Word, others: int, /) -> List:
    """All the items, of which there must be at least `others`."""
    items = lists.list_of(value if holds(value, Tuple) or holds(value, List) else _unpacking_iterator(value))
    if items.length < others:
        raise ValueError(f"not enough values to unpack (expected at least {others}, got {items.length})")
    return items


def check_spreadable(value: Word) -> None:
    if not is_iterable(value):
        raise TypeError(f"Value after * must be an iterable, not {class_of(value).error_name}")


@builtin("_native.spread_into_list", "put(target, items(iterable))")
def spread_into_list(target: List, iterable: Word, /) -> None:
    check_spreadable(iterable)
    lists.extend(target, iterable)
