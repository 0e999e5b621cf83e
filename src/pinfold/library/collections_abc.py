"""`collections.abc`. See `runtime/abstract_classes.py` for `__virtual__`."""

from abc import ABC, abstractmethod
from array import array
from collections import deque
from typing import Any

from pinfold.library._reflection import mappingproxy, register

_ABSENT = object()


class _Abstract(ABC):  # noqa: B024
    __slots__ = ()
    __is_generic__ = True
    register = register


class Hashable(_Abstract):
    __virtual__: Any = ("__hash__",)

    @abstractmethod
    def __hash__(self) -> int: ...


class Callable(_Abstract):
    __virtual__: Any = ("__call__",)

    @abstractmethod
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...


class Sized(_Abstract):
    __virtual__: Any = ("__len__",)

    @abstractmethod
    def __len__(self) -> int: ...


class Container(_Abstract):
    __virtual__: Any = ("__contains__",)

    @abstractmethod
    def __contains__(self, item: Any) -> bool: ...


class Iterable(_Abstract):
    __virtual__: Any = ("__iter__",)

    @abstractmethod
    def __iter__(self) -> Any: ...


class Iterator(Iterable):
    __virtual__: Any = ("__iter__", "__next__")

    @abstractmethod
    def __next__(self) -> Any: ...

    def __iter__(self) -> Any:
        return self


class Generator(Iterator):
    __virtual__: Any = ("__iter__", "__next__", "send", "throw", "close")


class Reversible(Iterable):
    __virtual__: Any = ("__iter__", "__reversed__", list, tuple, str, bytes, bytearray, array, range, dict)

    @abstractmethod
    def __reversed__(self) -> Any: ...


class Collection(Sized, Iterable, Container):
    __virtual__: Any = ("__len__", "__iter__", "__contains__", type({}.values()))


class Sequence(Reversible, Collection):
    __virtual__: Any = (list, tuple, str, bytes, bytearray, array, range, deque)
    __is_sequence__ = True  # for `match`

    @abstractmethod
    def __getitem__(self, index: Any) -> Any: ...

    def __iter__(self) -> Any:
        index = 0
        try:
            while True:
                yield self[index]
                index += 1
        except IndexError:
            return

    def __contains__(self, value: Any) -> bool:
        return any(item is value or item == value for item in self)

    def __reversed__(self) -> Any:
        for index in range(len(self) - 1, -1, -1):
            yield self[index]

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        for index in range(len(self))[start:stop]:
            if (item := self[index]) is value or item == value:
                return index
        raise ValueError

    def count(self, value: Any) -> int:
        return sum(1 for item in self if item is value or item == value)


class MutableSequence(Sequence):
    __virtual__: Any = (list, bytearray, array, deque)

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None: ...

    @abstractmethod
    def __delitem__(self, index: Any) -> None: ...

    @abstractmethod
    def insert(self, index: int, value: Any) -> None: ...

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        while len(self):
            self.pop()

    def reverse(self) -> None:
        last = len(self) - 1
        for index in range((last + 1) // 2):
            self[index], self[last - index] = self[last - index], self[index]

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self


class Set(Collection):
    __virtual__: Any = (set, frozenset, type({}.keys()), type({}.items()))

    @classmethod
    def _from_iterable(cls: Any, items: Any) -> Any:
        return cls(items)

    def _as_set(self, other: Any) -> Any:
        return other if isinstance(other, Set) else self._from_iterable(other)

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) <= len(other) and all(item in other for item in self)

    def __ge__(self, other: Any) -> Any:
        return Set.__le__(other, self) if isinstance(other, Set) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return len(self) < len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return len(self) > len(other) and self.__ge__(other) if isinstance(other, Set) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return len(self) == len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for side in (self, other) for item in side)

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        others = self._as_set(other)
        return self._from_iterable(item for item in self if item not in others)

    def __rsub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in self._as_set(other) if item not in self)

    def __xor__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        others = self._as_set(other)
        return (self - others) | (others - self)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__


class MutableSet(Set):
    __virtual__: Any = (set,)

    @abstractmethod
    def add(self, value: Any) -> None: ...

    @abstractmethod
    def discard(self, value: Any) -> None: ...

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        for value in self:
            self.discard(value)
            return value
        raise KeyError

    def clear(self) -> None:
        while len(self):
            self.pop()

    def __ior__(self, items: Any) -> Any:
        for item in items:
            self.add(item)
        return self

    def __isub__(self, items: Any) -> Any:
        for item in list(items):
            self.discard(item)
        return self

    def __iand__(self, items: Any) -> Any:
        return self.__isub__(self - items)

    def __ixor__(self, items: Any) -> Any:
        for item in list(self._as_set(items)):
            (self.discard if item in self else self.add)(item)
        return self


class Mapping(Collection):
    __virtual__: Any = (dict, mappingproxy)
    __is_mapping__ = True  # for `match`
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any: ...

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return Mapping.get(self, key, _ABSENT) is not _ABSENT

    def keys(self) -> Any:
        return KeysView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def __eq__(self, other: Any) -> Any:
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


class MappingView(Sized):
    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"

    @classmethod
    def _from_iterable(cls, items: Any) -> Any:
        return set(items)


class KeysView(MappingView, Set):
    __virtual__: Any = (type({}.keys()),)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return iter(self._mapping)


class ItemsView(MappingView, Set):
    __virtual__: Any = (type({}.items()),)

    def __contains__(self, item: Any) -> bool:
        key, value = item
        return key in self._mapping and value in [self._mapping[key]]

    def __iter__(self) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)


class ValuesView(MappingView, Collection):
    __virtual__: Any = (type({}.values()),)

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)

    def __iter__(self) -> Any:
        return (self._mapping[key] for key in self._mapping)


class MutableMapping(Mapping):
    __virtual__: Any = (dict,)

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None: ...

    @abstractmethod
    def __delitem__(self, key: Any) -> None: ...

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        try:
            value = self[key]
        except KeyError:
            if default is _ABSENT:
                raise
            return default
        del self[key]
        return value

    def popitem(self) -> Any:
        for key in self:
            return key, MutableMapping.pop(self, key)
        raise KeyError

    def clear(self) -> None:
        while len(self):
            self.popitem()

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        if hasattr(other, "keys"):
            for key in other.keys():
                self[key] = other[key]
        else:
            for key, value in other:
                self[key] = value
        for key, value in kwargs.items():
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            self[key] = default
            return default
