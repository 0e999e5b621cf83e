from datetime import date
from decimal import Decimal
from enum import CONTINUOUS, UNIQUE, Enum, Flag, IntEnum, IntFlag, StrEnum, auto, unique, verify


class Colour(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1

    @property
    def shout(self):
        return self.name + "!"

    @classmethod
    def _missing_(cls, value):
        return cls.GREEN if value == "g" else None


class Planet(Enum):
    EARTH = (6.0, 6.4)

    def __init__(self, mass, radius):
        self.mass = mass


class Level(IntEnum):
    LOW = auto()
    HIGH = auto()


class Mode(str, Enum):
    FAST = "fast"


@unique
class Word(StrEnum):
    YES = auto()


class Access(Flag):
    READ = auto()
    WRITE = auto()
    RUN = auto()
    BOTH = READ | WRITE


Bits = IntFlag("Bits", "A B")
print(Colour, list(Colour), len(Colour), Colour(2), Colour["CRIMSON"], Colour("g").shout, Colour.RED in Colour)
print(
    f"{Colour.RED:>12}", Colour.RED == 1, {Colour.RED: 1}[Colour(1)], list(Colour.__members__), list(reversed(Colour))
)
print(
    Planet.EARTH.mass,
    Planet((6.0, 6.4)),
    Planet.EARTH.value,
    Level.HIGH,
    repr(Level(1)),
    Level.LOW + 1,
    f"{Level.LOW:03}",
)
print(
    sorted(Level, reverse=True), "abc"[Level.LOW], Mode.FAST, Mode.FAST == "fast", Mode("fast").upper(), f"{Mode.FAST}"
)
print(
    Word.YES, [Word.YES], Access.READ | Access.RUN, Access(3), ~Access.READ, Access(0), list(Access), list(Access.BOTH)
)
print(
    Access.READ in Access.BOTH, bool(Access.RUN & Access.BOTH), repr(Bits.A | 2), Bits.B, [Access(0), Access(5)], Access
)
match Colour(2):
    case Colour.RED:
        print("red")
    case Colour.GREEN:
        print("green")
attempts = [
    lambda: Colour(9),
    lambda: Colour["BLUE"],
    lambda: Colour.RED < Colour.GREEN,
    lambda: setattr(Colour, "RED", 5),
    lambda: setattr(Colour.RED, "value", 5),
    lambda: unique(Colour),
]
for attempt in attempts:
    try:
        attempt()
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        print(type(error).__name__, error)

for check, values in (UNIQUE, (1, 1, 2)), (CONTINUOUS, (1, 2, 5)), (CONTINUOUS, (1, 2, 3)):
    try:
        print(list(verify(check)(Enum("Step", list(zip("ABC", values, strict=True))))))
    except ValueError as error:
        print(error)


class Rate(Decimal, Enum):
    LOW = "0.05"


class Holiday(date, Enum):
    NEW_YEAR = 2025, 1, 1


class Described:
    size = property(lambda self: len(self))


class Word(Described, str, Enum):
    SHORT = "ab"


print(
    list(Rate), Rate.LOW * 2, Rate(Decimal("0.05")), list(Holiday), Holiday.NEW_YEAR.year, list(Word), Word("ab").size
)
try:
    Described().size = 1
except AttributeError as error:
    print(error)
