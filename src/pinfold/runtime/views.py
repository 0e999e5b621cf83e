"""What a script can do with a view of a host's buffer. See `loans.py` for where views come from."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    box,
    builtin,
    holds,
    inline,
    new,
    scratch,
    text,
    ult,
    unbox,
    unlikely,
    words,
)
from pinfold.runtime import lists, tuples, view_items
from pinfold.runtime.arguments import is_index, to_clamped_index
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.iteration import Cursor, end_cursor, start_cursor
from pinfold.runtime.layouts import Bytes, Iterator, List, Slice, Str, Tuple, View
from pinfold.runtime.limits import charge
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.subscripts import Span, span_within
from pinfold.runtime.words import box_short, class_of
from pinfold.values.word import CANONICAL_NAN, FALSE, TRUE, Word


class ViewIterator(Cursor, name="view_iterator"):
    pass


@builtin("view.__len__")
@inline
def length(self: View, /) -> int:
    """Everything that reaches the host's memory asks for this first."""
    if unlikely(self.loan.has_ended):
        _raise_ended()
    return self.length


def _raise_ended() -> NoReturn:
    raise ValueError("a view is valid only during the call that it was passed to; keep a copy from tolist() instead")


@inline
def _offset(index: int, count: int, stride: int, may_be_negative: bool = True) -> int:
    position = index + count if may_be_negative and index < 0 else index
    if unlikely(not ult(position, count)):
        _raise_out_of_range()
    return position * stride


def _raise_out_of_range() -> NoReturn:
    raise IndexError("view index out of range")


@inline
def address_of(view: View, index: int, may_be_negative: bool = True) -> Ptr[U8]:
    return view.data + _offset(index, length(view), view.stride, may_be_negative)


@inline
def is_plain(view: View) -> bool:
    """Whether it is 1-D, with 64-bit items in this machine's byte order."""
    return view.item_size == 8 and not view.is_swapped and not view.has_rows


@inline
def plain_kind(value: Word) -> int:
    """The `ItemKind` of a plain view, or -1 for any other value."""
    return unbox(value, View).item_kind if holds(value, View) and is_plain(unbox(value, View)) else -1


@inline
def writable_address(view: View, index: int, may_be_negative: bool = True) -> Ptr[U8]:
    _check_writable(view)
    return address_of(view, index, may_be_negative)


@inline
def _check_writable(view: View) -> None:
    if unlikely(not view.is_writable):
        _raise_read_only(view)


def _raise_read_only(view: View) -> NoReturn:
    length(view)
    raise TypeError("the view is read-only; the host can pass it as pinfold.writable(...)")


def _line(source: View, data: Ptr[U8], count: int, stride: int) -> View:
    """A 1-D view of some of the same buffer."""
    view = new(View)
    view.loan, view.data, view.length, view.stride = source.loan, data, count, stride
    view.item_kind, view.item_size = source.item_kind, source.item_size
    view.is_swapped, view.is_writable = source.is_swapped, source.is_writable
    return view


@inline
def _item_at(view: View, address: Ptr[U8]) -> Word:
    if view.has_rows:
        return box(_line(view, address, view.columns, view.column_stride))
    return view_items.load(view, address)


def get_at(view: View, index: int) -> Word:
    return _item_at(view, address_of(view, index))


def _pick(key: Word, count: int, stride: int, span: Span) -> None:
    """Apply a key to one dimension. `start` and `step` are left in bytes, and `count` is -1 for a single index."""
    if holds(key, Slice):
        span_within(span, count, unbox(key, Slice).start, unbox(key, Slice).stop, unbox(key, Slice).step)
        span.start, span.step = span.start * stride, span.step * stride
    elif is_index(key):
        span.start, span.count = _offset(to_clamped_index(key), count, stride), -1
    else:
        raise TypeError(f"view indices must be integers or slices, not {class_of(key).error_name}")


def _select(view: View, key: Word, rows: Span, columns: Span) -> Ptr[U8]:
    """Where the part that a key picks starts. A dimension that the part lacks has a negative `count`."""
    rows.start, rows.step, rows.count = 0, view.stride, length(view)
    columns.start, columns.step, columns.count = 0, view.column_stride, view.columns if view.has_rows else -1
    if not holds(key, Tuple):
        _pick(key, view.length, view.stride, rows)
        return view.data + rows.start
    keys = unbox(key, Tuple)
    if keys.length > dimensions(view):
        raise IndexError(f"too many indices for a {dimensions(view)}-D view")
    if keys.length > 0:
        _pick(keys.items[0], view.length, view.stride, rows)
    if keys.length > 1:
        _pick(keys.items[1], view.columns, view.column_stride, columns)
    return view.data + (rows.start + columns.start)


