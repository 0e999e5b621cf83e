"""Copying a script's values to the host. See `marshal.py`."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import bits, box, context, holds, inline, new, special, text, unbox
from pinfold.ir.interface import IMMORTAL
from pinfold.runtime import cpython, cpython_calls, dicts, gil, sets, strings, tuples, views
from pinfold.runtime.bridge import pay_ahead
from pinfold.runtime.calls import call1
from pinfold.runtime.hashing import hash_string
from pinfold.runtime.host_layouts import HostList, HostTuple, tuple_item
from pinfold.runtime.layouts import (
    BigInt,
    Bytes,
    Dict,
    FrozenSet,
    HashSet,
    Instance,
    List,
    PyObject,
    Str,
    Tuple,
    View,
)
from pinfold.runtime.limits import charge, claim_time, end_slice, enter, leave, start_clock
from pinfold.runtime.marshal_atoms import (
    HOST_EXCEPTION,
    HOST_NONE,
    NANOSECONDS_PER_BYTE,
    SHORT_ATOM,
    atom_to_host,
    call_host,
    check_status,
    checked,
    forget_host_error,
    is_scalar,
    release,
    retain,
    scalar_to_host,
    string_to_host,
)
from pinfold.runtime.marshal_parts import fields_of, members_of, pay_for_hashing
from pinfold.runtime.marshal_paths import path_to
from pinfold.runtime.marshal_shapes import Shape, is_hashed_by_contents, leaving_shape, plan_of
from pinfold.runtime.marshal_tasks import (
    Crossing,
    Task,
    add_task,
    close,
    end_task,
    recall,
    remember,
    take_later,
)
from pinfold.runtime.opaque import Opaque, opaque_for
from pinfold.runtime.words import box_short, class_of, is_object, unwrap
from pinfold.values.routes import Route
from pinfold.values.word import NONE, UNIT, Word, get_payload

STRING_SLOTS = 128
MOST_FAMILIAR_KEYS = 32

# CPython hashes a key by recursion in C, with no limit of its own.
DEEPEST_KEY = 100

# Keys that collide make the host's tables slow, so the clock is read after every so many.
KEYS_PER_SLICE = 256

NANOSECONDS_PER_LIMB_SQUARED = 16
NANOSECONDS_TO_FREE = 16


def send(word: Word, stand_in: PyObject | None, is_plain_only: bool) -> PyObject:
    atom = _short_atom(word)
    if atom:
        return atom
    crossing = new(Crossing)
    crossing.stand_in, crossing.is_plain_only = stand_in, is_plain_only
    time_allowed = context().time_allowed
    try:
        copy = _meet(crossing, word)
        _fill_urgent(crossing)
        while crossing.later:
            task = crossing.later
            take_later(crossing, task, not (holds(task.word, List) or holds(task.word, Dict)))
            if holds(task.word, List):
                _fill_list(crossing, task, unbox(task.word, List))
            elif holds(task.word, Dict):
                _fill_dict(crossing, task, unbox(task.word, Dict))
            else:
                _fill_urgent(crossing)
        return retain(copy)
    finally:
        context().time_allowed = time_allowed
        close(crossing, False)


@inline
def _short_atom(word: Word) -> PyObject | None:
    """A new reference, or null if the word is no atom, or is one that is worth remembering."""
    if is_scalar(word):
        gil.hold()
        return scalar_to_host(word)
    return _short_object(word)


def _short_object(word: Word) -> PyObject | None:
    if holds(word, Str):
        string = unbox(word, Str)
        if string.length > SHORT_ATOM:
            return None
        return _familiar(string) if string.mark == IMMORTAL and string.length > 1 else string_to_host(string)
    if holds(word, Bytes) and unbox(word, Bytes).length <= SHORT_ATOM:
        return atom_to_host(word)
    return atom_to_host(word) if holds(word, BigInt) and 8 * unbox(word, BigInt).length <= SHORT_ATOM else None


def _familiar(string: Str) -> PyObject:
    """The copy of a literal or of a record-like dict's key is kept, with the hash that the host gives it.

    Each slot has a string and an `Opaque`. A string may be in either of two slots, and only a literal evicts another.
    """
    known = context().sent_strings
    if known is None:
        known = context().sent_strings = tuples.new_tuple(2 * STRING_SLOTS)
    home = hash_string(string) & STRING_SLOTS - 1
    for turn in range(2):
        slot = known.items + 2 * (home ^ turn)
        if slot[0] == NONE or turn and string.mark == IMMORTAL and unbox(slot[0], Str).mark != IMMORTAL:
            copy = string_to_host(string)
            try:
                slot[1] = box(opaque_for(copy))
                slot[0] = box(string)
            finally:
                release(copy)
        if slot[0] == box(string) or strings.equal(unbox(slot[0], Str), string):
            return retain(unbox(slot[1], Opaque).target)
    return string_to_host(string)


@inline
def _item(crossing: Crossing, word: Word, outer: Task, place: Word) -> PyObject:
    """A new reference to a copy that may be unfinished."""
    atom = _short_atom(word)
    if atom:
        return atom
    crossing.outer, crossing.place = outer, place
    return retain(_meet(crossing, word))


@inline
def _whole(crossing: Crossing, word: Word, outer: Task, place: Word) -> PyObject:
    """A new reference to a copy that is ready to be hashed."""
    copy = _item(crossing, word, outer, place)
    if crossing.urgent:
        release(copy)  # It has been remembered, and a frozenset must have no other reference yet.
        _fill_urgent(crossing)
        retain(copy)
    return copy


def _meet(crossing: Crossing, word: Word) -> PyObject:
    """A reference that is borrowed from what has been seen."""
    known = recall(crossing, word)
    if known != UNIT:
        return cast(PyObject, get_payload(known))
    if not holds(word, Instance) or crossing.is_plain_only:
        return _begin(crossing, word)
    shape = leaving_shape(class_of(word))
    if shape.route != Route.NONE:
        return _begin_by_shape(crossing, word, shape)
    if not _passes_for_its_base(word):
        return _foreign(crossing, word)
    atom = _short_atom(unwrap(word))
    return _keep(crossing, word, atom) if atom else _meet(crossing, unwrap(word))


def _passes_for_its_base(word: Word) -> bool:
    """Whether this is an instance of a builtin type's subclass, whose plain value could replace it even as a key."""
    cls = class_of(word)
    return cls.wraps is not None and cls.specials[special("__hash__")] == cls.wraps.specials[special("__hash__")]


