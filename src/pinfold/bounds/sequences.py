"""Making tuples and lists, and reading their items. A list's capacity is the most items that it could be given."""

import ast
import math
from dataclasses import replace

from pinfold.bounds import (
    conversions,
    expressions,
    iteration,
    loops,
    memory,
    numbers,
    ownership,
    text,
    types,
    values,
    variables,
)
from pinfold.bounds.body import Body, Path
from pinfold.bounds.refusals import UNBOUNDED_SIZE, unsupported
from pinfold.bounds.values import Sharing, Val
from pinfold.infer import intervals
from pinfold.infer.types import Interval
from pinfold.ir.builder import INT, integer
from pinfold.ir.ops import Value
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout

_LONGEST_TUPLE = 4096  # that is built by repeating or collecting


def series_type(body: Body, items: list[Val], count: Interval, wanted: Layout | None) -> flat.Series:
    """The wanted type if these items fit it as they are, so that the list need not be copied."""
    if count.high == math.inf:
        body.refuse("nothing limits how long this list is", "limit the count, as in min(n, 64)", UNBOUNDED_SIZE)
    item = conversions.common_type(body, items)
    if isinstance(wanted, flat.Series) and not types.open_part(wanted):
        least = wanted.capacity * isinstance(wanted, flat.Array)
        is_exact = item == wanted.item or all(val.constant is not None or val.text is not None for val in items)
        if (
            count.within(least, wanted.capacity)
            and is_exact
            and types.join(item, wanted.item, body.target) == wanted.item
        ):
            return wanted
    return flat.List(item, count.high)


def display(body: Body, items: list[ast.expr], is_list: bool, wanted: Layout | None) -> Val:
    hints = list(wanted.children) if isinstance(wanted, flat.Record | flat.Series) else []
    hints = hints * len(items) if isinstance(wanted, flat.Series) else hints if len(hints) == len(items) else []
    parts = [expressions.evaluate(body, item, hints[place] if hints else None) for place, item in enumerate(items)]
    if not is_list:
        return values.tuple_of(parts)
    is_declared = isinstance(wanted, flat.Series) and isinstance(wanted.item, flat.Union | flat.Byte)
    if is_declared and not types.open_part(hints[0] if hints else flat.NONE):
        parts = [conversions.convert(body, part, hints[0]) for part in parts]
    return _list_of(body, parts, wanted)


def _list_of(body: Body, parts: list[Val], wanted: Layout | None = None) -> Val:
    ty = series_type(body, parts, Interval(len(parts), len(parts)), wanted)
    return values.display(ty, [conversions.convert(body, part, ty.item, is_declared=False) for part in parts])


def as_series(body: Body, val: Val) -> Val:
    """A list or a tuple, in memory and with items of one type."""
    ty = val.ty
    if isinstance(ty, flat.Record) and ty.is_tuple:
        same = flat.Array(ty.parts[0] if ty.parts else types.NEVER, len(ty.parts))
        if len(set(ty.parts)) <= 1 and same.size == ty.size:
            return replace(memory.in_register(body, val), ty=same, owner=val.owner)
        return memory.in_register(body, _list_of(body, memory.parts(body, val)))
    if not isinstance(ty, flat.Series):
        hint = (
            "test it with `is None` first" if isinstance(ty, flat.Union) else "use a list, an array, a tuple or a range"
        )
        body.refuse(f"{ty} has no items", hint)
    return val if val.parts is None else memory.copy(body, val)


def as_tuple(body: Body, series: Val) -> Val:
    assert isinstance(series.ty, flat.Series)
    count = series.length.constant
    if count is None or count > _LONGEST_TUPLE:
        message = f"a tuple's length must be known, and at most {_LONGEST_TUPLE:,}"
        body.refuse(message, "make a list", UNBOUNDED_SIZE)
    ty, array = (
        flat.Record((series.ty.item,) * count),
        conversions.convert(body, series, flat.Array(series.ty.item, count)),
    )
    if array.parts is not None or ty.size != array.ty.size:
        return values.tuple_of(list(array.parts or (memory.item(body, array, integer(n)) for n in range(count))))
    return replace(array, ty=ty)


