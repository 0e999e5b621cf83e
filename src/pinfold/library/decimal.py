"""`decimal`. A finite number is a signed count of units and the power of ten that a unit is worth.

The common operations are in `runtime/decimals.py`. They give None for the rare cases, and then the host takes over,
as it does for the other operations: see `host/decimals.py`.
"""

from collections import namedtuple
from collections.abc import MutableMapping
from math import copysign, gcd, isfinite
from operator import index
from typing import Any

from pinfold.library.native import (
    add_decimals,
    ask_host,
    blank,
    count_digits,
    divide_decimals,
    multiply_decimals,
    order_decimals,
    quantize_decimal,
    shorten,
    unwrap,
)

ROUND_UP = "ROUND_UP"
ROUND_DOWN = "ROUND_DOWN"
ROUND_CEILING = "ROUND_CEILING"
ROUND_FLOOR = "ROUND_FLOOR"
ROUND_HALF_UP = "ROUND_HALF_UP"
ROUND_HALF_DOWN = "ROUND_HALF_DOWN"
ROUND_HALF_EVEN = "ROUND_HALF_EVEN"
ROUND_05UP = "ROUND_05UP"
MAX_PREC = 999_999_999_999_999_999
MAX_EMAX = 999_999_999_999_999_999
MIN_EMIN = -999_999_999_999_999_999
MIN_ETINY = -1_999_999_999_999_999_997

_MODES = (ROUND_HALF_EVEN, ROUND_HALF_UP, ROUND_DOWN, ROUND_UP, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_DOWN, ROUND_05UP)
_MODE_NUMBERS = {mode: number for number, mode in enumerate(_MODES)}
_FAR = 1 << 44  # Beyond this exponent, the host does all the work.
_RANGES = {"prec": (1, MAX_PREC), "Emin": (MIN_EMIN, 0), "Emax": (0, MAX_EMAX), "capitals": (0, 1), "clamp": (0, 1)}
_SETTINGS = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps")
_MONEY_SPECS = {f"{comma}.{places}f": places for comma in ("", ",") for places in range(1, 5)}
_REACH = 1000  # the most zeros that are appended to a number here
_HASH_MODULUS = (1 << 61) - 1
_HASH_OF_A_TENTH = 2_075_258_708_292_324_556

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")


# fmt: off
class DecimalException(ArithmeticError): ...
class InvalidOperation(DecimalException): ...
class ConversionSyntax(InvalidOperation): ...
class DivisionImpossible(InvalidOperation): ...
class DivisionUndefined(InvalidOperation, ZeroDivisionError): ...
class InvalidContext(InvalidOperation): ...
class FloatOperation(DecimalException, TypeError): ...
class DivisionByZero(DecimalException, ZeroDivisionError): ...
class Clamped(DecimalException): ...
class Inexact(DecimalException): ...
class Rounded(DecimalException): ...
class Subnormal(DecimalException): ...
class Overflow(Inexact, Rounded): ...
class Underflow(Inexact, Rounded, Subnormal): ...
# fmt: on


# A set of signals is a mask, with its bits in this order.
_SIGNALS = (InvalidOperation, FloatOperation, DivisionByZero, Overflow, Underflow, Subnormal, Inexact, Rounded, Clamped)
_FLOAT_OPERATION = 2
_CONDITIONS = {
    cls.__name__: cls for cls in (*_SIGNALS, ConversionSyntax, DivisionImpossible, DivisionUndefined, InvalidContext)
}


def _bit_of(signal: Any) -> int:
    if signal not in _SIGNALS:
        raise KeyError(f"valid values for signals are: [{', '.join(cls.__name__ for cls in _SIGNALS)}]")
    return 1 << _SIGNALS.index(signal)


