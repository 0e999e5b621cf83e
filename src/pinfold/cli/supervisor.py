"""Running a script under the debugger, as often as its user asks."""

import io
import sys
from collections.abc import Callable
from functools import cached_property
from typing import IO, Any, override
lazy from tempfile import SpooledTemporaryFile

from pinfold.cli.exits import Status, UsageError
from pinfold.errors import CompileError, Frame, ScriptError
lazy from pinfold.debug.lines import Line, Role
lazy from pinfold.debug.report import compile_report
lazy from pinfold.debug.session import Request, Scene, Session
lazy from pinfold.debug.terminal import command_reader, show
lazy from pinfold.host.program import Program
lazy from pinfold.host.sandbox import Pause

_MOST_KEPT_IN_MEMORY = 16 << 20


class _Recording(io.RawIOBase):
    """Standard input, kept for the next run. It is taken a line at a time, as commands may follow on the same pipe."""

    def __init__(self) -> None:
        self.is_used = False
        self._has_ended = False

    @cached_property
    def _tape(self) -> IO[bytes]:
        return SpooledTemporaryFile(_MOST_KEPT_IN_MEMORY)

    def rewind(self) -> None:
        if self.is_used:
            self._tape.seek(0)

    @override
    def read(self, size: int = -1) -> bytes:
        self.is_used = True
        data = self._tape.read(size)
        if not (data or self._has_ended):
            data = sys.stdin.buffer.readline(size) if sys.stdin else b""
            self._tape.write(data)
            self._has_ended = not data
        return data


class _Abandoned(Exception):
    """Ends a run from one of its breakpoints."""


class Supervisor:
    """`recompile` reads the file again. `run` gives an exit status, and any failure, which it has reported."""

    def __init__(
        self, recompile: Callable[[], Program], run: Callable[[Program, Any, Pause], tuple[int, ScriptError | None]]
    ) -> None:
        self._recompile = recompile
        self._run = run
        self._input = _Recording()
        self._program: Program
        self._session: Session
        self._wants_another_run = False

    def run(self, program: Program) -> int:
        """Gives the exit status of the last run."""
        self._program = program
        while True:
            is_rerun, self._wants_another_run = self._wants_another_run, False
            self._input.rewind()
            try:
                status, error = self._run(self._program, self._input, self._pause)
            except _Abandoned:
                status = Status.FAILED
            else:
                if error:
                    self._converse(Scene.of(error), "This is the debugger; help lists its commands." * (not is_rerun))
                elif is_rerun:
                    self._converse(Scene(self._program.source, (), {}), f"The script ended with status {status:d}.")
            if not self._wants_another_run:
                return status

    def _pause(self, frames: tuple[Frame, ...], globals_: dict[str, Any]) -> None:
        if self._converse(Scene(self._program.source, frames, globals_), "At a breakpoint.") is not Request.CONTINUE:
            raise _Abandoned

    @cached_property
    def _read_command(self) -> Callable[[], str]:
        return command_reader(lambda before: self._session.completions(before), self._input.is_used)

    def _converse(self, scene: Scene, greeting: str) -> Request:
        session = self._session = Session(scene)
        is_paused = scene.frames and not scene.error
        show([*[Line(greeting, Role.ASIDE)] * bool(greeting), *(session.here() if is_paused else ())], sys.stdout)
        while (request := session.converse(self._read_command)) is Request.RELOAD:
            try:
                self._program = self._recompile()
                break
            except CompileError as error:
                show(compile_report(error.diagnostics), sys.stdout)
            except UsageError as error:
                session.complain(str(error))
        self._wants_another_run = request in (Request.RESTART, Request.RELOAD)
        return request
