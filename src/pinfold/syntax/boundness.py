"""Which reads of a local may find it unbound."""

from pinfold.syntax.flow import FlowBlock, FunctionFlow, Var


def drop_needless_checks(function: FunctionFlow) -> None:
    """Remove each `check_bound` that cannot fail, and mark the locals whose checks remain."""
    bits: dict[Var | None, int] = {var: 1 << index for index, var in enumerate(function.locals)}
    bound_at = {function.blocks[0]: sum(bits.get(param, 0) for param in function.params)}

    def reach(block: FlowBlock, bound: int) -> bool:
        before = bound_at.get(block)
        bound_at[block] = bound if before is None else bound & before
        return bound_at[block] != before

    changed = True
    while changed:
        changed = False
        for block in function.blocks:
            bound = always = bound_at[block]
            for step in block.steps:
                if step.kind == "unbind":
                    bound &= ~bits[step.attr]
                    always &= bound
                else:
                    bound |= bits.get(step.attr if step.kind == "check_bound" else step.dst, 0)
            for target in block.steps[-1].targets:
                changed |= reach(target, bound)
            if block.handler:
                changed |= reach(block.handler, always)

    for block in function.blocks:
        bound, steps = bound_at[block], block.steps
        block.steps = []
        for step in steps:
            if step.kind == "unbind":
                bound &= ~bits[step.attr]
            elif step.kind in ("peek", "glimpse"):
                step.attr.maybe_unbound = True
            elif step.kind == "check_bound":
                if bound & bits[step.attr]:
                    continue
                step.attr.maybe_unbound = True
                bound |= bits[step.attr]
            block.steps.append(step)
            bound |= bits.get(step.dst, 0)
