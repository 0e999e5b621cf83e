"""Arithmetic on ints, bytes and floats, at the target's widths. An int that would leave its word raises."""

import math
import operator
import struct
from contextlib import suppress

from pinfold.bounds import values
from pinfold.bounds.body import Body
from pinfold.bounds.refusals import TOO_WIDE
from pinfold.bounds.values import Val
from pinfold.infer import intervals
from pinfold.infer.types import ALL_INTS, Interval
from pinfold.ir.builder import INT, integer
from pinfold.ir.ops import Const, Value
from pinfold.values.flat import layouts as flat
from pinfold.values.kinds import NativeKind

BYTE_SPAN = Interval(0, 0xFF)

_FOLDS = {name: getattr(operator, f"__{name}__") for name in (*intervals.BINARY, "truediv")}
_LONGEST_FOLDED = 256  # bits
_FLOAT_PRIMITIVES = {"add": "fadd", "sub": "fsub", "mul": "fmul"}
_FLOAT_FUNCTIONS = {"truediv": "divide", "floordiv": "floor_divide", "mod": "modulo", "pow": "power"}
_SLOW_FUEL = 10  # for what loops, or calls the C library


def word_span(body: Body) -> Interval:
    return Interval(~body.target.largest_int, body.target.largest_int)


def as_int(body: Body, val: Val) -> Val | None:
    """For what CPython treats as an int."""
    match val.ty:
        case flat.Int():
            return val
        case flat.Bool() if val.constant is not None:
            return values.whole(body.int, val.constant)
        case flat.Bool():
            return Val(body.int, body.builder.cast(val.value, INT), Interval(0, 1))
        case flat.Enumeration(is_int=True):
            return Val(body.int, val.value, Interval(min(val.discriminants), max(val.discriminants)))
    return None


def need_int(body: Body, val: Val) -> Val:
    """For an index or a count, which may also be a `Byte`."""
    found = Val(body.int, val.value, BYTE_SPAN) if val.ty == flat.BYTE else as_int(body, val)
    return found or body.refuse(f"expected an int, but this may be {val.ty}", "convert it with int(...)")


def check_constant(body: Body, val: Val) -> Val:
    if isinstance(val.ty, flat.Int) and val.constant is not None and not val.span.within(*word_span(body)):
        message = f"{val.constant:#x}" if val.constant.bit_length() > _LONGEST_FOLDED else f"{val.constant}"
        hint = "use a smaller number, or a wider target"
        body.refuse(f"the constant {message} does not fit a word of {body.target.word_bits} bits", hint, TOO_WIDE)
    return val


def check_machine_constant(body: Body, val: Val) -> Val:
    """Beside a byte or a float, an int constant may be wider than the target's word, but not than a register."""
    return val if val.span.within(-1 << 63, (1 << 63) - 1) else check_constant(body, val)


def fit(body: Body, value: Value, span: Interval) -> Val:
    """An int from a 64-bit one."""
    if not span.within(*word_span(body)) and body.target.word_bits < 64:
        value = body.call("flat_numbers.fit", value, body.largest)
    return _int(body, value, span)


def _int(body: Body, value: Value, span: Interval) -> Val:
    """An end beyond the word is no limit that a proof should rest on."""
    least, largest = word_span(body)
    if span.constant is not None and least <= span.constant <= largest:
        return values.whole(body.int, span.constant)
    low = -math.inf if span.low < least or span.low > largest else span.low
    return Val(body.int, value, Interval(low, math.inf if span.high > largest or span.high < least else span.high))


def float_constant(body: Body, number: float) -> Val:
    ty = body.float
    try:
        (rounded,) = struct.unpack(ty.code, struct.pack(f"<{ty.code}", number))
    except OverflowError:
        body.refuse(f"the constant {number} does not fit a float of 32 bits", "use a wider target", TOO_WIDE)
    return Val(ty, Const(NativeKind.FLOAT, rounded))


def rounded(body: Body, value: Value) -> Val:
    """A float from a double. For the four operations and roots, rounding twice gives what rounding once would."""
    if body.float.width == 4:
        value = body.compute("from_single", body.compute("to_single", value))
    return Val(body.float, value)


def to_float(body: Body, val: Val) -> Val:
    if isinstance(val.ty, flat.Float):
        return val
    whole = as_int(body, val) or body.refuse(
        f"expected a number, but this may be {val.ty}", "convert it with float(...)"
    )
    if whole.constant is not None:
        return float_constant(body, float(whole.constant))
    return rounded(body, body.compute("int_to_float", whole.value))


def to_int(body: Body, value: Value) -> Val:
    """Rounds a float towards zero."""
    if isinstance(value, Const) and isinstance(value.value, float) and abs(value.value) < body.target.largest_int:
        return values.whole(body.int, int(value.value))
    return Val(body.int, body.call("flat_numbers.whole", value, body.largest))


