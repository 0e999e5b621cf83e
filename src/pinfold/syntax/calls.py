"""Calls."""

import ast

from pinfold.syntax import comprehensions, expressions, names, namespaces, references
from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.flow import Literal, Native, Operand
from pinfold.syntax.scopes import CLASS_CELL


def call(builder: FlowBuilder, node: ast.Call) -> Operand:
    func = node.func
    if node in builder.translation.scopes.references:
        return references.reference(builder, node.args[0])
    if name := namespaces.asker(node, builder.translation.scopes):
        return namespaces.call(builder, node, name)
    if node.args and node.args[0] in builder.translation.scopes.fused:
        if folded := comprehensions.fold(builder, node):
            return folded
    if any(isinstance(arg, ast.Starred) for arg in node.args) or any(word.arg is None for word in node.keywords):
        return _spread(builder, node)
    kind, place = "call", builder.node
    if isinstance(func, ast.Attribute) and not names.module_named_by(builder, func.value):
        owner = expressions.evaluate(builder, func.value)
        if owner == Native("object") and func.attr == "__setattr__":
            leading: list[Operand] = [Native("object.__setattr__")]
        else:
            with builder.at(expressions.from_attribute_line(func, func)):
                kind, leading = "call_method", [builder.compute("load_method", (owner,), func.attr), owner]
        place = expressions.from_attribute_line(node, func)
    else:
        leading = [expressions.evaluate(builder, func)]
        _complete_super(builder, node, leading)
    values = [expressions.evaluate(builder, arg) for arg in (*node.args, *(word.value for word in node.keywords))]
    with builder.at(place):
        return builder.compute(kind, (*leading, *values), tuple(word.arg for word in node.keywords))


def _complete_super(builder: FlowBuilder, node: ast.Call, operands: list[Operand]) -> None:
    if operands[0] == Native("super") and not node.args:
        frame = builder.scope.frame
        cell = builder.scope.resolve(CLASS_CELL)
        if cell and builder.function.shape.positional:
            receiver = frame.variables[builder.function.shape.names[0]]
            operands += names.load_variable(builder, cell), names.load_variable(builder, receiver)
        else:
            hint = "call it directly in a method, or write super(Class, self)"
            builder.source.refuse(node, "unsupported", "super() has no class and object to work from here", hint)


def _spread(builder: FlowBuilder, node: ast.Call) -> Operand:
    match node.args, node.keywords:
        case ([ast.Starred(items)], []) | ([ast.Starred(ast.Name() as items)], [ast.keyword(None, ast.Name())]):
            parts = node.func, items, *(word.value for word in node.keywords)
            return builder.call("_native.forward_call", *(expressions.evaluate(builder, part) for part in parts))
    operands = [expressions.evaluate(builder, node.func), expressions.gather(builder, node.args)]
    if node.keywords:
        operands.append(builder.compute("dict"))
    for word in node.keywords:
        more = expressions.evaluate(builder, word.value)
        if word.arg:
            more = builder.compute("dict", (Literal(word.arg), more))
        builder.call("_native.add_keywords", operands[-1], more)
    return builder.call("_native.call_spread", *operands)
