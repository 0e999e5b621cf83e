"""Encoding and decoding for the bridge.

Looking up a codec imports a module, and the host may have registered codecs and error handlers of its own.
So only the names listed here ever reach CPython's registry.
"""

import encodings
import encodings.aliases
import re
import warnings
from collections.abc import Callable
from functools import lru_cache

OFFERED = re.compile(
    r"ascii|latin_1|utf_8(_sig)?|utf_(16|32)(_[bl]e)?|cp(437|850|866|125[0-8])|iso8859_([1-9]|1[013-6])"
    r"|koi8_[ru]|mac_roman|(raw_)?unicode_escape"
)
_OTHER_CODECS = {*encodings.aliases.aliases.values(), "idna", "punycode"}
_OTHER_CODECS |= {"charmap", "palmos", "koi8_t", "undefined", "mac_arabic", "mac_croatian", "mac_farsi", "mac_romanian"}
_OTHER_CODECS |= {f"cp{number}" for number in (720, 737, 856, 874, 875, 1006)}

# Each error handler, and the most bytes that it writes for one character.
_HANDLERS = {
    "strict": 1,
    "ignore": 1,
    "replace": 1,
    "surrogateescape": 1,
    "surrogatepass": 1,
    "backslashreplace": 10,
    "xmlcharrefreplace": 10,
    "namereplace": 92,
}


def estimate(value: str | bytes, encoding: str, errors: str) -> tuple[int, int]:
    """Nanoseconds and bytes. A handler may be called for every character."""
    return 100 * (len(value) + len(encoding)), 12 * (
        10 if "escape" in encoding.lower() else _HANDLERS.get(errors, 1)
    ) * len(value)


@lru_cache(64)
def _short_codec(encoding: str) -> str:
    return _codec(encoding)


def _codec(encoding: str) -> str:
    name = encodings.normalize_encoding(encoding.lower())
    name = encodings.aliases.aliases.get(name) or encodings.aliases.aliases.get(name.replace(".", "_"), name)
    if OFFERED.fullmatch(name):
        return name
    if name in _OTHER_CODECS:
        raise NotImplementedError(f"pinfold does not support the encoding '{encoding}'")
    raise LookupError(f"unknown encoding: {encoding}")


def _convert[T](method: Callable[[str, str], T], encoding: str, errors: str) -> T:
    """As in CPython, an unknown handler is an error only once it is needed."""
    if "\0" in encoding or "\0" in errors:
        raise ValueError("embedded null character")
    codec = _short_codec(encoding) if len(encoding) < 32 else _codec(encoding)
    if errors in _HANDLERS:
        return method(codec, errors)
    try:
        return method(codec, "strict")
    except UnicodeError:
        raise LookupError(f"unknown error handler name '{errors}'") from None


def encode(string: str, encoding: str, errors: str = "strict") -> bytes:
    return _convert(string.encode, encoding, errors)


def decode(data: bytes, encoding: str, errors: str = "strict") -> str:
    if b"\\" not in data:
        return _convert(data.decode, encoding, errors) if data else ""
    with warnings.catch_warnings(action="ignore"):  # CPython warns of an unknown escape.
        return _convert(data.decode, encoding, errors)


def complaint(encoding: str, source: str | bytes, start: int, end: int, reason: str) -> str:
    if isinstance(source, str):
        return str(UnicodeEncodeError(encoding, source, start, end, reason))
    return str(UnicodeDecodeError(encoding, source, start, end, reason))
