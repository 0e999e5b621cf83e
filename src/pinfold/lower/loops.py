"""Iteration, and the builtins that make iterators."""

from collections.abc import Sequence

from pinfold.infer import types
from pinfold.infer.steps import counts_by_one
from pinfold.infer.types import Ty
from pinfold.lower import cursors, integers
from pinfold.lower.containers import passed_on
from pinfold.lower.context import Lowering, rule
from pinfold.lower.cursors import Cursor, cursor_over
from pinfold.lower.integers import span
from pinfold.lower.natives import Argument, callee_name, shortcut
from pinfold.lower.values import Val, Virtual
from pinfold.syntax.flow import Step

_ENTRY_FIELDS = {"dict.keys": ("key",), "dict.values": ("value",), "dict.items": ("key", "value")}
_MODEST = -(1 << 60), 1 << 60


def _drives_a_loop(code: Lowering, step: Step) -> bool:
    """Whether the iterator or iterable that a step makes has no other use than one loop."""
    use = code.only_use(step.dst)
    if use is None or (code.spec.facts is not None and use not in code.spec.facts):
        return False
    if use.kind == "next":
        return True
    if use.kind == "call" and not use.attr:
        name = callee_name(code, use)
        if name == "reversed":
            return _is_reversible_range(code, step) and len(use.args) == 2 and _drives_a_loop(code, use)
        is_taken = name == "zip" or (name == "enumerate" and step.dst is use.args[1] and _has_modest_start(code, use))
        return is_taken and _drives_a_loop(code, use)
    return use.kind == "iterate" and _drives_a_loop(code, use)


def _is_reversible_range(code: Lowering, step: Step) -> bool:
    return counts_by_one(step.dst) is not None and code.fact_of(step) is not None


def _has_modest_start(code: Lowering, call: Step) -> bool:
    if len(call.args) == 2:
        return True
    fact = code.fact_of(call)
    start = fact.args[2] if fact and len(call.args) == 3 else types.ANY
    return start.is_int and start.ints is not None and start.ints.within(*_MODEST)


@rule("iterate")
def _iterate(code: Lowering, step: Step) -> Val | Virtual:
    if not _drives_a_loop(code, step):
        return code.apply("iteration.iterate", code.arg(0))
    cursor = cursor_over(code, code.raw_arg(0) if isinstance(code.raw_arg(0), Cursor) else code.arg(0))
    if step.attr and (count := cursor.expected_count(code)):
        code.apply("lists.expect_items", code.real(code.operand(step.attr)), count)
    return cursor


@rule("next")
def _next(code: Lowering, step: Step) -> Val | Virtual:
    source = code.raw_arg(0)
    cursor = source if isinstance(source, Cursor) else cursors.ObjectCursor(code.arg(0))
    item = cursor.advance(code, code.blocks[step.targets[1]])
    return passed_on(code, item)


@rule("delegate")
def _delegate(code: Lowering, step: Step) -> Val:
    return cursors.unless_ended(code, code.apply("generators.delegate", *code.args()), code.blocks[step.targets[1]])


def _received(code: Lowering) -> Ty:
    """The items of the range that the current step makes, as narrowly as any fact has them."""
    use = code.only_use(code.step.dst)
    fact = code.fact_of(use) if use and use.kind == "iterate" else code.fact
    series = [atom for atom in fact.result.atoms if isinstance(atom, types.Series)] if fact else []
    return series[0].items if len(series) == 1 else types.INT


@shortcut("range")
def _range(code: Lowering, name: str, args: Sequence[Argument]) -> Cursor | None:
    if not (1 <= len(args) <= 3 and _drives_a_loop(code, code.step)):
        return None
    bounds = [val if val.ty.is_integral else code.apply("arguments.to_exact", val) for val in map(code.real, args)]
    start, stop = (bounds[0], bounds[1]) if len(bounds) > 1 else (code.literal(0), bounds[0])
    step = bounds[2] if len(bounds) > 2 else code.literal(1)
    if span(step).low <= 0 <= span(step).high:
        code.apply("ranges.check_step", step)
    if (use := code.only_use(code.step.dst)) and use.kind == "call" and callee_name(code, use) == "reversed":
        start, stop = (code.real(integers.binary(code, "sub", end, step)) for end in (stop, start))
        step = code.literal(-1)
    return cursors.RangeCursor(code, start, stop, step, _received(code))


@shortcut("enumerate")
def _enumerate(code: Lowering, name: str, args: Sequence[Argument]) -> Cursor | None:
    if not (args and _has_modest_start(code, code.step) and _drives_a_loop(code, code.step)):
        return None
    return cursors.EnumerateCursor(
        code, cursor_over(code, args[0]), code.real(args[1]) if args[1:] else code.literal(0)
    )


@shortcut("zip")
def _zip(code: Lowering, name: str, args: Sequence[Argument]) -> Cursor | None:
    return (
        cursors.ZipCursor([cursor_over(code, arg) for arg in args])
        if args and _drives_a_loop(code, code.step)
        else None
    )


@shortcut("reversed")
def _reversed(code: Lowering, name: str, args: Sequence[Argument]) -> Cursor | None:
    source = args[0] if len(args) == 1 else None
    if isinstance(source, Cursor):  # A range, which has already turned itself round.
        return source
    if (
        isinstance(source, Val)
        and source.ty.class_name in cursors.SequenceCursor.CLASSES
        and _drives_a_loop(code, code.step)
    ):
        return cursors.SequenceCursor(code, source, backwards=True)
    return None


@shortcut(*_ENTRY_FIELDS)
def _entries(code: Lowering, name: str, args: Sequence[Argument]) -> Cursor | None:
    # A view notes the dict's size only when the loop starts, so nothing may come between them.
    use, table = code.only_use(code.step.dst), args[0] if len(args) == 1 else None
    is_next = use is not None and (use.kind == "iterate" or use.args[-1] is code.step.dst)
    if isinstance(table, Val) and table.ty.class_name == "dict" and is_next and _drives_a_loop(code, code.step):
        return cursors.TableCursor(code, table, _ENTRY_FIELDS[name])
    return None
