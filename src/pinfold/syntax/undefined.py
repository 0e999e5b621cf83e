"""Warnings about names that nothing defines. They refuse nothing, since CPython would start such a script."""

import ast
import builtins
import difflib
from collections.abc import Iterator

from pinfold.syntax.builder import Translation
from pinfold.syntax.environment import Environment
from pinfold.syntax.scopes import Scope

# Each suggestion compares a name with all the others in sight.
_MOST_COMPARISONS = 100_000
_LONGEST_NAME = 80


def warn_of_undefined_names(tree: ast.Module, translation: Translation) -> None:
    expected = {node for guarded in _guarded_statements(tree) for node in ast.walk(guarded)}
    allowance = _MOST_COMPARISONS
    offered = [name for name in dir(builtins) if translation.environment.builtin(name)] + ["True", "False", "None"]
    for node, scope in translation.undefined.items():
        if node in expected:
            continue
        hint = f"define it, or pass --host {node.id} if the host provides it"
        if allowance > 0 and len(node.id) <= _LONGEST_NAME:
            candidates = [*_names_in_sight(scope), *offered]
            allowance -= len(candidates)
            hint = _suggestion(node.id, candidates, translation.environment) or hint
        translation.source.refuse(node, "undefined-name", f"name '{node.id}' is not defined", hint, "warning")


def _guarded_statements(tree: ast.Module) -> Iterator[ast.stmt]:
    """The statements from which the script expects a `NameError`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Try):
            caught = (part for clause in node.handlers if clause.type for part in ast.walk(clause.type))
            if any(isinstance(part, ast.Name) and part.id == "NameError" for part in caught):
                yield from node.body


def _names_in_sight(scope: Scope) -> Iterator[str]:
    outer: Scope | None = scope
    while outer:
        yield from (name for name, variable in outer.variables.items() if scope.resolve(name) is variable)
        outer = outer.parent


def _suggestion(name: str, candidates: list[str], environment: Environment) -> str | None:
    if environment.has_module(name):
        return f"add 'import {name}'"
    by_lower_case = {candidate.lower(): candidate for candidate in reversed(candidates)}
    close = difflib.get_close_matches(name.lower(), by_lower_case, 1, cutoff=0.7)
    return f"did you mean '{by_lower_case[close[0]]}'?" if close else None
