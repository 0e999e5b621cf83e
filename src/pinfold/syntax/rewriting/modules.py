"""Walks a module in order, following what its names mean, and rewrites the classes and patterns that it meets."""

import ast
from collections.abc import Iterator

from pinfold.syntax.environment import Environment
from pinfold.syntax.rewriting import templates
from pinfold.syntax.rewriting.classes import named_tuple_statement, rewrite_class
from pinfold.syntax.rewriting.dataclasses import has_dataclass_values
from pinfold.syntax.rewriting.expressions import rewrite_expressions
from pinfold.syntax.rewriting.groups import rewrite_star_handlers
from pinfold.syntax.rewriting.hints import alias_statement, annotate_function
from pinfold.syntax.rewriting.meanings import Meaning, Meanings
from pinfold.syntax.rewriting.patterns import rewrite_patterns
from pinfold.syntax.rewriting.unpacking import rewrite_unpacking
from pinfold.syntax.scopes import bound_order, elif_ladder, names_bound_by
from pinfold.syntax.source import Source

# The members that these rewrites stand in for, and where each may be written. The first two are also functions.
SYNTAX_ONLY = {
    "dataclasses.dataclass": "as the last decorator of a class",
    "dataclasses.field": "as the value of a dataclass's field",
    "dataclasses.InitVar": "in the annotation of a dataclass's field",
    "dataclasses.KW_ONLY": "as the annotation of a dataclass's field",
    "typing.ClassVar": "in an annotation",
    "typing.Generic": "as the base of a class",
    "typing.Protocol": "as the base of a class",
    "abc.ABC": "as the base of a class",
    "abc.ABCMeta": "as the metaclass of a class",
    **{
        f"abc.abstract{sort}": "as the decorator of a method"
        for sort in ("method", "property", "classmethod", "staticmethod")
    },
}
_DISPATCHERS = ("functools.singledispatch", "functools.singledispatchmethod")


