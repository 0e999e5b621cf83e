"""What the host is told about a program's bounded code."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pinfold.values.flat import layouts as flat


class Bounds(NamedTuple):
    """The worst case of one call. For a stream, `fuel` is for a step and `arena_bytes` for a pass of its loop."""

    fuel: int
    arena_bytes: int
    state_bytes: int = 0


class HostName(NamedTuple):
    """A global that the host provides, as far as a proof depends on it."""

    name: str
    is_function: bool
    layout: flat.Layout | None  # of a value, or of a function's result, if it is known
    fuel: int | None = None  # None if the cost has not been declared
    arena_bytes: int = 0


class Import(NamedTuple):
    """A global that bounded code reads as it runs: a host function, or a scalar that the host may tune."""

    name: str
    initial: Any = None  # for one of the script's own, the constant that it starts as


class HostCall(NamedTuple):
    callee: int  # among the imports
    arguments: tuple[flat.Layout, ...]
    keywords: tuple[str, ...]  # the names of the last arguments
    result: flat.Layout | None


class Parameter(NamedTuple):
    name: str
    layout: flat.Layout
    kind: int  # as `inspect` numbers them
    has_default: bool


class Local(NamedTuple):
    """What a debug slot holds."""

    name: str
    layout: flat.Layout
    is_cell: bool  # The slot has its address, since there are references to it.


class Part(NamedTuple):
    """An operand of a failing operation. One with no layout is a local, and so has not been saved again."""

    position: int
    layout: flat.Layout | None


class FrameInfo(NamedTuple):
    """A frame's first two debug slots hold its arena, and that arena's epoch. Its locals follow."""

    name: str
    locals: tuple[Local, ...]


class StateVariable(NamedTuple):
    name: str
    layout: flat.Layout
    span: tuple[Any, Any]  # what the proof assumes of an int, or of a list's length
    has_initial: bool


class Stream(NamedTuple):
    sent: flat.Layout
    yielded: flat.Layout
    state: tuple[StateVariable, ...]
    spare: tuple[StateVariable, ...]  # numbers that every reset has, though no pass needs them; a swap may
    has_loop: bool
    swap_bytes: int  # what the arena needs beyond its bound, to take in another stream's state

    @property
    def carried(self) -> flat.Record:
        return carried_layout([variable.layout for variable in self.state])


def carried_layout(layouts: list[flat.Layout]) -> flat.Record:
    """What a swap brings: for each state variable whether it is there, and then their values."""
    return flat.Record((*[flat.BOOL] * len(layouts), *layouts))


class Routine(NamedTuple):
    """One `@bounded` function."""

    name: str
    line: int
    symbol: str
    frame: int  # its place in `Proof.frames`
    parameters: tuple[Parameter, ...]
    returned: flat.Layout
    bounds: Bounds
    stream: Stream | None


@dataclass
class Proof:
    routines: dict[str, Routine] = field(default_factory=dict)
    frames: list[FrameInfo] = field(default_factory=list)
    spans: list[tuple[int, int, int, int]] = field(default_factory=list)
    parts: list[tuple[Part, ...]] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    host_calls: list[HostCall] = field(default_factory=list)
    constants: set[str] = field(default_factory=set)  # the globals whose values have been compiled in
    statics: bytes = b""
    cell_bytes: int = 0
    constant_bytes: int = 0

    @property
    def symbols(self) -> tuple[str, ...]:
        """Those that the host calls."""
        return PREPARE_SYMBOL, *(routine.symbol for routine in self.routines.values())


PREPARE_SYMBOL = "bounded.prepare"


def arena_global(name: str) -> str:
    """The hidden global in which a plain function keeps its arena."""
    return f".arena of {name}"
