"""Class statements, and the attributes that a class itself holds.

The analysis follows a class only if it is made once, from bases that it also follows, has no hook that
could change how attributes work, and never has a function assigned to it later. Any other is dynamic:
it and its instances are simply unknown values.
"""

from collections.abc import Mapping, Sequence

from pinfold.infer import enums, protocols
from pinfold.infer.initialisation import always_set
from pinfold.infer.lattice import nested_types, only_atom
from pinfold.infer.types import (
    ANY,
    NEVER,
    NONE,
    Closure,
    Descriptor,
    Getter,
    Instances,
    LibraryValue,
    Memoised,
    NativeValue,
    ScriptClass,
    Ty,
    TypeCell,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.ir.interface import Builtin, Interface
from pinfold.syntax.flow import ClassFlow

OBJECT = NativeValue("object", True)
NAMED_TUPLE = LibraryValue("collections._NamedTuple", is_class=True)

_MOST_MERGED = 32  # ancestors of a class with several bases, since merging them takes cubic time

_HOOKS = frozenset(
    "__getattr__ __new__ __init_subclass__ __class_getitem__ __get__ __set__ __delete__ __set_name__ __class__"
    " __getattribute__ __abstractmethods__ __class_items__ __class_contains__".split()
)
_TUPLE_HOOKS = "__init__ __iter__ __getitem__ __len__ __contains__ __setattr__ _make _replace".split()


def define(world: World, flow: ClassFlow, bases: Sequence[Ty], values: Sequence[Ty]) -> Ty:
    attributes = dict(zip(flow.attribute_names, values, strict=True))
    members = enums.members_among(world, bases, attributes)
    if "__eq__" in attributes:
        attributes.setdefault("__hash__", NONE)
    ancestors = () if members else _linearised(bases)
    is_new = flow not in world.given_up and flow not in world.classes
    if is_new and ancestors is not None and _is_plain(bases, attributes) and world.runs_once():
        cls = world.classes[flow] = ScriptClass(flow, item_names=_item_names(bases, attributes), members=tuple(members))
        cls.mro, cls.member_base = (cls, *ancestors), enums.member_base(bases)
        _lay_out(world, cls, bases, attributes | dict.fromkeys(members, of_atom(Instances(cls))))
    if flow not in world.classes:
        return protocols.unknown(world, *bases, *values)
    cls = world.classes[flow]
    if ancestors != cls.mro[1:] or tuple(members) != cls.members or enums.member_base(bases) != cls.member_base:
        world.escapes.lose(cls)
    for name, value in attributes.items():
        if name not in members:
            assign_to_class(world, cls, name, value)
    if members:
        enums.make_members(world, cls, members, attributes)
    world.plan = cls
    return of_atom(cls)


def _lay_out(world: World, cls: ScriptClass, bases: Sequence[Ty], attributes: Mapping[str, Ty]) -> None:
    inherited = ["", *cls.item_names] if cls.item_names else []
    inherited += (name for base in bases if isinstance(atom := only_atom(base), ScriptClass) for name in atom.slots)
    fields = () if cls.members else dict.fromkeys((*inherited, *cls.flow.fields))
    cls.slots = {name: index for index, name in enumerate(fields)}
    cls.attributes = {name: TypeCell(ty) for name, ty in attributes.items()}
    _declare_late_attributes(world, cls)
    cls.always_set = always_set(cls, is_data)


def _declare_late_attributes(world: World, cls: ScriptClass) -> None:
    """Until one is assigned, a read must find nothing, so no class further on may have that name."""
    for name in world.late_attributes.get(cls.flow, ()):
        cls.attributes[name] = TypeCell()
        cls.reassigned.add(name)
    for place, base in enumerate(cls.mro):
        names = world.late_attributes.get(base.flow, ())
        if any(name in other.attributes for name in names for other in cls.mro[place + 1 :]):
            world.escapes.lose(cls)


def _is_plain(bases: Sequence[Ty], attributes: Mapping[str, Ty]) -> bool:
    if of_atom(NAMED_TUPLE) in bases:
        return bool(_item_names(bases, attributes))
    return _HOOKS.isdisjoint(attributes) and all(
        isinstance(only_atom(attributes[name]), Closure) for name in attributes.keys() & {"__setattr__", "__delattr__"}
    )


def _item_names(bases: Sequence[Ty], attributes: Mapping[str, Ty]) -> tuple[str, ...]:
    """For a named tuple that leaves alone all that makes it a tuple: the parameters of its generated `__new__`."""
    maker = only_atom(attributes.get("__new__", NEVER))
    if list(bases) != [of_atom(NAMED_TUPLE)] or not isinstance(maker, Closure):
        return ()
    names = tuple(maker.flow.shape.names[1:])
    return names if (attributes.keys() - {"__new__"}).isdisjoint({*_HOOKS, *_TUPLE_HOOKS, *names}) else ()


def _linearised(bases: Sequence[Ty]) -> tuple[ScriptClass, ...] | None:
    """The ancestors in C3 order, if there is one."""
    atoms = [only_atom(base) for base in bases]
    if atoms in ([OBJECT], [NAMED_TUPLE]):
        return ()
    if not all(isinstance(atom, ScriptClass) and not (atom.item_names or atom.members) for atom in atoms):
        return None
    parents = [atom for atom in atoms if isinstance(atom, ScriptClass)]
    if len(parents) < 2:
        return parents[0].mro if parents else ()
    chains, mro = [*(parent.mro for parent in parents), tuple(parents)], list[ScriptClass]()
    while chains:
        head = next((chain[0] for chain in chains if not any(chain[0] in other[1:] for other in chains)), None)
        if head is None or len(mro) == _MOST_MERGED:
            return None
        mro.append(head)
        chains = [rest for chain in chains if (rest := chain[chain[0] is head :])]
    return tuple(mro)


def is_data(ty: Ty) -> bool:
    may_bind = Closure | Descriptor | NativeValue | LibraryValue | Memoised | Getter
    return not ty.is_any and not any(
        isinstance(atom, may_bind) and not getattr(atom, "is_class", False) for atom in ty.atoms
    )


def _is_one_function(ty: Ty) -> bool:
    atom = only_atom(ty)
    if isinstance(atom, Descriptor):
        held = nested_types(atom)
        return atom.name == "staticmethod" or all(not ty or isinstance(only_atom(ty), Closure) for ty in held)
    return isinstance(atom, Closure)


def assign_to_class(world: World, cls: ScriptClass, name: str, value: Ty) -> None:
    cell = cls.attributes.get(name)
    if not cell and is_data(value) and not name.startswith("__") and not find_builtin(world.runtime, "type", name):
        world.undeclared.add((cls.flow, name))
        return
    if cell and is_data(cell.ty) and is_data(value):
        world.widen(cell, value)
    if not (cell and (is_data(cell.ty) and is_data(value) or cell.ty == value and _is_one_function(value))):
        world.escapes.lose(cls)
        if cell:
            cell.ty = ANY


def class_attribute(world: World, mro: Sequence[ScriptClass], name: str) -> Ty:
    cell = next((cls.attributes[name] for cls in mro if name in cls.attributes), None)
    return world.read(cell) if cell else NEVER


def constant_holder(cls: ScriptClass, name: str) -> ScriptClass | None:
    """Once the analysis is over: the class whose statement gave this attribute the only value that it ever has."""
    holder = cls.holder_of(name)
    return holder if holder and name in holder.constants - holder.reassigned else None


def is_class_method(runtime: Interface, class_name: str, name: str) -> bool:
    """Whether the runtime installs this attribute of a builtin class as it starts: see `runtime/class_methods.py`."""
    return find_builtin(runtime, class_name, f"_{name}") is not None


def find_builtin(runtime: Interface, class_name: str | None, name: str) -> Builtin | None:
    """An attribute of a builtin class, its own or inherited."""
    while class_name and f"{class_name}.{name}" not in runtime.builtins:
        class_name = runtime.class_bases.get(class_name)
    return runtime.builtins[f"{class_name}.{name}"] if class_name else None
