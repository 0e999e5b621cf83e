"""Arithmetic on ranges of ints."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from pinfold.infer.types import ALL_INTS, Interval

INFINITY = math.inf

# Bounds beyond this are not worth knowing, and would make the analysis itself slow.
_LARGEST_BITS = 512
_LARGEST = 1 << _LARGEST_BITS

_SHORT = 1 << 47
_UNSIGNED_MAX = (1 << 64) - 1


def _spanning(ends: Iterable[Any]) -> Interval:
    values = list(ends)
    low, high = min(values), max(values)
    low = -INFINITY if low < -_LARGEST else min(low, _LARGEST)
    return Interval(low, INFINITY if high > _LARGEST else max(high, -_LARGEST))


def exactly(value: int) -> Interval:
    return _spanning((value,))


def _product(left: Any, right: Any) -> Any:
    return 0 if left == 0 or right == 0 else left * right


def _multiply(left: Interval, right: Interval) -> Interval:
    return _spanning(_product(a, b) for a in left for b in right)


def negate(value: Interval) -> Interval:
    return Interval(-value.high, -value.low)


def invert(value: Interval) -> Interval:
    return _spanning((-1 - value.high, -1 - value.low))


def absolute(value: Interval) -> Interval:
    return Interval(max(value.low, -value.high, 0), max(-value.low, value.high))


def _quotient(left: Any, right: Any) -> Any:
    """For a positive divisor."""
    if left in (INFINITY, -INFINITY):
        return left
    return -(left < 0) if right == INFINITY else left // right


def _floor_divide(left: Interval, right: Interval) -> Interval:
    if right.low >= 0:
        return _spanning(_quotient(a, max(b, 1)) for a in left for b in right)
    largest = absolute(left).high
    return Interval(-largest, largest)


def _modulo(left: Interval, right: Interval) -> Interval:
    high = max(right.high - 1, 0)
    return Interval(min(right.low + 1, 0), min(high, left.high) if left.low >= 0 and right.low >= 0 else high)


def _two_to_the(count: Interval) -> Interval:
    """Negative counts raise, so they are left out."""
    high = 1 << max(count.high, 0) if count.high <= _LARGEST_BITS else INFINITY
    return Interval(1 << min(max(count.low, 0), _LARGEST_BITS), high)


def _power(base: Interval, exponent: Interval) -> Interval:
    """For the exponents that are not negative."""
    largest = absolute(base).high
    is_modest = largest != INFINITY and largest.bit_length() * min(exponent.high, _LARGEST) <= _LARGEST_BITS
    high = max(largest ** max(exponent.high, 0), 1) if is_modest and exponent.high != INFINITY else INFINITY
    if base.constant is not None and exponent.constant is not None and exponent.low >= 0 and is_modest:
        return exactly(base.constant**exponent.constant)
    is_even = exponent.constant is not None and exponent.constant % 2 == 0
    return Interval(int(base.low > 0) if base.low >= 0 or is_even else -high, high)


def _bit_span(left: Interval, right: Interval) -> Interval:
    """All the ints that have no more bits than these."""
    both = left.hull(right)
    largest = max(both.high, -1 - both.low)
    ones = INFINITY if largest == INFINITY else (1 << largest.bit_length()) - 1
    return Interval(0 if both.low >= 0 else -1 - ones, ones)


def _and(left: Interval, right: Interval) -> Interval:
    masks = [side.high for side in (left, right) if side.low >= 0]
    return Interval(0, min(masks)) if masks else _bit_span(left, right)


BINARY: dict[str, Callable[[Interval, Interval], Interval]] = {
    "add": lambda left, right: _spanning((left.low + right.low, left.high + right.high)),
    "sub": lambda left, right: _spanning((left.low - right.high, left.high - right.low)),
    "mul": _multiply,
    "floordiv": _floor_divide,
    "mod": _modulo,
    "pow": _power,
    "lshift": lambda left, right: _multiply(left, _two_to_the(right)),
    "rshift": lambda left, right: _floor_divide(left, _two_to_the(right)),
    "and": _and,
    "or": _bit_span,
    "xor": _bit_span,
}

UNARY: dict[str, Callable[[Interval], Interval]] = {
    "neg": negate,
    "pos": lambda value: value,
    "invert": invert,
    "abs": absolute,
}


def meet(left: Interval, right: Interval) -> Interval | None:
    low, high = max(left.low, right.low), min(left.high, right.high)
    return Interval(low, high) if low <= high else None


def satisfying(comparison: str, value: Interval, other: Interval) -> Interval | None:
    """The part of `value` for which the comparison with some of `other` can hold."""
    if comparison == "ne":
        excluded = other.constant
        low, high = value.low + (value.low == excluded), value.high - (value.high == excluded)
        return meet(Interval(low, high), ALL_INTS)
    low = {"gt": other.low + 1, "ge": other.low, "eq": other.low}.get(comparison, -INFINITY)
    high = {"lt": other.high - 1, "le": other.high, "eq": other.high}.get(comparison, INFINITY)
    return meet(value, Interval(low, high))


def widen(old: Interval, new: Interval, changes: int) -> Interval:
    """Their hull, with a bound that keeps creeping sent ahead to where the representation would change."""
    low, high = old.hull(new)
    if high > old.high and _creeps(old.high, high, changes):
        high = _SHORT - 1 if high < _SHORT else _UNSIGNED_MAX if 1 << 62 < high <= _UNSIGNED_MAX else INFINITY
    if low < old.low and _creeps(-old.low, -low, changes):
        low = 0 if low >= 0 else -_SHORT if low >= -_SHORT else -INFINITY
    return Interval(low, high)


def _creeps(old: Any, new: Any, changes: int) -> bool:
    """A leap is usually a mask, a modulus or a length arriving, and is worth keeping as it is."""
    return changes >= 6 or (changes >= 1 and new < 2 * old + 16)
