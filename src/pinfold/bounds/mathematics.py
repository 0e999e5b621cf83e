"""The `math` module. Most of it is the runtime's own functions, rounded to the target's float."""

import math

from pinfold.bounds import numbers
from pinfold.bounds.body import Body
from pinfold.bounds.values import Val
from pinfold.infer import intervals
from pinfold.infer.types import Interval
from pinfold.ir.builder import integer, zero
from pinfold.ir.ops import Const, Value
from pinfold.values.flat import layouts as flat
from pinfold.values.kinds import NativeKind

_FUEL = 10
_LOGARITHM_BASES = {"math.log": 0, "math.log2": 2, "math.log10": 10}


def call(body: Body, name: str, args: list[Val]) -> Val | None:
    body.spend(_FUEL)
    ints = [val for val in (numbers.as_int(body, val) for val in args) if val]
    if len(ints) == len(args) and (found := _of_ints(body, name, ints)):
        return found
    floats = [numbers.to_float(body, val).value for val in args]
    match name, floats:
        case "math.floor" | "math.ceil" | "math.trunc", [value]:
            return numbers.to_int(body, body.compute(name.removeprefix("math."), value))
        case "math.hypot", [_, _] | [_, _, _]:
            return numbers.rounded(body, body.call("flat_numbers.hypot", *[*floats, zero(NativeKind.FLOAT)][:3]))
        case "math.log", [value, base]:
            return numbers.rounded(
                body, body.call("floats.divide", *(_logarithm(body, name, x) for x in (value, base)))
            )
        case _, [value] if name in _LOGARITHM_BASES:
            return numbers.rounded(body, _logarithm(body, name, value))
    return _by_runtime(body, name, floats)


def _logarithm(body: Body, name: str, value: Value) -> Value:
    return body.call("math_floats.logarithm", value, integer(_LOGARITHM_BASES[name]))


def _of_ints(body: Body, name: str, args: list[Val]) -> Val | None:
    match name, args:
        case "math.floor" | "math.ceil" | "math.trunc", [val]:
            return val
        case "math.isqrt", [val]:
            largest = math.inf if val.span.high == math.inf else math.isqrt(max(val.span.high, 0))
            return Val(body.int, body.call("flat_numbers.integer_root", val.value), Interval(0, largest))
        case "math.gcd", [left, right]:
            span = Interval(0, intervals.absolute(left.span.hull(right.span)).high)
            return Val(
                body.int, body.call("flat_numbers.greatest_divisor", left.value, right.value, body.largest), span
            )
    return None


def _by_runtime(body: Body, name: str, floats: list[Value]) -> Val | None:
    """For a function that takes only floats, and gives a float or a bool."""
    builtin = body.program.runtime.builtins.get(name)
    if not builtin or builtin.result.kind not in (NativeKind.FLOAT, NativeKind.BOOL):
        return None
    defaults: list[Const | None] = [param.default for param in builtin.params[len(floats) :]]
    is_plain = all(param.kind is NativeKind.FLOAT for param in builtin.params)
    if not is_plain or len(floats) > builtin.shape.positional or None in defaults:
        return None
    result = body.builder.call(builtin.signature, *floats, *filter(None, defaults))
    return Val(flat.BOOL, result) if result.kind is NativeKind.BOOL else numbers.rounded(body, result)
