import array as arrays
from array import array


class Three:
    def __index__(self):
        return 3

    def __float__(self):
        return 3.5


def attempt(action):
    try:
        return action()
    except (IndexError, OverflowError, TypeError, ValueError) as error:
        return type(error).__name__, str(error) * isinstance(error, IndexError)


def sieve(limit):
    flags = bytearray([1]) * limit
    for n in range(2, limit):
        if flags[n]:
            for multiple in range(n * n, limit, n):
                flags[multiple] = 0
    return sum(flags[2:]), len(flags), flags[-1], Three() in flags


def doubles():
    xs = 3 * array("d", [0.5])
    for i in range(-3, 3):
        xs[i] = xs[i - 1 if i > -3 else 0] * 2 + i
    xs[0], xs[Three().__index__() - 2] = 7, Three()
    xs[2] = float("inf") - float("inf")
    xs *= 2
    return [x + 1 for x in xs], xs[1:3], [xs[2]], attempt(lambda: xs[6]), bool(xs)


def narrow():
    small, wide, single = arrays.array("h", [-32768, 5]), array("Q", [2**64 - 1]), array("f", [0.1])
    signed, unsigned = array("b", [-1, 127]), array("I", [2**32 - 1, 0])
    for n in range(200):
        small[1], signed[0], unsigned[True] = n - 300, n % 100 - 128, n
        signed.append(n & 63)
    single[0] = single[0] * 3
    return small[0] - 1, small[-1], wide[0] + 1, single[0], signed[0], signed[-1], unsigned[0] + unsigned[1]


def store(value, index):
    xs = array("h", [0])
    xs[index] = value
    return xs


print(sieve(100), doubles(), narrow())
for value, index in (32767, 0), (32768, 0), (1, 1), (1, -2), (Three(), -1):
    print(attempt(lambda: store(value, index)))  # noqa: B023
print(
    isinstance(array("i"), array),
    type(array("i")) is array,
    array("i", [1]) * Three(),
    attempt(lambda: array("i") * 1.5),
)
