"""The dates, times and zones that the row loops of `Program.map` make of Arrow's. See `tables/loops.py`."""

from datetime import _moment, date, datetime, time, timezone, tzinfo  # type: ignore[attr-defined]
from typing import Any

from pinfold.library._datetime_dates import _EPOCH
from pinfold.library._datetime_durations import _DAY, _SECOND, _duration
from pinfold.library.native import ask_host, on_day


def whole_micros(nanoseconds: int) -> int:
    if nanoseconds % 1000:
        raise ValueError("this time has nanoseconds, which Python's times cannot hold; cast its column to microseconds")
    return nanoseconds // 1000


def day(days: int) -> Any:
    return on_day(date, days + _EPOCH // _DAY)


def clock(micros: int) -> Any:
    seconds = micros // _SECOND
    return time(seconds // 3600, seconds // 60 % 60, seconds % 60, micros % _SECOND)


def duration(micros: int) -> Any:
    return _duration(micros)


def moment(micros: int, zone: Any) -> Any:
    if type(zone) is timezone:
        return _moment(datetime, micros + _EPOCH + zone._offset._micros, zone)  # type: ignore[attr-defined]
    universal = _moment(datetime, micros + _EPOCH, zone)
    return universal if zone is None else zone.fromutc(universal)


def fixed_zone(seconds: int) -> Any:
    return timezone(_duration(seconds * _SECOND))


class ZoneInfo(tzinfo):
    """A named zone, which acts as `zoneinfo`'s does. The host tells it of each year's changes of offset."""

    def __init__(self, key: str) -> None:
        self.key = key
        self._years: Any = None

    def __str__(self) -> str:
        return self.key

    def __repr__(self) -> str:
        return f"zoneinfo.ZoneInfo(key={self.key!r})"

    def _period(self, dt: Any, is_universal: bool) -> Any:
        """See `host/zones.py`."""
        self._years = self._years or {}
        if dt.year not in self._years:
            self._years[dt.year] = ask_host("zone.periods", self.key, dt.year)
        micros = dt._ordinal * _DAY + dt._micros
        for period in reversed(self._years[dt.year]):
            start, offset, earlier = period[:3]
            if micros >= start + (0 if is_universal else min(offset, earlier) if dt.fold else max(offset, earlier)):
                return period

    def fromutc(self, dt: Any, /) -> Any:
        if not isinstance(dt, datetime) or dt.tzinfo is not self:
            return super().fromutc(dt)  # It raises.
        start, offset, earlier = self._period(dt, True)[:3]
        micros = dt._ordinal * _DAY + dt._micros  # type: ignore[attr-defined]
        local = _moment(type(dt), micros + offset, self)
        local._fold = int(micros - start < earlier - offset)
        return local

    def utcoffset(self, dt: Any, /) -> Any:
        return None if dt is None else _duration(self._period(dt, False)[1])

    def dst(self, dt: Any, /) -> Any:
        return None if dt is None else _duration(self._period(dt, False)[3])

    def tzname(self, dt: Any, /) -> Any:
        return None if dt is None else self._period(dt, False)[4]


def forget(zone: Any) -> None:
    """A batch ends with this, since a cache that grew would count as a change of the script's state."""
    if type(zone) is ZoneInfo:
        zone._years = None