class _Signals(MutableMapping["Any", "Any"]):
    __slots__ = ("_mask",)

    def __init__(self, mask: int) -> None:
        self._mask = mask

    def __getitem__(self, signal: Any) -> bool:
        return self._mask & _bit_of(signal) != 0

    def __setitem__(self, signal: Any, value: Any) -> None:
        self._mask = self._mask | _bit_of(signal) if value else self._mask & ~_bit_of(signal)

    def __delitem__(self, signal: Any) -> None:
        raise ValueError("signal keys cannot be deleted")

    def __iter__(self) -> Any:
        return iter(_SIGNALS)

    def __len__(self) -> int:
        return len(_SIGNALS)

    def copy(self) -> Any:
        return dict(self.items())

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{signal}:{self[signal]}" for signal in _SIGNALS) + "}"

    def _names(self) -> str:
        order = (Clamped, InvalidOperation, DivisionByZero, Inexact, FloatOperation, Overflow, Rounded, Subnormal)
        return "[" + ", ".join(signal.__name__ for signal in (*order, Underflow) if self[signal]) + "]"


def _mask_of(signals: Any) -> Any:
    if isinstance(signals, _Signals):
        return signals._mask
    if not isinstance(signals, (list, dict)):
        raise TypeError("argument must be a signal dict")
    return sum({_bit_of(signal) for signal in (signals if isinstance(signals, list) else filter(signals.get, signals))})


def _checked_mode(rounding: Any) -> Any:
    if rounding not in _MODES:
        raise TypeError(f"valid values for rounding are: [{', '.join(_MODES)}]")
    return unwrap(rounding)


class Context:
    """`_rules` holds the settings in the form that `runtime/decimals.py` reads."""

    __slots__ = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps", "_rules")
    prec: int
    rounding: str
    Emin: int
    Emax: int
    capitals: int
    clamp: int
    flags: Any
    traps: Any
    _rules: Any

    def __init__(
        self,
        prec: Any = None,
        rounding: Any = None,
        Emin: Any = None,
        Emax: Any = None,
        capitals: Any = None,
        clamp: Any = None,
        flags: Any = None,
        traps: Any = None,
    ) -> None:
        _copy_settings(DefaultContext, self)
        self.flags._mask = 0
        for name, value in zip(_SETTINGS, (prec, rounding, Emin, Emax, capitals, clamp, flags, traps), strict=True):
            if value is not None:
                setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _RANGES:
            if not isinstance(value, int):
                raise TypeError("an integer is required")
            least, most = _RANGES[name]
            if not least <= (value := int(value)) <= most:
                bounds = {"prec": "1, MAX_PREC", "Emin": "MIN_EMIN, 0", "Emax": "0, MAX_EMAX"}.get(name)
                raise ValueError(
                    f"valid range for {name} is [{bounds}]" if bounds else f"valid values for {name} are 0 or 1"
                )
        elif name == "rounding":
            value = _checked_mode(value)
        elif name in ("flags", "traps"):
            getattr(self, name)._mask = _mask_of(value)
            return
        elif name == "_rules" or type(self) is Context:
            raise AttributeError(f"'decimal.Context' object has no attribute '{name}'")
        object.__setattr__(self, name, value)
        _derive_rules(self)

    def copy(self) -> Any:
        return _copy_settings(self, blank(Context))

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    def clear_flags(self) -> None:
        self.flags._mask = 0

    def clear_traps(self) -> None:
        self.traps._mask = 0

    def Etiny(self) -> int:
        return self.Emin - self.prec + 1

    def Etop(self) -> int:
        return self.Emax - self.prec + 1

    def create_decimal(self, num: Any = "0", /) -> Any:
        return _by_host("create_decimal", self, unwrap(num) if isinstance(num, str) else Decimal(num, self))

    def create_decimal_from_float(self, f: Any, /) -> Any:
        return _by_host("create_decimal", self, Decimal.from_float(f))

    def add(self, a: Any, b: Any, /) -> Any:
        return _add(_required(a), _required(b), self)

    def subtract(self, a: Any, b: Any, /) -> Any:
        return _subtract(_required(a), _required(b), self)

    def multiply(self, a: Any, b: Any, /) -> Any:
        return _multiply(_required(a), _required(b), self)

    def divide(self, a: Any, b: Any, /) -> Any:
        return _divide(_required(a), _required(b), self)

    def quantize(self, a: Any, b: Any, /) -> Any:
        return Decimal.quantize(_required(a), b, None, self)

    def divmod(self, a: Any, b: Any, /) -> Any:
        return _whole_division("divmod", _required(a), _required(b), self)

    def power(self, a: Any, b: Any, modulo: Any = None) -> Any:
        return _by_host("power", self, *map(_required, (a, b) if modulo is None else (a, b, modulo)))

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={getattr(self, name)}" for name in _SETTINGS[:6])
        return f"Context({settings}, flags={self.flags._names()}, traps={self.traps._names()})"


