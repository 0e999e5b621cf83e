"""Method calls. The method is looked up before the arguments are evaluated, and then called."""

from dataclasses import dataclass

from pinfold.infer.classes import find_builtin
from pinfold.infer.lattice import only_atom
from pinfold.infer.results import MethodCase, Receiver, Specialisation
from pinfold.infer.types import NONE_BIT, Method, NativeValue, Plain, ScriptClass, SuperProxy, of_atom
from pinfold.ir.builder import integer
from pinfold.ir.interface import Flavour
from pinfold.ir.ops import CONTEXT, Value
from pinfold.lower.calls import argument_array, call_directly, call_leaving_parts
from pinfold.lower.containers import passed_on
from pinfold.lower.context import Lowering, rule
from pinfold.lower.dispatch import by_class, has_class, without_none
from pinfold.lower.natives import Argument, by_shortcut, call_builtin
from pinfold.lower.operators import wrapped_table
from pinfold.lower.values import INT, WORD, Val, Virtual, natural
from pinfold.syntax.flow import Native, Step
from pinfold.values.word import NONE

# When a receiver's class is not known, the first of these that has the method is tested for.
_USUAL_RECEIVERS = ("list", "dict", "str", "set")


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


@dataclass
class _OfClass(Virtual):
    """A builtin that is reached through its class, as `int.from_bytes` is."""

    builtin: str


@dataclass
class _Guessed(Virtual):
    """A builtin's method if the guess `is_right`, and otherwise what the runtime found."""

    is_right: Value
    known: _Known
    loaded: _Loaded


def _builtin_method(code: Lowering, class_name: str | None, name: str) -> str | None:
    builtin = None if name.startswith("_") else find_builtin(code.runtime, class_name, name)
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
    if isinstance(found, NativeValue) and not found.is_class and isinstance(only_atom(owner.ty), NativeValue):
        return _OfClass(found.name)
    class_name = owner.ty._replace(scalars=owner.ty.scalars & ~NONE_BIT).class_name
    if builtin := _builtin_method(code, class_name, step.attr):
        return _Known(without_none(code, owner, step.attr), builtin)
    for guess in _USUAL_RECEIVERS if code.is_hot else ():
        if (owner.ty.is_any or guess in owner.ty.class_names()) and _builtin_method(code, guess, step.attr):
            return _guess(code, owner, guess, step.attr)
    return _look_up(code, owner, step.attr)


def _look_up(code: Lowering, owner: Val, name: str) -> _Loaded:
    method = code.apply("attribute_caches.load_method", owner, code.string(name), code.new_cache())
    return _Loaded(owner, method, code.load_field(CONTEXT, "Context", "passes_receiver"))


def _guess(code: Lowering, owner: Val, class_name: str, name: str) -> _Guessed:
    builder, is_right = code.builder, has_class(code, owner, class_name)
    method, passes_receiver = builder.variable(WORD), builder.variable(INT)
    builder.assign(method, integer(NONE, WORD))
    done = builder.fork(builder.primitive("not", is_right))
    loaded = _look_up(code, owner, name)
    builder.assign(method, loaded.method.value)
    builder.assign(passes_receiver, loaded.passes_receiver)
    builder.jump(done)
    builder.block = done
    known = _Known(Val(owner.value, of_atom(Plain(class_name))), _builtin_method(code, class_name, name))
    return _Guessed(is_right, known, _Loaded(owner, natural(method), passes_receiver))


@rule("call_method")
def _call_method(code: Lowering, step: Step) -> Argument | None:
    method, args = code.raw_arg(0), code.args(2)
    if isinstance(method, _Loaded):
        return _call_loaded(code, method, args)
    if isinstance(method, _OfClass):
        return _call_builtin(code, method.builtin, args)
    if isinstance(method, _Guessed):
        wrong = code.builder.fork(method.is_right)
        right = code.builder.block, lambda: _call_builtin_method(code, method.known, args)
        return code.merge([right, (wrong, lambda: _call_loaded(code, method.loaded, args))])
    assert isinstance(method, _Known)
    if method.builtin:
        quickly = by_shortcut(code, method.builtin, [method.owner, *args], step.attr)
        return quickly or _call_builtin_method(code, method, args)
    if len(code.plan) == 1 and code.plan[0].receiver is Receiver.OWNER:
        result = call_leaving_parts(code, code.plan[0].call, [method.owner, *args])
        return passed_on(code, result)
    return _call_cases(code, code.plan, method.owner, args)


def _call_loaded(code: Lowering, loaded: _Loaded, args: list[Val]) -> Val:
    array = argument_array(code, [loaded.owner, *args], code.step.attr)
    return code.apply("calls.call_loaded", loaded.method, loaded.passes_receiver, *array)


def _call_builtin_method(code: Lowering, method: _Known, args: list[Val]) -> Val:
    return _call_builtin(code, str(method.builtin), [method.owner, *args])


def _call_builtin(code: Lowering, name: str, args: list[Val]) -> Val:
    names = code.step.attr
    result = call_builtin(code, code.runtime.builtins[name], args, names)
    return result or code.apply("calls.call", code.native(name), *argument_array(code, args, names))


@rule("call_special")
def _call_special(code: Lowering, step: Step) -> Val | None:
    receiver, *args = code.args(step.kind == "call" and isinstance(step.args[0], Native))
    return _call_cases(code, code.plan.cases, receiver, args)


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
