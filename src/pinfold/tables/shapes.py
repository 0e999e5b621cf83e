"""The type of a result's column.

It starts as the function's return annotation says, or else as nothing, and widens to hold each result in the order
of the rows. A result that would change a value already in the column is its own row's error.
"""

from functools import lru_cache
from typing import Any, NamedTuple

lazy import pyarrow as pa

from pinfold.values.columns import FLOAT_INT_DIGITS, ColumnKind

DEEPEST = 16  # levels of lists and structs, in a result or in a table
MOST_FIELDS = 500  # in a whole result

_NARROW_DIGITS, _WIDE_DIGITS = 38, 76
_SIMPLE_TYPES = {
    ColumnKind.NULL: "null",
    ColumnKind.BOOL: "bool",
    ColumnKind.INT: "int64",
    ColumnKind.FLOAT: "float64",
    ColumnKind.STR: "string",
    ColumnKind.BYTES: "binary",
    ColumnKind.DATE: "date32",
    ColumnKind.TIME: "time64[us]",
    ColumnKind.DURATION: "duration[us]",
    ColumnKind.NAIVE_TIMESTAMP: "timestamp[us]",
}


class Misfit(Exception):
    """No column can hold both a value and those before it."""


class Shape(NamedTuple):
    kind: ColumnKind = ColumnKind.NULL
    is_declared: bool = False
    whole: int = 0  # the digits of an int, or of a decimal before its point
    scale: int = 0
    parts: tuple[Shape, ...] = ()  # a list's items, or a struct's fields
    names: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    @property
    def width(self) -> int:
        """The bytes that native code writes for each item."""
        if self.kind is not ColumnKind.DECIMAL:
            return 8
        return 16 if self.whole + self.scale <= _NARROW_DIGITS else 32


@lru_cache(256)
def arrow_type(shape: Shape) -> Any:
    match shape.kind:
        case ColumnKind.DECIMAL if shape.width == 16:
            return pa.decimal128(_NARROW_DIGITS, shape.scale)
        case ColumnKind.DECIMAL:
            return pa.decimal256(_WIDE_DIGITS, shape.scale)
        case ColumnKind.AWARE_TIMESTAMP:
            return pa.timestamp("us", "UTC")
        case ColumnKind.LIST:
            return pa.list_(arrow_type(shape.parts[0]))
        case ColumnKind.STRUCT:
            return pa.struct(zip(shape.names, map(arrow_type, shape.parts), strict=True))
    return pa.type_for_alias(_SIMPLE_TYPES[shape.kind])


def widened(shape: Shape, path: tuple[int, ...], value: Shape) -> Shape:
    """The shape, with room for a value in the part at the end of the path."""
    if len(path) > DEEPEST:
        raise Misfit(f"the result nests more than {DEEPEST} levels deep")
    wider = _widened_at(shape, path, value)
    if wider.size > MOST_FIELDS:
        raise Misfit(f"the results have more than {MOST_FIELDS:,} fields between them")
    return wider


def _widened_at(shape: Shape, path: tuple[int, ...], value: Shape) -> Shape:
    if not path:
        return _joined(shape, value)
    parts = list(shape.parts)
    try:
        parts[path[0]] = _widened_at(parts[path[0]], path[1:], value)
    except Misfit as misfit:
        raise Misfit(f"in {f'the field {shape.names[path[0]]!r}' if shape.names else 'a list'}, {misfit}") from None
    return shape._replace(parts=tuple(parts))


def _joined(old: Shape, value: Shape) -> Shape:
    """A struct's `value` has only the field that is new, if any."""
    match old.kind, value.kind:
        case ColumnKind.NULL, ColumnKind.LIST:
            return Shape(ColumnKind.LIST, parts=(Shape(),))
        case ColumnKind.NULL | ColumnKind.STRUCT, ColumnKind.STRUCT:
            names = old.names + value.names
            if not all(name.isprintable() and name not in old.names for name in value.names):
                raise Misfit("the names of a result's fields must be printable, and differ")
            return Shape(ColumnKind.STRUCT, parts=old.parts + (Shape(),) * len(value.names), names=names)
        case ColumnKind.INT, ColumnKind.FLOAT if not old.is_declared:
            if old.whole > FLOAT_INT_DIGITS:
                raise Misfit("the result is a float, and a column of floats would round the ints before it")
            return value
        case ColumnKind.NULL | ColumnKind.INT | ColumnKind.DECIMAL, ColumnKind.DECIMAL if not old.is_declared:
            whole, scale = max(old.whole, value.whole), max(old.scale, value.scale)
            if whole + scale > _WIDE_DIGITS:
                raise Misfit(f"the results need more than the {_WIDE_DIGITS} digits that a column of decimals has")
            return Shape(ColumnKind.DECIMAL, whole=whole, scale=scale)
        case (ColumnKind.NULL, _) | (ColumnKind.INT, ColumnKind.INT):
            return value
    origin = "the return annotation" if old.is_declared else "an earlier result"
    raise Misfit(f"a result of type {_spelling(value)} does not fit the column of {_spelling(old)} set by {origin}")


def _spelling(shape: Shape) -> str:
    return shape.kind.name.lower().replace("_", " ")
