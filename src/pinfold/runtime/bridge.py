"""Calling one of the host's pure functions, within the limits. They are listed in `host/bridge.py`.

A call runs no Python code but the function's own, unless its row has an estimate that is not linear, or it fails.
"""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import Ptr, box, builtin, context, holds, inline, text, unbox, words
from pinfold.runtime import cpython, cpython_calls, exceptions, gil, heap, strings, tuples
from pinfold.runtime.hashing import hash_string
from pinfold.runtime.host_errors import builtin_named
from pinfold.runtime.host_layouts import HOST_TUPLE_TYPE, HostInt, HostTuple, has_one_digit, host_type, one_digit_value
from pinfold.runtime.layouts import ByteArray, Bytes, PyObject, Rest, Str, Tuple
from pinfold.runtime.limits import charge, claim_time, refuse, stop
from pinfold.runtime.marshal import from_host, plain_to_host
from pinfold.runtime.marshal_atoms import (
    HOST_EXCEPTION,
    HOST_NONE,
    atom_to_host,
    call_host,
    check_status,
    checked,
    long_atom_from_host,
    release,
    short_atom_from_host,
    string_to_host,
)
from pinfold.runtime.sequences import count_of, is_sequence
from pinfold.values.stops import Stop
from pinfold.values.word import UNIT, Word

CROSSING_FUEL = 30
ESTIMATING_FUEL = 170
NANOSECONDS_PER_FUEL = 8

# Tuples this short and this shallow are copied here, which is quicker than keeping their sharing.
SHORT_TUPLE = 12
SHALLOW = 2

# The items of a `Row`.
FUNCTION = 0
ESTIMATE = 1
FIXED_TIME = 2
FIXED_MEMORY = 3
TIME_EACH = 4
MEMORY_EACH = 5


def call(name: Str, args: Ptr[Word], count: int) -> Word:
    """The arguments are copied, and one that is not a plain value raises `TypeError`."""
    size = 0
    for index in range(count):
        size += _size_of(args[index])
    heap.reserve(size)  # The arguments are copied before the host can estimate anything.
    row, request = _row_named(name), _to_host(args, count, SHALLOW)
    try:
        _pay_for(row, request, size)
        gil.hold()
        answer = cpython_calls.PyObject_CallObject(_item(row, FUNCTION), request)
    finally:
        release(request)
    if answer is None:
        _raise_failure()
    try:
        return _from_host(answer, SHALLOW)
    finally:
        release(answer)


def call1(row: Str, argument: Word) -> Word:
    return call(row, words(argument), 1)


@builtin("_native.ask_host")
def call_from_library(row: Str, /, args: Rest) -> Word:
    return call(row, args.items, args.length)


def _member(name: Str) -> PyObject:
    """Something that the host's module keeps alive. Its name ends with a zero, for C."""
    gil.hold()
    module = checked(cpython.PyImport_ImportModule(text("pinfold.host.bridge\0").data))
    member = cpython.PyObject_GetAttrString(module, name.data)
    release(module)
    release(member)
    return checked(member)


def _row_named(name: Str) -> PyObject:
    """The host files each row under the hash of its name, so that no string has to cross."""
    state, number = context(), hash_string(name)
    if state.bridge is None:
        state.bridge = _member(text("BY_HASH\0"))
    gil.hold()
    key = checked(cpython.PyLong_FromLongLong(number))
    try:
        row = cpython.PyDict_GetItem(state.bridge, key)
        if row is None:
            row = call_host(_member(text("row_named\0")), string_to_host(name))
            release(row)
            check_status(cpython.PyDict_SetItem(state.bridge, key, row))
        return row
    finally:
        release(key)


def _to_host(items: Ptr[Word], count: int, depth: int) -> PyObject:
    """A new tuple."""
    gil.hold()
    made, filled = checked(cpython_calls.PyTuple_New(count)), 0
    try:
        while filled < count:
            item = items[filled]
            if holds(item, Tuple) and depth and unbox(item, Tuple).length <= SHORT_TUPLE:
                part: PyObject | None = _to_host(unbox(item, Tuple).items, unbox(item, Tuple).length, depth - 1)
            else:
                part = atom_to_host(item)
            copy = part if part else plain_to_host(item)
            gil.hold()
            cpython.PyTuple_SetItem(made, filled, copy)
            filled += 1
    finally:
        if filled < count:
            release(made)
    return made


def _from_host(value: PyObject, depth: int) -> Word:
    gil.hold()
    if host_type(value) is not HOST_TUPLE_TYPE or depth == 0 or cast(HostTuple, value).length > SHORT_TUPLE:
        return _other_from_host(value)
    made = tuples.new_tuple(cast(HostTuple, value).length)
    for index in range(made.length):
        gil.hold()
        item = _from_host(_item(value, index), depth - 1)
        made.items[index] = item
    return box(made)


@inline
def _other_from_host(value: PyObject) -> Word:
    """An answer has no sharing to keep, so an atom of any length is simply copied."""
    atom = short_atom_from_host(value)
    atom = long_atom_from_host(value) if atom == UNIT else atom
    return from_host(value) if atom == UNIT else atom


@inline
def _item(items: PyObject, index: int) -> PyObject:
    return cast(PyObject, cast(HostTuple, items).items[index])


@inline
def _number(numbers: PyObject, index: int) -> int:
    number = cast(HostInt, _item(numbers, index))
    return one_digit_value(number) if has_one_digit(number) else cpython.PyLong_AsLongLong(_item(numbers, index))


def _size_of(argument: Word) -> int:
    if holds(argument, Str):
        return unbox(argument, Str).length
    if holds(argument, Bytes):
        return unbox(argument, Bytes).length
    if holds(argument, ByteArray):
        return unbox(argument, ByteArray).length
    return count_of(argument) if is_sequence(argument) else 0


def _pay_for(row: PyObject, request: PyObject, size: int) -> None:
    gil.hold()
    estimate = _item(row, ESTIMATE)
    if estimate is HOST_NONE:
        nanoseconds = _number(row, FIXED_TIME) + size * _number(row, TIME_EACH)
        memory, fuel = _number(row, FIXED_MEMORY) + size * _number(row, MEMORY_EACH), CROSSING_FUEL
    else:
        cost = checked(cpython.PyObject_CallOneArg(estimate, request))
        nanoseconds, memory, fuel = _number(cost, 0), _number(cost, 1), CROSSING_FUEL + ESTIMATING_FUEL
        release(cost)
    heap.reserve(memory)
    charge(fuel)
    pay_ahead(nanoseconds)


def pay_ahead(nanoseconds: int) -> None:
    """Charge for work of the host's, which cannot be stopped, or stop now if there is no time for it."""
    charge(nanoseconds // NANOSECONDS_PER_FUEL)
    claim_time(nanoseconds)


def _raise_failure() -> NoReturn:
    if not cpython_calls.PyErr_ExceptionMatches(cast(PyObject, HOST_EXCEPTION[0])):
        stop(Stop.HOST_ERROR)
    error = cpython_calls.PyErr_GetRaisedException()
    outline = call_host(_member(text("outline\0")), error)
    try:
        parts = unbox(from_host(outline), Tuple)
    finally:
        release(outline)
    name, args = unbox(parts.items[0], Str), unbox(parts.items[1], Tuple)
    if strings.equal(name, text("NotImplementedError")):
        refuse(unbox(args.items[0], Str))
    exceptions.throw(exceptions.with_arguments(builtin_named(name), args))
