"""`Decimal`. A finite number is a signed count of units and the power of ten that a unit is worth."""

from collections import namedtuple
from math import copysign, gcd, isfinite
from typing import Any

from pinfold.library._decimal_operations import (
    _BINARY,
    _UNARY,
    _adjusted,
    _again,
    _binary_method,
    _by_host,
    _compare,
    _convert,
    _divide_with_rest,
    _extreme,
    _from_plain,
    _fused,
    _magnitude,
    _make,
    _operand,
    _operate,
    _required,
    _signed,
    _square_root,
    _unary_method,
    _without_subclass,
)
from pinfold.library._decimal_settings import (
    _MODE_NUMBERS,
    _REACH,
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    _checked_mode,
    _chosen,
    _Context,
    _default,
)
from pinfold.library.native import (
    DecimalMethods,
    blank,
    decimal_text,
    decimal_to_float,
    format_decimal,
    multiply_decimals,
    order_decimals,
    plain_decimal,
    quantize_decimal,
    round_decimal,
    shorten,
    wrap,
)

_HASH_MODULUS = (1 << 61) - 1
_HASH_OF_A_TENTH = 2_075_258_708_292_324_556

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")


def _operators(name: str) -> Any:
    """A method and its reflection."""
    return lambda self, other: _operate(name, self, other), lambda self, other: _operate(name, other, self)


