"""The operations behind the methods of `Decimal` and of a context.

The common ones are in `runtime/decimals.py`. They give None for the rare cases, and then the host takes over, as it
does for the other operations: see `host/decimals.py`.
"""

from math import isqrt
from typing import Any

from pinfold.library._decimal_settings import _FAR, _REACH, _chosen, _Context
from pinfold.library._decimal_signals import _CONDITIONS, _FLOAT_OPERATION, FloatOperation
from pinfold.library.native import (
    add_decimals,
    ask_host,
    blank,
    count_digits,
    decimal_text,
    divide_decimals,
    divide_wholly,
    multiply_decimals,
    order_decimals,
    raise_decimal,
    rules_with_spare_digits,
    unwrap,
)

_MOST_BITS = 600  # A script cannot set a lower limit on the digits of an int.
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


def _is_ordinary(a: Any, context: Any) -> bool:
    """Whether the number fits the precision, and is so far from the extremes that its neighbours are normal too."""
    if not (context.prec < _REACH and a._units.bit_length() < 4 * _REACH):
        return False
    digits = count_digits(abs(a._units))
    return bool(digits <= context.prec and context.Emin < a._exponent + digits - 1 < context.Emax)


def _neighbour(a: Any, step: int, context: Any) -> Any:
    if not (step and a._units and _is_ordinary(a, context)):
        return None
    size, shrinks = abs(a._units), (step < 0) != a._sign
    digits = count_digits(size)
    padding = context.prec - digits + (shrinks and size == 10 ** (digits - 1))
    if not (padding or shrinks) and size + 1 == 10**digits:
        return _make(a._sign, (a._units + step) // 10, a._exponent + 1)
    return _make(a._sign, a._units * 10**padding + step, a._exponent - padding)


def _magnitude(a: Any) -> Any:
    return _make(0, abs(a._units), a._exponent)


def _adjusted(a: Any) -> Any:
    return a._exponent + count_digits(abs(a._units)) - 1


def _class_of(a: Any, context: Any) -> str:
    if a._units and _adjusted(a) < context.Emin:
        return "-Subnormal" if a._sign else "+Subnormal"
    return ("-Normal" if a._sign else "+Normal") if a._units else "-Zero" if a._sign else "+Zero"


def _without_exponent(a: Any, context: Any) -> Any:
    """Engineering notation differs from the usual only where that has an exponent."""
    return decimal_text(a._sign, a._units, a._exponent) if a._exponent <= 0 and _adjusted(a) >= -6 else None


def _total_order(a: Any, b: Any, context: Any) -> Any:
    order = b._sign - a._sign or order_decimals(a, b, context._rules)
    if order == 0:
        order = ((a._exponent > b._exponent) - (a._exponent < b._exponent)) * (-1 if a._sign else 1)
    return _operand(order)


def _by_magnitude(a: Any, b: Any, wanted: int, context: Any) -> Any:
    order = order_decimals(_magnitude(a), _magnitude(b), context._rules)
    return multiply_decimals(a if order == wanted else b, 1, context._rules) if order else None


def _nearest_rest(a: Any, b: Any, context: Any) -> Any:
    exponent = min(a._exponent, b._exponent)
    if not b._units or abs(a._exponent - b._exponent) > _REACH:
        return None
    divisor = abs(b._units) * 10 ** (b._exponent - exponent)
    whole, rest = divmod(abs(a._units) * 10 ** (a._exponent - exponent), divisor)
    if count_digits(whole + 1) > context.prec:
        return None
    if 2 * rest + (whole & 1) > divisor:
        rest -= divisor
    return multiply_decimals(_make(a._sign ^ (rest < 0), -rest if a._sign else rest, exponent), 1, context._rules)


def _shifted(a: Any, b: Any, wraps: bool, context: Any) -> Any:
    """`shift`, or `rotate` if the digits that leave one end come back at the other."""
    if b._exponent or abs(b._units) > context.prec or not _is_ordinary(a, context):
        return None
    places = b._units + context.prec if b._units < 0 else b._units
    high, low = divmod(abs(a._units), 10 ** (context.prec - places))
    size = low * 10**places + high if wraps else high if b._units < 0 else low * 10**places
    return _make(a._sign, -size if a._sign else size, a._exponent)


def _logical(a: Any, b: Any, operation: Any, context: Any) -> Any:
    """The digits are bits, so they must be zeros and ones."""
    if a._sign or b._sign or a._exponent or b._exponent or not (_is_ordinary(a, context) and _is_ordinary(b, context)):
        return None
    if context.prec > _MOST_BITS or (ours := str(a._units)).strip("01") or (theirs := str(b._units)).strip("01"):
        return None
    return _make(0, int(f"{operation(int(ours, 2), int(theirs, 2)):b}"), 0)


# Each of these takes finite numbers and a context, and gives None where the host must do it.
_UNARY: dict[str, Any] = {
    **dict.fromkeys(("exp", "ln", "log10"), lambda a, context: None),
    "logb": lambda a, context: multiply_decimals(_operand(_adjusted(a)), 1, context._rules) if a._units else None,
    "next_minus": lambda a, context: _neighbour(a, -1, context),
    "next_plus": lambda a, context: _neighbour(a, 1, context),
    "logical_invert": lambda a, context: _logical(a, a, lambda x, _: x ^ (1 << context.prec) - 1, context),
    "is_normal": lambda a, context: a._units != 0 and _adjusted(a) >= context.Emin,
    "is_subnormal": lambda a, context: a._units != 0 and _adjusted(a) < context.Emin,
    "number_class": _class_of,
    "to_eng_string": _without_exponent,
}
_BINARY: dict[str, Any] = {
    "compare_signal": lambda a, b, context: _operand(order_decimals(a, b, context._rules)),
    "compare_total": _total_order,
    "compare_total_mag": lambda a, b, context: _total_order(_magnitude(a), _magnitude(b), context),
    "max_mag": lambda a, b, context: _by_magnitude(a, b, 1, context),
    "min_mag": lambda a, b, context: _by_magnitude(a, b, -1, context),
    "logical_and": lambda a, b, context: _logical(a, b, lambda x, y: x & y, context),
    "logical_or": lambda a, b, context: _logical(a, b, lambda x, y: x | y, context),
    "logical_xor": lambda a, b, context: _logical(a, b, lambda x, y: x ^ y, context),
    "next_toward": lambda a, b, context: _neighbour(a, order_decimals(b, a, context._rules), context),
    "remainder_near": _nearest_rest,
    "rotate": lambda a, b, context: _shifted(a, b, True, context),
    "shift": lambda a, b, context: _shifted(a, b, False, context),
    "same_quantum": lambda a, b, context: a._exponent == b._exponent,
}


def _unary_method(name: str, shortcut: Any) -> Any:
    def method(self: Any, /, context: Any = None) -> Any:
        context = _chosen(context)
        result = shortcut(self, context) if type(self._exponent) is int else None
        return _by_host(name, context, self) if result is None else result

    return method


def _binary_method(name: str, shortcut: Any) -> Any:
    def method(self: Any, /, other: Any, context: Any = None) -> Any:
        context = _chosen(context)
        other = other if type(other) is type(self) else _required(other)
        result = shortcut(self, other, context) if type(self._exponent) is type(other._exponent) is int else None
        return _by_host(name, context, self, other) if result is None else result

    return method


def _fused(a: Any, b: Any, c: Any, context: Any) -> Any:
    """`fma`, whose product is not rounded."""
    result = None
    if type(a._exponent) is type(b._exponent) is int and abs(a._exponent) + abs(b._exponent) < _FAR:
        product = _make(a._sign ^ b._sign, a._units * b._units, a._exponent + b._exponent)
        result = add_decimals(product, c, False, context._rules)
    return _by_host("fma", context, a, b, c) if result is None else result
