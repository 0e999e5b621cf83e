"""The methods of `bytes` that search, cut and join, by way of those of `str`."""

from pinfold.dialect.vocabulary import box, builtin, holds, move_bytes, paced, text, ult, unbox, words
from pinfold.runtime import bridge, lists, str_searching, str_splitting
from pinfold.runtime.arguments import is_index, to_clamped_index
from pinfold.runtime.byte_arrays import bytes_like, to_bytes_argument
from pinfold.runtime.byte_strings import as_bytes, as_text, bytes_from, new_bytes
from pinfold.runtime.layouts import Bytes, List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.sequences import count_of, items_of
from pinfold.runtime.str_basics import parts_to_join
from pinfold.runtime.str_chunks import few_before, put_eight
from pinfold.runtime.str_searching import POSITION, POSITION_OR_MISSING
from pinfold.runtime.strings import character
from pinfold.runtime.subscripts import slice_bound
from pinfold.runtime.words import class_of, unwrap
from pinfold.runtime.writer import new_writer, write
from pinfold.values.word import NONE, Word

PIECES = "return list(bytes)"
THREE_PARTS = "return tuple(bytes, bytes, bytes)"
SPACES = " \t\n\r\v\f"


def _argument(word: Word) -> Str:
    return as_text(to_bytes_argument(word))


def _needle(word: Word) -> Str:
    if not is_index(word):
        return _argument(word)
    byte = to_clamped_index(word)
    if not ult(byte, 256):
        raise ValueError("byte must be in range(0, 256)")
    return character(byte)


def _bound(word: Word) -> Word:
    """CPython converts the bounds before it looks at the needle."""
    return word if word == NONE else box(slice_bound(word, 0))


def _found(place: int) -> int:
    if place < 0:
        raise ValueError("subsection not found")
    return place


def _all_as_bytes(pieces: Word) -> Word:
    """For a new list or tuple of results."""
    for index in paced(range(count_of(pieces))):
        piece = as_bytes(unbox(items_of(pieces)[index], Str))
        items_of(pieces)[index] = box(piece)
    return pieces


def _has_affix(source: Bytes, affixes: Word, start: Word, stop: Word, at_end: bool) -> bool:
    string = as_text(source)
    first, last = str_searching.start_in(string, start), str_searching.stop_in(string, stop)
    if not holds(unwrap(affixes), Tuple):
        return str_searching.has_affix(string, _argument(affixes), first, last, at_end)
    choices = unbox(unwrap(affixes), Tuple)
    for index in range(choices.length):
        charge(1)
        if str_searching.has_affix(string, _argument(choices.items[index]), first, last, at_end):
            return True
    return False


def _trimmings(chars: Word) -> Str:
    return text(SPACES) if chars == NONE else _argument(chars)


@builtin("bytes.__contains__")
def contains(self: Bytes, item: Word, /) -> bool:
    return find(self, item) >= 0


