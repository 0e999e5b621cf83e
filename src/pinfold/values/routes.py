"""How the values of a class that is not plain cross between a script and the host."""

from enum import IntEnum


class Route(IntEnum):
    NONE = 0  # A host's object arrives opaque, and a script's cannot leave.
    PLAIN = 1  # The host converts it to a plain value.
    BUILT = 2  # One side takes it apart, and the other builds its own from the parts.
    DATACLASS = 3
    NAMED_TUPLE = 4
