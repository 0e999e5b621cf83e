"""The host's end of a script's standard streams: the functions that native code calls."""

import codecs
import io
from collections.abc import Callable
from typing import IO, Any

Input = str | bytes | IO[str] | IO[bytes] | None
Output = IO[str] | IO[bytes] | None

_CHUNK = 64 << 10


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


class Reader:
    """Gives a script's input as chunks of UTF-8, without waiting for more than its writer has sent."""

    def __init__(self, source: Any) -> None:
        self.is_text = not (isinstance(source, bytes) or _is_binary(source))
        if source is None or isinstance(source, str):
            source = _encoded(source or "")
        if isinstance(source, bytes):
            source = io.BytesIO(source)
        if not hasattr(source, "readline"):
            raise TypeError(f"stdin must be a str, bytes, a file or None, not {type(source).__name__}")
        self._read = getattr(source, "read1", source.read) if _is_binary(source) else source.readline
        self._chunk = b""

    def __call__(self, _: None) -> bytes:
        # Native code reads the chunk in place, so it is kept until the next one is asked for.
        data = self._read(_CHUNK) or b""
        self._chunk = _encoded(data) if isinstance(data, str) else bytes(data)
        return self._chunk


def _encoded(text: str) -> bytes:
    return str.encode(text, "utf-8", "surrogatepass")
