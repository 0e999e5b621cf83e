"""Arithmetic on values that are known to be ints.

An operation whose result is proved to fit a machine word is done on machine words, where the low 64
bits of each operand are all that matter. A wider result that only feeds a mask or a modulus is deferred,
so that `(a * b) & MASK` and `(a * b + c) % m` never make a big int.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from pinfold.infer import intervals, types
from pinfold.infer.types import Interval, Ty
from pinfold.ir.builder import integer
from pinfold.ir.ops import Const, Value
from pinfold.lower.context import Lowering
from pinfold.lower.conversions import convert
from pinfold.lower.values import BOOL, EXACT, INT, SIGNED_RANGE, SMALL_RANGE, UNSIGNED_RANGE, Val, Virtual, int_kind
from pinfold.syntax.flow import Literal, Step
from pinfold.values.classes import SPECIAL_METHODS

# Operations for which the low bits of the result depend only on the low bits of the operands.
_WRAPPING = {"add": "add", "sub": "sub", "mul": "mul", "and": "and", "or": "or", "xor": "xor", "lshift": "shl"}
_EXACT_FUNCTIONS = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "floordiv": "floor_divide",
    "mod": "modulo",
    "pow": "power",
    "lshift": "shift_left",
    "rshift": "shift_right",
    "and": "bit_and",
    "or": "bit_or",
    "xor": "bit_xor",
}
_ORDERINGS = ("lt", "le", "gt", "ge")

# The runtime charges fuel for ints from 1,024 bits up, so no shortcut may skip over one that large.
_FREE_RANGE = -(1 << 511), 1 << 511
_MOST_DEFERRED_OPERANDS = 8


@dataclass
class Deferred(Virtual):
    stem: str
    left: Val | Deferred
    right: Val | Deferred
    ty: Ty

    def materialise(self, code: Lowering) -> Val:
        return _exactly(code, self.stem, code.real(self.left), code.real(self.right), self.ty)


Operand = Val | Deferred


def span(operand: Operand) -> Interval:
    return operand.ty.interval or types.ALL_INTS


def _leaves(operand: Operand) -> Iterator[Val]:
    if isinstance(operand, Val):
        yield operand
    else:
        yield from (*_leaves(operand.left), *_leaves(operand.right))


def _low_bits(code: Lowering, operand: Operand) -> Value:
    if isinstance(operand, Val):
        return convert(code, operand, INT)
    return code.builder.primitive(
        _WRAPPING[operand.stem], _low_bits(code, operand.left), _low_bits(code, operand.right)
    )


def _raw(code: Lowering, bits: Value, ty: Ty) -> Val:
    assert ty.ints
    return Val(code.builder.cast(bits, int_kind(ty.ints)), ty)


def _exactly(code: Lowering, stem: str, left: Val, right: Val, ty: Ty) -> Val:
    return Val(code.apply(f"ints.{_EXACT_FUNCTIONS[stem]}", left, right).value, ty)


def _wraps(stem: str, right: Interval) -> bool:
    return stem in _WRAPPING and (stem != "lshift" or right.within(0, 63))


def _feeds_reduction(code: Lowering, step: Step, depth: int = 0) -> bool:
    """Whether a step's result goes only through wrapping operations to a mask or a modulus."""
    use = code.only_use(step.dst)
    fact = code.fact_of(use)
    if not (use and fact and use.kind == "binary" and all(ty.is_int for ty in fact.args) and fact.result.ints):
        return False
    if use.attr[0] in ("and", "mod") and (int_kind(fact.result.ints) is not EXACT or use.attr[0] == "mod"):
        return True
    return use.attr[0] in _WRAPPING and depth < _MOST_DEFERRED_OPERANDS and _feeds_reduction(code, use, depth + 1)


def binary(code: Lowering, stem: str, left: Operand, right: Operand) -> Operand:
    """For any operator that gives an int."""
    first, second = span(left), span(right)
    if stem == "pow" and second.constant == 2 and first.within(*SIGNED_RANGE):
        left = code.real(left)
        stem, right, second = "mul", left, first
    result = intervals.BINARY[stem](first, second)
    ty = Ty(0, result)
    is_raw = int_kind(result) is not EXACT
    modulus = second.constant if stem == "mod" else None
    is_power_of_two = modulus is not None and 0 < modulus <= 1 << 64 and modulus.bit_count() == 1
    if modulus and is_power_of_two:
        return _reduce(code, Deferred("and", left, code.literal(modulus - 1), ty), Deferred(stem, left, right, ty))
    if _wraps(stem, second):
        operands = (code.frozen(side) if isinstance(side, Val) else side for side in (left, right))
        deferred = Deferred(stem, next(operands), next(operands), ty)
        if is_raw:
            return _reduce(code, deferred, deferred)
        if len(list(_leaves(deferred))) <= _MOST_DEFERRED_OPERANDS and _feeds_reduction(code, code.step):
            return deferred
    if stem == "mod" and isinstance(left, Deferred) and (factors := _product_and_addend(code, left)):
        adds = Const(BOOL, left.stem == "add")
        return Val(code.apply("ints.multiply_modulo", *factors, code.real(right), adds).value, ty)
    left, right = code.real(left), code.real(right)
    if stem in ("floordiv", "mod") and is_raw and (bits := _divide(code, stem, left, right)):
        return _raw(code, bits, ty)
    if stem == "rshift" and int_kind(first) is not EXACT and second.within(0, SIGNED_RANGE[1]):
        return _raw(code, _shift_right(code, left, right), ty)
    return _exactly(code, stem, left, right, ty)


