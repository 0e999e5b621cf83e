"""Dates and times as text. Beyond the plainest patterns, that is the host's work: see `host/dates.py`."""

from typing import Any

from pinfold.library._datetime_durations import _HOUR, _MINUTE, _SECOND, _duration, _Ordered
from pinfold.library._datetime_zones import UTC, _text, timezone
from pinfold.library.native import ask_host, ordinal_of, scan_iso, scan_moment

_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = "January February March April May June July August September October November December".split()
_TWO_DIGITS = [f"{number:02}" for number in range(100)]

# Each takes a date and its time of day.
_DIRECTIVES: dict[str, Any] = {
    "Y": lambda day, micros: f"{day._year:04}",
    "y": lambda day, micros: _TWO_DIGITS[day._year % 100],
    "m": lambda day, micros: _TWO_DIGITS[day._month],
    "d": lambda day, micros: _TWO_DIGITS[day._day],
    "j": lambda day, micros: f"{day._ordinal - ordinal_of(day._year, 1, 0):03}",
    "u": lambda day, micros: str((day._ordinal - 1) % 7 + 1),
    "w": lambda day, micros: str(day._ordinal % 7),
    "A": lambda day, micros: _DAYS[(day._ordinal - 1) % 7],
    "a": lambda day, micros: _DAYS[(day._ordinal - 1) % 7][:3],
    "B": lambda day, micros: _MONTHS[day._month - 1],
    "b": lambda day, micros: _MONTHS[day._month - 1][:3],
    "H": lambda day, micros: _TWO_DIGITS[micros // _HOUR],
    "I": lambda day, micros: _TWO_DIGITS[(micros // _HOUR - 1) % 12 + 1],
    "p": lambda day, micros: "AM" if micros < 12 * _HOUR else "PM",
    "M": lambda day, micros: _TWO_DIGITS[micros // _MINUTE % 60],
    "S": lambda day, micros: _TWO_DIGITS[micros // _SECOND % 60],
    "f": lambda day, micros: f"{micros % _SECOND:06}",
}


_zones: dict[str, Any] = {}


def _zone_named(offset: str) -> Any:
    """For text such as `+05:30`, or else None."""
    if offset not in _zones:
        hours, minutes = offset[1:3], offset[4:]
        if not (offset[3] == ":" and hours in _TWO_DIGITS[:24] and minutes in _TWO_DIGITS[:60]):
            return None
        _zones[offset] = timezone(_duration(int(offset[0] + "1") * (int(hours) * _HOUR + int(minutes) * _MINUTE)))
    return _zones[offset]


def _formatted(value: Any, pattern: str) -> str | None:
    """`strftime` for a date and the usual directives. None where the host must do it."""
    if value._value_type_ == "datetime.time":
        return None
    micros = value._micros if value._value_type_ == "datetime.datetime" else 0
    pieces = pattern.split("%")
    for place in range(1, len(pieces)):
        piece = pieces[place]
        if (directive := _DIRECTIVES.get(piece[:1])) is None:
            return None
        pieces[place] = directive(value, micros) + piece[1:]
    return "".join(pieces)


class _Formatted(_Ordered):
    __slots__ = ()
    _value_type_: str
    _plain_: Any
    _from_plain_: Any
    isoformat: Any

    @classmethod
    def _scanned(cls: Any, text: str, pattern: str) -> Any:
        """None where the host must parse it."""
        if cls._value_type_ == "datetime.time" or (parts := scan_moment(text, pattern)) is None:
            return None
        year, month, day, hour, minute, second = parts
        if cls._value_type_ == "datetime.date":
            return cls(year, month, day)
        return cls(year, month, day, hour, minute, second)

    @classmethod
    def fromisoformat(cls, text: Any, /) -> Any:
        if (made := scan_iso(cls, text, UTC)) is not None:
            return made
        text = _text(text, "fromisoformat() argument")
        if len(text) > 16 and text[-6] in "+-" and (zone := _zone_named(text[-6:])) is not None:
            if (made := scan_iso(cls, text[:-6] + "Z", zone)) is not None:
                return made
        return cls._from_plain_(ask_host("datetime.fromisoformat", cls._value_type_, text))

    @classmethod
    def strptime(cls, text: Any, pattern: Any, /) -> Any:
        text, pattern = _text(text, "strptime() argument 1"), _text(pattern, "strptime() argument 2")
        if (made := cls._scanned(text, pattern)) is not None:
            return made
        return cls._from_plain_(ask_host("datetime.strptime", cls._value_type_, text, pattern))

    def strftime(self: Any, format: Any) -> Any:
        pattern, value = _text(format, "strftime() argument 1"), self
        if (plain := _formatted(self, pattern)) is not None:
            return plain
        zone = getattr(value, "_zone", None)
        if zone is not None and not isinstance(zone, timezone):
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
