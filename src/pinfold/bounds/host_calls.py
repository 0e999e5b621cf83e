"""Calls of host functions. Each costs what the host has declared, and its result is checked as it is packed."""

import ast

from pinfold.bounds import expressions, memory, types, values
from pinfold.bounds.body import Body
from pinfold.bounds.refusals import UNBOUNDED_SIZE, UNDECLARED_COST, unsupported
from pinfold.bounds.values import Val
from pinfold.ir.builder import integer
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
from pinfold.values.flat.ports import FIRST_ARGUMENT, MOST_ARGUMENTS, RESULT_SLOT, SLOT
from pinfold.values.flat.proofs import HostCall, Import


def is_host_call(body: Body, node: ast.expr) -> bool:
    provided = body.program.provided(body, node.func) if isinstance(node, ast.Call) else None
    return provided is not None and provided.is_function


def call(body: Body, node: ast.Call, wanted: Layout | None, is_used: bool = True) -> Val:
    program, provided = body.program, body.program.provided(body, node.func)
    assert provided
    name = provided.name
    if provided.fuel is None:
        hint = f"provide it as pinfold.HostFunction({name}, fuel=100), with what a call should cost"
        body.refuse(f"the host has not declared the cost of '{name}'", hint, UNDECLARED_COST)
    if body.is_initialiser or len(node.args) + len(node.keywords) > MOST_ARGUMENTS:
        unsupported(
            node, f"a host call in a constant, or with over {MOST_ARGUMENTS} arguments", "call it in the function"
        )
    result = _bounded(body, name, provided.layout or wanted, provided.arena_bytes) if is_used else None
    args = [expressions.lend(body, argument) for argument in (*node.args, *(word.value for word in node.keywords))]
    for place, val in enumerate(args):
        if types.Reference in val.ty.kinds:
            body.refuse("a reference cannot be passed to the host", "pass its .value")
        memory.write_slot(body, val, FIRST_ARGUMENT + SLOT * place)
    keywords = tuple(word.arg or "" for word in node.keywords)
    site = program.host_call(
        HostCall(program.import_number(Import(name)), tuple(val.ty for val in args), keywords, result)
    )
    body.reads_imports = True
    body.spend(provided.fuel)
    body.call("bounded_calls.call_out", body.arena, integer(site))
    body.call("arenas.expect", integer(max(provided.arena_bytes - (types.input_bytes(result) if result else 0), 0)))
    return memory.read_slot(body, result, RESULT_SLOT) if result else values.NONE


def _bounded(body: Body, name: str, ty: Layout | None, arena_bytes: int) -> Layout:
    """A string with no `MaxLen` has the bytes that the host has declared."""
    if isinstance(ty, flat.Text) and ty.origin is not flat.Origin.DECLARED:
        ty = flat.Text(arena_bytes, arena_bytes) if arena_bytes else flat.Text()
    if ty is None or types.Never in ty.kinds or types.Reference in ty.kinds:
        hint = f"assign it with an annotation, as in result: float = {name}(...), or annotate the host's function"
        body.refuse(f"nothing says what type '{name}' returns", hint)
    if part := types.open_part(ty):
        hint = f"annotate it as Annotated[{part}, MaxLen(100)], or declare the function's arena_bytes"
        body.refuse(f"nothing limits the {part} that '{name}' returns", hint, UNBOUNDED_SIZE)
    return ty