def _reduce(code: Lowering, wrapping: Deferred, exact: Deferred) -> Val:
    """Compute on low bits, unless an operand turns out to be so large that the runtime would charge for it."""
    is_plain_mask = exact.stem == "and" and isinstance(exact.left, Val) and isinstance(exact.right, Val)
    is_free = all(span(side).within(*_FREE_RANGE) for side in (exact.left, exact.right))
    wide = [leaf for leaf in _leaves(exact) if int_kind(span(leaf)) is EXACT]
    if is_free or not wide or (is_plain_mask and span(exact).low >= 0):
        return _raw(code, _low_bits(code, wrapping), wrapping.ty)
    builder = code.builder
    result = builder.variable(INT)
    rare, done = builder.new_block(), builder.new_block()
    for leaf in wide:
        onward = builder.new_block()
        builder.branch(code.apply("ints.is_narrow", leaf).value, onward, rare, likely=True)
        builder.block = onward
    builder.assign(result, _low_bits(code, wrapping))
    builder.jump(done)
    builder.block = rare
    builder.assign(result, convert(code, exact.materialise(code), INT))
    builder.jump(done)
    builder.block = done
    return _raw(code, result, wrapping.ty)


def _product_and_addend(code: Lowering, value: Deferred) -> tuple[Val, Val, Val] | None:
    if value.stem == "mul":
        return code.real(value.left), code.real(value.right), code.literal(0)
    for product, addend in ((value.left, value.right), (value.right, value.left)) if value.stem == "add" else ():
        if isinstance(product, Deferred) and product.stem == "mul":
            return code.real(product.left), code.real(product.right), code.real(addend)
    return None


def _divide(code: Lowering, stem: str, left: Val, right: Val) -> Value | None:
    builder, first, second = code.builder, span(left), span(right)
    is_unsigned = first.within(*UNSIGNED_RANGE) and second.within(*UNSIGNED_RANGE)
    cannot_overflow = first.within(*SMALL_RANGE) or (first.within(*SIGNED_RANGE) and second.low >= 0)
    if not (is_unsigned or (cannot_overflow and second.within(*SIGNED_RANGE))):
        return None
    operands = convert(code, left, INT), convert(code, right, INT)
    if second.low <= 0 <= second.high:
        nonzero = builder.fork(builder.primitive("eq", operands[1], integer(0)), likely=False)
        code.call("ints.raise_division_by_zero")
        builder.block = nonzero
    if is_unsigned:
        return builder.primitive("urem" if stem == "mod" else "udiv", *operands)
    if stem == "mod" and second.low >= 0 and _only_meets_zero(code):
        return code.call("machine.plain_remainder", *operands)
    return code.call("machine.floor_modulo" if stem == "mod" else "machine.floor_divide", *operands)


def _only_meets_zero(code: Lowering) -> bool:
    """Whether all that is asked of the current operator's result is if it equals zero."""
    use = code.only_use(code.step.dst)
    if not (code.step.kind == "binary" and use and use.kind in ("test", "compare") and use.attr in ("eq", "ne")):
        return False
    return isinstance(other := use.args[1], Literal) and type(other.value) is int and other.value == 0


def _shift_right(code: Lowering, value: Val, count: Val) -> Value:
    builder = code.builder
    is_signed = int_kind(span(value)) is INT
    bits, distance = convert(code, value, INT), convert(code, count, INT)
    shifted = builder.primitive("ashr" if is_signed else "lshr", bits, distance)
    if span(count).high < 64:
        return shifted
    emptied = builder.primitive("ashr", bits, integer(63)) if is_signed else integer(0)
    return builder.select(builder.primitive("ult", distance, integer(64)), shifted, emptied)


def unary(code: Lowering, stem: str, operand: Val) -> Val:
    ty = Ty(0, intervals.UNARY[stem](span(operand)))
    if stem == "pos":
        return Val(convert(code, operand, int_kind(span(operand))), ty)
    origin = code.literal(-1 if stem == "invert" else 0)
    if stem != "abs":
        return code.real(binary(code, "sub", origin, operand))
    builder, kind = code.builder, int_kind(span(operand).hull(intervals.negate(span(operand))))
    result = builder.variable(kind)
    builder.assign(result, convert(code, operand, kind))
    done = builder.fork(compare(code, "lt", operand, origin))
    builder.assign(result, convert(code, code.real(binary(code, "sub", origin, operand)), kind))
    builder.jump(done)
    builder.block = done
    return Val(result, ty)


def compare(code: Lowering, stem: str, left: Val, right: Val) -> Value:
    kind = int_kind(span(left).hull(span(right)))
    if kind is not EXACT:
        test = ("s" if kind is INT else "u") * (stem in _ORDERINGS) + stem
        return code.builder.primitive(test, convert(code, left, INT), convert(code, right, INT))
    if stem in _ORDERINGS:
        return code.apply("ints.compare", integer(SPECIAL_METHODS.index(f"__{stem}__")), left, right).value
    equal = code.apply("ints.equal", left, right).value
    return equal if stem == "eq" else code.builder.primitive("not", equal)
