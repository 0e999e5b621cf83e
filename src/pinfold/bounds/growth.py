"""Lists and strings that grow in a `for` loop. Each gains at most what its additions come to over all the passes.

That total is known only once the loop has been compiled, so one attempt at the function notes it for the next.
"""

import ast
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pinfold.bounds import types, variables
from pinfold.bounds.body import Again, Allowance, Body, Size
from pinfold.bounds.definitions import bound_name
from pinfold.bounds.values import Val
from pinfold.values.flat import layouts as flat

_MOST_RAISINGS = 4  # of one ceiling; beyond that, what is added depends on the size, as in `s += s`


def size_of(val: Val) -> Size:
    return (val.ty.longest or 0, val.ty.most_bytes) if isinstance(val.ty, flat.Text) else (val.length.high,) * 2


@contextmanager
def counted_in(body: Body, loop: ast.For) -> Iterator[None]:
    """Around a loop, for the locals that it only ever adds to and takes from."""
    added_to = {node.target for node in ast.walk(loop) if isinstance(node, ast.AugAssign) and type(node.op) is ast.Add}
    replaced = {bound_name(node) for node in ast.walk(loop) if node not in added_to}
    opened = {}
    for name in variables.changed_by(loop) - replaced - body.allowances.keys():
        if (known := body.facts.get(name)) and isinstance(known.ty, flat.List | flat.Text):
            ceiling = body.memory.ceilings.setdefault((loop, name), size_of(known))
            opened[name] = Allowance(ceiling, size_of(known), len(body.exits))
    body.allowances |= opened
    yield
    is_void = False
    for name, allowance in opened.items():
        del body.allowances[name]
        if (needed := _larger(allowance.reached, allowance.ceiling)) != allowance.ceiling:
            body.memory.raisings[loop, name] += 1
            is_endless = body.memory.raisings[loop, name] > _MOST_RAISINGS
            body.memory.ceilings[loop, name], is_void = (math.inf, math.inf) if is_endless else needed, True
    if is_void:
        body.memory.widenings.clear()
        raise Again


def _larger(left: Size, right: Size) -> Size:
    return max(left[0], right[0]), max(left[1], right[1])


def add(body: Body, target: ast.expr, added: Val, result: Size) -> Size:
    """Note an addition. Gives the size that the target needs room for, which is `result` if nothing more is known."""
    if not (isinstance(target, ast.Name) and (allowance := body.allowances.get(target.id))):
        return result
    times, (length, size) = math.prod(exits.passes for exits in body.exits[allowance.depth :]), size_of(added)
    if length:
        allowance.reached = allowance.reached[0] + times * length, allowance.reached[1] + times * size
    ceiling, declared = _larger(allowance.ceiling, allowance.reached), body.declared.get(target.id)
    if ceiling[0] == math.inf:
        return result
    return min(ceiling, result) if declared and not types.open_part(declared) else ceiling


def limited_text(body: Body, target: ast.expr, added: Val, result: Val) -> Val:
    assert isinstance(result.ty, flat.Text)
    longest, most_bytes = add(body, target, added, size_of(result))
    return replace(result, ty=replace(result.ty, longest=int(longest), most_bytes=int(most_bytes)))
