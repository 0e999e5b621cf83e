"""Opaque objects: the host's objects that a script can hold, compare by identity and pass back, and no more.

`Context.opaques` owns one reference to each. It is a dict from the object's address to the address of its
`Opaque`, which is an int so that it keeps nothing alive. The collector replaces that with None when that dies.
The reference is released later, between slices or at the end of the call, since a destructor may run any host code.
"""

from typing import cast

from pinfold.dialect.vocabulary import U8, U32, Ptr, bits, builtin, context, inline, new, text, unlikely
from pinfold.runtime import cpython, dicts, gil, libc, loans
from pinfold.runtime.host_layouts import host_type
from pinfold.runtime.layouts import Dict, Object, PyObject, Str
from pinfold.runtime.marshal import from_host
from pinfold.runtime.marshal_atoms import checked, release, retain
from pinfold.runtime.marshal_tasks import hash_address
from pinfold.runtime.words import box_short
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, get_payload

# An `Opaque` is small, but its object may be large, so each one brings the next collection this many bytes nearer.
ASSUMED_SIZE = 1024


class Opaque(Object, kind=HeapKind.CELL, name="opaque"):
    serial: U32  # its hash; zero until that is needed
    target: PyObject


def opaque_for(target: PyObject) -> Opaque:
    """The one stand-in for a host object, which something must keep alive."""
    release_dropped()  # So the search meets no dead entry, and nothing is removed while it goes on.
    state = context()
    table = state.opaques
    if table is None:
        table = state.opaques = dicts.new_dict()
    key, hash = box_short(bits(target)), hash_address(bits(target))
    position = dicts.find_hashed(table, key, hash)
    if position >= 0:
        return cast(Opaque, get_payload(dicts.entry_at(table, position).value))
    made = new(Opaque)
    dicts.add_new(table, key, hash, box_short(bits(made)))
    made.target = retain(target)
    state.allowance -= ASSUMED_SIZE
    return made


def note_dropped(table: Dict) -> None:
    """For the collector, once it has marked everything."""
    for position in range(table.used):
        entry = dicts.entry_at(table, position)
        if entry.key != UNIT and entry.value != NONE and not cast(Opaque, get_payload(entry.value)).mark:
            entry.value = NONE
            context().has_releases_due = True


@inline
def release_dropped() -> None:
    """Let go of the objects and the buffers that collections have found unreachable."""
    if unlikely(context().has_releases_due):
        _release_due()


def _release_due() -> None:
    state = context()
    state.has_releases_due = False
    loans.give_back(False)
    if state.opaques:
        _release_dead_entries(state.opaques)


def _release_dead_entries(table: Dict) -> None:
    for position in range(table.used):
        target = _target_at(table, position)
        if target and dicts.entry_at(table, position).value == NONE:
            dicts.remove_at(table, position)
            release(target)
    if table.length == 0:
        dicts.clear(table)


@inline
def _target_at(table: Dict, position: int) -> PyObject | None:
    key = dicts.entry_at(table, position).key
    return None if key == UNIT else cast(PyObject, get_payload(key))


def release_all() -> None:
    """Give up the table's references, when the heap is about to be freed or replaced."""
    state = context()
    table = state.opaques
    state.opaques, state.has_releases_due = None, False
    if table:
        for position in range(table.used):
            release(_target_at(table, position))


def retain_all() -> None:
    """Take a reference for each entry of a table that a copy of the heap has brought back."""
    table = context().opaques
    if table:
        for position in range(table.used):
            target = _target_at(table, position)
            if target:
                retain(target)


def keep_all() -> Ptr[int]:
    """Further references to the table's objects, for a copy of the heap. The array ends with a null, or is null."""
    table = context().opaques
    kept = cast(Ptr[int], libc.calloc(table.length + 1 if table else 1, 8))
    count = 0
    if table and bits(kept):
        for position in range(table.used):
            target = _target_at(table, position)
            if target:
                kept[count] = bits(retain(target))
                count += 1
    return kept


def release_kept(kept: Ptr[int]) -> None:
    count = 0
    while kept[count]:
        release(cast(PyObject, kept[count]))
        count += 1
    libc.free(cast(Ptr[U8], kept))


@builtin("opaque.__hash__", "ignore(self)")
def hash_serial(self: Opaque, /) -> int:
    if self.serial == 0:
        context().last_serial += 1
        self.serial = context().last_serial
    return self.serial


@builtin("opaque.__repr__", "ignore(self)")
def describe(self: Opaque, /) -> Str:
    gil.hold()
    name = checked(cpython.PyType_GetName(host_type(self.target)))
    try:
        return text(f"<opaque {from_host(name)}>")
    finally:
        release(name)
