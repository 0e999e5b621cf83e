"""The builtins `vars` and `dir`, with an argument. For those without, see `syntax/namespaces.py`."""

from typing import Any

from pinfold.library._reflection import dict_of, namespace_of
from pinfold.library.native import attributes_of, refuse


def vars(object: Any, /) -> Any:
    try:
        return dict_of(object)
    except AttributeError:
        raise TypeError("vars() argument must have __dict__ attribute") from None


def dir(object: Any, /) -> list[str]:
    cls: Any = object if isinstance(object, type) else type(object)
    if hasattr(cls, "__class_items__"):
        refuse("pinfold does not support dir() for an enum")
    if cls is not object and any("__dir__" in attributes_of(base) for base in cls.__mro__[:-1]):
        return sorted(object.__dir__())
    names = {name for base in cls.__mro__ for name in namespace_of(base)}
    if cls is not object:
        is_own = cls.__module__ == "__main__"
        names.update(name for name in attributes_of(object) if is_own or name[0] != "_")
    return sorted(names)
