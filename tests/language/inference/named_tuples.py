"""Named tuples keep the types of their items, however those are reached."""

from collections import namedtuple
from typing import NamedTuple

Pair = namedtuple("Pair", "left, right")
Loose = namedtuple("Loose", ["value"])


class Weight:
    def __init__(self, grams):
        self.grams = grams

    def __lt__(self, other):
        return self.grams < other.grams

    def __repr__(self):
        return f"{self.grams}g"


class Point(NamedTuple):
    x: int
    y: float = 0.5

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other[1])

    @property
    def size(self):
        return abs(self.x) + self.y


point = Point(1) + Point(y=2.0, x=3)
x, y = point
print(point, x, y, point.size, point[-1], point[:1], len(point), 4 in point, isinstance(point, tuple), bool(point))
print(point._replace(x="a").x, Point(*[7, 8]).y, point * 2, (0,) + point, point == (4, 2.5), {point: 1}[4, 2.5])
pairs = [Pair(Weight(grams), str(grams)) for grams in (3, 1, 2)]
print(sorted(pairs), max(pairs).left.grams, [len(text) for text in dict(pairs).values()], Pair._fields)
print(pairs[0]._asdict(), pairs[0].index("3"), Pair.__name__)
match pairs[1]:
    case [weight, text]:
        print(weight.grams, text)
hidden = sorted([Loose(1)], key=str)
print("%s" % hidden[0], [item.value for item in map(Loose._make, ["a"])])
for attempt in (lambda: Pair(1), lambda: point.z, lambda: point._replace(z=1), lambda: point[2]):
    try:
        attempt()
    except (TypeError, AttributeError, ValueError, IndexError) as error:
        print(isinstance(error, AttributeError), isinstance(error, IndexError))


def local():
    Inner = namedtuple("Inner", "x")
    return Inner


print(local(), local()(1))
