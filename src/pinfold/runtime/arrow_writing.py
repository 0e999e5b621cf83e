"""Writing a script's value into a column, exactly or not at all.

A write gives null, or else the value's `Misfit`, from which the host may make a wider column. A value that no
column could hold raises. Reading a value's fields may run script code, so nothing about it is assumed to last.
"""

from pinfold.dialect.vocabulary import Exact, bits, box, holds, inline, likely, move_bytes, text, unbox, words
from pinfold.runtime import dicts, floats, ints, tuples
from pinfold.runtime.arguments import to_exact
from pinfold.runtime.arrow_columns import Column, claim_text, mark_valid, write_null
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.calls import call0
from pinfold.runtime.classes import lookup
from pinfold.runtime.decimal_rounding import count_digits
from pinfold.runtime.encodings import encode
from pinfold.runtime.layouts import Bytes, Dict, Instance, List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.str_chunks import copy_chunks, last_chunk
from pinfold.runtime.strings import char_at, equal, is_ascii
from pinfold.runtime.words import as_short, class_of, is_int, is_short, unwrap
from pinfold.values.columns import (
    ANY_INT_DIGITS,
    DAY_MICROSECONDS,
    EPOCH_ORDINAL,
    FLOAT_INT_DIGITS,
    SMALL_INT_DIGITS,
    ColumnKind,
)
from pinfold.values.word import NONE, TAG_BOOL, TRUE, Word, has_tag, is_number

# What the host's `Job.widen` takes. It has five items for each column that is too narrow: see `_misfit`.
type Misfit = Tuple

LAST_ORDINAL = 3_652_059
LONGEST_MISFIT = 5000


def _misfit(column: Column, kind: int, whole: int = 0, scale: int = 0, name: Word = NONE) -> Misfit:
    return tuples.from_words(words(box(bits(column)), box(kind), box(whole), box(scale), name), 5)


def _both(first: Misfit | None, second: Misfit | None) -> Misfit | None:
    """Each visit to the host lays all the columns out again, so a struct's fields make their visit together."""
    if first is None or second is None or first.length > LONGEST_MISFIT:
        return first if first else second
    return unbox(tuples.concatenate(first, box(second)), Tuple)


def write(column: Column, at: int, value: Word) -> Misfit | None:
    if value == NONE:
        write_null(column, at)
        return None
    mark_valid(column, at)
    if holds(value, Str):
        return _write_string(column, at, unbox(value, Str))
    if is_number(value):
        return _write_plain(column, at, ColumnKind.FLOAT, bits(value))
    if has_tag(value, TAG_BOOL) and not (column.is_declared and column.kind in (ColumnKind.INT, ColumnKind.FLOAT)):
        return _write_plain(column, at, ColumnKind.BOOL, int(value == TRUE))
    if is_int(value):
        return _write_int(column, at, ints.from_word(value))
    if holds(value, Bytes):
        return _write_bytes(column, at, ColumnKind.BYTES, unbox(value, Bytes))
    if holds(value, List) or holds(value, Tuple):
        return _write_list(column, at, unbox(value, Tuple) if holds(value, Tuple) else tuples.tuple_of(value))
    if holds(value, Dict):
        return _write_dict(column, at, unbox(value, Dict))
    return _write_instance(column, at, value)


@inline
def _write_plain(column: Column, at: int, kind: int, raw: int) -> Misfit | None:
    if column.kind != kind:
        return _misfit(column, kind)
    column.values[at] = raw
    return None


def _in_64_bits(value: Exact) -> int:
    if not ints.equal(ints.from_int(ints.low_bits(value)), value):
        raise OverflowError("the result does not fit a column of 64-bit ints")
    return ints.low_bits(value)


@inline
def int_digits(value: int) -> int:
    if -1_000_000_000 < value < 1_000_000_000:
        return SMALL_INT_DIGITS
    return FLOAT_INT_DIGITS if -(1 << 53) <= value <= 1 << 53 else ANY_INT_DIGITS


def _write_int(column: Column, at: int, value: Exact) -> Misfit | None:
    if column.kind == ColumnKind.DECIMAL:
        return _write_decimal(column, at, value, 0)
    if column.kind == ColumnKind.FLOAT:
        rounded = ints.to_float(value)
        if not ints.equal(floats.to_int(rounded), value):
            raise ValueError("the result is an int that a column of floats would round")
        return _write_plain(column, at, ColumnKind.FLOAT, bits(rounded))
    raw = _in_64_bits(value)
    if column.kind != ColumnKind.INT or int_digits(raw) > column.whole:
        return _misfit(column, ColumnKind.INT, int_digits(raw))
    return _write_plain(column, at, ColumnKind.INT, raw)


def _write_decimal(column: Column, at: int, units: Exact, exponent: int) -> Misfit | None:
    magnitude = ints.negate(units) if ints.is_negative(units) else units
    is_zero = ints.equal(units, ints.small(0))
    whole, scale = 0 if is_zero else max(count_digits(magnitude) + exponent, 0), max(-exponent, 0)
    if column.kind != ColumnKind.DECIMAL or whole > column.whole or scale > column.scale:
        return _misfit(column, ColumnKind.DECIMAL, whole, scale)
    if exponent + column.scale and not is_zero:
        units = ints.multiply(units, ints.power(ints.small(10), ints.small(exponent + column.scale)))
    limbs = column.width >> 3
    for limb in range(limbs):
        column.values[at * limbs + limb] = ints.low_bits(units)
        units = ints.shift_right(units, ints.small(64))
    return None


