"""What is asked of a unit, and what is known of it once its flow graphs are gone. A cached script needs only this."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pinfold.values.flat.targets import HOST, Target
from pinfold.values.frames import Inlined


class Span(NamedTuple):
    """Lines count from 1, and offsets count UTF-8 bytes from 0."""

    line: int
    offset: int
    end_line: int
    end_offset: int
    within: Inlined | None = None


class Exports(NamedTuple):
    """What a library module offers: literals, and slots among its globals."""

    module: str
    unit: int
    constants: dict[str, Any]
    slots: dict[str, int]
    public: frozenset[str]
    attributes: frozenset[str]  # the names of all the attributes that it defines
    classes: frozenset[str]  # the members that a class statement makes


class RowLoop(NamedTuple):
    """The code that `Program.map` adds to a script, as a template that calls `FUNCTION`."""

    text: str
    function: str
    line: int  # where that is defined
    scattered: tuple[str, ...] | None  # the columns that it is to take in place of a row


class Boundary(NamedTuple):
    """The globals that the host may call, where None leaves the choice to the script, and those that it provides."""

    exports: tuple[str, ...] | None = ()
    provided: tuple[str, ...] = ()
    is_open: bool = False  # The host may take references to globals and fields.
    row_loop: RowLoop | None = None
    target: Target = HOST  # These two are for bounded code.
    host_names: tuple[Any, ...] = ()  # a `HostName` for each


CLOSED = Boundary()  # that of a whole program, or of a library module


class Exported(NamedTuple):
    """The slots of a global that the host may call, and of the description of its annotations."""

    slot: int
    annotations: int | None


@dataclass
class Surface:
    """What the host may refer to. What it may assign maps to the place of a description in `annotations`."""

    slots: dict[str, int] = field(default_factory=dict)
    writable_globals: dict[str, int] = field(default_factory=dict)
    writable_fields: dict[int, dict[str, int]] = field(default_factory=dict)  # by the tag of the class
    annotations: tuple[tuple[Any, ...], ...] = ()
