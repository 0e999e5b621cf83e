"""Roots for the collector.

Before a call that may collect, the frame must hold every live traced register, be linked to its
parent, and name the site that lists those slots. The heap does not move, so nothing is reloaded.
A register is stored at the first such call that needs it, so a fast path that makes none pays nothing.
A function with nothing to publish has no frame, and passes its parent's on.
"""

from pinfold.ir.builder import Builder, zero
from pinfold.ir.ops import FRAME, PARENT_FRAME, PARENT_SITE, Block, Function, Op, Reg, Value
from pinfold.passes.budget import Budget
from pinfold.passes.frames import SLOT, FrameLayout
from pinfold.passes.liveness import Liveness
from pinfold.values.kinds import NativeKind
from pinfold.values.slots import FRAME_PARENT, FRAME_SITE

Suspensions = dict[Op, list[Reg]]


def publish_roots(function: Function, frame: FrameLayout, budget: Budget | None) -> Suspensions:
    """Give each call its frame argument. Returns what each `yield` has saved in the frame."""
    function.order_blocks()
    liveness = Liveness(function, lambda reg: frame.in_generator or reg.kind.is_traced)
    if budget:
        budget.admit_roots(liveness)
    suspensions = _Publisher(function, frame, liveness).run()
    prologue: list[Op] = []
    if not frame.in_generator and any(FRAME in op.args for op in function.ops()):
        prologue.append(Op("reserve", FRAME, attr=frame.size))
    # A register can be live on a path that never defines it, since liveness knows nothing of conditions.
    for reg in liveness.members(liveness.at_entry[function.blocks[0]]):
        if reg not in function.params:
            reg.mutable = True
            prologue.append(Op("copy", reg, (zero(reg.kind),)))
    function.blocks[0].ops[:0] = prologue
    for reg in liveness.regs:
        reg.bit = 0
    return suspensions


class _Publisher:
    """Walks the blocks once, with the set of registers whose slots are up to date."""

    def __init__(self, function: Function, frame: FrameLayout, liveness: Liveness) -> None:
        self.function = function
        self.frame = frame
        self.liveness = liveness
        self.linked = 1 << len(liveness.regs)  # a bit of the same set: the frame knows its parent
        self.always_stored = sum(reg.bit for reg in frame.locals) | (self.linked if frame.in_generator else 0)
        self.suspensions: Suspensions = {}

    def run(self) -> Suspensions:
        blocks = self.function.blocks
        order = {block: index for index, block in enumerate(blocks)}
        loop_heads = {head for block in blocks for head in block.successors() if order[head] <= order[block]}
        mutable = sum(reg.bit for reg in self.liveness.regs if reg.mutable)
        stored_at: dict[Block, int] = {blocks[0]: 0}
        for block in blocks:
            stored = stored_at[block] & ~mutable if block in loop_heads else stored_at[block]
            ops = block.ops
            builder = self.frame.rewrite(block)
            for op in ops:
                if op.code == "call" and op.attr.foreign is None:
                    stored = self._prepare_call(builder, op, stored)
                elif op.code == "yield":
                    live = self.liveness.across[op]
                    stored = self._store(builder, live, stored)
                    self.suspensions[op] = list(self.liveness.members(live))
                block.ops.append(op)
                for target in op.targets:
                    stored_at[target] = stored & stored_at.get(target, -1)
                if op.dst:
                    stored &= ~op.dst.bit
        return self.suspensions

    def _store(self, builder: Builder, live: int, stored: int) -> int:
        for reg in self.liveness.members(live & ~stored & ~self.always_stored):
            self.frame.store(builder, reg)
        return stored | live

    def _prepare_call(self, builder: Builder, op: Op, stored: int) -> int:
        callee = op.attr
        frame: Value = PARENT_FRAME
        site: Value | None = None
        if callee.collects:
            roots = [reg for reg in self.liveness.members(self.liveness.across.get(op, 0)) if reg.kind.is_traced]
            if roots or self.function.script:
                stored = self._store(builder, sum(reg.bit for reg in roots), stored)
                if not (stored | self.always_stored) & self.linked:
                    builder.store(FRAME, FRAME_PARENT, PARENT_FRAME, SLOT)
                    if self.function.signature.takes_site:
                        builder.store(PARENT_FRAME, FRAME_SITE, PARENT_SITE, SLOT)
                    stored |= self.linked
                frame, site = FRAME, self.frame.site(roots, op.position)
            elif self.function.signature.takes_site:
                site = PARENT_SITE
        if callee.takes_site:
            op.args = (frame, site or builder.load(NativeKind.ADDRESS, frame, FRAME_SITE, SLOT), *op.args)
            return stored
        if site:
            builder.store(frame, FRAME_SITE, site, SLOT)
        op.args = (frame, *op.args)
        return stored
