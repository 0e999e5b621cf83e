"""The bridge: the pure functions of the host's CPython that the runtime may call. See `runtime/bridge.py`.

CPython cannot be interrupted, so each row estimates its cost from its arguments, and the runtime checks that
against the limits first. The arguments are plain values, and a script never chooses the name of a row.
"""

from __future__ import annotations

import _string  # type: ignore[import-not-found]
import math
import struct
from collections.abc import Callable, Sized
from functools import lru_cache
from importlib import import_module
from types import FunctionType, NoneType
from typing import Any, NamedTuple
lazy from hashlib import sha512
lazy from statistics import NormalDist
lazy from string import Formatter

from pinfold.driver import libraries
from pinfold.host import complex_numbers, dates, decimals, regex_compiler, transcoding, zones
from pinfold.host.functions import builtin_base
from pinfold.values.unicode import PAGE_SHIFT, Trait

_BEYOND_ANY_LIMIT = 1 << 60
_SIZED = (str, bytes, bytearray, tuple, list, dict, set, frozenset)


# Nanoseconds on a nominal machine, so that the fuel is the same everywhere, and bytes, counting the host's copies.
type Cost = tuple[int, int]


class Row(NamedTuple):
    """The estimate takes the positional arguments, of whatever types the script gave."""

    function: Callable[..., object]
    estimate: Callable[..., Cost]


@lru_cache(256)
def _unicode_page(number: int) -> bytes:
    """The records that `runtime/unicode_pages.py` reads."""
    records = []
    for char in map(chr, range(number << PAGE_SHIFT, number + 1 << PAGE_SHIFT)):
        lower, upper = char.lower(), char.upper()
        traits = (
            Trait.ALPHA * char.isalpha()
            | Trait.DECIMAL * char.isdecimal()
            | Trait.DIGIT * char.isdigit()
            | Trait.NUMERIC * char.isnumeric()
            | Trait.PRINTABLE * char.isprintable()
            | Trait.SPECIAL_CASING * (len(lower) > 1 or len(upper) > 1 or char == "Σ")
        )
        records.append(struct.pack("qII", traits, ord(lower[0]), ord(upper[0])))
    return b"".join(records)


def _size(value: object) -> int:
    return len(value) if isinstance(value, _SIZED) else 0


def _free(*_: object) -> Cost:
    return 0, 0


def _linear(nanoseconds: int, memory: int) -> Callable[..., Cost]:
    """So much for each element of each argument."""

    def estimate(*args: object) -> Cost:
        total = sum(map(_size, args))
        return (nanoseconds * total, memory * total)

    return estimate


