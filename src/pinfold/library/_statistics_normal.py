"""`statistics.NormalDist`."""

import random
from math import erfc, exp, hypot, sqrt, tau
from statistics import StatisticsError, mean, stdev
from typing import Any

from pinfold.library.native import ask_host


class NormalDist:
    __slots__ = ("_mu", "_sigma")

    def __init__(self, mu: Any = 0.0, sigma: Any = 1.0) -> None:
        if sigma < 0.0:
            raise StatisticsError("sigma must be non-negative")
        self._mu, self._sigma = float(mu), float(sigma)

    @classmethod
    def from_samples(cls, data: Any) -> Any:
        data = list(data)
        spread = stdev(data)
        return cls(float(mean(data)), float(spread))

    mean = median = mode = property(lambda self: self._mu)
    stdev = property(lambda self: self._sigma)
    variance = property(lambda self: self._sigma * self._sigma)

    def _spread(self, method: str) -> float:
        if not self._sigma:
            raise StatisticsError(f"{method}() not defined when sigma is zero")
        return self._sigma

    def zscore(self, x: float) -> float:
        return (x - self._mu) / self._spread("zscore")

    def pdf(self, x: float) -> float:
        score = (x - self._mu) / self._spread("pdf")
        return exp(-0.5 * score * score) / (sqrt(tau) * self._sigma)

    def cdf(self, x: float) -> float:
        return 0.5 * erfc((self._mu - x) / (self._spread("cdf") * sqrt(2.0)))

    def inv_cdf(self, p: float) -> Any:
        if p <= 0.0 or p >= 1.0:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return ask_host("statistics.inv_cdf", self._mu, self._sigma, float(p))

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        draw = random.random if seed is None else random.Random(seed).random
        return [self.inv_cdf(draw()) for _ in range(n)]

    def overlap(self, other: Any) -> Any:
        if not isinstance(other, NormalDist):
            raise TypeError("Expected another NormalDist instance")
        return ask_host("statistics.overlap", self._mu, self._spread("overlap"), other._mu, other._spread("overlap"))

    def __add__(self, other: Any) -> Any:
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -(self - other)

    def __mul__(self, factor: float) -> Any:
        return NormalDist(self._mu * factor, self._sigma * abs(factor))

    def __truediv__(self, divisor: float) -> Any:
        return NormalDist(self._mu / divisor, self._sigma / abs(divisor))

    __radd__, __rmul__ = __add__, __mul__

    def __pos__(self) -> Any:
        return NormalDist(self._mu, self._sigma)

    def __neg__(self) -> Any:
        return NormalDist(-self._mu, self._sigma)

    def __eq__(self, other: Any) -> Any:
        return (self._mu, self._sigma) == (other._mu, other._sigma) if isinstance(other, NormalDist) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._mu, self._sigma))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"
