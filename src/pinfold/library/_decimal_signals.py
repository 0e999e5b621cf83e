"""The exceptions of `decimal`, and sets of them."""

from collections.abc import MutableMapping
from typing import Any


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
