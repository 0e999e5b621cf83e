"""The buffers that go into and come out of `feed`. Native code sees only values that are packed one after another."""

import array
import ctypes
import operator
from collections.abc import Buffer
from typing import Any

from pinfold.values.flat import layouts as flat
from pinfold.values.flat import packing
from pinfold.values.flat.arena import Arena

_INTEGERS = "bhilqnBHILQN"
_FAMILIES = {**dict.fromkeys("bhilqn", "signed"), **dict.fromkeys("B?", "byte"), **dict.fromkeys("fd", "float")}


def _check(layout: flat.Layout, verb: str) -> None:
    if not layout.is_only_bytes:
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
    if not view.ndim:
        raise TypeError("feed takes a series of values; send takes one")
    if isinstance(samples, bytes | bytearray) or _is_packed(view, layout):
        if view.nbytes % layout.size:
            raise ValueError(f"{view.nbytes:,} bytes are not a whole number of {layout}, which takes {layout.size}")
        return view if view.c_contiguous and not view.readonly else bytearray(view), view.nbytes // layout.size
    is_raw = isinstance(layout, flat.Fixed) and view.format[-1] in _INTEGERS
    values = _items(layout, samples, view)
    if isinstance(layout, flat.Record) and view.ndim > 1:
        values = list(map(tuple, values))
    return _converted(flat.Int(layout.size) if is_raw else layout, values)


def _items(layout: flat.Layout, samples: Any, view: memoryview) -> list[Any]:
    """A structured array's columns go to a struct's fields by name, if it has those names, and otherwise in order."""
    columns = getattr(getattr(samples, "dtype", None), "names", None) or ()
    if isinstance(layout, flat.Record) and layout.names and set(layout.names) <= set(columns):
        samples = samples[list(layout.names)]
    if isinstance(samples, ctypes.Array):  # A memoryview cannot read the formats that ctypes gives.
        return list(samples)
    return list((samples if hasattr(samples, "tolist") else view).tolist())


def _is_packed(view: memoryview, layout: flat.Layout) -> bool:
    """For a record, that takes a buffer of bytes, or one whose own items or rows are laid out as it is."""
    code = view.format.lstrip("@=<")
    if isinstance(layout, flat.Composite) and view.ndim == 1:
        return code == "B"
    return view.nbytes == len(view) * layout.size and _has_only(layout, code, view.itemsize)


def _has_only(layout: flat.Layout, code: str, size: int) -> bool:
    if isinstance(layout, flat.Scalar):
        return layout.size == size and _FAMILIES[layout.code] == _FAMILIES.get(code)
    return isinstance(layout, flat.Record | flat.Array) and all(
        _has_only(child, code, size) for child in layout.children
    )


def _converted(layout: flat.Layout, values: list[Any]) -> tuple[Buffer, int]:
    arena = Arena(layout.size * len(values))
    try:
        packing.write_run(arena, layout, 0, layout.size, values)
    except packing.Misfit as misfit:
        raise misfit.at("samples") from None
    return arena.memory, len(values)
