"""Truth, equality and order. Composites compare field by field, since floats and strings may be inside."""

import operator
from collections.abc import Callable
from dataclasses import replace

from pinfold.bounds import conversions, fixed, loops, memory, numbers, types, values
from pinfold.bounds.body import Body, Path
from pinfold.bounds.values import Val
from pinfold.infer import intervals
from pinfold.ir.builder import BOOL, INT, integer
from pinfold.ir.ops import Const, Value
from pinfold.values.flat import layouts as flat
from pinfold.values.kinds import NativeKind

OPPOSITES = {"lt": "ge", "le": "gt", "eq": "ne", "ne": "eq", "gt": "le", "ge": "lt"}
MIRRORS = {"lt": "gt", "le": "ge", "eq": "eq", "ne": "ne", "gt": "lt", "ge": "le"}

_TRUE, _FALSE = Const(BOOL, 1), Const(BOOL, 0)
_ZERO, _FLOAT_ZERO = integer(0), Const(NativeKind.FLOAT, 0.0)
_EXACT_IN_DOUBLE = 1 << 53


def negation(body: Body, condition: Value) -> Value:
    return Const(BOOL, int(not condition.value)) if isinstance(condition, Const) else body.compute("not", condition)


def from_paths(body: Body, yes: list[Path], no: list[Path]) -> Value:
    """A bool that says which of the paths was taken."""
    if not (yes and no):
        body.merge(yes or no)
        return _TRUE if yes else _FALSE
    return conversions.choose(body, [(path, values.truth(path in yes)) for path in (*yes, *no)]).value


def _by_variant(body: Body, union: Val, test: Callable[[Val], Value]) -> Value:
    return conversions.each_variant(body, union, lambda payload: Val(flat.BOOL, test(payload))).value


def truth(body: Body, val: Val) -> Value:
    match val.ty:
        case flat.Bool() | flat.Nothing():
            return val.value
        case flat.Union():
            return _by_variant(body, val, lambda payload: truth(body, payload))
        case flat.Float():
            return body.compute("fne", val.value, _FLOAT_ZERO)
        case flat.Text():
            return body.compute("ne", body.call("flat_text.size_of", val.value), _ZERO)
        case flat.Series() | flat.Record(is_tuple=True):
            return truth(body, memory.length(body, val))
        case flat.Record() | flat.Enumeration(is_int=False):
            return _TRUE
        case flat.Int():
            return _ints(body, "ne", val, values.whole(body.int, 0))
        case flat.Fixed() | flat.Byte() | flat.Enumeration():
            return body.compute("ne", val.value, _ZERO)
    body.refuse(f"{val.ty} is neither true nor false", "compare it with `is`")


def _ints(body: Body, name: str, left: Val, right: Val) -> Value:
    for comparison, outcome in ((name, _FALSE), (OPPOSITES[name], _TRUE)):
        if intervals.satisfying(comparison, left.span, right.span) is None:
            return outcome
    return _signed(body, name, numbers.check_constant(body, left).value, numbers.check_constant(body, right).value)


def _signed(body: Body, name: str, left: Value, right: Value = _ZERO) -> Value:
    if isinstance(left, Const) and isinstance(right, Const):
        return Const(BOOL, int(getattr(operator, name)(left.value, right.value)))
    return body.compute(name if name in ("eq", "ne") else f"s{name}", left, right)


def _numbers(body: Body, name: str, left: Val, right: Val) -> Value | None:
    kinds = tuple(type(numbers.check_machine_constant(body, val).ty) for val in (left, right))
    if flat.Float in kinds and kinds[0] is not flat.Float:
        return _numbers(body, MIRRORS[name], right, left)
    if kinds[0] is flat.Float:
        other = right.value
        if kinds[1] is flat.Fixed:
            other = fixed.as_double(body, right)
        elif kinds[1] is not flat.Float:
            if not (whole := numbers.as_int(body, right)):
                return None
            if body.target.word_bits == 64 and not whole.span.within(-_EXACT_IN_DOUBLE, _EXACT_IN_DOUBLE):
                order = body.call("flat_numbers.order_with_float", whole.value, left.value)
                return body.compute(f"f{name}", _FLOAT_ZERO, order)
            other = body.compute("int_to_float", whole.value)
        return body.compute(f"f{name}", left.value, other)
    if flat.Fixed in kinds:
        if left.ty == right.ty:
            return _signed(body, name, left.value, right.value)
        left, right = numbers.as_int(body, left) or left, numbers.as_int(body, right) or right
        return _signed(body, name, fixed.difference(body, left, right))
    ours, theirs = (
        numbers.need_int(body, val) if val.ty == flat.BYTE else numbers.as_int(body, val) for val in (left, right)
    )
    if ours and theirs and flat.Byte in kinds:
        return _signed(body, name, ours.value, theirs.value)
    return _ints(body, name, ours, theirs) if ours and theirs else None


