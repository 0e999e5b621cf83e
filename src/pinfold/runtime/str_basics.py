"""The constructor and the operators of `str`, `join`, `ord` and `chr`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    box,
    builtin,
    fill_bytes,
    holds,
    inline,
    keep_alive,
    likely,
    move_bytes,
    paced,
    text,
    ult,
    unbox,
)
from pinfold.runtime import lists, strings
from pinfold.runtime.arguments import is_index, to_index
from pinfold.runtime.byte_arrays import bytes_like
from pinfold.runtime.encodings import decode
from pinfold.runtime.heap import LARGEST_OBJECT
from pinfold.runtime.iteration import is_iterable
from pinfold.runtime.layouts import Bytes, List, Str
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.protocol import NOT_IMPLEMENTED, str_of
from pinfold.runtime.sequences import count_of, is_sequence, items_of, repeated_length
from pinfold.runtime.strings import byte_count, char_at, new_joined, new_string, put_before
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.word import UNIT, Word

CODE_POINTS = 0x110000
TOO_LONG = 2 * LARGEST_OBJECT


@builtin("str", "show(object)")
def string_of(object: Word = UNIT, encoding: Str | None = None, errors: Str | None = None) -> Str:
    if object == UNIT:
        return text("")
    if encoding is None and errors is None:
        return str_of(object)
    if holds(unwrap(object), Str):
        raise TypeError("decoding str is not supported")
    plain = bytes_like(object)
    if not holds(plain, Bytes):
        raise TypeError(f"decoding to str: need a bytes-like object, {class_of(object).error_name} found")
    return decode(unbox(plain, Bytes), encoding, errors)


@builtin("builtins.ord", "ignore(char); return ints(0, 1114111)")
@inline
def code_point_of(char: Word, /) -> int:
    if likely(holds(char, Str) and unbox(char, Str).length == 1):
        return char_at(unbox(char, Str), 0)
    return _code_point_of_other(char)


def _code_point_of_other(char: Word) -> int:
    plain = bytes_like(char)
    if not (holds(plain, Str) or holds(plain, Bytes)):
        raise TypeError(f"ord() expected string of length 1, but {class_of(char).error_name} found")
    length = unbox(plain, Str).length if holds(plain, Str) else unbox(plain, Bytes).length
    if length != 1:
        raise TypeError(f"ord() expected a character, but string of length {length} found")
    return char_at(unbox(plain, Str), 0) if holds(plain, Str) else unbox(plain, Bytes).data[0]


@builtin("builtins.chr")
@inline
def character_of(code_point: int, /) -> Str:
    if not ult(code_point, CODE_POINTS):
        _reject_code_point()
    return strings.character(code_point)


def _reject_code_point() -> NoReturn:
    raise ValueError("chr() arg not in range(0x110000)")


@builtin("str.__add__", "ignore(other); return str")
def concatenate(self: Str, other: Word, /) -> Word:
    if not holds(unwrap(other), Str):
        return NOT_IMPLEMENTED
    return box(strings.concatenate(self, unbox(unwrap(other), Str)))


def fill_with_copies(target: Ptr[U8], total: int, source: Ptr[U8], size: int) -> None:
    """`total` is a multiple of `size`. Each step doubles what has been written."""
    if size == 1:
        fill_bytes(target, source[0], total)
        return
    done = min(size, total)
    move_bytes(target, source, done)
    while done < total:
        move_bytes(target + done, target, min(done, total - done))
        done *= 2


def repeated(string: Str, times: int) -> Str:
    total = repeated_length(string.length, times)
    if total == 0 or times == 1:
        return string if total else text("")
    charge_bulk(total)
    result = new_string(total, string.wide, string.ascii)
    fill_with_copies(result.data, byte_count(result), string.data, byte_count(string))
    return result


@builtin("str.__mul__", "return str")
@builtin("str.__rmul__", "return str")
def repeat(self: Str, times: Word, /) -> Word:
    return box(repeated(self, to_index(times))) if is_index(times) else NOT_IMPLEMENTED


def parts_to_join(iterable: Word) -> Word:
    """A list or a tuple of the items."""
    if is_sequence(iterable):
        return iterable
    if not is_iterable(iterable):
        raise TypeError("can only join an iterable")
    return box(lists.list_of(iterable))


@builtin("str.join", "ignore(items(iterable))")
def join(self: Str, iterable: Word, /) -> Str:
    sequence = parts_to_join(iterable)
    count, parts = count_of(sequence), items_of(sequence)
    length, wide, ascii = 0, self.wide, self.ascii
    for index in paced(range(count)):
        if not holds(parts[index], Str):
            return join(self, box(_plain_parts(sequence)))
        part = unbox(parts[index], Str)
        length = min(length + part.length, TOO_LONG)
        wide |= part.wide
        ascii &= part.ascii
    if count <= 1:
        return unbox(parts[0], Str) if count else text("")
    length += repeated_length(self.length, count - 1)
    charge(count + (length >> 2) >> 1)
    joined = new_joined(length, wide, ascii)
    for index in paced(reversed(range(count))):
        length = put_before(joined, length, unbox(parts[index], Str))
        if self.length and index:
            length = put_before(joined, length, self)
    joined.hash = 0
    keep_alive(sequence)
    return joined


def _plain_parts(sequence: Word) -> List:
    parts = lists.list_of(sequence)
    for index in paced(range(parts.length)):
        part = parts.items.words[index]
        if not holds(unwrap(part), Str):
            raise TypeError(f"sequence item {index}: expected str instance, {class_of(part).error_name} found")
        parts.items.words[index] = unwrap(part)
    return parts
