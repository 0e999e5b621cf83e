"""The bridge's row for `decimal`: an operation in a context that the script describes, never in the host's own.

A tuple is a `Decimal`'s plain form, in both directions. A set of signals is a mask, in the order of `_SIGNALS`.
"""

import decimal
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from functools import lru_cache
from typing import Any

from pinfold.host.format_specs import format_without_locale, sizes_in
from pinfold.host.value_types import decimal_from, decimal_parts

_SIGNAL_NAMES = "InvalidOperation FloatOperation DivisionByZero Overflow Underflow Subnormal Inexact Rounded Clamped"
_SIGNALS = [getattr(decimal, name) for name in _SIGNAL_NAMES.split()]

_USUAL_FLAGS = [
    (Context(flags=raised), sum(1 << _SIGNALS.index(signal) for signal in raised))
    for raised in ([], [decimal.Inexact, decimal.Rounded])
]

# The methods of a context, by what decides the length of the numbers that they work on.
_BY_OPERANDS = """abs compare compare_signal compare_total compare_total_mag copy_sign create_decimal is_normal
    is_subnormal logb max max_mag min min_mag minus multiply normalize number_class plus same_quantum scaleb
    to_eng_string to_integral_exact to_integral_value to_sci_string""".split()
_BY_EXPONENTS = "add subtract fma quantize divide_int divmod remainder remainder_near".split()
_BY_PRECISION = """divide sqrt next_minus next_plus next_toward rotate shift logical_and logical_invert logical_or
    logical_xor""".split()
_BY_SERIES = "exp ln log10 power".split()

# These read the current context.
_FUNCTIONS: dict[str, Callable[..., object]] = {
    **{name: getattr(operator, name) for name in ("eq", "lt", "le", "gt", "ge")},
    "parse": Decimal,
    "from_digits": lambda sign, digits, exponent: Decimal((sign, digits, exponent)),
    "digits": lambda value: list(value.as_tuple().digits),
    "format": format_without_locale,
}
_METHODS = {name: getattr(Context, name) for name in _BY_OPERANDS + _BY_EXPONENTS + _BY_PRECISION + _BY_SERIES}


def _plain(result: object) -> object:
    if isinstance(result, Decimal):
        return decimal_parts(result)
    return list(map(_plain, result)) if isinstance(result, tuple) else result


@lru_cache(64)
def _model(settings: tuple[Any, ...], traps: int) -> Context:
    trapped = [signal for bit, signal in enumerate(_SIGNALS) if traps >> bit & 1]
    precision, rounding, lowest, highest, capitals, clamp = settings
    return Context(precision, rounding, lowest, highest, capitals, clamp, [], trapped)


def _flags_of(context: Context) -> int:
    """Comparing all the flags at once costs no more than reading one, so the usual outcomes are tried first."""
    flags = context.flags
    for usual, mask in _USUAL_FLAGS:
        if flags == usual.flags:
            return mask
    return sum(flags[signal] << bit for bit, signal in enumerate(_SIGNALS))


def apply(name: str, settings: tuple[Any, ...], traps: int, *operands: Any) -> tuple[object, int, tuple[str, ...]]:
    """The result and the signals. If one was trapped, also the names of the exception and of its conditions."""
    context = _model(settings, traps).copy()
    values = [decimal_from(*x) if type(x) is tuple else x for x in operands]
    result = None
    raised: tuple[str, ...] = ()
    try:
        if name in _METHODS:
            result = _METHODS[name](context, *values)
        else:
            with decimal.localcontext(context) as context:
                result = _FUNCTIONS[name](*values)
    except decimal.DecimalException as error:
        raised = tuple(cls.__name__ for cls in (type(error), *error.args[0]))
    return _plain(result), _flags_of(context), raised


def _exponent(operand: Any) -> int:
    return operand[2] if type(operand) is tuple and type(operand[2]) is int else 0


def estimate(name: str, settings: tuple[Any, ...], traps: int, *operands: Any) -> tuple[int, int]:
    """Converting between binary and decimal is quadratic, which covers all but the series and the powers."""
    precision, _, _, highest, _, clamp = settings
    digits = spread = 0
    for x in operands:
        if type(x) is tuple:
            digits, spread = digits + int.bit_length(x[1]) // 3 + 1, spread + abs(_exponent(x))
        elif isinstance(x, str | list):
            digits += len(x)
    text = steps = 0
    if name == "format":
        text = sizes_in(operands[1]) + (spread if operands[1].endswith(("f", "F", "%")) else 0)
    elif name == "power" and len(operands) == 3:
        steps, digits = 4 * (digits + spread), digits + min(precision, abs(_exponent(operands[2])))
    elif name == "power" and 0 <= _exponent(operands[1]) < 19 and not operands[1][0] and operands[1][2] != "F":
        times = operands[1][1] * 10 ** _exponent(operands[1])
        steps, digits = times.bit_length() // 2, digits + min(precision, digits * times)
    elif name in _BY_SERIES:
        digits += precision
        steps = 300 + 3 * digits
    elif name in _BY_PRECISION:
        digits += precision
        steps = 8 * (name == "sqrt")
    elif name in _BY_EXPONENTS:
        digits += min(precision, spread)
    nanoseconds = 3000 + 20 * text + 40 * digits + (1 + steps) * digits**2 // 32 + 10 * steps * digits
    if name not in _FUNCTIONS and _may_reach_top(name, operands, digits + spread, highest - clamp * precision):
        nanoseconds, digits = nanoseconds + precision**2 // 32, digits + precision
    return nanoseconds, 64 * digits + 16 * text


def _may_reach_top(name: str, operands: tuple[Any, ...], extent: int, top: int) -> bool:
    """Near the largest exponent, a result may be padded to the precision, or become the largest number there is."""
    if name == "create_decimal" and isinstance(operands[0], str):
        extent += sizes_in(operands[0].replace("_", "").strip().upper().partition("E")[2])
    elif name in ("scaleb", "power"):
        extent *= 1 + operands[1][1] * 10 ** min(max(_exponent(operands[1]), 0), 20)
    return extent > top
