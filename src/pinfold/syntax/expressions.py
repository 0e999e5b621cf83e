"""Expressions."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from pinfold.syntax import calls, comprehensions, definitions, names, yields
from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.flow import FlowBlock, Literal, Operand, Var
from pinfold.syntax.folding import NOT_CONSTANT, constant_value, template_of

OPERATOR_STEMS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.MatMult: "matmul",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_CONVERSIONS = {ord("s"): "str", ord("r"): "builtins.repr", ord("a"): "builtins.ascii"}
_NONE = Literal(None)
_MOST_PENDING_ITEMS = 16
_FEWEST_TABLE_ROWS = 5

_RULES: dict[type[ast.AST], Callable[[FlowBuilder, Any], Operand]] = {}


def evaluate(builder: FlowBuilder, node: ast.expr) -> Operand:
    if (value := constant_value(node)) is not NOT_CONSTANT:
        return Literal(value)
    outer, builder.node = builder.node, node
    if _is_table(node) and (template := template_of(node)) is not NOT_CONSTANT:
        result: Operand = builder.compute("template", (), template)
    else:
        result = _RULES[type(node)](builder, node)
    builder.node = outer
    return builder.label(result, node)


def _is_table(node: ast.expr) -> bool:
    """Whether a display holds so many others that code to build each would cost more to compile than it saves."""
    items = node.values if isinstance(node, ast.Dict) else node.elts if isinstance(node, ast.List | ast.Tuple) else ()
    return sum(isinstance(item, ast.List | ast.Dict | ast.Tuple) for item in items) >= _FEWEST_TABLE_ROWS


def _rule(*kinds: type[ast.AST]) -> Callable[[Callable[[FlowBuilder, Any], Operand]], None]:
    return lambda rule: _RULES.update(dict.fromkeys(kinds, rule))


def branch_on(builder: FlowBuilder, node: ast.expr, taken: FlowBlock, otherwise: FlowBlock) -> None:
    outer, builder.node = builder.node, node
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            branch_on(builder, operand, otherwise, taken)
        case ast.BoolOp(op, [*leading, last]):
            for operand in leading:
                onward = builder.new_block()
                branch_on(builder, operand, *((onward, otherwise) if isinstance(op, ast.And) else (taken, onward)))
                builder.block = onward
            branch_on(builder, last, taken, otherwise)
        case ast.Compare(first, ops, others) if not _searched_constants(node):
            left = evaluate(builder, first)
            for comparison, operand in zip(ops, others, strict=True):
                right = evaluate(builder, operand)
                outcome, negated = _comparison(builder, "test", comparison, left, right)
                onward = taken if operand is others[-1] else builder.new_block()
                builder.effect("branch", (outcome,), None, *((otherwise, onward) if negated else (onward, otherwise)))
                if onward is not taken:
                    builder.block, left = onward, right
        case _:
            value = evaluate(builder, node)
            if isinstance(value, Literal):
                builder.jump(taken if value.value else otherwise)
            else:
                builder.effect("branch", (value,), None, taken, otherwise)
    builder.node = outer


def require(builder: FlowBuilder, node: ast.expr, otherwise: FlowBlock) -> None:
    """Go on only where the condition is true."""
    taken = builder.new_block()
    branch_on(builder, node, taken, otherwise)
    builder.block = taken


def _comparison(builder: FlowBuilder, kind: str, op: ast.cmpop, left: Operand, right: Operand) -> tuple[Var, bool]:
    """A comparison's outcome, and whether that has yet to be negated."""
    if isinstance(op, ast.Is | ast.IsNot):
        return builder.compute("is", (left, right)), isinstance(op, ast.IsNot)
    if isinstance(op, ast.In | ast.NotIn):
        return builder.compute("contains", (right, left)), isinstance(op, ast.NotIn)
    return builder.compute(kind, (left, right), OPERATOR_STEMS[type(op)]), False


def _searched_constants(node: ast.Compare) -> Literal | None:
    """The set's items, in a test such as `x in {1, 2}`, which need not build it."""
    is_search = len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn)
    return _set_constants(node.comparators[0]) if is_search else None


