"""`time`, and what it shares with `datetime`. A time of day is a count of microseconds."""

from operator import index
from typing import Any

from pinfold.library._datetime_dates import date
from pinfold.library._datetime_durations import (
    _DAY,
    _HOUR,
    _MINUTE,
    _SECOND,
    _clock_text,
    _name_of,
)
from pinfold.library._datetime_text import _Formatted
from pinfold.library._datetime_zones import _SAME, _checked_offset, _checked_zone, _offset_text, timezone
from pinfold.library.native import (
    ask_host,
    blank,
    time_of_day,
)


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
