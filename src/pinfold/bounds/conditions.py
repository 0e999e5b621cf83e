"""Conditions, and what each of their outcomes shows: the range of an int, or the variants of a union."""

import ast
from collections.abc import Callable
from dataclasses import replace

from pinfold.bounds import comparisons, conversions, expressions, iteration, memory, text, types, values, variables
from pinfold.bounds.body import Body, Path
from pinfold.bounds.refusals import unsupported
from pinfold.bounds.values import Val
from pinfold.infer import intervals
from pinfold.infer.types import Interval
from pinfold.ir.builder import BOOL, integer
from pinfold.ir.ops import Const, Value
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout

type Fork = tuple[list[Path], list[Path]]  # where it holds, and where it does not

_COMPARISONS = {ast.Lt: "lt", ast.LtE: "le", ast.Eq: "eq", ast.NotEq: "ne", ast.Gt: "gt", ast.GtE: "ge"}
_BUILTIN_CLASSES: dict[str, tuple[type[Layout], ...]] = {
    "bool": (flat.Bool,),
    "int": (flat.Int, flat.Bool),
    "float": (flat.Float,),
    "str": (flat.Text,),
    "list": (flat.Series,),
    "pinfold.Byte": (flat.Byte,),
    "pinfold.Fixed": (flat.Fixed,),
}


def split(body: Body, node: ast.expr) -> Fork:
    outer, in_use = body.node, body.in_use
    body.locate(node)
    fork = _split(body, node)
    body.in_use = in_use
    body.locate(outer)
    return fork


def _split(body: Body, node: ast.expr) -> Fork:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return split(body, operand)[::-1]
        case ast.BoolOp(operator, operands):
            onward, decided = body.leave(), []
            for operand in operands:
                if body.merge(onward):
                    yes, no = split(body, operand)
                    onward, more = (yes, no) if isinstance(operator, ast.And) else (no, yes)
                    decided += more
            return (onward, decided) if isinstance(operator, ast.And) else (decided, onward)
        case ast.Compare():
            return _chain(body, node)
        case ast.Call(function, [subject, classes], []) if body.program.builtin(body, function) == "isinstance":
            val = expressions.look(body, subject)
            return by_class(body, val, variables.key_of(body, subject), class_test(body, classes))
    return _by_truth(body, node, expressions.look(body, node, flat.BOOL))


def as_bool(body: Body, node: ast.expr) -> Val:
    return Val(flat.BOOL, comparisons.from_paths(body, *_split(body, node)))


def conditional(body: Body, node: ast.IfExp, wanted: Layout | None) -> Val:
    arms = []
    for paths, arm in zip(split(body, node.test), (node.body, node.orelse), strict=True):
        if body.merge(paths):
            val = expressions.evaluate(body, arm, wanted)
            arms += [(path, val) for path in body.leave()]
    return conversions.choose(body, arms)


def either_operand(body: Body, node: ast.BoolOp) -> Val:
    """`and` and `or` give one of their operands."""
    is_or, arms = isinstance(node.op, ast.Or), []
    for operand in node.values[:-1]:
        if _is_test(operand):
            val, (yes, no) = values.truth(is_or), split(body, operand)
        else:
            val = memory.in_register(body, expressions.evaluate(body, operand))
            yes, no = _by_truth(body, operand, val)
            val = replace(val, possible=_without_none(val)) if is_or else val
        if body.merge(yes if is_or else no):
            decided = conversions.settled(body, val)
            arms += [(path, decided) for path in body.leave()]
        if not body.merge(no if is_or else yes):
            return conversions.choose(body, arms)
    last = expressions.evaluate(body, node.values[-1])
    return conversions.choose(body, [*arms, *((path, last) for path in body.leave())])


def _is_test(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp(_, operands):
            return all(map(_is_test, operands))
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("isinstance")):
            return True
    return False


def _without_none(val: Val) -> frozenset[int] | None:
    return val.discriminants - {0} if types.variants_of(val.ty)[0] == flat.NONE != val.ty else val.possible


