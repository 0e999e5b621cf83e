"""Analyses one block: runs its steps on types, and passes the variables' types along its edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from pinfold.infer import signs
from pinfold.infer.constants import constant_type
from pinfold.infer.narrowing import TypeOf, narrowed
from pinfold.infer.results import Fact
from pinfold.infer.steps import RULES
from pinfold.infer.types import (
    NEVER,
    Ty,
    TypeCell,
)
from pinfold.infer.views import add_versions
from pinfold.infer.world import Progress, Reader, World
from pinfold.syntax.flow import FlowBlock, FunctionFlow, Operand, Step, Var

Types = dict[Var, Ty]


@dataclass
class _Graph:
    """What is worked out once for each function."""

    order: dict[FlowBlock, int]
    loop_heads: set[int]
    live: list[set[Var]]  # the variables and temporaries that are read on or after entering each block
    takes_powers: bool
    peeked: set[Var]  # the variables that a step reads without following what it finds


def _graph_of(flow: FunctionFlow) -> _Graph:
    order = {block: index for index, block in enumerate(flow.blocks)}
    heads = {order[to] for block in flow.blocks for to in block.successors() if order[to] <= order[block]}
    live: list[set[Var]] = [set() for _ in flow.blocks]
    changed = True
    while changed:
        changed = False
        for block in reversed(flow.blocks):
            needed = set().union(*(live[order[target]] for target in block.steps[-1].targets))
            for step in reversed(block.steps):
                needed.discard(step.dst)
                needed.update(arg for arg in step.args if isinstance(arg, Var))
            if block.handler:
                needed |= live[order[block.handler]]
            if needed != live[order[block]]:
                live[order[block]], changed = needed, bool(heads)
    return _Graph(
        order, heads, live, signs.takes_powers(flow), {step.attr for step in flow.steps() if step.kind == "peek"}
    )


class BlockAnalyser:
    def __init__(self) -> None:
        self._graph_of = cache(_graph_of)

    def __call__(self, world: World, progress: Progress, index: int) -> None:
        spec = progress.spec
        assert spec.facts is not None
        block, graph = spec.flow.blocks[index], self._graph_of(spec.flow)
        world.reader, world.step = Reader(progress, index), block.steps[0]
        if index == 0:
            types = {var: world.read(cell) for var, cell in zip(spec.flow.params, spec.params, strict=True)}
            for var, ty in types.items():
                _note_assignment(world, progress, graph, var, ty)
            if spec.is_entry:
                add_versions(world, spec)
        else:
            types = dict(progress.entry_types[index])
        world.spend(len(block.steps) + len(types) // 4)
        defined: Types = {}
        if block.handler:
            _flow_to(world, progress, graph, block.handler, types)

        def type_of(operand: Operand) -> Ty:
            if not isinstance(operand, Var):
                return constant_type(world, operand)
            if operand in types or not operand.definition:
                return types.get(operand, NEVER)
            return defined.get(operand) or world.read(progress.temporaries[operand])

        for step in block.steps:
            world.step, world.plan, world.callees = step, None, []
            args = tuple(map(type_of, step.args))
            if not all(args):
                return
            result = RULES[step.kind](world, step, *args)
            if world.callees:
                progress.callees[step] = block.in_loop, world.callees
            plan = world.plan
            if step.dst:
                assert result is not None
                result = _define(world, progress, graph, step.dst, result)
                if graph.takes_powers:
                    signs.follow(world, step, args, result)
                types.pop(step.dst, None)
                (defined if step.dst.definition else types)[step.dst] = result
                if block.handler and not step.dst.definition:
                    _flow_to(world, progress, graph, block.handler, types)
            edges = list(_edges(world, step, result, types, type_of))
            if step.kind == "branch":
                plan = [target for target, _ in edges]
            spec.facts[step] = Fact(args, NEVER if result is None else result, plan)
            for target, outgoing in edges:
                _flow_to(world, progress, graph, target, outgoing)
            if step.dst and not result:
                return


def _define(world: World, progress: Progress, graph: _Graph, var: Var, ty: Ty) -> Ty:
    if not var.definition:
        _note_assignment(world, progress, graph, var, ty)
        return ty
    cell = progress.temporaries.get(var) or progress.temporaries.setdefault(var, TypeCell())
    world.widen(cell, ty, patiently=True)
    return cell.ty


def _note_assignment(world: World, progress: Progress, graph: _Graph, var: Var, ty: Ty) -> None:
    if var in graph.peeked:
        world.escape(ty)
    variables = progress.spec.variables  # These only choose representations, so nothing escapes by joining them.
    variables[var] = variables.get(var, NEVER).either(ty)


def _edges(
    world: World, step: Step, result: Ty | None, types: Types, type_of: TypeOf
) -> Iterator[tuple[FlowBlock, Types]]:
    if step.kind == "branch":
        for target, outcome in zip(step.targets, (True, False), strict=True):
            if (learned := narrowed(world, step.args[0], outcome, type_of)) is not None:
                yield target, {**types, **learned}
    else:  # A `next` that never gives an item takes only its second edge.
        yield from ((target, types) for target in step.targets[bool(step.dst and not result) :])


def _flow_to(world: World, progress: Progress, graph: _Graph, target: FlowBlock, types: Types) -> None:
    index = graph.order[target]
    live, known = graph.live[index], progress.entry_types.get(index)
    if known is None:
        progress.entry_types[index] = {var: ty for var, ty in types.items() if var in live}
        world.revisit(progress, index)
        return
    # A temporary is listed only while every way in has narrowed it.
    changed = [var for var in known if var.definition and var not in types]
    for var in changed:
        del known[var]
    for var, ty in types.items():
        old = known.get(var)
        if ty is old or var not in live or (old is None and var.definition):
            continue
        changes = progress.changes.get((index, var), 0) if index in graph.loop_heads else 0
        known[var] = world.join(old or NEVER, ty, changes)
        if known[var] != old:
            progress.changes[index, var] = changes + 1
            changed.append(var)
    if changed:
        world.revisit(progress, index)
