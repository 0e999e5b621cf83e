"""`pinfold build`."""

import argparse
import os

from pinfold.cli.check import check
from pinfold.cli.exits import Status, UsageError, tell_lines
from pinfold.cli.scripts import read_script
from pinfold.cli.setting import Setting, declare_setting
lazy from pinfold.debug.report import compile_report


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Check a script, and save it as a module for pinfold.load and the other commands."
    parser.epilog = "Exit status: 0 success; 2 bad usage, or a script that was refused."
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("-o", dest="out", metavar="OUT", required=True, help="the .pfm file to write")
    declare_setting(parser)
    parser.set_defaults(command=build_module)


def build_module(options: argparse.Namespace) -> int:
    script, out = read_script(options.file), options.out
    if os.path.exists(out) and os.path.samefile(out, options.file):
        raise UsageError(f"cannot write {out}: that is the input")
    diagnostics, program = check(Setting.of(script, options))
    tell_lines(compile_report(diagnostics))
    if not program:
        return Status.REFUSED
    try:
        program.save(out)
    except OSError as error:
        raise UsageError(f"cannot write {out}: {error.strerror}") from None
    return Status.OK
