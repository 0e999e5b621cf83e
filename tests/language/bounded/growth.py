import math
from dataclasses import dataclass
from typing import Annotated

from pinfold import Array, MaxLen, bounded

type Numbers = Annotated[list[int], MaxLen(8)]
type Short = Annotated[str, MaxLen(24)]


@dataclass(frozen=True, order=True)
class Version:
    major: int
    minor: int


@bounded
def evens_twice(xs: Numbers) -> tuple[list[int], str]:
    out, shown = [], ""
    for x in xs:
        if x % 2 == 0:
            for _ in range(2):
                out.append(x)
            shown += f"{x % 100},"
    return out, shown


@bounded
def shifted(word: Short, by: int) -> str:
    out = ""
    for letter in word:
        out += letter if letter in {" ", "."} else chr(ord(letter) + by)
    return out


@bounded
def parsed(word: Short) -> int | None:
    try:
        return int(word)
    except ValueError:
        return None


@bounded
def windows(xs: Numbers, at: int) -> tuple[int, list[int]]:
    return sum(xs[i] for i in range(max(0, at - 1), min(len(xs), at + 2))), xs[at : min(-1, at + 2)]


@bounded
def dot(xs: Numbers, ys: Numbers) -> int:
    return sum(x * y for x, y in zip(xs, ys, strict=True)) + math.prod(xs)


@bounded
def spread(cells: Array[int, 4]) -> Array[int, 4]:
    front, back = list(cells), [0] * 4
    for _ in range(3):
        for i in range(4):
            back[i] = front[i - 1] + front[i]
        front, back = back, front
    return front


@bounded
def tidied(xs: Numbers) -> tuple[list[int], int, int, bool]:
    own = list(xs)
    own.sort(reverse=True)
    del own[0]
    own.remove(2)
    own.reverse()
    return own, own.count(3), own.index(3), Version(1, xs[0]) < Version(1, 3)


print(evens_twice([2, 3, 4, 6, 8, 10, 12, 14]), evens_twice([]))
print([shifted("ab c.é", by) for by in (1, 200, 3000, 70000)])
print([parsed(word) for word in ("12", "-7", "+0", "", "-", " 1_000 ", "٣", "1x", "-9223372036854775808")])
print([windows([1, 2, 3, 4, 5, 6], at) for at in (-9, -2, 0, 3, 9)])
print(spread([1, 0, 0, 2]), tidied([2, 9, 3, 3, 1, 2]))
for pair in ([1, 2], [3, 4]), ([1], [3, 4]), ([1, 2], []):
    try:
        print(dot(*pair))
    except ValueError as error:
        print(error)
