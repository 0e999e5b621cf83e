"""What follows when a value reaches code that the analysis cannot see.

Such code may read and write an escaped container, call an escaped function with anything, and call the
methods of an escaped instance. It writes only the fields that some store to an unknown receiver names.
It can do anything at all with a class, so the analysis starts again without any class that escapes.
"""

from pinfold.infer.lattice import nested_types, only_atom
from pinfold.infer.reflection import is_reflective_attribute, is_reflective_builtin
from pinfold.infer.types import (
    ANY,
    Atom,
    Closure,
    Container,
    Descriptor,
    Generators,
    Getter,
    Instances,
    LibraryInstances,
    LibraryValue,
    Memoised,
    Method,
    NativeValue,
    ScriptClass,
    SuperProxy,
    Ty,
    TypeCell,
    of_atom,
)
lazy from pinfold.infer.world import World


class Escapes:
    def __init__(self, world: World) -> None:
        self._world = world
        self._escaped: set[Atom] = set()
        self._waiting: list[Atom] = []
        self.classes: list[ScriptClass] = []  # those whose instances have escaped
        self._stored_names: set[str] = set()
        self._carried: set[Atom] | None = set()
        self._wrappers: list[Closure] | None = []  # exposed methods, until the script asks what any function wraps
        self._is_reflective = False
        self._enums: set[ScriptClass] = set()
        self._enums_are_open = False

    def escape(self, ty: Ty) -> None:
        fresh = ty.atoms - self._escaped
        if not fresh:
            return
        self._escaped |= fresh
        is_outermost = not self._waiting
        self._waiting.extend(fresh)
        if is_outermost:
            for atom in self._waiting:  # It grows as this goes, which keeps the recursion flat.
                self._escape_atom(atom)
            self._waiting.clear()

    def leak(self, cell: TypeCell) -> None:
        """Whatever the cell ever holds escapes, though the cell keeps its type."""
        cell.leaks = True
        self.escape(cell.ty)

    def lose(self, cls: ScriptClass) -> None:
        for base in cls.mro:
            self._world.lost.add(base.flow)
            self._world.lost_at.setdefault(base.flow, self._world.step)

    def _escape_atom(self, atom: Atom) -> None:
        world = self._world
        world.spend(1)
        for inner in nested_types(atom):
            self.escape(inner)
        match atom:
            case Container():
                world.widen(atom.items, ANY)
                world.widen(atom.values, ANY)
                if isinstance(atom, LibraryInstances):
                    self.leak(atom.factory)
            case Closure():
                self._open_entry(atom, ANY)
                self.leak(atom.wrapped)
            case Method(function) | Memoised(function):
                self.escape(of_atom(function))
            case Generators(spec):
                self.leak(spec.yielded)
                self.leak(spec.result)
                world.widen(spec.sent, ANY)
            case Getter(True, names):
                for name in names:
                    self.note_load(str(name))
            case ScriptClass():
                self.lose(atom)
            case SuperProxy(after):
                self.lose(after)
            case Instances(cls):
                self._escape_instances(cls)
            case LibraryValue(name) if name.startswith("enum."):
                self.open_enums()
            case LibraryValue(_, is_class, is_curious) if is_class or is_curious:
                self.allow_reflection()
            case NativeValue(name) if is_reflective_builtin(name):
                self.allow_reflection()

    def _open_entry(self, closure: Closure, first: Ty) -> None:
        """Let the runtime call a function with anything, except perhaps for its first argument."""
        entry = self._world.entry(closure.flow)
        for index, param in enumerate(entry.params):
            self._world.widen(param, first if index == 0 and closure.flow.shape.positional else ANY)
        if not closure.flow.shape.positional:
            self.escape(first)
        for default in closure.defaults:
            self.leak(default)
        self.leak(entry.result)
        if closure.flow.is_generator:
            self.escape(of_atom(Generators(entry)))

    def _escape_instances(self, cls: ScriptClass) -> None:
        self.classes.append(cls)
        if self._is_reflective:
            self.lose(cls)
        for name in self._stored_names:
            self.field(cls, name)
        for name, cell in list(cls.fields.items()):
            self._expose_field(name, cell)
        for base in cls.mro:
            for name, cell in base.attributes.items():
                # It takes reflection to reach one that is overridden, or that the compiler has added and named.
                if name not in ("__init__", "__new__") and name.isidentifier() and cls.holder_of(name) is base:
                    self._expose_attribute(cls, cell)

    def _expose_attribute(self, cls: ScriptClass, cell: TypeCell) -> None:
        """A class's functions never change, so only a cell that holds data needs watching."""
        functions = [atom for atom in cell.ty.atoms if isinstance(atom, Closure | Descriptor)]
        if not functions:
            self.leak(cell)
        for atom in functions:
            name = atom.name if isinstance(atom, Descriptor) else "method"
            first = {"staticmethod": ANY, "classmethod": of_atom(cls)}.get(name, of_atom(Instances(cls)))
            for ty in nested_types(atom) or (of_atom(atom),):
                if isinstance(closure := only_atom(ty), Closure):
                    self._open_entry(closure, first)
                    self._note_wrapper(closure)
                else:
                    self.escape(ty)

    def _note_wrapper(self, method: Closure) -> None:
        if self._wrappers is None:
            self.leak(method.wrapped)
        else:
            self._wrappers.append(method)

    def _open_wrappers(self) -> None:
        wrappers, self._wrappers = self._wrappers, None
        for method in wrappers or ():
            self.leak(method.wrapped)

    def field(self, cls: ScriptClass, name: str) -> TypeCell:
        """The cell for an attribute of a class's instances."""
        if name not in cls.fields:
            cls.fields[name] = TypeCell()
            self._world.tell_readers(cls.layout)
            if cls in self.classes:
                self._expose_field(name, cls.fields[name])
        return cls.fields[name]

    def _expose_field(self, name: str, cell: TypeCell) -> None:
        self.leak(cell)
        if name in self._stored_names:
            self._world.widen(cell, ANY)

    def note_load(self, name: str) -> None:
        """An attribute has been read from an unknown receiver."""
        if is_reflective_attribute(name):
            self.allow_reflection()
        if name == "args":
            self._open_errors()
        if name == "__wrapped__":
            self._open_wrappers()
        self._note_use(name)

    def _note_use(self, name: str) -> None:
        enum = self._world.unit.imports.get("enum")
        if enum and name in enum.attributes and name.startswith("_") and name not in ("__name__", "__qualname__"):
            self.open_enums()

    def note_enum(self, cls: ScriptClass) -> None:
        """The library may call any of its methods."""
        self._enums.add(cls)
        for name, cell in cls.attributes.items():
            if name not in cls.members:
                self._expose_attribute(cls, cell)
        if self._enums_are_open:
            self.lose(cls)

    def open_enums(self) -> None:
        """The script can reach the library's classes or tables behind its enums."""
        self._enums_are_open = True
        for cls in self._enums:
            self.lose(cls)

    def carry(self, key: Ty) -> None:
        """A key may end up in a `KeyError`, from which it escapes if the script ever looks inside one."""
        if self._carried is None:
            self.escape(key)
        else:
            self._carried |= key.atoms

    def _open_errors(self) -> None:
        carried, self._carried = self._carried, None
        self.escape(Ty(0, None, frozenset(carried or ())))

    def note_store(self, name: str) -> None:
        """An attribute has been written on an unknown receiver."""
        if name == "__dict__":
            self.allow_reflection()
        if name not in self._stored_names:
            self._stored_names.add(name)
            self._note_use(name)
            for cls in list(self.classes):
                self._world.widen(self.field(cls, name), ANY)

    def allow_reflection(self) -> None:
        self._is_reflective = True
        self._open_errors()
        for cls in self.classes:
            self.lose(cls)
