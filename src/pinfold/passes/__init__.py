"""The duties that every function has, each added by one pass so that no lowering rule can forget it."""

from pinfold.ir.interface import Interface
from pinfold.ir.ops import Function
from pinfold.ir.verifier import verify
from pinfold.passes.budget import Budget
from pinfold.passes.debug_slots import store_debug_slots
from pinfold.passes.errors import route_errors
from pinfold.passes.frames import FrameLayout
from pinfold.passes.generators import split_generator
from pinfold.passes.limits import charge_fuel, count_depth
from pinfold.passes.roots import publish_roots


def run_passes(
    function: Function, runtime: Interface, verifying: bool = False, budget: Budget | None = None
) -> list[Function]:
    """Make a lowered function ready for code generation. A generator becomes two functions."""

    def check(errors_routed: bool = True, frames_passed: bool = False) -> None:
        if verifying:
            verify(function, errors_routed, frames_passed)

    function.order_blocks(through_handlers=True)
    check(errors_routed=False)
    frame = FrameLayout(function)
    if function.script:
        charge_fuel(function, runtime)
        check(errors_routed=False)
    route_errors(function, frame, runtime)
    check()
    if function.script:
        count_depth(function, runtime)
        check()
        store_debug_slots(function, frame)
        check()
    suspensions = publish_roots(function, frame, budget)
    check(frames_passed=True)
    if not frame.in_generator:
        return [function]
    starter, function = split_generator(function, frame, suspensions, runtime)
    check(frames_passed=True)
    return [function, *run_passes(starter, runtime, verifying)]
