"""`cmath`. Beyond the common cases of a few functions, the host works them out: see `host/complex_numbers.py`."""

import math
from typing import Any

from pinfold.library.native import ask_host, to_complex

pi = math.pi
tau = math.tau
e = math.e
inf = math.inf
nan = math.nan
infj = complex(0.0, inf)
nanj = complex(0.0, nan)


def _real(x: Any) -> float:
    return math.ldexp(x, 0)  # Unlike `float`, this takes no strings.


def _function(name: str) -> Any:
    row = f"cmath.{name}"

    def function(z: Any, /) -> Any:
        return ask_host(row, to_complex(z))

    function.__name__ = name
    return function


log10 = _function("log10")
sin, cos, tan, sinh, cosh, tanh = map(_function, ("sin", "cos", "tan", "sinh", "cosh", "tanh"))
asin, acos, atan, asinh, acosh, atanh = map(_function, ("asin", "acos", "atan", "asinh", "acosh", "atanh"))


def phase(z: Any, /) -> Any:
    """CPython complains where the angle underflows."""
    z = to_complex(z)
    angle = math.atan2(z.imag, z.real)
    return angle if angle or not z.imag else ask_host("cmath.phase", z)


def polar(z: Any, /) -> Any:
    z = to_complex(z)
    return (abs(z), phase(z)) if abs(z.real) + abs(z.imag) < 1e300 else ask_host("cmath.polar", z)


def isfinite(z: Any, /) -> bool:
    z = to_complex(z)
    return math.isfinite(z.real) and math.isfinite(z.imag)


def isinf(z: Any, /) -> bool:
    z = to_complex(z)
    return math.isinf(z.real) or math.isinf(z.imag)


def isnan(z: Any, /) -> bool:
    z = to_complex(z)
    return math.isnan(z.real) or math.isnan(z.imag)


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> Any:
    return ask_host("complex.apply", "isclose", to_complex(a), to_complex(b), _real(rel_tol), _real(abs_tol))
