"""Lines in colour. They go to rich as `Text`, so nothing in them is read as markup."""

from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.syntax import Syntax
from rich.text import Text

from pinfold.debug.lines import Line, Role

_STYLES = {Role.PLAIN: "", Role.PLACE: "magenta", Role.PROBLEM: "bold red", Role.ASIDE: "dim"}

# This theme has only the terminal's own colours, so it suits a light background too.
_PYTHON = Syntax("", "python", theme="ansi_light", background_color="default")


def print_in_colour(lines: Iterable[Line], stream: TextIO | None) -> None:
    console = Console(file=stream, soft_wrap=True)
    for line in lines:
        if line.role is Role.CODE:
            body = _PYTHON.highlight(line.text)
            body.remove_suffix("\n")
        else:
            body = Text(line.text, _STYLES[line.role])
        console.print(Text.assemble((line.margin, "bold"), body, (line.note, "dim")))
