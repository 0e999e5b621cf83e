"""A script's text: parsing it, and pointing at places in it."""

import ast
import re
import warnings
from functools import cached_property

from pinfold.errors import CompileError, Diagnostic

MAX_CHARACTERS = 4 << 20
MAX_NESTING = 200


class Source:
    def __init__(self, text: str, name: str) -> None:
        self.text = text.removeprefix("\ufeff")
        self.name = name
        self.diagnostics: list[Diagnostic] = []
        self.generated_fields = 0  # how many dataclass fields have had code written for them

    @cached_property
    def lines(self) -> list[str]:
        return re.split(r"\r\n|\r|\n", self.text)

    @cached_property
    def names_match_args(self) -> bool:
        """Whether `__match_args__` appears as an attribute or a string, through which it might be changed."""
        return re.search(r"""[.'"]\s*__match_args__""", self.text) is not None

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def column(self, line: int, utf8_offset: int) -> int:
        """The column, counting characters from 1, of an offset in the syntax tree."""
        return len(self.line(line).encode()[:utf8_offset].decode(errors="ignore")) + 1

    def refuse(self, node: ast.AST, code: str, message: str, hint: str) -> None:
        """Note a problem and go on, so that one run reports them all."""
        line = getattr(node, "lineno", 1)
        self._note(code, message, line, self.column(line, getattr(node, "col_offset", 0)), hint)

    def _note(self, code: str, message: str, line: int, column: int, hint: str) -> None:
        diagnostic = Diagnostic(code, message, self.name, line, column, hint, self.line(line))
        if diagnostic not in self.diagnostics[-8:]:
            self.diagnostics.append(diagnostic)

    def check(self) -> None:
        """Raise if any problem has been noted."""
        if self.diagnostics:
            raise CompileError(sorted(set(self.diagnostics), key=lambda found: (found.line, found.column)))

    def parse(self) -> ast.Module:
        tree = ast.Module([], [])
        if len(self.text) > MAX_CHARACTERS:
            self._note("too-large", f"the script has over {MAX_CHARACTERS:,} characters", 1, 1, "split it up")
        self.check()
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, self.name)
                self._check_nesting(tree)
                # CPython finds a misplaced `return`, `break` or `nonlocal` only as it compiles. The code is dropped.
                compile(tree, self.name, "exec", dont_inherit=True)
        except SyntaxError as error:
            self._note("syntax", error.msg, error.lineno or 1, error.offset or 1, "correct the syntax here")
        except ValueError as error:
            self._note("syntax", str(error), 1, 1, "save the script as plain text")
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
