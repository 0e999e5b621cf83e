"""How native code asks the host for standard input: one int, a size above these flags."""

from typing import Final

ONE_LINE: Final = 1  # stop after a newline
BINARY: Final = 2  # give bytes, not text
SIZE_SHIFT: Final = 2
