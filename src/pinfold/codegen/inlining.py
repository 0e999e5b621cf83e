"""Which calls of a script's small functions are inlined.

LLVM's own measure counts the error paths and the slow paths, which are most of a small function, so it takes few.
"""

from collections.abc import Sequence

from pinfold.ir.graphs import postorder
from pinfold.ir.ops import Function, Heat, Signature

_LARGEST_CALLEE = 150  # operations, with those of the calls that it inlines itself
_MOST_GROWTH = 1500


def choose_inlined(functions: Sequence[Function]) -> dict[Function, frozenset[Signature]]:
    """For each function, the callees that it inlines. Callees are settled first, so a cycle of calls never is."""
    bodies = {function.signature: function for function in functions}
    hot_calls = {function: _hot_calls(function, bodies) for function in functions}
    sizes: dict[Function, int] = {}
    chosen: dict[Function, frozenset[Signature]] = {}
    for caller in postorder(functions, hot_calls.__getitem__):
        small = [callee for callee in hot_calls[caller] if sizes.get(callee, _LARGEST_CALLEE) < _LARGEST_CALLEE]
        small *= sum(sizes[callee] for callee in small) <= _MOST_GROWTH
        chosen[caller] = frozenset(callee.signature for callee in small)
        is_recursive = not sizes.keys() >= set(hot_calls[caller])
        is_candidate = caller.heat is Heat.HOT and not (is_recursive or caller.has_loop)
        sizes[caller] = caller.size + sum(sizes[callee] for callee in small) if is_candidate else _LARGEST_CALLEE
    return chosen


def _hot_calls(function: Function, bodies: dict[Signature, Function]) -> list[Function]:
    if function.heat in (Heat.COLD, Heat.SPRAWLING):
        return []
    blocks = (block for block in function.blocks if block.in_loop or function.heat is Heat.HOT)
    return [bodies[op.attr] for block in blocks for op in block.ops if op.code == "call" and op.attr in bodies]
