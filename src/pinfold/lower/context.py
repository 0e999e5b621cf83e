"""The state of one function's lowering, and of the unit that it belongs to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pinfold.infer import intervals, types
from pinfold.infer.results import Analysis, Fact, Specialisation
from pinfold.infer.types import NativeValue, Ty
from pinfold.ir.builder import WORDS, Builder, integer, zero
from pinfold.ir.interface import Interface, class_symbol, entry_signature
from pinfold.ir.ops import CONTEXT, Access, Block, Const, Function, Reg, Signature, Value
from pinfold.lower.checks import assert_type
from pinfold.lower.conversions import convert
from pinfold.lower.values import (
    BOOL,
    CHAR,
    EXACT,
    FLOAT,
    POINTER,
    SIGNED_RANGE,
    SMALL_RANGE,
    WORD,
    Val,
    Virtual,
    kind_of,
    natural,
)
from pinfold.syntax.flow import FlowBlock, FunctionFlow, Global, Literal, Native, Operand, Step, Var
from pinfold.values.frames import FunctionInfo, SavedPart
from pinfold.values.kinds import NativeKind
from pinfold.values.word import TAG_MODULE_FN, make_tagged

Rule = Callable[["Lowering", Step], Val | Virtual | None]

RULES: dict[str, Rule] = {}

_LONGEST_INLINE_TUPLE = 6


def rule(*kinds: str) -> Callable[[Rule], Rule]:
    """Register how steps of these kinds are lowered. A rule returns the step's result."""

    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(kinds, function))
        return function

    return register


@dataclass
class UnitLowering:
    analysis: Analysis
    runtime: Interface
    checks_types: bool
    signatures: dict[Specialisation, Signature] = field(default_factory=dict)
    pending: list[Specialisation] = field(default_factory=list)
    infos: list[FunctionInfo] = field(default_factory=list)
    cache_count: int = 0
    reservations: dict[object, int] = field(default_factory=dict)

    @cached_property
    def class_globals(self) -> set[Global]:
        """Those that a class statement with no decorator assigns."""
        stores = (step for step in self.analysis.unit.functions[0].steps() if step.kind == "store_global")
        sources = ((step.attr, step.args[0].definition) for step in stores if isinstance(step.args[0], Var))
        return {place for place, source in sources if source and source.kind == "class"}

    def signature_of(self, spec: Specialisation) -> Signature:
        """Asking for a specialisation's signature is what gets it compiled."""
        if spec not in self.signatures:
            symbol = f"{self.analysis.unit.module}.{spec.flow.qualified_name}.{spec.flow.number}.{spec.number}"
            if spec.is_entry:
                signature = entry_signature(symbol)
            else:
                closure = (POINTER,) * (spec.flow.capture_count > 0)
                result = POINTER if spec.flow.is_generator else kind_of(spec.result.ty)
                params = [*closure, *(kind_of(cell.ty) for cell in spec.params)]
                if spec.result_parts:
                    params, result = [*params, NativeKind.ADDRESS], BOOL
                signature = Signature(symbol, tuple(params), result)
                signature.collects = spec.flow.is_generator  # until its body shows otherwise
            self.signatures[spec] = signature
            self.pending.append(spec)
        return self.signatures[spec]


def start_signature(module: str) -> Signature:
    """The function that gives an instance a unit's state and runs its body, unless it already has."""
    return Signature(f"start.{module}", (), WORD)


