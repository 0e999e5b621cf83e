"""Works out which functions can fail, collect or run script code. An effect that is already set stays set."""

from collections import defaultdict
from collections.abc import Sequence

from pinfold.ir.ops import Function, Inlining, Op, Signature
from pinfold.ir.primitives import ADDRESS, PRIMITIVES


def infer_effects(functions: Sequence[Function], collectors: Sequence[Signature] = ()) -> None:
    callers: defaultdict[Signature, set[Signature]] = defaultdict(set)
    exposed: defaultdict[Signature, set[Signature]] = defaultdict(set)  # callers with no handler for it
    for function in functions:
        function.order_blocks(through_handlers=True)
        for block in function.blocks:
            for op in block.ops:
                if op.code == "call":
                    callers[op.attr].add(function.signature)
                    if not block.handler:
                        exposed[op.attr].add(function.signature)
                elif op.code == "fail" and not block.handler:
                    function.signature.raises = True
    for collector in collectors:
        collector.collects = True
    for effect, graph in (("raises", exposed), ("collects", callers), ("reenters", callers)):
        pending = [signature for signature in graph if getattr(signature, effect)]
        while pending:
            callee = pending.pop()
            for caller in graph.get(callee, ()):
                if effect == "collects" and caller in collectors:
                    raise SyntaxError(f"{caller.symbol} collects, so it must not call {callee.symbol}, which allocates")
                if not getattr(caller, effect):
                    setattr(caller, effect, True)
                    pending.append(caller)


def find_readers(functions: Sequence[Function]) -> None:
    """Mark the cold functions that change nothing, so that a rare call of one does not spoil a loop's loads."""
    bodies = {function.signature: function for function in functions}

    def only_reads(function: Function) -> bool:
        return not function.has_loop and all(map(is_harmless, function.ops()))

    def is_harmless(op: Op) -> bool:
        if op.code == "call":
            return op.attr.inlining is Inlining.ALWAYS and only_reads(bodies[op.attr])
        return op.code not in ("store", "fail") and not (
            op.code in PRIMITIVES and ADDRESS in PRIMITIVES[op.code].params
        )

    for function in functions:
        function.signature.only_reads = function.signature.cold and only_reads(function)