def _refine(paths: list[Path], key: str | None, val: Val, change: Callable[[Val], Val | None]) -> list[Path]:
    """A change that gives None shows that the path cannot be taken, though it is kept."""
    if key is None:
        return paths
    return [
        Path(block, {**facts, key: change(facts.get(key, val)) or facts.get(key, val)})
        for block, facts in paths
        if key.partition(".")[0] in facts or key in facts
    ]


def _with_span(paths: list[Path], key: str | None, val: Val, name: str, other: Interval) -> list[Path]:
    span = intervals.satisfying(name, val.length if isinstance(val.ty, flat.List) else val.span, other)
    return _refine(paths, key, val, lambda known: span and replace(known, span=span))


def _with_possible(paths: list[Path], key: str | None, val: Val, possible: frozenset[int] | None) -> list[Path]:
    def change(known: Val) -> Val | None:
        return replace(known, possible=possible) if possible and type(known.ty) is type(val.ty) else None

    return _refine(paths, key, val, change)


def _by_truth(body: Body, node: ast.expr, val: Val) -> Fork:
    key, (yes, no) = variables.key_of(body, node), body.split(comparisons.truth(body, val))
    if isinstance(val.ty, flat.Int | flat.List):
        return _with_span(yes, key, val, "ne", Interval(0, 0)), _with_span(no, key, val, "eq", Interval(0, 0))
    return _with_possible(yes, key, val, _without_none(val)), no


def by_discriminant(body: Body, val: Val, key: str | None, chosen: frozenset[int]) -> Fork:
    """For a union or an enum."""
    chosen &= val.discriminants
    others = val.discriminants - chosen
    condition: Value = Const(BOOL, int(not others))
    if chosen and others:
        found = memory.discriminant(body, val)
        for number in chosen:
            condition = body.compute("either", condition, body.compute("eq", found, integer(number)))
    yes, no = body.split(condition)
    return _with_possible(yes, key, val, chosen), _with_possible(no, key, val, others)


def by_class(body: Body, val: Val, key: str | None, test: Callable[[Layout], bool]) -> Fork:
    if not isinstance(val.ty, flat.Union):
        comparisons.check_class_is_known(body, val)
        return body.split(Const(BOOL, int(test(val.ty))))
    return by_discriminant(body, val, key, frozenset(n for n, variant in enumerate(val.ty.variants) if test(variant)))


def class_test(body: Body, node: ast.expr) -> Callable[[Layout], bool]:
    if isinstance(node, ast.Tuple | ast.BinOp):
        tests = [class_test(body, member) for member in ast.iter_child_nodes(node) if isinstance(member, ast.expr)]
        return lambda ty: any(test(ty) for test in tests)
    name = body.program.builtin(body, node)
    if name == "tuple":
        return lambda ty: isinstance(ty, flat.Record) and ty.is_tuple
    if name in _BUILTIN_CLASSES:
        return lambda ty: isinstance(ty, _BUILTIN_CLASSES[name]) or (name == "int" and getattr(ty, "is_int", False))
    wanted = types.variants_of(body.program.annotations.layout(node))
    if any(isinstance(each, flat.Opaque) for each in wanted):
        unsupported(node, "a test of an opaque object's class", "have the host pass an enum beside it")
    return lambda ty: any(types.is_same_class(ty, each) for each in wanted)


def _chain(body: Body, node: ast.Compare) -> Fork:
    failed: list[Path] = []
    left_node, left = node.left, _operand(body, node.left, None)
    for operator, right_node in zip(node.ops, node.comparators, strict=True):
        body.spend(1)
        if isinstance(operator, ast.In | ast.NotIn):
            if right_node is not node.comparators[-1]:
                unsupported(node, "`in` in the middle of a chain", "join the tests with `and`")
            yes, no = _membership(body, left, right_node)[:: 1 if isinstance(operator, ast.In) else -1]
        else:
            right = _operand(body, right_node, left.ty)
            yes, no = _compare(body, type(operator), (left_node, left), (right_node, right))
            left_node, left = right_node, right
        failed += no
        if not body.merge(yes):
            break
    return body.leave(), failed


