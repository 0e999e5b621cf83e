"""`pinfold map`."""

import argparse
import codecs
import os
import signal
import sys
from typing import Self

lazy import rich.progress
lazy from rich.console import Console

from pinfold.cli.exits import Status, UsageError, complain, tell, tell_lines
from pinfold.cli.limits import declare_limits, hint_at_limit, limits_in
from pinfold.cli.scripts import read_runnable
from pinfold.errors import CompileError, LimitExceeded, ScriptError, TableError
lazy from pinfold.debug.report import compile_report, script_report
lazy from pinfold.host.program import compile
lazy from pinfold.tables.extras import require
lazy from pinfold.tables.files.formats import Dialect
lazy from pinfold.tables.files.jobs import FileJob
lazy from pinfold.tables.mapping import RowErrors

_ERRORS_SHOWN = 5

_EPILOG = """A file's format goes by its name: .csv, .tsv, .parquet or .jsonl. Limits apply to each batch of rows,
and each takes 'none'. Rows count from 0, below the header. Exit status: 0 success; 1 a row has failed; 2 bad usage,
or a script or a table that was refused; 3 a limit."""


def _threads(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _delimiter(text: str) -> str:
    text = "\t" if text in ("tab", r"\t") else text
    if len(text) != 1 or not text.isascii() or text in '"\r\n':
        raise argparse.ArgumentTypeError(f"{text!r} is not one character, or 'tab'")
    return text


def _encoding(text: str) -> str:
    try:
        "".encode(text)
        return codecs.lookup(text).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a text encoding") from None


def declare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Call a script's function for each row of a file, and write the rows with its results."
    parser.usage = "%(prog)s FILE:FUNC DATA -o OUT [options]"
    parser.epilog = _EPILOG
    add = parser.add_argument
    add("function", metavar="FILE:FUNC", help="the script and its function, whose parameters name columns")
    add("data", metavar="DATA", help="the table to read")
    add("-o", dest="out", metavar="OUT", required=True, help="the table to write")
    add("--column", metavar="NAME", help="the name of the result's column (default: FUNC)")
    add("--on-error", choices=("raise", "null"), default="raise", help="what a row that fails does (default: raise)")
    add("--threads", metavar="COUNT", type=_threads, help="(default: all cores)")
    add("--delimiter", metavar="CHAR", type=_delimiter, help="of a CSV input (default: found from the file)")
    add("--decimal", metavar="CHAR", choices=(".", ","), help="the decimal point of a CSV input")
    add("--encoding", metavar="NAME", type=_encoding, default="utf-8", help="of the input (default: utf-8)")
    add("--text", metavar="COLUMN", action="append", default=[], help="a CSV column to read as text; may be repeated")
    add("--keep-formulas", action="store_true", help="put no ' before a CSV result that a spreadsheet would run")
    declare_limits(parser)
    parser.set_defaults(command=map_file)


class _Bar:
    """A progress bar, if standard error is a terminal."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        if sys.stderr and sys.stderr.isatty():
            require("rich")
            count = rich.progress.TextColumn("{task.completed:,.0f} rows")
            columns = [*rich.progress.Progress.get_default_columns(), count]
            console = Console(stderr=True)
            self._bar = rich.progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
            self._task = self._bar.add_task("", total=None)

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def begin(self, stage: str, rows: int | None) -> None:
        if self._bar:
            self._bar.reset(self._task, description=stage, total=rows)

    def advance(self, rows: int) -> None:
        if self._bar:
            self._bar.advance(self._task, rows)


def map_file(options: argparse.Namespace) -> int:
    path, _, function = options.function.rpartition(":")
    if not path or not function:
        raise UsageError(f"name the function after the script, as in {options.function.rstrip(':')}:score")
    script, limits = read_runnable(path), limits_in(options)
    if not os.path.isfile(options.data):
        reason = "it is read twice, so it must be a regular file" if os.path.exists(options.data) else "no such file"
        raise UsageError(f"cannot read {options.data}: {reason}")
    dialect = Dialect(options.delimiter, options.decimal, options.encoding, tuple(options.text), options.keep_formulas)
    errors = RowErrors(keep=_ERRORS_SHOWN)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the draft is removed
    try:
        require("pyarrow")
        program = compile(script.source, script.name, exports=[function], target=script.target)
        with _Bar() as bar:
            FileJob(program, function, options.column or function, dialect, bar).run(
                options.data,
                options.out,
                threads=options.threads,
                on_error=options.on_error,
                errors=errors,
                limits=limits,
                stdout=sys.stdout,
                stderr=sys.stderr,
            )
    except (TableError, ModuleNotFoundError) as error:
        raise UsageError(str(error)) from None
    except CompileError as error:
        tell_lines(compile_report(error.diagnostics))
        return Status.REFUSED
    except LimitExceeded as error:
        tell_lines(script_report(error))
        hint_at_limit(error, limits)
        return Status.LIMIT
    except ScriptError as error:
        tell_lines(script_report(error))
        if error.row is not None and options.on_error == "raise":
            tell("  hint: with --on-error null, a row that fails gives an empty result")
        return Status.FAILED
    finally:
        signal.signal(signal.SIGTERM, previous)
    if errors.count:
        complain(f"{errors.count:,} {'row' if errors.count == 1 else 'rows'} failed, and gave null:")
        tell("\n".join(f"  {error}" for error in errors.first) + "\n  ..." * (errors.count > len(errors.first)))
    return Status.OK
