"""`random`. For a given seed, each method draws the same numbers as CPython's, in the same order."""

from itertools import accumulate
from math import acos, ceil, cos, e, exp, floor, isfinite, lgamma, log, log2, pi, sin, sqrt, tau
from typing import Any

from pinfold.library.native import (
    new_twister,
    random_below,
    random_bits,
    random_fraction,
    random_from_to,
    random_in_range,
    refuse,
    restore_twister,
    seed_twister,
    shared_twister,
    twister_state,
)

_STATE_VERSION = 3


class Random:
    __sealed__ = True

    def __init__(self, x: Any = None) -> None:
        self._twister = new_twister()
        self.seed(x)

    def __init_subclass__(cls) -> None:
        if cls.random is not Random.random or cls.getrandbits is not Random.getrandbits:
            refuse("pinfold does not support a subclass of Random with a generator of its own")

    def seed(self, a: Any = None, version: int = 2) -> None:
        if version != 2 and isinstance(a, (str, bytes)):
            refuse("pinfold does not support the old way of seeding from text")
        seed_twister(self._twister, a)
        self.gauss_next: float | None = None

    def getstate(self) -> Any:
        return _STATE_VERSION, twister_state(self._twister), self.gauss_next

    def setstate(self, state: Any) -> None:
        if state[0] != _STATE_VERSION:
            raise ValueError(f"state with version {state[0]} passed to Random.setstate() of version {_STATE_VERSION}")
        _, words, self.gauss_next = state
        restore_twister(self._twister, words)

    def __copy__(self) -> Random:
        twin = type(self)()
        twin.setstate(self.getstate())
        return twin

    def __deepcopy__(self, memo: Any) -> Random:
        return self.__copy__()

    def random(self) -> Any:
        return random_fraction(self._twister)

    def getrandbits(self, k: int, /) -> Any:
        return random_bits(self._twister, k)

    def randbytes(self, n: int) -> Any:
        return random_bits(self._twister, 8 * n).to_bytes(n, "little")

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        return random_in_range(self._twister, start, stop, step)

    def randint(self, a: int, b: int) -> Any:
        return random_from_to(self._twister, a, b)

    def choice(self, seq: Any) -> Any:
        size = len(seq)
        if not size:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[random_below(self._twister, size)]

    def shuffle(self, x: Any) -> None:
        twister = self._twister
        for last in range(len(x) - 1, 0, -1):
            other = random_below(twister, last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Any, k: int, *, counts: Any = None) -> Any:
        if isinstance(population, (set, frozenset, dict)) or not hasattr(population, "__getitem__"):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        size = len(population)
        if counts is None:
            return [population[place] for place in _distinct_places(self._twister, size, k)]
        totals = [*accumulate(counts)]
        if len(totals) != size:
            raise ValueError("The number of counts does not match the population")
        total = totals[-1] if totals else 0
        if not isinstance(total, int):
            raise TypeError("Counts must be integers")
        if total < 0:
            raise ValueError("Counts must be non-negative")
        return [population[_place_among(totals, place)] for place in _distinct_places(self._twister, total, k)]

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
        twister, size = self._twister, len(population)
        if weights is None and cum_weights is None:
            return [population[floor(random_fraction(twister) * size)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if isinstance(weights, int):
            raise TypeError(f"The number of choices must be a keyword argument: k={weights!r}")
        totals = [*accumulate(weights)] if cum_weights is None else cum_weights
        if len(totals) != size:
            raise ValueError("The number of weights does not match the population")
        total = totals[-1] + 0.0
        if total <= 0.0:
            raise ValueError("Total of weights must be greater than zero")
        if not isfinite(total):
            raise ValueError("Total of weights must be finite")
        return [population[_place_among(totals, random_fraction(twister) * total)] for _ in range(k)]

    def uniform(self, a: float, b: float) -> Any:
        return a + (b - a) * random_fraction(self._twister)

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        drawn = self.random()
        if mode is not None and low == high:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if drawn > peak:
            return high + (low - high) * sqrt((1.0 - drawn) * (1.0 - peak))
        return low + (high - low) * sqrt(drawn * peak)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """The Box-Muller transform gives two values at a time, so one is kept for the next call."""
        deviation, self.gauss_next = self.gauss_next, None
        if deviation is None:
            angle = random_fraction(self._twister) * tau
            radius = sqrt(-2.0 * log(1.0 - random_fraction(self._twister)))
            deviation, self.gauss_next = cos(angle) * radius, sin(angle) * radius
        return mu + float(deviation) * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> Any:
        """Kinderman and Monahan's ratio of uniform deviates."""
        spread = 4 * exp(-0.5) / sqrt(2.0)
        while True:
            across, up = self.random() - 0.5, 1.0 - self.random()
            deviation = spread * across / up
            if deviation * deviation / 4.0 <= -log(up):
                return mu + deviation * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1.0 - random_fraction(self._twister)) / lambd

    def paretovariate(self, alpha: float) -> Any:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> Any:
        return alpha * (-log(1.0 - self.random())) ** (1.0 / beta)

    def gammavariate(self, alpha: float, beta: float) -> Any:
        if alpha <= 0.0 or beta <= 0.0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1.0:
            return self.expovariate() * beta
        return (self._peaked_gamma(alpha) if alpha > 1.0 else self._falling_gamma(alpha)) * beta

    def _peaked_gamma(self, shape: float) -> float:
        """Cheng's rejection method."""
        width = sqrt(2.0 * shape - 1.0)
        while True:
            first = self.random()
            if 1e-7 < first < 0.9999999:
                area = first * first * (1.0 - self.random())
                offset = log(first / (1.0 - first)) / width
                value = shape * exp(offset)
                bound = shape - log(4.0) + (shape + width) * offset - value
                if bound + (1.0 + log(4.5)) - 4.5 * area >= 0.0 or bound >= log(area):
                    return value

    def _falling_gamma(self, shape: float) -> Any:
        """Ahrens and Dieter's rejection method."""
        span = (e + shape) / e
        while True:
            point = span * self.random()
            value = point ** (1.0 / shape) if point <= 1.0 else -log((span - point) / shape)
            if self.random() <= (exp(-value) if point <= 1.0 else value ** (shape - 1.0)):
                return value

    def vonmisesvariate(self, mu: float, kappa: float) -> Any:
        """Best and Fisher's rejection method."""
        if kappa <= 1e-6:
            return tau * self.random()
        half = 0.5 / kappa
        centre = half + sqrt(1.0 + half * half)
        while True:
            cosine = cos(pi * self.random())
            ratio, drawn = cosine / (centre + cosine), self.random()
            if drawn < 1.0 - ratio * ratio or drawn <= (1.0 - ratio) * exp(ratio):
                break
        turn = acos((1.0 / centre + cosine) / (1.0 + 1.0 / centre * cosine))
        return (mu + turn if self.random() > 0.5 else mu - turn) % tau

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> Any:
        if n < 0:
            raise ValueError("n must be non-negative")
        if p < 0.0 or p > 1.0:
            raise ValueError("p must be in the range 0.0 <= p <= 1.0")
        if p == 0.0 or p == 1.0:
            return n if p else 0
        if n == 1:
            return int(self.random() < p)
        if p > 0.5:
            return n - self.binomialvariate(n, 1.0 - p)
        return self._few_successes(n, log2(1.0 - p)) if n * p < 10.0 else self._many_successes(n, p)

    def _few_successes(self, trials: int, log_failure: float) -> int:
        """Devroye's method, which leaps from one success to the next."""
        successes = 0
        while log_failure:
            if drawn := self.random():
                trials -= floor(log2(drawn) / log_failure) + 1
                if trials < 0:
                    break
                successes += 1
        return successes

    def _many_successes(self, n: int, p: float) -> Any:
        """Hörmann's transformed rejection with squeeze."""
        spread, mode = sqrt(n * p * (1.0 - p)), floor((n + 1) * p)
        slope = 1.15 + 2.53 * spread
        tails = -0.0873 + 0.0248 * slope + 0.01 * p
        while True:
            offset = self.random() - 0.5
            margin = 0.5 - abs(offset)
            if not margin or not 0 <= (count := floor((2.0 * tails / margin + slope) * offset + (n * p + 0.5))) <= n:
                continue
            height = self.random()
            if margin >= 0.07 and height <= 0.92 - 4.2 / slope:
                return count
            height *= (2.83 + 5.1 / slope) * spread / (tails / (margin * margin) + slope)
            ways = lgamma(mode + 1) + lgamma(n - mode + 1) - lgamma(count + 1) - lgamma(n - count + 1)
            if log(height) <= ways + (count - mode) * log(p / (1.0 - p)):
                return count

    def betavariate(self, alpha: float, beta: float) -> Any:
        part = self.gammavariate(alpha, 1.0)
        return part / (part + self.gammavariate(beta, 1.0)) if part else 0.0


def _distinct_places(twister: Any, size: int, count: int) -> list[int]:
    """Draws from a shrinking pool where that is smaller than a set of the places taken would be."""
    if not 0 <= count <= size:
        raise ValueError("Sample larger than population or is negative")
    places = [0] * count
    if size <= 21 + (4 ** ceil(log(3 * count, 4)) if count > 5 else 0):
        pool = list(range(size))
        for index in range(count):
            drawn = random_below(twister, size - index)
            places[index], pool[drawn] = pool[drawn], pool[size - index - 1]
        return places
    taken: dict[int, None] = {}
    while len(taken) < count:
        taken[random_below(twister, size)] = None
    return list(taken)


def _place_among(totals: Any, point: float) -> int:
    """The first place whose running total is above the point, or else the last."""
    low, high = 0, len(totals) - 1
    while low < high:
        middle = (low + high) // 2
        if point < totals[middle]:
            high = middle
        else:
            low = middle + 1
    return low


# The runtime's own `random`, `getrandbits`, `randrange` and `randint` draw on this same twister.
_shared = object.__new__(Random)
_shared._twister, _shared.gauss_next = shared_twister(), None

betavariate = _shared.betavariate
binomialvariate = _shared.binomialvariate
choice = _shared.choice
choices = _shared.choices
expovariate = _shared.expovariate
gammavariate = _shared.gammavariate
gauss = _shared.gauss
getstate = _shared.getstate
lognormvariate = _shared.lognormvariate
normalvariate = _shared.normalvariate
paretovariate = _shared.paretovariate
randbytes = _shared.randbytes
sample = _shared.sample
seed = _shared.seed
setstate = _shared.setstate
shuffle = _shared.shuffle
triangular = _shared.triangular
uniform = _shared.uniform
vonmisesvariate = _shared.vonmisesvariate
weibullvariate = _shared.weibullvariate
