"""The inferred types.

A type is a union: some scalars, a range of ints, and any number of atoms. An atom for something mutable
stands for the objects made at one place in the program, and has cells for what they hold.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from pinfold.syntax.flow import ClassFlow, FunctionFlow, Step, Var

if TYPE_CHECKING:
    from pinfold.infer.results import Specialisation

NONE_BIT, BOOL_BIT, FLOAT_BIT, ANY_BIT = 1, 2, 4, 8

# No object has this many elements, since it would not fit in the address space.
LARGEST_SIZE = 1 << 46


class Interval(NamedTuple):
    """The ints from `low` to `high` inclusive. An end that is unbounded is an infinite float."""

    low: Any
    high: Any

    def within(self, low: float, high: float) -> bool:
        return bool(low <= self.low and self.high <= high)

    @property
    def constant(self) -> int | None:
        return self.low if self.low == self.high else None

    def hull(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))


ALL_INTS = Interval(-math.inf, math.inf)


class Ty(NamedTuple):
    scalars: int = 0
    ints: Interval | None = None
    atoms: frozenset[Atom] = frozenset()

    def __bool__(self) -> bool:
        """False for the empty type, which is that of code that never gives a value."""
        return bool(self.scalars or self.ints or self.atoms)

    @property
    def is_any(self) -> bool:
        return bool(self.scalars & ANY_BIT)

    @property
    def is_int(self) -> bool:
        return self.ints is not None and not self.scalars and not self.atoms

    @property
    def is_integral(self) -> bool:
        """Ints and bools."""
        return bool(self) and not self.scalars & ~BOOL_BIT and not self.atoms

    @property
    def is_real(self) -> bool:
        return bool(self) and not self.scalars & ~(BOOL_BIT | FLOAT_BIT) and not self.atoms

    @property
    def interval(self) -> Interval | None:
        """The values of its ints and its bools."""
        if not self.scalars & BOOL_BIT:
            return self.ints
        return self.ints.hull(Interval(0, 1)) if self.ints else Interval(0, 1)

    @property
    def only_atoms(self) -> frozenset[Atom]:
        """The atoms, if there is nothing else."""
        return frozenset() if self.scalars or self.ints else self.atoms

    @property
    def class_name(self) -> str | None:
        """The builtin class that all its values have, if there is one."""
        names = set(self.class_names())
        return names.pop() if len(names) == 1 else None

    def either(self, other: Ty) -> Ty:
        """The plain union. Unlike the lattice's join, it widens nothing, and lets nothing escape."""
        ints = self.ints.hull(other.ints) if self.ints and other.ints else self.ints or other.ints
        return Ty(self.scalars | other.scalars, ints, self.atoms | other.atoms)

    def class_names(self) -> Iterable[str | None]:
        yield from (name for bit, name in _SCALAR_CLASSES.items() if self.scalars & bit)
        if self.ints:
            yield "int"
        yield from (atom.class_name for atom in self.atoms)


_SCALAR_CLASSES = {NONE_BIT: "NoneType", BOOL_BIT: "bool", FLOAT_BIT: "float", ANY_BIT: None}


@dataclass(eq=False, slots=True)
class TypeCell:
    """The type of a place. It only widens, and when it does its readers are analysed again."""

    ty: Ty = Ty()
    readers: dict[Any, None] = field(default_factory=dict)
    changes: int = 0
    leaks: bool = False  # whatever it holds escapes
    widened_by: tuple[Specialisation, Step] | None = None  # what last added to its classes, for `pinfold explain`


class Atom:
    __slots__ = ()

    @property
    def class_name(self) -> str | None:
        return None

    @property
    def is_on_heap(self) -> bool:
        return True


