"""The functions of `time` that work on a `struct_time`. A script's local time zone is UTC."""

from datetime import UTC, datetime, timedelta
from math import floor
from time import time
from typing import Any

from pinfold.library._datetime_dates import struct_time
from pinfold.library.native import refuse

__all__ = ["asctime", "ctime", "gmtime", "localtime", "mktime", "strftime", "strptime", "struct_time"]


def gmtime(seconds: float | None = None, /) -> Any:
    return datetime.fromtimestamp(floor(time() if seconds is None else seconds), UTC).utctimetuple()


localtime = gmtime


def _moment(parts: Any) -> datetime:
    parts = gmtime() if parts is None else parts
    if not isinstance(parts, tuple) or len(parts) != 9:
        raise TypeError("Tuple or struct_time argument required")
    year, month, day, hours, minutes, seconds = parts[:6]
    first = datetime(year + (month - 1) // 12, (month - 1) % 12 + 1, 1, tzinfo=UTC)
    return first + timedelta(day - 1, seconds, minutes=minutes, hours=hours)


def _consistent_moment(parts: Any, used: int = 8) -> datetime:
    moment = _moment(parts)
    if parts is not None and moment.utctimetuple()[:used] != parts[:used]:
        refuse("pinfold formats only a struct_time whose fields agree with each other")
    return moment


def mktime(parts: Any, /) -> float:
    return _moment(parts).timestamp()


def strftime(format: str, parts: Any = None, /) -> str:
    if "%f" in format or "%Z" in format:
        refuse("pinfold does not support %f or %Z in time.strftime")
    # The last fields of a tuple that was written out are usually zeros, and only some directives read them.
    reads_weekday = any(piece.lstrip("-_0^#EO")[:1] in set("aAcgGjuUVwW+123456789") for piece in format.split("%")[1:])
    return _consistent_moment(parts, 8 if reads_weekday else 6).strftime(format)


def strptime(string: str, format: str = "%a %b %d %H:%M:%S %Y", /) -> Any:
    return datetime.strptime(string, format).replace(tzinfo=None).timetuple()


def asctime(parts: Any = None, /) -> str:
    return _consistent_moment(parts).ctime()


def ctime(seconds: float | None = None, /) -> str:
    return asctime(gmtime(seconds))
