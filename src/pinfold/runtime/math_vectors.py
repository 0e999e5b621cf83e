"""The functions of `math` over many numbers. Each rounds step for step as the host's CPython does."""

from typing import cast

from pinfold.dialect.vocabulary import (
    Ptr,
    Struct,
    box,
    builtin,
    each,
    fabs,
    fma,
    inline,
    keep_alive,
    likely,
    literal,
    move_bytes,
    new,
    paced,
    scratch,
    sqrt,
)
from pinfold.runtime import floats, libm
from pinfold.runtime.arguments import to_float
from pinfold.runtime.floats import INFINITY, NAN, SMALLEST_NORMAL, is_finite
from pinfold.runtime.iteration import iterate, next_item
from pinfold.runtime.layouts import Buffer, Rest
from pinfold.runtime.limits import charge
from pinfold.runtime.math_floats import binary_exponent
from pinfold.runtime.operators import ADD, MULTIPLY, binary
from pinfold.runtime.summing import ZERO, is_machine_int, rounding_error
from pinfold.runtime.tuples import tuple_of
from pinfold.runtime.words import is_int, is_real
from pinfold.values.word import TAG_BOOL, UNIT, Word, has_tag, is_number

ONE: Word = literal(1)
FEW = 16


class Squares(Struct):
    """One more than a sum of squares of numbers below one, and what rounding has taken from it."""

    total: float
    first: float
    second: float


@inline
def _absorb(squares: Squares, term: float) -> float:
    """Add to the total, and give what was lost."""
    before = squares.total
    squares.total = before + term
    return before - squares.total + term


@inline
def _add_square(squares: Squares, x: float, sign: float) -> None:
    squares.first += fma(sign * x, x, -(sign * x * x))
    squares.second += _absorb(squares, sign * x * x)


@inline
def _excess(squares: Squares) -> float:
    return squares.total - 1.0 + (squares.first + squares.second)


@inline
def _norm(vector: Ptr[float], count: int) -> float:
    largest, has_nan = 0.0, False
    for index in paced(range(count)):
        largest = fabs(vector[index]) if fabs(vector[index]) > largest else largest
        has_nan |= vector[index] != vector[index]
    if largest == INFINITY or has_nan or largest == 0.0:
        return fabs(NAN) if has_nan and largest != INFINITY else largest
    exponent = binary_exponent(largest)
    if exponent < -1023:
        return _tiny_norm(vector, count)
    scale = floats.power_of_two(-exponent) if likely(exponent < 1023) else libm.ldexp(1.0, -exponent)
    squares = scratch(Squares, 1)[0]
    squares.total, squares.first, squares.second = 1.0, 0.0, 0.0
    for index in paced(range(count)):
        _add_square(squares, fabs(vector[index]) * scale, 1.0)
    root = sqrt(_excess(squares))
    _add_square(squares, root, -1.0)
    return (root + _excess(squares) / (2.0 * root)) / scale


def long_norm(vector: Ptr[float], count: int) -> float:
    return _norm(vector, count)


def _tiny_norm(vector: Ptr[float], count: int) -> float:
    for index in paced(range(count)):
        vector[index] /= SMALLEST_NORMAL
    return SMALLEST_NORMAL * long_norm(vector, count)


@builtin("math.hypot")
def hypot(x: float = 0.0, y: float = 0.0, z: float = 0.0, /, *, others: Rest) -> float:
    """Coordinates of zero change nothing, so they can stand for those that were left out."""
    if others.length == 0:
        few = scratch(float, 3)
        few[0], few[1], few[2] = x, y, z
        return _norm(few, 2) if z == 0.0 else _norm(few, 3)
    charge(others.length)
    storage = new(Buffer, others.length + 3)
    vector = cast(Ptr[float], storage.words)
    vector[0], vector[1], vector[2] = x, y, z
    for index in paced(range(others.length)):
        vector[index + 3] = to_float(others.items[index])
    keep_alive(storage)
    return long_norm(vector, others.length + 3)


