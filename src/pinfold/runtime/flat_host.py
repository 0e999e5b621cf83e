"""Packing the host's objects straight into an arena, and making them from it. The GIL must be held.

Packing takes only the commonest forms of each type. For any other, and for every error, the port's packer starts
again in Python: see `values/flat/packing.py`.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    I32,
    U8,
    Ptr,
    bits,
    box,
    cold,
    fill_bytes,
    holds,
    inline,
    likely,
    move_bytes,
    scratch,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import arenas, cpython, cpython_calls, flat_text, gil
from pinfold.runtime.flat_scalars import fits, load_float, load_int, store_float, store_int
from pinfold.runtime.host_layouts import (
    ASCII,
    COMPACT,
    HOST_FLOAT_TYPE,
    HOST_INT_TYPE,
    HOST_LIST_TYPE,
    HOST_STR_TYPE,
    HOST_TUPLE_TYPE,
    HostFloat,
    HostInt,
    HostList,
    HostStr,
    HostTuple,
    compact_data,
    has_one_digit,
    has_state,
    host_type,
    one_digit_value,
    tuple_item,
)
from pinfold.runtime.layouts import PyObject
from pinfold.runtime.marshal import to_host
from pinfold.runtime.marshal_atoms import (
    HOST_EXCEPTION,
    HOST_FALSE,
    HOST_NONE,
    HOST_TRUE,
    call_host,
    checked,
    forget_host_error,
    release,
    retain,
)
from pinfold.runtime.opaque import Opaque, opaque_for
from pinfold.runtime.routines import Arena, Outline, Port
from pinfold.values.flat.ports import RESULT_SLOT, SLOT, Form


@inline
def child(outline: Outline, index: int) -> Outline:
    return cast(Outline, outline.parts[index])


@inline
def receive(arena: Arena, port: Port, values: Ptr[int], count: int, names: PyObject | None) -> bool:
    """Fill a port's slots. If this gives False, the host has an exception set and the arena is as it was."""
    top = arena.top
    arena.omitted = 0
    if likely(count == port.count and names is None):
        index = 0
        while index < count and _fill_slot(arena, port, index, cast(PyObject, values[index])):
            index += 1
        if likely(index == count):
            return True
    arena.top = top
    return _receive_slowly(arena, port, values, count, names)


@inline
def _fill_slot(arena: Arena, port: Port, index: int, value: PyObject) -> bool:
    outline, slot = cast(Outline, port.outlines[index]), arena.memory + port.first_slot + SLOT * index
    if outline.form == Form.FLOAT and host_type(value) is HOST_FLOAT_TYPE:
        return store_float(slot, outline.size, cast(HostFloat, value).value)
    return _pack(arena, outline, value, body_for(arena, outline, slot))


@inline
def body_for(arena: Arena, outline: Outline, slot: Ptr[U8]) -> Ptr[U8]:
    """Where a value that enters by this slot is to be written."""
    if outline.form < Form.RECORD:
        return slot
    body = arenas.allocate(arena, outline.size)
    fill_bytes(body, 0, outline.size)
    store_int(slot, SLOT, arenas.offset_of(arena, body))
    return body


@cold
def _receive_slowly(arena: Arena, port: Port, values: Ptr[int], count: int, names: PyObject | None) -> bool:
    """The packer gives each opaque object that it has met: its offset, the index's size, and the object."""
    top, total = arena.top, count + (cast(HostTuple, names).length if names else 0)
    arguments = checked(cpython_calls.PyTuple_New(1 + total))
    items = cast(HostTuple, arguments).items
    items[0] = bits(cpython.PyLong_FromLongLong(bits(arena)))
    for index in range(total):
        items[1 + index] = bits(retain(cast(PyObject, values[index])))
    met = cpython_calls.PyObject_Vectorcall(port.packer, items, 1 + count, names) if items[0] else None
    release(arguments)
    if met is None:
        arena.top = top
        return False
    try:
        for index in range(0, cast(HostTuple, met).length, 3):
            at = arena.memory + cpython.PyLong_AsLongLong(tuple_item(met, index))
            _pack_opaque(arena, cpython.PyLong_AsLongLong(tuple_item(met, index + 1)), tuple_item(met, index + 2), at)
    finally:
        release(met)
    return True


def _pack_opaque(arena: Arena, size: int, value: PyObject, at: Ptr[U8]) -> None:
    store_int(at, size, arenas.index_of(arena, box(opaque_for(value))))


