"""Copying the values that hold no others, between the heap and the host's CPython. See `marshal.py`."""

from typing import cast

from pinfold.dialect.vocabulary import (
    I32,
    U8,
    Ptr,
    box,
    context,
    holds,
    inline,
    likely,
    linked,
    literal,
    lshr,
    move_bytes,
    new,
    scratch,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import cpython, cpython_calls, gil, packed, strings, tuples
from pinfold.runtime.byte_strings import new_bytes
from pinfold.runtime.complexes import new_complex
from pinfold.runtime.hashing import hash_string
from pinfold.runtime.host_layouts import (
    ASCII,
    COMPACT,
    HOST_BYTES_TYPE,
    HOST_COMPLEX_TYPE,
    HOST_FLOAT_TYPE,
    HOST_INT_TYPE,
    HOST_STR_TYPE,
    ONE_BYTE,
    HostBytes,
    HostComplex,
    HostFloat,
    HostInt,
    HostStr,
    compact_data,
    has_one_digit,
    has_state,
    host_type,
    one_digit_value,
)
from pinfold.runtime.layouts import BigInt, ByteArray, Bytes, Complex, PyObject, Str, Tuple
from pinfold.runtime.limits import charge_bulk, claim_time, stop
from pinfold.runtime.words import as_float, as_short, box_float, box_short, is_short
from pinfold.values.stops import Stop
from pinfold.values.word import FALSE, NONE, TRUE, UNIT, Word, is_number

HOST_NONE: PyObject = linked("_Py_NoneStruct")
HOST_TRUE: PyObject = linked("_Py_TrueStruct")
HOST_FALSE: PyObject = linked("_Py_FalseStruct")
HOST_EXCEPTION: Ptr[int] = linked("PyExc_Exception")

# An atom up to this long is copied each time that it is met, which is quicker than remembering it.
SHORT_ATOM = 32

KEY_SLOTS = 256

# What the host takes to make a long value, most of it in touching fresh memory.
NANOSECONDS_PER_BYTE = 1
NANOSECONDS_PER_LIMB = 20


@inline
def checked(result: PyObject | None) -> PyObject:
    """The result of a C API call. If that failed, the script stops and the host's exception is passed on."""
    if result is None:
        stop(Stop.HOST_ERROR)
    return result


@inline
def check_status(status: int) -> None:
    if status < 0:
        stop(Stop.HOST_ERROR)


@inline
def retain(value: PyObject) -> PyObject:
    gil.hold()
    cpython.Py_IncRef(value)
    return value


@inline
def release(value: PyObject | None) -> None:
    gil.hold()
    cpython.Py_DecRef(value)


def call_host(function: PyObject, argument: PyObject | None) -> PyObject:
    """Takes over the argument's reference, and gives a new one."""
    gil.hold()
    result = cpython.PyObject_CallOneArg(function, checked(argument))
    release(argument)
    return checked(result)


def forget_host_error(cls: Ptr[int]) -> None:
    """After a C API call has failed: clear the host's exception if it is of this class, or else stop the script."""
    if not cpython_calls.PyErr_ExceptionMatches(cast(PyObject, cls[0])):
        stop(Stop.HOST_ERROR)
    cpython.PyErr_Clear()


@inline
def scalar_to_host(word: Word) -> PyObject:
    """A new reference, for a word that is a number, a bool or None. The GIL must be held."""
    if is_short(word):
        return checked(cpython.PyLong_FromLongLong(as_short(word)))
    if is_number(word):
        return checked(cpython.PyFloat_FromDouble(as_float(word)))
    constant = HOST_NONE if word == NONE else HOST_TRUE if word == TRUE else HOST_FALSE
    cpython.Py_IncRef(constant)
    return constant


@inline
def is_scalar(word: Word) -> bool:
    return is_short(word) or is_number(word) or word in (NONE, TRUE, FALSE)


def atom_to_host(word: Word) -> PyObject | None:
    """A new reference, or null if the word is no atom."""
    if holds(word, Str):
        charge_bulk(unbox(word, Str).length)
        return string_to_host(unbox(word, Str))
    if holds(word, Bytes):
        charge_bulk(unbox(word, Bytes).length)
        claim_time(unbox(word, Bytes).length * NANOSECONDS_PER_BYTE)
        gil.hold()
        return checked(cpython.PyBytes_FromStringAndSize(unbox(word, Bytes).data, unbox(word, Bytes).length))
    if holds(word, BigInt):
        return _big_int_to_host(unbox(word, BigInt))
    if holds(word, ByteArray):
        array = unbox(word, ByteArray)
        charge_bulk(array.length)
        claim_time(array.length * NANOSECONDS_PER_BYTE)
        gil.hold()
        return checked(cpython.PyByteArray_FromStringAndSize(packed.address(array, 0), array.length))
    gil.hold()
    if holds(word, Complex):
        return checked(cpython.PyComplex_FromDoubles(unbox(word, Complex).real, unbox(word, Complex).imag))
    return scalar_to_host(word) if is_scalar(word) else None


def string_to_host(string: Str) -> PyObject:
    """A new reference. It charges nothing."""
    claim_time(strings.byte_count(string) * NANOSECONDS_PER_BYTE)
    gil.hold()
    return checked(cpython.PyUnicode_FromKindAndData(4 if string.wide else 1, string.data, string.length))


def _big_int_to_host(big: BigInt) -> PyObject:
    charge_bulk(8 * big.length)
    claim_time(big.length * NANOSECONDS_PER_LIMB)
    gil.hold()
    magnitude = checked(cpython._PyLong_FromByteArray(cast(Ptr[U8], big.limbs), 8 * big.length, 1, 0))
    if not big.negative:
        return magnitude
    negated = cpython.PyNumber_Negative(magnitude)
    release(magnitude)
    return checked(negated)


@inline
def short_atom_from_host(value: PyObject) -> Word:
    """UNIT if the value is no atom, or a long one. It charges nothing, so the reference may be a borrowed one."""
    cls = host_type(value)
    if cls is HOST_INT_TYPE and likely(has_one_digit(cast(HostInt, value))):
        return box_short(one_digit_value(cast(HostInt, value)))
    if cls is HOST_FLOAT_TYPE:
        return box_float(cast(HostFloat, value).value)
    return _other_short_atom(value)


def _other_short_atom(value: PyObject) -> Word:
    cls = host_type(value)
    if cls is HOST_STR_TYPE:
        string = cast(HostStr, value)
        if _is_short_ascii(string):
            return box(_short_ascii(string))
        is_brief = has_state(string, COMPACT) and string.length <= SHORT_ATOM
        return box(_compact_string(string)) if is_brief else UNIT
    if value is HOST_TRUE or value is HOST_FALSE:
        return TRUE if value is HOST_TRUE else FALSE
    if cls is HOST_INT_TYPE:
        overflow = scratch(I32, 1)
        machine_word = cpython.PyLong_AsLongLongAndOverflow(value, overflow)
        return UNIT if overflow[0] else box(machine_word)
    if cls is HOST_BYTES_TYPE and cast(HostBytes, value).length <= SHORT_ATOM:
        return box(_copy_bytes(cast(HostBytes, value)))
    return NONE if value is HOST_NONE else UNIT


def long_atom_from_host(value: PyObject) -> Word:
    """For a value that is no short atom, and that something keeps alive. UNIT if it is no atom at all."""
    cls = host_type(value)
    if cls is HOST_STR_TYPE:
        return box(_long_string(value))
    if cls is HOST_BYTES_TYPE:
        charge_bulk(cast(HostBytes, value).length)
        return box(_copy_bytes(cast(HostBytes, value)))
    if cls is HOST_COMPLEX_TYPE:
        return new_complex(cast(HostComplex, value).real, cast(HostComplex, value).imag)
    return box(_big_int_from_host(value)) if cls is HOST_INT_TYPE else UNIT


@inline
def _is_short_ascii(string: HostStr) -> bool:
    return has_state(string, COMPACT | ASCII) and ult(string.length - 1, SHORT_ATOM)


@inline
def _last_chunk(string: HostStr) -> int:
    """The last word of a short ASCII string's characters, padded with zeros."""
    chunk = cast(Ptr[int], compact_data(string, True))[string.length - 1 >> 3]
    return chunk & lshr(-1, 8 * (-string.length & 7))


@inline
def _short_ascii(source: HostStr) -> Str:
    chunks, last = cast(Ptr[int], compact_data(source, True)), source.length - 1 >> 3
    if source.length == 1:
        return strings.character(chunks[0] & 0x7F)
    string = strings.new_string(source.length, False, True)
    if last:
        move_bytes(string.data, chunks, 8 * last)
    cast(Ptr[int], string.data)[last] = _last_chunk(source)
    return string


def _compact_string(source: HostStr) -> Str:
    """CPython, too, keeps one byte a character whenever that is enough."""
    if not has_state(source, ONE_BYTE):
        return _wide_string(cast(PyObject, source), source.length)
    is_ascii = has_state(source, ASCII)
    string = strings.new_string(source.length, False, is_ascii)
    move_bytes(string.data, compact_data(source, is_ascii), source.length)
    return string


def _wide_string(source: PyObject, length: int) -> Str:
    string = strings.new_string(length, True, False)
    cpython.PyUnicode_AsUCS4(source, string.data, length, 0)
    return string


def _long_string(value: PyObject) -> Str:
    length = cpython.PyUnicode_GetLength(value)
    check_status(length)
    charge_bulk(length)
    gil.hold()
    if has_state(cast(HostStr, value), COMPACT):
        return _compact_string(cast(HostStr, value))
    return strings.every(_wide_string(value, length), 0, 1, length)  # This narrows it, if it can be narrow.


@inline
def known_keys() -> Tuple:
    """The short keys that have lately arrived, each with its hash, in the slot that the host's hash of it picks."""
    known = context().known_keys
    return known if known else _start_known_keys()


def _start_known_keys() -> Tuple:
    known = context().known_keys = tuples.new_unfilled(KEY_SLOTS)
    for slot in range(KEY_SLOTS):
        known.items[slot] = literal("")
    return known


@inline
def key_from_host(key: PyObject, known: Tuple) -> Str | None:
    """A dict's key with its hash, or null if it is not a short ASCII string. It charges nothing."""
    source = cast(HostStr, key)
    if unlikely(host_type(key) is not HOST_STR_TYPE or not _is_short_ascii(source)):
        return None
    string, last = unbox(known.items[source.hash & KEY_SLOTS - 1], Str), source.length - 1 >> 3
    ours, theirs = cast(Ptr[int], string.data), cast(Ptr[int], compact_data(source, True))
    if unlikely(string.length != source.length or ours[last] != _last_chunk(source)):
        return _learn_key(source, known)
    while last:
        last -= 1
        if unlikely(ours[last] != theirs[last]):
            return _learn_key(source, known)
    return string


def _learn_key(source: HostStr, known: Tuple) -> Str:
    string = _short_ascii(source)
    hash_string(string)
    known.items[source.hash & KEY_SLOTS - 1] = box(string)
    return string


def _big_int_from_host(value: PyObject) -> BigInt:
    sign = scratch(I32, 1)
    cpython.PyLong_AsLongLongAndOverflow(value, sign)
    length = cpython._PyLong_NumBits(value) + 63 >> 6
    charge_bulk(8 * length)
    big = new(BigInt, length)
    big.negative, big.length = sign[0] < 0, length
    claim_time(length * NANOSECONDS_PER_LIMB)
    gil.hold()
    magnitude = checked(cpython.PyNumber_Absolute(value))
    status = cpython._PyLong_AsByteArray(magnitude, cast(Ptr[U8], big.limbs), 8 * length, 1, 0, 1)
    release(magnitude)
    check_status(status)
    return big


def _copy_bytes(source: HostBytes) -> Bytes:
    data = new_bytes(source.length)
    move_bytes(data.data, source.data, source.length)
    return data
