"""The functions of `math` that take floats, with CPython's errors for the domain and the range."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    bits,
    box,
    builtin,
    copysign,
    fabs,
    fma,
    inline,
    leading_zeros,
    likely,
    sqrt,
    text,
    trunc,
    unlikely,
)
from pinfold.runtime import bigint, bridge, floats, ints, libm, limits
from pinfold.runtime.arguments import to_clamped_index, to_exact, to_float
from pinfold.runtime.floats import INFINITY, SMALLEST_NORMAL, is_finite
from pinfold.runtime.layouts import Str, Tuple
from pinfold.runtime.tuples import pair
from pinfold.runtime.words import as_float, is_int, unwrap
from pinfold.values.word import NONE, UNIT, Word, is_number

PI = 3.141592653589793
EXPONENT_RANGE = 4000  # scaling by more bits than this takes any float out of range


def _raise_domain_error() -> NoReturn:
    raise ValueError("math domain error")


def _reject(x: float, wanted: Str) -> NoReturn:
    """The message is free, so that these functions cost bounded code the same whether they fail or not."""
    fuel = limits.suspend_fuel()
    try:
        raise ValueError(f"expected {wanted}, got {box(x)!r}")
    finally:
        limits.resume_fuel(fuel)


@inline
def _in_domain(result: float, x: float, wanted: Str) -> float:
    """For a function that cannot overflow, and that says what it takes."""
    if unlikely(not is_finite(result)) and (x == x if result != result else is_finite(x)):
        _reject(x, wanted)
    return result


def _raise_range_error() -> NoReturn:
    raise OverflowError("math range error")


@inline
def _checked(result: float, x: float, y: float, can_overflow: bool) -> float:
    """An infinity or a NaN is an error, unless the arguments account for it."""
    if unlikely(not is_finite(result)):
        _check_special(result, x, y, can_overflow)
    return result


def _check_special(result: float, x: float, y: float, can_overflow: bool) -> None:
    if result != result:
        if x == x and y == y:
            _raise_domain_error()
    elif is_finite(x) and is_finite(y):
        if can_overflow:
            _raise_range_error()
        _raise_domain_error()


@builtin("math.sin")
@inline
def sin(x: float, /) -> float:
    return _in_domain(libm.sin(x), x, text("a finite input"))


@builtin("math.cos")
@inline
def cos(x: float, /) -> float:
    return _in_domain(libm.cos(x), x, text("a finite input"))


@builtin("math.tan")
@inline
def tan(x: float, /) -> float:
    return _in_domain(libm.tan(x), x, text("a finite input"))


@builtin("math.asin")
@inline
def asin(x: float, /) -> float:
    return _in_domain(libm.asin(x), x, text("a number in range from -1 up to 1"))


@builtin("math.acos")
@inline
def acos(x: float, /) -> float:
    return _in_domain(libm.acos(x), x, text("a number in range from -1 up to 1"))


@builtin("math.atan")
@inline
def atan(x: float, /) -> float:
    return libm.atan(x)


@builtin("math.sinh")
@inline
def sinh(x: float, /) -> float:
    return _checked(libm.sinh(x), x, x, True)


@builtin("math.cosh")
@inline
def cosh(x: float, /) -> float:
    return _checked(libm.cosh(x), x, x, True)


@builtin("math.tanh")
@inline
def tanh(x: float, /) -> float:
    return libm.tanh(x)


@builtin("math.asinh")
@inline
def asinh(x: float, /) -> float:
    return libm.asinh(x)


@builtin("math.acosh")
@inline
def acosh(x: float, /) -> float:
    return _in_domain(libm.acosh(x), x, text("argument value not less than 1"))


@builtin("math.atanh")
@inline
def atanh(x: float, /) -> float:
    return _in_domain(libm.atanh(x), x, text("a number between -1 and 1"))


@builtin("math.exp")
@inline
def exp(x: float, /) -> float:
    return _checked(libm.exp(x), x, x, True)


@builtin("math.exp2")
@inline
def exp2(x: float, /) -> float:
    return _checked(libm.exp2(x), x, x, True)


@builtin("math.expm1")
@inline
def expm1(x: float, /) -> float:
    return _checked(libm.expm1(x), x, x, True)


@builtin("math.log1p")
@inline
def log1p(x: float, /) -> float:
    return _in_domain(libm.log1p(x), x, text("argument value > -1"))


@builtin("math.cbrt")
@inline
def cbrt(x: float, /) -> float:
    return libm.cbrt(x)


@builtin("math.erf")
@inline
def erf(x: float, /) -> float:
    return libm.erf(x)


@builtin("math.erfc")
@inline
def erfc(x: float, /) -> float:
    return libm.erfc(x)


@builtin("math.atan2")
@inline
def atan2(y: float, x: float, /) -> float:
    return libm.atan2(y, x)


@builtin("math.sqrt")
@inline
def square_root(x: float, /) -> float:
    if unlikely(x < 0.0):
        _reject(x, text("a nonnegative input"))
    return sqrt(x)


@builtin("math.pow")
def power(x: float, y: float, /) -> float:
    return _checked(libm.pow(x, y), x, y, x != 0.0)


@builtin("math.fmod")
def fmod(x: float, y: float, /) -> float:
    return _checked(libm.fmod(x, y), x, y, False)


@builtin("math.remainder")
def remainder(x: float, y: float, /) -> float:
    return _checked(libm.remainder(x, y), x, y, False)


@builtin("math.gamma")
def gamma(x: float, /) -> float:
    """CPython has its own approximation, which differs from the C library's."""
    return as_float(bridge.call1(text("math.gamma"), box(x)))