def _derive_rules(context: Any) -> None:
    extremes = max(context.Emin, -_FAR), max(min(context.Emax - context.prec + 1, _FAR), -_FAR - 1)
    rules = min(context.prec, _FAR), _MODE_NUMBERS[context.rounding], *extremes, 10 ** min(context.prec, _REACH)
    object.__setattr__(context, "_rules", (*rules, context.flags, context.traps, _Signals, Decimal))


def _copy_settings(source: Any, target: Any) -> Any:
    for name in _SETTINGS:
        value = getattr(source, name)
        object.__setattr__(target, name, _Signals(value._mask) if type(value) is _Signals else value)
    _derive_rules(target)
    return target


def _first_context() -> Any:
    context = blank(Context)
    traps = _Signals(_mask_of([InvalidOperation, DivisionByZero, Overflow]))
    for name, value in zip(_SETTINGS, (28, ROUND_HALF_EVEN, -999_999, 999_999, 1, 0, _Signals(0), traps), strict=True):
        object.__setattr__(context, name, value)
    _derive_rules(context)
    return context


_current: Any = None  # It is copied from `DefaultContext` when it is first needed.


def getcontext() -> Any:
    global _current
    if _current is None:
        _current = Context()
    return _current


def setcontext(context: Any, /) -> None:
    global _current
    if not isinstance(context, Context):
        raise TypeError("argument must be a context")
    if context in (DefaultContext, BasicContext, ExtendedContext):
        context = context.copy()
        context.clear_flags()
    _current = context


def _chosen(context: Any) -> Any:
    if context is None:
        return _current or getcontext()
    if not isinstance(context, Context):
        raise TypeError("optional argument must be a context")
    return context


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


def _by_host(name: str, context: Any, *operands: Any, rounding: Any = None) -> Any:
    limits = context.Emin, context.Emax, context.capitals, context.clamp, context.traps._mask
    plain = [x._plain_() if isinstance(x, Decimal) else x for x in operands]
    result, flags, raised = ask_host(
        "decimal.apply", name, (context.prec, rounding or context.rounding, *limits), *plain
    )
    context.flags._mask |= flags
    if raised:
        raise _CONDITIONS[raised[0]]([_CONDITIONS[condition] for condition in raised[1:]])
    if name == "divmod":
        return tuple(map(Decimal._from_plain_, result))
    return Decimal._from_plain_(result) if type(result) is tuple else result


def _make(sign: int, units: int, exponent: Any) -> Any:
    made = blank(Decimal)
    made._sign = sign
    made._units = units
    made._exponent = exponent
    return made


def _operand(value: Any) -> Any:
    """A `Decimal`, or None for a value that arithmetic should leave to its own class."""
    if isinstance(value, int):
        value = int(unwrap(value))
        return _make(1 if value < 0 else 0, value, 0)
    return value if isinstance(value, Decimal) else None


def _required(value: Any) -> Any:
    if type(value) is Decimal:
        return value
    if (number := _operand(value)) is None:
        raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")
    return number


