"""`decimal`. A finite number is a signed count of units and the power of ten that a unit is worth.

The common operations are in `runtime/decimals.py`. They give None for the rare cases, and then the host takes over,
as it does for the other operations: see `host/decimals.py`.
"""

from collections import namedtuple
from math import copysign, gcd, isfinite, isqrt
from typing import Any

from pinfold.library._decimal_settings import (
    _MODE_NUMBERS,
    _REACH,
    _SETTINGS,
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    ROUND_HALF_UP,
    _checked_mode,
    _copy_settings,
    _derive_rules,
    _Settings,
)
from pinfold.library._decimal_signals import (
    _CONDITIONS,
    _FLOAT_OPERATION,
    Clamped,
    DivisionByZero,
    FloatOperation,
    InvalidOperation,
    Overflow,
    Underflow,
    _mask_of,
    _Signals,
)
from pinfold.library.native import (
    add_decimals,
    ask_host,
    blank,
    count_digits,
    decimal_text,
    decimal_to_float,
    divide_decimals,
    divide_wholly,
    format_decimal,
    multiply_decimals,
    order_decimals,
    plain_decimal,
    quantize_decimal,
    round_decimal,
    shorten,
    unwrap,
)

_MOST_TIMES = 1 << 30
_HASH_MODULUS = (1 << 61) - 1
_HASH_OF_A_TENTH = 2_075_258_708_292_324_556

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")


class Context(_Settings):
    __slots__ = ()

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

    def copy(self) -> Any:
        return _copy_settings(self, blank(Context))

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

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
        if modulo is None and type(a) is Decimal and type(b) is int and abs(b) < _MOST_TIMES:
            if (result := _whole_power(a, b, self)) is not None:
                return result
        return _by_host("power", self, *map(_required, (a, b) if modulo is None else (a, b, modulo)))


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
        return getcontext() if _current is None else _current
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
    settings = context._limits if rounding is None else (context.prec, rounding, *context._limits[2:])
    plain = [x._plain_() if isinstance(x, Decimal) else x for x in operands]
    result, flags, raised = ask_host("decimal.apply", name, settings, context.traps._mask, *plain)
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
    result = divide_wholly(a, b, name != "divide_int", context._rules)
    if result is not None and name == "divmod":
        whole = divide_wholly(a, b, False, context._rules)
        result = None if whole is None else (whole, result)
    return _again(name, a, b, context) if result is None else result


def _rules_for(context: Any, precision: int) -> Any:
    """The context's rules, with another precision, and rounding to even."""
    _, _, lowest, highest, _, flags, traps, signals, cls = context._rules
    return precision, 0, lowest, highest - _REACH, 10**precision, flags, traps, signals, cls


