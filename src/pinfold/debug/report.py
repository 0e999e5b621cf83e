"""Errors as lines of text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pinfold.debug.lines import Line, Role, excerpt, printable, shortened
from pinfold.debug.stand_ins import brief, is_definition, type_name_of
from pinfold.errors import Diagnostic, Frame, ScriptError
from pinfold.syntax.source import split_lines
from pinfold.values.slots import UNINIT, Absent

MODULE_BODY = "<module>"

_MOST_DIAGNOSTICS = 20
_MOST_LOCALS = 30
_MOST_OUTER_LOCALS = 8
_MOST_SOURCE_LINES = 5
_LONGEST_NAME = 80

# A cycle of up to this many calls is shown a few times over, and then counted.
_LONGEST_CYCLE = 8
_CALLS_BEFORE_FOLDING = 3
_MOST_ENTRIES = 40


def compile_report(diagnostics: Sequence[Diagnostic], most: int = _MOST_DIAGNOSTICS) -> Iterator[Line]:
    for found in diagnostics[:most]:
        place = printable(f"{found.file}:{found.line}:{found.column}: ")
        yield Line(f"{found.severity}: {shortened(found.message)}", Role.PROBLEM, place, f" [{found.code}]")
        end_column = len(found.source_line) + 1 if found.end_line > found.line else found.end_column
        yield from excerpt(found.source_line, found.column, end_column)
        if found.hint:
            yield Line(f"  hint: {shortened(found.hint)}")
    if len(diagnostics) > most:
        yield Line(f"... and {len(diagnostics) - most:,} more")


def _headline(type_name: str, message: str, keep: str = "\n\t") -> str:
    return shortened(type_name) + (f": {shortened(message, keep=keep)}" if message else "")


def summary(error: ScriptError) -> str:
    """One line, with no local values."""
    place = f" ({printable(error.frames[-1].file)}, line {error.frames[-1].line})" if error.frames else ""
    return _headline(error.type_name, error.message, keep="") + place + _row_note(error)


def _row_note(error: ScriptError) -> str:
    return "" if error.row is None else f" [row {error.row}]"


def script_report(error: ScriptError) -> Iterator[Line]:
    source = split_lines(error.source)
    # A call may be in several tracebacks, or twice in one. Its locals are shown where it comes last.
    frames = [*(frame for cause in reversed(error.causes) for frame in cause.frames), *error.frames]
    last_places = {id(frame.locals): frame for frame in frames}
    for cause in reversed(error.causes):
        yield from _traceback(cause.frames, 0, source, last_places)
        link = "That was the direct cause of this:" if cause.is_direct else "While that was being handled:"
        yield from (Line(_headline(cause.type_name, cause.message), Role.PROBLEM), Line(), Line(link), Line())
    yield from _traceback(error.frames, error.frames_omitted, source, last_places)
    yield Line(_headline(error.type_name, error.message) + _row_note(error), Role.PROBLEM)
    yield from (Line(shortened(note, keep="\n\t")) for note in error.notes)


def _traceback(frames: Sequence[Frame], omitted: int, source: list[str], last: dict[int, Frame]) -> Iterator[Line]:
    if frames:
        yield Line("Traceback (most recent call last):")
    if omitted:
        yield Line(f"  [{omitted:,} outer calls were not recorded]", Role.ASIDE)
    for entry in outline(frames):
        if isinstance(entry, Line):
            yield entry
            continue
        frame = frames[entry]
        yield Line(f'  File "{shortened(frame.file)}", line {frame.line}, in {shortened(frame.function)}', Role.PLACE)
        yield from failing_expression(frame, source)
        if (shown := visible_locals(frame)) and last[id(frame.locals)] is frame:
            yield Line("    locals:", Role.ASIDE)
            yield from value_lines(shown, "      ", _MOST_LOCALS if frame is frames[-1] else _MOST_OUTER_LOCALS)


def failing_expression(frame: Frame, source: list[str]) -> Iterator[Line]:
    """The source with carets, and the values of its parts."""
    lines = [frame.source_line, *source[frame.line : frame.end_line]]
    margins = [len(line) - len(line.lstrip()) for line in lines]
    indent = min((margin for margin, line in zip(margins, lines, strict=True) if line.strip()), default=0)
    hidden = range(_MOST_SOURCE_LINES - 2, len(lines) - 1) if len(lines) > _MOST_SOURCE_LINES else range(0)
    for index, line in enumerate(lines):
        if index not in hidden:
            end_column = frame.end_column if index == len(lines) - 1 else len(line.rstrip()) + 1
            yield from excerpt(line, margins[index] + 1 if index else frame.column, end_column, indent)
        elif index == hidden.start:
            yield Line(f"    ... {len(hidden):,} more lines", Role.ASIDE)
    if parts := {text: value for text, value in frame.parts.items() if text != brief(value)}:
        yield Line("    where:", Role.ASIDE)
        yield from value_lines(parts, "      ", _MOST_LOCALS)


def visible_locals(frame: Frame) -> dict[str, Any]:
    """Most of a module's names are its functions and classes, or are yet to be assigned."""
    if frame.function != MODULE_BODY:
        return frame.locals
    return {name: value for name, value in frame.locals.items() if not (is_definition(value) or value is UNINIT)}


def value_lines(values: Mapping[str, Any], margin: str, most: int) -> Iterator[Line]:
    for name, value in list(values.items())[:most]:
        note = "" if isinstance(value, Absent) else f"  # {shortened(type_name_of(value), _LONGEST_NAME)}"
        yield Line(f"{shortened(name, _LONGEST_NAME)} = {printable(brief(value))}", Role.CODE, margin, note)
    if len(values) > most:
        yield Line(f"{margin}... and {len(values) - most:,} more", Role.ASIDE)


def outline(frames: Sequence[Frame], kept: int = -1) -> list[int | Line]:
    """The indices of the frames worth showing, with a line in place of each run of others. `kept` is always shown."""
    if not frames:
        return []
    kept %= len(frames)
    places = [(frame.function, frame.line) for frame in frames]
    shown = [*_unrepeated(places[:-1]), len(frames) - 1]
    is_cut = len(shown) > _MOST_ENTRIES
    if is_cut:
        del shown[_MOST_ENTRIES // 2 : -_MOST_ENTRIES // 2]
    entries: list[int | Line] = []
    previous = -1
    for index in sorted({*shown, kept}):
        if gap := index - previous - 1:
            entries.append(Line(f"  [{gap:,} {'calls not shown' if is_cut else 'more calls like these'}]", Role.ASIDE))
        entries.append(previous := index)
    return entries


def _unrepeated(places: list[tuple[str, int]]) -> Iterator[int]:
    """The indices of all but those that only go round a cycle again."""
    index = 0
    while index < len(places):
        shown, run = 1, 1
        for period in range(1, _LONGEST_CYCLE + 1):
            end = index + period
            while end < len(places) and places[end] == places[end - period]:
                end += 1
            enough = max(period, _CALLS_BEFORE_FOLDING // period * period)
            if end - index > max(run, enough + period):
                shown, run = enough, end - index
        yield from range(index, index + shown)
        index += run
