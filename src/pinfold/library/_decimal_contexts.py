"""What scripts see of decimal contexts. Their settings are in `_decimal_settings.py`."""

from typing import Any

from pinfold.library._decimal_operations import (
    _BINARY,
    _UNARY,
    _by_host,
    _divide_with_rest,
    _operate,
    _required,
    _signed,
)
from pinfold.library._decimal_settings import _SETTINGS, ROUND_HALF_UP, _chosen, _Context, _default, _make_current
from pinfold.library._decimal_signals import Clamped, DivisionByZero, InvalidOperation, Overflow, Underflow
from pinfold.library.decimal import Decimal
from pinfold.library.native import multiply_decimals, plain_decimal, unwrap

Context: Any = _Context

_OF_DECIMAL = """canonical copy_abs copy_negate is_canonical is_finite is_infinite is_nan is_qnan is_signed is_snan
    is_zero"""


def _create(self: Any, num: Any = "0", /) -> Any:
    if (plain := multiply_decimals(plain_decimal(Decimal, num), 1, self._rules)) is not None:
        return plain
    return _by_host("create_decimal", self, unwrap(num) if isinstance(num, str) else Decimal(num, self))


def _power(self: Any, a: Any, b: Any, modulo: Any = None) -> Any:
    if modulo is None:
        return _operate("power", _required(a), b if type(b) is int else _required(b), self)
    return _by_host("power", self, *map(_required, (a, b, modulo)))


def _arithmetic(name: str) -> Any:
    return lambda self, a, b, /: _operate(name, _required(a), _required(b), self)


def _sign_change(name: str) -> Any:
    return lambda self, a, /: _signed(name, _required(a), self)


def _unary(name: str) -> Any:
    method = getattr(Decimal, name)
    return lambda self, a, /: method(_required(a), self)


def _binary(name: str) -> Any:
    method = getattr(Decimal, name)
    return lambda self, a, b, /: method(_required(a), b, self)


def _of_operand(name: str) -> Any:
    method = getattr(Decimal, name)
    return lambda self, a, /: method(_required(a))


for _names, _method_for in (
    ("add subtract multiply divide divide_int remainder", _arithmetic),
    ("abs minus plus", _sign_change),
    (" ".join(("normalize sqrt", *_UNARY)), _unary),
    (" ".join(("compare copy_sign max min scaleb", *_BINARY)), _binary),
    (_OF_DECIMAL, _of_operand),
):
    for _name in _names.split():
        setattr(Context, _name, _method_for(_name))
Context.fma = lambda self, a, b, c, /: Decimal.fma(_required(a), b, c, self)
Context.to_integral_value = lambda self, a, /: Decimal.to_integral_value(_required(a), None, self)
Context.to_integral_exact = lambda self, a, /: Decimal.to_integral_exact(_required(a), None, self)
Context.to_sci_string = lambda self, a, /: _by_host("to_sci_string", self, _required(a))
Context.create_decimal, Context.power, Context.radix = _create, _power, Decimal.radix
Context.copy_decimal, Context.to_integral = Context.canonical, Context.to_integral_value
Context.create_decimal_from_float = lambda self, f, /: _by_host("create_decimal", self, Decimal.from_float(f))
Context.quantize = lambda self, a, b, /: Decimal.quantize(_required(a), b, None, self)
Context.divmod = lambda self, a, b, /: _divide_with_rest(_required(a), _required(b), self)

DefaultContext = _default()
BasicContext = Context(9, ROUND_HALF_UP, traps=[InvalidOperation, DivisionByZero, Overflow, Underflow, Clamped])
ExtendedContext = Context(9, traps=[])


def getcontext() -> Any:
    return _chosen()


def setcontext(context: Any, /) -> None:
    if not isinstance(context, Context):
        raise TypeError("argument must be a context")
    if context in (DefaultContext, BasicContext, ExtendedContext):
        context = context.copy()
        context.clear_flags()
    _make_current(context)


class _LocalContext:
    def __init__(self, context: Any) -> None:
        self._inner, self._outer = context, getcontext()

    def __enter__(self) -> Any:
        setcontext(self._inner)
        return self._inner

    def __exit__(self, *exception: Any) -> None:
        setcontext(self._outer)


def localcontext(ctx: Any = None, **settings: Any) -> Any:
    context = _chosen(ctx).copy()
    for name, value in settings.items():
        if name not in _SETTINGS:
            raise TypeError(f"'{name}' is an invalid keyword argument for this function")
        if value is not None:
            setattr(context, name, value)
    return _LocalContext(context)
