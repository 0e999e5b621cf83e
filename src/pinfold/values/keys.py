"""The families of keys that a dict or a set can have had. See `runtime/key_families.py`."""

from enum import IntEnum

# The ints of a pair in that family are at least the negative of this, and less than it.
PAIR_LIMIT = 1 << 21


class KeyFamily(IntEnum):
    """Each is a bit."""

    STRINGS = 1
    PAIRS = 2
    OTHERS = 4