def _add(a: Any, b: Any, context: Any) -> Any:
    result = add_decimals(a, b, False, context._rules)
    return _again("add", a, b, context) if result is None else result


def _subtract(a: Any, b: Any, context: Any) -> Any:
    result = add_decimals(a, b, True, context._rules)
    return _again("subtract", a, b, context) if result is None else result


def _multiply(a: Any, b: Any, context: Any) -> Any:
    result = multiply_decimals(a, b, context._rules)
    return _again("multiply", a, b, context) if result is None else result


def _divide(a: Any, b: Any, context: Any) -> Any:
    result = divide_decimals(a, b, context._rules)
    return _again("divide", a, b, context) if result is None else result


def _again(name: str, a: Any, b: Any, context: Any) -> Any:
    a, b = _operand(a), _operand(b)
    return NotImplemented if a is None or b is None else _by_host(name, context, a, b)


def _whole_division(name: str, a: Any, b: Any, context: Any) -> Any:
    """`divide_int`, `remainder` or `divmod`."""
    a, b = _operand(a), _operand(b)
    if a is None or b is None:
        return NotImplemented
    if type(a._exponent) is int and type(b._exponent) is int and b._units and abs(a._exponent - b._exponent) < _REACH:
        exponent, sign = min(a._exponent, b._exponent), a._sign ^ b._sign
        top, bottom = abs(a._units) * 10 ** (a._exponent - exponent), abs(b._units) * 10 ** (b._exponent - exponent)
        whole, rest = divmod(top, bottom)
        lowest, highest, limit = context._rules[2:5]
        if max(whole, rest) < limit and lowest <= exponent and max(exponent, 0) <= highest:
            both = _make(sign, -whole if sign else whole, 0), _make(a._sign, -rest if a._sign else rest, exponent)
            return both if name == "divmod" else both[name == "remainder"]
    return _by_host(name, context, a, b)


def _signed(name: str, a: Any, factor: int) -> Any:
    """`plus`, `minus` or `abs`. The host knows which sign a zero gets, unless it is plainly positive."""
    context = _current or getcontext()
    result = multiply_decimals(a, factor, context._rules) if a._units or factor == 1 and not a._sign else None
    return _by_host(name, context, a) if result is None else result


def _meet_float(context: Any, may_trap: bool) -> None:
    context.flags._mask |= _FLOAT_OPERATION
    if may_trap and context.traps._mask & _FLOAT_OPERATION:
        raise FloatOperation([FloatOperation])


def _compare(name: str, a: Any, b: Any) -> Any:
    """For what `order_decimals` declines."""
    if name == "eq" and isinstance(b, complex):
        if b.imag:
            return NotImplemented
        b = b.real
    if isinstance(b, float):
        _meet_float(getcontext(), name != "eq")
        return getattr(Decimal, f"__{name}__")(a, Decimal.from_float(b))
    return _again(name, a, b, getcontext())


def _parse(text: str, context: Any) -> Any:
    whole, _, fraction = text.partition(".")
    sign = 1 if whole.startswith("-") else 0
    digits = whole[sign:] + fraction
    if len(digits) < 100 and digits.isascii() and digits.isdigit():
        return _make(sign, -int(digits) if sign else int(digits), -len(fraction))
    return _by_host("parse", context, text)


def _convert(value: Any, context: Any) -> Any:
    if isinstance(value, str):
        return _parse(unwrap(value), context)
    if isinstance(value, float):
        _meet_float(context, True)
        return Decimal.from_float(value)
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


def _operators(function: Any) -> Any:
    """A method and its reflection."""
    return (
        lambda self, other: function(self, other, _current or getcontext()),
        lambda self, other: function(other, self, _current or getcontext()),
    )


