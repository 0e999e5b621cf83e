"""Iteration."""

from __future__ import annotations

from pinfold.ir.builder import integer
from pinfold.lower.context import Lowering, rule
from pinfold.lower.values import Val
from pinfold.syntax.flow import Step
from pinfold.values.word import UNIT


@rule("iterate")
def _iterate(code: Lowering, step: Step) -> Val:
    return code.apply("iteration.iterate", code.arg(0))


@rule("next", "delegate")
def _next(code: Lowering, step: Step) -> Val:
    builder = code.builder
    item = code.apply("iteration.next_item" if step.kind == "next" else "generators.delegate", *code.args())
    onward = builder.new_block()
    builder.branch(builder.primitive("ne", item.value, integer(UNIT)), onward, code.blocks[step.targets[1]])
    builder.block = onward
    return item
