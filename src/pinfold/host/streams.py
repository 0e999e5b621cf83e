"""The host's end of a script's standard streams: the functions that native code calls."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable
from typing import IO, Any

from pinfold.values.streams import BINARY, ONE_LINE, SIZE_SHIFT

Input = str | bytes | IO[str] | IO[bytes] | None
Output = IO[str] | IO[bytes] | None


def _is_binary(stream: object) -> bool:
    return isinstance(stream, io.RawIOBase | io.BufferedIOBase)


def is_terminal(stream: Output) -> bool:
    return stream is not None and hasattr(stream, "isatty") and stream.isatty()


def writer(stream: Any, name: str) -> Callable[[bytes], None]:
    """A function that passes UTF-8 on to a text or binary file. With no file, it is dropped."""
    if stream is None:
        return lambda data: None
    if not hasattr(stream, "write"):
        raise TypeError(f"{name} must be a file or None, not {type(stream).__name__}")
    convert = bytes if _is_binary(stream) else codecs.getincrementaldecoder("utf-8")("replace").decode
    flush = getattr(stream, "flush", lambda: None)

    def write(data: bytes) -> None:
        stream.write(convert(data))
        flush()

    return write


def error_writer(stream: Output) -> Callable[[str], None]:
    write = writer(stream, "stderr")
    return lambda text: write(text.encode("utf-8", "backslashreplace"))


def reader(source: Input) -> Callable[[int], str | bytes | tuple[str]]:
    """A function that answers the requests of `values/streams.py`. A tuple says why the input is not text."""
    text = _as_text_file(source)
    binary = getattr(text, "buffer", None)

    def read(request: int) -> str | bytes | tuple[str]:
        stream = binary if request & BINARY and binary else text
        try:
            data = (stream.readline if request & ONE_LINE else stream.read)(request >> SIZE_SHIFT)
        except UnicodeDecodeError as error:
            return (str(error),)
        # Native code relies on the exact type, whatever the host's file gives.
        if stream is binary:
            return bytes(data)
        return str.encode(data, "utf-8", "surrogatepass") if request & BINARY else str.__str__(data)

    return read


class _BorrowedText(io.TextIOWrapper):
    """UTF-8 text from a binary file that is the host's to close."""

    def close(self) -> None:
        pass


def _as_text_file(source: Any) -> Any:
    errors = "strict"
    if source is None or isinstance(source, str):
        errors = "surrogatepass"
        source = (source or "").encode("utf-8", errors)
    if isinstance(source, bytes):
        source = io.BytesIO(source)
    if _is_binary(source):
        return _BorrowedText(source, "utf-8", errors, newline="\n")
    if not hasattr(source, "readline"):
        raise TypeError(f"stdin must be a str, bytes, a file or None, not {type(source).__name__}")
    return source
