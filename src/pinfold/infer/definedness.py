"""Which reads of a global cannot find it unassigned."""

from pinfold.infer.lattice import only_atom
from pinfold.infer.types import Closure, Descriptor, Method, NativeValue, Plain, ScriptClass
from pinfold.infer.world import World
from pinfold.syntax.flow import FlowBlock, FunctionFlow, Step

_QUIET_KINDS = frozenset({"function", "class", "store_global", "load_global", "copy", "unbind", "import"})
_INERT = Plain, NativeValue, ScriptClass
_PARTS_OF_DESCRIPTORS = Closure, Descriptor, Method


def safe_loads(world: World) -> set[Step]:
    """A function sees at least what the body had assigned at each step that might have run it."""
    unit = world.unit
    steps = [step for flow in unit.functions for block in flow.blocks for step in block.steps]
    deleted = {step.attr.slot for step in steps if step.kind == "delete_global"}
    made_by = {
        step.attr: flow
        for flow in unit.functions
        for block in flow.blocks
        for step in block.steps
        if step.kind == "function"
    }
    body = unit.functions[0]
    safe: set[Step] = set()
    seen_by: dict[FunctionFlow, int] = {}
    waiting: list[FunctionFlow] = []  # functions that have been made, but cannot yet have run

    def accept(step: Step, assigned: int) -> None:
        if step.kind == "load_global" and step.attr.unit == unit.number:
            if assigned >> step.attr.slot & 1 and step.attr.slot not in deleted:
                safe.add(step)

    assigned_at: dict[FlowBlock, int] = {body.blocks[0]: 0}
    for block in body.blocks:  # One pass is enough, since a loop can only add to what has been assigned.
        assigned = assigned_at[block]
        if block.handler:
            assigned_at[block.handler] = assigned & assigned_at.get(block.handler, -1)
        for step in block.steps:
            accept(step, assigned)
            if step is block.steps[-1] or block.handler or _may_run_script_code(world, step):
                seen_by.update(dict.fromkeys(waiting, assigned))
                waiting.clear()
            if step.kind == "store_global":
                assigned |= 1 << step.attr.slot
            elif step.kind == "function":
                waiting.append(step.attr)
        for target in block.steps[-1].targets:
            assigned_at[target] = assigned & assigned_at.get(target, -1)

    for flow in unit.functions[1:]:
        outermost = flow
        while made_by.get(outermost, body) is not body:
            outermost = made_by[outermost]
        for block in flow.blocks:
            for step in block.steps:
                accept(step, seen_by.get(outermost, 0))
    return safe


def _may_run_script_code(world: World, step: Step) -> bool:
    progress = world.progress[world.entries[world.unit.functions[0]]]
    fact = (progress.spec.facts or {}).get(step)
    if step in progress.callees or fact is None:
        return True
    if step.kind in _QUIET_KINDS:
        return False
    inert = _INERT + _PARTS_OF_DESCRIPTORS * isinstance(only_atom(fact.result), Descriptor)
    return any(ty.is_any or not all(isinstance(atom, inert) for atom in ty.atoms) for ty in fact.args)
