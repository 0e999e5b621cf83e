"""Joining types, and taking them apart."""

from collections.abc import Callable, Iterable, Iterator

from pinfold.infer import intervals
from pinfold.infer.types import (
    ANY,
    BOOL_BIT,
    FLOAT_BIT,
    NEVER,
    NONE_BIT,
    Alias,
    Atom,
    Descriptor,
    FixedTuple,
    Method,
    Series,
    SuperProxy,
    Ty,
    of_atom,
)

MOST_ATOMS = 48
MOST_TUPLE_LENGTHS = 3
LONGEST_FIXED_TUPLE = 12
DEEPEST_NESTING = 4

_STRUCTURED = (FixedTuple, Series, Method, Descriptor, SuperProxy, Alias)


class Lattice:
    """Whatever is absorbed into the unknown type escapes, so joining needs to be told how."""

    def __init__(self, escape: Callable[[Ty], None]) -> None:
        self._escape = escape

    def join(self, old: Ty, new: Ty, changes: int = 0) -> Ty:
        """`changes` counts how often `old` has grown already; the more, the bolder the widening."""
        if old is new or old == new or not new:
            return old
        if not old:
            return new
        if old.is_any or new.is_any:
            return self._unknown(old, new)
        ints = intervals.widen(old.ints, new.ints, changes) if old.ints and new.ints else old.ints or new.ints
        atoms = old.atoms if new.atoms <= old.atoms else self._join_atoms(old.atoms, new.atoms, changes)
        if len(atoms) > MOST_ATOMS:
            return self._unknown(old, new)
        return Ty(old.scalars | new.scalars, ints, atoms)

    def union(self, types: Iterable[Ty]) -> Ty:
        result = NEVER
        for ty in types:
            result = self.join(result, ty)
        return result

    def _unknown(self, *types: Ty) -> Ty:
        for ty in types:
            self._escape(ty)
        return ANY

    def _join_atoms(self, old: frozenset[Atom], new: frozenset[Atom], changes: int) -> frozenset[Atom]:
        if not any(isinstance(atom, _STRUCTURED) for atom in new - old):
            return old | new
        both = (*old, *(new - old))
        lengths = {len(atom.parts) for atom in both if isinstance(atom, FixedTuple)}
        loose = len(lengths) > MOST_TUPLE_LENGTHS or any(_family(atom) == (Series, "tuple") for atom in both)
        merged: dict[object, Atom] = {}
        for atom in both:
            if loose and isinstance(atom, FixedTuple):
                atom = Series("tuple", self.union(atom.parts))
            if (family := _family(atom)) in merged:
                pairs = zip(nested_types(merged[family]), nested_types(atom), strict=True)
                atom = _with_nested(atom, [self.join(first, second, changes) for first, second in pairs])
            merged[family] = atom
        return frozenset(merged.values())

    def structured(self, atom: Atom) -> Ty:
        """The type of an atom that is built from other types. It is cut off before it can nest without end."""
        if isinstance(atom, FixedTuple):
            if not all(atom.parts):
                return NEVER
            if len(atom.parts) > LONGEST_FIXED_TUPLE:
                atom = Series("tuple", self.union(atom.parts))
        nested = [self._unknown(ty) if _depth(ty) >= DEEPEST_NESTING else ty for ty in nested_types(atom)]
        return of_atom(_with_nested(atom, nested))


def _family(atom: Atom) -> object:
    """A type has at most one atom of each family."""
    match atom:
        case FixedTuple(parts):
            return FixedTuple, len(parts)
        case Series(name) | Descriptor(name):
            return type(atom), name
        case Method(key) | SuperProxy(key):
            return type(atom), key
        case Alias():
            return Alias
    return atom


def nested_types(atom: Atom) -> tuple[Ty, ...]:
    match atom:
        case FixedTuple(parts):
            return parts
        case Series(_, inner) | Method(_, inner) | SuperProxy(_, inner) | Alias(inner):
            return (inner,)
        case Descriptor(_, function, setter):
            return function, setter
    return ()


def _with_nested(atom: Atom, nested: list[Ty]) -> Atom:
    match atom:
        case FixedTuple():
            return FixedTuple(tuple(nested))
        case Series(name):
            return Series(name, *nested)
        case Descriptor(name):
            return Descriptor(name, *nested)
        case Method(function):
            return Method(function, *nested)
        case SuperProxy(after):
            return SuperProxy(after, *nested)
        case Alias():
            return Alias(*nested)
    return atom


def _depth(ty: Ty) -> int:
    return max((1 + _depth(inner) for atom in ty.atoms for inner in nested_types(atom)), default=0)


def parts_of(ty: Ty) -> Iterator[Ty]:
    """The members of a known union, one at a time."""
    for bit in (NONE_BIT, BOOL_BIT, FLOAT_BIT):
        if ty.scalars & bit:
            yield Ty(bit)
    if ty.ints:
        yield Ty(0, ty.ints)
    yield from map(of_atom, ty.atoms)


def only_atom(ty: Ty) -> Atom | None:
    return next(iter(ty.atoms)) if len(ty.only_atoms) == 1 else None


def filtered(ty: Ty, keep: Callable[[Ty], bool]) -> Ty:
    """The members of a union that pass a test. The unknown type stays as it is."""
    if ty.is_any:
        return ty
    kept = [part for part in parts_of(ty) if keep(part)]
    ints = next((part.ints for part in kept if part.ints), None)
    return Ty(sum(part.scalars for part in kept), ints, frozenset(atom for part in kept for atom in part.atoms))
