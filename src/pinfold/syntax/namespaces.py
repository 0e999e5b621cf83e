"""`globals()` and `locals()`, and `vars()` and `dir()` without an argument.

A script that asks for its module's variables reads them all from one dict, which it may change. It also stores them in
their slots, for the host and the debugger. A function's variables are copied, as they are in CPython.
"""

import ast

from pinfold.syntax import handlers, names
from pinfold.syntax.boundary import store_hidden
from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.flow import Global, Literal, Operand
from pinfold.syntax.scopes import Scope, ScopeKind, Scopes, Variable

ASKING = ("globals", "locals", "vars", "dir")


def asker(node: ast.AST, scopes: Scopes) -> str | None:
    """The builtin's name, if the node is one of these calls."""
    match node:
        case ast.Call(ast.Name(name) as callee, [], []) if name in ASKING and callee in scopes.names:
            return None if scopes.names[callee].resolve(name) else name
    return None


def asks_for_globals(scopes: Scopes) -> bool:
    return any(
        (name := asker(call, scopes)) and (name == "globals" or scope.frame is scopes.module)
        for call, scope in scopes.bare_calls.items()
    )


def handed_out(scopes: Scopes) -> dict[Variable, ast.Call]:
    """The locals whose values a call of `locals` or `vars` gives to the script, each with such a call."""
    return {
        variable: call
        for call, scope in scopes.bare_calls.items()
        if asker(call, scopes) in ("locals", "vars") and scope.frame is not scopes.module
        for variable in _in_frame_order(scope)
    }


def make_module_dict(builder: FlowBuilder) -> None:
    unit = builder.translation.unit
    entries = "__name__", unit.module, "__doc__", builder.scope.doc, "__package__", None, "__spec__", None
    slot = store_hidden(builder, builder.compute("dict", list(map(Literal, entries))))
    builder.translation.module_dict = Global(unit.number, slot, "")


def call(builder: FlowBuilder, node: ast.Call, name: str) -> Operand:
    if name == "globals" or builder.scope.kind is ScopeKind.MODULE:
        found = names.module_dict(builder)
    else:
        found = _copy_locals(builder, node)
    return builder.call("builtins.sorted", found) if name == "dir" else found


def _copy_locals(builder: FlowBuilder, node: ast.Call) -> Operand:
    scope = builder.scope
    if scope.frame.kind is not ScopeKind.FUNCTION or scope.frame.name == "<genexpr>" or not _is_inlined(scope):
        hint = "call it directly in a function, or at the top level"
        builder.source.refuse(node, "unsupported", "the local variables cannot be listed here", hint)
        return Literal(None)
    copy = builder.compute("dict")
    for variable in _in_frame_order(scope):
        with handlers.ignoring_errors(builder):  # It may be unbound.
            builder.effect("set_item", (copy, Literal(variable.name), names.load_variable(builder, variable)))
    return copy


def _is_inlined(scope: Scope) -> bool:
    """Whether CPython too runs the scope in its function's frame."""
    if scope.kind is ScopeKind.COMPREHENSION and scope.parent:
        return scope.name != "<genexpr>" and _is_inlined(scope.parent)
    return scope.kind is ScopeKind.FUNCTION


def _in_frame_order(scope: Scope) -> list[Variable]:
    """Parameters and plain locals come first. Then come the shared locals, and then what is captured, each by name."""

    def rank(variable: Variable) -> tuple[int, str]:
        if variable.scope.frame is not scope.frame:
            return 2, variable.name
        return (1, variable.name) if variable.is_captured and not isinstance(variable.bindings[0], ast.arg) else (0, "")

    outer = _in_frame_order(scope.parent) if scope.parent and scope is not scope.frame else scope.captures
    return sorted((*outer, *scope.variables.values()), key=rank)