def _pack(arena: Arena, outline: Outline, value: PyObject, at: Ptr[U8]) -> bool:
    """The caller keeps the value alive. Its strings' room is part of the proven bound."""
    cls = host_type(value)
    match outline.form:
        case Form.INT:
            return cls is HOST_INT_TYPE and _pack_int(outline, value, at)
        case Form.FLOAT:
            if cls is HOST_INT_TYPE and has_one_digit(cast(HostInt, value)):
                return store_float(at, outline.size, float(one_digit_value(cast(HostInt, value))))
            return cls is HOST_FLOAT_TYPE and store_float(at, outline.size, cast(HostFloat, value).value)
        case Form.BOOL:
            at[0] = int(value is HOST_TRUE)
            return value is HOST_TRUE or value is HOST_FALSE
        case Form.CODED:
            return _pack_converted(outline, value, at, outline.size)
        case Form.TEXT:
            return cls is HOST_STR_TYPE and _pack_ascii(arena, outline, cast(HostStr, value), at)
        case Form.RECORD:
            return _pack_record(arena, outline, value, at)
        case Form.SERIES:
            return (cls is HOST_LIST_TYPE or cls is HOST_TUPLE_TYPE) and _pack_items(arena, outline, value, at)
        case Form.UNION:
            return _pack_variant(arena, outline, value, at)
    return outline.form == Form.NONE and value is HOST_NONE


@inline
def _pack_int(outline: Outline, value: PyObject, at: Ptr[U8]) -> bool:
    overflow = scratch(I32, 1)
    overflow[0] = 0
    number = one_digit_value(cast(HostInt, value))
    if unlikely(not has_one_digit(cast(HostInt, value))):
        number = cpython.PyLong_AsLongLongAndOverflow(value, overflow)
    store_int(at, outline.size, number)
    return overflow[0] == 0 and fits(number, outline.size)


def _pack_converted(outline: Outline, value: PyObject, at: Ptr[U8], size: int) -> bool:
    number = cpython.PyObject_CallOneArg(cast(PyObject, outline.convert), value)
    if number is None:
        forget_host_error(HOST_EXCEPTION)
        return False
    store_int(at, size, cpython.PyLong_AsLongLong(number))
    release(number)
    return True


def _pack_ascii(arena: Arena, outline: Outline, string: HostStr, at: Ptr[U8]) -> bool:
    if not has_state(string, COMPACT | ASCII) or string.length > min(outline.count, outline.stride):
        return False
    start = arenas.allocate(arena, string.length)
    move_bytes(start, compact_data(string, True), string.length)
    store_int(at, outline.size, flat_text.finish(arena, start, start + string.length))
    return True


def _pack_record(arena: Arena, outline: Outline, value: PyObject, at: Ptr[U8]) -> bool:
    is_tuple = host_type(value) is HOST_TUPLE_TYPE
    if cast(HostTuple, value).length != outline.count if is_tuple else outline.names is None:
        return False
    for index in range(outline.count):
        name = value if is_tuple else tuple_item(cast(PyObject, outline.names), index)
        part = retain(tuple_item(value, index)) if is_tuple else cpython.PyObject_GetAttr(value, name)
        if part is None:
            forget_host_error(HOST_EXCEPTION)
            return False
        if not _pack_owned(arena, child(outline, index), part, at + outline.offsets[index]):
            return False
    return True


@inline
def _pack_owned(arena: Arena, outline: Outline, value: PyObject, at: Ptr[U8]) -> bool:
    try:
        return _pack(arena, outline, value, at)
    finally:
        release(value)


def _pack_items(arena: Arena, outline: Outline, value: PyObject, at: Ptr[U8]) -> bool:
    """Packing a composite may run host code, which may change the list."""
    count, item = cast(HostList, value).length, child(outline, 0)
    if count > outline.count or (count < outline.count and not outline.start):
        return False
    if outline.start:
        store_int(at, outline.start, count)
    for index in range(count):
        if cast(HostList, value).length != count:
            return False
        items = cast(HostList, value).items if host_type(value) is HOST_LIST_TYPE else cast(HostTuple, value).items
        part, place = cast(PyObject, items[index]), at + outline.start + index * outline.stride
        if item.form == Form.FLOAT and host_type(part) is HOST_FLOAT_TYPE:
            if not store_float(place, item.size, cast(HostFloat, part).value):
                return False
        elif not (_pack(arena, item, part, place) if item.form <= Form.FLOAT else _pack_kept(arena, item, part, place)):
            return False
    return True


