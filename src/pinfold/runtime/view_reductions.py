"""`sum`, `min` and `max` of a 1-D view, in registers. Each gives and charges what its general form would.

Each loop is compiled a second time for plain items, which need no decoding.
"""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, box, inline, lshr, unlikely
from pinfold.runtime import ints, view_items, views
from pinfold.runtime.layouts import View
from pinfold.runtime.limits import charge
from pinfold.runtime.summing import RUN, correct, rounding_error
from pinfold.runtime.words import as_float, as_short, is_short
from pinfold.values.kinds import ItemKind
from pinfold.values.word import Word, is_number

SIGN_BIT = -(1 << 63)


def has_numbers(view: View) -> bool:
    return views.length(view) > 0 and not view.has_rows


def can_sum(view: View, start: Word) -> bool:
    return has_numbers(view) and (is_short(start) or (is_number(start) and view.item_kind == ItemKind.FLOAT))


def sum_of(view: View, start: Word) -> Word:
    if view.item_kind == ItemKind.FLOAT:
        return _sum_of_floats(view, start, True) if views.is_plain(view) else _sum_of_floats(view, start, False)
    is_int64 = views.is_plain(view) and view.item_kind == ItemKind.SIGNED
    return _sum_of_ints(view, start, True) if is_int64 else _sum_of_ints(view, start, False)


@inline
def _float_at(view: View, index: int, is_plain: bool) -> float:
    address = view.data + index * view.stride
    return cast(Ptr[float], address)[0] if is_plain else view_items.float_at(view, address)


@inline
def _int_at(view: View, index: int, is_plain: bool) -> int:
    address = view.data + index * view.stride
    return cast(Ptr[int], address)[0] if is_plain else view_items.int_at(view, address)


@inline
def _sum_of_floats(view: View, start: Word, is_plain: bool) -> Word:
    total, error, done = as_float(start), 0.0, 0
    if is_short(start):  # CPython keeps no error from the addition that turns an int into a float.
        charge(1)
        total, done = float(as_short(start)) + _float_at(view, 0, is_plain), 1
    for first in range(done, view.length, RUN):
        stop = min(first + RUN, view.length)
        charge(stop - first)
        for index in range(first, stop):
            item = _float_at(view, index, is_plain)
            error += rounding_error(total, item)
            total += item
    return correct(box(total), error)


@inline
def _sum_of_ints(view: View, start: Word, is_plain: bool) -> Word:
    """The items' halves are added apart, so that a run cannot overflow."""
    total = ints.from_word(start)
    for first in range(0, view.length, RUN):
        stop = min(first + RUN, view.length)
        charge(stop - first)
        high = low = 0
        for index in range(first, stop):
            item = _int_at(view, index, is_plain)
            high += item >> 32 if is_plain or view.item_kind == ItemKind.SIGNED else lshr(item, 32)
            low += item & 0xFFFF_FFFF
        total = ints.add(ints.add(total, ints.small(low)), ints.multiply(ints.small(high), ints.small(1 << 32)))
    return box(total)


def extreme(view: View, greatest: bool) -> Word:
    """The view must have an item."""
    return _extreme(view, greatest, True) if views.is_plain(view) else _extreme(view, greatest, False)


@inline
def _extreme(view: View, greatest: bool, is_plain: bool) -> Word:
    charge(1)
    best = 0
    for first in range(0, view.length, RUN):
        stop = min(first + RUN, view.length)
        charge(stop - first)
        if view.item_kind == ItemKind.FLOAT:
            best = _best_float(view, 1.0 if greatest else -1.0, best, first, stop, is_plain)
        else:
            best = _best_int(view, 0 if greatest else -1, best, first, stop, is_plain)
    return views.get_at(view, best)


@inline
def _best_float(view: View, sign: float, best: int, first: int, stop: int, is_plain: bool) -> int:
    record = sign * _float_at(view, best, is_plain)
    for index in range(first, stop):
        rank = sign * _float_at(view, index, is_plain)
        if unlikely(rank > record):
            best, record = index, rank
    return best


@inline
def _best_int(view: View, flipped: int, best: int, first: int, stop: int, is_plain: bool) -> int:
    """Flipping every bit reverses the order, and flipping the top one makes unsigned ints order as signed ones."""
    flipped ^= SIGN_BIT if view.item_kind == ItemKind.UNSIGNED else 0
    record = flipped ^ _int_at(view, best, is_plain)
    for index in range(first, stop):
        rank = flipped ^ _int_at(view, index, is_plain)
        if unlikely(rank > record):
            best, record = index, rank
    return best
