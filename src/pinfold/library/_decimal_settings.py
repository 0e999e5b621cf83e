"""The settings of a decimal context, their checks, and which context is current."""

from typing import Any

from pinfold.library._decimal_signals import DivisionByZero, InvalidOperation, Overflow, _mask_of, _Signals
from pinfold.library.native import blank, decimal_rules, unwrap, use_decimal_rules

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
_REACH = 1000  # the most zeros that are appended to a number here

_first: Any = None
_current: Any = None  # It is copied from `DefaultContext` when it is first needed.


def _checked_mode(rounding: Any) -> Any:
    if rounding not in _MODES:
        raise TypeError(f"valid values for rounding are: [{', '.join(_MODES)}]")
    return unwrap(rounding)


class _Context:
    """`_decimal_contexts.py` makes this public, and adds the arithmetic.

    `_rules` has the settings in the form that the runtime reads, and `_limits` in the form that the host does.
    """

    __slots__ = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps", "_rules", "_limits")
    prec: int
    rounding: str
    Emin: int
    Emax: int
    capitals: int
    clamp: int
    flags: Any
    traps: Any
    _rules: Any
    _limits: Any
    _number_class: Any  # `Decimal`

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
        _copy_settings(_default(), self)
        self.flags._mask = 0
        for name, value in zip(_SETTINGS, (prec, rounding, Emin, Emax, capitals, clamp, flags, traps), strict=True):
            if value is not None:
                setattr(self, name, value)

    def copy(self) -> Any:
        return _copy_settings(self, blank(_Context))

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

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
        elif name in ("_rules", "_limits") or type(self).__module__ == "decimal":
            raise AttributeError(f"'decimal.Context' object has no attribute '{name}'")
        object.__setattr__(self, name, value)
        _derive_rules(self)

    def clear_flags(self) -> None:
        self.flags._mask = 0

    def clear_traps(self) -> None:
        self.traps._mask = 0

    def Etiny(self) -> int:
        return self.Emin - self.prec + 1

    def Etop(self) -> int:
        return self.Emax - self.prec + 1

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={getattr(self, name)}" for name in _SETTINGS[:6])
        return f"Context({settings}, flags={self.flags._names()}, traps={self.traps._names()})"


def _derive_rules(context: Any) -> None:
    extremes = max(context.Emin, -_FAR), max(min(context.Emax - context.prec + 1, _FAR), -_FAR - 1)
    bounds = min(context.prec, _FAR), _MODE_NUMBERS[context.rounding], *extremes, 10 ** min(context.prec, _REACH)
    rules = decimal_rules(*bounds, context.capitals, context.flags, context.traps, context._number_class)
    object.__setattr__(context, "_rules", rules)
    if context is _current:
        use_decimal_rules(rules)
    limits = context.prec, context.rounding, context.Emin, context.Emax, context.capitals, context.clamp
    object.__setattr__(context, "_limits", limits)


def _copy_settings(source: Any, target: Any) -> Any:
    for name in _SETTINGS:
        value = getattr(source, name)
        object.__setattr__(target, name, _Signals(value._mask) if type(value) is _Signals else value)
    _derive_rules(target)
    return target


def _default() -> Any:
    """`DefaultContext`, which cannot be made before `Decimal` is."""
    global _first
    if _first is None:
        made, traps = blank(_Context), _Signals(_mask_of([InvalidOperation, DivisionByZero, Overflow]))
        values = 28, ROUND_HALF_EVEN, -999_999, 999_999, 1, 0, _Signals(0), traps
        for name, value in zip(_SETTINGS, values, strict=True):
            object.__setattr__(made, name, value)
        _derive_rules(made)
        _first = made
    return _first


def _make_current(context: Any) -> None:
    global _current
    _current = context
    use_decimal_rules(context._rules)


def _chosen(context: Any = None) -> Any:
    """The current context, unless another is given."""
    if context is None:
        if _current is None:
            _make_current(_Context())
        return _current
    if not isinstance(context, _Context):
        raise TypeError("optional argument must be a context")
    return context


_Context.__name__ = _Context.__qualname__ = "Context"
use_decimal_rules(None)
