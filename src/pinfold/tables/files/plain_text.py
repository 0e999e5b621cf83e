"""Typed values as the text of CSV and JSON."""

import base64
import json
from datetime import date, time, timedelta
from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from pinfold.errors import TableError

_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def _plain(value: object) -> object:
    """For what JSON has no type for. A decimal becomes a string, so that no reader rounds it."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, timedelta):
        return value.total_seconds()
    return value.isoformat() if isinstance(value, date | time) else str(value)


to_json = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def _python_values(column: Any) -> list[Any]:
    if pa.types.is_duration(column.type):  # Some are too long or too fine for a `timedelta`.
        per_second = _PER_SECOND[column.type.unit]
        return [count if count is None else count / per_second for count in column.cast(pa.int64()).to_pylist()]
    try:
        return list(column.to_pylist())
    except ValueError, OverflowError:
        raise _no_text(column) from None


def _spelt(column: Any) -> Any:
    """pyarrow writes a placeholder for a time that it cannot spell, which would lose the value."""
    text = column.cast(pa.string())
    if pa.types.is_temporal(column.type) and pc.starts_with(text, "<").true_count:
        raise _no_text(column)
    return text


def _no_text(column: Any) -> TableError:
    return TableError(f"a column of {column.type} has a time that is too far or too fine for text; write Parquet")


def values_of(column: Any) -> list[Any]:
    """Nanoseconds are beyond Python's times, so pyarrow spells those."""
    is_fine = getattr(column.type, "unit", None) == "ns" and not pa.types.is_duration(column.type)
    return _python_values(_spelt(column) if is_fine else column)


def as_text(column: Any) -> Any:
    """A float keeps its point, so that it reads back as one."""
    ty, types = column.type, pa.types
    if types.is_dictionary(ty):
        return as_text(column.cast(ty.value_type))
    if types.is_floating(ty):
        text = column.cast(pa.string())
        is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(text, "-"))
        return pc.binary_join_element_wise(text, pc.if_else(is_whole, ".0", ""), "")
    if types.is_decimal(ty) and ty.scale > 6:  # pyarrow would give the small ones an exponent.
        return pa.array([value if value is None else f"{value:f}" for value in column.to_pylist()], pa.string())
    if types.is_nested(ty) or types.is_duration(ty) or "binary" in str(ty) or isinstance(ty, pa.BaseExtensionType):
        spell = to_json if types.is_nested(ty) else lambda value: str(_plain(value))
        return pa.array([value if value is None else spell(value) for value in _python_values(column)], pa.string())
    return _spelt(column)
