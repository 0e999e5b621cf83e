"""The rarer methods of `bytes`, which the host carries out. The others are in `bytes_searching.py`."""

from pinfold.dialect.vocabulary import box, builtin, paced, put_hex, text, unbox, words
from pinfold.runtime import bridge, str_case, str_padding
from pinfold.runtime.arguments import is_index, to_exact
from pinfold.runtime.byte_arrays import bytes_like, to_bytes_argument
from pinfold.runtime.byte_strings import as_bytes, as_text
from pinfold.runtime.layouts import Bytes, List, Str
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.quoting import hex_digit
from pinfold.runtime.str_splitting import lines_of
from pinfold.runtime.strings import is_ascii, new_string
from pinfold.runtime.words import unwrap
from pinfold.values.word import NONE, TRUE, UNIT, Word

PIECES = "return list(bytes)"


def _plain(word: Word) -> Word:
    return box(to_exact(word)) if word != UNIT and is_index(word) else bytes_like(word)


def _ask_host(method: Str, receiver: Bytes, first: Word = UNIT, second: Word = UNIT, third: Word = UNIT) -> Word:
    """The arguments end at the first that was left out."""
    count = 1 if first == UNIT else 2 if second == UNIT else 3 if third == UNIT else 4
    return bridge.call(method, words(box(receiver), _plain(first), _plain(second), _plain(third)), count)


def _converted(method: Str, receiver: Bytes, first: Word = UNIT, second: Word = UNIT, third: Word = UNIT) -> Bytes:
    return unbox(_ask_host(method, receiver, first, second, third), Bytes)


@builtin("bytes.hex")
def to_hex(self: Bytes, /, sep: Word = UNIT, bytes_per_sep: int = 1) -> Str:
    if sep == UNIT:
        charge_bulk(2 * self.length)
        digits = new_string(2 * self.length, False, True)
        for chunk in paced(range(self.length >> 4)):
            put_hex(digits.data + 32 * chunk, self.data + 16 * chunk)
        for index in range(self.length & -16, self.length):
            digits.data[2 * index] = hex_digit(self.data[index] >> 4)
            digits.data[2 * index + 1] = hex_digit(self.data[index] & 15)
        return digits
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


@builtin("bytes.expandtabs")
def expand_tabs(self: Bytes, /, tabsize: int = 8) -> Bytes:
    return as_bytes(str_padding.expand_tabs(as_text(self), tabsize))


@builtin("bytes.zfill")
def pad_with_zeros(self: Bytes, width: int, /) -> Bytes:
    return _converted(text("bytes.zfill"), self, box(width))


@builtin("bytes.splitlines", PIECES)
def split_lines(self: Bytes, /, keepends: bool = False) -> List:
    return lines_of(as_text(self), keepends, False)


@builtin("bytes.rsplit", PIECES)
def rsplit(self: Bytes, /, sep: Word = NONE, maxsplit: int = -1) -> List:
    return unbox(_ask_host(text("bytes.rsplit"), self, sep, box(maxsplit)), List)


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
    if is_ascii(as_text(self)):
        return as_bytes(str_case.lower(as_text(self)))
    return _converted(text("bytes.lower"), self)


@builtin("bytes.upper")
def upper(self: Bytes, /) -> Bytes:
    if is_ascii(as_text(self)):
        return as_bytes(str_case.upper(as_text(self)))
    return _converted(text("bytes.upper"), self)


@builtin("bytes.capitalize")
def capitalize(self: Bytes, /) -> Bytes:
    if is_ascii(as_text(self)):
        return as_bytes(str_case.capitalize(as_text(self)))
    return _converted(text("bytes.capitalize"), self)


@builtin("bytes.swapcase")
def swapcase(self: Bytes, /) -> Bytes:
    if is_ascii(as_text(self)):
        return as_bytes(str_case.swap_case(as_text(self)))
    return _converted(text("bytes.swapcase"), self)


@builtin("bytes.title")
def title(self: Bytes, /) -> Bytes:
    if is_ascii(as_text(self)):
        return as_bytes(str_case.title(as_text(self)))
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
