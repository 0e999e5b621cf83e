"""`round`, and `math.floor`, `ceil` and `trunc`."""

from pinfold.dialect.vocabulary import (
    Exact,
    box,
    builtin,
    ceil,
    copysign,
    floor,
    holds,
    inline,
    likely,
    roundeven,
    special,
    text,
)
from pinfold.runtime import bigint, float_text, floats, ints
from pinfold.runtime.arguments import to_clamped_index, to_float
from pinfold.runtime.calls import call1, call2
from pinfold.runtime.classes import lookup
from pinfold.runtime.ints import small
from pinfold.runtime.layouts import BigInt, Str
from pinfold.runtime.limits import refuse
from pinfold.runtime.words import as_float, as_short, class_of, is_short
from pinfold.values.word import NONE, UNIT, Word, is_number

# Outside these numbers of decimals, rounding a float changes nothing or leaves nothing.
MOST_DECIMALS = 323
FEWEST_DECIMALS = -308


@builtin("builtins.round")
def round_number(number: Word, ndigits: Word = NONE) -> Word:
    if is_number(number) and ndigits == NONE:
        return box(to_nearest(as_float(number)))
    if is_number(number) and is_short(ndigits):
        return box(to_decimals(as_float(number), as_short(ndigits)))
    return _round_by_method(number, ndigits)


def _round_by_method(number: Word, ndigits: Word) -> Word:
    method = class_of(number).specials[special("__round__")]
    if method == UNIT:
        raise TypeError(f"type {class_of(number).error_name} doesn't define __round__ method")
    return call1(method, number) if ndigits == NONE else call2(method, number, ndigits)


@builtin("float.__round__", "return int | float")
def round_float(self: float, ndigits: Word = NONE, /) -> Word:
    return box(to_nearest(self)) if ndigits == NONE else box(to_decimals(self, to_clamped_index(ndigits)))


@builtin("int.__round__")
def round_int(self: Exact, ndigits: Word = NONE, /) -> Exact:
    zeros = 0 if ndigits == NONE else -to_clamped_index(ndigits)
    if zeros <= 0:
        return self
    if zeros > bigint.bit_length(self):
        return small(0)
    unit = ints.power(small(10), small(zeros))
    return ints.multiply(_divide_to_even(self, unit), unit)


def _divide_to_even(dividend: Exact, divisor: Exact) -> Exact:
    """For a positive divisor."""
    quotient = ints.floor_divide(dividend, divisor)
    remainder = ints.subtract(dividend, ints.multiply(quotient, divisor))
    against_half = ints.order(ints.add(remainder, remainder), divisor)
    return ints.add(quotient, small(int(against_half + (ints.low_bits(quotient) & 1) > 0)))


@inline
def to_nearest(value: float) -> Exact:
    return floats.to_int(roundeven(value))


def to_decimals(value: float, decimals: int) -> float:
    digits = float_text.scaled(value, decimals)
    if likely(0 <= digits <= ints.EXACT_IN_FLOAT):
        return copysign(float(digits) / float_text.power_of_ten(decimals), value)
    if not floats.is_finite(value) or decimals > MOST_DECIMALS:
        return value
    if decimals < FEWEST_DECIMALS:
        return copysign(0.0, value)
    exponent = floats.exponent_of(value)
    above, below = ints.power(small(10), small(max(decimals, 0))), ints.power(small(10), small(max(-decimals, 0)))
    numerator = ints.shift_left(ints.multiply(small(floats.mantissa_of(value)), above), small(max(exponent, 0)))
    units = _divide_to_even(numerator, ints.shift_left(below, small(max(-exponent, 0))))
    try:
        return copysign(ints.true_divide(ints.multiply(units, below), above), value)
    except OverflowError:
        pass
    raise OverflowError("rounded value too large to represent")


@builtin("float.__floor__")
@inline
def floor_float(self: float, /) -> Exact:
    return floats.to_int(floor(self))


@builtin("float.__ceil__")
@inline
def ceil_float(self: float, /) -> Exact:
    return floats.to_int(ceil(self))


def _whole_by_method(value: Word, name: Str) -> Word:
    """What the method gives, or UNIT if there is none. Compiled code relies on its being an int."""
    if is_short(value):
        return value
    method = lookup(class_of(value), name)
    if method == UNIT:
        return UNIT
    result = call1(method, value)
    if not (is_short(result) or holds(result, BigInt)):
        refuse(text(f"pinfold needs {name} to return an int, not {class_of(result).name}"))
    return result


@builtin("math.floor")
def floor_of(x: Word, /) -> Exact:
    whole = UNIT if is_number(x) else _whole_by_method(x, text("__floor__"))
    return floor_float(to_float(x)) if whole == UNIT else ints.from_word(whole)


@builtin("math.ceil")
def ceil_of(x: Word, /) -> Exact:
    whole = UNIT if is_number(x) else _whole_by_method(x, text("__ceil__"))
    return ceil_float(to_float(x)) if whole == UNIT else ints.from_word(whole)


@builtin("math.trunc")
def truncated(x: Word, /) -> Exact:
    if is_number(x):
        return floats.to_int(as_float(x))
    whole = _whole_by_method(x, text("__trunc__"))
    if whole == UNIT:
        raise TypeError(f"type {class_of(x).error_name} doesn't define __trunc__ method")
    return ints.from_word(whole)
