"""A constant list is compiled into bounded code, so the ordinary code around it must be unable to change it."""

import ast
from collections.abc import Collection, Iterator

from pinfold.bounds import types
from pinfold.bounds.refusals import MUTATION, Refusal
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
lazy from pinfold.bounds.program import Program

_READERS = "len sum min max any all sorted enumerate zip reversed tuple list print repr str".split()


def possible_changes(program: Program, tree: ast.Module) -> Iterator[Refusal]:
    """The first place that might change each of the constants that bounded code has read."""
    mutable = {
        name: found[0].ty for name, found in program.constants.items() if found and types.is_mutable(found[0].ty)
    }
    ordinary = (node for top in tree.body if mutable and top not in program.checked for node in ast.walk(top))
    parents = {child: node for node in ordinary for child in ast.iter_child_nodes(node)}
    for name, ty in mutable.items():
        uses = (
            node for node in parents if isinstance(node, ast.Name) and (node.id, type(node.ctx)) == (name, ast.Load)
        )
        risks = (use for use in uses if _may_change(use, ty, parents, program.proof.routines))
        if risk := next(risks, None) or next(iter(program.definitions.namespace_calls), None):
            message = f"bounded code reads the global '{name}', which this could change"
            yield Refusal(risk, MUTATION, message, f"make it a tuple, or use a copy here: list({name})")


def _may_change(use: ast.AST, ty: Layout, parents: dict[ast.AST, ast.AST], routines: Collection[str]) -> bool:
    """Bounded functions, which `routines` names, take their arguments by value."""
    if not types.is_mutable(ty):
        return False
    match parent := parents[use]:
        case ast.Subscript(container, index, ast.Load()) if container is use and not isinstance(index, ast.Slice):
            if isinstance(ty, flat.Series):
                return _may_change(parent, ty.item, parents, routines)
        case ast.Call(ast.Name(callee)) if callee in (*routines, "len", "print"):
            return False
        case ast.Compare() | ast.FormattedValue():
            return False
        case ast.Call(ast.Name(callee)) if callee in _READERS:
            pass
        case ast.Subscript(ctx=ast.Load()) | ast.For() | ast.comprehension() | ast.BinOp() | ast.Starred():
            pass
        case _:
            return True
    return any(map(types.is_mutable, ty.children))  # The list itself is only read, but its items get out.
