"""Infers a whole script."""

from collections.abc import Collection

from pinfold.infer.blocks import BlockAnalyser
from pinfold.infer.definedness import safe_loads
from pinfold.infer.results import Analysis, Specialisation, without_inference
from pinfold.infer.world import TooMuchWork, World
from pinfold.ir.graphs import postorder, reverse_postorder
from pinfold.ir.interface import Interface
from pinfold.ir.ops import Heat
from pinfold.syntax.flow import ClassFlow, FunctionFlow, Step, UnitFlow

# The cap on work, in visits to steps.
_WORK_FOR_ANY_SCRIPT = 100_000
_WORK_PER_STEP = 40


def infer(unit: UnitFlow, runtime: Interface, libraries: Collection[str]) -> Analysis:
    """`libraries` are the library's modules, in the order of their unit numbers."""
    budget = _WORK_FOR_ANY_SCRIPT + _WORK_PER_STEP * unit.step_count
    given_up: set[ClassFlow | FunctionFlow] = set()
    late_attributes: dict[ClassFlow, list[str]] = {}
    lost_at: dict[ClassFlow, Step] = {}
    analyser = BlockAnalyser()
    while True:
        world = World(unit, runtime, list(libraries), given_up, late_attributes, budget, analyser)
        try:
            world.solve()
        except TooMuchWork:
            return without_inference(unit)
        if not (world.lost or world.undeclared):
            _mark_hot(world)
            cells = world.storage, world.closures, world.globals, list(world.classes.values())
            return Analysis(unit, world.entries, safe_loads(world), *cells, lost_at)
        for flow, name in sorted(world.undeclared, key=lambda pair: pair[1]):
            late_attributes.setdefault(flow, []).append(name)
        if not world.undeclared:  # Otherwise a class may have been lost only for want of those.
            given_up |= world.lost
            lost_at |= world.lost_at
        budget = world.budget


def _mark_hot(world: World) -> None:
    """A specialisation is worth optimising if it loops, or may be called many times."""
    body = world.entries[world.unit.functions[0]]

    def callees(spec: Specialisation) -> list[Specialisation]:
        return [callee for _, found in world.progress[spec].callees.values() for callee in found]

    entries = [spec for spec in world.entries.values() if spec is not body]
    entries += [version.spec for entry in entries for version in entry.view_versions]
    exported = {atom for each in world.unit.exported.values() for atom in world.globals[each.slot].ty.atoms}
    called_often = [spec for spec in entries if world.closures[spec.flow] not in exported]
    walk = reverse_postorder(body, lambda spec: callees(spec) + entries * (spec is body))
    order = {spec: index for index, spec in enumerate(walk)}
    for caller in order:
        for in_loop, found in world.progress[caller].callees.values():
            called_often += [callee for callee in found if in_loop or order[callee] <= order[caller]]
    hot, repeated = set(postorder(called_often, callees)), set(postorder(entries, callees))
    for spec in world.progress:
        loops = any(block.in_loop and block.steps[0] in (spec.facts or ()) for block in spec.flow.blocks)
        if spec in hot:
            spec.heat = Heat.HOT
        elif spec in repeated:
            spec.heat = Heat.BRIEF if spec.is_entry and not (loops or callees(spec)) else Heat.REPEATED
        else:
            spec.heat = Heat.LOOPS if loops else Heat.COLD
