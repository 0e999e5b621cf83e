"""The frames that an error has reached, innermost first, in a capped buffer. See `values/frames.py`.

The buffer is a strong root, but for the locals of a frame that caught the error: that frame goes on running, and
must be able to free what it has finished with.
"""

from typing import Annotated, cast

from pinfold.dialect.vocabulary import Struct, Tail, bits, cold, context, inline, move_bytes, size_of
from pinfold.runtime.layouts import Frame, Site
from pinfold.values.frames import MOST_SAVED_PARTS, PARTS_SHIFT, Passage
from pinfold.values.word import NONE, Word

CAPACITY = 64 << 10  # in words; pages that are never written cost nothing


class Record(Struct):
    error: Word  # UNIT for a stop
    function: int
    place: int
    passage: int
    frame: int  # its address, which tells one call of the function from another
    traced: Site
    count: int
    parts: Annotated[Tail[int], MOST_SAVED_PARTS]
    slots: Tail[int]


@inline
def record_size(count: int) -> int:
    return size_of(Record) // 8 + count


@cold
def record_frame(function: int, frame: Frame, traced: Site, count: int, place: int, passage: int) -> None:
    state = context()
    if state.trace_length + record_size(count) > CAPACITY:
        _keep_only(state.error)
    if state.trace_length + record_size(count) > CAPACITY:
        state.frames_dropped += int(passage != Passage.PASSED_ON)
        return
    record = cast(Record, state.trace + state.trace_length)
    record.error = state.error
    record.function = function
    record.place = place
    record.passage = passage
    record.frame = bits(frame)
    record.traced = traced
    record.count = count
    move_bytes(record.parts, state.failing_parts, 8 * MOST_SAVED_PARTS)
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


def latest_position(error: Word) -> int:
    """Where the error was in the last frame that it reached, or -1 if that was not recorded."""
    state = context()
    position, offset = -1, 0
    while offset < state.trace_length and not state.frames_dropped:
        record = cast(Record, state.trace + offset)
        offset += record_size(record.count)
        if record.error == error:
            position = record.place & (1 << PARTS_SHIFT) - 1
    return position


@inline
def discard_finished() -> None:
    """A handler has finished. Only the frames of the one that it ran inside, and earlier ones, can matter again."""
    state = context()
    state.frames_dropped = 0
    state.trace_length = 0 if state.handled == NONE else _end_of_records(state.handled)


def _end_of_records(error: Word) -> int:
    state = context()
    end = offset = 0
    while offset < state.trace_length:
        record = cast(Record, state.trace + offset)
        offset += record_size(record.count)
        if record.error == error:
            end = offset
    return end
