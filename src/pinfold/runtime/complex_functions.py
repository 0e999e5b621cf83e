"""The commonest functions of `cmath`. The host takes over near the ends of the floats' range."""

from pinfold.dialect.vocabulary import box, builtin, copysign, fabs, sqrt, text, unbox, words
from pinfold.runtime import bridge, floats, libm
from pinfold.runtime.complex_methods import to_complex
from pinfold.runtime.complexes import new_complex
from pinfold.runtime.floats import is_finite
from pinfold.runtime.layouts import Complex
from pinfold.values.word import UNIT, Word

LARGEST_PLAIN_EXPONENT = 700.0


@builtin("cmath.sqrt")
def square_root(number: Word, /) -> Word:
    z = unbox(to_complex(number), Complex)
    x, y = fabs(z.real) / 8.0, fabs(z.imag)
    if not 1e-300 < x + y < floats.INFINITY:
        return bridge.call1(text("cmath.sqrt"), box(z))
    larger = 2.0 * sqrt(x + libm.hypot(x, y / 8.0))
    smaller = y / (2.0 * larger)
    if z.real >= 0.0:
        return new_complex(larger, copysign(smaller, z.imag))
    return new_complex(smaller, copysign(larger, z.imag))


@builtin("cmath.exp")
def exponential(number: Word, /) -> Word:
    z = unbox(to_complex(number), Complex)
    if fabs(z.real) < LARGEST_PLAIN_EXPONENT and is_finite(z.imag):
        return from_polar(libm.exp(z.real), z.imag)
    return bridge.call1(text("cmath.exp"), box(z))


@builtin("cmath.log")
def logarithm(number: Word, base: Word = UNIT, /) -> Word:
    z = to_complex(number)
    return bridge.call(text("cmath.log"), words(z, z if base == UNIT else to_complex(base)), 1 + int(base != UNIT))


@builtin("cmath.rect")
def from_polar(r: float, phi: float, /) -> Word:
    if is_finite(r) and is_finite(phi):
        return new_complex(r * libm.cos(phi), r * libm.sin(phi))
    return bridge.call(text("cmath.rect"), words(box(r), box(phi)), 2)
