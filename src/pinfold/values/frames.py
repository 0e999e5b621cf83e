"""The static metadata that says what a frame's debug slots mean, and how an error's records refer to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Final, NamedTuple

from pinfold.values.slots import DebugSlotKind

# A frame's identity is its unit's number, above the index of its `FunctionInfo`.
UNIT_SHIFT: Final = 32
BOUNDED_UNIT: Final = 255  # for a frame of bounded code, whose index is that of a `FrameInfo`

# A record's place is one word. From the bottom: the position of the failing step; one more than the index of its
# parts in `FunctionInfo.parts`, or zero; and for each value that was saved, one more than its kind if that is traced.
PARTS_SHIFT: Final = 24
PART_KINDS_SHIFT: Final = 48
PART_KIND_BITS: Final = 2
MOST_SAVED_PARTS: Final = 6


def parts_number(place: int) -> int:
    return place >> PARTS_SHIFT & (1 << PART_KINDS_SHIFT - PARTS_SHIFT) - 1


class Passage(IntEnum):
    """Why a frame was recorded."""

    LEFT = 0  # A step failed, and the error left the frame.
    CAUGHT = 1  # A step failed, and the error went to one of the frame's handlers.
    PASSED_ON = 2  # An error that had been caught left the frame after all.


@dataclass(frozen=True, eq=False)
class Inlined:
    """A class body or a comprehension, which runs in the frame of the function that it is in."""

    name: str
    outer: Inlined | None
    caller: int  # the position from which it is entered
    is_frame: bool  # CPython gives it a frame, so a traceback does too
    mentions: frozenset[str]  # the names of the outer locals that such a frame might show


class LocalInfo(NamedTuple):
    name: str
    kind: DebugSlotKind
    is_cell: bool  # the slot holds the variable's closure cell
    inlined_from: Inlined | None


class SavedPart(NamedTuple):
    """A part of a failing expression whose value is in the record. A part that is a local is just its slot's index."""

    position: int
    kind: DebugSlotKind


class FunctionInfo(NamedTuple):
    """The debug metadata of one compiled function: a local for each of its debug slots."""

    name: str
    locals: tuple[LocalInfo, ...]
    number: int  # of the function in the source, which its specialisations share
    borrowed: tuple[tuple[str, int], ...]  # variables in outer frames: each name, and its function's number
    parts: Sequence[tuple[SavedPart | int, ...]] = ()  # for each step that has any
