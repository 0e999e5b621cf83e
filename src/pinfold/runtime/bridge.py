"""Calling one of the host's pure functions, within the limits. They are listed in `host/bridge.py`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import Ptr, box, builtin, context, text, unbox, words
from pinfold.runtime import cpython, exceptions, gil, heap, strings, tuples
from pinfold.runtime.host_errors import builtin_named
from pinfold.runtime.layouts import PyObject, Rest, Str, Tuple
from pinfold.runtime.limits import charge, refuse, stop, time_left
from pinfold.runtime.marshal import from_host, plain_to_host
from pinfold.runtime.marshal_atoms import HOST_NONE, checked, release
from pinfold.runtime.sequences import copy_words
from pinfold.values.stops import Stop
from pinfold.values.word import Word

CROSSING_FUEL = 200
NANOSECONDS_PER_FUEL = 8

# For work shorter than this, it is enough that the end of the slice looks at the clock.
BRIEF_NANOSECONDS = 100_000


def call(row: Str, args: Ptr[Word], count: int) -> Word:
    """The arguments are copied, and one that is not a plain value raises `TypeError`."""
    parts = tuples.new_unfilled(count + 1)
    parts.items[0] = box(row)
    copy_words(parts.items + 1, args, count)
    request = plain_to_host(box(parts))
    try:
        _pay_for(request)
        return _perform(request)
    finally:
        release(request)


def call1(row: Str, argument: Word) -> Word:
    return call(row, words(argument), 1)


@builtin("_native.ask_host")
def call_from_library(row: Str, /, args: Rest) -> Word:
    return call(row, args.items, args.length)


def _ask(function: Str, request: PyObject) -> PyObject:
    """Call a function of the host's module. Its name ends with a zero, for C."""
    state = context()
    gil.hold()
    if state.bridge is None:
        state.bridge = checked(cpython.PyImport_ImportModule(text("pinfold.host.bridge\0").data))
    callee = checked(cpython.PyObject_GetAttrString(state.bridge, function.data))
    answer = cpython.PyObject_CallOneArg(callee, request)
    release(callee)
    return checked(answer)


def _pay_for(request: PyObject) -> None:
    cost = _ask(text("estimate\0"), request)
    nanoseconds = cpython.PyLong_AsLongLong(cpython.PyTuple_GetItem(cost, 0))
    memory = cpython.PyLong_AsLongLong(cpython.PyTuple_GetItem(cost, 1))
    release(cost)
    heap.reserve(memory)
    charge(CROSSING_FUEL)
    pay_ahead(nanoseconds)


def pay_ahead(nanoseconds: int) -> None:
    """Charge for work of the host's, which cannot be stopped, or stop now if there is no time for it."""
    charge(nanoseconds // NANOSECONDS_PER_FUEL)
    if nanoseconds > BRIEF_NANOSECONDS and nanoseconds > time_left():
        stop(Stop.TIMEOUT)
    if context().gap_started:
        context().gap_started += nanoseconds


def _perform(request: PyObject) -> Word:
    answer = _ask(text("perform\0"), request)
    try:
        error, value = cpython.PyTuple_GetItem(answer, 0), cpython.PyTuple_GetItem(answer, 1)
        if error is not HOST_NONE:
            _raise_named(unbox(from_host(error), Str), unbox(from_host(value), Tuple))
        return from_host(value)
    finally:
        release(answer)


def _raise_named(name: Str, args: Tuple) -> NoReturn:
    if strings.equal(name, text("NotImplementedError")):
        refuse(unbox(args.items[0], Str))
    exceptions.throw(exceptions.with_arguments(builtin_named(name), args))
