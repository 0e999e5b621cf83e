import math

tenths = [0.1] * 10
print(sum(tenths), sum(iter(tenths)), sum(x for x in tenths), math.fsum(tenths))
print(sum([1.0, 1e100, 1.0, -1e100]), sum([2**70, -(2**70), 1.0, 1e100, -1e100]), sum([1, 0.1, 2, 0.2, True]))
print(sum([]), sum([], 0.0), sum([-0.0], -0.0), sum((1, 2), start=10), sum([True, True]), sum(range(101)))
print(sum([2**47 - 1] * 200), sum([2**62, 2**62, 2**63]), sum({1: "a", 2: "b"}), sum([1e308, 1e308, -1e308]))
print(sum([[1], [2]], []), sum([(1,), (2,)], ()), math.prod([2**40, 2**40, 0.5]), math.prod([], start="ab"))
print(math.fsum([1e100, 1.0, -1e100, 1e-100]), math.fsum(2.0**power for power in range(-1000, 1000, 60)))


class Shrinking:
    def __radd__(self, other):
        del items[2:]
        return other + 100


items = [1, Shrinking(), 2, 3]
print(sum(items))

for attempt in (
    lambda: sum(["a"]),
    lambda: sum(["a"], ""),
    lambda: sum(5),
    lambda: sum([1.5, None]),
    lambda: math.fsum([math.inf, -math.inf]),
    lambda: math.fsum([1e308, 1e308]),
):
    try:
        print(attempt())
    except (TypeError, ValueError, OverflowError) as error:
        print(type(error).__name__, error)
