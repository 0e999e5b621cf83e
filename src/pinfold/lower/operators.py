"""Arithmetic, comparisons and truth."""

from __future__ import annotations

from pinfold.ir.builder import integer
from pinfold.ir.ops import Const, Value
from pinfold.lower.context import Lowering, rule
from pinfold.lower.values import BOOL, Val, natural
from pinfold.syntax.flow import Step
from pinfold.values.classes import SPECIAL_METHODS


def special(stem: str) -> Const:
    return integer(SPECIAL_METHODS.index(f"__{stem}__"))


def truth(code: Lowering, val: Val) -> Value:
    if val.kind is BOOL:
        return val.value
    return code.apply("protocol.truth", val).value


@rule("binary")
def _binary(code: Lowering, step: Step) -> Val:
    stem, in_place = step.attr
    return code.apply("operators.binary", special(stem), Const(BOOL, in_place), *code.args())


@rule("unary")
def _unary(code: Lowering, step: Step) -> Val:
    return code.apply("operators.unary", special(step.attr), code.arg(0))


@rule("compare", "test")
def _compare(code: Lowering, step: Step) -> Val:
    return code.apply(f"comparing.{step.kind}", special(step.attr), *code.args())


@rule("not")
def _not(code: Lowering, step: Step) -> Val:
    return natural(code.builder.primitive("not", truth(code, code.arg(0))))


@rule("is")
def _is(code: Lowering, step: Step) -> Val:
    return natural(code.builder.primitive("eq", *map(code.word, code.args())))
