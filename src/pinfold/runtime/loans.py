"""Borrowing the host's buffers, for one call.

The context keeps a chain of the open loans, which keeps none of them alive. A loan ends when its call does,
or sooner if a collection finds no view of it.
"""

from typing import cast

from pinfold.dialect.vocabulary import I32, U8, Ptr, Struct, bits, context, inline, new, size_of, text, unlikely
from pinfold.runtime import cpython, gil, heap, libc
from pinfold.runtime.host_layouts import host_type
from pinfold.runtime.layouts import Loan, PyObject, Str, View
from pinfold.runtime.marshal_atoms import checked, release
from pinfold.values.kinds import ItemKind

WITH_STRIDES_AND_FORMAT = 0x1C
WRITABLE = 0x01

# A broadcast array can be longer than memory is, but inference counts on no length passing this.
LONGEST = 1 << 46

# The meter does not count the host's memory, but a script should not hold much of it in garbage.
BYTES_BETWEEN_COLLECTIONS = 64 << 20


class HostBuffer(Struct):
    """CPython's `Py_buffer`."""

    data: Ptr[U8]
    exporter: PyObject | None
    size: int
    item_size: int
    is_read_only: I32
    dimensions: I32
    format: Ptr[U8]
    shape: Ptr[int]
    strides: Ptr[int]
    suboffsets: Ptr[int]
    internal: int


def view_of(value: PyObject) -> View | None:
    """None if the value is not a buffer, nor one in `pinfold.writable`. One that cannot be viewed is a `TypeError`."""
    if host_type(value) is not context().writable_type:
        return _borrow(value, False) if cpython.PyObject_CheckBuffer(value) else None
    wrapped = checked(cpython.PyObject_GetAttrString(value, text("_buffer\0").data))
    try:
        return _borrow(wrapped, True)
    finally:
        release(wrapped)


def _borrow(exporter: PyObject, is_writable: bool) -> View:
    state = context()
    if state.bytes_borrowed > BYTES_BETWEEN_COLLECTIONS:
        heap.collect()
    loan = new(Loan, size_of(HostBuffer) // 8)
    buffer = cast(HostBuffer, loan.buffer)
    gil.hold()
    if cpython.PyObject_GetBuffer(exporter, loan.buffer, WITH_STRIDES_AND_FORMAT | (WRITABLE if is_writable else 0)):
        cpython.PyErr_Clear()
        raise TypeError("expected a buffer of numbers, got one that cannot be viewed")
    state.bytes_borrowed += buffer.size if state.loans else 0
    loan.next, state.loans = state.loans, bits(loan)
    view = new(View)
    view.loan, view.data, view.is_writable = loan, buffer.data, is_writable
    _read_format(view, buffer)
    _read_shape(view, buffer)
    return view


def _read_format(view: View, buffer: HostBuffer) -> None:
    """The format is in the notation of the `struct` module. Every supported processor is little-endian."""
    code, size = buffer.format, buffer.item_size
    kind: int = ItemKind.UNSIGNED
    if bits(code):
        view.is_swapped = _is_among(code[0], text(">!"))
        code += int(_is_among(code[0], text("@=<>!^")))
        kind = _kind_of(code[0]) if code[0] and not code[1] else -1
    if kind < 0 or size < (2 if kind == ItemKind.FLOAT else 1) or size > 8 or size & size - 1:
        raise TypeError("expected a buffer of bools, ints or floats of up to 64 bits, got one of other items")
    view.item_kind, view.item_size = kind, size


def _is_among(code: int, codes: Str) -> bool:
    return bits(libc.memchr(codes.data, code, codes.length)) != 0


def _kind_of(code: int) -> int:
    if _is_among(code, text("efd")):
        return ItemKind.FLOAT
    if _is_among(code, text("bhilqn")):
        return ItemKind.SIGNED
    if _is_among(code, text("BHILQN")):
        return ItemKind.UNSIGNED
    return ItemKind.BOOL if _is_among(code, text("?")) else -1


def _read_shape(view: View, buffer: HostBuffer) -> None:
    if buffer.dimensions != 1 and buffer.dimensions != 2:
        raise TypeError(f"expected a 1-D or 2-D buffer, got a {buffer.dimensions}-D one")
    view.length, view.stride = buffer.shape[0], buffer.item_size
    if buffer.dimensions == 2:
        view.has_rows, view.columns, view.column_stride = True, buffer.shape[1], buffer.item_size
        view.stride *= view.columns
    if bits(buffer.strides):  # `ctypes` leaves them out.
        view.stride = buffer.strides[0]
        view.column_stride = buffer.strides[buffer.dimensions - 1]
    if max(view.length, view.columns) > LONGEST:
        raise TypeError("expected a buffer that could fit in memory, got a longer one")


@inline
def end_all() -> None:
    """A call has ended."""
    if unlikely(context().loans != 0):
        give_back(True)


def end_unreachable() -> None:
    """Call this between marking and sweeping. Giving a buffer back may run host code, so that waits."""
    state = context()
    loan = cast(Loan | None, state.loans)
    state.bytes_borrowed = 0
    while loan:
        if not loan.mark:
            loan.mark = 1
            loan.has_ended = state.has_releases_due = True
        loan = cast(Loan | None, loan.next)


def give_back(is_all: bool) -> None:
    """Release the buffers of all the loans, or of those that have ended."""
    state = context()
    loan = cast(Loan | None, state.loans)
    state.loans = state.bytes_borrowed = 0
    while loan:
        following = cast(Loan | None, loan.next)
        if is_all or loan.has_ended:
            loan.has_ended = True
            gil.hold()
            cpython.PyBuffer_Release(loan.buffer)
        else:
            loan.next, state.loans = state.loans, bits(loan)
        loan = following
