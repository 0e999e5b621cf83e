"""Reads the items of a buffer that the host has lent."""

import ctypes
import struct
import sys
from collections.abc import Callable
from typing import Any

from pinfold.debug.stand_ins import Abridged
from pinfold.host.structs import Struct
from pinfold.ir.builder import wrap
from pinfold.values.kinds import ItemKind

# For items of 1, 2, 4 and 8 bytes.
_FORMATS = {ItemKind.BOOL: "?   ", ItemKind.SIGNED: "bhiq", ItemKind.UNSIGNED: "BHIQ", ItemKind.FLOAT: " efd"}


def view_items(view: Struct, allowed: Callable[[int, int], int]) -> Any:
    """A list of its items or rows. `allowed` says how many to copy, from how many there are."""
    size, is_little = view["item_size"], (sys.byteorder == "little") != bool(view["is_swapped"])
    item = struct.Struct("><"[is_little] + _FORMATS[ItemKind(view["item_kind"])][size.bit_length() - 1])

    def number(address: int) -> Any:
        return item.unpack(ctypes.string_at(address, size))[0]

    def line(start: int, length: int, stride: int, read: Callable[[int], Any]) -> Any:
        items = [read(start + index * wrap(stride)) for index in range(allowed(length, 0))]
        return items if len(items) == length else Abridged("list", length, items)

    def row(address: int) -> Any:
        return line(address, view["columns"], view["column_stride"], number)

    return line(view["data"], view["length"], view["stride"], row if view["has_rows"] else number)
