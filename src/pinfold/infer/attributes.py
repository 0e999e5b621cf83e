"""Getting and setting attributes."""

from pinfold.infer import calls, classes, library, protocols
from pinfold.infer.lattice import only_atom, parts_of
from pinfold.infer.results import AttributeCase
from pinfold.infer.types import (
    ANY,
    NEVER,
    SOME_CLASS,
    STR,
    Closure,
    Descriptor,
    Instances,
    LibraryInstances,
    Memoised,
    Method,
    NativeValue,
    Referent,
    ScriptClass,
    SuperProxy,
    Ty,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.ir.interface import Builtin, Flavour


def _note_constant(cls: ScriptClass, name: str, found: Ty) -> None:
    if classes.is_data(found) and not name.startswith("__") and (holder := cls.holder_of(name)):
        holder.constants.add(name)


def _is_late(world: World, cls: ScriptClass, name: str) -> bool:
    """Whether it is first assigned after the class statement, as in `Point.ORIGIN = Point(0, 0)`."""
    return (holder := cls.holder_of(name)) is not None and name in world.late_attributes.get(holder.flow, ())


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


def _get_from_class(world: World, cls: ScriptClass, name: str) -> Ty:
    if name == "__module__":
        return STR
    of_type = classes.find_builtin(world.runtime, "type", name)
    if of_type and of_type.flavour is Flavour.GETTER:  # It hides any attribute of the class's own.
        return _unfollowed(world, of_atom(cls), name)
    found = classes.class_attribute(world, cls.mro, name)
    _note_constant(cls, name, found)
    if found or _is_late(world, cls, name):
        return bound(world, found, cls, None)
    # If the script assigns it, the analysis is going to start again.
    is_assigned = any((base.flow, name) in world.undeclared for base in cls.mro)
    return NEVER if is_assigned else _unfollowed(world, of_atom(cls), name)


def get_attribute(world: World, owner: Ty, name: str, cases: list[AttributeCase] | None = None) -> Ty:
    """With `cases`, lowering will handle instances itself, in the ways that are added there."""
    if owner.is_any or name == "__new__":  # That of a named tuple is static, and can be given any class.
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
        return _get_from_class(world, atom, name)
    if name.startswith("__"):  # The flows of the builtins' special methods leave out `NotImplemented`.
        return _unfollowed(world, owner, name)
    if isinstance(atom, NativeValue) and atom.is_class:
        builtin = classes.find_builtin(world.runtime, atom.name, name)
        is_plain = (
            builtin and builtin.flavour is not Flavour.GETTER and not classes.find_builtin(world.runtime, "type", name)
        )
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
    builtin = classes.find_builtin(world.runtime, owner.class_name, name)
    if builtin is None:  # A bytearray borrows most of its methods from bytes, as the runtime starts.
        is_added = owner.class_name == "bytearray" or classes.is_class_method(world.runtime, owner.class_name, name)
        return _unfollowed(world, owner, name) if is_added else NEVER
    if _is_inherited_constructor(builtin, owner.class_name):
        return _unfollowed(world, owner, name)
    function = NativeValue(builtin.name, False)
    if builtin.flavour is Flavour.GETTER:
        return calls.call_dynamically(world, of_atom(function), [owner], ())
    return world.lattice.structured(Method(function, owner)) if builtin.flavour is Flavour.METHOD else of_atom(function)


def _may_be_inherited(cls: ScriptClass, name: str) -> bool:
    """From a base that is the runtime's or the library's."""
    if cls.item_names or cls.member_base:
        return name not in (cls.item_names or ("name", "value"))
    return name.startswith("_" if cls.members else "__")


def _get_from_instance(world: World, atom: Instances, name: str, cases: list[AttributeCase] | None) -> Ty:
    cls, instance = atom.cls, of_atom(atom)
    found = classes.class_attribute(world, cls.mro, name)
    if descriptor := _property_in(found):
        if cases is not None and (call := calls.plan_method(world, descriptor.function, [instance], ())):
            cases.append(AttributeCase(cls, call=call))
            return calls.result_of(world, call.spec)
        return calls.call_dynamically(world, descriptor.function, [instance], ())
    if name == "__class__":
        return of_atom(cls)
    if cls.item_names and name == "_replace":
        return world.lattice.structured(Method(library.REPLACE_ITEMS, instance))
    if not found and _may_be_inherited(cls, name):
        return _unfollowed(world, instance, name)
    own = world.read(world.escapes.field(cls, name))
    if name in cls.always_set:  # The instance's own value hides the class's, such as a dataclass's default.
        found = NEVER
    if cases is not None and own and name in cls.slots:
        cases.append(AttributeCase(cls, slot=cls.slots[name], has_fallback=bool(found)))
    elif cases is not None and not own and found and classes.is_data(found) and not _is_late(world, cls, name):
        _note_constant(cls, name, found)
        cases.append(AttributeCase(cls, has_fallback=True))
    return world.join(own, bound(world, found, cls, instance))


def inherited(world: World, after: ScriptClass, cls: ScriptClass, name: str) -> Ty:
    return classes.class_attribute(world, cls.mro[cls.mro.index(after) + 1 :], name) if after in cls.mro else NEVER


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


def _is_only_refused(cls: ScriptClass, name: str) -> bool:
    """A named tuple has no room for a new attribute, so all that a store of one does is fail."""
    return bool(cls.item_names) and name not in cls.slots and not cls.holder_of(name) and not name.startswith("_")


def set_attribute(world: World, owner: Ty, name: str, value: Ty, obeys_hook: bool = True) -> list[AttributeCase]:
    cases: list[AttributeCase] = []
    for part in (owner,) if owner.is_any else map(of_atom, owner.atoms):
        atom = only_atom(part)
        if isinstance(atom, ScriptClass):
            if not classes.is_data(value) or name.startswith("__") or atom.item_names or atom.members:
                world.escapes.lose(atom)
            atom.reassigned.add(name)
            classes.assign_to_class(world, atom, name, value)
        elif isinstance(atom, Referent) and name == "value":
            world.widen(atom.items, value)
        elif not isinstance(atom, Instances):
            world.escapes.note_store(name)
            protocols.unknown(world, part, value)
        elif name == "__dict__" or ((atom.cls.item_names or atom.cls.members) and not _is_only_refused(atom.cls, name)):
            world.escapes.lose(atom.cls)
        elif obeys_hook and atom.cls.holder_of("__setattr__"):
            protocols.invoke(world, atom, "__setattr__", STR, value)
        elif descriptor := _property_in(classes.class_attribute(world, atom.cls.mro, name)):
            calls.call_dynamically(world, descriptor.setter, [part, value], ())
        else:
            world.widen(world.escapes.field(atom.cls, name), value)
            if name in atom.cls.slots:
                cases.append(AttributeCase(atom.cls, slot=atom.cls.slots[name]))
    return cases
