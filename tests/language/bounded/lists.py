from typing import Annotated, Final

from pinfold import Array, MaxLen, bounded

SIZE: Final = 4
WEIGHTS = [1 / (n + 1) for n in range(SIZE)]
PRIMES = (2, 3, 5, 7)
Numbers = Annotated[list[int], MaxLen(8)]


@bounded
def summary(xs: Annotated[list[float], MaxLen(10)]) -> tuple[float, float, float, bool, bool]:
    weighted = sum(x * w for x, w in zip(xs, WEIGHTS))  # noqa: B905
    return sum(xs) + weighted, min(xs, default=-1.0), max(xs, key=lambda x: -abs(x)), any(x < 0 for x in xs), all(xs)


@bounded
def rearranged(xs: Numbers) -> tuple[list[int], list[int], list[int], list[int], list[int]]:
    evens = [x * k for x in xs if x % 2 == 0 for k in (1, 10)]
    return evens, xs[1:-1] + [0] * 2, xs[::-2], sorted(xs, key=abs, reverse=True), [i for i, _ in enumerate(xs, 5)]


@bounded
def edited(xs: Numbers, n: int) -> Numbers:
    out: Numbers = []
    for x in reversed(xs):
        if x in PRIMES or len(out) == 7:
            continue
        out.append(x)
    if out:
        out.insert(1, out.pop(0) + n)
        out[-1] += out.pop() if len(out) > 9 else 1
    return out


@bounded
def grown() -> list[int]:
    out = [1]
    out.append(2)
    out += [3, 4]
    out[0], out[3] = out[3], out[0]
    return out


@bounded
def transposed(grid: Array[Array[int, 3], 2]) -> Array[Array[int, 2], 3]:
    out = [[0] * 2 for _ in range(3)]
    for i, row in enumerate(grid):
        for j in range(len(row)):
            out[j][i] = row[j]
    return out


def triangle(n):
    total = 0
    for i in range(n):
        for j in range(i):
            total += j
    return total


@bounded
def loops(n: int) -> tuple[int, int, int]:
    found = -1
    for i in range(min(n, 64)):
        if i * i > 30:
            found = i
            break
    else:
        found = -2
    stepped = 0
    if 0 <= n < 100:
        for k in range(n, -1, -7):
            stepped += k
    return found, stepped, triangle(10) + triangle(n % 5)


@bounded
def shifted(xs: Array[float, SIZE], x: float) -> tuple[bool, Array[float, SIZE], tuple[float, int]]:
    window = list(xs)
    window[1:] = window[:-1]
    window[0] = x
    return window == xs, window, min((value, place) for place, value in enumerate(window))


@bounded
def item(xs: Numbers, index: int) -> int:
    return xs[index]


print(summary([0.1, 0.2, 0.3, -1e16, 1.0, 1e16]), summary([2.0]))
print(rearranged([3, -4, 4, 2, -9]), rearranged([]))
print(edited([1, 2, 3, 4, 6, 8], 100), edited([], 1), grown())
print(transposed([[1, 2, 3], [4, 5, 6]]))
print(loops(3), loops(50), loops(-4), loops(1000))
print(shifted([1.0, 2.0, 0.5, 4.0], 9.0), shifted([1.0] * 4, 1.0))
for index in (0, -2, 2, -3):
    try:
        print(item([10, 20], index))
    except IndexError as error:
        print(error)