@inline
def _write_string(column: Column, at: int, string: Str) -> Misfit | None:
    if column.kind != ColumnKind.STR:
        return _misfit(column, ColumnKind.STR)
    if not likely(string.ascii or is_ascii(string)):
        return _write_bytes(column, at, ColumnKind.STR, encode(string, None, None))
    write_ascii(column, at, string)
    return None


@inline
def write_ascii(column: Column, at: int, string: Str) -> None:
    charge_bulk(string.length)
    copy_chunks(claim_text(column, at, string.length), string.data, max(last_chunk(string.length), 0))


def _write_bytes(column: Column, at: int, kind: int, data: Bytes) -> Misfit | None:
    if column.kind != kind:
        return _misfit(column, kind)
    charge_bulk(data.length)
    move_bytes(claim_text(column, at, data.length), data.data, data.length)
    return None


def _write_list(column: Column, at: int, items: Tuple) -> Misfit | None:
    if column.kind != ColumnKind.LIST:
        return _misfit(column, ColumnKind.LIST)
    start = column.values[at]
    for index in range(items.length):
        charge(1)
        misfit = write(column.children[0], start + index, items.items[index])
        if misfit:
            return misfit
    column.values[at + 1] = start + items.length
    return None


@inline
def _is_named(field: Column, name: Str) -> bool:
    if field.name_length != name.length:
        return False
    for index in range(name.length):
        if field.name[index] != char_at(name, index):
            return False
    return True


def _write_field(column: Column, at: int, number: int, name: Word, value: Word) -> Misfit | None:
    """Fields mostly come in the column's own order, so the search starts where this one would then be."""
    if not holds(unwrap(name), Str):
        raise TypeError(f"a dict becomes a struct, so its keys must be str, not {class_of(name).error_name}")
    for _ in range(column.child_count):
        charge(1)
        field = column.children[number if number < column.child_count else 0]
        number = number + 1 if number < column.child_count else 1
        if _is_named(field, unbox(unwrap(name), Str)):
            return write(field, at, value)
    return _misfit(column, ColumnKind.STRUCT, 0, 0, unwrap(name))


def _open_struct(column: Column, at: int) -> None:
    """The fields that the value turns out to lack stay null."""
    charge(column.child_count)
    for number in range(column.child_count):
        write_null(column.children[number], at)


def _write_dict(column: Column, at: int, table: Dict) -> Misfit | None:
    if column.kind != ColumnKind.STRUCT:
        return _misfit(column, ColumnKind.STRUCT)
    _open_struct(column, at)
    misfit: Misfit | None = None
    position, number = dicts.next_position(table, 0), 0
    while position >= 0:
        charge(1)
        entry = dicts.entry_at(table, position)
        misfit = _both(misfit, _write_field(column, at, number, entry.key, entry.value))
        position, number = dicts.next_position(table, position + 1), number + 1
    return misfit


def _write_record(column: Column, at: int, record: Word, fields: Tuple) -> Misfit | None:
    """Each of the fields is a name, or a dataclass's row that starts with one."""
    if column.kind != ColumnKind.STRUCT:
        return _misfit(column, ColumnKind.STRUCT)
    _open_struct(column, at)
    misfit: Misfit | None = None
    for number in range(fields.length):
        charge(1)
        name = fields.items[number]
        name = tuples.get_item(unbox(name, Tuple), 0) if holds(name, Tuple) else name
        if holds(name, Str):
            misfit = _both(misfit, _write_field(column, at, number, name, get_attribute(record, unbox(name, Str))))
    return misfit


def _write_instance(column: Column, at: int, value: Word) -> Misfit | None:
    cls = class_of(value)
    fields = lookup(cls, text("__item_names__") if cls.wraps else text("__record__"))
    if holds(value, Instance) and holds(fields, Tuple):
        return _write_record(column, at, value, unbox(fields, Tuple))
    if unwrap(value) != value:
        return write(column, at, unwrap(value))
    value_type = lookup(cls, text("_value_type_"))
    name = unbox(value_type, Str) if holds(value_type, Str) else text("")
    if equal(name, text("decimal.Decimal")):
        exponent = get_attribute(value, text("_exponent"))
        if not is_short(exponent):
            raise ValueError("a column of decimals can hold only finite numbers")
        return _write_decimal(column, at, _part(value, text("_units")), as_short(exponent))
    if equal(name, text("datetime.date")):
        return _write_plain(column, at, ColumnKind.DATE, _days(value))
    if equal(name, text("datetime.timedelta")):
        return _write_plain(column, at, ColumnKind.DURATION, _micros(value))
    if equal(name, text("datetime.time")) and get_attribute(value, text("_zone")) == NONE:
        return _write_plain(column, at, ColumnKind.TIME, _micros(value) % DAY_MICROSECONDS)
    if not equal(name, text("datetime.datetime")):
        raise TypeError(f"a column cannot hold this '{cls.name}' object")
    micros, offset = _days(value) * DAY_MICROSECONDS + _micros(value), call0(get_attribute(value, text("utcoffset")))
    if offset == NONE:
        return _write_plain(column, at, ColumnKind.NAIVE_TIMESTAMP, micros)
    return _write_plain(column, at, ColumnKind.AWARE_TIMESTAMP, micros - _micros(offset))


def _part(value: Word, name: Str) -> Exact:
    return to_exact(get_attribute(value, name))


def _micros(value: Word) -> int:
    return _in_64_bits(_part(value, text("_micros")))


def _days(value: Word) -> int:
    ordinal = ints.clamp(_part(value, text("_ordinal")))
    if not 0 < ordinal <= LAST_ORDINAL:
        raise OverflowError("date value out of range")
    return ordinal - EPOCH_ORDINAL
