"""Evaluates an expression against a frame.

Optimised code has versions only for the calls that inference saw, and a dump has no heap at all. So the expression
runs in a sandbox of its own, with the script's definitions made afresh and copies of the values that it needs. It
cannot change the script's state.
"""

import ast
import builtins
from collections.abc import Mapping
from typing import Any, NamedTuple

from pinfold.debug.expression_script import SCRIPT, WIDTH, ExpressionScript, origins_in
from pinfold.debug.report import MODULE_BODY
from pinfold.debug.stand_ins import brief, is_definition, type_name_of
from pinfold.debug.value_table import ValueTable
from pinfold.errors import CompileError, Frame, LimitExceeded, ScriptError
from pinfold.host.limits import Limits
from pinfold.syntax.source import Source
from pinfold.values.slots import UNINIT, Absent
lazy from pinfold.host.program import run

LIMITS = Limits(timeout=2, memory="512MiB", output="64KiB")


class Answer(NamedTuple):
    type_name: str
    text: str
    output: str = ""


class EvaluationError(Exception):
    """Its message is one line."""


def parse_script(source: str) -> ast.Module:
    """The script's syntax, or an empty module if a dump's source has none."""
    try:
        return Source(source, "").parse()
    except CompileError:
        return ast.Module([], [])


def names_in_sight(frame: Frame | None) -> dict[str, Any]:
    """A comprehension's variable, which a frame may list as `x in <listcomp>`, hides the function's own."""
    return {name.partition(" in ")[0]: value for name, value in frame.locals.items()} if frame else {}


def evaluate(text: str, script: ast.Module, globals_: Mapping[str, Any], frame: Frame | None) -> Answer:
    try:
        expression = _parse(text)
        own = names_in_sight(frame)
        if frame and frame.function == MODULE_BODY:
            own = {name: value for name, value in own.items() if value is not globals_.get(name, ())}
        if (answer := _read_directly(expression, {**globals_, **own})) is not None:
            return answer
        source, inputs = ExpressionScript(script, globals_).build(expression, own)
        result = run(source, inputs=inputs, limits=LIMITS, inference="off")
    except CompileError as error:
        found = error.diagnostics[0]
        raise EvaluationError("SyntaxError: " * (found.code == "syntax") + found.message) from None
    except ScriptError as error:
        raise EvaluationError(_complaint(error)) from None
    except RecursionError:
        raise EvaluationError("the code is nested too deeply for the debugger") from None
    type_name, shown = result.value
    text = shown if isinstance(shown, str) else brief(shown[0], WIDTH)
    return Answer(type_name, text, result.stdout + result.stderr)


def _complaint(error: ScriptError) -> str:
    if isinstance(error, LimitExceeded):
        return error.message.replace("the script", "the expression")
    if error.type_name == "Unavailable":
        return error.message
    return f"{error.type_name}: {error.message}".removesuffix(": ")


def _parse(text: str) -> ast.expr:
    match Source(text.strip(), "<expression>").parse().body:
        case [ast.Expr(expression)]:
            return expression
    raise EvaluationError("that is not one expression; the debugger cannot change the script's state")


def _read_directly(expression: ast.expr, known: Mapping[str, Any]) -> Answer | None:
    """A bare name needs no sandbox, unless one of the script's classes may have a say in how it looks."""
    if isinstance(expression, ast.Name) and expression.id in known:
        value = known[expression.id]
        if isinstance(value, Absent):
            return Answer(repr(value), repr(value))
        table = ValueTable()
        table.add(value)
        if is_definition(value) or not origins_in(table, SCRIPT):
            return Answer(type_name_of(value), brief(value, WIDTH))
    for name in _free_names(expression):
        if isinstance(known.get(name), Absent) and not (known[name] is UNINIT and hasattr(builtins, name)):
            raise EvaluationError(f"{name} is {known[name]}")
    return None


def _free_names(node: ast.AST) -> set[str]:
    names = [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - bound - {inner.arg for inner in ast.walk(node) if isinstance(inner, ast.arg)}
