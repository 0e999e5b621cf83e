"""Regular expressions. The host parses a pattern, and `runtime/regex_matching.py` runs it within the limits.

A match is a tuple of spans: each group's start and end, -1 where it took no part, and then the number of
the group that closed last. Bytes are matched as Latin-1 text.
"""

from collections.abc import Iterator
from typing import Any

from pinfold.library.native import (
    compile_regex,
    find_all_regex,
    group_text,
    match_regex,
    parse_template,
    search_regex,
    split_regex,
    substitute_regex,
)

_END = 1 << 46
_MOST_CACHED = 512
_SPECIAL = "\t\n\v\f\r #$&()*+-.?[\\]^{|}~"
_OPERATORS = frozenset("$()*+.?[\\]^{|}")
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


def _spell_flags(flags: int, names: Any) -> str:
    parts = [f"re.{name}" for bit, name in names if flags & bit]
    for bit, _ in names:
        flags &= ~bit
    return "|".join([*parts, f"{flags:#x}"] if flags else parts)


class RegexFlag(int):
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
        return _spell_flags(int(self), _FLAG_NAMES) or "re.NOFLAG"

    @property
    def name(self) -> str:
        return repr(self).replace("re.", "")

    @property
    def value(self) -> int:
        return int(self)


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


class _Bytes:
    """A `bytearray` or a `memoryview`, whose slices are `bytes`."""

    def __init__(self, buffer: Any) -> None:
        self.buffer = buffer

    def __getitem__(self, part: slice) -> bytes:
        return bytes(self.buffer[part])

    def __len__(self) -> int:
        return len(self.buffer)


class Match:
    __slots__ = ("_endpos", "_pos", "_spans", "_string", "re")
    __is_generic__ = True

    def __init__(self, pattern: Pattern, string: Any, spans: tuple[int, ...], pos: int, endpos: int) -> None:
        self.re = pattern
        self._string = string if pattern._is_for_text else _Bytes(string)
        self._spans = spans
        self._pos = pos
        self._endpos = endpos

    def _place(self, group: Any) -> int:
        number = group if isinstance(group, int) else self.re._names.get(group, -1)
        if not 0 <= number <= self.re.groups:
            raise IndexError("no such group")
        return 2 * number

    def _text(self, place: int, default: Any) -> Any:
        start = self._spans[place]
        return default if start < 0 else self._string[start : self._spans[place + 1]]

    def __getitem__(self, group: Any) -> Any:
        found = group_text(self._string, self._spans, group)
        return self._text(self._place(group), None) if found is None else found

    def group(self, first: Any = 0, /, *others: Any) -> Any:
        if others:
            return tuple([self[group] for group in (first, *others)])
        return self[first]

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        return tuple([self._text(place, default) for place in range(2, len(self._spans) - 1, 2)])

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        return {name: self._text(2 * number, default) for name, number in self.re._names.items()}

    def start(self, group: Any = 0, /) -> int:
        return self._spans[self._place(group)]

    def end(self, group: Any = 0, /) -> int:
        return self._spans[self._place(group) + 1]

    def span(self, group: Any = 0, /) -> tuple[int, int]:
        place = self._place(group)
        return self._spans[place], self._spans[place + 1]

    def expand(self, template: Any) -> Any:
        pieces = self.re._template(template)
        empty = self._string[:0]
        return empty.join([self._text(2 * piece, empty) if isinstance(piece, int) else piece for piece in pieces])

    @property
    def string(self) -> Any:
        return self._string if self.re._is_for_text else self._string.buffer

    @property
    def pos(self) -> int:
        return min(max(self._pos, 0), len(self._string))

    @property
    def endpos(self) -> int:
        return min(max(self._endpos, 0), len(self._string))

    @property
    def lastindex(self) -> int | None:
        return self._spans[-1] if self._spans[-1] > 0 else None

    @property
    def lastgroup(self) -> str | None:
        for name, number in self.re._names.items():
            if number == self._spans[-1]:
                return name
        return None

    @property
    def regs(self) -> tuple[tuple[int, int], ...]:
        return tuple([self.span(group) for group in range(self.re.groups + 1)])

    __iter__ = None

    def __copy__(self) -> Match:
        return self

    def __deepcopy__(self, memo: object) -> Match:
        return self

    def __repr__(self) -> str:
        return f"<re.Match object; span={self.span()}, match={repr(self[0])[:50]}>"


