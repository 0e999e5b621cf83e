import enum
import re
from collections.abc import Mapping


def attempt(action, *args):
    try:
        return action(*args)
    except (TypeError, ValueError, AttributeError) as error:
        return repr(error)


class Colour(enum.Enum):
    RED = 1
    BLUE = 2
    ROUGE = 1

    @enum.property
    def loud(self):
        return self.name + "!"


members = Colour.__members__
print(repr(members), isinstance(members, Mapping), isinstance(members, dict), {**members}, "RED" in members)
print(dir(Colour), dir(Colour.RED), Colour.RED.loud, isinstance(Colour, enum.EnumMeta), isinstance(int, enum.EnumType))
Colour.BLUE._add_alias_("BLEU")
Colour.BLUE._add_value_alias_("b")
print(Colour.BLEU, Colour("b"), list(members), attempt(delattr, Colour, "RED"))
print(repr(enum.Enum("Size", "s m", type=str, module=__name__).m), attempt(enum.StrEnum, "Bad", {"a": 1}))
print(repr(re.compile("(?P<a>x)").groupindex), re.compile("x").groupindex)

for base in (enum.Flag, enum.IntFlag):
    for boundary in (None, *enum.FlagBoundary):
        for bits in ({"R": 4, "W": 2, "X": 1}, {"A": 1, "M": 12}, {"A": 1, "C": 4, "AC": 5}):
            flags = base("F", bits, boundary=boundary)
            print([attempt(flags, value) for value in range(-18, 18)])
            print([attempt(flag.__invert__) for flag in flags.__members__.values()], 3 in flags, "x" in flags)


class Loose(enum.Flag, boundary=enum.KEEP):
    A = 1


print(repr(Loose(3)))
