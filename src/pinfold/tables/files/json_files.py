"""JSON Lines. Python parses the lines, since pyarrow's reader rounds long ints and turns some strings into times."""

import json
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

lazy import pyarrow as pa

from pinfold.errors import TableError
from pinfold.tables.files.formats import Dialect, Needs, Part
from pinfold.tables.files.plain_text import to_json, values_of
from pinfold.tables.files.text_columns import TextColumn

_BLOCK_SIZE = 1 << 20
_MOST_COLUMNS = 10_000
_SPELT_AS_TEXT = ("decimal.Decimal", "datetime.date", "datetime.datetime")

_decode = json.JSONDecoder().decode

type Rows = list[dict[str, Any]]


class Source:
    """Only the whole file says which keys it has, so this reads it through at once."""

    def __init__(self, path: str, dialect: Dialect, wanted: Collection[str]) -> None:
        self._path, self._encoding, self.rows = path, dialect.encoding, 0
        self._types: dict[str, Any] = {}
        self._clashes: dict[str, str] = {}  # why a key's values make no column
        self._parsed: dict[str, TextColumn] = {}
        for _, rows in self._blocks():
            for name in dict.fromkeys(chain.from_iterable(rows)):
                self._note_type(name, rows)
            if len(self._types) > _MOST_COLUMNS:
                raise TableError(f"its objects have more than {_MOST_COLUMNS:,} different keys")
            self.rows += len(rows)
        self.names = list(self._types)

    def _note_type(self, name: str, rows: Rows) -> None:
        known = self._types.setdefault(name, pa.null())
        if name in self._clashes:
            return
        values = [row.get(name) for row in rows]
        try:
            if {bool, float} <= set(map(type, values)):
                raise TypeError("it has both bools and floats")
            schemas = [pa.schema([(name, ty)]) for ty in (known, pa.array(values).type)]
            self._types[name] = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
        except (ValueError, TypeError, OverflowError, NotImplementedError) as error:
            self._types[name], self._clashes[name] = pa.string(), str(error)

    def survey(self, needs: Needs) -> tuple[Any, Any]:
        self._needs = needs
        for name, declared in needs.declared.items():
            if name in self._clashes and name in needs.named:
                raise TableError(f"the values of {name!r} do not have one type: {self._clashes[name]}")
            if declared in _SPELT_AS_TEXT:
                self._parsed[name] = TextColumn(name, declared, ".", True)
        for _, rows in self._blocks() if self._parsed else ():
            for name, column in self._parsed.items():
                column.look_at(_spelt(name, rows))
            needs.advance(len(rows))
        for column in self._parsed.values():
            column.check()
        empty = self._part([], [])
        return empty.inputs.schema, self._columns(self.names, []).schema

    def parts(self) -> Iterator[Part]:
        return (self._part(lines, rows) for lines, rows in self._blocks())

    def _part(self, lines: list[str], rows: Rows) -> Part:
        inputs = self._columns([name for name in self._needs.declared if name not in self._parsed], rows)
        for name, column in self._parsed.items():
            inputs = inputs.append_column(name, column.read(_spelt(name, rows)))
        return Part(inputs, None, lines) if self._needs.is_copied else Part(inputs, self._columns(self.names, rows))

    def _columns(self, names: list[str], rows: Rows) -> Any:
        """Values of mixed types are kept as their JSON."""
        batch = pa.record_batch([pa.nulls(len(rows))], [""]).select([])
        for name in names:
            values = [row.get(name) for row in rows]
            if name in self._clashes:
                values = [value if value is None or type(value) is str else to_json(value) for value in values]
            batch = batch.append_column(name, pa.array(values, self._types[name]))
        return batch

    def _blocks(self) -> Iterator[tuple[list[str], Rows]]:
        with open(self._path, encoding=self._encoding) as file:
            count = 0
            while block := file.readlines(_BLOCK_SIZE):
                stripped = enumerate((line.strip("\ufeff \t\r\n") for line in block), count + 1)
                lines = {number: line for number, line in stripped if line}
                count += len(block)
                yield list(lines.values()), [_object(number, line) for number, line in lines.items()]


def _object(number: int, line: str) -> dict[str, Any]:
    try:
        value = _decode(line)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise TableError(f"line {number} is not a JSON object on one line ({reason}): {line[:60]!r}") from None
    if not isinstance(value, dict):
        raise TableError(f"line {number} is not a JSON object: {line[:60]!r}")
    return value


def _spelt(name: str, rows: Rows) -> Any:
    return pa.array(["" if row.get(name) is None else str(row[name]) for row in rows], pa.string())


class Sink:
    def __init__(self, path: str, kept: Any, results: Any, dialect: Dialect) -> None:
        if len(set(kept.names)) < len(kept.names):
            raise TableError("two of its columns have one name, which a JSON object cannot keep")
        self._file = open(path, "w", encoding="utf-8", newline="\n")

    def write(self, part: Part, results: Any) -> None:
        lines = _objects(part.kept) if part.lines is None else part.lines
        for line, added in zip(lines, _objects(results), strict=True):
            opening = line[:-1].rstrip()
            self._file.write(f"{opening}{', ' * (opening != '{')}{added[1:]}\n")

    def close(self) -> None:
        self._file.close()


def _objects(batch: Any) -> list[str]:
    names = batch.schema.names
    return [to_json(dict(zip(names, row, strict=True))) for row in zip(*map(values_of, batch.columns), strict=True)]
