"""Comprehensions and generator expressions. All but a generator that escapes become loops in place."""

import ast
from collections.abc import Callable, Sequence

from pinfold.syntax import definitions, expressions, names, targets, yields
from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.flow import FlowBlock, Literal, Operand, Var
from pinfold.syntax.scopes import ITERATOR_PARAMETER, Comprehension


def comprehension(builder: FlowBuilder, node: Comprehension) -> Operand:
    if isinstance(node, ast.GeneratorExp) and node not in builder.translation.scopes.fused:
        return _generator(builder, node)
    if isinstance(node, ast.DictComp):
        table = builder.compute("dict")
        _inline(builder, node, lambda key, value: builder.effect("set_item", (table, key, value)))
        return table
    return _collect(builder, node, "set" if isinstance(node, ast.SetComp) else "list")


def _collect(builder: FlowBuilder, node: Comprehension, kind: str) -> Operand:
    collection, add = (builder.call("set"), "set.add") if kind == "set" else (builder.compute("list"), "list.append")
    takes_all = kind == "list" and len(node.generators) == 1 and not node.generators[0].ifs
    _inline(builder, node, lambda item: builder.call(add, collection, item), filling=collection if takes_all else None)
    return collection


def _first_iterator(builder: FlowBuilder, node: Comprehension, filling: Var | None = None) -> Operand:
    iterable = node.generators[0].iter
    return targets.iterator_over(builder, iterable, expressions.evaluate(builder, iterable), filling)


def _loops(
    builder: FlowBuilder,
    iterator: Operand,
    clauses: Sequence[ast.comprehension],
    innermost: Callable[[], object],
) -> None:
    clause, *inner = clauses
    done = builder.new_block()
    with builder.looping() as again:
        targets.assign(builder, clause.target, targets.next_item(builder, iterator, clause.iter, done))
        for test in clause.ifs:
            expressions.require(builder, test, again)
        if inner:
            iterable = expressions.evaluate_iterable(builder, inner[0].iter)
            _loops(builder, targets.iterator_over(builder, inner[0].iter, iterable), inner, innermost)
        else:
            innermost()
    builder.block = done


def _inline(
    builder: FlowBuilder,
    node: Comprehension,
    consume: Callable[..., object],
    done: FlowBlock | None = None,
    filling: Var | None = None,
) -> None:
    """Emit the loops, and `consume` inside them. It may leave early by jumping to `done`."""
    iterator = _first_iterator(builder, node, filling)
    done = done or builder.new_block()
    scope, outer = builder.translation.scopes.of[node], builder.within
    consumer = builder.translation.scopes.fused.get(node)
    results = [*filter(None, (node.key, node.value))] if isinstance(node, ast.DictComp) else [node.elt]
    parts = [*results, *node.generators[0].ifs, *node.generators[1:]]
    inner = [found for part in parts for found in ast.walk(part)] if consumer else []

    def innermost() -> None:
        values, within = [expressions.evaluate(builder, part) for part in results], builder.within
        builder.within = outer if consumer else within  # What is done with a generator's item is not its own work.
        consume(*values)
        builder.within = within

    mentions = frozenset(found.id for found in inner if isinstance(found, ast.Name))
    guard = builder.new_block() if any(isinstance(found, ast.Call) for found in inner) else None
    with builder.at(consumer or node), builder.inlining(scope.name, consumer is not None, mentions):
        names.open_scope(builder, scope)
        if guard:
            builder.continue_under(guard)
        _loops(builder, iterator, node.generators, innermost)
    builder.jump(done)
    if guard:
        builder.block = guard
        builder.call_in_passing("_native.reject_stop_iteration")
        builder.fail()
    builder.block = done
    names.close_scope(builder)


def _generator(builder: FlowBuilder, node: ast.GeneratorExp) -> Operand:
    def body(inner: FlowBuilder) -> Operand:
        iterator = names.load_variable(inner, inner.scope.variables[ITERATOR_PARAMETER])
        _loops(
            inner,
            iterator,
            node.generators,
            lambda: yields.plain(inner, expressions.evaluate(inner, node.elt)),
        )
        return Literal(None)

    iterator = _first_iterator(builder, node)
    signature = ast.arguments([ast.arg(ITERATOR_PARAMETER)], [], None, [], [], None, [])
    return builder.compute("call", (definitions.closure(builder, node, signature, body), iterator), ())


def fold(builder: FlowBuilder, call: ast.Call) -> Operand | None:
    """A builtin's whole work on a fused generator expression, unless it is content with a list."""
    name, node = call.func.id if isinstance(call.func, ast.Name) else "", call.args[0]
    assert isinstance(node, ast.GeneratorExp)
    if name in ("list", "set"):
        return _collect(builder, node, name)
    if name in ("any", "all"):
        return _search(builder, node, stop_at=name == "any")
    if name in ("min", "max"):
        return _extreme(builder, node, name)
    if name == "sum":
        start = expressions.evaluate(builder, call.args[1]) if call.args[1:] else Literal(0)
        return _total(builder, node, start)
    return None


def _search(builder: FlowBuilder, node: ast.GeneratorExp, stop_at: bool) -> Operand:
    result, done = builder.assign(Var(), Literal(not stop_at)), builder.new_block()

    def consume(item: Operand) -> None:
        found, onward = builder.new_block(), builder.new_block()
        builder.effect("branch", (item,), None, *((found, onward) if stop_at else (onward, found)))
        builder.block = found
        builder.assign(result, Literal(stop_at))
        builder.jump(done)
        builder.block = onward

    _inline(builder, node, consume, done)
    return result


def _extreme(builder: FlowBuilder, node: ast.GeneratorExp, name: str) -> Operand:
    best, found = Var(), builder.assign(Var(), Literal(False))

    def consume(item: Operand) -> None:
        first, onward = builder.fork(found), builder.new_block()
        better = builder.compute("test", (item, best), "lt" if name == "min" else "gt")
        builder.effect("branch", (better,), None, first, onward)
        builder.block = first
        builder.assign(best, item)
        builder.assign(found, Literal(True))
        builder.continue_in(onward)

    _inline(builder, node, consume)
    empty, done = builder.fork(found), builder.block
    builder.block = empty
    builder.call(f"builtins.{name}", Literal(()))  # which raises CPython's own complaint
    builder.effect("unreachable")
    builder.block = done
    return best


def _total(builder: FlowBuilder, node: ast.GeneratorExp, start: Operand) -> Operand:
    if isinstance(start, Literal) and isinstance(start.value, str | bytes):
        return builder.call("builtins.sum", _collect(builder, node, "list"), start)
    total = builder.assign(Var(), start)
    error = builder.assign(Var(), Literal(0.0))

    def consume(item: Operand) -> None:
        builder.assign(total, builder.call("_native.correct_sum", total, error, item))
        builder.assign(error, builder.call("_native.track_sum_error", error, total, item))
        builder.assign(total, builder.compute("binary", (total, item), ("add", False)))

    _inline(builder, node, consume)
    return builder.call("_native.correct_sum", total, error)
