"""Fixed-point arithmetic. `library/pinfold.py` defines it at 64 bits, and this does the same at the target's width."""

from pinfold.bounds import numbers
from pinfold.bounds.body import Body
from pinfold.bounds.values import Val
from pinfold.ir.builder import BOOL, integer
from pinfold.ir.ops import Const, Value
from pinfold.library.pinfold import fixed_class
from pinfold.values.flat import layouts as flat
from pinfold.values.kinds import NativeKind

_DIVISION_FUEL = 10
_ZERO = integer(0)


def _type_of(body: Body, left: Val, right: Val) -> flat.Fixed:
    ty = left.ty if isinstance(left.ty, flat.Fixed) else right.ty
    assert isinstance(ty, flat.Fixed)
    for val in (left, right):
        if val.ty != ty and not isinstance(val.ty, flat.Int):
            body.refuse(f"{ty} cannot be mixed with {val.ty}", f"convert it with {ty}(...)")
        numbers.check_constant(body, val)
    return ty


def _sum(body: Body, left: Val, right: Val, is_difference: bool) -> Value:
    ty = _type_of(body, left, right)
    left_shift, right_shift = (ty.fraction_bits * (val.ty != ty) for val in (left, right))
    if ty.width < 8:
        shifted = (
            body.compute("shl", left.value, integer(left_shift)),
            body.compute("shl", right.value, integer(right_shift)),
        )
        return body.call(
            "flat_numbers.saturate", body.compute("sub" if is_difference else "add", *shifted), body.largest
        )
    operands = left.value, integer(left_shift), right.value, integer(right_shift)
    return body.call("flat_numbers.fixed_sum", *operands, Const(BOOL, int(is_difference)), body.largest)


def operation(body: Body, name: str, left: Val, right: Val) -> Val:
    ty = _type_of(body, left, right)
    bits, left_is_int, right_is_int = ty.fraction_bits, left.ty != ty, right.ty != ty
    match name:
        case "add" | "sub":
            return Val(ty, _sum(body, left, right, name == "sub"))
        case "mul":
            shift = integer(0 if left_is_int or right_is_int else bits)
            return Val(ty, body.call("flat_numbers.fixed_product", left.value, right.value, shift, body.largest))
        case "truediv":
            body.spend(_DIVISION_FUEL)
            shift = integer(bits * (1 + left_is_int - right_is_int))
            return Val(ty, body.call("flat_numbers.fixed_quotient", left.value, shift, right.value, body.largest))
    body.refuse(f"{ty} has only +, -, * and /", "work on its .raw, and make one again with from_raw")


def difference(body: Body, left: Val, right: Val) -> Value:
    """An int that compares with zero as the one does with the other."""
    return _sum(body, left, right, True)


def unary(body: Body, name: str, val: Val) -> Val | None:
    if name in ("pos", "invert"):
        return val if name == "pos" else None
    negated = _sum(body, Val(val.ty, _ZERO), val, True)
    is_negated = body.compute("slt", val.value, _ZERO) if name == "abs" else Const(BOOL, 1)
    return Val(val.ty, body.builder.select(is_negated, negated, val.value))


def make(body: Body, ty: flat.Fixed, val: Val) -> Val:
    """`Fixed[N](val)`, which saturates."""
    largest = body.target.largest_int
    if isinstance(val.ty, flat.Int | flat.Float) and val.constant is not None and val.constant == val.constant:
        return Val(ty, integer(max(min(fixed_class(ty.fraction_bits)(val.constant).raw, largest), ~largest)))
    if isinstance(val.ty, flat.Float):
        return Val(ty, body.call("flat_numbers.fixed_from_float", val.value, integer(ty.fraction_bits), body.largest))
    if not isinstance(val.ty, flat.Fixed):
        return Val(ty, _sum(body, Val(ty, _ZERO), numbers.as_int(body, val) or val, False))
    shift = ty.fraction_bits - val.ty.fraction_bits
    if shift <= 0:
        return Val(ty, body.compute("ashr", val.value, integer(-shift)))
    operands = _ZERO, _ZERO, val.value, integer(shift), Const(BOOL, 0)
    return Val(ty, body.call("flat_numbers.fixed_sum", *operands, body.largest))


def as_double(body: Body, val: Val) -> Value:
    assert isinstance(val.ty, flat.Fixed)
    scale = Const(NativeKind.FLOAT, 2.0**-val.ty.fraction_bits)
    return body.compute("fmul", body.compute("int_to_float", val.value), scale)


def to_int(body: Body, val: Val) -> Val:
    """Rounds towards zero."""
    assert isinstance(val.ty, flat.Fixed)
    bits = val.ty.fraction_bits
    bias = body.compute("and", body.compute("ashr", val.value, integer(63)), integer((1 << bits) - 1))
    return Val(body.int, body.compute("ashr", body.compute("add", val.value, bias), integer(bits)))
