"""What generated code uses to show a class as CPython would."""

from typing import Any

from pinfold.library.native import ask_host, attributes_of, instance_dict, refuse, set_virtual

# How classes instruct the runtime.
HIDDEN = """__abstract__ __annotate__ __annotated__ __checks_abstract__ __class_items__ __is_generic__
    __item_names__ __protocol_data__ __record__ __typed_keys__ __virtual__""".split()


def giving(name: str, value: Any) -> Any:
    def decorate(function: Any) -> Any:
        setattr(function, name, value)
        return function

    return decorate


@classmethod  # type: ignore[misc]
def register(cls: Any, subclass: Any) -> Any:
    if not isinstance(subclass, type):
        raise TypeError("Can only register classes")
    for base in cls.__mro__:
        if hasattr(base, "__checks_abstract__") and is_checkable(base):
            set_virtual(base, (*attributes_of(base).get("__virtual__", ()), subclass))
    return subclass


def is_checkable(cls: type) -> bool:
    """Whether `isinstance` takes the class. See `runtime/abstract_classes.py`."""
    own = attributes_of(cls)
    return type(own["__virtual__"]) is tuple if "__virtual__" in own else "__protocol_data__" not in own


class getset_descriptor:
    """Stands for what a class holds for a slot, or for an attribute that is built in."""

    __module__ = "builtins"

    def __init__(self, kind: str, name: str, owner: type) -> None:
        self._shown = f"<{kind} {name!r} of {owner.__name__!r} objects>"

    def __repr__(self) -> str:
        return self._shown

    def __get__(self, *_: Any) -> None:
        refuse(f"pinfold does not support using {self._shown}")


def _has_instance_dicts(cls: type) -> bool:
    return cls.__module__ == "__main__" and "__slots__" not in attributes_of(cls)


def namespace_of(cls: Any) -> dict[str, Any]:
    """A copy of a class's own attributes. CPython is asked which a class of its own has."""
    own = attributes_of(cls)
    if cls.__module__ != "__main__":
        names = ask_host("class.names", cls.__module__, cls.__name__)
        return {name: own[name] if name in own else getset_descriptor("attribute", name, cls) for name in names}
    found = {name: own[name] for name in ("__module__", "__firstlineno__", "__doc__") if own.get(name)}
    for name, value in own.items():
        if " " not in name and name not in HIDDEN and name != "__doc__" and value is not register:
            found[name] = value
    slots = own.get("__item_names__") or own.get("__slots__", ())
    for name in sorted({slots} if isinstance(slots, str) else set(slots) - {"__weakref__"}):
        name = f"_{cls.__name__.lstrip('_')}{name}" if name.startswith("__") else name
        found[name] = getattr(cls, name, None) or getset_descriptor("member", name, cls)
    if _has_instance_dicts(cls) and not any(map(_has_instance_dicts, cls.__mro__[1:])):
        found |= {name: getset_descriptor("attribute", name, cls) for name in ("__dict__", "__weakref__")}
    return found | {"__doc__": own.get("__doc__")}


class mappingproxy:
    """A read-only view of a dict, or of a class's namespace."""

    __module__ = "builtins"
    __slots__ = ("_viewed",)
    __is_mapping__ = True
    _value_type_ = "mappingproxy"

    def __init__(self, viewed: Any) -> None:
        self._viewed = viewed

    def _read(self) -> Any:
        return namespace_of(self._viewed) if isinstance(self._viewed, type) else self._viewed

    def __getattr__(self, name: str) -> Any:
        if name not in ("copy", "get", "items", "keys", "values"):
            raise AttributeError(f"'mappingproxy' object has no attribute {name!r}")
        return getattr(self._read(), name)

    def __getitem__(self, key: Any) -> Any:
        return self._read()[key]

    def __contains__(self, key: Any) -> bool:
        return key in self._read()

    def __iter__(self) -> Any:
        return iter(self._read())

    def __reversed__(self) -> Any:
        return reversed(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def __eq__(self, other: Any) -> Any:
        return self._read() == other

    def __or__(self, other: Any) -> Any:
        return self._read() | other

    def __ror__(self, other: Any) -> Any:
        return other | self._read()

    def __str__(self) -> str:
        return str(self._read())

    def __repr__(self) -> str:
        return f"mappingproxy({self})"


def group_numbers(owner: Any) -> Any:
    """`owner.groupindex`. The runtime's patterns cannot make a proxy."""
    numbers = getattr(owner, "groupindex")  # noqa: B009
    return mappingproxy(numbers) if type(owner).__module__ == "re" and numbers else numbers


def dict_of(value: Any) -> Any:
    """`value.__dict__`."""
    if isinstance(value, type):
        return mappingproxy(value)
    if type(value).__name__ == "module" and type(value).__module__ == "builtins":
        if not all(name.startswith("_") for name in value._lacking):
            refuse(f"pinfold does not support vars() for {value.__name__}, which lacks some members")
        return mappingproxy(value._members)
    return instance_dict(value)
