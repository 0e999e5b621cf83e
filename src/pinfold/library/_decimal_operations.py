"""The operations behind the methods of `Decimal` and of a context.

The common ones are in `runtime/decimals.py`. They give None for the rare cases, and then the host takes over, as it
does for the other operations: see `host/decimals.py`.
"""

from math import isqrt
from typing import Any

from pinfold.library._decimal_settings import _REACH, _chosen, _Context
from pinfold.library._decimal_signals import _CONDITIONS, _FLOAT_OPERATION, FloatOperation
from pinfold.library.native import (
    add_decimals,
    ask_host,
    blank,
    count_digits,
    divide_decimals,
    divide_wholly,
    multiply_decimals,
    order_decimals,
    raise_decimal,
    rules_with_spare_digits,
    unwrap,
)

_ORDERS = {"eq": (0,), "lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}
_NATIVELY: dict[str, Any] = {
    "add": lambda a, b, rules: add_decimals(a, b, False, rules),
    "subtract": lambda a, b, rules: add_decimals(a, b, True, rules),
    "multiply": multiply_decimals,
    "divide": divide_decimals,
    "divide_int": lambda a, b, rules: divide_wholly(a, b, False, rules),
    "remainder": lambda a, b, rules: divide_wholly(a, b, True, rules),
    "power": raise_decimal,
}


def _make(sign: int, units: int, exponent: Any) -> Any:
    made = blank(_Context._number_class)
    made._sign = sign
    made._units = units
    made._exponent = exponent
    return made


def _from_plain(plain: Any) -> Any:
    sign, magnitude, exponent = plain
    return _make(sign, -magnitude if sign else magnitude, exponent)


def _by_host(name: str, context: Any, *operands: Any, rounding: Any = None) -> Any:
    settings = context._limits if rounding is None else (context.prec, rounding, *context._limits[2:])
    plain = [x._plain_() if isinstance(x, _Context._number_class) else x for x in operands]
    result, flags, raised = ask_host("decimal.apply", name, settings, context.traps._mask, *plain)
    context.flags._mask |= flags
    if raised:
        raise _CONDITIONS[raised[0]]([_CONDITIONS[condition] for condition in raised[1:]])
    if name == "divmod":
        return tuple(map(_from_plain, result))
    return _from_plain(result) if type(result) is tuple else result


def _operand(value: Any) -> Any:
    """A `Decimal`, or None for a value that arithmetic should leave to its own class."""
    if isinstance(value, int):
        value = int(unwrap(value))
        return _make(1 if value < 0 else 0, value, 0)
    return value if isinstance(value, _Context._number_class) else None


def _required(value: Any) -> Any:
    if (number := _operand(value)) is None:
        raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")
    return number


def _without_subclass(value: Any) -> Any:
    return _make(value._sign, value._units, value._exponent) if isinstance(value, _Context._number_class) else value


def _operate(name: str, a: Any, b: Any, context: Any = None) -> Any:
    context = _chosen(context)
    result = _NATIVELY[name](a, b, context._rules)
    if result is None:
        result = _NATIVELY[name](_without_subclass(a), _without_subclass(b), context._rules)
    return _again(name, a, b, context) if result is None else result


def _again(name: str, a: Any, b: Any, context: Any) -> Any:
    a, b = _operand(a), _operand(b)
    return NotImplemented if a is None or b is None else _by_host(name, context, a, b)


def _divide_with_rest(a: Any, b: Any, context: Any = None) -> Any:
    context = _chosen(context)
    rest = divide_wholly(a, b, True, context._rules)
    whole = None if rest is None else divide_wholly(a, b, False, context._rules)
    return _again("divmod", a, b, context) if whole is None else (whole, rest)


def _square_root(number: Any, context: Any) -> Any:
    """An inexact root gets a spare digit, which rounds as it would. None where the host must do it."""
    if not (
        type(number) is context._number_class
        and number.is_finite()
        and number._units > 0
        and context.prec < _REACH // 2
    ):
        return None
    units, exponent = number._units * (10 if number._exponent & 1 else 1), number._exponent >> 1
    spare = max(context.prec + 1 - (count_digits(units) + 1) // 2, 0)
    scale = 10**spare
    units *= scale * scale
    root = isqrt(units)
    unrounded = (
        _make(0, root // scale, exponent)
        if root * root == units
        else _make(0, root + (root % 5 == 0), exponent - spare)
    )
    return multiply_decimals(unrounded, 1, rules_with_spare_digits(context._rules, 0))


def _signed(name: str, a: Any, context: Any = None) -> Any:
    """`plus`, `minus` or `abs`. Each is a sum with zero, which settles the sign of a zero."""
    context, negates = _chosen(context), name == "minus" or name == "abs" and a._sign
    if a._units:
        result = multiply_decimals(a, -1 if negates else 1, context._rules)
    else:
        result = add_decimals(_make(0, 0, a._exponent), a, negates, context._rules)
    return _by_host(name, context, a) if result is None else result


def _meet_float(context: Any, may_trap: bool) -> None:
    context.flags._mask |= _FLOAT_OPERATION
    if may_trap and context.traps._mask & _FLOAT_OPERATION:
        raise FloatOperation([FloatOperation])


def _compare(name: str, a: Any, b: Any) -> Any:
    context = _chosen()
    if name == "eq" and isinstance(b, complex):
        if b.imag:
            return NotImplemented
        b = b.real
    if isinstance(b, float):
        _meet_float(context, name != "eq")
        b = _Context._number_class.from_float(b)
    order = order_decimals(_without_subclass(a), _without_subclass(b), context._rules)
    return _again(name, a, b, context) if order is None else order in _ORDERS[name]


def _extreme(name: str, a: Any, b: Any, context: Any) -> Any:
    """`max` or `min`. The host knows which of two equal numbers to take."""
    order = order_decimals(a, b, context._rules)
    result = multiply_decimals(a if (order > 0) == (name == "max") else b, 1, context._rules) if order else None
    return _by_host(name, context, a, _required(b)) if result is None else result


def _convert(value: Any, context: Any) -> Any:
    if isinstance(value, str):
        return _by_host("parse", context, unwrap(value))
    if isinstance(value, float):
        _meet_float(context, True)
        return _Context._number_class.from_float(value)
    if isinstance(value, (tuple, list)):
        if len(value) != 3:
            raise ValueError("argument must be a sequence of length 3")
        sign, digits, exponent = value
        if (
            isinstance(sign, (tuple, list))
            or isinstance(exponent, (tuple, list))
            or not isinstance(digits, (tuple, list))
        ):
            raise ValueError("argument must be a sign, a tuple of digits and an exponent")
        return _by_host("from_digits", context, sign, list(digits), exponent)
    return _required(value)


def _method_by_host(name: str, *parameters: str) -> Any:
    """A context may follow the other operands."""

    def method(self: Any, /, *operands: Any, **named: Any) -> Any:
        if not (parameters or operands or named):
            return _by_host(name, _chosen(), self)
        operands += tuple(named.pop(parameter) for parameter in parameters[len(operands) :] if parameter in named)
        *others, context = operands if len(operands) > len(parameters) else (*operands, named.pop("context", None))
        if named or len(others) != len(parameters):
            raise TypeError(f"{name}() takes the arguments {', '.join((*parameters, 'context'))}")
        return _by_host(name, _chosen(context), self, *map(_required, others))

    return method
