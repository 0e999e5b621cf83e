"""The host's references to globals and fields. Each use is a call, with limits of its own. See `host/references.py`."""

from typing import cast

from pinfold.dialect.vocabulary import box, c_entry, context, holds, text, unbox, unlikely
from pinfold.runtime import host_errors, lists, references, roots, tuples
from pinfold.runtime.annotations import check
from pinfold.runtime.attributes import own_attribute
from pinfold.runtime.exported import admit, conclude
from pinfold.runtime.layouts import Class, Instance, PyObject, Str, Tuple, Unit
from pinfold.runtime.marshal import from_host, to_host
from pinfold.runtime.references import Projection
from pinfold.runtime.rooted_handles import NO_ROOT, RootedHandle, is_stale
from pinfold.runtime.variables import raise_undefined
from pinfold.runtime.words import as_short
from pinfold.values.references import Request
from pinfold.values.word import NONE, UNIT, Word


class ReferenceHandle(RootedHandle):
    """One to a field has a `Projection` as its root. One to a global has none."""

    slot: int  # of the global that its path starts from


@c_entry
def serve(handle: ReferenceHandle, request: PyObject) -> PyObject | None:
    """`request` is a tuple: a `Request`, the reference's path, and what that request takes."""
    if unlikely(not admit()):
        return None
    result: PyObject | None = None
    is_current = not is_stale(handle)
    try:
        answer = _answer(handle, unbox(from_host(request), Tuple)) if is_current else NONE
        result = to_host(answer, context().stand_in)
    finally:
        result = conclude(result)
        return result if is_current or not result else host_errors.ask_owner(text("_raise_stale\0"), None)  # noqa: B012


def _answer(handle: ReferenceHandle, request: Tuple) -> Word:
    path, parts = unbox(request.items[1], Str), request.items + 2
    match as_short(request.items[0]):
        case Request.FOLLOW:
            return _follow(handle, unbox(parts[0], Tuple))
        case Request.RECEIVER:
            return unbox(context().roots[handle.root], Projection).receiver
        case Request.WRITE:
            check(parts[0], unbox(parts[1], Tuple), path)
            _write(handle, parts[0])
            return NONE
    if handle.root != NO_ROOT:
        return references.load(context().roots[handle.root])
    if _globals().globals[handle.slot] == UNIT:
        raise_undefined(path)
    return _globals().globals[handle.slot]


def _globals() -> Unit:
    return cast(Unit, context().units[0])


def _write(handle: ReferenceHandle, value: Word) -> None:
    if handle.root == NO_ROOT:
        _globals().globals[handle.slot] = value
    else:
        references.store(context().roots[handle.root], value)


def _follow(handle: ReferenceHandle, names: Tuple) -> Word:
    """Root the field at the end of the names, running none of the script's code on the way.

    Gives the field's offset and the tags of the receiver's classes, or None if there is no such field.
    """
    owner, value = UNIT, _globals().globals[handle.slot]
    for index in range(names.length):
        if not holds(value, Instance):
            return NONE
        owner, value = value, own_attribute(value, unbox(names.items[index], Str))
    if value == UNIT:
        return NONE
    field = references.field_reference(owner, unbox(names.items[names.length - 1], Str))
    handle.root = roots.add(box(field))
    mro, tags = unbox(owner, Instance).cls.mro, lists.new_list(0)
    for index in range(mro.length):
        lists.append(tags, box(unbox(mro.items[index], Class).tag))
    return box(tuples.pair(box(field.index), box(tags)))
