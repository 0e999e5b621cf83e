"""The builtins that go through all of a sequence. Each keeps what it has found so far in hidden locals."""

import ast
from collections.abc import Callable
from dataclasses import replace

from pinfold.bounds import (
    comparisons,
    conversions,
    expressions,
    iteration,
    loops,
    memory,
    numbers,
    ownership,
    sequences,
    types,
    values,
    variables,
)
from pinfold.bounds.body import Body, Path
from pinfold.bounds.refusals import unsupported
from pinfold.bounds.values import Val
from pinfold.infer.types import Interval
from pinfold.ir.builder import BOOL, INT, integer, zero
from pinfold.ir.ops import Const, Value
from pinfold.values.flat import layouts as flat
from pinfold.values.kinds import NativeKind

_KEYWORDS = {
    "sum": {"start"},
    "math.prod": {"start"},
    "min": {"key", "default"},
    "max": {"key", "default"},
    "sorted": {"key", "reverse"},
}


def call(body: Body, name: str, node: ast.Call) -> Val:
    options = {word.arg or "": word.value for word in node.keywords}
    match name, node.args:
        case _ if options.keys() - _KEYWORDS.get(name, set()):
            pass
        case "sum", [_] | [_, _]:
            return _total(body, _items(body, node), node.args[1] if node.args[1:] else options.get("start"))
        case "math.prod", [_]:
            return _product(body, _items(body, node), options.get("start"))
        case "any" | "all", [items]:
            return _search(body, _finished(body, items), name == "any")
        case "sorted", [items]:
            return _sorted(body, items, options)
        case "min" | "max", [_, _, *_] if not options:
            return _extreme_of(body, name, [expressions.evaluate(body, argument) for argument in node.args])
        case "min" | "max", [_]:
            return _extreme(body, name, _items(body, node), options)
        case "min" | "max", _ if "default" not in options:
            return _extreme(body, name, ast.copy_location(ast.Tuple(node.args), node), options)
    unsupported(node, f"these arguments to {name}()", "pass the usual ones")


def _finished(body: Body, items: ast.expr) -> ast.expr | Val:
    """A list comprehension runs to its end before the call begins, so it cannot be fused with the call's own loop."""
    return expressions.look(body, items) if isinstance(items, ast.ListComp) else items


def _items(body: Body, node: ast.Call) -> ast.expr | Val:
    """Fusing cannot be seen unless another argument runs code of its own."""
    others = [*node.args[1:], *(word.value for word in node.keywords)]
    is_inert = all(isinstance(other, ast.Constant) for other in others)
    return node.args[0] if is_inert else _finished(body, node.args[0])


def _starting(body: Body, name: str, start: ast.expr | None, usual: int) -> Callable[[], None]:
    def begin() -> None:
        variables.assign(body, name, expressions.evaluate(body, start) if start else values.whole(body.int, usual))

    return begin


def _hidden(body: Body, role: str) -> str:
    return f".{role}@{body.builder.position}"


def _total(body: Body, items: ast.expr | Val, start: ast.expr | None) -> Val:
    """Like CPython, it keeps the rounding error of a sum of floats, and adds that at the end."""
    total, error = _hidden(body, "total"), body.builder.variable(NativeKind.FLOAT)
    body.builder.assign(error, zero(NativeKind.FLOAT))

    def add(item: Val, _: Interval) -> None:
        before = variables.read(body, total)
        if isinstance(item.ty, flat.Composite | flat.Text | flat.Byte):
            body.refuse(f"sum() cannot add {item.ty}", "convert each item to an int or a float")
        after = expressions.binary(body, "add", before, item)
        if isinstance(before.ty, flat.Float):
            lost = body.call("flat_numbers.lost_in_sum", before.value, numbers.to_float(body, item).value, after.value)
            body.builder.assign(error, numbers.rounded(body, body.compute("fadd", error, lost)).value)
        variables.assign(body, total, after)

    iteration.each(body, items, add, {total}, _starting(body, total, start, 0))
    result = _last_read(body, total)
    is_float = isinstance(result.ty, flat.Float)
    return numbers.rounded(body, body.call("flat_numbers.corrected_sum", result.value, error)) if is_float else result


def _product(body: Body, items: ast.expr | Val, start: ast.expr | None) -> Val:
    product = _hidden(body, "product")

    def multiply(item: Val, _: Interval) -> None:
        variables.assign(body, product, expressions.binary(body, "mul", variables.read(body, product), item))

    iteration.each(body, items, multiply, {product}, _starting(body, product, start, 1))
    return _last_read(body, product)


def _last_read(body: Body, name: str) -> Val:
    val = replace(variables.read(body, name), owner=None)
    del body.facts[name]
    return val


def _search(body: Body, items: ast.expr | Val, stops_at: bool) -> Val:
    stopped: list[Path] = []

    def test(item: Val, _: Interval) -> None:
        yes, no = body.split(comparisons.truth(body, item))
        stopped.extend(yes if stops_at else no)
        body.merge(no if stops_at else yes)

    iteration.each(body, items, test)
    ended = body.leave()
    return Val(flat.BOOL, comparisons.from_paths(body, *((stopped, ended) if stops_at else (ended, stopped))))


