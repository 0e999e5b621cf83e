"""The exceptions that pinfold raises in the host."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Error(Exception):
    """The base of all of pinfold's errors."""


class Diagnostic(NamedTuple):
    """One reason why a script was refused. Lines and columns count from 1."""

    code: str
    message: str
    file: str
    line: int
    column: int
    hint: str
    source_line: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


class CompileError(Error):
    """The script has bad syntax, or needs something that pinfold does not offer. None of it has run."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
