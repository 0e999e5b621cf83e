"""Copying the host's values into the heap. See `marshal.py`.

Other threads, and the host's own properties, may change a container while it is copied. So each task owns its
source, a length is read again after every charge, and only short atoms are copied from borrowed references.
"""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, bits, box, context, holds, inline, likely, linked, new, scratch, unbox
from pinfold.runtime import cpython, cpython_calls, dicts, gil, lists, loans, sets, tuples
from pinfold.runtime.calls import call1
from pinfold.runtime.host_layouts import (
    HOST_DICT_TYPE,
    HOST_FROZENSET_TYPE,
    HOST_LIST_TYPE,
    HOST_SET_TYPE,
    HOST_TUPLE_TYPE,
    HostList,
    HostObject,
    HostTuple,
    host_type,
    tuple_item,
)
from pinfold.runtime.instances import new_instance, wrap
from pinfold.runtime.layouts import Class, Dict, HashSet, Instance, List, PyObject, Tuple
from pinfold.runtime.limits import charge, enter, leave
from pinfold.runtime.marshal import from_host
from pinfold.runtime.marshal_atoms import (
    call_host,
    checked,
    forget_host_error,
    key_from_host,
    known_keys,
    long_atom_from_host,
    release,
    retain,
    short_atom_from_host,
)
from pinfold.runtime.marshal_shapes import Shape, arriving_shape, is_hashed_by_contents, plan_of
from pinfold.runtime.marshal_tasks import Crossing, Task, add_task, close, end_task, recall, remember, take_later
from pinfold.runtime.opaque import opaque_for
from pinfold.runtime.sequences import copy_words
from pinfold.runtime.words import box_short
from pinfold.values.routes import Route
from pinfold.values.word import UNIT, Word

HOST_ATTRIBUTE_ERROR: Ptr[int] = linked("PyExc_AttributeError")

# So many atoms in a row are copied without a look at the limits.
LONGEST_RUN = 4096


def receive(value: PyObject) -> Word:
    """A copy of anything but a short atom. A dict or a list of short atoms needs no bookkeeping at all."""
    cls, position = host_type(value), 0
    word = UNIT
    if cls is HOST_DICT_TYPE or cls is HOST_LIST_TYPE:
        cursor = scratch(int, 1)
        word = _start_dict(value, cursor) if cls is HOST_DICT_TYPE else _start_list(value, cursor)
        position = cursor[0]
    if position >= 0:
        word = _receive_rest(value, word, position)
    charge(0)
    gil.hold()
    return word


def _receive_rest(value: PyObject, started: Word, position: int) -> Word:
    crossing = new(Crossing)
    try:
        if started == UNIT:
            started = _whole(crossing, value)
        else:
            _remember(crossing, value, started)
            _put_off(crossing, value, started, position)
        _fill_the_rest(crossing)
        return started
    finally:
        close(crossing, True)


def receive_all(values: Ptr[int], count: int) -> Tuple:
    """Copies of several objects, which keep what they share with each other."""
    copies, crossing = tuples.new_tuple(count), new(Crossing)
    try:
        for index in range(count):
            gil.hold()
            value = cast(PyObject, values[index])
            atom = short_atom_from_host(value)
            copies.items[index] = atom if atom != UNIT else _meet(crossing, value, True)
            _fill_urgent(crossing)
        _fill_the_rest(crossing)
        return copies
    finally:
        close(crossing, True)


def _fill_the_rest(crossing: Crossing) -> None:
    while crossing.later:
        task = crossing.later
        take_later(crossing, task, not (holds(task.word, List) or holds(task.word, Dict)))
        if holds(task.word, List):
            _fill_list(crossing, task, cast(HostList, task.source))
        elif holds(task.word, Dict):
            _fill_dict(crossing, task, cast(PyObject, task.source))
        else:
            _fill_urgent(crossing)
        end_task(task)


@inline
def _owe(items: int) -> None:
    """Take fuel without looking at the limits, which could let host code run. The next charge looks."""
    context().fuel -= items


