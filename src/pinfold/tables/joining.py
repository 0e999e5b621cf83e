"""Makes one array of the batches' results."""

import ctypes
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from pinfold.tables.shapes import Shape, arrow_type
from pinfold.values.columns import ANY_INT_DIGITS, ColumnKind

_MOST_TEXT = 2**31 - 1  # in an array whose offsets have 32 bits
_SPARE = 1.125  # how much more room is taken than the rows so far suggest
_LEAST_GATHERED = 4096  # rows


def _converted(piece: Any, wanted: Any) -> Any:
    """A piece from before the column last widened, which has already made sure that no value changes.

    pyarrow's own cast makes invalid arrays of some nested nulls, so it is given only flat ones.
    """
    if piece.type == wanted:
        return piece
    if pa.types.is_null(piece.type):
        return pa.nulls(len(piece), wanted)
    if pa.types.is_list(wanted):
        items = _converted(piece.values, wanted.value_type)
        return pa.Array.from_buffers(wanted, len(piece), piece.buffers()[:2], children=[items])
    if pa.types.is_struct(wanted):
        old = [*map(piece.field, range(piece.type.num_fields)), *[pa.nulls(len(piece))] * wanted.num_fields]
        fields = [_converted(values, field.type) for values, field in zip(old, wanted, strict=False)]
        return pa.Array.from_buffers(wanted, len(piece), piece.buffers()[:1], children=fields)
    if pa.types.is_integer(piece.type) and pa.types.is_decimal(wanted):  # It would ask for room for any int.
        piece = piece.cast(pa.decimal128(ANY_INT_DIGITS))
    return piece.cast(wanted)


def joined(pieces: Sequence[Any], shape: Shape) -> Any:
    """One array, unless there is too much text for that. Numbers that lie side by side are not copied."""
    wanted = arrow_type(shape)
    pieces = [_converted(piece, wanted) for piece in pieces] or [pa.nulls(0, wanted)]
    if len(pieces) == 1:
        return pieces[0]
    if shape.kind in (ColumnKind.INT, ColumnKind.FLOAT):
        rooms = [piece.buffers()[1] for piece in pieces]
        starts = [room.address for room in rooms]
        length = sum(map(len, pieces))
        are_adjacent = [after - before for before, after in pairwise(starts)] == [8 * len(p) for p in pieces[:-1]]
        if are_adjacent and rooms[0].size >= 8 * length:
            has_nulls = any(piece.null_count for piece in pieces)
            validity = pa.concat_arrays([piece.is_valid() for piece in pieces]).buffers()[1] if has_nulls else None
            return pa.Array.from_buffers(wanted, length, [validity, rooms[0]])
    try:
        return pa.concat_arrays(pieces)
    except pa.ArrowInvalid:  # The offsets have 32 bits.
        return pa.chunked_array(pieces)


class _Growing:
    """A buffer that is filled from its start."""

    def __init__(self) -> None:
        self._buffer, self.size = pa.allocate_buffer(0, resizable=True), 0

    def extend(self, data: Any, growth: float) -> None:
        """It is expected to end up `growth` times as large as it will be after this."""
        size = self.size + data.size
        if size > self._buffer.size:
            self._buffer.resize(max(size, min(int(size * max(growth * _SPARE, 1.5)), _MOST_TEXT)))
        ctypes.memmove(self._buffer.address + self.size, data.address, data.size)  # which lets go of the GIL
        self.size = size

    def finish(self) -> Any:
        self._buffer.resize(self.size, shrink_to_fit=2 * self.size < self._buffer.size)
        return self._buffer


class _Text:
    """Pieces of one type of text, which `Builder` has made, end to end."""

    def __init__(self, ty: Any) -> None:
        self.type, self._length = ty, 0
        self._offsets, self._text = _Growing(), _Growing()
        self._offsets.extend(pa.py_buffer(bytes(4)), 1)
        self._validity: list[Any] = []

    def has_room_for(self, piece: Any) -> bool:
        return bool(piece.type == self.type and self._text.size + piece.buffers()[2].size <= _MOST_TEXT)

    def append(self, piece: Any, rows_to_come: int) -> None:
        _, offsets, text = piece.buffers()
        self._length += len(piece)
        growth = 1 + rows_to_come / self._length
        ends = pa.Array.from_buffers(pa.int32(), len(piece), [None, offsets], offset=1)
        moved = pc.add(ends, self._last_offset())
        self._offsets.extend(moved.buffers()[1].slice(0, 4 * len(piece)), growth)
        self._text.extend(text, growth)
        self._validity.append(piece.is_valid())

    def _last_offset(self) -> Any:
        """`pa.scalar` would import pandas, if it is installed, which takes longer than most jobs."""
        return pa.Array.from_buffers(pa.int32(), 1, [None, pa.py_buffer(ctypes.c_int32(self._text.size))])[0]

    def finish(self) -> Any:
        validity = pa.concat_arrays(self._validity)
        buffers = [validity.buffers()[1] if validity.false_count else None, self._offsets.finish(), self._text.finish()]
        return pa.Array.from_buffers(self.type, self._length, buffers)


def gathered(pieces: Iterable[Any], rows_known: Callable[[], int]) -> Iterator[Any]:
    """The same values in fewer pieces. `rows_known` tells how many rows the table has shown so far.

    Text is copied into place as it comes. So the threads do not wait for one long copy at the end, and each batch
    writes into the memory that an earlier one has given back, which saves a page fault for every few hundred rows.
    """
    text: _Text | None = None
    rows = 0
    for piece in pieces:
        rows += len(piece)
        is_text = piece.type in (pa.string(), pa.binary()) and rows_known() >= _LEAST_GATHERED
        if text and not text.has_room_for(piece):
            yield text.finish()
            text = None
        if is_text:
            text = text or _Text(piece.type)
            text.append(piece, rows_known() - rows)
        else:
            yield piece
    if text:
        yield text.finish()
