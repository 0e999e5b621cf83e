"""The bridge: the pure functions of the host's CPython that the runtime may call. See `runtime/bridge.py`.

CPython cannot be interrupted, so each row estimates its cost from its arguments, and the runtime checks that
against the limits first. The arguments are plain values, and a script never chooses the name of a row.
"""

import _string  # type: ignore[import-not-found]
import cmath
import math
import struct
from _suggestions import _generate_suggestions  # type: ignore[import-not-found]
from collections.abc import Callable, Sized
from functools import lru_cache
from types import ModuleType
from typing import Any, NamedTuple
lazy from hashlib import sha512
lazy from statistics import NormalDist, _kernel_specs  # type: ignore[attr-defined]
lazy from string import Formatter

from pinfold.host import complex_numbers, dates, decimals, reflection, regex_compiler, transcoding, zones
from pinfold.host.functions import builtin_base
from pinfold.values.unicode import PAGE_SHIFT, Trait

_BEYOND_ANY_LIMIT = 1 << 60
_SIZED = (str, bytes, bytearray, tuple, list, dict, set, frozenset)


# Nanoseconds on a nominal machine, so that the fuel is the same everywhere, and bytes, counting the host's copies.
type Cost = tuple[int, int]


class Row(NamedTuple):
    """A function and its cost, which `runtime/bridge.py` reads by position.

    The cost is linear in the total length of the arguments, unless there is an `estimate`, which is given them.
    """

    function: Callable[..., object]
    estimate: Callable[[tuple[Any, ...]], Cost] | None = None
    fixed_time: int = 0
    fixed_memory: int = 0
    time_each: int = 0
    memory_each: int = 0


def _estimated(function: Callable[..., object], estimate: Callable[..., Cost]) -> Row:
    """The estimate takes the positional arguments, of whatever types the script gave."""

    def guarded(args: tuple[Any, ...]) -> Cost:
        try:
            nanoseconds, memory = cost = estimate(*args)
        except TypeError, ValueError, LookupError, AttributeError:  # The script has tampered with a library's object.
            return _BEYOND_ANY_LIMIT, _BEYOND_ANY_LIMIT
        if nanoseconds < _BEYOND_ANY_LIMIT > memory:
            return cost
        return min(nanoseconds, _BEYOND_ANY_LIMIT), min(memory, _BEYOND_ANY_LIMIT)

    return Row(function, guarded)


def _linear(function: Callable[..., object], nanoseconds: int, memory: int) -> Row:
    return Row(function, time_each=nanoseconds, memory_each=memory)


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


