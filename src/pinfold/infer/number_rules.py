"""What the builtins on numbers give, where a flow cannot say it."""

import math
from collections.abc import Callable

from pinfold.infer import arithmetic, calls, flows, intervals, protocols, types
from pinfold.infer.rules import RULES, Rule, rule
from pinfold.infer.types import (
    INT,
    NEVER,
    Ty,
)
from pinfold.infer.world import World
from pinfold.syntax.flow import Native


@rule("builtins.abs")
def _absolute(world: World, value: Ty) -> Ty:
    is_direct = world.step.kind == "call" and world.step.args[0] == Native("builtins.abs")
    direct = calls.call_special(world, value, "__abs__") if is_direct else None
    return arithmetic.unary(world, "abs", value) if direct is None else direct


@rule("builtins.divmod")
def _divmod(world: World, left: Ty, right: Ty) -> Ty:
    return arithmetic.binary(world, "divmod", False, left, right)


def _extreme(choose: Callable[..., object]) -> Rule:
    def extreme(world: World, first: Ty, *others: Ty, key: Ty = NEVER, default: Ty = NEVER) -> Ty:
        candidates = world.union([first, *others]) if others else protocols.items_of(world, first)
        if others and not key and candidates.is_int:
            ranges = [ty.ints for ty in (first, *others) if ty.ints]
            return types.of_ints(choose(span.low for span in ranges), choose(span.high for span in ranges))
        keys = flows.keyed(world, key, candidates)
        protocols.compare(world, keys, keys)
        return world.join(candidates, default)

    return extreme


RULES["builtins.min"], RULES["builtins.max"] = _extreme(min), _extreme(max)


@rule("builtins.pow")
def _power(world: World, base: Ty, exponent: Ty, modulus: Ty | None = None) -> Ty | None:
    if modulus is None:
        return arithmetic.binary(world, "pow", False, base, exponent)
    if base.is_integral and exponent.is_integral and modulus.is_int and modulus.ints:
        return Ty(0, intervals.BINARY["mod"](types.ALL_INTS, modulus.ints))
    return None


@rule("_native.correct_sum")
def _corrected_sum(world: World, total: Ty, *others: Ty) -> Ty | None:
    """A complex total is swapped for an object that also keeps its errors."""
    return protocols.unknown(world, total) if total.atoms >= types.COMPLEX.atoms else None


@rule("builtins.round")
def _round(world: World, number: Ty, digits: Ty | None = None) -> Ty | None:
    if not number.is_real or (digits and not digits.is_integral):
        return None
    return Ty(number.scalars & types.FLOAT_BIT, number.interval and types.ALL_INTS) if digits else INT


@rule("int", "math.floor", "math.ceil", "math.trunc")
def _to_int(world: World, number: Ty) -> Ty | None:
    return Ty(0, number.interval) if number.is_integral else INT if number.is_real else None


@rule("math.isqrt")
def _integer_root(world: World, number: Ty) -> Ty | None:
    if not (number.is_integral and number.interval):
        return None
    high = number.interval.high
    return types.of_ints(0, high if high == intervals.INFINITY else math.isqrt(max(high, 0)))


def _between(world: World, first: Ty, last: Ty) -> Ty | None:
    if not (first.is_int and first.ints and last.is_int and last.ints):
        return None
    return types.of_ints(first.ints.low, max(first.ints.low, last.ints.high))


RULES["random.randint"] = _between


@rule("random.randrange")
def _below(world: World, first: Ty, second: Ty | None = None) -> Ty | None:
    return _between(world, first if second else types.of_ints(0, 0), second or first)
