"""Reads a script's exception objects."""

from typing import NamedTuple

from pinfold.debug.heap import HeapReader
from pinfold.debug.stand_ins import brief
from pinfold.host.structs import Struct
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, TRUE

_LONGEST_CHAIN = 8
_MOST_BASES = 1000
_MOST_NOTES = 20


class Link(NamedTuple):
    word: int
    type_name: str
    is_direct: bool  # it is the `__cause__` of the link before it, not the `__context__`


def _class_of(heap: HeapReader, instance: int) -> Struct:
    return heap.struct("Class", heap.struct("Instance", instance)["cls"])


def _is_exception(heap: HeapReader, word: int) -> bool:
    return heap.kind_of(word) == HeapKind.INSTANCE and bool(_class_of(heap, word)["is_exception"])


def exception_chain(heap: HeapReader, exception: int) -> list[Link]:
    """An exception, and then those that led to it, as CPython's traceback would choose them."""
    chain: list[Link] = []
    is_direct = False
    while len(chain) < _LONGEST_CHAIN and _is_exception(heap, exception):
        if any(link.word == exception for link in chain):
            break
        chain.append(Link(exception, heap.name(_class_of(heap, exception)["name"]), is_direct))
        fields = heap.fields(exception)
        is_direct = fields.get("__cause__", NONE) != NONE
        if not is_direct and fields.get("__suppress_context__") == TRUE:
            break
        exception = fields.get("__cause__" if is_direct else "__context__", NONE)
    return chain


def is_exit(heap: HeapReader, exception: int) -> bool:
    bases = (heap.struct("Class", word) for word in heap.items(_class_of(heap, exception)["mro"], _MOST_BASES))
    return any(cls["is_builtin"] and heap.name(cls["name"]) == "SystemExit" for cls in bases)


def exit_code(heap: HeapReader, exception: int) -> object:
    """A `SystemExit`'s `code`."""
    fields = heap.fields(exception)
    if "code" in fields:
        return heap.value(fields["code"])
    arguments = heap.value(fields.get("args", NONE))
    if isinstance(arguments, tuple) and len(arguments) < 2:
        return arguments[0] if arguments else None
    return arguments


def notes_of(heap: HeapReader, exception: int) -> tuple[str, ...]:
    """What a traceback shows after the message: its notes and, for a group, its members."""
    fields = heap.fields(exception)
    notes, members = (heap.value(fields.get(name, NONE)) for name in ("__notes__", "_members"))
    lines = [note for note in notes if isinstance(note, str)] if isinstance(notes, list) else []
    if isinstance(members, tuple):
        lines += (f"  + {brief(member)}" for member in members[:_MOST_NOTES])
    return tuple(lines[:_MOST_NOTES])
