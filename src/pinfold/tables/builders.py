"""The host's side of `runtime/arrow_columns.py`: it lays columns out, and makes Arrow arrays of their buffers."""

import ctypes
from collections.abc import Iterator
from typing import Any

lazy import pyarrow as pa

from pinfold.host.engine import engine
from pinfold.host.structs import Struct, read_words
from pinfold.tables.shapes import Shape, arrow_type
from pinfold.values.columns import ColumnKind

_LENT_KINDS = ColumnKind.BOOL, ColumnKind.INT, ColumnKind.FLOAT

_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("free", ctypes.CDLL(None)))


class Builder:
    """A column, and the owner of the buffers that native code allocates for it, until `finish`."""

    def __init__(self, shape: Shape, room: Any = None, column: Struct | None = None) -> None:
        """`room` is a buffer with eight bytes for each row, in which numbers are written."""
        layout = engine().image.layouts["Column"]
        self._shape, self._room = shape, room if shape.kind in _LENT_KINDS else None
        # This has the children's structs, and then the column's own unless its parent has that.
        self._memory = ctypes.create_string_buffer(layout.size * (len(shape.parts) + 1))
        start = ctypes.addressof(self._memory)
        self.column = column = column or Struct(layout, start + layout.size * len(shape.parts))
        column["kind"], column["width"], column["is_declared"] = shape.kind, shape.width, shape.is_declared
        column["whole"], column["scale"] = shape.whole, shape.scale
        column["children"], column["child_count"] = start, len(shape.parts)
        if self._room is not None:
            column["values"], column["is_lent"] = room.address, True
        places = (Struct(layout, start + layout.size * number) for number in range(len(shape.parts)))
        self._children = [Builder(part, None, place) for part, place in zip(shape.parts, places, strict=True)]
        self._names = [(ctypes.c_uint32 * len(name))(*map(ord, name)) for name in shape.names]
        for child, name in zip(self._children, self._names, strict=False):
            child.column["name"], child.column["name_length"] = ctypes.addressof(name), len(name)

    def paths(self, start: tuple[int, ...] = ()) -> Iterator[tuple[int, tuple[int, ...]]]:
        """The address of each column in this one, and the way to it."""
        yield self.column.address, start
        for number, child in enumerate(self._children):
            yield from child.paths((*start, number))

    @property
    def charged(self) -> int:
        return self.column["charged"] + sum(child.charged for child in self._children)

    def finish(self, length: int) -> Any:
        """The first so many items. Call this once, whatever has happened, since it takes over the buffers."""
        shape, column = self._shape, self.column
        validity = self._take("validity", length + 7 >> 3)
        validity = validity if column["has_nulls"] else None
        values = self._take("values", (length + 1) * shape.width) if self._room is None else self._room
        has_offsets = length and shape.kind in (ColumnKind.STR, ColumnKind.BYTES, ColumnKind.LIST)
        (total,) = read_words(values.address + 8 * length, 1) if has_offsets else (0,)
        text = self._take("text", total) or pa.py_buffer(b"")
        parts = [child.finish(total if shape.kind is ColumnKind.LIST else length) for child in self._children]
        wanted = arrow_type(shape)
        if not length or shape.kind is ColumnKind.NULL:
            return pa.nulls(length, wanted)
        match shape.kind:
            case ColumnKind.STR | ColumnKind.BYTES:
                written = pa.large_string() if shape.kind is ColumnKind.STR else pa.large_binary()
                return pa.Array.from_buffers(written, length, [validity, values, text]).cast(wanted)
            case ColumnKind.LIST:
                offsets = pa.Array.from_buffers(pa.int64(), length + 1, [None, values]).cast(pa.int32()).buffers()[1]
                return pa.Array.from_buffers(wanted, length, [validity, offsets], children=parts)
            case ColumnKind.STRUCT:
                return pa.Array.from_buffers(wanted, length, [validity], children=parts)
            case ColumnKind.BOOL:
                return pa.Array.from_buffers(pa.int64(), length, [validity, values]).cast(wanted)
            case ColumnKind.DATE:
                return pa.Array.from_buffers(pa.int64(), length, [validity, values]).cast(pa.int32()).view(wanted)
        return pa.Array.from_buffers(wanted, length, [validity, values])

    def _take(self, field: str, size: int) -> Any:
        address = self.column[field]
        return pa.foreign_buffer(address, size, _Allocation(address)) if address else None


class _Allocation:
    def __init__(self, address: int) -> None:
        self._address = address

    def __del__(self, free: Any = _free) -> None:
        free(self._address)
