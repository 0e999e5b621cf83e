"""The builtin `frozendict`."""

from collections.abc import Mapping
from typing import Any

from pinfold.library.native import blank


def _plain(value: Any) -> Any:
    return value._frozen_ if isinstance(value, frozendict) else value


class frozendict(Mapping["Any", "Any"]):
    __slots__ = ("_frozen_",)
    _value_type_ = "frozendict"
    _frozen_: dict[Any, Any]

    def __new__(cls, source: Any = (), /, **keywords: Any) -> Any:
        made = blank(cls)
        made._frozen_ = dict(_plain(source), **keywords)
        return made

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None, /) -> Any:
        return cls(dict.fromkeys(iterable, value))

    def __getitem__(self, key: Any) -> Any:
        if type(self) is not frozendict and key not in self._frozen_ and hasattr(self, "__missing__"):
            return self.__missing__(key)
        return self._frozen_[key]

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._frozen_.get(key, default)

    def __contains__(self, key: Any) -> bool:
        return key in self._frozen_

    def __len__(self) -> int:
        return len(self._frozen_)

    def __iter__(self) -> Any:
        return iter(self._frozen_)

    def __reversed__(self) -> Any:
        return reversed(self._frozen_)

    def keys(self) -> Any:
        return self._frozen_.keys()

    def values(self) -> Any:
        return self._frozen_.values()

    def items(self) -> Any:
        return self._frozen_.items()

    def copy(self) -> Any:
        return self if type(self) is frozendict else frozendict(self)

    def __or__(self, other: Any) -> Any:
        return frozendict(self._frozen_ | _plain(other)) if isinstance(_plain(other), dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return other | self._frozen_ if isinstance(other, dict) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return self._frozen_.__eq__(_plain(other))

    def __hash__(self) -> int:
        return hash(frozenset([(key, hash(value)) for key, value in self._frozen_.items()]))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._frozen_ or ''})"
