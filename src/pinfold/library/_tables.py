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
    from decimal import Decimal

    return Decimal._from_plain_((int(units < 0), abs(units), -scale))  # type: ignore[attr-defined]
