"""What can be looped over, and the most passes that each takes."""

import ast
import math
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from pinfold.bounds import (
    assignments,
    conditions,
    expressions,
    loops,
    memory,
    numbers,
    ownership,
    sequences,
    text,
    values,
    variables,
)
from pinfold.bounds.body import Body
from pinfold.bounds.loops import Source
from pinfold.bounds.refusals import UNBOUNDED_LOOP, unsupported
from pinfold.bounds.values import Val
from pinfold.infer import intervals
from pinfold.infer.types import ALL_INTS, Interval
from pinfold.ir.builder import integer
from pinfold.ir.ops import Value
from pinfold.syntax.expressions import OPERATOR_STEMS
from pinfold.values.flat import layouts as flat

type Consumer = Callable[[Val, Interval], object]  # takes an item, and how many there may be

_ADAPTERS = "range", "enumerate", "zip", "reversed"


def is_lazy(body: Body, node: ast.expr) -> bool:
    """Whether the expression is something to loop over, and no value."""
    is_adapter = isinstance(node, ast.Call) and body.program.builtin(body, node.func) in _ADAPTERS
    return is_adapter or isinstance(node, ast.GeneratorExp)


def source_of(body: Body, node: ast.expr, changed: Collection[str]) -> Source:
    """`changed` has the locals that the loop may change."""
    if isinstance(node, ast.Call) and (name := body.program.builtin(body, node.func)) in _ADAPTERS:
        if name == "zip" and node.args and [word.arg for word in node.keywords] == ["strict"]:
            if isinstance(strict := node.keywords[0].value, ast.Constant):
                return _zipped(body, [source_of(body, inner, changed) for inner in node.args], bool(strict.value))
        arguments = [*node.args, *(word.value for word in node.keywords if (name, word.arg) == ("enumerate", "start"))]
        if len(arguments) == len(node.args) + len(node.keywords):
            match name, arguments:
                case "range", [_] | [_, _] | [_, _, _]:
                    return _range(body, arguments)
                case "reversed", [inner]:
                    return _reversed(body, inner, changed)
                case "enumerate", [inner] | [inner, _]:
                    return _enumerated(body, source_of(body, inner, changed), arguments[1:])
                case "zip", [_, *_]:
                    return _zipped(body, [source_of(body, inner, changed) for inner in arguments])
        unsupported(node, f"these arguments to {name}", "pass only the usual ones, by position")
    return items_of(body, expressions.lend(body, node), changed)


def items_of(body: Body, val: Val, changed: Collection[str] = ()) -> Source:
    """Like CPython's iterator, it sees the list as it is at each pass."""
    if isinstance(val.ty, flat.Text):
        return text.characters(body, val)
    spans = [part.span for part in val.parts or () if isinstance(part.ty, flat.Int)]
    series = sequences.as_series(body, val)
    passes = series.length
    if series.owner in changed:
        series = replace(series, span=Val(series.ty).span)
        passes = Interval(min(passes.low, 1), series.length.high)

    def item(index: Value) -> Val:
        found = ownership.take(body, memory.item(body, series, index), is_whole=False)
        is_known = spans and isinstance(found.ty, flat.Int)
        return replace(found, span=Interval(min(spans).low, max(span.high for span in spans))) if is_known else found

    if series.owner not in changed:
        return loops.counted(body, memory.length(body, series), item)
    return Source(passes, lambda index: body.compute("ult", index, memory.length(body, series).value), item)


def _range(body: Body, arguments: list[ast.expr]) -> Source:
    given = [numbers.need_int(body, expressions.look(body, argument, body.int)) for argument in arguments]
    start, stop = given[:2] if len(given) > 1 else (values.whole(body.int, 0), given[0])
    step = given[2] if len(given) > 2 else values.whole(body.int, 1)
    distance = intervals.BINARY["sub"](stop.span, start.span)
    written = written_distance(body, *arguments[:2])
    return stepping(body, start, stop, step, (written and intervals.meet(written, distance)) or written or distance)


