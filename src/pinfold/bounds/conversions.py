"""Giving a value another type: where an annotation asks for it, or where two paths meet."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NoReturn

from pinfold.bounds import loops, memory, numbers, types, values
from pinfold.bounds.body import Body, Path
from pinfold.bounds.values import Val
from pinfold.infer.types import Interval
from pinfold.ir.builder import integer, zero
from pinfold.ir.ops import Value
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout

_EXACT_IN_ANY_FLOAT = 1 << 24
_ZERO = integer(0)


def convert(body: Body, val: Val, ty: Layout, is_declared: bool = True) -> Val:
    """With no annotation to ask for it, an int becomes a float only if it is small, such as the 0 that starts a sum."""
    if _has_same_bytes(val.ty, ty):
        return replace(val, ty=ty)
    if isinstance(val.ty, flat.Union):
        return each_variant(body, val, lambda payload: convert(body, payload, ty, is_declared))
    match val.ty, ty:
        case types.Never(), _:
            return Val(ty, zero(types.kind_of(ty)))
        case _, flat.Union():
            return _wrap(body, val, ty, is_declared)
        case flat.Text(), flat.Text(longest=int(longest)):
            memory.spend_on(body, val.ty.most_bytes)
            return Val(ty, body.call("flat_text.within", body.arena, val.value, integer(longest)))
        case flat.Record(), flat.Record() if _is_compatible(val.ty, ty):
            parts = [convert(body, *pair, is_declared) for pair in zip(memory.parts(body, val), ty.parts, strict=True)]
            return values.display(ty, parts)
        case flat.Record(name=None) | flat.Series(), flat.Series():
            return _convert_items(body, val, ty, is_declared)
        case flat.Opaque(), flat.Opaque() if "object" in (val.ty.name, ty.name):
            return replace(val, ty=ty)
    return _convert_number(body, val, ty, is_declared)


def _refuse(body: Body, val: Val, ty: Layout) -> NoReturn:
    hint = "convert it, or change the annotation"
    if val.ty == flat.NONE:
        hint = "test it with `is None` first, or allow None in the annotation"
    elif isinstance(ty, flat.Scalar) and isinstance(val.ty, flat.Scalar):
        hint = f"convert it with {ty}(...)"
    body.refuse(f"expected {ty}, but this may be {val.ty}", hint)


def _convert_number(body: Body, val: Val, ty: Layout, is_declared: bool) -> Val:
    whole = numbers.as_int(body, val) if is_declared or isinstance(val.ty, flat.Int) else None
    match ty:
        case flat.Int() if whole:
            return whole
        case flat.Float() if whole and (is_declared or whole.span.within(-_EXACT_IN_ANY_FLOAT, _EXACT_IN_ANY_FLOAT)):
            return numbers.to_float(body, whole)
        case flat.Fixed() if whole and whole.constant is not None:
            if whole.constant << ty.fraction_bits in range(~body.target.largest_int, body.target.largest_int + 1):
                return Val(ty, integer(whole.constant << ty.fraction_bits))
        case flat.Byte() if whole and whole.constant in range(256):
            return Val(ty, whole.value)
    _refuse(body, val, ty)


def _is_compatible(source: flat.Record, target: flat.Record) -> bool:
    return len(source.parts) == len(target.parts) and (
        source.name == target.name or (source.is_tuple and not target.name)
    )


def _wrap(body: Body, val: Val, union: flat.Union, is_declared: bool) -> Val:
    others = [variant for variant in union.variants if variant != flat.NONE]
    same = [variant for variant in union.variants if types.is_same_class(variant, val.ty)]
    if not same and (len(others) > 1 or val.ty == flat.NONE):
        _refuse(body, val, union)
    variant = (same or others)[0]
    made = values.display(union, [convert(body, val, variant, is_declared)])
    return replace(made, span=Val(union).span, possible=frozenset({union.variants.index(variant)}))


def _convert_items(body: Body, val: Val, ty: flat.Series, is_declared: bool) -> Val:
    """The copy stands for the same list, and so is shared if that is. A tuple can never be changed."""
    sharing = values.Sharing.SHARED if isinstance(val.ty, flat.Record) else val.sharing
    least = ty.capacity * isinstance(ty, flat.Array)
    span = val.length
    if span.low > ty.capacity or span.high < least:
        body.refuse(f"{span.low if span.low > ty.capacity else span.high} items do not make {ty}", "change its size")
    if val.parts is not None or isinstance(val.ty, flat.Record):
        items = memory.parts(body, val) if val.parts is None else val.parts
        return replace(
            values.display(ty, [convert(body, item, ty.item, is_declared) for item in items]), sharing=sharing
        )
    count = memory.length(body, val)
    if not span.within(least, ty.capacity):
        is_within = body.compute("eq" if least else "sle", count.value, integer(ty.capacity))
        body.require(is_within, "ValueError", f"the list's length does not fit {ty}")
    count = replace(count, span=Interval(max(span.low, least), min(span.high, ty.capacity)))
    made = new_series(body, ty, count)
    copy_items(body, made, integer(0), val, count, is_declared)
    return replace(made, sharing=sharing)


def new_series(body: Body, ty: flat.Series, count: Val) -> Val:
    """Its first `count` items are still to be written."""
    address = memory.allocate(body, ty.size)
    if count.span.low < ty.capacity or not ty.is_flat:
        memory.clear(body, address, ty.size)
    memory.set_length(body, ty, address, count.value)
    return Val(ty, address, count.span)


def copy_items(
    body: Body, target: Val, first: Value, source: Val, count: Val, is_declared: bool = False, skipped: Value = _ZERO
) -> None:
    """Copy `count` items from after the `skipped` ones of the source, to the target's from `first` on."""
    ours, theirs = target.ty, source.ty
    assert isinstance(ours, flat.Series) and isinstance(theirs, flat.Series)

    def copy_one(index: Val) -> None:
        item = convert(
            body, memory.item(body, source, body.compute("add", skipped, index.value)), ours.item, is_declared
        )
        memory.store(body, item, target.value, memory.item_offset(body, ours, body.compute("add", first, index.value)))

    if _has_same_bytes(theirs.item, ours.item) and ours.stride == theirs.stride:
        to = body.builder.offset(target.value, memory.item_offset(body, ours, first))
        start = body.builder.offset(source.value, memory.item_offset(body, theirs, skipped))
        size = body.compute("mul", count.value, integer(ours.stride))
        memory.move(body, to, start, count.span.high * ours.stride, size)
    else:
        loops.count(body, count, copy_one)


