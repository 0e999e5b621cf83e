"""A script's generators, as the host steps them. Each step is a call, with limits of its own."""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, c_entry, cold, context, inline, linked, text, unbox, unlikely
from pinfold.runtime import cpython, cpython_calls, generators, gil, host_errors, roots
from pinfold.runtime.exported import admit, conclude, deliver
from pinfold.runtime.layouts import Generator, PyObject
from pinfold.runtime.marshal import from_host
from pinfold.runtime.marshal_atoms import HOST_NONE, checked, release, retain
from pinfold.runtime.rooted_handles import NO_ROOT, RootedHandle, is_stale, let_go
from pinfold.values.word import NONE, UNIT, Word

HOST_STOP_ITERATION: Ptr[int] = linked("PyExc_StopIteration")


class GeneratorHandle(RootedHandle):
    """It has no root once it has finished. The host's subclass adds one slot."""

    owner: PyObject


def wrap(generator: Word) -> PyObject:
    """A new host object, which keeps the generator and the instance alive."""
    state = context()
    gil.hold()
    handle = cast(GeneratorHandle, checked(cpython_calls.PyType_GenericAlloc(state.generator_type, 0)))
    handle.context, handle.epoch, handle.owner = state, state.epoch, retain(state.owner)
    handle.root = NO_ROOT
    try:
        handle.root = roots.add(generator)
    finally:
        if handle.root == NO_ROOT:
            release(cast(PyObject, handle))
    return cast(PyObject, handle)


@c_entry
def advance(handle: RootedHandle) -> PyObject | None:
    return _step(handle, None, False)


@c_entry
def send(handle: RootedHandle, value: PyObject) -> PyObject | None:
    return _step(handle, value, False)


@c_entry
def throw(handle: RootedHandle, exception: PyObject) -> PyObject | None:
    return _step(handle, exception, True)


@inline
def _step(handle: RootedHandle, value: PyObject | None, is_thrown: bool) -> PyObject | None:
    if unlikely(is_stale(handle)):
        return host_errors.ask_owner(text("_raise_stale\0"), None)
    if unlikely(handle.root == NO_ROOT):
        cpython.Py_IncRef(HOST_NONE)
        return raise_finished(HOST_NONE)
    if unlikely(not admit()):
        return None
    result: PyObject | None = None
    item = UNIT
    try:
        generator = _generator_of(handle)
        try:
            sent = NONE
            if is_thrown:
                context().error, sent = host_errors.translate(cast(PyObject, value)), UNIT
            elif value:
                sent = from_host(value)
            item = generators.step(generator, sent)
            result = deliver(generator.result if item == UNIT else item)
        finally:
            if unlikely(generator.status == generators.FINISHED):
                gil.hold()
                let_go(handle)
    finally:
        result = conclude(result)
        return raise_finished(result) if result and item == UNIT else result  # noqa: B012


@inline
def _generator_of(handle: RootedHandle) -> Generator:
    """Other threads may have run while this one's first call was admitted."""
    if unlikely(handle.root == NO_ROOT or is_stale(handle)):
        raise TypeError("the generator was ended by another thread")
    return unbox(context().roots[handle.root], Generator)


@cold
def raise_finished(value: PyObject) -> PyObject | None:
    """Takes over the reference."""
    cls = cast(PyObject, HOST_STOP_ITERATION[0])
    no_value = value is HOST_NONE
    exception = cpython_calls.PyObject_CallNoArgs(cls) if no_value else cpython.PyObject_CallOneArg(cls, value)
    cpython.Py_DecRef(value)
    if exception:
        cpython_calls.PyErr_SetObject(cls, exception)
        cpython.Py_DecRef(exception)
    return None