def written_distance(body: Body, start: ast.expr | None = None, stop: ast.expr | None = None) -> Interval | None:
    """`i` and `i + 4` are four apart, whatever `i` is."""
    if not (start and stop) or not all(_is_inert(body, node) for end in (start, stop) for node in ast.walk(end)):
        return None
    return _distance(body, start, stop)


def _is_inert(body: Body, node: ast.AST) -> bool:
    """Whether it leaves every local as it is."""
    if isinstance(node, ast.Call):
        return body.program.builtin(body, node.func) in ("min", "max", "len", "abs")
    return not isinstance(node, ast.NamedExpr | ast.Yield)


def _distance(body: Body, start: ast.expr, stop: ast.expr) -> Interval:
    pairs = [(later, stop) for later in _candidates(body, start, "max")]
    pairs += [(start, earlier) for earlier in _candidates(body, stop, "min") if not pairs]
    if pairs:
        return Interval(-math.inf, min(_distance(body, *pair).high for pair in pairs))
    (base, first), (other, last) = _offset(body, start), _offset(body, stop)
    return intervals.BINARY["sub"](last, first) if base == other else ALL_INTS


def _candidates(body: Body, node: ast.expr, choice: str) -> list[ast.expr]:
    """The arguments of a call of `min` or `max`."""
    is_choice = isinstance(node, ast.Call) and body.program.builtin(body, node.func) == choice and not node.keywords
    return node.args if is_choice and node.args[1:] else []  # type: ignore[attr-defined]


def _offset(body: Body, node: ast.expr) -> tuple[str, Interval]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        if isinstance(node.right, ast.Constant | ast.Name):
            amount = expressions.unchecked(body, node.right)
            if isinstance(amount.ty, flat.Int) and amount.span.high - amount.span.low < math.inf:
                base, offset = _offset(body, node.left)
                return base, intervals.BINARY[OPERATOR_STEMS[type(node.op)]](offset, amount.span)
    return ast.dump(node), Interval(0, 0)


def stepping(body: Body, start: Val, stop: Val, step: Val, distance: Interval) -> Source:
    """The ints of a range. `distance` is what is known of `stop - start`."""
    if step.span.low <= 0 <= step.span.high:
        body.refuse("the sign of this step is not known", "use a constant, or max(step, 1)", UNBOUNDED_LOOP)
    is_rising = step.span.low > 0
    far, stride = (distance, step.span) if is_rising else (intervals.negate(distance), intervals.negate(step.span))
    passes = Interval(_passes(far.low, stride.high), _passes(far.high, stride.low))
    count: Value = integer(passes.low)
    if passes.constant is None:
        count = body.call("flat_numbers.trip_count", start.value, stop.value, step.value)
    span = Interval(start.span.low, stop.span.high - 1) if is_rising else Interval(stop.span.low + 1, start.span.high)

    def item(index: Value) -> Val:
        return Val(body.int, body.compute("add", start.value, body.compute("mul", index, step.value)), span)

    return loops.counted(body, Val(body.int, count, passes), item)


