"""The start and the end of each call from the host: fresh limits, and what was used of them.

Reading the clock costs as much as a brief call does. So a call starts with a small slice of fuel, and its clock
starts when that runs out, or earlier if it does anything that fuel does not measure. The host asks for the
next `timed_calls` to be timed from their very start.
"""

from pinfold.dialect.vocabulary import bits, context, inline, stack_pointer, unlikely
from pinfold.runtime import gil, host_errors, limits, loans, opaque
from pinfold.values.instances import Status
from pinfold.values.word import NONE, UNIT

UNTIMED_FUEL = 1000


@inline
def set_limits(fuel: int, nanoseconds: int) -> None:
    state = context()
    state.fuel, state.fuel_reserve = 0, fuel
    state.started, state.time_allowed = 0, nanoseconds
    state.used_gil = True
    state.depth = 0
    state.error, state.handled, state.being_printed = UNIT, NONE, None
    state.stop = state.trace_length = state.frames_dropped = 0


@inline
def begin_call(thread_stack_limit: int) -> None:
    state = context()
    state.status, state.cancelled = Status.BUSY, False
    state.call_number += 1
    state.arena_used = 0
    state.stack_start = bits(stack_pointer())
    state.stack_limit = max(thread_stack_limit + state.largest_frame, state.stack_start - state.most_stack)
    state.output_left = state.output_per_call
    state.peak_committed = state.committed
    set_limits(state.fuel_per_call, state.time_per_call)
    if unlikely(state.timed_calls > 0):
        state.timed_calls -= 1
        limits.start_clock()
    else:
        state.fuel = min(UNTIMED_FUEL, state.fuel_per_call)
        state.fuel_reserve -= state.fuel


@inline
def note_usage() -> None:
    state = context()
    state.fuel_used = state.fuel_per_call - state.fuel_reserve - state.fuel
    state.time_used = limits.now() - state.started if unlikely(state.started != 0) else 0
    state.memory_used = state.peak_committed


@inline
def end_call() -> None:
    """Let go of what the call was lent, once any error has been described to the host."""
    state = context()
    gil.hold()
    if unlikely(state.host_error_count != 0):
        host_errors.forget()
    loans.end_all()
    opaque.release_dropped()
    state.status = Status.IDLE
