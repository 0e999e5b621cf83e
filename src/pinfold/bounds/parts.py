"""Which values a report shows for an operation that fails: its operands that are locals or scalars."""

import ast

from pinfold.bounds.body import Body
from pinfold.bounds.values import Val
from pinfold.ir.builder import BOOL, INT
from pinfold.ir.ops import SavedParts
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.proofs import Part
from pinfold.values.frames import MOST_SAVED_PARTS
from pinfold.values.kinds import NativeKind


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right) | ast.Subscript(left, right):
            return [left, right]
        case ast.Call(_, arguments):
            return arguments[:MOST_SAVED_PARTS]
        case ast.Assign([target], value) | ast.AugAssign(target, _, value):
            return [value, *_operands(target)]
    return []


def note_part(body: Body, whole: ast.AST, node: ast.expr, val: Val) -> None:
    """`node` has just been evaluated. If it is an operand of `whole`, save it should the rest of that fail."""
    if isinstance(node, ast.Constant) or node not in _operands(whole):
        return
    table, earlier = body.program.proof.parts, body.parts.get(whole)
    described, values = (table[earlier.index], earlier.values) if earlier else ((), ())
    part = Part(body.program.position_of(node), None)
    if not (isinstance(node, ast.Name) and (node.id in body.locals or node.id in body.renamed)):
        is_number = isinstance(val.ty, flat.Scalar) and not isinstance(val.ty, flat.Opaque)
        if not (is_number and val.value.kind in (INT, BOOL, NativeKind.FLOAT) and len(values) < MOST_SAVED_PARTS):
            return
        saved = body.builder.variable(val.value.kind)  # A variable may be read on any path, as a temporary may not.
        body.builder.assign(saved, val.value)
        part, values = part._replace(layout=val.ty), (*values, saved)
    table.append((*described, part))
    body.parts[whole] = SavedParts(len(table) - 1, values)
