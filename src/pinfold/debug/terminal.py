"""Writing to a person, and reading their commands. The terminal libraries are loaded only for a terminal."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import TextIO

from pinfold.debug.lines import Line, plain_text
lazy from pinfold.debug.colours import print_in_colour
lazy from pinfold.debug.line_editor import line_editor

PROMPT = "(pinfold) "


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def show(lines: Iterable[Line], stream: TextIO | None) -> None:
    if is_terminal(stream) and not os.environ.get("NO_COLOR"):
        print_in_colour(lines, stream)
    elif stream and (text := plain_text(lines)):
        print(text, file=stream, flush=True)


def command_reader(complete: Callable[[str], list[str]], input_is_data: bool = False) -> Callable[[], str]:
    """Gives a function that reads one command, or raises `EOFError`.

    Commands come from standard input, unless that holds the script's data and there is a terminal to ask instead.
    """
    if is_terminal(sys.stdout) and (is_terminal(sys.stdin) or input_is_data):
        return line_editor(PROMPT, complete)
    return _read_plainly


def _read_plainly() -> str:
    if is_terminal(sys.stdin):
        print(PROMPT, end="", file=sys.stderr, flush=True)
    if not (sys.stdin and (line := sys.stdin.buffer.readline())):
        raise EOFError
    return line.decode("utf-8-sig", "replace")
