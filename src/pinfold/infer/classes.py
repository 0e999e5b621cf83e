"""Classes and attributes.

The analysis follows a class only if it is made once, from bases that it also follows, has no hook that
could change how attributes work, and never has a function assigned to it later. Any other is dynamic:
it and its instances are simply unknown values.
"""

from collections.abc import Mapping, Sequence

from pinfold.infer import calls, enums, library, protocols
from pinfold.infer.initialisation import always_set
from pinfold.infer.lattice import nested_types, only_atom, parts_of
from pinfold.infer.results import AttributeCase
from pinfold.infer.types import (
    ANY,
    NEVER,
    SOME_CLASS,
    STR,
    Closure,
    Descriptor,
    Getter,
    Instances,
    LibraryInstances,
    LibraryValue,
    Memoised,
    Method,
    NativeValue,
    Referent,
    ScriptClass,
    SuperProxy,
    Ty,
    TypeCell,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.ir.interface import Builtin, Flavour, Interface
from pinfold.syntax.flow import ClassFlow

OBJECT = NativeValue("object", True)
NAMED_TUPLE = LibraryValue("collections._NamedTuple", is_class=True)
UNKNOWN_DOC: Ty = of_atom(LibraryValue("dataclasses._UnknownDoc()"))

_MOST_MERGED = 32  # ancestors of a class with several bases, since merging them takes cubic time

_HOOKS = frozenset(
    "__getattr__ __new__ __init_subclass__ __class_getitem__ __get__ __set__ __delete__ __set_name__ __class__"
    " __getattribute__ __abstractmethods__ __class_items__".split()
)
_TUPLE_HOOKS = "__init__ __iter__ __getitem__ __len__ __contains__ __setattr__ _make _replace".split()


def define(world: World, flow: ClassFlow, bases: Sequence[Ty], values: Sequence[Ty]) -> Ty:
    attributes = {name: ty for name, ty in zip(flow.attribute_names, values, strict=True) if ty != UNKNOWN_DOC}
    members = enums.members_among(world, bases, attributes)
    ancestors = () if members else _linearised(bases)
    is_new = flow not in world.given_up and flow not in world.classes
    if is_new and ancestors is not None and _is_plain(bases, attributes) and world.runs_once():
        cls = world.classes[flow] = ScriptClass(flow, item_names=_item_names(bases, attributes), members=tuple(members))
        cls.mro = (cls, *ancestors)
        _lay_out(world, cls, bases, attributes | dict.fromkeys(members, of_atom(Instances(cls))))
    if flow not in world.classes:
        return protocols.unknown(world, *bases, *values)
    cls = world.classes[flow]
    if ancestors != cls.mro[1:] or tuple(members) != cls.members:
        world.escapes.lose(cls)
    for name, value in attributes.items():
        if name not in members:
            _assign_to_class(world, cls, name, value)
    if members:
        enums.make_members(world, cls, members)
    world.plan = cls
    return of_atom(cls)


def _lay_out(world: World, cls: ScriptClass, bases: Sequence[Ty], attributes: Mapping[str, Ty]) -> None:
    inherited = ["", *cls.item_names] if cls.item_names else []
    inherited += (name for base in bases if isinstance(atom := only_atom(base), ScriptClass) for name in atom.slots)
    fields = () if cls.members else dict.fromkeys((*inherited, *cls.flow.fields))
    cls.slots = {name: index for index, name in enumerate(fields)}
    cls.attributes = {name: TypeCell(ty) for name, ty in attributes.items()}
    _declare_late_attributes(world, cls)
    cls.always_set = always_set(cls, _is_data)


def _declare_late_attributes(world: World, cls: ScriptClass) -> None:
    """Until one is assigned, a read must find nothing, so no class further on may have that name."""
    for name in world.late_attributes.get(cls.flow, ()):
        cls.attributes[name] = TypeCell()
        cls.reassigned.add(name)
    for place, base in enumerate(cls.mro):
        names = world.late_attributes.get(base.flow, ())
        if any(name in other.attributes for name in names for other in cls.mro[place + 1 :]):
            world.escapes.lose(cls)


def _is_late(world: World, cls: ScriptClass, name: str) -> bool:
    """Whether it is first assigned after the class statement, as in `Point.ORIGIN = Point(0, 0)`."""
    return (holder := cls.holder_of(name)) is not None and name in world.late_attributes.get(holder.flow, ())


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


def _is_data(ty: Ty) -> bool:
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


def _assign_to_class(world: World, cls: ScriptClass, name: str, value: Ty) -> None:
    cell = cls.attributes.get(name)
    if not cell and _is_data(value) and not name.startswith("__") and not find_builtin(world.runtime, "type", name):
        world.undeclared.add((cls.flow, name))
        return
    if cell and _is_data(cell.ty) and _is_data(value):
        world.widen(cell, value)
    if not (cell and (_is_data(cell.ty) and _is_data(value) or cell.ty == value and _is_one_function(value))):
        world.escapes.lose(cls)
        if cell:
            cell.ty = ANY


def class_attribute(world: World, mro: Sequence[ScriptClass], name: str) -> Ty:
    cell = next((cls.attributes[name] for cls in mro if name in cls.attributes), None)
    return world.read(cell) if cell else NEVER


def _note_constant(cls: ScriptClass, name: str, found: Ty) -> None:
    if _is_data(found) and not name.startswith("__") and (holder := cls.holder_of(name)):
        holder.constants.add(name)


def constant_holder(cls: ScriptClass, name: str) -> ScriptClass | None:
    """Once the analysis is over: the class whose statement gave this attribute the only value that it ever has."""
    holder = cls.holder_of(name)
    return holder if holder and name in holder.constants - holder.reassigned else None


def find_builtin(runtime: Interface, class_name: str | None, name: str) -> Builtin | None:
    """An attribute of a builtin class, its own or inherited."""
    while class_name and f"{class_name}.{name}" not in runtime.builtins:
        class_name = runtime.class_bases.get(class_name)
    return runtime.builtins[f"{class_name}.{name}"] if class_name else None


def bound(world: World, found: Ty, cls: ScriptClass, instance: Ty | None) -> Ty:
    """What a class's attribute, other than a property, gives through an instance or through the class."""
    atom = only_atom(found)
    if isinstance(atom, Closure) and instance:
        return world.lattice.structured(Method(atom, instance))
    if isinstance(atom, Descriptor) and atom.name != "property":
        function = only_atom(atom.function)
        if isinstance(function, Closure) and atom.name == "classmethod":
            return world.lattice.structured(Method(function, of_atom(cls)))
        return atom.function
    return found


def _property_in(found: Ty) -> Descriptor | None:
    atom = only_atom(found)
    return atom if isinstance(atom, Descriptor) and atom.name == "property" else None


def _unfollowed(world: World, owner: Ty, name: str) -> Ty:
    world.escapes.note_load(name)
    return protocols.unknown(world, owner)


def _unknown_in_class(world: World, cls: ScriptClass, name: str) -> Ty:
    """If the script assigns it, the analysis is going to start again."""
    is_assigned = any((base.flow, name) in world.undeclared for base in cls.mro)
    return NEVER if is_assigned else _unfollowed(world, of_atom(cls), name)


def get_attribute(world: World, owner: Ty, name: str, cases: list[AttributeCase] | None = None) -> Ty:
    """With `cases`, lowering will handle instances itself, in the ways that are added there."""
    if owner.is_any:
        return _unfollowed(world, owner, name)
    return world.union([_get_from_part(world, part, name, cases) for part in parts_of(owner)])


def _is_inherited_constructor(builtin: Builtin, class_name: str) -> bool:
    """As in `bool.from_bytes`, which does not give the class that `int.from_bytes` does."""
    return builtin.flavour not in (Flavour.METHOD, Flavour.GETTER) and builtin.name.rpartition(".")[0] != class_name


def _get_from_part(world: World, owner: Ty, name: str, cases: list[AttributeCase] | None) -> Ty:
    atom = only_atom(owner)
    if isinstance(atom, Instances):
        return _get_from_instance(world, atom, name, cases)
    if isinstance(atom, Referent) and name == "value":
        return world.read(atom.items)
    if isinstance(atom, SuperProxy):
        return world.union([_get_inherited(world, atom.after, part, name) for part in parts_of(atom.receiver)])
    if (isinstance(atom, ScriptClass | NativeValue) or atom == SOME_CLASS) and name in ("__name__", "__qualname__"):
        return STR
    if isinstance(atom, ScriptClass):
        found = class_attribute(world, atom.mro, name)
        _note_constant(atom, name, found)
        return (
            bound(world, found, atom, None)
            if found or _is_late(world, atom, name)
            else _unknown_in_class(world, atom, name)
        )
    if name.startswith("__"):  # The flows of the builtins' special methods leave out `NotImplemented`.
        return _unfollowed(world, owner, name)
    if isinstance(atom, NativeValue) and atom.is_class:
        builtin = find_builtin(world.runtime, atom.name, name)
        is_plain = builtin and builtin.flavour is not Flavour.GETTER and not find_builtin(world.runtime, "type", name)
        if builtin and is_plain and not _is_inherited_constructor(builtin, atom.name):
            return of_atom(NativeValue(builtin.name, False))
        return _unfollowed(world, owner, name)
    if isinstance(atom, Descriptor) and atom.name == "property" and name == "setter":
        return world.lattice.structured(Method(NativeValue("property.setter", False), owner))
    if isinstance(atom, LibraryInstances) and (method := library.method_of(world, atom, name)):
        return method
    if isinstance(atom, Memoised) and name in ("cache_info", "cache_clear"):
        return ANY  # Neither leads back to the function.
    if owner.class_name is None:
        return _unfollowed(world, owner, name)
    builtin = find_builtin(world.runtime, owner.class_name, name)
    if builtin is None:  # A bytearray borrows most of its methods from bytes, as the runtime starts.
        return _unfollowed(world, owner, name) if owner.class_name == "bytearray" else NEVER
    if _is_inherited_constructor(builtin, owner.class_name):
        return _unfollowed(world, owner, name)
    function = NativeValue(builtin.name, False)
    if builtin.flavour is Flavour.GETTER:
        return calls.call_dynamically(world, of_atom(function), [owner], ())
    return world.lattice.structured(Method(function, owner)) if builtin.flavour is Flavour.METHOD else of_atom(function)


def _get_from_instance(world: World, atom: Instances, name: str, cases: list[AttributeCase] | None) -> Ty:
    cls, instance = atom.cls, of_atom(atom)
    found = class_attribute(world, cls.mro, name)
    if descriptor := _property_in(found):
        if cases is not None and (call := calls.plan_method(world, descriptor.function, [instance], ())):
            cases.append(AttributeCase(cls, call=call))
            return calls.result_of(world, call.spec)
        return calls.call_dynamically(world, descriptor.function, [instance], ())
    if name == "__class__":
        return of_atom(cls)
    if cls.item_names and name == "_replace":
        return world.lattice.structured(Method(library.REPLACE_ITEMS, instance))
    is_inherited = name not in cls.item_names if cls.item_names else name.startswith("_" if cls.members else "__")
    if not found and is_inherited:
        return _unfollowed(world, instance, name)
    own = world.read(world.escapes.field(cls, name))
    if name in cls.always_set:  # The instance's own value hides the class's, such as a dataclass's default.
        found = NEVER
    if cases is not None and own and name in cls.slots:
        cases.append(AttributeCase(cls, slot=cls.slots[name], has_fallback=bool(found)))
    elif cases is not None and not own and found and _is_data(found) and not _is_late(world, cls, name):
        _note_constant(cls, name, found)
        cases.append(AttributeCase(cls, has_fallback=True))
    return world.join(own, bound(world, found, cls, instance))


def inherited(world: World, after: ScriptClass, cls: ScriptClass, name: str) -> Ty:
    return class_attribute(world, cls.mro[cls.mro.index(after) + 1 :], name) if after in cls.mro else NEVER


def _get_inherited(world: World, after: ScriptClass, receiver: Ty, name: str) -> Ty:
    atom = only_atom(receiver)
    assert isinstance(atom, Instances | ScriptClass)
    cls = atom.cls if isinstance(atom, Instances) else atom
    found = inherited(world, after, cls, name)
    if name == "__init__" and not found:
        return world.lattice.structured(Method(NativeValue("object.__init__", False), receiver))
    if not found or _property_in(found):
        world.escapes.lose(cls)
        return ANY
    return bound(world, found, cls, receiver if isinstance(atom, Instances) else None)


def set_attribute(world: World, owner: Ty, name: str, value: Ty, obeys_hook: bool = True) -> list[AttributeCase]:
    cases: list[AttributeCase] = []
    for part in (owner,) if owner.is_any else map(of_atom, owner.atoms):
        atom = only_atom(part)
        if isinstance(atom, ScriptClass):
            if not _is_data(value) or atom.item_names or atom.members:
                world.escapes.lose(atom)
            atom.reassigned.add(name)
            _assign_to_class(world, atom, name, value)
        elif isinstance(atom, Referent) and name == "value":
            world.widen(atom.items, value)
        elif not isinstance(atom, Instances):
            world.escapes.note_store(name)
            protocols.unknown(world, part, value)
        elif atom.cls.item_names or atom.cls.members:
            world.escapes.lose(atom.cls)
        elif obeys_hook and atom.cls.holder_of("__setattr__"):
            protocols.invoke(world, atom, "__setattr__", STR, value)
        elif descriptor := _property_in(class_attribute(world, atom.cls.mro, name)):
            calls.call_dynamically(world, descriptor.setter, [part, value], ())
        else:
            world.widen(world.escapes.field(atom.cls, name), value)
            if name in atom.cls.slots:
                cases.append(AttributeCase(atom.cls, slot=atom.cls.slots[name]))
    return cases
