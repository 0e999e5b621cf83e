"""The host's error for a call that has ended with an exception or a stop."""

import ctypes
from typing import Any

from pinfold.debug.exceptions import exception_chain, exit_code, is_exit, notes_of
from pinfold.debug.frames import FrameReader
from pinfold.debug.heap import HeapReader
from pinfold.errors import Cause, LimitExceeded, ScriptError
from pinfold.host.engine import NativeContext
from pinfold.host.limits import Limits, Usage, format_size
from pinfold.host.structs import read_words
from pinfold.values.instances import KEPT_HOST_ERRORS
from pinfold.values.stops import Stop
lazy from pinfold.host.program import Program

# An exception's `__str__` is script code, so it has limits too: these, whatever the call has left.
_MESSAGE_FUEL = 50_000_000
_MESSAGE_SECONDS = (0.025, 1.0)  # what is left of the call's timeout, but within these
_MESSAGE_MEMORY = 1 << 20  # on top of the instance's limit
_NO_MESSAGE = "<exception str() failed>"


def failure(
    context: NativeContext, program: Program, limits: Limits, usage: Usage, is_thorough: bool = False
) -> ScriptError:
    # All that is read from the heap is read first, since `__str__` may change it.
    heap = HeapReader(context, is_thorough)
    stop, exception, omitted = context["stop"], context["error"], context["frames_dropped"]
    if stop in (Stop.TIMEOUT, Stop.CANCELLED) and not is_thorough:
        heap.hurry()
    is_limit = stop and stop != Stop.REFUSED
    chain = [] if is_limit else exception_chain(heap, exception)
    words = [link.word for link in chain] or [exception]
    exits = not is_limit and is_exit(heap, exception)
    code, notes = exit_code(heap, exception) if exits else None, () if is_limit else notes_of(heap, exception)
    reader = FrameReader(heap, program)
    frames, *earlier_frames = reader.tracebacks(words)
    globals_ = reader.globals()
    error: ScriptError
    if is_limit:
        error = LimitExceeded(Stop(stop).name.lower(), _stop_message(Stop(stop), limits))
    else:
        cause = _host_cause(context, words)
        message, *earlier = _messages(context, words, limits, usage)
        error = ScriptError(chain[0].type_name, message)
        error.is_exit, error.exit_code, error.notes = exits, code, notes
        error.causes = tuple(
            Cause(link.type_name, text, link.is_direct, reached)
            for link, text, reached in zip(chain[1:], earlier, earlier_frames, strict=True)
        )
        if cause is not None:
            error.__cause__ = cause
    error.frames, error.frames_omitted, error.usage = frames, omitted, usage
    error.source, error.globals = program.source, globals_
    return error


def _host_cause(context: NativeContext, exceptions: list[int]) -> BaseException | None:
    """The original of the first of these exceptions that came from the host."""
    count = min(context["host_error_count"], KEPT_HOST_ERRORS)
    words = read_words(context.address_of("host_errors"), count)
    originals: Any = (ctypes.py_object * count).from_address(context.address_of("host_causes"))
    return next((originals[words.index(word)] for word in exceptions if word in words), None)


def _messages(context: NativeContext, exceptions: list[int], limits: Limits, usage: Usage) -> list[str]:
    shortest, longest = _MESSAGE_SECONDS
    seconds = longest if limits.timeout is None else min(max(limits.timeout - usage.seconds, shortest), longest)
    words = (ctypes.c_uint64 * len(exceptions))(*exceptions)
    texts: list[str | None] = []
    receive = texts.append
    context["memory_limit"] += _MESSAGE_MEMORY
    try:
        context.call(
            "describe_errors", ctypes.addressof(words), len(words), id(receive), _MESSAGE_FUEL, int(seconds * 1e9)
        )
    finally:
        context["memory_limit"] -= _MESSAGE_MEMORY
    texts += [None] * (len(exceptions) - len(texts))
    return [_NO_MESSAGE if text is None else text for text in texts]


def _stop_message(stop: Stop, limits: Limits) -> str:
    match stop:
        case Stop.TIMEOUT:
            return f"the script ran past its timeout of {limits.timeout:g} s"
        case Stop.MEMORY if limits.memory is not None:
            return f"the script needed more than its memory limit of {format_size(limits.memory)}"
        case Stop.MEMORY:
            return "the script needed more memory than the machine could give"
        case Stop.FUEL:
            return f"the script used all of its {limits.fuel:,} units of fuel"
        case Stop.OUTPUT:
            return f"the script wrote more than its output limit of {format_size(limits.output or 0)}"
        case Stop.STACK:
            return "the script's calls went deeper than the thread's stack allows"
        case Stop.HOST_CALLS:
            return "the script called a host function more often than its max_calls allows"
        case _:
            return "the script was cancelled"
