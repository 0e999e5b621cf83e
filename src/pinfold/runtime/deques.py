"""`collections.deque`."""

from typing import cast

from pinfold.dialect.vocabulary import (
    box,
    builtin,
    builtin_class,
    each,
    holds,
    inline,
    leading_zeros,
    new,
    paced,
    text,
    ule,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import lists, subscripts, tuples
from pinfold.runtime.arguments import expect, is_index, to_clamped_index, to_exact, to_index
from pinfold.runtime.calls import call1, call2
from pinfold.runtime.comparing import EQ, GE, GT, LE, LT, compare, same_or_equal
from pinfold.runtime.layouts import Iterator, Object, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.protocol import NOT_IMPLEMENTED, begin_printing, end_printing
from pinfold.runtime.sequences import copy_words, count_of, is_sequence, items_of
from pinfold.runtime.words import class_of, is_short, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import FALSE, NONE, UNIT, Word

UNBOUNDED = -1


class Deque(Object, kind=HeapKind.DEQUE, name="collections.deque"):
    """The items are `count` slots of `ring`, from `head` and wrapping round. The other slots hold `None`.

    The ring's length is zero or a power of two. `version` changes whenever items come, go or move.
    """

    ring: Tuple
    head: int
    count: int
    limit: int
    version: int


class DequeIterator(Iterator, name="_collections._deque_iterator"):
    source: Deque
    position: int
    stride: int
    version: int


def _new_deque(limit: int) -> Deque:
    made = new(Deque)
    made.ring, made.limit = unbox(tuples.EMPTY, Tuple), limit
    return made


@inline
def _slot(deque: Deque, index: int) -> int:
    return deque.head + index & deque.ring.length - 1


@inline
def item_at(deque: Deque, index: int) -> Word:
    return deque.ring.items[_slot(deque, index)]


@inline
def _put(deque: Deque, index: int, item: Word) -> None:
    deque.ring.items[_slot(deque, index)] = item


def _grow(deque: Deque) -> None:
    ring = tuples.new_tuple(max(2 * deque.count, 4))
    for index in paced(range(deque.count)):
        ring.items[index] = item_at(deque, index)
    deque.ring, deque.head = ring, 0


@inline
def _open_slot(deque: Deque) -> None:
    if unlikely(deque.count == deque.ring.length):
        _grow(deque)
    deque.count += 1
    deque.version += 1


@inline
def _close_slot(deque: Deque, index: int) -> Word:
    if unlikely(deque.count == 0):
        raise IndexError("pop from an empty deque")
    item = item_at(deque, index)
    _put(deque, index, NONE)
    deque.count -= 1
    deque.version += 1
    return item


@builtin("collections.deque", "return deque(items(iterable))")
def deque_of(iterable: Word = UNIT, maxlen: Word = NONE) -> Deque:
    made = _new_deque(UNBOUNDED)
    initialise(made, iterable, maxlen)
    return made


@builtin("collections.deque.__init__")
def initialise(self: Deque, /, iterable: Word = UNIT, maxlen: Word = NONE) -> None:
    limit = UNBOUNDED if maxlen == NONE else to_index(maxlen)
    if limit < 0 and maxlen != NONE:
        raise ValueError("maxlen must be non-negative")
    clear(self)
    self.limit = limit
    if iterable != UNIT:
        extend(self, iterable)


@builtin("collections.deque.maxlen", "return int | None", getter=True)
def limit_of(self: Deque, /) -> Word:
    return NONE if self.limit == UNBOUNDED else box(self.limit)


@builtin("collections.deque.__len__", "ignore(self)")
def length(self: Deque, /) -> int:
    return self.count


@builtin("collections.deque.append", "put(self, item)")
def append(self: Deque, item: Word, /) -> None:
    _open_slot(self)
    _put(self, self.count - 1, item)
    if not ule(self.count, self.limit):
        pop_left(self)


@builtin("collections.deque.appendleft", "put(self, item)")
def append_left(self: Deque, item: Word, /) -> None:
    _open_slot(self)
    self.head = _slot(self, -1)
    _put(self, 0, item)
    if not ule(self.count, self.limit):
        pop(self)


@builtin("collections.deque.pop", "return items(self)")
@inline
def pop(self: Deque, /) -> Word:
    return _close_slot(self, self.count - 1)


@builtin("collections.deque.popleft", "return items(self)")
@inline
def pop_left(self: Deque, /) -> Word:
    item = _close_slot(self, 0)
    self.head = _slot(self, 1)
    return item


def _fill(deque: Deque, sequence: Word) -> None:
    count = count_of(sequence)
    charge_bulk(count)
    ring = deque.ring if count <= deque.ring.length else tuples.new_tuple(1 << 64 - leading_zeros(count - 1 | 3))
    copy_words(ring.items, items_of(sequence), count)
    deque.ring, deque.head, deque.count, deque.version = ring, 0, count, deque.version + 1


def _extend(deque: Deque, iterable: Word, on_left: bool) -> None:
    if (
        is_sequence(iterable)
        and deque.count == 0
        and not on_left
        and 0 < count_of(iterable)
        and ule(count_of(iterable), deque.limit)
    ):
        _fill(deque, iterable)
        return
    for item in each(box(lists.list_of(iterable)) if unwrap(iterable) == box(deque) else iterable):
        if on_left:
            append_left(deque, item)
        else:
            append(deque, item)


@builtin("collections.deque.extend", "put(self, items(iterable))")
def extend(self: Deque, iterable: Word, /) -> None:
    _extend(self, iterable, False)


@builtin("collections.deque.extendleft", "put(self, items(iterable))")
def extend_left(self: Deque, iterable: Word, /) -> None:
    _extend(self, iterable, True)


@builtin("collections.deque.clear", "ignore(self)")
def clear(self: Deque, /) -> None:
    self.version += int(self.count > 0)
    self.ring, self.head, self.count = unbox(tuples.EMPTY, Tuple), 0, 0


def _receiver(word: Word) -> Deque:
    """For methods that need `self` as it is, which may be an instance of a subclass."""
    return cast(Deque, expect(word, builtin_class("collections.deque")))


@builtin("collections.deque.copy", "return deque(items(self))")
@builtin("collections.deque.__copy__")
def copy(self: Word, /) -> Word:
    limit, cls = limit_of(_receiver(self)), box(class_of(self))
    return call1(cls, self) if limit == NONE else call2(cls, self, limit)


@builtin("collections.deque.rotate", "ignore(self)")
def rotate(self: Deque, steps: int = 1, /) -> None:
    if self.count < 2:
        return
    rightwards = steps % self.count
    leftwards = self.count - rightwards
    charge(min(rightwards, leftwards) >> 1)
    self.version += 1
    for _ in paced(range(min(rightwards, leftwards))):
        if rightwards < leftwards:
            append_left(self, pop(self))
        else:
            append(self, pop_left(self))


@builtin("collections.deque.reverse", "ignore(self)")
def reverse(self: Deque, /) -> None:
    charge_bulk(self.count)
    self.version += 1
    for index in paced(range(self.count >> 1)):
        item = item_at(self, index)
        _put(self, index, item_at(self, self.count - 1 - index))
        _put(self, self.count - 1 - index, item)


def _position(deque: Deque, key: Word) -> int:
    if not (is_short(key) or is_index(key)):
        raise TypeError(f"sequence index must be integer, not '{class_of(key).error_name}'")
    index = subscripts.exact_to_position(to_exact(key))
    index += deque.count if index < 0 else 0
    if not ult(index, deque.count):
        raise IndexError("deque index out of range")
    return index


@builtin("collections.deque.__getitem__")
def get_item(self: Deque, key: Word, /) -> Word:
    return item_at(self, _position(self, key))


@builtin("collections.deque.__setitem__")
def set_item(self: Deque, key: Word, item: Word, /) -> None:
    _put(self, _position(self, key), item)


@builtin("collections.deque.__delitem__")
def delete_item(self: Deque, key: Word, /) -> None:
    _remove_at(self, _position(self, key))


def _remove_at(deque: Deque, position: int) -> None:
    """The gap is closed from the nearer end."""
    charge_bulk(min(position, deque.count - position))
    if position < deque.count >> 1:
        for index in reversed(range(position)):
            _put(deque, index + 1, item_at(deque, index))
        pop_left(deque)
    else:
        for index in range(position + 1, deque.count):
            _put(deque, index - 1, item_at(deque, index))
        pop(deque)


@builtin("collections.deque.insert", "put(self, item)")
def insert(self: Deque, position: int, item: Word, /) -> None:
    if self.count == self.limit:
        raise IndexError("deque already at its maximum size")
    position = max(position + self.count, 0) if position < 0 else min(position, self.count)
    charge_bulk(min(position, self.count - position))
    if position < self.count >> 1:
        append_left(self, item)
        for index in range(position):
            _put(self, index, item_at(self, index + 1))
    else:
        append(self, item)
        for index in reversed(range(position + 1, self.count)):
            _put(self, index, item_at(self, index - 1))
    _put(self, position, item)


@inline
def _check_unchanged(deque: Deque, version: int) -> None:
    if unlikely(deque.version != version):
        raise RuntimeError("deque mutated during iteration")


def _find(deque: Deque, item: Word, start: int, stop: int) -> int:
    """The first index in the range whose item equals this one, or -1. The search ends if the deque changes."""
    version = deque.version
    for index in range(start, min(stop, deque.count)):
        charge(1)
        if same_or_equal(item_at(deque, index), item):
            return index
        if deque.version != version:
            break
    return -1


def _find_unchanged(deque: Deque, item: Word, start: int, stop: int) -> int:
    version = deque.version
    index = _find(deque, item, start, stop)
    if index < 0:
        _check_unchanged(deque, version)
    return index


@builtin("collections.deque.__contains__")
def contains(self: Deque, item: Word, /) -> bool:
    return _find_unchanged(self, item, 0, self.count) >= 0


@builtin("collections.deque.index")
def index_of(self: Deque, item: Word, start: Word = UNIT, stop: Word = UNIT, /) -> int:
    low = 0 if start == UNIT else to_clamped_index(start)
    high = self.count if stop == UNIT else to_clamped_index(stop)
    index = _find_unchanged(
        self, item, max(low + self.count, 0) if low < 0 else low, high + self.count if high < 0 else high
    )
    if index < 0:
        raise ValueError("deque.index(x): x not in deque")
    return index


@builtin("collections.deque.count", "compare(items(self), item); return size")
def occurrences(self: Deque, item: Word, /) -> int:
    version, total = self.version, 0
    for index in range(self.count):
        charge(1)
        total += int(same_or_equal(item_at(self, index), item))
        _check_unchanged(self, version)
    return total


@builtin("collections.deque.remove", "compare(items(self), item); show(item)")
def remove(self: Deque, item: Word, /) -> None:
    version = self.version
    index = _find(self, item, 0, self.count)
    if self.version != version:
        raise IndexError("deque mutated during iteration")
    if index < 0:
        raise ValueError("deque.remove(x): x not in deque")
    _remove_at(self, index)


def to_tuple(source: Deque) -> Tuple:
    charge_bulk(source.count)
    items = tuples.new_unfilled(source.count)
    for index in paced(range(source.count)):
        items.items[index] = item_at(source, index)
    return items


def _new_iterator(source: Deque, position: int, stride: int) -> Word:
    made = new(DequeIterator)
    made.step, made.source, made.position, made.stride, made.version = _step, source, position, stride, source.version
    return box(made)


@builtin("collections.deque.__iter__")
def iterate_deque(self: Deque, /) -> Word:
    return _new_iterator(self, 0, 1)


@builtin("collections.deque.__reversed__")
def iterate_backwards(self: Deque, /) -> Word:
    return _new_iterator(self, self.count - 1, -1)


def _step(iterator: Iterator) -> Word:
    self = cast(DequeIterator, iterator)
    _check_unchanged(self.source, self.version)
    if not ult(self.position, self.source.count):
        return UNIT
    self.position += self.stride
    return item_at(self.source, self.position - self.stride)


@builtin("collections.deque.__add__")
def concatenate(self: Word, other: Word, /) -> Word:
    return concatenate_in_place(copy(self), other) if holds(unwrap(other), Deque) else NOT_IMPLEMENTED


@builtin("collections.deque.__iadd__")
def concatenate_in_place(self: Word, other: Word, /) -> Word:
    extend(_receiver(self), other)
    return self


@builtin("collections.deque.__mul__")
@builtin("collections.deque.__rmul__")
def repeat(self: Word, times: Word, /) -> Word:
    return repeat_in_place(copy(self), to_index(times)) if is_index(times) else NOT_IMPLEMENTED


@builtin("collections.deque.__imul__")
def repeat_in_place(self: Word, times: int, /) -> Word:
    deque = _receiver(self)
    items = lists.list_of(box(deque))
    if deque.limit != UNBOUNDED and times > 0:
        times = min(times - 1, deque.limit // max(deque.count, 1)) + 1
    repeated = lists.repeat(items, box(times))
    clear(deque)
    extend(deque, repeated)
    return self


def _compare(comparison: int, left: Deque, other: Word) -> Word:
    if not holds(unwrap(other), Deque):
        return NOT_IMPLEMENTED
    if comparison == EQ and left.count != _receiver(other).count:
        return FALSE
    return compare(comparison, box(to_tuple(left)), box(to_tuple(_receiver(other))))


@builtin("collections.deque.__eq__")
def equals(self: Deque, other: Word, /) -> Word:
    return _compare(EQ, self, other)


@builtin("collections.deque.__lt__")
def less(self: Deque, other: Word, /) -> Word:
    return _compare(LT, self, other)


@builtin("collections.deque.__le__")
def less_or_equal(self: Deque, other: Word, /) -> Word:
    return _compare(LE, self, other)


@builtin("collections.deque.__gt__")
def greater(self: Deque, other: Word, /) -> Word:
    return _compare(GT, self, other)


@builtin("collections.deque.__ge__")
def greater_or_equal(self: Deque, other: Word, /) -> Word:
    return _compare(GE, self, other)


@builtin("collections.deque.__repr__")
def describe(self: Word, /) -> Str:
    limit = limit_of(_receiver(self))
    if not begin_printing(self):
        return text("[...]")
    try:
        ending = text("") if limit == NONE else text(f", maxlen={limit}")
        return text(f"{class_of(self).name}({box(lists.list_of(self))!r}{ending})")
    finally:
        end_printing()
