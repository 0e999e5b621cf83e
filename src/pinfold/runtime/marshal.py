"""Copying plain values between the heap and the host's CPython, keeping their sharing and cycles.

Lists and dicts are made empty and filled afterwards, so they may nest to any depth. Tuples and sets must
be whole before they are hashed, so they recurse, under the script's recursion limit. Every cycle passes
through a list or a dict. No script code runs here.

Charging fuel may let go of the GIL, so nothing is borrowed from a host object that could change.
"""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, bits, box, builtin_class, holds, linked, new, scratch, special, unbox
from pinfold.runtime import cpython, dicts, gil, lists, tuples
from pinfold.runtime.calls import call1
from pinfold.runtime.layouts import (
    BigInt,
    Bytes,
    Dict,
    FrozenSet,
    HashSet,
    Instance,
    List,
    Object,
    PyObject,
    Set,
    SetEntry,
    Str,
    Tuple,
)
from pinfold.runtime.limits import charge, end_slice, enter, leave
from pinfold.runtime.marshal_atoms import (
    atom_from_host,
    atom_to_host,
    call_host,
    check_status,
    checked,
    release,
    retain,
    type_of,
)
from pinfold.runtime.words import class_of, is_object, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import UNIT, Word

TUPLE_TYPE: PyObject = linked("PyTuple_Type")
LIST_TYPE: PyObject = linked("PyList_Type")
DICT_TYPE: PyObject = linked("PyDict_Type")
SET_TYPE: PyObject = linked("PySet_Type")
FROZENSET_TYPE: PyObject = linked("PyFrozenSet_Type")

# An atom up to this long is copied each time that it is met, which is quicker than remembering it.
SHORT_ATOM = 32


class Crossing(Object, kind=HeapKind.CELL):
    """What one copy has met so far: `words` and `objects` are parallel lists of the two sides."""

    words: List
    objects: PyObject
    places: PyObject  # a dict from an original's address to its place in the lists
    stand_in: PyObject | None


def _open(stand_in: PyObject | None) -> Crossing:
    words = lists.new_list(0)
    crossing = new(Crossing)
    crossing.words, crossing.stand_in = words, stand_in
    gil.hold()
    crossing.objects = checked(cpython.PyList_New(0))
    places = cpython.PyDict_New()
    if places is None:
        release(crossing.objects)
    crossing.places = checked(places)
    return crossing


def _close(crossing: Crossing) -> None:
    release(crossing.objects)
    release(crossing.places)


def _place_of(crossing: Crossing, address: int) -> int:
    """Where the original at this address is in the lists, or -1."""
    gil.hold()
    key = checked(cpython.PyLong_FromLongLong(address))
    place = cpython.PyDict_GetItem(crossing.places, key)
    release(key)
    return cpython.PyLong_AsLongLong(place) if place else -1


def _remember(crossing: Crossing, address: int, word: Word, counterpart: PyObject) -> None:
    lists.append(crossing.words, word)
    gil.hold()
    check_status(cpython.PyList_Append(crossing.objects, counterpart))
    key = checked(cpython.PyLong_FromLongLong(address))
    _store(crossing.places, key, cpython.PyLong_FromLongLong(crossing.words.length - 1))


def _store(table: PyObject, key: PyObject, value: PyObject | None) -> None:
    """Takes over both references."""
    gil.hold()
    status = cpython.PyDict_SetItem(table, key, value) if value else -1
    release(key)
    release(value)
    check_status(status)


def _object_at(crossing: Crossing, place: int) -> PyObject:
    """A borrowed reference."""
    gil.hold()
    return cpython.PyList_GetItem(crossing.objects, place)


def _is_worth_remembering(word: Word) -> bool:
    if holds(word, Str):
        return unbox(word, Str).length > SHORT_ATOM
    if holds(word, Bytes):
        return unbox(word, Bytes).length > SHORT_ATOM
    if holds(word, BigInt):
        return 8 * unbox(word, BigInt).length > SHORT_ATOM
    return is_object(word)


def to_host(word: Word, stand_in: PyObject | None = None) -> PyObject:
    """A new reference to a copy of the word. It returns holding the GIL.

    A value that is not plain raises `TypeError`, unless there is a `stand_in`: a host function that is
    given the bits of its word, and returns what takes its place. Then a `Counter`, say, goes as a `dict`.
    """
    atom = atom_to_host(word)
    if atom:
        return atom
    crossing = _open(stand_in)
    try:
        copy = _send(crossing, word)
        failed = True
        try:
            _fill_host_containers(crossing)
            failed = False
        finally:
            if failed:
                release(copy)
        return copy
    finally:
        _close(crossing)


def _send(crossing: Crossing, word: Word) -> PyObject:
    """A new reference, in which lists and dicts may still be empty."""
    charge(1)
    if crossing.stand_in and _passes_for_its_base(word):
        word = unwrap(word)
    if not _is_worth_remembering(word):
        return _new_host_object(crossing, word)
    place = _place_of(crossing, bits(word))
    if place < 0:
        copy = _new_host_object(crossing, word)
        try:
            _remember(crossing, bits(word), word, copy)
        finally:
            release(copy)
        place = crossing.words.length - 1
    return retain(_object_at(crossing, place))


def _passes_for_its_base(word: Word) -> bool:
    """Whether this is an instance of a builtin type's subclass, whose plain value could replace it even as a key."""
    cls = class_of(word)
    if cls.wraps is None or not holds(word, Instance):
        return False
    return cls.specials[special("__hash__")] == cls.wraps.specials[special("__hash__")]


