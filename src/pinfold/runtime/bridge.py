"""Calling one of the host's pure functions, within the limits. They are listed in `host/bridge.py`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import Ptr, box, builtin, context, text, unbox, words
from pinfold.ir.interface import IMMORTAL
from pinfold.runtime import cpython, exceptions, gil, heap, strings, tuples
from pinfold.runtime.host_errors import builtin_named
from pinfold.runtime.layouts import PyObject, Rest, Str, Tuple
from pinfold.runtime.limits import charge, claim_time, refuse
from pinfold.runtime.marshal import from_host, plain_to_host
from pinfold.runtime.marshal_atoms import HOST_NONE, checked, release
from pinfold.runtime.regions import size_of_object
from pinfold.runtime.sequences import copy_words
from pinfold.runtime.words import as_object, is_object
from pinfold.values.word import Word

CROSSING_FUEL = 200
NANOSECONDS_PER_FUEL = 8


def call(row: Str, args: Ptr[Word], count: int) -> Word:
    """The arguments are copied, and one that is not a plain value raises `TypeError`."""
    parts = tuples.new_unfilled(count + 1)
    parts.items[0] = box(row)
    copy_words(parts.items + 1, args, count)
    heap.reserve(_size_of_objects(parts.items, count + 1))
    request = plain_to_host(box(parts))
    try:
        _pay_for(request)
        return _perform(request)
    finally:
        release(request)


def _size_of_objects(args: Ptr[Word], count: int) -> int:
    """The arguments are copied before the host can estimate anything."""
    size = 0
    for index in range(count):
        if is_object(args[index]) and as_object(args[index]).mark != IMMORTAL:
            size += size_of_object(as_object(args[index]))
    return size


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
    claim_time(nanoseconds)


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
