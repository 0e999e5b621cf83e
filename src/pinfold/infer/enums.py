"""Plain enums. One is followed as a class whose data attributes are its own instances.

The library's tables for it are reached through attributes of the class and of `Enum`, so a script that might touch
those has no enum followed.
"""

from collections.abc import Mapping, Sequence

from pinfold.infer import protocols
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import INT, STR, Closure, Descriptor, Instances, LibraryValue, ScriptClass, Ty, of_atom
from pinfold.infer.world import World

BASE = of_atom(LibraryValue("enum.Enum", is_class=True))
AUTO: Ty = of_atom(LibraryValue("enum.auto()"))

_NOT_MEMBERS = ("__module__", "__doc__")


def members_among(world: World, bases: Sequence[Ty], attributes: Mapping[str, Ty]) -> dict[str, Ty]:
    """The values of a class's members. There are none if it is not an enum, or if it changes how they are made."""
    if list(bases) != [BASE] or any(name in ("__init__", "__setattr__") or _is_setting(name) for name in attributes):
        return {}
    values = {
        name: ty
        for name, ty in attributes.items()
        if name not in _NOT_MEMBERS and not isinstance(only_atom(ty), Closure | Descriptor)
    }
    if any(name.startswith("_") for name in values):
        return {}
    if all(ty == AUTO or ty.is_int for ty in values.values()):
        return {name: INT if ty == AUTO else ty for name, ty in values.items()}
    return values if all(not ty.is_any and protocols.is_plain_data(world, ty) for ty in values.values()) else {}


def _is_setting(name: str) -> bool:
    """Such as `_missing_` or `_ignore_`."""
    return name[0] == name[-1] == "_" and not name.startswith("__")


def make_members(world: World, cls: ScriptClass, values: Mapping[str, Ty]) -> None:
    world.widen(world.escapes.field(cls, "name"), STR)
    world.widen(world.escapes.field(cls, "value"), world.union(values.values()))
    if world.unit.meets_host:  # It can pass in a member by name.
        world.escape(of_atom(Instances(cls)))
    world.escapes.note_enum(cls)
