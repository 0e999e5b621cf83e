"""`Counter`."""

from collections.abc import Mapping
from typing import Any

from pinfold.library.native import count_items


class Counter(dict["Any", "Any"]):
    __sealed__ = True

    def __init__(self, iterable: Any = None, /, **kwargs: Any) -> None:
        if kwargs:
            self.update(iterable, **kwargs)
        elif iterable is not None:
            self.update(iterable)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        dict.pop(self, key, None)

    def update(self, iterable: Any = None, /, **kwargs: Any) -> None:
        if isinstance(iterable, Mapping):
            if self:
                for key, count in iterable.items():
                    self[key] = count + self.get(key, 0)
            else:
                dict.update(self, iterable)
        elif iterable is not None:
            count_items(self, iterable)
        if kwargs:
            self.update(kwargs)

    def subtract(self, iterable: Any = None, /, **kwargs: Any) -> None:
        if isinstance(iterable, Mapping):
            for key, count in iterable.items():
                self[key] = self.get(key, 0) - count
        elif iterable is not None:
            for key in iterable:
                self[key] = self.get(key, 0) - 1
        if kwargs:
            self.subtract(kwargs)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[Any]:
        if n == 1 and self:
            return [max(self.items(), key=_count_of)]
        ranked = sorted(self.items(), key=_count_of, reverse=True)
        return ranked if n is None or n >= len(ranked) else ranked[: max(range(n).stop, 0)]

    def elements(self) -> Any:
        return (key for key, count in self.items() for _ in range(count))

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> Any:
        raise NotImplementedError("Counter.fromkeys() is undefined.  Use Counter(iterable) instead.")

    def copy(self) -> Any:
        return type(self)(self)

    def __repr__(self) -> str:
        if not self:
            return f"{type(self).__name__}()"
        try:
            shown = dict(self.most_common())
        except TypeError:
            shown = dict(self)
        return f"{type(self).__name__}({shown!r})"

    def _holds_for_all(self, other: Any, test: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return all(test(self[key], other[key]) for counter in (self, other) for key in counter)

    def __eq__(self, other: Any) -> Any:
        return self._holds_for_all(other, lambda ours, theirs: ours == theirs)

    def __ne__(self, other: Any) -> Any:
        return not self == other if isinstance(other, Counter) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._holds_for_all(other, lambda ours, theirs: ours <= theirs)

    def __ge__(self, other: Any) -> Any:
        return self._holds_for_all(other, lambda ours, theirs: ours >= theirs)

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other if isinstance(other, Counter) else NotImplemented

    def _combine(self, other: Any, operation: Any) -> Any:
        """Keeps the positive results, with our keys first."""
        if not isinstance(other, Counter):
            return NotImplemented
        result = Counter()
        for key, ours in self.items():
            if (count := operation(ours, other[key])) > 0:
                result[key] = count
        for key, theirs in other.items():
            if key not in self and (count := operation(0, theirs)) > 0:
                result[key] = count
        return result

    def __add__(self, other: Any) -> Any:
        return self._combine(other, lambda ours, theirs: ours + theirs)

    def __sub__(self, other: Any) -> Any:
        return self._combine(other, lambda ours, theirs: ours - theirs)

    def __or__(self, other: Any) -> Any:
        return self._combine(other, lambda ours, theirs: theirs if ours < theirs else ours)

    def __and__(self, other: Any) -> Any:
        return self._combine(other, lambda ours, theirs: ours if ours < theirs else theirs)

    def __xor__(self, other: Any) -> Any:
        return self._combine(other, lambda ours, theirs: abs(ours - theirs))

    def __pos__(self) -> Any:
        return self + Counter()

    def __neg__(self) -> Any:
        return Counter() - self

    def _keep_positive(self) -> Any:
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    def __iadd__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        return self._keep_positive()

    def __isub__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] -= count
        return self._keep_positive()

    def __ior__(self, other: Any) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self._keep_positive()

    def __ixor__(self, other: Any) -> Any:
        for key in [*self, *[key for key in other.keys() if key not in self]]:
            self[key] = abs(self[key] - other[key])
        return self._keep_positive()

    def __iand__(self, other: Any) -> Any:
        for key, count in self.items():
            if other[key] < count:
                self[key] = other[key]
        return self._keep_positive()


def _count_of(pair: tuple[Any, Any]) -> Any:
    return pair[1]
