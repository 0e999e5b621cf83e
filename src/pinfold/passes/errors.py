"""Error edges. Nothing unwinds: a call returns a status, and a failure branches to a handler.

Errors that no handler takes leave through one cold block. In a script, each edge first notes its place and saves
the parts of the failing expression, and the frame is appended to the traceback on the way to the handler or out.
"""

from pinfold.ir.builder import Builder, integer
from pinfold.ir.interface import Interface
from pinfold.ir.ops import CONTEXT, FRAME, Block, Function, Op, SavedParts
from pinfold.passes.frames import FrameLayout
from pinfold.values.frames import PART_KIND_BITS, PART_KINDS_SHIFT, PARTS_SHIFT, Passage
from pinfold.values.kinds import NativeKind
from pinfold.values.slots import DebugSlotKind


def route_errors(function: Function, frame: FrameLayout, runtime: Interface) -> None:
    blocks = list(function.blocks)
    routes = _Routes(function, frame, runtime)
    for block in blocks:
        for op in block.ops:
            if op.code == "fail":
                op.code, op.targets = "jump", (routes.edge(block.handler, op),)
            elif op.code == "call" and op.attr.raises:
                op.targets = (routes.edge(block.handler, op),)
    function.order_blocks()


class _Routes:
    """The blocks between a failing operation and its handler. A handler of None stands for the way out."""

    def __init__(self, function: Function, frame: FrameLayout, runtime: Interface) -> None:
        self.function = function
        self.frame = frame
        self.runtime = runtime
        self.leave = function.new_block()
        self.leave.ops.append(Op("propagate"))
        self.place = function.new_reg(NativeKind.INT, mutable=True)
        self.edges: dict[tuple[Block | None, int, SavedParts | None], Block] = {}
        self.recorders: dict[tuple[Block | None, Passage], Block] = {}

    def edge(self, handler: Block | None, op: Op) -> Block:
        if not self.function.script:
            return handler or self.leave
        if op.position is None:  # An error that is raised again, where it has been seen before.
            return handler or self._recorder(None, Passage.PASSED_ON)
        # One of the script's own functions shows its arguments itself, and must be able to let go of them.
        parts = op.parts if op.code == "fail" or op.attr.symbol in self.runtime.functions else None
        key = handler, op.position, parts
        if key not in self.edges:
            builder = Builder(self.function)
            self.edges[key] = builder.block
            builder.assign(self.place, integer(op.position | (self._save(builder, parts) if parts else 0)))
            builder.jump(self._recorder(handler, Passage.CAUGHT if handler else Passage.LEFT))
        return self.edges[key]

    def _save(self, builder: Builder, parts: SavedParts) -> int:
        """Gives the bits of the place that describe what was saved."""
        offset, _, access = self.runtime.layouts["Context"].fields["failing_parts"]
        described = parts.index + 1 << PARTS_SHIFT
        for index, value in enumerate(parts.values):
            if value.kind.is_traced:
                described |= DebugSlotKind.of(value.kind) + 1 << PART_KINDS_SHIFT + PART_KIND_BITS * index
            stored = builder.cast(value, NativeKind.INT) if value.kind is NativeKind.BOOL else value
            builder.store(CONTEXT, offset + 8 * index, stored, access)
        return described

    def _recorder(self, handler: Block | None, passage: Passage) -> Block:
        if (handler, passage) not in self.recorders:
            assert self.function.script
            builder, frame = Builder(self.function), self.frame
            self.recorders[handler, passage] = builder.block
            described = integer(self.function.script.identity), FRAME, frame.weak_slots, integer(frame.local_count)
            builder.call(self.runtime.functions["traceback.record_frame"], *described, self.place, integer(passage))
            builder.jump(handler or self.leave)
        return self.recorders[handler, passage]
