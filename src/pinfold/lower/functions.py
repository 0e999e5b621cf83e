"""Lowers a unit, one specialisation at a time."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pinfold.infer.results import Analysis, SpecialCall, Specialisation
from pinfold.infer.types import Interval
from pinfold.ir.builder import Builder, integer, zero
from pinfold.ir.effects import infer_effects
from pinfold.ir.interface import Interface, entry_signature
from pinfold.ir.ops import Const, Function, Heat, Reg, ScriptFrame, Signature, Value
from pinfold.lower import (  # noqa: F401  Importing these registers their rules.
    appending,
    attributes,
    calls,
    comparisons,
    containers,
    control,
    definitions,
    loops,
    methods,
    operators,
    references,
    shortcuts,
    type_tests,
    variables,
)
from pinfold.lower.accumulators import find_accumulators
from pinfold.lower.context import RULES, Lowering, UnitLowering, start_signature
from pinfold.lower.conversions import convert, to_float
from pinfold.lower.entries import entry_words
from pinfold.lower.parts import parts_to_save
from pinfold.lower.values import BOOL, EXACT, INT, POINTER, SIGNED_RANGE, WORD, Val, Virtual, kind_of, natural
from pinfold.lower.views import choose_version
from pinfold.syntax.flow import FlowBlock, Var
from pinfold.values.frames import UNIT_SHIFT, FunctionInfo, LocalInfo
from pinfold.values.slots import DebugSlotKind
from pinfold.values.word import NONE


class LoweredUnit(NamedTuple):
    functions: list[Function]
    infos: list[FunctionInfo]
    analysis: Analysis
    bodies: dict[Specialisation, Function]
    proof: Any = None  # the `Proof` of its bounded functions, which the driver adds


def lower_unit(analysis: Analysis, runtime: Interface, checks_types: bool = False) -> LoweredUnit:
    """Only what can be reached from the unit's body is lowered."""
    unit = UnitLowering(analysis, runtime, checks_types)
    body = unit.signature_of(analysis.entries[analysis.unit.functions[0]])
    functions: list[Function] = []
    bodies: dict[Specialisation, Function] = {}
    while unit.pending:
        functions.extend(_lower_specialisation(unit, spec := unit.pending.pop()))
        bodies[spec] = functions[-1]
    infer_effects(functions)
    return LoweredUnit([*functions, _start(unit, body)], unit.infos, analysis, bodies)


def _start(unit: UnitLowering, body: Signature) -> Function:
    flow = unit.analysis.unit
    builder = Builder(Function(start_signature(flow.module), [], heat=Heat.COLD))
    sizes = flow.number, len(flow.global_names), unit.cache_count
    started = builder.fork(builder.call(unit.runtime.functions["variables.open_unit"], *map(integer, sizes)))
    builder.effect("return", (builder.call(body, *map(zero, body.params)),))
    builder.block = started
    builder.effect("return", (integer(NONE, WORD),))
    return builder.function


def _new_function(spec: Specialisation, signature: Signature) -> Function:
    params = [Reg(kind, f"p{index}") for index, kind in enumerate(signature.params)]
    return Function(signature, params, heat=spec.heat)


def _boxed_arguments(code: Lowering) -> list[Value]:
    """An entry's closure, and its arguments in the representations of their types."""
    values: list[Value] = [code.builder.function.params[0]] * (code.spec.flow.capture_count > 0)
    for word, cell in zip(entry_words(code), code.spec.params, strict=True):
        val = code.settle(natural(word), cell.ty)
        values.append(convert(code, val, kind_of(cell.ty)))
    return values


def _lower_specialisation(unit: UnitLowering, spec: Specialisation) -> Iterator[Function]:
    signature = unit.signatures[spec]
    code = Lowering(unit, spec, _new_function(spec, signature))
    if spec.view_versions:
        general = entry_signature(f"{signature.symbol}.general")
        choose_version(code, spec.view_versions, general)
        yield code.builder.function
        code = Lowering(unit, spec, _new_function(spec, general))
    if spec.is_entry and spec.flow.is_generator:
        arguments = _boxed_arguments(code)
        starter = Signature(f"{signature.symbol}.start", tuple(value.kind for value in arguments), POINTER)
        code.builder.effect("return", (code.word(natural(code.builder.call(starter, *arguments))),))
        yield code.builder.function
        signature = starter
    if spec.flow.is_generator:
        # The generator pass makes a starter with this signature, and a function that resumes and gives words.
        code = Lowering(unit, spec, _new_function(spec, Signature(signature.symbol, signature.params, WORD)))
    takes_array = spec.is_entry and not spec.flow.is_generator
    _lower_body(code, _boxed_arguments(code) if takes_array else list(code.builder.function.params))
    yield code.builder.function


