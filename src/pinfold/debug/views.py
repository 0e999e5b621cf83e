"""Reads machine numbers: the items of an array, or of a buffer that the host has lent."""

import ctypes
import struct
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from pinfold.debug.stand_ins import Abridged
from pinfold.host.structs import Struct
from pinfold.ir.builder import wrap
from pinfold.values.kinds import ItemKind

# For items of 1, 2, 4 and 8 bytes.
_FORMATS = {ItemKind.BOOL: "?   ", ItemKind.SIGNED: "bhiq", ItemKind.UNSIGNED: "BHIQ", ItemKind.FLOAT: " efd"}


type Allowance = Callable[[int, int], int]  # says how many items to copy, from how many there are


def _number_at(numbers: Struct, address: int) -> Any:
    size, is_little = numbers["item_size"], (sys.byteorder == "little") != bool(numbers["is_swapped"])
    code = "><"[is_little] + _FORMATS[ItemKind(numbers["item_kind"])][size.bit_length() - 1]
    return struct.unpack(code, ctypes.string_at(address, size))[0]


def _line(start: int, length: int, stride: int, read: Callable[[int], Any], allowed: Allowance) -> Any:
    items = [read(start + index * wrap(stride)) for index in range(allowed(length, 0))]
    return items if len(items) == length else Abridged("list", length, items)


def packed_items(array: Struct, data: int, allowed: Allowance) -> Any:
    return _line(data, array["length"], array["item_size"], partial(_number_at, array), allowed)


def view_items(view: Struct, allowed: Allowance) -> Any:
    """A list of its items or rows."""
    number = partial(_number_at, view)

    def row(address: int) -> Any:
        return _line(address, view["columns"], view["column_stride"], number, allowed)

    return _line(view["data"], view["length"], view["stride"], row if view["has_rows"] else number, allowed)
