"""What one copy has met, and what it has still to fill in. See `marshal.py`."""

from typing import cast

from pinfold.dialect.vocabulary import inline, lshr, new
from pinfold.runtime import dicts, gil
from pinfold.runtime.hashing import GOLDEN, PRIME_2
from pinfold.runtime.layouts import Dict, Object, PyObject, Tuple
from pinfold.runtime.marshal_atoms import release
from pinfold.runtime.marshal_shapes import Shape
from pinfold.values.kinds import HeapKind
from pinfold.values.word import UNIT, Word, get_payload


class Task(Object, kind=HeapKind.CELL):
    """A container whose copy has been made, and filled up to `position`.

    Anything but a list or a dict is filled by way of two tuples of its contents: `parts` and `source`.
    """

    next: Task | None
    word: Word
    position: int
    parts: Tuple
    source: PyObject | None  # owned: the host's list, dict or tuple of parts
    shape: Shape | None
    copy: PyObject  # on the way out: the host's object, which `Crossing.seen` keeps alive
    outer: Task | None  # on the way out: the container in which this was met, and its key or index there
    place: Word


class Crossing(Object, kind=HeapKind.CELL):
    """`seen` leads from each original to its copy. It has the host's side as an int, and owns a reference to it."""

    seen: Dict | None
    urgent: Task | None  # a stack of what must be whole before it can be hashed
    later: Task | None
    current: Task | None  # the list or dict that is being filled
    stand_in: PyObject | None
    is_plain_only: bool
    outer: Task | None  # on the way out: where the value at hand was met
    place: Word


@inline
def hash_address(address: int) -> int:
    """No two addresses have one hash, so a search by it never compares objects."""
    mixed = address * GOLDEN
    return (mixed ^ lshr(mixed, 32)) * PRIME_2


def recall(crossing: Crossing, original: Word) -> Word:
    """What was remembered for the original, or UNIT. It returns holding the GIL."""
    seen = crossing.seen
    if seen is None:
        return UNIT
    position = dicts.find_hashed(seen, original, hash_address(get_payload(original)))
    gil.hold()
    return UNIT if position < 0 else dicts.entry_at(seen, position).value


def remember(crossing: Crossing, original: Word, copy: Word) -> None:
    seen = crossing.seen
    if seen is None:
        seen = crossing.seen = dicts.new_dict()
    dicts.add_new(seen, original, hash_address(get_payload(original)), copy)


def add_task(crossing: Crossing, word: Word, is_urgent: bool) -> Task:
    task = new(Task)
    task.word = word
    if is_urgent:
        task.next, crossing.urgent = crossing.urgent, task
    else:
        task.next, crossing.later = crossing.later, task
    return task


def take_later(crossing: Crossing, task: Task, has_parts: bool) -> None:
    """Start on the first of the tasks that were put off."""
    crossing.later, task.next = task.next, None
    if has_parts:
        crossing.urgent = task
    else:
        crossing.current = task


@inline
def end_task(task: Task) -> None:
    source, task.source = task.source, None
    release(source)


def close(crossing: Crossing, host_has_originals: bool) -> None:
    """Release all that the copy still holds of the host's. It returns holding the GIL."""
    _end_tasks(crossing.urgent)
    _end_tasks(crossing.later)
    _end_tasks(crossing.current)
    gil.hold()
    seen = crossing.seen
    if seen:
        for position in range(seen.used):
            entry = dicts.entry_at(seen, position)
            release(cast(PyObject, get_payload(entry.key if host_has_originals else entry.value)))


@inline
def _end_tasks(task: Task | None) -> None:
    while task:
        end_task(task)
        task = task.next
