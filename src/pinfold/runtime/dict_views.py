"""The iterators of a dict, and its live views: `keys()`, `values()` and `items()`."""

from typing import cast

from pinfold.dialect.vocabulary import U8, box, builtin, each, holds, inline, likely, new, text, unbox, unlikely
from pinfold.runtime import dicts, lists, set_algebra, set_methods, sets, subscripts, tuples
from pinfold.runtime.comparing import EQ, GE, GT, LE, LT, holds_for_ints, same_or_equal
from pinfold.runtime.dicts import entry_at
from pinfold.runtime.iteration import end_iterator
from pinfold.runtime.layouts import Dict, HashSet, Iterator, Object, Set, Str, Tuple
from pinfold.runtime.protocol import NOT_IMPLEMENTED, begin_printing, end_printing, length_of
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import FALSE, UNIT, Word

KEYS = 0
VALUES = 1
ITEMS = 2


class DictIterator(Iterator):
    """`expected` is the dict's length when the iterator was made, or -1 once it has been seen to change."""

    table: Dict
    position: int
    expected: int
    taken: int
    part: int


class DictKeyIterator(DictIterator, name="dict_keyiterator"):
    pass


class DictValueIterator(DictIterator, name="dict_valueiterator"):
    pass


class DictItemIterator(DictIterator, name="dict_itemiterator"):
    pass


class DictView(Object, kind=HeapKind.VIEW):
    part: U8
    table: Dict


class DictKeys(DictView, name="dict_keys"):
    pass


class DictValues(DictView, name="dict_values"):
    pass


class DictItems(DictView, name="dict_items"):
    pass


def _new_iterator(table: Dict, part: int, backwards: bool) -> Word:
    iterator: DictIterator
    if part == KEYS:
        iterator = new(DictKeyIterator)
    elif part == VALUES:
        iterator = new(DictValueIterator)
    else:
        iterator = new(DictItemIterator)
    iterator.step, iterator.table, iterator.expected, iterator.part = _step_forwards, table, table.length, part
    if part == ITEMS:
        iterator.step = _step_in_general
    if backwards:
        iterator.step, iterator.position = _step_backwards, table.used - 1
    return box(iterator)


@inline
def _check_length(self: DictIterator) -> None:
    if unlikely(self.expected != self.table.length):
        self.expected = -1
        dicts.check_unchanged(self.table, self.expected)


@inline
def _take(self: DictIterator, position: int, stride: int) -> Word:
    entry = entry_at(self.table, position)
    item = entry.key if self.part == KEYS else entry.value
    if self.part == ITEMS:
        item = box(tuples.pair(entry.key, entry.value))
    self.position = position + stride
    return item


def _step_forwards(iterator: Iterator) -> Word:
    """Keys and values need no allocation, and so no frame, unless there is a gap or an end to deal with."""
    self = cast(DictIterator, iterator)
    table = self.table
    if self.position < table.used and self.taken < self.expected == table.length:
        entry = entry_at(table, self.position)
        if likely(entry.key != UNIT):
            self.position, self.taken = self.position + 1, self.taken + 1
            return entry.key if self.part == KEYS else entry.value
    return _step_in_general(iterator)


def _step_in_general(iterator: Iterator) -> Word:
    self = cast(DictIterator, iterator)
    _check_length(self)
    position = dicts.next_position(self.table, self.position)
    if position < 0:
        return end_iterator(self)
    dicts.check_not_surplus(self.table, self.taken)
    self.taken += 1
    return _take(self, position, 1)


def _step_backwards(iterator: Iterator) -> Word:
    self = cast(DictIterator, iterator)
    _check_length(self)
    position = dicts.previous_position(self.table, self.position)
    return end_iterator(self) if position < 0 else _take(self, position, -1)


@builtin("dict.__iter__", "return iterator(keys(self))")
def iterate_keys(self: Dict, /) -> Word:
    return _new_iterator(self, KEYS, False)


@builtin("dict.__reversed__", "return iterator(keys(self))")
def iterate_keys_backwards(self: Dict, /) -> Word:
    return _new_iterator(self, KEYS, True)


@inline
def _open(view: DictView, table: Dict, part: int) -> Word:
    view.table, view.part = table, part
    return box(view)


@builtin("dict.keys", "return iterator(keys(self))")
def keys_of(self: Dict, /) -> Word:
    return _open(new(DictKeys), self, KEYS)


@builtin("dict.values", "return iterator(values(self))")
def values_of(self: Dict, /) -> Word:
    return _open(new(DictValues), self, VALUES)


@builtin("dict.items", "return iterator(tuple(keys(self), values(self)))")
def items_view(self: Dict, /) -> Word:
    return _open(new(DictItems), self, ITEMS)


@builtin("dict_keys.__iter__", "return iterator(items(self))")
@builtin("dict_values.__iter__", "return iterator(items(self))")
@builtin("dict_items.__iter__", "return iterator(items(self))")
def iterate_view(self: DictView, /) -> Word:
    return _new_iterator(self.table, self.part, False)


@builtin("dict_keys.__reversed__", "return iterator(items(self))")
@builtin("dict_values.__reversed__", "return iterator(items(self))")
@builtin("dict_items.__reversed__", "return iterator(items(self))")
def iterate_view_backwards(self: DictView, /) -> Word:
    return _new_iterator(self.table, self.part, True)


@builtin("dict_keys.__len__", "ignore(self)")
@builtin("dict_values.__len__", "ignore(self)")
@builtin("dict_items.__len__", "ignore(self)")
def view_length(self: DictView, /) -> int:
    return self.table.length


