"""Locals, globals and closure cells."""

from pinfold.ir import boxing
from pinfold.ir.builder import WORDS, integer, zero
from pinfold.ir.ops import Access, Value
from pinfold.lower import references
from pinfold.lower.context import Lowering, rule, start_signature
from pinfold.lower.values import BOOL, WORD, Val, natural
from pinfold.syntax.flow import Global, Step, Var
from pinfold.values.word import UNIT

_UNSET = integer(UNIT, WORD)


@rule("copy")
def _copy(code: Lowering, step: Step) -> Val:
    return code.arg(0)


def _require(code: Lowering, condition: Value, complaint: str, name: str) -> None:
    builder = code.builder
    failed = builder.fork(condition, likely=True)
    onward, builder.block = builder.block, failed
    code.call(complaint, code.string(name))
    builder.block = onward


@rule("check_bound")
def _check_bound(code: Lowering, step: Step) -> None:
    is_global = step.attr.inlined_from is None and code.spec.flow.number == 0
    complaint = "variables.raise_undefined" if is_global else "variables.raise_unbound"
    _require(code, code.bound_flags[step.attr], complaint, step.attr.name)


@rule("unbind")
def _unbind(code: Lowering, step: Step) -> None:
    if code.unit.analysis.unit.is_script:
        code.builder.effect("unbind", (), code.variable(step.attr))
    if step.attr in code.bound_flags:
        code.builder.assign(code.bound_flags[step.attr], zero(BOOL))


@rule("peek", "glimpse")
def _peek(code: Lowering, step: Step) -> Val:
    builder = code.builder
    result = builder.variable(WORD)
    builder.assign(result, _UNSET)
    done = builder.fork(code.bound_flags[step.attr])
    builder.assign(result, code.word(natural(code.variable(step.attr))))
    builder.jump(done)
    builder.block = done
    return natural(result)


def _place(code: Lowering, place: Global) -> tuple[Value, int, Access]:
    access = Access(region=f"word/global {place.unit} {place.slot}")
    return code.unit_state(place.unit), code.offset_of("Unit", "globals") + 8 * place.slot, access


def store_global(code: Lowering, place: Global, word: Value) -> None:
    state, offset, access = _place(code, place)
    code.builder.store(state, offset, word, access)


@rule("load_global")
def _load_global(code: Lowering, step: Step) -> Val:
    word = code.builder.load(WORD, *_place(code, step.attr))
    if step not in code.unit.analysis.safe_loads:
        code.call("variables.check_defined", word, code.string(step.attr.name))
    return natural(word)


@rule("store_global", "delete_global")
def _store_global(code: Lowering, step: Step) -> None:
    store_global(code, step.attr, code.word(code.arg(0)) if step.args else _UNSET)


@rule("import")
def _import(code: Lowering, step: Step) -> None:
    builder = code.builder
    done = builder.fork(builder.primitive("same", code.unit_state(step.attr.unit), boxing.NULL), likely=False)
    builder.call(start_signature(step.attr.module))
    builder.jump(done)
    builder.block = done


@rule("new_cell")
def _new_cell(code: Lowering, step: Step) -> Val:
    return code.apply("calls.new_cell", code.arg(0) if step.args else _UNSET)


@rule("capture")
def _capture(code: Lowering, step: Step) -> Val:
    offset = code.offset_of("Function", "captures") + 8 * step.attr
    return natural(code.builder.load(WORD, code.closure, offset, WORDS))


@rule("load_cell")
def _load_cell(code: Lowering, step: Step) -> Val:
    name, is_captured = step.attr
    complaint = "variables.raise_unbound_capture" if is_captured else "variables.raise_unbound"
    if storage := _storage(step):
        stored = references.stored_bits(code, references.slot_of(code, code.arg(0), storage))
        _require(code, code.builder.primitive("ne", stored, integer(0)), complaint, name)
        return references.decode(code, stored, code.storage_kind(storage))
    word = code.load_field(code.pointer(code.arg(0)), "Cell", "value")
    _require(code, code.builder.primitive("ne", word, _UNSET), complaint, name)
    return natural(word)


def _storage(step: Step) -> Var | None:
    return step.args[0].storage if isinstance(step.args[0], Var) else None


@rule("store_cell", "delete_cell")
def _store_cell(code: Lowering, step: Step) -> None:
    if storage := _storage(step):
        slot = references.slot_of(code, code.arg(0), storage)
        references.store(code, slot, code.storage_kind(storage), code.arg(1) if step.kind == "store_cell" else None)
        return
    offset, _, access = code.runtime.layouts["Cell"].fields["value"]
    word = code.word(code.arg(1)) if step.kind == "store_cell" else _UNSET
    code.builder.store(code.pointer(code.arg(0)), offset, word, access)
