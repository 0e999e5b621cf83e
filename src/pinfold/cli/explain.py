"""`pinfold explain`."""

import argparse
import sys
from functools import partial

from pinfold.cli.exits import Status, tell_lines
from pinfold.cli.scripts import read_script
from pinfold.cli.setting import Setting, declare_setting, with_option_hints
from pinfold.errors import CompileError
lazy from pinfold.codegen.functions import function_fragment
lazy from pinfold.debug.explaining.listing import Listing
lazy from pinfold.debug.lines import Line, printable
lazy from pinfold.debug.report import compile_report
lazy from pinfold.debug.terminal import show
lazy from pinfold.driver import lower_source
lazy from pinfold.host.engine import engine
lazy from pinfold.ir.printer import format_function
lazy from pinfold.lower.functions import LoweredUnit
lazy from pinfold.passes import run_passes


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Show a script with its inferred types, and why any operation in a loop stays dynamic."
    parser.add_argument("file", metavar="FILE")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--ir", action="store_true", help="print pinfold's IR instead")
    form.add_argument("--llvm", action="store_true", help="print the LLVM assembly instead, before LLVM optimises it")
    declare_setting(parser)
    parser.set_defaults(command=explain_script)


def explain_script(options: argparse.Namespace) -> int:
    script = read_script(options.file)
    try:
        lowered = _lower(Setting.of(script, options))
    except CompileError as error:
        tell_lines(compile_report(with_option_hints(error.diagnostics)))
        return Status.REFUSED
    if options.ir or options.llvm:
        runtime = engine().image.interface
        ready = (done for function in lowered.functions for done in run_passes(function, runtime))
        texts = (function_fragment(function).text if options.llvm else format_function(function) for function in ready)
        show([Line(printable("\n\n".join(texts), keep="\n"))], sys.stdout)
    else:
        show(Listing(script.source, lowered).lines(), sys.stdout)
    return Status.OK


def _lower(setting: Setting) -> LoweredUnit:
    """As `pinfold run` would. But a public function that nothing calls must be there for a host, so it is exported."""
    lower = partial(lower_source, setting.script.source, engine().image, name=setting.script.name)
    unit, _, lowered = lower(boundary=setting.boundary(()))
    called = {spec.flow.qualified_name for spec in lowered.bodies}
    proven = {frame.name for frame in lowered.proof.frames} if lowered.proof else set()
    uncalled = {flow.qualified_name for flow in unit.functions} - called - proven
    if exports := tuple(name for name in unit.global_names if name in uncalled and not name.startswith("_")):
        *_, lowered = lower(boundary=setting.boundary(exports))
    return lowered
