"""`statistics`. Means and spreads are worked out exactly, as ratios of ints, and rounded once."""

from collections import namedtuple
from math import exp, fsum, gcd, inf, isfinite, isqrt, lcm, ldexp, log, nan, sqrt, sumprod
from typing import Any

from pinfold.library._collections_counter import Counter
from pinfold.library.native import refuse

LinearRegression = namedtuple("LinearRegression", "slope intercept", module="statistics")

_ROOT_BITS = 109  # An odd-rounded root of this many bits rounds to a float as the exact one does.


class StatisticsError(ValueError):
    pass


def _is_decimal(kind: Any) -> bool:
    return getattr(kind, "_value_type_", None) == "decimal.Decimal"


def _wider(kind: Any, other: Any) -> Any:
    if other is bool or other is int or issubclass(kind, other):
        return kind
    if issubclass(other, kind) or issubclass(kind, int):
        return other
    if issubclass(other, int):
        return kind
    raise TypeError(f"don't know how to coerce {kind.__name__} and {other.__name__}")


class _Sums:
    """The values add up to `total / scale`, and their squares to `squares / scale ** 2`.

    `beyond` is the sum of the infinities and NaNs, if there are any.
    """

    def __init__(self, values: Any, with_squares: bool = False) -> None:
        kind: Any = int
        beyond: Any = None
        groups: dict[int, list[int]] = {}
        count = 0
        for value in values:
            count += 1
            if type(value) is not kind:
                if not hasattr(value, "as_integer_ratio"):
                    raise TypeError(f"can't convert type '{type(value).__name__}' to numerator/denominator")
                kind = _wider(kind, type(value))
            try:
                above, below = value.as_integer_ratio()
            except OverflowError, ValueError:
                beyond = (beyond or 0) + value
                continue
            if (group := groups.get(below)) is None:
                group = groups[below] = [0, 0]
            group[0] += above
            if with_squares:
                group[1] += above * above
        self.kind, self.count, self.beyond, self.scale = kind, count, beyond, lcm(*groups)
        self.total = sum(group[0] * (self.scale // below) for below, group in groups.items())
        self.squares = sum(group[1] * (self.scale // below) ** 2 for below, group in groups.items())

    def number(self, above: int, below: int) -> Any:
        """A ratio, as the data's own type."""
        kind = self.kind
        if _is_decimal(kind):
            common = gcd(above, below)
            return kind(above // common) / kind(below // common)
        if issubclass(kind, int):
            return above / below if above % below else kind(above // below)
        if not issubclass(kind, float):
            refuse(f"pinfold's statistics does not support values of type '{kind.__name__}'")
        return kind(above / below)


def _require(condition: Any, complaint: str) -> None:
    if not condition:
        raise StatisticsError(complaint)


def mean(data: Any) -> Any:
    sums = _Sums(data)
    _require(sums.count, "mean requires at least one data point")
    return sums.number(sums.total, sums.scale * sums.count) if sums.beyond is None else sums.beyond / sums.count


def fmean(data: Any, weights: Any = None) -> Any:
    data = list(data)
    if weights is None:
        _require(data, "fmean requires at least one data point")
        return fsum(data) / len(data)
    weights = list(weights)
    weighted = sumprod(data[: len(weights)], weights[: len(data)])
    _require(len(data) == len(weights), "data and weights must be the same length")
    whole = fsum(weights)
    _require(whole, "sum of weights must be non-zero")
    return weighted / whole


def geometric_mean(data: Any) -> Any:
    data = list(data)
    for x in data:
        if x < 0:
            raise StatisticsError("No negative inputs allowed", x)
    _require(data, "Must have a non-empty dataset")
    total = fsum([log(x) for x in data if x])
    if all(data):
        return exp(total / len(data))
    return 0.0 if total < inf else nan


def harmonic_mean(data: Any, weights: Any = None) -> Any:
    data, negative = list(data), "harmonic mean does not support negative values"
    _require(data, "harmonic_mean requires at least one data point")
    if len(data) == 1 and weights is None:
        _require(not data[0] < 0, negative)
        return data[0]
    weights = [1] * len(data) if weights is None else list(weights)
    _require(len(weights) == len(data), "Number of weights does not match data size")
    _require(not any(weight < 0 for weight in weights), negative)
    shares = []
    for weight, x in zip(weights, data, strict=True):
        _require(not x < 0, negative)
        if weight and not x:
            return 0
        shares.append(weight / x if weight else 0)
    whole, sums = _Sums(weights), _Sums(shares)
    if whole.beyond is not None or sums.beyond is not None:
        return sum(weights) / sum(shares)
    _require(sums.total > 0, "Weighted sum must be positive")
    return sums.number(whole.total * sums.scale, whole.scale * sums.total)


def _middle(data: Any) -> Any:
    data = sorted(data)
    _require(data, "no median for empty data")
    return data, len(data) // 2


def median(data: Any) -> Any:
    data, half = _middle(data)
    return data[half] if len(data) % 2 else (data[half - 1] + data[half]) / 2


def median_low(data: Any) -> Any:
    data, half = _middle(data)
    return data[-1 - half]


def median_high(data: Any) -> Any:
    data, half = _middle(data)
    return data[half]


def median_grouped(data: Any, interval: Any = 1.0) -> Any:
    data, half = _middle(data)
    middle = data[half]
    try:
        interval, start = float(interval), float(middle)
    except ValueError:
        raise TypeError("Value cannot be converted to a float") from None
    return start - interval / 2.0 + interval * (len(data) / 2 - data.index(middle)) / data.count(middle)


def multimode(data: Any) -> Any:
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data: Any) -> Any:
    modes = multimode(data)
    _require(modes, "no mode for empty data")
    return modes[0]


def quantiles(data: Any, *, n: int = 4, method: str = "exclusive") -> Any:
    _require(n >= 1, "n must be at least 1")
    data = sorted(data)
    if len(data) < 2:
        _require(data, "must have at least one data point")
        return data * (n - 1)
    if method not in ("inclusive", "exclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        place = cut * (len(data) - 1) if method == "inclusive" else cut * (len(data) + 1) - n  # in nths of an index
        before = min(max(place // n, 0), len(data) - 2)
        past = place - before * n
        cuts.append((data[before] * (n - past) + data[before + 1] * past) / n)
    return cuts


def _spread(name: str, data: Any, centre: Any, spent: int) -> Any:
    """The sums, and the variance as a ratio. A sample has `spent` a degree of freedom on its mean."""
    sums = _Sums(data, True) if centre is None else _Sums((x - centre) * (x - centre) for x in data)
    _require(sums.count > spent, f"{name} requires at least {'two data points' if spent else 'one data point'}")
    if centre is not None:
        return sums, sums.total, sums.scale * (sums.count - spent)
    return sums, sums.count * sums.squares - sums.total**2, sums.count * sums.scale**2 * (sums.count - spent)


def _variance(sums: Any, above: int, below: int) -> Any:
    return sums.number(above, below) if sums.beyond is None else sums.beyond


def _deviation(sums: Any, above: int, below: int) -> Any:
    if sums.beyond is not None:
        raise ValueError("inf or nan encountered in data")
    if _is_decimal(sums.kind):
        return _decimal_root(sums, above, below)
    shift = (above.bit_length() - below.bit_length() - _ROOT_BITS) // 2
    above, below = above << max(-2 * shift, 0), below << max(2 * shift, 0)
    root = isqrt(above // below)
    root |= root * root * below != above
    return (root << max(shift, 0)) / (1 << max(-shift, 0))


def _decimal_root(sums: Any, above: int, below: int) -> Any:
    """Rounding twice may leave the root one place out, which the midpoints on either side of it show."""
    if not above:
        return sums.kind("0.0")
    root = sums.number(above, below).sqrt()
    for direction, neighbour in ((1, root.next_plus()), (-1, root.next_minus())):
        pair = _Sums((root, neighbour))
        if direction * (above * (2 * pair.scale) ** 2 - below * pair.total**2) > 0:
            return neighbour
    return root


def variance(data: Any, xbar: Any = None) -> Any:
    return _variance(*_spread("variance", data, xbar, 1))


def pvariance(data: Any, mu: Any = None) -> Any:
    return _variance(*_spread("pvariance", data, mu, 0))


def stdev(data: Any, xbar: Any = None) -> Any:
    return _deviation(*_spread("stdev", data, xbar, 1))


def pstdev(data: Any, mu: Any = None) -> Any:
    return _deviation(*_spread("pstdev", data, mu, 0))


def _check_pairs(name: str, x: Any, y: Any) -> None:
    _require(len(x) == len(y), f"{name} requires that both inputs have same number of data points")
    _require(len(x) > 1, f"{name} requires at least two data points")


def _centred(data: Any) -> Any:
    centre = fmean(data)
    return [value - centre for value in data]


def _centred_ranks(data: Any) -> Any:
    """Equal values share the mean of their ranks."""
    ordered = sorted(data)
    last = {value: at for at, value in enumerate(ordered)}
    from_end = {value: at for at, value in enumerate(reversed(ordered))}
    return [(last[value] - from_end[value]) / 2 for value in data]


def covariance(x: Any, y: Any, /) -> Any:
    _check_pairs("covariance", x, y)
    return sumprod(_centred(x), _centred(y)) / (len(x) - 1)


def _root_of_product(a: float, b: float) -> Any:
    """The product is kept in range and the root has one step of Newton's method."""
    root = sqrt(a * b)
    if not (a and b and isfinite(a) and isfinite(b)):
        return root
    if not 0.0 < root < inf:
        scale = ldexp(1.0, -512 if root else 537)
        return _root_of_product(a * scale, b * scale) / scale
    return root + sumprod((a, root), (b, -root)) / (2.0 * root)


def correlation(x: Any, y: Any, /, *, method: str = "linear") -> Any:
    _check_pairs("correlation", x, y)
    if method not in ("linear", "ranked"):
        raise ValueError(f"Unknown method: {method!r}")
    x, y = map(_centred_ranks if method == "ranked" else _centred, (x, y))
    scale = _root_of_product(sumprod(x, x), sumprod(y, y))
    _require(scale, "at least one of the inputs is constant")
    return sumprod(x, y) / scale


def linear_regression(x: Any, y: Any, /, *, proportional: bool = False) -> Any:
    _check_pairs("linear regression", x, y)
    across, up = (x, y) if proportional else (_centred(x), _centred(y))
    spread = sumprod(across, across)
    _require(spread, "x is constant")
    slope = (sumprod(across, up) + 0.0) / spread
    return LinearRegression(slope, 0.0 if proportional else fmean(y) - slope * fmean(x))
