"""`yield` and `yield from`."""

from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.flow import Literal, Operand, Var


def _suspend(builder: FlowBuilder, value: Operand) -> Var:
    """While a generator is suspended inside an `except` clause, its caller is not handling that exception."""
    if builder.handling:
        builder.call("_native.set_handled", builder.handling[0].outer)
    sent = builder.compute("yield", (value,))
    if builder.handling:
        builder.assign(builder.handling[0].outer, builder.call("_native.handled"))
        builder.call("_native.resume_handler", builder.handling[-1].exception)
    return sent


def plain(builder: FlowBuilder, value: Operand) -> Operand:
    sent = _suspend(builder, value)
    builder.effect("check_resumption", (sent,))
    return sent


def delegating(builder: FlowBuilder, iterable: Operand) -> Operand:
    source = builder.compute("iterate", (iterable,))
    sent, done = builder.assign(Var(), Literal(None)), builder.new_block()
    with builder.looping():
        onward = builder.new_block()
        item = builder.compute("delegate", (source, sent), None, onward, done)
        builder.block = onward
        builder.assign(sent, _suspend(builder, item))
    builder.block = done
    return builder.call("_native.delegation_result", source)
