"""Expressions. `wanted` is the type that the context would like, which spares a conversion but promises nothing."""

import ast

from pinfold.bounds import (
    calls,
    comparisons,
    conditions,
    conversions,
    fixed,
    host_calls,
    members,
    module_names,
    numbers,
    ownership,
    sequences,
    text,
    types,
    values,
    variables,
)
from pinfold.bounds.body import Body
from pinfold.bounds.parts import note_part
from pinfold.bounds.refusals import TOO_WIDE, unsupported
from pinfold.bounds.values import Val
from pinfold.syntax.expressions import OPERATOR_STEMS
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout

_LONGEST_LITERAL = 500  # bits
_BOOL_OPERATIONS = {"and": "both", "or": "either"}
_REFUSED = {
    ast.Dict: ("a dict", "use a struct, an Array indexed by an int, or `match`"),
    ast.DictComp: ("a dict", "use a struct, an Array indexed by an int, or `match`"),
    ast.Set: ("a set", "use a tuple"),
    ast.SetComp: ("a set", "use a list"),
    ast.Lambda: ("a function as a value", "define it at the top level, and call it by name"),
    ast.GeneratorExp: ("a generator as a value", "write a list comprehension"),
    ast.YieldFrom: ("`yield from`", "loop over the items, and yield each"),
    ast.Starred: ("unpacking with *", "write the items out, or join lists with +"),
}


def evaluate(body: Body, node: ast.expr, wanted: Layout | None = None) -> Val:
    """A value to keep."""
    return ownership.take(body, look(body, node, wanted), isinstance(node, ast.Name | ast.NamedExpr))


def lend(body: Body, node: ast.expr, wanted: Layout | None = None) -> Val:
    """A value for something that will not keep it, though other code may run before that is done with it."""
    return (look if isinstance(node, ast.Name) else evaluate)(body, node, wanted)


def look(body: Body, node: ast.expr, wanted: Layout | None = None) -> Val:
    """A value to use at once. It may be a view into a local."""
    return unchecked(body, node, wanted, must_fit=True)


def unchecked(body: Body, node: ast.expr, wanted: Layout | None = None, must_fit: bool = False) -> Val:
    """As `look`, but a constant need not fit the word."""
    outer, in_use = body.node, body.in_use
    body.parts.pop(node, None)
    body.locate(node)
    body.program.count_work(body)
    body.spend(1)
    val = _compute(body, node, wanted)
    if must_fit:
        numbers.check_constant(body, val)
    note_part(body, outer, node, val)
    body.in_use = (*in_use, val) if val.owner else in_use
    body.locate(outer)
    return val


def _compute(body: Body, node: ast.expr, wanted: Layout | None) -> Val:
    match node:
        case ast.Constant(value):
            return constant(body, value)
        case ast.Name(name) if name in body.renamed or name in body.locals:
            return conversions.settled(body, variables.read(body, body.renamed.get(name, name)))
        case ast.Name():
            return module_names.read(body, node)
        case ast.NamedExpr(target, value):
            variables.assign(body, target.id, evaluate(body, value, variables.wanted_for(body, target.id)))
            return conversions.settled(body, variables.read(body, target.id))
        case ast.BinOp(left, operator, right):
            return _binary(body, left, operator, right, wanted)
        case ast.UnaryOp(ast.Not()) | ast.Compare():
            return conditions.as_bool(body, node)
        case ast.UnaryOp(operator, operand):
            return unary(body, OPERATOR_STEMS[type(operator)], unchecked(body, operand, wanted))
        case ast.BoolOp():
            return conditions.either_operand(body, node)
        case ast.IfExp():
            return conditions.conditional(body, node, wanted)
        case ast.Tuple(items) | ast.List(items):
            return sequences.display(body, items, isinstance(node, ast.List), wanted)
        case ast.ListComp():
            return sequences.collect(body, node, wanted)
        case ast.Subscript():
            return sequences.subscript(body, node, wanted)
        case ast.Attribute():
            return members.attribute(body, node)
        case ast.Call():
            return calls.call(body, node, wanted)
        case ast.JoinedStr(parts):
            return text.build(body, [_piece(body, part) for part in parts])
        case ast.Yield(value) if body.stream:
            return body.stream.emit_yield(body, value)
    unsupported(node, *_REFUSED.get(type(node), ("this expression",)))


