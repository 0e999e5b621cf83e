"""Rules for the builtins that take an attribute's name, where the call shows what that can be."""

from pinfold.infer import attributes, classes, protocols, types
from pinfold.infer.lattice import only_atom
from pinfold.infer.rules import rule
from pinfold.infer.types import NEVER, STR, Closure, Instances, ScriptClass, Ty
from pinfold.infer.world import World
from pinfold.syntax.flow import Literal, Native, Operand, Var


def _literal_name(world: World, builtin: str) -> str | None:
    """The attribute's name, if the current step is a plain call of this builtin that spells it out.

    The attributes that the compiler adds to a class are not identifiers, and it takes reflection to reach them.
    """
    step = world.step
    if step.kind == "call" and step.args[0] == Native(builtin) and isinstance(name := step.args[2], Literal):
        return name.value if isinstance(name.value, str) and name.value.isidentifier() else None
    return None


def _prefix(world: World, name: Operand) -> str:
    """What a string is sure to start with, if it is made as in `"visit_" + kind` or `f"visit_{kind}"`."""
    name = world.copied(name)
    source = name.definition if isinstance(name, Var) else None
    if not (source and source.args and isinstance(first := source.args[0], Literal) and isinstance(first.value, str)):
        return ""
    if source.kind == "binary" and source.attr[0] == "add":
        return first.value  # Where another object's `__radd__` could take over, the type is unknown.
    return first.value if source.kind == "concatenate" else ""


def _possible_names(world: World, builtin: str, owner: Ty, text: Ty) -> list[str] | None:
    """The attributes that the current step may be naming."""
    if name := _literal_name(world, builtin):
        return [name]
    step, instances = world.step, protocols.instances_in(owner)
    is_plain = len(instances) == len(owner.only_atoms) > 0 and all(_has_only_own_names(atom.cls) for atom in instances)
    if not (is_plain and step.kind == "call" and step.args[0] == Native(builtin) and text == STR):
        return None
    prefix = _prefix(world, step.args[2])
    if "__".startswith(prefix[:2]):
        return None
    names: set[str] = set()
    for atom in instances:
        world.read(atom.cls.layout)
        names.update(atom.cls.fields, *(base.attributes for base in atom.cls.mro))
    return sorted(name for name in names if name.startswith(prefix))


def _has_only_own_names(cls: ScriptClass) -> bool:
    return not (cls.item_names or cls.members)


@rule("builtins.getattr")
def _get_named(world: World, owner: Ty, text: Ty, default: Ty = NEVER) -> Ty | None:
    if (names := _possible_names(world, "builtins.getattr", owner, text)) is None:
        return None
    return world.union([default, *(attributes.get_attribute(world, owner, name) for name in names)])


@rule("builtins.hasattr")
def _has_named(world: World, owner: Ty, text: Ty) -> Ty | None:
    names = _possible_names(world, "builtins.hasattr", owner, text)
    for name in names or ():
        attributes.get_attribute(world, owner, name)
    return None if names is None else types.BOOL


@rule("object.__setattr__")
def _set_named(world: World, owner: Ty, _: Ty, value: Ty) -> Ty | None:
    if not (name := _literal_name(world, "object.__setattr__")):
        return None
    world.plan = attributes.set_attribute(world, owner, name, value, obeys_hook=False)
    return types.NONE


@rule("_native.context_method")
def _context_method(world: World, manager: Ty, _: Ty) -> Ty | None:
    if not isinstance(atom := only_atom(manager), Instances):
        return None
    method = classes.class_attribute(world, atom.cls.mro, str(_literal_name(world, "_native.context_method")))
    return attributes.bound(world, method, atom.cls, manager) if isinstance(only_atom(method), Closure) else None


@rule("_native.field_reference")
def _field_reference(world: World, owner: Ty, _: Ty) -> Ty:
    name = str(_literal_name(world, "_native.field_reference"))
    followed = [atom.cls for atom in protocols.instances_in(owner)]
    is_field = all(name in cls.slots and not (cls.holder_of(name) or cls.holder_of("__setattr__")) for cls in followed)
    if is_field and not owner.is_any:
        return world.union([world.reference_to(world.escapes.field(cls, name)) for cls in followed])
    world.escapes.note_load(name)
    world.escapes.note_store(name)
    return protocols.unknown(world, owner)
