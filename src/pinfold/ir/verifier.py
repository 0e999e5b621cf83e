"""Checks a function's structure and kinds. LLVM aborts the process on bad input; this raises instead."""

from collections.abc import Sequence

from pinfold.ir.builder import INTEGERS
from pinfold.ir.ops import (
    CONTEXT,
    FRAME,
    GENERATOR,
    PARENT_FRAME,
    PARENT_SITE,
    Block,
    Function,
    Op,
    Reg,
    Value,
)
from pinfold.ir.primitives import PRIMITIVES, TERMINATORS
from pinfold.ir.printer import format_function, format_op
from pinfold.values.kinds import NativeKind

_ADDRESSES = frozenset({NativeKind.ADDRESS, NativeKind.POINTER})


class InvalidIR(Exception):
    """A fault in pinfold's compiler."""


def verify(function: Function, errors_routed: bool = False, frames_passed: bool = False) -> None:
    """Raise `InvalidIR` unless the function is well formed for the passes that it has been through."""

    def reject(problem: str) -> InvalidIR:
        return InvalidIR(f"{problem}, in\n{format_function(function)}")

    known = set(function.blocks)
    for block in function.blocks:
        for op in block.ops:
            if problem := _problem(function, op, errors_routed, frames_passed):
                raise reject(f"{format_op(op)}: {problem}")
            if (op.code in TERMINATORS) != (op is block.ops[-1]):
                raise reject(f"{block.name} must have one terminator, at its end")
            if not known.issuperset(op.targets):
                raise reject(f"{format_op(op)}: the target is not in the function")
    if errors_routed and (problem := _undefined_use(function)):
        raise reject(problem)


def _problem(function: Function, op: Op, errors_routed: bool, frames_passed: bool) -> str | None:
    kinds = [arg.kind for arg in op.args]
    result = op.dst.kind if op.dst else None
    if op.code in PRIMITIVES:
        primitive = PRIMITIVES[op.code]
        fits = _same_machine_types(kinds, primitive.params) and result is primitive.result
        return None if fits else "wrong kinds"
    match op.code:
        case "call":
            callee = op.attr
            hidden = 1 + callee.takes_site if frames_passed and callee.foreign is None else 0
            expected = [*[NativeKind.ADDRESS] * hidden, *callee.params]
            if kinds != expected + [NativeKind.ADDRESS] * (not callee.symbol) or result is not callee.result:
                return "the call does not match its signature"
            if callee.collects and not function.signature.collects:
                return "the function is declared never to collect"
            if errors_routed and callee.raises != bool(op.targets):
                return "a call has an error edge exactly when it can fail"
        case "copy":
            if not (op.dst and op.dst.mutable and kinds == [result]):
                return "only a mutable register of the same kind can be assigned"
        case "load" | "store" | "offset":
            if kinds[0] not in _ADDRESSES or kinds[1] is not NativeKind.INT:
                return "needs an address and an offset"
        case "select":
            if kinds != [NativeKind.BOOL, result, result]:
                return "wrong kinds"
        case "branch":
            if kinds != [NativeKind.BOOL] or len(op.targets) != 2:
                return "needs a bool and two targets"
        case "switch":
            if len(op.targets) != len(set(op.attr)) + 1:
                return "needs a default, and a target for each distinct case"
        case "return":
            if (kinds[0] if kinds else None) is not function.signature.result:
                return "wrong result"
        case "fail":
            if errors_routed:
                return "has no error edge"
        case "propagate":
            if not function.signature.raises:
                return "the function is declared never to fail"
        case "cast" | "reserve" | "unbind" | "frame_address" | "yield" | "jump" | "unreachable":
            pass
        case _:
            return "unknown operation"
    return None


def _same_machine_types(kinds: Sequence[NativeKind], params: Sequence[NativeKind]) -> bool:
    return len(kinds) == len(params) and all(
        kind is param or {kind, param} <= INTEGERS or {kind, param} <= _ADDRESSES
        for kind, param in zip(kinds, params, strict=True)
    )


def _undefined_use(function: Function) -> str | None:
    """Find an immutable register that is defined twice, or not on every path to one of its uses."""
    bits: dict[Value, int] = {}
    for reg in (CONTEXT, PARENT_FRAME, PARENT_SITE, GENERATOR, *function.params):
        bits.setdefault(reg, 1 << len(bits))
    defined_at: dict[Block, int] = {function.blocks[0]: (1 << len(bits)) - 1}
    for op in function.ops():
        if op.dst and not op.dst.mutable:
            if op.dst in bits:
                return f"{op.dst.name} is defined twice"
            bits[op.dst] = 1 << len(bits)
    pending = [function.blocks[0]]
    while pending:
        block = pending.pop()
        defined = defined_at[block]
        for op in block.ops:
            for arg in op.args:
                if isinstance(arg, Reg) and not arg.mutable and not defined & bits.get(arg, 0):
                    if arg is not FRAME or FRAME in bits:
                        return f"{format_op(op)}: {arg.name} may not be defined"
            for target in op.targets:
                narrowed = defined & defined_at.get(target, -1)
                if narrowed != defined_at.get(target):
                    defined_at[target] = narrowed
                    pending.append(target)
            if op.dst:
                defined |= bits.get(op.dst, 0)
    return None
