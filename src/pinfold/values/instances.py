"""What the host and the runtime both know about the state of an instance."""

from enum import IntEnum

# How many of a call's latest host exceptions are kept, to become the `__cause__` of its error.
KEPT_HOST_ERRORS = 8


class Status(IntEnum):
    """It changes only under the GIL, which makes testing and setting it one step."""

    IDLE = 0
    BUSY = 1
    CLOSED = 2
