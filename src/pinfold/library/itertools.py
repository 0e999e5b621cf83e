"""`itertools`. Most of it is native: see `runtime/streams.py` and `runtime/combinatorics.py`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from sys import hexversion
from typing import Any

from pinfold.library.native import refuse

__all__ = ["batched", "groupby", "tee"]

_NOTHING: Any = object()


class groupby:
    """`_item` has been read but not passed on, or else is `_NOTHING`. Only the latest group may take items."""

    def __init__(self, iterable: Iterable[Any], key: Callable[[Any], Any] | None = None) -> None:
        self._source = iter(iterable)
        self._key_of = key
        self._item = self._key = self._group_key = _NOTHING
        self._group: _grouper | None = None

    def __iter__(self) -> groupby:
        return self

    def __next__(self) -> tuple[Any, _grouper]:
        self._group = None
        if self._item is _NOTHING:
            self._read()
        if self._group_key is not _NOTHING:
            while self._group_key is self._key or self._group_key == self._key:
                self._read()
        self._group_key = self._key
        self._group = _grouper(self)
        return self._key, self._group

    def _read(self) -> None:
        item = next(self._source)
        self._key = item if self._key_of is None else self._key_of(item)
        self._item = item


class _grouper:
    def __init__(self, parent: groupby) -> None:
        self._parent = parent

    def __iter__(self) -> _grouper:
        return self

    def __next__(self) -> Any:
        parent = self._parent
        if parent._group is not self:
            raise StopIteration
        if parent._item is _NOTHING:
            parent._read()
        if not (parent._group_key is parent._key or parent._group_key == parent._key):
            raise StopIteration
        item, parent._item = parent._item, _NOTHING
        return item


class _tee:
    """A place in a shared chain of links. Each is `[item, following]`, or empty until its item has been read."""

    def __init__(self, source: Iterator[Any], link: list[Any]) -> None:
        self._source = source
        self._link = link

    def __iter__(self) -> _tee:
        return self

    def __next__(self) -> Any:
        link = self._link
        if not link:
            link += next(self._source), []
        item, self._link = link
        return item

    def __copy__(self) -> _tee:
        return _tee(self._source, self._link)


def tee(iterable: Iterable[Any], n: int = 2, /) -> tuple[Any, ...]:
    copies = range(1, n)
    if n < 0:
        raise ValueError("n must be >= 0")
    if n == 0:
        return ()
    source = iter(iterable)
    first: Any = source if hasattr(source, "__copy__") else _tee(source, [])
    return first, *[first.__copy__() for _ in copies]


class batched:
    def __init__(self, iterable: Iterable[Any], n: int, *, strict: bool = _NOTHING) -> None:
        if hexversion < 0x030C_0000:
            refuse("itertools.batched needs Python 3.12 or later")
        if hexversion < 0x030D_0000 and strict is not _NOTHING:
            raise TypeError("batched() takes at most 2 arguments (3 given)")
        self._size = len(range(n))
        if n < 1:
            raise ValueError("n must be at least one")
        self._source = iter(iterable)
        self._strict = strict is not _NOTHING and strict

    def __iter__(self) -> batched:
        return self

    def __next__(self) -> tuple[Any, ...]:
        batch = tuple(islice(self._source, self._size))
        if not batch:
            self._source = iter(())
            raise StopIteration
        if self._strict and len(batch) < self._size:
            raise ValueError("batched(): incomplete batch")
        return batch
