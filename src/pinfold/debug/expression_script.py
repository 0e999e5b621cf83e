"""Writes the script that evaluates one of the debugger's expressions.

It has the imports and definitions that the expression needs, then its globals, and last the expression, in a function
whose parameters are the frame's locals. `library/_restorer.py` rebuilds the values.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any

from pinfold.debug.stand_ins import Abridged, ScriptObject, brief
from pinfold.debug.value_table import ValueTable
from pinfold.values.slots import Absent

SCRIPT, BUILTINS = "__main__.", "builtins."
WIDTH = 2000

# An assignment of what one of these gives is as good as a definition.
_MAKERS = ("namedtuple", "NamedTuple", "Enum", "IntEnum", "compile")


def origins_in(table: ValueTable, module: str) -> set[str]:
    """The names of a module's classes and functions that are in the table, or have instances there."""
    origins = (entry[3] for entry in table.entries() if isinstance(entry, list) and entry[0] == "object")
    return {origin.removeprefix(module) for origin in origins if origin.startswith(module)}


def _names_in(*nodes: ast.AST) -> set[str]:
    return {inner.id for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _by_origin(module: str, names: Iterable[str]) -> str:
    """A dict display of some classes and functions."""
    return f"{{{', '.join(f'{module + name!r}: {name}' for name in sorted(names))}}}"


class ExpressionScript:
    def __init__(self, script: ast.Module, globals_: Mapping[str, Any]) -> None:
        self.script = script
        self.globals = globals_
        self.definitions = {name: node for node in script.body if (name := self._defined_by(node))}
        self.table = ValueTable()
        self.needed: set[str] = set()

    def _defined_by(self, node: ast.stmt) -> str | None:
        """The global whose value the statement would make again."""
        match node:
            case ast.FunctionDef(name, decorator_list=marks) | ast.ClassDef(name, decorator_list=marks):
                value = self.globals.get(name)
                is_same = isinstance(value, ScriptObject) and (marks or value.origin == SCRIPT + name)
                return name if is_same else None
            case ast.Assign([ast.Name(name)], made) if isinstance(self.globals.get(name), ScriptObject):
                is_made = isinstance(made, ast.Call) and ast.unparse(made.func).rpartition(".")[2] in _MAKERS
                return name if is_made or isinstance(made, ast.Lambda) else None
        return None

    def _definable(self) -> set[str]:
        """The qualified names of the table's classes and functions that a definition would make again."""
        paths = (name.split(".") for name in origins_in(self.table, SCRIPT))
        return {".".join(path) for path in paths if path[0] in self.definitions and all(map(str.isidentifier, path))}

    def _need(self, names: set[str]) -> None:
        """Add these globals, with all that their definitions name and that their values hold."""
        while True:
            self.needed |= names
            for name in names & self.globals.keys():
                self.table.add(self.globals[name])
            names = _names_in(*(self.definitions[name] for name in names & self.definitions.keys()))
            names |= {name.partition(".")[0] for name in self._definable()}
            if not (names := names - self.needed):
                return

    def _imports(self) -> Iterator[ast.Import | ast.ImportFrom]:
        """A module that a function imports is not among its locals, so those are included."""
        for node in ast.walk(self.script):
            if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and node in self.script.body):
                names = {alias.asname or alias.name.partition(".")[0] for alias in node.names}
                is_hidden = node not in self.script.body and names & self.globals.keys()
                if names & (self.needed | {"*"}) and not is_hidden:
                    yield node

    def _restoring(self, definitions: set[str], imported: set[str]) -> Iterator[str]:
        known = f"_pf_builtins | {_by_origin(SCRIPT, definitions)}"
        yield f"_pf_values = _restorer.Restorer(_pf_entries, _pf_texts, {known})"
        for name in sorted(self.needed & self.globals.keys()):
            value = self.globals[name]
            if name in self.definitions:  # Restoring a class sets its attributes.
                yield f"_pf_values.value({self.table.add(value)})"
            elif not (isinstance(value, Absent) or (isinstance(value, ScriptObject) and name in imported)):
                yield f"{name} = _pf_values.value({self.table.add(value)})"

    def build(self, expression: ast.expr, own: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        """The script and its inputs. `own` has the frame's locals."""
        params = {name: self.table.add(own[name]) for name in sorted(_names_in(expression) & own.keys())}
        self._need(_names_in(expression) - params.keys())
        imports = list(self._imports())
        imported = {alias.asname or alias.name for node in imports for alias in node.names}
        made = [self.definitions[name] for name in self.needed & self.definitions.keys()]
        made.sort(key=attrgetter("lineno"))
        lines = [
            "import _restorer",
            f"_pf_builtins = {_by_origin(BUILTINS, origins_in(self.table, BUILTINS) & vars(builtins).keys())}",
            *map(ast.unparse, imports),
            # Definitions may read the globals, or change them. So the globals are set both before and after.
            *(self._restoring(set(), imported) if made else ()),
            *map(ast.unparse, made),
            *self._restoring(self._definable(), imported),
            f"def _pf_frame({', '.join(params)}): return ({ast.unparse(expression)})",
            f"_restorer.describe(_pf_frame(*_pf_values.values({[*params.values()]})), {WIDTH})",
        ]
        entries = self.table.entries()
        texts = {at: brief(value) for at, value in enumerate(self.table) if isinstance(value, ScriptObject | Abridged)}
        return "\n".join(lines), {"_pf_entries": entries, "_pf_texts": texts}
