"""Enums, other than flags. One is followed as a class whose data attributes are its own instances.

The library's tables for it are reached through attributes of the class and of `Enum`, so a script that might touch
those has no enum followed. What a member inherits from `int` or `str` is not followed, so using that makes it escape.
"""

import builtins
from collections.abc import Mapping, Sequence

from pinfold.infer import protocols
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import (
    INT,
    STR,
    Closure,
    Descriptor,
    Instances,
    LibraryValue,
    NativeValue,
    ScriptClass,
    Ty,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.syntax.flow import Literal, Operand

_ENUM, _INT_ENUM, _STR_ENUM = (of_atom(LibraryValue(f"enum.{kind}Enum", is_class=True)) for kind in ("", "Int", "Str"))
_MEMBER_BASES: dict[tuple[Ty, ...], str | None] = {
    (_ENUM,): None,
    (_INT_ENUM,): "int",
    (_STR_ENUM,): "str",
    **{(of_atom(NativeValue(name, True)), _ENUM): name for name in ("int", "str")},
}
AUTO: Ty = of_atom(LibraryValue("enum.auto()"))

_LONGEST_BRIEF = 32  # Strings of so many characters are compared for no fuel.
_NOT_MEMBERS = ("__module__", "__doc__")
_TEXT_METHODS = ("__repr__", "__str__", "__format__")


def member_base(bases: Sequence[Ty]) -> str | None:
    return _MEMBER_BASES.get(tuple(bases))


def members_among(world: World, bases: Sequence[Ty], attributes: Mapping[str, Ty]) -> dict[str, Ty]:
    """The values of a class's members. There are none if it is not an enum, or if it changes how they are made."""
    base = member_base(bases)
    if tuple(bases) not in _MEMBER_BASES or any(_changes_members(name, base) for name in attributes):
        return {}
    values = {
        name: ty
        for name, ty in attributes.items()
        if name not in _NOT_MEMBERS and not isinstance(only_atom(ty), Closure | Descriptor)
    }
    if any(name.startswith("_") or (base and hasattr(getattr(builtins, base), name)) for name in values):
        return {}
    if base != "str" and all(ty == AUTO or ty.is_int for ty in values.values()):
        return {name: INT if ty == AUTO else ty for name, ty in values.items()}
    if base == "str" and all(ty == AUTO or ty.class_name == "str" for ty in values.values()):
        return dict.fromkeys(values, STR)
    is_plain = not base and all(not ty.is_any and protocols.is_plain_data(world, ty) for ty in values.values())
    return values if is_plain else {}


def _changes_members(name: str, base: str | None) -> bool:
    """Such as `_missing_`, or a special method that would compete with those of the builtin base."""
    if not name.startswith("__"):
        return name[0] == name[-1] == "_"
    return name not in (*_NOT_MEMBERS, *_TEXT_METHODS) if base else name in ("__init__", "__setattr__")


def _is_brief(world: World, name: str, ty: Ty, operand: Operand) -> bool:
    source = Literal(name) if ty == AUTO else world.copied(operand)
    return isinstance(source, Literal) and len(str(source.value)) <= _LONGEST_BRIEF


def make_members(world: World, cls: ScriptClass, values: Mapping[str, Ty], given: Mapping[str, Ty]) -> None:
    """`given` has the types of the class statement's attributes."""
    operands = dict(zip(cls.flow.attribute_names, world.step.args[cls.flow.base_count :], strict=True))
    if cls.member_base == "str":
        cls.has_long_values = not all(_is_brief(world, name, given[name], operands[name]) for name in values)
    world.widen(world.escapes.field(cls, "name"), STR)
    world.widen(world.escapes.field(cls, "value"), world.union(values.values()))
    if world.unit.meets_host:  # It can pass in a member by name.
        world.escape(of_atom(Instances(cls)))
    world.escapes.note_enum(cls)
