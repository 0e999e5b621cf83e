"""Float arithmetic, where Python differs from the processor."""

from typing import cast

from pinfold.dialect.vocabulary import (
    Exact,
    bits,
    builtin,
    builtin_class,
    cold,
    copysign,
    fabs,
    floor,
    fma,
    inline,
    likely,
    literal,
    text,
    unlikely,
    words,
)
from pinfold.runtime import bigint, ints, libm
from pinfold.runtime.comparing import UNORDERED, order_of_ints
from pinfold.runtime.exceptions import raise_parts
from pinfold.runtime.limits import refuse
from pinfold.runtime.words import as_float, as_short, is_object
from pinfold.values.word import Word, is_number

INFINITY = 1e999
NAN = INFINITY * 0
SMALLEST_NORMAL = 2.0**-1022


@inline
def is_finite(value: float) -> bool:
    return fabs(value) < INFINITY


@inline
def divide(left: float, right: float) -> float:
    if unlikely(right == 0.0):
        ints.raise_division_by_zero()
    return left / right


def modulo(left: float, right: float) -> float:
    if right == 0.0:
        ints.raise_division_by_zero()
    remainder = libm.fmod(left, right)
    if remainder == 0.0:
        return copysign(0.0, right)
    return remainder + right if (remainder < 0.0) != (right < 0.0) else remainder


def floor_divide(left: float, right: float) -> float:
    if right == 0.0:
        ints.raise_division_by_zero()
    remainder = libm.fmod(left, right)
    quotient = (left - remainder) / right
    if remainder != 0.0 and (remainder < 0.0) != (right < 0.0):
        quotient -= 1.0
    if quotient == 0.0:
        return copysign(0.0, left / right)
    whole = floor(quotient)
    return whole + 1.0 if quotient - whole > 0.5 else whole


def power(base: float, exponent: float) -> float:
    """Only bounded code asks this for a power that is complex."""
    result = libm.pow(base, exponent)
    if is_finite(result) or not (is_finite(base) and is_finite(exponent)):
        return result
    if base == 0.0:
        raise ZeroDivisionError("zero to a negative power")
    if result != result:
        refuse(text("bounded code does not support a power of floats that gives a complex number"))
    raise_parts(builtin_class("OverflowError"), words(literal(34), literal("Numerical result out of range")), 2)


@inline
def square(value: float) -> float:
    """`value ** 2`. The C library's `pow` errs by under 0.55 of a unit, so only near a tie can a product differ."""
    product = value * value
    nearly_half_a_unit = cast(float, bits(product) & 0x7FF << 52) * (0.9 / (1 << 53))
    if likely(1e-280 < product < 1e280 and fabs(fma(value, value, -product)) < nearly_half_a_unit):
        return product
    return power(value, 2.0)


@inline
def order(left: float, right: float) -> int:
    if left == right:
        return 0
    return -1 if left < right else 1 if left > right else UNORDERED


def order_with_int(left: Exact, right: float) -> int:
    """Compares exactly, without rounding the int."""
    if not is_finite(right):
        return order(0.0, right)
    if not ints.is_small(left):
        return bigint.order_with_float(left, right)
    rounded = float(ints.untag(left))
    return order_of_ints(ints.untag(left), int(right)) if rounded == right else order(rounded, right)


@inline
def is_signed(value: float) -> bool:
    return bits(value) < 0


@inline
def mantissa_of(value: float) -> int:
    """A finite float's magnitude is `mantissa_of(value) * 2 ** exponent_of(value)`."""
    return bits(value) & (1 << 52) - 1 | int(bits(value) & 0x7FF << 52 != 0) << 52


@inline
def exponent_of(value: float) -> int:
    return max(bits(value) >> 52 & 0x7FF, 1) - 1075


@inline
def power_of_two(exponent: int) -> float:
    """For an exponent from -1022 to 1023."""
    return cast(float, exponent + 1023 << 52)


@builtin("float.__int__")
@builtin("float.__trunc__")
@inline
def to_int(self: float, /) -> Exact:
    return ints.small(int(self)) if likely(fabs(self) < float(1 << 62)) else _to_big_int(self)


@cold
def _to_big_int(value: float) -> Exact:
    if value != value:
        raise ValueError("cannot convert float NaN to integer")
    if not is_finite(value):
        raise OverflowError("cannot convert float infinity to integer")
    return bigint.from_float(value)


@inline
def from_real(word: Word) -> float:
    """The value of a float, an int or a bool."""
    if likely(is_number(word)):
        return as_float(word)
    return _from_big(word) if unlikely(is_object(word)) else float(as_short(word))


@inline
def from_short_or_float(word: Word) -> float:
    return as_float(word) if likely(is_number(word)) else float(as_short(word))


@cold
def _from_big(word: Word) -> float:
    return ints.to_float(ints.from_word(word))