def collect(body: Body, iterable: ast.expr | Val | loops.Source, wanted: Layout | None = None) -> Val:
    """A list of the items. Its type is known only inside the loop, so the block that allocates it is filled in then."""
    (start,), first = body.leave(), body.builder.new_block()
    count = body.builder.variable(INT)
    made: list[tuple[flat.Series, Val]] = []
    body.enter(Path(first, start.facts))

    def allocate(item: Val, passes: Interval) -> None:
        ty, here = series_type(body, [item], passes, wanted), body.leave()
        body.enter(start)
        body.builder.assign(count, integer(0))
        series = conversions.new_series(body, ty, Val(body.int, count, passes))
        made.append((ty, replace(series, sharing=values.holding([item]))))
        body.builder.jump(first)
        body.merge(here)

    def append(item: Val, passes: Interval) -> None:
        allocate(item, passes)
        ((ty, series),) = made
        item = conversions.convert(body, item, ty.item, is_declared=False)
        memory.store(body, item, series.value, memory.item_offset(body, ty, count))
        body.builder.assign(count, body.compute("add", count, integer(1)))

    if isinstance(iterable, loops.Source):
        body.merge(loops.repeat(body, iterable, lambda item: append(item, iterable.passes))[0])
    else:
        iteration.each(body, iterable, append)
    if not made:
        allocate(Val(types.NEVER), Interval(0, 0))
    ((ty, series),) = made
    memory.set_length(body, ty, series.value, count)
    return series


def repeated(body: Body, each: Val, times: Val, wanted: Layout | None) -> Val:
    times = text.at_least_zero(body, times)
    if isinstance(each.ty, flat.Record):
        if times.constant is None or times.constant * len(each.ty.parts) > _LONGEST_TUPLE:
            body.refuse("a tuple's length must be known, and small", "repeat a list", UNBOUNDED_SIZE)
        return values.tuple_of(
            [replace(part, sharing=Sharing.SHARED) for part in memory.parts(body, each)] * times.constant
        )
    assert isinstance(each.ty, flat.Series)
    size = memory.length(body, each)
    span = intervals.BINARY["mul"](size.span, times.span)
    ty = series_type(body, _samples(body, each), span, wanted)
    made = conversions.new_series(body, ty, Val(body.int, body.compute("mul", size.value, times.value), span))
    loops.count(body, times, lambda turn: put(body, made, body.compute("mul", turn.value, size.value), each))
    return replace(made, sharing=ownership.copied_items(body, each, types.is_mutable(ty.item)))


def put(body: Body, target: Val, first: Value, source: Val, is_declared: bool = False) -> None:
    """Write all of the source's items, from the target's `first` on."""
    assert isinstance(target.ty, flat.Series)
    if source.parts is None:
        conversions.copy_items(body, target, first, source, memory.length(body, source), is_declared)
    for place, part in enumerate(source.parts or ()):
        offset = memory.item_offset(body, target.ty, body.compute("add", first, integer(place)))
        memory.store(body, conversions.convert(body, part, target.ty.item, is_declared), target.value, offset)


def _samples(body: Body, series: Val) -> list[Val]:
    """Values that stand for a list's items, as far as their type goes."""
    return list(series.parts) if series.parts is not None else [Val(series.ty.children[0], body.arena)]


def concatenate(body: Body, left: Val, right: Val, wanted: Layout | None) -> Val:
    if isinstance(left.ty, flat.Record):
        parts = [*memory.parts(body, left), *memory.parts(body, right)]
        return values.tuple_of([ownership.take(body, part, is_whole=False) for part in parts])
    first, second = memory.length(body, left), memory.length(body, right)
    span = intervals.BINARY["add"](first.span, second.span)
    ty = series_type(body, _samples(body, left) + _samples(body, right), span, wanted)
    made = conversions.new_series(body, ty, Val(body.int, body.compute("add", first.value, second.value), span))
    put(body, made, integer(0), left)
    put(body, made, first.value, right)
    return replace(
        made, sharing=max(ownership.copied_items(body, val, types.is_mutable(ty.item)) for val in (left, right))
    )


def position(body: Body, series: Val, index: Val, message: str) -> Value:
    index, length = numbers.need_int(body, index), memory.length(body, series)
    if index.span.within(0, length.span.low - 1):
        return index.value
    if index.span.within(-length.span.low, -1):
        return body.compute("add", index.value, length.value)
    if index.span.within(-length.span.low, length.span.low - 1):
        is_from_end = body.compute("slt", index.value, integer(0))
        return body.builder.select(is_from_end, body.compute("add", index.value, length.value), index.value)
    return body.call("flat_numbers.position", index.value, length.value, body.string(message))


