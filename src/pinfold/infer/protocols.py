"""What the runtime's generic operations do to values of known types.

The runtime reaches a script's special methods through their entries, so each of these passes the types
of its arguments to the entries that it might call. Nothing has to escape for that.
"""

from collections.abc import Sequence
from typing import TypeGuard

from pinfold.infer import calls, classes
from pinfold.infer.lattice import filtered, nested_types, only_atom
from pinfold.infer.types import (
    ANY,
    CHAR,
    NEVER,
    NONE,
    NONE_BIT,
    SIZE,
    STR,
    Alias,
    Atom,
    Character,
    Closure,
    Container,
    FixedTuple,
    Generators,
    Instances,
    LibraryValue,
    NativeValue,
    NumberView,
    Plain,
    ScriptClass,
    Series,
    Ty,
    of_atom,
    of_ints,
)
from pinfold.infer.world import World
from pinfold.values.classes import COMPARISONS

NOT_IMPLEMENTED = of_atom(Plain("NotImplementedType"))
SLICE = Plain("slice")
DEQUE = "collections.deque"

_UNHASHABLE = ("list", "dict", DEQUE)
PLAIN_ITEMS = {"str": CHAR, "bytes": of_ints(0, 255)}


def unknown(world: World, *types: Ty) -> Ty:
    """The result of an operation that the analysis does not follow."""
    for ty in types:
        world.escape(ty)
    return ANY


def instances_in(ty: Ty) -> list[Instances]:
    return [atom for atom in ty.atoms if isinstance(atom, Instances)]


def is_dict(atom: Atom | None) -> TypeGuard[Container]:
    return isinstance(atom, Container) and atom.name == "dict"


def as_tuple(world: World, atom: Atom) -> Atom:
    """The items of a named tuple. Any other atom stays as it is."""
    if not (isinstance(atom, Instances) and atom.cls.item_names):
        return atom
    return FixedTuple(tuple(world.read(world.escapes.field(atom.cls, name)) for name in atom.cls.item_names))


def invoke(world: World, receiver: Instances, name: str, *args: Ty) -> Ty:
    """The runtime calls a special method, if the class has it."""
    method = classes.class_attribute(world, receiver.cls.mro, name)
    return calls.call_dynamically(world, method, [of_atom(receiver), *args], ()) if method and all(args) else NEVER


def invoke_all(world: World, receivers: Ty, name: str, *args: Ty) -> Ty:
    return world.union([invoke(world, receiver, name, *args) for receiver in instances_in(receivers)])


def implemented(ty: Ty) -> Ty:
    return filtered(ty, lambda part: part != NOT_IMPLEMENTED)


def iterator_of(world: World, iterable: Ty) -> Ty:
    """`iter(iterable)`."""
    found = [ANY] if iterable.is_any else []
    for atom in iterable.atoms:
        if isinstance(atom, Generators):
            found.append(of_atom(atom))
        elif isinstance(atom, Instances) and classes.class_attribute(world, atom.cls.mro, "__iter__"):
            found.append(invoke(world, atom, "__iter__"))
        else:
            found.append(world.lattice.structured(Series(None, items_of_atom(world, atom))))
    return world.union(found)


def items_of_atom(world: World, atom: Atom) -> Ty:
    match as_tuple(world, atom):
        case Container(items=cell):
            return world.read(cell)
        case FixedTuple(parts):
            return world.union(parts)
        case Series(_, inner) | NumberView(items=inner):
            return inner
        case Plain(name) if name in PLAIN_ITEMS:
            return PLAIN_ITEMS[name]
        case Instances(cls) as instance if not cls.member_base:
            return invoke(world, instance, "__getitem__", SIZE)
        case ScriptClass() as cls if cls.members:
            return of_atom(Instances(cls))
        case Closure():
            return NEVER
    return unknown(world, of_atom(atom))


def next_of(world: World, iterator: Ty) -> Ty:
    found = [ANY] if iterator.is_any else []
    for atom in iterator.atoms:
        if isinstance(atom, Generators):
            world.widen(atom.spec.sent, NONE)
            world.descend(atom.spec)
            found.append(world.read(atom.spec.yielded))
        elif isinstance(atom, Instances):
            found.append(invoke(world, atom, "__next__"))
        elif isinstance(atom, Series):
            found.append(atom.items)
    return world.union(found)


def items_of(world: World, iterable: Ty) -> Ty:
    if all(isinstance(atom, Container | FixedTuple | Series) for atom in iterable.atoms) and not iterable.is_any:
        return world.union([items_of_atom(world, atom) for atom in iterable.atoms])
    return next_of(world, iterator_of(world, iterable))


