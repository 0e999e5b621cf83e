"""The host's own numbers, dates and times, from the private fields of the library's instances, and the way back."""

from collections.abc import Callable
from dataclasses import is_dataclass
from datetime import date, datetime, time, timedelta, timezone
from typing import Any

from pinfold.debug.stand_ins import ScriptObject
lazy from pinfold.host.value_types import from_plain
lazy from pinfold.library.pinfold import Byte, Fixed
lazy from pinfold.values.script_records import EnumMember

LONGEST_COEFFICIENT_BITS = 10_000  # Converting one takes quadratic time.


def as_host_value(instance: ScriptObject) -> Any:
    """The instance stays as it is if it is of another class, or is half made, or the script has tampered with it."""
    if instance.origin not in _MAKERS:
        return instance
    try:
        return _MAKERS[instance.origin](**instance.fields)
    except TypeError, ValueError, ArithmeticError:
        return instance


def as_stand_in(value: Any) -> Any:
    """For a host's object that stands for one of the script's, as the values of bounded code do."""
    name = type(value).__name__
    if isinstance(value, EnumMember):
        fields = {"name": value.name, "value": value.value}
    elif is_dataclass(value) or hasattr(value, "_asdict"):
        fields = dict(value._asdict() if isinstance(value, tuple) else vars(value))  # type: ignore[attr-defined]
    elif isinstance(value, list | tuple):
        return list(value)
    elif isinstance(value, Byte | Fixed):
        number = int(value) if isinstance(value, Byte) else float(value)
        return ScriptObject(name, contents=(number,), is_instance=True, origin=f"pinfold.{name}")
    else:
        return ScriptObject(name, contents=(repr(value),))
    return ScriptObject(name, fields, is_instance=True, origin=f"__main__.{type(value).__qualname__}")


def _decimal(_sign: int, _units: int, _exponent: int | str) -> Any:
    """A script can turn a key into a signalling NaN, whose copy could not be hashed."""
    if int.bit_length(_units) > LONGEST_COEFFICIENT_BITS or _exponent == "N":
        raise ValueError
    return from_plain("decimal.Decimal", (_sign, _units, _exponent))


def _zone(_offset: timedelta, _name: str | None) -> timezone:
    return timezone(_offset) if _name is None else timezone(_offset, _name)


def _date(_year: int, _month: int, _day: int, _ordinal: int) -> date:
    return date(_year, _month, _day)


def _time(_micros: int, _zone: timezone | None, _fold: int) -> time:
    return (datetime.min + timedelta(microseconds=_micros)).time().replace(tzinfo=_zone, fold=_fold)


def _datetime(_micros: int, _zone: timezone | None, _fold: int, **day: int) -> datetime:
    return datetime.combine(_date(**day), _time(_micros, _zone, _fold))


_MAKERS: dict[str, Callable[..., Any]] = {
    "pinfold.Byte": lambda _raw: Byte(_raw),
    "decimal.Decimal": _decimal,
    "datetime.timedelta": lambda _micros: timedelta(microseconds=_micros),
    "datetime.timezone": _zone,
    "datetime.date": _date,
    "datetime.time": _time,
    "datetime.datetime": _datetime,
}