@_rule(ast.Compare)
def _compare(builder: FlowBuilder, node: ast.Compare) -> Operand:
    if constants := _searched_constants(node):
        found = builder.call("_native.among_constants", evaluate(builder, node.left), constants)
        return builder.compute("not", (found,)) if isinstance(node.ops[0], ast.NotIn) else found
    result, done = Var(), builder.new_block()
    left = evaluate(builder, node.left)
    for op, operand in zip(node.ops, node.comparators, strict=True):
        right = evaluate(builder, operand)
        outcome, negated = _comparison(builder, "compare", op, left, right)
        if negated:
            outcome = builder.compute("not", (outcome,))
        if len(node.ops) == 1:
            return outcome
        builder.assign(result, outcome)
        if operand is not node.comparators[-1]:
            onward = builder.new_block()
            builder.effect("branch", (result,), None, onward, done)
            builder.block, left = onward, right
    builder.continue_in(done)
    return result


@_rule(ast.BoolOp)
def _short_circuit(builder: FlowBuilder, node: ast.BoolOp) -> Operand:
    result, done = Var(), builder.new_block()
    for operand in node.values[:-1]:
        value = evaluate(builder, operand)
        onward, settled = builder.new_block(), builder.new_block()
        builder.effect(
            "branch",
            (value,),
            None,
            *((onward, settled) if isinstance(node.op, ast.And) else (settled, onward)),
        )
        builder.block = settled
        builder.assign(result, value)
        builder.jump(done)
        builder.block = onward
    builder.assign(result, evaluate(builder, node.values[-1]))
    builder.continue_in(done)
    return result


@_rule(ast.IfExp)
def _choose(builder: FlowBuilder, node: ast.IfExp) -> Operand:
    result, otherwise, done = Var(), builder.new_block(), builder.new_block()
    require(builder, node.test, otherwise)
    builder.assign(result, evaluate(builder, node.body))
    builder.jump(done)
    builder.block = otherwise
    builder.assign(result, evaluate(builder, node.orelse))
    builder.continue_in(done)
    return result


@_rule(ast.BinOp)
def _binary(builder: FlowBuilder, node: ast.BinOp) -> Operand:
    operands = evaluate(builder, node.left), evaluate(builder, node.right)
    return builder.compute("binary", operands, (OPERATOR_STEMS[type(node.op)], False))


@_rule(ast.UnaryOp)
def _unary(builder: FlowBuilder, node: ast.UnaryOp) -> Operand:
    operand = evaluate(builder, node.operand)
    if isinstance(node.op, ast.Not):
        return builder.compute("not", (operand,))
    return builder.compute("unary", (operand,), OPERATOR_STEMS[type(node.op)])


@_rule(ast.NamedExpr)
def _assign_in_passing(builder: FlowBuilder, node: ast.NamedExpr) -> Operand:
    value = builder.snapshot(evaluate(builder, node.value))
    names.store_name(builder, node.target.id, value)
    return value


@_rule(ast.Attribute)
def _attribute(builder: FlowBuilder, node: ast.Attribute) -> Operand:
    if module := names.module_named_by(builder, node.value):
        return names.load_from_module(builder, node, module, node.attr)
    owner = evaluate(builder, node.value)
    with builder.at(from_attribute_line(node, node)):
        return builder.compute("get_attribute", (owner,), node.attr)


def from_attribute_line(node: ast.expr, attribute: ast.Attribute) -> ast.AST:
    """Where an access or a method call fails. In a chain that is spread over lines, CPython blames the name's line."""
    if attribute.end_lineno == node.lineno:
        return node
    start = max((attribute.end_col_offset or 0) - len(attribute.attr.encode()), 0)
    ends: dict[str, Any] = {"end_lineno": node.end_lineno, "end_col_offset": node.end_col_offset}
    return ast.Pass(lineno=attribute.end_lineno or node.lineno, col_offset=start, **ends)


def slice_parts(builder: FlowBuilder, node: ast.Slice) -> list[Operand]:
    return [evaluate(builder, part) if part else _NONE for part in (node.lower, node.upper, node.step)]


@_rule(ast.Subscript)
def _subscript(builder: FlowBuilder, node: ast.Subscript) -> Operand:
    container = evaluate(builder, node.value)
    if isinstance(node.slice, ast.Slice):
        return builder.call("_native.get_slice", container, *slice_parts(builder, node.slice))
    return builder.compute("get_item", (container, evaluate(builder, node.slice)))


@_rule(ast.Slice)
def _slice(builder: FlowBuilder, node: ast.Slice) -> Operand:
    return builder.call("_native.slice", *slice_parts(builder, node))


def _count_plain(items: Sequence[ast.expr]) -> int:
    """How many items come before the first starred one."""
    return next((index for index, item in enumerate(items) if isinstance(item, ast.Starred)), len(items))


