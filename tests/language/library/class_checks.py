import enum
import re
from collections.abc import Iterable, MutableSequence, Reversible, Sequence
from decimal import Decimal
from functools import singledispatch
from typing import Protocol, TypedDict, is_typeddict, runtime_checkable

view = memoryview(b"ab")
print([isinstance(view, cls) for cls in (Sequence, Reversible, MutableSequence)], issubclass(memoryview, Sequence))
for value in re.I, re.I | re.M, 2:
    print([isinstance(value, cls) for cls in (enum.Enum, enum.Flag, enum.IntFlag, enum.IntEnum)])
print(repr(Decimal.quantize), repr(Decimal.__add__).partition(" of ")[2])


class Movie(TypedDict):
    name: str


class Sequel(Movie):
    number: int


class Closer(Protocol):
    def close(self): ...


class Stream(Iterable, Protocol):
    pass


@runtime_checkable
class Reader(Protocol):
    def read(self): ...


class Both(Reader, Closer, Protocol):
    pass


class File(Closer):
    def read(self): ...


@singledispatch
def kind(value):
    return "other"


kind.register(Closer, lambda value: "closer")
print(kind(File()), kind(1), is_typeddict(Sequel), is_typeddict(TypedDict))


def matches(value):
    match value:
        case Closer():
            return True


for check in (
    lambda: isinstance({"name": "x"}, Movie),
    lambda: isinstance({}, (int, Sequel)),
    lambda: isinstance({}, (dict, Sequel)),
    lambda: issubclass(dict, TypedDict("Made", {"a": int})),
    lambda: isinstance(File(), Closer),
    lambda: isinstance(1, Closer),
    lambda: issubclass(File, Closer),
    lambda: isinstance([], Stream),
    lambda: matches(File()),
    lambda: isinstance(File(), File),
    lambda: isinstance(File(), Reader),
    lambda: isinstance(File(), Both),
):
    try:
        print(check())
    except TypeError as error:
        print(error)
