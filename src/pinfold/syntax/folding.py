"""Expressions whose value is known from the text."""

import ast
import operator
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from pinfold.values.templates import Template

NOT_CONSTANT: Any = object()

_LARGEST_BITS = 256
_UNARY: dict[type[ast.AST], Callable[[Any], Any]] = {ast.USub: operator.neg, ast.UAdd: operator.pos}
_BINARY: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
}


def constant_value(node: ast.expr) -> Any:
    """A literal, a tuple of them, or modest arithmetic on ints. Otherwise `NOT_CONSTANT`."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Tuple(items):
            values = []
            for item in items:
                values.append(constant_value(item))
                if values[-1] is NOT_CONSTANT:
                    return NOT_CONSTANT
            return tuple(values)
        case ast.UnaryOp(op, operand) if type(op) in _UNARY:
            if type(value := constant_value(operand)) in (int, float):
                return _UNARY[type(op)](value)
        case ast.BinOp(left, op, right) if type(op) in _BINARY:
            if _is_modest(second := constant_value(right)) and _is_modest(first := constant_value(left)):
                if isinstance(op, ast.Add | ast.Sub | ast.Mult) or 0 <= second <= _LARGEST_BITS:
                    return _BINARY[type(op)](first, second)
    return NOT_CONSTANT


def _is_modest(value: object) -> bool:
    return type(value) is int and value.bit_length() <= _LARGEST_BITS


def template_of(node: ast.expr) -> Any:
    """The template for a display that holds only constants and other such displays. Otherwise `NOT_CONSTANT`."""
    if (value := constant_value(node)) is not NOT_CONSTANT:
        return (int(Template.CONSTANT), value) if isinstance(value, tuple) else value
    if isinstance(node, ast.Dict) and None not in node.keys:
        kind, items = (
            Template.DICT,
            [part for pair in zip(node.keys, node.values, strict=True) for part in pair if part],
        )
    elif isinstance(node, ast.List | ast.Tuple):
        kind, items = Template.LIST if isinstance(node, ast.List) else Template.TUPLE, node.elts
    else:
        return NOT_CONSTANT
    parts = list(takewhile(lambda part: part is not NOT_CONSTANT, map(template_of, items)))
    return (int(kind), *parts) if len(parts) == len(items) else NOT_CONSTANT
