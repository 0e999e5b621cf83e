"""The harmless parts of `sys`. `exit` and the recursion limit are native."""

from collections.abc import Iterable
from typing import Any

from pinfold.library.native import (
    arguments,
    close_output,
    flush_output,
    host_version,
    refuse,
    standard_input,
    write_error,
    write_output,
    write_output_bytes,
)

__all__ = [
    "__stderr__",
    "__stdout__",
    "argv",
    "byteorder",
    "float_info",
    "float_repr_style",
    "getdefaultencoding",
    "hexversion",
    "intern",
    "maxsize",
    "maxunicode",
    "stderr",
    "stdin",
    "stdout",
    "version_info",
]

byteorder = "little"
float_repr_style = "short"
maxsize = 9223372036854775807
maxunicode = 0x10FFFF

argv = arguments()
hexversion = host_version()


def getdefaultencoding() -> str:
    return "utf-8"


def intern(string: str, /) -> str:
    """The identity of strings is not promised, so there is nothing to do."""
    if type(string) is not str:
        raise TypeError(f"intern() argument must be str, not {type(string).__name__}")
    return string


class _Record(tuple):  # type: ignore[type-arg]
    """A tuple whose items also have names."""

    _name: str
    _names: tuple[str, ...]

    def __getattr__(self, name: str) -> Any:
        if name not in self._names:
            raise AttributeError(f"'{self._name}' object has no attribute '{name}'")
        return self[self._names.index(name)]

    def __repr__(self) -> str:
        return f"{self._name}({', '.join([f'{name}={getattr(self, name)!r}' for name in self._names])})"


class _FloatInfo(_Record):
    _name = "sys.float_info"
    _names = (
        *("max", "max_exp", "max_10_exp", "min", "min_exp", "min_10_exp"),
        *("dig", "mant_dig", "epsilon", "radix", "rounds"),
    )


class _VersionInfo(_Record):
    _name = "sys.version_info"
    _names = ("major", "minor", "micro", "releaselevel", "serial")


float_info = _FloatInfo(
    (1.7976931348623157e308, 1024, 308, 2.2250738585072014e-308, -1021, -307, 15, 53, 2.220446049250313e-16, 2, 1)
)
version_info = _VersionInfo(
    (
        hexversion >> 24,
        hexversion >> 16 & 0xFF,
        hexversion >> 8 & 0xFF,
        {0xA: "alpha", 0xB: "beta", 0xC: "candidate", 0xF: "final"}[hexversion >> 4 & 0xF],
        hexversion & 0xF,
    )
)


_OTHER_FILE_ATTRIBUTES = """buffer detach errors line_buffering newlines raw read readline readlines seek seekable tell
    truncate write_through""".split()


def _write_to_closed(text: Any, /) -> None:
    raise ValueError("I/O operation on closed file.")


class _Output:
    encoding = "utf-8"
    closed = False
    buffer: _Output

    def __init__(self, write: Any, number: int, mode: str = "w") -> None:
        self.write, self._number, self.mode = write, number, mode
        self.name = "<stdout>" if number == 1 else "<stderr>"

    def __repr__(self) -> str:
        return f"<_io.TextIOWrapper name={self.name!r} mode={self.mode!r} encoding='utf-8'>"

    def __enter__(self) -> _Output:
        return self

    def close(self, *details: Any) -> None:
        """The host's own file stays open."""
        for layer in (__stdout__, __stdout__.buffer) if self._number == 1 else (self,):
            layer.write, layer.closed = _write_to_closed, True
        if self._number == 1:
            close_output()

    __exit__ = close

    def fileno(self) -> int:
        return self._number

    def writable(self) -> bool:
        return True

    def reconfigure(self, *, encoding: Any = None, errors: Any = None, newline: Any = None, **buffering: Any) -> None:
        stdin.reconfigure(encoding=encoding or "utf-8")
        if newline not in (None, "", "\n"):
            refuse("pinfold does not translate newlines on the standard streams")

    def __getattr__(self, name: str) -> Any:
        if name in _OTHER_FILE_ATTRIBUTES:
            refuse(f"pinfold does not support '{name}' on this stream")
        raise AttributeError(f"'_io.TextIOWrapper' object has no attribute '{name}'")

    def isatty(self) -> bool:
        return False

    readable = isatty

    def writelines(self, lines: Iterable[Any], /) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        if self.closed:
            _write_to_closed("")
        if not __stdout__.closed:
            flush_output()


stdin = standard_input()
stdout = __stdout__ = _Output(write_output, 1)
stdout.buffer = _Output(write_output_bytes, 1, "wb")
stderr = __stderr__ = _Output(write_error, 2)


def _replace_stream(name: str, stream: Any) -> None:
    """`sys.stdout = stream`. A script that does this gets the next two functions in place of the builtins."""
    global stdout, stderr
    stdout, stderr = (stream, stderr) if name == "stdout" else (stdout, stream)


def _print(*values: Any, file: Any = None, **options: Any) -> None:
    if (file := stdout if file is None else file) is not None:
        print(*values, file=file, **options)


def _input(prompt: Any = "", /) -> str:
    _print(prompt, end="", flush=True)
    return input()
