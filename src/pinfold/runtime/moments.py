"""The commonest operations on dates and times, for `library/datetime.py` and its parts.

Each takes only instances of the library's own classes, which are told apart by their numbers of fields. For anything
else it gives None, and the library's general code takes over. A script can reach the fields, so they are checked.
"""

from pinfold.dialect.vocabulary import U8, Ptr, box, builtin, holds, inline, unbox
from pinfold.runtime import calendars
from pinfold.runtime.calendars import (
    DATE_FIELDS,
    DAY,
    FOLD,
    MICROS,
    MOMENT_FIELDS,
    MONTH,
    ORDINAL,
    YEAR,
    ZONE,
    has_fields,
)
from pinfold.runtime.characters import is_digit
from pinfold.runtime.instances import blank_instance
from pinfold.runtime.layouts import Class, Instance, Str
from pinfold.runtime.number_parsing import peek
from pinfold.runtime.strings import new_string
from pinfold.runtime.words import as_short, box_short, is_short
from pinfold.values.word import NONE, Word

SECOND = 1_000_000
WHOLE_DAY = 86_400 * SECOND
DURATION_FIELDS = 1


@inline
def is_plain(value: Word, field_count: int) -> bool:
    """Whether it is of the class with so many fields, and its first is an int."""
    if not (holds(value, Instance) and has_fields(unbox(value, Instance).cls, field_count)):
        return False
    fields = unbox(value, Instance).fields
    return is_short(fields[0]) and (field_count != MOMENT_FIELDS or is_short(fields[MICROS]))


@inline
def field(value: Word, index: int) -> int:
    return as_short(unbox(value, Instance).fields[index])


@inline
def are_alike(a: Word, b: Word, field_count: int) -> bool:
    if not (is_plain(a, field_count) and is_plain(b, field_count)):
        return False
    first, second = unbox(a, Instance), unbox(b, Instance)
    return first.cls is second.cls and (field_count != MOMENT_FIELDS or first.fields[ZONE] == second.fields[ZONE])


@builtin("_native.duration_between")
def duration_between(a: Word, b: Word, timedelta: Class, /) -> Word:
    has_clock = are_alike(a, b, MOMENT_FIELDS)
    if not (has_clock or are_alike(a, b, DATE_FIELDS)) or not has_fields(timedelta, DURATION_FIELDS):
        return NONE
    days = field(a, ORDINAL) - field(b, ORDINAL)
    return _duration(timedelta, days * WHOLE_DAY + (field(a, MICROS) - field(b, MICROS) if has_clock else 0))


@builtin("_native.new_duration")
def new_duration(
    cls: Class, days: Word, seconds: Word, micros: Word, millis: Word, minutes: Word, hours: Word, weeks: Word, /
) -> Word:
    """For ints that are small enough for no sum of them to be out of range."""
    is_short_time = _is_modest(days, 19) and _is_modest(weeks, 16) and _is_modest(hours, 24) and _is_modest(minutes, 30)
    if not (is_short_time and _is_modest(seconds, 36) and _is_modest(millis, 46) and _is_modest(micros, 46)):
        return NONE
    if not has_fields(cls, DURATION_FIELDS):
        return NONE
    whole = as_short(minutes) + 60 * (as_short(hours) + 24 * (as_short(days) + 7 * as_short(weeks)))
    return _duration(cls, (60 * whole + as_short(seconds)) * SECOND + 1000 * as_short(millis) + as_short(micros))


@inline
def _is_modest(part: Word, bits: int) -> bool:
    return is_short(part) and abs(as_short(part)) < 1 << bits


@builtin("_native.add_durations")
def add_durations(a: Word, b: Word, sign: int, /) -> Word:
    if not are_alike(a, b, DURATION_FIELDS):
        return NONE
    return _duration(unbox(a, Instance).cls, field(a, 0) + sign * field(b, 0))


@inline
def _duration(cls: Class, micros: int) -> Word:
    boxed = box(micros)
    made = blank_instance(cls)
    unbox(made, Instance).fields[0] = boxed
    return made


@inline
def _with_clock(made: Word, micros: Word, zone: Word) -> Word:
    fields = unbox(made, Instance).fields
    fields[MICROS], fields[ZONE], fields[FOLD] = micros, zone, box_short(0)
    return made


