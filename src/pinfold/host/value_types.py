"""The host's half of the values that scripts hold as library classes: their plain forms.

A plain form is a flat tuple of ints, floats and strings:

    decimal.Decimal      (sign, coefficient, exponent), where the exponent of a special value is "F", "n" or "N"
    datetime.timedelta   (days, seconds, microseconds)
    datetime.timezone    (offset in microseconds,) or (offset, name)
    datetime.date        (year, month, day)
    datetime.time        (hour, minute, second, microsecond, fold), and then its timezone's form if it has one
    datetime.datetime    its date's form, and then its time's

In a script, each of these classes has its name above as `_value_type_`, gives its plain form with `value._plain_()`,
and is made from one with `cls._from_plain_(plain)`. A script can tamper with its own values, so `from_plain` trusts
nothing, and raises `TypeError`, `ValueError` or `ArithmeticError`.
"""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Context, Decimal, InvalidOperation
from typing import Any, NamedTuple

Plain = tuple[Any, ...]

_MICROSECOND = timedelta(microseconds=1)
_SHORT = 100
_STRICT = Context(traps=[InvalidOperation])
_SPECIAL_SPELLINGS = {"F": "Infinity", "n": "NaN{}", "N": "sNaN{}"}


class ValueType(NamedTuple):
    host_class: type
    module: str  # the library module that has the script's class, under the host class's `__name__`
    to_plain: Callable[[Any], Plain]
    from_plain: Callable[..., Any]  # takes the parts as its arguments


def decimal_parts(value: Decimal) -> Plain:
    """A short number is quicker to read from its text than from its tuple of digits."""
    whole, _, fraction = Decimal.__str__(value).partition(".")
    digits = whole.removeprefix("-") + fraction
    if len(digits) <= _SHORT and digits.isdigit():
        return int(whole[0] == "-"), int(digits), -len(fraction)
    sign, figures, exponent = value.as_tuple()
    return sign, 0 if exponent == "F" else int(Decimal((0, figures, 0))), exponent


def decimal_from(sign: int, coefficient: int, exponent: int | str) -> Decimal:
    """Converting a coefficient takes time that grows with the square of its length, in both directions."""
    digits = str(Decimal(abs(coefficient)))
    spelling = (
        _SPECIAL_SPELLINGS.get(exponent, "").format(digits)
        if isinstance(exponent, str)
        else f"{digits}E{int.__repr__(exponent)}"
    )
    return Decimal("-" + spelling if sign else spelling, _STRICT)


def _zone_parts(zone: tzinfo | None) -> Plain:
    if zone is None:
        return ()
    if not isinstance(zone, timezone):
        raise TypeError(f"only a fixed offset can cross, not a {type(zone).__name__}; use astimezone(timezone.utc)")
    offset, *name = zone.__getinitargs__()  # type: ignore[attr-defined]
    return offset // _MICROSECOND, *name


def _zone(offset: int, *name: str) -> timezone:
    return timezone(offset * _MICROSECOND, *name)


def _date_parts(value: date) -> Plain:
    return value.year, value.month, value.day


def _time_parts(value: time | datetime) -> Plain:
    return value.hour, value.minute, value.second, value.microsecond, value.fold, *_zone_parts(value.tzinfo)


def _time(hour: int, minute: int, second: int, microsecond: int, fold: int, *zone: Any) -> time:
    return time(hour, minute, second, microsecond, _zone(*zone) if zone else None, fold=fold)


def _datetime(year: int, month: int, day: int, *clock: Any) -> datetime:
    return datetime.combine(date(year, month, day), _time(*clock))


# A subclass comes before its base.
VALUE_TYPES = {
    "decimal.Decimal": ValueType(Decimal, "decimal", decimal_parts, decimal_from),
    "datetime.timedelta": ValueType(
        timedelta, "datetime", lambda value: (value.days, value.seconds, value.microseconds), timedelta
    ),
    "datetime.timezone": ValueType(timezone, "datetime", _zone_parts, _zone),
    "datetime.datetime": ValueType(
        datetime, "datetime", lambda value: _date_parts(value) + _time_parts(value), _datetime
    ),
    "datetime.date": ValueType(date, "datetime", _date_parts, date),
    "datetime.time": ValueType(time, "datetime", _time_parts, _time),
}


def name_of(cls: type) -> str | None:
    """The value type that a host's class is, or derives from."""
    return next((name for name, found in VALUE_TYPES.items() if issubclass(cls, found.host_class)), None)


def to_plain(name: str, value: object) -> Plain:
    """Raises `TypeError` for a time zone that is not a fixed offset."""
    return VALUE_TYPES[name].to_plain(value)


def from_plain(name: str, plain: Plain) -> Any:
    return VALUE_TYPES[name].from_plain(*plain)
