"""`cmath`. Beyond the common cases of a few functions, the host works them out: see `host/complex_numbers.py`."""

import math
from typing import Any

from pinfold.library.native import ask_host

pi = math.pi
tau = math.tau
e = math.e
inf = math.inf
nan = math.nan
infj = complex(0.0, inf)
nanj = complex(0.0, nan)

_LARGEST_PLAIN_EXPONENT = 700.0


def _parts(z: Any) -> Any:
    if not isinstance(z, complex):
        z = complex(z) if hasattr(type(z), "__complex__") else complex(_real(z), 0.0)
    return z._plain_()


def _real(x: Any) -> float:
    return math.ldexp(x, 0)  # Unlike `float`, this takes no strings.


def _by_host(name: str, *operands: Any) -> complex:
    return complex(*ask_host("complex.apply", name, *operands))


def _function(name: str) -> Any:
    def function(z: Any, /) -> complex:
        return _by_host(name, _parts(z))

    function.__name__ = name
    return function


sqrt, log10 = map(_function, ("sqrt", "log10"))
sin, cos, tan, sinh, cosh, tanh = map(_function, ("sin", "cos", "tan", "sinh", "cosh", "tanh"))
asin, acos, atan, asinh, acosh, atanh = map(_function, ("asin", "acos", "atan", "asinh", "acosh", "atanh"))


def exp(z: Any, /) -> complex:
    x, y = parts = _parts(z)
    if abs(x) < _LARGEST_PLAIN_EXPONENT and math.isfinite(y):
        return rect(math.exp(x), y)
    return _by_host("exp", parts)


def log(z: Any, /, *base: Any) -> complex:
    return _by_host("log", _parts(z), *map(_parts, base))


def phase(z: Any, /) -> Any:
    """CPython complains where the angle underflows."""
    x, y = parts = _parts(z)
    angle = math.atan2(y, x)
    return angle if angle or not y else ask_host("complex.apply", "phase", parts)


def polar(z: Any, /) -> Any:
    return ask_host("complex.apply", "polar", _parts(z))


def rect(r: Any, phi: Any, /) -> complex:
    r, phi = _real(r), _real(phi)
    if math.isfinite(r) and math.isfinite(phi):
        return complex(r * math.cos(phi), r * math.sin(phi))
    return _by_host("rect", r, phi)


def isfinite(z: Any, /) -> bool:
    return all(map(math.isfinite, _parts(z)))


def isinf(z: Any, /) -> bool:
    return any(map(math.isinf, _parts(z)))


def isnan(z: Any, /) -> bool:
    return any(map(math.isnan, _parts(z)))


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> Any:
    return ask_host("complex.apply", "isclose", _parts(a), _parts(b), _real(rel_tol), _real(abs_tol))
