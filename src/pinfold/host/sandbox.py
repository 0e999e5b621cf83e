"""One instance of a program: a heap, its globals, and the limits that it runs within."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NoReturn, Self

from pinfold.errors import Frame, LimitExceeded, ScriptError, StaleError
from pinfold.host import handles, streams
from pinfold.host.buffers import Writable
from pinfold.host.engine import NativeContext, engine
from pinfold.host.functions import outline_exception
from pinfold.host.limits import Limits, Usage
from pinfold.host.platform import STACK_KEY, stack_limit
from pinfold.values.instances import Status
from pinfold.values.memory import LEAST_STACK, STACK_SHARE
from pinfold.values.word import NONE, UNIT
lazy from pinfold.debug.frames import FrameReader
lazy from pinfold.debug.heap import HeapReader
lazy from pinfold.host import bounded, routines
lazy from pinfold.host.failures import failure
lazy from pinfold.host.program import Program
lazy from pinfold.host.references import Ref
lazy from pinfold.isolation.sandbox import IsolatedSandbox

type Isolation = Literal["inline", "process"]
type Pause = Callable[[tuple[Frame, ...], dict[str, Any]], None]  # takes the frames and the globals

_UNLIMITED = 1 << 61

# So many calls are timed from their very start, in a new instance and after each look at `usage`.
_TIMED_CALLS = 1000
_BRIEF_TIMEOUT = 0.001  # Below this, all are.

REFUSALS = {Status.BUSY: "the sandbox is running a call", Status.CLOSED: "the sandbox is closed"}


def _native_limit(limit: float | None, scale: int = 1) -> int:
    return _UNLIMITED if limit is None else int(min(limit * scale, _UNLIMITED))


class _StandIns:
    """Describes the parts of a result that cannot be copied. Those of one call share a reader's allowance."""

    def __init__(self, context: NativeContext) -> None:
        self._context = context
        self._readers: dict[int, HeapReader] = {}

    def __call__(self, word: int) -> Any:

        number = self._context["call_number"]
        if number not in self._readers:
            self._readers = {number: HeapReader(self._context)}
        return self._readers[number].value(word)


