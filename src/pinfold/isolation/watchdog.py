"""How long a host waits for its worker."""

import math
from time import monotonic

from pinfold.host.limits import Limits

# How long a worker may stay silent past its timeout, or after a cancellation. Describing an error takes up to 1 s.
GRACE_SECONDS = 3.0
_LINKING_SECONDS = 60

# Reading and writing messages cannot be stopped, so large ones are allowed more time.
SECONDS_PER_BYTE = 1e-6

# Nor can collecting or saving the heap.
_SECONDS_PER_HEAP_BYTE = 2e-9
_LARGEST_HEAP = 64 << 30


class Lost(Exception):
    """The worker can be of no more use."""


class Watchdog:
    """Decides when a worker has hung. The worker keeps the timeout itself, so this is only a backstop."""

    def __init__(self, limits: Limits) -> None:
        self._allowed = math.inf if limits.timeout is None else min(limits.timeout, 1e12)
        self._allowed += _SECONDS_PER_HEAP_BYTE * min(limits.memory or 0, _LARGEST_HEAP)
        self._for_copying = math.inf if limits.memory is None else SECONDS_PER_BYTE * min(limits.memory, 1 << 60)
        self._deadline = self._last_function = math.inf
        self._has_copied = False

    def start(self, is_linking: bool) -> None:
        self._deadline = self._last_function = (
            monotonic() + GRACE_SECONDS + (_LINKING_SECONDS if is_linking else self._allowed)
        )
        self._has_copied = False

    def hurry(self) -> None:
        self._deadline = min(self._deadline, monotonic() + GRACE_SECONDS)

    def allow(self, seconds: float) -> None:
        self._deadline += seconds
        self._last_function += seconds

    def allow_for_copying(self) -> None:
        if not self._has_copied:
            self.allow(self._for_copying)
        self._has_copied = True

    def excuse(self, seconds: float, is_function: bool) -> None:
        """The worker was waiting for the host. A host function's time counts against calling another."""
        self._deadline += seconds
        self._last_function += 0 if is_function else seconds

    def check(self) -> None:
        if monotonic() > self._deadline:
            raise Lost("stopped answering, so it was killed")

    def check_before_host_function(self) -> None:
        if monotonic() > self._last_function:
            raise Lost("went past a limit")
