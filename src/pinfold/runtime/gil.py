"""The host's GIL. A script starts with it, and lets it go once a whole slice has passed without needing it."""

from typing import cast

from pinfold.dialect.vocabulary import U8, Ptr, bits, context, text
from pinfold.runtime import cpython, opaque
from pinfold.runtime.host_errors import ask_owner
from pinfold.runtime.limits import stop
from pinfold.runtime.marshal_atoms import checked, release
from pinfold.values.stops import Stop

# Taking the GIL back from a busy thread costs 5 ms, so signals are polled only this often.
SIGNAL_NANOSECONDS = 100_000_000

# A script that keeps needing the GIL still gives other threads a turn this often.
TURN_NANOSECONDS = 10_000_000

LEAST_WORTH_TRIMMING = 1 << 20  # bytes


def hold() -> None:
    state = context()
    state.used_gil = True
    if bits(state.thread_state):
        cpython.PyEval_RestoreThread(state.thread_state)
        state.thread_state = cast(Ptr[U8], 0)


def let_go() -> None:
    state = context()
    if not bits(state.thread_state):
        state.thread_state = cpython.PyEval_SaveThread()


def between_slices(time: int) -> None:
    state = context()
    opaque.release_dropped()
    if state.freed > max(state.memory_limit >> 3, LEAST_WORTH_TRIMMING):
        state.freed = 0
        hold()
        release(checked(ask_owner(text("_trim_memory\0"), None)))
    if time - state.signals_checked > SIGNAL_NANOSECONDS:
        state.signals_checked = time
        hold()
        if cpython.PyErr_CheckSignals():
            stop(Stop.HOST_ERROR)
    elif not state.used_gil or time - state.gil_offered > TURN_NANOSECONDS:
        state.gil_offered = time
        let_go()
    state.used_gil = False
