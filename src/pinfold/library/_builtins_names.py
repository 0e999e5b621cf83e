"""The builtins `vars` and `dir`, with an argument. For those without, see `syntax/namespaces.py`."""

from typing import Any

from pinfold.library._reflection import dict_of, namespace_of
from pinfold.library.native import attributes_of, refuse

_OF_ENUMS = """__class__ __contains__ __doc__ __getitem__ __init_subclass__ __iter__ __len__ __members__ __module__
    __name__ __qualname__""".split()
_OF_MEMBERS = "__class__ __doc__ __eq__ __hash__ __module__ name value".split()


def vars(object: Any, /) -> Any:
    try:
        return dict_of(object)
    except AttributeError:
        raise TypeError("vars() argument must have __dict__ attribute") from None


def _names_in_enum(cls: Any) -> set[str]:
    names = {*_OF_ENUMS, *(cls._member_map_ if hasattr(cls, "_all_bits_") else cls._member_names_)}
    return names if cls._member_type_ is object else {*names, "__new__", *dir(cls._member_type_)}


def _names_in_member(member: Any) -> set[str]:
    if member._member_type_ is not object:
        refuse("pinfold does not support dir() for a member of an enum that has a data type")
    names = [name for owner in (member, *type(member).__mro__) for name in attributes_of(owner) if name[0] != "_"]
    return {*_OF_MEMBERS, *names} - set(member._member_map_)


def dir(object: Any, /) -> list[str]:
    cls: Any = object if isinstance(object, type) else type(object)
    if hasattr(cls, "__class_items__"):
        return sorted(_names_in_enum(cls) if cls is object else _names_in_member(object))
    if cls is not object and any("__dir__" in attributes_of(base) for base in cls.__mro__[:-1]):
        return sorted(object.__dir__())
    names = {name for base in cls.__mro__ for name in namespace_of(base)}
    if cls is not object:
        is_own = cls.__module__ == "__main__"
        names.update(name for name in attributes_of(object) if is_own or name[0] != "_")
    return sorted(names)