@builtin("_native.shift_moment")
def shifted(start: Word, duration: Word, sign: int, timedelta: Class, /) -> Word:
    if not is_plain(duration, DURATION_FIELDS) or unbox(duration, Instance).cls is not timedelta:
        return NONE
    if is_plain(start, DATE_FIELDS):
        ordinal = field(start, ORDINAL) + sign * (field(duration, 0) // WHOLE_DAY)
        return calendars.dated(unbox(start, Instance).cls, ordinal)
    if not is_plain(start, MOMENT_FIELDS):
        return NONE
    micros = field(start, MICROS) + sign * field(duration, 0)
    made = calendars.dated(unbox(start, Instance).cls, field(start, ORDINAL) + micros // WHOLE_DAY)
    return _with_clock(made, box_short(micros % WHOLE_DAY), unbox(start, Instance).fields[ZONE])


@builtin("_native.new_moment")
def new_moment(cls: Class, year: Word, month: Word, day: Word, micros: Word, zone: Word, /) -> Word:
    """`micros` is what `time_of_day` gave."""
    made = calendars.new_date(cls, year, month, day) if micros != NONE and has_fields(cls, MOMENT_FIELDS) else NONE
    return made if made == NONE else _with_clock(made, micros, zone)


@inline
def _or_else(given: Word, absent: Word, old: int) -> Word:
    return box_short(old) if given == absent else given


@builtin("_native.replace_parts")
def replace_parts(
    old: Word, absent: Word, year: Word, month: Word, day: Word, hour: Word, minute: Word, second: Word, micro: Word, /
) -> Word:
    if not is_plain(old, MOMENT_FIELDS):
        return NONE
    fields, seconds = unbox(old, Instance).fields, field(old, MICROS) // SECOND
    hour, minute = _or_else(hour, absent, seconds // 3600), _or_else(minute, absent, seconds // 60 % 60)
    second, micro = _or_else(second, absent, seconds % 60), _or_else(micro, absent, field(old, MICROS) % SECOND)
    year, month = fields[YEAR] if year == absent else year, fields[MONTH] if month == absent else month
    day, micros = fields[DAY] if day == absent else day, calendars.time_of_day(hour, minute, second, micro)
    return new_moment(unbox(old, Instance).cls, year, month, day, micros, fields[ZONE])


@inline
def _put(data: Ptr[U8], before: int, mark: int, number: int, width: int) -> None:
    """A mark at one place, and then the last digits of a number."""
    data[before] = mark
    for place in reversed(range(width)):
        data[before + 1 + place], number = ord("0") + number % 10, number // 10


@builtin("_native.iso_text")
def iso_text(value: Word, separator: Word, /) -> Word:
    """A date, or a datetime without its zone."""
    has_clock = is_plain(value, MOMENT_FIELDS)
    if not (has_clock or is_plain(value, DATE_FIELDS)) or not holds(separator, Str):
        return NONE
    fields = unbox(value, Instance).fields
    if not (is_short(fields[YEAR]) and is_short(fields[MONTH]) and is_short(fields[DAY])):
        return NONE
    mark, micros = peek(unbox(separator, Str), 0), field(value, MICROS) if has_clock else 0
    if unbox(separator, Str).length != 1 or mark > 127:
        return NONE
    made = new_string((26 if micros % SECOND else 19) if has_clock else 10, False, True)
    _put(made.data, 0, ord("0") + field(value, YEAR) // 1000 % 10, field(value, YEAR), 3)
    _put(made.data, 4, ord("-"), field(value, MONTH), 2)
    _put(made.data, 7, ord("-"), field(value, DAY), 2)
    if has_clock:
        _put(made.data, 10, mark, micros // (3600 * SECOND), 2)
        _put(made.data, 13, ord(":"), micros // (60 * SECOND) % 60, 2)
        _put(made.data, 16, ord(":"), micros // SECOND % 60, 2)
        if micros % SECOND:
            _put(made.data, 19, ord("."), micros, 6)
    return box(made)


@inline
def _digits(source: Str, start: int, count: int) -> Word:
    number = 0
    for index in range(start, start + count):
        if not is_digit(peek(source, index)):
            return NONE
        number = 10 * number + peek(source, index) - ord("0")
    return box_short(number)


@inline
def _after(source: Str, at: int, mark: int) -> Word:
    """The two digits that follow a mark."""
    return _digits(source, at + 1, 2) if peek(source, at) == mark else NONE


@builtin("_native.scan_iso")
def scan_iso(cls: Class, value: Word, utc: Word, /) -> Word:
    """`fromisoformat`, for the usual spellings with no offset but `Z`."""
    if not holds(value, Str):
        return NONE
    source = unbox(value, Str)
    year, month, day = _digits(source, 0, 4), _after(source, 4, ord("-")), _after(source, 7, ord("-"))
    if has_fields(cls, DATE_FIELDS):
        return calendars.new_date(cls, year, month, day) if source.length == 10 else NONE
    if source.length == 10:
        return new_moment(cls, year, month, day, box_short(0), NONE)
    is_universal = peek(source, source.length - 1) == ord("Z") if source.length else False
    length = source.length - int(is_universal)
    if length not in (16, 19, 23, 26) or peek(source, 10) not in (ord("T"), ord(" ")):
        return NONE
    second, fraction = _after(source, 16, ord(":")) if length > 16 else box_short(0), box_short(0)
    if length > 19:
        fraction = _digits(source, 20, length - 20) if peek(source, 19) == ord(".") else NONE
        fraction = box_short(1000 * as_short(fraction)) if length == 23 and fraction != NONE else fraction
    micros = calendars.time_of_day(_digits(source, 11, 2), _after(source, 13, ord(":")), second, fraction)
    return new_moment(cls, year, month, day, micros, utc if is_universal else NONE)
