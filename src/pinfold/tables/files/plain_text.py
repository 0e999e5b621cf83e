"""Typed values as the text of CSV and JSON."""

import base64
import json
from datetime import date, time, timedelta
from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.compute as pc


def _plain(value: object) -> object:
    """For what JSON has no type for. A decimal becomes a string, so that no reader rounds it."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, timedelta):
        return value.total_seconds()
    return value.isoformat() if isinstance(value, date | time) else str(value)


to_json = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def values_of(column: Any) -> list[Any]:
    """Nanoseconds are beyond Python's times, so pyarrow spells those."""
    is_fine = getattr(column.type, "unit", None) == "ns" and not pa.types.is_duration(column.type)
    return list((column.cast(pa.string()) if is_fine else column).to_pylist())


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
        return pa.array([value if value is None else spell(value) for value in column.to_pylist()], pa.string())
    return column.cast(pa.string())