class Decimal:
    """The exponent of a special value is "F", "n" or "N", and its units are a NaN's payload."""

    __slots__ = ("_exponent", "_sign", "_units")  # `runtime/decimals.py` relies on this order.
    _value_type_ = "decimal.Decimal"
    _sign: int
    _units: int
    _exponent: Any

    def __new__(cls, value: Any = "0", context: Any = None) -> Any:
        number = _convert(value, _chosen(context))
        if cls is Decimal and type(number) is Decimal:
            return number
        made = blank(cls)
        made._sign, made._units, made._exponent = number._sign, number._units, number._exponent
        return made

    def _plain_(self) -> Any:
        return self._sign, abs(self._units), self._exponent

    @staticmethod
    def _from_plain_(plain: Any) -> Any:
        sign, magnitude, exponent = plain
        return _make(sign, -magnitude if sign else magnitude, exponent)

    @classmethod
    def from_float(cls, f: Any, /) -> Any:
        if not isinstance(f, float):
            if not isinstance(f, int):
                raise TypeError("argument must be int or float")
            return cls(f)
        sign = int(f == f and copysign(1.0, f) < 0)
        if not isfinite(f):
            return cls(_make(sign, 0, "F" if f == f else "n"))
        above, below = f.as_integer_ratio()
        places = below.bit_length() - 1
        return cls(_make(sign, above * 5**places, -places))

    @classmethod
    def from_number(cls, number: Any, /) -> Any:
        return cls.from_float(number) if isinstance(number, float) else cls(_required(number))

    __add__, __radd__ = _operators(_add)
    __sub__, __rsub__ = _operators(_subtract)
    __mul__, __rmul__ = _operators(_multiply)
    __truediv__, __rtruediv__ = _operators(_divide)
    __floordiv__, __rfloordiv__ = _operators(lambda a, b, context: _whole_division("divide_int", a, b, context))
    __mod__, __rmod__ = _operators(lambda a, b, context: _whole_division("remainder", a, b, context))
    __divmod__, __rdivmod__ = _operators(lambda a, b, context: _whole_division("divmod", a, b, context))

    def __rpow__(self, other: Any) -> Any:
        return _again("power", other, self, getcontext())

    def __pow__(self, other: Any, modulo: Any = None) -> Any:
        return NotImplemented if _operand(other) is None else getcontext().power(self, other, modulo)

    def __neg__(self) -> Any:
        return _signed("minus", self, -1)

    def __pos__(self) -> Any:
        return _signed("plus", self, 1)

    def __abs__(self) -> Any:
        return _signed("abs", self, 1 - 2 * self._sign)

    def __eq__(self, other: Any) -> Any:
        return _compare("eq", self, other) if (order := order_decimals(self, other, Decimal)) is None else order == 0

    def __lt__(self, other: Any) -> Any:
        return _compare("lt", self, other) if (order := order_decimals(self, other, Decimal)) is None else order < 0

    def __le__(self, other: Any) -> Any:
        return _compare("le", self, other) if (order := order_decimals(self, other, Decimal)) is None else order <= 0

    def __gt__(self, other: Any) -> Any:
        return _compare("gt", self, other) if (order := order_decimals(self, other, Decimal)) is None else order > 0

    def __ge__(self, other: Any) -> Any:
        return _compare("ge", self, other) if (order := order_decimals(self, other, Decimal)) is None else order >= 0

    def __hash__(self) -> Any:
        exponent = self._exponent
        if type(exponent) is int:
            residue = abs(self._units) * pow(10 if exponent > 0 else _HASH_OF_A_TENTH, abs(exponent), _HASH_MODULUS)
            return -(residue % _HASH_MODULUS) if self._sign else residue % _HASH_MODULUS
        if exponent == "N":
            raise TypeError("Cannot hash a signaling NaN value")
        return hash(float(self)) if exponent == "F" else object.__hash__(self)

    def __bool__(self) -> bool:
        return self._units != 0 or type(self._exponent) is not int

    def quantize(self, exp: Any, rounding: Any = None, context: Any = None) -> Any:
        context = _chosen(context)
        mode = context.rounding if rounding is None else _checked_mode(rounding)
        result = quantize_decimal(self, exp, _MODE_NUMBERS[mode], context._rules)
        return _by_host("quantize", context, self, _required(exp), rounding=mode) if result is None else result

    def _whole(self, mode: str, places: int = 0) -> Any:
        """The value times `10 ** places`, rounded to an int."""
        exponent, magnitude = self._exponent, abs(self._units)
        if exponent == "F":
            raise OverflowError("cannot convert Infinity to integer")
        if type(exponent) is not int:
            raise ValueError("cannot convert NaN to integer")
        if (exponent := exponent + places) >= 0:
            return magnitude and self._units * 10**exponent
        whole = shorten(
            self._sign == 1, magnitude, 10 ** min(-exponent, magnitude.bit_length() + 1), _MODE_NUMBERS[mode]
        )
        return -whole if self._sign else whole

    def to_integral_value(self, rounding: Any = None, context: Any = None) -> Any:
        context = _chosen(context)
        mode = context.rounding if rounding is None else _checked_mode(rounding)
        if type(self._exponent) is int and self._exponent <= 0:
            return _make(self._sign, self._whole(mode), 0)
        return _by_host("to_integral_value", context, self, rounding=mode)

    to_integral = to_integral_value

    def to_integral_exact(self, rounding: Any = None, context: Any = None) -> Any:
        mode = None if rounding is None else _checked_mode(rounding)
        return _by_host("to_integral_exact", _chosen(context), self, rounding=mode)

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is None:
            return self._whole(ROUND_HALF_EVEN)
        if not isinstance(ndigits, int):
            raise TypeError("optional arg must be an integer")
        return Decimal.quantize(self, _make(0, 1, -index(ndigits)))

    def __int__(self) -> Any:
        return self._whole(ROUND_DOWN)

    __trunc__ = __int__

    def __floor__(self) -> Any:
        return self._whole(ROUND_FLOOR)

    def __ceil__(self) -> Any:
        return self._whole(ROUND_CEILING)

    def __float__(self) -> float:
        if self._exponent == "N":
            raise ValueError("cannot convert signaling NaN to float")
        return float("-nan" if self._sign else "nan") if self._exponent == "n" else float(Decimal.__str__(self))

    def __complex__(self) -> complex:
        return complex(float(self))

    def as_integer_ratio(self) -> Any:
        if self._exponent == "F":
            raise OverflowError("cannot convert Infinity to integer ratio")
        if type(self._exponent) is not int:
            raise ValueError("cannot convert NaN to integer ratio")
        if self._exponent >= 0 or not self._units:
            return self._whole(ROUND_DOWN), 1
        below = 10**-self._exponent
        common = gcd(self._units, below)
        return self._units // common, below // common

    def as_tuple(self) -> Any:
        return DecimalTuple(self._sign, tuple(_by_host("digits", DefaultContext, self)), self._exponent)

    def adjusted(self) -> Any:
        return self._exponent + count_digits(abs(self._units)) - 1 if type(self._exponent) is int else 0

    def is_finite(self) -> bool:
        return type(self._exponent) is int

    def is_infinite(self) -> Any:
        return self._exponent == "F"

    def is_nan(self) -> bool:
        return self._exponent in ("n", "N")

    def is_qnan(self) -> Any:
        return self._exponent == "n"

    def is_snan(self) -> Any:
        return self._exponent == "N"

    def is_signed(self) -> bool:
        return self._sign == 1

    def is_zero(self) -> bool:
        return not Decimal.__bool__(self)

    def is_canonical(self) -> bool:
        return True

    def copy_abs(self) -> Any:
        return _make(0, abs(self._units), self._exponent)

    def copy_negate(self) -> Any:
        return _make(1 - self._sign, -self._units, self._exponent)

    def radix(self) -> Any:
        return _make(0, 10, 0)

    def canonical(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    conjugate = __copy__ = canonical
    real = property(canonical)
    imag = property(lambda self: _make(0, 0, 0))

    def __str__(self) -> Any:
        exponent = self._exponent
        if type(exponent) is int and exponent <= 0 and self._units.bit_length() < _REACH:
            digits, sign = str(abs(self._units)), "-" if self._sign else ""
            if not exponent:
                return sign + digits
            if len(digits) + exponent > -6:
                digits = digits.zfill(1 - exponent)
                return f"{sign}{digits[:exponent]}.{digits[exponent:]}"
        return _by_host("to_sci_string", getcontext(), self)

    def __repr__(self) -> str:
        return f"Decimal('{Decimal.__str__(self)}')"

    def __format__(self, spec: str) -> Any:
        if not spec:
            return Decimal.__str__(self)
        places = _MONEY_SPECS.get(spec)
        if places is None or type(self._exponent) is not int or self._exponent > 0 or self._units.bit_length() > _REACH:
            return _by_host("format", getcontext(), self, spec)
        whole, fraction = divmod(abs(self._whole(getcontext().rounding, places)), 10**places)
        sign, digits = "-" if self._sign else "", f"{whole:,}" if spec[0] == "," else str(whole)
        return f"{sign}{digits}.{str(fraction).zfill(places)}"


def _offer_on_context(name: str, operation: str) -> None:
    setattr(Context, name, lambda self, /, *operands: _by_host(operation, self, *map(_required, operands)))


def _offer(name: str, parameters: Any) -> None:
    """A method that the host carries out. A context may follow its other operands."""

    def method(self: Any, /, *operands: Any, **named: Any) -> Any:
        operands += tuple(named.pop(parameter) for parameter in parameters[len(operands) :] if parameter in named)
        *others, context = operands if len(operands) > len(parameters) else (*operands, named.pop("context", None))
        if named or len(others) != len(parameters):
            raise TypeError(f"{name}() takes the arguments {', '.join((*parameters, 'context'))}")
        return _by_host(name, _chosen(context), self, *map(_required, others))

    setattr(Decimal, name, method)
    _offer_on_context(name, name)


def _offer_from_decimal(name: str, method: Any) -> None:
    setattr(Context, name, lambda self, a, /: method(_required(a)))


def _offer_the_rest() -> None:
    for name in "exp ln log10 logb sqrt normalize next_minus next_plus logical_invert".split():
        _offer(name, ())
    for name in "is_normal is_subnormal number_class to_eng_string".split():
        _offer(name, ())
    for name in "compare compare_signal compare_total compare_total_mag copy_sign max max_mag min min_mag".split():
        _offer(name, ("other",))
    for (
        name
    ) in "logical_and logical_or logical_xor next_toward remainder_near rotate same_quantum scaleb shift".split():
        _offer(name, ("other",))
    _offer("fma", ("other", "third"))
    for name in "abs plus minus divide_int remainder to_integral_exact to_integral_value to_sci_string".split():
        _offer_on_context(name, name)
    _offer_on_context("to_integral", "to_integral_value")
    for (
        name
    ) in "is_finite is_infinite is_nan is_qnan is_snan is_signed is_zero is_canonical copy_abs copy_negate".split():
        _offer_from_decimal(name, getattr(Decimal, name))
    _offer_from_decimal("canonical", Decimal.canonical)
    _offer_from_decimal("copy_decimal", Decimal.canonical)
    Context.radix = Decimal.radix  # type: ignore[attr-defined]


_offer_the_rest()

DefaultContext = _first_context()
BasicContext = Context(9, ROUND_HALF_UP, traps=[InvalidOperation, DivisionByZero, Overflow, Underflow, Clamped])
ExtendedContext = Context(9, traps=[])