def _searching(memory: int) -> Callable[..., Cost]:
    """For the methods that may compare a whole argument at every place."""

    def estimate(data: bytes, needle: object = None, *_: object) -> Cost:
        return (len(data) * (1 + memory // 4 + _size(needle) // 4), memory * len(data))

    return estimate


def _padding(data: bytes, width: object = 0, *_: object) -> Cost:
    total = len(data) + (max(width, 0) if isinstance(width, int) else 0)
    return (total, 2 * total)


def _expanding_tabs(data: bytes, tabsize: int) -> Cost:
    nanoseconds, memory = _padding(data, data.count(b"\t") * tabsize)
    return (3 * nanoseconds, memory)


def _parsing(source: Sized, *_: object) -> Cost:
    """The parser is written in Python, and shifts its lists along for each group that it dissolves."""
    return (20_000 + 3000 * len(source) + len(source) ** 2 // 32, 400 * len(source))


def _listing_members(spelling: str, page: int) -> Cost:
    """CPython compiles a range by visiting each of its first 65,536 characters."""
    return (80_000 + 1000 * len(spelling) + 4_000_000 * spelling.count("-\\U"), 100 * len(spelling))


def _seed_from_text(text: str | bytes) -> int:

    data = text.encode() if isinstance(text, str) else text
    return int.from_bytes(data + sha512(data).digest())


def _names_in_class(module: str, name: str) -> tuple[str, ...]:
    """What CPython's own version of a builtin class, or of one of the library's, has in its namespace."""
    holder = import_module(module) if module == "builtins" or module in libraries() and module[0] != "_" else None
    cls = getattr(holder, name, None) or {"NoneType": NoneType, "function": FunctionType}.get(name)
    if not isinstance(cls, type):
        raise NotImplementedError(f"pinfold cannot list the attributes of {name[:80]}")
    return tuple(vars(cls))


def _split_field(name: str) -> tuple[object, list[object]]:
    first, path = _string.formatter_field_name_split(name)
    return first, list(path)


def _methods(owner: type, names: str, estimate: Callable[..., Cost]) -> dict[str, Row]:
    return {f"{owner.__name__}.{name}": Row(getattr(owner, name), estimate) for name in names.split()}


ROWS: dict[str, Row] = {
    "unicode.page": Row(_unicode_page, lambda number: (200_000, 8000)),
    **_methods(str, "isidentifier islower istitle isupper", _linear(4, 4)),
    **_methods(str, "capitalize casefold lower swapcase title upper", _linear(12, 32)),
    "unicode.complaint": Row(transcoding.complaint, _linear(1, 4)),
    "str.encode": Row(transcoding.encode, transcoding.estimate),
    "bytes.decode": Row(transcoding.decode, transcoding.estimate),
    **_methods(bytes, "isalnum isalpha isascii isdigit islower isspace istitle isupper", _linear(1, 1)),
    **_methods(bytes, "capitalize lower swapcase title upper translate maketrans", _linear(2, 3)),
    **_methods(bytes, "hex fromhex", _linear(4, 8)),
    **_methods(bytes, "split rsplit splitlines", _searching(32)),
    **_methods(bytes, "center ljust rjust zfill", _padding),
    **_methods(bytes, "expandtabs", _expanding_tabs),
    "class.names": Row(_names_in_class, lambda *_: (20_000, 20_000)),
    "format.parse": Row(lambda text: list(Formatter().parse(text)), _linear(64, 128)),
    "format.field": Row(_split_field, _linear(64, 128)),
    "re.compile": Row(regex_compiler.compile_pattern, _parsing),
    "re.template": Row(regex_compiler.parse_template, _parsing),
    "re.members": Row(regex_compiler.members, _listing_members),
    "re.fold": Row(regex_compiler.fold, _free),
    **_methods(float, "hex fromhex", _linear(4, 4)),
    "math.gamma": Row(math.gamma, _free),
    "math.lgamma": Row(math.lgamma, _free),
    "statistics.inv_cdf": Row(lambda mu, sigma, p: NormalDist(mu, sigma).inv_cdf(p), _free),
    "statistics.overlap": Row(lambda *both: NormalDist(*both[:2]).overlap(NormalDist(*both[2:])), _free),
    "random.digest": Row(_seed_from_text, _linear(32, 16)),
    "complex.apply": Row(complex_numbers.apply, complex_numbers.estimate),
    "decimal.apply": Row(decimals.apply, decimals.estimate),
    "datetime.construct": Row(dates.construct, _free),
    "datetime.fromisoformat": Row(dates.from_iso_format, _linear(8, 32)),
    "datetime.fromisocalendar": Row(dates.from_iso_calendar, _free),
    "datetime.strftime": Row(dates.strftime, _linear(400, 2048)),
    "zone.periods": Row(zones.periods, lambda key, year: (2_000_000, 8000)),
    "datetime.strptime": Row(dates.strptime, dates.estimate_parsing),
}


def estimate(request: tuple[Any, ...]) -> tuple[int, int]:
    """The time and the memory for a request, which is a row's name and then its arguments."""
    try:
        nanoseconds, memory = ROWS[request[0]].estimate(*request[1:])
    except TypeError, ValueError, LookupError, AttributeError:  # The script has tampered with a library's object.
        nanoseconds = memory = _BEYOND_ANY_LIMIT
    return min(nanoseconds, _BEYOND_ANY_LIMIT), min(memory, _BEYOND_ANY_LIMIT)


def perform(request: tuple[Any, ...]) -> tuple[str | None, object]:
    """None and the result, or else the name of a builtin exception class and its arguments.

    A row raises `NotImplementedError` for what pinfold lacks, which the runtime turns into a refusal.
    """
    function = ROWS[request[0]].function
    try:
        return None, function(*request[1:])
    except (UnicodeDecodeError, UnicodeEncodeError) as error:
        return builtin_base(error), error.args
    except Exception as error:
        return builtin_base(error), (str(error),)
