"""The host's side of the conversation with one worker, which may die, hang or lie at any moment."""

import signal
import socket
import struct
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from time import monotonic
from typing import Any, NoReturn

from pinfold.debug.lines import printable
from pinfold.debug.plain_errors import error_from_data
from pinfold.errors import LimitExceeded, WorkerCrashed
from pinfold.host.functions import HostFunction, outline_exception
from pinfold.host.limits import Limits, Usage
from pinfold.isolation.buffers import overwrite
from pinfold.isolation.channel import BadFrame, Channel
from pinfold.isolation.confinement import address_space_for
from pinfold.isolation.launching import Process
from pinfold.isolation.lending import HostReader, HostWriter, Loans, PlainPickler
from pinfold.isolation.messages import PLAIN_ERRORS
from pinfold.isolation.watchdog import SECONDS_PER_BYTE, Lost, Watchdog

_TICK = struct.pack("ll", 0, 100_000)  # how often a waiting host looks at the clock
_ROOM_PER_MESSAGE_BYTE = 8
_LONGEST_COMPLAINT = 300
_USAGE_TYPES = [*map(type, Usage())]


class Connection:
    """`streams` has what serves each of the worker's requests, other than a call to a host function."""

    def __init__(
        self, limits: Limits, streams: Mapping[str, Callable[[Any], Any]], proxy_for: Callable[..., object]
    ) -> None:
        self.process = Process()
        self.process.link.setblocking(True)
        for option in socket.SO_RCVTIMEO, socket.SO_SNDTIMEO:
            self.process.link.setsockopt(socket.SOL_SOCKET, option, _TICK)
        self._largest = address_space_for(limits.memory) / _ROOM_PER_MESSAGE_BYTE
        self._watchdog = Watchdog(limits)
        self._channel = Channel(self.process.link, self._largest, self._watchdog.check)
        self._limits, self._streams, self._proxy_for = limits, streams, proxy_for
        self._pickler = PlainPickler()
        self.loans = Loans()
        self.dropped: deque[int] = deque()  # the numbers of the worker's objects that the host has let go of
        self.usage: Sequence[Any] = Usage()
        self.loss: str | None = None
        self._call_number = 0
        self._is_cancelled = False
        self._spent: Counter[object] = Counter()  # in this call: the output, and the calls to each function

    def close(self, why: str) -> None:
        self.loss = self.loss or why
        self.process.end()
        self.loans = Loans()

    def cancel(self) -> None:
        self._is_cancelled = True
        self._watchdog.hurry()
        self.process.cancel(self._call_number)

    def request(self, kind: str, *values: object) -> Any:
        """The caller must have the connection to itself."""
        if not (self.loss or self.process.release.alive):
            self.close("the worker belongs to the process that this one was forked from; reset() starts a new one")
        if self.loss:
            raise WorkerCrashed(self.loss)
        self._is_cancelled = False
        message = self._message(kind, values)
        self._call_number += 1
        self._watchdog.start(kind == "open")
        try:
            result, error = self._converse(message)
        except Lost as lost:
            self._give_up(str(lost))
        except BaseException:
            self._recover()
            raise
        if error is None:
            return result
        try:
            raise error
        finally:
            del error  # Its traceback holds this frame, and a cycle would keep the instance alive.

    def _give_up(self, why: str) -> NoReturn:
        why = why or _describe_exit(self.process.end())
        self.close(f"the worker {why}, and its state is lost; reset() starts a new one")
        raise WorkerCrashed(self.loss) from None

    def _recover(self) -> None:
        """After Ctrl-C, stop the call and see it to its end, so that the instance still works."""
        why: str | None = "the worker was lost when its call was interrupted; reset() starts a new one"
        try:
            self.cancel()
            self._converse(b"")
            why = None
        except Lost:
            pass
        finally:
            if why:
                self.close(why)

    def _message(self, kind: str, values: Sequence[object]) -> bytes:
        dropped = [self.dropped.popleft() for _ in range(len(self.dropped))] if self.dropped else []
        news, writables = (dropped, self._is_cancelled), []
        try:
            if not (message := self._pickler.message(kind, news, values, None, None)):
                writer = HostWriter(self.loans, self._largest)
                message, writables = writer.message(kind, news, values), writer.writables
            if len(message) > self._largest:
                raise LimitExceeded("memory", "the values are too large for the worker's memory limit")
        except BaseException:
            self.dropped += dropped
            raise
        self.loans.writables += writables
        return message

    def _converse(self, message: bytes) -> tuple[Any, BaseException | None]:
        while True:
            data, raw = self._exchange(message)
            try:
                kind, (released, outcome), values, entries, classes = data
                values = self._values(values, entries, classes, raw)
                ending = self._ending(outcome, *values) if kind == "done" else None
                for number in released:
                    self.loans.take_back(number)
                if ending:
                    return ending
                serve = self._server(kind, values)
            except Lost:
                raise
            except Exception as problem:
                raise Lost(f"sent a bad message ({_complaint(problem)})") from None
            message = self._answer(serve, kind == "call") if serve else b""

    def _exchange(self, message: bytes) -> tuple[Any, bytearray]:
        """The host's signal handlers run while this waits, so their exceptions must pass."""
        try:
            if message:
                self._watchdog.allow(SECONDS_PER_BYTE * len(message))
                self._channel.send(message)
            return self._channel.receive()
        except ConnectionError:
            raise Lost from None
        except BadFrame as problem:
            raise Lost(f"sent a bad message ({problem})") from None

    def _values(self, values: Any, entries: Any, classes: Any, raw: bytearray) -> list[Any]:
        if entries is not None:
            return HostReader(self.loans, self._proxy_for, list(entries), classes, raw).read_values(values)
        return list(values)

    def _ending(self, outcome: Any, result: Any, *written: bytes) -> tuple[Any, BaseException | None]:
        usage, failure = outcome
        if [*map(type, usage)] != _USAGE_TYPES:
            raise ValueError("its usage is not numbers")
        self.usage = usage
        if self._call_number > 1 and (written or self.loans.writables):
            views, self.loans.writables = self.loans.writables, []
            for view, data in zip(views, written, strict=True):
                with view:
                    overwrite(view, data)
        if self._spent:
            self._spent.clear()
        return result, None if failure is None else self._error(failure, result)

    def _error(self, failure: object, args: Any) -> BaseException:
        """See `_outline_failure` in `service.py`."""
        error: BaseException
        match failure:
            case ["host", int(number)]:
                error = self.loans.find("error", number)
            case ["script", data, int() | None as cause, list(notes)]:
                error = error_from_data(data)
                error.__cause__ = None if cause is None else self.loans.find("error", cause)
                for note in notes:
                    error.add_note(note)
            case ["plain", int(place)]:
                error = PLAIN_ERRORS[place](*args)
            case ["fault", str(text)]:
                raise Lost(f"failed ({_complaint(text)})")
            case _:
                raise ValueError("its error is of no known kind")
        return error

    def _server(self, kind: str, values: list[Any]) -> Callable[[], object] | None:
        """What does as the worker asks. The runtime keeps these limits too, unless the worker has been taken over."""
        self._watchdog.check()
        match kind, *values:
            case ("copying",):
                self._watchdog.allow_for_copying()
                return None
            case "call", int(number), dict() | None as keywords, *args:
                host: HostFunction = self.loans.find("function", number)
                self._spend(number, 1, host.max_calls)
                self._watchdog.check_before_host_function()
                return lambda: host.function(*args, **keywords or {})
            case "stdout" | "stderr", bytes(data):
                self._spend("output", len(data) // 2, self._limits.output)  # An escape can double a character.
        serve, (argument,) = self._streams[kind], values
        argument = error_from_data(argument) if kind == "pause" else argument
        return lambda: serve(argument)

    def _spend(self, purpose: object, amount: int, limit: int | None) -> None:
        self._spent[purpose] += amount
        if limit is not None and self._spent[purpose] > limit:
            raise Lost("went past a limit")

    def _answer(self, serve: Callable[[], object], is_function: bool) -> bytes:
        started = monotonic()
        try:
            return self._message("return", (serve(),))
        except BaseException as error:
            return self._message("raise", self.outline(error, is_function and isinstance(error, Exception)))
        finally:
            self._watchdog.excuse(monotonic() - started, is_function)

    def outline(self, error: BaseException, is_catchable: bool) -> tuple[object, ...]:
        """All that the worker learns of an exception."""
        return self.loans.lend("error", error), is_catchable, outline_exception(error) if is_catchable else None


def _complaint(problem: object) -> str:
    return printable(str(problem)[:_LONGEST_COMPLAINT])


def _describe_exit(code: int | None) -> str:
    if code is None:
        return "has gone"
    return f"was ended by a signal ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"
