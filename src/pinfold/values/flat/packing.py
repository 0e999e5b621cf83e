"""Copying the host's values into an arena, and out of it. `runtime/flat_host.py` speeds up the common cases."""

import numbers
import struct
from collections.abc import Buffer, Iterator, Mapping, Sequence
from typing import Any

from pinfold.values.flat import handles, scalars
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.columns import write_columns
lazy from pinfold.values.flat.arena import Arena

TEXT = struct.Struct("<II")


class Misfit(Exception):
    """Carries an error outwards, and gathers the path to it on the way."""

    def __init__(self, error: Exception) -> None:
        self.error = error
        self.path = ""

    def at(self, name: str) -> Exception:
        return type(self.error)(f"{name}{self.path}: {self.error}")


def write(arena: Arena, layout: flat.Layout, offset: int, value: Any, step: str = "") -> None:
    """The bytes at the offset must be zero. Raises `Misfit`, with `step` in front of its path."""
    try:
        _write(arena, layout, offset, value.materialise() if isinstance(value, handles.Handle) else value)
    except (Misfit, TypeError, ValueError, OverflowError) as error:
        misfit = error if isinstance(error, Misfit) else Misfit(error)
        misfit.path = step + misfit.path
        raise misfit from None


def _write(arena: Arena, layout: flat.Layout, offset: int, value: Any) -> None:
    memory = arena.memory
    match layout:
        case flat.Opaque():
            arena.place_object(value, layout, offset)
        case flat.Scalar():
            struct.pack_into(f"<{layout.code}", memory, offset, scalars.encode(layout, value))
        case flat.Text() if isinstance(value, str):
            TEXT.pack_into(memory, offset, *_place_text(arena, layout, value))
        case flat.Record():
            for (part, start), (step, field) in zip(layout.placed(), _fields(layout, value), strict=True):
                write(arena, part, offset + start, field, step)
        case flat.Series():
            _write_items(arena, layout, offset, _items(layout, value))
        case flat.Union():
            place = variant_for(layout, value)
            _write(arena, layout.word, offset, place)
            _write(arena, layout.variants[place], offset + layout.start, value)
        case _ if value is not None or layout != flat.NONE:
            raise scalars.mismatch(layout, value)


def _place_text(arena: Arena, layout: flat.Text, text: str) -> tuple[int, int]:
    if layout.longest is not None and len(text) > layout.longest and layout.origin is not flat.Origin.STATIC:
        raise ValueError(f"a string of {len(text):,} characters is past its MaxLen({layout.longest})")
    data = str.encode(text, "utf-8", "surrogatepass")
    if layout.origin is flat.Origin.STATIC:
        return arena.intern(data) | flat.STATIC_BIT, len(data)
    if layout.longest is not None and len(data) > layout.most_bytes:
        raise ValueError(f"a string of {len(data):,} bytes is past its limit of {layout.most_bytes:,}")
    start = arena.allocate(len(data))
    arena.memory[start : start + len(data)] = data
    return start, len(data)


def _fields(layout: flat.Record, value: Any) -> list[tuple[str, Any]]:
    if layout.names and isinstance(value, Mapping) and all(name in value for name in layout.names):
        return [(f"[{name!r}]", value[name]) for name in layout.names]
    if layout.name and type(value) is not tuple and all(hasattr(value, name) for name in layout.names):
        return [(f".{name}", getattr(value, name)) for name in layout.names]
    if not isinstance(value, tuple) or (layout.name and type(value) is not tuple):
        raise scalars.mismatch(layout, value)
    if len(value) != len(layout.parts):
        raise TypeError(f"expected {layout}, got a tuple of length {len(value)}")
    return [(f"[{index}]", item) for index, item in enumerate(value)]


def _items(layout: flat.Series, value: Any) -> Sequence[Any]:
    if not isinstance(value, list | tuple | range | Buffer):
        raise scalars.mismatch(layout, value)
    count = len(value)  # type: ignore[arg-type]
    if isinstance(layout, flat.Array) and count != layout.capacity:
        raise ValueError(f"expected {layout}, got {count:,} items")
    if count > layout.capacity:
        raise ValueError(f"a list of {count:,} items is past its MaxLen({layout.capacity})")
    return list(value.tolist() if hasattr(value, "tolist") else value)  # type: ignore[arg-type]


def _write_items(arena: Arena, layout: flat.Series, offset: int, items: Sequence[Any]) -> None:
    first = offset + layout.start
    arena.memory[offset:first] = len(items).to_bytes(8, "little")[: layout.start]
    write_run(arena, layout.item, first, layout.stride, items)


def write_run(arena: Arena, item: flat.Layout, first: int, stride: int, values: Sequence[Any]) -> None:
    """Write values of one type, `stride` bytes apart. The loop also finds the one at fault, if any is."""
    if not (values and write_columns(arena.memory[first:], item, stride, values)):
        for index, value in enumerate(values):
            write(arena, item, first + index * stride, value, f"[{index}]")


