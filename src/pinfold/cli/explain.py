"""`pinfold explain`."""

import argparse
import sys

from pinfold.cli.check import declare_host_names
from pinfold.cli.exits import Status, tell_lines
from pinfold.cli.scripts import read_script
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
lazy from pinfold.syntax.flow import Boundary


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Show a script with its inferred types, and why any operation in a loop stays dynamic."
    parser.add_argument("file", metavar="FILE")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--ir", action="store_true", help="print pinfold's IR instead")
    form.add_argument("--llvm", action="store_true", help="print the LLVM assembly instead, before LLVM optimises it")
    declare_host_names(parser)
    parser.set_defaults(command=explain_script)


def explain_script(options: argparse.Namespace) -> int:
    source = read_script(options.file)
    try:
        lowered = _lower(source, options.file, tuple(options.host))
    except CompileError as error:
        tell_lines(compile_report(error.diagnostics))
        return Status.REFUSED
    if options.ir or options.llvm:
        runtime = engine().image.interface
        ready = (done for function in lowered.functions for done in run_passes(function, runtime))
        texts = (function_fragment(function).text if options.llvm else format_function(function) for function in ready)
        show([Line(printable("\n\n".join(texts), keep="\n"))], sys.stdout)
    else:
        show(Listing(source, lowered).lines(), sys.stdout)
    return Status.OK


def _lower(source: str, name: str, provided: tuple[str, ...]) -> LoweredUnit:
    """As `pinfold run` would. But a public function that nothing calls must be there for a host, so it is exported."""
    unit, _, lowered = lower_source(source, engine().image, name=name, boundary=Boundary((), provided))
    called = {spec.flow.qualified_name for spec in lowered.bodies}
    uncalled = {flow.qualified_name for flow in unit.functions} - called
    if exports := tuple(name for name in unit.global_names if name in uncalled and not name.startswith("_")):
        *_, lowered = lower_source(source, engine().image, name=name, boundary=Boundary(exports, provided))
    return lowered
