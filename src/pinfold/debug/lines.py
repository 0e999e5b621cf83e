"""Lines of text for people. Whatever came from a script is escaped, so that it cannot drive a terminal."""

import unicodedata
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

_SOURCE_WIDTH = 160
_LONGEST_MESSAGE = 2000


class Role(Enum):
    """What a line is, which is all that a terminal needs in order to colour it."""

    PLAIN = auto()
    CODE = auto()
    PLACE = auto()
    PROBLEM = auto()
    ASIDE = auto()


class Line(NamedTuple):
    text: str = ""
    role: Role = Role.PLAIN
    margin: str = ""  # before the text, and quieter
    note: str = ""  # after it


def plain_text(lines: Iterable[Line]) -> str:
    return "\n".join(line.margin + line.text + line.note for line in lines)


def printable(text: str, keep: str = "") -> str:
    """The text with its control characters escaped, but for those in `keep`."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char in keep else ascii(char)[1:-1] for char in text)


def shortened(text: str, most: int = _LONGEST_MESSAGE, keep: str = "") -> str:
    """The start of the text, made printable."""
    return printable(text[:most], keep) + f"... ({len(text):,} characters)" * (len(text) > most)


def width_of(text: str) -> int:
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def numbered(number: int, text: str, mark: str = "") -> Line:
    """A line of a listing."""
    return Line(shortened(text.expandtabs(4).rstrip(), _SOURCE_WIDTH), Role.CODE, f"{number:4} {mark:3}")


def excerpt(line: str, column: int, end_column: int, indent: int | None = None) -> Iterator[Line]:
    """A source line with carets under some columns. Without an `indent` to remove, it loses all of its own."""
    start = max(column - 1, 0)
    end = max(end_column - 1, start + 1)
    first = max(0, start - _SOURCE_WIDTH // 2) if len(line) > _SOURCE_WIDTH else 0
    last = first + _SOURCE_WIDTH
    lead = line[first:start].lstrip() if indent is None or first else line[indent:start]
    parts = lead, line[start : min(end, last)], line[end:last].rstrip()
    before, marked, after = (printable(part.replace("\t", " ")) for part in parts)
    before, after = "..." * (first > 0) + before, after + "..." * (len(line) > last)
    if (before + marked + after).strip():
        yield Line(before + marked + after, Role.CODE, "    ")
        yield Line("^" * max(width_of(marked), 1), Role.PROBLEM, " " * (4 + width_of(before)))
