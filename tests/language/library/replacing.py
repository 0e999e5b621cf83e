import copy
from dataclasses import dataclass, field, make_dataclass, replace


class Base:
    def __replace__(self, **changes):
        return "base"


@dataclass(frozen=True)
class Point(Base):
    x: int
    y: int = 0
    size: int = field(default=1, init=False)


@dataclass
class Own:
    x: int

    def __replace__(self, **changes):
        return changes


point = Point(1)
print(point.__replace__(y="a"), Point.__replace__(point, x=2.5), copy.replace(point, x=3))
print(copy.replace(Own(1), x=2), replace(Own(1), x=2), make_dataclass("Made", ["self"])(1).__replace__(self=2))
try:
    point.__replace__(size=2)
except TypeError as error:
    print(error)
