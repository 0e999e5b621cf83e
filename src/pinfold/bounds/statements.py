"""Statements."""

import ast
import math
from collections.abc import Sequence
from dataclasses import replace

from pinfold.bounds import (
    assignments,
    conditions,
    expressions,
    growth,
    host_calls,
    iteration,
    lists,
    loops,
    memory,
    ownership,
    patterns,
    text,
    types,
    values,
    variables,
)
from pinfold.bounds.body import Body, Exits, Path
from pinfold.bounds.refusals import unsupported
from pinfold.bounds.values import Val
from pinfold.ir.builder import integer
from pinfold.ir.ops import Value
from pinfold.syntax.scopes import elif_ladder
from pinfold.values.classes import EXCEPTION_BASES
from pinfold.values.flat.ports import RESULT_SLOT
from pinfold.values.kinds import NativeKind
from pinfold.values.word import UNIT

_REFUSED = {
    ast.FunctionDef: ("a nested function", "define it at the top level, and pass it what it needs"),
    ast.ClassDef: ("a nested class", "define it at the top level"),
    ast.Import: ("an import", "import it at the top level"),
    ast.ImportFrom: ("an import", "import it at the top level"),
    ast.Delete: ("this `del`", "delete one item of a list, or leave the variable be"),
    ast.Try: ("`finally`", "catch with `except`, and put what follows after the statement"),
    ast.With: ("`with`", "do this in ordinary code"),
}


def execute(body: Body, statements: Sequence[ast.stmt]) -> None:
    for node in statements:
        if body.is_reachable:
            body.locate(node)
            body.spend(1)
            body.in_use = ()
            _execute(body, node)
            body.in_use = ()


def _execute(body: Body, node: ast.stmt) -> None:
    match node:
        case ast.Pass() | ast.Global() | ast.Expr(ast.Constant()):
            pass
        case ast.Expr(ast.Call() as call) if host_calls.is_host_call(body, call):
            host_calls.call(body, call, None, is_used=False)
        case ast.Expr(value):
            expressions.look(body, value)
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(sources)) if assignments.is_exchange(body, targets, sources):
            moved = [replace(expressions.look(body, source), owner=None) for source in sources]
            for target, val in zip(targets, moved, strict=True):
                assignments.assign(body, target, val)
        case ast.Delete([ast.Subscript(container, index)]) if not isinstance(index, ast.Slice):
            lists.resize(body, container, "pop", [index])
        case ast.Assign(targets, value):
            val = expressions.evaluate(body, value, assignments.wanted_by(body, targets[0]))
            for target in targets:
                assignments.assign(body, target, replace(val, sharing=values.Sharing.SHARED) if targets[1:] else val)
        case ast.AnnAssign(target, _, value):
            if value:
                assignments.assign(body, target, expressions.evaluate(body, value, assignments.wanted_by(body, target)))
        case ast.AugAssign():
            assignments.augment(body, node)
        case ast.Return(value):
            finish(body, expressions.lend(body, value, variables.wanted_for(body, "return")) if value else values.NONE)
        case ast.If():
            _if(body, node)
        case ast.For():
            _for(body, node)
        case ast.While():
            _while(body, node)
        case ast.Break():
            body.exits[-1].breaks += body.leave()
        case ast.Continue():
            body.exits[-1].continues += body.leave()
        case ast.Match():
            patterns.match(body, node)
        case ast.Raise(ast.expr() as exception, None):
            _raise(body, exception)
        case ast.Assert(test, message):
            yes, no = conditions.split(body, test)
            if body.merge(no):
                _throw(body, body.program.exception_class("AssertionError"), message)
            body.merge(yes)
        case ast.Try(finalbody=[]):
            _try(body, node)
        case _:
            unsupported(node, *_REFUSED.get(type(node), ("this statement", "use `if`, `for`, `match` and `raise`")))


def finish(body: Body, val: Val) -> None:
    """Return from the function."""
    if types.Reference in val.ty.kinds:
        body.refuse("a reference cannot leave its function", "return its .value")
    val = memory.in_register(body, variables.fitted(body, "return", val)[0])
    body.results.append(val)
    if body.is_entry:
        memory.write_slot(body, val, RESULT_SLOT)
    body.builder.effect("return", (integer(UNIT, NativeKind.WORD) if body.is_entry else val.value,))
    body.leave()


