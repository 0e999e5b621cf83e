"""How large a syntax tree is, once each `finally` has been copied to every way out of its `try`.

Nested ones multiply, both here and in CPython's compiler, so this is measured before either runs.
"""

import ast

MAX_NODES = 500_000


def oversized_node(tree: ast.Module) -> ast.AST | None:
    """An innermost node that is over the limit by itself, if there is one."""
    nodes = list(ast.walk(tree))
    sizes: dict[ast.AST, int] = {}
    exits: dict[ast.AST, int] = {}
    for node in reversed(nodes):
        children = [child for child in ast.iter_child_nodes(node) if child._fields or isinstance(child, ast.stmt)]
        sizes[node] = 1 + sum(map(sizes.__getitem__, children))
        exits[node] = isinstance(node, ast.Return | ast.Break | ast.Continue) + sum(map(exits.__getitem__, children))
        if isinstance(node, ast.Try | ast.TryStar):
            ways_out = 1 + exits[node] - sum(map(exits.__getitem__, node.finalbody))
            sizes[node] += ways_out * sum(map(sizes.__getitem__, node.finalbody))
        if sizes[node] > MAX_NODES:
            return node
    return None
