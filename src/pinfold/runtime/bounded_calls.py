"""The host's calls to bounded functions, and their calls to the host. See `host/bounded.py`."""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, bits, box, c_entry, context, inline, scratch, text, unbox, unlikely
from pinfold.runtime import arenas, cpython, flat_host, gil, host_errors, host_functions, limits, roots
from pinfold.runtime.exported import FunctionHandle, admit, conclude
from pinfold.runtime.host_functions import HostFunction
from pinfold.runtime.host_layouts import Handle, HostTuple
from pinfold.runtime.layouts import PyObject, Str, Unit
from pinfold.runtime.marshal_atoms import call_host, checked, release
from pinfold.runtime.routines import Arena, HostCall, Outline, Port, Routine
from pinfold.values.flat.ports import MOST_ARGUMENTS, SLOT, Form
from pinfold.values.stops import Stop


class RoutineHandle(FunctionHandle):
    """For a plain function, `slot` is the hidden global that holds its arena."""

    routine: Routine
    borrows: int


def ask(handle: Handle, method: Str, number: int) -> PyObject:
    """Call a method of the host's half of a handle. Its name ends with a zero, for C."""
    gil.hold()
    bound = checked(cpython.PyObject_GetAttrString(cast(PyObject, handle), method.data))
    try:
        return call_host(bound, cpython.PyLong_FromLongLong(number))
    finally:
        release(bound)


@inline
def receive(arena: Arena, port: Port, values: Ptr[int], count: int, names: PyObject | None) -> None:
    if unlikely(not flat_host.receive(arena, port, values, count, names)):
        limits.stop(Stop.HOST_ERROR)


@inline
def deliver(handle: Handle, borrows: int, arena: Arena, outline: Outline) -> PyObject:
    arenas.note_use(arena)
    if unlikely(borrows != 0 and outline.form >= Form.TEXT):
        return ask(handle, text("_borrow\0"), bits(arena))
    return flat_host.result(arena, outline)


@c_entry
def call_function(handle: RoutineHandle, args: Ptr[int], count: int, names: PyObject | None) -> PyObject | None:
    if unlikely(not admit()):
        return None
    result: PyObject | None = None
    try:
        arena = unbox(cast(Unit, context().units[0]).globals[handle.slot], Arena)
        arenas.reset(arena)
        receive(arena, handle.routine.arguments, args, count, names)
        handle.routine.run(arena)
        result = deliver(handle, handle.borrows, arena, handle.routine.returned)
    finally:
        return conclude(result)  # noqa: B012


def open_stream(routine: Routine, extra: int) -> Arena:
    """The constants are the same for every call, so computing them is not charged to this one."""
    fuel = limits.suspend_fuel()
    try:
        arena = arenas.open_arena(routine, extra)
    finally:
        limits.resume_fuel(fuel)
    arena.generator = routine.start(arena)
    return arena


@c_entry
def start_stream(handle: RoutineHandle, args: Ptr[int], count: int, names: PyObject | None) -> PyObject | None:
    if unlikely(not admit()):
        return None
    result: PyObject | None = None
    root = -1
    try:
        arena = open_stream(handle.routine, 0)
        gil.hold()
        receive(arena, handle.routine.arguments, args, count, names)
        root = roots.add(box(arena))
        result = ask(handle, text("_new_stream\0"), root)
    finally:
        if root >= 0 and result is None:
            roots.remove(root)
        return conclude(result)  # noqa: B012


def call_out(arena: Arena, number: int) -> None:
    """Call a host function with what is in the argument slots. Its declared fuel is part of the caller's own."""
    site = cast(HostCall, arena.routine.host_calls[number])
    callee = unbox(arenas.imported(arena, site.callee), HostFunction)
    host_functions.admit(callee, 0)
    gil.hold()
    answer = _call_with_copies(arena, callee.function, site)
    try:
        limits.check_after_host()
        if site.result:
            value = scratch(int, 1)
            value[0] = bits(answer)
            if not flat_host.receive(arena, site.result, value, 1, None):
                host_errors.raise_pending()
    finally:
        release(answer)


def _call_with_copies(arena: Arena, function: PyObject, site: HostCall) -> PyObject:
    port, copies, made = site.arguments, scratch(int, MOST_ARGUMENTS), 0
    try:
        while made < port.count:
            outline = cast(Outline, port.outlines[made])
            body = flat_host.body_in(arena, outline, port.first_slot + SLOT * made)
            copies[made] = bits(flat_host.materialise(arena, outline, body))
            made += 1
        named = cast(HostTuple, site.keywords).length if site.keywords else 0
        return host_functions.vectorcall(function, copies, port.count - named, site.keywords)
    finally:
        for index in range(made):
            release(cast(PyObject, copies[index]))
