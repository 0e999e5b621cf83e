"""`Program.map`: bind the columns, compile the loop with the script, run the batches, and join their results."""

import os
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TextIO, TypedDict, Unpack

lazy import pyarrow as pa

from pinfold.errors import ScriptError
from pinfold.host.limits import Limits
from pinfold.tables.batches import batches_of, reader_of
from pinfold.tables.binding import bind
from pinfold.tables.extras import require
from pinfold.tables.joining import gathered, joined
from pinfold.tables.loops import ENTRY, row_loop
from pinfold.tables.scheduling import Scheduler
from pinfold.tables.signatures import Signature, signature_of
from pinfold.tables.workers import Worker
lazy from pinfold.host.program import Program


@dataclass
class RowErrors:
    """Collects the failures of `Program.map`: the `count` of them all, and the `first` ones, up to `keep`."""

    keep: int = 10
    count: int = 0
    first: list[ScriptError] = field(default_factory=list)


class MapOptions(TypedDict, total=False):
    """See `Program.map`."""

    threads: int | None
    on_error: Literal["raise", "null"]
    errors: RowErrors | None
    limits: Limits | None
    stdout: TextIO | None
    stderr: TextIO | None


def exported_signature(program: Program, name: str) -> Signature:
    program.check_export(name)
    return signature_of(program.source, name)


class Mapping:
    """A function, compiled for the columns of a schema. `shape` is that of its results so far."""

    def __init__(
        self,
        program: Program,
        name: str,
        schema: Any,
        *,
        threads: int | None = None,
        on_error: Literal["raise", "null"] = "raise",
        errors: RowErrors | None = None,
        limits: Limits | None = None,
        stdout: TextIO | None = None,
        stderr: TextIO | None = None,
    ) -> None:
        if on_error not in ("raise", "null"):
            raise ValueError(f"on_error must be 'raise' or 'null', not {on_error!r}")
        if isinstance(threads, bool) or not isinstance(threads, int | None):
            raise TypeError(f"threads must be an int, not {threads!r}")
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be one or more, not {threads}")
        if not isinstance(errors, RowErrors | None):
            raise TypeError(f"errors must be a pinfold.RowErrors, not {type(errors).__name__}")
        signature = exported_signature(program, name)
        binding = bind(signature, schema.names)
        self._columns = [schema.get_field_index(column) for column in binding.columns]
        self._schema = pa.schema(map(schema.field, self._columns))
        variant = program.with_row_loop(row_loop(signature, binding, self._schema), ENTRY)
        self._skips_failures = on_error == "null"
        self._new_worker = partial(Worker, variant, name, limits, self._skips_failures)
        # No instance could tell that these make it differ from another.
        is_unrepeatable = signature.draws_randomly or not signature.words.isdisjoint(_host_functions(program))
        self._threads = 1 if is_unrepeatable else threads or os.process_cpu_count() or 1
        self._errors, self._streams = errors or RowErrors(keep=0), (stdout, stderr)
        self.shape = signature.result
        self.rows_known = 0  # those of the record batches that have been started

    def pieces(self, parts: Iterable[Any]) -> Generator[Any]:
        """The results for some record batches, as arrays that never span two. A later one may have a wider type."""
        errors, first = self._errors, self._new_worker()
        self._show(*first.take_output())
        batches = batches_of((part.select(self._columns) for part in parts), self._schema)
        scheduler = Scheduler(first, self._new_worker, self._threads)
        with closing(scheduler.jobs(batches, self.shape, self._reports_wanted)) as jobs:
            for job in jobs:
                self._show(job.stdout, job.stderr)
                if job.fatal:
                    raise job.fatal
                errors.count += job.fields["failures"]
                errors.first += job.errors[: self._reports_wanted()]
                self.shape, self.rows_known = job.shape, job.batch.chunk.first_row + len(job.batch.chunk.columns)
                yield from job.pieces

    def _reports_wanted(self) -> int:
        return max(self._errors.keep - len(self._errors.first), 0) if self._skips_failures else 1

    def _show(self, *texts: str) -> None:
        for stream, text in zip(self._streams, texts, strict=True):
            if stream and text:
                stream.write(text)


def _host_functions(program: Program) -> list[str]:
    return [name for name, *_ in program.provisions.declarations]


def map_table(program: Program, name: str, table: object, **options: Unpack[MapOptions]) -> Any:
    require("pyarrow")
    reader = reader_of(table)
    mapping = Mapping(program, name, reader.schema, **options)
    rows = len(table) if isinstance(table, pa.Table) else 0
    with closing(mapping.pieces(reader)) as results:
        pieces = list(gathered(results, lambda: max(rows, mapping.rows_known)))
    return joined(pieces, mapping.shape)
