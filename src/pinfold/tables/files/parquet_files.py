"""Parquet."""

from collections.abc import Collection, Iterator
from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from pinfold.errors import TableError
from pinfold.tables.files.formats import Dialect, Needs, Part

_PART_ROWS = 32_768
_GROUP_BYTES = 32 << 20
_DEEPEST = 48  # pyarrow reads no schema of over 100 levels, and Parquet takes two for each list.


class Source:
    def __init__(self, path: str, dialect: Dialect, wanted: Collection[str]) -> None:
        self._file = pq.ParquetFile(path, buffer_size=1 << 18, pre_buffer=False)
        self.names: list[str] = self._file.schema_arrow.names
        self.rows: int = self._file.metadata.num_rows

    def survey(self, needs: Needs) -> tuple[Any, Any]:
        return self._file.schema_arrow, self._file.schema_arrow

    def parts(self) -> Iterator[Part]:
        return (Part(batch, batch) for batch in self._file.iter_batches(_PART_ROWS, use_threads=False))


def _check_depth(column: Any) -> None:
    level = [column.type]
    for _ in range(_DEEPEST + 1):
        level = [ty.field(index).type for ty in level for index in range(ty.num_fields)]
    if level:
        raise TableError(f"the column {column.name!r} nests more than {_DEEPEST} levels, which is too deep for Parquet")


class Sink:
    def __init__(self, path: str, kept: Any, results: Any, dialect: Dialect) -> None:
        self._schema = pa.schema([*kept, *results], kept.metadata)
        for column in self._schema:
            _check_depth(column)
        self._writer = pq.ParquetWriter(path, self._schema)
        self._waiting: list[Any] = []
        self._size = 0

    def write(self, part: Part, results: Any) -> None:
        batch = pa.record_batch([*part.kept.columns, *results.columns], schema=self._schema)
        self._waiting.append(batch)
        self._size += batch.nbytes
        if self._size > _GROUP_BYTES:
            self._write_group()

    def _write_group(self) -> None:
        waiting, self._waiting, self._size = self._waiting, [], 0
        if waiting:
            self._writer.write_table(pa.Table.from_batches(waiting))

    def close(self) -> None:
        with self._writer:
            self._write_group()
