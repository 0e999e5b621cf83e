"""Attributes."""

from __future__ import annotations

from pinfold.lower.context import Lowering, rule
from pinfold.lower.values import Val
from pinfold.syntax.flow import Step


@rule("get_attribute")
def _get_attribute(code: Lowering, step: Step) -> Val:
    return code.apply("attributes.get_cached", code.arg(0), code.string(step.attr), code.new_cache())


@rule("set_attribute")
def _set_attribute(code: Lowering, step: Step) -> None:
    code.apply("attributes.set_cached", code.arg(0), code.string(step.attr), code.arg(1), code.new_cache())
