"""How values enter and leave bounded code.

An arena begins with a row of slots. A scalar or a string lies in its slot, as it would in a body. For a composite, the
slot has the offset of a body in the arena's top.
"""

from enum import IntEnum, auto
from typing import Final

SLOT: Final = 8
MOST_ARGUMENTS: Final = 32

RESULT_SLOT: Final = 0  # the offset of what is returned or yielded
FIRST_ARGUMENT: Final = SLOT  # and of what is sent
STATE_START: Final = FIRST_ARGUMENT + SLOT * MOST_ARGUMENTS


class Form(IntEnum):
    """How native code converts a layout to and from the host's objects."""

    NONE = 0
    BOOL = auto()
    INT = auto()
    FLOAT = auto()
    CODED = auto()  # another scalar, for which the host's own functions turn a value into an int and back
    OPAQUE = auto()
    TEXT = auto()
    RECORD = auto()  # From here on, they are composites.
    SERIES = auto()
    UNION = auto()
