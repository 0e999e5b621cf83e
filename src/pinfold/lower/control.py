"""Branches, returns and yields."""

from pinfold.ir.ops import GENERATOR
from pinfold.lower import results
from pinfold.lower.context import Lowering, rule
from pinfold.lower.conversions import convert
from pinfold.lower.operators import truth
from pinfold.lower.values import WORD, Val, natural
from pinfold.syntax.flow import Step


@rule("jump")
def _jump(code: Lowering, step: Step) -> None:
    code.builder.jump(code.blocks[step.targets[0]])


@rule("branch")
def _branch(code: Lowering, step: Step) -> None:
    taken, otherwise = (code.blocks[target] for target in step.targets)
    condition = truth(code, code.arg(0))
    if code.plan and len(code.plan) == 1 and not code.unit.checks_types:
        code.builder.jump(code.blocks[code.plan[0]])
    else:
        code.builder.branch(condition, taken, otherwise)


@rule("fail", "unreachable")
def _end(code: Lowering, step: Step) -> None:
    code.builder.effect(step.kind)


@rule("return")
def _return(code: Lowering, step: Step) -> None:
    if code.spec.result_parts:
        results.give_parts(code)
        return
    kind = code.builder.function.signature.result
    assert kind is not None
    result = convert(code, code.arg(0), kind)
    if code.spec.flow.is_generator:
        result = code.call("generators.finish_with", GENERATOR, result)
    code.builder.effect("return", (result,))


@rule("yield")
def _yield(code: Lowering, step: Step) -> Val:
    return natural(code.builder.compute("yield", WORD, (code.word(code.arg(0)),)))


@rule("check_resumption")
def _check_resumption(code: Lowering, step: Step) -> None:
    code.apply("generators.check_resumption", code.arg(0))
