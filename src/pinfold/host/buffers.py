"""Lending a buffer that a script may write to. See `runtime/loans.py`."""

from typing import Any, final


@final
class Writable:
    """A buffer that a script may change. `writable` makes one."""

    __slots__ = ("_buffer",)

    def __init__(self, buffer: Any) -> None:
        try:
            view = memoryview(buffer)
        except TypeError, ValueError, BufferError:
            raise TypeError(f"expected a buffer of numbers, got {type(buffer).__name__}") from None
        with view:
            if view.readonly:
                raise TypeError(f"expected a writable buffer, got a read-only {type(buffer).__name__}")
        self._buffer = buffer

    def __repr__(self) -> str:
        return f"pinfold.writable(<{type(self._buffer).__name__}>)"


def writable(buffer: object) -> Writable:
    """Wrap an array, a `bytearray` or a `memoryview`, so that a script that is passed it can assign to its items."""
    return Writable(buffer)