class Lowering:
    def __init__(self, unit: UnitLowering, spec: Specialisation, function: Function) -> None:
        self.unit = unit
        self.runtime = unit.runtime
        self.spec = spec
        self.builder = Builder(function)
        self.closure: Value = zero(POINTER)
        self.blocks: dict[FlowBlock, Block] = {}
        self.variables: dict[Var, Reg] = {}
        self.float_copies: dict[Reg, Reg] = {}  # see `accumulators.py`
        self.bound_flags: dict[Var, Reg] = {}
        self.appends: set[Step] = set()  # see `appending.py`
        self.unshared: dict[Var, Reg] = {}
        self.temporaries: dict[Var, Val | Virtual] = {}
        self.uses: dict[Var, list[Step]] = {}
        self.slot_indices = {var: index for index, var in enumerate(spec.flow.locals)}
        self.parts: list[tuple[SavedPart | int, ...]] = []  # see `parts.py`
        self.step: Step
        self.fact: Fact | None = None

    @property
    def plan(self) -> Any:
        return self.fact.plan if self.fact else None

    @property
    def result_type(self) -> Ty:
        return self.fact.result if self.fact else types.ANY

    @property
    def is_hot(self) -> bool:
        return self.builder.block.in_loop or self.spec.heat.repeats

    def only_use(self, var: Var | None) -> Step | None:
        """The one step that uses a temporary, if there is just one."""
        uses = self.uses.get(var, ()) if var and var.definition else ()
        return uses[0] if len(uses) == 1 else None

    def call(self, symbol: str, *args: Value) -> Value:
        return self.builder.call(self.runtime.functions[symbol], *args)

    def apply(self, symbol: str, *args: Val | Value) -> Val:
        """Call a runtime function, with each value converted to the kind that it takes."""
        signature = self.runtime.functions[symbol]
        values = [
            convert(self, arg, kind) if isinstance(arg, Val) else arg
            for arg, kind in zip(args, signature.params, strict=True)
        ]
        result = self.builder.call(signature, *values)
        return self.literal(None) if signature.result is None else natural(result)

    def word(self, val: Val) -> Value:
        return convert(self, val, WORD)

    def pointer(self, val: Val) -> Value:
        return convert(self, val, POINTER)

    def pack(self, vals: Sequence[Val]) -> Value:
        return self.builder.pack([self.word(val) for val in vals])

    def new_tuple(self, items: Sequence[Val]) -> Val:
        if not items:
            return natural(self.heap_literal(()))
        if not (self.is_hot and len(items) <= _LONGEST_INLINE_TUPLE):
            return self.apply("tuples.from_words", self.pack(items), integer(len(items)))
        words = [self.word(item) for item in items]
        made = self.call("tuples.new_unfilled", integer(len(words)))
        for index, word in enumerate(words):
            self.builder.store(made, self.offset_of("Tuple", "items") + 8 * index, word, WORDS)
        return natural(made)

    def tuple_item(self, source: Val, index: int) -> Val:
        """Unchecked."""
        return natural(
            self.builder.load(WORD, self.pointer(source), self.offset_of("Tuple", "items") + 8 * index, WORDS)
        )

    def string(self, text: str) -> Const:
        return Const(POINTER, self.runtime.string(text))

    def heap_literal(self, value: object) -> Const:
        return Const(POINTER, self.runtime.heap_object(value))

    def load_field(self, address: Value, struct: str, name: str, invariant: bool = False) -> Reg:
        offset, kind, access = self.runtime.layouts[struct].fields[name]
        return self.builder.load(kind, address, offset, Access(access.size, region=access.region, invariant=invariant))

    def offset_of(self, struct: str, name: str) -> int:
        return self.runtime.layouts[struct].fields[name].offset

    def unit_state(self, number: int) -> Value:
        access = Access(region="raw", invariant=number == self.unit.analysis.unit.number)
        return self.builder.load(NativeKind.ADDRESS, CONTEXT, self.offset_of("Context", "units") + 8 * number, access)

    def reserved(self, key: object, size: int) -> Value:
        """Zeroed, untraced memory in the unit's state. The same key gives the same memory."""
        unit, granule = self.unit, self.runtime.layouts["Cache"].size
        if key not in unit.reservations:
            unit.reservations[key] = unit.cache_count
            unit.cache_count += -(-size // granule)
        first = self.offset_of("Unit", "globals") + 8 * len(unit.analysis.unit.global_names)
        return self.builder.offset(self.unit_state(unit.analysis.unit.number), first + granule * unit.reservations[key])

    def new_cache(self) -> Value:
        return self.reserved(object(), self.runtime.layouts["Cache"].size)

    def stash(self, flow: FunctionFlow) -> Value:
        """Where a method that is made once keeps its function object's address. Its class keeps it alive."""
        return self.reserved(flow, 8)

    def storage_kind(self, storage: Var) -> NativeKind:
        """The kind of a local that lives in its frame. None of its values may look like an unwritten slot."""
        ty = cell.ty if (cell := self.unit.analysis.storage.get(storage)) else types.ANY
        return EXACT if ty.is_int and ty.ints and not ty.ints.within(*SMALL_RANGE) else kind_of(ty)

    def literal(self, value: object) -> Val:
        if isinstance(value, bool):
            return Val(Const(BOOL, int(value)), types.BOOL)
        if isinstance(value, int):
            fits = SIGNED_RANGE[0] <= value <= SIGNED_RANGE[1]
            return Val(integer(value) if fits else self.runtime.word(value), Ty(0, intervals.exactly(value)))
        if isinstance(value, float):
            return Val(Const(FLOAT, value), types.FLOAT)
        if isinstance(value, str) and len(value) == 1:
            return Val(integer(ord(value), CHAR), types.CHAR)
        if isinstance(value, str):
            return Val(self.string(value), types.STR)
        return Val(self.runtime.word(value), types.NONE if value is None else types.ANY)

    def native(self, name: str) -> Val:
        if name in self.runtime.class_bases:
            return Val(Const(POINTER, class_symbol(name)), types.of_atom(NativeValue(name, True)))
        word = integer(make_tagged(TAG_MODULE_FN, self.runtime.builtins[name].number), WORD)
        return Val(word, types.of_atom(NativeValue(name, False)))

    def operand(self, operand: Operand, ty: Ty | None = None) -> Val | Virtual:
        if isinstance(operand, Native):
            return self.native(operand.name)
        found: Val | Virtual
        if isinstance(operand, Literal):
            found = self.literal(operand.value)
        elif operand.definition:
            found = self.temporaries[operand]
        else:
            found = Val(self.variable(operand), types.ANY)
            # Widening at a loop's head can overshoot all that the variable is ever assigned.
            if ty and ty.ints and (assigned := self.spec.variables[operand].ints):
                ty = ty._replace(ints=intervals.meet(ty.ints, assigned) or ty.ints)
        return Val(found.value, ty) if ty is not None and isinstance(found, Val) else found

    def variable(self, var: Var) -> Reg:
        if var not in self.variables:
            kind = WORD if self.spec.facts is None else kind_of(self.spec.variables.get(var, types.ANY))
            self.variables[var] = self.builder.variable(POINTER if var.is_cell and not var.storage else kind)
        return self.variables[var]

    def raw_arg(self, index: int) -> Val | Virtual:
        """One of the current step's arguments, which may be virtual."""
        return self.operand(self.step.args[index], self.fact.args[index] if self.fact else None)

    def real(self, found: Val | Virtual) -> Val:
        return found if isinstance(found, Val) else found.materialise(self)

    def arg(self, index: int) -> Val:
        found = self.raw_arg(index)
        if isinstance(found, Val):
            return found
        made = found.materialise(self)
        return self.settle(made, self.fact.args[index]) if self.fact else made

    def args(self, start: int = 0) -> list[Val]:
        return [self.arg(index) for index in range(start, len(self.step.args))]

    def settle(self, val: Val, ty: Ty) -> Val:
        """Give a value the type that inference has proved for it, and that type's representation."""
        if self.unit.checks_types:
            assert_type(self, val, ty)
        if ty.is_any:
            return val
        kind = kind_of(ty)
        if kind in (EXACT, CHAR):  # One that is only passed along is better left as it is.
            return Val(val.value, ty)
        return Val(convert(self, Val(val.value, ty), kind), ty)

    def frozen(self, val: Val) -> Val:
        """The value as it is now, whatever is assigned to its variable later."""
        return Val(self.builder.snapshot(val.value), val.ty)

    def fact_of(self, step: Step | None) -> Fact | None:
        return self.spec.facts.get(step) if self.spec.facts and step else None

    def merge(self, arms: Sequence[tuple[Block, Callable[[], Val | None]]]) -> Val:
        """Fill in blocks that each give the current step's result, and go on where they meet."""
        builder, ty = self.builder, self.result_type
        result, done = builder.variable(kind_of(ty)), builder.new_block()
        for builder.block, emit in arms:
            if (val := emit()) and self.step.dst:
                builder.assign(result, convert(self, self.settle(val, ty), result.kind))
            builder.jump(done)
        builder.block = done
        return Val(result, ty)
