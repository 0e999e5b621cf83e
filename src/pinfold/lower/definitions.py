"""Making functions and classes."""

from pinfold.infer.classes import constant_holder
from pinfold.infer.types import ScriptClass
from pinfold.ir import boxing
from pinfold.ir.builder import integer
from pinfold.ir.interface import Part
from pinfold.ir.ops import Access, Const, Static, Value
from pinfold.lower.context import Lowering, rule
from pinfold.lower.entries import direct_counts
from pinfold.lower.values import WORD, Val, natural
from pinfold.lower.variables import store_global
from pinfold.syntax.flow import ClassFlow, FunctionFlow, Global, Step
from pinfold.values.kinds import NativeKind
from pinfold.values.word import TAG_FUNCTION, UNIT, make_tagged

_STASH = Access(region="stash")


def _code(code: Lowering, flow: FunctionFlow) -> Const:
    unit, shape = code.unit, flow.shape
    spec = unit.analysis.entries.get(flow)
    entry = unit.signature_of(spec) if spec else code.runtime.functions["variables.uncallable"]
    others: dict[str, Part] = {} if flow.doc is None else {"doc": code.runtime.string(flow.doc)}
    module = code.runtime.string(code.unit.analysis.unit.module)
    parts = code.runtime.code_record(entry, flow.qualified_name, shape, direct_counts(flow), module=module, **others)
    return Const(NativeKind.ADDRESS, Static(f"code.{unit.analysis.unit.module}.{flow.number}", parts))


def function_object(code: Lowering, flow: FunctionFlow, val: Val | None) -> Value:
    """The object of a function that is known. Without its value, it must be one that is made once."""
    if flow.table_slot is not None:
        return code.call("calls.function_of", function_word(flow))
    return code.pointer(val) if val else code.builder.load(NativeKind.POINTER, code.stash(flow), 0, _STASH)


def function_word(flow: FunctionFlow) -> Value:
    assert flow.table_slot is not None
    return integer(make_tagged(TAG_FUNCTION, flow.table_slot), WORD)


@rule("function")
def _function(code: Lowering, step: Step) -> Val:
    flow: FunctionFlow = step.attr
    args = code.args()
    given = dict(zip(flow.defaults, args, strict=False))
    defaults: Value = boxing.NULL
    if given:
        vals = [given.get(index, natural(integer(UNIT, WORD))) for index in range(len(flow.shape.names))]
        defaults = code.call("tuples.from_words", code.pack(vals), integer(len(vals)))
    cells = args[len(given) :]
    function = code.apply("calls.new_function", _code(code, flow), defaults, code.pack(cells), integer(len(cells)))
    if flow.table_slot is None:
        if (closure := code.unit.analysis.closures.get(flow)) and closure.is_made_once:
            code.builder.store(code.stash(flow), 0, function.value, _STASH)
        return function
    store_global(code, Global(0, flow.table_slot, ""), code.word(function))
    return natural(function_word(flow))


def class_constant(code: Lowering, holder: ScriptClass, name: str) -> Val:
    """The class statement has put the value aside, and the class keeps it alive."""
    return natural(code.builder.load(WORD, code.reserved((holder.flow, name), 8), 0, _STASH))


def put_aside(code: Lowering, cls: ScriptClass, name: str, value: Val) -> None:
    if constant_holder(cls, name):
        code.builder.store(code.reserved((cls.flow, name), 8), 0, value.value, _STASH)


@rule("class")
def _class(code: Lowering, step: Step) -> Val:
    flow: ClassFlow = step.attr
    described = code.string(flow.name), code.string(flow.qualified_name), integer(flow.tag)
    args = [natural(code.word(arg)) for arg in code.args()]
    names = code.heap_literal(flow.fields), code.heap_literal(flow.attribute_names)
    for index, name in enumerate(flow.attribute_names, flow.base_count):
        if code.plan:
            put_aside(code, code.plan, name, args[index])
    return code.apply("classes.new_class", *described, *names, code.pack(args), integer(flow.base_count))
