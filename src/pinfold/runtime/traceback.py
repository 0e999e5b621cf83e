"""The frames that an error has left, innermost first, in a capped buffer that is a strong root."""

from typing import cast

from pinfold.dialect.vocabulary import Struct, Tail, cold, context, inline, move_bytes, size_of
from pinfold.runtime.layouts import Frame, Site
from pinfold.values.word import NONE, Word

CAPACITY = 32 << 10  # in words; pages that are never written cost nothing


class Record(Struct):
    error: Word  # UNIT for a stop
    function: int
    position: int
    traced: Site
    count: int
    slots: Tail[int]


@inline
def record_size(count: int) -> int:
    return size_of(Record) // 8 + count


@cold
def record_frame(function: int, frame: Frame, traced: Site, count: int, position: int) -> None:
    state = context()
    if state.trace_length + record_size(count) > CAPACITY:
        _keep_only(state.error)
    if state.trace_length + record_size(count) > CAPACITY:
        state.frames_dropped += 1
        return
    record = cast(Record, state.trace + state.trace_length)
    record.error = state.error
    record.function = function
    record.position = position
    record.traced = traced
    record.count = count
    move_bytes(record.slots, frame.slots, 8 * count)
    state.trace_length += record_size(count)


def _keep_only(error: Word) -> None:
    state = context()
    if state.frames_dropped:  # The buffer already holds nothing else.
        return
    kept = offset = 0
    while offset < state.trace_length:
        record = cast(Record, state.trace + offset)
        size = record_size(record.count)
        if record.error == error:
            move_bytes(state.trace + kept, record, 8 * size)
            kept += size
        offset += size
    state.trace_length = kept


def relabel_records(old: Word, new: Word) -> None:
    state = context()
    offset = 0
    while offset < state.trace_length:
        record = cast(Record, state.trace + offset)
        if record.error == old:
            record.error = new
        offset += record_size(record.count)


@inline
def discard_finished() -> None:
    """A handler has finished. Unless it ran inside another, no recorded frame can matter again."""
    state = context()
    state.frames_dropped = 0
    if state.handled == NONE:
        state.trace_length = 0
