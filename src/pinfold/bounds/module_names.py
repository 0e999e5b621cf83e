"""The globals that bounded code reads: constants, and the scalars that the host may tune.

A constant's own expression is compiled as bounded code. If that does not fold, it runs when an arena is made, and
its value stays in the arena above the point to which a reset rewinds.
"""

import ast
from dataclasses import replace

from pinfold.bounds import conversions, expressions, functions, members, memory, numbers, ownership, types, values
from pinfold.bounds.body import Body
from pinfold.bounds.refusals import RECURSION, Refusal, unsupported
from pinfold.bounds.values import Sharing, Val
from pinfold.ir.builder import BOOL, integer
from pinfold.ir.ops import Access, Const
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
from pinfold.values.flat.ports import SLOT
from pinfold.values.flat.proofs import Import

_TUNABLE = flat.Bool | flat.Int | flat.Float


def read(body: Body, node: ast.Name) -> Val:
    program = body.program
    if provided := program.provided(body, node):
        if provided.is_function or not isinstance(provided.layout, _TUNABLE) or body.is_initialiser:
            unsupported(node, f"the host's '{node.id}' as a value", "pass it as an argument")
        return _tuned(body, provided.layout, Import(node.id))
    statement = program.definitions.statement(node)
    if statement is None:
        if (name := program.builtin(body, node)) in members.MATH_CONSTANTS:
            return numbers.float_constant(body, members.MATH_CONSTANTS[name])
        body.refuse(
            f"'{node.id}' is not a value that bounded code can read", "define it at the top level, or pass it in"
        )
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        unsupported(node, "a function or a class as a value", "call it by name")
    declared = program.annotations.optional(getattr(statement, "annotation", None))
    val = _constant(body, node.id, statement, declared)
    if isinstance(declared, _TUNABLE) and isinstance(statement, ast.AnnAssign) and not body.is_initialiser:
        if program.annotations.parts(statement.annotation)[0] != "Final":
            return _tuned(
                body, declared, Import(node.id, bool(val.constant) if declared == flat.BOOL else val.constant)
            )
    return val


def _tuned(body: Body, ty: Layout, imported: Import) -> Val:
    body.reads_imports = True
    word = body.call("arenas.imported", body.arena, integer(body.program.import_number(imported)))
    name = body.string(imported.name)
    if isinstance(ty, flat.Float):
        return numbers.rounded(body, body.call("flat_numbers.tuned_float", word, name))
    if ty == flat.BOOL:
        return Val(ty, body.call("flat_numbers.tuned_bool", word, name))
    return Val(ty, body.call("flat_numbers.tuned_int", word, name, body.largest))


def evaluate_at_top(body: Body, node: ast.expr) -> Val:
    """For a default, which CPython computes once, where the function is defined."""
    saved = body.locals, body.renamed, body.is_initialiser
    body.locals, body.renamed, body.is_initialiser = set(), {}, True
    val = expressions.evaluate(body, node)
    body.locals, body.renamed, body.is_initialiser = saved
    return replace(val, sharing=Sharing.SHARED)


def _access(ty: Layout) -> Access:
    return Access(1 if types.kind_of(ty) is BOOL else SLOT, region="raw/constants")


def _constant(body: Body, name: str, statement: ast.Assign | ast.AnnAssign, declared: Layout | None) -> Val:
    constants = body.program.constants
    if name not in constants:
        constants[name] = None
        try:
            constants[name] = _compute(body, name, statement, declared)
        except Refusal as refusal:
            del constants[name]
            raise refusal.through(name) from None
    if (found := constants[name]) is None:
        body.refuse(f"the constant '{name}' depends on itself", "compute it in a loop", RECURSION)
    val, cell = found
    if cell is None:
        return val
    return values.at(val, body.builder.load(types.kind_of(val.ty), body.arena_field("cells"), cell, _access(val.ty)))


def _compute(
    reader: Body, name: str, statement: ast.Assign | ast.AnnAssign, declared: Layout | None
) -> tuple[Val, int | None]:
    """Gives what is known of the value, and its cell unless that is all there is to know."""
    program, source = reader.program, statement.value
    assert source

    def emit(body: Body) -> None:
        body.is_initialiser = True
        val = ownership.take(body, expressions.unchecked(body, source, declared), is_whole=True)
        val = conversions.convert(body, val, types.resolved(declared, val.ty))
        body.results.append(replace(memory.in_register(body, val), sharing=Sharing.SHARED))

    body = functions.build(program, name, statement, [], emit)
    (val,) = body.results
    if isinstance(val.value, Const):
        return val, None
    cell = program.new_cell()
    body.builder.store(body.arena_field("cells"), cell, val.value, _access(val.ty))
    body.builder.effect("return")
    program.initialisers.append(functions.finish(body, name).signature)
    return val, cell
