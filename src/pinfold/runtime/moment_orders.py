"""Comparing, hashing and sorting dates, durations and datetimes. See `moments.py`."""

from pinfold.dialect.vocabulary import box, builtin, builtin_class, inline, likely, paced, special, text, unbox, words
from pinfold.runtime import lists
from pinfold.runtime.calendars import DATE_FIELDS, LAST_ORDINAL, MICROS, MOMENT_FIELDS, ORDINAL
from pinfold.runtime.calls import call_hook
from pinfold.runtime.comparing import EQ, GE, GT, LE, LT, UNORDERED, compare, order_of_ints, satisfies
from pinfold.runtime.layouts import Instance, List, Object
from pinfold.runtime.limits import charge
from pinfold.runtime.moments import DURATION_FIELDS, WHOLE_DAY, are_alike, field, is_plain
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.words import box_short, is_short
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, Word


class MomentMethods(Object, kind=HeapKind.CELL, name="_native.MomentMethods"):
    """The library's classes take these methods, which ask `_minus` about the values that they do not know."""


@inline
def _are_simple(a: Word, b: Word) -> bool:
    return are_alike(a, b, DATE_FIELDS) or are_alike(a, b, DURATION_FIELDS)


@inline
def has_method(value: Instance, method: int) -> bool:
    return value.cls.specials[method] == builtin_class("_native.MomentMethods").specials[method]


def order_of(a: Word, b: Word) -> int:
    """UNORDERED unless both are dates, durations, or datetimes in one zone."""
    if likely(_are_simple(a, b)):
        return order_of_ints(field(a, 0), field(b, 0))
    if are_alike(a, b, MOMENT_FIELDS):
        place = MICROS if field(a, ORDINAL) == field(b, ORDINAL) else ORDINAL
        return order_of_ints(field(a, place), field(b, place))
    return UNORDERED


def _compare(comparison: int, a: Word, b: Word) -> Word:
    order = order_of(a, b)
    if order != UNORDERED:
        return box(satisfies(order, comparison))
    gap = call_hook(a, text("_minus"), words(b, box(comparison != EQ)), 2)
    return NOT_IMPLEMENTED if gap == NONE else compare(comparison, gap, box_short(0))


@builtin("_native.MomentMethods.__eq__")
def equals(self: Word, other: Word, /) -> Word:
    return _compare(EQ, self, other)


@builtin("_native.MomentMethods.__lt__")
def less(self: Word, other: Word, /) -> Word:
    return _compare(LT, self, other)


@builtin("_native.MomentMethods.__le__")
def less_or_equal(self: Word, other: Word, /) -> Word:
    return _compare(LE, self, other)


@builtin("_native.MomentMethods.__gt__")
def greater(self: Word, other: Word, /) -> Word:
    return _compare(GT, self, other)


@builtin("_native.MomentMethods.__ge__")
def greater_or_equal(self: Word, other: Word, /) -> Word:
    return _compare(GE, self, other)


@builtin("_native.MomentMethods.__hash__")
def hash_date(self: Word, /) -> Word:
    return (
        box_short(field(self, ORDINAL))
        if is_plain(self, DATE_FIELDS)
        else call_hook(self, text("_day_number"), words(), 0)
    )


@inline
def is_hashed_by_ordinal(value: Word) -> bool:
    return is_plain(value, DATE_FIELDS) and has_method(unbox(value, Instance), special("__hash__"))


def ranks(keys: List) -> List | None:
    """Short ints in the same order as the keys, if those are all like the first, an instance, and near enough to it."""
    first = keys.items.words[0]
    if not has_method(unbox(first, Instance), LT):
        return None
    charge(keys.length)
    gaps = lists.new_list(keys.length)
    for index in paced(range(keys.length)):
        key = keys.items.words[index]
        if _are_simple(key, first):
            gap = unbox(key, Instance).fields[0]
        elif are_alike(key, first, MOMENT_FIELDS) and abs(field(key, ORDINAL) - field(first, ORDINAL)) < LAST_ORDINAL:
            gap = box((field(key, ORDINAL) - field(first, ORDINAL)) * WHOLE_DAY + field(key, MICROS))
        else:
            return None
        if not is_short(gap):
            return None
        lists.append(gaps, gap)
    return gaps
