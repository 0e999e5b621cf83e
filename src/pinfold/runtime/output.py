"""The script's standard output: UTF-8 in a buffer, which is handed to the host when it fills."""

from pinfold.dialect.vocabulary import U8, Ptr, box, builtin, builtin_class, context, inline, move_bytes, paced, text
from pinfold.runtime import cpython, gil
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.byte_arrays import to_bytes_argument
from pinfold.runtime.calls import call0, call1
from pinfold.runtime.encodings import is_surrogate, put_utf_8, utf_8_size
from pinfold.runtime.exceptions import raise_message
from pinfold.runtime.layouts import Rest, Str
from pinfold.runtime.limits import charge, charge_bulk, start_clock, stop
from pinfold.runtime.marshal_atoms import atom_to_host, call_host, release
from pinfold.runtime.protocol import str_of
from pinfold.runtime.strings import char_at
from pinfold.values.stops import Stop
from pinfold.values.word import NONE, Word

CAPACITY = 16 << 10
HOST_CALL_COST = 50  # the fuel for a call to one of the host's streams


@builtin("_native.close_output")
def close() -> None:
    """The host's own file stays open."""
    context().output_closed = True


@inline
def _check_open() -> None:
    if context().output_closed:
        raise ValueError("I/O operation on closed file.")


@builtin("_native.flush_output")
def flush_on_request() -> None:
    _check_open()
    charge(HOST_CALL_COST)
    flush()


def flush() -> None:
    state = context()
    if state.output_length == 0:
        return
    start_clock()
    gil.hold()
    size, state.output_length = state.output_length, 0
    release(call_host(state.write_output, cpython.PyBytes_FromStringAndSize(state.output, size)))


@inline
def _claim(size: int) -> int:
    """Take room in the buffer, and give where it starts."""
    state = context()
    if size > state.output_left:
        stop(Stop.OUTPUT)
    if state.output_length + size > CAPACITY:
        flush()
    state.output_left -= size
    state.output_length += size
    return state.output_length - size


def _write_char(char: int) -> None:
    if is_surrogate(char):
        raise_message(builtin_class("UnicodeEncodeError"), text("'utf-8' codec can't encode a surrogate"))
    put_utf_8(context().output + _claim(utf_8_size(char)), char)


def _write_encoded(data: Ptr[U8], length: int) -> None:
    """Write as much as the limit allows."""
    start = 0
    while start < length:
        size = max(1, min(min(length - start, CAPACITY), context().output_left))
        move_bytes(context().output + _claim(size), data + start, size)
        start += size


@builtin("_native.write_output")
def write(string: Str, /) -> int:
    _check_open()
    charge_bulk(string.length)
    if string.ascii:
        _write_encoded(string.data, string.length)
    else:
        for index in paced(range(string.length)):
            _write_char(char_at(string, index))
    if context().line_buffered and string.length and char_at(string, string.length - 1) == ord("\n"):
        flush()
    return string.length


@builtin("_native.write_output_bytes")
def write_bytes(buffer: Word, /) -> int:
    data = to_bytes_argument(buffer)
    charge_bulk(data.length)
    _write_encoded(data.data, data.length)
    return data.length


@builtin("_native.write_error")
def write_error(string: Str, /) -> int:
    """Standard error has no buffer, and shares the output limit."""
    state = context()
    charge(HOST_CALL_COST)
    size = 0
    for index in paced(range(string.length)):
        size += utf_8_size(char_at(string, index))
    if size > state.output_left:
        stop(Stop.OUTPUT)
    state.output_left -= size
    start_clock()
    flush()
    release(call_host(state.write_error, atom_to_host(box(string))))
    return string.length


def _write_to(file: Word, string: Str) -> None:
    if file == NONE:
        write(string)
    else:
        call1(get_attribute(file, text("write")), box(string))


@builtin("builtins.print", "show(values)")
def print_values(
    values: Rest, *, sep: Str | None = None, end: Str | None = None, file: Word = NONE, flush: bool = False
) -> None:
    charge(values.length)
    for index in paced(range(values.length)):
        if index:
            _write_to(file, sep if sep else text(" "))
        _write_to(file, str_of(values.items[index]))
    _write_to(file, end if end else text("\n"))
    if flush:
        _flush_file(file)


def _flush_file(file: Word) -> None:
    if file == NONE:
        flush_on_request()
    else:
        call0(get_attribute(file, text("flush")))
