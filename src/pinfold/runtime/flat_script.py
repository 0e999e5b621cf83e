"""How ordinary code calls bounded code. `bounds/wrappers.py` generates the callers of these.

A wrapper may run the script's own code between two of its steps, and that may call the same function. So each access
is checked, and bounded code runs only if its arena has not been reset since the wrapper began.
"""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import U8, Ptr, builtin, context, fill_bytes, holds, inline, text, ule, unbox, unlikely
from pinfold.runtime import arenas, encodings, flat_text, generators, ints, limits, strings
from pinfold.runtime.flat_scalars import fits, load_float, load_int, store_float, store_int
from pinfold.runtime.layouts import Generator, Str
from pinfold.runtime.routines import Arena, Routine
from pinfold.runtime.summing import is_machine_int
from pinfold.runtime.words import as_float, as_short, class_of, is_int, is_short, unwrap
from pinfold.values.flat.ports import SLOT
from pinfold.values.word import FALSE, NONE, TRUE, UNIT, Word, is_number


def _raise_reentered() -> NoReturn:
    raise RuntimeError("a bounded function was called again while its values were being copied")


@inline
def _bytes_at(arena: Arena, offset: int, size: int) -> Ptr[U8]:
    if unlikely(not ule(offset, arena.size - size)):
        _raise_reentered()
    return arena.memory + offset


@builtin("_native.flat_open")
def open_arena(number: int, /) -> Arena:
    return arenas.open_arena(cast(Routine, context().routines[number]), 0)


@builtin("_native.flat_begin", "ignore(arena)")
@inline
def begin(arena: Arena, /) -> int:
    arenas.reset(arena)
    arena.omitted = 0
    return arena.epoch


@builtin("_native.flat_run", "ignore(arena)")
@inline
def run(arena: Arena, epoch: int, /) -> None:
    if unlikely(epoch != arena.epoch):
        _raise_reentered()
    arena.routine.run(arena)
    arenas.note_use(arena)
    limits.charge(0)


@builtin("_native.flat_step", "ignore(arena)")
def step(arena: Arena, /) -> bool:
    """Whether the stream has yielded."""
    if arena.generator is None:
        arena.generator = arena.routine.start(arena)
    has_yielded = generators.resume(cast(Generator, arena.generator), NONE) != UNIT
    arenas.note_use(arena)
    limits.charge(0)
    return has_yielded


@builtin("_native.flat_refuse", "ignore(value)")
def refuse(name: Str, wanted: Str, value: Word, /) -> NoReturn:
    raise TypeError(f"{name}: expected {wanted}, got {text('None') if value == NONE else class_of(value).error_name}")


@builtin("_native.flat_body", "ignore(arena)")
def new_body(arena: Arena, slot: int, size: int, /) -> int:
    limits.charge_bulk(size)
    body = arenas.allocate(arena, size)
    fill_bytes(body, 0, size)
    store_int(_bytes_at(arena, slot, SLOT), SLOT, arenas.offset_of(arena, body))
    return arenas.offset_of(arena, body)


@builtin("_native.flat_put_raw", "ignore(arena)")
@inline
def put_raw(arena: Arena, offset: int, size: int, number: int, /) -> None:
    store_int(_bytes_at(arena, offset, size), size, number)


@builtin("_native.flat_put_bool", "ignore(arena); ignore(value)")
@inline
def put_bool(arena: Arena, offset: int, size: int, value: Word, name: Str, /) -> None:
    if unlikely(value != TRUE and value != FALSE):
        refuse(name, text("bool"), value)
    put_raw(arena, offset, size, int(value == TRUE))


@builtin("_native.flat_put_int", "ignore(arena); ignore(value)")
@inline
def put_int(arena: Arena, offset: int, size: int, value: Word, name: Str, /) -> None:
    is_plain = is_short(value) and fits(as_short(value), size)
    put_raw(arena, offset, size, as_short(value) if is_plain else _other_int(value, size, name))


def _other_int(value: Word, size: int, name: Str) -> int:
    if not is_int(unwrap(value)):
        refuse(name, text("int"), value)
    if not is_machine_int(unwrap(value)) or not fits(ints.low_bits_of_word(unwrap(value)), size):
        raise OverflowError(f"{name}: the number does not fit a word of {8 * size} bits")
    return ints.low_bits_of_word(unwrap(value))


@builtin("_native.flat_put_float", "ignore(arena); ignore(value)")
@inline
def put_float(arena: Arena, offset: int, size: int, value: Word, name: Str, /) -> None:
    number = as_float(value) if is_number(value) else _other_float(value, name)
    if unlikely(not store_float(_bytes_at(arena, offset, size), size, number)):
        raise OverflowError(f"{name}: the number does not fit a float of 32 bits")


def _other_float(value: Word, name: Str) -> float:
    plain = unwrap(value)
    if not (is_number(plain) or is_int(plain)):
        refuse(name, text("float"), value)
    return as_float(plain) if is_number(plain) else ints.to_float(ints.from_word(plain))


@builtin("_native.flat_put_text", "ignore(arena); ignore(value)")
def put_text(arena: Arena, offset: int, longest: int, value: Word, name: Str, /) -> None:
    if not holds(unwrap(value), Str):
        refuse(name, text("str"), value)
    string, size = unbox(unwrap(value), Str), 0
    if string.length > longest:
        raise ValueError(f"{name}: a string of {string.length} characters is past its MaxLen({longest})")
    limits.charge(string.length)
    for index in range(string.length):
        size += encodings.utf_8_size(strings.char_at(string, index))
    start = cursor = arenas.allocate(arena, size)
    for index in range(string.length):
        encodings.put_utf_8(cursor, strings.char_at(string, index))
        cursor += encodings.utf_8_size(strings.char_at(string, index))
    put_raw(arena, offset, SLOT, flat_text.finish(arena, start, cursor))


@builtin("_native.flat_put_opaque", "ignore(arena)")
def put_opaque(arena: Arena, offset: int, size: int, value: Word, name: Str, /) -> None:
    put_raw(arena, offset, size, arenas.index_of(arena, value))


@builtin("_native.flat_int", "ignore(arena)")
@inline
def get_int(arena: Arena, offset: int, size: int, is_signed: bool, /) -> int:
    return load_int(_bytes_at(arena, offset, size), size, is_signed)


@builtin("_native.flat_float", "ignore(arena)")
@inline
def get_float(arena: Arena, offset: int, size: int, /) -> float:
    return load_float(_bytes_at(arena, offset, size), size)


@builtin("_native.flat_text", "ignore(arena)")
def get_text(arena: Arena, offset: int, epoch: int, /) -> Str:
    if epoch != arena.epoch:
        _raise_reentered()
    string = get_int(arena, offset, SLOT, True)
    limits.charge(flat_text.size_of(string))
    return flat_text.to_string(arena, string)


@builtin("_native.flat_opaque", "ignore(arena)")
def get_opaque(arena: Arena, offset: int, size: int, epoch: int, /) -> Word:
    if epoch != arena.epoch:
        _raise_reentered()
    return arenas.object_at(arena, get_int(arena, offset, size, True))


@builtin("_native.flat_epoch", "ignore(arena)")
@inline
def epoch_of(arena: Arena, /) -> int:
    return arena.epoch
