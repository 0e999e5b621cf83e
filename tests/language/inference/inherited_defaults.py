"""A dataclass's body cannot always name the base that has a field's default."""

from dataclasses import InitVar, dataclass

LIMIT = 1.5


@dataclass
class __Private:
    size: float = LIMIT * 2
    scale: InitVar[float] = LIMIT

    def __post_init__(self, scale):
        self.size *= scale


@dataclass
class Public(__Private):
    name: str = "public"


@dataclass
class Shadowing(Public):
    Public: int = 3


class Outer:
    @dataclass
    class Base:
        size: float = LIMIT + 1

    @dataclass
    class Derived(Base):
        count: int = 0


print(Public(), Public(1, 2), Shadowing(), Shadowing(scale=4), Outer.Derived(), Outer.Derived(1))