def note_index(body: Body, node: ast.expr, series: Val) -> None:
    """Once a local has served as an index, it is known to be small."""
    known = body.facts.get(key := variables.key_of(body, node) or "")
    if known and isinstance(known.ty, flat.Int) and (most := series.length.high):
        body.facts[key] = replace(known, span=intervals.meet(known.span, Interval(-most, most - 1)) or known.span)


def subscript(body: Body, node: ast.Subscript, wanted: Layout | None) -> Val:
    container = expressions.look(body, node.value)
    if isinstance(node.slice, ast.Slice):
        return _slice(body, container, node.slice, wanted)
    index = expressions.look(body, node.slice, body.int)
    if isinstance(container.ty, flat.Text):
        return text.character(container, text.scan(body, "item", container, numbers.need_int(body, index).value))
    is_tuple = isinstance(container.ty, flat.Record)
    if is_tuple and container.ty.is_tuple and index.constant in range(-container.length.low, container.length.low):  # type: ignore[attr-defined]
        if isinstance(index.ty, flat.Int):
            return memory.part(body, container, index.constant % container.length.low)
    series = as_series(body, container)
    at = position(body, series, index, f"{'tuple' if is_tuple else 'list'} index out of range")
    note_index(body, node.slice, series)
    return memory.item(body, series, at)


def slice_of(body: Body, length: Val, node: ast.Slice) -> tuple[Val, Val, int]:
    """Where a slice starts, how many items it has, and its step."""
    written = node.lower, node.upper
    ends = [numbers.need_int(body, expressions.look(body, end, body.int)) if end else None for end in written]
    step = numbers.need_int(body, expressions.look(body, node.step)).constant if node.step else 1
    if not step or (step < 0 and any(ends)):
        unsupported(node, "this step in a slice", "use a positive constant, or a negative one with no ends")
    if all(end is None or end.constant is not None for end in ends):
        bounds = [end.constant if end else None for end in ends]
        turning = {abs(bounds[0] or 0), abs(bounds[1] or 0), abs(bounds[0] or 0) + abs(bounds[1] or 0), *length.span}
        counts = [
            len(range(n)[bounds[0] : bounds[1] : step]) for n in turning if length.span.low <= n <= length.span.high
        ]
        span = Interval(min(counts), max(counts))
    else:
        distance = iteration.written_distance(body, node.lower, node.upper)
        most = length.span.high
        if distance and ends[1] and max(distance.low, ends[1].span.low) >= 0:  # The stop does not wrap round alone.
            most = min(most, max(distance.high, 0))
        span = Interval(0, -(-most // abs(step)))
    start, stop = (
        body.call("flat_numbers.slice_end", end.value, length.value) if end else default
        for end, default in zip(ends, (integer(0), length.value), strict=True)
    )
    count = (
        integer(span.low)
        if span.low == span.high
        else body.call("flat_numbers.trip_count", start, stop, integer(abs(step)))
    )
    return Val(body.int, start if step > 0 else body.compute("sub", stop, integer(1))), Val(body.int, count, span), step


def _slice(body: Body, container: Val, node: ast.Slice, wanted: Layout | None) -> Val:
    if isinstance(container.ty, flat.Text):
        return _substring(body, container, node)
    series = as_series(body, container)
    start, count, step = slice_of(body, memory.length(body, series), node)
    is_tuple = isinstance(container.ty, flat.Record)
    if step == 1:
        made = conversions.new_series(body, series_type(body, _samples(body, series), count.span, wanted), count)
        conversions.copy_items(body, made, integer(0), series, count, skipped=start.value)
    else:
        stride = integer(step)

        def item(index: Value) -> Val:
            return memory.item(body, series, body.compute("add", start.value, body.compute("mul", index, stride)))

        made = collect(body, loops.counted(body, count, item), wanted)
    made = replace(made, sharing=ownership.copied_items(body, series, types.is_mutable(made.ty.children[0])))
    return as_tuple(body, made) if is_tuple else made


def _substring(body: Body, val: Val, node: ast.Slice) -> Val:
    ty = text.bounds_of(body, val)
    if node.step:
        unsupported(node, "a step in a string's slice", "loop over the characters")
    start, count, _ = slice_of(body, Val(body.int, text.scan(body, "length", val), Interval(0, ty.longest)), node)
    found = text.scan(body, "between", val, start.value, body.compute("add", start.value, count.value))
    most_bytes = min(ty.most_bytes, flat.WIDEST_CHARACTER * count.span.high)
    return Val(replace(ty, longest=count.span.high, most_bytes=most_bytes), found)
