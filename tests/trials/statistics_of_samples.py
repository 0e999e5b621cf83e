"""Each function of `statistics`, on random samples of ints, floats and decimals."""

import statistics as s
from decimal import Decimal
from random import choice, randint, random, seed

OF_ONE = [s.mean, s.fmean, s.geometric_mean, s.harmonic_mean, s.median, s.median_low, s.median_high, s.median_grouped]
OF_ONE += [s.mode, s.multimode, s.quantiles, s.variance, s.pvariance, s.stdev, s.pstdev]
OF_TWO = [s.fmean, s.harmonic_mean, s.covariance, s.correlation, s.linear_regression]
MAKERS = [
    lambda: randint(0, 4),
    lambda: randint(-(10**20), 10**20),
    lambda: random() * 10 ** randint(-9, 9),
    lambda: choice([randint(1, 9), random(), True]),
    lambda: Decimal(randint(1, 99_999)) / 100,
    lambda: choice([Decimal("1.5"), 2, 2, 3, 0.5]),
]


def show(function, *arguments, **options):
    try:
        outcome = repr(function(*arguments, **options))
    except (TypeError, ValueError) as error:
        outcome = type(error).__name__
    print(function.__name__, arguments, options, outcome)


seed(4)
for _ in range(300):
    make, count = choice(MAKERS), randint(0, 9)
    x, y = [make() for _ in range(count)], [make() for _ in range(count + (random() < 0.1))]
    for function in OF_ONE:
        show(function, x)
    for function in OF_TWO:
        show(function, x, y)
    show(choice([s.variance, s.pstdev]), x, make())
    show(s.quantiles, x, n=randint(0, 10), method=choice(["inclusive", "exclusive"]))
    show(s.correlation, x, y, method="ranked")
    show(s.linear_regression, x, y, proportional=True)
