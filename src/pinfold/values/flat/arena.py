"""The arena: one fixed buffer, with a persistent region at the bottom and a top that grows down.

`runtime/arenas.py` is the same arena, as compiled code uses it.
"""

from collections.abc import Buffer, Iterator
from contextlib import contextmanager
from typing import Any

from pinfold.errors import ArenaFull, StaleError
from pinfold.values.flat import layouts as flat
from pinfold.values.flat import packing
from pinfold.values.flat.handles import Handle
from pinfold.values.flat.hints import layout_of
from pinfold.values.flat.targets import HOST, Target


class Arena:
    """`capacity` bytes, of which the lowest `persistent` outlast a reset. Types are laid out for `target`."""

    def __init__(self, capacity: int, target: Target = HOST, *, persistent: int = 0) -> None:
        if not 0 <= persistent <= capacity < flat.STATIC_BIT:
            raise ValueError("an arena holds less than 2 GiB, and its persistent region is a part of that")
        self.target = target
        self.memory = memoryview(bytearray(capacity))
        self.statics = memoryview(b"")
        self.floor, self.top, self.ceiling = persistent, capacity, capacity
        self.epoch = 0
        self._objects: list[object] = []
        self._indices: dict[int, int] = {}

    @property
    def capacity(self) -> int:
        return len(self.memory)

    @property
    def used(self) -> int:
        """The bytes that the next reset gives back."""
        return self.ceiling - self.top

    @property
    def persistent(self) -> memoryview:
        return self.memory[: self.floor]

    def reset(self) -> None:
        """Rewind the top, and make every handle stale."""
        self.top = self.ceiling
        self.epoch += 1
        self._objects, self._indices = [], {}

    def allocate(self, size: int) -> int:
        """The offset of so many zeroed bytes. Raises `ArenaFull`, after which the arena still works."""
        room = self.top - self.floor
        if not 0 <= size <= room:
            raise ArenaFull(f"the arena has {room:,} bytes left, and {size:,} are needed")
        self.top = start = self.top - size
        self.memory[start : start + size] = bytes(size)
        return start

    def pack(self, value: object, hint: Any) -> Handle:
        """Copy a value in, as the type or the layout `hint`. If it does not fit, the arena is left as it was."""
        layout = layout_of(hint, self.target)
        with self._all_or_nothing():
            offset = self.allocate(layout.size)
            self.write(layout, offset, value, "value")
        return Handle(self, layout, offset)

    def load(self, data: Buffer, hint: Any) -> Handle:
        """Copy in a body that is already packed, such as a device's record."""
        layout, body = layout_of(hint, self.target), bytes(data)
        if not layout.is_only_bytes:
            raise TypeError(f"{layout} is more than its bytes, so it cannot be loaded from them")
        if len(body) != layout.size:
            raise ValueError(f"{layout} takes {layout.size:,} bytes, not {len(body):,}")
        with self._all_or_nothing():
            offset = self.allocate(layout.size)
            self.memory[offset : offset + layout.size] = body
            packing.read(self, layout, offset)
        return Handle(self, layout, offset)

    def write(self, layout: flat.Layout, offset: int, value: object, name: str) -> None:
        """Pack a value into zeroed bytes. An error's message starts with `name`, and the path in the value."""
        try:
            packing.write(self, layout, offset, value)
        except packing.Misfit as misfit:
            raise misfit.at(name) from None

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        top = self.top
        try:
            yield
        except BaseException:
            self.top = top
            raise

    @contextmanager
    def reading(self, epoch: int) -> Iterator[None]:
        if epoch != self.epoch:
            raise StaleError("the handle is from before its arena was reset; materialise() keeps a value for longer")
        yield

    def place_object(self, target: object, layout: flat.Opaque, offset: int) -> None:
        """Write an opaque object's index. The arena keeps the object alive until the next reset."""
        index = self._indices.setdefault(id(target), len(self._objects))
        self._objects[index : index + 1] = [target]
        packing.write(self, flat.Int(layout.width), offset, index)

    def object_at(self, index: int) -> object:
        return self._objects[index]

    def intern(self, data: bytes) -> int:
        """The offset of a static string."""
        self.statics = memoryview(bytes(self.statics) + data)
        return len(self.statics) - len(data)
