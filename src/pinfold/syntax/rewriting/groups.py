"""`except*`, as a plain handler that takes the group apart. See `library/_builtins_groups.py`."""

import ast

from pinfold.syntax.rewriting import templates

_HANDLER = """
try: pass
except builtins.BaseException:
    NEW_SHARING = _builtins_groups._Sharing(_native.handled())
    if SHARING.has_outcome(): _native.raise_again(SHARING.outcome)
"""
_CLAUSE = """
if SHARING.take(WANTED):
    try:
        try: _native.raise_again(SHARING.taken)
        except builtins.BaseException: pass
    except builtins.BaseException: SHARING.note(_native.handled())
"""


def rewrite_star_handlers(tree: ast.Module) -> None:
    for parent in ast.walk(tree):
        for _, block in ast.iter_fields(parent):
            if isinstance(block, list):
                block[:] = [_rewritten(node) if isinstance(node, ast.TryStar) else node for node in block]


def _rewritten(node: ast.TryStar) -> ast.stmt:
    name = f".sharing at {node.lineno}"  # No script can write this.
    target, sharing = (ast.copy_location(ast.Name(name, context), node) for context in (ast.Store(), ast.Load()))
    (plain,) = templates.statements(node.handlers[0], _HANDLER, NEW_SHARING=target, SHARING=sharing)
    assert isinstance(plain, ast.Try)
    plain.body, plain.orelse, plain.finalbody = node.body, node.orelse, node.finalbody
    plain.handlers[0].body[1:1] = [_clause(clause, sharing) for clause in node.handlers]
    return ast.copy_location(plain, node)


def _clause(clause: ast.ExceptHandler, sharing: ast.expr) -> ast.stmt:
    assert clause.type
    for node in ast.walk(clause):  # To CPython, raising the group by name makes it a new exception.
        match node:
            case ast.Raise(ast.Name(clause.name) as group):
                node.exc = templates.expression(node, "SHARING.anew(GROUP)", SHARING=sharing, GROUP=group)
    (made,) = templates.statements(clause, _CLAUSE, SHARING=sharing, WANTED=clause.type)
    match made:
        case ast.If(body=[ast.Try([ast.Try(handlers=[handler])])]):
            handler.name, handler.body = clause.name, clause.body
    return made
