"""Scalars, as the host reads and writes them. A value that does not fit its width is an error, never truncated."""

import numbers
import operator
import struct
from collections.abc import Buffer
from typing import Any

from pinfold.library.pinfold import Byte, fixed_class, raw_for
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.hints import layout_of
from pinfold.values.flat.targets import HOST, Target


def mismatch(layout: flat.Layout, value: object) -> TypeError:
    return TypeError(f"expected {layout}, got {'None' if value is None else type(value).__name__}")


def is_bool(value: object) -> bool:
    return type(value).__name__ == "bool"  # NumPy's has the same name.


def encode(layout: flat.Scalar, value: Any) -> int | float:
    """The number that stands for a value in memory."""
    number = _number(layout, value)
    if number is None:
        raise mismatch(layout, value)
    try:
        struct.pack(f"<{layout.code}", number)
    except struct.error, OverflowError:
        shown = f"{value}" if isinstance(number, float) or number.bit_length() < 200 else "the number"
        raise OverflowError(f"{shown} does not fit {layout} at {8 * layout.size} bits") from None
    return number


def _number(layout: flat.Scalar, value: Any) -> int | float | None:
    is_whole = isinstance(value, numbers.Integral)
    match layout:
        case flat.Bool() if is_bool(value):
            return int(value)
        case flat.Int() if is_whole:
            return operator.index(value)
        case flat.Byte() if is_whole or isinstance(value, Byte):
            return operator.index(value)
        case flat.Float() if isinstance(value, numbers.Real):
            return float(value)
        case flat.Fixed(_, bits):
            is_other_real = isinstance(value, numbers.Real) and not is_whole
            return raw_for(operator.index(value) if is_whole else float(value) if is_other_real else value, bits)
        case flat.Enumeration(is_int=True) if is_whole:
            return int(value) if value in layout.discriminants.values() else None
        case flat.Enumeration() if type(value).__name__ == layout.name:
            return layout.discriminants.get(getattr(value, "name", ""))
    return None


def decode(layout: flat.Scalar, number: Any) -> Any:
    """Raises `ValueError` for a number that no value has, which a device's record may hold."""
    match layout:
        case flat.Byte():
            return Byte(number)
        case flat.Fixed(_, bits):
            return fixed_class(bits).from_raw(number)
        case flat.Bool() if number in (0, 1):
            return bool(number)
        case flat.Enumeration():
            for name, discriminant in layout.discriminants.items():
                if discriminant == number:
                    return layout.make(name)
        case flat.Int() | flat.Float():
            return number
    raise ValueError(f"{number} is not a valid {layout}")


def _scalar_at(buffer: Buffer, offset: int, hint: Any, target: Target) -> flat.Scalar:
    layout = layout_of(hint, target)
    if not isinstance(layout, flat.Scalar) or isinstance(layout, flat.Opaque):
        raise TypeError(f"{layout} is not a scalar")
    if not 0 <= offset <= memoryview(buffer).nbytes - layout.size:
        raise IndexError(f"the buffer has no {layout.size} bytes at offset {offset}")
    return layout


def read_scalar_le(buffer: Buffer, offset: int, hint: Any, target: Target = HOST) -> Any:
    """The bool, `Byte`, int, `Fixed`, float or enum member at an offset. `hint` is its type or its layout."""
    layout = _scalar_at(buffer, offset, hint, target)
    return decode(layout, *struct.unpack_from(f"<{layout.code}", buffer, offset))


def write_scalar_le(buffer: Buffer, offset: int, hint: Any, value: object, target: Target = HOST) -> None:
    layout = _scalar_at(buffer, offset, hint, target)
    struct.pack_into(f"<{layout.code}", buffer, offset, encode(layout, value))
