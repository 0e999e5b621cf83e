"""The `time` module. A script has a clock only if the host grants one."""

from time import CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_REALTIME
from typing import cast

from pinfold.dialect.vocabulary import Ptr, builtin, context, scratch, text
from pinfold.runtime import gil, libc, output
from pinfold.runtime.limits import charge, end_slice, read_clock, refuse, start_clock

# A sleep is cut into naps, so that the limits and Ctrl-C are checked between them.
NAP = 10_000_000
LONGEST_SLEEP = 9.2e9  # in seconds: its nanoseconds fit a word


def _require_clock() -> None:
    if not context().has_clock:
        refuse(text("this script has no clock; the host can grant one with clock=True"))


def _read(clock: int) -> int:
    _require_clock()
    return read_clock(clock)


@builtin("time.time_ns")
def wall_nanoseconds() -> int:
    return _read(CLOCK_REALTIME)


@builtin("time.monotonic_ns")
@builtin("time.perf_counter_ns")
def steady_nanoseconds() -> int:
    return _read(CLOCK_MONOTONIC)


@builtin("time.process_time_ns")
def processor_nanoseconds() -> int:
    return _read(CLOCK_PROCESS_CPUTIME_ID)


@builtin("time.time")
def wall_seconds() -> float:
    return float(wall_nanoseconds()) / 1e9


@builtin("time.monotonic")
@builtin("time.perf_counter")
def steady_seconds() -> float:
    return float(steady_nanoseconds()) / 1e9


@builtin("time.process_time")
def processor_seconds() -> float:
    return float(processor_nanoseconds()) / 1e9


@builtin("time.sleep")
def sleep(seconds: float, /) -> None:
    """Sleeping counts against the timeout."""
    _require_clock()
    if seconds != seconds:
        raise ValueError("Invalid value NaN (not a number)")
    if seconds < 0.0:
        raise ValueError("sleep length must be non-negative")
    if seconds > LONGEST_SLEEP:
        raise OverflowError("timestamp too large to convert to C _PyTime_t")
    start_clock()
    output.flush()
    nap = scratch(int, 2)
    remaining = int(seconds * 1e9)
    while remaining > 0:
        nap[0], nap[1] = 0, min(remaining, NAP)
        remaining -= NAP
        gil.let_go()
        libc.nanosleep(nap, cast(Ptr[int], 0))
        end_slice()
        charge(1)
