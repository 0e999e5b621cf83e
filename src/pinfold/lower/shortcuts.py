"""Builtins that become a few instructions when the types of their arguments are known."""

from collections.abc import Sequence

from pinfold.infer import types
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import ScriptClass, SuperProxy
from pinfold.ir import boxing
from pinfold.ir.ops import Const
from pinfold.lower import comparisons, integers, operators
from pinfold.lower.containers import tuple_result
from pinfold.lower.context import Lowering
from pinfold.lower.conversions import convert, to_float
from pinfold.lower.definitions import put_aside
from pinfold.lower.methods import Proxy
from pinfold.lower.natives import Argument, shortcut
from pinfold.lower.values import BOOL, EXACT, FLOAT, INT, POINTER, Val, Virtual, kind_of, natural
from pinfold.syntax.flow import Literal, Native


def _single(args: Sequence[Argument]) -> Val | None:
    return args[0] if len(args) == 1 and isinstance(args[0], Val) else None


@shortcut("builtins.len")
def _length(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    size = (val := _single(args)) and operators.length(code, val)
    return Val(size, types.SIZE) if size else None


@shortcut("builtins.abs")
def _absolute(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    return (val := _single(args)) and operators.unary(code, "abs", val)


@shortcut("builtins.ord")
def _code_point(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    return operators.code_point(code, val) if (val := _single(args)) and val.ty == types.CHAR else None


@shortcut("float")
def _to_float(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    return natural(to_float(code, val)) if (val := _single(args)) and val.ty.is_real else None


@shortcut("int", "math.floor", "math.ceil", "math.trunc", "builtins.round")
def _to_int(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    val = _single(args)
    if val and val.ty.is_integral:
        return integers.unary(code, "pos", val)
    if not (val and val.ty == types.FLOAT):
        return None
    rounding = {"math.floor": "floor", "math.ceil": "ceil", "builtins.round": "roundeven"}.get(name)
    value = to_float(code, val)
    return code.apply("floats.to_int", code.builder.primitive(rounding, value) if rounding else value)


@shortcut("builtins.min", "builtins.max")
def _extreme(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    if len(args) < 2:
        return None
    best, *others = map(code.real, args)
    for other in others:
        ty = _either(best, other)
        if ty.is_int and kind_of(ty) is EXACT:
            best = Val(code.apply("ints.extreme", Const(BOOL, name == "builtins.max"), best, other).value, ty)
            continue
        is_better = comparisons.test(code, "lt" if name == "builtins.min" else "gt", other, best)
        choices = (convert(code, val, kind_of(ty)) for val in (other, best))
        best = Val(code.builder.select(is_better, *choices), ty)
    return best


def _either(first: Val, second: Val) -> types.Ty:
    if first.ty.is_int and second.ty.is_int:
        return types.Ty(0, integers.span(first).hull(integers.span(second)))
    return first.ty if first.ty == second.ty else types.ANY


@shortcut("builtins.divmod")
def _divide_with_remainder(code: Lowering, name: str, args: Sequence[Argument]) -> Val | Virtual | None:
    vals = [arg for arg in args if isinstance(arg, Val) and arg.ty.is_int]
    if not len(vals) == len(args) == 2:
        return None
    return tuple_result(code, [code.real(integers.binary(code, stem, *vals)) for stem in ("floordiv", "mod")])


@shortcut("_native.get_slice")
def _slice(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    source, *bounds = map(code.real, args)
    kind = source.ty.class_name
    return code.apply(f"subscripts.slice_{kind}", source, *bounds) if kind in ("list", "tuple", "str") else None


@shortcut("_native.set_slice")
def _set_slice(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    target, *others = map(code.real, args)
    return code.apply("subscripts.set_list_slice", target, *others) if target.ty.class_name == "list" else None


@shortcut("builtins.format")
def _format(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    match code.step.args:
        case Native(), _, Literal(str(text)) if text and code.is_hot:
            spec = code.reserved(code.step, code.runtime.layouts["Spec"].size)
            return Val(code.apply("formatting.format_with", *map(code.real, args), spec).value, types.STR)
    return None


@shortcut("_native.announce_class")
def _announce_enum(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    """This is when an enum's members take the places of their values."""
    val = _single(args)
    if not (val and isinstance(cls := only_atom(val.ty), ScriptClass) and cls.members):
        return None
    code.apply("classes.announce", val, boxing.NULL)
    for member in cls.members:
        put_aside(code, cls, member, code.apply("classes.lookup", val, code.string(member)))
    return code.literal(None)


@shortcut("builtins.next")
def _advance(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    val = _single(args)
    return code.apply("generators.advance", val) if val and val.ty.class_name == "generator" else None


@shortcut("_native.put_result")
def _put_result(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    job, row, result = map(code.real, args)
    if not job.kind is row.kind is INT:
        return None
    if result.ty.is_int:
        function, kind = "put_exact", EXACT
    elif result.ty == types.FLOAT:
        function, kind = "put_float", FLOAT
    elif result.ty.class_name == "str":
        function, kind = "put_string", POINTER
    else:
        return None
    code.call(f"arrow_batches.{function}", job.value, row.value, convert(code, result, kind))
    return code.literal(None)


@shortcut("super")
def _super(code: Lowering, name: str, args: Sequence[Argument]) -> Virtual | None:
    if isinstance(only_atom(code.result_type), SuperProxy):
        return Proxy(*(code.frozen(code.real(arg)) for arg in args))
    return None