def constant(body: Body, value: object) -> Val:
    match value:
        case None:
            return values.NONE
        case bool():
            return values.truth(value)
        case int() if value.bit_length() > _LONGEST_LITERAL:
            body.refuse(f"an int of {value.bit_length():,} bits fits no word", "use a float", TOO_WIDE)
        case int():
            return values.whole(body.int, value)
        case float():
            return numbers.float_constant(body, value)
        case str():
            return text.literal(body, value)
        case tuple():
            return values.tuple_of([numbers.check_constant(body, constant(body, item)) for item in value])
    unsupported(body.node, f"a {type(value).__name__}", "use numbers and strings, or an Array of Byte")


def _piece(body: Body, node: ast.expr) -> text.Piece:
    if not isinstance(node, ast.FormattedValue):
        return text.piece_of(body, look(body, node))
    val = look(body, node.value)
    if node.conversion != -1:
        if node.conversion != ord("s") and isinstance(val.ty, flat.Text | flat.Union | flat.Enumeration):
            unsupported(node, f"the repr of {val.ty}", "write a string's quotes, or an enum's .name, in the f-string")
        val = text.plain(body, val)
    parts = getattr(node.format_spec, "values", [])
    if not all(isinstance(part, ast.Constant) for part in parts):
        unsupported(node, "a format that is computed", "write the width and the precision out")
    return text.formatted(body, val, "".join(part.value for part in parts))


def unary(body: Body, name: str, val: Val) -> Val:
    found = (fixed.unary if isinstance(val.ty, flat.Fixed) else numbers.unary)(body, name, val)
    return found or body.refuse(f"{name} does not apply to {val.ty}", _hint_for(val))


def _hint_for(*operands: Val) -> str:
    may_be_none = any(flat.NONE in types.variants_of(val.ty) for val in operands)
    return "test it with `is None` first" if may_be_none else "convert the operands to one type of number"


def _binary(body: Body, left: ast.expr, operator: ast.operator, right: ast.expr, wanted: Layout | None) -> Val:
    """A host function's result is expected to be of the other operand's type, if nothing says otherwise."""
    if isinstance(operator, ast.MatMult):
        unsupported(body.node, "the operator @", "write the sum of products out")
    scalar: Layout | None = wanted if isinstance(wanted, flat.Scalar | flat.Text) else None
    if not scalar and isinstance(right, ast.Constant) and host_calls.is_host_call(body, left):
        scalar = constant(body, right.value).ty
    first = unchecked(body, left, scalar)
    first = first if isinstance(left, ast.Name) else ownership.take(body, first, is_whole=False)
    second = unchecked(body, right, scalar or (first.ty if isinstance(first.ty, flat.Scalar) else None))
    return binary(body, OPERATOR_STEMS[type(operator)], first, second, wanted)


def binary(body: Body, name: str, left: Val, right: Val, wanted: Layout | None = None) -> Val:
    kinds = type(left.ty), type(right.ty)
    if kinds == (flat.Bool, flat.Bool) and name in ("and", "or", "xor"):
        if name == "xor":
            return Val(flat.BOOL, comparisons.compare(body, "ne", left, right))
        return Val(flat.BOOL, body.compute(_BOOL_OPERATIONS[name], left.value, right.value))
    ours, theirs = numbers.as_int(body, left), numbers.as_int(body, right)
    if ours and theirs:
        return numbers.int_operation(body, name, ours, theirs)
    left, right = ours or left, theirs or right
    if flat.Fixed in kinds:
        return fixed.operation(body, name, left, right)
    if flat.Byte in kinds:
        return numbers.byte_operation(body, name, left, right)
    if all(isinstance(val.ty, flat.Int | flat.Float) for val in (left, right)):
        return numbers.float_operation(body, name, left, right)
    if name == "mul" and (times := ours or theirs):
        each, times = right if ours else left, numbers.check_machine_constant(body, times)
        if isinstance(each.ty, flat.Text):
            return text.build(body, [text.repeated(body, text.piece_of(body, each), times)])
        if isinstance(each.ty, flat.Series | flat.Record) and not types.is_struct(each.ty):
            return sequences.repeated(body, each, times, wanted)
    match name, left.ty, right.ty:
        case "add", flat.Text(), flat.Text():
            return text.concatenate(body, [left, right])
        case ("add", flat.Series(), flat.Series()) | ("add", flat.Record(is_tuple=True), flat.Record(is_tuple=True)):
            return sequences.concatenate(body, left, right, wanted)
        case "mod", flat.Text(), _:
            unsupported(body.node, "formatting with %", "write an f-string")
    body.refuse(f"this operator does not apply to {left.ty} and {right.ty}", _hint_for(left, right))
