"""Direct calls of builtins."""

from collections.abc import Callable, Sequence

from pinfold.infer import types
from pinfold.infer.binding import bind
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import NativeValue
from pinfold.ir import boxing
from pinfold.ir.interface import Builtin, Parameter
from pinfold.ir.ops import Value
from pinfold.lower.context import Lowering
from pinfold.lower.conversions import convert, to_float
from pinfold.lower.operators import truth
from pinfold.lower.values import BOOL, EXACT, FLOAT, INT, POINTER, SIGNED_RANGE, Val, Virtual, natural
from pinfold.syntax.flow import Native, Step

Argument = Val | Virtual
Shortcut = Callable[[Lowering, str, Sequence[Argument]], Argument | None]

_SHORTCUTS: dict[str, Shortcut] = {}


def shortcut(*names: str) -> Callable[[Shortcut], None]:
    """Register a better way to call these builtins with no keywords. It gives None where it does not apply."""
    return lambda function: _SHORTCUTS.update(dict.fromkeys(names, function))


def callee_name(code: Lowering, call: Step) -> str | None:
    """The builtin that a step is known to call."""
    if isinstance(call.args[0], Native):
        return call.args[0].name
    atom = only_atom(fact.args[0]) if (fact := code.fact_of(call)) else None
    return atom.name if isinstance(atom, NativeValue) else None


def by_shortcut(code: Lowering, name: str, args: Sequence[Argument], names: Sequence[str]) -> Argument | None:
    return _SHORTCUTS[name](code, name, args) if name in _SHORTCUTS and not names else None


def call_native(code: Lowering, name: str, args: Sequence[Argument], names: Sequence[str]) -> Argument | None:
    if result := by_shortcut(code, name, args, names):
        return result
    builtin = code.runtime.builtins.get(name)
    return builtin and call_builtin(code, builtin, [code.real(arg) for arg in args], names)


def call_builtin(code: Lowering, builtin: Builtin, args: Sequence[Val], names: Sequence[str]) -> Val | None:
    """None if the arguments have to be bound at run time."""
    shape = builtin.shape
    binding = None if shape.has_keywords else bind(shape, len(args), names)
    if binding is None:
        return None
    pairs = list(zip(binding.named, builtin.params, strict=False))
    if any(source is None and param.default is None for source, param in pairs):
        return None
    values = [param.default if source is None else _argument(code, args[source], param) for source, param in pairs]
    if shape.has_rest:
        values.append(code.new_tuple([args[source] for source in binding.rest]).value)
    result = code.builder.call(builtin.signature, *filter(None, (values[index] for index in builtin.order)))
    if builtin.result.kind is None:
        return code.literal(None)
    return Val(result, types.STR) if builtin.result.class_name == "str" else natural(result)


def _argument(code: Lowering, val: Val, param: Parameter) -> Value:
    ty, kind = val.ty, param.kind
    if kind is BOOL:
        return truth(code, val)
    if kind is FLOAT and ty.is_real:
        return to_float(code, val)
    if kind in (INT, EXACT) and ty.is_integral and ty.interval:
        if kind is INT and ty.interval.within(*SIGNED_RANGE):
            return convert(code, val, INT)
        exact = convert(code, val, EXACT)
        return exact if kind is EXACT else code.call("arguments.exact_to_index", exact)
    if kind is POINTER and ty.class_name == param.class_name:
        return code.pointer(val)
    return boxing.to_parameter(code.builder, code.runtime, code.word(val), param)
