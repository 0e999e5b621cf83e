"""Regular expressions. The host parses a pattern, and the runtime runs it within the limits.

`Pattern` and `Match` are native: see `runtime/regex_patterns.py`.
"""

from typing import Any

from pinfold.library.native import compile_regex

_MOST_CACHED = 512
_ESCAPES = {ord(char): "\\" + char for char in "\t\n\v\f\r #$&()*+-.?[\\]^{|}~"}
_FLAG_NAMES = (
    (256, "ASCII"),
    (2, "IGNORECASE"),
    (4, "LOCALE"),
    (32, "UNICODE"),
    (8, "MULTILINE"),
    (16, "DOTALL"),
    (64, "VERBOSE"),
)


class PatternError(Exception):
    def __init__(self, msg: str, pattern: Any = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos = msg, pattern, pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            lines = _as_text(pattern)[:pos].split("\n")
            self.lineno, self.colno = len(lines), len(lines[-1]) + 1
            msg += f" at position {pos}"
            if "\n" in _as_text(pattern):
                msg += f" (line {self.lineno}, column {self.colno})"
        super().__init__(msg)


error = PatternError


class RegexFlag(int):
    """To load `enum` would slow every script that uses `re`, so the classes there only count this as their own."""

    __is_regex_flag__ = True

    def __or__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) | int(other)) if isinstance(other, int) else NotImplemented

    def __and__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) & int(other)) if isinstance(other, int) else NotImplemented

    def __xor__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) ^ int(other)) if isinstance(other, int) else NotImplemented

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __contains__(self, other: int) -> bool:
        return self & other == other

    def __repr__(self) -> str:
        parts = [f"re.{name}" for bit, name in _FLAG_NAMES if self & bit]
        others = int(self) & ~sum(bit for bit, _ in _FLAG_NAMES)
        return "|".join([*parts, f"{others:#x}"] if others else parts) or "re.NOFLAG"

    @property
    def name(self) -> str:
        return repr(self).replace("re.", "")

    @property
    def value(self) -> int:
        return int(self)

    _name_, _value_ = name, value


NOFLAG = RegexFlag(0)
IGNORECASE = I = RegexFlag(2)  # noqa: E741
LOCALE = L = RegexFlag(4)
MULTILINE = M = RegexFlag(8)
DOTALL = S = RegexFlag(16)
UNICODE = U = RegexFlag(32)
VERBOSE = X = RegexFlag(64)
ASCII = A = RegexFlag(256)
for _bit, _name in ((0, "NOFLAG"), *_FLAG_NAMES):
    setattr(RegexFlag, _name, RegexFlag(_bit))
for _letter, _flag in zip("AILMSUX", (A, I, L, M, S, U, X), strict=True):
    setattr(RegexFlag, _letter, _flag)


def _as_text(string: Any) -> Any:
    return string if isinstance(string, str) else str(string, "latin-1")


_patterns: dict[Any, Any] = {}


def compile(pattern: Any, flags: int = 0) -> Any:
    key = pattern if type(pattern) is str and not flags else (pattern, flags)
    compiled = _patterns.get(key)
    if compiled is None:
        compiled = compile_regex(pattern, flags, error)
        if len(_patterns) >= _MOST_CACHED:
            _patterns.clear()
        if compiled is not pattern:
            _patterns[key] = compiled
    return compiled


def purge() -> None:
    _patterns.clear()


def match(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).match(string)


prefixmatch = match


def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).fullmatch(string)


def search(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).search(string)


def finditer(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).finditer(string)


def findall(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compile(pattern, flags).findall(string)


def split(pattern: Any, string: Any, maxsplit: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: Any) -> Any:
    escaped = _as_text(pattern).translate(_ESCAPES)
    return escaped if isinstance(pattern, str) else escaped.encode("latin-1")
