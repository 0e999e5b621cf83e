"""The bridge's rows for `complex` and `cmath`."""

import cmath
import operator
import warnings
from collections.abc import Callable

from pinfold.host.format_specs import format_without_locale, sizes_in


def _construct(*parts: complex) -> complex:
    """CPython warns of a part that is itself complex."""
    with warnings.catch_warnings(action="ignore"):
        return complex(*parts)


OF_CMATH = "acos acosh asin asinh atan atanh cos cosh exp log log10 phase polar rect sin sinh sqrt tan tanh"
_FUNCTIONS: dict[str, Callable[..., object]] = {
    **{name: getattr(operator, name) for name in ("mul", "truediv", "pow")},
    "isclose": lambda a, b, relative, absolute: cmath.isclose(a, b, rel_tol=relative, abs_tol=absolute),
    "parse": complex,
    "construct": _construct,
    "format": format_without_locale,
}


def apply(name: str, *operands: object) -> object:
    return _FUNCTIONS[name](*operands)


def estimate(name: str, *operands: object) -> tuple[int, int]:
    size = sum(sizes_in(x) if name == "format" else len(x) for x in operands if isinstance(x, str))
    return 1000 + 20 * size, 16 * size