def _passes(distance: float, stride: float) -> float:
    if distance <= 0 or math.inf in (distance, stride):
        return 0 if distance <= 0 else distance if distance == math.inf else 1
    return -(-distance // stride)


def _reversed(body: Body, node: ast.expr, changed: Collection[str]) -> Source:
    source = source_of(body, node, changed)
    if source.total is None:
        unsupported(node, "reversed() of this", "reverse a range, an array, or a list that the loop does not resize")
    last = body.compute("sub", source.total, integer(1))
    return source._replace(item=lambda index: source.item(body.compute("sub", last, index)))


def _enumerated(body: Body, source: Source, start: list[ast.expr]) -> Source:
    first = numbers.need_int(body, expressions.look(body, start[0])) if start else values.whole(body.int, 0)
    span = Interval(0, max(source.passes.high - 1, 0))

    def item(index: Value) -> Val:
        position = numbers.int_operation(body, "add", first, numbers.fit(body, index, span))
        return values.tuple_of([numbers.check_constant(body, position), source.item(index)])

    return Source(source.passes, source.has, item)


def _zipped(body: Body, sources: list[Source], is_strict: bool = False) -> Source:
    def has(index: Value) -> Value:
        condition = sources[0].has(index)
        for place, source in enumerate(sources[1:], 2):
            own = source.has(index)
            earlier = "argument 1" if place == 2 else f"arguments 1-{place - 1}"
            for word, has_more, other in (("shorter", condition, own), ("longer", own, condition)) * is_strict:
                is_level = body.compute("either", body.compute("not", has_more), other)
                body.require(is_level, "ValueError", f"zip() argument {place} is {word} than {earlier}")
            condition = body.compute("both", condition, own)
        return condition

    passes = Interval(min(source.passes.low for source in sources), min(source.passes.high for source in sources))
    if is_strict and not passes.high:
        has(integer(0))
    return Source(passes, has, lambda index: values.tuple_of([source.item(index) for source in sources]))


def each(
    body: Body,
    iterable: ast.expr | Val,
    consume: Consumer,
    changed: Collection[str] = (),
    begin: Callable[[], object] = lambda: None,
) -> Interval:
    """Loop over anything, a comprehension included. `changed` has the locals that `consume` assigns.

    `begin` comes after the iterable has been evaluated and before its first item, as a call's later arguments do.
    """
    if isinstance(iterable, ast.GeneratorExp | ast.ListComp):
        first = source_of(body, iterable.generators[0].iter, changed := {*changed, *variables.changed_by(iterable)})
        begin()
        targets = [node for clause in iterable.generators for node in ast.walk(clause.target)]
        with own_variables(body, iterable, [node.id for node in targets if isinstance(node, ast.Name)]) as own:
            return _clauses(body, iterable, 0, first, Interval(1, 1), consume, {*changed, *own})
    if isinstance(iterable, Val) or not is_lazy(body, iterable):
        source = items_of(body, iterable if isinstance(iterable, Val) else expressions.look(body, iterable))
    else:
        source = source_of(body, iterable, changed)
    begin()
    body.merge(loops.repeat(body, source, lambda item: consume(item, source.passes), changed)[0])
    return source.passes


@contextmanager
def own_variables(body: Body, scope: ast.expr | ast.pattern, names: list[str]) -> Iterator[list[str]]:
    outer, own = body.renamed, {name: f"{name}@{scope.lineno}:{scope.col_offset}" for name in names}
    body.renamed = outer | own
    yield list(own.values())
    body.renamed = outer
    body.facts = {key: known for key, known in body.facts.items() if key not in own.values()}


def _clauses(
    body: Body,
    node: ast.GeneratorExp | ast.ListComp,
    depth: int,
    source: Source,
    outer: Interval,
    consume: Consumer,
    changed: set[str],
) -> Interval:
    clause, total = node.generators[depth], Interval(0, 0)
    passes = intervals.BINARY["mul"](outer, Interval(0, source.passes.high) if clause.ifs else source.passes)

    def one_pass(item: Val) -> None:
        nonlocal total
        assignments.assign(body, clause.target, item)
        for test in clause.ifs:
            yes, no = conditions.split(body, test)
            body.exits[-1].continues += no
            if not body.merge(yes):
                return
        if depth + 1 < len(node.generators):
            inner = source_of(body, node.generators[depth + 1].iter, changed)
            total = _clauses(body, node, depth + 1, inner, passes, consume, changed)
        else:
            total = passes
            consume(expressions.evaluate(body, node.elt), passes)

    later = {
        body.renamed.get(name, name) for each in node.generators[:depth] for name in variables.changed_by(each.target)
    }
    body.merge(loops.repeat(body, source, one_pass, changed - later)[0])
    return total
