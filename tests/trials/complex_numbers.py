"""Random operations on complex numbers, with zeros of both signs, infinities and NaNs among their parts."""

import cmath
import operator
from random import choice, randint, random, seed

EDGES = [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 1e308, -1e308, 5e-324, 1e16, 710.0, cmath.inf, -cmath.inf, cmath.nan]
OPERATORS = [
    operator.add,
    operator.sub,
    operator.mul,
    operator.truediv,
    operator.pow,
    operator.eq,
    operator.lt,
    complex,
]
FUNCTIONS = [abs, bool, operator.neg, operator.pos, complex, float, cmath.exp, cmath.phase, cmath.polar, cmath.sqrt]
FUNCTIONS += [cmath.log, cmath.log10, cmath.sin, cmath.acos, cmath.atanh, cmath.isnan, cmath.isinf, cmath.isfinite]


def real():
    return choice(EDGES) if random() < 0.4 else (random() - 0.5) * 10 ** randint(-2, 3)


def cases(a, b):
    yield choice(OPERATORS), a, b
    yield choice(OPERATORS), b, a
    yield operator.pow, a, randint(-3, 12)
    yield choice(FUNCTIONS), a
    yield choice(FUNCTIONS), b
    yield choice([cmath.log, cmath.isclose]), a, b
    yield cmath.rect, a.real, a.imag
    yield complex, repr(a)
    yield format, a, choice(["", ".2f", ">20.3g", "+e", ",.1f", "n", "010", "d"])
    yield (bool if cmath.isnan(a) else hash), a


seed(3)
for _ in range(1500):
    other = complex(real(), real()) if random() < 0.6 else choice([real(), randint(-3, 3), True, 10**400, "1", None])
    for function, *arguments in cases(complex(real(), real()), other):
        try:
            outcome = repr(function(*arguments))
        except (ArithmeticError, TypeError, ValueError) as error:
            outcome = type(error).__name__
        print(arguments, outcome)
