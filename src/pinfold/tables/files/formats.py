"""What the module of each format provides."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol


class Dialect(NamedTuple):
    """What the user has said about text files. None leaves the choice to the file."""

    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"
    text_columns: tuple[str, ...] = ()
    keeps_formulas: bool = False


class Needs(NamedTuple):
    """What a source must know before it settles the types of its columns."""

    declared: dict[str, str | None]  # for each column that the function reads, the class that it is annotated with
    named: frozenset[str]  # those of them that the script spells out
    is_copied: bool  # the output has the same format, so the other columns need no types
    advance: Callable[[int], None]  # is told of each further count of rows that has been looked through


class Part(NamedTuple):
    """Some rows: the columns that the function reads, and those that pass through, as record batches."""

    inputs: Any
    kept: Any
    lines: list[str] | None = None  # stands for `kept`, where the output can reuse the input's text


class Source(Protocol):
    names: list[str]
    rows: int

    def survey(self, needs: Needs) -> tuple[Any, Any]:
        """The schemas of each part's `inputs` and `kept`."""

    def parts(self) -> Iterator[Part]: ...


class Sink(Protocol):
    def write(self, part: Part, results: Any) -> None: ...

    def close(self) -> None: ...