@dataclass(frozen=True, slots=True)
class Plain(Atom):
    """An object of a builtin class that holds nothing that inference follows."""

    name: str

    @property
    def class_name(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Character(Plain):
    """A string of one character."""


@dataclass(frozen=True, slots=True)
class NumberView(Plain):
    """Packed numbers, in this machine's byte order: a 1-D view of the host's, an `array` or a `bytearray`."""

    item_kind: int
    items: Ty
    item_size: int = 8


@dataclass(eq=False, slots=True)
class Container(Atom):
    """Lists, sets, dicts or closure cells. For a dict, `items` holds the keys."""

    name: str
    items: TypeCell = field(default_factory=TypeCell)
    values: TypeCell = field(default_factory=TypeCell)

    @property
    def class_name(self) -> str:
        return self.name


@dataclass(eq=False, slots=True)
class Referent(Container):
    """References. `items` is the very cell of the local, global, field or list that they refer to."""

    storage: Var | None = None  # the local, if that is what it is

    @property
    def is_on_heap(self) -> bool:
        return False


@dataclass(eq=False, slots=True)
class LibraryInstances(Container):
    """Instances of one of the library's sealed classes. `name` is the builtin base, such as "dict"."""

    subclass: str = ""
    factory: TypeCell = field(default_factory=TypeCell)  # for a default dict

    @property
    def class_name(self) -> None:  # type: ignore[override]
        return None


@dataclass(frozen=True, slots=True)
class FixedTuple(Atom):
    parts: tuple[Ty, ...]

    @property
    def class_name(self) -> str:
        return "tuple"


@dataclass(frozen=True, slots=True)
class Series(Atom):
    """Something through which items can only be read: a tuple of any length, a range, an iterator or a view."""

    name: str | None
    items: Ty

    @property
    def class_name(self) -> str | None:
        return self.name


@dataclass(frozen=True, slots=True)
class NativeValue(Atom):
    """One of the runtime's functions or classes."""

    name: str
    is_class: bool

    @property
    def is_on_heap(self) -> bool:
        return self.is_class


@dataclass(eq=False, slots=True)
class Closure(Atom):
    """The function objects of one `def` or `lambda`."""

    flow: FunctionFlow
    defaults: list[TypeCell]
    captures: list[TypeCell]
    is_made_once: bool
    definition: Step
    wrapped: TypeCell = field(default_factory=TypeCell)  # what `functools.wraps` has put among its attributes

    @property
    def is_on_heap(self) -> bool:
        return self.flow.table_slot is None


@dataclass(frozen=True, slots=True)
class LibraryValue(Atom):
    """A class of the library's, or a function or a method of it that has a rule."""

    name: str
    is_class: bool = False
    is_curious: bool = False  # A call that no rule covers may take an object's class, or store to any of its fields.

    @property
    def is_on_heap(self) -> bool:
        return False


@dataclass(frozen=True, slots=True)
class Getter(Atom):
    """What `itemgetter` or `attrgetter` makes of literals."""

    of_attributes: bool
    keys: tuple[int | str, ...]


@dataclass(frozen=True, slots=True)
class Memoised(Atom):
    """What `functools.lru_cache` makes of a function."""

    function: Closure


@dataclass(frozen=True, slots=True)
class Generators(Atom):
    spec: Specialisation

    @property
    def class_name(self) -> str:
        return "generator"


@dataclass(eq=False, slots=True)
class ScriptClass(Atom):
    """The class that one class statement makes."""

    flow: ClassFlow
    mro: tuple[ScriptClass, ...] = ()
    slots: dict[str, int] = field(default_factory=dict)  # the index of each field in an instance
    attributes: dict[str, TypeCell] = field(default_factory=dict)
    fields: dict[str, TypeCell] = field(default_factory=dict)
    constants: set[str] = field(default_factory=set)  # the attributes that are read, and hold data
    reassigned: set[str] = field(default_factory=set)
    item_names: tuple[str, ...] = ()  # for a named tuple, whose items are also its fields
    members: tuple[str, ...] = ()  # for an enum
    member_base: str | None = None  # "int" or "str", for an enum whose members are those too
    has_long_values: bool = False  # for an enum of strings: comparing two of its members may cost fuel
    always_set: frozenset[str] = frozenset()  # the fields that are assigned before anything can read them
    layout: TypeCell = field(default_factory=TypeCell)  # has no type, but its readers are told of each new field

    def holder_of(self, name: str) -> ScriptClass | None:
        return next((base for base in self.mro if name in base.attributes), None)


@dataclass(frozen=True, slots=True)
class Instances(Atom):
    cls: ScriptClass


@dataclass(frozen=True, slots=True)
class Method(Atom):
    """A bound method."""

    function: Closure | NativeValue | LibraryValue
    receiver: Ty


@dataclass(frozen=True, slots=True)
class Descriptor(Atom):
    """A property, static method or class method."""

    name: str
    function: Ty
    setter: Ty = Ty()


@dataclass(frozen=True, slots=True)
class Alias(Atom):
    """A union of classes, or a generic class with arguments. Nothing gets at what it `names` unless it escapes."""

    names: Ty

    @property
    def is_on_heap(self) -> bool:
        return False


@dataclass(frozen=True, slots=True)
class SuperProxy(Atom):
    after: ScriptClass
    receiver: Ty


def of_atom(atom: Atom) -> Ty:
    return Ty(0, None, frozenset((atom,)))


def of_ints(low: Any, high: Any) -> Ty:
    return Ty(0, Interval(low, high))


NEVER = Ty()
ANY = Ty(ANY_BIT)
NONE = Ty(NONE_BIT)
BOOL = Ty(BOOL_BIT)
FLOAT = Ty(FLOAT_BIT)
INT = Ty(0, ALL_INTS)
MACHINE_INT = of_ints(-(1 << 63), (1 << 63) - 1)
SIZE = of_ints(0, LARGEST_SIZE)
STR = of_atom(Plain("str"))
CHAR = of_atom(Character("str"))
BYTES = of_atom(Plain("bytes"))
COMPLEX = of_atom(Plain("complex"))

# The class of an unknown value. Scripts mostly just compare it or print its name, and neither is reflection.
SOME_CLASS = LibraryValue("object", is_class=True, is_curious=True)
