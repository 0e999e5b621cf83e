"""One instance of a script, running batches. `runtime/arrow_batches.py` is the other side."""

import ctypes
import io
from contextlib import suppress
from itertools import batched
from typing import Any

from pinfold.errors import Frame, ScriptError
from pinfold.host.engine import engine
from pinfold.host.limits import Limits
from pinfold.host.sandbox import Sandbox
from pinfold.host.structs import Struct
from pinfold.tables.batches import Batch
from pinfold.tables.builders import Builder
from pinfold.tables.loops import ENTRY
from pinfold.tables.shapes import Misfit, Shape, widened
from pinfold.values.columns import ColumnKind
lazy from pinfold.host.program import Program


class Job:
    """One run of one batch, and what came of it."""

    def __init__(self, batch: Batch, shape: Shape, reports: int, room: Any = None) -> None:
        """The first `reports` rows that fail are described in `errors`. Numbers are written in the chunk's room."""
        self.batch, self.shape, self.reports = batch, shape, reports
        self.pieces: list[Any] = []  # the results; there is a new piece wherever the shape has widened
        self.errors: list[ScriptError] = []
        self.fatal: ScriptError | None = None  # what has ended the batch early
        self.stdout = self.stderr = ""
        self._room = batch.chunk.room if room is None else room
        layout = engine().image.layouts["Job"]
        self._memory = ctypes.create_string_buffer(layout.size)
        self.fields = fields = Struct(layout, ctypes.addressof(self._memory))
        fields["table"], fields["row"], fields["end"] = batch.chunk.address, batch.start, batch.end
        self.charged = 0

    def open_piece(self) -> None:
        row = self.fields["first"] = self.fields["row"]
        self._builder = Builder(self.shape, self._room.slice(8 * row))
        self.fields["results"] = self._builder.column.address

    def close_piece(self) -> None:
        self.charged += self._builder.charged
        if len(piece := self._builder.finish(self.fields["row"] - self.fields["first"])):
            self.pieces.append(piece)

    def widen(self, misfit: tuple[Any, ...]) -> str | None:
        """Native code calls this with what a value needs. It gives the reason if no column would do."""
        shape, paths = self.shape, dict(self._builder.paths())
        try:
            for address, kind, whole, scale, name in batched(misfit, 5, strict=True):
                value = Shape(ColumnKind(kind), False, whole, scale, names=() if name is None else (name,))
                shape = widened(shape, paths[address], value)
        except Misfit as reason:
            return str(reason)
        self.shape = shape
        self.close_piece()
        self.open_piece()
        return None


class Worker:
    def __init__(self, program: Program, function: str, limits: Limits | None, skips_failures: bool) -> None:
        """Runs the module body."""
        self._function, self._skips_failures = function, skips_failures
        self._stdout, self._stderr = io.StringIO(), io.StringIO()
        self._box = Sandbox(program, limits=limits, stdout=self._stdout, stderr=self._stderr)
        self._context = self._box._context
        self.cancel, self.close = self._box.cancel, self._box.close
        self._box.run(keep_value=False)
        self._rows = self._box.function(ENTRY)

    def fingerprint(self) -> int:
        """It is the same as before only if the script's state is."""
        return self._context.call("fingerprint")

    def take_output(self) -> tuple[str, str]:
        texts = self._stdout.getvalue(), self._stderr.getvalue()
        for stream in (self._stdout, self._stderr):
            stream.seek(0)
            stream.truncate()
        return texts

    def run(self, job: Job) -> None:
        job.batch.chunk.validate(job.batch.start, job.batch.end)
        widen = job.widen
        job.fields["widen"] = id(widen)
        job.open_piece()
        try:
            self._run_to_end(job)
        finally:
            job.close_piece()
            self._context["committed"] -= job.charged
        job.stdout, job.stderr = self.take_output()

    def _run_to_end(self, job: Job) -> None:
        """Each failure that is reported ends a call. The next call has what that one left of the limits."""
        context, fields = self._context, job.fields
        allowed = {name: context[name] for name in ("fuel_per_call", "time_per_call", "output_per_call")}
        while not job.fatal:
            fields["reports_failures"] = len(job.errors) < job.reports
            try:
                self._rows(fields.address)
                break
            except ScriptError as error:
                was_skipped = fields["reports_failures"] and fields["failures"] > len(job.errors)
                self._locate(error.with_traceback(None), job.batch, fields["row"] - was_skipped)
                if was_skipped and self._skips_failures:
                    job.errors.append(error)
                else:
                    job.fatal = error
            context["fuel_per_call"] -= context["fuel_used"]
            context["time_per_call"] -= min(context["time_used"], context["time_per_call"])
            context["output_per_call"] = context["output_left"]
        if job.errors or job.fatal:
            for name, limit in allowed.items():
                context[name] = limit

    def _locate(self, error: ScriptError, batch: Batch, row: int) -> None:
        """Number the row, and show the frames as the script's text has them."""
        error.row = batch.chunk.first_row + min(row, batch.end - 1)
        frames = [_with_row(frame) for frame in error.frames if frame.function != ENTRY]
        if error.frames and not frames:  # The function has returned, or has yet to be called.
            values = {}
            with suppress(ValueError, OverflowError, LookupError):
                (values,) = batch.chunk.columns.slice(row, 1).to_pylist()
            frames = [error.frames[0]._replace(function=self._function, locals=values)]
        error.frames = tuple(frames)
        error.globals = {name: value for name, value in error.globals.items() if not name.startswith("<")}


def _with_row(frame: Frame) -> Frame:
    """Gathers the locals that a row was scattered into, such as `row.price`."""
    values: dict[str, Any] = {}
    for name, value in frame.locals.items():
        row, dot, column = name.partition(".")
        if row and dot:
            values.setdefault(row, {})[column] = value
        else:
            values[name] = value
    return frame._replace(locals=values)
