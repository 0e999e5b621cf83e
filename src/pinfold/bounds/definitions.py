"""What a script's top-level names mean to bounded code."""

import ast
import builtins
import enum
import math
from collections import defaultdict
from collections.abc import Iterator

from pinfold.bounds.refusals import MUTATION, Refusal
from pinfold.library import pinfold
from pinfold.syntax.type_names import TypeNames

_OWN_SCOPES = ast.FunctionDef, ast.Lambda, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes below this one that belong to its scope. Of a nested scope, there is only the outermost node."""
    pending = list(ast.iter_child_nodes(node))
    while pending:
        yield (inner := pending.pop())
        if not isinstance(inner, _OWN_SCOPES):
            pending += ast.iter_child_nodes(inner)


def bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)) | ast.ExceptHandler(name=str(name)):
            return name
    return None


class Definitions:
    def __init__(self, tree: ast.Module) -> None:
        self._type_names = TypeNames(tree)
        self._starred = [
            node.module for node in tree.body if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
        ]
        self._statements: dict[str, ast.stmt] = {}
        self._bindings: defaultdict[str, list[ast.AST]] = defaultdict(list)
        for node in in_scope(tree):
            if name := bound_name(node):
                self._bindings[name].append(node)
        for statement in tree.body:
            self._statements.update(_defined_by(statement))
        for node in ast.walk(tree):
            match node:
                case ast.FunctionDef():
                    self._note_assigned_globals(node)
                case ast.Call(function, [ast.Name(name)]) if self.imported(function) == "pinfold.ref":
                    if not any(name in locals_of(outer) for outer in _functions_around(tree, node)):
                        self._bindings[name].append(node)
        self.namespace_calls = [call for call in _namespace_calls(tree) if self.imported(call.func)]
        self._note_other_changes(tree)

    def _note_other_changes(self, tree: ast.Module) -> None:
        """A name that the script assigns may also be imported, or be changed through `globals()`."""
        for node in in_scope(tree):
            if isinstance(node, ast.alias) and (name := node.asname or node.name.partition(".")[0]) in self:
                self._bindings[name].append(node)
        if self.namespace_calls:
            looked_in = set(map(_only_looked_in, ast.walk(tree)))
            for bindings in self._bindings.values():
                bindings += [call for call in self.namespace_calls if call not in looked_in][:1]

    def _note_assigned_globals(self, function: ast.FunctionDef) -> None:
        shared = {name for node in in_scope(function) if isinstance(node, ast.Global) for name in node.names}
        for node in in_scope(function) if shared else ():
            if (name := bound_name(node)) in shared:
                self._bindings[name].append(node)

    def __contains__(self, name: str) -> bool:
        return name in self._bindings

    def statement(self, use: ast.Name) -> ast.stmt | None:
        """The one statement that gives a global its value, or None if the script never does."""
        bindings = self._bindings.get(use.id, [])
        if bindings and (len(bindings) > 1 or use.id not in self._statements):
            line = max(getattr(node, "lineno", 0) for node in bindings)
            message = f"bounded code cannot read the global '{use.id}', which changes at line {line}"
            raise Refusal(use, MUTATION, message, "pass it as an argument, or assign it only once, at the top level")
        return self._statements.get(use.id)

    def imported(self, node: ast.expr) -> str | None:
        """The name of a builtin or a module's member, such as "len" or "math.sin". Those of `typing` are bare too."""
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        if not isinstance(root, ast.Name) or root.id in self._bindings:
            return None
        found = self._type_names.definition(node)
        if found == root.id and not hasattr(builtins, root.id):
            members = (f"{module}.{found}" for module in self._starred if found in _STAR_MEMBERS.get(module or "", ()))
            return next(members, root.id)
        return found if isinstance(found, str) else None


_STAR_MEMBERS = {"pinfold": [*pinfold.__all__, "Ref", "ref"], "math": dir(math), "enum": enum.__all__}


def _defined_by(statement: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.TypeAlias(ast.Name(name)):
            yield name, statement
        case ast.AnnAssign(ast.Name(name), _, ast.expr()):
            yield name, statement
        case ast.Assign(targets, value):
            for target in targets:
                if isinstance(target, ast.Name):
                    yield target.id, statement
                elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                    for part, item in zip(target.elts, value.elts, strict=False):
                        yield from _defined_by(ast.copy_location(ast.Assign([part], item), statement))


def _namespace_calls(tree: ast.Module) -> Iterator[ast.Call]:
    """Those that give the module's variables as a dict."""
    for nodes, callees in (ast.walk(tree), ("globals",)), (in_scope(tree), ("locals", "vars")):
        for node in nodes:
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in callees and not node.args:
                yield node


def _only_looked_in(node: ast.AST) -> ast.expr | None:
    """The operand that this node would read and leave as it is, if that were a dict."""
    match node:
        case ast.Subscript(table, _, ast.Load()) | ast.Attribute(table, "get" | "items" | "keys" | "values"):
            return table
        case ast.Compare(comparators=[table]) | ast.For(iter=table) | ast.comprehension(iter=table):
            return table
    return None


def _functions_around(tree: ast.Module, node: ast.expr) -> list[ast.FunctionDef]:
    around = (outer for outer in tree.body if outer.lineno <= node.lineno <= (outer.end_lineno or 0))
    return [inner for outer in around for inner in ast.walk(outer) if isinstance(inner, ast.FunctionDef)]


def locals_of(function: ast.FunctionDef) -> set[str]:
    names = {
        bound_name(node) or getattr(node, "arg", None) for node in in_scope(function) if type(node) is not ast.keyword
    }
    shared = {name for node in in_scope(function) if isinstance(node, ast.Global) for name in node.names}
    return {name for name in names if name} - shared


def is_generator(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in in_scope(function))
