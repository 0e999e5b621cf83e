"""`text += more` in a loop, which must not copy the whole string each time.

Each local that grows this way has a flag, which says that its value came from the last such step and that
nothing else can have kept it. The runtime may then extend the string where it is. The flags follow from the
syntax and the values alone, so fuel is the same with and without inference.
"""

from pinfold.infer.types import ANY, Ty
from pinfold.ir.builder import zero
from pinfold.ir.ops import Const
from pinfold.lower.context import Lowering, rule
from pinfold.lower.operators import special
from pinfold.lower.values import BOOL, POINTER, WORD, Val, Virtual
from pinfold.syntax.flow import Literal, Native, Step, Var

_READING_METHODS = ("startswith", "endswith", "count", "find", "rfind")


def find_appends(code: Lowering) -> None:
    """A local that a step names in its `attr` can be read from elsewhere, so it is left alone."""
    steps = [(step, block.in_loop) for block in code.spec.flow.blocks for step in block.steps]
    shared = {s.attr for s, _ in steps if isinstance(s.attr, Var) and s.kind not in ("check_bound", "unbind")}
    for (step, in_loop), (store, _) in zip(steps, steps[1:], strict=False):
        var = store.dst
        if not (in_loop and step.kind == "binary" and step.attr[0] == "add" and store.kind == "copy"):
            continue
        if var is None or var is not step.args[0] or var in shared or code.only_use(step.dst) is not store:
            continue
        fact, more = code.fact_of(step), step.args[1]
        if more is var or (isinstance(more, Literal) and not isinstance(more.value, str)):
            continue
        if all(map(_may_be_text, fact.args if fact else (ANY,))):
            code.appends.update((step, store))
            if var not in code.unshared:
                code.unshared[var] = code.builder.variable(BOOL)
                code.builder.assign(code.unshared[var], zero(BOOL))


def _may_be_text(ty: Ty) -> bool:
    return ty.is_any or "str" in ty.class_names()


@rule("append")
def _append(code: Lowering, step: Step) -> Val:
    assert isinstance(step.args[0], Var)
    (left, right), flag = code.args(), code.unshared[step.args[0]]
    was_unshared = code.builder.snapshot(flag)
    _clear(code, step.args[0])  # A method of the other operand might keep the string and then raise.
    if left.ty.class_name == right.ty.class_name == "str":
        result, is_text = code.apply("appending.append", left, right, was_unshared), code.literal(True)
    else:
        is_text = code.apply("appending.are_strings", left, right)
        builder = code.builder
        other = builder.fork(is_text.value)
        result = code.merge(
            [
                (builder.block, lambda: code.apply("appending.append", left, right, was_unshared)),
                (other, lambda: code.apply("operators.binary", special("add"), Const(BOOL, step.attr[1]), left, right)),
            ]
        )
    code.builder.assign(flag, is_text.value)
    return result


def _takes_part(step: Step) -> bool:
    return step.kind == "get_item" or (step.kind == "call" and step.args[0] == Native("_native.get_slice"))


def _only_reads(step: Step, index: int) -> bool:
    """Whether a step keeps nothing of this argument, if it is a string, unless by giving it as the result."""
    if step.kind == "call":
        return index == 1 and (_takes_part(step) or step.args[0] == Native("builtins.len"))
    if step.kind in ("test", "compare"):
        return isinstance(step.args[1 - index], Literal)
    if step.kind == "call_method":
        lookup = step.args[0].definition if isinstance(step.args[0], Var) else None
        return index == 1 and lookup is not None and _only_reads(lookup, 0)
    if step.kind == "load_method":
        return step.attr in _READING_METHODS
    return index == 0 and step.kind in ("branch", "not", "contains", "get_item")


def note_uses(code: Lowering, step: Step) -> None:
    """Before a step, clear the flag of each local that it may keep or assign."""
    if step not in code.appends:
        kept = [arg for index, arg in enumerate(step.args) if arg in code.unshared and not _only_reads(step, index)]
        _clear(code, *kept, step.dst)
    elif step.kind == "binary":
        _clear(code, step.args[1])


def _clear(code: Lowering, *operands: object) -> None:
    for operand in operands:
        if isinstance(operand, Var) and operand in code.unshared:
            code.builder.assign(code.unshared[operand], zero(BOOL))


def note_result(code: Lowering, step: Step, result: Val | Virtual | None) -> None:
    """A slice that takes in the whole of a string is that same string."""
    source = step.args[step.kind == "call"] if _takes_part(step) else None
    if isinstance(source, Var) and source in code.unshared:
        assert isinstance(result, Val)
        if result.kind in (WORD, POINTER):
            builder, flag = code.builder, code.unshared[source]
            differs = builder.primitive("ne", code.word(result), code.word(code.arg(step.kind == "call")))
            builder.assign(flag, builder.primitive("both", flag, differs))
