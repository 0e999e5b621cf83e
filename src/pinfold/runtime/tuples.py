"""`tuple`."""

from pinfold.dialect.vocabulary import (
    Ptr,
    box,
    builtin,
    holds,
    inline,
    literal,
    new,
    paced,
    text,
    ult,
    unbox,
    unlikely,
)
from pinfold.runtime import deques, lists, sequences
from pinfold.runtime.arguments import is_index, to_index
from pinfold.runtime.deques import Deque
from pinfold.runtime.layouts import List, Str, Tuple
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.sequences import copy_words
from pinfold.runtime.words import unwrap
from pinfold.values.word import NONE, UNIT, Word

EMPTY: Word = literal(())


@inline
def new_unfilled(length: int) -> Tuple:
    """The caller must write every item before anything else allocates."""
    made = new(Tuple, length)
    made.length = length
    return made


def new_tuple(length: int) -> Tuple:
    """A tuple of `None`s, to be filled at leisure."""
    made = new_unfilled(length)
    for index in paced(range(length)):
        made.items[index] = NONE
    return made


def from_words(items: Ptr[Word], count: int) -> Tuple:
    if count == 0:
        return unbox(EMPTY, Tuple)
    made = new_unfilled(count)
    copy_words(made.items, items, count)
    return made


def single(item: Word) -> Tuple:
    made = new_unfilled(1)
    made.items[0] = item
    return made


@inline
def pair(first: Word, second: Word) -> Tuple:
    made = new_unfilled(2)
    made.items[0], made.items[1] = first, second
    return made


@builtin("_native.tuple_of_list", "return tuple_of(items(source))")
def tuple_of_list(source: List, /) -> Tuple:
    charge_bulk(source.length)
    made = new_unfilled(source.length)
    copy_words(made.items, source.items.words, source.length)
    return made


@builtin("tuple", "return tuple_of(items(iterable))")
def tuple_of(iterable: Word = EMPTY, /) -> Tuple:
    if holds(iterable, Tuple):
        return unbox(iterable, Tuple)
    if holds(iterable, Deque):
        return deques.to_tuple(unbox(iterable, Deque))
    return tuple_of_list(unbox(iterable, List) if holds(iterable, List) else lists.list_of(iterable))


@inline
def get_item(source: Tuple, index: int, may_be_negative: bool = True) -> Word:
    index += source.length if may_be_negative and index < 0 else 0
    if unlikely(not ult(index, source.length)):
        raise IndexError("tuple index out of range")
    return source.items[index]


def every(source: Tuple, start: int, step: int, count: int) -> Tuple:
    charge_bulk(count)
    part = new_unfilled(count)
    for index in paced(range(count)):
        part.items[index] = source.items[start + index * step]
    return part


@builtin("tuple.__len__", "ignore(self)")
def length_of(self: Tuple, /) -> int:
    return self.length


@builtin("tuple.__add__", "return tuple_of(items(self) | items(other))")
def concatenate(self: Tuple, other: Word, /) -> Word:
    if not holds(unwrap(other), Tuple):
        return NOT_IMPLEMENTED
    right = unbox(unwrap(other), Tuple)
    charge_bulk(self.length + right.length)
    joined = new_unfilled(self.length + right.length)
    copy_words(joined.items, self.items, self.length)
    copy_words(joined.items + self.length, right.items, right.length)
    return box(joined)


@builtin("tuple.__mul__", "return tuple_of(items(self))")
@builtin("tuple.__rmul__", "return tuple_of(items(self))")
def repeat(self: Tuple, times: Word, /) -> Word:
    if not is_index(times):
        return NOT_IMPLEMENTED
    total = sequences.repeated_length(self.length, to_index(times))
    charge_bulk(total)
    repeated = new_unfilled(total)
    sequences.fill_repeating(repeated.items, total, self.items, self.length)
    return box(repeated)


@builtin("tuple.__contains__", "compare(items(self), item)")
def contains(self: Tuple, item: Word, /) -> bool:
    return sequences.find(box(self), item, 0, self.length) >= 0


@builtin("tuple.index", "compare(items(self), item); return size")
def index_of(self: Tuple, item: Word, start: Word = UNIT, stop: Word = UNIT, /) -> int:
    index = sequences.find_between(box(self), item, start, stop)
    if index < 0:
        raise ValueError("tuple.index(x): x not in tuple")
    return index


@builtin("tuple.count", "compare(items(self), item); return size")
def count_of(self: Tuple, item: Word, /) -> int:
    return sequences.occurrences(box(self), item)


@builtin("tuple.__repr__", "show(self)")
def describe(self: Tuple, /) -> Str:
    return sequences.describe_items(box(self), text("("), text(",)") if self.length == 1 else text(")"))
