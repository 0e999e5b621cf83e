"""Registers, operations, blocks and functions.

The IR is not in SSA form: a mutable register may be assigned anywhere, and LLVM builds the phis. Any
other register has one definition, which dominates its uses.

A block ends in a terminator. A call that can fail also has one target, its error edge, which leaves
the block from the middle; the call's result is defined only if the edge is not taken.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from pinfold.ir.graphs import reverse_postorder
from pinfold.values.kinds import NativeKind


class Reg:
    """A virtual register."""

    __slots__ = ("bases", "bit", "kind", "mutable", "name")

    def __init__(self, kind: NativeKind, name: str, mutable: bool = False) -> None:
        self.kind = kind
        self.name = name
        self.mutable = mutable
        # For an address: the registers whose objects it points into. Using it uses them too.
        self.bases: tuple[Reg, ...] = ()
        # The register's place in the bit sets of a data-flow analysis, or zero if it is not followed.
        self.bit = 0


@dataclass(frozen=True, slots=True)
class Extern:
    """The address of data that another module defines."""

    symbol: str


@dataclass(frozen=True, slots=True)
class Tagged:
    """The word for a heap object in static data."""

    target: Static | Extern


@dataclass(frozen=True, slots=True, eq=False)
class Static:
    """Data in the object file: bytes, and 8-byte addresses to be filled in when it is linked."""

    symbol: str
    parts: tuple[bytes | Static | Extern | Tagged | Signature, ...]
    shared: bool = False  # defined once and exported, not copied into each module that uses it


@dataclass(frozen=True, slots=True)
class Const:
    kind: NativeKind
    value: int | float | Static | Extern | Tagged | Signature


Value = Reg | Const


class Heat(Enum):
    """How often a function's code may run, which decides how much compile time it is worth."""

    COLD = 0
    LOOPS = 1  # called a few times, but it loops
    REPEATED = 2  # called many times from outside the unit
    HOT = 3  # called from a loop, and so treated as part of it
    SPRAWLING = 4  # hot, but too long to be worth making longer
    BRIEF = 5  # an export with no loop or call of the script's own, so that the host's call takes most of the time

    @property
    def repeats(self) -> bool:
        return self in (Heat.REPEATED, Heat.HOT, Heat.BRIEF)


class Inlining(Enum):
    """Where the body of a runtime function is copied into optimised callers."""

    NEVER = 0
    IN_LOOPS = 1
    ALWAYS = 2


@dataclass(slots=True, eq=False)
class Signature:
    """A function's types and effects: all that a caller, and every pass, knows about it.

    Unless it is foreign, a function also takes the context and its caller's frame.
    """

    symbol: str
    params: tuple[NativeKind, ...]
    result: NativeKind | None
    raises: bool = True  # returns a status beside its result
    collects: bool = True
    reenters: bool = True  # may run script code
    returns: bool = True
    only_reads: bool = False
    cold: bool = False  # saves any register that it uses, so that its callers need not
    is_apart: bool = False  # is not inlined, even by LLVM within its own module
    isolated: bool = False  # touches no memory that its callers load or store
    inlining: Inlining = Inlining.NEVER
    foreign: tuple[str, ...] | None = None  # a C function's LLVM types: the result's, then each parameter's

    @property
    def takes_site(self) -> bool:
        """Whether the callee writes its caller's site, so that only its slow path pays for that."""
        return self.collects and self.inlining is not Inlining.NEVER


@dataclass(frozen=True, slots=True)
class Access:
    """How a load or store touches memory."""

    size: int = 8
    signed: bool = False
    # Two accesses may overlap only if one region is the other, or a part of it: "word/x" is in "word".
    region: str = ""
    invariant: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class SavedParts:
    """The values that a report should show if an operation fails. Only its error edge stores them."""

    index: int  # of their description, in the function's debug metadata
    values: tuple[Value, ...]


class Op:
    """One operation. `primitives.py` lists the codes, and what `attr` means for each."""

    __slots__ = ("args", "attr", "code", "dst", "parts", "position", "targets")

    def __init__(
        self,
        code: str,
        dst: Reg | None = None,
        args: tuple[Value, ...] = (),
        attr: Any = None,
        targets: tuple[Block, ...] = (),
        position: int | None = None,
        parts: SavedParts | None = None,
    ) -> None:
        self.code = code
        self.dst = dst
        self.args = args
        self.attr = attr
        self.targets = targets
        self.position = position  # an index into the unit's table of source spans
        self.parts = parts


class Block:
    __slots__ = ("cost", "handler", "in_loop", "name", "ops", "position")

    def __init__(self, name: str, handler: Block | None = None, in_loop: bool = False) -> None:
        self.name = name
        self.ops: list[Op] = []
        self.handler = handler  # where errors go; None leaves the function
        self.in_loop = in_loop
        self.cost = 0  # the fuel to charge on entry
        self.position: int | None = None  # where that charge is reported to have failed

    def successors(self) -> Iterator[Block]:
        for op in self.ops:
            yield from op.targets


@dataclass(slots=True, eq=False)
class ScriptFrame:
    """What a function compiled from Python has, and a runtime function has not."""

    identity: int  # names the function's debug metadata in a traceback
    locals: list[Reg]  # each has the debug slot with its index
    generator_name: Const | None = None
    resident: list[Reg] = field(default_factory=list)  # locals whose slots are always roots, live or not
    can_pause: bool = False  # a breakpoint may look at the frame while it is live


@dataclass(slots=True, eq=False)
class Function:
    signature: Signature
    params: list[Reg]
    blocks: list[Block] = field(default_factory=list)
    script: ScriptFrame | None = None
    heat: Heat = Heat.REPEATED
    serial: int = 0

    @property
    def size(self) -> int:
        return sum(len(block.ops) for block in self.blocks)

    @property
    def has_loop(self) -> bool:
        return any(block.in_loop for block in self.blocks)

    def new_reg(self, kind: NativeKind, mutable: bool = False) -> Reg:
        self.serial += 1
        return Reg(kind, f"r{self.serial}", mutable)

    def new_block(self, handler: Block | None = None, in_loop: bool = False) -> Block:
        self.serial += 1
        block = Block(f"b{self.serial}", handler, in_loop)
        self.blocks.append(block)
        return block

    def ops(self) -> Iterator[Op]:
        for block in self.blocks:
            yield from block.ops

    def order_blocks(self, through_handlers: bool = False) -> None:
        """Put the blocks in reverse postorder, and drop those that cannot be reached."""

        def successors(block: Block) -> list[Block]:
            return (
                [*block.successors(), *[block.handler] * through_handlers] if block.handler else [*block.successors()]
            )

        self.blocks = reverse_postorder(self.blocks[0], successors)


CONTEXT = Reg(NativeKind.ADDRESS, "context")
PARENT_FRAME = Reg(NativeKind.ADDRESS, "parent")
PARENT_SITE = Reg(NativeKind.ADDRESS, "site")
FRAME = Reg(NativeKind.ADDRESS, "frame")
GENERATOR = Reg(NativeKind.POINTER, "generator")  # the object whose body is running