def mapping_part(world: World, mapping: Ty, values: bool) -> Ty:
    """The keys or the values of what is used as a mapping."""
    found = [ANY] if mapping.is_any else []
    for atom in mapping.atoms:
        if is_dict(atom):
            found.append(world.read(atom.values if values else atom.items))
        elif isinstance(atom, Instances | ScriptClass | LibraryValue):
            found.append(unknown(world, of_atom(atom)))
    return world.union(found)


def pair_part(world: World, source: Ty, index: int) -> Ty:
    """The keys or the values that `dict` takes from a mapping or from pairs."""
    pairs = items_of(world, filtered(source, lambda part: not is_dict(only_atom(part))))
    fixed = frozenset(atom for atom in pairs.atoms if isinstance(atom, FixedTuple) and len(atom.parts) == 2)
    others = items_of(world, pairs._replace(atoms=pairs.atoms - fixed))
    return world.union([mapping_part(world, source, index == 1), others, *(atom.parts[index] for atom in fixed)])


def put(world: World, target: Ty, item: Ty, value: Ty = NEVER) -> None:
    if target.is_any:
        unknown(world, item, value)
    for atom in target.atoms:
        if isinstance(atom, Container):
            world.widen(atom.items, item)
            world.widen(atom.values, value)
            if atom.name not in ("list", DEQUE):
                compare(world, world.read(atom.items), item)


def _contents(world: World, atom: Atom) -> Sequence[Ty]:
    if isinstance(atom, Container):
        return world.read(atom.items), world.read(atom.values)
    return nested_types(as_tuple(world, atom))


def layers_of(world: World, ty: Ty, with_fields: bool = False) -> list[Ty]:
    """The type itself, and that of everything inside its containers, however deep."""
    layers, seen = [ty], set[Atom]()
    for layer in layers:
        fresh = layer.atoms - seen
        seen |= fresh
        world.spend(len(fresh) // 4)
        for atom in fresh:
            layers += _contents(world, atom)
            if with_fields and isinstance(atom, Instances):
                world.read(atom.cls.layout)
                layers += map(world.read, atom.cls.fields.values())
    return layers


def _reachable(world: World, ty: Ty) -> tuple[list[Instances], bool]:
    """The instances in a value or inside its containers, and whether any part is unknown, as a slice's are."""
    layers = layers_of(world, ty)
    instances = dict.fromkeys(atom for layer in layers for atom in instances_in(layer))
    return list(instances), any(layer.is_any or SLICE in layer.atoms for layer in layers)


def _may_be_hashable(atom: Atom) -> bool:
    return atom.class_name not in _UNHASHABLE and not is_dict(atom)


def is_plain_data(world: World, ty: Ty) -> bool:
    """Whether it holds only numbers, text and the builtin containers, or else values that have escaped already."""
    atoms = (atom for layer in layers_of(world, ty) for atom in layer.atoms)
    return all(type(atom) in (Plain, Character, Container, FixedTuple, Series) for atom in atoms)


def names_classes(world: World, ty: Ty) -> bool:
    """Whether it is made of classes, None, and tuples and aliases of those."""
    return all(
        not (layer.ints or layer.scalars & ~NONE_BIT)
        and all(isinstance(atom, ScriptClass | Alias | FixedTuple) or is_builtin_class(atom) for atom in layer.atoms)
        for layer in layers_of(world, ty)
    )


def is_builtin_class(atom: Atom) -> bool:
    return isinstance(atom, NativeValue) and atom.is_class


def _compares(world: World, instance: Instances) -> bool:
    return any(classes.class_attribute(world, instance.cls.mro, f"__{stem}__") for stem in COMPARISONS)


def compare(world: World, left: Ty, right: Ty) -> Ty:
    """Hash or compare two values. Gives what their own methods might return."""
    if not (left.atoms or right.atoms):
        return ANY if left.is_any or right.is_any else NEVER
    results = []
    for own, other in ((left, right), (right, left)):
        instances, meets_unknown = _reachable(world, own)
        world.escapes.carry(own._replace(atoms=frozenset(atom for atom in own.atoms if _may_be_hashable(atom))))
        if meets_unknown:
            results.append(unknown(world, other))
        for instance in instances:
            invoke(world, instance, "__hash__")
            invoke(world, instance, "__repr__")
            if _compares(world, instance):
                # Inside a container it meets whatever is in the same place in the other, however deep.
                is_nested = any(any(_contents(world, atom)) for atom in own.atoms)
                operand = world.union(set(layers_of(world, other))) if is_nested else other
                results += [invoke(world, instance, f"__{stem}__", operand) for stem in COMPARISONS]
    result = implemented(world.union(results))
    test(world, result)
    return result


def show(world: World, ty: Ty) -> None:
    for instance in _reachable(world, ty)[0]:
        for name in ("__repr__", "__str__", "__hash__"):
            invoke(world, instance, name)
        invoke(world, instance, "__format__", STR)


def test(world: World, ty: Ty) -> None:
    for name in ("__bool__", "__len__"):
        world.escape(invoke_all(world, ty, name))
