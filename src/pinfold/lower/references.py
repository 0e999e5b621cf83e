"""References, and the locals that live in their frames. See `runtime/references.py`."""

from pinfold.infer.types import Referent
from pinfold.ir.builder import integer
from pinfold.ir.ops import Reg, Value
from pinfold.lower.context import Lowering, rule
from pinfold.lower.conversions import convert
from pinfold.lower.values import INT, WORD, Val, natural
from pinfold.syntax.flow import Step, Var
from pinfold.values.kinds import NativeKind
from pinfold.values.references import Variant
from pinfold.values.slots import DebugSlotKind


def _describe(
    code: Lowering, target: Value, variant: Variant, kind: NativeKind, index: int, slot: Value, name: str
) -> Val:
    fields = integer(variant), integer(kind), integer(index), slot, code.string(name)
    return natural(code.call("references.describe", target, *fields))


def _address(code: Lowering, *regs: Reg) -> Value:
    return code.builder.compute("frame_address", NativeKind.ADDRESS, (), regs)


@rule("refer_to_local")
def _refer_to_local(code: Lowering, step: Step) -> Val:
    storage: Var = step.attr
    local = code.variable(storage)
    size = code.runtime.layouts["Target"].size
    target = _address(code, *(code.builder.variable(INT) for _ in range(size // 8)))
    index = code.spec.flow.locals.index(storage)
    store(code, _address(code, local), local.kind, code.arg(0) if step.args else None)
    return _describe(code, target, Variant.LOCAL, local.kind, index, _address(code, local), storage.name)


@rule("refer_to_global")
def _refer_to_global(code: Lowering, step: Step) -> Val:
    _, index, name = step.attr
    slot = code.builder.offset(code.unit_state(0), code.offset_of("Unit", "globals") + 8 * index)
    target = code.reserved(step.attr, code.runtime.layouts["Target"].size)
    return _describe(code, target, Variant.MODULE_BINDING, WORD, index, slot, name)


def slot_of(code: Lowering, reference: Val, storage: Var | None) -> Value:
    """In the local's own function, this is a plain address."""
    if storage and storage in code.spec.flow.locals:
        return _address(code, code.variable(storage))
    return code.load_field(code.call("references.target_of", code.word(reference)), "Target", "slot")


def load_through(code: Lowering, reference: Val) -> Val:
    if not (local := _local_behind(code, reference)):
        return code.apply("references.load", reference)
    builder, stored = code.builder, stored_bits(code, local[0])
    bound = builder.fork(builder.primitive("eq", stored, integer(0)), likely=False)
    code.apply("references.raise_unbound_local", reference)
    builder.block = bound
    return decode(code, stored, local[1])


def store_through(code: Lowering, reference: Val, val: Val) -> None:
    if local := _local_behind(code, reference):
        store(code, *local, val)
    else:
        code.apply("references.store", reference, val)


def _local_behind(code: Lowering, reference: Val) -> tuple[Value, NativeKind] | None:
    """The slot of a reference that is known to be to a local, if all that it may be to have one kind."""
    locals_ = [atom.storage for atom in reference.ty.only_atoms if isinstance(atom, Referent) and atom.storage]
    kinds = {code.storage_kind(storage) for storage in locals_}
    if len(locals_) != len(reference.ty.atoms) or len(kinds) != 1:
        return None
    return slot_of(code, reference, None), kinds.pop()


def stored_bits(code: Lowering, slot: Value) -> Value:
    """Zero if the local is unbound."""
    return code.load_field(slot, "Slot", "stored")


def decode(code: Lowering, stored: Value, kind: NativeKind) -> Val:
    payload = code.builder.primitive("sub", stored, integer(DebugSlotKind.of(kind).store_bias))
    return natural(code.builder.cast(payload, kind))


def store(code: Lowering, slot: Value, kind: NativeKind, val: Val | None) -> None:
    """Storing nothing unbinds the local."""
    builder = code.builder
    stored: Value = integer(0)
    if val:
        payload = builder.cast(convert(code, val, kind), INT)
        stored = builder.primitive("add", payload, integer(DebugSlotKind.of(kind).store_bias))
    offset, _, access = code.runtime.layouts["Slot"].fields["stored"]
    builder.store(slot, offset, stored, access)
