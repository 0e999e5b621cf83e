"""Which fields `__init__` surely assigns before anything else can see the instance."""

from collections.abc import Callable

from pinfold.infer.lattice import only_atom
from pinfold.infer.types import Closure, ScriptClass, Ty
from pinfold.syntax.flow import FlowBlock, Step, Var


def always_set(cls: ScriptClass, is_data: Callable[[Ty], bool]) -> frozenset[str]:
    """A field of a class that is being followed is never deleted, so reading one of these needs no check."""
    if cls.item_names:
        return frozenset(cls.item_names)
    cell = next((base.attributes["__init__"] for base in cls.mro if "__init__" in base.attributes), None)
    initialiser = only_atom(cell.ty) if cell else None
    if not (isinstance(initialiser, Closure) and initialiser.flow.shape.positional) or initialiser.flow.is_generator:
        return frozenset()
    flow = initialiser.flow
    hooked = {name for base in cls.mro for name, cell in base.attributes.items() if not is_data(cell.ty)}
    plain = result = frozenset(cls.slots.keys() - hooked)
    assigned_at: dict[FlowBlock, frozenset[str]] = {flow.blocks[0]: frozenset()}
    for block in flow.blocks:
        assigned = assigned_at[block]
        if block.handler:
            assigned_at[block.handler] = assigned & assigned_at.get(block.handler, assigned)
        for step in block.steps:
            if step.kind == "return" or _exposes(step, flow.params[0], plain, assigned):
                result &= assigned
            elif step.kind == "set_attribute" and step.args[0] is flow.params[0]:
                assigned |= {step.attr}
        for target in block.steps[-1].targets:
            assigned_at[target] = assigned & assigned_at.get(target, assigned)
    return result


def _exposes(step: Step, instance: Var, plain: frozenset[str], assigned: frozenset[str]) -> bool:
    if step.dst is instance or any(arg is instance for arg in step.args[1:]):
        return True
    if not step.args or step.args[0] is not instance:
        return False
    return not (step.kind in ("get_attribute", "set_attribute") and step.attr in (plain if step.args[1:] else assigned))
