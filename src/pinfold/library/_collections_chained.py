"""`ChainMap`."""

from collections.abc import Mapping, MutableMapping
from typing import Any

from pinfold.library.collections import _merged


class ChainMap(MutableMapping["Any", "Any"]):
    def __init__(self, *maps: Any) -> None:
        self.maps = list(maps) or [{}]

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __getitem__(self, key: Any) -> Any:
        for table in self.maps:
            try:
                return table[key]
            except KeyError:
                pass
        return self.__missing__(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __contains__(self, key: Any) -> bool:
        return any(key in table for table in self.maps)

    def __iter__(self) -> Any:
        return iter({key: None for table in self.maps[::-1] for key in table})

    def __len__(self) -> int:
        return len({key for table in self.maps for key in table})

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def pop(self, key: Any, *default: Any) -> Any:
        if key not in self.maps[0] and not default:
            raise KeyError(f"Key not found in the first mapping: {key!r}")
        return self.maps[0].pop(key, *default)

    def popitem(self) -> Any:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def copy(self) -> Any:
        return type(self)(self.maps[0].copy(), *self.maps[1:])

    __copy__ = copy

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None, /) -> Any:
        return cls(dict.fromkeys(iterable, value))

    def new_child(self, m: Any = None, **kwargs: Any) -> Any:
        return type(self)(kwargs if m is None else _merged(m, kwargs) if kwargs else m, *self.maps)

    @property
    def parents(self) -> Any:
        return type(self)(*self.maps[1:])

    def __or__(self, other: Any) -> Any:
        return _merged(self.copy(), other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)({**other, **self}) if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        return _merged(self, other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([repr(table) for table in self.maps])})"
