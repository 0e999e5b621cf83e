"""The builtin `complex`. The host does what is rare, or depends on its version: see `host/complex_numbers.py`."""

from math import isfinite
from typing import Any

from pinfold.library.native import ask_host, blank, modulus, unwrap

_MISSING: Any = object()
_IMAG_HASH_FACTOR = 1000003
_LARGEST_PLAIN_POWER = 100


def _make(real: float, imag: float) -> Any:
    made = blank(complex)
    made._real = real
    made._imag = imag
    return made


def imaginary(imag: float) -> Any:
    return _make(0.0, imag)


def _operand(value: Any) -> Any:
    """A complex number, or None for a value that arithmetic should leave to its own class."""
    if isinstance(value, complex):
        return value
    return _make(float(unwrap(value)), 0.0) if isinstance(value, (float, int)) else None


def _by_host(name: str, *operands: Any) -> Any:
    result = ask_host("complex.apply", name, *[x._plain_() if isinstance(x, complex) else unwrap(x) for x in operands])
    return _make(*result) if type(result) is tuple else result


def _number(value: Any, complaint: str) -> Any:
    """A complex number or a float."""
    cls = type(value)
    if hasattr(cls, "__complex__"):
        value = value.__complex__()
        if not isinstance(value, complex):
            raise TypeError(f"__complex__ returned non-complex (type {type(value).__name__})")
        return value
    if not (hasattr(cls, "__float__") or hasattr(cls, "__index__")):
        raise TypeError(complaint.format(cls.__name__))
    return float(value)


def _parts(real: Any, imag: Any) -> Any:
    if isinstance(real, str):
        if imag is not _MISSING:
            raise TypeError("complex() can't take second arg if first is a string")
        return ask_host("complex.apply", "parse", unwrap(real))
    if isinstance(imag, str):
        raise TypeError("complex() second arg can't be a string")
    real = _number(real, "complex() first argument must be a string or a number, not '{}'")
    if imag is _MISSING:
        return real.real, real.imag
    imag = _number(imag, "complex() second argument must be a number, not '{}'")
    return real.real - imag.imag, imag.real + real.imag if isinstance(real, complex) else imag.real


class complex:
    __slots__ = ("_real", "_imag")
    _value_type_ = "complex"
    _real: float
    _imag: float

    def __new__(cls, real: Any = 0.0, imag: Any = _MISSING) -> Any:
        if (type(real) is float or type(real) is int) and (type(imag) is float or type(imag) is int):
            real, imag = float(real), float(imag)
        else:
            real, imag = _parts(real, imag)
        made = blank(cls)
        made._real = real
        made._imag = imag
        return made

    def _plain_(self) -> Any:
        return self._real, self._imag

    @classmethod
    def _from_plain_(cls, plain: Any) -> Any:
        return cls(*plain)

    @property
    def real(self) -> float:
        return self._real

    @property
    def imag(self) -> float:
        return self._imag

    def conjugate(self) -> Any:
        return _make(self._real, -self._imag)

    def __add__(self, other: Any) -> Any:
        if type(other) is not complex and (other := _operand(other)) is None:
            return NotImplemented
        return _make(self._real + other._real, self._imag + other._imag)

    def __sub__(self, other: Any) -> Any:
        if type(other) is not complex and (other := _operand(other)) is None:
            return NotImplemented
        return _make(self._real - other._real, self._imag - other._imag)

    def __mul__(self, other: Any) -> Any:
        if type(other) is not complex and (other := _operand(other)) is None:
            return NotImplemented
        a, b, c, d = self._real, self._imag, other._real, other._imag
        return _make(a * c - b * d, a * d + b * c)

    def __truediv__(self, other: Any) -> Any:
        """Smith's method, which scales by the larger part of the divisor."""
        if (divisor := _operand(other)) is None:
            return NotImplemented
        a, b, c, d = self._real, self._imag, divisor._real, divisor._imag
        if abs(c) >= abs(d) and c:
            ratio = d / c
            scale = c + d * ratio
            return _make((a + b * ratio) / scale, (b - a * ratio) / scale)
        if abs(d) > abs(c):
            ratio = c / d
            scale = c * ratio + d
            return _make((a * ratio + b) / scale, (b * ratio - a) / scale)
        return _by_host("truediv", self, other)

    def __pow__(self, other: Any, modulo: Any = None) -> Any:
        if not isinstance(other, (int, float, complex)):
            return NotImplemented
        if modulo is not None:
            raise ValueError("complex modulo")
        if type(other) is int and 0 < other <= _LARGEST_PLAIN_POWER:
            result, square, remaining = _ONE, _operand(self), other
            while remaining:
                if remaining & 1:
                    result = complex.__mul__(result, square)
                if remaining := remaining >> 1:
                    square = complex.__mul__(square, square)
            if isfinite(result._real) and isfinite(result._imag):
                return result
        return _by_host("pow", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Any) -> Any:
        return NotImplemented if (left := _operand(other)) is None else complex.__sub__(left, self)

    def __rtruediv__(self, other: Any) -> Any:
        return NotImplemented if (left := _operand(other)) is None else complex.__truediv__(left, self)

    def __rpow__(self, other: Any) -> Any:
        return NotImplemented if _operand(other) is None else _by_host("pow", other, self)

    def __neg__(self) -> Any:
        return _make(-self._real, -self._imag)

    def __pos__(self) -> Any:
        return self if type(self) is complex else _make(self._real, self._imag)

    __complex__ = __pos__

    def __abs__(self) -> Any:
        result = modulus(self._real, self._imag)
        if result == 1e999 and isfinite(self._real) and isfinite(self._imag):
            raise OverflowError("absolute value too large")
        return result

    def __bool__(self) -> bool:
        return self._real != 0.0 or self._imag != 0.0

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, complex):
            return self._real == other._real and self._imag == other._imag
        return self._imag == 0.0 and self._real == unwrap(other) if isinstance(other, (int, float)) else NotImplemented

    def __hash__(self) -> int:
        """CPython's sum wraps round as a machine word does."""
        mixed = hash(self._real) + _IMAG_HASH_FACTOR * hash(self._imag)
        return mixed if -(1 << 63) <= mixed < 1 << 63 else (mixed + (1 << 63)) % (1 << 64) - (1 << 63)

    def __repr__(self) -> str:
        imag = repr(self._imag).removesuffix(".0")
        real = repr(self._real).removesuffix(".0")
        return f"{imag}j" if real == "0" else f"({real}{'' if imag[0] == '-' else '+'}{imag}j)"

    def __format__(self, spec: str) -> Any:
        return _by_host("format", self, spec) if spec else str(self)


del complex.__module__
_ONE = _make(1.0, 0.0)


def _follow_host(name: str, method_name: str) -> None:
    """A real operand has no imaginary zero, and infinities are recovered from a result of NaN."""
    method = getattr(complex, method_name)

    def checked(self: Any, other: Any) -> Any:
        result = method(self, other)
        if result is NotImplemented or isinstance(other, complex) and result == result:
            return result
        return _by_host(name, self, other) if method_name == f"__{name}__" else _by_host(name, other, self)

    setattr(complex, method_name, checked)


for _name in ("add", "sub", "mul", "truediv"):
    _follow_host(_name, f"__{_name}__")
    _follow_host(_name, f"__r{_name}__")
