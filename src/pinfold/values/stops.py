"""The reasons for which a script is stopped. No handler runs for any of them."""

from enum import IntEnum, auto


class Stop(IntEnum):
    TIMEOUT = 1
    MEMORY = auto()
    FUEL = auto()
    OUTPUT = auto()
    STACK = auto()
    CANCELLED = auto()
    HOST_CALLS = auto()
    HOST_ERROR = auto()  # the host's own exception, such as `KeyboardInterrupt`, is pending in CPython
    REFUSED = auto()  # the script needs something that pinfold lacks; the pending error says what
