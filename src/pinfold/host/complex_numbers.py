"""The bridge's rows for `complex` and `cmath`. A tuple is a complex number's plain form, in both directions."""

import cmath
import operator
from collections.abc import Callable
from typing import Any

from pinfold.host.format_specs import format_without_locale, sizes_in
from pinfold.host.value_types import from_plain, to_plain

_OF_CMATH = "acos acosh asin asinh atan atanh cos cosh exp log log10 phase polar rect sin sinh sqrt tan tanh"
_FUNCTIONS: dict[str, Callable[..., object]] = {
    **{name: getattr(cmath, name) for name in _OF_CMATH.split()},
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "pow")},
    "isclose": lambda a, b, relative, absolute: cmath.isclose(a, b, rel_tol=relative, abs_tol=absolute),
    "parse": complex,
    "format": format_without_locale,
}


def apply(name: str, *operands: Any) -> object:
    result = _FUNCTIONS[name](*(from_plain("complex", x) if isinstance(x, tuple) else x for x in operands))
    return to_plain("complex", result) if isinstance(result, complex) else result


def estimate(name: str, *operands: Any) -> tuple[int, int]:
    size = sum(sizes_in(x) if name == "format" else len(x) for x in operands if isinstance(x, str))
    return 1000 + 20 * size, 16 * size
