"""Errors as text for people. Whatever came from a script is escaped, so that it cannot drive a terminal."""

import unicodedata
from collections.abc import Iterator, Sequence

from pinfold.debug.stand_ins import ScriptObject, brief
from pinfold.errors import Diagnostic, Frame, ScriptError
from pinfold.values.slots import UNINIT

_MOST_DIAGNOSTICS = 20
_MOST_LOCALS = 30
_LONGEST_MESSAGE = 2000
_SOURCE_WIDTH = 160

# A cycle of up to this many calls is shown a few times over, and then counted.
_LONGEST_CYCLE = 8
_CALLS_BEFORE_FOLDING = 3
_MOST_ENTRIES = 40


def printable(text: str, keep: str = "") -> str:
    """The text with its control characters escaped, but for those in `keep`."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char in keep else ascii(char)[1:-1] for char in text)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _excerpt(line: str, column: int, end_column: int) -> list[str]:
    """A source line with carets under some columns, unless that would mark all of it."""
    start, end = column - 1, max(end_column - 1, column)
    first = max(0, start - _SOURCE_WIDTH // 2) if len(line) > _SOURCE_WIDTH else 0
    last = first + _SOURCE_WIDTH
    parts = line[first:start].lstrip(), line[start : min(end, last)], line[end:last].rstrip()
    before, marked, after = (printable(part.replace("\t", " ")) for part in parts)
    before, after = "..." * (first > 0) + before, after + "..." * (len(line) > last)
    if not (before + marked + after).strip():
        return []
    shown = f"    {before}{marked}{after}"
    if not before and not after and len(marked) > 1:
        return [shown]
    return [shown, f"    {' ' * _width(before)}{'^' * max(_width(marked), 1)}"]


def _diagnostic_lines(found: Diagnostic) -> Iterator[str]:
    yield printable(f"{found.file}:{found.line}:{found.column}: {found.severity}: {_cut(found.message)} [{found.code}]")
    end_column = len(found.source_line) + 1 if found.end_line > found.line else found.end_column
    yield from _excerpt(found.source_line, found.column, end_column)
    if found.hint:
        yield f"  hint: {printable(_cut(found.hint))}"


def compile_report(diagnostics: Sequence[Diagnostic], most: int = _MOST_DIAGNOSTICS) -> str:
    lines = [line for found in diagnostics[:most] for line in _diagnostic_lines(found)]
    if len(diagnostics) > most:
        lines.append(f"... and {len(diagnostics) - most:,} more")
    return "\n".join(lines)


def _cut(message: str) -> str:
    if len(message) <= _LONGEST_MESSAGE:
        return message
    return f"{message[:_LONGEST_MESSAGE]}... ({len(message):,} characters)"


def _headline(type_name: str, message: str, keep: str = "\n\t") -> str:
    return printable(type_name) + (f": {printable(_cut(message), keep)}" if message else "")


def summary(error: ScriptError) -> str:
    """One line, with no local values."""
    place = f" ({printable(error.frames[-1].file)}, line {error.frames[-1].line})" if error.frames else ""
    return _headline(error.type_name, error.message, keep="") + place + _row_note(error)


def _row_note(error: ScriptError) -> str:
    return "" if error.row is None else f" [row {error.row}]"


def script_report(error: ScriptError) -> str:
    lines: list[str] = []
    for cause in reversed(error.causes):
        link = "That was the direct cause of this:" if cause.is_direct else "While that was being handled:"
        lines += _headline(cause.type_name, cause.message), "", link, ""
    if error.frames:
        lines.append("Traceback (most recent call last):")
        if error.frames_omitted:
            lines.append(f"  [{error.frames_omitted:,} outer calls were not recorded]")
        lines += _traceback_lines(error.frames)
        lines += _local_lines(error.frames[-1])
    return "\n".join([*lines, _headline(error.type_name, error.message) + _row_note(error)])


def _traceback_lines(frames: Sequence[Frame]) -> Iterator[str]:
    entries = [*_folded(frames[:-1]), frames[-1]]
    if len(entries) > _MOST_ENTRIES:
        kept = _MOST_ENTRIES // 2
        hidden = sum(entry if isinstance(entry, int) else 1 for entry in entries[kept:-kept])
        entries[kept:-kept] = [-hidden]
    for entry in entries:
        if isinstance(entry, Frame):
            yield printable(f'  File "{entry.file}", line {entry.line}, in {entry.function}')
            yield from _excerpt(entry.source_line, entry.column, entry.end_column)
        else:
            yield f"  [{entry:,} more calls like these]" if entry > 0 else f"  [{-entry:,} calls not shown]"


def _folded(frames: Sequence[Frame]) -> Iterator[Frame | int]:
    """The frames, with a count in place of those that only go round a cycle again."""
    places = [(frame.function, frame.line) for frame in frames]
    index = 0
    while index < len(frames):
        shown, run = 1, 1
        for period in range(1, _LONGEST_CYCLE + 1):
            end = index + period
            while end < len(places) and places[end] == places[end - period]:
                end += 1
            enough = max(period, _CALLS_BEFORE_FOLDING // period * period)
            if end - index > max(run, enough + period):
                shown, run = enough, end - index
        yield from frames[index : index + shown]
        if run > shown:
            yield run - shown
        index += run


def _is_worth_showing(frame: Frame, value: object) -> bool:
    """Most of a module's names are its functions and classes, or are yet to be assigned."""
    is_definition = isinstance(value, ScriptObject) and value.type_name in ("function", "class", "built-in function")
    return frame.function != "<module>" or not (is_definition or value is UNINIT)


def _local_lines(frame: Frame) -> Iterator[str]:
    shown = [(name, value) for name, value in frame.locals.items() if _is_worth_showing(frame, value)]
    if shown:
        yield printable(f"  Locals of {frame.function}:")
    for name, value in shown[:_MOST_LOCALS]:
        yield printable(f"    {_cut(name)} = {brief(value)}")
    if len(shown) > _MOST_LOCALS:
        yield f"    ... and {len(shown) - _MOST_LOCALS:,} more"
