"""Calls."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pinfold.ir import boxing
from pinfold.ir.builder import integer
from pinfold.ir.ops import CONTEXT, Value
from pinfold.lower.context import Lowering, rule
from pinfold.lower.natives import call_builtin
from pinfold.lower.values import Val, Virtual
from pinfold.syntax.flow import Native, Step


@dataclass
class _LoadedMethod(Virtual):
    method: Val
    passes_receiver: Value


def _array(code: Lowering, args: Sequence[Val], names: Sequence[str]) -> tuple[Value, Value, Value]:
    return code.pack(args), integer(len(args)), code.heap_literal(tuple(names)) if names else boxing.NULL


@rule("call")
def _call(code: Lowering, step: Step) -> Val:
    callee, args = step.args[0], code.args(1)
    if isinstance(callee, Native) and callee.name in code.runtime.builtins:
        if result := call_builtin(code, code.runtime.builtins[callee.name], args, step.attr):
            return result
    return code.apply("calls.call", code.arg(0), *_array(code, args, step.attr))


@rule("load_method")
def _load_method(code: Lowering, step: Step) -> Virtual:
    method = code.apply("attributes.load_method", code.arg(0), code.string(step.attr), code.new_cache())
    return _LoadedMethod(method, code.load_field(CONTEXT, "Context", "passes_receiver"))


@rule("call_method")
def _call_method(code: Lowering, step: Step) -> Val:
    loaded = code.raw_arg(0)
    assert isinstance(loaded, _LoadedMethod)
    return code.apply(
        "calls.call_loaded", loaded.method, loaded.passes_receiver, *_array(code, code.args(1), step.attr)
    )
