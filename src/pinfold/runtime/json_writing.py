"""Writing JSON, for `library/json.py`."""

from pinfold.dialect.vocabulary import box, builtin, holds, inline, new, paced, text, unbox
from pinfold.runtime import dicts, lists
from pinfold.runtime.calls import call1
from pinfold.runtime.iteration import unpack
from pinfold.runtime.json_reading import ESCAPE_LETTERS, ESCAPED, end_of_plain_text
from pinfold.runtime.layouts import Dict, List, Object, Str
from pinfold.runtime.limits import charge, charge_bulk, enter, leave
from pinfold.runtime.protocol import repr_of
from pinfold.runtime.quoting import BACKSLASH, DELETE, QUOTE, write_hex
from pinfold.runtime.sequences import count_of, is_sequence, items_of
from pinfold.runtime.str_searching import search
from pinfold.runtime.strings import char_at, character
from pinfold.runtime.words import as_float, as_short, class_of, is_int, is_real, is_short, unwrap
from pinfold.runtime.writer import Writer, finish, new_writer, write, write_char, write_decimal, write_part
from pinfold.values.kinds import HeapKind
from pinfold.values.word import FALSE, NONE, TRUE, UNIT, Word


class JsonWriter(Object, kind=HeapKind.CELL):
    sorts: bool
    skips_keys: bool
    only_ascii: bool
    checks_cycles: bool
    allows_nan: bool
    level: int
    out: Writer
    enclosing: List  # the values that are being written
    convert: Word  # makes something that JSON has out of something that it lacks
    list_items: Word  # gives a dict's items, in the order wanted
    indent: Str | None
    item_separator: Str
    key_separator: Str


@builtin("_native.write_json")
def write_json(
    value: Word,
    convert: Word,
    list_items: Word,
    indent: Str | None,
    item_separator: Str,
    key_separator: Str,
    sorts: bool,
    skips_keys: bool,
    only_ascii: bool,
    checks_cycles: bool,
    allows_nan: bool,
    /,
) -> Str:
    out, enclosing = new_writer(), lists.new_list(0)
    job = new(JsonWriter)
    job.out, job.enclosing, job.convert, job.list_items = out, enclosing, convert, list_items
    job.indent, job.item_separator, job.key_separator = indent, item_separator, key_separator
    job.sorts, job.skips_keys, job.only_ascii = sorts, skips_keys, only_ascii
    job.checks_cycles, job.allows_nan = checks_cycles, allows_nan
    _write_value(job, value)
    return finish(out)


def _write_value(job: JsonWriter, value: Word) -> None:
    charge(2)
    plain = unwrap(value)
    if holds(plain, Str):
        _write_string(job, unbox(plain, Str))
    elif is_short(plain):
        write_decimal(job.out, as_short(plain))
    elif plain == NONE or is_real(plain):
        write(job.out, _scalar_text(job, plain))
    else:
        _note_enclosing(job, value)
        enter()
        try:
            if is_sequence(plain):
                _write_array(job, plain)
            elif holds(plain, Dict):
                _write_object(job, value)
            else:
                _write_value(job, call1(job.convert, value))
        finally:
            leave()
        job.enclosing.length -= 1


def _note_enclosing(job: JsonWriter, value: Word) -> None:
    if job.checks_cycles:
        charge_bulk(job.enclosing.length)
        for index in range(job.enclosing.length):
            if job.enclosing.items.words[index] == value:
                raise ValueError("Circular reference detected")
    lists.append(job.enclosing, value)


def _scalar_text(job: JsonWriter, value: Word) -> Str:
    if value in (NONE, TRUE, FALSE):
        return text("null") if value == NONE else text("true") if value == TRUE else text("false")
    if is_int(value) or as_float(value) - as_float(value) == 0.0:
        return repr_of(value)
    if not job.allows_nan:
        raise ValueError(f"Out of range float values are not JSON compliant: {value!r}")
    return text("Infinity") if as_float(value) > 0.0 else text("-Infinity") if as_float(value) < 0.0 else text("NaN")


def _write_string(job: JsonWriter, string: Str) -> None:
    out, start = job.out, 0
    write_char(out, QUOTE)
    while True:
        stop = end_of_plain_text(string, start, job.only_ascii)
        write_part(out, string, start, stop)
        if stop == string.length:
            break
        charge(2)
        _write_escape(out, char_at(string, stop))
        start = stop + 1
    write_char(out, QUOTE)


def _write_escape(out: Writer, char: int) -> None:
    if char >= 0x10000:
        _write_escape(out, 0xD800 + (char - 0x10000 >> 10))
        _write_escape(out, 0xDC00 + (char & 0x3FF))
        return
    place = search(text(ESCAPED), character(char), 0, text(ESCAPED).length) if char < DELETE else -1
    write_char(out, BACKSLASH)
    write_char(out, ord("u") if place < 0 else text(ESCAPE_LETTERS).data[place])
    write_hex(out, char, 4 if place < 0 else 0)


@inline
def _break_line(job: JsonWriter, change: int) -> None:
    job.level += change
    if job.indent:
        _start_line(job.out, job.indent, job.level)


def _start_line(out: Writer, indent: Str, level: int) -> None:
    charge(level)
    write_char(out, ord("\n"))
    for _ in range(level):
        write(out, indent)


@inline
def _separate(job: JsonWriter) -> None:
    write(job.out, job.item_separator)
    _break_line(job, 0)


def _write_array(job: JsonWriter, sequence: Word) -> None:
    write_char(job.out, ord("["))
    if count_of(sequence):
        _break_line(job, 1)
        index = 0
        while index < count_of(sequence):
            item = items_of(sequence)[index]
            if index:
                _separate(job)
            _write_value(job, item)
            index += 1
        _break_line(job, -1)
    write_char(job.out, ord("]"))


def _keys_and_values(job: JsonWriter, value: Word) -> List:
    """Each key and then its value, in a copy that converting cannot change."""
    parts = lists.new_list(2 * unbox(unwrap(value), Dict).length)
    if holds(value, Dict) and not job.sorts:
        table = unbox(value, Dict)
        charge_bulk(table.used)
        for position in paced(range(table.used)):
            if dicts.entry_at(table, position).key != UNIT:
                lists.append(parts, dicts.entry_at(table, position).key)
                lists.append(parts, dicts.entry_at(table, position).value)
        return parts
    items = lists.list_of(call1(job.list_items, value))
    for index in paced(range(items.length)):
        lists.extend(parts, box(unpack(items.items.words[index], 2)))
    return parts


def _write_object(job: JsonWriter, value: Word) -> None:
    parts, is_first = _keys_and_values(job, value), True
    write_char(job.out, ord("{"))
    if parts.length:
        _break_line(job, 1)
        for index in range(0, parts.length, 2):
            charge(1)
            key = unwrap(parts.items.words[index])
            if not (holds(key, Str) or key == NONE or is_real(key)):
                if job.skips_keys:
                    continue
                raise TypeError(
                    f"keys must be str, int, float, bool or None, not {class_of(parts.items.words[index]).error_name}"
                )
            if not is_first:
                _separate(job)
            is_first = False
            _write_string(job, unbox(key, Str) if holds(key, Str) else _scalar_text(job, key))
            write(job.out, job.key_separator)
            _write_value(job, parts.items.words[index + 1])
        _break_line(job, -1)
    write_char(job.out, ord("}"))