class Sandbox:
    """An instance of a program. It reaches nothing but what is passed here.

    `stdin` is text, bytes or a file. `stdout` and `stderr` are files; without one, that output is counted and
    dropped. `argv` becomes `sys.argv`, and `clock` lets the `time` module work. `gc_stress` collects at
    every allocation, for testing pinfold itself. With `isolation="process"`, it runs in a worker process.
    """

    def __new__(cls, program: Program, *, isolation: Isolation = "inline", **options: Any) -> Sandbox:
        if isolation not in ("inline", "process"):
            raise ValueError(f"isolation must be 'inline' or 'process', not {isolation!r}")
        return super().__new__(IsolatedSandbox if isolation == "process" else cls)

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
        isolation: Isolation = "inline",
    ) -> None:
        if not isinstance(limits, Limits | None):
            raise TypeError(f"limits must be a pinfold.Limits, not {type(limits).__name__}")
        if isinstance(argv, str):
            raise TypeError("argv must be a sequence of strings, not one string")
        self.program = program
        self._limits = limits or Limits()
        self._has_run = self._is_ready = self._is_debugged = self._is_closed = False
        if program.routines:
            routines.check_limits(program, self._limits)
        arguments = [program.name] if argv is None else [str(argument) for argument in argv]
        self._open(stdin, stdout, stderr, arguments, bool(clock), bool(gc_stress))

    def _open(
        self,
        stdin: streams.Input,
        stdout: streams.Output,
        stderr: streams.Output,
        argv: list[str],
        clock: bool,
        gc_stress: bool,
    ) -> None:
        program, limits = self.program, self.limits
        self._swapped_code: list[object] = []
        context = self._context = NativeContext(engine())
        context["routines"] = program.routines_address
        reader = streams.Reader(stdin)
        # The context holds only the addresses of these, so they must live as long as it does.
        self._host_objects = {
            "read_input": reader,
            "write_output": streams.writer(stdout, "stdout"),
            "write_error": streams.error_writer(stderr),
            "arguments": argv,
            "provided": program.provisions,
            "stand_in": _StandIns(context),
            "generator_type": handles.generator_type(),
            "writable_type": Writable,
        }
        self._free = weakref.finalize(self, context.call, "close_instance")
        self._free.atexit = False  # A daemon thread may still be running in it.
        if not context.call("open_instance"):
            raise MemoryError
        for field, value in self._host_objects.items():
            context[field] = id(value)
        context["line_buffered"] = streams.is_terminal(stdout)
        context["input_was_text"] = reader.is_text
        context["has_clock"] = clock
        context["stressed"] = gc_stress
        context["owner"] = id(self)
        context["stack_key"], context["largest_frame"] = STACK_KEY.value, program.unit.largest_frame
        context["memory_limit"] = _native_limit(limits.memory)
        context["most_stack"] = max(context["memory_limit"] // 64 * STACK_SHARE, LEAST_STACK)
        context["output_per_call"] = _native_limit(limits.output)
        context["fuel_per_call"] = _native_limit(limits.fuel)
        context["time_per_call"] = _native_limit(limits.timeout, 10**9)
        self._time_next_calls()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def limits(self) -> Limits:
        return self._limits

    @property
    def usage(self) -> Usage:
        """What the last call used.

        The clock costs as much as a brief call. So when a thousand calls have passed with no look at this, a call
        that needs under 1,000 units of fuel is no longer timed, and its `seconds` is zero.
        """
        self._time_next_calls()
        context = self._context
        return Usage(context["fuel_used"], context["memory_used"], context["time_used"] / 1e9, context["arena_used"])

    def _time_next_calls(self) -> None:
        is_brief = self.limits.timeout is not None and self.limits.timeout < _BRIEF_TIMEOUT
        self._context["timed_calls"] = _UNLIMITED if is_brief else _TIMED_CALLS

    def close(self) -> None:
        """Free the instance's memory. Closing it again does nothing."""
        if self._context.call("claim") == Status.BUSY:
            raise RuntimeError(REFUSALS[Status.BUSY])
        self._is_closed = True
        self._free()

    def cancel(self) -> None:
        """Stop the call that is running, from any thread. With none running, this does nothing."""
        self._context["cancelled"] = True

    def run(self, *, keep_value: bool = True) -> Any:
        """Run the module body, unless it has already run. Returns a copy of its last expression's value."""
        with self._exclusively():
            is_first, self._has_run = not self._has_run, True
            fuel = self._context["fuel_per_call"]
            if self.program.routines:
                self._context["fuel_per_call"] = max(fuel, routines.FUEL_TO_START)
            try:
                value = self._call(self.program.body_address, keep_value)
            finally:
                self._context["fuel_per_call"] = fuel
            self._is_ready |= is_first
            return value

    def reset(self) -> None:
        """Go back to the state just after the module body, without running it again.

        Generators and references from before this raise `StaleError`. Functions stay usable.
        """
        with self._exclusively():
            if not self._context["snapshot"]:
                raise RuntimeError("only a sandbox from Program.start can be reset")
            self._context.call("restore_snapshot")

    def _attach_debugger(self, on_breakpoint: Pause | None) -> None:
        """Copy more of the values in a failure, and let `breakpoint()` call this."""
        context, program, self._is_debugged = self._context, self.program, True
        if on_breakpoint:

            def pause(innermost: int) -> None:
                reader = FrameReader(HeapReader(context, is_thorough=True), program)
                on_breakpoint(reader.live_frames(innermost), reader.globals())

            self._host_objects["on_breakpoint"], context["on_breakpoint"] = pause, id(pause)

    def _take_snapshot(self) -> None:
        with self._exclusively():
            if not self._context.call("take_snapshot", stack_limit()):
                message = "the script's state and the copy that `reset` needs do not fit its memory limit"
                raise LimitExceeded("memory", message)

    def function(self, name: str, *, borrow: bool = False) -> Callable[..., Any]:
        """One of the script's exports, as a plain callable. Each call has fresh limits, and copies its values.

        A generator function gives an object with the generator protocol, each step of which is such a call.
        With `borrow`, a bounded function's strings and composites come as handles into its arena.
        """
        self.program.check_export(name)
        self._require_ready()
        if borrow and name not in self.program.routines:
            raise TypeError(f"only a @bounded function has an arena to borrow from, and {name!r} is not one")
        return self._function(name, bool(borrow))

    def _function(self, name: str, borrows: bool) -> Callable[..., Any]:
        slot, annotations = self.program.unit.exported[name]
        if name in self.program.routines:
            return bounded.new_function(self, self.program.routines[name], slot, borrows)
        described = 0 if annotations is None else self._context.call("static_global", annotations)
        return handles.new_function(self, name, slot, described)

    def ref(self, path: str) -> Ref[Any]:
        """A live reference to a global, such as "RATE", or to a field, such as "config.rate"."""
        if not isinstance(path, str):
            raise TypeError(f"path must be a str, not {type(path).__name__}")
        surface, name = self.program.unit.surface, path.partition(".")[0]
        if name not in surface.slots:
            raise KeyError(f"{self.program.name} has no global {name!r}")
        self._require_ready()
        return Ref(path, surface, self._reference_to(surface.slots[name]))

    def _reference_to(self, slot: int) -> Callable[[tuple[Any, ...]], Any]:
        return handles.new_reference(self, self._context, slot)

    def _require_ready(self) -> None:
        if self._is_closed:
            raise RuntimeError(REFUSALS[Status.CLOSED])
        if not self._is_ready:  # Compiled code takes for granted the globals that the body assigns.
            raise RuntimeError("the script's module body has not run to its end")

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        if status := self._context.call("claim"):
            raise RuntimeError(REFUSALS[Status(status)])
        try:
            yield
        finally:
            self._context.call("end_call")

    def _is_called_from_here(self) -> bool:
        """Whether this thread is inside a call, as it is in a host function. No other can then start one."""
        context = self._context
        is_running = context["status"] == Status.BUSY and context["stack_start"]
        return bool(is_running) and context["stack_limit"] - context["largest_frame"] == stack_limit()

    def _call(self, function: int, keep_value: bool) -> Any:
        context = self._context
        copies: list[Any] = []
        try:
            result = context.call("run", function, stack_limit())
            succeeded = result != UNIT
            if succeeded and keep_value and result != NONE:
                succeeded = self._copy_result(result, copies.append)
        except KeyboardInterrupt:
            context.call("flush_output")
            raise
        finally:
            context.call("note_usage")
        if not succeeded:
            raise self._failure()
        return copies[0] if copies else None

    def _copy_result(self, word: int, receive: Callable[[Any], None]) -> bool:
        return bool(self._context.call("copy_result", word, id(receive), self._context["stand_in"]))

    def _failure(self) -> ScriptError:

        return failure(self._context, self.program, self.limits, self.usage, self._is_debugged)

    def _is_stale(self, epoch: int) -> bool:
        return epoch != self._context["epoch"]

    # The runtime calls the methods below by name.

    def _prepare_call(self) -> None:
        """Measure this thread's stack, finish any library module that a limit cut short, or refuse the call."""
        context, lowest = self._context, stack_limit()
        if context["unfinished_units"]:
            with self._exclusively():
                for number, start in engine().library_starts(self.program.unit).items():
                    if context["unfinished_units"] >> number & 1:
                        context.call("restart_unit", start, number, lowest)
        if status := context["status"]:
            raise RuntimeError(REFUSALS[Status(status)])

    def _raise_failure(self) -> NoReturn:
        """A `TypeError` from outside all of the script's frames is about the arguments, and so is the host's own."""
        error = self._failure()
        try:
            is_result = self._context["refused_call"] == self._context["call_number"]
            if error.type_name == "TypeError" and not error.frames and error.__cause__ is None and not is_result:
                raise TypeError(error.message)
            raise error
        finally:
            del error  # Its traceback holds this frame, and a cycle would keep the instance alive.

    def _raise_stale(self) -> NoReturn:
        if self._is_closed:
            raise RuntimeError(REFUSALS[Status.CLOSED])
        raise StaleError("this generator or reference is from before the sandbox was reset")

    _outline_exception = staticmethod(outline_exception)