def _if(body: Body, node: ast.If) -> None:
    arms, ends = elif_ladder(node), []
    for arm in arms:
        yes, no = conditions.split(body, arm.test)
        if body.merge(yes):
            execute(body, arm.body)
            ends += body.leave()
        if not body.merge(no):
            break
    execute(body, arms[-1].orelse)
    body.merge([*ends, *body.leave()])


def _for(body: Body, node: ast.For) -> None:
    changed = set().union(*map(variables.changed_by, (node.target, *node.body)))

    def one_pass(item: Val) -> None:
        assignments.assign(body, node.target, item)
        execute(body, node.body)

    source = iteration.source_of(body, node.iter, changed)
    with growth.counted_in(body, node):
        ended, broken = loops.repeat(body, source, one_pass, changed)
    _after_loop(body, node, ended, broken)


def _after_loop(body: Body, node: ast.For | ast.While, ended: list[Path], broken: list[Path]) -> None:
    body.merge(ended)
    execute(body, node.orelse)
    body.merge([*body.leave(), *broken])


def _while(body: Body, node: ast.While) -> None:
    """The verifier accepts it only if every pass yields."""
    outer, exits = body.builder.block, Exits(math.inf)
    head = loops.open_loop(body, math.inf, variables.changed_by(node))
    is_main = body.stream is not None and body.stream.begin_pass(body, node, head)
    at_head = dict(body.facts)
    body.exits.append(exits)
    yes, ended = conditions.split(body, node.test)
    body.merge(yes)
    execute(body, node.body)
    body.exits.pop()
    if body.merge([*exits.continues, *body.leave()], head):
        loops.note_sharing(body, node, at_head)
        if body.stream and is_main:
            body.stream.pass_ends += body.leave()
        else:
            body.builder.jump(head)
    _after_loop(body, node, loops.outside(body, ended, outer), loops.outside(body, exits.breaks, outer))


def _exception_class(body: Body, node: ast.expr) -> Value:
    name = body.program.builtin(body, node)
    if name not in EXCEPTION_BASES or name == "StopIteration":
        unsupported(node, f"the exception {ast.unparse(node)}", "use a builtin one, such as ValueError")
    return body.program.exception_class(name)


def _raise(body: Body, node: ast.expr) -> None:
    match node:
        case ast.Call(cls, [] | [_] as arguments, []):
            _throw(body, _exception_class(body, cls), arguments[0] if arguments else None)
        case _:
            _throw(body, _exception_class(body, node), None)


def _throw(body: Body, cls: Value, message: ast.expr | None) -> None:
    val = message and expressions.look(body, message)
    if not val:
        body.call("exceptions.raise_empty", cls)
    elif val.text is not None:
        body.call("exceptions.raise_message", cls, body.string(val.text))
    else:
        text.bounds_of(body, val)
        body.call("flat_text.raise_text", body.arena, cls, val.value)
    body.leave()


def _try(body: Body, node: ast.Try) -> None:
    if any(clause.name for clause in node.handlers) or any(isinstance(n, ast.Yield) for n in ast.walk(node)):
        unsupported(node, "`except ... as`, or a `yield` inside `try`", "catch by class alone, around the arithmetic")
    outer, handler = body.builder.block, body.builder.new_block()
    facts, sharings = dict(body.facts), len(body.sharings)
    body.go_on_in(body.builder.function.new_block(handler, outer.in_loop))
    execute(body, node.body)
    finished = loops.outside(body, body.leave(), outer)
    body.enter(Path(handler, facts))
    variables.forget(body, set().union(*map(variables.changed_by, node.body)))
    for name, sharing in body.sharings[sharings:]:
        ownership.share(body, name, sharing)
    ends = []
    for clause in node.handlers:
        caught: list[Path] = []
        for cls in getattr(clause.type, "elts", [clause.type or ast.Name("BaseException")]):
            yes, no = body.split(body.call("arenas.catch", _exception_class(body, cls)))
            caught += yes
            body.merge(no)
        others = body.leave()
        body.merge(caught)
        execute(body, clause.body)
        ends += body.leave()
        body.merge(others)
    body.builder.position = None
    body.builder.effect("fail")
    body.merge(finished)
    execute(body, node.orelse)
    body.merge([*body.leave(), *ends])
