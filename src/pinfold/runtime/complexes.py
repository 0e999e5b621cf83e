"""The arithmetic of `complex`. A real operand has no imaginary part, not even a zero.

The host works out the rare cases: NaN results, from which CPython recovers infinities, and general powers.
"""

from pinfold.dialect.vocabulary import box, builtin, fabs, holds, inline, likely, new, text, unbox, words
from pinfold.runtime import bridge, floats, libm
from pinfold.runtime.arguments import to_float
from pinfold.runtime.floats import is_finite
from pinfold.runtime.layouts import Complex, Str
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.words import as_short, is_real, is_short, unwrap
from pinfold.values.word import NONE, Word

LARGEST_PLAIN_POWER = 100


@inline
def new_complex(real: float, imag: float) -> Word:
    made = new(Complex)
    made.real, made.imag = real, imag
    return box(made)


@builtin("_native.imaginary", "return complex")
def imaginary(imag: float, /) -> Word:
    return new_complex(0.0, imag)


def by_host(name: Str, left: Word, right: Word) -> Word:
    return bridge.call(text("complex.apply"), words(box(name), left, right), 3)


@inline
def _checked(real: float, imag: float, name: Str, left: Word, right: Word) -> Word:
    return new_complex(real, imag) if likely(real == real or imag == imag) else by_host(name, left, right)


@builtin("complex.__add__")
@builtin("complex.__radd__")
def add(self: Complex, other: Word, /) -> Word:
    other = unwrap(other)
    if holds(other, Complex):
        return new_complex(self.real + unbox(other, Complex).real, self.imag + unbox(other, Complex).imag)
    return new_complex(self.real + to_float(other), self.imag) if is_real(other) else NOT_IMPLEMENTED


@builtin("complex.__sub__")
def subtract(self: Complex, other: Word, /) -> Word:
    other = unwrap(other)
    if holds(other, Complex):
        return new_complex(self.real - unbox(other, Complex).real, self.imag - unbox(other, Complex).imag)
    return new_complex(self.real - to_float(other), self.imag) if is_real(other) else NOT_IMPLEMENTED


@builtin("complex.__rsub__")
def subtract_from(self: Complex, other: Word, /) -> Word:
    other = unwrap(other)
    if holds(other, Complex):
        return subtract(unbox(other, Complex), box(self))
    return new_complex(to_float(other) - self.real, -self.imag) if is_real(other) else NOT_IMPLEMENTED


@builtin("complex.__mul__")
@builtin("complex.__rmul__")
def multiply(self: Complex, other: Word, /) -> Word:
    other, a, b = unwrap(other), self.real, self.imag
    if holds(other, Complex):
        c, d = unbox(other, Complex).real, unbox(other, Complex).imag
        return _checked(a * c - b * d, a * d + b * c, text("mul"), box(self), other)
    return new_complex(a * to_float(other), b * to_float(other)) if is_real(other) else NOT_IMPLEMENTED


@builtin("complex.__truediv__")
def divide(self: Complex, other: Word, /) -> Word:
    other = unwrap(other)
    if holds(other, Complex):
        return _quotient(self.real, self.imag, box(self), unbox(other, Complex))
    if not is_real(other):
        return NOT_IMPLEMENTED
    return new_complex(floats.divide(self.real, to_float(other)), self.imag / to_float(other))


@builtin("complex.__rtruediv__")
def divide_into(self: Complex, other: Word, /) -> Word:
    other = unwrap(other)
    if holds(other, Complex):
        return divide(unbox(other, Complex), box(self))
    if not is_real(other):
        return NOT_IMPLEMENTED
    a = to_float(other)
    # An imaginary zero could change only the sign of a zero in the result.
    result = _quotient(a, 0.0, other, self)
    has_zero = unbox(result, Complex).real == 0.0 or unbox(result, Complex).imag == 0.0
    return by_host(text("truediv"), other, box(self)) if has_zero else result


def _quotient(a: float, b: float, dividend: Word, divisor: Complex) -> Word:
    """Smith's method, which scales by the larger part of the divisor."""
    c, d = divisor.real, divisor.imag
    if fabs(c) >= fabs(d):
        ratio = floats.divide(d, c)
        real, imag, scale = a + b * ratio, b - a * ratio, c + d * ratio
    else:
        ratio = c / d
        real, imag, scale = a * ratio + b, b * ratio - a, c * ratio + d
    return _checked(real / scale, imag / scale, text("truediv"), dividend, box(divisor))


@inline
def is_number_like(plain: Word) -> bool:
    return holds(plain, Complex) or is_real(plain)


@builtin("complex.__pow__")
def power(self: Complex, other: Word, mod: Word = NONE, /) -> Word:
    other = unwrap(other)
    if not is_number_like(other):
        return NOT_IMPLEMENTED
    if mod != NONE:
        raise ValueError("complex modulo")
    if is_short(other) and 0 < as_short(other) <= LARGEST_PLAIN_POWER:
        a, b, c, d, remaining = 1.0, 0.0, self.real, self.imag, as_short(other)
        while remaining:
            if remaining & 1:
                a, b = a * c - b * d, a * d + b * c
            c, d, remaining = c * c - d * d, c * d + d * c, remaining >> 1
        if is_finite(a) and is_finite(b):
            return new_complex(a, b)
    return by_host(text("pow"), box(self), other)


@builtin("complex.__rpow__")
def power_of(self: Complex, other: Word, /) -> Word:
    return by_host(text("pow"), unwrap(other), box(self)) if is_number_like(unwrap(other)) else NOT_IMPLEMENTED


@builtin("complex.__neg__", "return complex")
def negate(self: Complex, /) -> Word:
    return new_complex(-self.real, -self.imag)


@builtin("complex.conjugate", "return complex")
def conjugate(self: Complex, /) -> Word:
    return new_complex(self.real, -self.imag)


@builtin("complex.__abs__")
def magnitude(self: Complex, /) -> float:
    """CPython uses the C library's `hypot` here, which may differ from `math.hypot`."""
    result = libm.hypot(self.real, self.imag)
    if not is_finite(result) and is_finite(self.real) and is_finite(self.imag):
        raise OverflowError("absolute value too large")
    return result
