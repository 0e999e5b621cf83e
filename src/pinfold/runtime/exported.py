"""The host's calls to a script's exported functions, which CPython makes directly. See `host/handles.py`."""

from typing import Annotated, cast

from pinfold.dialect.vocabulary import (
    Ptr,
    Tail,
    c_entry,
    cold,
    context,
    holds,
    inline,
    likely,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import cpython, heap, host_generators, libc, output, tuples
from pinfold.runtime.annotations import check_arguments
from pinfold.runtime.call_limits import begin_call, end_call, note_usage
from pinfold.runtime.calls import call
from pinfold.runtime.entry import hand_back
from pinfold.runtime.host_errors import ask_owner
from pinfold.runtime.host_layouts import Handle
from pinfold.runtime.layouts import Generator, PyObject, Tuple, Unit
from pinfold.runtime.marshal import from_host, to_host
from pinfold.runtime.marshal_atoms import release, short_atom_from_host
from pinfold.runtime.marshal_in import receive_all
from pinfold.values.instances import Status
from pinfold.values.stops import Stop
from pinfold.values.word import UNIT, Word


class FunctionHandle(Handle):
    """The `self` of an exported function's builtin function object."""

    slot: int  # among the script's globals
    annotations: Tuple | None  # static; see `syntax/annotations.py`
    definition: Annotated[Tail[int], 4]  # the `PyMethodDef`, which must outlive the function


@c_entry
def call_function(handle: FunctionHandle, args: Ptr[int], count: int, names: PyObject | None) -> PyObject | None:
    if unlikely(not admit()):
        return None
    result: PyObject | None = None
    try:
        result = _call(handle, args, count, names)
    finally:
        return conclude(result)  # noqa: B012


@inline
def admit() -> bool:
    """Begin a call, or else set the host's exception. Until then, the instance may be another thread's."""
    state = context()
    stack_limit = libc.pthread_getspecific(state.stack_key)
    if unlikely(
        stack_limit == 0 or state.status != Status.IDLE or state.unfinished_units != 0 or state.marks_are_partial
    ):
        return _admit_slowly()
    begin_call(stack_limit)
    return True


@cold
def _admit_slowly() -> bool:
    """Other threads may run while the host prepares."""
    state = context()
    while True:
        answer = ask_owner(text("_prepare_call\0"), None)
        if answer is None:
            return False
        cpython.Py_DecRef(answer)
        if state.status == Status.IDLE:
            break
    begin_call(libc.pthread_getspecific(state.stack_key))
    if state.marks_are_partial and not heap.catch_up():
        state.stop = Stop.CANCELLED if state.cancelled else Stop.TIMEOUT
        conclude(None)
        return False
    return True


@inline
def conclude(result: PyObject | None) -> PyObject | None:
    """End a call with its result. Without one, the host raises what the pending error or stop stands for."""
    if unlikely(result is None):
        _report_failure()
    else:
        note_usage()
    heap.rest()
    end_call()
    return result


@cold
def _report_failure() -> None:
    note_usage()
    hand_back()
    if context().stop != Stop.HOST_ERROR:
        release(ask_owner(text("_raise_failure\0"), None))


@inline
def deliver(word: Word) -> PyObject:
    """A call's result as a new reference, after the last of its output."""
    if unlikely(context().output_length != 0):
        output.flush()
    if unlikely(holds(word, Generator)):
        return host_generators.wrap(word)
    return to_host(word)


@inline
def _call(handle: FunctionHandle, args: Ptr[int], count: int, names: PyObject | None) -> PyObject:
    keywords: Tuple | None = None
    if unlikely(names is not None):
        keywords = unbox(from_host(cast(PyObject, names)), Tuple)
        count += keywords.length
    copies = _receive(args, count)
    if handle.annotations:
        check_arguments(handle.annotations, copies.items, count, keywords)
    function = cast(Unit, context().units[0]).globals[handle.slot]
    if unlikely(function == UNIT):
        raise TypeError("the script has not defined this function, or has deleted it")
    return deliver(call(function, copies.items, count, keywords))


@inline
def _receive(args: Ptr[int], count: int) -> Tuple:
    if count == 1:
        return tuples.single(from_host(cast(PyObject, args[0])))
    copies = tuples.new_tuple(count)
    container = -1
    for index in range(count):
        word = short_atom_from_host(cast(PyObject, args[index]))
        if likely(word != UNIT):
            copies.items[index] = word
        elif container < 0:
            container = index
        else:
            return receive_all(args, count)
    if container >= 0:
        copies.items[container] = from_host(cast(PyObject, args[container]))
    return copies
