"""Locals: their storage, and what is known of them from one statement to the next."""

import ast
from collections.abc import Iterable
from dataclasses import replace

from pinfold.bounds import conversions, memory, ownership, types, values
from pinfold.bounds.body import Again, Body
from pinfold.bounds.definitions import bound_name
from pinfold.bounds.refusals import UNBOUNDED_SIZE, WRONG_TYPE, Refusal
from pinfold.bounds.values import Val
from pinfold.infer.types import Interval
from pinfold.ir.builder import ADDRESS
from pinfold.ir.ops import Reg
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout

# If one statement widens a type this often, it is in a loop and would go on doing so.
_MOST_WIDENINGS = 6


def changed_by(node: ast.AST) -> set[str]:
    """The locals that a statement may assign, or whose lists it may make longer or shorter."""
    return {name for inner in ast.walk(node) if (name := bound_name(inner) or ownership.resized_by(inner))}


def shown(name: str) -> str:
    """A comprehension's variable has its position after its name."""
    return name.partition("@")[0]


def widen(body: Body, name: str, ty: Layout) -> Layout:
    """Make a local's storage able to hold a type. The names "return" and "yield" stand for those values."""
    before = body.memory.storage.setdefault(name, ty)
    joined = types.join(before, ty, body.target)
    subject = f"the value to {name}" if name in ("return", "yield") else f"'{shown(name)}'"
    if joined is None:
        body.refuse(f"{subject} is {ty} here, but {before} elsewhere", "convert it, or use another variable")
    if joined != before:
        body.memory.storage[name], body.memory.is_settled = joined, False
        body.memory.widenings[body.node] += 1
        if body.memory.widenings[body.node] > _MOST_WIDENINGS:
            kind = "str" if isinstance(joined, flat.Text) else f"list[{getattr(joined, 'item', 'T')}]"
            hint = f"declare it before the loop, as in {shown(name)}: Annotated[{kind}, MaxLen(100)] = ..."
            body.refuse(f"{subject} may grow without limit", hint, UNBOUNDED_SIZE)
        if types.erased(joined) != types.erased(before):
            raise Again
    return joined


def fitted(body: Body, name: str, val: Val) -> tuple[Val, Layout]:
    """A value as its annotation would have it, in the bytes of the storage, and the type that it is known to have."""
    known = val.ty
    if name in body.declared:
        val = conversions.convert(body, val, types.resolved(body.declared[name], val.ty))
    storage = widen(body, name, val.ty)
    val = conversions.convert(body, val, storage, is_declared=False)
    is_tighter = isinstance(known, flat.Text) and isinstance(storage, flat.Text) and types.texts_fit(known, storage)
    return val, known if is_tighter else storage


def wanted_for(body: Body, name: str) -> Layout | None:
    return body.memory.storage.get(name) or body.declared.get(name)


def register(body: Body, name: str) -> Reg:
    if name not in body.registers:
        kind = ADDRESS if name in body.referenced else types.local_kind(body.memory.storage[name])
        body.registers[name] = body.builder.variable(kind)
    return body.registers[name]


def assign(body: Body, name: str, val: Val) -> None:
    put(body, name, *fitted(body, name, val))


def put(body: Body, name: str, val: Val, ty: Layout) -> None:
    """The value already has the bytes of the storage, and is known to be of this type."""
    val, builder = memory.in_register(body, val), body.builder
    if name in body.referenced:
        check_referent(body, val.ty)
        if name not in body.memory.cells:  # There is no recursion, so one place serves every call.
            body.memory.cells[name] = body.program.new_cell()
        builder.assign(register(body, name), cell := builder.offset(body.arena_field("cells"), body.memory.cells[name]))
        memory.store(body, val, cell)
        val = Val(val.ty)
    else:
        builder.assign(register(body, name), builder.cast(val.value, register(body, name).kind))
    _forget_fields(body, name)
    body.facts[name] = replace(val, ty=ty, parts=None, owner=None, is_carried=False)
    body.sharings.append((name, val.sharing))


def check_referent(body: Body, ty: Layout) -> None:
    if not isinstance(ty, flat.Scalar) or isinstance(ty, flat.Opaque):
        body.refuse(f"bounded code cannot refer to a {ty}", "refer to a number, a bool or an enum, or return the value")


def read(body: Body, name: str) -> Val:
    if name not in body.facts:
        message = f"'{shown(name)}' may not have a value here"
        raise Refusal(body.node, WRONG_TYPE, message, "give it one before the branch or the loop")
    known = body.facts[name]
    if known.is_carried and body.stream:
        body.stream.state.setdefault(name)
    value = body.builder.snapshot(register(body, name))
    if name in body.referenced:
        return memory.load(body, known.ty, value)
    if isinstance(known.ty, flat.Int) and known.constant is not None:
        return values.whole(known.ty, known.constant)
    found = values.at(known, body.builder.cast(value, types.kind_of(known.ty)))
    return replace(found, owner=name) if isinstance(known.ty, flat.Composite) else found


def key_of(body: Body, node: ast.expr) -> str | None:
    """How the facts name a local, or a field of one. None if nothing can be remembered about the expression."""
    match node:
        case ast.Name(name) | ast.NamedExpr(ast.Name(name)):
            name = body.renamed.get(name, name)
            return name if name in body.facts and name not in body.referenced else None
        case ast.Attribute(owner, field) if (key := key_of(body, owner)) and field != "value":
            # A property could read through a reference, whose target may change at any time.
            return None if types.Reference in body.facts.get(key, values.NONE).ty.kinds else f"{key}.{field}"
    return None


def _forget_fields(body: Body, name: str) -> None:
    body.facts = {key: known for key, known in body.facts.items() if not key.startswith(f"{name}.")}


def forget(body: Body, names: Iterable[str]) -> None:
    """These locals may have been assigned anything that their storage holds."""
    for name in names:
        if (known := body.facts.get(name)) and name in body.memory.storage:
            _forget_fields(body, name)
            val = Val(body.memory.storage[name], sharing=known.sharing, is_carried=known.is_carried)
            body.facts[name] = _within(val, *body.allowances[name].ceiling) if name in body.allowances else val


def _within(val: Val, length: float, size: float) -> Val:
    if isinstance(ty := val.ty, flat.Text):
        longest, most_bytes = int(min(ty.longest or 0, length)), int(min(ty.most_bytes, size))
        if longest < (ty.longest or 0):
            return replace(val, ty=flat.Text(longest, most_bytes))
    return replace(val, span=Interval(0, length)) if isinstance(ty, flat.List) else val
