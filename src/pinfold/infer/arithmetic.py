"""The types of the operators' results."""

from pinfold.infer import classes, intervals, natives, protocols, signs
from pinfold.infer.lattice import parts_of
from pinfold.infer.types import (
    ANY,
    BOOL,
    BOOL_BIT,
    COMPLEX,
    FLOAT,
    FLOAT_BIT,
    Alias,
    Closure,
    FixedTuple,
    Instances,
    Method,
    Ty,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.syntax.flow import Literal

BITWISE = ("and", "or", "xor")
COMPLEX_OPERATORS = ("add", "sub", "mul", "truediv", "pow")
FLOAT_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")


def _numbers(world: World, stem: str, left: Ty, right: Ty) -> Ty:
    """The result for the members of each type that are numbers."""
    if stem == "divmod":
        parts = tuple(_numbers(world, part, left, right) for part in ("floordiv", "mod"))
        return world.lattice.structured(FixedTuple(parts))
    first, second = left.interval, right.interval
    left_float, right_float = left.scalars & FLOAT_BIT, right.scalars & FLOAT_BIT
    scalars = 0
    if stem in FLOAT_OPERATORS and (left_float and (second or right_float) or right_float and first):
        scalars = FLOAT_BIT
    if not (first and second):
        return Ty(scalars)
    if stem == "truediv" or (stem == "pow" and second.high < 0):
        return FLOAT
    if stem == "pow" and second.low < 0:
        scalars = FLOAT_BIT
    if stem in BITWISE and left.scalars & right.scalars & BOOL_BIT:
        if not (left.ints or right.ints):
            return BOOL
        scalars = BOOL_BIT
    return Ty(scalars, intervals.BINARY[stem](first, second) if stem in intervals.BINARY else None)


def _inherits_from_tuple(world: World, atom: Instances, name: str) -> bool:
    is_a_tuples = atom.cls.item_names and classes.find_builtin(world.runtime, "tuple", name)
    return bool(is_a_tuples) and not classes.class_attribute(world, atom.cls.mro, name)


def _by_method(world: World, receivers: Ty, name: str, *args: Ty) -> list[Ty]:
    results = []
    for part in parts_of(Ty(0, None, receivers.atoms)):
        (atom,) = part.atoms
        if isinstance(atom, Instances) and (atom.cls.member_base or _inherits_from_tuple(world, atom, name)):
            results.append(protocols.unknown(world, part, *args))
        elif isinstance(atom, Instances):
            result = protocols.invoke(world, atom, name, *args)
            results.append(protocols.implemented(result) if args else result)  # Only a binary operator can decline.
        elif isinstance(atom, Closure | Method):
            continue
        elif atom.class_name is None:
            results.append(protocols.unknown(world, part, *args))
        elif builtin := classes.find_builtin(world.runtime, atom.class_name, name):
            results.append(natives.call_native(world, builtin.name, [part, *args], ()))
        elif atom.class_name == "bytearray" and classes.find_builtin(world.runtime, "bytes", name):
            results.append(protocols.unknown(world, part, *args))
    return results


def _may_be_complex(world: World, base: Ty, exponent: Ty) -> bool:
    """Whether a power could be a fractional one of a negative number."""
    if not (exponent.scalars & FLOAT_BIT and (base.scalars & FLOAT_BIT or base.ints and base.ints.low < 0)):
        return False
    step = world.step
    if not (step.kind == "binary" or step.kind == "call" and step.args[0] == signs.POW and not step.attr):
        return True
    first, second = step.args[-2:]
    return not (isinstance(second, Literal) and second.value % 1 == 0) and signs.may_be_negative(world, first, base)


def binary(world: World, stem: str, in_place: bool, left: Ty, right: Ty) -> Ty:
    if left.is_any or right.is_any:
        return protocols.unknown(world, left, right)
    if stem == "or" and (both := left.either(right)).atoms and protocols.names_classes(world, both):
        named = world.union(atom.names if isinstance(atom, Alias) else of_atom(atom) for atom in both.atoms)
        return world.join(named, world.lattice.structured(Alias(named)))  # A class united with itself is that class.
    results = [_numbers(world, stem, left, right)]
    if stem == "pow" and _may_be_complex(world, left, right):
        results.append(COMPLEX)
    if (atoms := left.atoms | right.atoms) == COMPLEX.atoms:
        return world.union([*results, COMPLEX] if stem in COMPLEX_OPERATORS else results)
    if atoms:
        results += _by_method(world, left, f"__i{stem}__", right) if in_place else []
        # A list's in-place methods never decline, and the plain ones would add a container that is never made.
        accepting = ("list", "bytearray") if stem == "add" and right.class_name in ("bytes", "bytearray") else ("list",)
        others = frozenset(atom for atom in left.atoms if not in_place or atom.class_name not in accepting)
        results += _by_method(world, Ty(0, None, others), f"__{stem}__", right)
        if left.class_name == "str" and protocols.invoke_all(world, right, f"__r{stem}__", left):
            results.append(ANY)  # So a sum that is known to be a string starts with its first operand.
        if left.scalars or left.ints or others or protocols.instances_in(right):
            results += _by_method(world, right, f"__r{stem}__", left)
    return world.union(results)


def unary(world: World, stem: str, operand: Ty) -> Ty:
    if operand.is_any:
        return operand
    interval = operand.interval
    numbers = Ty(operand.scalars & FLOAT_BIT if stem != "invert" else 0, interval and intervals.UNARY[stem](interval))
    return world.union([numbers, *_by_method(world, operand, f"__{stem}__")])


def total(world: World, start: Ty, items: Ty) -> Ty:
    """The result of `sum`."""
    result, changes = start, 0
    while items and (grown := world.join(result, binary(world, "add", False, result, items), changes)) != result:
        result, changes = grown, changes + 3
    return result
