"""The `pinfold` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence

import pinfold
from pinfold.cli import run
from pinfold.cli.exits import Status, UsageError, complain


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pinfold", description="Run untrusted Python at native speed, within limits.")
    parser.add_argument("--version", action="version", version=f"pinfold {pinfold.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    run.declare(commands.add_parser("run", help="run a script", allow_abbrev=False))
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    try:
        options = _parser().parse_args(arguments)
        return int(options.command(options))
    except UsageError as error:
        complain(str(error))
        return Status.REFUSED
    except KeyboardInterrupt:
        complain("interrupted")
        return Status.INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        return Status.PIPE_CLOSED
    except OSError as error:
        _abandon_output()
        complain(error.strerror or str(error))
        return Status.FAILED
    except Exception as error:
        if os.environ.get("PINFOLD_TRACEBACK"):
            raise
        complain(f"internal error: {type(error).__name__}: {error}")
        complain("this is a bug in pinfold; set PINFOLD_TRACEBACK=1 for the details to report")
        return Status.BUG


def _abandon_output() -> None:
    """Python flushes standard output as it exits, which would fail again."""
    if sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