@builtin("math.lgamma")
def log_gamma(x: float, /) -> float:
    return as_float(bridge.call1(text("math.lgamma"), box(x)))


@inline
def logarithm(x: float, base: int) -> float:
    """A base of zero stands for e."""
    if unlikely(x <= 0.0):
        _reject(x, text("a positive input"))
    return libm.log(x) if base == 0 else libm.log2(x) if base == 2 else libm.log10(x)


@inline
def _logarithm_of(x: Word, base: int) -> float:
    return logarithm(as_float(x), base) if likely(is_number(x)) else _logarithm_of_other(x, base)


def _logarithm_of_other(x: Word, base: int) -> float:
    if not is_int(unwrap(x)):
        return logarithm(to_float(x), base)
    value = ints.from_word(unwrap(x))
    if ints.order(value, ints.small(0)) <= 0:
        raise ValueError("expected a positive input")
    if bigint.bit_length(value) < 1024:
        return logarithm(ints.to_float(value), base)
    fraction, exponent = bigint.leading_part(value), bigint.bit_length(value)
    if fraction == 1.0:
        fraction, exponent = 0.5, exponent + 1
    if exponent == 1024:
        return logarithm(bigint.to_float(value), base)
    return fma(logarithm(2.0, base), float(exponent), logarithm(fraction, base))


@builtin("math.log")
def log(x: Word, base: Word = UNIT, /) -> float:
    natural = _logarithm_of(x, 0)
    return natural if base == UNIT else floats.divide(natural, _logarithm_of_other(base, 0))


@builtin("math.log2")
def log2(x: Word, /) -> float:
    return _logarithm_of(x, 2)


@builtin("math.log10")
def log10(x: Word, /) -> float:
    return _logarithm_of(x, 10)


@builtin("math.degrees")
@inline
def degrees(x: float, /) -> float:
    return x * (180.0 / PI)


@builtin("math.radians")
@inline
def radians(x: float, /) -> float:
    return x * (PI / 180.0)


@builtin("math.fabs")
@inline
def magnitude(x: float, /) -> float:
    return fabs(x)