def _whole_power(base: Any, times: int, context: Any) -> Any:
    """As CPython's library does, this squares with a few spare digits. None where the host must do it."""
    if not (times and base and base.is_finite() and base != 1 and base != -1 and context.prec < _REACH // 2):
        return None
    rules = _rules_for(context, context.prec + count_digits(abs(times)) + 2 + (times < 0))
    result = base = divide_decimals(1, base, rules) if times < 0 else base
    for digit in bin(abs(times))[3:]:
        result = multiply_decimals(result, result, rules)
        result = multiply_decimals(result, base, rules) if digit == "1" else result
    return multiply_decimals(result, 1, context._rules)


def _square_root(number: Any, context: Any) -> Any:
    """An inexact root gets a spare digit, which rounds as it would. None where the host must do it."""
    if not (type(number) is Decimal and number.is_finite() and number._units > 0 and context.prec < _REACH // 2):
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
    return multiply_decimals(unrounded, 1, _rules_for(context, context.prec))


def _signed(name: str, a: Any, factor: int) -> Any:
    """`plus`, `minus` or `abs`. The host knows which sign a zero gets, unless it is plainly positive."""
    context = getcontext() if _current is None else _current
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


def _convert(value: Any, context: Any) -> Any:
    if isinstance(value, str):
        return _by_host("parse", context, unwrap(value))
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
        lambda self, other: function(self, other, getcontext() if _current is None else _current),
        lambda self, other: function(other, self, getcontext() if _current is None else _current),
    )


class Decimal:
    """The exponent of a special value is "F", "n" or "N", and its units are a NaN's payload."""

    __slots__ = ("_exponent", "_sign", "_units")  # `runtime/decimals.py` relies on this order.
    _value_type_ = "decimal.Decimal"
    _sign: int
    _units: int
    _exponent: Any

    def __new__(cls, value: Any = "0", context: Any = None) -> Any:
        number = plain_decimal(Decimal, value) if context is None else None
        if number is None:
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

    def __add__(self, other: Any) -> Any:
        result = None if _current is None else add_decimals(self, other, False, _current._rules)
        return _add(self, other, getcontext()) if result is None else result

    def __mul__(self, other: Any) -> Any:
        result = None if _current is None else multiply_decimals(self, other, _current._rules)
        return _multiply(self, other, getcontext()) if result is None else result

    __radd__, __rmul__ = _operators(_add)[1], _operators(_multiply)[1]
    __sub__, __rsub__ = _operators(_subtract)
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
        context = _current if context is None and _current is not None else _chosen(context)
        mode = context.rounding if rounding is None else rounding
        if type(mode) is not str or (number := _MODE_NUMBERS.get(mode)) is None:
            number = _MODE_NUMBERS[mode := _checked_mode(mode)]
        result = quantize_decimal(self, exp, number, context._rules)
        return _by_host("quantize", context, self, _required(exp), rounding=mode) if result is None else result

    def _whole(self, mode: str) -> Any:
        """The value, rounded to an int."""
        exponent, magnitude = self._exponent, abs(self._units)
        if exponent == "F":
            raise OverflowError("cannot convert Infinity to integer")
        if type(exponent) is not int:
            raise ValueError("cannot convert NaN to integer")
        if exponent >= 0:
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

    def sqrt(self, context: Any = None) -> Any:
        result = _square_root(self, context := _chosen(context))
        return _by_host("sqrt", context, self) if result is None else result

    def normalize(self, context: Any = None) -> Any:
        context = _chosen(context)
        plain = multiply_decimals(self, 1, context._rules) if self._units.bit_length() < _REACH else None
        if plain is None or context.clamp or not plain._units or plain._exponent + _REACH > context.Emax:
            return _by_host("normalize", context, self)
        while plain._units % 10 == 0:
            plain._units //= 10
            plain._exponent += 1
        return plain

    def to_integral_exact(self, rounding: Any = None, context: Any = None) -> Any:
        mode = None if rounding is None else _checked_mode(rounding)
        return _by_host("to_integral_exact", _chosen(context), self, rounding=mode)

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is None:
            return self._whole(ROUND_HALF_EVEN)
        if _current is not None and (result := round_decimal(self, ndigits, _current._rules)) is not None:
            return result
        if not isinstance(ndigits, int):
            raise TypeError("optional arg must be an integer")
        return Decimal.quantize(self, _make(0, 1, -ndigits))

    def __int__(self) -> Any:
        return self._whole(ROUND_DOWN)

    __trunc__ = __int__

    def __floor__(self) -> Any:
        return self._whole(ROUND_FLOOR)

    def __ceil__(self) -> Any:
        return self._whole(ROUND_CEILING)

    def __float__(self) -> Any:
        if (plain := decimal_to_float(self._units, self._exponent)) is not None:
            return plain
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
        if (plain := decimal_text(self._sign, self._units, exponent)) is not None:
            return plain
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
        context = getcontext()
        plain = format_decimal(self._sign, self._units, self._exponent, spec, context._rules[1])
        return _by_host("format", context, self, spec) if plain is None else plain


def _offer_on_context(name: str, operation: str) -> None:
    setattr(Context, name, lambda self, /, *operands: _by_host(operation, self, *map(_required, operands)))


def _offer(name: str, parameters: Any) -> None:
    """A method that the host carries out. A context may follow its other operands."""

    def method(self: Any, /, *operands: Any, **named: Any) -> Any:
        if not (parameters or operands or named):
            return _by_host(name, getcontext(), self)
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
    for name in "exp ln log10 logb next_minus next_plus logical_invert".split():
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
    for (
        name
    ) in "abs normalize sqrt plus minus divide_int remainder to_integral_exact to_integral_value to_sci_string".split():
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

Context._number_class = Decimal
DefaultContext = _first_context()
BasicContext = Context(9, ROUND_HALF_UP, traps=[InvalidOperation, DivisionByZero, Overflow, Underflow, Clamped])
ExtendedContext = Context(9, traps=[])
