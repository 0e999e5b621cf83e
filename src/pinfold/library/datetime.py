"""`datetime`. Parsing, `strftime` and the wording of complaints are the host's: see `host/dates.py`.

A date is its ordinal, kept beside its year, month and day. A time of day and a duration are counts of microseconds.
A script's local time zone is UTC.
"""

from collections import namedtuple
from math import floor, modf
from operator import index
from time import time_ns
from typing import Any

from pinfold.library.native import ask_host, blank, unwrap

MINYEAR = 1
MAXYEAR = 9999

_SECOND = 1_000_000
_MINUTE = 60_000_000
_HOUR = 3_600_000_000
_DAY = 86_400_000_000
_MOST_DAYS = 999_999_999
_LAST_ORDINAL = 3_652_059
_EPOCH = 719_163 * 86_400_000_000
_MONTH_LENGTHS = (0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_ISO_LENGTHS = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}
_SAME: Any = object()


# These two start the year in March, so that the leap day comes last and each five months have 153 days.
def _ordinal_of(year: int, month: int, day: int) -> int:
    if month < 3:
        year, month = year - 1, month + 12
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * (month - 3) + 2) // 5 + day - 306


def _on_day(cls: Any, ordinal: int) -> Any:
    """A blank instance with its date filled in."""
    if not 0 < ordinal <= _LAST_ORDINAL:
        raise OverflowError("date value out of range")
    quarters = 4 * (ordinal + 305) + 3
    century = quarters // 146_097
    quarters = quarters % 146_097 | 3
    fifths = quarters % 1461 // 4 * 5 + 2
    year, month = 100 * century + quarters // 1461, fifths // 153 + 3
    made = blank(cls)
    made._ordinal = ordinal
    made._year = year + 1 if month > 12 else year
    made._month = month - 12 if month > 12 else month
    made._day = fifths % 153 // 5 + 1
    return made


