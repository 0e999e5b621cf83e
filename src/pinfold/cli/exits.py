"""How a command ends."""

import contextlib
import sys
from collections.abc import Iterable
from enum import IntEnum

lazy from pinfold.debug.lines import Line, printable
lazy from pinfold.debug.terminal import show


class Status(IntEnum):
    OK = 0
    FAILED = 1  # an uncaught exception
    REFUSED = 2  # bad usage, or a script that was refused before it ran
    LIMIT = 3
    BUG = 70  # a fault of pinfold's own
    INTERRUPTED = 130  # as a shell reports SIGINT
    PIPE_CLOSED = 141  # and SIGPIPE


class UsageError(Exception):
    """A mistake that one line explains."""


def tell(text: str) -> None:
    """Write to standard error, if there is one."""
    if sys.stderr:
        with contextlib.suppress(OSError):
            print(text, file=sys.stderr, flush=True)


def tell_lines(lines: Iterable[Line]) -> None:
    with contextlib.suppress(OSError):
        show(lines, sys.stderr)


def complain(message: str) -> None:

    tell(f"pinfold: {printable(message)}")
