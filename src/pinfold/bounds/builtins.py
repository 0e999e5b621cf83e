"""The builtins that bounded code may call."""

import ast
import builtins as python_builtins
from collections.abc import Callable

from pinfold.bounds import (
    calls,
    comparisons,
    conditions,
    expressions,
    fixed,
    iteration,
    mathematics,
    memory,
    numbers,
    reductions,
    sequences,
    text,
    values,
)
from pinfold.bounds.body import Body
from pinfold.bounds.refusals import unsupported
from pinfold.bounds.values import Val
from pinfold.infer.types import Interval
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout

_MOST_DECIMALS = 15
_ROUNDING_FUEL = 10
_LAST_CODE_POINT = 0x10FFFF


def call(body: Body, name: str, node: ast.Call, wanted: Layout | None) -> Val:
    """Each of the cases that is not here takes only values, by position."""
    match name, node.args, node.keywords:
        case "isinstance", [_, _], []:
            return conditions.as_bool(body, node)
        case "pinfold.ref", _, []:
            return calls.reference(body, node)
        case "replace" | "copy.replace", [original], _:
            return calls.replaced(body, expressions.look(body, original), node)
        case "cast", [_, value], []:
            return expressions.evaluate(body, value, wanted)
        case "list" | "pinfold.Array", [items], []:
            return new_list(body, items, wanted)
        case "list", [], []:
            return sequences.display(body, [], True, wanted)
        case "tuple", [items], []:
            return sequences.as_tuple(body, new_list(body, items, None))
        case "sum" | "math.prod" | "min" | "max" | "any" | "all" | "sorted", [_, *_], _:
            return reductions.call(body, name, node)
    if not node.keywords and (name in _FUNCTIONS or name.startswith("math.")):
        args = [expressions.lend(body, argument) for argument in node.args]
        found = _FUNCTIONS[name](body, args) if name in _FUNCTIONS else mathematics.call(body, name, args)
        if found:
            return numbers.check_constant(body, found)
    if iteration.is_lazy(body, node):
        unsupported(node, f"{name}() as a value", "loop over it here, or make a list of it")
    if name in _FUNCTIONS:
        unsupported(node, f"{name}() with these arguments", "pass only its plainest arguments, by position")
    if "." not in name and name not in vars(python_builtins):
        body.refuse(f"'{name}' is not defined", "define it, or provide it as a HostFunction with its cost")
    unsupported(node, f"a call of {name}()", "call it in ordinary code, or provide a HostFunction with its cost")


def new_list(body: Body, items: ast.expr, wanted: Layout | None) -> Val:
    if iteration.is_lazy(body, items):
        return sequences.collect(body, items, wanted)
    if isinstance(items, ast.List | ast.ListComp | ast.BinOp):  # It is new already.
        val = expressions.evaluate(body, items, wanted)
        return val if isinstance(val.ty, flat.Series) else sequences.collect(body, val, wanted)
    return sequences.collect(body, expressions.look(body, items), wanted)


def _length(body: Body, args: list[Val]) -> Val | None:
    match args:
        case [Val(flat.Text()) as val]:
            return text.length(body, val)
        case [Val(flat.Series() | flat.Record(is_tuple=True)) as val]:
            count = memory.length(body, val)
            return count if count.constant is not None else numbers.fit(body, count.value, count.span)
    return None


def _int(body: Body, args: list[Val]) -> Val | None:
    match args:
        case [Val(flat.Float()) as val]:
            return numbers.to_int(body, val.value)
        case [Val(flat.Fixed()) as val]:
            return fixed.to_int(body, val)
        case [Val(flat.Byte()) as val]:
            return numbers.fit(body, val.value, numbers.BYTE_SPAN)
        case [Val(flat.Text()) as val]:
            return Val(body.int, text.scan(body, "to_int", val, body.largest))
    return numbers.as_int(body, args[0]) if len(args) == 1 else None


def _float(body: Body, args: list[Val]) -> Val | None:
    match args:
        case [Val(flat.Fixed()) as val]:
            return numbers.rounded(body, fixed.as_double(body, val))
        case [Val(text="inf" | "-inf" | "nan" as spelling)]:
            return numbers.float_constant(body, float(spelling))
        case [Val(flat.Scalar()) as val]:
            return numbers.to_float(body, numbers.need_int(body, val) if val.ty == flat.BYTE else val)
    return None


def _round(body: Body, args: list[Val]) -> Val | None:
    match args:
        case [Val(flat.Float()) as val]:
            return numbers.to_int(body, body.compute("roundeven", val.value))
        case [Val(flat.Float()) as val, Val(flat.Int()) as decimals] if decimals.span.within(0, _MOST_DECIMALS):
            body.spend(_ROUNDING_FUEL)
            return numbers.rounded(body, body.call("flat_numbers.to_decimals", val.value, decimals.value))
        case [Val(flat.Int()) as val]:
            return val
    return None


def _ord(body: Body, args: list[Val]) -> Val | None:
    match args:
        case [Val(text=str(known))] if len(known) == 1:
            return values.whole(body.int, ord(known))
        case [val]:
            return numbers.fit(body, text.scan(body, "code_point", val), Interval(0, _LAST_CODE_POINT))
    return None


def _chr(body: Body, val: Val) -> Val:
    code = numbers.need_int(body, val)
    size = 1 if code.span.within(0, 0x7F) else flat.WIDEST_CHARACTER
    return text.build(body, [text.Piece(1, size, lambda cursor: body.call("flat_text.put_code", cursor, code.value))])


def _taking(count: int, function: Callable[..., Val]) -> Callable[[Body, list[Val]], Val | None]:
    return lambda body, args: function(body, *args) if len(args) == count else None


def _divmod(body: Body, left: Val, right: Val) -> Val:
    return values.tuple_of([expressions.binary(body, name, left, right) for name in ("floordiv", "mod")])


_FUNCTIONS: dict[str, Callable[[Body, list[Val]], Val | None]] = {
    "len": _length,
    "int": _int,
    "float": _float,
    "round": _round,
    "ord": _ord,
    "chr": _taking(1, _chr),
    "abs": _taking(1, lambda body, val: expressions.unary(body, "abs", val)),
    "bool": _taking(1, lambda body, val: Val(flat.BOOL, comparisons.truth(body, val))),
    "str": _taking(1, text.plain),
    "pow": _taking(2, lambda body, base, exponent: expressions.binary(body, "pow", base, exponent)),
    "divmod": _taking(2, _divmod),
}
