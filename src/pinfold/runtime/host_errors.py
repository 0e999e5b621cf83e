"""Exceptions that pass from the host into a script, which sees only a class and a message."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import Ptr, bits, box, cold, context, linked, scratch, text, unbox, words
from pinfold.runtime import cpython, cpython_calls, dicts, exceptions, strings, tuples
from pinfold.runtime.classes import CLASSES, new_class
from pinfold.runtime.layouts import Class, PyObject, Str, Tuple
from pinfold.runtime.limits import charge, check_after_host, stop
from pinfold.runtime.marshal import from_host
from pinfold.runtime.marshal_atoms import checked, release, retain
from pinfold.values.instances import KEPT_HOST_ERRORS
from pinfold.values.stops import Stop
from pinfold.values.word import Word

HOST_EXCEPTION: Ptr[int] = linked("PyExc_Exception")

TRANSLATION_FUEL = 200


def ask_owner(method: Str, argument: PyObject | None) -> PyObject | None:
    """Call a method of the host's `Sandbox`, with at most one argument. Its name ends with a zero, for C.

    The caller has the GIL. Another thread may be running the instance, so this must not touch `gil.py`'s state.
    """
    bound = cpython.PyObject_GetAttrString(context().owner, method.data)
    if bound is None:
        return None
    answer = cpython.PyObject_CallOneArg(bound, argument) if argument else cpython_calls.PyObject_CallNoArgs(bound)
    cpython.Py_DecRef(bound)
    return answer


def raise_pending() -> NoReturn:
    """Raise CPython's pending exception in the script. One such as `KeyboardInterrupt` stops the script instead."""
    if not cpython_calls.PyErr_ExceptionMatches(cast(PyObject, HOST_EXCEPTION[0])):
        stop(Stop.HOST_ERROR)
    parts = scratch(int, 3)  # the class, the exception and the traceback
    cpython_calls.PyErr_Fetch(parts, parts + 1, parts + 2)
    cpython_calls.PyErr_NormalizeException(parts, parts + 1, parts + 2)
    if parts[2]:
        cpython_calls.PyException_SetTraceback(cast(PyObject, parts[1]), cast(PyObject, parts[2]))
    try:
        check_after_host()
        exceptions.throw(translate(cast(PyObject, parts[1])))
    finally:
        for index in range(3):
            release(cast(PyObject, parts[index]))


def translate(original: PyObject) -> Word:
    """The script's counterpart of a host exception. The original is kept until the call ends."""
    answer = checked(ask_owner(text("_outline_exception\0"), original))
    try:
        charge(TRANSLATION_FUEL)
        outline = unbox(from_host(answer), Tuple)  # see `host/functions.py`
    finally:
        release(answer)
    cls = _class_for(unbox(outline.items[0], Tuple))
    exception = exceptions.with_arguments(cls, unbox(outline.items[1], Tuple))
    state = context()
    place = state.host_error_count % KEPT_HOST_ERRORS
    replaced = cast(PyObject, state.host_causes[place] if state.host_error_count >= KEPT_HOST_ERRORS else 0)
    state.host_errors[place], state.host_causes[place] = exception, bits(retain(original))
    state.host_error_count += 1
    release(replaced)
    return exception


def builtin_named(name: Str) -> Class:
    """There must be such a class."""
    index = 0
    while not strings.equal(CLASSES[index].name, name):
        index += 1
    return CLASSES[index]


def _class_for(names: Tuple) -> Class:
    """The names are a builtin class's and the host class's own."""
    base, name = builtin_named(unbox(names.items[0], Str)), unbox(names.items[1], Str)
    if strings.equal(base.name, name):
        return base
    state = context()
    known = state.host_classes if state.host_classes else dicts.new_dict()
    state.host_classes = known
    if not dicts.contains(known, box(names)):
        nothing = tuples.new_tuple(0)
        dicts.store(known, box(names), box(new_class(name, name, 0, nothing, nothing, words(box(base)), 1)))
    return unbox(dicts.get(known, box(names)), Class)


@cold
def forget() -> None:
    state = context()
    count, state.host_error_count = min(state.host_error_count, KEPT_HOST_ERRORS), 0
    for place in range(count):
        release(cast(PyObject, state.host_causes[place]))
