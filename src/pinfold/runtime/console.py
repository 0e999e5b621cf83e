"""What a script has of a process: standard input, arguments, and a way to exit. Output is in `output.py`."""

from sys import hexversion
from typing import NoReturn

from pinfold.dialect.vocabulary import (
    box,
    builtin,
    builtin_class,
    context,
    holds,
    move_bytes,
    new,
    unbox,
)
from pinfold.runtime import cpython, gil, lists, output, strings
from pinfold.runtime.exceptions import raise_empty, raise_message, raise_with
from pinfold.runtime.layouts import Bytes, List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, now
from pinfold.runtime.marshal import from_host
from pinfold.runtime.marshal_atoms import call_host, release
from pinfold.runtime.protocol import length_of, str_of
from pinfold.values.streams import BINARY, ONE_LINE, SIZE_SHIFT
from pinfold.values.word import NONE, UNIT, Word

# The host is never asked for more than this at once, so that the memory limit sees a long input as it comes.
CHUNK = 64 << 10

# A read that takes longer than this was waiting for its writer, which is not the script's time.
WAIT_NANOSECONDS = 200_000


def _read_chunk(size: int, flags: int) -> Word:
    """The host gives a str or bytes, or else a tuple that says why the input cannot be decoded."""
    state = context()
    charge(output.HOST_CALL_COST)
    if state.line_buffered:
        output.flush()
    gil.hold()
    started = now()
    reply = call_host(state.read_input, cpython.PyLong_FromLongLong(size << SIZE_SHIFT | flags))
    waited = now() - started
    if waited > WAIT_NANOSECONDS:
        state.deadline += waited
    try:
        chunk = from_host(reply)
    finally:
        release(reply)
    if holds(chunk, Tuple):
        raise_message(builtin_class("UnicodeDecodeError"), str_of(unbox(chunk, Tuple).items[0]))
    return chunk


def _ends_line(chunk: Word) -> bool:
    if holds(chunk, Str):
        return strings.char_at(unbox(chunk, Str), unbox(chunk, Str).length - 1) == ord("\n")
    return unbox(chunk, Bytes).data[unbox(chunk, Bytes).length - 1] == ord("\n")


@builtin("_native.read_input")
def read(size: int, one_line: bool, binary: bool, /) -> Word:
    """Up to `size` characters or bytes. A negative size sets no bound."""
    flags = (ONE_LINE if one_line else 0) | (BINARY if binary else 0)
    chunks: List | None = None
    while True:
        chunk = _read_chunk(CHUNK if size < 0 else min(size, CHUNK), flags)
        is_last = length_of(chunk) < CHUNK or size == CHUNK or one_line and _ends_line(chunk)
        if chunks is None:
            if is_last:
                return chunk
            chunks = lists.new_list(0)
        lists.append(chunks, chunk)
        if is_last:
            return box(_join_bytes(chunks)) if binary else box(_join_text(chunks))
        size -= CHUNK if size > 0 else 0


def _join_text(chunks: List) -> Str:
    joined = strings.concatenate_all(chunks.items.words, chunks.length)
    lists.clear(chunks)
    return joined


def _join_bytes(chunks: List) -> Bytes:
    """All but the last of the chunks are full."""
    length = (chunks.length - 1) * CHUNK + length_of(chunks.items.words[chunks.length - 1])
    charge_bulk(length)
    joined = new(Bytes, length)
    joined.length = length
    for index in range(chunks.length):
        chunk = unbox(chunks.items.words[index], Bytes)
        move_bytes(joined.data + index * CHUNK, chunk.data, chunk.length)
    return joined


@builtin("builtins.input", "show(prompt)")
def input_line(prompt: Word = UNIT, /) -> Str:
    if prompt != UNIT:
        output.write(str_of(prompt))
    output.flush()
    line = unbox(read(-1, True, False), Str)
    if line.length == 0:
        raise EOFError("EOF when reading a line")
    return strings.substring(line, 0, line.length - int(_ends_line(box(line))))


@builtin("_native.arguments")
def arguments() -> Word:
    return from_host(context().arguments)


@builtin("_native.host_version")
def host_version() -> int:
    return hexversion


@builtin("sys.exit")
def exit_with(status: Word = NONE, /) -> NoReturn:
    if status == NONE:
        raise_empty(builtin_class("SystemExit"))
    raise_with(builtin_class("SystemExit"), status)


@builtin("builtins.exit")
@builtin("builtins.quit")
def quit_with(code: Word = NONE) -> NoReturn:
    raise_with(builtin_class("SystemExit"), code)