class Decimal:
    """The exponent of a special value is "F", "n" or "N", and its units are a NaN's payload."""

    __slots__ = ("_exponent", "_sign", "_units")  # `runtime/decimal_layouts.py` relies on this order.
    _value_type_ = "decimal.Decimal"
    _sign: int
    _units: int
    _exponent: Any

    __new__ = staticmethod(DecimalMethods.make)

    @classmethod
    def _make_(cls, value: Any, context: Any) -> Any:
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

    _from_plain_ = staticmethod(_from_plain)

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

    # See `runtime/decimal_methods.py`.
    __add__, __radd__ = DecimalMethods.__add__, DecimalMethods.__radd__
    __sub__, __rsub__ = DecimalMethods.__sub__, DecimalMethods.__rsub__
    __mul__, __rmul__ = DecimalMethods.__mul__, DecimalMethods.__rmul__
    __truediv__, __rtruediv__ = DecimalMethods.__truediv__, DecimalMethods.__rtruediv__
    __eq__, __lt__, __le__ = DecimalMethods.__eq__, DecimalMethods.__lt__, DecimalMethods.__le__
    __gt__, __ge__, __hash__ = DecimalMethods.__gt__, DecimalMethods.__ge__, DecimalMethods.__hash__
    quantize = DecimalMethods.quantize
    _operate_, _compare_ = staticmethod(_operate), staticmethod(_compare)

    __floordiv__, __rfloordiv__ = _operators("divide_int")
    __mod__, __rmod__ = _operators("remainder")

    def __divmod__(self, other: Any) -> Any:
        return _divide_with_rest(self, other)

    def __rdivmod__(self, other: Any) -> Any:
        return _divide_with_rest(other, self)

    def __pow__(self, other: Any, modulo: Any = None) -> Any:
        if modulo is None:
            return _operate("power", self, other)
        if _operand(other) is None:
            return NotImplemented
        return _by_host("power", _chosen(), self, _required(other), _required(modulo))

    def __rpow__(self, other: Any) -> Any:
        return _again("power", other, self, _chosen())

    def __neg__(self) -> Any:
        return _signed("minus", self)

    def __pos__(self) -> Any:
        return _signed("plus", self)

    def __abs__(self) -> Any:
        return _signed("abs", self)

    def _hash_(self) -> Any:
        exponent = self._exponent
        if type(exponent) is int:
            residue = abs(self._units) * pow(10 if exponent > 0 else _HASH_OF_A_TENTH, abs(exponent), _HASH_MODULUS)
            return -(residue % _HASH_MODULUS) if self._sign else residue % _HASH_MODULUS
        if exponent == "N":
            raise TypeError("Cannot hash a signaling NaN value")
        return hash(float(self)) if exponent == "F" else object.__hash__(self)

    def __bool__(self) -> bool:
        return self._units != 0 or type(self._exponent) is not int

    def _quantize_(self, exp: Any, rounding: Any, context: Any) -> Any:
        context = _chosen(context)
        mode = context.rounding if rounding is None else _checked_mode(rounding)
        result = quantize_decimal(_without_subclass(self), exp, _MODE_NUMBERS[mode], context._rules)
        return _by_host("quantize", context, self, _required(exp), rounding=mode) if result is None else result

    def _whole(self, mode: str) -> Any:
        """The value, rounded to an int."""
        exponent, units = self._exponent, self._units
        if type(exponent) is not int:
            if exponent == "F":
                raise OverflowError("cannot convert Infinity to integer")
            raise ValueError("cannot convert NaN to integer")
        if exponent >= 0:
            return units and units * 10**exponent
        if units < 0:
            return -shorten(True, -units, -exponent, _MODE_NUMBERS[mode])
        return shorten(False, units, -exponent, _MODE_NUMBERS[mode])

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

    def scaleb(self, other: Any, context: Any = None) -> Any:
        context = _chosen(context)
        is_plain = type(other) is int and abs(other) <= context.Emax
        result = multiply_decimals(self, _make(0, 1, other), context._rules) if is_plain else None
        return _by_host("scaleb", context, self, _required(other)) if result is None else result

    def compare(self, other: Any, context: Any = None) -> Any:
        order = order_decimals(self, other, (context := _chosen(context))._rules)
        return _by_host("compare", context, self, _required(other)) if order is None else _operand(order)

    def max(self, other: Any, context: Any = None) -> Any:
        return _extreme("max", self, other, _chosen(context))

    def min(self, other: Any, context: Any = None) -> Any:
        return _extreme("min", self, other, _chosen(context))

    def copy_sign(self, other: Any, context: Any = None) -> Any:
        return _from_plain((_required(other)._sign, abs(self._units), self._exponent))

    def fma(self, other: Any, third: Any, context: Any = None) -> Any:
        return _fused(self, _required(other), _required(third), _chosen(context))

    def to_integral_exact(self, rounding: Any = None, context: Any = None) -> Any:
        context, result = _chosen(context), None
        mode = context.rounding if rounding is None else _checked_mode(rounding)
        if type(self._exponent) is int and self._exponent <= 0 and self._units:
            result = quantize_decimal(self, _make(0, 1, 0), _MODE_NUMBERS[mode], context._rules)
        return _by_host("to_integral_exact", context, self, rounding=mode) if result is None else result

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is None:
            return self._whole(ROUND_HALF_EVEN)
        if (result := round_decimal(self, ndigits, _chosen()._rules)) is not None:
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
        if type(self._exponent) is int and self._units.bit_length() < _REACH:
            digits = [ord(digit) - ord("0") for digit in str(abs(self._units))]
        else:
            digits = _by_host("digits", _default(), self)
        return wrap(DecimalTuple, (self._sign, tuple(digits), self._exponent))

    def adjusted(self) -> Any:
        return _adjusted(self) if type(self._exponent) is int else 0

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
        return _magnitude(self)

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
        plain = decimal_text(self._sign, self._units, self._exponent)
        return _by_host("to_sci_string", _chosen(), self) if plain is None else plain

    def __repr__(self) -> str:
        return f"Decimal('{Decimal.__str__(self)}')"

    def __format__(self, spec: str) -> Any:
        if not spec:
            return Decimal.__str__(self)
        context = _chosen()
        plain = format_decimal(self._sign, self._units, self._exponent, spec, context._rules)
        return _by_host("format", context, self, spec) if plain is None else plain


for _name, _shortcut in _UNARY.items():
    setattr(Decimal, _name, _unary_method(_name, _shortcut))
for _name, _shortcut in _BINARY.items():
    setattr(Decimal, _name, _binary_method(_name, _shortcut))
_Context._number_class = Decimal