def rewrite_module(tree: ast.Module, source: Source, environment: Environment) -> None:
    source.has_dataclass_values = "dataclasses" in source.text and not source.is_library and has_dataclass_values(tree)
    rewrite_expressions(tree, source)
    rewrite_star_handlers(tree)
    rewrite_unpacking(tree)
    shared = {name for node in ast.walk(tree) if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    _Walk(source, environment, Meanings(dict.fromkeys(shared)), shared).scope(tree.body)


class _Walk:
    """The walk of one scope. Its functions wait for its end, since they may run at any later time."""

    def __init__(self, source: Source, environment: Environment, outer: Meanings, shared: set[str]) -> None:
        self.source = source
        self.is_module = len(outer.maps) == 1
        self.is_class = False
        self.environment = environment
        self.shared = shared  # the names that a function might rebind at any time
        self.meanings = outer.new_child()
        self.settled = outer.new_child()  # what the names mean to this scope's functions
        self.functions: list[ast.FunctionDef] = []

    def scope(self, body: list[ast.stmt]) -> None:
        self._block(body)
        for function in self.functions:
            inner = _Walk(self.source, self.environment, self.settled, self.shared)
            for parameter in bound_order(function.args):
                inner._bind(parameter.arg, None)
            inner.scope(function.body)

    def _bind(self, name: str, meaning: Meaning) -> None:
        self.meanings[name] = meaning = None if name in self.shared else meaning
        self.settled[name] = meaning if self.settled.maps[0].get(name, meaning) == meaning else None

    def _branch(self, body: list[ast.stmt]) -> None:
        """After code that may not have run, a name that it changed could mean either thing."""
        outer = self.meanings
        self.meanings = outer.new_child()
        self._block(body)
        for name, meaning in self.meanings.maps[0].items():
            outer[name] = meaning if outer.get(name, meaning) == meaning else None
        self.meanings = outer

    def _block(self, body: list[ast.stmt]) -> None:
        body[:] = [part for node in body for part in self._simplified(node)]
        for index, node in enumerate(body):
            if self.is_module:  # Elsewhere, a class statement would give it a longer qualified name.
                node = body[index] = named_tuple_statement(node, self.meanings)
            match node:
                case ast.Import(aliases):
                    for alias, name in zip(aliases, names_bound_by(node, self.environment), strict=True):
                        self._bind(name, alias.name if alias.asname else name)
                case ast.ImportFrom(module, [ast.alias("*")]):
                    special = (name.partition(".")[2] for name in SYNTAX_ONLY if name.startswith(f"{module}."))
                    for name in (*names_bound_by(node, self.environment), *special):
                        self._bind(name, f"{module}.{name}")
                case ast.ImportFrom(module, aliases):
                    for alias in aliases:
                        self._bind(alias.asname or alias.name, f"{module}.{alias.name}")
                case ast.FunctionDef(name):
                    self.functions.append(node)
                    if not self.is_class:
                        annotate_function(node, (), self.meanings, self.source)
                    self._bind(name, self._dispatching(node))
                case ast.ClassDef(name):
                    self._class_body(node)
                    self._bind(name, rewrite_class(node, self.meanings, self.source))
                case _:
                    self._other(node)

    def _simplified(self, node: ast.stmt) -> Iterator[ast.stmt]:
        """`from collections import abc` is `import collections.abc as abc`. A `type` statement's value is lazy."""
        if isinstance(node, ast.TypeAlias):
            (node,) = alias_statement(node, self.meanings, self.source)
        if isinstance(node, ast.ImportFrom):
            for alias in [alias for alias in node.names if self.environment.has_module(f"{node.module}.{alias.name}")]:
                node.names.remove(alias)
                alias.name, alias.asname = f"{node.module}.{alias.name}", alias.asname or alias.name
                yield ast.copy_location(ast.Import([alias]), node)
        yield node

    def _dispatching(self, node: ast.FunctionDef) -> Meaning:
        """Annotations are not kept, so a bare `@function.register` is given the first as its argument."""
        meaning: Meaning = None
        for index, mark in enumerate(node.decorator_list):
            if index == 0 and self.meanings.of(mark) in _DISPATCHERS:
                meaning = "functools.singledispatch()"
            hints = [parameter.annotation for parameter in bound_order(node.args) if parameter.annotation]
            if hints and self.meanings.of(mark) == "functools.singledispatch().register":
                call = "MARK(builtins.type(None))" if ast.unparse(hints[0]) == "None" else "MARK(HINT)"
                node.decorator_list[index] = templates.expression(mark, call, MARK=mark, HINT=hints[0])
        return meaning

    def _class_body(self, node: ast.ClassDef) -> None:
        inner = _Walk(self.source, self.environment, self.meanings, self.shared)
        inner.is_class = True
        inner._block(node.body)
        self.functions += inner.functions

    def _is_foreign(self, node: ast.stmt) -> bool:
        """Whether the statement imports a module that is not offered."""
        if isinstance(node, ast.ImportFrom):
            return bool(node.level) or not self.environment.has_module(str(node.module))
        return isinstance(node, ast.Import) and not all(self.environment.has_module(each.name) for each in node.names)

    def _other(self, node: ast.AST) -> None:
        arms = elif_ladder(node) if isinstance(node, ast.If) else [node]
        if isinstance(node, ast.If) and self.meanings.of(node.test) == "typing.TYPE_CHECKING":
            node.body = [ast.copy_location(ast.Pass(), part) if self._is_foreign(part) else part for part in node.body]
        if isinstance(node, ast.match_case):
            rewrite_patterns(node, self.meanings)
        for arm in arms:
            for name in names_bound_by(arm, self.environment):
                self._bind(name, None)
            for part in _parts(arm):
                if not isinstance(part, list):
                    self._other(part)
                elif arm is arms[-1] or part is not getattr(arm, "orelse", None):
                    self._branch(part)


def _parts(node: ast.AST) -> Iterator[ast.AST | list[ast.stmt]]:
    """A node's blocks, and those of its other children that can bind names in its scope."""
    if isinstance(node, ast.comprehension | ast.Lambda):
        return
    for _, value in ast.iter_fields(node):
        if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
            yield value
        else:
            yield from (part for part in (value if isinstance(value, list) else [value]) if isinstance(part, ast.AST))
