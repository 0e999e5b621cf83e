"""The runtime's structs, as the host reads and writes them."""

import ctypes
from typing import Any

from pinfold.values.structs import StructLayout

_FIELD_TYPES = {1: ctypes.c_uint8, 2: ctypes.c_uint16, 4: ctypes.c_uint32, 8: ctypes.c_uint64}


class Struct:
    """The fields of one of the runtime's structs, at an address. They read as unsigned."""

    def __init__(self, layout: StructLayout, address: int) -> None:
        self.layout = layout
        self.address = address

    def _field(self, name: str) -> Any:
        offset, size = self.layout.fields[name]
        return _FIELD_TYPES[size].from_address(self.address + offset)

    def __getitem__(self, name: str) -> int:
        return int(self._field(name).value)

    def __setitem__(self, name: str, value: int) -> None:
        self._field(name).value = value

    def address_of(self, name: str) -> int:
        return self.address + self.layout.fields[name][0]


def read_words(address: int, count: int) -> list[int]:
    return (ctypes.c_uint64 * count).from_address(address)[:] if count else []
