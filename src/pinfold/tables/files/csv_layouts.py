"""Finds the separator and the header of a CSV file, from its first lines."""

import csv
import io
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from pinfold.errors import TableError
from pinfold.tables.files.formats import Dialect

_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 1 << 20
_SAMPLE_ROWS = 200


class Layout(NamedTuple):
    delimiter: str
    names: list[str]
    header_lines: int  # with any title above it
    has_rows: bool
    is_padded: bool  # a space follows each separator


class _Row(NamedTuple):
    cells: list[str]
    last_line: int
    is_padded: bool


def layout_of(path: str, dialect: Dialect, wanted: Collection[str]) -> Layout:
    """`wanted` has the names that the header probably has, which tell it from a title better than its shape can."""
    with open(path, encoding=dialect.encoding, newline="") as file:
        sample = file.read(_SAMPLE_CHARACTERS).removeprefix("\ufeff")
    if "\0" in sample:
        raise TableError("it has zero bytes; if it is UTF-16 text, pass --encoding utf-16-le")
    is_announced = sample[:4].lower() == "sep=" and sample[5:6] in ("\r", "\n")  # Excel's own convention
    delimiters = dialect.delimiter or (sample[4] if is_announced else _DELIMITERS)
    readings = [_reading(sample, delimiter, int(is_announced), wanted) for delimiter in delimiters]
    return max(readings, key=lambda reading: reading[0])[1]


def _reading(sample: str, delimiter: str, skipped: int, wanted: Collection[str]) -> tuple[tuple[int, ...], Layout]:
    """The layout if this is the separator, and how well that fits."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
    rows: list[_Row] = []
    try:
        for cells in islice(reader, skipped, _SAMPLE_ROWS):
            if any(map(str.strip, cells)):
                is_padded = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
                rows.append(_Row([cell.strip() for cell in cells], reader.line_num, is_padded))
    except csv.Error:  # A cell is longer than this reader takes, and the rows before it are enough.
        rows += rows[-1:]
    if not rows:
        raise TableError("it has no header")
    width, agreeing = max(Counter(len(row.cells) for row in rows).items(), key=lambda pair: pair[::-1])

    def fit(row: _Row) -> tuple[int, bool]:
        is_full = len(row.cells) == width and sum(map(bool, row.cells)) > min(width - 1, 1)
        return len(set(wanted).intersection(row.cells)), is_full

    # No title is as well filled as the fullest row, so the header cannot come after that, whatever the data says.
    fullest = max(rows, key=lambda row: (len(row.cells) == width, sum(map(bool, row.cells))))
    header = max(rows[: rows.index(fullest) + 1], key=fit)
    score = fit(header)[0], len(header.cells) > 1, agreeing, width
    has_rows = header is not rows[-1] or rows.count(header) > 1 or len(sample) >= _SAMPLE_CHARACTERS - 1
    return score, Layout(delimiter, header.cells, header.last_line, has_rows, header.is_padded)