@inline
def _start_dict(source: PyObject, cursor: Ptr[int]) -> Word:
    """Copy entries while each has a short key and a short atom. The cursor is left at the next, or at -1."""
    length = cpython.PyDict_Size(source)
    table, known, step = dicts.with_capacity(length), known_keys(), scratch(int, 3)
    step[0] = cursor[0] = 0
    while table.length < min(length, LONGEST_RUN) and cpython.PyDict_Next(source, step, step + 1, step + 2):
        key = key_from_host(cast(PyObject, step[1]), known)
        if key is None:
            break
        value = short_atom_from_host(cast(PyObject, step[2]))
        if value == UNIT:
            break
        dicts.add_new(table, box(key), key.hash, value)
        cursor[0] = step[0]
    _owe(table.length)
    if likely(table.length == length):
        cursor[0] = -1
    return box(table)


def _start_list(source: PyObject, cursor: Ptr[int]) -> Word:
    """Copy the short atoms that a list starts with. The cursor is left at the next item, or at -1."""
    items = cast(HostList, source)
    target = lists.new_list(items.length)
    position = _append_atoms(target, items, 0)
    cursor[0] = position if position < items.length else -1
    return box(target)


def _append_atoms(target: List, source: HostList, start: int) -> int:
    position, end = start, min(source.length, start + LONGEST_RUN)
    while position < end:
        atom = short_atom_from_host(cast(PyObject, source.items[position]))
        if atom == UNIT:
            break
        lists.append(target, atom)
        position += 1
    _owe(position - start)
    return position


def _fill_list(crossing: Crossing, task: Task, source: HostList) -> None:
    target, position = unbox(task.word, List), task.position
    gil.hold()
    while position < source.length:
        lists.append(target, _whole(crossing, cast(PyObject, source.items[position])))
        charge(1)
        gil.hold()
        position = _append_atoms(target, source, position + 1)


def _fill_dict(crossing: Crossing, task: Task, source: PyObject) -> None:
    target, step = unbox(task.word, Dict), scratch(int, 3)
    step[0] = task.position
    gil.hold()
    while cpython.PyDict_Next(source, step, step + 1, step + 2):
        key, value = cast(PyObject, step[1]), cast(PyObject, step[2])
        name = key_from_host(key, known_keys())
        if name:
            dicts.store(target, box(name), _whole(crossing, value))
        else:
            retain(value)
            try:
                copy = _whole(crossing, key)
                dicts.store(target, copy, _whole(crossing, value))
            finally:
                release(value)
        charge(1)
        gil.hold()


def _whole(crossing: Crossing, value: PyObject) -> Word:
    """A copy that is ready to be hashed. The reference is a borrowed one."""
    word = _item(crossing, value)
    _fill_urgent(crossing)
    return word


@inline
def _item(crossing: Crossing, value: PyObject) -> Word:
    """An object that only its container refers to cannot be met again."""
    gil.hold()
    atom = short_atom_from_host(value)
    return atom if atom != UNIT else _meet(crossing, value, cast(HostObject, value).references > 1)


def _meet(crossing: Crossing, value: PyObject, may_be_shared: bool) -> Word:
    retain(value)
    try:
        word = recall(crossing, box_short(bits(value))) if may_be_shared else UNIT
        if word == UNIT:
            word = _begin(crossing, value)
            if may_be_shared:
                _remember(crossing, value, word)
        return word
    finally:
        release(value)


def _remember(crossing: Crossing, value: PyObject, word: Word) -> None:
    remember(crossing, box_short(bits(value)), word)
    retain(value)


def _put_off(crossing: Crossing, source: PyObject, word: Word, position: int) -> None:
    task = add_task(crossing, word, False)
    task.source, task.position = retain(source), position