@builtin("bytes.find", POSITION_OR_MISSING)
def find(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    start, stop = _bound(start), _bound(stop)
    return str_searching.find(as_text(self), _needle(needle), start, stop)


@builtin("bytes.rfind", POSITION_OR_MISSING)
def rfind(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    start, stop = _bound(start), _bound(stop)
    return str_searching.find_last(as_text(self), _needle(needle), start, stop)


@builtin("bytes.index", POSITION)
def index(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    return _found(find(self, needle, start, stop))


@builtin("bytes.rindex", POSITION)
def rindex(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    return _found(rfind(self, needle, start, stop))


@builtin("bytes.count", POSITION)
def count(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    start, stop = _bound(start), _bound(stop)
    return str_searching.count_of(as_text(self), _needle(needle), start, stop)


@builtin("bytes.startswith")
def startswith(self: Bytes, affix: Word, start: Word = NONE, stop: Word = NONE, /) -> bool:
    return _has_affix(self, affix, start, stop, False)


@builtin("bytes.endswith")
def endswith(self: Bytes, affix: Word, start: Word = NONE, stop: Word = NONE, /) -> bool:
    return _has_affix(self, affix, start, stop, True)


@builtin("bytes.removeprefix")
def removeprefix(self: Bytes, affix: Word, /) -> Bytes:
    return as_bytes(str_searching.remove_prefix(as_text(self), _argument(affix)))


@builtin("bytes.removesuffix")
def removesuffix(self: Bytes, affix: Word, /) -> Bytes:
    return as_bytes(str_searching.remove_suffix(as_text(self), _argument(affix)))


@builtin("bytes.strip")
def strip(self: Bytes, chars: Word = NONE, /) -> Bytes:
    return as_bytes(str_splitting.strip(as_text(self), _trimmings(chars)))


@builtin("bytes.lstrip")
def lstrip(self: Bytes, chars: Word = NONE, /) -> Bytes:
    return as_bytes(str_splitting.strip_left(as_text(self), _trimmings(chars)))


@builtin("bytes.rstrip")
def rstrip(self: Bytes, chars: Word = NONE, /) -> Bytes:
    return as_bytes(str_splitting.strip_right(as_text(self), _trimmings(chars)))


@builtin("bytes.replace")
def replace(self: Bytes, old: Word, new: Word, /, count: int = -1) -> Bytes:
    return as_bytes(str_searching.replace(as_text(self), _argument(old), _argument(new), count))


@builtin("bytes.partition", THREE_PARTS)
def partition(self: Bytes, separator: Word, /) -> Tuple:
    return unbox(_all_as_bytes(box(str_splitting.partition(as_text(self), _argument(separator)))), Tuple)


@builtin("bytes.rpartition", THREE_PARTS)
def rpartition(self: Bytes, separator: Word, /) -> Tuple:
    return unbox(_all_as_bytes(box(str_splitting.partition_backwards(as_text(self), _argument(separator)))), Tuple)


def _split_at_byte(source: Bytes, separator: int) -> List:
    charge_bulk(source.length)
    pieces, start = lists.new_list(8), 0
    for index in paced(range(source.length + 1)):
        if index == source.length or source.data[index] == separator:
            charge(1)
            piece = new_bytes(index - start)
            if 0 < index - start <= 8:
                put_eight(piece.data, 0, few_before(source.data, index, index - start))
            else:
                move_bytes(piece.data, source.data + start, index - start)
            lists.append(pieces, box(piece))
            start = index + 1
    return pieces


@builtin("bytes.split", PIECES)
def split(self: Bytes, /, sep: Word = NONE, maxsplit: int = -1) -> List:
    if holds(sep, Bytes) and unbox(sep, Bytes).length == 1 and maxsplit < 0:
        return _split_at_byte(self, unbox(sep, Bytes).data[0])
    if sep != NONE:
        return unbox(_all_as_bytes(box(str_splitting.split(as_text(self), _argument(sep), maxsplit))), List)
    charge_bulk(self.length)
    for index in paced(range(self.length)):
        if self.data[index] in (0x85, 0xA0) or 0x1C <= self.data[index] <= 0x1F:  # Only text counts these as spaces.
            return unbox(bridge.call(text("bytes.split"), words(box(self), NONE, box(maxsplit)), 3), List)
    return unbox(_all_as_bytes(box(str_splitting.split(as_text(self), None, maxsplit))), List)


@builtin("bytes.join", "ignore(items(iterable))")
def join(self: Bytes, iterable: Word, /) -> Bytes:
    parts, writer = lists.list_of(parts_to_join(iterable)), new_writer()
    for index in range(parts.length):
        charge(1)
        part = bytes_like(parts.items.words[index])
        if not holds(part, Bytes):
            raise TypeError(f"sequence item {index}: expected a bytes-like object, {class_of(part).error_name} found")
        write(writer, as_text(self) if index else text(""))
        write(writer, as_text(unbox(part, Bytes)))
    return bytes_from(writer.draft.data, writer.length)
