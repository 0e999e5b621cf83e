"""`tzinfo` and `timezone`."""

from typing import Any

from pinfold.library._datetime_durations import _DAY, _MINUTE, _clock_text, _duration, _name_of, timedelta
from pinfold.library.native import blank, name_as_argument, unwrap

_SAME: Any = object()


def _text(value: Any, function: str) -> Any:
    if not isinstance(value, str):
        raise TypeError(f"{function} must be str, not {name_as_argument(value)}")
    return unwrap(value)


def _offset_text(offset: Any) -> str:
    if offset is None:
        return ""
    micros = abs(offset._micros)
    return ("-" if offset._micros < 0 else "+") + _clock_text(micros, "auto" if micros % _MINUTE else "minutes")


def _checked_offset(offset: Any, method: str) -> Any:
    if offset is not None:
        if not isinstance(offset, timedelta):
            raise TypeError(f"tzinfo.{method}() must return None or timedelta, not '{type(offset).__name__}'")
        if abs(offset._micros) >= _DAY:
            raise ValueError(
                "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), "
                f"not {offset!r}"
            )
    return offset


def _checked_zone(zone: Any) -> Any:
    if zone is not None and not isinstance(zone, tzinfo):
        raise TypeError(f"tzinfo argument must be None or of a tzinfo subclass, not type '{_name_of(zone)}'")
    return zone


def _is_moment(value: Any) -> bool:
    """Whether it is a `datetime`, whose module comes after this one."""
    return getattr(type(value), "_value_type_", None) == "datetime.datetime"


class tzinfo:
    __slots__ = ()

    def utcoffset(self, dt: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, dt: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def tzname(self, dt: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def fromutc(self, dt: Any, /) -> Any:
        if not _is_moment(dt):
            raise TypeError("fromutc: argument must be a datetime")
        if dt._zone is not self:
            raise ValueError("fromutc: dt.tzinfo is not self")
        if isinstance(self, timezone):
            return dt + self._offset
        offset, saving = dt.utcoffset(), dt.dst()
        if offset is None or saving is None:
            raise ValueError(f"fromutc: non-None {'utcoffset' if offset is None else 'dst'}() result required")
        standard = dt + (offset - saving)
        if (saving := standard.dst()) is None:
            raise ValueError("fromutc: tz.dst() gave inconsistent results; cannot convert")
        return standard + saving


class timezone(tzinfo):
    __slots__ = ("_offset", "_name")
    _value_type_ = "datetime.timezone"
    _offset: Any
    _name: Any

    def __new__(cls, offset: Any, name: Any = _SAME) -> Any:
        if not isinstance(offset, timedelta):
            raise TypeError(f"timezone() argument 1 must be datetime.timedelta, not {type(offset).__name__}")
        if name is _SAME and not offset:
            return UTC
        made = blank(cls)
        made._offset = _checked_offset(offset, "utcoffset")
        made._name = None if name is _SAME else _text(name, "timezone() argument 2")
        return made

    def __init_subclass__(cls) -> None:
        raise TypeError("type 'datetime.timezone' is not an acceptable base type")

    def _plain_(self) -> Any:
        return (self._offset._micros,) if self._name is None else (self._offset._micros, self._name)

    @classmethod
    def _from_plain_(cls, plain: Any) -> Any:
        return cls(_duration(plain[0]), *plain[1:])

    def _answer(self, dt: Any, method: str, answer: Any) -> Any:
        if dt is not None and not _is_moment(dt):
            raise TypeError(f"{method}(dt) argument must be a datetime instance or None, not {_name_of(dt)}")
        return answer

    def utcoffset(self, dt: Any, /) -> Any:
        return self._answer(dt, "utcoffset", self._offset)

    def dst(self, dt: Any, /) -> Any:
        return self._answer(dt, "dst", None)

    def tzname(self, dt: Any, /) -> Any:
        return self._answer(dt, "tzname", str(self))

    def __eq__(self, other: Any) -> Any:
        return self._offset == other._offset if isinstance(other, timezone) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._offset)

    def __deepcopy__(self, memo: Any = None) -> Any:
        return self

    __copy__ = __deepcopy__

    def __repr__(self) -> str:
        name = "" if self._name is None else f", {self._name!r}"
        return "datetime.timezone.utc" if self is UTC else f"datetime.timezone({self._offset!r}{name})"

    def __str__(self) -> Any:
        return "UTC" + _offset_text(self._offset or None) if self._name is None else self._name


UTC: Any = blank(timezone)
UTC._offset, UTC._name = _duration(0), None
