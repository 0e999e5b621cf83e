"""`list`. Sorting is in `sorting.py`, and slices are in `subscripts.py`."""

from pinfold.dialect.vocabulary import (
    Ptr,
    box,
    builtin,
    each,
    holds,
    inline,
    move_bytes,
    new,
    paced,
    text,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import ints, listing, ranges, sequences
from pinfold.runtime.arguments import is_index, to_clamped_index, to_index
from pinfold.runtime.dict_views import DictItems, DictView
from pinfold.runtime.layouts import Buffer, List, Range, Str
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.protocol import NOT_IMPLEMENTED, plain_length
from pinfold.runtime.sequences import copy_words, count_of, is_sequence, items_of
from pinfold.runtime.words import box_short, is_short, unwrap
from pinfold.values.word import UNIT, Word

FIRST_CAPACITY = 5  # with the buffer's header, exactly three granules
LARGEST_GUESS = 1 << 14


@inline
def new_list(capacity: int) -> List:
    """An empty list with room for this many items."""
    if capacity == 0:
        return new(List)
    items = new(Buffer, capacity | 1)
    made = new(List)
    made.items, made.capacity = items, capacity | 1
    return made


def from_words(items: Ptr[Word], count: int) -> List:
    made = new_list(count)
    copy_words(made.items.words, items, count)
    made.length = count
    return made


def reserve(target: List, length: int) -> None:
    """Make room for `length` items in all."""
    if length > target.capacity:
        growth = target.capacity if target.capacity < 4096 else target.capacity >> 1
        capacity = max(max(length, FIRST_CAPACITY), target.capacity + growth) | 1
        items = new(Buffer, capacity)
        copy_words(items.words, target.items.words, target.length)
        target.items, target.capacity = items, capacity


def expect_items(empty: List, count: int) -> None:
    """Make room ahead of a comprehension. The count is a guess, so it is not allowed to claim much."""
    if count > 0:
        capacity = min(count, LARGEST_GUESS) | 1
        empty.items, empty.capacity = new(Buffer, capacity), capacity


@builtin("list.append", "put(self, item)")
@inline
def append(self: List, item: Word, /) -> None:
    length = self.length
    if unlikely(length == self.capacity):
        reserve(self, length + 1)
    self.items.words[length] = item
    self.length = length + 1


@builtin("list.extend", "put(self, items(iterable))")
def extend(self: List, iterable: Word, /) -> None:
    if is_sequence(iterable):
        count = count_of(iterable)
        charge_bulk(count)
        reserve(self, self.length + count)
        copy_words(self.items.words + self.length, items_of(iterable), count)
        self.length += count
        return
    if listing.extend_at_once(self, iterable):
        return
    reserve(self, self.length + _known_count(iterable))
    if holds(iterable, Range) and _extend_by_range(self, unbox(iterable, Range)):
        return
    for item in each(iterable):
        append(self, item)


def _extend_by_range(target: List, source: Range) -> bool:
    """For a range of short ints. Gives whether it is one."""
    if not (is_short(box(source.start)) and is_short(box(source.stop)) and is_short(box(source.step))):
        return False
    item, stop, step = ints.untag(source.start), ints.untag(source.stop), ints.untag(source.step)
    while item < stop if step > 0 else item > stop:
        charge(1)
        append(target, box_short(item))
        item += step
    return True


def _known_count(iterable: Word) -> int:
    """How many items there will be, where that is known without running script code. Otherwise zero."""
    if holds(iterable, Range):
        return min(to_clamped_index(box(ranges.length_of(unbox(iterable, Range)))), 1 << 20)
    if holds(iterable, DictItems):
        return unbox(iterable, DictView).table.length
    return max(plain_length(iterable), 0)


@builtin("list", "return list(items(iterable))")
def list_of(iterable: Word = UNIT, /) -> List:
    made = new_list(0)
    if iterable != UNIT:
        extend(made, iterable)
    return made


@builtin("list.__init__", "put(self, items(iterable))")
def initialise(self: List, iterable: Word = UNIT, /) -> None:
    clear(self)
    if iterable != UNIT:
        extend(self, iterable)


@inline
def get_item(source: List, index: int, may_be_negative: bool = True) -> Word:
    index += source.length if may_be_negative and index < 0 else 0
    if unlikely(not ult(index, source.length)):
        raise IndexError("list index out of range")
    return source.items.words[index]


@inline
def set_item(target: List, index: int, item: Word, may_be_negative: bool = True) -> None:
    index += target.length if may_be_negative and index < 0 else 0
    if unlikely(not ult(index, target.length)):
        raise IndexError("list assignment index out of range")
    target.items.words[index] = item


def every(source: List, start: int, step: int, count: int) -> List:
    charge_bulk(count)
    part = new_list(count)
    if step == 1:
        copy_words(part.items.words, source.items.words + start, count)
    else:
        for index in paced(range(count)):
            part.items.words[index] = source.items.words[start + index * step]
    part.length = count
    return part


def splice(target: List, start: int, removed: int, added: int) -> None:
    """Replace `removed` items by a gap of `added`, which the caller fills before anything allocates."""
    following = target.length - start - removed
    charge_bulk(added if added == removed else following + added)
    reserve(target, target.length - removed + added)
    if added != removed:
        move_bytes(target.items.words + start + added, target.items.words + start + removed, 8 * following)
    target.length += added - removed


def replace(target: List, start: int, removed: int, source: List) -> None:
    if removed == source.length:
        charge_bulk(removed)
    else:
        splice(target, start, removed, source.length)
    copy_words(target.items.words + start, source.items.words, source.length)


@builtin("list.insert", "put(self, item)")
def insert(self: List, index: int, item: Word, /) -> None:
    index = max(index + self.length, 0) if index < 0 else min(index, self.length)
    splice(self, index, 0, 1)
    self.items.words[index] = item


@builtin("list.pop", "return items(self)")
@inline
def pop(self: List, index: int = -1, /) -> Word:
    if index != -1 or self.length == 0:
        return _pop_inner(self, index)
    self.length -= 1
    return self.items.words[self.length]


def _pop_inner(source: List, index: int) -> Word:
    if source.length == 0:
        raise IndexError("pop from empty list")
    index += source.length if index < 0 else 0
    if not ult(index, source.length):
        raise IndexError("pop index out of range")
    item = source.items.words[index]
    splice(source, index, 1, 0)
    return item


@builtin("list.remove", "compare(items(self), item)")
def remove(self: List, item: Word, /) -> None:
    index = sequences.find_between(box(self), item, UNIT, UNIT)
    if index < 0:
        raise ValueError("list.remove(x): x not in list")
    if index < self.length:
        splice(self, index, 1, 0)


@builtin("list.clear", "ignore(self)")
def clear(self: List, /) -> None:
    self.length = 0


@builtin("list.copy", "return list(items(self))")
def copy(self: List, /) -> List:
    return every(self, 0, 1, self.length)


@builtin("list.reverse", "ignore(self)")
def reverse(self: List, /) -> None:
    charge_bulk(self.length)
    items, last = self.items.words, self.length - 1
    for index in range(self.length >> 1):
        items[index], items[last - index] = items[last - index], items[index]


@builtin("list.__len__", "ignore(self)")
def length_of(self: List, /) -> int:
    return self.length


@builtin("list.__add__", "return list(items(self) | items(other))")
def concatenate(self: List, other: Word, /) -> Word:
    if not holds(unwrap(other), List):
        return NOT_IMPLEMENTED
    joined = new_list(self.length + count_of(unwrap(other)))
    extend(joined, box(self))
    extend(joined, unwrap(other))
    return box(joined)


@builtin("list.__iadd__", "put(self, items(other)); return self")
def concatenate_in_place(self: Word, other: Word, /) -> Word:
    extend(_receiver(self), other)
    return self


def _receiver(word: Word) -> List:
    """For methods that return `self`, which may be an instance of a subclass."""
    if not holds(unwrap(word), List):
        raise TypeError("expected a list")
    return unbox(unwrap(word), List)


def _repeated(source: List, times: int) -> List:
    total = sequences.repeated_length(source.length, times)
    charge_bulk(total)
    repeated = new_list(total)
    sequences.fill_repeating(repeated.items.words, total, source.items.words, source.length)
    repeated.length = total
    return repeated


@builtin("list.__mul__", "return list(items(self))")
@builtin("list.__rmul__", "return list(items(self))")
def repeat(self: List, times: Word, /) -> Word:
    return box(_repeated(self, to_index(times))) if is_index(times) else NOT_IMPLEMENTED


@builtin("list.__imul__", "return self")
def repeat_in_place(self: Word, times: int, /) -> Word:
    target = _receiver(self)
    repeated = _repeated(target, times)
    target.items, target.capacity, target.length = repeated.items, repeated.capacity, repeated.length
    return self


@builtin("list.__contains__", "compare(items(self), item)")
def contains(self: List, item: Word, /) -> bool:
    return sequences.find_between(box(self), item, UNIT, UNIT) >= 0


@builtin("list.index", "compare(items(self), item); show(item); return size")
def index_of(self: List, item: Word, start: Word = UNIT, stop: Word = UNIT, /) -> int:
    index = sequences.find_between(box(self), item, start, stop)
    if index < 0:
        raise ValueError("list.index(x): x not in list")
    return index


@builtin("list.count", "compare(items(self), item); return size")
def occurrences(self: List, item: Word, /) -> int:
    return sequences.occurrences(box(self), item)


@builtin("list.__repr__", "show(self)")
def describe(self: List, /) -> Str:
    return sequences.describe_items(box(self), text("["), text("]"))