@builtin("math.dist", "call(any, items(p) | items(q))")
def distance(p: Word, q: Word, /) -> float:
    start, end = tuple_of(p), tuple_of(q)
    if start.length != end.length:
        raise ValueError("both points must have the same number of dimensions")
    charge(start.length)
    storage = new(Buffer, start.length)
    vector = cast(Ptr[float], storage.words)
    for index in paced(range(start.length)):
        vector[index] = to_float(start.items[index]) - to_float(end.items[index])
    keep_alive(storage)
    return long_norm(vector, start.length)


@inline
def _partials(storage: Buffer) -> Ptr[float]:
    return cast(Ptr[float], storage.words)


@builtin("math.fsum", "call(any, items(iterable))")
def exact_sum(iterable: Word, /) -> float:
    """Shewchuk's method: the exact sum so far is a few floats that do not overlap, smallest first."""
    storage, capacity, count = new(Buffer, FEW), FEW, 0
    specials = infinities = 0.0
    for item in each(iterable):
        charge(count >> 3)
        x = to_float(item)
        if not is_finite(x):
            specials, infinities, count = specials + x, infinities + (x if x == x else 0.0), 0
            continue
        if count == capacity:
            larger = new(Buffer, 2 * capacity)
            move_bytes(larger.words, storage.words, 8 * count)
            storage, capacity = larger, 2 * capacity
        count = _add_partial(_partials(storage), count, x)
    if infinities != infinities:
        raise ValueError("-inf + inf in fsum")
    return specials if specials != 0.0 else _round_partials(_partials(storage), count)


@inline
def _add_partial(partials: Ptr[float], count: int, x: float) -> int:
    kept = 0
    for index in range(count):
        lost, x = rounding_error(x, partials[index]), x + partials[index]
        if lost != 0.0:
            partials[kept], kept = lost, kept + 1
    if not is_finite(x):
        raise OverflowError("intermediate overflow in fsum")
    if x == 0.0:
        return kept
    partials[kept] = x
    return kept + 1


def _round_partials(partials: Ptr[float], count: int) -> float:
    total = lost = 0.0
    while count and lost == 0.0:
        count -= 1
        lost, total = rounding_error(total, partials[count]), total + partials[count]
    # What looked like a tie is not one if the next partial leans the same way.
    if count and (lost < 0.0) == (partials[count - 1] < 0.0) and total + 2.0 * lost - total == 2.0 * lost:
        return total + 2.0 * lost
    return total


@builtin("math.prod")
def product(iterable: Word, /, *, start: Word = ONE) -> Word:
    for item in each(iterable):
        start = binary(MULTIPLY, False, start, item)
    return start


@builtin("math.sumprod")
def sum_of_products(p: Word, q: Word, /) -> Word:
    """After any pairs of machine-sized ints, one run of pairs with a float is added in triple precision."""
    lefts, rights, total = iterate(p), iterate(q), ZERO
    may_run, is_running, high, low, tiny = True, False, 0.0, 0.0, 0.0
    while True:
        left, right = next_item(lefts), next_item(rights)
        if (left == UNIT) != (right == UNIT):
            raise ValueError("Inputs are not the same length")
        charge(1)
        if may_run and (is_number(left) and is_real(right) or is_int(left) and is_number(right)):
            x, y = to_float(left), to_float(right)
            if is_finite(high + x * y):
                rest, carried = fma(x, y, -(x * y)), rounding_error(high, x * y)
                tiny += rounding_error(low, rest)
                tiny += rounding_error(low + rest, carried)
                high, low, is_running = high + x * y, low + rest + carried, True
                continue
        if is_running:
            total = binary(ADD, False, total, box(tiny + rounding_error(low, high) + (low + high)))
            may_run = is_running = False
        if left == UNIT:
            return total
        term = binary(MULTIPLY, False, left, right)
        total = binary(ADD, False, total, term)
        may_run &= is_machine_int(left) & is_machine_int(right) & is_machine_int(term) & is_machine_int(total)
        may_run &= not (has_tag(left, TAG_BOOL) or has_tag(right, TAG_BOOL))
