"""Takes a table in, and cuts it into the batches that limits apply to. Their sizes depend on the table alone."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

lazy import pyarrow as pa

from pinfold.errors import TableError

# The first rows run in small batches, since they settle the result's type and start the script's library modules.
_OPENING_ROWS, _OPENING_SIZE = 512, 256
# After those, a batch is this share of the rows that have come so far, within these bounds.
_SHARE, _SMALLEST, _LARGEST = 16, 1024, 65_536

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def reader_of(table: Any) -> Any:
    """pyarrow's own tables are not sent through the C interface, which would lose the sizes of their buffers."""
    if isinstance(table, pa.Table):
        return table.to_reader()
    if isinstance(table, pa.RecordBatch):
        return pa.RecordBatchReader.from_batches(table.schema, [table])
    if isinstance(table, pa.RecordBatchReader):
        return table
    if not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(
            f"a table must have Arrow's C stream interface, as those of pyarrow, Polars, DuckDB and pandas do;"
            f" {type(table).__name__} does not"
        )
    try:
        return pa.RecordBatchReader.from_stream(table)
    except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError) as error:
        raise TableError(f"this {type(table).__name__} cannot be read as a table: {error}") from None


@contextmanager
def _validating(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowInvalid, pa.ArrowIndexError) as error:
        raise TableError(f"the column {name!r} is not a valid Arrow array: {error}") from None


class Chunk:
    """One of the table's record batches, as a C structure, and room for a number for each of its rows."""

    def __init__(self, columns: Any, schema: Any, first_row: int) -> None:
        if columns.schema.types != schema.types:
            raise TableError("a part of the table does not have the table's own types")
        self.columns, self.first_row = columns, first_row
        # Checking the offsets of text is left for each batch to do, and native code checks its UTF-8 as it decodes.
        as_bytes = {pa.string(): pa.binary(), pa.large_string(): pa.large_binary(), pa.string_view(): pa.binary_view()}
        self._texts = []
        for name, column in zip(schema.names, columns.columns, strict=True):
            is_text = column.type in list(as_bytes)
            with _validating(name):
                column.validate(full=not is_text)
            if is_text:
                self._texts.append((name, column.view(as_bytes[column.type])))
            if len(column) != len(columns):
                raise TableError(f"the column {name!r} is not as long as the table")
        _, self._capsule = columns.__arrow_c_array__()
        self.address: int = _capsule_pointer(self._capsule, b"arrow_array")
        self.room = pa.allocate_buffer(8 * len(columns))

    def validate(self, start: int, end: int) -> None:
        for name, column in self._texts:
            with _validating(name):
                column.slice(start, end - start).validate(full=True)


class Batch(NamedTuple):
    chunk: Chunk
    start: int
    end: int


def batches_of(parts: Iterable[Any], schema: Any) -> Iterator[Batch]:
    """`parts` are record batches, which must have this schema."""
    rows = 0
    for part in parts:
        chunk, start = Chunk(part, schema, rows), 0
        rows += len(part)
        usual = min(max(rows // _SHARE, _SMALLEST), _LARGEST)
        while start < len(part):
            is_opening = chunk.first_row + start < _OPENING_ROWS and rows > _SMALLEST
            end = min(start + (_OPENING_SIZE if is_opening else usual), len(part))
            yield Batch(chunk, start, end)
            start = end
