"""The methods of `bytes` that search, split and convert. Nearly all of them are the host's."""

from pinfold.dialect.vocabulary import bits, box, builtin, holds, text, ult, unbox, words
from pinfold.runtime import bridge, libc, lists
from pinfold.runtime.arguments import is_index, to_clamped_index, to_exact
from pinfold.runtime.byte_arrays import bytes_like, to_bytes_argument
from pinfold.runtime.encodings import from_latin_1
from pinfold.runtime.layouts import Bytes, List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.str_basics import parts_to_join
from pinfold.runtime.str_searching import POSITION, POSITION_OR_MISSING, search
from pinfold.runtime.words import as_short, class_of, unwrap
from pinfold.values.word import NONE, TRUE, UNIT, Word

PIECES = "return list(bytes)"
THREE_PARTS = "return tuple(bytes, bytes, bytes)"


def _plain(word: Word) -> Word:
    return box(to_exact(word)) if word != UNIT and is_index(word) else bytes_like(word)


def _ask_host(method: Str, receiver: Bytes, first: Word = UNIT, second: Word = UNIT, third: Word = UNIT) -> Word:
    """The arguments end at the first that was left out."""
    count = 1 if first == UNIT else 2 if second == UNIT else 3 if third == UNIT else 4
    return bridge.call(method, words(box(receiver), _plain(first), _plain(second), _plain(third)), count)


def _converted(method: Str, receiver: Bytes, first: Word = UNIT, second: Word = UNIT, third: Word = UNIT) -> Bytes:
    return unbox(_ask_host(method, receiver, first, second, third), Bytes)


@builtin("bytes.__contains__")
def contains(self: Bytes, item: Word, /) -> bool:
    if not is_index(item):
        return search(from_latin_1(self), from_latin_1(to_bytes_argument(item)), 0, self.length) >= 0
    byte = to_clamped_index(item)
    if not ult(byte, 256):
        raise ValueError("byte must be in range(0, 256)")
    charge_bulk(self.length)
    return bits(libc.memchr(self.data, byte, self.length)) != 0


@builtin("bytes.join", "ignore(items(iterable))")
def join(self: Bytes, iterable: Word, /) -> Bytes:
    parts = lists.list_of(parts_to_join(iterable))
    for index in range(parts.length):
        charge(1)
        part = bytes_like(parts.items.words[index])
        if not holds(part, Bytes):
            raise TypeError(f"sequence item {index}: expected a bytes-like object, {class_of(part).name} found")
        parts.items.words[index] = part
    return _converted(text("bytes.join"), self, box(parts))


@builtin("bytes.hex")
def to_hex(self: Bytes, /, sep: Word = UNIT, bytes_per_sep: int = 1) -> Str:
    return unbox(_ask_host(text("bytes.hex"), self, sep, box(bytes_per_sep)), Str)


@builtin("bytes.fromhex", static=True)
def from_hex(digits: Word, /) -> Bytes:
    return unbox(bridge.call1(text("bytes.fromhex"), unwrap(digits)), Bytes)


@builtin("bytes.maketrans", static=True)
def make_table(source: Word, target: Word, /) -> Bytes:
    return _converted(text("bytes.maketrans"), to_bytes_argument(source), target)


@builtin("bytes.translate")
def translate(self: Bytes, table: Word, /, delete: Word = UNIT) -> Bytes:
    return _converted(text("bytes.translate"), self, table, delete)


@builtin("bytes.replace")
def replace(self: Bytes, old: Word, new: Word, /, count: int = -1) -> Bytes:
    return _converted(text("bytes.replace"), self, old, new, box(count))


@builtin("bytes.expandtabs")
def expand_tabs(self: Bytes, /, tabsize: int = 8) -> Bytes:
    return _converted(text("bytes.expandtabs"), self, box(tabsize))


@builtin("bytes.zfill")
def pad_with_zeros(self: Bytes, width: int, /) -> Bytes:
    return _converted(text("bytes.zfill"), self, box(width))


@builtin("bytes.splitlines", PIECES)
def split_lines(self: Bytes, /, keepends: bool = False) -> List:
    return unbox(_ask_host(text("bytes.splitlines"), self, box(keepends)), List)


@builtin("bytes.split", PIECES)
def split(self: Bytes, /, sep: Word = NONE, maxsplit: int = -1) -> List:
    return unbox(_ask_host(text("bytes.split"), self, sep, box(maxsplit)), List)


@builtin("bytes.rsplit", PIECES)
def rsplit(self: Bytes, /, sep: Word = NONE, maxsplit: int = -1) -> List:
    return unbox(_ask_host(text("bytes.rsplit"), self, sep, box(maxsplit)), List)


@builtin("bytes.partition", THREE_PARTS)
def partition(self: Bytes, separator: Word, /) -> Tuple:
    return unbox(_ask_host(text("bytes.partition"), self, separator), Tuple)


