"""Fuel and call depth.

The syntax stage prices each function body and each loop body before any type is known, so the fuel
that a program uses does not depend on what inference proves.
"""

from pinfold.ir.builder import integer
from pinfold.ir.interface import Interface
from pinfold.ir.ops import Function, Op
from pinfold.values.kinds import NativeKind


def charge_fuel(function: Function, runtime: Interface) -> None:
    """A block with no position is in bounded code, where a check at each loop and each call is enough."""
    for block in function.blocks:
        if block.cost:
            charge = runtime.functions["limits.spend" if block.position is None else "limits.charge"]
            block.ops.insert(0, Op("call", None, (integer(block.cost),), charge, (), block.position))


def count_depth(function: Function, runtime: Interface) -> None:
    """Count the function as one level of recursion. Resuming a generator counts itself."""
    if function.script and function.script.generator_name:
        return
    refused = function.new_block()
    refused.ops.append(Op("propagate"))
    enter, depth = runtime.functions["limits.enter_leaf"], None
    if any(op.code == "call" and op.attr.reenters for op in function.ops()):
        enter, depth = runtime.functions["limits.enter"], function.new_reg(NativeKind.INT)
        for block in function.blocks:
            if block is not refused and block.ops[-1].code in ("return", "propagate"):
                block.ops.insert(-1, Op("call", None, (depth,), runtime.functions["limits.return_to"]))
    function.blocks[0].ops.insert(0, Op("call", depth, attr=enter, targets=(refused,)))
