"""Calls of builtins. Most are described by their flows, and the rest by rules."""

from collections.abc import Sequence

from pinfold.infer import flows, intervals, naming_rules, native_rules, number_rules, protocols, rules, types  # noqa: F401  Importing the rules registers them.
from pinfold.infer.binding import bind
from pinfold.infer.reflection import is_reflective_builtin
from pinfold.infer.types import (
    ANY,
    FLOAT,
    INT,
    NEVER,
    NONE,
    STR,
    FixedTuple,
    Plain,
    Ty,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.ir.builder import wrap
from pinfold.ir.interface import Builtin, Parameter
from pinfold.values import word
from pinfold.values.kinds import NativeKind

_PLAIN_CLASSES = ("str", "bytes", "slice")
_RESULTS = {
    None: NONE,
    NativeKind.INT: types.MACHINE_INT,
    NativeKind.EXACT_INT: INT,
    NativeKind.FLOAT: FLOAT,
    NativeKind.BOOL: types.BOOL,
}


def call_native(world: World, name: str, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    if (result := rules.by_rule(world, rules.RULES.get(name), args, names)) is not None:
        return result
    if is_reflective_builtin(name) and name != "object.__init__":
        world.escapes.allow_reflection()
    builtin = world.runtime.builtins.get(name)
    return _call_by_flow(world, builtin, args, names) if builtin else protocols.unknown(world, *args)


def _call_by_flow(world: World, builtin: Builtin, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    binding = bind(builtin.shape, len(args), names)
    if binding is None:
        return NEVER
    bound = [
        _default_type(param) if at is None else args[at]
        for at, param in zip(binding.named, builtin.params, strict=False)
    ]
    if builtin.shape.has_rest:
        bound.append(world.lattice.structured(FixedTuple(tuple(args[at] for at in binding.rest))))
    if builtin.shape.has_keywords:
        values = [args[at] for at in binding.keywords.values()]
        bound.append(world.container("dict", STR if values else NEVER, world.union(values), label=builtin.name))
    flow = flows.parse_flow(builtin.flow or "")
    params = {}
    for param, ty in zip(builtin.params, bound, strict=True):
        if param.kind is NativeKind.BOOL:
            protocols.test(world, ty)
        elif param.name not in flow.mentioned or param.kind not in (NativeKind.WORD, NativeKind.POINTER):
            if builtin.flow is None or param.name != "self":
                world.escape(ty)
        params[param.name] = _converted(ty, param)
    result = flows.run_flow(world, flow, params)
    if not builtin.signature.returns:
        return NEVER
    if result is not None:
        return result
    if builtin.result.class_name in _PLAIN_CLASSES:
        return of_atom(Plain(builtin.result.class_name))
    return _RESULTS.get(builtin.result.kind, ANY)


def _default_type(param: Parameter) -> Ty:
    """What a flow sees of a parameter that was left out: nothing, unless its default is a word that might be kept."""
    value = param.default.value if param.default and param.kind is NativeKind.WORD else None
    if not isinstance(value, int):
        return NEVER
    if wrap(word.NONE) == value:
        return NONE
    return Ty(0, intervals.exactly(word.sign_extend_i48(value))) if word.has_tag(value, word.TAG_INT) else NEVER


def _converted(ty: Ty, param: Parameter) -> Ty:
    """An argument's type once it has been converted for a parameter."""
    if param.kind in (NativeKind.WORD, NativeKind.POINTER) or not ty:
        return ty
    return (
        ty
        if ty.is_int and param.kind is not NativeKind.FLOAT and param.kind is not NativeKind.BOOL
        else _RESULTS[param.kind]
    )
