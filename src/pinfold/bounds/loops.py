"""The shapes of control that the rest of the stage builds on: counted loops, and a branch for each discriminant."""

import ast
from collections.abc import Callable, Iterable
from typing import NamedTuple

from pinfold.bounds import memory, ownership, variables
from pinfold.bounds.body import Body, Exits, Path
from pinfold.bounds.values import Val
from pinfold.bounds.verifier import Loop
from pinfold.infer.types import Interval
from pinfold.ir.builder import INT, integer
from pinfold.ir.ops import Block, Value

_MOST_IN_ADVANCE = 10_000  # units of fuel, which take some microseconds
_MOST_UNROLLED = 60  # operations in a pass


class Source(NamedTuple):
    """Something to loop over. Each function takes the number of passes that have been made."""

    passes: Interval
    has: Callable[[Value], Value]
    item: Callable[[Value], Val]
    total: Value | None = None  # if it is known before the loop, and the items can be read in any order


def counted(body: Body, count: Val, item: Callable[[Value], Val]) -> Source:
    return Source(count.span, lambda index: body.compute("ult", index, count.value), item, count.value)


def count(body: Body, times: Val, consume: Callable[[Val], object]) -> None:
    """A loop of the compiler's own, which changes no local."""
    span = Interval(0, max(times.span.high - 1, 0))
    body.merge(repeat(body, counted(body, times, lambda index: Val(body.int, index, span)), consume)[0])


def open_loop(body: Body, passes: float, changed: Iterable[str]) -> Block:
    """Start a loop's first block, knowing only what holds on every pass."""
    builder, node = body.builder, body.node
    head = builder.function.new_block(builder.block.handler, in_loop=True)
    head.position = builder.position
    body.loops[head] = Loop(passes, node)
    body.go_on_in(head)
    body.spend(1)
    variables.forget(body, changed)
    for name, known in list(body.facts.items()):
        ownership.share(body, name, body.memory.shared_in_loops.get((node, name), known.sharing))
    return head


def note_sharing(body: Body, node: ast.AST, at_head: dict[str, Val]) -> None:
    """A list that one pass shares is shared when the next begins."""
    for name, known in at_head.items():
        if name in body.facts and body.facts[name].sharing > known.sharing:
            body.memory.shared_in_loops[node, name] = body.facts[name].sharing
            body.memory.is_settled = False


def repeat(
    body: Body, source: Source, consume: Callable[[Val], object], changed: Iterable[str] = ()
) -> tuple[list[Path], list[Path]]:
    """Gives the paths that have come to the end of the source, and those that have broken off."""
    builder, node, outer = body.builder, body.node, body.builder.block
    if source.passes.high <= 0:
        return body.leave(), []
    index = builder.variable(INT)
    builder.assign(index, integer(0))
    ended: list[Path] = []
    if source.passes.low <= 0:
        entering, ended = body.split(source.has(integer(0)))
        body.merge(entering)
    payer, first_block = body.meter, len(builder.function.blocks)
    head, exits = open_loop(body, source.passes.high, changed), Exits(source.passes.high)
    at_head = dict(body.facts)
    body.exits.append(exits)
    consume(source.item(builder.snapshot(index)))
    body.exits.pop()
    body.locate(node)
    if body.merge([*exits.continues, *body.leave()]):
        note_sharing(body, node, at_head)
        following = body.compute("add", index, integer(1))
        builder.assign(index, following)
        done = builder.new_block()
        goes_on, blocks = source.has(following), builder.function.blocks[first_block:]
        is_paid = not exits.breaks and _pay_in_advance(payer, blocks, source.passes.constant)
        is_tight = is_paid and source.passes.high >= 16 and sum(len(block.ops) for block in blocks) <= _MOST_UNROLLED
        if is_tight and not any(block in body.loops for block in blocks[1:]):
            builder.effect("branch", (goes_on,), "unroll", head, done)
        else:
            builder.branch(goes_on, head, done)
        ended.append(Path(done, body.facts))
    return outside(body, ended, outer), outside(body, exits.breaks, outer)


def _pay_in_advance(payer: Block, blocks: list[Block], passes: int | None) -> bool:
    """A short loop that always makes all its passes needs no check of the limits inside it."""
    may_leave = any(op.code in ("yield", "return") for block in blocks for op in block.ops)
    if may_leave or not passes or passes * sum(block.cost for block in blocks) > _MOST_IN_ADVANCE:
        return False
    payer.cost, blocks[0].cost = payer.cost + passes * blocks[0].cost, 0
    return True


def outside(body: Body, paths: list[Path], outer: Block) -> list[Path]:
    body.merge(paths, outer)
    return body.leave()


def cases(body: Body, val: Val) -> list[tuple[int, Path]]:
    """Branch on the discriminant of a union or an enum."""
    numbers = sorted(val.discriminants)
    blocks = [body.builder.new_block() for _ in numbers]
    body.builder.effect("switch", (memory.discriminant(body, val),), tuple(numbers[1:]), *blocks)
    body.is_reachable = False
    return [(number, Path(block, body.facts)) for number, block in zip(numbers, blocks, strict=True)]
