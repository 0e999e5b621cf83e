"""Copies of buffers, of any format and any strides. `memoryview` can make and fill only the simplest."""

import ctypes
from typing import Any


class _Description(ctypes.Structure):
    """CPython's `Py_buffer`, which is part of its stable ABI."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("exporter", ctypes.c_void_p),
        ("size", ctypes.c_ssize_t),
        ("item_size", ctypes.c_ssize_t),
        ("is_read_only", ctypes.c_int),
        ("dimensions", ctypes.c_int),
        ("format", ctypes.c_char_p),
        ("shape", ctypes.POINTER(ctypes.c_ssize_t)),
        ("strides", ctypes.c_void_p),
        ("suboffsets", ctypes.c_void_p),
        ("internal", ctypes.c_void_p),
    )


def _api(name: str, result: Any, *params: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *params)((name, ctypes.pythonapi))


_POINTER = ctypes.POINTER(_Description)
_WRITABLE_WITH_STRIDES = 0x1D

_view_from = _api("PyMemoryView_FromBuffer", ctypes.py_object, _POINTER)
_borrow = _api("PyObject_GetBuffer", ctypes.c_int, ctypes.py_object, _POINTER, ctypes.c_int)
_scatter = _api("PyBuffer_FromContiguous", ctypes.c_int, _POINTER, ctypes.c_char_p, ctypes.c_ssize_t, ctypes.c_char)
_give_back = _api("PyBuffer_Release", None, _POINTER)


class Copy:
    """The worker's copy of a buffer of the host's."""

    def __init__(self, data: memoryview, format: str, item_size: int, shape: list[int]) -> None:
        self.data = bytearray(data)
        self._memory = (ctypes.c_char * len(data)).from_buffer(self.data)
        extents = (ctypes.c_ssize_t * len(shape))(*shape)
        self._description = _Description(
            ctypes.addressof(self._memory), None, len(data), item_size, False, len(shape), format.encode(), extents
        )

    def __buffer__(self, flags: int) -> memoryview:
        view: memoryview = _view_from(self._description)
        return view

    def __len__(self) -> int:
        return len(memoryview(self))

    def tolist(self) -> list[Any]:
        return memoryview(self).tolist()


def overwrite(view: memoryview, data: bytes) -> None:
    """Store the bytes of a copy in its original."""
    if type(data) is not bytes or len(data) != view.nbytes:
        raise ValueError("a buffer has come back with another size")
    if view.c_contiguous and data:
        view.cast("B")[:] = data
    elif data:
        _borrow(view, description := _Description(), _WRITABLE_WITH_STRIDES)
        _scatter(description, data, len(data), b"C")
        _give_back(description)
