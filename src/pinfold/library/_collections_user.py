"""`UserDict`, `UserList` and `UserString`, which keep their contents in `data`."""

import operator
from collections.abc import MutableMapping, MutableSequence, Sequence
from copy import copy
from typing import Any

from pinfold.library.native import attributes_of


def _copy_with_own_data(self: Any) -> Any:
    made = object.__new__(type(self))
    for name, value in attributes_of(self).items():
        object.__setattr__(made, name, copy(value) if name == "data" else value)
    return made


def _pass_on(cls: Any, names: str, make_method: Any) -> None:
    for name in names.split():
        setattr(cls, name, make_method(name))


def _plain(value: Any) -> Any:
    return value.data if isinstance(value, (UserDict, UserList, UserString)) else value


def _asking(name: str) -> Any:
    return lambda self, /, *args, **kwargs: getattr(self.data, name)(*args, **kwargs)


def _comparing(name: str) -> Any:
    compare = {"lt": operator.lt, "le": operator.le, "eq": operator.eq, "gt": operator.gt, "ge": operator.ge}[name[2:4]]
    return lambda self, other: compare(self.data, _plain(other))


class UserDict(MutableMapping["Any", "Any"]):
    def __init__(self, dict: Any = None, /, **kwargs: Any) -> None:
        self.data: Any = {}
        if dict is not None:
            self.update(dict)
        if kwargs:
            self.update(kwargs)

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return self.__missing__(key)  # type: ignore[attr-defined]
        return self.data[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __contains__(self, key: Any) -> bool:
        return key in self.data

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Any:
        return iter(self.data)

    def __repr__(self) -> str:
        return repr(self.data)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __or__(self, other: Any) -> Any:
        return type(self)(self.data | _plain(other)) if isinstance(_plain(other), dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)(_plain(other) | self.data) if isinstance(_plain(other), dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.data |= _plain(other)
        return self

    __copy__ = _copy_with_own_data

    def copy(self) -> Any:
        made = _copy_with_own_data(self)
        made.data = {}
        made.update(self)
        return made

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        made = cls()
        for key in iterable:
            made[key] = value
        return made


class UserList(MutableSequence["Any"]):
    __hash__ = None  # type: ignore[assignment]
    __copy__ = _copy_with_own_data

    def __init__(self, initlist: Any = None) -> None:
        self.data = [] if initlist is None else list(_plain(initlist))

    def __getitem__(self, i: Any) -> Any:
        return type(self)(self.data[i]) if isinstance(i, slice) else self.data[i]

    def __setitem__(self, i: Any, item: Any) -> None:
        self.data[i] = item

    def __delitem__(self, i: Any) -> None:
        del self.data[i]

    def __len__(self) -> int:
        return len(self.data)

    def insert(self, i: int, item: Any) -> None:
        self.data.insert(i, item)

    def extend(self, other: Any) -> None:
        self.data.extend(_plain(other))

    def copy(self) -> Any:
        return type(self)(self)

    def __add__(self, other: Any) -> Any:
        return type(self)([*self.data, *_plain(other)])

    def __radd__(self, other: Any) -> Any:
        return type(self)([*_plain(other), *self.data])

    def __iadd__(self, other: Any) -> Any:
        self.data += _plain(other)
        return self

    def __mul__(self, n: int) -> Any:
        return type(self)(self.data * n)

    __rmul__ = __mul__

    def __imul__(self, n: int) -> Any:
        self.data *= n
        return self


class UserString(Sequence["Any"]):
    def __init__(self, seq: Any) -> None:
        self.data = seq if isinstance(seq, str) else str(seq)

    def __getitem__(self, index: Any) -> Any:
        return type(self)(self.data[index])

    def __len__(self) -> int:
        return len(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __complex__(self) -> complex:
        return complex(self.data)

    def __add__(self, other: Any) -> Any:
        return type(self)(self.data + str(other))

    def __radd__(self, other: Any) -> Any:
        return type(self)(str(other) + self.data)

    maketrans = staticmethod(str.maketrans)


def _asking_text(name: str) -> Any:
    return lambda self, /, *args, **kwargs: getattr(self.data, name)(*map(_plain, args), **kwargs)


def _remaking_text(name: str) -> Any:
    ask = _asking_text(name)
    return lambda self, /, *args, **kwargs: type(self)(ask(self, *args, **kwargs))


_pass_on(UserList, "__repr__ __contains__ append pop remove clear count index reverse sort", _asking)
_pass_on(UserList, "__lt__ __le__ __eq__ __gt__ __ge__", _comparing)
_pass_on(UserString, "__lt__ __le__ __eq__ __gt__ __ge__", _comparing)
_pass_on(
    UserString,
    """__str__ __repr__ __hash__ __contains__ count encode endswith find format format_map index isalnum isalpha isascii
    isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join partition rfind rindex
    rpartition rsplit split splitlines startswith""",
    _asking_text,
)
_pass_on(
    UserString,
    """__mul__ __rmul__ __mod__ capitalize casefold center expandtabs ljust lower lstrip removeprefix removesuffix
    replace rjust rstrip strip swapcase title translate upper zfill""",
    _remaking_text,
)
