"""What a module is where a script uses it as a value, as in `getattr(math, name)`."""

from typing import Any

from pinfold.library.native import refuse

_made: dict[str, Any] = {}


class module:
    __module__ = "builtins"

    def __getattr__(self, name: str) -> Any:
        if name in self._members:
            return self._members[name]
        if name in self._lacking:
            refuse(f"{self._members['__name__']}.{name} is not available")
        raise AttributeError(f"module {self._members['__name__']!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any = None) -> None:
        refuse("pinfold does not support changing a module")

    __delattr__ = __setattr__

    def __dir__(self) -> Any:
        return {*self._members, *self._lacking}

    def __repr__(self) -> str:
        return f"<module {self.__name__!r}>"


def module_with(names: tuple[str, ...], lacking: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    """The first member is its `__name__`. `lacking` has the names of CPython's other members."""
    if values[0] not in _made:
        made = _made[values[0]] = module()
        object.__setattr__(made, "_members", dict(zip(names, values, strict=True)))
        object.__setattr__(made, "_lacking", lacking)
        for name in names[1:]:
            if name.startswith("__"):  # `object.__lt__` would be found before `__getattr__` is asked.
                object.__setattr__(made, name, made._members[name])
    return _made[values[0]]