def _has_same_bytes(source: Layout, target: Layout) -> bool:
    return types.erased(source) == types.erased(target) and types.texts_fit(source, target)


def settled(body: Body, val: Val) -> Val:
    """A union that can only be one variant is that variant's value."""
    if not isinstance(val.ty, flat.Union) or len(val.discriminants) > 1:
        return val
    payload = memory.payload(body, val, *val.discriminants)
    return (
        replace(payload, span=val.span)
        if val.parts is None and isinstance(payload.ty, flat.Int | flat.List)
        else payload
    )


def each_variant(body: Body, union: Val, emit: Callable[[Val], Val]) -> Val:
    if len(union.discriminants) == 1:
        return emit(settled(body, union))
    arms = []
    for place, path in loops.cases(body, union):
        body.enter(path)
        val = emit(memory.payload(body, union, place))
        arms += [(end, val) for end in body.leave()]
    return choose(body, arms)


def common_type(body: Body, vals: Sequence[Val], start: Layout = types.NEVER) -> Layout:
    ty = start
    for val in vals:
        if (joined := types.join(ty, val.ty, body.target)) is None:
            body.refuse(f"{ty} and {val.ty} cannot be mixed here", "convert one of them, or annotate a union")
        ty = joined
    return ty


def choose(body: Body, arms: Sequence[tuple[Path, Val]]) -> Val:
    """Go on where the paths meet, with the value of the one that was taken."""
    if len(arms) == 1:
        body.enter(arms[0][0])
        return arms[0][1]
    ty = common_type(body, [val for _, val in arms])
    result = body.builder.variable(types.kind_of(ty))
    ends, known = [], []
    for path, val in arms:
        body.enter(path)
        known.append(memory.in_register(body, convert(body, val, ty, is_declared=False)))
        body.builder.assign(result, known[-1].value)
        ends += body.leave()
    body.merge(ends)
    owner = next(filter(None, (val.owner for _, val in arms)), None)
    merged = reduce(lambda left, right: values.either(left, right, ty), known)
    return replace(merged, value=body.builder.snapshot(result), owner=owner)
