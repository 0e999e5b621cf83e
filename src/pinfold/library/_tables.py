"""The values that the row loops of `Program.map` make of Arrow's. See `tables/loops.py`."""

from typing import Any


def record_class(names: tuple[str, ...]) -> Any:
    """A dict that also gives these of its items as attributes."""

    class Row(dict[str, Any]):
        __slots__ = ()

    for name in names:
        setattr(Row, name, property(lambda self, name=name: self[name]))  # type: ignore[misc]
    return Row


def decimal(units: int, scale: int) -> Any:
    from decimal import _make  # type: ignore[attr-defined]

    return _make(1 if units < 0 else 0, units, -scale)
