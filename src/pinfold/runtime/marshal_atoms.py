"""Copying the values that hold no others, between the heap and the host's CPython. See `marshal.py`."""

from typing import cast

from pinfold.dialect.vocabulary import I32, U8, Ptr, bits, box, holds, linked, move_bytes, new, scratch, unbox
from pinfold.runtime import cpython, gil, strings
from pinfold.runtime.layouts import BigInt, Bytes, PyObject, Str
from pinfold.runtime.limits import charge_bulk, stop
from pinfold.runtime.words import as_float, as_short, box_float, is_short
from pinfold.values.stops import Stop
from pinfold.values.word import FALSE, NONE, TRUE, UNIT, Word, is_number

HOST_NONE: PyObject = linked("_Py_NoneStruct")
HOST_TRUE: PyObject = linked("_Py_TrueStruct")
HOST_FALSE: PyObject = linked("_Py_FalseStruct")
INT_TYPE: PyObject = linked("PyLong_Type")
FLOAT_TYPE: PyObject = linked("PyFloat_Type")
STR_TYPE: PyObject = linked("PyUnicode_Type")
BYTES_TYPE: PyObject = linked("PyBytes_Type")


def checked(result: PyObject | None) -> PyObject:
    """The result of a C API call. If that failed, the script stops and the host's exception is passed on."""
    if result is None:
        stop(Stop.HOST_ERROR)
    return result


def check_status(status: int) -> None:
    if status < 0:
        stop(Stop.HOST_ERROR)


def retain(value: PyObject) -> PyObject:
    gil.hold()
    cpython.Py_IncRef(value)
    return value


def release(value: PyObject | None) -> None:
    gil.hold()
    cpython.Py_DecRef(value)


def call_host(function: PyObject, argument: PyObject | None) -> PyObject:
    """Takes over the argument's reference, and gives a new one."""
    gil.hold()
    result = cpython.PyObject_CallOneArg(function, checked(argument))
    release(argument)
    return checked(result)


def type_of(value: PyObject) -> PyObject:
    """A borrowed reference."""
    gil.hold()
    found = cpython.PyObject_Type(value)
    cpython.Py_DecRef(found)
    return found


def atom_to_host(word: Word) -> PyObject | None:
    """A new reference, or null if the word is no atom."""
    if holds(word, Str):
        string = unbox(word, Str)
        charge_bulk(string.length)
        gil.hold()
        return checked(cpython.PyUnicode_FromKindAndData(4 if string.wide else 1, string.data, string.length))
    if holds(word, Bytes):
        charge_bulk(unbox(word, Bytes).length)
        gil.hold()
        return checked(cpython.PyBytes_FromStringAndSize(unbox(word, Bytes).data, unbox(word, Bytes).length))
    if holds(word, BigInt):
        return _big_int_to_host(unbox(word, BigInt))
    gil.hold()
    if is_short(word):
        return checked(cpython.PyLong_FromLongLong(as_short(word)))
    if is_number(word):
        return checked(cpython.PyFloat_FromDouble(as_float(word)))
    if word == TRUE or word == FALSE:
        return retain(HOST_TRUE if word == TRUE else HOST_FALSE)
    if word == NONE:
        return retain(HOST_NONE)
    return None


def _big_int_to_host(big: BigInt) -> PyObject:
    charge_bulk(8 * big.length)
    gil.hold()
    magnitude = checked(cpython._PyLong_FromByteArray(cast(Ptr[U8], big.limbs), 8 * big.length, 1, 0))
    if not big.negative:
        return magnitude
    negated = cpython.PyNumber_Negative(magnitude)
    release(magnitude)
    return checked(negated)


def atom_from_host(value: PyObject) -> Word:
    """UNIT if the value is no atom."""
    host_type = type_of(value)
    if host_type is STR_TYPE:
        return box(_string_from_host(value))
    if host_type is INT_TYPE:
        return _int_from_host(value)
    if host_type is FLOAT_TYPE:
        return box_float(cpython.PyFloat_AsDouble(value))
    if host_type is BYTES_TYPE:
        return box(_bytes_from_host(value))
    if value is HOST_TRUE or value is HOST_FALSE:
        return TRUE if value is HOST_TRUE else FALSE
    return NONE if value is HOST_NONE else UNIT


def _int_from_host(value: PyObject) -> Word:
    sign = scratch(I32, 1)
    machine_word = cpython.PyLong_AsLongLongAndOverflow(value, sign)
    if sign[0] == 0:
        return box(machine_word)
    length = cpython._PyLong_NumBits(value) + 63 >> 6
    charge_bulk(8 * length)
    big = new(BigInt, length)
    big.negative, big.length = sign[0] < 0, length
    gil.hold()
    magnitude = checked(cpython.PyNumber_Absolute(value))
    status = cpython._PyLong_AsByteArray(magnitude, cast(Ptr[U8], big.limbs), 8 * length, 1, 0, 1)
    release(magnitude)
    check_status(status)
    return box(big)


def _string_from_host(value: PyObject) -> Str:
    length = cpython.PyUnicode_GetLength(value)
    charge_bulk(length)
    gil.hold()
    size = scratch(int, 1)
    encoded = cpython.PyUnicode_AsUTF8AndSize(value, size)
    if not bits(encoded):  # It has a lone surrogate.
        cpython.PyErr_Clear()
    elif size[0] == length:
        return strings.from_ascii(encoded, length)
    draft = strings.new_string(length, True, False)
    cpython.PyUnicode_AsUCS4(value, draft.data, length, 0)
    return strings.every(draft, 0, 1, length)  # This narrows it, if it can be narrow.


def _bytes_from_host(value: PyObject) -> Bytes:
    length = cpython.PyBytes_Size(value)
    source = cpython.PyBytes_AsString(value)
    charge_bulk(length)
    data = new(Bytes, length)
    data.length = length
    move_bytes(data.data, source, length)
    return data
