"""`heapq`. The operations on a heap are native: see `runtime/priority_queues.py`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from pinfold.library.native import arrange_heap, replace_top

__all__ = ["merge", "nlargest", "nsmallest"]

_END = object()


def merge(*iterables: Iterable[Any], key: Callable[[Any], Any] | None = None, reverse: bool = False) -> Iterator[Any]:
    """The heap has the next item of each source. The sources' numbers settle ties, in favour of the earlier."""
    heap = []
    for number, iterable in enumerate(iterables):
        source = iter(iterable)
        item = next(source, _END)
        if item is not _END:
            heap.append((item if key is None else key(item), -number if reverse else number, item, source))
    arrange_heap(heap, reverse)
    while len(heap) > 1:
        _, number, item, source = heap[0]
        yield item
        item = next(source, _END)
        if item is _END:
            last = heap.pop()
            replace_top(heap, last, reverse)
        else:
            replace_top(heap, (item if key is None else key(item), number, item, source), reverse)
    if heap:
        _, _, item, source = heap[0]
        yield item
        yield from source


def nlargest(n: int, iterable: Iterable[Any], key: Callable[[Any], Any] | None = None) -> list[Any]:
    return _best(n, iterable, key, True)


def nsmallest(n: int, iterable: Iterable[Any], key: Callable[[Any], Any] | None = None) -> list[Any]:
    return _best(n, iterable, key, False)


def _best(count: int, iterable: Any, key: Any, largest: bool) -> list[Any]:
    """The heap has the best items so far, with the worst of them on top. Of two equal items, the later is worse."""
    if count == 1:
        best = (max if largest else min)(iterable, default=_END, key=key)
        return [] if best is _END else [best]
    if hasattr(iterable, "__len__") and count >= len(iterable):
        return sorted(iterable, key=key, reverse=largest)[:count]
    source, stride = iter(iterable), -1 if largest else 1
    heap = [
        (item if key is None else key(item), stride * number, item)
        for number, item in enumerate(islice(source, len(range(count))))
    ]
    if not heap:
        return []
    arrange_heap(heap, not largest)
    worst, number = heap[0][0], stride * len(heap)
    for item in source:
        rank = item if key is None else key(item)
        if worst < rank if largest else rank < worst:
            replace_top(heap, (rank, number, item), not largest)
            worst = heap[0][0]
            number += stride
    heap.sort(reverse=largest)
    return [entry[2] for entry in heap]
