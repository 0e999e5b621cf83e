"""Which numbers cannot be negative, so that a fractional power of them is a float rather than a complex.

Types have no ranges for floats. This follows squares, and what is built from them, within one function. A variable
may be negative if any step that assigns it may give a negative number.
"""

from collections.abc import Sequence

from pinfold.infer.types import BOOL, FLOAT_BIT, Ty
from pinfold.infer.world import World
from pinfold.syntax.flow import FunctionFlow, Literal, Native, Operand, Step

POW = Native("builtins.pow")
_MAGNITUDES = frozenset(map(Native, "builtins.abs math.fabs math.sqrt math.exp math.hypot".split()))
_KEEPING_SIGN = frozenset(map(Native, ("float", "_native.correct_sum")))  # that of the first argument


def takes_powers(flow: FunctionFlow) -> bool:
    return any(step.attr[0] == "pow" if step.kind == "binary" else POW in step.args for step in flow.steps())


def may_be_negative(world: World, operand: Operand, ty: Ty) -> bool:
    if not ty.is_real:
        return True
    if isinstance(operand, Literal):
        return bool(operand.value < 0)
    if not ty.scalars & FLOAT_BIT and ty.interval and ty.interval.low >= 0:
        return False
    progress = world.reader.progress
    return operand in progress.spec.flow.params or bool(world.read(progress.negatives[operand]))


def follow(world: World, step: Step, args: Sequence[Ty], result: Ty) -> None:
    """Note it if the step may give its variable a negative number."""
    assert step.dst
    is_natural = result.is_integral and result.interval and result.interval.low >= 0
    if not is_natural and not _avoids_negatives(world, step, args):
        world.widen(world.reader.progress.negatives[step.dst], BOOL)


def _avoids_negatives(world: World, step: Step, args: Sequence[Ty]) -> bool:
    def is_safe(index: int) -> bool:
        return not may_be_negative(world, step.args[index], args[index])

    if step.kind == "call" and all(ty.is_real for ty in args[1:]) and args[1:] and not step.attr:
        return step.args[0] in _MAGNITUDES or step.args[0] in _KEEPING_SIGN and is_safe(1)
    if step.kind != "binary" or not all(ty.is_real for ty in args):
        return step.kind == "copy" and is_safe(0)
    stem, (left, right) = step.attr[0], step.args
    if stem == "pow":
        return isinstance(right, Literal) and right.value % 2 == 0 or is_safe(0)
    return stem == "mul" and left is right or stem in ("add", "mul", "truediv") and is_safe(0) and is_safe(1)
