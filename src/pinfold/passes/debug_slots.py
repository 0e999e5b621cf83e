"""Debug slots: each definition of a local stores it, after the operation's fault check."""

from pinfold.ir.builder import integer
from pinfold.ir.ops import FRAME, Function
from pinfold.passes.frames import FrameLayout
from pinfold.values.frames import BOUNDED_UNIT, UNIT_SHIFT


def store_debug_slots(function: Function, frame: FrameLayout) -> None:
    locals_ = set(frame.locals)
    for block in function.blocks:
        ops = block.ops
        builder = frame.rewrite(block)
        # A generator's slots are in its object, which starts out zeroed.
        if block is function.blocks[0] and not frame.in_generator:
            for reg in frame.locals:
                frame.clear(builder, reg)
        for op in ops:
            if op.code == "unbind":
                frame.clear(builder, op.attr)
                continue
            if op.code == "frame_address":
                first, *_ = map(frame.offset, op.attr)
                op.code, op.args, op.attr = "offset", (FRAME, integer(first)), None
            block.ops.append(op)
            if op.dst in locals_:
                frame.store(builder, op.dst, value=op.args[0] if op.code == "copy" else None)


def strip_debug_slots(function: Function) -> None:
    """Leave only the stores that the collector needs. This exists so that the cost of the rest can be measured."""
    if function.script and function.script.identity >> UNIT_SHIFT != BOUNDED_UNIT:  # A stream's state is in its slots.
        function.script.locals = list(function.script.resident)
        for block in function.blocks:
            block.ops = [op for op in block.ops if op.code != "unbind"]
            for op in block.ops:
                op.parts = None
