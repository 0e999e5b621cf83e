"""The host's GIL. A script starts with it, and lets it go once a whole slice has passed without needing it."""

from typing import cast

from pinfold.dialect.vocabulary import U8, Ptr, bits, cold, context, inline
from pinfold.runtime import cpython, opaque
from pinfold.runtime.limits import stop
from pinfold.values.stops import Stop

# Taking the GIL back from a busy thread costs 5 ms, so signals are polled only this often.
SIGNAL_NANOSECONDS = 100_000_000

# A script that keeps needing the GIL still gives other threads a turn this often.
TURN_NANOSECONDS = 10_000_000


@inline
def hold() -> None:
    context().used_gil = True
    if bits(context().thread_state):
        _take_back()


@cold
def _take_back() -> None:
    cpython.PyEval_RestoreThread(context().thread_state)
    context().thread_state = cast(Ptr[U8], 0)


def let_go() -> None:
    state = context()
    if not bits(state.thread_state):
        state.thread_state = cpython.PyEval_SaveThread()


def between_slices(time: int) -> None:
    state = context()
    opaque.release_dropped()
    if time - state.signals_checked > SIGNAL_NANOSECONDS:
        state.signals_checked = time
        hold()
        if cpython.PyErr_CheckSignals():
            stop(Stop.HOST_ERROR)
    elif not state.used_gil or time - state.gil_offered > TURN_NANOSECONDS:
        state.gil_offered = time
        let_go()
    state.used_gil = False
