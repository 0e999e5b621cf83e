"""`sorted` and `list.sort`.

The items stay where they are until the order is known. What is sorted is an array of records, each of which
names an item by its index, so the collector need not trace it and a failure loses nothing.
"""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, Struct, bits, builtin, context, holds, inline, keep_alive, new, paced
from pinfold.runtime import decimal_methods, lists, merge_sort, moment_orders, radix_sort
from pinfold.runtime.calls import call
from pinfold.runtime.layouts import Buffer, Instance, List
from pinfold.runtime.limits import charge
from pinfold.runtime.protocol import truth
from pinfold.runtime.sequences import copy_words
from pinfold.values.word import FALSE, NONE, Word

# Fewer keys than this are not worth ranking.
FEWEST_RANKED = 8


class SortRecord(Struct):
    """`key` is a rank for `radix_sort.py`, and the bits of a word for `merge_sort.py`."""

    key: int
    index: int


@inline
def copy_record(target: SortRecord, source: SortRecord) -> None:
    target.key, target.index = source.key, source.index


@builtin(
    "builtins.sorted",
    "compare(keyed(key, items(iterable)), keyed(key, items(iterable))); return list(items(iterable))",
)
def sorted_list(iterable: Word, /, *, key: Word = NONE, reverse: Word = FALSE) -> List:
    items = lists.list_of(iterable)
    _sort_private(items, key, truth(reverse))
    return items


@builtin("list.sort", "compare(keyed(key, items(self)), keyed(key, items(self)))")
def sort(self: List, /, *, key: Word = NONE, reverse: Word = FALSE) -> None:
    """As in CPython, the list looks empty meanwhile, so no script code can disturb the sort."""
    backwards, taken = truth(reverse), lists.new_list(0)
    _swap_contents(self, taken)
    try:
        _sort_private(taken, key, backwards)
    finally:
        _swap_contents(self, taken)
    if taken.capacity:
        raise ValueError("list modified during sort")


def _swap_contents(left: List, right: List) -> None:
    left.items, right.items = right.items, left.items
    left.length, right.length = right.length, left.length
    left.capacity, right.capacity = right.capacity, left.capacity


def _keys_of(items: List, key: Word) -> List:
    keys = lists.new_list(items.length)
    for index in range(items.length):
        charge(1)
        lists.append(keys, call(key, items.items.words + index, 1, None))
    return keys


def _plainer(keys: List) -> List:
    """Decimals and dates are sorted as ints, where they can be."""
    ranks = decimal_methods.ranks(keys)
    ranks = ranks if ranks else moment_orders.ranks(keys)
    return ranks if ranks else keys


def _sort_private(items: List, key: Word, backwards: bool) -> None:
    """Sorting backwards reverses both the input and the output, which keeps equal items in their order."""
    keys = items if key == NONE else _keys_of(items, key)
    count = items.length
    if count < 2:
        return
    if holds(keys.items.words[0], Instance):
        keys = _plainer(keys)
    records = cast(Ptr[SortRecord], new(Buffer, 4 * count).words)
    spare = records + count
    _number(records, keys, backwards)
    if count >= FEWEST_RANKED:
        if radix_sort.sort(records, spare, count, keys):
            _rearrange(items, records, backwards)
            return
        _number(records, keys, backwards)
    try:
        merge_sort.sort(records, spare, count)
    finally:  # As in CPython, a comparison that raises leaves the work so far. A limit may strike in mid-move.
        keep_alive(keys)
        if not context().stop:
            _rearrange(items, records, backwards)


def _rearrange(items: List, records: Ptr[SortRecord], backwards: bool) -> None:
    count = items.length
    ordered = cast(Ptr[Word], records + count)
    for index in paced(range(count)):
        ordered[count - 1 - index if backwards else index] = items.items.words[records[index].index]
    copy_words(items.items.words, ordered, count)


def _number(records: Ptr[SortRecord], keys: List, backwards: bool) -> None:
    charge(keys.length)
    for position in paced(range(keys.length)):
        index = keys.length - 1 - position if backwards else position
        records[position].key, records[position].index = bits(keys.items.words[index]), index
