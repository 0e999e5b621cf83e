"""The exceptions that pinfold raises in the host."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

lazy from pinfold.debug.dumps import write_dump
lazy from pinfold.debug.lines import plain_text
lazy from pinfold.debug.report import compile_report, script_report, summary
lazy from pinfold.host.limits import Usage


class Error(Exception):
    """The base of all of pinfold's errors."""


class Diagnostic(NamedTuple):
    """One problem with a script. Lines and columns count from 1, and the span ends just before `end_column`."""

    code: str
    message: str
    file: str
    line: int
    column: int
    hint: str
    source_line: str = ""
    end_line: int = 0
    end_column: int = 0
    severity: str = "error"  # or "warning", for what `pinfold check` reports of a script that would still start

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


class CompileError(Error):
    """The script has bad syntax, or needs something that pinfold does not offer. None of it has run."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    def report(self) -> str:
        """Each problem with its source line, a caret, and what to do."""

        return plain_text(compile_report(self.diagnostics))


class BoundsError(CompileError):
    """A `@bounded` function cannot be proven, or its bound is above an instance's limits."""


class Frame(NamedTuple):
    """A call that an error ended. Each local is a copy of its value, `UNINIT` or `COLLECTED`."""

    function: str
    line: int
    locals: dict[str, Any]
    file: str = ""
    column: int = 1
    end_column: int = 1  # just past the failing expression, on `end_line`
    source_line: str = ""
    end_line: int = 0
    parts: Mapping[str, Any] = frozendict()  # in the innermost frame, the values in the failing expression, by text


class Cause(NamedTuple):
    """An earlier exception that led to a later one."""

    type_name: str
    message: str
    is_direct: bool  # it was named by `raise ... from`, rather than being handled at the time
    frames: tuple[Frame, ...] = ()


class ScriptError(Error):
    """A script ended with an uncaught exception. `str(error)` shows none of its locals."""

    frames: tuple[Frame, ...] = ()  # outermost first
    frames_omitted: int = 0  # how many calls outside these were too deep to record
    causes: tuple[Cause, ...] = ()  # the nearest first
    notes: tuple[str, ...] = ()  # from `add_note`, and a line for each member of an exception group
    source: str = ""  # the whole script
    globals: Mapping[str, Any] = frozendict()
    exit_code: object = None  # for `SystemExit`, what `sys.exit` was given
    is_exit: bool = False
    usage: Usage | None = None
    row: int | None = None  # for `Program.map`, the row that failed, counting from 0
    stdout: str = ""  # what `pinfold.run` had captured by then
    stderr: str = ""

    def __init__(self, type_name: str, message: str) -> None:
        super().__init__(type_name, message)
        self.type_name = type_name
        self.message = message

    def __str__(self) -> str:

        return summary(self)

    def report(self) -> str:
        """A traceback, with each frame's locals and the values of the failing expression's parts."""
        return plain_text(script_report(self))

    def dump(self, path: str | PathLike[str]) -> None:
        """Save all this for `pinfold debug`, in a file that only its owner can read."""
        write_dump(self, path)


class LimitExceeded(ScriptError):
    """A script was stopped.

    `limit` is "timeout", "memory", "fuel", "output", "stack", "host_calls" or "cancelled".
    """

    def __init__(self, limit: str, message: str) -> None:
        super().__init__("LimitExceeded", message)
        self.args = limit, message
        self.limit = limit


class StaleError(Error):
    """A generator or a reference has been used after its instance was reset, or a handle after its arena was."""


class ArenaFull(Error, MemoryError):
    """An arena has no room for a value."""


class SwapError(Error):
    """A stream cannot take on the new code. It goes on with the old."""


class WorkerCrashed(Error):
    """An instance's worker process has died, hung or misbehaved. `Sandbox.reset` starts a new one."""


class LoadError(Error):
    """A file is damaged, is of another kind, or comes from a version of pinfold that this one cannot read."""


class TableError(Error, ValueError):
    """A table is malformed, or does not have the columns that a function needs."""
