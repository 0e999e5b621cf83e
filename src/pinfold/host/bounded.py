"""A bounded function, as the host calls it. `runtime/bounded_calls.py` is its native half."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

from pinfold.errors import StaleError
from pinfold.host import bounded_streams, handles
from pinfold.host.arenas import NativeArena, struct_at
from pinfold.host.routines import LinkedRoutine
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.handles import view
from pinfold.values.flat.ports import RESULT_SLOT
lazy from pinfold.host.sandbox import Sandbox


def new_function(box: Sandbox, linked: LinkedRoutine, slot: int, borrows: bool) -> Callable[..., Any]:
    handle = handles.allocate(_handle_type())
    handle._linked, handle._borrows = linked, borrows
    fields = struct_at("RoutineHandle", id(handle))
    fields["slot"], fields["routine"], fields["borrows"] = slot, linked.address, borrows
    entry = "start_stream" if linked.routine.stream else "call_function"
    return handles.builtin_function(handle, box, linked.routine.name, f"bounded_calls.{entry}")


@cache
def _handle_type() -> Any:
    class Sandbox(handles.base_type("RoutineHandle", {}, {})):  # type: ignore[misc]
        __slots__ = ("_borrows", "_box", "_linked", "_name")

        def _borrow(self, address: int) -> Any:
            return borrowed(self._box, address, self._linked.routine.returned, lambda: True)

        def _new_stream(self, root: int) -> Any:
            return bounded_streams.new_stream(self._box, self._linked, root, self._borrows)

    return Sandbox


def borrowed(box: Sandbox, address: int, layout: flat.Layout, is_current: Callable[[], bool]) -> Any:
    """A handle to the result of the call that is now ending. `is_current` keeps the arena's owner alive."""
    epoch = box._context["epoch"]

    def check() -> None:
        if box._is_stale(epoch) or not is_current():
            raise StaleError("the handle's arena has gone, in a reset, a swap or a close")

    @contextmanager
    def guard() -> Iterator[None]:
        check()
        with nullcontext() if box._is_called_from_here() else box._exclusively():
            check()  # Another thread may have got in first.
            yield

    arena = NativeArena(address, guard)
    return view(arena, layout, arena.body_in(layout, RESULT_SLOT), arena.epoch)
