"""Method calls. The method is looked up before the arguments are evaluated, and then called."""

from dataclasses import dataclass

from pinfold.infer.classes import find_builtin
from pinfold.infer.lattice import only_atom
from pinfold.infer.results import MethodCase, Receiver, Specialisation
from pinfold.infer.types import NONE_BIT, Method, NativeValue, ScriptClass, SuperProxy, Ty
from pinfold.ir.interface import Flavour
from pinfold.ir.ops import CONTEXT, Value
from pinfold.lower.calls import argument_array, call_directly
from pinfold.lower.context import Lowering, rule
from pinfold.lower.dispatch import by_class, without_none
from pinfold.lower.natives import Argument, call_native
from pinfold.lower.operators import wrapped_table
from pinfold.lower.values import Val, Virtual, natural
from pinfold.syntax.flow import Step


@dataclass
class Proxy(Virtual):
    """The result of `super()`."""

    after: Val
    receiver: Val

    def materialise(self, code: Lowering) -> Val:
        return code.apply("descriptors.new_super", self.after, self.receiver)


@dataclass
class _Loaded(Virtual):
    """What the runtime found."""

    owner: Val
    method: Val
    passes_receiver: Value


@dataclass
class _Known(Virtual):
    """A method that needs no lookup: a builtin, or else the ones in the call's plan."""

    owner: Val
    builtin: str | None = None


def _builtin_method(code: Lowering, owner: Ty, name: str) -> str | None:
    class_name = owner._replace(scalars=owner.scalars & ~NONE_BIT).class_name
    builtin = None if name.startswith("__") else find_builtin(code.runtime, class_name, name)
    return builtin.name if builtin and builtin.flavour is Flavour.METHOD else None


@rule("load_method")
def _load_method(code: Lowering, step: Step) -> Virtual:
    call, source = code.fact_of(code.only_use(step.dst)), code.raw_arg(0)
    if call and call.plan:
        if isinstance(source, Proxy):
            return _Known(source.receiver)
        owner = code.arg(0)
        if isinstance(proxy := only_atom(owner.ty), SuperProxy):
            return _Known(Val(code.load_field(code.pointer(owner), "Super", "receiver"), proxy.receiver))
        return _Known(code.frozen(without_none(code, owner, step.attr)))
    owner = code.frozen(code.arg(0))
    found = only_atom(code.result_type)
    if isinstance(found, Method) and isinstance(found.function, NativeValue) and (table := wrapped_table(code, owner)):
        return _Known(table, found.function.name)
    if builtin := _builtin_method(code, owner.ty, step.attr):
        return _Known(without_none(code, owner, step.attr), builtin)
    method = code.apply("attributes.load_method", owner, code.string(step.attr), code.new_cache())
    return _Loaded(owner, method, code.load_field(CONTEXT, "Context", "passes_receiver"))


@rule("call_method")
def _call_method(code: Lowering, step: Step) -> Argument | None:
    loaded, args = code.raw_arg(0), code.args(2)
    if isinstance(loaded, _Loaded):
        array = argument_array(code, [loaded.owner, *args], step.attr)
        return code.apply("calls.call_loaded", loaded.method, loaded.passes_receiver, *array)
    assert isinstance(loaded, _Known)
    if loaded.builtin:
        args.insert(0, loaded.owner)
        result = call_native(code, loaded.builtin, args, step.attr)
        return result or code.apply("calls.call", code.native(loaded.builtin), *argument_array(code, args, step.attr))
    return _call_cases(code, code.plan, loaded.owner, args)


@rule("call_special")
def _call_special(code: Lowering, step: Step) -> Val | None:
    return _call_cases(code, code.plan.cases, code.arg(0), code.args(1))


def _call_cases(code: Lowering, cases: list[MethodCase], receiver: Val, args: list[Val]) -> Val | None:
    by_spec = {(case.call.spec, case.receiver): case.call for case in cases}

    def call(way: tuple[Specialisation, Receiver], owner: Val) -> Val:
        first = [] if way[1] is Receiver.NONE else [owner]
        if way[1] is Receiver.CLASS:
            first = [natural(code.load_field(owner.value, "Instance", "cls"))]
        return call_directly(code, by_spec[way], [*first, *args])

    ways = [(case.cls, (case.call.spec, case.receiver)) for case in cases]
    if isinstance(only_atom(receiver.ty), ScriptClass):
        return call(ways[0][1], receiver)
    return by_class(code, receiver, ways, call)
