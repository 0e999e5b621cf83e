"""Rules for the library's functions that copy an object. A copy shares its original's atom."""

from collections.abc import Sequence

from pinfold.infer import attributes, calls, classes, protocols
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import NEVER, Closure, Container, Descriptor, FixedTuple, Instances, Plain, Series, Ty, of_atom
from pinfold.infer.world import World


def _has_any(world: World, ty: Ty, *names: str) -> bool:
    """Whether some instance has one of these methods."""
    classes_met = (atom.cls for atom in protocols.instances_in(ty))
    return any(classes.class_attribute(world, cls.mro, name).atoms for cls in classes_met for name in names)


def _is_ordinary(world: World, ty: Ty) -> bool:
    """Whether copying its values runs none of the script's code, and gives values of the same classes."""
    is_known = all(
        isinstance(atom, Instances | Plain | FixedTuple | Series) or type(atom) is Container for atom in ty.atoms
    )
    return (
        is_known
        and not ty.is_any
        and not _has_any(world, ty, "__copy__", "__deepcopy__", "__getstate__", "__setstate__")
        and not _has_any(world, ty, "__reduce__", "__reduce_ex__")
    )


def copy(world: World, original: Ty) -> Ty | None:
    return original if _is_ordinary(world, original) else None


def deep_copy(world: World, original: Ty) -> Ty | None:
    layers = protocols.layers_of(world, original, with_fields=True)
    tables = (atom for ty in layers for atom in ty.atoms if atom.class_name in ("dict", "set", "frozenset"))
    keys = (ty for atom in tables for ty in protocols.layers_of(world, protocols.items_of(world, of_atom(atom))))
    # In a cycle, a key could be hashed before its fields are set.
    is_safe = all(_is_ordinary(world, ty) for ty in layers) and not any(_has_any(world, ty, "__hash__") for ty in keys)
    return original if is_safe else None


def replace_items(world: World, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    """A named tuple's `_replace`."""
    for instance in protocols.instances_in(args[0]):
        for name, ty in zip(names, args[len(args) - len(names) :], strict=True):
            world.widen(world.escapes.field(instance.cls, name), ty)
    return args[0]


def replace_fields(world: World, args: Sequence[Ty], names: Sequence[str]) -> Ty | None:
    """`dataclasses.replace` calls the class with the changes, and with the other fields as they are."""
    instance = only_atom(args[0]) if len(args) == len(names) + 1 else None
    if not isinstance(instance, Instances):
        return None
    initialiser = only_atom(classes.class_attribute(world, instance.cls.mro, "__init__"))
    if not isinstance(initialiser, Closure) or initialiser.flow.shape.has_keywords:
        return None
    if initialiser.flow.shape.positional_only > 1:
        return None
    record = attributes.get_attribute(world, args[0], "__record__")
    if record.is_any or not protocols.is_plain_data(world, record):
        return None
    for base in instance.cls.mro:  # The record may name any property.
        for name, cell in base.attributes.items():
            if isinstance(only_atom(cell.ty), Descriptor):
                attributes.get_attribute(world, args[0], name)
    defaults = dict(zip(initialiser.flow.defaults, map(world.read, initialiser.defaults), strict=True))
    given = dict(zip(names, args[1:], strict=True))
    for index, name in enumerate(initialiser.flow.shape.names):
        if index and name not in given:
            given[name] = world.join(attributes.get_attribute(world, args[0], name), defaults.get(index, NEVER))
    if not all(given.values()):
        return NEVER
    return calls.call_dynamically(world, of_atom(instance.cls), list(given.values()), list(given))