@builtin("math.copysign")
@inline
def with_sign(x: float, y: float, /) -> float:
    return copysign(x, y)


@builtin("math.isnan")
@inline
def is_nan(x: float, /) -> bool:
    return x != x


@builtin("math.isinf")
@inline
def is_infinite(x: float, /) -> bool:
    return fabs(x) == INFINITY


@builtin("math.isfinite")
@inline
def is_ordinary(x: float, /) -> bool:
    return is_finite(x)


@builtin("math.isnormal")
def is_normal(x: float, /) -> bool:
    return SMALLEST_NORMAL <= fabs(x) < INFINITY


@builtin("math.issubnormal")
def is_subnormal(x: float, /) -> bool:
    return 0.0 < fabs(x) < SMALLEST_NORMAL


@builtin("math.signbit")
def sign_bit(x: float, /) -> bool:
    return floats.is_signed(x)


@builtin("math.fmax")
def greater(x: float, y: float, /) -> float:
    return libm.fmax(x, y)


@builtin("math.fmin")
def lesser(x: float, y: float, /) -> float:
    return libm.fmin(x, y)


@builtin("math.isclose")
def is_close(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0.0 or abs_tol < 0.0:
        raise ValueError("tolerances must be non-negative")
    if a == b or is_infinite(a) or is_infinite(b):
        return a == b
    gap = fabs(b - a)
    return gap <= fabs(rel_tol * b) or gap <= fabs(rel_tol * a) or gap <= abs_tol


@builtin("math.modf", "return tuple(float, float)")
def split(x: float, /) -> Tuple:
    return pair(box(copysign(0.0 if is_infinite(x) else x - trunc(x), x)), box(trunc(x)))


@inline
def binary_exponent(x: float) -> int:
    """The exponent that `frexp` gives for a finite float other than zero."""
    return floats.exponent_of(x) + 64 - leading_zeros(floats.mantissa_of(x))


@builtin("math.frexp", "return tuple(float, int)")
def take_apart(x: float, /) -> Tuple:
    exponent = binary_exponent(x) if is_finite(x) and x != 0.0 else 0
    return pair(box(libm.ldexp(x, -exponent)), box(exponent))


@builtin("math.ldexp")
def put_together(x: float, exponent: Word, /) -> float:
    if not is_int(unwrap(exponent)):
        raise TypeError("Expected an int as second argument to ldexp.")
    return _checked(libm.ldexp(x, max(min(to_clamped_index(exponent), EXPONENT_RANGE), -EXPONENT_RANGE)), x, x, True)


@builtin("math.ulp")
def last_place(x: float, /) -> float:
    return libm.ldexp(1.0, floats.exponent_of(x)) if is_finite(x) else fabs(x)


@inline
def _rank(x: float) -> int:
    """Numbers the floats in order."""
    return -bits(fabs(x)) if floats.is_signed(x) else bits(x)


@builtin("math.nextafter")
def next_after(x: float, y: float, /, *, steps: Word = UNIT) -> float:
    if steps == UNIT or steps == NONE:
        return libm.nextafter(x, y)
    count = to_exact(steps)
    if ints.is_negative(count):
        raise ValueError("steps must be a non-negative integer")
    if count == ints.small(0) or x != x:
        return x
    distance = ints.from_unsigned(max(_rank(x), _rank(y)) - min(_rank(x), _rank(y)))
    if y != y or ints.order(count, distance) >= 0:
        return y
    rank = _rank(x) + (ints.low_bits(count) if y > x else -ints.low_bits(count))
    return copysign(cast(float, abs(rank)), float(rank) if rank else x)


@builtin("math.fma")
def multiply_add(x: float, y: float, z: float, /) -> float:
    result = fma(x, y, z)
    if result != result and x == x and y == y and z == z:
        raise ValueError("invalid operation in fma")
    if is_infinite(result) and is_finite(x) and is_finite(y) and is_finite(z):
        raise OverflowError("overflow in fma")
    return result