def _extreme_of(body: Body, name: str, candidates: list[Val]) -> Val:
    """Of two that are equal, the first is kept."""
    best, pick = candidates[0], min if name == "min" else max
    for candidate in candidates[1:]:
        body.spend(1)
        is_better = comparisons.compare(body, "lt" if name == "min" else "gt", candidate, best)
        ty = conversions.common_type(body, [best, candidate])
        if isinstance(is_better, Const) or not isinstance(ty, flat.Scalar):
            yes, no = body.split(is_better)
            best = conversions.choose(body, [*((path, candidate) for path in yes), *((path, best) for path in no)])
        else:
            span = (
                Interval(*map(pick, best.span, candidate.span, strict=True))
                if isinstance(ty, flat.Int)
                else Val(ty).span
            )
            both = (conversions.convert(body, val, ty, is_declared=False).value for val in (candidate, best))
            best = Val(ty, body.builder.select(is_better, *both), span)
    return best


def _keyed(body: Body, item: Val, key: ast.expr | None) -> Val:
    if key is None:
        return item
    if any(isinstance(node, ast.NamedExpr) or ownership.resized_by(node) for node in ast.walk(key)):
        unsupported(key, "a key that assigns a variable, or changes a list's length", "write the loop out")
    match key:
        case ast.Lambda(ast.arguments(args=[ast.arg(name)]), applied):
            pass
        case _:
            name = ".item"
            applied = ast.copy_location(ast.Call(key, [ast.copy_location(ast.Name(name), key)]), key)
    with iteration.own_variables(body, key, [name]) as (own,):
        variables.assign(body, own, item)
        return expressions.evaluate(body, applied)


def _extreme(body: Body, name: str, items: ast.expr | Val, options: dict[str, ast.expr]) -> Val:
    best, best_key, has_one = _hidden(body, "best"), _hidden(body, "key"), body.builder.variable(BOOL)
    defaults: list[Val] = []
    key, hidden = options.get("key"), [best, best_key] if "key" in options else [best]
    for each in hidden:
        variables.assign(body, each, Val(types.NEVER))
    body.builder.assign(has_one, Const(BOOL, 0))

    def consider(item: Val, _: Interval) -> None:
        item = memory.in_register(body, item)
        found = [item, _keyed(body, item, key)] if key else [item]
        for each, val in zip(hidden, found, strict=True):
            variables.widen(body, each, val.ty)
        later, first = body.split(has_one)
        body.merge(later)
        better, worse = body.split(
            comparisons.compare(body, "lt" if name == "min" else "gt", found[-1], variables.read(body, hidden[-1]))
        )
        body.merge([*first, *better])
        for each, val in zip(hidden, found, strict=True):
            variables.assign(body, each, val)
        body.builder.assign(has_one, Const(BOOL, 1))
        body.merge([*body.leave(), *worse])

    def begin() -> None:
        if "default" in options:
            defaults.append(expressions.evaluate(body, options["default"]))

    iteration.each(body, items, consider, hidden, begin)
    result = [_last_read(body, each) for each in hidden][0]
    if not defaults:
        body.require(has_one, "ValueError", f"{name}() iterable argument is empty")
        return result
    yes, no = body.split(has_one)
    return conversions.choose(body, [(yes[0], result), (no[0], defaults[0])])


def _sorted(body: Body, items: ast.expr, options: dict[str, ast.expr]) -> Val:
    """Each item goes to its rank, which is the count of those that belong before it. That is stable, and quadratic."""
    source = sequences.collect(body, items)
    is_reversed = expressions.look(body, options["reverse"]).constant if "reverse" in options else False
    if is_reversed is None:
        unsupported(options["reverse"], "a direction that is computed", "write reverse=True, or leave it out")
    count, keys = memory.length(body, source), source
    if key := options.get("key"):
        keys = sequences.collect(
            body, loops.counted(body, count, lambda at: _keyed(body, memory.item(body, source, at), key))
        )
    assert isinstance(source.ty, flat.Series)
    ty, made, rank = source.ty, conversions.new_series(body, source.ty, count), body.builder.variable(INT)

    def is_before(other: Value, index: Value) -> Value:
        ours, theirs = memory.item(body, keys, index), memory.item(body, keys, other)
        is_less = comparisons.compare(body, "gt" if is_reversed else "lt", theirs, ours)
        is_tied = body.compute("both", comparisons.compare(body, "eq", theirs, ours), body.compute("slt", other, index))
        return body.builder.cast(body.compute("either", is_less, is_tied), INT)

    def place(index: Val) -> None:
        own = memory.item(body, keys, index.value)
        body.require(comparisons.compare(body, "eq", own, own), "ValueError", "bounded code cannot sort NaN")
        body.builder.assign(rank, integer(0))
        loops.count(
            body,
            count,
            lambda other: body.builder.assign(rank, body.compute("add", rank, is_before(other.value, index.value))),
        )
        memory.store(body, memory.item(body, source, index.value), made.value, memory.item_offset(body, ty, rank))

    loops.count(body, count, place)
    return replace(made, sharing=source.sharing)
