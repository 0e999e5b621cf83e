"""Generated code, written as text.

That text can name the runtime's private builtins. So it may hold a script's identifiers and constants, but any other
expression of the script's must go in through a hole.
"""

import ast

# In a template, a member of one of these becomes a single dotted name, which no variable can hide.
_MODULES = (
    "builtins",
    "_native",
    "pinfold",
    "_builtins_groups",
    "_reflection",
    "_tables",
    "_table_times",
    "object",
    "collections",
    "dataclasses",
)


class _Filler(ast.NodeTransformer):
    def __init__(self, origin: ast.AST, holes: dict[str, ast.expr]) -> None:
        self.origin = origin
        self.holes = holes

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Name(name) if name in self.holes:
                return self.holes[name]
            case ast.Attribute(ast.Name(module), name) if module in _MODULES:
                node = ast.Name(f"{module}.{name}", ast.Load())
        return self.generic_visit(ast.copy_location(node, self.origin))


def statements(origin: ast.AST, text: str, **holes: ast.expr) -> list[ast.stmt]:
    """The code, placed at `origin` for tracebacks. Each name in `holes` stands for that expression."""
    tree = ast.parse(text)
    _Filler(origin, holes).visit(tree)
    return tree.body


def expression(origin: ast.AST, text: str, **holes: ast.expr) -> ast.expr:
    (statement,) = statements(origin, text, **holes)
    assert isinstance(statement, ast.Expr)
    return statement.value


def member(name: str, origin: ast.AST) -> ast.expr:
    """A member of any module, by its dotted name."""
    return ast.copy_location(ast.Name(name), origin)


def method(origin: ast.AST, signature: str, lines: list[str], **holes: ast.expr) -> list[ast.stmt]:
    return statements(origin, "\n ".join((f"def {signature}:", *(lines or ["pass"]))), **holes)


def tuple_of(parts: list[str]) -> str:
    return f"({''.join(f'{part},' for part in parts)})"
