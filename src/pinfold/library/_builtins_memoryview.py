"""The builtin `memoryview`, in one dimension. The runtime reads one as bytes through `obj` and `_viewed_part`."""

from array import array
from collections.abc import Sequence
from typing import Any

from pinfold.library.native import refuse


def _slice_of(places: range) -> slice:
    if len(places) < 2:
        return slice(places.start, places.start + 1, 1) if places else slice(0, 0, 1)
    return slice(places.start, None if places.stop < 0 else places.stop, places.step)


class memoryview:
    """The items of `obj` at some `_places`. CPython would not let `obj` change its size meanwhile."""

    __slots__ = ("_places", "_size", "_viewed_part", "format", "itemsize", "obj", "readonly")
    __is_sequence__ = __is_generic__ = True

    def __init__(self, object: Any) -> None:
        if isinstance(object, memoryview):
            self._view(object.obj, object._open(), object.readonly)
        elif isinstance(object, (bytes, bytearray, array)):
            self._view(object, range(len(object)), isinstance(object, bytes))
        elif type(object).__name__ == "view":
            refuse("pinfold does not support a memoryview of a buffer from the host, which is a view already")
        else:
            raise TypeError(f"memoryview: a bytes-like object is required, not {type(object).__name__!r}")

    def _view(self, obj: Any, places: Any, readonly: bool) -> Any:
        self.obj, self._places, self._size, self.readonly = obj, places, len(obj), readonly
        self.format, self.itemsize = (obj.typecode, obj.itemsize) if isinstance(obj, array) else ("B", 1)
        self._viewed_part: Any = _slice_of(places)
        return self

    def _open(self) -> Any:
        if self._places is None:
            raise ValueError("operation forbidden on released memoryview object")
        if len(self.obj) != self._size:
            refuse("pinfold does not support resizing an object while a memoryview of it is in use")
        return self._places

    def _place(self, key: Any) -> Any:
        if not hasattr(key, "__index__"):
            raise TypeError("memoryview: invalid slice key")
        places = self._open()
        if not -len(places) <= key.__index__() < len(places):
            raise IndexError("index out of bounds on dimension 1")
        return places[key]

    def __len__(self) -> int:
        return len(self._open())

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return object.__new__(memoryview)._view(self.obj, self._open()[key], self.readonly)
        return self.obj[self._place(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.readonly:
            raise TypeError("cannot modify read-only memory")
        if isinstance(key, slice):
            source = memoryview(value)
            if (source.format, len(source)) != (self.format, len(self._open()[key])):
                raise ValueError("memoryview assignment: lvalue and rvalue have different structures")
            data = source.tobytes()
            self.obj[_slice_of(self._open()[key])] = array(self.format, data) if isinstance(self.obj, array) else data
            return
        place = self._place(key)
        try:
            self.obj[place] = value
        except TypeError:
            raise TypeError(f"memoryview: invalid type for format {self.format!r}") from None
        except ValueError, OverflowError:
            raise ValueError(f"memoryview: invalid value for format {self.format!r}") from None

    def __iter__(self) -> Any:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: Any) -> Any:
        return (
            self.tolist() == list(other) if isinstance(other, (memoryview, bytes, bytearray, array)) else NotImplemented
        )

    def __hash__(self) -> int:
        if not self.readonly:
            raise ValueError("cannot hash writable memoryview object")
        hash(self.obj)
        return hash(self.tobytes())

    def __repr__(self) -> str:
        return "<released memory>" if self._places is None else "<memory>"

    def __enter__(self) -> Any:
        self._open()
        return self

    def __exit__(self, *_: Any) -> None:
        self.release()

    def __getattr__(self, name: str) -> Any:
        if name in ("cast", "contiguous", "c_contiguous", "f_contiguous", "suboffsets"):
            refuse(f"pinfold does not support memoryview.{name}")
        raise AttributeError(f"'memoryview' object has no attribute {name!r}")

    ndim = property(lambda self: 1)
    nbytes = property(lambda self: len(self) * self.itemsize)
    shape = property(lambda self: (len(self),))
    strides = property(lambda self: (self._open().step * self.itemsize,))

    def release(self) -> None:
        self._places = self._viewed_part = None

    def toreadonly(self) -> Any:
        return object.__new__(memoryview)._view(self.obj, self._open(), True)

    def tobytes(self, order: str | None = "C") -> bytes:
        return bytes(self.obj[_slice_of(self._open())])

    def tolist(self) -> list[Any]:
        return list(self.obj[_slice_of(self._open())])

    def hex(self, *args: Any, **kwargs: Any) -> str:
        return self.tobytes().hex(*args, **kwargs)

    def count(self, value: Any, /) -> int:
        return self.tolist().count(value)

    def index(self, value: Any, /, *bounds: int) -> int:
        return self.tolist().index(value, *bounds)


Sequence.register(memoryview)
