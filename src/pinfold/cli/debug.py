"""`pinfold debug`."""

import argparse
import sys

from pinfold.cli.exits import Status, UsageError
from pinfold.errors import LoadError
lazy from pinfold.debug.dumps import load_dump
lazy from pinfold.debug.report import script_report
lazy from pinfold.debug.session import Request, Scene, Session
lazy from pinfold.debug.terminal import command_reader, show
lazy from pinfold.host.platform import enlarge_main_stack


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Show a saved failure, and take the debugger's commands from a terminal or a pipe."
    parser.add_argument("dump", metavar="DUMP", help="a file from 'pinfold run --dump' or ScriptError.dump")
    parser.set_defaults(command=debug_dump)


def debug_dump(options: argparse.Namespace) -> int:
    try:
        error = load_dump(options.dump)
    except LoadError as problem:
        raise UsageError(str(problem)) from None
    except OSError as problem:
        raise UsageError(f"cannot read {options.dump}: {problem.strerror}") from None
    enlarge_main_stack()
    show(script_report(error), sys.stdout)
    session = Session(Scene.of(error))
    read = command_reader(session.completions)
    while session.converse(read) is not Request.QUIT:
        session.complain("a dump lacks the script's input; to run it again, use pinfold run --debug always FILE")
    return Status.OK
