import operator


class Odd:
    def __mul__(self, other):
        return -4.0


def root(x):
    return x**0.5


def length(x, y):
    total = x * x + y**2
    return total**0.5, abs(x) ** 1.5, sum(v * v for v in (x, y)) ** 0.5, pow(x * x, 0.5), x**2.0


def drifting(x):
    total = x * x
    for _ in range(3):
        print(total**0.5)
        total = total - 3


def squared(x):
    return (x * x) ** 0.5


print(root(4), root(-4), root(-2.5), root(-0.0), root(float("-inf")), root(float("nan")), length(-3.0, -4.0))
drifting(-2.0)
print(squared(-2.0), squared(Odd()), (-8) ** (1 / 3), (-8.0) ** -0.5, pow(-1, 0.5), operator.pow(-1.0, 1.5))
print(list(map(pow, [-4, 4], [0.5, 0.5])), pow(exp=0.5, base=-9), (-2.0) ** float("inf"), (-2.0).__pow__(0.5))
value = -2.0
value **= 0.5
print(value)
