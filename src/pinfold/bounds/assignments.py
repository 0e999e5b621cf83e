"""What can be assigned: locals, their lists' items and slices, and the targets of references."""

import ast

from pinfold.bounds import (
    conversions,
    expressions,
    growth,
    lists,
    memory,
    numbers,
    ownership,
    sequences,
    types,
    variables,
)
from pinfold.bounds.body import Body
from pinfold.bounds.refusals import MUTATION, unsupported
from pinfold.bounds.values import Val
from pinfold.ir.builder import integer
from pinfold.ir.ops import Value
from pinfold.syntax.expressions import OPERATOR_STEMS
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout


def wanted_by(body: Body, target: ast.expr) -> Layout | None:
    match target:
        case ast.Name(name):
            return variables.wanted_for(body, body.renamed.get(name, name))
        case ast.Subscript(container, index) if isinstance(ty := wanted_by(body, container), flat.Series):
            return None if isinstance(index, ast.Slice) else ty.item
    return None


def assign(body: Body, target: ast.expr, val: Val) -> None:
    outer = body.node
    body.locate(target)
    body.spend(1)
    match target:
        case ast.Name(name):
            if name not in body.locals and name not in body.renamed:
                body.refuse(f"bounded code cannot assign the global '{name}'", "return the new value", MUTATION)
            variables.assign(body, body.renamed.get(name, name), val)
        case ast.Tuple(targets) | ast.List(targets) if not any(isinstance(each, ast.Starred) for each in targets):
            for inner, part in zip(targets, unpacked(body, val, len(targets)), strict=True):
                assign(body, inner, part)
        case ast.Subscript(container, ast.Slice() as part):
            _assign_slice(body, container, part, val)
        case ast.Subscript() | ast.Attribute():
            _store(body, target, *place(body, target, val), val)
        case _:
            unsupported(target, "unpacking with *", "take a slice")
    body.locate(outer)


def is_exchange(body: Body, targets: list[ast.expr], sources: list[ast.expr]) -> bool:
    """As in `front, back = back, front`, which leaves no list with two names."""
    ours, theirs = ([node.id for node in side if isinstance(node, ast.Name)] for side in (targets, sources))
    return len(targets) == len(sources) == len({*ours} & {*theirs} & body.locals)


def unpacked(body: Body, val: Val, count: int) -> list[Val]:
    if not val.length.low <= count <= val.length.high:
        body.refuse(f"{val.ty} cannot be unpacked into {count} values", "match the number of its items")
    if isinstance(val.ty, flat.Record) and val.ty.is_tuple:
        return memory.parts(body, val)
    series = sequences.as_series(body, val)
    if series.length.constant is None:
        is_exact = body.compute("eq", memory.length(body, series).value, integer(count))
        body.require(is_exact, "ValueError", f"wrong number of values to unpack (expected {count})")
    return [memory.item(body, series, integer(index)) for index in range(count)]


def place(body: Body, target: ast.expr, val: Val | None = None) -> tuple[Layout, Value]:
    """The type and the address of an item, or of what a reference refers to. `val` is what is to be stored there."""
    if isinstance(target, ast.Attribute):
        reference = expressions.look(body, target.value)
        if not isinstance(reference.ty, types.Reference) or target.attr != "value":
            body.refuse("a struct cannot be changed", "build a new one, with _replace() or replace()", MUTATION)
        return reference.ty.referent, reference.value
    assert isinstance(target, ast.Subscript)
    if val:
        lists.prepare_store(body, target.value, val)
    series = _changeable(body, target.value)
    index = sequences.position(body, series, expressions.look(body, target.slice), "list assignment index out of range")
    sequences.note_index(body, target.slice, series)
    return series.ty.children[0], body.builder.offset(series.value, memory.item_offset(body, series.ty, index))  # type: ignore[arg-type]


def _changeable(body: Body, container: ast.expr) -> Val:
    name = ownership.check_change(body, container)
    series, ty = expressions.look(body, container), body.memory.storage[name]
    while isinstance(container, ast.Subscript) and isinstance(ty, flat.Series):
        is_item, container, ty = not isinstance(container.slice, ast.Slice), container.value, ty.item
        ty = ty if is_item else flat.NONE
    if not isinstance(ty, flat.Series):
        body.refuse("only a list or an array in a local of its own can be changed", "build a new value", MUTATION)
    return series


def _store(body: Body, target: ast.expr, ty: Layout, address: Value, val: Val) -> None:
    root = ownership.root_of(target)
    memory.store(body, conversions.convert(body, val, ty, is_declared=root is None or root in body.declared), address)


def _assign_slice(body: Body, container: ast.expr, part: ast.Slice, val: Val) -> None:
    items = sequences.as_series(body, val)
    lists.prepare_store(body, container, Val(items.ty.children[0], sharing=items.sharing))
    series = _changeable(body, container)
    start, count, step = sequences.slice_of(body, memory.length(body, series), part)
    if step != 1 or count.span.constant is None or count.span != items.length:
        unsupported(part, "a slice assignment that may change a list's length", "assign the items in a loop")
    conversions.copy_items(body, series, start.value, items, count)


def augment(body: Body, node: ast.AugAssign) -> None:
    name, target = OPERATOR_STEMS[type(node.op)], node.target
    if isinstance(target, ast.Name):
        current = expressions.look(body, ast.copy_location(ast.Name(target.id), target))
        if isinstance(current.ty, flat.Series) and name == "add":
            body.in_use = ()  # The list is read again once the items are known.
            lists.extend(body, ast.copy_location(ast.Name(target.id), target), node.value)
        else:
            assign(body, target, _combined(body, name, current, node))
        return
    ty, address = place(body, target)
    result = _combined(body, name, memory.load(body, ty, address), node)
    if isinstance(target, ast.Subscript):
        lists.prepare_store(body, target.value, result)
        ty = body.memory.storage[target.value.id].children[0] if isinstance(target.value, ast.Name) else ty
    _store(body, target, ty, address, result)


def _combined(body: Body, name: str, current: Val, node: ast.AugAssign) -> Val:
    if isinstance(current.ty, flat.Composite) or name == "matmul":
        unsupported(body.node, f"this operator in place on {current.ty}", "write it out, as in a = a + b")
    operand = expressions.unchecked(body, node.value, current.ty)
    result = numbers.check_constant(body, expressions.binary(body, name, current, operand))
    is_longer = isinstance(result.ty, flat.Text) and name == "add"
    return growth.limited_text(body, node.target, operand, result) if is_longer else result
