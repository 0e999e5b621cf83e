"""What a branch's outcome says about the variables in its condition.

Only locals and temporaries are narrowed: a field, a global or a captured variable could change under a call.
"""

from collections.abc import Callable

from pinfold.infer import intervals
from pinfold.infer.classes import is_class_method
from pinfold.infer.lattice import filtered, only_atom
from pinfold.infer.types import (
    NONE,
    NONE_BIT,
    SOME_CLASS,
    Atom,
    Closure,
    FixedTuple,
    Instances,
    Interval,
    NativeValue,
    ScriptClass,
    Ty,
)
from pinfold.infer.world import World
from pinfold.syntax.flow import Native, Operand, Step, Var

TypeOf = Callable[[Operand], Ty]
Learned = list[tuple[Operand, Ty]]

NEGATED = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}
MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}


def narrowed(world: World, condition: Operand, outcome: bool, type_of: TypeOf) -> dict[Var, Ty] | None:
    """The narrower types that hold on one edge of a branch, or None if that edge is never taken."""
    learned = [(condition, _with_truth(type_of(condition), outcome))]
    test = condition.definition if isinstance(condition, Var) else None
    steps = world.reader.progress.spec.flow.blocks[world.reader.block].steps
    # The test must come just before the branch, or its operands could have been assigned in between.
    if test and len(steps) > 1 and steps[-2] is test:
        learned += _from_test(world, test, outcome, [type_of(arg) for arg in test.args])
    if not all(ty for _, ty in learned):
        return None
    return {operand: ty for operand, ty in learned if isinstance(operand, Var)}


def _with_truth(ty: Ty, outcome: bool) -> Ty:
    if ty.is_any:
        return ty
    ints = ty.ints and intervals.satisfying("ne" if outcome else "eq", ty.ints, Interval(0, 0))
    if outcome:
        return Ty(ty.scalars & ~NONE_BIT, ints, ty.atoms)
    return Ty(ty.scalars, ints, frozenset(atom for atom in ty.atoms if not is_always_true(atom)))


def is_always_true(atom: Atom) -> bool:
    if isinstance(atom, Instances):
        return not (atom.cls.member_base or atom.cls.holder_of("__bool__") or atom.cls.holder_of("__len__"))
    return isinstance(atom, Closure) or (isinstance(atom, FixedTuple) and bool(atom.parts))


def _from_test(world: World, test: Step, outcome: bool, types: list[Ty]) -> Learned:
    if test.kind == "is":
        pairs = zip(test.args, types, reversed(types), strict=True)
        return [
            (operand, _identical(ty, other, outcome)) for operand, ty, other in pairs if _is_one_object(world, other)
        ]
    if test.kind == "test" and types[0].is_int and types[1].is_int:
        left, right = types[0].ints, types[1].ints
        assert left and right
        comparison = test.attr if outcome else NEGATED[test.attr]
        return [
            (test.args[0], Ty(0, intervals.satisfying(comparison, left, right))),
            (test.args[1], Ty(0, intervals.satisfying(MIRRORED[comparison], right, left))),
        ]
    if test.kind == "call" and test.args[0] == Native("builtins.isinstance") and len(types) == 3:
        if classes := named_classes(types[2]):
            return [
                (test.args[1], filtered(types[1], lambda part: _is_instance(world, part, classes) is not (not outcome)))
            ]
    return []


def _is_one_object(world: World, ty: Ty) -> bool:
    atom = only_atom(ty)
    if isinstance(atom, NativeValue):  # A class method is bound afresh each time.
        owner, _, name = atom.name.rpartition(".")
        return not is_class_method(world.runtime, owner, name)
    return ty == NONE or isinstance(atom, ScriptClass)


def _identical(ty: Ty, single: Ty, outcome: bool) -> Ty:
    """The part of a type that is, or is not, one particular object."""
    if outcome and (ty.is_any or (SOME_CLASS in ty.atoms and single != NONE)):
        return single
    return filtered(ty, lambda part: (part == single) == outcome)


def named_classes(ty: Ty) -> list[Atom] | None:
    """The classes in the second argument of `isinstance`, if they are known for sure."""
    atom = only_atom(ty)
    atoms = [only_atom(part) for part in atom.parts] if isinstance(atom, FixedTuple) else [atom]
    if any(isinstance(c, ScriptClass) and "__protocol_data__" in c.attributes for c in atoms):
        return None  # The runtime raises `TypeError`.
    classes = [c for c in atoms if isinstance(c, ScriptClass) or (isinstance(c, NativeValue) and c.is_class)]
    return list(classes) if len(classes) == len(atoms) else None


def _is_instance(world: World, part: Ty, classes: list[Atom]) -> bool | None:
    atom, name = only_atom(part), part.class_name
    if isinstance(atom, Instances):
        builtin = "tuple" if atom.cls.item_names else atom.cls.member_base or "object"
        bases = NativeValue(builtin, True), NativeValue("object", True)
        return any(cls in atom.cls.mro or cls in bases for cls in classes)
    if name is None:
        return None
    while name and NativeValue(name, True) not in classes:
        name = world.runtime.class_bases.get(name)
    return name is not None
