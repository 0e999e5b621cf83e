"""Which registers are live where, as bit sets."""

from collections.abc import Callable, Iterator

from pinfold.ir.ops import Block, Function, Op, Reg


class Liveness:
    """Follows the registers that `wanted` picks. The blocks must be in reverse postorder."""

    def __init__(self, function: Function, wanted: Callable[[Reg], bool]) -> None:
        self.regs: list[Reg] = []
        for reg in (*function.params, *(op.dst for op in function.ops() if op.dst)):
            if not reg.bit and wanted(reg):
                reg.bit = 1 << len(self.regs)
                self.regs.append(reg)
        self.at_entry: dict[Block, int] = dict.fromkeys(function.blocks, 0)
        # What must survive each call and yield: all that is used after it, on either of its edges,
        # and the objects that its address arguments point into.
        self.across: dict[Op, int] = {}
        if self.regs:
            self._solve(function)

    def _solve(self, function: Function) -> None:
        at_entry, across = self.at_entry, self.across
        steps = {block: [_step(op) for op in reversed(block.ops)] for block in function.blocks}
        changed = True
        while changed:
            changed = False
            for block in reversed(function.blocks):
                live = 0
                for op, defined, used, pinned in steps[block]:
                    live &= ~defined
                    for target in op.targets:
                        live |= at_entry[target]
                    if pinned is not None:
                        across[op] = live | pinned
                    live |= used
                if live != at_entry[block]:
                    at_entry[block] = live
                    changed = True

    def members(self, bits: int) -> Iterator[Reg]:
        while bits:
            lowest = bits & -bits
            yield self.regs[lowest.bit_length() - 1]
            bits ^= lowest


def _step(op: Op) -> tuple[Op, int, int, int | None]:
    used = pinned = 0
    for arg in op.args:
        if isinstance(arg, Reg):
            used |= arg.bit
            for base in arg.bases:
                pinned |= base.bit
    suspends = op.code == "call" or op.code == "yield"
    return op, op.dst.bit if op.dst else 0, used | pinned, pinned if suspends else None
