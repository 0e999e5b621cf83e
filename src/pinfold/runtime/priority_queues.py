"""The heap operations of `heapq`, which leave a list in the same order as CPython's do.

A comparison may change the list, so items are swapped rather than shifted, and read afresh after each one.
"""

from pinfold.dialect.vocabulary import builtin, inline, likely, paced, unlikely
from pinfold.runtime import lists
from pinfold.runtime.comparing import is_less
from pinfold.runtime.layouts import List
from pinfold.runtime.limits import charge
from pinfold.values.word import Word

_COMPARES = "compare(items(heap), items(heap))"
_PUTS = "put(heap, item); " + _COMPARES
_TAKES = "; return items(heap)"


@inline
def _precedes(heap: List, first: int, second: int, descending: bool) -> bool:
    length = heap.length
    if descending:
        first, second = second, first
    result = is_less(heap.items.words[first], heap.items.words[second])
    if unlikely(heap.length != length):
        raise RuntimeError("list changed size during iteration")
    return result


@inline
def _swap(heap: List, first: int, second: int) -> None:
    items = heap.items.words
    items[first], items[second] = items[second], items[first]


@inline
def _raise_towards(heap: List, root: int, position: int, descending: bool) -> None:
    while position > root and _precedes(heap, position, position - 1 >> 1, descending):
        _swap(heap, position, position - 1 >> 1)
        position = position - 1 >> 1


def _settle(heap: List, root: int, descending: bool) -> None:
    """An item from the end usually belongs near the bottom, so sink it all the way and then raise it."""
    position, length = root, heap.length
    while position < length >> 1:
        child = 2 * position + 1
        if likely(child + 1 < length):
            child += int(not _precedes(heap, child, child + 1, descending))
        _swap(heap, position, child)
        position = child
    _raise_towards(heap, root, position, descending)


@builtin("heapq.heappush", _PUTS)
def push(heap: List, item: Word, /) -> None:
    lists.append(heap, item)
    _raise_towards(heap, 0, heap.length - 1, False)


@builtin("heapq.heapreplace", _PUTS + _TAKES)
@inline
def replace(heap: List, item: Word, /) -> Word:
    return replace_top(heap, item, False)


@builtin("_native.replace_top")
def replace_top(heap: List, item: Word, descending: bool, /) -> Word:
    if heap.length == 0:
        raise IndexError("index out of range")
    top = heap.items.words[0]
    heap.items.words[0] = item
    _settle(heap, 0, descending)
    return top


@builtin("heapq.heappop", _COMPARES + _TAKES)
def pop(heap: List, /) -> Word:
    return _pop_top(heap, False)


@inline
def _pop_top(heap: List, descending: bool) -> Word:
    if heap.length == 0:
        raise IndexError("index out of range")
    heap.length -= 1
    last = heap.items.words[heap.length]
    return replace_top(heap, last, descending) if heap.length else last


@builtin("heapq.heappushpop", _PUTS + _TAKES)
def push_and_pop(heap: List, item: Word, /) -> Word:
    return replace(heap, item) if heap.length and is_less(heap.items.words[0], item) else item


@builtin("heapq.heapify", _COMPARES)
def heapify(heap: List, /) -> None:
    arrange(heap, False)


@builtin("_native.arrange_heap")
def arrange(heap: List, descending: bool, /) -> None:
    for root in paced(reversed(range(heap.length >> 1))):
        charge(1)
        _settle(heap, root, descending)


@builtin("heapq.heappush_max", _PUTS)
def push_max(heap: List, item: Word, /) -> None:
    lists.append(heap, item)
    _raise_towards(heap, 0, heap.length - 1, True)


@builtin("heapq.heappop_max", _COMPARES + _TAKES)
def pop_max(heap: List, /) -> Word:
    return _pop_top(heap, True)


@builtin("heapq.heapreplace_max", _PUTS + _TAKES)
def replace_max(heap: List, item: Word, /) -> Word:
    return replace_top(heap, item, True)


@builtin("heapq.heappushpop_max", _PUTS + _TAKES)
def push_and_pop_max(heap: List, item: Word, /) -> Word:
    return replace_top(heap, item, True) if heap.length and is_less(item, heap.items.words[0]) else item


@builtin("heapq.heapify_max", _COMPARES)
def heapify_max(heap: List, /) -> None:
    arrange(heap, True)