def _searching(memory: int) -> Callable[..., Cost]:
    """For the methods that may compare a whole argument at every place."""

    def estimate(data: bytes, needle: object = None, *_: object) -> Cost:
        return (len(data) * (1 + memory // 4 + _size(needle) // 4), memory * len(data))

    return estimate


def _padding(data: bytes, width: object = 0, *_: object) -> Cost:
    total = len(data) + (max(width, 0) if isinstance(width, int) else 0)
    return (total, 2 * total)


def _parsing(source: Sized, *_: object) -> Cost:
    """The parser is written in Python, and shifts its lists along for each group that it dissolves."""
    return (20_000 + 4000 * len(source) + len(source) ** 2 // 32, 400 * len(source))


def _listing_members(spelling: str, page: int) -> Cost:
    """CPython compiles a range by visiting each of its first 65,536 characters."""
    return (80_000 + 1000 * len(spelling) + 4_000_000 * spelling.count("-\\U"), 100 * len(spelling))


def _seed_from_text(text: str | bytes) -> int:

    data = text.encode() if isinstance(text, str) else text
    return int.from_bytes(data + sha512(data).digest())


def _split_field(name: str) -> tuple[object, list[object]]:
    first, path = _string.formatter_field_name_split(name)
    return first, list(path)


def _methods(owner: type | ModuleType, names: str, make: Callable[..., Row], *cost: Any) -> dict[str, Row]:
    return {f"{owner.__name__}.{name}": make(getattr(owner, name), *cost) for name in names.split()}


ROWS: dict[str, Row] = {
    "unicode.page": Row(_unicode_page, fixed_time=200_000, fixed_memory=8000),
    **_methods(str, "isidentifier islower istitle isupper", _linear, 4, 4),
    **_methods(str, "capitalize casefold lower swapcase title upper", _linear, 12, 32),
    "unicode.complaint": _linear(transcoding.complaint, 1, 4),
    "str.encode": _estimated(transcoding.encode, transcoding.estimate),
    "str.encode_strictly": _linear(transcoding.encode, 8, 120),
    "bytes.decode_strictly": _linear(transcoding.decode, 8, 12),
    "bytes.decode": _estimated(transcoding.decode, transcoding.estimate),
    **_methods(bytes, "isalnum isalpha isascii isdigit islower isspace istitle isupper", _linear, 1, 1),
    **_methods(bytes, "capitalize lower swapcase title upper translate maketrans", _linear, 2, 3),
    **_methods(bytes, "hex fromhex", _linear, 4, 8),
    **_methods(bytes, "split rsplit", _estimated, _searching(32)),
    **_methods(bytes, "center ljust rjust zfill", _estimated, _padding),
    "class.names": Row(reflection.names_in_class, fixed_time=20_000, fixed_memory=20_000),
    "member.doc": Row(reflection.docstring, fixed_time=20_000, fixed_memory=20_000),
    "builtin.describe": Row(reflection.describe_builtin, fixed_time=100_000, fixed_memory=20_000),
    "name.nearest": _linear(lambda name, known: _generate_suggestions(list(known), name), 500, 8),
    "format.parse": _linear(lambda text: list(Formatter().parse(text)), 64, 128),
    "format.field": _linear(_split_field, 64, 128),
    "re.compile": _estimated(regex_compiler.compile_pattern, _parsing),
    "re.template": _estimated(regex_compiler.parse_template, _parsing),
    "re.members": _estimated(regex_compiler.members, _listing_members),
    "re.fold": Row(regex_compiler.fold, fixed_time=1500),
    **_methods(float, "hex fromhex", _linear, 4, 4),
    "math.gamma": Row(math.gamma),
    "math.lgamma": Row(math.lgamma),
    "statistics.inv_cdf": Row(lambda mu, sigma, p: NormalDist(mu, sigma).inv_cdf(p), fixed_time=1500),
    "statistics.overlap": Row(lambda *both: NormalDist(*both[:2]).overlap(NormalDist(*both[2:])), fixed_time=1500),
    "statistics.kernel_quantile": Row(lambda kernel, p: _kernel_specs[kernel]["invcdf"](p), fixed_time=10_000),
    "random.digest": _linear(_seed_from_text, 32, 16),
    **_methods(cmath, complex_numbers.OF_CMATH, Row),
    "complex.apply": _estimated(complex_numbers.apply, complex_numbers.estimate),
    "decimal.apply": _estimated(decimals.apply, decimals.estimate),
    "datetime.construct": Row(dates.construct, fixed_time=1500),
    "datetime.fromisoformat": _linear(dates.from_iso_format, 8, 32),
    "datetime.fromisocalendar": Row(dates.from_iso_calendar, fixed_time=1500),
    "datetime.strftime": _linear(dates.strftime, 400, 2048),
    "zone.periods": Row(zones.periods, fixed_time=2_000_000, fixed_memory=8000),
    "datetime.strptime": _estimated(dates.strptime, dates.estimate_parsing),
}

# The rows that have been used, each under the runtime's hash of its name.
BY_HASH: dict[int, Row] = {}
row_named = ROWS.__getitem__


def outline(error: Exception) -> tuple[str, tuple[object, ...]]:
    """The name of a builtin exception class, and its arguments.

    A row raises `NotImplementedError` for what pinfold lacks, which the runtime turns into a refusal.
    """
    keeps_arguments = isinstance(error, UnicodeDecodeError | UnicodeEncodeError)
    return builtin_base(error), error.args if keeps_arguments else (str(error),)
