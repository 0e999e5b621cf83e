"""Streams, as the host steps them: one at a time, or through a whole buffer. See `host/bounded_streams.py`.

A stream's generator yields None when it has put a value in the result slot, and False at a reset where a swap waits.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    Struct,
    bits,
    box,
    c_entry,
    cold,
    context,
    inline,
    move_bytes,
    scratch,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import arenas, cpython, flat_host, generators, host_errors, host_functions, limits
from pinfold.runtime.bounded_calls import ask, deliver, open_stream, receive
from pinfold.runtime.exported import admit, conclude
from pinfold.runtime.flat_scalars import load_int, store_int
from pinfold.runtime.host_generators import raise_finished
from pinfold.runtime.layouts import Generator, PyObject
from pinfold.runtime.marshal_atoms import HOST_NONE, release, retain
from pinfold.runtime.rooted_handles import RootedHandle, is_stale
from pinfold.runtime.routines import Arena, Feed, Outline, Routine
from pinfold.values.flat.ports import FIRST_ARGUMENT, RESULT_SLOT, SLOT, Form
from pinfold.values.instances import Status
from pinfold.values.word import FALSE, NONE, UNIT


class StreamHandle(RootedHandle):
    """Its root is its arena."""

    borrows: int
    has_ended: int


class Successor(Struct):
    """The code that a swap is to bring in."""

    routine: Routine
    extra: int  # bytes of arena, for the state on its way in
    provisions: PyObject


@inline
def _arena_of(handle: StreamHandle) -> Arena:
    """Other threads may have run while this one's first call was admitted."""
    if unlikely(is_stale(handle) or handle.has_ended != 0):
        raise TypeError("the stream has ended")
    return unbox(context().roots[handle.root], Arena)


@inline
def _resume(handle: StreamHandle, arena: Arena) -> Arena:
    """Run to the next yield, or to the end. Gives the arena that the stream has then."""
    handle.has_ended = 1
    outcome = generators.resume(cast(Generator, arena.generator), NONE)
    if unlikely(outcome == FALSE):
        return _hand_over(handle, arena)
    handle.has_ended = int(outcome == UNIT)
    return arena


@cold
def _hand_over(handle: StreamHandle, old: Arena) -> Arena:
    """The step runs parts of two passes, each proven within the limit, and so has its fuel afresh."""
    arena, given = cast(Arena, old.successor), scratch(int, 1)
    state = ask(handle, text("_carry_over\0"), bits(old))
    given[0] = bits(state)
    try:
        receive(arena, arena.routine.carried, given, 1, None)
    finally:
        release(state)
    context().roots[handle.root] = box(arena)
    context().fuel_reserve += limits.ENDLESS_FUEL
    try:
        handle.has_ended = int(generators.resume(cast(Generator, arena.generator), NONE) == UNIT)
    finally:
        context().fuel_reserve -= limits.ENDLESS_FUEL
    return arena


@c_entry
def advance(handle: StreamHandle) -> PyObject | None:
    return send(handle, HOST_NONE)


@c_entry
def send(handle: StreamHandle, value: PyObject) -> PyObject | None:
    if unlikely(is_stale(handle)):
        return host_errors.ask_owner(text("_raise_stale\0"), None)
    if unlikely(handle.has_ended != 0 and context().status == Status.IDLE):
        cpython.Py_IncRef(HOST_NONE)
        return raise_finished(HOST_NONE)
    if unlikely(not admit()):
        return None
    result: PyObject | None = None
    try:
        arena, given = _arena_of(handle), scratch(int, 1)
        given[0] = bits(value)
        if cast(Generator, arena.generator).state:
            receive(arena, arena.routine.sent, given, 1, None)
        elif value is not HOST_NONE:
            raise TypeError("can't send non-None value to a just-started generator")
        arena = _resume(handle, arena)
        outline = arena.routine.returned if handle.has_ended else arena.routine.yielded
        result = deliver(handle, handle.borrows, arena, outline)
    finally:
        has_returned = handle.has_ended != 0
        result = conclude(result)
        return raise_finished(result) if result and has_returned else result  # noqa: B012


