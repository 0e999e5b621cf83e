"""The NaN-boxed word: any value in 64 bits.

A word is an IEEE double unless all 13 bits of `TAG_BASE` are set. Then bits 50-48 are a tag and
bits 47-0 a payload. No double may keep those 13 bits, so a NaN becomes `CANONICAL_NAN` on its way in.

CPython runs this module, and the dialect compiler also compiles it into the runtime. Each function is
written so that unbounded ints and wrapping 64-bit ones give the same bits.
"""

from typing import Final, NewType

Word = NewType("Word", int)

TAG_BASE: Final = 0xFFF8_0000_0000_0000
TAG_MASK: Final = 0x0007_0000_0000_0000
TAG_SHIFT: Final = 48
PAYLOAD_MASK: Final = 0x0000_FFFF_FFFF_FFFF
CANONICAL_NAN: Final = 0x7FF8_0000_0000_0000
I48_MIN: Final = -(1 << 47)
I48_MAX: Final = (1 << 47) - 1

TAG_HEAP: Final = 0
TAG_INT: Final = 1
TAG_BOOL: Final = 2
TAG_NONE: Final = 3
TAG_UNIT: Final = 4
TAG_FUNCTION: Final = 5
TAG_MODULE_FN: Final = 6
TAG_REF: Final = 7


def is_tagged(word: int) -> bool:
    """Whether the word is anything but a double."""
    return word & TAG_BASE == TAG_BASE


def is_number(word: int) -> bool:
    """Whether the word is a plain double."""
    return word & TAG_BASE != TAG_BASE


def has_tag(word: int, tag: int) -> bool:
    """Whether the word is tagged, and with this tag."""
    return word >> TAG_SHIFT & 0xFFFF == TAG_BASE >> TAG_SHIFT & 0xFFFF | tag


def get_tag(word: int) -> int:
    """The tag of a tagged word."""
    return (word & TAG_MASK) >> TAG_SHIFT


def get_payload(word: int) -> int:
    """The low 48 bits of a tagged word."""
    return word & PAYLOAD_MASK


def make_tagged(tag: int, payload: int) -> Word:
    """The word with this tag and the low 48 bits of `payload`."""
    return Word(TAG_BASE | tag << TAG_SHIFT | payload & PAYLOAD_MASK)


def sign_extend_i48(payload: int) -> int:
    """The signed int in the low 48 bits."""
    return (payload & PAYLOAD_MASK ^ -I48_MIN) + I48_MIN


NONE: Final[Word] = make_tagged(TAG_NONE, 0)
FALSE: Final[Word] = make_tagged(TAG_BOOL, 0)
TRUE: Final[Word] = make_tagged(TAG_BOOL, 1)
UNIT: Final[Word] = make_tagged(TAG_UNIT, 0)
