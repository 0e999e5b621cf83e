"""Error edges. Nothing unwinds: a call returns a status, and a failure branches to a handler.

Errors that no handler takes leave through one cold block. In a script, each edge first notes its
source position, and that block appends the frame to the traceback.
"""

from pinfold.ir.builder import integer
from pinfold.ir.interface import Interface
from pinfold.ir.ops import FRAME, Block, Function, Op
from pinfold.passes.frames import FrameLayout
from pinfold.values.kinds import NativeKind


def route_errors(function: Function, frame: FrameLayout, runtime: Interface) -> None:
    blocks = list(function.blocks)
    leave = function.new_block()
    position = function.new_reg(NativeKind.INT, mutable=True)
    if function.script:
        described = (integer(function.script.identity), FRAME, frame.weak_slots, integer(frame.local_count))
        leave.ops.append(Op("call", None, (*described, position), runtime.functions["traceback.record_frame"]))
    leave.ops.append(Op("propagate"))
    edges: dict[tuple[Block, int], Block] = {}

    def edge(handler: Block, op: Op) -> Block:
        if op.position is None:  # A runtime function, or an error raised again where it was first seen.
            return handler
        if (handler, op.position) not in edges:
            block = edges[handler, op.position] = function.new_block()
            block.ops += Op("copy", position, (integer(op.position),)), Op("jump", targets=(handler,))
        return edges[handler, op.position]

    for block in blocks:
        for op in block.ops:
            if op.code == "fail":
                op.code, op.targets = "jump", (edge(block.handler or leave, op),)
            elif op.code == "call" and op.attr.raises:
                op.targets = (edge(block.handler or leave, op),)
    function.order_blocks()
