from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Sequence, Sized
from dataclasses import asdict, dataclass, fields, make_dataclass, replace
from datetime import datetime
from typing import Generic, NamedTuple, Protocol, SupportsInt, TypeVar, runtime_checkable

T = TypeVar("T")


class Shape(ABC):
    @abstractmethod
    def area(self): ...


class Square(Shape, Generic[T]):
    def area(self):
        return 4


class Box[U]: ...


class Pair[U](NamedTuple):
    first: U


@runtime_checkable
class Named(Protocol):
    name: str


@Shape.register
class Blob:
    def __init__(self):
        self.name = "blob"


for cls in Square, Box, Named, namedtuple("P", "x"), datetime, type(iter([])):
    print(cls.__mro__, cls.__bases__, cls.__base__)
print(Pair(1), Shape.__subclasses__(), Square.__subclasses__(), Shape.__abstractmethods__, Square.__abstractmethods__)
print([cls().area() for cls in Shape.__subclasses__()], isinstance(Blob(), Shape), issubclass(Blob, Square))
print(isinstance(Blob(), Named), isinstance(Square(), Named), isinstance(1.5, SupportsInt), isinstance("", SupportsInt))
Sequence.register(Box)
print(isinstance(Box(), Sequence), issubclass(Box, Sized))

Made = type("Made", (Box,), {"sides": 4, "__repr__": lambda self: f"made with {self.sides}"})
print(Made, Made(), Made.__bases__, Box.__subclasses__())
try:
    type("Bad", ())
except TypeError as error:
    print(error)

Row = make_dataclass("Row", ["a", ("b", int), ("c", str, "x")], order=True, frozen=True)
print(Row(1, 2), Row(1, 2) < Row(1, b=3), asdict(replace(Row(1, 2), c="y")), len({Row(1, 2), Row(1, 2)}), Row)
print([(field.name, field.type) for field in fields(Row)], fields(Row)[2].default)


@dataclass
class Item:
    count: int = 0


print(hasattr(Item(), "__dataclass_fields__"), [(k, v.type) for k, v in Item.__dataclass_fields__.items()])

try:
    type("Unordered", (Box, Made), {})
except TypeError:
    print([cls.__mro__ for cls in Box.__subclasses__()])
