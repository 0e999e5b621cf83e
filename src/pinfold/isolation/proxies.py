"""The host's objects for what stays in a worker: generators, streams, arena handles and references."""

import contextlib
from collections.abc import Callable, Generator
from typing import Any, override

from pinfold.errors import Error, StaleError
from pinfold.host.handles import thrown_exception
from pinfold.values.flat.handles import Handle
lazy from pinfold.host import feeding
lazy from pinfold.host.program import Program
lazy from pinfold.isolation.sandbox import IsolatedSandbox


class Remote:
    """One of the worker's objects, which it keeps for as long as this lives."""

    def __init__(self, box: IsolatedSandbox, number: int) -> None:
        self.box, self.connection, self.number = box, box._connection, number

    def __del__(self) -> None:
        self.connection.dropped.append(self.number)

    def request(self, kind: str, *values: object) -> Any:
        if self.connection is not self.box._connection:
            raise StaleError("this generator, reference or handle is from before the sandbox was reset")
        return self.box._request(kind, self.number, *values)

    def use(self, method: str, *args: object) -> Any:
        return self.request("use", method, *args)


class ScriptGenerator(Generator[Any, Any, Any]):
    def __init__(self, remote: Remote) -> None:
        self._remote = remote

    @override
    def __next__(self) -> Any:
        return self._remote.use("__next__")

    @override
    def send(self, value: object, /) -> Any:
        return self._remote.use("send", value)

    @override
    def throw(self, exception: Any, /) -> Any:  # type: ignore[override]
        return self._remote.request("throw", *self._remote.connection.outline(thrown_exception(exception), True))

    @override
    def close(self) -> None:
        if not self._remote.connection.loss:
            with contextlib.suppress(StaleError):
                self._remote.use("close")


class Stream(ScriptGenerator):
    """See `host/bounded_streams.py`."""

    name: str  # of the function that started it

    def __repr__(self) -> str:
        return f"<pinfold stream {self.name}>"

    @property
    def state(self) -> dict[str, Any]:
        return dict(self._remote.request("read", "state"))

    def feed(self, samples: Any) -> Any:
        stream = self._remote.box.program.routines[self.name].routine.stream
        assert stream
        packed, count = feeding.packed(stream.sent, samples)
        return self._remote.use("feed", bytes(packed) if stream.sent.size else count)

    def swap(self, program: Program) -> None:
        if not isinstance(program, type(self._remote.box.program)):
            raise TypeError(f"swap takes a pinfold.Program, not {type(program).__name__}")
        self._remote.request("swap", *self._remote.box._shipping(program))


class RemoteHandle(Handle):
    """Each read is a message."""

    __slots__ = ("_remote",)

    def __init__(self, remote: Remote) -> None:
        self._remote = remote

    def _request(self, kind: str, *values: object) -> Any:
        if self._remote.box._is_closed:
            raise StaleError("the handle's arena has gone with its sandbox")
        return self._remote.request(kind, *values)

    @property
    @override
    def type_name(self) -> str:
        return str(self._request("read", "type_name"))

    @property
    @override
    def is_flat(self) -> bool:
        return bool(self._request("read", "is_flat"))

    @override
    def materialise(self) -> Any:
        return self._request("use", "materialise")

    @override
    def tobytes(self) -> Any:
        return self._request("use", "tobytes")

    @override
    def contains_dynstr(self) -> bool:
        return bool(self._request("use", "contains_dynstr"))

    @override
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_remote":
            raise AttributeError(name)
        return self._request("use", "__getattr__", name)

    @override
    def __getitem__(self, key: int | str | slice) -> Any:
        if isinstance(key, slice):
            return self.materialise()[key]
        return self._request("use", "__getitem__", key)

    @override
    def __len__(self) -> Any:
        return self._request("use", "__len__")

    @override
    def __repr__(self) -> str:
        try:
            return f"<pinfold handle to {self.type_name}>"
        except Error, RuntimeError:
            return "<pinfold handle, not readable>"


PROXIES: dict[str, Callable[[Remote], object]] = {
    "generator": ScriptGenerator,
    "stream": Stream,
    "handle": RemoteHandle,
}
