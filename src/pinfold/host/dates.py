"""The bridge's rows for `datetime`. They act as in the C locale and in UTC, whatever the host's settings."""

import locale
import re
import warnings
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from pinfold.host.value_types import VALUE_TYPES, Plain, from_plain, to_plain

_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = "January February March April May June July August September October November December".split()
_DIRECTIVE = re.compile(r"%([-_0^#+:]*+)(\d*+)([EO]?)(.?)", re.DOTALL)
_UNSETTLED = re.compile(r"%[^%CdDeFfGgHIjmMnRStTuUVwWyYzZ]")  # what needs more than passing on
_LONGEST_PATTERN = 1000


def _localised(moment: datetime) -> dict[str, str]:
    """What stands for each directive that the C library would look up in the host's settings."""
    day, month, half = _DAYS[moment.weekday()], _MONTHS[moment.month - 1], "AM" if moment.hour < 12 else "PM"
    return {
        "a": day[:3],
        "A": day,
        "b": month[:3],
        "h": month[:3],
        "B": month,
        "p": half,
        "P": half.lower(),
        "c": f"{day[:3]} {month[:3]} {moment.day:2} %H:%M:%S {moment.year}",
        "x": "%m/%d/%y",
        "X": "%H:%M:%S",
        "r": f"%I:%M:%S {half}",
        "s": str((moment.replace(tzinfo=None) - datetime(1970, 1, 1)) // timedelta(seconds=1)),
    }


def strftime(name: str, plain: Plain, pattern: str) -> str:
    value: date | time = from_plain(name, plain)
    if isinstance(value, time):
        moment = datetime.combine(date(1900, 1, 1), value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if not _UNSETTLED.search(pattern):
        return moment.strftime(pattern)
    localised = _localised(moment)

    def settle(directive: re.Match[str]) -> str:
        flags, width, alternative, letter = directive.groups()
        if letter in localised and flags in ("", "-", "^") and not width:
            spelling = localised[letter]
            return re.sub(r"(?<!%)[a-z]", lambda found: found[0].upper(), spelling) if flags == "^" else spelling
        if letter in localised or len(width) > 2 or letter in ("z", "Z") and (flags.strip(":") or width or alternative):
            raise NotImplementedError(f"pinfold does not support the directive {directive[0][:20]}")
        return f"%{flags}{width}{letter}" if letter and letter in "CdeHImMSuUVwWyY" else directive[0]

    return moment.strftime(_DIRECTIVE.sub(settle, pattern))


@lru_cache(64)
def _needs_of(pattern: str) -> tuple[bool, bool, bool]:
    """Whether a format has names of days or months, whether it has the name of a zone, and whether CPython may warn."""
    letters = set(re.findall("%(.)", pattern, re.DOTALL))
    is_usual = letters <= set("aAbBdfHIjmMpSUwWyYzZ%") and not letters.isdisjoint("yY")
    return not letters.isdisjoint("aAbBhpcxXr"), "Z" in letters, not is_usual


def strptime(name: str, text: str, pattern: str) -> Plain:
    if len(pattern) > _LONGEST_PATTERN:
        raise NotImplementedError("pinfold does not support a strptime format of this length")
    has_names, has_zone, may_warn = _needs_of(pattern)
    if has_names and locale.setlocale(locale.LC_TIME).partition(".")[0] not in ("C", "POSIX"):
        raise NotImplementedError("pinfold cannot parse the names in a date while the host has set a locale")
    if has_zone and not re.search("utc|gmt", text, re.IGNORECASE):  # CPython would try the host's zone too.
        raise ValueError(f"time data {text!r} does not match format {pattern!r}")
    cls: Any = VALUE_TYPES[name].host_class
    try:
        if not may_warn:
            return to_plain(name, cls.strptime(text, pattern))
        with warnings.catch_warnings(action="ignore"):
            return to_plain(name, cls.strptime(text, pattern))
    except re.error:
        raise NotImplementedError("a strptime format cannot give the same field twice") from None


def estimate_parsing(name: str, text: str, pattern: str) -> tuple[int, int]:
    """The format is compiled to a regular expression."""
    nanoseconds = 20_000 + 4000 * len(pattern) + 50 * len(text) * (1 + pattern.count("%"))
    return nanoseconds, 1000 * len(pattern) + 32 * len(text)


def construct(name: str, *arguments: Any) -> Plain:
    """For the arguments that a script's class leaves to CPython: floats, and those that deserve its complaint."""
    return to_plain(name, VALUE_TYPES[name].host_class(*arguments))


def from_iso_format(name: str, text: str) -> Plain:
    cls: Any = VALUE_TYPES[name].host_class
    return to_plain(name, cls.fromisoformat(text))


def from_iso_calendar(year: int, week: int, day: int) -> Plain:
    return to_plain("datetime.date", date.fromisocalendar(year, week, day))
