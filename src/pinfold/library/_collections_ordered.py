"""`OrderedDict`. What moves its entries is in `runtime/ordered_dicts.py`."""

from collections.abc import MutableMapping
from typing import Any

from pinfold.library.collections import _merged
from pinfold.library.native import OrderedMethods, begin_printing, end_printing

_ABSENT: Any = object()
_update_mapping = MutableMapping.update  # A sealed class must not depend on one that a script can change.


class OrderedDict(dict["Any", "Any"]):
    """Unlike those of `dict`, its methods store through a subclass's `__setitem__`."""

    __sealed__ = True

    def __init__(self, other: Any = (), /, **kwargs: Any) -> None:
        _update_mapping(self, other, **kwargs)

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        _update_mapping(self, other, **kwargs)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
            return default
        return self[key]

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        if key in self:
            return dict.pop(self, key)
        if default is _ABSENT:
            raise KeyError(key)
        return default

    move_to_end, popitem = OrderedMethods.move_to_end, OrderedMethods.popitem

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        return _merged(cls(), [(key, value) for key in iterable])

    def copy(self) -> Any:
        return type(self)(self)

    def keys(self) -> Any:
        return _OrderedView("odict_keys", dict.keys(self))

    def values(self) -> Any:
        return _OrderedView("odict_values", dict.values(self))

    def items(self) -> Any:
        return _OrderedView("odict_items", dict.items(self))

    def __eq__(self, other: Any) -> Any:
        equal = dict.__eq__(self, other)
        return list(self) == list(other) if equal is True and isinstance(other, OrderedDict) else equal

    def __ne__(self, other: Any) -> Any:
        return not self == other if isinstance(other, dict) else NotImplemented

    def __or__(self, other: Any) -> Any:
        return _merged(type(self)(self), other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return _merged(type(self)(other), self) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        return _merged(self, other)

    def __repr__(self) -> str:
        if not begin_printing(self):
            return "..."
        try:
            return f"{type(self).__name__}({repr(dict(self.items())) if self else ''})"
        finally:
            end_printing()


def _of_view(stem: str) -> Any:
    def method(self: Any, other: Any) -> Any:
        operation = getattr(self._view, f"__{stem}__", None)
        return operation(other._view if isinstance(other, _OrderedView) else other) if operation else NotImplemented

    return method


class _OrderedView:
    """A dict's view under another name."""

    __sealed__ = True

    def __init__(self, name: str, view: Any) -> None:
        self._name, self._view = name, view

    def __repr__(self) -> str:
        return f"{self._name}({list(self._view)!r})"

    def __iter__(self) -> Any:
        return iter(self._view)

    def __reversed__(self) -> Any:
        return reversed(self._view)

    def __len__(self) -> int:
        return len(self._view)

    def __contains__(self, item: Any) -> bool:
        return item in self._view

    def isdisjoint(self, other: Any) -> Any:
        return self._view.isdisjoint(other)

    __eq__, __lt__, __le__, __gt__, __ge__ = [_of_view(name) for name in ("eq", "lt", "le", "gt", "ge")]
    __and__, __or__, __sub__, __xor__ = [_of_view(name) for name in ("and", "or", "sub", "xor")]
    __rand__, __ror__, __rsub__, __rxor__ = [_of_view(name) for name in ("rand", "ror", "rsub", "rxor")]
