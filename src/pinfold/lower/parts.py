"""Which values a report shows for a step that fails: its operands, and the numbers that they were computed from.

A local is already in its debug slot. Any other value is stored on the step's error edge, so all that it costs a run
that succeeds is to stay available until the step is over.
"""

from collections.abc import Iterator

from pinfold.infer.results import DirectCall
from pinfold.ir.ops import SavedParts, Value
from pinfold.lower.context import Lowering
from pinfold.lower.values import Val
from pinfold.syntax.flow import Native, Step, Var
from pinfold.values.frames import MOST_SAVED_PARTS, SavedPart
from pinfold.values.slots import DebugSlotKind

# The steps that can fail because of what their operands are.
_FALLIBLE = frozenset(
    "binary unary compare test contains get_attribute set_attribute load_method call call_method get_item set_item "
    "iterate unpack dict".split()
)
_DEFINED_FOR_ALL_INTS = frozenset({"add", "sub", "mul", "and", "or", "xor"})
_DEEPEST = 3


def parts_to_save(code: Lowering, step: Step) -> SavedParts | None:
    if not (step.kind in _FALLIBLE and code.unit.analysis.unit.is_script and _is_worth_explaining(code, step)):
        return None
    described: list[SavedPart | int] = []
    values: list[Value] = []
    # Inner parts crowd a loop's registers, so there they are kept only for arithmetic, where they explain the most.
    depth = _DEEPEST if step.kind == "binary" or step.blames or not code.is_hot else 1
    for var, is_operand in _candidates(step.blames or step, depth):
        if var in code.slot_indices:
            described += [code.slot_indices[var]] * is_operand
        elif var.origin is not None and len(values) < MOST_SAVED_PARTS:
            # Generated code has all its nodes in one place, so their text would be no true label.
            is_distinct = var.origin != step.position or step.kind == "iterate"
            if is_distinct and (value := _value_of(code, var, is_operand)):
                described.append(SavedPart(var.origin, DebugSlotKind.of(value.kind)))
                values.append(value)
    if not described:
        return None
    code.parts.append(tuple(described))
    return SavedParts(len(code.parts) - 1, tuple(values))


def _is_worth_explaining(code: Lowering, step: Step) -> bool:
    if step.kind == "call":  # A function of the script's shows its own arguments, and an exception is its own account.
        return bool(step.blames) or not (isinstance(code.plan, DirectCall) or step.args[0] == Native("_native.raise"))
    if not (code.fact and code.fact.args and all(ty.is_integral for ty in code.fact.args)):
        return True
    return step.kind not in ("binary", "unary", "compare", "test") or (
        step.kind == "binary" and step.attr[0] not in _DEFINED_FOR_ALL_INTS
    )


def _candidates(step: Step, levels: int) -> Iterator[tuple[Var, bool]]:
    """The step's operands and then theirs, each with whether it is one of the step's own."""
    level = [step]
    for depth in range(levels):
        found = dict.fromkeys(arg for each in level for arg in each.args if isinstance(arg, Var))
        yield from ((var, depth == 0) for var in found)
        level = [var.definition for var in found if var.definition and var.origin is not None]


def _value_of(code: Lowering, var: Var, is_operand: bool) -> Value | None:
    """An inner part must be a number: keeping anything else would hold memory that CPython had freed."""
    if not var.definition:
        return code.variables.get(var) if is_operand else None
    val = code.temporaries.get(var)
    return val.value if isinstance(val, Val) and (is_operand or val.ty.is_real) else None
