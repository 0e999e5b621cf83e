"""Calls of functions and classes."""

from collections.abc import Sequence

from pinfold.infer import types
from pinfold.infer.lattice import only_atom
from pinfold.infer.results import Construction, DirectCall
from pinfold.infer.types import Closure, Method, NativeValue
from pinfold.ir import boxing
from pinfold.ir.builder import integer
from pinfold.ir.ops import Value
from pinfold.lower import results
from pinfold.lower.containers import passed_on
from pinfold.lower.context import Lowering, rule
from pinfold.lower.conversions import convert
from pinfold.lower.cursors import Cursor
from pinfold.lower.definitions import function_object
from pinfold.lower.entries import default_of
from pinfold.lower.natives import Argument, call_builtin, call_native, callee_name
from pinfold.lower.values import Parts, Val, kind_of
from pinfold.syntax.flow import Literal, Step


def argument_array(code: Lowering, args: Sequence[Val], names: Sequence[str]) -> tuple[Value, Value, Value]:
    return code.pack(args), integer(len(args)), code.heap_literal(tuple(names)) if names else boxing.NULL


@rule("call")
def _call(code: Lowering, step: Step) -> Argument:
    plan = code.plan
    if isinstance(plan, DirectCall):
        result = call_leaving_parts(code, plan, code.args(1), code.arg(0))
        return passed_on(code, result)
    if isinstance(plan, Construction):
        return _construct(code, plan, code.arg(0), code.args(1))
    args = [
        found if isinstance(found := code.raw_arg(at), Cursor | Parts) else code.arg(at)
        for at in range(1, len(step.args))
    ]
    if (name := callee_name(code, step)) and (quickly := call_native(code, name, args, step.attr)):
        return quickly
    method = only_atom(code.fact.args[0]) if code.fact else None
    if isinstance(method, Method) and isinstance(method.function, NativeValue):
        receiver = Val(code.load_field(code.pointer(code.arg(0)), "BoundMethod", "receiver"), method.receiver)
        builtin = code.runtime.builtins[method.function.name]
        if directly := call_builtin(code, builtin, [receiver, *map(code.real, args)], step.attr):
            return directly
    return code.apply("calls.call", code.arg(0), *argument_array(code, list(map(code.real, args)), step.attr))


def call_directly(code: Lowering, call: DirectCall, args: Sequence[Val]) -> Val:
    return code.real(call_leaving_parts(code, call, args))


def call_leaving_parts(code: Lowering, call: DirectCall, args: Sequence[Val], callee: Val | None = None) -> Val | Parts:
    spec, binding = call
    closure = code.unit.analysis.closures[spec.flow]
    vals = [
        _default(code, closure, index, callee) if at is None else args[at] for index, at in enumerate(binding.named)
    ]
    if spec.flow.shape.has_rest:
        vals.append(code.new_tuple([args[at] for at in binding.rest]))
    if spec.flow.shape.has_keywords:
        pairs = [val for name, at in binding.keywords.items() for val in (code.literal(name), args[at])]
        vals.append(code.apply("dicts.from_pairs", code.pack(pairs), integer(len(binding.keywords))))
    values = [function_object(code, spec.flow, callee)] if spec.flow.capture_count else []
    values += [convert(code, val, kind_of(cell.ty)) for val, cell in zip(vals, spec.params, strict=True)]
    return results.call(code, spec, values)


def _default(code: Lowering, closure: Closure, index: int, callee: Val | None) -> Val:
    position = closure.flow.defaults.index(index)
    ty, operand = closure.defaults[position].ty, closure.definition.args[position]
    if isinstance(operand, Literal):
        return Val(code.literal(operand.value).value, ty)
    return Val(default_of(code, function_object(code, closure.flow, callee), index).value, ty)


def _construct(code: Lowering, plan: Construction, cls: Val, args: Sequence[Val]) -> Val:
    if plan.cls.item_names and plan.initialiser:
        return call_directly(code, plan.initialiser, [cls, *args])
    instance = code.apply("instances.new_instance_with", cls, integer(len(plan.cls.slots)))
    if plan.initialiser:
        result = call_directly(code, plan.initialiser, [instance, *args])
        if result.ty != types.NONE:
            code.apply("instances.check_initialised", result)
    return instance