def _operand(body: Body, node: ast.expr, wanted: Layout | None) -> Val:
    return expressions.unchecked(body, node, wanted) if _is_number(node) else expressions.lend(body, node, wanted)


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int)


def _compare(body: Body, operator: type[ast.cmpop], *sides: tuple[ast.expr, Val]) -> Fork:
    (_, left), (_, right) = sides
    name = _COMPARISONS.get(operator, "eq" if operator is ast.Is else "ne")
    for (node, val), other in zip(sides, (right, left), strict=True) if name in ("eq", "ne") else ():
        key = variables.key_of(body, node) if _is_undisturbed(node, sides) else None
        if fork := by_identity(body, val, key, other):
            return fork[:: 1 if name == "eq" else -1]  # type: ignore[return-value]
    if operator not in _COMPARISONS:
        return body.split(comparisons.identical(body, left, right))[:: 1 if name == "eq" else -1]  # type: ignore[return-value]
    yes, no = body.split(comparisons.compare(body, name, left, right))
    if isinstance(left.ty, flat.Int) and isinstance(right.ty, flat.Int):
        for (node, val), other, holding in zip(sides, (right, left), (name, comparisons.MIRRORS[name]), strict=True):
            key = _key_for_span(body, node) if _is_undisturbed(node, sides) else None
            yes = _with_span(yes, key, val, holding, other.span)
            no = _with_span(no, key, val, comparisons.OPPOSITES[holding], other.span)
    return yes, no


def _is_undisturbed(node: ast.expr, sides: tuple[tuple[ast.expr, Val], ...]) -> bool:
    """A comparison shows nothing about one side if the other changes a local."""
    return not any(variables.changed_by(side) for side, _ in sides if side is not node)


def _key_for_span(body: Body, node: ast.expr) -> str | None:
    """A test of `len(items)` shows the span of the list."""
    match node:
        case ast.Call(function, [ast.Name() as items]) if body.program.builtin(body, function) == "len":
            key = variables.key_of(body, items)
            return key if key and isinstance(body.facts[key].ty, flat.List) else None
    return variables.key_of(body, node)


def by_identity(body: Body, val: Val, key: str | None, other: Val) -> Fork | None:
    """Where the other value is None, or one member of an enum."""
    if other.ty == flat.NONE:
        return by_class(body, val, key, lambda ty: ty == flat.NONE)
    variants = types.variants_of(val.ty)
    if not isinstance(other.ty, flat.Enumeration) or len(other.discriminants) > 1 or other.ty not in variants:
        return None
    if other.ty.is_int and sum(isinstance(variant, flat.Scalar) for variant in variants) > 1:
        return None  # Another variant may be equal to the member, without being it.
    if not isinstance(val.ty, flat.Union):
        return by_discriminant(body, val, key, other.discriminants)
    is_member, others = by_class(body, val, key, lambda ty: ty == other.ty)
    if not body.merge(is_member):
        return [], others
    yes, no = by_discriminant(
        body, memory.payload(body, val, val.ty.variants.index(other.ty)), None, other.discriminants
    )
    return yes, others + no


def _membership(body: Body, item: Val, node: ast.expr) -> Fork:
    found: list[Path] = []

    def consider(candidate: Val, *_: object) -> None:
        if body.is_reachable:
            yes, no = body.split(comparisons.compare(body, "eq", item, candidate))
            found.extend(yes)
            body.merge(no)

    if isinstance(node, ast.Set):
        node = ast.copy_location(ast.Tuple(node.elts), node)
    container = None if iteration.is_lazy(body, node) else expressions.look(body, node)
    if container and isinstance(container.ty, flat.Text):
        return body.split(body.compute("sge", text.find(body, container, item), integer(0)))
    if container and container.parts is not None:
        for part in container.parts:
            consider(part)
    else:
        iteration.each(body, container or node, consider)
    return found, body.leave()
