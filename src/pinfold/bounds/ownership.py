"""When a list may be changed in place.

In CPython two names may stand for one list, and a list inside another is a reference. A flat list holds copies. The
two can only differ after a change. So a local's list may be changed only while nothing else could be an alias of it.
"""

import ast
from dataclasses import replace

from pinfold.bounds import memory, types
from pinfold.bounds.body import Body
from pinfold.bounds.refusals import MUTATION
from pinfold.bounds.values import Sharing, Val

RESIZERS = frozenset({"append", "extend", "insert", "pop", "remove", "clear"})
REORDERERS = frozenset({"sort", "reverse"})


def root_of(node: ast.expr) -> str | None:
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def resized_by(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(receiver, method) if method in RESIZERS:
            return root_of(receiver)
        case ast.Subscript(container, _, ast.Del()):
            return root_of(container)
    return None


def mutated_in(function: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(function):
        match node:
            case (ast.Subscript(ctx=ast.Store()) as target) | ast.AugAssign(ast.Name() as target):
                names.add(root_of(target))
            case ast.Call(ast.Name("ref") | ast.Attribute(attr="ref"), [ast.Subscript() as element]):
                names.add(root_of(element))
            case ast.Attribute(receiver, method) if method in REORDERERS:
                names.add(root_of(receiver))
            case _:
                names.add(resized_by(node))
    return {name for name in names if name}


def share(body: Body, name: str | None, sharing: Sharing) -> None:
    if name in body.facts and body.facts[name].sharing < sharing:
        body.facts[name] = replace(body.facts[name], sharing=sharing)
        body.sharings.append((name, sharing))


def take(body: Body, val: Val, is_whole: bool) -> Val:
    """Keep a value that is a local's, or a part of one. A part is copied if that local may be changed."""
    if val.owner is None:
        return val
    body.in_use = tuple(view for view in body.in_use if view is not val)
    if types.is_mutable(val.ty):
        share(body, val.owner, Sharing.SHARED if is_whole else Sharing.HOLDS_SHARED)
    if not is_whole and val.owner in body.mutated:
        val = memory.copy(body, val)
    return replace(val, owner=None, sharing=Sharing.SHARED)


def copied_items(body: Body, source: Val, item_is_mutable: bool) -> Sharing:
    """The sharing of a new list that has the items of an old one."""
    if not item_is_mutable:
        return Sharing.OWNED
    share(body, source.owner, Sharing.HOLDS_SHARED)
    return Sharing.HOLDS_SHARED


def check_change(body: Body, container: ast.expr) -> str:
    """Refuse to change a list that something else may see. Gives the local that it is, or is inside."""
    name = root_of(container)
    if name is None:
        body.refuse("what is inside a tuple or a struct cannot be changed", "build a new one", MUTATION)
    copy = f"{name} = list({name})"
    if name not in body.locals or name in body.renamed:
        body.refuse(f"bounded code cannot change '{name}', which is not its own", "change a local copy", MUTATION)
    sharing = body.facts[name].sharing if name in body.facts else Sharing.OWNED
    if sharing is Sharing.SHARED:
        message = f"'{name}' is a parameter or may have an alias here, so it cannot be changed in place"
        body.refuse(message, f"copy it first, with {copy}, or give the alias a copy", MUTATION)
    if sharing is Sharing.HOLDS_SHARED and isinstance(container, ast.Subscript):
        hint = f"make each row afresh, as in [list(row) for row in ...], and read items as {name}[i][j]"
        body.refuse(f"the lists inside '{name}' may have aliases here, so they cannot be changed", hint, MUTATION)
    return name


def check_not_in_use(body: Body, container: ast.expr) -> None:
    """In `xs[-1] += xs.pop()` or `xs + [xs.pop()]`, the earlier operand would keep a stale length or place."""
    name = root_of(container)
    if any(view.owner == name for view in body.in_use):
        message = f"this changes the length of '{name}' while an earlier operand is still using it"
        body.refuse(message, "do it first, in a statement of its own", MUTATION)
