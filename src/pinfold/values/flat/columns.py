"""Packing many values of one type a column at a time, so that the loops are CPython's own and not ours."""

import struct
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from pinfold.library.pinfold import scaled
from pinfold.values.flat import layouts as flat

_PLAIN_CLASSES: dict[type[flat.Layout], set[type]] = {
    flat.Bool: {bool},
    flat.Byte: {int},
    flat.Int: {int},
    flat.Float: {int, float},
    flat.Fixed: {int, float},
}


def write_columns(memory: memoryview, layout: flat.Layout, stride: int, values: Sequence[Any]) -> bool:
    """Takes only plain numbers that fit, in tuples and lists. Otherwise it gives False, and may have written a part."""
    classes = set(map(type, values))
    if isinstance(layout, flat.Scalar):
        return classes <= _PLAIN_CLASSES.get(type(layout), set()) and _write_numbers(memory, layout, stride, values)
    if isinstance(layout, flat.Record) and all(_is_tuple_for(layout, cls) for cls in classes):
        placed = list(layout.placed())
    elif isinstance(layout, flat.Array) and classes <= {list, tuple} and layout.capacity < len(values):
        placed = [(layout.item, place * layout.stride) for place in range(layout.capacity)]
    else:
        return False
    return set(map(len, values)) == {len(placed)} and all(
        write_columns(memory[start:], part, stride, list(map(itemgetter(place), values)))
        for place, (part, start) in enumerate(placed)
    )


def _is_tuple_for(layout: flat.Record, cls: type) -> bool:
    return cls is tuple or (issubclass(cls, tuple) and getattr(cls, "_fields", None) == layout.names)


def _write_numbers(memory: memoryview, layout: flat.Scalar, stride: int, numbers: Sequence[Any]) -> bool:
    try:
        if isinstance(layout, flat.Fixed):
            numbers = [scaled(number, layout.fraction_bits) for number in numbers]
        data = struct.pack(f"<{len(numbers)}{layout.code}", *numbers)
    except struct.error, OverflowError, ValueError:
        return False
    if stride == layout.size:
        memory[: len(data)] = data
        return True
    for place in range(layout.size):
        memory[place::stride][: len(numbers)] = data[place :: layout.size]
    return True
