"""The arithmetic of the calendar, and the plainest parsing, for `library/datetime.py` and its parts."""

from pinfold.dialect.vocabulary import Ptr, box, builtin, inline, text, unbox
from pinfold.runtime import tuples
from pinfold.runtime.arguments import to_clamped_index
from pinfold.runtime.attribute_caches import set_field
from pinfold.runtime.characters import is_digit
from pinfold.runtime.instances import blank_instance
from pinfold.runtime.layouts import Class, Instance, Str
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.number_parsing import peek
from pinfold.runtime.strings import char_at
from pinfold.runtime.words import as_short, box_short, is_short
from pinfold.values.classes import CLASS_TAG_BITS
from pinfold.values.word import NONE, Word

LAST_YEAR = 9999
LAST_ORDINAL = 3_652_059
DIRECTIVES = "YmdHMS"

# The fields of a date, and then those that a datetime adds.
ORDINAL = 0
YEAR = 1
MONTH = 2
DAY = 3
DATE_FIELDS = 4
MICROS = 4
ZONE = 5
FOLD = 6
MOMENT_FIELDS = 7


@inline
def has_fields(cls: Class, count: int) -> bool:
    """Whether it is the class with so many fields among those of `datetime`, rather than a script's subclass."""
    return cls.field_count == count and cls.tag >> CLASS_TAG_BITS > 0


# These two start the year in March, so that the leap day comes last and each five months have 153 days.
@builtin("_native.ordinal_of")
def ordinal_of(year: int, month: int, day: int, /) -> int:
    if month < 3:
        year, month = year - 1, month + 12
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * (month - 3) + 2) // 5 + day - 306


@builtin("_native.on_day")
def on_day(cls: Class, day_number: Word, /) -> Word:
    """A blank instance with its date filled in."""
    return dated(cls, to_clamped_index(day_number))


def dated(cls: Class, ordinal: int) -> Word:
    if not 0 < ordinal <= LAST_ORDINAL:
        raise OverflowError("date value out of range")
    quarters = 4 * (ordinal + 305) + 3
    century = quarters // 146_097
    quarters = quarters % 146_097 | 3
    fifths = quarters % 1461 // 4 * 5 + 2
    year, month = 100 * century + quarters // 1461, fifths // 153 + 3
    return _filled(cls, ordinal, year + int(month > 12), month - 12 if month > 12 else month, fifths % 153 // 5 + 1)


def _filled(cls: Class, ordinal: int, year: int, month: int, day: int) -> Word:
    made = unbox(blank_instance(cls), Instance)
    if has_fields(cls, DATE_FIELDS) or has_fields(cls, MOMENT_FIELDS):
        made.fields[ORDINAL], made.fields[YEAR] = box_short(ordinal), box_short(year)
        made.fields[MONTH], made.fields[DAY] = box_short(month), box_short(day)
        return box(made)
    set_field(made, text("_ordinal"), box_short(ordinal))
    set_field(made, text("_year"), box_short(year))
    set_field(made, text("_month"), box_short(month))
    set_field(made, text("_day"), box_short(day))
    return box(made)


@inline
def _is_within(part: Word, least: int, most: int) -> bool:
    return is_short(part) and least <= as_short(part) <= most


@inline
def _is_date(year: Word, month: Word, day: Word) -> bool:
    if not (_is_within(year, 1, LAST_YEAR) and _is_within(month, 1, 12) and _is_within(day, 1, 31)):
        return False
    y, m, d = as_short(year), as_short(month), as_short(day)
    return d <= 28 or ordinal_of(y, m, d) < ordinal_of(y, m + 1, 1)


@builtin("_native.new_date")
def new_date(cls: Class, year: Word, month: Word, day: Word, /) -> Word:
    """Like `on_day`, or None unless these are plain ints that make a date."""
    if not _is_date(year, month, day):
        return NONE
    y, m, d = as_short(year), as_short(month), as_short(day)
    return _filled(cls, ordinal_of(y, m, d), y, m, d)


@builtin("_native.time_of_day")
def time_of_day(hour: Word, minute: Word, second: Word, micro: Word, /) -> Word:
    """In microseconds, or None unless these are plain ints that make a time."""
    if _is_within(hour, 0, 23) and _is_within(minute, 0, 59) and _is_within(second, 0, 59):
        if _is_within(micro, 0, 999_999):
            seconds = (as_short(hour) * 60 + as_short(minute)) * 60 + as_short(second)
            return box_short(seconds * 1_000_000 + as_short(micro))
    return NONE


@builtin("_native.scan_moment")
def scan_moment(source: Str, pattern: Str, /) -> Word:
    """The six fields of `DIRECTIVES`, or None unless the text has a valid date, with each field at its full width."""
    charge_bulk(pattern.length)
    fields, at, index = tuples.new_tuple(6), 0, 0
    while index < pattern.length:
        if char_at(pattern, index) != ord("%"):
            if peek(source, at) != char_at(pattern, index) or at == source.length:
                return NONE
            at, index = at + 1, index + 1
            continue
        place = _place_of(peek(pattern, index + 1))
        if place < 0 or fields.items[place] != NONE:
            return NONE
        number, width = 0, 2 if place else 4
        for offset in range(width):
            if not is_digit(peek(source, at + offset)):
                return NONE
            number = 10 * number + char_at(source, at + offset) - ord("0")
        fields.items[place], at, index = box_short(number), at + width, index + 2
    return box(fields) if at == source.length and _complete(fields.items) else NONE


@inline
def _place_of(letter: int) -> int:
    for place in range(text(DIRECTIVES).length):
        if text(DIRECTIVES).data[place] == letter:
            return place
    return -1


def _complete(parts: Ptr[Word]) -> bool:
    """Give the time's missing fields their zeros, and say whether all six are valid."""
    for place in range(3, 6):
        parts[place] = box_short(0) if parts[place] == NONE else parts[place]
    return _is_date(parts[0], parts[1], parts[2]) and time_of_day(parts[3], parts[4], parts[5], box_short(0)) != NONE
