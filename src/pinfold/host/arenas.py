"""An instance's own arenas, seen through the same `Arena` that the host can make for itself."""

import ctypes
import struct
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from pinfold.bounds import types as flat_kinds
from pinfold.host.engine import engine
from pinfold.host.structs import Struct, read_words
from pinfold.values.flat import layouts as flat
from pinfold.values.flat import packing, scalars
from pinfold.values.flat.arena import Arena
from pinfold.values.flat.ports import SLOT
from pinfold.values.flat.proofs import Local
from pinfold.values.kinds import NativeKind
from pinfold.values.slots import DebugSlotKind
from pinfold.values.word import UNIT, get_payload


def struct_at(name: str, address: int) -> Struct:
    return Struct(engine().image.layouts[name], address)


def _bytes_at(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


class NativeArena(Arena):
    """Only `guard` may say that the memory is still there, and keep it so. It raises if it is not.

    An opaque object needs room on the heap, so packing one only adds it to `unplaced`, for the runtime to finish.
    """

    def __init__(self, address: int, guard: Callable[[], AbstractContextManager[object]] = nullcontext) -> None:
        self.fields = fields = struct_at("Arena", address)
        self.memory = _bytes_at(fields["memory"], fields["size"])
        self.statics = _bytes_at(fields["statics"], fields["statics_size"])
        self.floor, self.ceiling = fields["floor"], fields["ceiling"]
        self.unplaced: list[object] = []
        self._guard = guard

    @property
    def top(self) -> int:
        return self.fields["top"]

    @top.setter
    def top(self, offset: int) -> None:
        self.fields["top"] = offset

    @property
    def epoch(self) -> int:  # type: ignore[override]
        return self.fields["epoch"]

    @contextmanager
    def reading(self, epoch: int) -> Iterator[None]:
        with self._guard(), super().reading(epoch):
            yield

    def place_object(self, target: object, layout: flat.Opaque, offset: int) -> None:
        self.unplaced += offset, layout.size, target

    def object_at(self, index: int) -> object:
        word = self.word_at(index)
        return ctypes.cast(struct_at("Opaque", get_payload(word))["target"], ctypes.py_object).value

    def word_at(self, index: int) -> int:
        objects = self.fields["objects"] and struct_at("List", self.fields["objects"])
        if objects and 0 <= index < objects["length"]:
            (word,) = read_words(struct_at("Buffer", objects["items"]).address_of("words") + 8 * index, 1)
            if word != UNIT:
                return word
        raise ValueError("the opaque object has gone")

    def intern(self, data: bytes) -> int:
        """The table is then this object's own, so it must live as long as the arena."""
        offset = super().intern(data)
        self.statics = memoryview(bytearray(self.statics) or bytearray(1))
        self.fields["statics"] = ctypes.addressof(ctypes.c_char.from_buffer(self.statics))
        self.fields["statics_size"] = len(self.statics)
        return offset

    def body_in(self, layout: flat.Layout, slot: int) -> int:
        """The offset of the value that has a slot."""
        return packing.read(self, flat.Int(SLOT), slot) if isinstance(layout, flat.Composite) else slot

    def local(self, local: Local, stored: int) -> Any:
        """A copy of a local, from the word in its debug slot."""
        layout = local.layout
        kind = NativeKind.ADDRESS if local.is_cell else flat_kinds.local_kind(layout)
        bits = (stored - DebugSlotKind.of(kind).store_bias) % (1 << 64)
        if kind is NativeKind.ADDRESS:
            offset, layout = bits - self.fields["memory"], getattr(layout, "referent", layout)
            if not 0 <= offset <= len(self.memory) - layout.size:
                raise ValueError("the value has gone")
            return packing.read(self, layout, offset)
        data = bits.to_bytes(8, "little")
        if isinstance(layout, flat.Text):
            return packing.decode_text(self, data)
        if isinstance(layout, flat.Opaque):
            return self.object_at(bits)
        if not isinstance(layout, flat.Scalar):
            return None
        return scalars.decode(
            layout, *struct.unpack_from("<d" if isinstance(layout, flat.Float) else f"<{layout.code}", data)
        )
