"""`__annotate__`, which evaluates annotations when they are asked for. Only a script that might ask has any.

Format 1 gives them as they were written. Format 0, for `get_type_hints`, has the quoted ones evaluated too.
"""

import ast
from collections.abc import Collection
from copy import deepcopy
from typing import Any

from pinfold.syntax.rewriting import templates
from pinfold.syntax.rewriting.meanings import Meanings
from pinfold.syntax.source import Source
from pinfold.syntax.type_names import unquoted

type Generic = ast.ClassDef | ast.FunctionDef | ast.TypeAlias

_LONGEST_QUOTED = 200
_QUOTABLE = ast.Name | ast.Attribute | ast.Subscript | ast.Tuple | ast.List | ast.BinOp | ast.BitOr | ast.Load

# These can be written only in annotations, so their values have private names.
_STAND_INS = {
    "typing.ClassVar": "typing._ClassVar",
    "dataclasses.InitVar": "dataclasses._InitVar",
    "dataclasses.KW_ONLY": "dataclasses._KW_ONLY",
}


def annotate_class(
    node: ast.ClassDef, hints: dict[str, ast.expr], own: Collection[str], meanings: Meanings, source: Source
) -> None:
    """`own` has the names that the class's body binds, which its annotations and those of its methods can see."""
    for member in node.body:
        if isinstance(member, ast.FunctionDef):
            annotate_function(member, own, meanings, source)
    evaluator = _Hints(node, own, meanings, source).evaluator(hints)
    node.body += templates.statements(node, "__annotate__ = builtins.staticmethod(EVALUATOR)", EVALUATOR=evaluator)


def annotate_function(node: ast.FunctionDef, own: Collection[str], meanings: Meanings, source: Source) -> None:
    signature = node.args
    parameters = (*signature.posonlyargs, *signature.args, signature.vararg, *signature.kwonlyargs, signature.kwarg)
    written = {parameter.arg: parameter.annotation for parameter in parameters if parameter} | {"return": node.returns}
    if source.reads_function_annotations and (hints := {name: hint for name, hint in written.items() if hint}):
        evaluator = _Hints(node, own, meanings, source).evaluator(hints)
        node.decorator_list.append(
            templates.expression(node, "_reflection.giving('__annotate__', VALUE)", VALUE=evaluator)
        )
    if source.reads_type_parameters and node.type_params:
        mark = "_reflection.giving('__type_params__', VALUE)"
        node.decorator_list.append(templates.expression(node, mark, VALUE=type_parameters(node, meanings, source)))


def type_parameters(owner: Generic, meanings: Meanings, source: Source) -> ast.expr:
    """The value of `__type_params__`."""
    made = []
    for parameter in owner.type_params:
        details = {"bound": getattr(parameter, "bound", None), "default": getattr(parameter, "default_value", None)}
        hints = {
            key: _Hints(owner, (), meanings, source).visit(deepcopy(hint)) for key, hint in details.items() if hint
        }
        constraints = hints.pop("bound").elts if isinstance(details["bound"], ast.Tuple) else []
        if not isinstance(parameter, ast.TypeVarTuple):
            hints["infer_variance"] = templates.expression(parameter, "True")
        maker = templates.member(f"typing.{type(parameter).__name__}", parameter)
        name = templates.expression(parameter, repr(vars(parameter)["name"]))
        keywords = [ast.copy_location(ast.keyword(*pair), parameter) for pair in hints.items()]
        made.append(ast.copy_location(ast.Call(maker, [name, *constraints], keywords), parameter))
    return ast.copy_location(ast.Tuple(list(made)), owner)


def alias_statement(node: ast.TypeAlias, meanings: Meanings, source: Source) -> list[ast.stmt]:
    """A `type` statement. Its value is evaluated when it is asked for."""
    text = f"{node.name.id} = _native.type_statement({node.name.id!r}, EVALUATOR, PARAMETERS)"
    value = _Hints(node, (), meanings, source).visit(deepcopy(node.value))
    evaluator = templates.expression(node, "lambda: VALUE" if "__value__" in source.text else "None", VALUE=value)
    parameters = (
        type_parameters(node, meanings, source) if source.reads_type_parameters else templates.expression(node, "()")
    )
    return templates.statements(node, text, EVALUATOR=evaluator, PARAMETERS=parameters)


class _Hints(ast.NodeTransformer):
    """Makes a copy of an annotation mean the same in a lambda."""

    def __init__(
        self,
        owner: Generic,
        own: Collection[str],
        meanings: Meanings,
        source: Source,
    ) -> None:
        self.owner, self.own, self.meanings, self.source = owner, own, meanings, source
        self.type_parameters = {getattr(parameter, "name", "") for parameter in owner.type_params}

    def evaluator(self, hints: dict[str, ast.expr]) -> ast.expr:
        written = hints
        if self.source.postpones_annotations:
            written = {name: templates.expression(self.owner, repr(ast.unparse(hint))) for name, hint in hints.items()}
        resolved = hints if "get_type_hints" in self.source.text else {}
        return templates.expression(
            self.owner,
            "lambda __form__=1, /: WRITTEN if __form__ else RESOLVED",
            WRITTEN=self._table({name: deepcopy(hint) for name, hint in written.items()}),
            RESOLVED=self._table({name: self._resolved(deepcopy(hint)) for name, hint in resolved.items()}),
        )

    def _table(self, hints: dict[str, ast.expr]) -> ast.expr:
        keys: list[ast.expr | None] = [templates.expression(self.owner, repr(name)) for name in hints]
        return ast.copy_location(ast.Dict(keys, list(map(self.visit, hints.values()))), self.owner)

    def _resolved(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Constant(str(text)) if len(text) <= _LONGEST_QUOTED and (inner := unquoted(node)) is not node:
                parts = [ast.copy_location(part, node) for part in ast.walk(inner)]
                return self._resolved(inner) if all(map(_is_quotable, parts)) else node
            case ast.Subscript(generic, ast.Tuple(items)) if self.meanings.of(generic) == "typing.Annotated":
                items[:1] = map(self._resolved, items[:1])
            case ast.Subscript(generic, argument) if self.meanings.of(generic) != "typing.Literal":
                node.slice = self._resolved(argument)
            case ast.Tuple(items) | ast.List(items):
                items[:] = map(self._resolved, items)
            case ast.BinOp(left, _, right):
                node.left, node.right = self._resolved(left), self._resolved(right)
        return node

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Name(name) if name in self.own:
                text = f"__class__.{name} if builtins.hasattr(__class__, {name!r}) else {name}"
                return templates.expression(node, text)
            case ast.Name(name) if name in self.type_parameters:
                return templates.expression(node, f"_native.type_alias({name!r})")
            case ast.Name() | ast.Attribute() if (meaning := self.meanings.of(node)) in _STAND_INS:
                return templates.member(_STAND_INS[str(meaning)], node)
            case ast.Starred(value):
                return templates.expression(
                    node, "UNPACK[VALUE]", UNPACK=templates.member("typing.Unpack", node), VALUE=value
                )
        return self.generic_visit(node)


def _is_quotable(node: ast.AST) -> bool:
    """Quoted code has missed the checks that the rest has had, so only what types are made of is let through."""
    return not isinstance(node.value, complex) if isinstance(node, ast.Constant) else isinstance(node, _QUOTABLE)
