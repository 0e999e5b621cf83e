"""One instance of a program: a heap, its globals, and the limits that it runs within."""

from __future__ import annotations

import ctypes
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

from pinfold.errors import Cause, LimitExceeded, ScriptError
from pinfold.host import streams
from pinfold.host.engine import NativeContext, engine
from pinfold.host.limits import Limits, Usage, format_size
from pinfold.host.platform import stack_limit
from pinfold.values.stops import Stop
from pinfold.values.word import NONE, UNIT

if TYPE_CHECKING:
    from pinfold.debug.heap import HeapReader
    from pinfold.host.program import Program

_UNLIMITED = 1 << 61

# An exception's `__str__` is script code, so it has limits too: these, whatever the call has left.
_MESSAGE_FUEL = 50_000_000
_MESSAGE_SECONDS = (0.05, 1.0)  # the call's own timeout, but within these
_MESSAGE_MEMORY = 1 << 20  # on top of the instance's limit
_NO_MESSAGE = "<exception str() failed>"


def _native_limit(limit: float | None, scale: int = 1) -> int:
    return _UNLIMITED if limit is None else int(min(limit * scale, _UNLIMITED))


class Sandbox:
    """An instance of a program. It reaches nothing but what is passed here.

    `stdin` is text, bytes or a file. `stdout` and `stderr` are files; without one, that output is counted and
    dropped. `argv` becomes `sys.argv`, and `clock` lets the `time` module work. `gc_stress` collects at
    every allocation, for testing pinfold itself.
    """

    def __init__(
        self,
        program: Program,
        *,
        limits: Limits | None = None,
        stdin: streams.Input = None,
        stdout: streams.Output = None,
        stderr: streams.Output = None,
        argv: Sequence[str] | None = None,
        clock: bool = False,
        gc_stress: bool = False,
    ) -> None:
        if not isinstance(limits, Limits | None):
            raise TypeError(f"limits must be a pinfold.Limits, not {type(limits).__name__}")
        if isinstance(argv, str):
            raise TypeError("argv must be a sequence of strings, not one string")
        self.program = program
        self.limits = limits or Limits()
        self.usage = Usage()
        self._busy = threading.Lock()
        reader = streams.Reader(stdin)
        # The context holds only the addresses of these, so they must live as long as it does.
        self._host_objects = {
            "read_input": reader,
            "write_output": streams.writer(stdout, "stdout"),
            "write_error": streams.error_writer(stderr),
            "arguments": [program.name] if argv is None else [str(argument) for argument in argv],
        }
        context = self._context = NativeContext(engine())
        self._free = weakref.finalize(self, context.call, "close_instance")
        self._free.atexit = False  # A daemon thread may still be running in it.
        if not context.call("open_instance"):
            raise MemoryError
        for field, value in self._host_objects.items():
            context[field] = id(value)
        context["line_buffered"] = streams.is_terminal(stdout)
        context["input_was_text"] = reader.is_text
        context["has_clock"] = bool(clock)
        context["stressed"] = bool(gc_stress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the instance's memory. Closing it again does nothing."""
        with self._exclusively():
            self._free()

    def cancel(self) -> None:
        """Stop the call that is running, from any thread. With none running, this does nothing."""
        self._context["cancelled"] = True

    def run(self, *, keep_value: bool = True) -> Any:
        """Run the module body, unless it has already run. Returns a copy of its last expression's value."""
        with self._exclusively():
            if not self._free.alive:
                raise RuntimeError("the sandbox is closed")
            return self._call(self.program.body_address, keep_value)

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("the sandbox is running a call")
        try:
            yield
        finally:
            self._busy.release()

    def _call(self, function: int, keep_value: bool) -> Any:
        context, limits = self._context, self.limits
        context["cancelled"] = False
        context["stack_limit"] = stack_limit() + self.program.unit.largest_frame
        context["memory_limit"] = _native_limit(limits.memory)
        context["output_left"] = _native_limit(limits.output)
        context["peak_committed"] = context["committed"]
        fuel = _native_limit(limits.fuel)
        copies: list[Any] = []
        started = time.perf_counter()
        try:
            result = context.call("run", function, fuel, _native_limit(limits.timeout, 10**9))
            succeeded = result != UNIT
            if succeeded and keep_value and result != NONE:
                succeeded = self._copy_result(result, copies.append)
        except KeyboardInterrupt:
            context.call("flush_output")
            raise
        finally:
            self.usage = Usage(fuel - context["fuel_reserve"], context["peak_committed"], time.perf_counter() - started)
        if not succeeded:
            raise self._failure()
        return copies[0] if copies else None

    def _copy_result(self, word: int, receive: Callable[[Any], None]) -> bool:
        stand_in = self._reader().value
        try:
            return bool(self._context.call("copy_result", word, id(receive), id(stand_in)))
        except (TypeError, RecursionError) as error:  # The host's dict could not take one of the script's keys.
            raise ScriptError(type(error).__name__, f"the result cannot be copied: {error}") from None

    def _reader(self) -> HeapReader:
        from pinfold.debug.heap import HeapReader

        return HeapReader(self._context)

    def _failure(self) -> ScriptError:
        from pinfold.debug.exceptions import exception_chain, exit_code, is_exit
        from pinfold.debug.frames import recorded_frames

        # All that is read from the heap is read first, since `__str__` may change it.
        context, heap = self._context, self._reader()
        stop, exception = context["stop"], context["error"]
        frames, omitted = recorded_frames(heap, self.program), context["frames_dropped"]
        error: ScriptError
        if stop and stop != Stop.REFUSED:
            error = LimitExceeded(Stop(stop).name.lower(), _stop_message(Stop(stop), self.limits))
        else:
            chain = exception_chain(heap, exception)
            exits = is_exit(heap, exception)
            code = exit_code(heap, exception) if exits else None
            message, *earlier = self._messages([link.word for link in chain])
            error = ScriptError(chain[0].type_name, message)
            error.is_exit, error.exit_code = exits, code
            error.causes = tuple(
                Cause(link.type_name, text, link.is_direct) for link, text in zip(chain[1:], earlier, strict=True)
            )
        error.frames, error.frames_omitted, error.usage = frames, omitted, self.usage
        return error

    def _messages(self, exceptions: list[int]) -> list[str]:
        shortest, longest = _MESSAGE_SECONDS
        seconds = longest if self.limits.timeout is None else min(max(self.limits.timeout, shortest), longest)
        words = (ctypes.c_uint64 * len(exceptions))(*exceptions)
        texts: list[str | None] = []
        receive = texts.append
        self._context["memory_limit"] += _MESSAGE_MEMORY
        self._context.call(
            "describe_errors", ctypes.addressof(words), len(words), id(receive), _MESSAGE_FUEL, int(seconds * 1e9)
        )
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
        case _:
            return "the script was cancelled"
