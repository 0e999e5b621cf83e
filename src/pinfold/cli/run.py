"""`pinfold run`."""

import argparse
import sys

from pinfold.cli.exits import Status, UsageError, tell
from pinfold.cli.limits import declare_limits, hint_at_limit, limits_in
from pinfold.cli.scripts import read_script
from pinfold.errors import CompileError, LimitExceeded, ScriptError
lazy from pinfold.debug.lines import printable
lazy from pinfold.host.platform import enlarge_main_stack
lazy from pinfold.host.program import Program, inference_mode
lazy from pinfold.host.sandbox import Sandbox

_EPILOG = """Options go before FILE, and each limit takes 'none'. Exit status: 0 success; 1 an uncaught exception;
2 bad usage, or a script refused before running; 3 a limit; or what the script gave sys.exit."""


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Compile a Python script to native code, and run it within limits."
    parser.usage = "%(prog)s [options] FILE [ARG ...]"
    parser.epilog = _EPILOG
    declare_limits(parser)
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
    source = read_script(argv[0])

    # Loading LLVM takes a while, so it waits until the command is known to need it.

    try:
        inference = inference_mode(options.inference)
    except ValueError as error:
        raise UsageError(str(error)) from None
    enlarge_main_stack()
    limits = limits_in(options)
    stdin, stdout, stderr = (stream.buffer if stream else None for stream in (sys.stdin, sys.stdout, sys.stderr))
    try:
        program = Program(source, argv[0], (), inference)
        with Sandbox(program, limits=limits, stdin=stdin, stdout=stdout, stderr=stderr, argv=argv, clock=True) as box:
            box.run(keep_value=False)
    except CompileError as error:
        tell(error.report())
        return Status.REFUSED
    except LimitExceeded as error:
        tell(error.report())
        hint_at_limit(error, limits)
        return Status.LIMIT
    except ScriptError as error:
        if error.is_exit:
            return _exit_status(error)
        tell(error.report())
        return Status.FAILED
    return Status.OK


def _exit_status(error: ScriptError) -> int:
    """As in CPython, a code that is not an int is a message."""
    if error.exit_code is None:
        return Status.OK
    if isinstance(error.exit_code, int):
        return error.exit_code & 0xFF

    tell(printable(error.message, keep="\n\t"))
    return Status.FAILED