def _count_at_once(items: Sequence[ast.expr]) -> int:
    """How many items to evaluate before making a display. The rest are added in turn, so that few are live at once."""
    computed = [index for index, item in enumerate(items) if constant_value(item) is NOT_CONSTANT]
    return computed[_MOST_PENDING_ITEMS] if len(computed) > _MOST_PENDING_ITEMS else len(items)


def gather(builder: FlowBuilder, items: Sequence[ast.expr]) -> Var:
    """A new list of the items, any of which may be starred."""
    plain = _count_at_once(items[: _count_plain(items)])
    gathered = builder.compute("list", [evaluate(builder, item) for item in items[:plain]])
    for item in items[plain:]:
        if isinstance(item, ast.Starred):
            builder.call("_native.spread_into_list", gathered, evaluate(builder, item.value))
        else:
            builder.call("list.append", gathered, evaluate(builder, item))
    return gathered


@_rule(ast.Tuple)
def _tuple(builder: FlowBuilder, node: ast.Tuple) -> Operand:
    if min(_count_plain(node.elts), _count_at_once(node.elts)) < len(node.elts):
        return builder.call("_native.tuple_of_list", gather(builder, node.elts))
    return builder.compute("tuple", [evaluate(builder, item) for item in node.elts])


def _set_constants(node: ast.expr) -> Literal | None:
    """The items of a set display, if all are constants."""
    constants = constant_value(ast.Tuple(node.elts)) if isinstance(node, ast.Set) else NOT_CONSTANT
    return None if constants is NOT_CONSTANT else Literal(constants)


def evaluate_iterable(builder: FlowBuilder, node: ast.expr) -> Operand:
    """What a loop goes over, unless it is a comprehension's first.

    CPython makes a set of constants there a frozenset, which decides its order.
    """
    if constants := _set_constants(node):
        return builder.call("_native.constant_frozenset", constants)
    return evaluate(builder, node)


@_rule(ast.Set)
def _set(builder: FlowBuilder, node: ast.Set) -> Operand:
    # CPython builds a display of three or more constants from a frozenset, which decides its order.
    if len(node.elts) > 2 and (constants := _set_constants(node)):
        return builder.call("_native.constant_set", constants)
    plain = _count_plain(node.elts)
    made = builder.call("set", gather(builder, node.elts[:plain]))
    for item in node.elts[plain:]:
        if isinstance(item, ast.Starred):
            builder.call("_native.spread_into_set", made, evaluate(builder, item.value))
        else:
            builder.call("set.add", made, evaluate(builder, item))
    return made


@_rule(ast.Dict)
def _dict(builder: FlowBuilder, node: ast.Dict) -> Operand:
    pairs = list(zip(node.keys, node.values, strict=True))
    plain = node.keys.index(None) if None in node.keys else len(pairs)
    plain = min(plain, _count_at_once(node.values), _count_at_once([key for key in node.keys[:plain] if key]))
    table = builder.compute("dict", [evaluate(builder, part) for pair in pairs[:plain] for part in pair if part])
    for key, value in pairs[plain:]:
        if key:
            builder.effect("set_item", (table, evaluate(builder, key), evaluate(builder, value)))
        else:
            builder.call("_native.merge", table, evaluate(builder, value))
    return table


@_rule(ast.JoinedStr)
def _f_string(builder: FlowBuilder, node: ast.JoinedStr) -> Operand:
    parts = [evaluate(builder, part) for part in node.values]
    if len(parts) > 1:
        return builder.compute("concatenate", parts)
    return parts[0] if parts else Literal("")


@_rule(ast.FormattedValue)
def _formatted(builder: FlowBuilder, node: ast.FormattedValue) -> Operand:
    value = evaluate(builder, node.value)
    spec = evaluate(builder, node.format_spec) if node.format_spec else Literal("")
    if node.conversion in _CONVERSIONS:
        value = builder.call(_CONVERSIONS[node.conversion], value)
    return builder.call("builtins.format", value, spec)


_rule(ast.Name)(lambda builder, node: names.load_name(builder, node))
_rule(ast.List)(lambda builder, node: gather(builder, node.elts))
_rule(ast.Call)(lambda builder, node: calls.call(builder, node))
_rule(ast.Lambda)(lambda builder, node: definitions.function(builder, node))
_rule(ast.Yield)(lambda builder, node: yields.plain(builder, evaluate(builder, node.value) if node.value else _NONE))
_rule(ast.YieldFrom)(lambda builder, node: yields.delegating(builder, evaluate(builder, node.value)))
_rule(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)(
    lambda builder, node: comprehensions.comprehension(builder, node)
)
