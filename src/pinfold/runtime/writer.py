"""Building a string piece by piece."""

from pinfold.dialect.vocabulary import U8, inline, likely, new, paced, scratch, ult, unlikely
from pinfold.runtime.int_text import put_decimal
from pinfold.runtime.layouts import Object, Str
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.sequences import repeated_length
from pinfold.runtime.str_chunks import BRIEF, digit_count, eight_digits, last_digits, put_brief, put_eight
from pinfold.runtime.strings import char_at, copy_chars, new_string, put_char
from pinfold.values.kinds import HeapKind

FIRST_CAPACITY = 72


class Writer(Object, kind=HeapKind.CELL):
    """The first `length` characters of `draft` are written. It becomes wide with the first wide character."""

    ascii: bool
    length: int
    draft: Str


def new_writer() -> Writer:
    draft = new_string(FIRST_CAPACITY, False, False)
    writer = new(Writer)
    writer.ascii, writer.draft = True, draft
    return writer


@inline
def make_room(writer: Writer, count: int, wide: bool) -> None:
    if unlikely(writer.length + count > writer.draft.length or wide and not writer.draft.wide):
        _grow(writer, count, wide)


def _grow(writer: Writer, count: int, wide: bool) -> None:
    draft = new_string(max(writer.length + count, 2 * writer.length), wide | writer.draft.wide, False)
    copy_chars(draft, 0, writer.draft, 0, writer.length)
    writer.draft = draft


@inline
def write_char(writer: Writer, char: int) -> None:
    make_room(writer, 1, char > 255)
    put_char(writer.draft, writer.length, char)
    writer.length += 1
    writer.ascii &= char < 128


def write_repeated(writer: Writer, char: int, count: int) -> None:
    if count > 0:
        charge_bulk(repeated_length(1, count))
        make_room(writer, count, char > 255)
        for _ in paced(range(count)):
            write_char(writer, char)


@inline
def _has_room_for_chunks(writer: Writer, count: int) -> bool:
    return (writer.length + count + 8 <= writer.draft.length) & (not writer.draft.wide)


def write_decimal(writer: Writer, value: int) -> None:
    if likely(ult(value, 10**8) and _has_room_for_chunks(writer, 0)):
        digits = eight_digits(value)
        put_eight(writer.draft.data, writer.length, last_digits(digits, digit_count(digits)))
        writer.length += digit_count(digits)
        return
    end = scratch(U8, 24) + 24
    if value < 0:
        write_char(writer, ord("-"))
    for place in range(-put_decimal(end, abs(value), 1), 0):
        write_char(writer, end[place])


def write(writer: Writer, string: Str) -> None:
    _write_part(writer, string, 0, string.length)


def write_part(writer: Writer, string: Str, start: int, stop: int) -> None:
    _write_part(writer, string, start, stop)


@inline
def _write_part(writer: Writer, string: Str, start: int, stop: int) -> None:
    count = stop - start
    charge_bulk(count)
    if likely(ult(count - 1, BRIEF) & _has_room_for_chunks(writer, count) & (not string.wide)):
        put_brief(writer.draft.data + writer.length, string.data, stop, count)
        writer.length += count
        writer.ascii &= string.ascii
    elif count:
        _write_long_part(writer, string, start, stop)


def _write_long_part(writer: Writer, string: Str, start: int, stop: int) -> None:
    if string.wide:
        for index in paced(range(start, stop)):
            write_char(writer, char_at(string, index))
        return
    make_room(writer, stop - start, False)
    copy_chars(writer.draft, writer.length, string, start, stop - start)
    writer.length += stop - start
    writer.ascii &= string.ascii


def finish(writer: Writer) -> Str:
    string = new_string(writer.length, writer.draft.wide, writer.ascii)
    copy_chars(string, 0, writer.draft, 0, writer.length)
    return string
