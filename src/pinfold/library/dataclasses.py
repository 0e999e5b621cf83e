"""The functions on dataclasses. The decorator itself is handled in `syntax/rewriting`, which writes `__record__`."""

from copy import _replace_fields, deepcopy  # type: ignore[attr-defined]
from typing import Any

from pinfold.library.native import attributes_of, refuse


class FrozenInstanceError(AttributeError):
    pass


class _MISSING_TYPE:
    pass


MISSING = _MISSING_TYPE()


class _UnknownDoc:
    def __get__(self, instance: Any, owner: Any = None) -> None:
        refuse("pinfold cannot write this dataclass's __doc__")


class Field:
    doc = None

    def __init__(self, cls: type, row: tuple[Any, ...]) -> None:
        self.name, _, self.init, self.repr, self.compare, self.hash, self.kw_only, default, factory, metadata = row
        self.default = getattr(cls, default, MISSING)
        self.default_factory = getattr(cls, factory, MISSING)
        self.metadata = getattr(cls, metadata, None) or {}
        self._owner = cls

    @property
    def type(self) -> Any:
        for base in self._owner.__mro__:
            if "__record__" in attributes_of(base) and self.name in (hints := base.__annotations__):
                return hints[self.name]

    def __repr__(self) -> Any:
        refuse("pinfold cannot print a field")


def is_dataclass(obj: object) -> bool:
    return hasattr(obj if isinstance(obj, type) else type(obj), "__record__")


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    cls: Any = class_or_instance if isinstance(class_or_instance, type) else type(class_or_instance)
    return tuple([Field(cls, row) for row in cls.__record__ if row[1]])


def _check_instance(obj: object, caller: str) -> None:
    if not hasattr(type(obj), "__record__"):
        raise TypeError(f"{caller}() should be called on dataclass instances")


def asdict(obj: object, *, dict_factory: Any = dict) -> Any:
    _check_instance(obj, "asdict")
    return _convert(obj, dict_factory, True)


def astuple(obj: object, *, tuple_factory: Any = tuple) -> Any:
    _check_instance(obj, "astuple")
    return _convert(obj, tuple_factory, False)


def _convert(value: Any, factory: Any, with_names: bool) -> Any:
    cls = type(value)
    if hasattr(cls, "__record__"):
        pairs = [(row[0], _convert(getattr(value, row[0]), factory, with_names)) for row in cls.__record__ if row[1]]
        return factory(pairs if with_names else [part for _, part in pairs])
    if isinstance(value, (list, tuple)):
        items = [_convert(item, factory, with_names) for item in value]
        return cls(*items) if hasattr(value, "_fields") else cls(items)
    if isinstance(value, dict):
        pairs = [(_convert(k, factory, with_names), _convert(v, factory, with_names)) for k, v in value.items()]
        if hasattr(value, "default_factory"):
            return cls(value.default_factory, pairs)
        return cls(pairs)
    return deepcopy(value)


def replace(obj: Any, /, **changes: object) -> Any:
    _check_instance(obj, "replace")
    return _replace_fields(obj, changes)
