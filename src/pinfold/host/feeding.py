"""The buffers that go into and come out of `feed`. Native code sees only values that are packed one after another."""

import array
import contextlib
import ctypes
import operator
import struct
from collections.abc import Buffer
from typing import Any

from pinfold.values.flat import layouts as flat
from pinfold.values.flat.arena import Arena

_FAMILIES = {**dict.fromkeys("bhilqn", "signed"), **dict.fromkeys("B?", "byte"), **dict.fromkeys("fd", "float")}


def _check(layout: flat.Layout, verb: str) -> None:
    if not layout.is_flat or layout.kinds & {flat.Text, flat.Opaque}:
        raise TypeError(f"a buffer cannot hold what this stream {verb}, {layout}; step it with send")


def address_of(buffer: Any) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer)) if memoryview(buffer).nbytes else 0


def room_for(layout: flat.Layout, count: int) -> Any:
    """An array for scalars, and otherwise bytes."""
    _check(layout, "yields")
    return array.array(layout.code, [0]) * count if isinstance(layout, flat.Scalar) else bytearray(layout.size * count)


def packed(layout: flat.Layout, samples: Any) -> tuple[Buffer, int]:
    """A writable buffer, which is the caller's own if that is already right, and the number of values in it."""
    _check(layout, "is sent")
    if not layout.size:
        if (count := operator.index(samples)) < 0:
            raise ValueError("the number of steps cannot be negative")
        return bytearray(), count
    if not isinstance(samples, Buffer):
        return _converted(layout, list(samples))
    view = memoryview(samples)
    if isinstance(samples, bytes | bytearray) or _is_packed(view, layout):
        if view.nbytes % layout.size:
            raise ValueError(f"{view.nbytes:,} bytes are not a whole number of {layout}, which takes {layout.size}")
        return view if view.c_contiguous and not view.readonly else bytearray(view), view.nbytes // layout.size
    values: list[Any] = samples.tolist() if hasattr(samples, "tolist") else view.tolist()
    is_raw = isinstance(layout, flat.Fixed) and _FAMILIES.get(view.format[-1]) != "float"
    if isinstance(layout, flat.Record) and view.ndim > 1:
        values = list(map(tuple, values))
    return _converted(flat.Int(layout.size) if is_raw else layout, values)


def _is_packed(view: memoryview, layout: flat.Layout) -> bool:
    """For a record, that takes a buffer of bytes, or one whose own items or rows are laid out as it is."""
    code = view.format.lstrip("@=<")
    if isinstance(layout, flat.Composite) and view.ndim == 1:
        return code == "B"
    return view.ndim > 0 and view.nbytes == len(view) * layout.size and _has_only(layout, code, view.itemsize)


def _has_only(layout: flat.Layout, code: str, size: int) -> bool:
    if isinstance(layout, flat.Scalar):
        return layout.size == size and _FAMILIES[layout.code] == _FAMILIES.get(code)
    return isinstance(layout, flat.Record | flat.Array) and all(
        _has_only(child, code, size) for child in layout.children
    )


def _converted(layout: flat.Layout, values: list[Any]) -> tuple[Buffer, int]:
    arena = Arena(layout.size * len(values))
    if isinstance(layout, flat.Int | flat.Float) and set(map(type, values)) <= {int, float}:
        with contextlib.suppress(struct.error, OverflowError):  # The loop below finds the value at fault.
            struct.pack_into(f"<{len(values)}{layout.code}", arena.memory, 0, *values)
            return arena.memory, len(values)
    for index, value in enumerate(values):
        arena.write(layout, index * layout.size, value, f"samples[{index}]")
    return arena.memory, len(values)
