"""The `pinfold` command."""

import argparse
import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import pinfold
from pinfold.cli.exits import Status, UsageError, complain
from pinfold.cli.loading import hide_pandas
lazy from pinfold.errors import WorkerCrashed

_OBJECTS_PER_COLLECTION = 200_000

# Each command's module in this package, and its summary.
_COMMANDS = {
    "run": ("run", "run a script"),
    "check": ("check", "report all the problems in scripts"),
    "explain": ("explain", "show a script's inferred types"),
    "debug": ("debug", "open a saved crash in the debugger"),
    "map": ("mapping", "run a function over a table's rows"),
    "build": ("build", "save a script as a .pfm module"),
}


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    """Only a command that the arguments may name is imported."""
    parser = argparse.ArgumentParser(prog="pinfold", description="Run untrusted Python at native speed, within limits.")
    parser.add_argument("--version", action="version", version=f"pinfold {pinfold.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if name in arguments:
            import_module(f"{__name__}.{module}").declare(command)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        options = _parser(arguments).parse_args(arguments)
        return int(options.command(options))
    except UsageError as error:
        complain(str(error))
        return Status.REFUSED
    except WorkerCrashed as error:
        complain(str(error).partition(";")[0])
        return Status.BUG
    except KeyboardInterrupt:
        complain("interrupted")
        return Status.INTERRUPTED
    except BrokenPipeError:
        return Status.PIPE_CLOSED
    except OSError as error:
        complain(error.strerror or str(error))
        return Status.FAILED
    except Exception as error:
        if os.environ.get("PINFOLD_TRACEBACK"):
            raise
        complain(f"internal error: {type(error).__name__}: {error}")
        complain("this is a bug in pinfold; set PINFOLD_TRACEBACK=1 for the details to report")
        return Status.BUG


def run_process() -> NoReturn:
    """The whole life of a `pinfold` process.

    Starting makes many objects and hardly any garbage, and ending has nothing to save. CPython's collector and its
    shutdown would add a fifth to a short run, so the one is made rare and the other is skipped.
    """
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A script's text may not fit the terminal's encoding.
    hide_pandas()
    status = main()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            if stream:
                stream.flush()
    os._exit(status)