def _begin(crossing: Crossing, value: PyObject) -> Word:
    """The copy of anything but a short atom, with a task for whatever it still lacks."""
    cls = host_type(value)
    if cls is HOST_DICT_TYPE or cls is HOST_LIST_TYPE:
        cursor = scratch(int, 1)
        word = _start_dict(value, cursor) if cls is HOST_DICT_TYPE else _start_list(value, cursor)
        if cursor[0] >= 0:
            _put_off(crossing, value, word, cursor[0])
        return word
    if cls is HOST_TUPLE_TYPE:
        parts = tuples.new_tuple(cast(HostTuple, value).length)
        return _by_parts(add_task(crossing, box(parts), True), parts, retain(value))
    if cls is HOST_SET_TYPE or cls is HOST_FROZENSET_TYPE:
        word = box(sets.new_set()) if cls is HOST_SET_TYPE else box(sets.new_frozenset())
        task = add_task(crossing, word, cls is HOST_FROZENSET_TYPE)
        members = task.source = checked(cpython.PySequence_Tuple(value))
        return _by_parts(task, tuples.new_tuple(cast(HostTuple, members).length), members)
    word = long_atom_from_host(value)
    return word if word != UNIT else _begin_by_shape(crossing, value, arriving_shape(cls))


@inline
def _by_parts(task: Task, parts: Tuple, source: PyObject) -> Word:
    task.parts, task.source = parts, source
    return task.word


def _begin_by_shape(crossing: Crossing, value: PyObject, shape: Shape) -> Word:
    if shape.route == Route.NONE:
        gil.hold()
        view = loans.view_of(value)
        return box(view) if view else box(opaque_for(value))
    if shape.route == Route.DATACLASS:
        cls = unbox(shape.maker, Class)
        task = add_task(crossing, box(new_instance(cls)), is_hashed_by_contents(cls))
        _read_fields(task, value, plan_of(shape).names)
        return task.word
    if shape.route == Route.NAMED_TUPLE:
        parts = tuples.new_tuple(cast(HostTuple, value).length)
        task = add_task(crossing, wrap(unbox(shape.maker, Class), box(parts)), True)
        return _by_parts(task, parts, retain(value))
    converted = call_host(plan_of(shape).convert, retain(value))
    try:
        if shape.route == Route.BUILT:
            return _build(shape.maker, converted)
        return box(opaque_for(value)) if converted is value else _item(crossing, converted)
    finally:
        release(converted)


def _build(maker: Word, parts: PyObject) -> Word:
    enter()
    try:
        return call1(maker, from_host(parts))
    finally:
        leave()


def _read_fields(task: Task, record: PyObject, names: PyObject) -> None:
    """A field that has not been set is null among the parts."""
    count = cast(HostTuple, names).length
    task.parts = tuples.new_tuple(count)
    gil.hold()
    fields = task.source = checked(cpython_calls.PyTuple_New(count))
    for index in range(count):
        field = cpython.PyObject_GetAttr(record, tuple_item(names, index))
        if field is None:
            forget_host_error(HOST_ATTRIBUTE_ERROR)
        cast(HostTuple, fields).items[index] = bits(field)


def _fill_urgent(crossing: Crossing) -> None:
    while crossing.urgent:
        task = crossing.urgent
        position = task.position
        if position < task.parts.length:
            charge(1)
            task.position = position + 1
            part = tuple_item(cast(PyObject, task.source), position)
            task.parts.items[position] = _item(crossing, part) if bits(part) else UNIT
        else:
            _finish(task.word, task.parts)
            crossing.urgent = task.next
            end_task(task)


def _finish(word: Word, parts: Tuple) -> None:
    if sets.is_set(word):
        for index in range(parts.length):
            charge(1)
            sets.add(unbox(word, HashSet), parts.items[index])
    elif holds(word, Instance):
        record = unbox(word, Instance)
        if record.cls.wraps:
            copy_words(record.fields + 1, parts.items, min(record.cls.named_items, parts.length))
        else:
            copy_words(record.fields, parts.items, min(record.cls.field_count, parts.length))
