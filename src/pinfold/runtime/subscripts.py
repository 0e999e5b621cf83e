"""Indexing, slicing and membership on words."""

from typing import cast

from pinfold.dialect.vocabulary import (
    Exact,
    Struct,
    box,
    builtin,
    each,
    holds,
    inline,
    inline_in_loops,
    new,
    scratch,
    special,
    text,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import (
    aliases,
    byte_strings,
    dict_subclasses,
    dicts,
    ints,
    lists,
    packed,
    packed_items,
    sets,
    strings,
    tuples,
    views,
)
from pinfold.runtime.arguments import is_index, to_clamped_index, to_exact
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.calls import call1, call2, call3
from pinfold.runtime.classes import class_items
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.iteration import is_iterable
from pinfold.runtime.layouts import Bytes, Class, Dict, HashSet, List, Packed, Slice, Str, Tuple, View
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.protocol import truth
from pinfold.runtime.words import as_object, as_short, box_short, class_of, is_short, unwrap
from pinfold.values.word import NONE, UNIT, Word


class Span(Struct):
    """A slice's bounds, and after `fit_span` the items that it picks."""

    start: int
    stop: int
    step: int
    count: int


@builtin("_native.slice")
def new_slice(start: Word, stop: Word, step: Word, /) -> Slice:
    made = new(Slice)
    made.start, made.stop, made.step = start, stop, step
    return made


@inline
def slice_bound(word: Word, default: int) -> int:
    if is_short(word):
        return as_short(word)
    return default if word == NONE else _other_bound(word)


def _other_bound(word: Word) -> int:
    if not is_index(word):
        raise TypeError("slice indices must be integers or have an __index__ method")
    return to_clamped_index(word)


@inline
def read_span(span: Span, start: Word, stop: Word, step: Word) -> None:
    """This may run script code, so read the sequence's length afterwards."""
    span.step = slice_bound(step, 1)
    if span.step == 0:
        raise ValueError("slice step cannot be zero")
    span.start = slice_bound(start, 0 if span.step > 0 else ints.SMALL_MAX)
    span.stop = slice_bound(stop, ints.SMALL_MAX if span.step > 0 else ints.SMALL_MIN)


@inline
def _fit(index: int, length: int, lowest: int) -> int:
    return max(index + length, lowest) if index < 0 else min(index, length + lowest)


@inline
def fit_span(span: Span, length: int) -> None:
    lowest = 0 if span.step > 0 else -1
    span.start, span.stop = _fit(span.start, length, lowest), _fit(span.stop, length, lowest)
    distance = span.stop - span.start if span.step > 0 else span.start - span.stop
    span.count = max(distance if abs(span.step) == 1 else (distance - 1) // abs(span.step) + 1, 0)


@inline
def span_within(span: Span, length: int, start: Word, stop: Word, step: Word) -> None:
    """Both of those, for a sequence whose length no script code can change."""
    read_span(span, start, stop, step)
    fit_span(span, length)


@builtin("_native.get_slice", "return slice_of(source)")
def get_slice(source: Word, start: Word, stop: Word, step: Word, /) -> Word:
    if holds(source, Str):
        return box(slice_str(unbox(source, Str), start, stop, step))
    if holds(source, List):
        return box(slice_list(unbox(source, List), start, stop, step))
    if holds(source, Tuple):
        return box(slice_tuple(unbox(source, Tuple), start, stop, step))
    if holds(source, Bytes):
        return box(byte_strings.slice_bytes(unbox(source, Bytes), start, stop, step))
    return get_item(source, box(new_slice(start, stop, step)))


@inline
def slice_list(source: List, start: Word, stop: Word, step: Word) -> List:
    span = scratch(Span, 1)[0]
    read_span(span, start, stop, step)
    fit_span(span, source.length)
    return lists.every(source, span.start, span.step, span.count)


@inline
def slice_tuple(source: Tuple, start: Word, stop: Word, step: Word) -> Tuple:
    span = scratch(Span, 1)[0]
    span_within(span, source.length, start, stop, step)
    return tuples.every(source, span.start, span.step, span.count)


@inline
def slice_str(source: Str, start: Word, stop: Word, step: Word) -> Str:
    span = scratch(Span, 1)[0]
    span_within(span, source.length, start, stop, step)
    if span.step == 1:
        return strings.part_of(source, span.start, span.stop)
    return strings.every(source, span.start, span.step, span.count)


def to_position(container: Word, key: Word) -> int:
    """A sequence's index."""
    if not is_index(key):
        if holds(container, Str):
            raise TypeError(f"string indices must be integers, not '{class_of(key).error_name}'")
        raise TypeError(
            f"{class_of(container).error_name} indices must be integers or slices, not {class_of(key).error_name}"
        )
    return exact_to_position(to_exact(key))


@inline
def exact_to_position(index: Exact) -> int:
    if unlikely(not ints.is_small(index)):
        raise IndexError("cannot fit 'int' into an index-sized integer")
    return ints.untag(index)


@inline_in_loops
def get_item(container: Word, key: Word) -> Word:
    if holds(container, List) and is_short(key) and ult(as_short(key), unbox(container, List).length):
        return unbox(container, List).items.words[as_short(key)]
    return _get_other_item(container, key)


def _get_other_item(container: Word, key: Word) -> Word:
    if holds(container, Dict):
        return dicts.get_item(unbox(container, Dict), key)
    if is_short(key):
        if holds(container, Tuple):
            return tuples.get_item(unbox(container, Tuple), as_short(key))
        if holds(container, Str):
            return box(strings.get_item(unbox(container, Str), as_short(key)))
        if holds(container, List):
            return lists.get_item(unbox(container, List), as_short(key))
        if holds(container, Bytes):
            return box_short(byte_strings.get_item(unbox(container, Bytes), as_short(key)))
        if packed.is_packed(container):
            return packed_items.get_item(cast(Packed, as_object(container)), key)
        if holds(container, View):
            return views.get_at(unbox(container, View), as_short(key))
    if dict_subclasses.inherits(container, special("__getitem__")):
        return dict_subclasses.get_item(container, dict_subclasses.table_of(container), key)
    method = class_of(container).specials[special("__getitem__")]
    if method != UNIT:
        return call2(method, container, key)
    if not holds(container, Class):
        raise TypeError(f"'{class_of(container).error_name}' object is not subscriptable")
    return aliases.subscript(unbox(container, Class), key)


@builtin("list.__getitem__")
@builtin("tuple.__getitem__")
@builtin("str.__getitem__")
def get_from_sequence(self: Word, key: Word, /) -> Word:
    source = unwrap(self)
    if not (holds(source, Str) or holds(source, List) or holds(source, Tuple)):
        raise TypeError(f"expected a sequence, not {class_of(self).error_name}")
    if holds(key, Slice):
        return get_slice(source, unbox(key, Slice).start, unbox(key, Slice).stop, unbox(key, Slice).step)
    position = to_position(source, key)
    if holds(source, Str):
        return box(strings.get_item(unbox(source, Str), position))
    if holds(source, List):
        return lists.get_item(unbox(source, List), position)
    return tuples.get_item(unbox(source, Tuple), position)


@inline_in_loops
def set_item(container: Word, key: Word, value: Word) -> None:
    if holds(container, List) and is_short(key) and ult(as_short(key), unbox(container, List).length):
        unbox(container, List).items.words[as_short(key)] = value
    else:
        _set_other_item(container, key, value)


def _set_other_item(container: Word, key: Word, value: Word) -> None:
    if holds(container, Dict):
        dicts.store(unbox(container, Dict), key, value)
        return
    if packed.is_packed(container):
        packed_items.set_item(cast(Packed, as_object(container)), key, value)
        return
    if dict_subclasses.inherits(container, special("__setitem__")):
        dicts.store(dict_subclasses.table_of(container), key, value)
        return
    method = class_of(container).specials[special("__setitem__")]
    if method == UNIT:
        raise TypeError(f"'{class_of(container).error_name}' object does not support item assignment")
    call3(method, container, key, value)


@builtin("_native.set_slice", "put_slice(target, value)")
def set_slice(target: Word, start: Word, stop: Word, step: Word, value: Word, /) -> None:
    if holds(target, List):
        set_list_slice(unbox(target, List), start, stop, step, value)
    else:
        set_item(target, box(new_slice(start, stop, step)), value)


@inline
def set_list_slice(self: List, start: Word, stop: Word, step: Word, value: Word) -> None:
    span = scratch(Span, 1)[0]
    read_span(span, start, stop, step)
    items = unbox(value, List) if holds(value, List) and value != box(self) else lists.list_of(value)
    fit_span(span, self.length)
    if span.step == 1:
        lists.replace(self, span.start, span.count, items)
    else:
        _set_spaced_items(self, span, items)


def _set_spaced_items(self: List, span: Span, items: List) -> None:
    if items.length != span.count:
        raise ValueError(f"attempt to assign sequence of size {items.length} to extended slice of size {span.count}")
    for index in range(span.count):
        self.items.words[span.start + index * span.step] = items.items.words[index]


@builtin("_native.delete_item", "delete(container, key)")
def delete_item(container: Word, key: Word, /) -> None:
    method = class_of(container).specials[special("__delitem__")]
    if method == UNIT:
        raise TypeError(f"'{class_of(container).error_name}' object doesn't support item deletion")
    call2(method, container, key)


@builtin("list.__setitem__")
def set_in_list(self: List, key: Word, value: Word, /) -> None:
    if holds(key, Slice):
        set_slice(box(self), unbox(key, Slice).start, unbox(key, Slice).stop, unbox(key, Slice).step, value)
    else:
        lists.set_item(self, to_position(box(self), key), value)


@builtin("list.__delitem__")
def delete_from_list(self: List, key: Word, /) -> None:
    if not holds(key, Slice):
        position = to_position(box(self), key)
        lists.set_item(self, position, NONE)
        lists.pop(self, position)
        return
    span = scratch(Span, 1)[0]
    read_span(span, unbox(key, Slice).start, unbox(key, Slice).stop, unbox(key, Slice).step)
    fit_span(span, self.length)
    if span.step == 1:
        lists.splice(self, span.start, span.count, 0)
        return
    charge_bulk(self.length)
    items, kept = self.items.words, 0
    for index in range(span.count):
        items[span.start + index * span.step] = UNIT
    for index in range(self.length):
        items[kept] = items[index]
        kept += int(items[index] != UNIT)
    self.length = kept


def contains(container: Word, item: Word) -> bool:
    if holds(container, Dict):
        return dicts.contains(unbox(container, Dict), item)
    if sets.is_set(container):
        return sets.contains(unbox(container, HashSet), item)
    if dict_subclasses.inherits(container, special("__contains__")):
        return dicts.contains(dict_subclasses.table_of(container), item)
    if class_items(container) != UNIT:
        return truth(call1(get_attribute(container, text("__class_contains__")), item))
    method = class_of(container).specials[special("__contains__")]
    if method != UNIT:
        return truth(call2(method, container, item))
    if not is_iterable(container):
        raise TypeError(f"argument of type '{class_of(container).error_name}' is not a container or iterable")
    for candidate in each(container):
        if same_or_equal(candidate, item):
            return True
    return False