def _holders_of_least_int(code: Lowering) -> Iterator[Var]:
    """Scripts use -2**63 for "lower than any", and as a machine word it would read as an unwritten slot."""
    spec, least = code.spec, Interval(SIGNED_RANGE[0], SIGNED_RANGE[0])
    assigned = [(step.dst, fact.result) for step, fact in (spec.facts or {}).items() if step.kind == "copy"]
    assigned += ((var, cell.ty) for var, cell in zip(spec.flow.params, spec.params, strict=True))
    return (var for var, ty in assigned if var and ty.ints == least and kind_of(spec.variables.get(var, ty)) is INT)


def _describe_frame(code: Lowering) -> None:
    """Library code is hidden from tracebacks, so it needs no debug slots."""
    unit, flow = code.unit, code.spec.flow
    shown = flow.locals if unit.analysis.unit.is_script else []
    resident = [step.attr for step in flow.steps() if step.kind == "refer_to_local"]
    code.variables.update({var: code.builder.variable(code.storage_kind(var)) for var in resident})
    code.variables.update({var: code.builder.variable(EXACT) for var in _holders_of_least_int(code) if var in shown})
    regs = [code.variable(var) for var in shown]
    identity = unit.analysis.unit.number << UNIT_SHIFT | len(unit.infos)
    described = (
        LocalInfo(var.name, DebugSlotKind.of(reg.kind), var.is_cell, var.inlined_from)
        for var, reg in zip(shown, regs, strict=True)
    )
    owners = unit.analysis.unit.functions
    borrowed = ((var.name, next(owner.number for owner in owners if var in owner.locals)) for var in flow.borrowed)
    unit.infos.append(FunctionInfo(flow.name, tuple(described), flow.number, tuple(borrowed), code.parts))
    name = code.string(flow.qualified_name) if flow.is_generator else None
    # A cell that had been collected could not say whether its variable was ever assigned.
    roots = [code.variable(var) for var in (*resident, *(var for var in shown if var.is_cell))]
    code.builder.function.script = ScriptFrame(identity, regs, name, roots, unit.analysis.unit.has_breakpoints)


def _lower_body(code: Lowering, arguments: list[Value]) -> None:
    flow, builder = code.spec.flow, code.builder
    _describe_frame(code)
    if flow.capture_count:
        code.closure = arguments.pop(0)
    if code.spec.result_parts:
        arguments.pop()
    for var in flow.locals:
        if var.maybe_unbound:
            code.bound_flags[var] = builder.variable(BOOL)
            builder.assign(code.bound_flags[var], zero(BOOL))
    for var, cell, value in zip(flow.params, code.spec.params, arguments, strict=True):
        _assign(code, var, code.settle(natural(value), cell.ty))
    for block in flow.blocks:
        lowered = code.blocks[block] = builder.function.new_block(in_loop=block.in_loop)
        lowered.cost, lowered.position = block.cost, block.position
        for step in block.steps:
            for arg in step.args:
                if isinstance(arg, Var):
                    code.uses.setdefault(arg, []).append(step)
    appending.find_appends(code)
    find_accumulators(code)
    builder.jump(code.blocks[flow.blocks[0]])
    for block in flow.blocks:
        _lower_block(code, block)


def _lower_block(code: Lowering, block: FlowBlock) -> None:
    builder, facts = code.builder, code.spec.facts
    builder.block = code.blocks[block]
    builder.block.handler = code.blocks[block.handler] if block.handler else None
    for step in block.steps:
        if facts is not None and step not in facts:
            builder.position, builder.parts = step.position, None
            code.call("variables.raise_unreachable")
            return
        code.step, code.fact, builder.position = (
            step,
            facts[step] if facts is not None else None,
            step.position,
        )
        builder.parts = parts_to_save(code, step)
        kind = "append" if step.kind == "binary" and step in code.appends else step.kind
        appending.note_uses(code, step)
        result = RULES["call_special" if isinstance(code.plan, SpecialCall) else kind](code, step)
        appending.note_result(code, step, result)
        if step.dst and result is not None:
            _define(code, step.dst, result)
        if step.kind in ("next", "delegate"):
            builder.jump(code.blocks[step.targets[0]])
        if code.fact and step.dst and not code.fact.result:
            return


def _define(code: Lowering, var: Var, result: Val | Virtual) -> None:
    if code.fact and not code.fact.result:  # The step was proved never to give a value.
        code.call("variables.raise_unreachable")
    elif not var.definition:
        _assign(code, var, code.real(result))
    elif isinstance(result, Virtual):
        code.temporaries[var] = result
    elif var in code.uses:
        settled = code.settle(result, code.fact.result) if code.fact else result
        code.temporaries[var] = code.frozen(settled)


def _assign(code: Lowering, var: Var, val: Val) -> None:
    if code.fact:
        val = code.settle(val, code.fact.result)
    reg = code.variable(var)
    if reg in code.float_copies:
        code.builder.assign(code.float_copies[reg], to_float(code, val))
    code.builder.assign(reg, convert(code, val, reg.kind))
    if var in code.bound_flags:
        code.builder.assign(code.bound_flags[var], Const(BOOL, 1))
