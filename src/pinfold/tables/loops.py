"""Writes the loop over a table's rows, as Python that is compiled with the script.

Each column is read by a builtin of `runtime/arrow_reading.py` whose result has a known type, so the function is
specialised for the schema. It is called in two places: with types that leave out None for a row that has no null,
and with types that include it for any other.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from keyword import iskeyword
from typing import Any
lazy from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

lazy import pyarrow as pa

from pinfold.errors import TableError
from pinfold.syntax.outline import RowLoop
from pinfold.tables.binding import Binding
from pinfold.tables.shapes import DEEPEST
from pinfold.tables.signatures import Signature

ENTRY = "<rows>"

_TEMPLATE = """
{constants}
def rows(address):
    job = _native.open_batch(address)
    table = _native.batch_table(job)
    {addresses}
    has_nulls = {has_nulls}
    while True:
        try:
            for row in builtins.range(_native.batch_row(job), _native.batch_end(job)):
                if not has_nulls or {is_complete}:
                    _native.put_result(job, row, {complete_call})
                else:
                    _native.put_result(job, row, {partial_call})
            {cleanups}
            return
        except builtins.Exception:
            if not _native.skip_row(job):
                raise
"""

_OFFSET_SIZES = {"": 4, "large": 8, "view": 16}
_TO_MICROSECONDS = {"s": "{} * 1000000", "ms": "{} * 1000", "us": "{}", "ns": "_table_times.whole_micros({})"}

# The kinds of column that an annotation accepts, as an exported function's would their values.
_ACCEPTED = {
    "bool": ("boolean",),
    "int": ("boolean", "integer"),
    "float": ("boolean", "integer", "floating"),
    "str": ("string", "large_string", "string_view"),
    "bytes": ("binary", "large_binary", "binary_view", "fixed_size_binary"),
    "decimal.Decimal": ("decimal",),
    "datetime.date": ("date", "timestamp"),
    "datetime.datetime": ("timestamp",),
}


class _Unsupported(Exception):
    pass


def row_loop(signature: Signature, binding: Binding, schema: Any) -> RowLoop:
    """`schema` has just the binding's columns. Raises `TableError` if one of them has the wrong type."""
    for parameter in signature.parameters:
        if parameter.name in (*binding.positional, *binding.keywords):
            _check_annotation(parameter.name, parameter.declared, schema.field(parameter.name).type)
    text = _loop_text(binding, signature.attributes, tuple((field.name, field.type) for field in schema))
    return RowLoop(text, signature.name, signature.line, binding.row if binding.is_scattered else None)


def _check_annotation(name: str, declared: str | None, ty: Any) -> None:
    ty = ty.value_type if pa.types.is_dictionary(ty) else ty
    tests = (getattr(pa.types, f"is_{kind}") for kind in ("null", *_ACCEPTED.get(declared or "", ())))
    if declared in _ACCEPTED and not any(test(ty) for test in tests):
        raise TableError(f"the parameter {name!r} is annotated as {declared}, but its column has the type {ty}")


@lru_cache(64)
def _loop_text(binding: Binding, attributes: frozenset[str] | None, columns: tuple[tuple[str, Any], ...]) -> str:
    writer = _Writer(attributes)
    values, optional, arrays = {}, {}, []
    for number, (name, ty) in enumerate(columns):
        array = writer.address(f"_native.arrow_child(table, {number})")
        try:
            values[name] = writer.value(ty, array, "row", 0)
        except _Unsupported as reason:
            raise TableError(f"the column {name!r} has the type {ty}, and {reason}") from None
        optional[name] = _or_none(values[name], array, "row")
        arrays += [array] * (not pa.types.is_null(ty))

    def call(read: dict[str, str]) -> str:
        arguments = [read[name] for name in (*(binding.row or ()) * binding.is_scattered, *binding.positional)]
        if binding.row is not None and not binding.is_scattered:
            arguments.insert(0, writer.record((name, read[name]) for name in binding.row))
        arguments += [_keyword(name, read[name]) for name in binding.keywords]
        return f"FUNCTION({', '.join(arguments)})"

    return _TEMPLATE.format(
        complete_call=call(values),
        partial_call=call(optional),
        is_complete=" and ".join(f"_native.arrow_is_valid({array}, row)" for array in arrays) or "True",
        has_nulls=" or ".join(f"_native.arrow_has_nulls({array})" for array in arrays) or "False",
        cleanups="; ".join(f"_table_times.forget({zone})" for zone in writer.zones),
        addresses="; ".join(f"{name} = {text}" for text, name in writer.addresses.items()),
        constants="\n".join(f"{name} = {text}" for text, name in writer.constants.items()),
    )


def _keyword(name: str, value: str) -> str:
    can_be_spelt = name.isascii() and name.isidentifier() and not iskeyword(name) and name != "__debug__"
    return f"{name}={value}" if can_be_spelt else f"**{{{name!r}: {value}}}"


def _or_none(value: str, array: str, index: str) -> str:
    return value if value == "None" else f"({value} if _native.arrow_is_valid({array}, {index}) else None)"