def _pack_kept(arena: Arena, outline: Outline, value: PyObject, at: Ptr[U8]) -> bool:
    return _pack_owned(arena, outline, retain(value), at)


def _pack_variant(arena: Arena, outline: Outline, value: PyObject, at: Ptr[U8]) -> bool:
    if outline.count == 2 and child(outline, 0).form == Form.NONE:
        store_int(at, outline.stride, int(value is not HOST_NONE))
    elif not _pack_converted(outline, value, at, outline.stride):
        return False
    return _pack(arena, child(outline, load_int(at, outline.stride, True)), value, at + outline.start)


@inline
def body_in(arena: Arena, outline: Outline, slot: int) -> Ptr[U8]:
    at = arena.memory + slot
    return at if outline.form < Form.RECORD else arena.memory + load_int(at, SLOT, True)


@inline
def result(arena: Arena, outline: Outline) -> PyObject:
    """A new reference to a copy of what has been returned or yielded."""
    gil.hold()
    if outline.form == Form.FLOAT:
        return checked(cpython.PyFloat_FromDouble(load_float(arena.memory + RESULT_SLOT, outline.size)))
    return materialise(arena, outline, body_in(arena, outline, RESULT_SLOT))


def materialise(arena: Arena, outline: Outline, at: Ptr[U8]) -> PyObject:
    match outline.form:
        case Form.INT:
            return checked(cpython.PyLong_FromLongLong(load_int(at, outline.size, True)))
        case Form.FLOAT:
            return checked(cpython.PyFloat_FromDouble(load_float(at, outline.size)))
        case Form.BOOL:
            return retain(HOST_TRUE if at[0] else HOST_FALSE)
        case Form.CODED:
            number = checked(cpython.PyLong_FromLongLong(load_int(at, outline.size, outline.is_signed != 0)))
            return call_host(cast(PyObject, outline.make), number)
        case Form.OPAQUE:
            word = arenas.object_at(arena, load_int(at, outline.size, True))
            return retain(unbox(word, Opaque).target) if holds(word, Opaque) else to_host(word)
        case Form.TEXT:
            string = load_int(at, outline.size, True)
            data, size = flat_text.data_of(arena, string), flat_text.size_of(string)
            return checked(cpython.PyUnicode_DecodeUTF8(data, size, text("surrogatepass\0").data))
        case Form.RECORD | Form.SERIES:
            return _container(arena, outline, at)
        case Form.UNION:
            return materialise(arena, child(outline, load_int(at, outline.stride, True)), at + outline.start)
    return retain(HOST_NONE)


def _container(arena: Arena, outline: Outline, at: Ptr[U8]) -> PyObject:
    is_list = outline.form == Form.SERIES
    count = load_int(at, outline.start, False) if is_list and outline.start else outline.count
    made = checked(cpython.PyList_New(count) if is_list else cpython_calls.PyTuple_New(count))
    items = cast(HostList, made).items if is_list else cast(HostTuple, made).items
    try:
        for index in range(count):
            offset = outline.start + index * outline.stride if is_list else outline.offsets[index]
            items[index] = bits(materialise(arena, child(outline, 0 if is_list else index), at + offset))
        return checked(
            cpython_calls.PyObject_Vectorcall(outline.make, items, count, None) if outline.make else retain(made)
        )
    finally:
        release(made)


def is_valid(outline: Outline, at: Ptr[U8]) -> bool:
    """Whether bytes from outside are a value of the type, which has no strings or opaque objects."""
    match outline.form:
        case Form.BOOL:
            return at[0] <= 1
        case Form.CODED:
            matches = int(outline.count == 0)
            for index in range(outline.count):
                matches += int(outline.offsets[index] == load_int(at, outline.size, True))
            return matches > 0
        case Form.UNION:
            place = load_int(at, outline.stride, True)
            return 0 <= place < outline.count and is_valid(child(outline, place), at + outline.start)
        case Form.RECORD:
            for index in range(outline.count):
                if not is_valid(child(outline, index), at + outline.offsets[index]):
                    return False
        case Form.SERIES:
            count = load_int(at, outline.start, False) if outline.start else outline.count
            for index in range(count):
                if index == outline.count or not is_valid(
                    child(outline, 0), at + outline.start + index * outline.stride
                ):
                    return False
    return True
