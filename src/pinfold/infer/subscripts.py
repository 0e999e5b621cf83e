"""What getting, setting and deleting items and slices do to types, and `in`."""

from pinfold.infer import classes, protocols
from pinfold.infer.lattice import filtered, only_atom
from pinfold.infer.types import (
    ANY,
    NEVER,
    Alias,
    FixedTuple,
    Instances,
    LibraryInstances,
    NumberView,
    Plain,
    ScriptClass,
    Series,
    Ty,
    of_atom,
)
from pinfold.infer.world import World


def index_with(world: World, key: Ty) -> bool:
    """Use a key on a sequence. Gives whether it might be a slice."""
    world.escape(Ty(0, None, frozenset(atom for atom in protocols.instances_in(key) if not atom.cls.member_base)))
    return key.is_any or protocols.SLICE in key.atoms


def get_item(world: World, container: Ty, key: Ty) -> Ty:
    found = [protocols.unknown(world, key)] if container.is_any else []
    for atom in [protocols.as_tuple(world, atom) for atom in container.atoms]:
        if isinstance(atom, Instances) and not atom.cls.member_base:
            found.append(protocols.invoke(world, atom, "__getitem__", key))
        elif protocols.is_dict(atom):
            protocols.compare(world, world.read(atom.items), key)
            found.append(world.read(atom.values))
            if isinstance(atom, LibraryInstances):
                protocols.put(world, of_atom(atom), key)
        elif isinstance(atom, NumberView) and key.is_integral:
            found.append(atom.items)
        elif atom.class_name in ("list", "tuple", "range", protocols.DEQUE, *protocols.PLAIN_ITEMS):
            if index_with(world, key):
                found.append(slice_of(world, of_atom(atom)))
            index = key.ints.constant if key.is_int and key.ints else None
            if isinstance(atom, FixedTuple) and index is not None:
                found.append(atom.parts[index] if -len(atom.parts) <= index < len(atom.parts) else NEVER)
            else:
                found.append(protocols.items_of_atom(world, atom))
        elif protocols.is_builtin_class(atom) and protocols.names_classes(world, key):
            found.append(world.lattice.structured(Alias(world.join(of_atom(atom), key))))
        elif isinstance(atom, ScriptClass) and atom.members:
            world.escape(key)
            found.append(of_atom(Instances(atom)))
        else:
            found.append(protocols.unknown(world, of_atom(atom), key))
    return world.union(found)


def slice_of(world: World, source: Ty) -> Ty:
    found = [ANY] if source.is_any else []
    for atom in source.atoms:
        if atom.class_name == "list":
            found.append(world.container("list", protocols.items_of_atom(world, atom)))
        elif atom.class_name in ("tuple", "range"):
            found.append(world.lattice.structured(Series(atom.class_name, protocols.items_of_atom(world, atom))))
        elif isinstance(atom, NumberView):
            found.append(of_atom(atom))
        elif atom.class_name in protocols.PLAIN_ITEMS:
            found.append(of_atom(Plain(str(atom.class_name))))
        else:
            found.append(protocols.unknown(world, of_atom(atom)))
    return world.union(found)


def set_item(world: World, container: Ty, key: Ty, value: Ty) -> None:
    if container.is_any:
        protocols.unknown(world, key, value)
    for atom in container.atoms:
        if isinstance(atom, Instances):
            protocols.invoke(world, atom, "__setitem__", key, value)
        elif isinstance(atom, NumberView):
            protocols.unknown(world, key, value)
        elif protocols.is_dict(atom):
            protocols.put(world, of_atom(atom), key, value)
        elif atom.class_name in ("list", protocols.DEQUE):
            protocols.put(
                world,
                of_atom(atom),
                world.join(value, protocols.items_of(world, value)) if index_with(world, key) else value,
            )


def set_slice(world: World, target: Ty, value: Ty) -> None:
    lists = filtered(target, lambda part: part.class_name == "list")
    protocols.put(world, lists, protocols.items_of(world, value))
    if lists != target or target.is_any:
        protocols.unknown(world, target, value)


def delete_item(world: World, container: Ty, key: Ty) -> None:
    protocols.invoke_all(world, container, "__delitem__", key)
    protocols.compare(
        world,
        protocols.mapping_part(world, filtered(container, lambda part: protocols.is_dict(only_atom(part))), False),
        key,
    )
    world.escape(key)


def contains(world: World, container: Ty, item: Ty) -> None:
    for part in (ANY,) if container.is_any else map(of_atom, container.atoms):
        atom = only_atom(part)
        if isinstance(atom, Instances) and classes.class_attribute(world, atom.cls.mro, "__contains__"):
            protocols.test(world, protocols.invoke(world, atom, "__contains__", item))
        elif part.class_name in protocols.PLAIN_ITEMS or isinstance(atom, NumberView):
            world.escape(item)
        elif isinstance(atom, ScriptClass) and atom.members:
            world.escape(item)
        else:
            protocols.compare(world, protocols.items_of(world, part), item)
