"""The kinds of column that `Program.map` can build, as native code and the host both name them."""

from enum import IntEnum, auto
from typing import Final


class ColumnKind(IntEnum):
    NULL = 0  # no value has been seen
    BOOL = auto()
    INT = auto()
    FLOAT = auto()
    STR = auto()
    BYTES = auto()
    DECIMAL = auto()
    DATE = auto()
    TIME = auto()
    DURATION = auto()
    NAIVE_TIMESTAMP = auto()
    AWARE_TIMESTAMP = auto()
    LIST = auto()
    STRUCT = auto()


# A column of ints has one of three sizes, in digits, which says what else it can still become.
SMALL_INT_DIGITS: Final = 9  # it fits a 128-bit decimal beside any quotient
FLOAT_INT_DIGITS: Final = 16  # up to 2**53, so each is also a float
ANY_INT_DIGITS: Final = 19

EPOCH_ORDINAL: Final = 719_163
DAY_MICROSECONDS: Final = 86_400_000_000