class _Writer:
    """Gives the expression that reads an item of an array. Both `array` and `index` are expressions too."""

    def __init__(self, attributes: frozenset[str] | None) -> None:
        self._attributes = attributes
        self._numbers = count()
        self.addresses: dict[str, str] = {}  # what is worked out once for a batch, and the variable that holds it
        self.constants: dict[str, str] = {}  # the same, once for an instance
        self.zones: list[str] = []

    def address(self, text: str) -> str:
        return self.addresses.setdefault(text, f"a{len(self.addresses)}")

    def _constant(self, text: str) -> str:
        return self.constants.setdefault(text, f"c{len(self.constants)}")

    def record(self, fields: Iterable[tuple[str, str]]) -> str:
        """A plain dict, unless the script might read one of its fields as an attribute."""
        values = dict(fields)
        text = "{" + ", ".join(f"{name!r}: {value}" for name, value in values.items()) + "}"
        offered = (name for name in values if name.isidentifier() and not name.startswith("__"))
        names = tuple(name for name in offered if self._is_attribute(name))
        return f"{self._constant(f'_tables.record_class({names!r})')}({text})" if names else text

    def _is_attribute(self, name: str) -> bool:
        return self._attributes is None or name in self._attributes

    def _item(self, builtin: str, array: str, index: str, size: int, buffer: int = 1) -> str:
        items = self.address(f"_native.arrow_items({array}, {buffer}, {size})")
        return f"_native.arrow_{builtin}({items}, {index}{f', {size}' * (not builtin.endswith('64'))})"

    def _signed(self, ty: Any, array: str, index: str) -> str:
        return self._item("int64" if ty.byte_width == 8 else "signed", array, index, ty.byte_width)

    def _part(self, ty: Any, array: str, index: str, depth: int) -> str:
        if depth >= DEEPEST:
            raise _Unsupported(f"it nests more than {DEEPEST} levels deep")
        array = self.address(array)
        return _or_none(self.value(ty, array, index, depth + 1), array, index)

    def value(self, ty: Any, array: str, index: str, depth: int) -> str:
        """For an item that is not null."""
        types = pa.types
        if types.is_null(ty):
            return "None"
        if types.is_boolean(ty):
            return f"_native.arrow_bit({array}, 1, {index})"
        if types.is_signed_integer(ty):
            return self._signed(ty, array, index)
        if types.is_unsigned_integer(ty):
            return self._item("uint64" if ty.byte_width == 8 else "unsigned", array, index, ty.byte_width)
        if types.is_floating(ty):
            return self._item("float", array, index, ty.byte_width)
        if found := re.fullmatch(r"(?:(large)_)?(string|binary)(?:_(view))?", str(ty)):
            size = _OFFSET_SIZES[found[1] or found[3] or ""]
            return f"_native.arrow_{'string' if found[2] == 'string' else 'bytes'}({array}, {index}, {size})"
        if types.is_fixed_size_binary(ty):
            return self._item("fixed_bytes", array, index, ty.byte_width)
        if types.is_decimal(ty):
            return f"_tables.decimal({self._item('units', array, index, ty.byte_width)}, {ty.scale})"
        if types.is_temporal(ty) and not types.is_interval(ty):
            return self._time(ty, self._signed(ty, array, index))
        if types.is_dictionary(ty):
            place = self._item("place", array, index, ty.index_type.byte_width)
            return self._part(ty.value_type, f"_native.arrow_dictionary({array})", place, depth)
        if types.is_struct(ty):
            if len(set(ty.names)) < ty.num_fields:
                raise _Unsupported("two of its fields have one name")
            return self.record(zip(ty.names, self._fields(ty, array, index, depth), strict=True))
        return self._list(ty, array, index, depth)

    def _fields(self, ty: Any, array: str, index: str, depth: int) -> list[str]:
        place = f"{index} + {self.address(f'_native.arrow_offset({array})')}"
        children = (f"_native.arrow_child({array}, {number})" for number in range(ty.num_fields))
        return [self._part(field.type, child, place, depth) for field, child in zip(ty, children, strict=True)]

    def _list(self, ty: Any, array: str, index: str, depth: int) -> str:
        types = pa.types
        size = 8 if types.is_large_list(ty) or types.is_large_list_view(ty) else 4
        if types.is_list(ty) or types.is_large_list(ty) or types.is_map(ty):
            start, end = (self._item("place", array, at, size) for at in (index, f"{index} + 1"))
        elif types.is_list_view(ty) or types.is_large_list_view(ty):
            start = self._item("place", array, index, size)
            end = f"{start} + {self._item('place', array, index, size, buffer=2)}"
        elif types.is_fixed_size_list(ty):
            start = f"({index} + {self.address(f'_native.arrow_offset({array})')}) * {ty.list_size}"
            end = f"{start} + {ty.list_size}"
        else:
            raise _Unsupported(f"a script cannot read {ty}")
        at, child = f"i{next(self._numbers)}", f"_native.arrow_child({array}, 0)"
        if types.is_map(ty):
            item = f"({', '.join(self._fields(ty.field(0).type, self.address(child), at, depth))})"
        else:
            item = self._part(ty.value_type, child, at, depth)
        return f"[{item} for {at} in builtins.range({start}, {end})]"

    def _time(self, ty: Any, number: str) -> str:
        if pa.types.is_date(ty):
            return f"_table_times.day({number}{' // 86400000' * pa.types.is_date64(ty)})"
        micros = _TO_MICROSECONDS[ty.unit].format(number)
        if pa.types.is_timestamp(ty):
            self.zones += [self._constant(_zone(ty.tz))] if ty.tz else []
            return f"_table_times.moment({micros}, {self.zones[-1] if ty.tz else None})"
        return f"_table_times.{'clock' if pa.types.is_time(ty) else 'duration'}({micros})"


def _zone(name: str) -> str:
    if name in ("UTC", "Etc/UTC"):
        return "_table_times.fixed_zone(0)"
    if found := re.fullmatch(r"([-+])([01]\d|2[0-3]):?([0-5]\d)", name):
        return f"_table_times.fixed_zone({found[1]}{3600 * int(found[2]) + 60 * int(found[3])})"
    try:
        return f"_table_times.ZoneInfo({ZoneInfo(name).key!r})"
    except ZoneInfoNotFoundError, ValueError:
        raise _Unsupported("this machine does not know its time zone") from None