@builtin("bytes.rpartition", THREE_PARTS)
def rpartition(self: Bytes, separator: Word, /) -> Tuple:
    return unbox(_ask_host(text("bytes.rpartition"), self, separator), Tuple)


@builtin("bytes.find", POSITION_OR_MISSING)
def find(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    return as_short(_ask_host(text("bytes.find"), self, needle, start, stop))


@builtin("bytes.rfind", POSITION_OR_MISSING)
def rfind(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    return as_short(_ask_host(text("bytes.rfind"), self, needle, start, stop))


@builtin("bytes.index", POSITION)
def index(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    return as_short(_ask_host(text("bytes.index"), self, needle, start, stop))


@builtin("bytes.rindex", POSITION)
def rindex(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    return as_short(_ask_host(text("bytes.rindex"), self, needle, start, stop))


@builtin("bytes.count", POSITION)
def count(self: Bytes, needle: Word, start: Word = NONE, stop: Word = NONE, /) -> int:
    return as_short(_ask_host(text("bytes.count"), self, needle, start, stop))


@builtin("bytes.startswith")
def startswith(self: Bytes, affix: Word, start: Word = NONE, stop: Word = NONE, /) -> bool:
    return _ask_host(text("bytes.startswith"), self, affix, start, stop) == TRUE


@builtin("bytes.endswith")
def endswith(self: Bytes, affix: Word, start: Word = NONE, stop: Word = NONE, /) -> bool:
    return _ask_host(text("bytes.endswith"), self, affix, start, stop) == TRUE


@builtin("bytes.removeprefix")
def removeprefix(self: Bytes, affix: Word, /) -> Bytes:
    return _converted(text("bytes.removeprefix"), self, affix)


@builtin("bytes.removesuffix")
def removesuffix(self: Bytes, affix: Word, /) -> Bytes:
    return _converted(text("bytes.removesuffix"), self, affix)


@builtin("bytes.strip")
def strip(self: Bytes, chars: Word = NONE, /) -> Bytes:
    return _converted(text("bytes.strip"), self, chars)


@builtin("bytes.lstrip")
def lstrip(self: Bytes, chars: Word = NONE, /) -> Bytes:
    return _converted(text("bytes.lstrip"), self, chars)


@builtin("bytes.rstrip")
def rstrip(self: Bytes, chars: Word = NONE, /) -> Bytes:
    return _converted(text("bytes.rstrip"), self, chars)


@builtin("bytes.center")
def center(self: Bytes, width: int, fill: Word = UNIT, /) -> Bytes:
    return _converted(text("bytes.center"), self, box(width), fill)


@builtin("bytes.ljust")
def ljust(self: Bytes, width: int, fill: Word = UNIT, /) -> Bytes:
    return _converted(text("bytes.ljust"), self, box(width), fill)


@builtin("bytes.rjust")
def rjust(self: Bytes, width: int, fill: Word = UNIT, /) -> Bytes:
    return _converted(text("bytes.rjust"), self, box(width), fill)


@builtin("bytes.lower")
def lower(self: Bytes, /) -> Bytes:
    return _converted(text("bytes.lower"), self)


@builtin("bytes.upper")
def upper(self: Bytes, /) -> Bytes:
    return _converted(text("bytes.upper"), self)


@builtin("bytes.capitalize")
def capitalize(self: Bytes, /) -> Bytes:
    return _converted(text("bytes.capitalize"), self)


@builtin("bytes.swapcase")
def swapcase(self: Bytes, /) -> Bytes:
    return _converted(text("bytes.swapcase"), self)


@builtin("bytes.title")
def title(self: Bytes, /) -> Bytes:
    return _converted(text("bytes.title"), self)


@builtin("bytes.isalnum")
def isalnum(self: Bytes, /) -> bool:
    return _ask_host(text("bytes.isalnum"), self) == TRUE


@builtin("bytes.isalpha")
def isalpha(self: Bytes, /) -> bool:
    return _ask_host(text("bytes.isalpha"), self) == TRUE


@builtin("bytes.isascii")
def isascii(self: Bytes, /) -> bool:
    return _ask_host(text("bytes.isascii"), self) == TRUE


@builtin("bytes.isdigit")
def isdigit(self: Bytes, /) -> bool:
    return _ask_host(text("bytes.isdigit"), self) == TRUE


@builtin("bytes.islower")
def islower(self: Bytes, /) -> bool:
    return _ask_host(text("bytes.islower"), self) == TRUE


@builtin("bytes.isspace")
def isspace(self: Bytes, /) -> bool:
    return _ask_host(text("bytes.isspace"), self) == TRUE


@builtin("bytes.istitle")
def istitle(self: Bytes, /) -> bool:
    return _ask_host(text("bytes.istitle"), self) == TRUE


@builtin("bytes.isupper")
def isupper(self: Bytes, /) -> bool:
    return _ask_host(text("bytes.isupper"), self) == TRUE
