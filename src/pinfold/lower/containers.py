"""Displays, subscripts and unpacking."""

from __future__ import annotations

from pinfold.ir.builder import WORDS, integer
from pinfold.lower.context import Lowering, rule
from pinfold.lower.values import WORD, Val, natural
from pinfold.syntax.flow import Step

_BUILDERS = {
    "tuple": "tuples.from_words",
    "list": "lists.from_words",
    "dict": "dicts.from_pairs",
    "concatenate": "strings.concatenate_all",
}


@rule(*_BUILDERS)
def _display(code: Lowering, step: Step) -> Val:
    count = len(step.args) // (2 if step.kind == "dict" else 1)
    return code.apply(_BUILDERS[step.kind], code.pack(code.args()), integer(count))


@rule("get_item")
def _get_item(code: Lowering, step: Step) -> Val:
    return code.apply("subscripts.get_item", *code.args())


@rule("set_item")
def _set_item(code: Lowering, step: Step) -> None:
    code.apply("subscripts.set_item", *code.args())


@rule("contains")
def _contains(code: Lowering, step: Step) -> Val:
    return code.apply("subscripts.contains", *code.args())


@rule("unpack")
def _unpack(code: Lowering, step: Step) -> Val:
    return code.apply("iteration.unpack", code.arg(0), integer(step.attr))


@rule("item")
def _item(code: Lowering, step: Step) -> Val:
    offset = code.offset_of("Tuple", "items") + 8 * step.attr
    return natural(code.builder.load(WORD, code.pointer(code.arg(0)), offset, WORDS))
