"""`functools`."""

from collections import namedtuple
from typing import Any

from pinfold.library.native import attach_cache, attributes_of, call_joined, call_memoised

_ABSENT: Any = object()
_LARGEST_CACHE = 1 << 40


def reduce(function: Any, iterable: Any, /, initial: Any = _ABSENT) -> Any:
    total = initial
    for item in iterable:
        total = item if total is _ABSENT else function(total, item)
    if total is _ABSENT:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total


WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__qualname__", "__doc__", "__annotate__", "__type_params__")
WRAPPER_UPDATES = ("__dict__",)


def update_wrapper(
    wrapper: Any, wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES
) -> Any:
    for name in assigned:
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    for table in updated:
        if table == "__dict__":
            for name, value in attributes_of(wrapped).items():
                setattr(wrapper, name, value)
        else:
            getattr(wrapper, table).update(getattr(wrapped, table, {}))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


class _PlaceholderType:
    def __repr__(self) -> str:
        return "Placeholder"


Placeholder = _PlaceholderType()


def _filled(args: tuple[Any, ...], more: tuple[Any, ...]) -> tuple[Any, ...]:
    rest = iter(more)
    return (*[next(rest, arg) if arg is Placeholder else arg for arg in args], *rest)


class partial:
    func: Any
    args: tuple[Any, ...]
    keywords: dict[str, Any]

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func):
            raise TypeError("the first argument must be callable")
        if args and args[-1] is Placeholder:
            raise TypeError("trailing Placeholders are not allowed")
        if type(func) is partial:
            func, args, keywords = func.func, _filled(func.args, args), {**func.keywords, **keywords}
        self.func, self.args, self.keywords = func, args, keywords
        self._gaps = len([arg for arg in args if arg is Placeholder])

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if self._gaps:
            if len(args) < self._gaps:
                counts = f"expected at least {self._gaps}, got {len(args)}"
                raise TypeError(f"missing positional arguments in 'partial' call; {counts}")
            return self.func(*_filled(self.args, args), **{**self.keywords, **keywords})
        if keywords or self.keywords:
            return self.func(*self.args, *args, **{**self.keywords, **keywords})
        return call_joined(self.func, self.args, args)

    def __get__(self, obj: Any, objtype: Any = None) -> Any:
        return self if obj is None else partial(self, obj)

    def __repr__(self) -> str:
        shown = [repr(arg) for arg in (self.func, *self.args)]
        shown += [f"{name}={value!r}" for name, value in self.keywords.items()]
        return f"functools.partial({', '.join(shown)})"


class partialmethod:
    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        self.func, self.args, self.keywords = func, args, keywords

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        if obj is None and not isinstance(self.func, (classmethod, staticmethod)):
            return lambda obj, /, *args, **keywords: self.__get__(obj, cls)(*args, **keywords)
        bound = self.func.__get__(obj, cls) if hasattr(self.func, "__get__") else partial(self.func, obj)
        return partial(bound, *self.args, **self.keywords)


_CacheInfo = namedtuple("CacheInfo", ["hits", "misses", "maxsize", "currsize"], module="functools")  # type: ignore[name-match]


def _memoised(function: Any, maxsize: int | None, typed: bool) -> Any:
    table: dict[Any, Any] = {}
    cache = [function, table, -1 if maxsize is None else len(range(min(maxsize, _LARGEST_CACHE))), 0, 0]

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        key: Any = (*args, _ABSENT, *kwargs.items()) if kwargs else None
        if typed:
            key = (*(key or args), *[type(arg) for arg in (*args, *kwargs.values())])
        return call_memoised(cache, key, args, kwargs)

    def cache_clear() -> None:
        table.clear()
        cache[3:] = 0, 0

    if not typed:
        attach_cache(wrapper, cache)
    made = update_wrapper(wrapper, function)
    made.cache_clear = cache_clear
    made.cache_info = lambda: _CacheInfo(cache[3], cache[4], maxsize, len(table))
    made.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
    return made


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if isinstance(maxsize, int):
        maxsize = max(maxsize, 0)
    elif callable(maxsize):
        return _memoised(maxsize, 128, typed)
    elif maxsize is not None:
        raise TypeError("Expected first argument to be an integer, a callable, or None")
    return lambda function: _memoised(function, maxsize, typed)


def cache(user_function: Any, /) -> Any:
    return _memoised(user_function, None, False)


class cached_property:
    def __init__(self, func: Any) -> None:
        self.func = func

    def __set_name__(self, owner: type, name: str) -> None:
        self.attrname = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        value = self.func(instance)
        try:
            object.__setattr__(instance, self.attrname, value)
        except AttributeError:
            name = type(instance).__name__
            message = f"No '__dict__' attribute on {name!r} instance to cache {self.attrname!r} property."
            raise TypeError(message) from None
        return value


class _KeyWrapper:
    def __init__(self, compare: Any, obj: Any) -> None:
        self.compare, self.obj = compare, obj

    def __lt__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) < 0

    def __le__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) <= 0

    def __gt__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) > 0

    def __ge__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) >= 0

    def __eq__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) == 0


def cmp_to_key(mycmp: Any) -> Any:
    return lambda obj: _KeyWrapper(mycmp, obj)


def _derived(root: str, name: str) -> Any:
    """One ordering in terms of another. Where they differ for equal values, equality settles it."""
    is_opposed, is_strict = root[2] != name[2], name[3] == "t"
    needs_equality = is_opposed == (root[3] == name[3])

    def method(self: Any, other: Any) -> Any:
        result = getattr(type(self), root)(self, other)
        if result is NotImplemented:
            return result
        if is_opposed:
            result = not result
        if not needs_equality:
            return result
        return result and self != other if is_strict else result or self == other

    return method


def total_ordering(cls: Any) -> Any:
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    defined = [name for name in names if getattr(cls, name) is not getattr(object, name)]
    if not defined:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in names:
        if name not in defined:
            setattr(cls, name, _derived(defined[0], name))
    return cls
