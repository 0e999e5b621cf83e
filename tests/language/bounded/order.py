from enum import Enum, IntEnum
from typing import Annotated, NamedTuple

from pinfold import Array, MaxLen, bounded


class Level(IntEnum):
    LOW = 1


class Coin(Enum):
    PENNY = 1

    @property
    def value(self):
        return 100


class Name(NamedTuple):
    text: Annotated[str, MaxLen(4)]


class Number(NamedTuple):
    size: int


@bounded
def receivers(n: int):
    places = [1, 0, 1, 0]
    rows: Array[Annotated[list[int], MaxLen(4)], 2] = [[3, 1], [9, 8]]
    rows[places.pop()].append(n)
    rows[places.pop()].sort()
    rows[places.pop()].insert(places.pop(), 5)
    return rows, places


@bounded
def arguments(n: int):
    stack = [n, 1, 2, 3, 4, 5, 6]
    total = sum([stack.pop(), 10 * stack.pop()], 100 * stack.pop())
    return total, any([stack.pop() > 0 for _ in range(2)]), max(range(min(stack.pop(), 9)), default=stack.pop())


@bounded
def branches(n: int):
    stack = [1, n]
    if n > 5:
        stack[0] = 2
    elif stack and stack.pop() > 0:
        stack += [stack.pop() + 1]
    return stack


@bounded
def captures(a: int, b: int):
    x = 5
    match a, b:
        case (x, 0) | (0, x):
            return -x
    return x


@bounded
def rebound(name: Name | None):
    held: Name | Number | None = name
    return held is not ((held := Number(7)), None)[1] and isinstance(held, Number)


@bounded
def members(level: int | Level, coin: Coin):
    return level == Level.LOW, level is Level.LOW, f"{Level.LOW}", coin.value


print(receivers(7), arguments(0), branches(1), branches(6))
print(captures(1, 2), captures(1, 0), captures(0, 2), rebound(Name("a")), rebound(None))
print(members(1, Coin.PENNY), members(Level.LOW, Coin.PENNY), "members" in globals())


class _native(Enum):
    wrap = 1


@bounded
def named_like_the_wrapper(_pinfold_0: int) -> tuple[_native, int]:
    return _native.wrap, _pinfold_0


print(named_like_the_wrapper(3))
