"""The buffers of a result's column, as it is filled. `tables/builders.py` lays them out, and takes them over.

An item is written at a given place, and a column has no length of its own. So a row that fails halfway needs no
undoing: whatever is written in its place hides what it left.
"""

from typing import cast

from pinfold.dialect.vocabulary import U8, U32, Ptr, Struct, bits, cold, context, fill_bytes, inline, unlikely
from pinfold.runtime import heap, libc
from pinfold.runtime.limits import stop
from pinfold.values.columns import ColumnKind
from pinfold.values.stops import Stop

LEAST_CAPACITY = 64


class Column(Struct):
    """`values` has `width` bytes for each item, and for one more. For text and lists, they are 64-bit offsets."""

    kind: int
    is_declared: bool  # by an annotation, under which a bool is also a number
    whole: int  # the digits that an int may have, or a decimal before its point
    scale: int
    width: int
    capacity: int
    has_nulls: bool
    validity: Ptr[U8]  # a bit for each item, which starts out set
    values: Ptr[int]
    is_lent: bool  # `values` is the host's, and has room for the whole batch
    text: Ptr[U8]
    text_capacity: int
    charged: int  # how much of the instance's memory these buffers count as
    name: Ptr[U32]  # for a field of a struct
    name_length: int
    child_count: int
    children: Ptr[Column]


def _resized(column: Column, memory: Ptr[U8], old: int, size: int) -> Ptr[U8]:
    heap.reserve(size - old)
    grown = libc.realloc(memory, size)
    if not bits(grown):
        stop(Stop.MEMORY)
    context().committed += size - old
    column.charged += size - old
    return grown


@inline
def make_room(column: Column, at: int) -> None:
    if unlikely(at >= column.capacity):
        _grow(column, at + 1)


@cold
def _grow(column: Column, count: int) -> None:
    old = column.capacity
    capacity = max(max(count, 2 * old), LEAST_CAPACITY) + 7 & -8
    column.validity = _resized(column, column.validity, old >> 3, capacity >> 3)
    fill_bytes(column.validity + (old >> 3), 0xFF, capacity - old >> 3)
    if not column.is_lent:
        memory = _resized(column, cast(Ptr[U8], column.values), old * column.width, (capacity + 1) * column.width)
        column.values = cast(Ptr[int], memory)
        if old == 0:
            column.values[0] = 0
    column.capacity = capacity


@inline
def claim_text(column: Column, at: int, size: int) -> Ptr[U8]:
    """Where to write an item of so many bytes. Eight more may be written after them."""
    start = column.values[at]
    if unlikely(start + size + 8 > column.text_capacity):
        _grow_text(column, at + 1, start + size)
    column.values[at + 1] = start + size
    return column.text + start


@cold
def _grow_text(column: Column, count: int, size: int) -> None:
    """The first `count` items suggest how much the rest will need, but a guess may not take much of the limit."""
    guess = (size // count + 1) * (column.capacity + (column.capacity >> 3)) if count >= LEAST_CAPACITY else 0
    capacity = max(size + (size >> 1) + LEAST_CAPACITY, min(guess, context().memory_limit >> 5))
    column.text = _resized(column, column.text, column.text_capacity, capacity)
    column.text_capacity = capacity


@inline
def mark_valid(column: Column, at: int) -> None:
    make_room(column, at)
    column.validity[at >> 3] |= 1 << (at & 7)


def write_null(column: Column, at: int) -> None:
    make_room(column, at)
    column.validity[at >> 3] &= ~(1 << (at & 7))
    column.has_nulls = True
    match column.kind:
        case ColumnKind.STR | ColumnKind.BYTES | ColumnKind.LIST:
            column.values[at + 1] = column.values[at]
        case ColumnKind.STRUCT:
            for number in range(column.child_count):
                write_null(column.children[number], at)
        case _:
            for limb in range(column.width >> 3):
                column.values[at * (column.width >> 3) + limb] = 0
