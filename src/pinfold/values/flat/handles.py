"""Handles: the host's views of values that are still in an arena."""

import operator
from collections.abc import Iterator
from typing import Any

from pinfold.errors import StaleError
from pinfold.values.flat import layouts as flat
from pinfold.values.flat import packing
lazy from pinfold.values.flat.arena import Arena


class Handle:
    """A value in an arena, until that is next reset. After that, any read raises `StaleError`.

    A field or an item is read by its name or its index. A scalar comes out as a plain value. A string or a composite
    comes out as another handle, which copies nothing. A union stands for its present variant.
    """

    __slots__ = ("_arena", "_epoch", "_layout", "_offset")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, arena: Arena, layout: flat.Layout, offset: int, epoch: int | None = None) -> None:
        self._arena, self._layout, self._offset = arena, layout, offset
        self._epoch = arena.epoch if epoch is None else epoch

    @property
    def type_name(self) -> str:
        with self._arena.reading(self._epoch):
            return packing.settle(self._arena, self._layout, self._offset)[0].type_name

    @property
    def is_flat(self) -> bool:
        return self._layout.is_flat

    def materialise(self) -> Any:
        """A whole copy, which outlives the arena."""
        with self._arena.reading(self._epoch):
            return packing.read(self._arena, self._layout, self._offset)

    def tobytes(self) -> bytes:
        """The flat body. For a string by itself, its UTF-8."""
        if not self.is_flat:
            raise TypeError(f"{self._layout} is boxed, so it has no flat bytes")
        with self._arena.reading(self._epoch):
            if isinstance(self._layout, flat.Text):
                return packing.text_data(self._arena, self._arena.memory[self._offset :])
            return bytes(self._arena.memory[self._offset : self._offset + self._layout.size])

    def contains_dynstr(self) -> bool:
        """Whether it is, or holds, a string that lives in the arena rather than in read-only data."""
        with self._arena.reading(self._epoch):
            return packing.has_dynamic_text(self._arena, self._layout, self._offset)

    def __getattr__(self, name: str) -> Any:
        if name not in Handle.__slots__ and not name.startswith("__"):
            with self._arena.reading(self._epoch):
                layout, _ = packing.settle(self._arena, self._layout, self._offset)
            if isinstance(layout, flat.Record) and name in layout.names:
                return self[name]
        raise AttributeError(f"the handle's value has no field {name!r}")

    def __getitem__(self, key: int | str | slice) -> Any:
        """A name reaches even a field that is called what one of a handle's own attributes is. A slice is a copy."""
        if isinstance(key, slice):
            return self.materialise()[key]
        with self._arena.reading(self._epoch):
            layout, offset = packing.settle(self._arena, self._layout, self._offset)
            if isinstance(layout, flat.Record):
                if isinstance(key, str) and key not in layout.names:
                    raise KeyError(key)
                place = layout.names.index(key) if isinstance(key, str) else operator.index(key)
                return view(self._arena, layout.parts[place], offset + layout.offsets[place], self._epoch)
            if isinstance(layout, flat.Series):
                place = range(packing.length_at(self._arena, layout, offset))[operator.index(key)]  # type: ignore[arg-type]
                return view(self._arena, layout.item, offset + layout.start + place * layout.stride, self._epoch)
            return packing.read(self._arena, layout, offset)[key]

    def __len__(self) -> int:
        with self._arena.reading(self._epoch):
            layout, offset = packing.settle(self._arena, self._layout, self._offset)
            if isinstance(layout, flat.Series):
                return packing.length_at(self._arena, layout, offset)
            return len(layout.parts if isinstance(layout, flat.Record) else packing.read(self._arena, layout, offset))

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.materialise())

    def __eq__(self, other: object) -> bool:
        return bool(self.materialise() == (other.materialise() if isinstance(other, Handle) else other))

    def __str__(self) -> str:
        return str(self.materialise())

    def __repr__(self) -> str:
        try:
            return f"<pinfold handle to {self.type_name}>"
        except StaleError, RuntimeError:
            return f"<pinfold handle to {self._layout}, not readable>"


def view(arena: Arena, layout: flat.Layout, offset: int, epoch: int) -> Any:
    """A scalar's value, or a handle to anything else."""
    variant, start = packing.settle(arena, layout, offset)
    if isinstance(variant, flat.Composite | flat.Text):
        return Handle(arena, variant, start, epoch)
    return packing.read(arena, variant, start)
