import dataclasses
import enum
import functools
import json
import re
import sys
import typing
from collections.abc import Collection, Iterable, Mapping
from json.encoder import JSONEncoder


def one_argument(function):
    @functools.wraps(function)
    def wrapper(self):
        return function(self)

    return wrapper


class Shop:
    @one_argument
    def total(self): ...

    @staticmethod
    def rate():
        """Per cent."""


for mistake in (lambda: Shop.total(), lambda: Shop().total(1), lambda: Shop().total(tax=1)):
    try:
        mistake()
    except TypeError as error:
        print(error)
rate = vars(Shop)["rate"]
print(re.sub(" at 0x[0-9a-f]+", "", f"{Shop.total} {Shop().total} {rate}"), rate.__doc__, rate.__qualname__)


class Rounding(JSONEncoder):
    def iterencode(self, o, _one_shot=False):
        return super().iterencode([round(x, 1) for x in o], _one_shot)


print(json.dumps([1.26], cls=Rounding), "".join(JSONEncoder().iterencode({"a": [1]})), JSONEncoder)
json.dump([2.04], sys.stdout, cls=Rounding)


@dataclasses.dataclass
class Base:
    size: "int"


@dataclasses.dataclass
class Service(Base):
    name: str = ""
    calls: int = dataclasses.field(default=0, init=False)


print(Service.__init__.__annotations__, typing.get_type_hints(Service.__init__))


class Suit(enum.Enum):
    CLUBS = 1
    HEARTS = 2


print(list(map(Suit.__getitem__, ["HEARTS"])), Suit.__len__(), Suit.__contains__(2), hasattr(Suit, "__iter__"))
print([isinstance(Suit, kind) for kind in (Iterable, Collection, Mapping)], isinstance(Suit.CLUBS, Iterable))
print(hash(None), {None, 1, 2}, {True, 2.5, (1, None)})
