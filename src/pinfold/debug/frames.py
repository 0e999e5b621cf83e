"""Decodes the frames that an error has left, from the records of `runtime/traceback.py`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from pinfold.debug.heap import HeapReader
from pinfold.errors import Frame
from pinfold.host.structs import Struct, read_words
from pinfold.values.frames import UNIT_SHIFT, FunctionInfo, LocalInfo
from pinfold.values.kinds import HeapKind
from pinfold.values.slots import UNINIT, Reference, Scalar
from pinfold.values.word import TAG_HEAP, make_tagged

if TYPE_CHECKING:
    from pinfold.host.program import Program

MODULE_BODY = "<module>"


def recorded_frames(heap: HeapReader, program: Program) -> tuple[Frame, ...]:
    """The script's own frames that the pending error or stop has left, outermost first.

    They are decoded innermost first, so that the failing frame has first call on the reader's allowance.
    """
    unit, lines = program.unit, re.split(r"\r\n|\r|\n", program.source.removeprefix("\ufeff"))
    column = cache(_column)  # A recursion meets the same few places many times, and a line may be very long.
    frames: list[Frame] = []
    borrowers: dict[int, list[tuple[str, dict[str, Any]]]] = {}
    for record in _records(heap):
        if record["error"] != heap.context["error"] or record["function"] >> UNIT_SHIFT:
            continue
        info = unit.functions[record["function"]]
        values = _locals(heap, info, record)
        for name, inner in borrowers.pop(info.number, ()):
            inner[name] = values[name]
        for name, owner in info.borrowed:
            borrowers.setdefault(owner, []).append((name, values))
        if info.name == MODULE_BODY:
            named = zip(unit.global_names, heap.globals, strict=True)
            values = {name: heap.value(word) for name, word in named if name} | values
        line, offset, end_line, end_offset = unit.spans[record["position"]]
        text = lines[line - 1] if line <= len(lines) else ""
        end_column = column(text, end_offset) if end_line == line else len(text) + 1
        frames.append(Frame(info.name, line, values, program.name, column(text, offset), end_column, text))
    return tuple(reversed(frames))


def _column(text: str, utf8_offset: int) -> int:
    return utf8_offset + 1 if text.isascii() else len(text.encode()[:utf8_offset].decode(errors="ignore")) + 1


def _records(heap: HeapReader) -> Iterator[Struct]:
    address = heap.context["trace"]
    end = address + 8 * heap.context["trace_length"]
    while address < end:
        record = heap.struct("Record", address)
        yield record
        address += heap.size_of("Record") + 8 * record["count"]


def _locals(heap: HeapReader, info: FunctionInfo, record: Struct) -> dict[str, Any]:
    own = {local.name for local in info.locals if not local.inlined_from}
    values = {}
    for local, stored in zip(info.locals, read_words(record.address_of("slots"), record["count"]), strict=True):
        value = _value(heap, local, stored)
        if not local.inlined_from:
            values[local.name] = value
        elif value is not UNINIT:
            values[f"{local.name} in {local.inlined_from}" if local.name in own else local.name] = value
    return values


def _value(heap: HeapReader, local: LocalInfo, stored: int) -> Any:
    found = local.kind.read(stored)
    if isinstance(found, Scalar):
        return found.value
    if not isinstance(found, Reference):
        return found
    if local.is_cell and heap.kind_of(make_tagged(TAG_HEAP, found.bits)) == HeapKind.CELL:
        return heap.value(heap.struct("Cell", found.bits)["value"])
    return heap.referent(found)
