"""How the host describes characters to the runtime."""

from enum import IntEnum

PAGE_SHIFT = 8  # Characters are described in pages of 256.


class Trait(IntEnum):
    """Bits, most of which stand for the method of `str` with that name."""

    ALPHA = 1
    DECIMAL = 2
    DIGIT = 4
    NUMERIC = 8
    PRINTABLE = 16
    SPECIAL_CASING = 32  # changing its case gives several characters, or depends on its neighbours
