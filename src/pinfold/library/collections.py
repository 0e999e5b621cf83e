"""`defaultdict` and named tuples. `deque` is in the runtime, and the other classes have parts of their own."""

from typing import Any

from pinfold.library.native import (
    unexpected_keyword,
    unwrap,
    wrap,
)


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
        shown = [f"{name}={item!r}" for name, item in zip(self._fields, unwrap(self), strict=True)]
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
