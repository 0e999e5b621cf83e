"""The builtin `sentinel`."""

from typing import Any

from pinfold.library.native import type_alias


class sentinel:
    __slots__ = ("_name", "_shown")

    def __init__(self, name: str, /, *, repr: str | None = None) -> None:
        if not isinstance(name, str):
            raise TypeError(f"sentinel() argument 1 must be str, not {type(name).__name__}")
        self._name, self._shown = name, name if repr is None else repr

    def __init_subclass__(cls) -> None:
        raise TypeError("type 'sentinel' is not an acceptable base type")

    def __getattr__(self, name: str) -> str:
        if name != "__name__":
            raise AttributeError(f"'sentinel' object has no attribute {name!r}")
        return self._name

    def __repr__(self) -> str:
        return self._shown

    def __copy__(self, memo: Any = None) -> sentinel:
        return self

    __deepcopy__ = __copy__

    def __or__(self, other: Any) -> Any:
        return type_alias(self._shown) | other

    def __ror__(self, other: Any) -> Any:
        return other | type_alias(self._shown)
