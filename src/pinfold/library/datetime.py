"""`datetime`, and the class of that name. The wording of complaints is the host's: see `host/dates.py`.

A script's local time zone is UTC.
"""

from math import modf
from operator import index
from time import time_ns
from typing import Any

from pinfold.library._datetime_dates import _EPOCH, _from_epoch, date
from pinfold.library._datetime_durations import (
    _DAY,
    _MINUTE,
    _MOST_DAYS,
    _SECOND,
    _clock_text,
    _duration,
    _name_of,
    timedelta,
)
from pinfold.library._datetime_times import _changed, _Clock, time
from pinfold.library._datetime_zones import _SAME, UTC, _checked_zone, _offset_text, timezone, tzinfo
from pinfold.library.native import (
    duration_between,
    iso_text,
    new_date,
    new_moment,
    on_day,
    replace_parts,
    shift_moment,
    time_of_day,
)

MINYEAR = 1
MAXYEAR = 9999


def _moment(cls: Any, micros: int, zone: Any) -> Any:
    """A datetime, from the microseconds since ordinal zero. A subclass is made by calling it."""
    made = on_day(datetime, micros // _DAY)
    made._micros, made._zone, made._fold = micros % _DAY, zone, 0
    return made if cls is datetime else cls.combine(made, made.timetz())


class datetime(_Clock, date):
    __slots__ = ("_micros", "_zone", "_fold")
    _value_type_ = "datetime.datetime"

    def __new__(
        cls,
        year: Any,
        month: Any,
        day: Any,
        hour: Any = 0,
        minute: Any = 0,
        second: Any = 0,
        microsecond: Any = 0,
        tzinfo: Any = None,
        *,
        fold: Any = 0,
    ) -> Any:
        if tzinfo is None and type(fold) is int and not fold:
            made = new_moment(cls, year, month, day, time_of_day(hour, minute, second, microsecond), None)
            if made is not None:
                return made
        if (made := new_date(cls, year, month, day)) is None:
            made = _Date.__new__(cls, year, month, day)
        return made._set_clock(hour, minute, second, microsecond, tzinfo, fold)

    def _plain_(self) -> Any:
        return self._year, self._month, self._day, *_Clock._plain_(self)

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return cls._since_epoch(time_ns() // 1000, tz)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now()

    @classmethod
    def fromtimestamp(cls, timestamp: Any, tz: Any = None) -> Any:
        fraction, whole = modf(timestamp) if isinstance(timestamp, float) else (0.0, index(timestamp))
        return cls._since_epoch(int(whole) * _SECOND + round(fraction * 1e6), tz)

    @classmethod
    def utcfromtimestamp(cls, timestamp: Any, /) -> Any:
        return cls.fromtimestamp(timestamp)

    @classmethod
    def _since_epoch(cls, micros: int, zone: Any) -> Any:
        made = _moment(cls, _from_epoch(micros), _checked_zone(zone))
        return made if zone is None else zone.fromutc(made)

    @classmethod
    def combine(cls: Any, date: Any, time: Any, tzinfo: Any = _SAME) -> Any:
        for number, (part, kind) in enumerate(((date, _Date), (time, _Time)), 1):
            if not isinstance(part, kind):
                raise TypeError(f"combine() argument {number} must be datetime.{kind.__name__}, not {_name_of(part)}")
        *clock, zone = time._clock()
        made = cls(date._year, date._month, date._day, *clock, zone if tzinfo is _SAME else tzinfo)
        made._fold = time._fold
        return made

    def date(self) -> Any:
        return on_day(_Date, self._ordinal)

    def time(self) -> Any:
        return _Time(*self._clock()[:4], fold=self._fold)

    def timetz(self) -> Any:
        return _Time(*self._clock(), fold=self._fold)

    def replace(
        self,
        year: Any = _SAME,
        month: Any = _SAME,
        day: Any = _SAME,
        hour: Any = _SAME,
        minute: Any = _SAME,
        second: Any = _SAME,
        microsecond: Any = _SAME,
        tzinfo: Any = _SAME,
        *,
        fold: Any = _SAME,
    ) -> Any:
        if tzinfo is fold is _SAME and type(self) is datetime and not self._fold:
            made = replace_parts(self, _SAME, year, month, day, hour, minute, second, microsecond)
            if made is not None:
                return made
        old = self._year, self._month, self._day, *self._clock()
        parts = _changed(old, (year, month, day, hour, minute, second, microsecond, tzinfo))
        return type(self)(*parts, fold=self._fold if fold is _SAME else fold)

    def _universal(self) -> Any:
        offset = self.utcoffset()
        return self._ordinal * _DAY + self._micros - (0 if offset is None else offset._micros)

    def timestamp(self) -> Any:
        micros = self._universal() - _EPOCH
        return micros // _SECOND + micros % _SECOND / 1e6 if self._zone is None else micros / _SECOND

    def astimezone(self, tz: Any = None) -> Any:
        zone = timezone(_duration(0), "UTC") if tz is None else _checked_zone(tz)
        return self if zone is self._zone else zone.fromutc(_moment(type(self), self._universal(), zone))

    def timetuple(self) -> Any:
        saving = self.dst()
        return self._time_tuple(self.hour, self.minute, self.second, -1 if saving is None else int(bool(saving)))

    def utctimetuple(self) -> Any:
        moment = _moment(datetime, self._universal(), None)
        return moment._time_tuple(moment.hour, moment.minute, moment.second, 0)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> Any:
        if timespec == "auto" and (plain := iso_text(self, sep)) is not None:
            return plain if self._zone is None else plain + _offset_text(self.utcoffset())
        if not isinstance(sep, str) or len(sep) != 1:
            given = f"a string of length {len(sep)}" if isinstance(sep, str) else type(sep).__name__
            raise TypeError(f"isoformat(): argument 'sep' must be a unicode character, not {given}")
        return _Date.isoformat(self) + sep + _clock_text(self._micros, timespec) + _offset_text(self.utcoffset())

    def _is_ambiguous(self) -> bool:
        if self._zone is None or isinstance(self._zone, timezone):
            return False
        return bool(self.utcoffset() != self.replace(fold=1 - self._fold).utcoffset())

    def _minus(self, other: Any, ordering: bool) -> Any:
        if isinstance(other, datetime):
            gap = self._gap(other, self._ordinal - other._ordinal, "compare" if ordering else "")
            if gap or ordering or self._zone is other._zone:
                return gap
            return self._is_ambiguous() or other._is_ambiguous()
        return None

    def __hash__(self) -> Any:
        return self._ordinal * _DAY + self._universal_micros()

    def _later(self, other: Any, sign: int) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return _moment(type(self), self._ordinal * _DAY + self._micros + sign * other._micros, self._zone)

    def __add__(self, other: Any) -> Any:
        return self._later(other, 1) if (made := shift_moment(self, other, 1, timedelta)) is None else made

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        made = duration_between(self, other, timedelta)
        if made is not None or (made := shift_moment(self, other, -1, timedelta)) is not None:
            return made
        if isinstance(other, datetime):
            return _duration(self._gap(other, self._ordinal - other._ordinal, "subtract"))
        return self._later(other, -1)

    def __repr__(self) -> str:
        return f"{_name_of(self)}({self._year}, {self._month}, {self._day}, {self._arguments()})"

    def __str__(self) -> Any:
        return self.isoformat(" ")


# `datetime` has methods and parameters with these classes' names.
_Date, _Time = date, time


def _set_range(cls: Any, least: Any, most: Any, resolution: Any) -> None:
    cls.min, cls.max, cls.resolution = least, most, _duration(resolution)


_set_range(timedelta, _duration(-_MOST_DAYS * _DAY), _duration((_MOST_DAYS + 1) * _DAY - 1), 1)
_set_range(date, date(1, 1, 1), date(MAXYEAR, 12, 31), _DAY)
_set_range(time, time(), time(23, 59, 59, 999_999), 1)
_set_range(datetime, datetime(1, 1, 1), datetime(MAXYEAR, 12, 31, 23, 59, 59, 999_999), 1)
_zones: Any = timezone
_zones.utc, _zones.min, _zones.max = UTC, timezone(_duration(_MINUTE - _DAY)), timezone(_duration(_DAY - _MINUTE))

__all__ = ["MAXYEAR", "MINYEAR", "UTC", "date", "datetime", "time", "timedelta", "timezone", "tzinfo"]
