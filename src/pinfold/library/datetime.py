"""`datetime`: dates and times of day. The wording of complaints is the host's: see `host/dates.py`.

A date is its ordinal, kept beside its year, month and day. A time of day is a count of microseconds.
A script's local time zone is UTC.
"""

from collections import namedtuple
from math import floor, modf
from operator import index
from time import time_ns
from typing import Any

from pinfold.library._datetime_durations import (
    _DAY,
    _HOUR,
    _MINUTE,
    _MOST_DAYS,
    _SECOND,
    _clock_text,
    _duration,
    _name_of,
    timedelta,
)
from pinfold.library._datetime_text import _Formatted
from pinfold.library._datetime_zones import _SAME, UTC, _checked_offset, _checked_zone, _offset_text, timezone, tzinfo
from pinfold.library.native import (
    ask_host,
    blank,
    duration_between,
    iso_text,
    new_date,
    new_moment,
    on_day,
    ordinal_of,
    refuse,
    shift_moment,
    time_of_day,
)

MINYEAR = 1
MAXYEAR = 9999

_LAST_ORDINAL = 3_652_059
_EPOCH = 719_163 * 86_400_000_000


def _moment(cls: Any, micros: int, zone: Any) -> Any:
    """A datetime, from the microseconds since ordinal zero. A subclass is made by calling it."""
    made = on_day(datetime, micros // _DAY)
    made._micros, made._zone, made._fold = micros % _DAY, zone, 0
    return made if cls is datetime else cls.combine(made, made.timetz())


class IsoCalendarDate(namedtuple("IsoCalendarDate", "year week weekday")):
    __slots__ = ()

    def __repr__(self) -> str:
        return "datetime." + super().__repr__()


class struct_time(namedtuple("struct_time", "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst")):
    __slots__ = ()
    __module__ = "time"
    tm_zone = tm_gmtoff = property(lambda self: refuse("pinfold does not keep the zone of a struct_time"))

    def __repr__(self) -> str:
        return "time." + super().__repr__()


class date(_Formatted):
    __slots__ = ("_ordinal", "_year", "_month", "_day")  # `runtime/calendars.py` relies on this order.
    _value_type_ = "datetime.date"
    _ordinal: int
    _year: int
    _month: int
    _day: int

    def __new__(cls, year: Any, month: Any, day: Any) -> Any:
        if (made := new_date(cls, year, month, day)) is None:
            parts = ask_host("datetime.construct", "datetime.date", index(year), index(month), index(day))
            made = new_date(cls, *parts)
        return made

    def _plain_(self) -> Any:
        return self._year, self._month, self._day

    @classmethod
    def _from_plain_(cls, plain: Any) -> Any:
        return cls(*plain)

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(time_ns() // 1000 / _SECOND)

    @classmethod
    def fromtimestamp(cls, timestamp: Any, /) -> Any:
        moment = datetime.fromtimestamp(floor(timestamp) if isinstance(timestamp, float) else timestamp)
        return cls(moment._year, moment._month, moment._day)

    @classmethod
    def fromordinal(cls, ordinal: Any, /) -> Any:
        if not 0 < (ordinal := index(ordinal)) <= _LAST_ORDINAL:
            raise ValueError("ordinal must be >= 1" if ordinal < 1 else "year must be in 1..9999, not 10000")
        return cls(*on_day(date, ordinal)._plain_())

    @classmethod
    def fromisocalendar(cls, year: Any, week: Any, day: Any) -> Any:
        return cls(*ask_host("datetime.fromisocalendar", index(year), index(week), index(day)))

    year: Any = property(lambda self: self._year)
    month: Any = property(lambda self: self._month)
    day: Any = property(lambda self: self._day)

    def toordinal(self) -> int:
        return self._ordinal

    def weekday(self) -> int:
        return (self._ordinal - 1) % 7

    def isoweekday(self) -> int:
        return (self._ordinal - 1) % 7 + 1

    def isocalendar(self) -> Any:
        """A week belongs to the year of its Thursday."""
        weekday = date.isoweekday(self)
        thursday = on_day(date, self._ordinal + 4 - weekday)
        return IsoCalendarDate(thursday._year, (thursday._ordinal - ordinal_of(thursday._year, 1, 1)) // 7 + 1, weekday)

    def timetuple(self) -> Any:
        return self._time_tuple(0, 0, 0, -1)

    def _time_tuple(self, hour: int, minute: int, second: int, saving: int) -> Any:
        in_year = self._ordinal - ordinal_of(self._year, 1, 0)
        return struct_time(self._year, self._month, self._day, hour, minute, second, self.weekday(), in_year, saving)

    def replace(self, year: Any = _SAME, month: Any = _SAME, day: Any = _SAME) -> Any:
        year, month = self._year if year is _SAME else year, self._month if month is _SAME else month
        day = self._day if day is _SAME else day
        made = new_date(date, year, month, day) if type(self) is date else None
        return type(self)(year, month, day) if made is None else made

    def isoformat(self) -> Any:
        if type(self) is date:
            return iso_text(self, "T")
        return f"{self._year:04}-{self._month:02}-{self._day:02}"

    def ctime(self) -> Any:
        return date.strftime(self, f"%a %b {self._day:2} %H:%M:%S {self._year:04}")

    def _minus(self, other: Any, ordering: bool) -> Any:
        if type(other) is date or isinstance(other, date) and not isinstance(other, datetime):
            return self._ordinal - other._ordinal
        return None

    def __hash__(self) -> int:
        return self._ordinal

    def _shifted(self, days: int) -> Any:
        made = on_day(date, self._ordinal + days)
        return made if type(self) is date else type(self)(*made._plain_())

    def __add__(self, other: Any) -> Any:
        if (made := shift_moment(self, other, 1, timedelta)) is not None:
            return made
        return self._shifted(other._micros // _DAY) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        made = duration_between(self, other, timedelta)
        if made is not None or (made := shift_moment(self, other, -1, timedelta)) is not None:
            return made
        if isinstance(other, timedelta):
            return self._shifted(-(other._micros // _DAY))
        return NotImplemented if (days := self._minus(other, False)) is None else _duration(days * _DAY)

    def __repr__(self) -> str:
        return f"{_name_of(self)}({self._year}, {self._month}, {self._day})"


def _changed(old: Any, new: Any) -> Any:
    return [old[at] if part is _SAME else part for at, part in enumerate(new)]


class _Clock(_Formatted):
    """What `time` and `datetime` share."""

    __slots__ = ()
    _micros: int
    _zone: Any
    _fold: int
    replace: Any

    def _set_clock(self, hour: Any, minute: Any, second: Any, micro: Any, zone: Any, fold: Any) -> Any:
        if (micros := time_of_day(hour, minute, second, micro)) is None:
            parts = ask_host("datetime.construct", "datetime.time", *map(index, (hour, minute, second, micro)))
            micros = time_of_day(*parts[:4])
        if type(fold) is not int:
            fold = int(index(fold))
        if not 0 <= fold <= 1:
            raise ValueError(f"fold must be either 0 or 1, not {fold}")
        self._micros, self._fold = micros, fold  # type: ignore[misc]
        self._zone = None if zone is None else _checked_zone(zone)
        return self

    def _clock(self) -> Any:
        micros = self._micros
        return micros // _HOUR, micros // _MINUTE % 60, micros // _SECOND % 60, micros % _SECOND, self._zone

    def _plain_(self) -> Any:
        *clock, zone = self._clock()
        if zone is not None and not isinstance(zone, timezone):
            raise TypeError(f"only a fixed offset can cross, not a {type(zone).__name__}")
        return *clock, self._fold, *(() if zone is None else zone._plain_())

    @classmethod
    def _from_plain_(cls: Any, plain: Any) -> Any:
        at = 7 if issubclass(cls, date) else 4
        zone = timezone._from_plain_(plain[at + 1 :]) if len(plain) > at + 1 else None
        return cls(*plain[:at], zone, fold=plain[at]) if plain[at] else cls(*plain[:at], zone)

    hour: Any = property(lambda self: self._micros // _HOUR)
    minute: Any = property(lambda self: self._micros // _MINUTE % 60)
    second: Any = property(lambda self: self._micros // _SECOND % 60)
    microsecond: Any = property(lambda self: self._micros % _SECOND)
    tzinfo: Any = property(lambda self: self._zone)
    fold: Any = property(lambda self: self._fold)

    def _ask_zone(self, method: str) -> Any:
        return None if self._zone is None else getattr(self._zone, method)(self if isinstance(self, date) else None)

    def utcoffset(self) -> Any:
        return _checked_offset(self._ask_zone("utcoffset"), "utcoffset")

    def dst(self) -> Any:
        return _checked_offset(self._ask_zone("dst"), "dst")

    def tzname(self) -> Any:
        name = self._ask_zone("tzname")
        if name is not None and not isinstance(name, str):
            raise TypeError(f"tzinfo.tzname() must return None or a string, not '{type(name).__name__}'")
        return name

    def _gap(self, other: Any, days: int, action: str) -> Any:
        """The difference in microseconds. Without an action to complain of, naive and aware are merely unequal."""
        gap = days * _DAY + self._micros - other._micros
        if self._zone is other._zone:
            return gap
        mine, theirs = self.utcoffset(), other.utcoffset()
        if mine is not None and theirs is not None:
            return gap - mine._micros + theirs._micros
        if mine is not theirs and action:
            raise TypeError(f"can't {action} offset-naive and offset-aware {self._value_type_[9:]}s")
        return gap if mine is theirs else 1

    def _universal_micros(self) -> Any:
        offset = (self.replace(fold=0) if self._fold else self).utcoffset()
        return self._micros if offset is None else self._micros - offset._micros

    def _arguments(self) -> str:
        *clock, zone = self._clock()
        text = ", ".join(map(str, clock[: 4 if clock[3] else 3 if clock[2] else 2]))
        keywords = "" if zone is None else f", tzinfo={zone!r}", ", fold=1" * self._fold
        return text + "".join(keywords[::-1] if isinstance(self, date) else keywords)


class time(_Clock):
    __slots__ = ("_micros", "_zone", "_fold")
    _value_type_ = "datetime.time"

    def __new__(
        cls, hour: Any = 0, minute: Any = 0, second: Any = 0, microsecond: Any = 0, tzinfo: Any = None, *, fold: Any = 0
    ) -> Any:
        return blank(cls)._set_clock(hour, minute, second, microsecond, tzinfo, fold)

    def replace(
        self,
        hour: Any = _SAME,
        minute: Any = _SAME,
        second: Any = _SAME,
        microsecond: Any = _SAME,
        tzinfo: Any = _SAME,
        *,
        fold: Any = _SAME,
    ) -> Any:
        parts = _changed(self._clock(), (hour, minute, second, microsecond, tzinfo))
        return type(self)(*parts, fold=self._fold if fold is _SAME else fold)

    def isoformat(self, timespec: str = "auto") -> str:
        return _clock_text(self._micros, timespec) + _offset_text(self.utcoffset())

    def _minus(self, other: Any, ordering: bool) -> Any:
        return self._gap(other, 0, "compare" if ordering else "") if isinstance(other, time) else None

    def __hash__(self) -> Any:
        return self._universal_micros()

    def __repr__(self) -> str:
        return f"{_name_of(self)}({self._arguments()})"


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
        if abs(micros) >= _SECOND << 63:
            raise OverflowError("timestamp out of range for platform time_t")
        if not 0 < (ordinal := (micros + _EPOCH) // _DAY) <= _LAST_ORDINAL:
            cycles, rest = divmod(ordinal - 1, 146_097)
            raise ValueError(f"year must be in 1..9999, not {400 * cycles + on_day(_Date, rest + 1)._year}")
        made = _moment(cls, micros + _EPOCH, _checked_zone(zone))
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
