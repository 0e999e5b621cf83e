"""Maps a function over a file, a part at a time, into another that appears whole or not at all."""

import os
import secrets
import shutil
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Protocol, Unpack

lazy import pyarrow as pa

from pinfold.errors import TableError
from pinfold.tables.binding import bind
from pinfold.tables.files import csv_files, json_files, parquet_files
from pinfold.tables.files.formats import Dialect, Needs, Part, Sink, Source
from pinfold.tables.joining import joined
from pinfold.tables.mapping import MapOptions, Mapping, RowErrors, exported_signature
from pinfold.tables.shapes import arrow_type
lazy from pinfold.host.program import Program

type Format = tuple[Callable[..., Source], Callable[..., Sink]]

_FORMATS: dict[str, Format] = {
    ".csv": (csv_files.Source, csv_files.Sink),
    ".tsv": (csv_files.Source, partial(csv_files.Sink, delimiter="\t")),
    **dict.fromkeys((".jsonl", ".ndjson"), (json_files.Source, json_files.Sink)),
    **dict.fromkeys((".parquet", ".pq"), (parquet_files.Source, parquet_files.Sink)),
}


class Progress(Protocol):
    def begin(self, stage: str, rows: int | None) -> None: ...

    def advance(self, rows: int) -> None: ...


def format_of(path: str) -> Format:
    try:
        return _FORMATS[Path(path).suffix.lower()]
    except KeyError:
        raise TableError(f"cannot tell the format of {path}; its name must end in {', '.join(_FORMATS)}") from None


class FileJob:
    """`column` names the result, unless that is a struct, whose fields become columns."""

    def __init__(self, program: Program, function: str, column: str, dialect: Dialect, progress: Progress) -> None:
        self._program, self._function, self._column = program, function, column
        self._dialect, self._progress = dialect, progress

    def run(self, data: str, output: str, **options: Unpack[MapOptions]) -> None:
        """A file's types are fixed by its first rows. If a later result widens them, all is mapped a second time."""
        (open_source, _), (same_source, open_sink) = format_of(data), format_of(output)
        with _replacing(output) as draft, _blamed_on(data):
            source, inputs, kept = self._survey(data, open_source, open_source is same_source)
            mapping = Mapping(self._program, self._function, inputs, **options)
            while not self._write(mapping, source, kept, partial(open_sink, draft, kept, dialect=self._dialect)):
                shape, quiet = mapping.shape, options | {"stdout": None, "stderr": None}
                errors = options.get("errors") or RowErrors()
                errors.count, errors.first = 0, []
                mapping = Mapping(self._program, self._function, inputs, **quiet)
                mapping.shape = shape

    def _survey(self, data: str, open_source: Callable[..., Source], is_copied: bool) -> tuple[Source, Any, Any]:
        self._progress.begin("reading", None)
        signature = exported_signature(self._program, self._function)
        declared = {parameter.name: parameter.declared for parameter in signature.parameters}
        source = open_source(data, self._dialect, {*declared, *signature.row_use.columns})
        for name in self._dialect.text_columns:
            if name not in source.names:
                raise TableError(f"it has no column {name!r} to read as text")
        needed = {name: declared.get(name) for name in bind(signature, source.names).columns}
        named = frozenset(name for name in needed if name in self._program.source)
        return source, *source.survey(Needs(needed, named, is_copied, self._progress.advance))

    def _write(self, mapping: Mapping, source: Source, kept: Any, open_sink: Callable[[Any], Sink]) -> bool:
        """False if the results' type has changed on the way. Then `mapping.shape` has the final one."""
        self._progress.begin("mapping", source.rows)
        with ExitStack() as stack:
            sink = written = None
            for part, results in stack.enter_context(closing(_with_results(mapping, source))):
                columns = self._columns(results, kept.names)
                if sink is None:
                    sink, written = stack.enter_context(closing(open_sink(columns.schema))), results.type
                if results.type == written:
                    sink.write(part, columns)
                self._progress.advance(len(results))
            if sink is None:
                open_sink(self._columns(joined([], mapping.shape), kept.names).schema).close()
            return written is None or written == arrow_type(mapping.shape)

    def _columns(self, results: Any, taken: list[str]) -> Any:
        """The input's columns are all kept, so a result with the name of one gives way."""
        is_struct = pa.types.is_struct(results.type) and results.type.num_fields
        wanted, names = results.type.names if is_struct else [self._column], list[str]()
        for name in wanted:
            others = {*taken, *names, *(other for other in wanted if other != name)}
            while name in others:
                name = f"{self._column}_{name if is_struct else 'result'}" if name in wanted else f"{name}_"
            names.append(name)
        return pa.record_batch(results.flatten() if is_struct else [results], names)


def _with_results(mapping: Mapping, source: Source) -> Generator[tuple[Part, Any]]:
    waiting: deque[Part] = deque()

    def inputs() -> Iterator[Any]:
        for part in source.parts():
            if len(part.inputs):
                waiting.append(part)
                yield part.inputs

    pieces = []
    with closing(mapping.pieces(inputs())) as results:
        for piece in results:
            pieces.append(piece)
            if sum(map(len, pieces)) == len(waiting[0].inputs):
                yield waiting.popleft(), joined(pieces, mapping.shape)
                pieces = []


@contextmanager
def _blamed_on(data: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        hint = "save it as UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16"
        raise TableError(f"{data}: cannot decode it ({error}); {hint}") from None
    except (TableError, pa.ArrowException) as error:
        raise TableError(f"{data}: {error}") from None


@contextmanager
def _replacing(output: str) -> Iterator[str]:
    """The name of a draft beside the output, which takes its place if all goes well."""
    target = Path(output).resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not target.is_file():
            raise TableError(f"cannot write {output}: it is not a regular file")
        draft.touch(exist_ok=False)
    except OSError as error:
        raise TableError(f"cannot write {output}: {error.strerror}") from None
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield str(draft)
        with open(draft, "rb") as file:
            os.fsync(file)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
