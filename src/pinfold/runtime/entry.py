"""What the host calls. None of these can fail: each reports through its result and the context."""

from collections.abc import Callable
from typing import cast

from pinfold.dialect.vocabulary import U8, Ptr, bits, box, context
from pinfold.runtime import (
    call_limits,
    fingerprints,
    gil,
    heap,
    heap_checks,
    libc,
    limits,
    opaque,
    output,
    roots,
    snapshots,
    traceback,
    tuples,
)
from pinfold.runtime.classes import FIRST_SCRIPT_VERSION, finish_builtin_classes
from pinfold.runtime.exceptions import pending_error
from pinfold.runtime.layouts import UNIT_COUNT, PyObject, Unit
from pinfold.runtime.marshal import to_host
from pinfold.runtime.marshal_atoms import call_host, release
from pinfold.runtime.protocol import str_of
from pinfold.runtime.words import as_object
from pinfold.values.instances import Status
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
    state.recursion_limit = limits.DEFAULT_RECURSION_LIMIT
    state.allowance = state.least_allowance = heap.FIRST_ALLOWANCE
    state.last_version = FIRST_SCRIPT_VERSION
    state.trace = cast(Ptr[int], libc.malloc(8 * traceback.CAPACITY))
    state.output = libc.malloc(output.CAPACITY)
    return bits(state.trace) != 0 and bits(state.output) != 0


def close_instance() -> None:
    state = context()
    state.status = Status.CLOSED
    roots.advance_epoch()
    opaque.release_all()
    libc.free(cast(Ptr[U8], state.roots))
    heap.free_all()
    snapshots.discard()
    for number in range(UNIT_COUNT):
        libc.free(cast(Ptr[U8], state.units[number]))
    libc.free(cast(Ptr[U8], state.trace))
    libc.free(state.output)


def take_snapshot(stack_limit: int) -> bool:
    return snapshots.take(stack_limit)


def fingerprint() -> int:
    return fingerprints.take()


def count_heap_faults() -> int:
    return heap_checks.count_faults()


def restore_snapshot() -> None:
    snapshots.restore()


def _build_shared_objects() -> Word:
    finish_builtin_classes()
    heap.freeze()
    return NONE


def boot() -> bool:
    """Make what all instances share. It lives in this context's heap, which is never collected or closed."""
    state = context()
    state.fuel = state.allowance = state.memory_limit = state.time_allowed = state.recursion_limit = UNLIMITED
    return _attempt(_build_shared_objects) != UNIT


def _flush() -> Word:
    output.flush()
    return NONE


def hand_back() -> bool:
    """Make ready to return to the host. False if the last of the output could not be written."""
    if not context().stop:
        _attempt(pending_error)  # The host reads the exception's object, so it must have been made.
    limits.end_slice()
    gil.hold()
    return context().stop != Stop.HOST_ERROR and _attempt(_flush) != UNIT


def claim() -> int:
    """Make the instance busy if it is idle. Gives the status that it had."""
    state = context()
    status = state.status
    if status == Status.IDLE:
        state.status, state.stack_start = Status.BUSY, 0
    return status


def run(body: Callable[[], Word], stack_limit: int) -> Word:
    """Begin a call, and run script code. Gives UNIT if it ends with an error or a stop."""
    call_limits.begin_call(stack_limit)
    result = _attempt(body)
    return result if hand_back() else UNIT


def restart_unit(start: Callable[[], Word], number: int, stack_limit: int) -> None:
    """Run a library module's body again. It is pinfold's own code, so it has no limit on time or fuel."""
    call_limits.begin_call(stack_limit)
    call_limits.set_limits(UNLIMITED, UNLIMITED)
    context().restarting_units = 1 << number
    _attempt(start)
    hand_back()


def static_global(slot: int) -> int:
    """The address of the static object that one of the script's hidden globals holds."""
    return bits(as_object(cast(Unit, context().units[0]).globals[slot]))


def note_usage() -> None:
    call_limits.note_usage()


def end_call() -> None:
    call_limits.end_call()


def flush_output() -> bool:
    """Write what was still in the buffer when the host's own exception ended a call."""
    return _attempt(_flush) != UNIT


def _deliver(word: Word, receiver: PyObject, stand_in: PyObject | None) -> None:
    release(call_host(receiver, to_host(word, stand_in)))


def copy_result(result: Word, receiver: PyObject, stand_in: PyObject) -> bool:
    """Pass `receiver` a copy of what `run` has just given, within what is left of the same limits."""
    copied = False
    try:
        _deliver(result, receiver, stand_in)
        copied = True
    finally:
        return hand_back() and copied  # noqa: B012


def _message_of(error: Word) -> Word:
    try:
        return box(str_of(error))
    except BaseException:
        return NONE


def describe_errors(errors: Ptr[Word], count: int, receiver: PyObject, fuel: int, nanoseconds: int) -> bool:
    """Pass `receiver` the text of each exception, or None where `__str__` raises. A limit ends it early.

    The exceptions must be reachable from the pending one. This discards the recorded frames.
    """
    try:
        kept = tuples.from_words(errors, count)
        call_limits.set_limits(fuel, nanoseconds)
        for index in range(count):
            _deliver(_message_of(kept.items[index]), receiver, None)
    finally:
        return hand_back()  # noqa: B012
