"""The types of literals and templates."""

from pinfold.infer import intervals, types
from pinfold.infer.types import FixedTuple, NativeValue, Plain, Ty, of_atom
from pinfold.infer.world import World
from pinfold.syntax.flow import Literal, Native
from pinfold.values.templates import Template

_SIMPLE_LITERALS = {bool: types.BOOL, float: types.FLOAT, type(None): types.NONE}


def constant_type(world: World, operand: Literal | Native) -> Ty:
    if isinstance(operand, Native):
        return of_atom(NativeValue(operand.name, operand.name in world.runtime.class_bases))
    return _literal_type(world, operand.value)


def _literal_type(world: World, value: object) -> Ty:
    if type(value) is int:
        return Ty(0, intervals.exactly(value))
    if isinstance(value, str) and len(value) == 1:
        return types.CHAR
    if isinstance(value, tuple):
        return world.lattice.structured(FixedTuple(tuple(_literal_type(world, item) for item in value)))
    return _SIMPLE_LITERALS.get(type(value)) or of_atom(Plain(type(value).__name__))


def template_type(world: World, template: object, path: tuple[int, ...] = ()) -> Ty:
    """The containers in the same place in each row of a table share their cells."""
    if not isinstance(template, tuple):
        return _literal_type(world, template)
    kind, *parts = template
    if kind == Template.CONSTANT:
        return _literal_type(world, parts[0])
    places = range(len(parts)) if kind == Template.TUPLE and path else [-kind] * len(parts)
    found = tuple(template_type(world, part, (*path, place)) for part, place in zip(parts, places, strict=True))
    if kind == Template.TUPLE:
        return world.lattice.structured(FixedTuple(found))
    if kind == Template.LIST:
        return world.container("list", world.union(found), label=path)
    return world.container("dict", world.union(found[::2]), world.union(found[1::2]), label=path)
