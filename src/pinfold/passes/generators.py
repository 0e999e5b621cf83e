"""Generators as state machines.

A generator's frame is the tail of its object. Its body becomes a function that jumps to the place
after the last `yield`, and reloads what was live there. The function that the script calls, the
starter, only makes the object and stores the arguments in its slots.
"""

from pinfold.ir.builder import Builder, integer
from pinfold.ir.interface import Interface
from pinfold.ir.ops import FRAME, GENERATOR, PARENT_FRAME, Block, Const, Function, Reg, Signature
from pinfold.passes.frames import SLOT, FrameLayout
from pinfold.passes.roots import Suspensions
from pinfold.values.kinds import NativeKind
from pinfold.values.slots import FRAME_PARENT, FRAME_SITE

POINTER, WORD, INT, ADDRESS = NativeKind.POINTER, NativeKind.WORD, NativeKind.INT, NativeKind.ADDRESS


def split_generator(
    body: Function, frame: FrameLayout, suspensions: Suspensions, runtime: Interface
) -> tuple[Function, Function]:
    """Returns the starter and the function that resumes."""
    symbol = body.signature.symbol
    params = body.params
    starter_signature = Signature(symbol, body.signature.params, POINTER, reenters=False)
    for param in params:
        frame.offset(param)
    generator, sent = GENERATOR, Reg(WORD, "sent")
    body.signature = Signature(f"{symbol}.resume", (POINTER, WORD), WORD)
    body.params = [generator, sent]
    fields = runtime.layouts["Generator"].fields
    state = fields["state"]

    first = body.blocks[0]
    resumptions = [_reloading(body, frame, params).block]
    Builder(body, resumptions[0]).jump(first)
    for block in list(body.blocks):
        ops, builder = block.ops, frame.rewrite(block)
        for op in ops:
            if op.code != "yield":
                builder.block.ops.append(op)
                continue
            builder.store(generator, state.offset, integer(len(resumptions)), state.access)
            builder.store(FRAME, FRAME_SITE, frame.site(suspensions[op]), SLOT)
            builder.effect("return", op.args)
            builder = _reloading(body, frame, suspensions[op])
            resumptions.append(builder.block)
            assert op.dst
            op.dst.mutable = True
            builder.assign(op.dst, sent)

    entry = Builder(body)
    entry.offset(generator, fields["frame"].offset)
    entry.block.ops[-1].dst = FRAME
    entry.store(FRAME, FRAME_PARENT, PARENT_FRAME, SLOT)
    number = entry.load(INT, generator, state.offset, state.access)
    entry.effect("switch", (number,), tuple(range(1, len(resumptions))), *resumptions)
    body.blocks.insert(0, body.blocks.pop())
    body.order_blocks()
    return _starter(starter_signature, body, params, frame, runtime), body


def _reloading(body: Function, frame: FrameLayout, regs: list[Reg]) -> Builder:
    block: Block = body.new_block()
    builder = Builder(body, block)
    for reg in regs:
        frame.reload(builder, reg)
    return builder


def _starter(
    signature: Signature, body: Function, params: list[Reg], frame: FrameLayout, runtime: Interface
) -> Function:
    assert body.script and body.script.generator_name
    arguments = [Reg(param.kind, param.name) for param in params]
    starter = Function(signature, arguments, heat=body.heat)
    starter.serial = body.serial
    builder = Builder(starter)
    generator = builder.call(
        runtime.functions["generators.new_generator"],
        Const(ADDRESS, body.signature),
        integer(frame.size),
        frame.site(params),
        body.script.generator_name,
    )
    slots = builder.offset(generator, runtime.layouts["Generator"].fields["frame"].offset)
    for param, argument in zip(params, arguments, strict=True):
        frame.store(builder, param, slots, argument)
    builder.effect("return", (generator,))
    return starter
