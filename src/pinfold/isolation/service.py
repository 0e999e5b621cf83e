"""The worker: one ordinary instance, which does what the host asks, and asks the host for what it lacks."""

import io
import os
import pickle
import socket
import threading
import time
from collections.abc import Callable
from functools import cache, partial
from graphlib import CycleError
from typing import Any, NoReturn

from pinfold.debug.plain_errors import error_as_data
from pinfold.errors import Frame, ScriptError
from pinfold.host.engine import engine
from pinfold.host.functions import HostFunction, provisions
from pinfold.host.limits import Limits, Usage
from pinfold.host.program import Program
from pinfold.host.sandbox import Sandbox
from pinfold.isolation.borrowing import Belongings, WorkerReader, WorkerWriter, is_plain_tree
from pinfold.isolation.channel import NUMBER, Channel, frame
from pinfold.isolation.confinement import confine
from pinfold.isolation.messages import PLAIN_ERRORS

_CANCEL_SECONDS = 0.002


class _HostError(BaseException):
    """Stands for an exception of the host's. As it is no `Exception`, it stops the script."""

    def __init__(self, number: int, outline: Any) -> None:
        self.number, self.outline = number, outline


class _CatchableError(_HostError, Exception):
    pass


class _Instance(Sandbox):
    @staticmethod
    def _outline_exception(error: Any) -> Any:
        return error.outline if isinstance(error, _HostError) else Sandbox._outline_exception(error)


class _Pipe(io.RawIOBase):
    """One of the host's standard streams."""

    def __init__(self, ask: Callable[..., Any]) -> None:
        self.read = self.write = ask  # type: ignore[method-assign]


