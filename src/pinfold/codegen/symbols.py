"""Names for native code in `gdb` and `perf`, when `PINFOLD_SYMBOLS` is set. Linux only."""

import os
import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

WANTED = bool(os.environ.get("PINFOLD_SYMBOLS"))

_SYMBOL_TABLE, _FUNCTION, _GLOBAL = 2, 2, 1


class Symbol(NamedTuple):
    name: str
    section: int
    offset: int
    size: int
    is_global: bool


def functions_in(image: bytes) -> list[Symbol]:
    """The functions of a 64-bit little-endian ELF object."""
    (headers,), (count,) = struct.unpack_from("<Q", image, 40), struct.unpack_from("<H", image, 60)
    sections = [struct.unpack_from("<4xI16xQQI", image, headers + 64 * index) for index in range(count)]
    _, start, size, link = next(section for section in sections if section[0] == _SYMBOL_TABLE)
    names = image[sections[link][1] :]
    return [
        Symbol(names[name : names.index(0, name)].decode(), section, offset, length, info >> 4 == _GLOBAL)
        for name, info, section, offset, length in struct.iter_unpack("<IBxHQQ", image[start : start + size])
        if info & 15 == _FUNCTION
    ]


def write_perf_map(objects: Sequence[list[Symbol]], addresses: Mapping[str, int]) -> None:
    """One known address in a section gives those of the rest."""
    with open(f"/tmp/perf-{os.getpid()}.map", "a") as file:
        for symbols in objects:
            bases = {
                found.section: address - found.offset for found in symbols if (address := addresses.get(found.name))
            }
            for found in symbols:
                if found.section in bases:
                    print(f"{bases[found.section] + found.offset:x} {found.size:x} {found.name}", file=file)
