"""`statistics.kde` and `kde_random`. Each formula rounds as CPython's does."""

from bisect import bisect_left, bisect_right
from math import atan, cos, cosh, erfc, exp, pi, sin, sqrt, sumprod
from random import Random
from statistics import StatisticsError
from typing import Any

from pinfold.library.native import ask_host


def _odd_polynomial(*factors: float) -> Any:
    """The factors are those of the odd powers, from the highest down."""
    powers = range(2 * len(factors) - 1, 0, -2)
    return lambda t: sumprod((*factors, 0.5), (*[t**power for power in powers], 1.0))


# Each kernel's density and its integral.
_UNBOUNDED = {
    "normal": (lambda t: exp(-0.5 * t * t) / sqrt(2 * pi), lambda t: 0.5 * erfc(t / -sqrt(2))),
    "logistic": (lambda t: 0.5 / (1.0 + cosh(t)), lambda t: 1.0 - 1.0 / (exp(t) + 1.0)),
    "sigmoid": (lambda t: 1 / pi / cosh(t), lambda t: 2 / pi * atan(exp(t))),
}
_BOUNDED = {
    "rectangular": (lambda t: 0.5, lambda t: 0.5 * t + 0.5),
    "triangular": (lambda t: 1.0 - abs(t), lambda t: t * t * (0.5 if t < 0.0 else -0.5) + t + 0.5),
    "parabolic": (lambda t: 0.75 * (1.0 - t * t), _odd_polynomial(-1 / 4, 3 / 4)),
    "quartic": (lambda t: 15 / 16 * (1.0 - t * t) ** 2, _odd_polynomial(3 / 16, -5 / 8, 15 / 16)),
    "triweight": (lambda t: 35 / 32 * (1.0 - t * t) ** 3, _odd_polynomial(-5 / 32, 21 / 32, -35 / 32, 35 / 32)),
    "cosine": (lambda t: pi / 4 * cos(pi / 2 * t), lambda t: 0.5 * sin(pi / 2 * t) + 0.5),
}
_SYNONYMS = {"gauss": "normal", "uniform": "rectangular", "epanechnikov": "parabolic", "biweight": "quartic"}


def _checked_kernel(data: Any, h: float, kernel: str) -> str:
    if not len(data):
        raise StatisticsError("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        raise TypeError("Data sequence must contain ints or floats")
    if h <= 0.0:
        raise StatisticsError(f"Bandwidth h must be positive, not {h=!r}")
    name = _SYNONYMS.get(kernel, kernel)
    if name not in _UNBOUNDED and name not in _BOUNDED:
        raise StatisticsError(f"Unknown kernel name: {kernel!r}")
    return name


def kde_random(data: Any, h: float, kernel: str = "normal", *, seed: Any = None) -> Any:
    name, source = _checked_kernel(data, h, kernel), Random(seed)
    return lambda: source.choice(data) + h * ask_host("statistics.kernel_quantile", name, source.random())


def kde(data: Any, h: float, kernel: str = "normal", *, cumulative: bool = False) -> Any:
    name = _checked_kernel(data, h, kernel)
    weight: Any = (_UNBOUNDED | _BOUNDED)[name][bool(cumulative)]
    ordered = sorted(data) if name in _BOUNDED else []

    def estimate(x: float) -> Any:
        near, below = data, 0
        if name in _BOUNDED:
            if len(ordered) != len(data):  # The data may grow between calls.
                ordered[:] = sorted(data)
            below = bisect_left(ordered, x - h)
            near = ordered[below : bisect_right(ordered, x + h)]
        weights = [weight((x - point) / h) for point in near]
        return sum(weights, below) / len(data) if cumulative else sum(weights) / (len(data) * h)

    return estimate
