"""What the host may store through references. An annotation seeds the type of each place that the host can name."""

from pinfold.infer.types import ANY, BOOL, BYTES, FLOAT, INT, NONE, STR, Instances, ScriptClass, Ty, TypeCell, of_atom
from pinfold.values.annotations import Sort
lazy from pinfold.infer.world import World

_SCALARS = {Sort.NONE: NONE, Sort.BOOL: BOOL, Sort.INT: INT, Sort.FLOAT: FLOAT, Sort.STR: STR, Sort.BYTES: BYTES}


def allow_host_writes(world: World) -> None:
    """Widen the cells. Where that changes other types, the solver comes back here."""
    surface = world.unit.surface
    for name, place in surface.writable_globals.items():
        _seed(world, world.globals[surface.slots[name]], place)
    seeded: set[ScriptClass] = set()
    while surface.writable_fields and (fresh := [cls for cls in _within_reach(world) if cls not in seeded]):
        seeded.update(fresh)
        for cls in fresh:
            if cls.holder_of("__setattr__"):
                world.escape(of_atom(Instances(cls)))
            for base in cls.mro:
                for name, place in surface.writable_fields.get(base.flow.tag, {}).items():
                    _seed(world, world.escapes.field(cls, name), place)


def _seed(world: World, cell: TypeCell, place: int) -> None:
    _, sorts, *alternatives = world.unit.surface.annotations[place]
    for _, more, *_ in alternatives:
        sorts |= more
    types = [ANY] if sorts & ~sum(_SCALARS) else [ty for sort, ty in _SCALARS.items() if sorts & sort]
    for ty in types:
        world.widen(cell, ty)


def _within_reach(world: World) -> list[ScriptClass]:
    """The classes of the instances at the end of some dotted path from a global."""
    body = world.entries[world.unit.functions[0]]
    pending: list[Ty] = [*(cell.ty for cell in world.globals), *body.variables.values()]
    reached: dict[ScriptClass, None] = {}
    while pending:
        world.spend(1)
        ty = pending.pop()
        classes = [atom.cls for atom in ty.atoms if isinstance(atom, Instances)]
        for cls in [*classes, *world.escapes.classes] if ty.is_any else classes:
            if cls not in reached:
                reached[cls] = None
                pending += (cell.ty for cell in cls.fields.values())
    return list(reached)
