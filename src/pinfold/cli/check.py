"""`pinfold check`."""

import argparse
import sys
from collections.abc import Iterator
from typing import NamedTuple
lazy import json

from pinfold.cli.exits import Status, UsageError
from pinfold.cli.scripts import read_script
from pinfold.cli.setting import Setting, declare_setting, with_option_hints
from pinfold.errors import CompileError, Diagnostic
lazy from pinfold.debug.lines import Line, Role, printable, width_of
lazy from pinfold.debug.report import compile_report
lazy from pinfold.debug.terminal import show
lazy from pinfold.driver import diagnose
lazy from pinfold.host.engine import engine
lazy from pinfold.host.program import Program
lazy from pinfold.values.flat.proofs import Routine

_HEADINGS = ("function", "fuel", "arena bytes", "state bytes")


class Checked(NamedTuple):
    path: str
    diagnostics: list[Diagnostic]
    program: Program | None = None  # if the script compiles

    @property
    def routines(self) -> list[Routine]:
        return list(self.program.proof.routines.values()) if self.program else []


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Report every problem in each script, and the bounds of its @bounded functions. None runs."
    parser.epilog = "Exit status: 0 no problems; 2 some."
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument("--json", action="store_true", help="print one JSON object, for editors and programs")
    declare_setting(parser)
    parser.set_defaults(command=check_scripts)


def check_scripts(options: argparse.Namespace) -> int:
    results = [_check_file(path, options) for path in options.files]
    if options.json:
        print(_as_json(results))
    else:
        show([line for result in results for line in _lines(result)], sys.stdout)
    return Status.REFUSED if any(result.diagnostics for result in results) else Status.OK


def _check_file(path: str, options: argparse.Namespace) -> Checked:
    try:
        script = read_script(path)
    except UsageError as error:
        hint = "name a Python script, or a module from pinfold build"
        return Checked(path, [Diagnostic("unreadable", str(error), path, 1, 1, hint, "", 1, 1)])
    return Checked(path, *check(Setting.of(script, options)))


def check(setting: Setting) -> tuple[list[Diagnostic], Program | None]:
    """All of a script's problems, and its program unless one of them is an error."""
    script, program = setting.script, None
    found = diagnose(script.source, script.name, engine().image, setting.boundary(script.exports, is_open=True))
    if all(diagnostic.severity == "warning" for diagnostic in found):
        try:
            program = setting.compile()
        except CompileError as error:
            found += error.diagnostics
    return sorted(with_option_hints(found), key=lambda diagnostic: (diagnostic.line, diagnostic.column)), program


def _lines(result: Checked) -> Iterator[Line]:
    count = len(result.diagnostics)
    yield from compile_report(result.diagnostics, count)
    yield Line(f"{printable(result.path)}: {count or 'no'} problem{'s' * (count != 1)}")
    if result.program and result.routines:
        yield Line(f"  The worst cases, with {result.program.target}:")
        yield from _table(result.routines)


def _table(routines: list[Routine]) -> Iterator[Line]:
    rows = [_HEADINGS, *(_row(routine) for routine in routines)]
    first, *widths = (max(map(width_of, column)) for column in zip(*rows, strict=True))
    for place, (name, *figures) in enumerate(rows):
        cells = name + " " * (first - width_of(name)), *map(str.rjust, figures, widths, strict=True)
        yield Line("  ".join(cells), Role.PLAIN if place else Role.ASIDE, "  ")


def _row(routine: Routine) -> tuple[str, ...]:
    return routine.name + " (a step)" * bool(routine.stream), *(f"{figure:,}" for figure in routine.bounds)


def _as_json(results: list[Checked]) -> str:
    diagnostics = [found._asdict() for result in results for found in result.diagnostics]
    for entry in diagnostics:
        del entry["source_line"]  # With many problems on one long line, the output would be quadratic.
    bounds = [
        {"function": each.name, "file": result.path, "line": each.line, "is_stream": bool(each.stream)}
        | each.bounds._asdict()
        for result in results
        for each in result.routines
    ]
    return json.dumps({"diagnostics": diagnostics, "bounds": bounds}, indent=2)
