"""The frames of bounded code that an error has left. They are always the innermost, since such code calls no other."""

import ctypes
from collections.abc import Iterator
from typing import Any

from pinfold.bounds.types import local_kind
from pinfold.debug.heap import HeapReader
from pinfold.debug.stand_ins import Abridged
from pinfold.errors import Frame
from pinfold.host.arenas import NativeArena
from pinfold.host.routines import LinkedRoutine
from pinfold.host.structs import Struct, read_words
from pinfold.syntax.outline import Span
from pinfold.syntax.source import column_of, split_lines, text_of
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.proofs import Local, Proof
from pinfold.values.frames import MOST_SAVED_PARTS, PARTS_SHIFT, UNIT_SHIFT, Passage, parts_number
from pinfold.values.slots import COLLECTED, UNINIT, DebugSlotKind, Scalar

_LARGEST_COPIED = 1 << 16  # bytes


class _Remains(NativeArena):
    """An opaque value may be one of the script's own objects, if ordinary code made the call."""

    heap: HeapReader

    def object_at(self, index: int) -> object:
        return self.heap.value(self.word_at(index))


def bounded_frames(heap: HeapReader, records: list[Struct]) -> Iterator[Frame]:
    """Outermost first. An earlier error that a handler took ends in a record that was not passed on."""
    was_passed_on = False
    for record in reversed(records):
        if record["passage"] != Passage.CAUGHT:
            yield _frame(heap, record)
        elif not was_passed_on:
            return
        was_passed_on = record["passage"] == Passage.PASSED_ON or (
            was_passed_on and record["passage"] == Passage.CAUGHT
        )


def _frame(heap: HeapReader, record: Struct) -> Frame:
    address, epoch, *slots = read_words(record.address_of("slots"), record["count"])
    arena = _Remains(address)
    arena.heap = heap
    linked: LinkedRoutine = ctypes.cast(
        heap.struct("Routine", arena.fields["routine"])["owner"], ctypes.py_object
    ).value
    info = linked.proof.frames[record["function"] & (1 << UNIT_SHIFT) - 1]
    is_current = DebugSlotKind.INT.read(epoch) == Scalar(arena.epoch)
    values = {
        local.name.partition("@")[0]: _value(arena, local, stored, is_current)
        for local, stored in zip(info.locals, slots, strict=True)
        if stored or "@" not in local.name
    }
    line, offset, end_line, end_offset = linked.proof.spans[record["place"] & (1 << PARTS_SHIFT) - 1]
    lines = split_lines(linked.source)
    first, last = lines[line - 1], lines[end_line - 1]
    columns = column_of(first, offset), column_of(last, end_offset)
    parts = dict(_parts(arena, linked.proof, record, lines, values))
    return Frame(info.name, line, values, linked.file, *columns, first, end_line, parts)


def _parts(
    arena: NativeArena, proof: Proof, record: Struct, lines: list[str], values: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    number = parts_number(record["place"]) if record["passage"] == Passage.LEFT else 0
    saved = iter(read_words(record.address_of("parts"), MOST_SAVED_PARTS))
    for position, layout in proof.parts[number - 1] if number else ():
        text = text_of(lines, Span(*proof.spans[position]))
        if layout:
            bias = DebugSlotKind.of(local_kind(layout)).store_bias
            yield text, arena.local(Local(text, layout, False), next(saved) + bias)
        elif text in values:
            yield text, values[text]


def _value(arena: NativeArena, local: Local, stored: int, is_current: bool) -> Any:
    layout = local.layout
    if not stored:
        return UNINIT
    if not is_current and (local.is_cell or not isinstance(layout, flat.Scalar) or isinstance(layout, flat.Opaque)):
        return COLLECTED
    if layout.size > _LARGEST_COPIED:
        return Abridged(
            "list" if isinstance(layout, flat.Series) else "tuple", getattr(layout, "capacity", len(layout.children))
        )
    try:
        return arena.local(local, stored)
    except ValueError:
        return COLLECTED
