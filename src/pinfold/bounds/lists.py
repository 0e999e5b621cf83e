"""The methods of lists. One that makes a list longer needs a `MaxLen`, unless `growth.py` finds a limit."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pinfold.bounds import (
    comparisons,
    conversions,
    expressions,
    growth,
    iteration,
    loops,
    memory,
    numbers,
    ownership,
    reductions,
    sequences,
    types,
    values,
    variables,
)
from pinfold.bounds.body import Body, Path
from pinfold.bounds.refusals import MUTATION, UNBOUNDED_SIZE, unsupported
from pinfold.bounds.values import Val
from pinfold.infer import intervals
from pinfold.infer.types import Interval
from pinfold.ir.builder import INT, integer
from pinfold.ir.ops import Value
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout

_BACKWARDS = ast.fix_missing_locations(ast.Slice(step=ast.Constant(-1)))


@contextmanager
def _located(body: Body, receiver: ast.expr) -> Iterator[ast.expr]:
    """A receiver that can be read again and again: each of its indices is evaluated now, into a hidden local."""
    if not isinstance(receiver, ast.Subscript) or isinstance(receiver.slice, ast.Slice):
        yield receiver
        return
    with _located(body, receiver.value) as container:
        index = expressions.look(body, receiver.slice)
        name = f".index {len(body.renamed)}"
        with iteration.own_variables(body, receiver.slice, [name]) as (own,):
            variables.assign(body, own, index)
            hidden = ast.copy_location(ast.Name(name), receiver.slice)
            yield ast.copy_location(ast.Subscript(container, hidden), receiver)


def resize(body: Body, receiver: ast.expr, method: str, arguments: list[ast.expr]) -> Val:
    ownership.check_not_in_use(body, receiver)
    with _located(body, receiver) as located:
        return _resize(body, located, method, arguments)


def _resize(body: Body, receiver: ast.expr, method: str, arguments: list[ast.expr]) -> Val:
    match method, arguments:
        case "append", [item]:
            _insert(body, receiver, None, sequences.display(body, [item], True, _wanted(body, receiver)))
        case "insert", [index, item]:
            at = numbers.need_int(body, expressions.look(body, index))
            _insert(body, receiver, at, sequences.display(body, [item], True, _wanted(body, receiver)))
        case "extend", [items]:
            extend(body, receiver, items)
        case "pop", [] | [_]:
            return _pop(body, receiver, expressions.look(body, arguments[0]) if arguments else None)
        case "remove", [item]:
            series, _ = _resizable(body, receiver)
            _pop(body, receiver, search(body, series, "remove", expressions.look(body, item)))
        case "clear", []:
            series, ty = _resizable(body, receiver)
            memory.clear(body, series.value, ty.size)
            _note_length(body, receiver, Interval(0, 0))
        case _:
            unsupported(body.node, f"these arguments to {method}", "pass the usual ones")
    return values.NONE


def reorder(body: Body, receiver: ast.expr, node: ast.Call, is_sort: bool) -> Val:
    ownership.check_change(body, receiver)
    if node.args or (node.keywords and not is_sort):
        unsupported(node, "these arguments", "pass the usual ones")
    with _located(body, receiver) as located:
        if is_sort:
            call = ast.Call(node.func, [located], node.keywords)
            ordered = reductions.call(body, "sorted", ast.copy_location(call, node))
        else:
            ordered = expressions.look(body, ast.copy_location(ast.Subscript(located, _BACKWARDS), node))
        sequences.put(body, expressions.look(body, located), integer(0), ordered, is_declared=True)
    return values.NONE


def search(body: Body, container: Val, method: str, wanted: Val) -> Val:
    """For "count", how many items are equal to the wanted one. For any other method, where the first of them is."""
    series, found = sequences.as_series(body, container), body.builder.variable(INT)
    length, stopped = memory.length(body, series), list[Path]()
    body.builder.assign(found, integer(0))

    def test(index: Val) -> None:
        is_equal = comparisons.compare(body, "eq", memory.item(body, series, index.value), wanted)
        if method != "count":
            yes, no = body.split(is_equal)
            stopped.extend(yes)
            body.merge(no)
        step = body.builder.cast(is_equal, INT) if method == "count" else integer(1)
        body.builder.assign(found, body.compute("add", found, step))

    loops.count(body, length, test)
    if method == "count":
        return numbers.fit(body, found, Interval(0, length.span.high))
    body.merge([*body.leave(), *stopped])
    kind = "tuple" if isinstance(container.ty, flat.Record) else "list"
    body.require(body.compute("ult", found, length.value), "ValueError", f"{kind}.{method}(x): x not in {kind}")
    return numbers.fit(body, found, Interval(0, max(length.span.high - 1, 0)))


def extend(body: Body, receiver: ast.expr, items: ast.expr) -> None:
    is_display = isinstance(items, ast.List)
    _insert(body, receiver, None, expressions.evaluate(body, items) if is_display else sequences.collect(body, items))


def _wanted(body: Body, receiver: ast.expr) -> Layout | None:
    ty = variables.wanted_for(body, receiver.id) if isinstance(receiver, ast.Name) else None
    return replace(ty, capacity=1) if isinstance(ty, flat.List) else None


def _resizable(body: Body, receiver: ast.expr) -> tuple[Val, flat.List]:
    ownership.check_change(body, receiver)
    series = expressions.look(body, receiver)
    if not isinstance(series.ty, flat.List) or _is_in_union(body, receiver):
        hint = "declare it as Annotated[list[T], MaxLen(n)], in a local of its own"
        body.refuse(f"the length of {series.ty} cannot change", hint, MUTATION)
    return series, series.ty


def _is_in_union(body: Body, receiver: ast.expr) -> bool:
    return isinstance(receiver, ast.Name) and isinstance(body.memory.storage[receiver.id], flat.Union)


def _note_length(body: Body, receiver: ast.expr, span: Interval) -> None:
    if isinstance(receiver, ast.Name):
        body.facts[receiver.id] = replace(body.facts[receiver.id], span=span)


def prepare_store(body: Body, container: ast.expr, item: Val, length: float = 0) -> None:
    """A local with no annotation becomes a list of wider items, or of more, if it has to."""
    name = ownership.check_change(body, container)
    if item.sharing and types.is_mutable(item.ty):
        ownership.share(body, name, values.Sharing.HOLDS_SHARED)
    storage, declared = body.memory.storage.get(name), body.declared.get(name)
    if isinstance(container, ast.Name) and isinstance(storage, flat.Series):
        needed = item.ty
        if declared and declared.children:
            needed = types.resolved(declared.children[0], item.ty)
        capacity = storage.capacity if isinstance(declared, flat.Series) else max(storage.capacity, int(length))
        variables.widen(body, name, replace(storage, item=needed, capacity=capacity))
        body.facts[name] = replace(body.facts[name], ty=body.memory.storage[name])


def _insert(body: Body, receiver: ast.expr, index: Val | None, items: Val) -> None:
    added = memory.length(body, items)
    span = intervals.BINARY["add"](_resizable(body, receiver)[0].length, added.span)
    longest, _ = growth.add(body, receiver, items, (span.high, span.high))
    prepare_store(body, receiver, Val(items.ty.children[0], sharing=items.sharing), longest)
    series, ty = _resizable(body, receiver)
    before = memory.length(body, series)
    after = body.compute("add", before.value, added.value)
    if span.high > ty.capacity:
        if isinstance(receiver, ast.Subscript) and not isinstance(_declared(body, receiver), flat.List):
            hint = "declare the outer list, as in Array[Annotated[list[T], MaxLen(100)], N]"
            body.refuse("a list inside another can grow only up to a MaxLen", hint, UNBOUNDED_SIZE)
        message = f"the list would be past its MaxLen({ty.capacity})"
        body.require(body.compute("sle", after, integer(ty.capacity)), "ValueError", message)
    at = body.call("flat_numbers.slice_end", index.value, before.value) if index else before.value
    if index:
        _shift(body, series, at, body.compute("add", at, added.value), before)
    sequences.put(body, series, at, items, is_declared=True)
    memory.set_length(body, ty, series.value, after)
    _note_length(body, receiver, Interval(*(min(end, longest, ty.capacity) for end in span)))


def _declared(body: Body, node: ast.expr) -> Layout | None:
    """What a local's annotation says of it, or of an item in it."""
    if isinstance(node, ast.Subscript):
        outer = _declared(body, node.value)
        return outer.children[0] if outer and outer.children else None
    return body.declared.get(node.id) if isinstance(node, ast.Name) else None


def _shift(body: Body, series: Val, source: Value, target: Value, length: Val) -> None:
    """Move the items from `source` to the end."""
    count = Val(body.int, body.compute("sub", length.value, source), length.span)
    conversions.copy_items(body, series, target, series, count, skipped=source)


def _pop(body: Body, receiver: ast.expr, index: Val | None) -> Val:
    series, ty = _resizable(body, receiver)
    before = memory.length(body, series)
    if before.span.low == 0:
        body.require(body.compute("ne", before.value, integer(0)), "IndexError", "pop from empty list")
    last = body.compute("sub", before.value, integer(1))
    at = sequences.position(body, series, index, "pop index out of range") if index else last
    item = memory.item(body, series, at)
    if isinstance(item.ty, flat.Composite):
        item = replace(memory.copy(body, item), sharing=values.Sharing.SHARED)
    if index:
        _shift(body, series, body.compute("add", at, integer(1)), at, before)
    memory.clear(body, body.builder.offset(series.value, memory.item_offset(body, ty, last)), ty.stride)
    memory.set_length(body, ty, series.value, last)
    _note_length(body, receiver, Interval(max(before.span.low - 1, 0), max(before.span.high - 1, 0)))
    return item
