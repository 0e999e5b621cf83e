import dataclasses
from dataclasses import KW_ONLY, FrozenInstanceError, InitVar, asdict, astuple, dataclass, field, fields, replace
from typing import ClassVar

START = 10


@dataclass
class Item:
    """Something in stock."""

    name: str
    price: float = 1.5
    tags: list[str] = field(default_factory=list)
    serial: int = field(default_factory=lambda: START + 1, repr=False, compare=False)
    START: int = START
    made: ClassVar[int] = 0

    def __post_init__(self):
        Item.made += 1


a, b = Item("a"), Item("a", serial=3)
a.tags.append("x")
print(a, b, a == b, b == Item("a"), a == 1, a.serial, Item.made, Item.price, Item.__match_args__, Item.__doc__)
print(asdict(a), astuple(b), replace(a, price=2), [(f.name, f.repr) for f in fields(Item)], Item("a", tags=None))
a.tags.append(a)
print(a, dataclasses.is_dataclass(a), dataclasses.is_dataclass(int), fields(a)[0].default is dataclasses.MISSING)


@dataclass(frozen=True, order=True, slots=True)
class Version:
    major: int
    minor: int = 0


print(sorted({Version(2), Version(1, 5), Version(2, 0)}), Version(1) <= Version(1), hash(Version(1, 2)) == hash((1, 2)))


@dataclasses.dataclass
class Discounted(Item):
    price: float = 9.0
    _: KW_ONLY
    percent: InitVar[int]
    total: float = field(init=False)

    def __post_init__(self, percent):
        super().__post_init__()
        self.total = self.price * (100 - percent) / 100


print(Discounted("d", percent=10), Discounted.__match_args__)
match Version(3, 1):
    case Version(3, minor):
        print("minor", minor)


def assign():
    Version(1).major = 2


def mutable_default():
    @dataclass
    class Bad:
        items: list = []


for attempt in (assign, mutable_default, Item, lambda: hash(a), lambda: Version(1) < 2, lambda: asdict(Item)):
    try:
        attempt()
    except (FrozenInstanceError, TypeError, ValueError) as error:
        print(type(error).__name__, error)
for field in fields(Version):  # noqa: F402
    print(field.name)


class _native:
    wrap = "the script's own"


@dataclass
class Subscripted:
    measure: object = len

    def __class_getitem__(cls, key):
        print(key)
        return cls


@dataclass
class Derived(Subscripted[_native.wrap][0]):
    size: int = 1


print(Derived())