class Pattern:
    __slots__ = ("_automaton", "_is_for_text", "_is_literal", "_names", "_templates", "flags", "groups", "pattern")
    __is_generic__ = True

    def __init__(self, pattern: Any, automaton: object, flags: int, groups: int, names: dict[str, int]) -> None:
        self.pattern = pattern
        self.flags = flags
        self.groups = groups
        self._automaton = automaton
        self._names = names
        self._is_for_text = isinstance(pattern, str)
        self._is_literal = type(pattern) is str and flags == UNICODE and pattern and _OPERATORS.isdisjoint(pattern)
        self._templates: dict[Any, list[Any]] = {}

    @property
    def groupindex(self) -> dict[str, int]:
        return self._names.copy()

    def _subject(self, string: Any) -> Any:
        if isinstance(string, str):
            if self._is_for_text:
                return string
            raise TypeError("cannot use a bytes pattern on a string-like object")
        if not isinstance(string, (bytes, bytearray)) and type(string).__name__ != "memoryview":
            raise TypeError(f"expected string or bytes-like object, got '{type(string).__name__}'")
        if self._is_for_text:
            raise TypeError("cannot use a string pattern on a bytes-like object")
        return _as_text(string)

    def _scan(self, text: str, most: int) -> Iterator[tuple[int, ...]]:
        """The spans of successive matches. A `most` of zero sets no limit."""
        was_empty, pos, found = False, 0, 0
        while found < most or most == 0:
            spans = search_regex(self._automaton, text, pos, _END, was_empty)
            if spans is None:
                return
            yield spans
            pos = spans[1]
            was_empty = spans[0] == pos
            found += 1

    def _template(self, template: Any) -> list[Any]:
        if template not in self._templates:
            parsed = (
                [template] if "\\" not in _as_text(template) else parse_template(template, self.groups, self._names)
            )
            if isinstance(parsed, tuple):
                raise error(parsed[0], template, parsed[1])
            _remember(self._templates, template, parsed)
        return self._templates[template]

    def match(self, string: Any, pos: int = 0, endpos: int = _END) -> Match | None:
        spans = match_regex(self._automaton, self._subject(string), pos, endpos, False)
        return None if spans is None else Match(self, string, spans, pos, endpos)

    prefixmatch = match

    def fullmatch(self, string: Any, pos: int = 0, endpos: int = _END) -> Match | None:
        spans = match_regex(self._automaton, self._subject(string), pos, endpos, True)
        return None if spans is None else Match(self, string, spans, pos, endpos)

    def search(self, string: Any, pos: int = 0, endpos: int = _END) -> Match | None:
        spans = search_regex(self._automaton, self._subject(string), pos, endpos, False)
        return None if spans is None else Match(self, string, spans, pos, endpos)

    def finditer(self, string: Any, pos: int = 0, endpos: int = _END) -> Iterator[Match]:
        text, automaton, at, was_empty = self._subject(string), self._automaton, pos, False

        def following() -> Any:
            nonlocal at, was_empty
            if (spans := search_regex(automaton, text, at, endpos, was_empty)) is None:
                return None
            at = spans[1]
            was_empty = spans[0] == at
            return Match(self, string, spans, pos, endpos)

        return iter(following, None)

    def scanner(self, string: Any, pos: int = 0, endpos: int = _END) -> Any:
        return _Scanner(self, string, pos, endpos)

    def findall(self, string: Any, pos: int = 0, endpos: int = _END) -> Any:
        return find_all_regex(self._automaton, self._is_for_text, self._subject(string), pos, endpos)

    def split(self, string: Any, maxsplit: int = 0) -> Any:
        if self._is_literal and type(string) is str and type(maxsplit) is int and maxsplit >= 0:
            return string.split(self.pattern, maxsplit or -1)
        return split_regex(self._automaton, self._is_for_text, self._subject(string), maxsplit)

    def sub(self, repl: Any, string: Any, count: int = 0) -> Any:
        return self.subn(repl, string, count)[0]

    def subn(self, repl: Any, string: Any, count: int = 0) -> Any:
        if isinstance(repl, str) and self._is_for_text:
            template = self._template(repl)
            return substitute_regex(self._automaton, self._subject(string), template, count)
        if isinstance(repl, (str, bytes)):
            self._template(repl)  # A bad template is an error even if nothing matches.
        elif not callable(repl):
            raise TypeError(f"decoding to str: need a bytes-like object, {type(repl).__name__} found")
        pieces, done, times = [], 0, 0
        for spans in self._scan(self._subject(string), _whole_number(count)):
            if done < spans[0]:
                pieces.append(string[done : spans[0]])
            found = Match(self, string, spans, 0, _END)
            replacement = repl(found) if callable(repl) else found.expand(repl)
            if replacement is not None:
                pieces.append(replacement)
            done = spans[1]
            times += 1
        pieces.append(string[done:])
        return (string[:0] if self._is_for_text else b"").join(pieces), times

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return (self.pattern, self.flags) == (other.pattern, other.flags)

    def __hash__(self) -> int:
        return hash((self.pattern, self.flags))

    def __copy__(self) -> Pattern:
        return self

    def __deepcopy__(self, memo: object) -> Pattern:
        return self

    def __repr__(self) -> str:
        flags = _spell_flags(self.flags & ~UNICODE.value, sorted(_FLAG_NAMES))
        return f"re.compile({repr(self.pattern)[:200]}{', ' if flags else ''}{flags})"


