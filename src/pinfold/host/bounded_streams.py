"""A stream, as the host holds it. `runtime/bounded_streams.py` steps it."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from pinfold.errors import ScriptError, SwapError
from pinfold.host import bounded, feeding, handles, swaps
from pinfold.host.arenas import NativeArena, struct_at
from pinfold.host.routines import LinkedRoutine
from pinfold.host.structs import Struct, read_words
from pinfold.values.flat.proofs import Stream
from pinfold.values.slots import FRAME_SLOTS
from pinfold.values.word import get_payload
lazy from pinfold.host.program import Program
lazy from pinfold.host.sandbox import Sandbox

HIDDEN_SLOTS = 2  # see `FrameInfo`


def new_stream(box: Sandbox, linked: LinkedRoutine, root: int, borrows: bool) -> Any:
    stream = handles.allocate(_stream_type())
    stream._box, stream._linked, stream._successor, stream._arena = box, linked, None, None
    fields = stream._fields
    fields["context"], fields["epoch"], fields["borrows"] = box._context.address, box._context["epoch"], borrows
    fields["root"] = root
    return stream


@cache
def _stream_type() -> Any:
    methods = {"send": "send", "_feed": "feed", "_prepare_swap": "prepare_swap"}
    slots = handles.iterator_slots("bounded_streams.advance")
    native = handles.base_type(
        "StreamHandle", slots, {name: f"bounded_streams.{entry}" for name, entry in methods.items()}
    )
    members = {"__slots__": ("_arena", "_box", "_linked", "_successor"), "__module__": "pinfold"}
    return type("Stream", (native, StreamMethods), members)


class StreamMethods:
    """With the native `send` and `__next__`, these are the generator protocol and a little more."""

    __slots__ = ()

    if TYPE_CHECKING:
        _box: Sandbox
        _linked: LinkedRoutine
        _successor: swaps.Successor | None
        _arena: NativeArena | None  # after a swap, it owns the static strings that were brought in
        send: Callable[[object], Any]
        _feed: Callable[[int], None]
        _prepare_swap: Callable[[int], None]

    def __repr__(self) -> str:
        return f"<pinfold stream {self._linked.routine.name}>"

    @property
    def _fields(self) -> Struct:
        return struct_at("StreamHandle", id(self))

    @property
    def _proven(self) -> Stream:
        assert self._linked.routine.stream
        return self._linked.routine.stream

    def _arena_address(self) -> int:
        """The caller has the instance to itself."""
        if self._box._is_stale(self._fields["epoch"]):
            self._box._raise_stale()
        return get_payload(*read_words(self._box._context["roots"] + 8 * self._fields["root"], 1))

    @property
    def state(self) -> dict[str, Any]:
        """A copy of the variables that live from one pass to the next, as they are now."""
        with self._box._exclusively():
            address = self._arena_address()
            return (
                {} if self._fields["has_ended"] else self._values(address, {each.name for each in self._proven.state})
            )

    def _values(self, address: int, names: set[str]) -> dict[str, Any]:
        """Before the first reset, some may have no value yet."""
        arena = NativeArena(address)
        described = self._linked.proof.frames[self._linked.routine.frame].locals
        frame = struct_at("Generator", arena.fields["generator"]).address_of("frame")
        slots = dict(zip(described, read_words(frame + FRAME_SLOTS + 8 * HIDDEN_SLOTS, len(described)), strict=True))
        return {
            each.name: arena.local(each, word)
            for each, word in slots.items()
            if each.name in names and (word or arena.epoch)
        }

    def feed(self, samples: Any) -> Any:
        """Send each of a buffer's items, and give a buffer of what is yielded. It starts the stream if need be.

        The result is shorter if the stream ends. A stream that is sent nothing takes the number of steps.
        """
        source, count = feeding.packed(self._proven.sent, samples)
        target = feeding.room_for(self._proven.yielded, count)
        job = (ctypes.c_int64 * 4)(feeding.address_of(source), feeding.address_of(target), count, 0)
        try:
            self._feed(ctypes.addressof(job))
        except ScriptError as error:
            if not error.frames and error.type_name == "ValueError":
                raise ValueError(error.message) from None
            error.add_note(f"The stream was fed item {job[3]:,}.")
            raise
        return target if job[3] == count else target[: len(target) // count * job[3]]

    def swap(self, program: Program) -> None:
        """Take on the function of the same name in another program, at the next reset. State carries over by name.

        Raises `SwapError` now if it cannot, and then goes on as it was.
        """
        if self._fields["has_ended"] and not self._box._is_stale(self._fields["epoch"]):
            raise SwapError("the stream has ended")
        with self._box._exclusively():
            self._arena_address()
            successor = swaps.Successor(self._box, self._linked.routine, program)
        try:
            self._prepare_swap(successor.request)
        except ScriptError as error:
            raise SwapError(f"the new code cannot start: {error}") from error
        self._successor = successor  # type: ignore[misc]

    def close(self) -> None:
        self._fields["has_ended"] = True

    def throw(self, exception: BaseException | type[BaseException], /) -> Any:
        """A stream cannot catch it, so this ends the stream and raises it."""
        self.close()
        raise exception

    # The runtime calls the methods below by name.

    def _borrow(self, address: int) -> Any:
        linked = self._linked
        layout = linked.routine.returned if self._fields["has_ended"] else self._proven.yielded
        return bounded.borrowed(self._box, address, layout, lambda: self._linked is linked)

    def _carry_over(self, address: int) -> Callable[[int], tuple[object, ...]]:
        """Gives what packs the old arena's state into the new one."""
        successor = self._successor
        assert successor
        state = self._values(address, successor.names)

        def pack(new_address: int) -> tuple[object, ...]:
            self._arena = arena = NativeArena(new_address)  # type: ignore[misc]
            self._linked, self._successor = successor.linked, None  # type: ignore[misc]
            successor.pack(arena, state)
            unplaced, arena.unplaced = tuple(arena.unplaced), []
            return unplaced

        return pack