@builtin("dict_keys.__contains__", "compare(items(self), item)")
@builtin("dict_items.__contains__", "compare(items(self), item)")
def contains(self: DictView, item: Word, /) -> bool:
    if self.part == KEYS:
        return dicts.contains(self.table, item)
    item = unwrap(item)
    if not holds(item, Tuple) or unbox(item, Tuple).length != 2:
        return False
    value = dicts.get(self.table, unbox(item, Tuple).items[0])
    return value != UNIT and same_or_equal(value, unbox(item, Tuple).items[1])


@builtin("dict_keys.__repr__", "show(self)")
@builtin("dict_values.__repr__", "show(self)")
@builtin("dict_items.__repr__", "show(self)")
def describe(self: DictView, /) -> Str:
    if not begin_printing(box(self)):
        return text("...")
    try:
        return text(f"{class_of(box(self)).name}({box(lists.list_of(box(self)))!r})")
    finally:
        end_printing()


def _is_set_like(word: Word) -> bool:
    return holds(word, DictKeys) or holds(word, DictItems) or sets.is_set(unwrap(word))


def _any_has_membership(items: Word, container: Word, membership: bool) -> bool:
    for item in each(items):
        if subscripts.contains(container, item) == membership:
            return True
    return False


def _compare(comparison: int, view: Word, other: Word) -> Word:
    if not _is_set_like(other):
        return NOT_IMPLEMENTED
    if not holds_for_ints(comparison, length_of(view), length_of(other)):
        return FALSE
    if comparison == GT or comparison == GE:
        view, other = other, view
    return box(not _any_has_membership(view, other, False))


@builtin("dict_keys.__eq__")
@builtin("dict_items.__eq__")
def equals(self: DictView, other: Word, /) -> Word:
    return _compare(EQ, box(self), other)


@builtin("dict_keys.__lt__")
@builtin("dict_items.__lt__")
def less(self: DictView, other: Word, /) -> Word:
    return _compare(LT, box(self), other)


@builtin("dict_keys.__le__")
@builtin("dict_items.__le__")
def less_or_equal(self: DictView, other: Word, /) -> Word:
    return _compare(LE, box(self), other)


@builtin("dict_keys.__gt__")
@builtin("dict_items.__gt__")
def greater(self: DictView, other: Word, /) -> Word:
    return _compare(GT, box(self), other)


@builtin("dict_keys.__ge__")
@builtin("dict_items.__ge__")
def greater_or_equal(self: DictView, other: Word, /) -> Word:
    return _compare(GE, box(self), other)


@builtin("dict_keys.isdisjoint")
@builtin("dict_items.isdisjoint")
def is_disjoint(self: DictView, other: Word, /) -> bool:
    if _is_set_like(other) and length_of(other) > self.table.length:
        return not _any_has_membership(box(self), other, True)
    return not _any_has_membership(other, box(self), True)


def _to_set(operand: Word) -> HashSet:
    return set_methods.set_of(box(unbox(operand, DictView).table) if holds(operand, DictKeys) else operand)


@builtin("dict_keys.__sub__")
@builtin("dict_items.__sub__")
def difference(self: Word, other: Word, /) -> Word:
    result = _to_set(self)
    set_algebra.subtract(result, other)
    return box(result)


@builtin("dict_keys.__or__")
@builtin("dict_items.__or__")
def union(self: Word, other: Word, /) -> Word:
    result = _to_set(self)
    set_algebra.update(result, other)
    return box(result)


@builtin("dict_keys.__xor__")
@builtin("dict_items.__xor__")
def symmetric_difference(self: Word, other: Word, /) -> Word:
    if holds(self, DictItems) and holds(other, DictItems):
        return box(_differing_items(unbox(self, DictView).table, other))
    result = _to_set(self)
    set_algebra.toggle(result, other)
    return box(result)


def _differing_items(left: Dict, right_items: Word) -> HashSet:
    """The items that both sides have are never hashed, so their values may be unhashable."""
    unmatched, result = dicts.copy(left), sets.new_set()
    for item in each(right_items):
        key = unbox(item, Tuple).items[0]
        value = dicts.get(unmatched, key)
        if value != UNIT and same_or_equal(value, unbox(item, Tuple).items[1]):
            dicts.remove(unmatched, key)
        else:
            sets.add(result, item)
    set_algebra.update(result, items_view(unmatched))
    return result


@builtin("dict_keys.__and__")
@builtin("dict_items.__and__")
@builtin("dict_keys.__rand__")
@builtin("dict_items.__rand__")
def intersection(self: DictView, other: Word, /) -> Word:
    if holds(other, Set) and self.table.length <= length_of(other):
        return box(set_algebra.intersection(unbox(other, Set), box(self)))
    if (holds(other, DictKeys) or holds(other, DictItems)) and length_of(other) > self.table.length:
        self, other = unbox(other, DictView), box(self)
    result = sets.new_set()
    for item in each(other):
        if contains(self, item):
            sets.add(result, item)
    return box(result)


@builtin("dict_keys.__rsub__")
@builtin("dict_items.__rsub__")
def reflected_difference(self: Word, other: Word, /) -> Word:
    return difference(other, self)


@builtin("dict_keys.__ror__")
@builtin("dict_items.__ror__")
def reflected_union(self: Word, other: Word, /) -> Word:
    return union(other, self)


@builtin("dict_keys.__rxor__")
@builtin("dict_items.__rxor__")
def reflected_symmetric_difference(self: Word, other: Word, /) -> Word:
    return symmetric_difference(other, self)