class _Scanner:
    """Each match starts where the last one ended."""

    def __init__(self, pattern: Pattern, string: Any, pos: int, endpos: int) -> None:
        self.pattern, self._string, self._text, self._bounds = pattern, string, pattern._subject(string), (pos, endpos)
        self._at, self._was_empty, self._is_over = pos, False, False

    def _next(self, is_anchored: bool) -> Match | None:
        automaton, end = self.pattern._automaton, self._bounds[1]
        if is_anchored and not self._was_empty:
            spans = match_regex(automaton, self._text, self._at, end, False)
        else:
            spans = search_regex(automaton, self._text, self._at, end, self._was_empty)
        if self._is_over or spans is None or is_anchored and self._was_empty and spans[0] != self._at:
            self._is_over = True
            return None
        self._at, self._was_empty = spans[1], spans[0] == spans[1]
        return Match(self.pattern, self._string, spans, *self._bounds)

    def match(self) -> Match | None:
        return self._next(True)

    def search(self) -> Match | None:
        return self._next(False)


def _whole_number(value: Any) -> int:
    return value if isinstance(value, int) else range(value).stop


_patterns: dict[tuple[Any, int], Pattern] = {}


def _remember(cache: dict[Any, Any], key: object, value: object) -> None:
    if len(cache) >= _MOST_CACHED:
        cache.clear()
    cache[key] = value


def compile(pattern: Any, flags: int = 0) -> Pattern:
    if isinstance(pattern, Pattern):
        if flags:
            raise ValueError("cannot process flags argument with a compiled pattern")
        return pattern
    compiled = _patterns.get((pattern, flags))
    if compiled is None:
        result, details = compile_regex(pattern, flags)
        if isinstance(result, str):
            raise error(result, None if details is None else pattern, details)
        compiled = Pattern(pattern, result, *details)
        _remember(_patterns, (pattern, flags), compiled)
    return compiled


def purge() -> None:
    _patterns.clear()


def match(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


prefixmatch = match


def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def search(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def finditer(pattern: Any, string: Any, flags: int = 0) -> Iterator[Match]:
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
    text = pattern if isinstance(pattern, str) else str(pattern, "latin-1")
    escaped = "".join(["\\" + char if char in _SPECIAL else char for char in text])
    return escaped if isinstance(pattern, str) else escaped.encode("latin-1")
