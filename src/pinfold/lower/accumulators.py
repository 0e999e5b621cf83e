"""Locals such as a `total` that starts as the int 0, and then has floats added to it in a loop.

Such a local is a word, and unboxing and boxing it would be most of each pass. So it also has a register with its
value as a float, which arithmetic reads instead.
"""

from pinfold.infer import types
from pinfold.lower.comparisons import is_exact_as_float
from pinfold.lower.context import Lowering
from pinfold.lower.values import FLOAT
from pinfold.syntax.flow import Var


def find_accumulators(code: Lowering) -> None:
    """Each assignment must be surely of a float or surely of an int, so that keeping the copy costs nothing."""
    flow, facts = code.spec.flow, code.spec.facts or {}
    steps = [(block, step) for block in flow.blocks for step in block.steps if step in facts]
    operands = (arg for block, step in steps if block.in_loop and step.kind == "binary" for arg in step.args)
    found = dict.fromkeys(arg for arg in operands if isinstance(arg, Var) and _is_int_or_float(code, arg))
    for _, step in steps if found else ():
        if step.kind == "refer_to_local":
            found.pop(step.attr, None)
        elif step.dst in found and not (facts[step].result == types.FLOAT or facts[step].result.is_int):
            del found[step.dst]
    for var in found:
        code.float_copies[code.variable(var)] = code.builder.variable(FLOAT)


def _is_int_or_float(code: Lowering, var: Var) -> bool:
    ty = code.spec.variables.get(var)
    is_own = not (var.definition or var.is_cell or var in code.spec.flow.params)
    return bool(is_own and ty and ty.ints and ty.scalars == types.FLOAT_BIT and is_exact_as_float(ty))
