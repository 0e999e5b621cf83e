"""The worst case of a function, read from its IR.

The fuel is that which the fuel pass will charge, and the bytes are those of the calls that allocate. So the
measurement and the bound cannot drift apart. Sequences add, branches take the larger, and loops multiply.

A count starts again at a cut: for fuel a `yield`, and for the arena a reset. The bound is the dearest path from the
start or a cut to an end or a cut. Each loop tests at its bottom, so one of n passes takes its back edge n - 1 times.
"""

import ast
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from pinfold.bounds.refusals import NEVER_YIELDS, UNBOUNDED_LOOP, UNBOUNDED_SIZE, Refusal
from pinfold.ir.graphs import reverse_postorder
from pinfold.ir.ops import Block, Const, Op, Signature
from pinfold.values.flat.proofs import Bounds

NO_PATH = -math.inf
FEED_ON = "bounded_streams.feed_on"

_ALLOCATORS = "arenas.allocate", "arenas.expect"


class Loop(NamedTuple):
    passes: float  # an int, or infinity
    node: ast.AST


class _Cost(NamedTuple):
    """The dearest ways to a place: from where the walk began with no cut on the way, and from a cut."""

    uncut: float = NO_PATH
    since_cut: float = NO_PATH

    def plus(self, cost: float) -> _Cost:
        return _Cost(self.uncut + cost, self.since_cut + cost)

    def worst(self, other: _Cost) -> _Cost:
        return _Cost(max(self.uncut, other.uncut), max(self.since_cut, other.since_cut))


def verify(start: Block, loops: Mapping[Block, Loop], callees: Mapping[Signature, Bounds], is_stream: bool) -> Bounds:
    def fuel(block: Block) -> int:
        return block.cost + sum(callees[op.attr].fuel for op in block.ops if op.code == "call" and op.attr in callees)

    def arena_bytes(block: Block) -> int:
        calls = [op for op in block.ops if op.code == "call"]
        return sum(callees[op.attr].arena_bytes if op.attr in callees else _allocated(op) for op in calls)

    def refuse_fuel(loop: Loop) -> Refusal:
        if is_stream and any(isinstance(node, ast.Yield) for node in ast.walk(loop.node)):
            hint = "yield on every path, before any `continue`"
            return Refusal(loop.node, NEVER_YIELDS, "a path round this loop never yields", hint)
        if isinstance(loop.node, ast.While):
            hint = "write `for _ in range(100):`, with the most passes that you need, and `break` when it is done"
            return Refusal(loop.node, UNBOUNDED_LOOP, "a while loop has no limit on its passes", hint)
        hint = "limit it, as in range(min(max(n, 0), 64)); a global that limits it must be a literal, or Final"
        return Refusal(loop.node, UNBOUNDED_LOOP, "nothing limits how many passes this loop makes", hint)

    def refuse_arena(loop: Loop) -> Refusal:
        hint = "only a stream's first top-level `while` resets the arena, so move this into that loop"
        return Refusal(loop.node, UNBOUNDED_SIZE, "this loop allocates on each pass, and has no limit", hint)

    blocks = reverse_postorder(start, _successors)
    most_fuel = _Walk(blocks, loops, fuel, _ends_step, refuse_fuel).run()
    return Bounds(most_fuel, _Walk(blocks, loops, arena_bytes, _is_reset, refuse_arena).run())


def _successors(block: Block) -> list[Block]:
    return [*block.successors(), *filter(None, [block.handler])]


def _allocated(op: Op) -> int:
    if op.attr.symbol not in _ALLOCATORS:
        return 0
    size = op.args[-1]
    assert isinstance(size, Const) and isinstance(size.value, int)
    return size.value


def _ends_step(op: Op) -> bool:
    return op.attr.symbol == FEED_ON if op.code == "call" else op.code == "yield" and op.attr is None


def _is_reset(op: Op) -> bool:
    return op.code == "call" and op.attr.symbol == "arenas.end_pass"


class _Walk:
    """A block that has a cut spends nothing after it."""

    def __init__(
        self,
        blocks: list[Block],
        loops: Mapping[Block, Loop],
        cost_of: Callable[[Block], int],
        is_cut: Callable[[Op], bool],
        refuse: Callable[[Loop], Refusal],
    ) -> None:
        self._blocks, self._loops, self._refuse = blocks, loops, refuse
        self._places = {block: place for place, block in enumerate(blocks)}
        self._costs = list(map(cost_of, blocks))
        self._cuts = [any(map(is_cut, block.ops)) for block in blocks]
        self._rounds: dict[int, _Cost] = {}  # for each loop's head: the dearest ways to its back edge

    def run(self) -> int:
        last_in_loop = {
            head: place
            for place, block in enumerate(self._blocks)
            for head in map(self._places.__getitem__, _successors(block))
            if head <= place
        }
        for head in sorted(last_in_loop, reverse=True):
            self._rounds[head] = self._walk(head, last_in_loop[head])[0]
        return int(self._walk(0, len(self._blocks) - 1)[1])

    def _walk(self, first: int, last: int) -> tuple[_Cost, float]:
        """Gives the cost of coming back to the first block, and the most that is spent anywhere."""
        arriving, coming_back, most = {first: _Cost(0)}, _Cost(), 0.0
        for place in range(first, last + 1):
            cost = arriving.pop(place, _Cost())
            if place in self._rounds:
                cost = self._after_earlier_passes(place, cost)
            cost = cost.plus(self._costs[place])
            most = max(most, *cost)
            onward = _Cost(NO_PATH, 0) if self._cuts[place] else cost
            for target in map(self._places.__getitem__, _successors(self._blocks[place])):
                if target > place:
                    arriving[target] = onward.worst(arriving.get(target, onward))
                elif target == first:
                    coming_back = coming_back.worst(onward)
        return coming_back, most

    def _after_earlier_passes(self, head: int, entering: _Cost) -> _Cost:
        each = self._rounds[head]
        cost = entering.worst(_Cost(NO_PATH, each.since_cut))
        if each.uncut <= 0:
            return cost
        loop = self._loops[self._blocks[head]]
        if loop.passes == math.inf:
            raise self._refuse(loop)
        return cost.plus(min(each.uncut * (loop.passes - 1), 1 << 512))
