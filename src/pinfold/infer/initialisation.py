"""Which fields `__init__` surely assigns before anything else can see the instance."""

from collections.abc import Callable

from pinfold.infer.lattice import only_atom
from pinfold.infer.types import Closure, ScriptClass, Ty
from pinfold.syntax.flow import FlowBlock, Literal, Native, Step, Var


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
            if (name := _stored_field(cls, step, flow.params[0])) in plain:
                assigned |= {name}
            elif step.kind == "return" or _exposes(step, flow.params[0], assigned):
                result &= assigned
        for target in block.steps[-1].targets:
            assigned_at[target] = assigned & assigned_at.get(target, assigned)
    return result


def _stored_field(cls: ScriptClass, step: Step, instance: Var) -> str:
    """The attribute of the instance that the step assigns some other value to, by no hook. Empty if there is none."""
    match step.kind, step.args:
        case "set_attribute", (owner, value) if not cls.holder_of("__setattr__"):
            name: str = step.attr
        case "call", (Native("object.__setattr__"), owner, Literal(str(name)), value):
            pass
        case _:
            return ""
    return name if owner is instance and value is not instance else ""


def _exposes(step: Step, instance: Var, assigned: frozenset[str]) -> bool:
    if step.kind == "get_attribute" and step.attr in assigned:
        return step.dst is instance
    return step.dst is instance or any(arg is instance for arg in step.args)