def int_operation(body: Body, name: str, left: Val, right: Val) -> Val:
    """Two constants give one that need not fit the word, as in `2 ** 15 - 1`."""
    if left.constant is not None and right.constant is not None:
        if name not in ("pow", "lshift") or 0 <= right.constant * left.constant.bit_length() <= 4 * _LONGEST_FOLDED:
            with suppress(ArithmeticError, ValueError):
                result = _FOLDS[name](left.constant, right.constant)
                if isinstance(result, float):
                    return float_constant(body, result)
                if result.bit_length() <= _LONGEST_FOLDED:
                    return values.whole(body.int, result)
        if name == "pow" and right.constant < 0:
            return float_operation(body, name, left, right)
    left, right = check_constant(body, left), check_constant(body, right)
    if name == "truediv":
        return rounded(body, body.call("flat_numbers.true_divide", left.value, right.value))
    if name == "pow" and right.span.high < 0:
        return float_operation(body, name, left, right)
    spans = (intervals.meet(val.span, word_span(body)) or ALL_INTS for val in (left, right))
    may_overflow = not intervals.BINARY[name](*spans).within(*word_span(body))
    value = _machine_operation(body, name, left, right, may_overflow)
    return _int(body, value, intervals.BINARY[name](left.span, right.span))


def _machine_operation(body: Body, name: str, left: Val, right: Val, may_overflow: bool) -> Value:
    a, b, divisor = left.value, right.value, right.constant
    if name in ("floordiv", "mod") and divisor is not None and divisor > 0 and divisor.bit_count() == 1:
        is_mask = name == "mod"
        return body.compute(
            "and" if is_mask else "ashr", a, integer(divisor - 1 if is_mask else divisor.bit_length() - 1)
        )
    match name:
        case "floordiv" | "mod" if left.span.low >= 0 and right.span.low > 0:
            return body.compute("urem" if name == "mod" else "udiv", a, b)
        case "floordiv":
            return body.call("flat_numbers.floor_divide", a, b, body.largest)
        case "mod":
            return body.call("flat_numbers.modulo", a, b)
        case "pow" if divisor != 2:
            body.spend(_SLOW_FUEL)
            return body.call("flat_numbers.power", a, b, body.largest)
        case "pow":
            name, b = "mul", a
        case "lshift":
            return body.call("flat_numbers.shift_left", a, b, body.largest)
        case "rshift":
            return body.call("flat_numbers.shift_right", a, b)
    if not may_overflow or name in ("and", "or", "xor"):
        return body.compute(name, a, b)
    if body.target.word_bits < 64:
        return body.call("flat_numbers.fit", body.compute(name, a, b), body.largest)
    body.call("flat_numbers.check_overflow", body.compute(f"{name}_overflows", a, b))
    return body.compute(name, a, b)


def byte_operation(body: Body, name: str, left: Val, right: Val) -> Val:
    """Beside another byte, the operand may only be a constant. Any other int must be converted explicitly."""
    for val in (left, right):
        if val.ty != flat.BYTE and (not isinstance(val.ty, flat.Int) or val.constant is None):
            body.refuse(f"a Byte cannot be mixed with {val.ty}", "convert one side, with int(...) or Byte(...)")
        check_machine_constant(body, val)
    a, b = left.value, right.value
    match name:
        case "floordiv":
            value = body.call("flat_numbers.floor_divide", a, b, integer((1 << 63) - 1))
        case "mod" | "lshift" | "rshift":
            function = {"mod": "modulo", "lshift": "shift_byte_left", "rshift": "shift_right"}[name]
            value = body.call(f"flat_numbers.{function}", a, b)
        case "pow" | "truediv":
            body.refuse("a Byte has no ** or /", "convert it with int(...), or use //")
        case _:
            value = body.compute(name, a, b)
    return to_byte(body, value)


def to_byte(body: Body, value: Value) -> Val:
    return Val(flat.BYTE, body.compute("and", value, integer(0xFF)))


def float_operation(body: Body, name: str, left: Val, right: Val) -> Val:
    if name not in _FLOAT_PRIMITIVES and name not in _FLOAT_FUNCTIONS:
        body.refuse("a float has no bits to shift or combine", "convert it with int(...)")
    left, right = to_float(body, left), to_float(body, right)
    if left.constant is not None and right.constant is not None:
        with suppress(ArithmeticError):
            if isinstance(result := _FOLDS[name](left.constant, right.constant), float) and abs(result) < 1e38:
                return float_constant(body, result)
    if name in _FLOAT_PRIMITIVES:
        return rounded(body, body.compute(_FLOAT_PRIMITIVES[name], left.value, right.value))
    if name == "pow" and right.constant == 2:
        return rounded(body, body.call("floats.square", left.value))
    body.spend(_SLOW_FUEL * (name != "truediv"))
    return rounded(body, body.call(f"floats.{_FLOAT_FUNCTIONS[name]}", left.value, right.value))


def unary(body: Body, name: str, val: Val) -> Val | None:
    """`name` is "neg", "pos", "invert" or "abs". Gives None if the type has no such operation."""
    if isinstance(val.ty, flat.Float) and name != "invert":
        if val.constant is not None:
            return float_constant(body, getattr(operator, name)(val.constant))
        return val if name == "pos" else Val(val.ty, body.compute("fneg" if name == "neg" else "fabs", val.value))
    if val.ty == flat.BYTE and name != "abs":
        return val if name == "pos" else to_byte(body, body.compute("sub", integer(-(name == "invert")), val.value))
    if (whole := as_int(body, val)) is None:
        return None
    if name == "pos" or (name == "abs" and whole.span.low >= 0):
        return whole
    negated = int_operation(body, "sub", values.whole(body.int, -(name == "invert")), whole)
    if name != "abs" or negated.constant is not None:
        return negated
    value = body.builder.select(body.compute("slt", whole.value, integer(0)), negated.value, whole.value)
    return _int(body, value, intervals.absolute(whole.span))
