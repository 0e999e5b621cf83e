"""A comprehension that unpacks, as in `[*row for row in rows]`, is one with a further loop."""

import ast

from pinfold.syntax.rewriting import templates


def rewrite_unpacking(tree: ast.Module) -> None:
    for node in ast.walk(tree):
        match node:
            case ast.DictComp(mapping, None):
                pairs = templates.expression(mapping, "{**MAPPING}.items()", MAPPING=mapping)
                node.key, node.value = _loop_over(node, pairs, "key", "value")
            case ast.ListComp(ast.Starred(items)) | ast.SetComp(ast.Starred(items)):
                (node.elt,) = _loop_over(node, items, "item")
            case ast.GeneratorExp(ast.Starred(items)):
                (node.elt,) = _loop_over(node, items, "item")


def _loop_over(
    node: ast.DictComp | ast.ListComp | ast.SetComp | ast.GeneratorExp, iterable: ast.expr, *names: str
) -> list[ast.expr]:
    """Add the loop, and give reads of its variables. No script can write their names."""

    def variables(context: ast.expr_context) -> list[ast.expr]:
        return [ast.copy_location(ast.Name(f".{name}", context), iterable) for name in names]

    targets = variables(ast.Store())
    target = ast.copy_location(ast.Tuple(targets, ast.Store()), iterable) if len(names) > 1 else targets[0]
    node.generators.append(ast.comprehension(target, iterable, [], 0))
    return variables(ast.Load())
