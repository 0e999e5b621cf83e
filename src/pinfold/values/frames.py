"""The static metadata that says what a frame's debug slots mean."""

from typing import Final, NamedTuple

from pinfold.values.slots import DebugSlotKind

# A frame's identity is its unit's number, above the index of its `FunctionInfo`.
UNIT_SHIFT: Final = 32


class LocalInfo(NamedTuple):
    name: str
    kind: DebugSlotKind
    is_cell: bool  # the slot holds the variable's closure cell
    inlined_from: str | None


class FunctionInfo(NamedTuple):
    """The debug metadata of one compiled function: a local for each of its debug slots."""

    name: str
    locals: tuple[LocalInfo, ...]
    number: int  # of the function in the source, which its specialisations share
    borrowed: tuple[tuple[str, int], ...]  # variables in outer frames: each name, and its function's number
