"""Statements, other than those that handle exceptions or define things."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from pinfold.syntax import definitions, expressions, handlers, names, patterns, targets
from pinfold.syntax.builder import FlowBuilder, Loop
from pinfold.syntax.flow import Literal, Native, Var
from pinfold.syntax.scopes import elif_ladder

_RULES: dict[type[ast.AST], Callable[[FlowBuilder, Any], object]] = {}


def execute(builder: FlowBuilder, body: Sequence[ast.stmt]) -> None:
    outer = builder.node
    for builder.node in body:
        _RULES[type(builder.node)](builder, builder.node)
    builder.node = outer


def _rule(*kinds: type[ast.AST]) -> Callable[[Callable[[FlowBuilder, Any], object]], None]:
    return lambda rule: _RULES.update(dict.fromkeys(kinds, rule))


@_rule(ast.Assign)
def _assign(builder: FlowBuilder, node: ast.Assign) -> None:
    match node:
        case ast.Assign([ast.Tuple(parts)], ast.Tuple(items)) if len(parts) == len(items) and not any(
            isinstance(item, ast.Starred) for item in (*parts, *items)
        ):
            values = [builder.snapshot(expressions.evaluate(builder, item)) for item in items]
            targets.assign_each(builder, parts, values)
        case ast.Assign([target], value):
            targets.assign(builder, target, expressions.evaluate(builder, value))
        case _:
            shared = builder.snapshot(expressions.evaluate(builder, node.value))
            targets.assign_each(builder, node.targets, [shared] * len(node.targets))


@_rule(ast.AnnAssign)
def _annotated(builder: FlowBuilder, node: ast.AnnAssign) -> None:
    if node.value:
        targets.assign(builder, node.target, expressions.evaluate(builder, node.value))


@_rule(ast.Delete)
def _delete(builder: FlowBuilder, node: ast.Delete) -> None:
    for target in node.targets:
        with builder.at(target):
            targets.delete(builder, target)


@_rule(ast.If)
def _if(builder: FlowBuilder, node: ast.If) -> None:
    done = builder.new_block()
    for arm in elif_ladder(node):
        otherwise = builder.new_block()
        expressions.require(builder, arm.test, otherwise)
        execute(builder, arm.body)
        builder.jump(done)
        builder.block = otherwise
    execute(builder, arm.orelse)
    builder.continue_in(done)


@_rule(ast.While, ast.For)
def _loop(builder: FlowBuilder, node: ast.While | ast.For) -> None:
    if isinstance(node, ast.For):
        iterator = targets.iterator_over(builder, node.iter, expressions.evaluate_iterable(builder, node.iter))
    exhausted, done = builder.new_block(), builder.new_block()
    with builder.looping() as again, builder.inside(Loop(again, done)):
        if isinstance(node, ast.For):
            targets.assign(builder, node.target, targets.next_item(builder, iterator, node.iter, exhausted))
        else:
            expressions.require(builder, node.test, exhausted)
        execute(builder, node.body)
    builder.block = exhausted
    execute(builder, node.orelse)
    builder.continue_in(done)


@_rule(ast.Break, ast.Continue)
def _leave_pass(builder: FlowBuilder, node: ast.Break | ast.Continue) -> None:
    depth, loop = next((i, loop) for i, loop in reversed(list(enumerate(builder.enclosing))) if isinstance(loop, Loop))
    resume = builder.new_block()
    builder.unwind(depth)
    builder.jump(loop.done if isinstance(node, ast.Break) else loop.again)
    builder.block = resume


@_rule(ast.Return)
def _return(builder: FlowBuilder, node: ast.Return) -> None:
    value = expressions.evaluate(builder, node.value) if node.value else Literal(None)
    resume = builder.new_block()
    if not all(isinstance(enclosing, Loop) for enclosing in builder.enclosing):
        value = builder.snapshot(value)
        builder.unwind(0)
    builder.effect("return", (value,))
    builder.block = resume


@_rule(ast.Raise)
def _raise(builder: FlowBuilder, node: ast.Raise) -> None:
    if node.exc:
        builder.call("_native.raise", *[expressions.evaluate(builder, part) for part in (node.exc, node.cause) if part])
    elif builder.handling:
        builder.call_in_passing("_native.raise_handled")
    else:
        builder.call("_native.raise_handled")
    builder.effect("unreachable")


@_rule(ast.Assert)
def _assert(builder: FlowBuilder, node: ast.Assert) -> None:
    done, failed = builder.new_block(), builder.new_block()
    expressions.branch_on(builder, node.test, done, failed)
    # The two sides of a comparison are the best account of why it was false.
    is_comparison = isinstance(node.test, ast.Compare) and len(node.test.ops) == 1
    outcome = builder.block.steps[-1].args if is_comparison else ()
    builder.block = failed
    error = (
        builder.call("AssertionError", expressions.evaluate(builder, node.msg))
        if node.msg
        else Native("AssertionError")
    )
    with builder.at(node.test):
        builder.call("_native.raise", error)
    builder.block.steps[-1].blames = next((value.definition for value in outcome if isinstance(value, Var)), None)
    builder.effect("unreachable")
    builder.block = done


_rule(ast.Pass, ast.Global, ast.Nonlocal)(lambda builder, node: None)
_rule(ast.Expr)(lambda builder, node: expressions.evaluate(builder, node.value))
_rule(ast.AugAssign)(lambda builder, node: targets.update(builder, node))
_rule(ast.Import)(lambda builder, node: names.import_modules(builder, node))
_rule(ast.ImportFrom)(lambda builder, node: names.import_members(builder, node))
_rule(ast.Try)(lambda builder, node: handlers.try_statement(builder, node))
_rule(ast.With)(lambda builder, node: handlers.with_statement(builder, node.items, node.body))
_rule(ast.Match)(lambda builder, node: patterns.match_statement(builder, node))
_rule(ast.FunctionDef, ast.ClassDef)(lambda builder, node: definitions.define(builder, node))
