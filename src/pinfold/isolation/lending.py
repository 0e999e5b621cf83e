"""The host's half of the values. What cannot be copied stays here, and the worker knows it only by a number."""

import array
import enum
import itertools
import pickle
from collections.abc import Buffer, Callable
from types import SimpleNamespace
from typing import Any, Literal, NoReturn, override

from pinfold.host.buffers import Writable
from pinfold.host.crossings import traits_of
from pinfold.isolation.channel import raw_frame
from pinfold.isolation.columns import plan_arrival
from pinfold.isolation.messages import Reader, Writer
from pinfold.isolation.proxies import RemoteHandle
from pinfold.values.flat.handles import Handle
from pinfold.values.routes import Route

type Purpose = Literal["value", "class", "function", "error"]


class Loans:
    """A number is good only for the purpose that it was given for, so a worker cannot call an opaque object."""

    def __init__(self) -> None:
        self._lent: dict[int, tuple[Purpose, Any]] = {}
        self._numbers: dict[tuple[Purpose, int], int] = {}
        self._fresh_numbers = itertools.count()
        self.writables: list[memoryview] = []  # those of the running call, in the order that they were sent

    def lend(self, purpose: Purpose, target: object) -> int:
        key = purpose, id(target)
        if key not in self._numbers:
            self._numbers[key] = number = next(self._fresh_numbers)
            self._lent[number] = purpose, target
        return self._numbers[key]

    def find(self, purpose: Purpose, number: int) -> Any:
        lent_for, target = self._lent[number]
        if lent_for != purpose:
            raise ValueError(f"the number {number} does not stand for a {purpose}")
        return target

    def take_back(self, number: int) -> None:
        purpose, target = self._lent.pop(number)
        del self._numbers[purpose, id(target)]


class PlainPickler(pickle.Pickler):
    """A worker can trust its host, so plain values go that way as a pickle, which is many times quicker."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        super().__init__(SimpleNamespace(write=self._pieces.append), 4)  # The next protocol would copy a `bytearray`.

    @override
    def reducer_override(self, value: object) -> NoReturn:
        raise pickle.PicklingError

    def message(self, *parts: object) -> bytes | None:
        """None if the values need a table."""
        try:
            self.dump(parts)
            return raw_frame(b"".join(self._pieces))
        except pickle.PicklingError, RuntimeError:  # They may also be too deep, or be changing.
            return None
        finally:
            self._pieces.clear()
            self.clear_memo()


class HostWriter(Writer):
    def __init__(self, loans: Loans, largest: float) -> None:
        super().__init__()
        self._loans, self._largest = loans, largest
        self.writables: list[memoryview] = []

    @override
    def _foreign_entry(self, value: Any) -> Any:
        cls, plan = type(value), plan_arrival(type(value))
        if plan.route is Route.PLAIN and plan.convert and (plain := plan.convert(value)) is not value:
            if issubclass(cls, enum.Enum) and type(plain) in (str, float, bytes):
                return ["mixed member", [self.add(plain)], cls.__name__, value.name]
            return self._entry(plain)
        if cls is RemoteHandle and value._remote.connection.loans is self._loans:
            return ["kept", [], value._remote.number]
        if issubclass(cls, Handle):
            return self._entry(value.materialise())
        if cls is Writable:
            self.writables.append(memoryview(value._buffer))
            return ["writable", [self.add(value._buffer)]]
        if plan.route is Route.NONE and issubclass(cls, Buffer):
            return self._buffer_entry(value)
        name = value.name if issubclass(cls, enum.Enum) else None  # Bounded code takes a member by its name.
        return self._planned_entry(value) or ["opaque", [], self._loans.lend("value", value), cls.__name__, name]

    def _buffer_entry(self, value: Buffer) -> Any:
        try:
            view = memoryview(value)
        except TypeError, ValueError, BufferError:
            raise TypeError("expected a buffer of numbers, got one that cannot be viewed") from None
        with view:
            if view.nbytes > self._largest:
                raise TypeError("expected a buffer that could fit in the worker's memory, got a longer one")
            # The worker refuses a buffer of objects by its format, and has no need of their addresses.
            data = b"" if "O" in view.format else view.tobytes()
            return ["buffer", [], *self._stored(data), view.format, view.itemsize, view.shape]

    @override
    def _foreign_class(self, cls: type) -> Any:
        plan = plan_arrival(cls)
        traits = traits_of(cls) if plan.route is Route.DATACLASS else ()
        return self._loans.lend("class", cls), cls.__name__, plan.names, *traits


class HostReader(Reader):
    """`proxy_for` takes the sort and the number of an object that stays in the worker."""

    def __init__(self, loans: Loans, proxy_for: Callable[[str, int], object], *message: Any) -> None:
        self._loans, self._proxy_for = loans, proxy_for
        super().__init__(*message)

    @override
    def _foreign_class(self, number: int, *details: Any) -> type:
        cls: type = self._loans.find("class", number)
        return cls

    @override
    def _blank_of(self, kind: str, count: int, details: list[Any]) -> Any:
        match kind, *details:
            case "opaque", int(number):
                return self._loans.find("value", number)
            case "remote", str(sort), int(number):
                return self._proxy_for(sort, number)
            case "array", str(typecode), int(start), int(size):
                return array.array(typecode, bytes(self._bytes(start, size)))
            case "raw bytearray", int(start), int(size):
                return bytearray(self._bytes(start, size))
        return super()._blank_of(kind, count, details)
