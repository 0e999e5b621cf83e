import json
import math
import operator
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum, auto


class Level(IntEnum):
    OFF = 0
    LOW = auto()
    HIGH = 2
    LOUD = 2
    HUGE = 2**70

    def doubled(self):
        return self * 2


class Side(int, Enum):
    LEFT = 1
    RIGHT = -1


class Tone(StrEnum):
    SILENT = ""
    SOFT = auto()
    PAIR = "ab"


class Kind(str, Enum):
    COUNTED = auto()
    SOFT = "soft"


@dataclass
class Setting:
    level: Level = Level.LOW
    tone: Tone = Tone.SOFT


def attempt(action, *args):
    try:
        result = action(*args)
        return f"{result!r}:{type(result).__name__}"
    except (TypeError, IndexError, AttributeError, ValueError, ZeroDivisionError, OverflowError) as error:
        return type(error).__name__


def as_number(level):
    names = ["a", "b", "c"]
    if level < 3:
        names[level] = names[level - 1] + "xyz"[level]
    print(names, "on" if level else "off", not level, level == Side.LEFT, level != 2, level >= Level.LOW, 0.5 < level)
    print(attempt(lambda: (+level, -level, abs(level), ~level, level + 0, 1 * level, level / 2, level.doubled())))
    print(attempt(lambda: (int(level), float(level), round(level), math.floor(level), sum([level]), max(level, 1))))
    print(attempt(lambda: (divmod(level, 2), pow(level, 2), operator.index(level), level.bit_length(), level.real)))
    print(attempt(lambda: ([0] * level, "a" * level, list(range(level)), names[:level], (1, 2, 3)[level])))
    print(isinstance(level, int), isinstance(level, str), level in (0, 2), {0: "a", 1: "b"}.get(level), f"{level:03}")
    print(attempt(lambda: level[0]), attempt(lambda: list(level)), level.value + 1, level.name.lower())


def as_text(tone):
    print("heard" if tone else "silent", tone == Kind.SOFT, tone != "soft", tone == Tone.SOFT, tone < "b", len(tone))
    print(attempt(lambda: (tone + "", "" + tone, tone * 1, tone[:], tone.upper(), "o" in tone, tone in "softer")))
    print(attempt(lambda: tone[0]), [char for char in tone], sorted(tone), attempt(lambda: "-".join([tone])))
    print(attempt(lambda: (str(tone), f"{tone}", "%s" % tone, max(tone, "b"), tone.strip(), json.dumps({tone: tone}))))
    print(isinstance(tone, str), isinstance(tone, int), {"soft": 1}.get(tone), tone.value + "!", [*reversed(tone)])
    match tone:
        case Tone.SOFT | "":
            print("quiet")
        case str(text):
            print(repr(text))


for level in (*Level, Level(2), Level["LOUD"], Setting().level):
    as_number(level)
for tone in (*Tone, Tone("ab"), Setting(tone=Tone.PAIR).tone):
    as_text(tone)
for kind in Kind:
    as_text(kind)
first, second = Tone.PAIR
print(first, second, [(a == b, a is b) for a in (Side.LEFT, None) for b in (Level.LOW, Side.LEFT, None)])
