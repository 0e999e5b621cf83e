"""Which captured or referenced locals can live in their frame, with no heap cell.

That is safe when nothing that reaches the local can outlive the frame. A reference cannot, by the check
in `references.py`. A closure cannot if it is only ever called, by name, from code that cannot either.
"""

import ast
from collections.abc import Iterable

from pinfold.syntax.scopes import Scope, ScopeKind, Scopes, Variable


def sole_definition(variable: Variable | None) -> ast.FunctionDef | None:
    """The plain function that a name always means, if there is one."""
    if variable is None or len(variable.bindings) != 1 or variable.is_rebound:
        return None
    (node,) = variable.bindings
    is_plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
    return (
        node if isinstance(node, ast.FunctionDef) and is_plain and variable.scope.kind is not ScopeKind.CLASS else None
    )


def place_in_frames(scopes: Scopes, handed_out: Iterable[Variable]) -> None:
    """The script gets the values of the variables that are `handed_out` without naming them."""
    functions = [scope for scope in scopes.of.values() if scope.kind is ScopeKind.FUNCTION]
    confined = _confined_closures(scopes, handed_out)
    outliving = {variable for scope in functions if scope not in confined for variable in scope.captures}
    for scope in functions:
        for variable in scope.captures:
            variable.lives_in_frame |= variable.scope.kind is ScopeKind.FUNCTION
    for variable in outliving:
        variable.lives_in_frame = False


def _confined_closures(scopes: Scopes, handed_out: Iterable[Variable]) -> set[Scope]:
    callers: dict[Scope, set[Scope]] = {}
    for node, scope in scopes.of.items():
        if isinstance(node, ast.FunctionDef) and scope.parent and scope.parent.kind is ScopeKind.FUNCTION:
            if sole_definition(scope.parent.variables.get(node.name)) is node and not scope.is_generator:
                callers[scope] = set()
    for name, scope in scopes.names.items():
        if isinstance(name.ctx, ast.Load) and (function := sole_definition(scope.resolve(name.id))):
            if name not in scopes.callees:
                callers.pop(scopes.of[function], None)
            elif scopes.of[function] in callers:
                frame = scope.frame
                while frame is not scopes.of[function].parent and frame.parent:
                    callers[scopes.of[function]].add(frame)
                    frame = frame.parent.frame
    confined = callers.keys() - {scopes.of[function] for function in map(sole_definition, handed_out) if function}
    while loose := {scope for scope in confined if not callers[scope] <= confined}:
        confined -= loose
    return confined