def _new_host_object(crossing: Crossing, word: Word) -> PyObject:
    atom = atom_to_host(word)
    if atom:
        return atom
    if holds(word, List):
        return checked(cpython.PyList_New(0))
    if holds(word, Dict):
        return checked(cpython.PyDict_New())
    if holds(word, Tuple) or holds(word, Set) or holds(word, FrozenSet):
        return _send_whole(crossing, word)
    if crossing.stand_in is None:
        raise TypeError(f"a '{class_of(word).name}' object cannot be passed to the host")
    end_slice()  # The host's function takes time that no fuel stands for.
    return call_host(crossing.stand_in, cpython.PyLong_FromLongLong(bits(word)))


def _send_whole(crossing: Crossing, word: Word) -> PyObject:
    """A tuple or a set, by way of a list of its items."""
    enter()
    items = cpython.PyList_New(0)
    try:
        if holds(word, Tuple):
            for index in range(unbox(word, Tuple).length):
                _append(checked(items), _send(crossing, unbox(word, Tuple).items[index]))
            return checked(cpython.PySequence_Tuple(checked(items)))
        members = unbox(word, HashSet)
        if members.table:
            for index in range(members.mask + 1):
                member = cast(Ptr[SetEntry], members.table.words)[index].key
                if member != UNIT:
                    _append(checked(items), _send(crossing, member))
        source = checked(items)
        return checked(cpython.PySet_New(source) if holds(word, Set) else cpython.PyFrozenSet_New(source))
    finally:
        release(items)
        leave()


def _append(items: PyObject, item: PyObject) -> None:
    """Takes over the item's reference."""
    gil.hold()
    status = cpython.PyList_Append(items, item)
    release(item)
    check_status(status)


def _fill_host_containers(crossing: Crossing) -> None:
    place = 0
    while place < crossing.words.length:
        word, target = crossing.words.items.words[place], _object_at(crossing, place)
        if holds(word, List):
            for index in range(unbox(word, List).length):
                _append(target, _send(crossing, unbox(word, List).items.words[index]))
        elif holds(word, Dict):
            for index in range(unbox(word, Dict).used):
                entry = dicts.entry_at(unbox(word, Dict), index)
                if entry.key != UNIT:
                    _send_entry(crossing, target, entry.key, entry.value)
        place += 1


def _send_entry(crossing: Crossing, table: PyObject, key: Word, value: Word) -> None:
    host_key = _send(crossing, key)
    try:
        host_value = _send(crossing, value)
        _store(table, retain(host_key), host_value)
    finally:
        release(host_key)


def from_host(value: PyObject) -> Word:
    """A copy of a host object, whose reference is only borrowed. One that is not plain raises `TypeError`."""
    atom = atom_from_host(value)
    if atom != UNIT:
        return atom
    crossing = _open(None)
    try:
        copy = _receive(crossing, value)
        place = 0
        while place < crossing.words.length:
            _fill(crossing, crossing.words.items.words[place], _object_at(crossing, place))
            place += 1
        return copy
    finally:
        _close(crossing)


def _receive(crossing: Crossing, value: PyObject) -> Word:
    """A word in which lists and dicts may still be empty."""
    charge(1)
    place = _place_of(crossing, bits(value))
    if place >= 0:
        return crossing.words.items.words[place]
    word = atom_from_host(value)
    if word == UNIT:
        word = _new_container(crossing, value)
    if _is_worth_remembering(word):
        _remember(crossing, bits(value), word, value)
    return word


def _new_container(crossing: Crossing, value: PyObject) -> Word:
    host_type = type_of(value)
    if host_type is LIST_TYPE:
        return box(lists.new_list(0))
    if host_type is DICT_TYPE:
        return box(dicts.new_dict())
    if not (host_type is TUPLE_TYPE or host_type is SET_TYPE or host_type is FROZENSET_TYPE):
        raise TypeError("the host gave a value that cannot be copied into a script")
    items = lists.new_list(0)
    enter()
    try:
        _receive_items(crossing, items, value)
    finally:
        leave()
    if host_type is TUPLE_TYPE:
        return box(tuples.tuple_of_list(items))
    return call1(box(builtin_class("set") if host_type is SET_TYPE else builtin_class("frozenset")), box(items))


def _receive_items(crossing: Crossing, target: List, iterable: PyObject) -> None:
    gil.hold()
    snapshot = checked(cpython.PySequence_Tuple(iterable))
    try:
        count = cpython.PyTuple_Size(snapshot)
        lists.reserve(target, count)
        for index in range(count):
            gil.hold()
            lists.append(target, _receive(crossing, cpython.PyTuple_GetItem(snapshot, index)))
    finally:
        release(snapshot)


def _fill(crossing: Crossing, target: Word, source: PyObject) -> None:
    if holds(target, List):
        _receive_items(crossing, unbox(target, List), source)
    elif holds(target, Dict):
        snapshot = checked(cpython.PyDict_Copy(source))
        cursor = scratch(int, 3)  # a position, and then the key and the value there
        cursor[0] = 0
        try:
            while cpython.PyDict_Next(snapshot, cursor, cursor + 1, cursor + 2):
                key = _receive(crossing, cast(PyObject, cursor[1]))
                dicts.store(unbox(target, Dict), key, _receive(crossing, cast(PyObject, cursor[2])))
                gil.hold()
        finally:
            release(snapshot)