@c_entry
def feed(handle: StreamHandle, request: PyObject) -> PyObject | None:
    """Each step is proven to be within the fuel limit, so only the timeout applies to all of them together."""
    if unlikely(is_stale(handle)):
        return host_errors.ask_owner(text("_raise_stale\0"), None)
    if unlikely(handle.has_ended != 0 and context().status == Status.IDLE):
        return retain(HOST_NONE)
    if unlikely(not admit()):
        return None
    result: PyObject | None = None
    context().fuel_reserve += limits.ENDLESS_FUEL
    try:
        _feed(handle, _arena_of(handle), cast(Feed, cpython.PyLong_AsLongLong(request)))
        result = retain(HOST_NONE)
    finally:
        context().fuel_reserve -= limits.ENDLESS_FUEL
        return conclude(result)  # noqa: B012


def _feed(handle: StreamHandle, arena: Arena, job: Feed) -> None:
    sent, yielded = cast(Outline, arena.routine.sent.outlines[0]), arena.routine.yielded
    if sent.form != Form.NONE and not cast(Generator, arena.generator).state:
        arena = _resume(handle, arena)
    while job.done < job.count and not handle.has_ended:
        if sent.form == Form.INT or sent.form == Form.FLOAT:
            _send_number(arena, job, sent.size)
        else:
            context().call_number += 1
            _send_record(arena, sent, job.source + job.done * sent.size, job.done)
        fed = arena
        fed.feed = job
        try:
            arena = _resume(handle, fed)
        finally:
            fed.feed = None
        if unlikely(handle.has_ended != 0):
            return
        if Form.BOOL <= yielded.form < Form.RECORD:
            _keep_scalar(arena, job, yielded.size)
        else:
            move_bytes(
                job.target + job.done * yielded.size, flat_host.body_in(arena, yielded, RESULT_SLOT), yielded.size
            )
        job.done += 1
    arenas.note_use(arena)


@inline
def _send_number(arena: Arena, job: Feed, size: int) -> None:
    context().call_number += 1  # A host function's `max_calls` is for each step.
    store_int(arena.memory + FIRST_ARGUMENT, SLOT, load_int(job.source + job.done * size, size, False))


@inline
def _keep_scalar(arena: Arena, job: Feed, size: int) -> None:
    store_int(job.target + job.done * size, size, load_int(arena.memory + RESULT_SLOT, size, False))


@inline
def feed_on(arena: Arena, sent_size: int, yielded_size: int) -> bool:
    """A stream of numbers calls this at each yield. If it has been given the next one, it need not suspend."""
    job = arena.feed
    if job is None or job.done + 1 == job.count:
        return False
    _keep_scalar(arena, job, yielded_size)
    job.done += 1
    _send_number(arena, job, sent_size)
    return True


def _send_record(arena: Arena, outline: Outline, source: Ptr[U8], index: int) -> None:
    """The copy is what is checked, since another thread may write to the source."""
    top = arena.top
    body = flat_host.body_for(arena, outline, arena.memory + FIRST_ARGUMENT)
    move_bytes(body, source, outline.size)
    if not flat_host.is_valid(outline, body):
        arena.top = top
        raise ValueError(f"record {index} of the buffer is not a value of the type that the stream is sent")


@c_entry
def prepare_swap(handle: StreamHandle, request: PyObject) -> PyObject | None:
    """Make the next code's arena now, so that nothing is left to refuse when the reset comes."""
    if unlikely(not admit()):
        return None
    result: PyObject | None = None
    try:
        old, wanted = _arena_of(handle), cast(Successor, cpython.PyLong_AsLongLong(request))
        private = host_functions.provide(wanted.provisions)
        arena = open_stream(wanted.routine, wanted.extra)
        arena.private, arena.is_carried = private, True
        old.successor, old.must_hand_over = arena, True
        result = retain(HOST_NONE)
    finally:
        return conclude(result)  # noqa: B012
