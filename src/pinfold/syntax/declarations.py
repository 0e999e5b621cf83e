"""The annotated globals and fields, which are the ones that the host may assign through a reference."""

import ast
from collections.abc import Iterator

from pinfold.syntax.annotations import Annotations, last_name
from pinfold.syntax.type_names import unquoted

_CONSTANT = ("Final", "ClassVar", "TypeAlias")


class Declarations:
    """Make this before the module is rewritten. Each name maps to the place of its description in `table`."""

    def __init__(self, tree: ast.Module, annotations: Annotations) -> None:
        self._nodes: list[ast.expr] = [ast.Constant(None)]  # A check puts the description that it wants first.
        self.globals = self._places(_declared_names(tree))
        classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
        self.fields = {node: self._places(_declared_fields(node)) for node in classes}
        self.table = annotations.describe_together(self._nodes)

    def _places(self, declared: Iterator[tuple[str, ast.expr]]) -> dict[str, int]:
        places = {}
        for name, node in dict(declared).items():
            if last_name(unquoted(node)) not in _CONSTANT:
                places[name] = len(self._nodes)
                self._nodes.append(node)
        return places


def _annotated_statements(scope: ast.AST) -> Iterator[ast.AnnAssign]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.AnnAssign):
            yield node
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.expr):
            yield from _annotated_statements(node)


def _declared_names(scope: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    for node in _annotated_statements(scope):
        if isinstance(node.target, ast.Name):
            yield node.target.id, node.annotation


def _declared_fields(cls: ast.ClassDef) -> Iterator[tuple[str, ast.expr]]:
    for method in cls.body:
        if isinstance(method, ast.FunctionDef) and (parameters := method.args.posonlyargs + method.args.args):
            for node in _annotated_statements(method):
                match node.target:
                    case ast.Attribute(ast.Name(owner), name) if owner == parameters[0].arg:
                        yield name, node.annotation
    yield from _declared_names(cls)
