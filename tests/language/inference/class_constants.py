"""A class's data, getters and forwarded arguments, whether or not anything changes them."""

from collections import namedtuple
from operator import attrgetter, itemgetter


class Base:
    LIMIT = 1 << 70
    RATE = 0.5
    seen = 0
    names = ["a"]

    def total(self):
        Base.seen += 1
        return self.LIMIT * self.RATE, self.seen, self.names


class Derived(Base):
    RATE = 2


for item in (Base(), Derived(), Base()):
    Derived.names.append(Derived.RATE)
    print(item.total(), Derived.LIMIT is Base.LIMIT)

rows = [(2, [1.5], "b"), (1, [2], "a")]
print(sorted(rows, key=itemgetter(0)), [itemgetter(-1, 1)(row) for row in rows], itemgetter("k")({"k": None}))
print(list(map(attrgetter("RATE", "seen"), (Base(), Derived()))), attrgetter("__class__")(Derived()).RATE)


def logged(function):
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


scale = logged(lambda value, by=2: value * by)
letters, nothing = iter("a"), 5
print(scale(1), scale("a", by=3), scale(*letters))
try:
    scale(*nothing)
except TypeError:
    print("not iterable")


class Reversed(namedtuple("Plain", "x y")):
    def __lt__(self, other):
        return self.x > other.x


Cell = namedtuple("Cell", "x y")
for kind in (Cell, Reversed):
    print(sorted((0, kind(x, 1)) for x in (2, 1, 3)), kind(1, 2) <= kind(1, 2.5), {kind(1, 2): 3}[kind(1.0, 2)])
