"""CSV. Every cell is read as text, so a column that passes through to another CSV file is never reinterpreted."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.compute as pc
lazy import pyarrow.csv as arrow_csv

from pinfold.errors import TableError
from pinfold.tables.files.csv_layouts import layout_of
from pinfold.tables.files.formats import Dialect, Needs, Part
from pinfold.tables.files.plain_text import as_text
from pinfold.tables.files.text_columns import TextColumn

_BLOCK_SIZE = 1 << 20  # and so the longest row

# What a spreadsheet would run. A signed number or a phone number is left alone.
_FORMULA = r"^[\s]*([=@]|[-+].*[^-+\d\s.,()%])"


class Source:
    def __init__(self, path: str, dialect: Dialect, wanted: Collection[str]) -> None:
        self._path, self._dialect = path, dialect
        self._layout = layout_of(path, dialect, wanted)
        self.names, self.rows = self._layout.names, 0
        self._inputs: dict[int, TextColumn] = {}
        self._typed: dict[int, TextColumn] = {}
        self._spare = {str(number) for number, name in enumerate(self.names) if not name}  # with no name or value

    def survey(self, needs: Needs) -> tuple[Any, Any]:
        points = self._dialect.decimal or (".," if self._layout.delimiter == ";" else ".")
        for number, name in enumerate(self.names):
            is_text = name in self._dialect.text_columns
            if name in needs.declared:
                declared = "str" if is_text else needs.declared[name]
                self._inputs[number] = TextColumn(name, declared, points, name in needs.named)
            if not (needs.is_copied or is_text or needs.declared.get(name) == "str"):
                is_shared = name in needs.declared and needs.declared[name] is None
                self._typed[number] = self._inputs[number] if is_shared else TextColumn(name, None, points, False)
        looks = {id(column): (str(number), column) for number, column in (*self._inputs.items(), *self._typed.items())}
        for cells in self._batches(sorted({key for key, _ in looks.values()} | self._spare)):
            self._spare = {key for key in self._spare if not _is_blank(cells[key]).false_count}
            for key, column in looks.values():
                column.look_at(cells[key])
            self.rows += len(cells)
            needs.advance(len(cells))
        for column in self._inputs.values():
            column.check()
        empty = self._part(pa.record_batch([pa.array([], pa.string())] * len(self.names), self.names))
        return empty.inputs.schema, empty.kept.schema

    def parts(self) -> Iterator[Part]:
        last = ""
        for cells in self._batches([]):
            last = cells.columns[-1][-1].as_py() if len(cells) else last
            yield self._part(_without_blank_rows(cells))
        if "\n" in last and not self._ends_with_quote():
            raise TableError(f"a quote is never closed, before {last[:60]!r}")

    def _ends_with_quote(self) -> bool:
        with open(self._path, "rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 4096, 0))
            return file.read().rstrip(b"\0 \t\r\n").endswith(b'"')

    def _part(self, cells: Any) -> Part:
        inputs = cells.select([])
        for number, column in self._inputs.items():
            inputs = inputs.append_column(column.name, column.read(cells[number]))
        places = [at for at in range(len(self.names)) if str(at) not in self._spare]
        kept = [self._typed[at].keep(cells[at]) if at in self._typed else cells[at] for at in places]
        return Part(inputs, pa.record_batch(kept, [self.names[at] for at in places]))

    def _batches(self, keys: list[str]) -> Iterator[Any]:
        """The columns are named by number, since a header may repeat a name. With no `keys`, all are read."""
        layout, ragged = self._layout, []

        def judge(row: Any) -> str:
            if not row.text.strip(f' \t"{layout.delimiter}'):
                return "skip"
            ragged.append(row)
            return "error"

        every_key = list(map(str, range(len(layout.names))))
        options = (
            arrow_csv.ReadOptions(
                use_threads=False,
                block_size=_BLOCK_SIZE,
                skip_rows=layout.header_lines,
                column_names=every_key,
                encoding=self._dialect.encoding,
            ),
            arrow_csv.ParseOptions(delimiter=layout.delimiter, newlines_in_values=True, invalid_row_handler=judge),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(every_key, pa.string()), include_columns=keys),
        )
        try:
            for cells in arrow_csv.open_csv(self._path, *options) if layout.has_rows else ():
                yield _unpadded(cells) if layout.is_padded else cells
        except pa.ArrowInvalid as error:
            if ragged:
                counts = f"{ragged[0].actual_columns} cells where the header has {len(layout.names)}"
                raise TableError(f"a row has {counts}: {ragged[0].text[:100]!r}") from None
            if "straddl" in str(error):
                raise TableError("a row is over 1 MiB long, or a quote is never closed") from None
            if "UTF8" in str(error):
                raise UnicodeError(error) from None
            raise


def _unpadded(cells: Any) -> Any:
    return pa.record_batch([pc.ascii_ltrim(column, " ") for column in cells.columns], cells.schema.names)


def _is_blank(column: Any) -> Any:
    return pc.equal(pc.ascii_trim_whitespace(column), "")


def _without_blank_rows(cells: Any) -> Any:
    """A spreadsheet saves an empty row as its separators alone."""
    tests = map(_is_blank, cells.columns)
    is_blank = next(tests)
    return cells.filter(pc.invert(reduce(pc.and_, tests, is_blank))) if is_blank.true_count else cells


class Sink:
    """pyarrow's writer quotes either all text or none, so the lines are joined here."""

    def __init__(self, path: str, kept: Any, results: Any, dialect: Dialect, delimiter: str = ",") -> None:
        self._file, self._delimiter, self._guards = pa.OSFile(path, "wb"), delimiter, not dialect.keeps_formulas
        added = [self._guarded(pa.array([name])) for name in results.names]
        self._write_rows([*(pa.array([name]) for name in kept.names), *added])

    def write(self, part: Part, results: Any) -> None:
        added = [self._guarded(column) if pa.types.is_string(column.type) else column for column in results.columns]
        self._write_rows([as_text(column) for column in (*part.kept.columns, *added)])

    def _guarded(self, text: Any) -> Any:
        """The script is not trusted, so its text must not become a formula in the spreadsheet that opens this."""
        is_formula = pc.match_substring_regex(text, f"(?s){_FORMULA}") if self._guards else pa.array([False])
        if not is_formula.true_count:
            return text
        return pc.if_else(is_formula, pc.binary_join_element_wise("'", text, ""), text)

    def _quoted(self, text: Any) -> Any:
        data, marks = bytes(text.buffers()[2] or b""), f'"\r\n{self._delimiter}'
        if not any(mark in data for mark in marks.encode()):
            return text
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        return pc.if_else(pc.match_substring_regex(text, f"[{marks}]"), quoted, text)

    def _write_rows(self, columns: Sequence[Any]) -> None:
        cells = [self._quoted(column) for column in columns]
        cells[-1] = pc.binary_join_element_wise(cells[-1], "\n", "", null_handling="replace")
        lines = pc.binary_join_element_wise(*cells, self._delimiter, null_handling="replace")
        self._file.write(lines.buffers()[2].slice(0, pc.sum(pc.binary_length(lines)).as_py()))

    def close(self) -> None:
        self._file.close()
