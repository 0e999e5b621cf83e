"""`pinfold run`."""

import argparse
import os
import sys
from functools import partial
from typing import Any
lazy import shlex
lazy from pathlib import Path

from pinfold.cli.exits import Status, UsageError, complain, tell, tell_lines
from pinfold.cli.limits import declare_limits, hint_at_limit, limits_in
from pinfold.cli.loading import load_llvm
from pinfold.cli.scripts import read_runnable
from pinfold.errors import BoundsError, CompileError, LimitExceeded, ScriptError
lazy from pinfold.cli.supervisor import Supervisor
lazy from pinfold.debug.lines import printable
lazy from pinfold.debug.report import compile_report, script_report
lazy from pinfold.host.platform import enlarge_main_stack
lazy from pinfold.host.program import Program, inference_mode
lazy from pinfold.host.sandbox import Pause, Sandbox
lazy from pinfold.isolation.launching import start_launcher

_EPILOG = """Options go before FILE, and each limit takes 'none'. Exit status: 0 success; 1 an uncaught exception;
2 bad usage, or a script refused before running; 3 a limit; or what the script gave sys.exit."""


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Compile a Python script to native code, and run it within limits."
    parser.usage = "%(prog)s [options] FILE [ARG ...]"
    parser.epilog = _EPILOG
    declare_limits(parser)
    meaning = "run the script in this process, or in a confined one of its own (default: inline)"
    parser.add_argument("--isolation", choices=("inline", "process"), default="inline", help=meaning)
    meaning = "open the debugger at a failure or a breakpoint() (default: auto, which does so on a terminal)"
    parser.add_argument("--debug", choices=("auto", "always", "never"), default="auto", help=meaning)
    parser.add_argument("--dump", metavar="PATH", help="save a failure here, for 'pinfold debug'")
    parser.add_argument(
        "--inference", choices=("on", "off", "checked"), help="type inference (default: $PINFOLD_INFERENCE, or on)"
    )
    # One list keeps the script's arguments exactly as they were given, even a `--`.
    parser.add_argument("argv", metavar="FILE [ARG ...]", nargs=argparse.REMAINDER, help="the script, and sys.argv")
    parser.set_defaults(command=run_script)


def run_script(options: argparse.Namespace) -> int:
    argv = options.argv[1:] if options.argv[:1] == ["--"] else options.argv
    if not argv:
        raise UsageError("name a script to run: pinfold run [options] FILE [ARG ...]")
    if options.dump is not None:
        _check_dump_path(Path(options.dump), argv[0])
    if options.isolation == "process":
        start_launcher()
    try:
        program = _compile(options, argv[0])
    except CompileError as error:
        tell_lines(compile_report(error.diagnostics))
        return Status.REFUSED
    enlarge_main_stack()
    is_attended = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if options.debug == "always" or (options.debug == "auto" and is_attended):
        return Supervisor(partial(_compile, options, argv[0]), partial(_run, options, argv)).run(program)
    return _run(options, argv, program, sys.stdin and sys.stdin.buffer, None)[0]


def _check_dump_path(path: Path, script: str) -> None:
    """A crash may be hard to repeat, so a dump that could not be written is refused before the script starts."""
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"cannot write a dump to {path}: name a file in a folder that exists")
    if path.exists() and os.path.exists(script) and path.samefile(script):
        raise UsageError(f"cannot write a dump to {path}: that is the script")


def _compile(options: argparse.Namespace, path: str) -> Program:
    script = read_runnable(path)  # Loading LLVM takes a while, so this comes first.
    load_llvm()
    try:
        inference = inference_mode(options.inference)
    except ValueError as error:
        raise UsageError(str(error)) from None
    return Program(script.source, script.name, (), inference, target=script.target)


def _run(
    options: argparse.Namespace, argv: list[str], program: Program, stdin: Any, on_breakpoint: Pause | None
) -> tuple[int, ScriptError | None]:
    """Gives the exit status and any failure, which it has reported."""
    limits = limits_in(options)
    streams = {"stdin": stdin, "stdout": sys.stdout and sys.stdout.buffer, "stderr": sys.stderr and sys.stderr.buffer}
    try:
        with Sandbox(program, limits=limits, argv=argv, clock=True, isolation=options.isolation, **streams) as box:
            if on_breakpoint or options.dump:
                box._attach_debugger(on_breakpoint)
            box.run(keep_value=False)
    except BoundsError as error:
        tell_lines(compile_report(error.diagnostics))
        return Status.REFUSED, None
    except ScriptError as error:
        if error.is_exit:
            return _exit_status(error), None
        tell_lines(script_report(error))
        if isinstance(error, LimitExceeded):
            hint_at_limit(error, limits)
        if options.dump:
            _dump(error, options.dump)
        return Status.LIMIT if isinstance(error, LimitExceeded) else Status.FAILED, error
    return Status.OK, None


def _dump(error: ScriptError, path: str) -> None:
    try:
        error.dump(path)
    except OSError as problem:
        complain(f"cannot write a dump to {path}: {problem.strerror}")
    else:
        complain(f"saved the failure; open it with: pinfold debug {shlex.quote(path)}")


def _exit_status(error: ScriptError) -> int:
    """As in CPython, a code that is not an int is a message."""
    if error.exit_code is None:
        return Status.OK
    if isinstance(error.exit_code, int):
        return error.exit_code & 0xFF

    tell(printable(error.message, keep="\n\t"))
    return Status.FAILED
