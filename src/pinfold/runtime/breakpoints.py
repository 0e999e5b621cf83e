"""`breakpoint()`, which does nothing unless the host has a debugger waiting."""

from pinfold.dialect.vocabulary import bits, builtin, caller_frame, context, new
from pinfold.runtime import cpython, gil, limits, output
from pinfold.runtime.layouts import Cell, Keywords, Rest
from pinfold.runtime.marshal_atoms import call_host, release


@builtin("builtins.breakpoint", "ignore(args); ignore(keywords)")
def pause(args: Rest, keywords: Keywords) -> None:
    """Pass the host the address of the innermost frame. The time that it takes is not the script's."""
    state = context()
    debugger = state.on_breakpoint
    if debugger:
        new(Cell)  # Callers link their frames, and name their sites, only for a function that may collect.
        output.flush()
        limits.start_clock()
        started = limits.now()
        gil.hold()
        release(call_host(debugger, cpython.PyLong_FromLongLong(bits(caller_frame()))))
        state.time_allowed += limits.now() - started
