"""The script's standard input: UTF-8, which the host hands over in chunks.

Fuel is charged for what the script reads, never for a chunk, since their sizes depend on the writer's timing.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    bits,
    box,
    builtin,
    context,
    fill_bytes,
    literal,
    move_bytes,
    new,
    text,
    unbox,
)
from pinfold.runtime import cpython, libc, lists, output, strings, tuples
from pinfold.runtime.arguments import to_index
from pinfold.runtime.byte_strings import new_bytes
from pinfold.runtime.encodings import decode
from pinfold.runtime.layouts import Bytes, Iterator, List, Rest, Str, Tuple
from pinfold.runtime.limits import BULK_SHIFT, charge, now, refuse, start_clock
from pinfold.runtime.marshal_atoms import HOST_NONE, call_host, release, retain
from pinfold.runtime.protocol import length_of, str_of
from pinfold.values.word import NONE, UNIT, Word

READ_COST = 4

# A read that takes longer than this was waiting for its writer, which is not the script's time.
WAIT_NANOSECONDS = 500_000

NO_BOUND = 1 << 62


class InputFile(Iterator, name="_io.TextIOWrapper"):
    """`sys.stdin`, or its `buffer`. Both take from the one chunk in the context."""

    is_binary: bool


def _has_input() -> bool:
    """Whether there is more, after asking the host if need be. It keeps each chunk alive until the next."""
    state = context()
    if state.input_left:
        return True
    output.flush()  # The writer may be waiting for a prompt.
    start_clock()
    started = now()
    chunk = call_host(state.read_input, retain(HOST_NONE))
    state.input, state.input_left = cpython.PyBytes_AsString(chunk), cpython.PyBytes_Size(chunk)
    release(chunk)
    waited = now() - started
    if waited > WAIT_NANOSECONDS:
        state.time_allowed += waited
    return state.input_left > 0


def _take(size: int, one_line: bool, is_binary: bool) -> Bytes:
    """The bytes of up to `size` characters, or up to `size` bytes."""
    state = context()
    charge(READ_COST)
    taken: Bytes | None = None
    length = owed = 0  # `owed` counts the bytes that the latest character still lacks
    is_done = size == 0
    while not is_done and _has_input():
        count = state.input_left
        if one_line:
            count = _through_newline(state.input, min(count, 4 * min(size, count) + 4))
        if size != NO_BOUND:
            offered, count = count, 0
            while count < offered and (size or owed):
                byte = state.input[count]
                if owed:
                    owed -= 1
                else:
                    size -= 1
                    owed = 0 if is_binary else int(byte >= 0xC0) + int(byte >= 0xE0) + int(byte >= 0xF0)
                count += 1
        is_done = size + owed == 0 or one_line and state.input[count - 1] == ord("\n")
        charge((length + count >> BULK_SHIFT) - (length >> BULK_SHIFT))
        if taken is None or length + count > taken.length:
            taken = _grown(taken, length, length + count if is_done else max(length + count, 2 * length))
        move_bytes(taken.data + length, state.input, count)
        length += count
        state.input += count
        state.input_left -= count
    taken = taken if taken else new_bytes(0)
    taken.length = length
    fill_bytes(taken.data + length, 0, -length & 7)
    return taken


def _through_newline(data: Ptr[U8], length: int) -> int:
    newline = libc.memchr(data, ord("\n"), length)
    return bits(newline) - bits(data) + 1 if bits(newline) else length


def _grown(draft: Bytes | None, used: int, capacity: int) -> Bytes:
    larger = new_bytes(capacity)
    if draft:
        move_bytes(larger.data, draft.data, used)
    return larger


def _read(size: int, one_line: bool, is_binary: bool) -> Word:
    if context().input_closed:
        raise ValueError("I/O operation on closed file.")
    data = _take(NO_BOUND if size < 0 else min(size, NO_BOUND), one_line, is_binary)
    if is_binary:
        return box(data)
    return box(decode(data, None, text("surrogatepass") if context().input_was_text else None))


def _next_line(iterator: Iterator) -> Word:
    line = _read(-1, True, cast(InputFile, iterator).is_binary)
    return line if length_of(line) else UNIT


def _open(is_binary: bool) -> InputFile:
    file = new(InputFile)
    file.step, file.is_binary = _next_line, is_binary
    return file


@builtin("_native.standard_input")
def text_file() -> InputFile:
    return _open(False)


@builtin("_io.TextIOWrapper.buffer", getter=True)
def binary_file(self: InputFile, /) -> InputFile:
    return _open(True)


@builtin("_io.TextIOWrapper.encoding", getter=True)
def encoding_of(self: InputFile, /) -> Str:
    return text("utf-8")


@builtin("_io.TextIOWrapper.name", getter=True)
def name_of(self: InputFile, /) -> Str:
    return text("<stdin>")


@builtin("_io.TextIOWrapper.mode", getter=True)
def mode_of(self: InputFile, /) -> Str:
    return text("rb") if self.is_binary else text("r")


@builtin("_io.TextIOWrapper.fileno")
def file_number(self: InputFile, /) -> int:
    return 0


@builtin("_io.TextIOWrapper.closed", getter=True)
def is_closed(self: InputFile, /) -> bool:
    return context().input_closed


@builtin("_io.TextIOWrapper.readable")
def is_readable(self: InputFile, /) -> bool:
    return True


@builtin("_io.TextIOWrapper.reconfigure")
def reconfigure(self: InputFile, /, *, encoding: Str = text("utf-8")) -> None:
    if not tuples.contains(unbox(literal(("utf-8", "utf8", "UTF-8", "UTF8")), Tuple), box(encoding)):
        refuse(text("pinfold supports only UTF-8 on the standard streams"))


@builtin("_io.TextIOWrapper.writable")
@builtin("_io.TextIOWrapper.isatty")
def never(self: InputFile, /) -> bool:
    return False


@builtin("_io.TextIOWrapper.detach", getter=True)
@builtin("_io.TextIOWrapper.errors", getter=True)
@builtin("_io.TextIOWrapper.flush", getter=True)
@builtin("_io.TextIOWrapper.newlines", getter=True)
@builtin("_io.TextIOWrapper.peek", getter=True)
@builtin("_io.TextIOWrapper.raw", getter=True)
@builtin("_io.TextIOWrapper.read1", getter=True)
@builtin("_io.TextIOWrapper.seek", getter=True)
@builtin("_io.TextIOWrapper.seekable", getter=True)
@builtin("_io.TextIOWrapper.tell", getter=True)
def missing_attribute(self: InputFile, /) -> Word:
    refuse(text("pinfold does not support this attribute of sys.stdin"))


@builtin("_io.TextIOWrapper.__enter__")
def enter_block(self: InputFile, /) -> InputFile:
    return self


@builtin("_io.TextIOWrapper.close")
@builtin("_io.TextIOWrapper.__exit__")
def close(self: InputFile, details: Rest) -> None:
    """The host's own file stays open."""
    context().input_closed = True


def _size_from(size: Word) -> int:
    return -1 if size == NONE else to_index(size)


@builtin("_io.TextIOWrapper.read")
def read(self: InputFile, size: Word = NONE, /) -> Word:
    return _read(_size_from(size), False, self.is_binary)


@builtin("_io.TextIOWrapper.readline")
def read_line(self: InputFile, size: int = -1, /) -> Word:
    return _read(size, True, self.is_binary)


@builtin("_io.TextIOWrapper.readlines")
def read_lines(self: InputFile, hint: Word = NONE, /) -> List:
    enough, total, lines = _size_from(hint), 0, lists.new_list(0)
    while not 0 < enough < total:
        line = _next_line(self)
        if line == UNIT:
            break
        lists.append(lines, line)
        total += length_of(line)
    return lines


@builtin("builtins.input", "show(prompt)")
def input_line(prompt: Word = UNIT, /) -> Str:
    if prompt != UNIT:
        output.write(str_of(prompt))
    line = unbox(_read(-1, True, False), Str)
    if line.length == 0:
        raise EOFError("EOF when reading a line")
    return strings.substring(line, 0, line.length - int(strings.char_at(line, line.length - 1) == ord("\n")))
