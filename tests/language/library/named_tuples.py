import copy
from collections import namedtuple
from typing import NamedTuple


class Point(NamedTuple):
    """A place."""

    x: int
    y: int = 2 + 3

    def norm(self):
        return abs(self.x) + abs(self.y)


Row = namedtuple("Row", "index, count other", defaults=[0])


class Wide(Row):
    def __new__(cls, index):
        return super().__new__(cls, index, index * 2)

    @property
    def total(self):
        return sum(self)


p, r = Point(1), Row(1, count=2)
x, y = p
print(p, r, Wide(3), Wide(3).total, p.norm(), x, y, p[0], p[::-1], len(r), r.index, r.count, p == (1, 5), p < Point(2))
print(p._replace(y=0), p._asdict(), Point._fields, Point._field_defaults, Row._make("abc"), Row.__name__, Row)
print({p: 1}[1, 5], isinstance(p, tuple), p + (1,), copy.deepcopy(Row([1], p)), "%s-%s" % p, [*r], p.count(1))
print(namedtuple("Odd", ["def", "a", "a"], rename=True)._fields, sorted([Point(2, 1), Point(1, 3)]))
match p:
    case Point(1, y=second):
        print(second)
match r:
    case (first, *rest):
        print(first, rest)

attempts = [
    Point,
    Row,
    lambda: Row(1, 2, 3, 4),
    lambda: Row(1, index=2),
    lambda: Row._make([1]),
    lambda: setattr(p, "x", 0),
    lambda: p.z,
    lambda: namedtuple("A", "a a"),
]
for attempt in attempts:
    try:
        attempt()
    except (TypeError, ValueError, AttributeError) as error:
        print(type(error).__name__, error)
match [Wide(2), 1.5]:
    case [Wide(index, count), float(number)]:
        print(index, count, number)