def _keep(crossing: Crossing, word: Word, made: PyObject | None) -> PyObject:
    """Hand a new reference over to what has been seen."""
    copy = checked(made)
    try:
        remember(crossing, word, box_short(bits(copy)))
        return retain(copy)
    finally:
        release(copy)


def _add_task(crossing: Crossing, word: Word, made: PyObject | None, is_urgent: bool) -> Task:
    copy = _keep(crossing, word, made)
    task = add_task(crossing, word, is_urgent)
    task.copy, task.outer, task.place = copy, crossing.outer, crossing.place
    return task


def _begin(crossing: Crossing, word: Word) -> PyObject:
    gil.hold()
    if holds(word, Dict):
        return _add_task(crossing, word, cpython.PyDict_New(), False).copy
    if holds(word, List):
        room = checked(cpython.PyList_New(unbox(word, List).length))
        cast(HostList, room).length = 0
        return _add_task(crossing, word, room, False).copy
    if holds(word, Tuple):
        return _begin_tuple(crossing, word, _blank_tuple(unbox(word, Tuple).length)).copy
    if sets.is_set(word):
        members = members_of(unbox(word, HashSet))
        gil.hold()
        empty = cpython.PyFrozenSet_New(None) if holds(word, FrozenSet) else cpython.PySet_New(None)
        return _by_parts(_add_task(crossing, word, empty, holds(word, FrozenSet)), members)
    if holds(word, View):
        return _keep(crossing, word, retain(_begin(crossing, box(views.to_list(unbox(word, View))))))
    atom = atom_to_host(word)
    return _keep(crossing, word, atom) if atom else _foreign(crossing, word)


