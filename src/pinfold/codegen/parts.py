"""Cuts a long script's optimised functions into modules, for separate threads."""

from pinfold.ir.graphs import postorder, reverse_postorder
from pinfold.ir.ops import Function

# About so many operations make a module that is worth a thread of its own.
_PART = 2000

# LLVM inlines any function that has one call, and its time grows faster than the size of what that makes. So once a
# function would have so many operations, its other callees may go in other modules.
_MOST_INLINED = 5000


def parts_of(functions: list[Function]) -> list[list[Function]]:
    """The largest comes first. A function stays with those that it may inline."""
    if sum(each.size for each in functions) < 2 * _PART:
        return [functions]
    neighbours = _joined_by_inlining(functions)
    parts: list[list[Function]] = []
    placed: set[Function] = set()
    size = _PART
    for function in functions:
        if function not in placed:
            if size >= _PART:
                parts.append([])
                size = 0
            family = reverse_postorder(function, neighbours.__getitem__)
            placed.update(family)
            parts[-1] += family
            size += sum(each.size for each in family)
    return sorted(parts, key=lambda part: -sum(each.size for each in part))


def _joined_by_inlining(functions: list[Function]) -> dict[Function, list[Function]]:
    inlinable = {function.signature.symbol: function for function in functions if not function.has_loop}
    calls = {
        function: [
            inlinable[op.attr.symbol] for op in function.ops() if op.code == "call" and op.attr.symbol in inlinable
        ]
        for function in functions
    }
    sizes = {function: function.size for function in functions}
    neighbours: dict[Function, list[Function]] = {function: [] for function in functions}
    for function in postorder(functions, calls.__getitem__):
        for callee in sorted(calls[function], key=sizes.__getitem__):
            if sizes[function] + sizes[callee] <= _MOST_INLINED:
                sizes[function] += sizes[callee]
                neighbours[function].append(callee)
                neighbours[callee].append(function)
    return neighbours
