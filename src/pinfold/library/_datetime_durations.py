"""`timedelta`, which is a count of microseconds, and what all the classes of `datetime` share."""

from typing import Any

from pinfold.library.native import MomentMethods, add_durations, ask_host, blank, new_duration, unwrap

_SECOND = 1_000_000
_MINUTE = 60_000_000
_HOUR = 3_600_000_000
_DAY = 86_400_000_000
_YEAR = 31_536_000_000_000
_MOST_DAYS = 999_999_999
_ISO_LENGTHS = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}


def _duration(micros: int) -> Any:
    if not -_YEAR < micros < _YEAR and not -_MOST_DAYS <= micros // _DAY <= _MOST_DAYS:
        ask_host("datetime.construct", "datetime.timedelta", micros // _DAY)
    made = blank(timedelta)
    made._micros = micros
    return made


def _nearest(dividend: int, divisor: int) -> int:
    quotient, remainder = divmod(dividend, divisor)
    excess = abs(2 * remainder) - abs(divisor)
    return quotient + (excess > 0 or excess == 0 and quotient & 1)


def _name_of(value: Any) -> str:
    cls = type(value)
    return f"datetime.{cls.__name__}" if cls.__module__ == "datetime" else cls.__name__


def _clock_text(micros: int, timespec: str = "auto") -> str:
    length = (15 if micros % _SECOND else 8) if timespec == "auto" else _ISO_LENGTHS.get(timespec)
    if length is None:
        raise ValueError("Unknown timespec value")
    text = f"{micros // _HOUR:02}:{micros // _MINUTE % 60:02}:{micros // _SECOND % 60:02}.{micros % _SECOND:06}"
    return text[:length]


class _Ordered:
    """`_minus` gives a number with the sign of the difference, or None for a value of another kind."""

    __slots__ = ()
    _minus: Any

    __eq__, __lt__, __le__ = MomentMethods.__eq__, MomentMethods.__lt__, MomentMethods.__le__
    __gt__, __ge__ = MomentMethods.__gt__, MomentMethods.__ge__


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
        if (made := new_duration(cls, days, seconds, microseconds, milliseconds, minutes, hours, weeks)) is not None:
            return made
        if not (type(days) is type(seconds) is type(minutes) is type(hours) is type(weeks) is int) or not (
            type(microseconds) is type(milliseconds) is int
        ):
            return cls._from_parts((days, seconds, microseconds, milliseconds, minutes, hours, weeks))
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
        if (made := add_durations(self, other, 1)) is not None:
            return made
        return _duration(self._micros + other._micros) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        if (made := add_durations(self, other, -1)) is not None:
            return made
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