def _blank_tuple(length: int) -> PyObject:
    claim_time(8 * length * NANOSECONDS_PER_BYTE)  # The host clears all of it at once.
    return checked(cpython_calls.PyTuple_New(length))


def _begin_tuple(crossing: Crossing, word: Word, made: PyObject | None) -> Task:
    task = _add_task(crossing, word, made, True)
    task.parts, task.source = unbox(unwrap(word), Tuple), retain(task.copy)
    return task


def _by_parts(task: Task, parts: Tuple) -> PyObject:
    gil.hold()
    task.parts, task.source = parts, _blank_tuple(parts.length)
    return task.copy


def _foreign(crossing: Crossing, word: Word) -> PyObject:
    """A value that has no copy."""
    if holds(word, Opaque) and not crossing.is_plain_only:
        return _keep(crossing, word, retain(unbox(word, Opaque).target))
    if crossing.stand_in is None:
        _refuse(crossing, text(f"a '{class_of(word).name}' object"))
    start_clock()
    end_slice()  # The host's function takes time that no fuel stands for.
    gil.hold()
    return _keep(crossing, word, call_host(crossing.stand_in, cpython.PyLong_FromLongLong(bits(word))))


def _begin_by_shape(crossing: Crossing, word: Word, shape: Shape) -> PyObject:
    plan = plan_of(shape)
    if shape.route == Route.BUILT:
        return _build(crossing, word, shape)
    if shape.route == Route.NAMED_TUPLE:
        gil.hold()
        task = _begin_tuple(
            crossing, word, cpython_calls.PyType_GenericAlloc(plan.cls, unbox(unwrap(word), Tuple).length)
        )
        task.shape = shape
        cast(HostTuple, task.copy).hash = -1  # A tuple keeps its hash, and the allocator has left zero there.
        return task.copy
    fields = fields_of(word, shape.names)
    blank = call_host(plan.convert, retain(plan.cls))
    task = _add_task(crossing, word, blank, is_hashed_by_contents(class_of(word)))
    task.shape = shape
    return _by_parts(task, fields)


def _build(crossing: Crossing, word: Word, shape: Shape) -> PyObject:
    """An enum's member or a frozen dict is built from its fields, and a value such as a date from its plain form."""
    is_member = shape.maker == NONE
    parts = box(fields_of(word, shape.names)) if is_member else call1(shape.maker, word)
    if not holds(parts, Tuple):
        return _foreign(crossing, word)
    for index in range(unbox(parts, Tuple).length):
        part = unbox(parts, Tuple).items[index]
        if part == UNIT:
            return _foreign(crossing, word)
        if holds(part, BigInt) and not is_member:  # The host turns it into decimal digits.
            pay_ahead(unbox(part, BigInt).length * unbox(part, BigInt).length * NANOSECONDS_PER_LIMB_SQUARED)
    try:
        copy = _send_parts(parts, crossing.stand_in, not is_member)
    except TypeError:
        return _foreign(crossing, word)
    built = call_host(plan_of(shape).convert, copy)
    if built is HOST_NONE:
        release(built)
        return _foreign(crossing, word)
    return _keep(crossing, word, built)


def _send_parts(parts: Word, stand_in: PyObject | None, is_plain_only: bool) -> PyObject:
    enter()
    try:
        return send(parts, stand_in, is_plain_only)
    finally:
        leave()


@inline
def _pay_for_part() -> None:
    """A timeout has to free what has been copied by then, so the deadline comes nearer until the copy is done."""
    context().time_allowed -= NANOSECONDS_TO_FREE
    charge(1)


def _fill_list(crossing: Crossing, task: Task, source: List) -> None:
    position = 0
    while position < source.length:
        item = _whole(crossing, source.items.words[position], task, box_short(position))
        status = cpython.PyList_Append(task.copy, item)
        release(item)
        check_status(status)
        _pay_for_part()
        position += 1


