"""What the host calls. None of these can fail: each reports through its result and the context."""

from collections.abc import Callable
from typing import cast

from pinfold.dialect.vocabulary import U8, Ptr, bits, box, context, text
from pinfold.runtime import gil, heap, libc, limits, output, traceback
from pinfold.runtime.classes import FIRST_SCRIPT_VERSION, finish_builtin_classes
from pinfold.runtime.layouts import UNIT_COUNT
from pinfold.runtime.words import class_of
from pinfold.values.stops import Stop
from pinfold.values.word import NONE, UNIT, Word

UNLIMITED = (1 << 62) - 1


def _attempt(action: Callable[[], Word]) -> Word:
    """The action's result, or UNIT if it fails."""
    result = UNIT
    try:
        result = action()
    finally:
        return result  # noqa: B012


def open_instance() -> bool:
    """Prepare a zeroed context."""
    state = context()
    state.error = state.caught = UNIT
    state.handled = NONE
    state.depth_left = state.recursion_limit = limits.DEFAULT_RECURSION_LIMIT
    state.allowance = state.least_allowance = heap.FIRST_ALLOWANCE
    state.last_version = FIRST_SCRIPT_VERSION
    state.trace = cast(Ptr[int], libc.malloc(8 * traceback.CAPACITY))
    state.output = libc.malloc(output.CAPACITY)
    return bits(state.trace) != 0 and bits(state.output) != 0


def close_instance() -> None:
    state = context()
    heap.free_all()
    for number in range(UNIT_COUNT):
        libc.free(cast(Ptr[U8], state.units[number]))
    libc.free(cast(Ptr[U8], state.trace))
    libc.free(state.output)


def _build_shared_objects() -> Word:
    finish_builtin_classes()
    heap.freeze()
    return NONE


def boot() -> bool:
    """Make what all instances share. It lives in this context's heap, which is never collected or closed."""
    state = context()
    state.fuel = state.allowance = state.memory_limit = state.depth_left = UNLIMITED
    return _attempt(_build_shared_objects) != UNIT


def _flush() -> Word:
    output.flush()
    return NONE


def run(body: Callable[[], Word], fuel: int, nanoseconds: int) -> Word:
    """Run script code under fresh limits. Gives UNIT if it ends with an error or a stop."""
    state = context()
    state.fuel, state.fuel_reserve = 0, fuel
    state.signals_checked = limits.now()
    state.deadline = state.signals_checked + nanoseconds
    state.error, state.handled = UNIT, NONE
    state.stop = state.trace_length = state.frames_dropped = 0
    result = _attempt(body)
    limits.end_slice()
    gil.hold()
    if state.stop != Stop.HOST_ERROR and _attempt(_flush) == UNIT:
        return UNIT
    return result


def _describe_error() -> Word:
    error, context().error = context().caught, UNIT
    return box(text(f"{class_of(error).name}: {error}"))


def describe_error() -> Word:
    state = context()
    state.caught = state.error
    return run(_describe_error, 1_000_000, 1_000_000_000)