class Service:
    """The host calls the public methods by name."""

    def __init__(self, link: socket.socket) -> None:
        self._channel = Channel(link, float("inf"), lambda: None)
        self._belongings = Belongings()
        self._box: Sandbox
        self._function: Callable[..., Callable[..., Any]]
        self._usage = Usage()
        self.call_number, self.is_calling = 0, False

    def _send(self, kind: str, *values: object, outcome: object = None) -> None:
        news = self._belongings.take_dropped(), outcome
        if is_plain_tree(values, self._give_notice):
            self._channel.send(frame((kind, news, values, None, None), b""))
        else:
            self._channel.send(WorkerWriter(self._belongings, self._give_notice).message(kind, news, values))

    def _give_notice(self) -> None:
        self._channel.send(frame(("copying", ([], None), [], None, None), b""))

    def _receive(self) -> tuple[str, Any]:
        """A message's kind and its values. One whose values cannot be rebuilt becomes a request to say so."""
        data, raw = self._channel.receive()
        kind, (dropped, is_cancelled), values, entries, classes = data or pickle.loads(raw)
        for number in dropped:
            self._belongings.kept.pop(number, None)
        if is_cancelled:
            self._box.cancel()
        if entries is None:
            return kind, values
        try:
            return kind, WorkerReader(self._belongings, entries, classes, raw).read_values(values)
        except CycleError:
            return "refuse", ["a key that holds itself cannot be passed to a worker"]
        except (TypeError, ValueError, RecursionError) as error:
            return "refuse", [f"a value cannot be passed to a worker: {error}"]

    def _ask(self, kind: str, /, *values: object) -> Any:
        self._send(kind, *values)
        answer, parts = self._receive()
        if answer == "return":
            return parts[0]
        raise TypeError(*parts) if answer == "refuse" else self._host_error(*parts)

    def _host_error(self, number: int, is_catchable: bool, outline: Any) -> _HostError:
        return self._belongings.borrow(
            number, partial(_CatchableError if is_catchable else _HostError, number, outline)
        )

    def answer_one_request(self) -> None:
        request, values = self._receive()
        self.call_number, self.is_calling = self.call_number + 1, True
        try:
            result = getattr(self, request)(*values)
        except BaseException as error:
            return self._conclude(*_outline_failure(error))
        self._conclude(None, result)

    def _conclude(self, failure: object, result: object) -> None:
        self.is_calling = False
        written: list[bytes] = []
        if self.call_number > 1:  # The buffers among a program's globals are lent for its module body.
            while self._belongings.writables:
                written.append(bytes(self._belongings.writables.pop(0).data))
            self._usage = self._box.usage
        self._send("done", result, *written, outcome=(self._usage, failure))

    def _program(self, code: bytes, values: dict[str, object], functions: dict[str, tuple[Any, ...]]) -> Program:
        """See `shipping` in `sandbox.py`. Only the host's word is unpickled, and only here."""
        program = object.__new__(Program)
        vars(program).update(pickle.loads(code))
        relays = {name: self._relay(*declared) for name, declared in functions.items()}
        vars(program).update(host=values | relays, provisions=provisions(relays, values))
        program._adopt(program.unit, engine().link(program.unit))
        return program

    def _relay(self, number: int, fuel: int, arena_bytes: int, max_calls: int | None) -> HostFunction:
        def relay(*args: object, **keywords: object) -> Any:
            return self._ask("call", number, keywords or None, *args)

        function = self._belongings.borrow(number, lambda: relay)
        return HostFunction(function, fuel=fuel, arena_bytes=arena_bytes, max_calls=max_calls)

    def open(self, limits: tuple[Any, ...], options: dict[str, Any], streams: dict[str, Any], *program: Any) -> None:
        """`streams` has what the runtime needs to know of the host's files."""
        confine(Limits(*limits).memory)
        pipes: dict[str, Any] = {name: _Pipe(partial(self._ask, name)) for name in streams.pop("names")}
        self._box = box = _Instance(self._program(*program), limits=Limits(*limits), **options, **pipes)
        self._function = cache(box._function)
        vars(box._context)["_field"] = cache(box._context._field)  # Each answer reads the usage.
        for field, value in streams.items():
            box._context[field] = value

    def refuse(self, why: str) -> NoReturn:
        raise TypeError(why)

    def attach_debugger(self, has_breakpoints: bool) -> None:
        def pause(frames: tuple[Frame, ...], globals_: dict[str, Any]) -> None:
            scene = ScriptError("", "")
            scene.frames, scene.globals, scene.source = frames, globals_, self._box.program.source
            self._ask("pause", error_as_data(scene))

        self._box._attach_debugger(pause if has_breakpoints else None)

    def run(self, keep_value: bool) -> Any:
        return self._box.run(keep_value=keep_value)

    def take_snapshot(self) -> None:
        self._box._take_snapshot()

    def reset(self) -> None:
        self._box.reset()

    def call(self, name: str, borrows: bool, keywords: dict[str, Any] | None, /, *args: object) -> Any:
        return self._function(name, borrows)(*args, **keywords or {})

    def keep_reference(self, slot: int) -> int:
        return self._belongings.keep(self._box._reference_to(slot))

    def use(self, number: int, method: str, *args: object) -> Any:
        return getattr(self._belongings.kept[number], method)(*args)

    def read(self, number: int, attribute: str) -> Any:
        return getattr(self._belongings.kept[number], attribute)

    def throw(self, number: int, *error: Any) -> Any:
        return self._belongings.kept[number].throw(self._host_error(*error))

    def swap(self, number: int, *program: Any) -> None:
        self._belongings.kept[number].swap(self._program(*program))

    def watch_for_cancellations(self, line: int) -> None:
        """A call forgets the cancellations from before it began, so this insists until the call has ended."""
        while data := os.read(line, NUMBER.size):
            (number,) = NUMBER.unpack(data)
            while self.call_number < number or (self.call_number == number and self.is_calling):
                if self.call_number == number:
                    self._box.cancel()
                time.sleep(_CANCEL_SECONDS)


def _outline_failure(error: BaseException) -> tuple[Any, object]:
    """Plain data, and any values that go with it. See `connection.py`."""
    if isinstance(error, _HostError):
        return ["host", error.number], None
    if isinstance(error, ScriptError):
        cause = error.__cause__
        number = cause.number if isinstance(cause, _HostError) else None
        return ["script", error_as_data(error), number, getattr(error, "__notes__", [])], None
    for place, cls in enumerate(PLAIN_ERRORS):
        if isinstance(error, cls):
            return ["plain", place], error.args if type(error) is cls else (str(error),)
    return ["fault", f"{type(error).__name__}: {error}"], None


def serve(link: socket.socket, cancellations: int) -> NoReturn:
    """This ends only with the process, or with an error such as the host's having gone."""
    service = Service(link)
    threading.Thread(target=service.watch_for_cancellations, args=(cancellations,), daemon=True).start()
    while True:
        service.answer_one_request()
