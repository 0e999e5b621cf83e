"""The targets of assignment and of `del`."""

import ast
from collections.abc import Sequence

from pinfold.syntax import expressions, names
from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.flow import FlowBlock, Literal, Operand, Var


def iterator_over(builder: FlowBuilder, iterable: ast.expr, value: Operand, filling: Var | None = None) -> Var:
    with builder.at(iterable):
        return builder.compute("iterate", (value,), filling)


def next_item(builder: FlowBuilder, iterator: Operand, iterable: ast.expr, done: FlowBlock) -> Var:
    onward = builder.new_block()
    with builder.at(iterable):
        item = builder.compute("next", (iterator,), None, onward, done)
    builder.block = onward
    return item


def _owner(builder: FlowBuilder, node: ast.Attribute) -> Operand:
    if module := names.module_named_by(builder, node.value):
        message = f"{module}.{node.attr} cannot be changed"
        builder.source.refuse(node, "unsupported", message, "keep the value in a variable of your own")
        return Literal(None)
    return expressions.evaluate(builder, node.value)


def assign(builder: FlowBuilder, node: ast.expr, value: Operand) -> None:
    outer, builder.node = builder.node, node
    match node:
        case ast.Name(name):
            names.store_name(builder, name, value)
        case ast.Attribute(module, "stdout" | "stderr" as name) if names.module_named_by(builder, module) == "sys":
            replace = names.load_generated(builder, "sys", "_replace_stream")
            builder.compute("call", (replace, Literal(name), value), ())
        case ast.Attribute():
            owner, builder.node = _owner(builder, node), expressions.from_attribute_line(node, node)
            builder.effect("set_attribute", (owner, value), node.attr)
        case ast.Subscript(container, ast.Slice() as part):
            target = expressions.evaluate(builder, container)
            builder.call("_native.set_slice", target, *expressions.slice_parts(builder, part), value)
        case ast.Subscript(container, key):
            target = expressions.evaluate(builder, container)
            builder.effect("set_item", (target, expressions.evaluate(builder, key), value))
        case ast.Tuple(parts) | ast.List(parts):
            assign_each(builder, parts, _unpack(builder, parts, value))
        case ast.Starred(rest):
            assign(builder, rest, value)
    builder.node = outer


def assign_each(builder: FlowBuilder, nodes: Sequence[ast.expr], values: Sequence[Operand]) -> None:
    for node, value in zip(nodes, values, strict=True):
        assign(builder, node, value)


def _unpack(builder: FlowBuilder, parts: Sequence[ast.expr], value: Operand) -> list[Var]:
    star = next((index for index, part in enumerate(parts) if isinstance(part, ast.Starred)), None)
    if star is None:
        items = builder.compute("unpack", (value,), len(parts))
        return [builder.compute("item", (items,), index) for index in range(len(parts))]
    items = builder.call("_native.unpack_starred", value, Literal(len(parts) - 1))
    after = len(parts) - 1 - star
    values = [builder.compute("get_item", (items, Literal(index))) for index in (*range(star), *range(-after, 0))]
    middle = builder.call("_native.get_slice", items, Literal(star), Literal(-after or None), Literal(None))
    return [*values[:star], middle, *values[star:]]


def update(builder: FlowBuilder, node: ast.AugAssign) -> None:
    def combined(current: Operand) -> Var:
        operands = builder.label(current, node.target), expressions.evaluate(builder, node.value)
        with builder.at(node):
            return builder.compute("binary", operands, (expressions.OPERATOR_STEMS[type(node.op)], True))

    with builder.at(target := node.target):
        match target:
            case ast.Name(name):
                names.store_name(builder, name, combined(names.load_name(builder, target)))
            case ast.Attribute():
                owner, builder.node = _owner(builder, target), expressions.from_attribute_line(target, target)
                value = combined(builder.compute("get_attribute", (owner,), target.attr))
                builder.effect("set_attribute", (owner, value), target.attr)
            case ast.Subscript():
                place = expressions.evaluate(builder, target.value), expressions.evaluate(builder, target.slice)
                builder.effect("set_item", (*place, combined(builder.compute("get_item", place))))


def delete(builder: FlowBuilder, node: ast.expr) -> None:
    match node:
        case ast.Name(name):
            names.load_name(builder, node)
            names.unbind_name(builder, name)
        case ast.Attribute():
            builder.call("builtins.delattr", _owner(builder, node), Literal(node.attr))
        case ast.Subscript(container, key):
            target = expressions.evaluate(builder, container)
            builder.call("_native.delete_item", target, expressions.evaluate(builder, key))
        case ast.Tuple(parts) | ast.List(parts):
            for part in parts:
                delete(builder, part)
