import math


class Custom:
    def __round__(self, digits=None):
        return f"rounded to {digits}"

    def __floor__(self):
        return 1

    def __ceil__(self):
        return 2**70

    def __trunc__(self):
        return 3


class Real:
    def __float__(self):
        return -2.5


for value in (0.5, -0.5, 1.5, 2.5, -2.7, 1e20, 7, True, 2**70 + 1):
    print(round(value), round(value, 0), round(value, 1), math.floor(value), math.ceil(value), math.trunc(value))

print([round(value, -1) for value in (5, 15, 25, -25, 26, 25.0, 25.000001)], round(12345, -(10**30) // 10**28))
print(round(1234.5678, ndigits=2), round(1e-320, 321), round(0.1, 400), round(-1.0, -400), round(math.inf, 2))
print(round(Custom()), round(Custom(), 2), math.floor(Custom()), math.ceil(Custom()), math.trunc(Custom()))
print(math.floor(Real()), math.ceil(Real()))

for attempt in (
    lambda: round("1"),
    lambda: round(1.5, 1.0),
    lambda: round(math.nan),
    lambda: round(1.7e308, -308),
    lambda: math.floor(math.inf),
    lambda: math.ceil(None),
    lambda: math.trunc(Real()),
):
    try:
        print(attempt())
    except (TypeError, ValueError, OverflowError) as error:
        print(type(error).__name__, error)
