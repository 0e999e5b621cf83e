"""Fuel, time and depth.

Fuel is handed out in slices, and the end of each looks at the clock, at cancellation and at Ctrl-C. Work that is
paid for all at once, or not at all, looks at the first two as it goes: see `paced` in the dialect's vocabulary.
"""

from time import CLOCK_MONOTONIC, CLOCK_THREAD_CPUTIME_ID
from typing import NoReturn

from pinfold.dialect.vocabulary import (
    bits,
    builtin,
    builtin_class,
    cold,
    context,
    inline,
    isolated,
    scratch,
    stack_pointer,
    unlikely,
)
from pinfold.runtime import gil, libc
from pinfold.runtime.exceptions import new_exception
from pinfold.runtime.layouts import Str
from pinfold.values.clocks import COARSE_CLOCK
from pinfold.values.stops import Stop

SLICE = 100_000
ENDLESS_FUEL = 1 << 61
DEFAULT_RECURSION_LIMIT = 1000

# Copying, filling or scanning plain memory costs one unit of fuel for this many elements.
BULK_SHIFT = 3
PART = 1 << 15

# For work shorter than this, it is enough that the end of the slice looks at the clock.
BRIEF_NANOSECONDS = 100_000


def stop(reason: int) -> NoReturn:
    context().stop = reason
    raise


@builtin("_native.refuse")
def refuse(feature: Str, /) -> NoReturn:
    """End the script, uncatchably, where going on would not give CPython's result."""
    context().error = new_exception(builtin_class("NotImplementedError"), feature)
    stop(Stop.REFUSED)


@inline
def read_clock(clock: int) -> int:
    """In nanoseconds."""
    parts = scratch(int, 2)
    libc.clock_gettime(clock, parts)
    return parts[0] * 1_000_000_000 + parts[1]


def now() -> int:
    return read_clock(CLOCK_MONOTONIC)


@inline
def start_clock() -> None:
    """Call this before work that may take time which no fuel stands for. See `call_limits.py`."""
    state = context()
    if state.started == 0:
        state.started = state.signals_checked = state.gil_offered = now()


def time_left() -> int:
    start_clock()
    return context().time_allowed - (now() - context().started)


def is_late() -> bool:
    """Whether the call has been cancelled or has no time left."""
    _note_gap()
    return context().cancelled or time_left() <= 0


@cold
@isolated
def check_clock() -> None:
    if is_late():
        _stop_late()


def _stop_late() -> NoReturn:
    stop(Stop.CANCELLED if context().cancelled else Stop.TIMEOUT)


@inline
def claim_time(nanoseconds: int) -> None:
    """Stop now if there is no time for work of the host's, which cannot be interrupted."""
    if unlikely(nanoseconds > BRIEF_NANOSECONDS):
        _claim_much_time(nanoseconds)


@cold
def _claim_much_time(nanoseconds: int) -> None:
    state = context()
    if is_late() or nanoseconds > time_left():
        _stop_late()
    state.gap_started += nanoseconds if state.gap_started else 0


@inline
def _note_gap() -> None:
    state = context()
    if unlikely(state.gap_started != 0):
        time = read_clock(CLOCK_THREAD_CPUTIME_ID)
        state.longest_gap, state.gap_started = max(state.longest_gap, time - state.gap_started), time


@inline
def check_after_host() -> None:
    """Stop at once if a host function has run past the timeout, or has been cancelled."""
    state = context()
    if unlikely(state.cancelled):
        stop(Stop.CANCELLED)
    time = read_clock(COARSE_CLOCK)
    if unlikely(time - state.started > state.time_allowed):
        stop(Stop.TIMEOUT)
    if unlikely(time - state.gil_offered > gil.TURN_NANOSECONDS):
        end_slice()


@inline
def charge(cost: int) -> None:
    state = context()
    left = state.fuel - cost
    state.fuel = left
    if unlikely(left < 0):
        state.fuel = 0
        state.fuel = _next_slice(left)


@inline
def spend(cost: int) -> None:
    """A charge that cannot fail. The next one that can will settle it."""
    context().fuel -= cost


@inline
def charge_bulk(elements: int) -> None:
    charge(elements >> BULK_SHIFT)


@inline
def charge_in_parts(done: int, total: int, shift: int) -> None:
    """Call this at each pass of a long loop. In all it charges `total >> shift`, so the clock is read on the way."""
    if unlikely(done & PART - 1 == 0):
        charge(min(total - done, PART) >> shift)


@inline
def pace(passes: int) -> None:
    """For a long `while` loop, what `paced` is for a `for` loop. `passes` changes by one at each."""
    if unlikely(passes & PART - 1 == PART - 1):
        check_clock()


def end_slice() -> None:
    """Make the next charge look at the clock."""
    state = context()
    state.fuel_reserve += state.fuel
    state.fuel = 0


def suspend_fuel() -> int:
    """Charge nothing until `resume_fuel` is given what this gives. The timeout still applies."""
    end_slice()
    fuel, context().fuel_reserve = context().fuel_reserve, ENDLESS_FUEL
    return fuel


def resume_fuel(fuel: int) -> None:
    context().fuel, context().fuel_reserve = 0, fuel


@inline
def note_free_work(elements: int) -> None:
    """Keep the timeout prompt after a scan that costs no fuel, such as passing over deleted entries."""
    if unlikely(elements > 256):
        check_clock()


@cold
@isolated
def _next_slice(overdraft: int) -> int:
    """The counter goes in and out by value, so that a loop can keep it in a register."""
    state = context()
    state.fuel_reserve += overdraft
    if state.fuel_reserve < 0:
        state.fuel_reserve = 0
        stop(Stop.FUEL)
    check_clock()
    gil.between_slices(now())
    fuel = min(SLICE, state.fuel_reserve)
    state.fuel_reserve -= fuel
    return fuel


@inline
def enter() -> int:
    """Go one level deeper, and give the depth that was left. The runtime does so too, to recurse on a script's data."""
    state = context()
    depth = state.depth
    if unlikely((depth >= state.recursion_limit) | (bits(stack_pointer()) < state.stack_limit)):
        _too_deep()
    state.depth = depth + 1
    return depth


@inline
def check_stack() -> None:
    """For a step that does not count as a level, but may lead back to itself."""
    if unlikely(bits(stack_pointer()) < context().stack_limit):
        stop(Stop.STACK)


@inline
def pace_descent(depth: int) -> None:
    """Keep the timeout prompt on the way down a chain whose links cost no fuel."""
    if unlikely(depth & 127 == 127):
        check_clock()


@inline
def leave() -> None:
    context().depth -= 1


@inline
def return_to(depth: int) -> None:
    """Unlike `leave`, this does not have to wait for the callee's own changes to the count."""
    context().depth = depth


@inline
def enter_leaf() -> None:
    """Enter a function that calls no other: nothing can see the depth, and the stack has a margin for it."""
    if unlikely(context().depth >= context().recursion_limit):
        _too_deep()


def _too_deep() -> NoReturn:
    if context().depth >= context().recursion_limit:
        raise RecursionError("maximum recursion depth exceeded")
    stop(Stop.STACK)


@builtin("sys.getrecursionlimit")
def recursion_limit() -> int:
    return context().recursion_limit


@builtin("sys.setrecursionlimit")
def set_recursion_limit(limit: int, /) -> None:
    state = context()
    if limit < 1:
        raise ValueError("recursion limit must be greater or equal than 1")
    if limit > 0x7FFF_FFFF:
        raise OverflowError("Python int too large to convert to C int")
    state.recursion_limit = limit
