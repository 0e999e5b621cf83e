"""CPython's own objects, as the inline functions in its public headers read them.

Reading one needs the GIL, and a reference that is either owned or borrowed since the last time that host
code could run. Host code may run wherever fuel is charged. It never runs in an allocation of the script's.
"""

from typing import Annotated, cast

from pinfold.dialect.vocabulary import U8, U32, Ptr, Struct, Tail, inline, linked
from pinfold.runtime.layouts import Context, PyObject

HOST_BYTES_TYPE: PyObject = linked("PyBytes_Type")
HOST_COMPLEX_TYPE: PyObject = linked("PyComplex_Type")
HOST_DICT_TYPE: PyObject = linked("PyDict_Type")
HOST_FLOAT_TYPE: PyObject = linked("PyFloat_Type")
HOST_FROZENSET_TYPE: PyObject = linked("PyFrozenSet_Type")
HOST_INT_TYPE: PyObject = linked("PyLong_Type")
HOST_LIST_TYPE: PyObject = linked("PyList_Type")
HOST_SET_TYPE: PyObject = linked("PySet_Type")
HOST_STR_TYPE: PyObject = linked("PyUnicode_Type")
HOST_TUPLE_TYPE: PyObject = linked("PyTuple_Type")

# The bits of a string's `state`.
ONE_BYTE = 1 << 2
COMPACT = 1 << 5
ASCII = 1 << 6


class HostObject(Struct, overlays=True):
    references: U32
    flags: U32
    cls: PyObject


class HostFloat(HostObject, overlays=True):
    value: float


class HostComplex(HostObject, overlays=True):
    real: float
    imag: float


class HostInt(HostObject, overlays=True):
    """`size` has the count of digits above three bits of sign."""

    size: int
    lowest_digit: U32


class HostStr(HostObject, overlays=True):
    length: int
    hash: int
    state: U32


class HostBytes(HostObject, overlays=True):
    length: int
    hash: int
    data: Tail[U8]


class HostTuple(HostObject, overlays=True):
    length: int
    hash: int
    items: Tail[int]


class HostList(HostObject, overlays=True):
    length: int
    items: Ptr[int]


@inline
def host_type(value: PyObject) -> PyObject:
    return cast(HostObject, value).cls


@inline
def tuple_item(items: PyObject, index: int) -> PyObject:
    """A borrowed reference."""
    return cast(PyObject, cast(HostTuple, items).items[index])


@inline
def has_one_digit(number: HostInt) -> bool:
    return number.size < 2 << 3


@inline
def one_digit_value(number: HostInt) -> int:
    return (1 - (number.size & 3)) * number.lowest_digit


@inline
def has_state(string: HostStr, flags: int) -> bool:
    return string.state & flags == flags


@inline
def compact_data(string: HostStr, is_ascii: bool) -> Ptr[U8]:
    """The characters follow the header, on a boundary of eight bytes, and end with a zero."""
    return cast(Ptr[U8], string) + (40 if is_ascii else 56)


class Handle(Struct):
    """The start of a host object that stands for something in an instance."""

    header: Annotated[Tail[int], 2]
    context: Context