@builtin("view.__getitem__")
def get_item(self: View, key: Word, /) -> Word:
    spans = scratch(Span, 2)
    rows, columns = spans[0], spans[1]
    start = _select(self, key, rows, columns)
    if rows.count < 0:
        return (
            view_items.load(self, start) if columns.count < 0 else box(_line(self, start, columns.count, columns.step))
        )
    part = _line(self, start, rows.count, rows.step)
    part.has_rows, part.columns, part.column_stride = columns.count >= 0, columns.count, columns.step
    return box(part)


@builtin("view.__setitem__")
def set_item(self: View, key: Word, value: Word, /) -> None:
    _check_writable(self)
    spans = scratch(Span, 2)
    rows, columns = spans[0], spans[1]
    start = _select(self, key, rows, columns)
    if rows.count >= 0 and columns.count >= 0:
        raise TypeError("assign to a 2-D view one row or column at a time")
    if rows.count < 0 and columns.count < 0:
        view_items.store(self, start, view_items.encode(self, value))
    else:
        _assign(self, start, rows if rows.count >= 0 else columns, lists.list_of(value))


def _assign(view: View, start: Ptr[U8], span: Span, items: List) -> None:
    if items.length != span.count:
        raise ValueError(f"cannot assign {items.length} items to {span.count} items of a view")
    for index in range(span.count):
        charge(1)
        view_items.store(view, start + index * span.step, view_items.encode(view, items.items.words[index]))


@builtin("view.__iter__")
def iterate_view(self: View, /) -> Word:
    length(self)
    return start_cursor(new(ViewIterator), box(self), _step)


def _step(iterator: Iterator) -> Word:
    cursor = cast(Cursor, iterator)
    view = unbox(cursor.source, View)
    if cursor.position >= length(view):
        return end_cursor(cursor)
    cursor.position += 1
    return _item_at(view, view.data + (cursor.position - 1) * view.stride)


@inline
def _equal(item: Word, other: Word) -> bool:
    """An item is made afresh each time that it is read, so a NaN is never the same one."""
    return item != Word(CANONICAL_NAN) and same_or_equal(item, other)


@builtin("view.__contains__")
def contains(self: View, wanted: Word, /) -> bool:
    """As in NumPy, this looks at every number of a 2-D view."""
    for index in range(length(self)):
        charge(1)
        item = get_at(self, index)
        if contains(unbox(item, View), wanted) if self.has_rows else _equal(item, wanted):
            return True
    return False


@builtin("view.__eq__")
def equals(self: View, other: Word, /) -> Word:
    """As a `memoryview` does, a view equals bytes or another view with equal items."""
    is_view = holds(other, View)
    if not (is_view or holds(other, Bytes)):
        return NOT_IMPLEMENTED
    if length(self) != (length(unbox(other, View)) if is_view else unbox(other, Bytes).length):
        return FALSE
    for index in range(self.length):
        charge(1)
        theirs = get_at(unbox(other, View), index) if is_view else box_short(unbox(other, Bytes).data[index])
        if not _equal(get_at(self, index), theirs):
            return FALSE
    return TRUE


@builtin("view.__hash__")
def hash_view(self: View, /) -> int:
    raise TypeError("unhashable type: 'view'")


@builtin("view.tolist")
def to_list(self: View, /) -> List:
    copy = lists.new_list(length(self))
    for index in range(self.length):
        charge(1)
        item = _item_at(self, self.data + index * self.stride)
        lists.append(copy, box(to_list(unbox(item, View))) if self.has_rows else item)
    return copy


@builtin("view.ndim", getter=True)
def dimensions(self: View, /) -> int:
    length(self)
    return 2 if self.has_rows else 1


@builtin("view.shape", getter=True)
def shape_of(self: View, /) -> Tuple:
    return tuples.from_words(words(box_short(self.length), box_short(self.columns)), dimensions(self))


@builtin("view.__repr__")
def describe(self: View, /) -> Str:
    if self.loan.has_ended:
        return text("<released view>")
    return text(f"<view of {view_items.type_name(self)}, shape {box(shape_of(self))!r}>")