def variant_for(layout: flat.Union, value: Any) -> int:
    """The variant whose name the value's class has. Failing that, it must be plain which one is meant."""
    spelt = [_class_name(variant) for variant in layout.variants]
    names = [cls.__name__ for cls in type(value).__mro__] + ["int"] * isinstance(value, numbers.Integral)
    name = next((name for name in names if name in spelt), None)
    places = [place for place, each in enumerate(spelt) if (each == name if name else each != "NoneType")]
    if len(places) > 1:
        fitting = [place for place in places if _could_be(layout.variants[place], value)]
        # An opaque type would take anything, so it is the last resort.
        places = [place for place in fitting if not isinstance(layout.variants[place], flat.Opaque)] or fitting
    if not places or (len(places) > 1 and not name):
        raise scalars.mismatch(layout, value)
    return places[0]


def _class_name(layout: flat.Layout) -> str:
    match layout:
        case flat.Nothing():
            return "NoneType"
        case flat.Text():
            return "str"
        case flat.Series():
            return "list"
        case flat.Record(name=None):
            return "tuple"
    return layout.type_name


def _could_be(layout: flat.Layout, value: Any) -> bool:
    """Whether the value has the type's shape. A number in it may still be too wide."""
    try:
        match layout:
            case flat.Union():
                return _could_be(layout.variants[variant_for(layout, value)], value)
            case flat.Record():
                fields = (field for _, field in _fields(layout, value))
                return all(map(_could_be, layout.parts, fields, strict=True))
            case flat.Series():
                return all(_could_be(layout.item, item) for item in _items(layout, value))
            case flat.Scalar() if not isinstance(layout, flat.Opaque):
                scalars.encode(layout, value)
                return True
    except OverflowError:
        return True
    except TypeError, ValueError:
        return False
    return isinstance(layout, flat.Opaque) or (
        isinstance(value, str) if isinstance(layout, flat.Text) else value is None
    )


def read(arena: Arena, layout: flat.Layout, offset: int) -> Any:
    """A copy that owes nothing to the arena. Raises `ValueError` for bytes that are no value of the type."""
    layout, offset = settle(arena, layout, offset)
    match layout:
        case flat.Opaque():
            return arena.object_at(read(arena, flat.Int(layout.width), offset))
        case flat.Scalar():
            return scalars.decode(layout, *struct.unpack_from(f"<{layout.code}", arena.memory, offset))
        case flat.Text():
            return decode_text(arena, arena.memory[offset:])
        case flat.Composite():
            values = [read(arena, *child) for child in children(arena, layout, offset)]
            if isinstance(layout, flat.Record):
                return layout.make(*values) if layout.make else tuple(values)
            return values
    return None


def settle(arena: Arena, layout: flat.Layout, offset: int) -> tuple[flat.Layout, int]:
    """A union's present variant and its payload. Anything else stays as it is."""
    if not isinstance(layout, flat.Union):
        return layout, offset
    place = read(arena, layout.word, offset)
    if not 0 <= place < len(layout.variants):
        raise ValueError(f"{place} is not a valid discriminant of {layout}")
    return layout.variants[place], offset + layout.start


def length_at(arena: Arena, layout: flat.Series, offset: int) -> int:
    length = int.from_bytes(arena.memory[offset : offset + layout.start], "little") if layout.start else layout.capacity
    if length > layout.capacity:
        raise ValueError(f"{length} is not a valid length of {layout}")
    return length


def children(arena: Arena, layout: flat.Layout, offset: int) -> Iterator[tuple[flat.Layout, int]]:
    if isinstance(layout, flat.Record):
        yield from ((part, offset + start) for part, start in layout.placed())
    elif isinstance(layout, flat.Series):
        first = offset + layout.start
        yield from ((layout.item, first + index * layout.stride) for index in range(length_at(arena, layout, offset)))
    elif isinstance(layout, flat.Union):
        yield settle(arena, layout, offset)


def text_data(arena: Arena, reference: Buffer) -> bytes:
    start, size = TEXT.unpack_from(reference)
    source = arena.statics if start & flat.STATIC_BIT else arena.memory
    return bytes(source[start & ~flat.STATIC_BIT :][:size])


def decode_text(arena: Arena, reference: Buffer) -> str:
    return str(text_data(arena, reference), "utf-8", "surrogatepass")


def has_dynamic_text(arena: Arena, layout: flat.Layout, offset: int) -> bool:
    if isinstance(layout, flat.Text):
        return not TEXT.unpack_from(arena.memory, offset)[0] & flat.STATIC_BIT
    inner = children(arena, layout, offset) if flat.Text in layout.kinds else ()
    return any(has_dynamic_text(arena, *child) for child in inner)
