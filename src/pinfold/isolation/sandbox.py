"""An instance in a worker process, with the interface of one in the host's own."""

import contextlib
import dataclasses
import pickle
import threading
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any, override

from pinfold.errors import WorkerCrashed
from pinfold.host import streams
from pinfold.host.functions import HostFunction
from pinfold.host.limits import Usage
from pinfold.host.sandbox import REFUSALS, Pause, Sandbox
from pinfold.isolation.connection import Connection
from pinfold.isolation.proxies import PROXIES, Remote, Stream
from pinfold.values.instances import Status
lazy from pinfold.host.program import Program

_SHIPPED = ("source", "name", "target", "inference", "exports", "unit")


class IsolatedSandbox(Sandbox):
    """`Sandbox(program, isolation="process")` makes one. It has its worker to itself, until it is closed."""

    @override
    def _open(self, stdin: streams.Input, stdout: streams.Output, stderr: streams.Output, *others: Any) -> None:
        options = dict(zip(("argv", "clock", "gc_stress"), others, strict=True))
        reader = streams.Reader(stdin)
        files = {"stdout": stdout, "stderr": stderr}
        self._streams: dict[str, Callable[[Any], Any]] = {"stdin": reader}
        self._streams |= {name: streams.writer(file, name) for name, file in files.items() if file is not None}
        facts = {"line_buffered": streams.is_terminal(stdout), "input_was_text": reader.is_text}
        self._settings = dataclasses.astuple(self.limits), options, {"names": list(self._streams), **facts}
        self._turn = threading.Lock()
        self._has_snapshot = False
        self._connect()

    def _connect(self) -> None:
        self._connection = Connection(self.limits, self._streams, partial(_proxy, weakref.ref(self)))
        self._connection.request("open", *self._settings, *self._shipping(self.program))

    def _shipping(self, program: Program) -> tuple[object, ...]:
        """A program's code, its values, and a number for each of its functions. See `_program` in `service.py`."""
        provided = program.provisions
        values, functions = dict(zip(provided.names, provided.values, strict=False)), {}
        for name in provided.names[len(values) :]:
            given: Any = program.host[name]
            host = dataclasses.replace(given) if isinstance(given, HostFunction) else HostFunction(given)
            functions[name] = self._connection.loans.lend("function", host), host.fuel, host.arena_bytes, host.max_calls
        return pickle.dumps({name: getattr(program, name) for name in _SHIPPED}), values, functions

    def _claim(self) -> None:
        """The caller must release `_turn`."""
        if not self._turn.acquire(blocking=False):
            raise RuntimeError(REFUSALS[Status.BUSY])
        if self._is_closed:
            self._turn.release()
            raise RuntimeError(REFUSALS[Status.CLOSED])

    def _request(self, kind: str, *values: object) -> Any:
        self._claim()
        try:
            return self._connection.request(kind, *values)
        finally:
            self._turn.release()

    @property
    @override
    def usage(self) -> Usage:
        return Usage(*self._connection.usage)

    @override
    def close(self) -> None:
        if not self._is_closed:
            self._claim()
            self._is_closed = True
            self._turn.release()
            self._connection.close(REFUSALS[Status.CLOSED])

    @override
    def cancel(self) -> None:
        if self._turn.locked():
            self._connection.cancel()

    @override
    def run(self, *, keep_value: bool = True) -> Any:
        self._claim()
        try:
            is_first, self._has_run = not self._has_run, True
            value = self._connection.request("run", keep_value)
            self._is_ready |= is_first
            return value
        finally:
            self._turn.release()

    @override
    def reset(self) -> None:
        """If the worker has been lost, a new one runs the module body again."""
        self._claim()
        try:
            if not self._has_snapshot:
                raise RuntimeError("only a sandbox from Program.start can be reset")
            with contextlib.suppress(WorkerCrashed):
                self._connection.request("reset")
            if self._connection.loss:
                self._start_afresh()
        finally:
            self._turn.release()

    def _start_afresh(self) -> None:
        self._connect()
        try:
            self._connection.request("run", False)
            self._connection.request("take_snapshot")
        except BaseException:
            self._connection.close("the module body failed in a new worker; reset() tries again")
            raise

    @override
    def _take_snapshot(self) -> None:
        self._request("take_snapshot")
        self._has_snapshot = True

    @override
    def _attach_debugger(self, on_breakpoint: Pause | None) -> None:
        if on_breakpoint:
            self._streams["pause"] = lambda scene: on_breakpoint(scene.frames, scene.globals)
        self._request("attach_debugger", bool(on_breakpoint))

    @override
    def _function(self, name: str, borrows: bool) -> Callable[..., Any]:
        def function(*args: object, **keywords: object) -> Any:
            result = self._request("call", name, borrows, keywords or None, *args)
            if type(result) is Stream:
                result.name = name
            return result

        function.__name__ = function.__qualname__ = name
        return function

    @override
    def _reference_to(self, slot: int) -> Callable[[tuple[Any, ...]], Any]:
        return partial(Remote(self, self._request("keep_reference", slot)).use, "__call__")


def _proxy(box: Callable[[], Any], sort: str, number: int) -> object:
    return PROXIES[sort](Remote(box(), number))