def _fill_dict(crossing: Crossing, task: Task, source: Dict) -> None:
    position, count = dicts.next_position(source, 0), 0
    while position >= 0:
        key, value = dicts.entry_at(source, position).key, dicts.entry_at(source, position).value
        _pay_for_key(crossing, task, key, count)
        is_familiar = source.length <= MOST_FAMILIAR_KEYS and holds(key, Str) and unbox(key, Str).length <= SHORT_ATOM
        host_key = task.source = _familiar(unbox(key, Str)) if is_familiar else _whole(crossing, key, task, UNIT)
        host_value = _whole(crossing, value, task, key)
        status = cpython.PyDict_SetItem(task.copy, host_key, host_value)
        release(host_value)
        end_task(task)
        _check_key(crossing, task, key, status)
        _pay_for_part()
        position, count = dicts.next_position(source, position + 1), count + 1
    gil.hold()
    _check_distinct(crossing, task, cpython.PyDict_Size(task.copy) == count)


def _fill_urgent(crossing: Crossing) -> None:
    while crossing.urgent:
        task = crossing.urgent
        position = task.position
        if position < task.parts.length:
            _pay_for_part()
            part = task.parts.items[position]
            if part != UNIT:
                copy = _item(crossing, part, task, box_short(position))
                if crossing.urgent is not task and holds(crossing.urgent.word, FrozenSet):
                    release(copy)  # CPython adds to a frozenset only while it has one reference, so come back to it.
                    continue
                cast(HostTuple, task.source).items[position] = bits(copy)
            task.position = position + 1
        else:
            _finish(crossing, task, cast(PyObject, task.source))
            crossing.urgent = task.next
            end_task(task)


def _finish(crossing: Crossing, task: Task, parts: PyObject) -> None:
    if sets.is_set(task.word):
        for index in range(task.parts.length):
            _pay_for_key(crossing, task, task.parts.items[index], index)
            charge(1)
            gil.hold()
            _check_key(crossing, task, task.parts.items[index], cpython.PySet_Add(task.copy, tuple_item(parts, index)))
        gil.hold()
        _check_distinct(crossing, task, cpython.PySet_Size(task.copy) == task.parts.length)
    elif task.shape and task.shape.route == Route.DATACLASS:
        gil.hold()
        for index in range(task.parts.length):
            name, field = tuple_item(plan_of(task.shape).names, index), tuple_item(parts, index)
            if bits(field):
                check_status(cpython.PyObject_GenericSetAttr(task.copy, name, field))


@inline
def _pay_for_key(crossing: Crossing, table: Task, key: Word, count: int) -> None:
    if count % KEYS_PER_SLICE == KEYS_PER_SLICE - 1:
        end_slice()
    if is_object(key) and not holds(key, Str) and not pay_for_hashing(key, DEEPEST_KEY):
        _refuse_keys(crossing, table, text("a key that is nested so deeply"))


@inline
def _check_key(crossing: Crossing, table: Task, key: Word, status: int) -> None:
    if status < 0:
        forget_host_error(HOST_EXCEPTION)
        _refuse_keys(crossing, table, text(f"a '{class_of(key).name}' key whose copy has no hash"))


@inline
def _check_distinct(crossing: Crossing, table: Task, are_distinct: bool) -> None:
    if not are_distinct:
        _refuse_keys(crossing, table, text("keys whose copies are equal"))


def _refuse_keys(crossing: Crossing, table: Task, what: Str) -> NoReturn:
    crossing.outer, crossing.place = table.outer, table.place
    _refuse(crossing, what)


def _refuse(crossing: Crossing, what: Str) -> NoReturn:
    context().refused_call = context().call_number
    if crossing.outer is None:
        raise TypeError(f"{what} cannot be passed to the host")
    raise TypeError(f"{what} cannot be passed to the host (at {path_to(crossing.outer, crossing.place)})")
