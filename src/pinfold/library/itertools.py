"""`itertools`. Most of it is native: see `pipelines.py`, `grouping.py` and `combinatorics.py` in the runtime."""

from collections.abc import Iterable, Iterator
from typing import Any

__all__ = ["tee"]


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
        raise ValueError("n cannot be negative")
    if n == 0:
        return ()
    source = iter(iterable)
    first: Any = source if hasattr(source, "__copy__") else _tee(source, [])
    return first, *[first.__copy__() for _ in copies]
