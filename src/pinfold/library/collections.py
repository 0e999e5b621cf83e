"""`collections`. `deque` is in the runtime."""

from collections.abc import Mapping, MutableMapping
from typing import Any

from pinfold.library.native import (
    begin_printing,
    count_items,
    end_printing,
    move_to_end,
    unexpected_keyword,
    unwrap,
    wrap,
)

_ABSENT: Any = object()


class defaultdict(dict["Any", "Any"]):
    __slots__ = ("default_factory",)
    __sealed__ = True

    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        if args or kwargs:
            dict.__init__(self, *args, **kwargs)

    def __missing__(self, key: Any) -> Any:
        factory = self.default_factory
        if factory is None:
            raise KeyError(key)
        value = self[key] = factory()
        return value

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.default_factory!r}, {dict.__repr__(self)})"

    def copy(self) -> Any:
        return type(self)(self.default_factory, self)

    def __or__(self, other: Any) -> Any:
        return _merged(self.copy(), other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return _merged(type(self)(self.default_factory, other), self) if isinstance(other, dict) else NotImplemented


def _merged(target: Any, source: Any) -> Any:
    target.update(source)
    return target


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

    def move_to_end(self, key: Any, last: bool = True) -> None:
        if not (table := unwrap(self)):
            raise KeyError(key)
        key = move_to_end(table, key)
        if not last:
            others = table.copy()
            table.clear()
            table[key] = others[key]
            table.update(others)

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        table = unwrap(self)
        if not table:
            raise KeyError("dictionary is empty")
        return table.popitem() if last else ((key := next(iter(table))), table.pop(key))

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


class _NamedTuple(tuple["Any", ...]):
    """The base of named tuples. The runtime makes attributes of the items that `__item_names__` names."""

    __slots__ = ()
    _fields: tuple[str, ...]

    @classmethod
    def _make(cls, iterable: Any) -> Any:
        items = tuple(iterable)
        if len(items) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(items)}")
        return wrap(cls, items)

    def _replace(self, /, **changes: Any) -> Any:
        made = self._make([changes.pop(name, item) for name, item in zip(self._fields, self, strict=True)])
        if changes:
            raise TypeError(f"Got unexpected field names: {list(changes)!r}")
        return made

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        shown = [f"{name}={item!r}" for name, item in zip(self._fields, self, strict=True)]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._fields:
            raise AttributeError("can't set attribute")
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        if name in self._fields:
            raise AttributeError("can't delete attribute")
        object.__delattr__(self, name)


_KEYWORDS = """False None True and as assert async await break class continue def del elif else except finally
    for from global if import in is lambda nonlocal not or pass raise return try while with yield"""


def _check_name(name: str) -> None:
    if not name.isidentifier():
        raise ValueError(f"Type names and field names must be valid identifiers: {name!r}")
    if name in _KEYWORDS.split():
        raise ValueError(f"Type names and field names cannot be a keyword: {name!r}")


def _field_names(given: Any, rename: bool) -> tuple[str, ...]:
    names: list[str] = []
    for field in given.replace(",", " ").split() if isinstance(given, str) else given:
        name = str(field)
        try:
            _check_name(name)
            if name.startswith("_"):
                raise ValueError(f"Field names cannot start with an underscore: {name!r}")
            if name in names:
                raise ValueError(f"Encountered duplicate field name: {name!r}")
        except ValueError:
            if not rename:
                raise
            name = f"_{len(names)}"
        names.append(name)
    return tuple(names)


def _bind_fields(cls: Any, names: tuple[str, ...], defaults: Any, args: Any, kwargs: Any) -> tuple[Any, ...]:
    caller, most, fewest = f"{cls.__name__}.__new__()", len(names) + 1, len(names) + 1 - len(defaults)
    for name in kwargs:
        if name not in names:
            raise TypeError(f"{caller} got {unexpected_keyword(name, tuple(names))}")
        if name in names[: len(args)]:
            raise TypeError(f"{caller} got multiple values for argument {name!r}")
    if len(args) > len(names):
        takes = f"from {fewest} to {most}" if defaults else most
        raise TypeError(f"{caller} takes {takes} positional argument{'s' * (most > 1)} but {len(args) + 1} were given")
    others = names[len(args) :]
    if missing := [repr(name) for name in others if name not in kwargs and name not in defaults]:
        count = len(missing)
        listed = " and ".join(missing) if count < 3 else f"{', '.join(missing[:-1])}, and {missing[-1]}"
        raise TypeError(f"{caller} missing {count} required positional argument{'s' * (count > 1)}: {listed}")
    return (*args, *[kwargs[name] if name in kwargs else defaults[name] for name in others])


def namedtuple(
    typename: str, field_names: Any, *, rename: bool = False, defaults: Any = None, module: str = "__main__"
) -> Any:
    _check_name(typename)
    names, values = _field_names(field_names, rename), () if defaults is None else tuple(defaults)
    count = len(names)
    if len(values) > count:
        raise TypeError("Got more default values than field names")
    fallbacks = dict(zip(names[count - len(values) :], values, strict=True))

    class Made(_NamedTuple):
        __slots__ = ()
        __module__ = module
        __item_names__ = _fields = names
        _field_defaults = fallbacks

        def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
            if kwargs or len(args) != count:
                args = _bind_fields(Made, names, fallbacks, args, kwargs)
            return wrap(cls, args)

    made: Any = Made
    made.__name__ = made.__qualname__ = typename
    made.__doc__ = f"{typename}({', '.join(names)}{',' * (count == 1)})"
    made.__match_args__ = names  # type: ignore[misc]
    return made