def compare(body: Body, name: str, left: Val, right: Val) -> Value:
    """`name` is one of the six comparisons."""
    if name == "ne" and any(isinstance(val.ty, flat.Composite) for val in (left, right)):
        return negation(body, compare(body, "eq", left, right))
    if isinstance(left.ty, flat.Union):
        return _by_variant(body, left, lambda payload: compare(body, name, payload, right))
    if isinstance(right.ty, flat.Union):
        return compare(body, MIRRORS[name], right, left)
    if isinstance(left.ty, flat.Scalar) and isinstance(right.ty, flat.Scalar):
        if (found := _numbers(body, name, left, right)) is not None:
            return found
    match left.ty, right.ty:
        case flat.Text(), flat.Text():
            memory.spend_on(body, min(left.ty.most_bytes, right.ty.most_bytes))
            return _signed(body, name, body.call("flat_text.order", body.arena, left.value, right.value))
        case flat.Record(), flat.Record() if left.ty.is_tuple and right.ty.is_tuple:
            return _records(body, name, left, right)
        case flat.Record(), flat.Record() if left.ty.name == right.ty.name:
            if name == "eq" or ((cls := body.program.annotations.classes.of(left.ty)) and cls.is_ordered):
                return _records(body, name, left, right)
        case flat.Series(), flat.Series() if name == "eq":
            return _equal_items(body, memory.in_register(body, left), memory.in_register(body, right))
    if name not in ("eq", "ne"):
        hint = "test it with `is None` first" if flat.NONE in (left.ty, right.ty) else "compare their parts"
        body.refuse(f"{left.ty} and {right.ty} have no order", hint)
    may_be_same = isinstance(left.ty, flat.Nothing | flat.Scalar) or isinstance(right.ty, flat.Opaque)
    same = identical(body, left, right) if may_be_same else _FALSE
    return same if name == "eq" else negation(body, same)


def identical(body: Body, left: Val, right: Val) -> Value:
    """`is`, for the types whose identity is their value."""
    if isinstance(left.ty, flat.Union):
        return _by_variant(body, left, lambda payload: identical(body, payload, right))
    if isinstance(right.ty, flat.Union):
        return identical(body, right, left)
    match left.ty, right.ty:
        case flat.Opaque(), flat.Opaque():
            words = (body.call("arenas.object_at", body.arena, val.value) for val in (left, right))
            return body.compute("eq", *(body.builder.cast(word, INT) for word in words))
        case flat.Nothing(), flat.Nothing():
            return _TRUE
        case (flat.Bool(), flat.Bool()) | (flat.Enumeration(), flat.Enumeration()) if left.ty == right.ty:
            if isinstance(left.ty, flat.Enumeration) and not left.discriminants & right.discriminants:
                return _FALSE
            ours, theirs = (_identity(body, val) for val in (left, right))
            return _signed(body, "eq", ours, theirs)
    if types.is_same_class(left.ty, right.ty):
        body.refuse(f"a {left.ty} has no identity in bounded code", "compare with ==")
    for val in left, right:
        check_class_is_known(body, val)
    return _FALSE


def check_class_is_known(body: Body, val: Val) -> None:
    """An `object` may stand for None, a number or anything else, so a test of it cannot be settled by its type."""
    if isinstance(val.ty, flat.Opaque) and val.ty.name == "object":
        body.refuse("bounded code cannot look inside an object", "annotate what it may be, as in object | None")


def _identity(body: Body, val: Val) -> Value:
    return body.builder.cast(val.value, INT) if val.ty == flat.BOOL else memory.discriminant(body, val)


def _records(body: Body, name: str, left: Val, right: Val) -> Value:
    """The first fields that differ decide, and failing that the lengths do."""
    counts = len(left.ty.children), len(right.ty.children)
    if name == "eq" and counts[0] != counts[1]:
        return _FALSE
    arms: list[tuple[Path, Val]] = []
    for index in range(min(counts)):
        body.program.count_work(body)
        body.spend(1)
        ours, theirs = memory.part(body, left, index), memory.part(body, right, index)
        same, different = body.split(compare(body, "eq", ours, theirs))
        if body.merge(different):
            verdict = Val(flat.BOOL, _FALSE if name == "eq" else compare(body, name, ours, theirs))
            arms += [(path, verdict) for path in body.leave()]
        if not body.merge(same):
            break
    arms += [(path, values.truth(getattr(operator, name)(*counts))) for path in body.leave()]
    return conversions.choose(body, arms).value


def _equal_items(body: Body, left: Val, right: Val) -> Value:
    count, other = memory.length(body, left), memory.length(body, right)
    same, different = body.split(_ints(body, "eq", count, other))

    def compare_items(index: Val) -> None:
        items = memory.item(body, left, index.value), memory.item(body, right, index.value)
        equal, unequal = body.split(compare(body, "eq", *items))
        different.extend(unequal)
        body.merge(equal)

    if body.merge(same):
        loops.count(body, replace(count, span=intervals.meet(count.span, other.span) or count.span), compare_items)
    return from_paths(body, body.leave(), different)
