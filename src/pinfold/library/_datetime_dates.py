"""`date`, which is its ordinal, kept beside its year, month and day."""

from collections import namedtuple
from math import floor
from operator import index
from time import time_ns
from typing import Any

from pinfold.library._datetime_durations import (
    _DAY,
    _SECOND,
    _duration,
    _name_of,
    timedelta,
)
from pinfold.library._datetime_text import _Formatted
from pinfold.library._datetime_zones import (
    _SAME,
    _is_moment,
)
from pinfold.library.native import (
    MomentMethods,
    ask_host,
    duration_between,
    iso_text,
    new_date,
    on_day,
    ordinal_of,
    refuse,
    shift_moment,
    wrap,
)

_LAST_ORDINAL = 3_652_059
_EPOCH = 719_163 * 86_400_000_000


def _from_epoch(micros: int) -> int:
    """The microseconds since ordinal zero, from those since 1970."""
    if abs(micros) >= _SECOND << 63:
        raise OverflowError("timestamp out of range for platform time_t")
    if not 0 < (ordinal := (micros + _EPOCH) // _DAY) <= _LAST_ORDINAL:
        cycles, rest = divmod(ordinal - 1, 146_097)
        raise ValueError(f"year must be in 1..9999, not {400 * cycles + on_day(date, rest + 1)._year}")
    return micros + _EPOCH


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
        seconds = floor(timestamp) if isinstance(timestamp, float) else index(timestamp)
        return cls(*on_day(date, _from_epoch(seconds * _SECOND) // _DAY)._plain_())

    @classmethod
    def fromordinal(cls, ordinal: Any, /) -> Any:
        ordinal = ordinal if type(ordinal) is int else index(ordinal)
        if not 0 < ordinal <= _LAST_ORDINAL:
            raise ValueError("ordinal must be >= 1" if ordinal < 1 else "year must be in 1..9999, not 10000")
        made = on_day(date, ordinal)
        return made if cls is date else cls(*made._plain_())

    @classmethod
    def fromisocalendar(cls, year: Any, week: Any, day: Any) -> Any:
        return cls(*ask_host("datetime.fromisocalendar", index(year), index(week), index(day)))

    year: Any = property(lambda self: self._year)
    month: Any = property(lambda self: self._month)
    day: Any = property(lambda self: self._day)

    def toordinal(self) -> int:
        return self._ordinal

    _day_number = toordinal

    def weekday(self) -> int:
        return (self._ordinal - 1) % 7

    def isoweekday(self) -> int:
        return (self._ordinal - 1) % 7 + 1

    def isocalendar(self) -> Any:
        """A week belongs to the year of its Thursday."""
        weekday = (self._ordinal - 1) % 7 + 1
        thursday = on_day(date, self._ordinal + 4 - weekday)
        week = (thursday._ordinal - ordinal_of(thursday._year, 1, 1)) // 7 + 1
        return wrap(IsoCalendarDate, (thursday._year, week, weekday))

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
        if type(self) is date and (text := iso_text(self, "T")):
            return text
        return f"{self._year:04}-{self._month:02}-{self._day:02}"

    def ctime(self) -> Any:
        return date.strftime(self, f"%a %b {self._day:2} %H:%M:%S {self._year:04}")

    def _minus(self, other: Any, ordering: bool) -> Any:
        if type(other) is date or isinstance(other, date) and not _is_moment(other):
            return self._ordinal - other._ordinal
        return None

    __hash__ = MomentMethods.__hash__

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


__all__ = ["date"]
