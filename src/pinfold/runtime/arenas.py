"""The arena, as bounded code uses it. Only making one, and holding an opaque object, touches the heap."""

from typing import cast

from pinfold.dialect.vocabulary import U8, Ptr, bits, cold, context, fill_bytes, inline, new, unlikely
from pinfold.runtime import exceptions, limits, lists, traceback
from pinfold.runtime.layouts import Buffer, Class, List, Unit
from pinfold.runtime.routines import Arena, Routine
from pinfold.values.stops import Stop
from pinfold.values.word import UNIT, Word


def open_arena(routine: Routine, extra: int) -> Arena:
    """An arena with the routine's constants in it, and `extra` bytes beyond the proven bound."""
    size = routine.size + extra
    limits.note_free_work(size)
    storage = new(Buffer, size + 7 >> 3)
    arena = new(Arena)
    arena.storage, arena.memory = storage, cast(Ptr[U8], storage.words)
    arena.routine, arena.statics, arena.cells = routine, routine.statics, arena.memory + routine.cells_start
    arena.floor, arena.top, arena.size, arena.statics_size = routine.floor, size, size, routine.statics_size
    fill_bytes(arena.memory, 0, routine.floor)
    routine.prepare(arena)
    arena.ceiling = arena.top
    return arena


@inline
def allocate(arena: Arena, size: int) -> Ptr[U8]:
    """The verifier adds up the sizes of these calls. It has sized the arena, so the check is only a backstop."""
    top = arena.top - size
    if unlikely(top < arena.floor):
        limits.stop(Stop.MEMORY)
    arena.top = top
    return arena.memory + top


@inline
def expect(size: int) -> None:
    """Tell the verifier that the boundary may have allocated this much."""


@inline
def note_use(arena: Arena) -> None:
    state = context()
    state.arena_used = max(state.arena_used, arena.ceiling - arena.top)


@inline
def reset(arena: Arena) -> None:
    arena.top = arena.ceiling
    arena.epoch += 1
    if unlikely(arena.objects is not None):
        _drop_objects(arena)


@inline
def end_pass(arena: Arena) -> bool:
    """The reset of a stream. Gives whether a swap is waiting for it."""
    note_use(arena)
    reset(arena)
    return arena.must_hand_over


def _drop_objects(arena: Arena) -> None:
    dropped = cast(List, arena.objects)
    arena.objects, arena.kept_objects, arena.next_object = arena.kept_objects, dropped, 0
    for index in range(dropped.length):
        dropped.items.words[index] = UNIT


def index_of(arena: Arena, word: Word) -> int:
    """A new index for an opaque object. The same object may have others too, so compare what they stand for."""
    if arena.objects is None:
        kept = lists.new_list(0)
        arena.objects, arena.kept_objects = lists.new_list(0), kept
    objects, index = cast(List, arena.objects), arena.next_object
    while index < objects.length and objects.items.words[index] != UNIT:
        index += 1
    if index > arena.routine.largest_int:
        raise OverflowError("there are more opaque objects than a word can count")
    if index == objects.length:
        lists.reserve(objects, index + 1)
        lists.append(cast(List, arena.kept_objects), UNIT)
        objects.length += 1
    objects.items.words[index], arena.next_object = word, index + 1
    return index


@inline
def object_at(arena: Arena, index: int) -> Word:
    return cast(List, arena.objects).items.words[index]


@inline
def keep_object(arena: Arena, index: int) -> None:
    cast(List, arena.kept_objects).items.words[index] = object_at(arena, index)


@inline
def imported(arena: Arena, number: int) -> Word:
    """A host function, or a global that the host may tune. UNIT if the script has not yet assigned it."""
    slot = arena.routine.imports[number]
    if unlikely(slot < 0):
        return cast(List, arena.private).items.words[~slot]
    return cast(Unit, context().units[0]).globals[slot]


@inline
def offset_of(arena: Arena, address: Ptr[U8]) -> int:
    return bits(address) - bits(arena.memory)


@cold
def catch(cls: Class) -> bool:
    """Bounded code's `except`. The exception is dropped, and one that has not been made never is."""
    if not exceptions.is_pending(cls):
        return False
    context().error, context().unmade_count = UNIT, 0
    traceback.discard_finished()
    return True
