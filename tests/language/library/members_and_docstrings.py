import abc
import array
import collections
import copy
import dataclasses
import decimal
import functools
import math
import operator
import re
import statistics

Point = collections.namedtuple("Point", "x y")
Point.y.__doc__ = "Upwards"
NAMES = ("a", "b")


class Named:
    __slots__ = NAMES


class Split(Named):
    __slots__ = "c d".split()


class Described:
    __slots__ = {"e": "The only one"}


item = Split()
item.a = 5
print(Point.x, Point.y.__doc__, hasattr(Point, "x"), hasattr(Point, "z"), Point.y.__get__(Point(1, 2)))
print(Split.a, Split.d, Described.e, Named.a is Split.a, Named.a.__get__(item))
try:

    class Clash:
        __slots__ = ("a",)
        a = 1
except ValueError as error:
    print(error)

for thing in (len, str.upper, "".split, math.sqrt, int, KeyError("k"), statistics.mean, decimal.Decimal, operator.add):
    print(repr(thing.__doc__)[:60])
print(functools.wraps(len)(lambda: 0).__doc__, math.sqrt.__module__, str.upper.__qualname__, item.__doc__)
for thing in (item, (n for n in ()), lambda: 0, [].append):
    print(re.sub(r" at 0x[0-9a-f]+>", " at ADDRESS>", repr(thing)))
print(repr(item) == repr(item), repr(item) == repr(Split()))


class Shape(abc.ABC):
    @abc.abstractproperty
    def area(self): ...

    @abc.abstractclassmethod
    def unit(cls):
        return cls.__name__


@dataclasses.dataclass
class Reading:
    level: int = dataclasses.field(default=0, metadata={"unit": "mm"})
    note: str = ""

    def __reduce__(self):
        return Reading, (self.level + 1,), {"note": ["copied"]}


print(sorted(Shape.__abstractmethods__), Shape.unit(), copy.copy(Reading()), copy.deepcopy([Reading(4)]))
print([(field.metadata, field.default_factory) for field in dataclasses.fields(Reading)])
print(operator.length_hint([1, 2]), operator.length_hint(item, 7))
for kernel in ("gauss", "quartic", "cosine"):
    print(statistics.kde_random([1.0, 4.0], 0.5, kernel, seed=3)())
for code, value in (("I", -1), ("Q", 2**64), ("q", 2**63), ("H", -1)):
    try:
        array.array(code, [value])
    except OverflowError as error:
        print(error)
