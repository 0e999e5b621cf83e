"""Adds the loop over a table's rows to a script, so that inference sees the types that its function is called with."""

import ast

from pinfold.syntax.outline import RowLoop
from pinfold.syntax.rewriting import templates


def add_row_loop(tree: ast.Module, loop: RowLoop) -> None:
    """The loop's own names are put in angle brackets, where the script can neither read them nor hide them."""
    origin = ast.Pass(lineno=loop.line, col_offset=0, end_lineno=loop.line + 1, end_col_offset=0)
    function = ast.copy_location(ast.Name(loop.function, ast.Load()), origin)
    added = ast.Module(templates.statements(origin, loop.text, FUNCTION=function))
    for node in ast.walk(added):
        if isinstance(node, ast.Name) and node is not function and "." not in node.id:
            node.id = f"<{node.id}>"
        elif isinstance(node, ast.FunctionDef):
            node.name = f"<{node.name}>"
        elif isinstance(node, ast.arg):
            node.arg = f"<{node.arg}>"
    for node in tree.body if loop.scattered is not None else ():
        if isinstance(node, ast.FunctionDef) and node.name == loop.function:
            _scatter(node, loop.scattered or ())
    tree.body += added.body


def column_read_by(node: ast.AST, row: str) -> str | None:
    """The name in `row.name` or `row["name"]`."""
    match node:
        case ast.Attribute(ast.Name(owner), name, ast.Load()) if owner == row:
            return name
        case ast.Subscript(ast.Name(owner), ast.Constant(str(name)), ast.Load()) if owner == row:
            return name
    return None


def _scatter(function: ast.FunctionDef, columns: tuple[str, ...]) -> None:
    """Replace the first parameter, a row, with one for each of its columns, such as `row.price`."""
    parameters = function.args.posonlyargs or function.args.args
    row = parameters[0]

    class Scatterer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if (column := column_read_by(node, row.arg)) is None:
                return self.generic_visit(node)
            return ast.copy_location(ast.Name(f"{row.arg}.{column}", ast.Load()), node)

    Scatterer().visit(ast.Module(function.body))  # It changes the list in place.
    parameters[:1] = (ast.copy_location(ast.arg(f"{row.arg}.{column}"), row) for column in columns)
