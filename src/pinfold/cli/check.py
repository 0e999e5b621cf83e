"""`pinfold check`."""

import argparse
import sys
from collections.abc import Iterator
from typing import NamedTuple
lazy import json

from pinfold.cli.exits import Status, UsageError
from pinfold.cli.scripts import read_script
from pinfold.errors import CompileError, Diagnostic
lazy from pinfold.debug.lines import Line, printable
lazy from pinfold.debug.report import compile_report
lazy from pinfold.debug.terminal import show
lazy from pinfold.driver import diagnose
lazy from pinfold.host.engine import engine
lazy from pinfold.host.program import Program, compile
lazy from pinfold.syntax.flow import Boundary


class Checked(NamedTuple):
    path: str
    diagnostics: list[Diagnostic]
    program: Program | None = None  # if the script compiles


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Report every problem in each script, and run none of them."
    parser.epilog = "Exit status: 0 no problems; 2 some."
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument("--json", action="store_true", help="print one JSON object, for editors and programs")
    declare_host_names(parser)
    parser.set_defaults(command=check_scripts)


def declare_host_names(parser: argparse.ArgumentParser) -> None:
    meaning = "globals that the host will provide, with commas between"
    parser.add_argument("--host", metavar="NAMES", type=_names, action="extend", default=[], help=meaning)


def _names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if not all(name.isidentifier() for name in names):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of names")
    return names


def check_scripts(options: argparse.Namespace) -> int:
    results = [_check(path, options.host) for path in options.files]
    if options.json:
        print(_as_json(results))
    else:
        show([line for result in results for line in _lines(result)], sys.stdout)
    return Status.REFUSED if any(result.diagnostics for result in results) else Status.OK


def _check(path: str, provided: list[str]) -> Checked:
    try:
        source = read_script(path)
    except UsageError as error:
        return Checked(path, [Diagnostic("unreadable", str(error), path, 1, 1, "name a Python script", "", 1, 1)])
    found = diagnose(source, path, engine().image, Boundary(None, tuple(provided), is_open=True))
    program = None
    if all(diagnostic.severity == "warning" for diagnostic in found):
        try:
            program = compile(source, path, host=dict.fromkeys(provided))
        except CompileError as error:
            found += error.diagnostics
        except ValueError as error:  # One of the host's names cannot be a global.
            raise UsageError(str(error)) from None
    return Checked(path, sorted(found, key=lambda diagnostic: (diagnostic.line, diagnostic.column)), program)


def _lines(result: Checked) -> Iterator[Line]:
    count = len(result.diagnostics)
    yield from compile_report(result.diagnostics, count)
    yield Line(f"{printable(result.path)}: {count or 'no'} problem{'s' * (count != 1)}")


def _as_json(results: list[Checked]) -> str:
    diagnostics = [found._asdict() for result in results for found in result.diagnostics]
    for entry in diagnostics:
        del entry["source_line"]  # With many problems on one long line, the output would be quadratic.
    return json.dumps({"diagnostics": diagnostics}, indent=2)
