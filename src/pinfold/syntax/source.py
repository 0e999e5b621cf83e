"""A script's text: parsing it, and pointing at places in it."""

import ast
import re
import warnings
from functools import cached_property

from pinfold.errors import CompileError, Diagnostic
from pinfold.syntax.outline import Span
from pinfold.syntax.sizes import MAX_NODES, oversized_node

MAX_CHARACTERS = 4 << 20
MAX_NESTING = 200

_LONGEST_LABEL = 60

type Place = tuple[int, int]  # a line and a column


def split_lines(text: str) -> list[str]:
    """As Python's parser does, which is not as `str.splitlines` does."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def column_of(text: str, utf8_offset: int) -> int:
    return utf8_offset + 1 if text.isascii() else len(text.encode()[:utf8_offset].decode(errors="ignore")) + 1


def text_of(lines: list[str], span: Span) -> str:
    """An expression's source as a label, on one line. A long one keeps both its ends."""
    spanned = lines[span.line - 1 : span.end_line] or [""]
    start, end = column_of(spanned[0], span.offset) - 1, column_of(spanned[-1], span.end_offset) - 1
    spanned[-1] = spanned[-1][:end]
    spanned[0] = spanned[0][start:]
    text, half = " ".join(map(str.strip, spanned)), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[:half]} ... {text[-half:]}"


class Source:
    def __init__(self, text: str, name: str, wants_warnings: bool = False) -> None:
        self.text = text.removeprefix("\ufeff")
        self.name = name
        self.wants_warnings = wants_warnings
        self.diagnostics: list[Diagnostic] = []
        self.error_class = CompileError
        self.reads_instance_dicts = False  # if so, attributes must be kept in the order of assignment
        self.is_library = False  # if so, its mentions of reflection are not about its own classes
        self.has_dataclass_values = False  # if so, any class might become a dataclass while the script runs
        self.makes_dataclasses = False  # whether one does
        self.replaces_stdout = False
        self.generated_fields = 0  # how many dataclass fields have had code written for them

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def names_match_args(self) -> bool:
        """Whether `__match_args__` appears as an attribute or a string, through which it might be changed."""
        return re.search(r"""[.'"]\s*__match_args__""", self.text) is not None

    @cached_property
    def reads_annotations(self) -> bool:
        """Whether the script might ask for a class's annotations, which are otherwise never compiled."""
        asks_fields = "fields" in self.text and re.search(r"\.type\b", self.text)
        asks_signature = "dataclass" in self.text and "__doc__" in self.text
        return bool(asks_fields or asks_signature) and not self.is_library or self.reads_function_annotations

    @cached_property
    def reads_function_annotations(self) -> bool:
        return ("__annotations__" in self.text or "get_type_hints" in self.text) and not self.is_library

    @cached_property
    def reads_tracebacks(self) -> bool:
        return ("__traceback__" in self.text or "tb_lineno" in self.text) and not self.is_library

    @cached_property
    def reads_type_parameters(self) -> bool:
        return "__type_params__" in self.text and not self.is_library

    @cached_property
    def reads_bases(self) -> bool:
        """Whether the script might look at a class's bases, from which `ABC` and `Generic` are otherwise dropped."""
        return re.search(r"__mro__|\.mro\b|__bases?__", self.text) is not None and not self.is_library

    @cached_property
    def postpones_annotations(self) -> bool:
        return re.search(r"^from __future__ import\b[\w\s,(]*\bannotations", self.text, re.MULTILINE) is not None

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def column(self, line: int, utf8_offset: int) -> int:
        """The column, counting characters from 1, of an offset in the syntax tree."""
        return column_of(self.line(line), utf8_offset)

    def refuse(self, node: ast.AST, code: str, message: str, hint: str, severity: str = "error") -> None:
        """Note a problem and go on, so that one run reports them all."""
        line, offset = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
        end_line, end_offset = getattr(node, "end_lineno", None) or line, getattr(node, "end_col_offset", None) or 0
        end = end_line, self.column(end_line, end_offset)
        self._note(code, message, hint, (line, self.column(line, offset)), end, severity)

    def _note(
        self, code: str, message: str, hint: str, start: Place = (1, 1), end: Place = (1, 1), severity: str = "error"
    ) -> None:
        line, column = start
        end = max(end, (line, column + 1))
        diagnostic = Diagnostic(code, message, self.name, line, column, hint, self.line(line), *end, severity)
        if diagnostic not in self.diagnostics[-8:]:
            self.diagnostics.append(diagnostic)

    def check(self) -> None:
        """Raise if any problem has been noted."""
        if self.diagnostics:
            raise self.error_class(sorted(set(self.diagnostics), key=lambda found: (found.line, found.column)))

    def parse(self) -> ast.Module:
        tree = ast.Module([], [])
        if len(self.text) > MAX_CHARACTERS:
            self._note("too-large", f"the script has over {MAX_CHARACTERS:,} characters", "split it up")
        self.check()
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, self.name)
                self._check_nesting(tree)
                self._check_size(tree)
                # CPython finds a misplaced `return`, `break` or `nonlocal` only as it compiles. The code is dropped.
                compile(tree, self.name, "exec", dont_inherit=True)
        except SyntaxError as error:
            start, end = (error.lineno or 1, error.offset or 1), (error.end_lineno or 1, error.end_offset or 1)
            self._note("syntax", error.msg, "correct the syntax here", start, end)
        except ValueError as error:
            self._note("syntax", str(error), "save the script as plain text")
        except RecursionError, MemoryError:
            self._refuse_nesting(tree)
        self.check()
        return tree

    def _check_nesting(self, tree: ast.Module) -> None:
        level: list[ast.AST] = [tree]
        for _ in range(MAX_NESTING):
            level = [child for node in level for child in _nested_in(node)]
        if level:
            self._refuse_nesting(level[0])
        self.check()

    def _check_size(self, tree: ast.Module) -> None:
        may_be_large = len(self.text) > MAX_NODES // 2 or "finally" in self.text
        if may_be_large and (node := oversized_node(tree)):
            hint = "pass large data as an input, and avoid nesting `finally` deeply"
            self.refuse(node, "too-large", f"the code has over {MAX_NODES:,} parts", hint)
        self.check()

    def _refuse_nesting(self, node: ast.AST) -> None:
        message = f"the code is nested over {MAX_NESTING} levels deep"
        self.refuse(node, "too-deep", message, "name some of the inner parts in statements of their own")


def _nested_in(node: ast.AST) -> list[ast.AST]:
    """A node's children. The arms of an `elif` ladder count as one level."""
    children: list[ast.AST] = []
    while isinstance(node, ast.If) and len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
        children += node.test, *node.body
        node = node.orelse[0]
    return [*children, *ast.iter_child_nodes(node)]