def _moment(cls: Any, micros: int, zone: Any) -> Any:
    """A datetime, from the microseconds since ordinal zero. A subclass is made by calling it."""
    made = _on_day(datetime, micros // _DAY)
    made._micros, made._zone, made._fold = micros % _DAY, zone, 0
    return made if cls is datetime else cls.combine(made, made.timetz())


def _duration(micros: int) -> Any:
    days = micros // _DAY
    if not -_MOST_DAYS <= days <= _MOST_DAYS:
        ask_host("datetime.construct", "datetime.timedelta", days)
    made = blank(timedelta)
    made._micros = micros
    return made


def _nearest(dividend: int, divisor: int) -> int:
    quotient, remainder = divmod(dividend, divisor)
    excess = abs(2 * remainder) - abs(divisor)
    return quotient + (excess > 0 or excess == 0 and quotient & 1)


def _text(value: Any, function: str) -> Any:
    if not isinstance(value, str):
        raise TypeError(f"{function} must be str, not {type(value).__name__}")
    return unwrap(value)


def _name_of(value: Any) -> str:
    cls = type(value)
    return f"datetime.{cls.__name__}" if cls.__module__ == "datetime" else cls.__name__


def _clock_text(micros: int, timespec: str = "auto") -> str:
    length = (15 if micros % _SECOND else 8) if timespec == "auto" else _ISO_LENGTHS.get(timespec)
    if length is None:
        raise ValueError("Unknown timespec value")
    return f"{micros // _HOUR:02}:{micros // _MINUTE % 60:02}:{micros // _SECOND % 60:02}.{micros % _SECOND:06}"[
        :length
    ]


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


class _Ordered:
    """`_minus` gives a number with the sign of the difference, or None for a value of another kind."""

    __slots__ = ()
    _minus: Any

    def __eq__(self, other: Any) -> Any:
        return NotImplemented if (gap := self._minus(other, False)) is None else gap == 0

    def __lt__(self, other: Any) -> Any:
        return NotImplemented if (gap := self._minus(other, True)) is None else gap < 0

    def __le__(self, other: Any) -> Any:
        return NotImplemented if (gap := self._minus(other, True)) is None else gap <= 0

    def __gt__(self, other: Any) -> Any:
        return NotImplemented if (gap := self._minus(other, True)) is None else gap > 0

    def __ge__(self, other: Any) -> Any:
        return NotImplemented if (gap := self._minus(other, True)) is None else gap >= 0


class timedelta(_Ordered):
    __slots__ = ("_micros",)
    _value_type_ = "datetime.timedelta"
    _micros: int

    def __new__(
        cls,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> Any:
        parts = days, seconds, microseconds, milliseconds, minutes, hours, weeks
        for part in parts:
            if type(part) is not int:
                return cls._from_parts(parts)
        seconds += 60 * (minutes + 60 * (hours + 24 * (days + 7 * weeks)))
        made = _duration(seconds * _SECOND + milliseconds * 1000 + microseconds)
        if cls is not timedelta:
            micros, made = made._micros, blank(cls)
            made._micros = micros
        return made

    @classmethod
    def _from_parts(cls, parts: Any) -> Any:
        for name, part in zip("days seconds microseconds milliseconds minutes hours weeks".split(), parts, strict=True):
            if not isinstance(part, (int, float)):
                raise TypeError(f"unsupported type for timedelta {name} component: {_name_of(part)}")
        return timedelta.__new__(cls, *ask_host("datetime.construct", "datetime.timedelta", *map(unwrap, parts)))

    def _plain_(self) -> Any:
        return self.days, self.seconds, self.microseconds

    @classmethod
    def _from_plain_(cls, plain: Any) -> Any:
        return cls(*plain)

    days: Any = property(lambda self: self._micros // _DAY)
    seconds: Any = property(lambda self: self._micros % _DAY // _SECOND)
    microseconds: Any = property(lambda self: self._micros % _SECOND)

    def total_seconds(self) -> float:
        return self._micros / _SECOND

    def _minus(self, other: Any, ordering: bool) -> Any:
        return self._micros - other._micros if isinstance(other, timedelta) else None

    def __hash__(self) -> int:
        return hash(self._plain_())

    def __bool__(self) -> bool:
        return self._micros != 0

    def __add__(self, other: Any) -> Any:
        return _duration(self._micros + other._micros) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return _duration(self._micros - other._micros) if isinstance(other, timedelta) else NotImplemented

    def __neg__(self) -> Any:
        return _duration(-self._micros)

    def __pos__(self) -> Any:
        return _duration(self._micros)

    def __abs__(self) -> Any:
        return _duration(abs(self._micros))

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, float):
            above, below = other.as_integer_ratio()
            return _duration(_nearest(self._micros * above, below))
        return _duration(self._micros * other) if isinstance(other, int) else NotImplemented

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, (int, float)):
            above, below = other.as_integer_ratio()
            return _duration(_nearest(self._micros * below, above))
        return self._micros / other._micros if isinstance(other, timedelta) else NotImplemented

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, int):
            return _duration(self._micros // other)
        return self._micros // other._micros if isinstance(other, timedelta) else NotImplemented

    def __mod__(self, other: Any) -> Any:
        return _duration(self._micros % other._micros) if isinstance(other, timedelta) else NotImplemented

    def __divmod__(self, other: Any) -> Any:
        return (self // other, self % other) if isinstance(other, timedelta) else NotImplemented

    def __repr__(self) -> str:
        parts = [f"{name}={part}" for name in ("days", "seconds", "microseconds") if (part := getattr(self, name))]
        return f"{_name_of(self)}({', '.join(parts) or 0})"

    def __str__(self) -> str:
        days, clock = self.days, _clock_text(self._micros % _DAY).removeprefix("0")
        return f"{days} day{'' if abs(days) == 1 else 's'}, {clock}" if days else clock


class tzinfo:
    __slots__ = ()

    def utcoffset(self, dt: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, dt: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def tzname(self, dt: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def fromutc(self, dt: Any, /) -> Any:
        if not isinstance(dt, datetime):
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
        if dt is not None and not isinstance(dt, datetime):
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


class _Formatted(_Ordered):
    __slots__ = ()
    _value_type_: str
    _plain_: Any
    _from_plain_: Any
    isoformat: Any

    @classmethod
    def fromisoformat(cls, text: Any, /) -> Any:
        if not isinstance(text, str):
            raise TypeError("fromisoformat: argument must be str")
        return cls._from_plain_(ask_host("datetime.fromisoformat", cls._value_type_, unwrap(text)))

    @classmethod
    def strptime(cls, text: Any, pattern: Any, /) -> Any:
        text, pattern = _text(text, "strptime() argument 1"), _text(pattern, "strptime() argument 2")
        return cls._from_plain_(ask_host("datetime.strptime", cls._value_type_, text, pattern))

    def strftime(self, format: Any) -> Any:
        pattern, value = _text(format, "strftime() argument 1"), self
        if isinstance(value, _Clock) and not isinstance(value._zone, timezone) and value._zone is not None:
            offset = value.utcoffset() if "z" in pattern or "%Z" in pattern else None
            name = value.tzname() if "%Z" in pattern else None
            value = value.replace(tzinfo=None if offset is None else timezone(offset, name or ""))
        return ask_host("datetime.strftime", self._value_type_, value._plain_(), pattern)

    def __replace__(self: Any, /, **changes: Any) -> Any:
        return self.replace(**changes)

    def __format__(self, spec: str) -> Any:
        return self.strftime(spec) if spec else str(self)

    def __str__(self) -> Any:
        return self.isoformat()


class IsoCalendarDate(namedtuple("IsoCalendarDate", "year week weekday")):
    __slots__ = ()

    def __repr__(self) -> str:
        return "datetime." + super().__repr__()


class struct_time(namedtuple("struct_time", "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst")):
    __slots__ = ()
    __module__ = "time"
    tm_zone = tm_gmtoff = None

    def __repr__(self) -> str:
        return "time." + super().__repr__()


class date(_Formatted):
    __slots__ = ("_ordinal", "_year", "_month", "_day")
    _value_type_ = "datetime.date"
    _ordinal: int
    _year: int
    _month: int
    _day: int

    def __new__(cls, year: Any, month: Any, day: Any) -> Any:
        if not (type(year) is int and type(month) is int and type(day) is int):
            year, month, day = int(index(year)), int(index(month)), int(index(day))
        if not (0 < year <= MAXYEAR and 0 < month <= 12 and 0 < day <= _MONTH_LENGTHS[month]):
            ask_host("datetime.construct", "datetime.date", year, month, day)  # Only a leap day passes.
        made = blank(cls)
        made._ordinal, made._year, made._month, made._day = _ordinal_of(year, month, day), year, month, day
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
            raise ValueError("ordinal must be >= 1" if ordinal < 1 else "year 10000 is out of range")
        return cls(*_on_day(date, ordinal)._plain_())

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
        thursday = _on_day(date, self._ordinal + 4 - weekday)
        return IsoCalendarDate(
            thursday._year, (thursday._ordinal - _ordinal_of(thursday._year, 1, 1)) // 7 + 1, weekday
        )

    def timetuple(self) -> Any:
        return self._time_tuple(0, 0, 0, -1)

    def _time_tuple(self, hour: int, minute: int, second: int, saving: int) -> Any:
        in_year = self._ordinal - _ordinal_of(self._year, 1, 0)
        return struct_time(self._year, self._month, self._day, hour, minute, second, self.weekday(), in_year, saving)

    def replace(self, year: Any = _SAME, month: Any = _SAME, day: Any = _SAME) -> Any:
        return type(self)(*_changed((self._year, self._month, self._day), (year, month, day)))

    def isoformat(self) -> str:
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
        made = _on_day(date, self._ordinal + days)
        return made if type(self) is date else type(self)(*made._plain_())

    def __add__(self, other: Any) -> Any:
        return self._shifted(other._micros // _DAY) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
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
        if not (type(hour) is type(minute) is type(second) is type(micro) is type(fold) is int):
            hour, minute, second, micro, fold = [int(index(part)) for part in (hour, minute, second, micro, fold)]
        if not (0 <= hour < 24 and 0 <= minute < 60 and 0 <= second < 60 and 0 <= micro < _SECOND):
            ask_host("datetime.construct", "datetime.time", hour, minute, second, micro)
        if not 0 <= fold <= 1:
            raise ValueError(f"fold must be either 0 or 1, not {fold}")
        self._micros = ((hour * 60 + minute) * 60 + second) * _SECOND + micro  # type: ignore[misc]
        self._zone, self._fold = _checked_zone(zone), fold  # type: ignore[misc]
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
        return _Date.__new__(cls, year, month, day)._set_clock(hour, minute, second, microsecond, tzinfo, fold)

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
            raise ValueError(f"year must be in 1..9999, not {400 * cycles + _on_day(_Date, rest + 1)._year}")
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
        return _on_day(_Date, self._ordinal)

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

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        if not isinstance(sep, str) or len(sep) != 1:
            raise TypeError(f"isoformat() argument 1 must be a unicode character, not {type(sep).__name__}")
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

    def _later(self, micros: int) -> Any:
        micros += self._micros
        if type(self) is not datetime:
            return _moment(type(self), self._ordinal * _DAY + micros, self._zone)
        made = _on_day(datetime, self._ordinal + micros // _DAY)
        made._micros, made._zone, made._fold = micros % _DAY, self._zone, 0
        return made

    def __add__(self, other: Any) -> Any:
        return self._later(other._micros) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, datetime):
            return _duration(self._gap(other, self._ordinal - other._ordinal, "subtract"))
        return self._later(-other._micros) if isinstance(other, timedelta) else NotImplemented

    def __repr__(self) -> str:
        return f"{_name_of(self)}({self._year}, {self._month}, {self._day}, {self._arguments()})"

    def __str__(self) -> str:
        return self.isoformat(" ")


# `datetime` has methods and parameters with these classes' names.
_Date, _Time = date, time

UTC: Any = blank(timezone)
UTC._offset, UTC._name = _duration(0), None


def _set_range(cls: Any, least: Any, most: Any, resolution: Any) -> None:
    cls.min, cls.max, cls.resolution = least, most, _duration(resolution)


_set_range(timedelta, _duration(-_MOST_DAYS * _DAY), _duration((_MOST_DAYS + 1) * _DAY - 1), 1)
_set_range(date, date(1, 1, 1), date(MAXYEAR, 12, 31), _DAY)
_set_range(time, time(), time(23, 59, 59, 999_999), 1)
_set_range(datetime, datetime(1, 1, 1), datetime(MAXYEAR, 12, 31, 23, 59, 59, 999_999), 1)
_zones: Any = timezone
_zones.utc, _zones.min, _zones.max = UTC, timezone(_duration(_MINUTE - _DAY)), timezone(_duration(_DAY - _MINUTE))

__all__ = ["MAXYEAR", "MINYEAR", "UTC", "date", "datetime", "time", "timedelta", "timezone", "tzinfo"]
