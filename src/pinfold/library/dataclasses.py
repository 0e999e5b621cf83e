"""The functions on dataclasses. The decorator itself is handled in `syntax/rewriting`, which writes `__record__`."""

from copy import deepcopy
from typing import Any

from pinfold.library._records import FrozenInstanceError, _replace
from pinfold.library.native import attributes_of, refuse, type_alias

__all__ = [
    "MISSING",
    "Field",
    "FrozenInstanceError",
    "asdict",
    "astuple",
    "fields",
    "is_dataclass",
    "replace",
]


class _MISSING_TYPE:
    def __repr__(self) -> str:
        return "MISSING"


MISSING = _MISSING_TYPE()


class _Signature:
    """The `__doc__` of a dataclass that has no docstring."""

    def __init__(self, is_generated: bool) -> None:
        self.is_generated = is_generated

    def __get__(self, instance: Any, owner: Any) -> str:
        if not self.is_generated:
            refuse("pinfold cannot write the __doc__ of a dataclass that has its own constructor")
        taken = [field for row in owner.__record__ if (field := Field(owner, row)).init]
        parts = [field._as_parameter() for field in taken if not field.kw_only]
        if keywords := [field._as_parameter() for field in taken if field.kw_only]:
            parts += "*", *keywords
        return f"{owner.__name__}({', '.join(parts)})"


_InitVar = type_alias("dataclasses.InitVar")
_KW_ONLY = type_alias("dataclasses.KW_ONLY")


class _FieldTable:
    """`__dataclass_fields__`."""

    def __get__(self, instance: Any, owner: Any) -> dict[str, Field]:
        return {row[0]: Field(owner, row) for row in owner.__record__}


class Field:
    doc = None

    def __init__(self, cls: type, row: tuple[Any, ...]) -> None:
        self.name, _, self.init, self.repr, self.compare, self.hash, self.kw_only, default, factory, metadata = row
        self.default = getattr(cls, default, MISSING)
        self.default_factory = getattr(cls, factory, MISSING)
        self._owner, self._metadata = cls, getattr(cls, metadata, None)

    @property
    def metadata(self) -> Any:
        from pinfold.library._builtins_frozendict import frozendict
        from pinfold.library._reflection import mappingproxy

        return frozendict() if self._metadata is None else mappingproxy(self._metadata)

    @property
    def type(self) -> Any:
        for base in self._owner.__mro__:
            if "__record__" in attributes_of(base) and self.name in (hints := base.__annotations__):
                return hints[self.name]

    def _as_parameter(self) -> str:
        hint = self.type
        shown = f"{hint.__module__}.{hint.__qualname__}" if isinstance(hint, type) else repr(hint)
        shown = shown.removeprefix("builtins.").replace("typing.", "")
        if self.default_factory is not MISSING:
            return f"{self.name}: {shown} = <factory>"
        return f"{self.name}: {shown}" + (f" = {self.default!r}" if self.default is not MISSING else "")

    def __repr__(self) -> Any:
        refuse("pinfold cannot print a field")


def _parameter_hints(cls: Any, form: int) -> dict[str, Any]:
    """The annotations of a generated `__init__`."""
    hints: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        if "__record__" in (own := attributes_of(base)):
            hints |= own["__annotate__"](form)
    return {row[0]: hints[row[0]] for row in cls.__record__ if row[2]} | {"return": None}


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
    return _replace(obj, **changes)
