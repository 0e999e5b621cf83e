"""The classes that a script's dataclasses, named tuples and enums come out as.

They have the script's names and fields, and none of its code. One description always gives an equal class, so
values from different calls and instances compare equal, and can be pickled. A script chooses the descriptions, so
each function here raises `TypeError` or `ValueError` for one that no class statement could have given.
"""

import collections
import dataclasses
import weakref
from collections.abc import Callable
from typing import Any, ClassVar

from pinfold.values.locks import fork_safe_lock

Description = tuple[Any, ...]

_MOST_FIELDS = 1000
_LONGEST_NAME = 200
_MODULE = "pinfold.script"
_ENUM_MIXINS: dict[str | None, type] = {"int": int, "float": float, "str": str, "bytes": bytes}

_classes: weakref.WeakValueDictionary[Description, type] = weakref.WeakValueDictionary()
_making = fork_safe_lock()


class EnumMember:
    """A member of a script's enum. That of an `IntEnum` or a `StrEnum` is also an int or a string."""

    _description: ClassVar[Description]
    name: str | None  # None for a flag that has no bits set
    value: Any

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {self.value!r}>"

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot set attribute {name!r} of an enum's member")

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _member_of, (self._description, self.name, self.value)


class _PlainMember(EnumMember):
    def __eq__(self, other: object) -> bool:
        return isinstance(other, EnumMember) and type(other) is type(self) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


def new_member(cls: type[EnumMember], name: str | None, value: object) -> EnumMember:
    mixin: Any = _ENUM_MIXINS.get(cls._description[2])
    if not isinstance(name, str | None) or (mixin and not isinstance(value, mixin)):
        raise TypeError("not an enum's member")
    member: EnumMember = mixin.__new__(cls, value) if mixin else object.__new__(cls)
    vars(member).update(name=name, value=value)
    return member


def class_for(kind: str, name: str, *details: Any) -> type:
    if kind == "dataclass":
        details = (_stored_fields(details[0]), *details[1:])
    return class_described((kind, name, *details))


def class_described(description: Description) -> type:
    kind, name, *details = description
    if kind != "enum":
        _check_names(details[0] if kind == "named tuple" else tuple(field[0] for field in details[0]))
    return _class_of((kind, str.__str__(name)[-_LONGEST_NAME:], *details))


def description_of(cls: type) -> Description | None:
    """None for a class that was not made here."""
    return vars(cls).get("_description") if cls.__module__ == _MODULE else None


def _check_names(names: tuple[Any, ...]) -> None:
    """A special name is refused since the host's own protocols, such as those of `copy`, would act on its value."""
    if len(names) > _MOST_FIELDS:
        raise ValueError("too many fields")
    for name in names:
        if not (isinstance(name, str) and len(name) <= _LONGEST_NAME and name.isidentifier()) or name[:2] == "__":
            raise ValueError("not a field's name")


def _stored_fields(rows: tuple[Any, ...]) -> tuple[tuple[str, bool, bool, bool], ...]:
    """From the rows of `__record__`: each field's name, and whether it is printed, compared and hashed."""
    if len(rows) > _MOST_FIELDS:
        raise ValueError("too many fields")
    return tuple(
        (name, bool(is_printed), bool(is_compared), bool(is_compared if is_hashed is None else is_hashed))
        for name, is_stored, _, is_printed, is_compared, is_hashed, _, _, _, _ in rows
        if is_stored
    )


def _class_of(description: Description) -> type:
    with _making:
        cls: Any = _classes.get(description)
        if cls is None:
            kind, name, *details = description
            cls = _classes[description] = _MAKERS[kind](description, *details)
            cls.__name__, cls.__qualname__, cls.__module__ = name.rpartition(".")[2], name, _MODULE
            cls._description = description
        return cls  # type: ignore[no-any-return]


def _dataclass(
    description: Description,
    fields: tuple[tuple[str, bool, bool, bool], ...],
    compares: bool,
    is_ordered: bool,
    is_frozen: bool,
    hashes: bool | None,
) -> type:
    members = [
        (name, Any, dataclasses.field(repr=is_printed, compare=is_compared, hash=is_hashed))
        for name, is_printed, is_compared, is_hashed in fields
    ]
    cls: Any = dataclasses.make_dataclass(
        "Record",
        members,
        namespace={"__reduce__": lambda self: (_blank_of, (description,), vars(self))},
        eq=compares,
        order=compares and is_ordered,
        frozen=is_frozen,
        unsafe_hash=bool(hashes),
    )
    if not hashes:
        cls.__hash__ = None if hashes is None else object.__hash__
    return cls  # type: ignore[no-any-return]


def _named_tuple(description: Description, names: tuple[str, ...]) -> type:
    make: Any = collections.namedtuple
    cls = make("Record", names, rename=True)
    cls.__reduce__ = lambda self: (_named_tuple_of, (description, tuple(self)))
    return cls  # type: ignore[no-any-return]


def _enum(description: Description, mixin_name: str | None) -> type:
    mixin = _ENUM_MIXINS.get(mixin_name)
    if mixin is None:
        return type("Member", (_PlainMember,), {})
    return type("Member", (EnumMember, mixin), {"__str__": lambda self: str(self.value)})


_MAKERS: dict[str, Callable[..., type]] = {"dataclass": _dataclass, "named tuple": _named_tuple, "enum": _enum}


def _blank_of(description: Description) -> object:
    return object.__new__(_class_of(description))


def _named_tuple_of(description: Description, items: tuple[Any, ...]) -> object:
    return tuple.__new__(_class_of(description), items)


def _member_of(description: Description, name: str | None, value: object) -> EnumMember:
    return new_member(_class_of(description), name, value)


def new_record(description: Description, *fields: object) -> object:
    """A struct from bounded code."""
    return _class_of(description)(*fields)


def member_named(description: Description, members: tuple[tuple[str, object], ...], name: str) -> EnumMember:
    return _member_of(description, name, dict(members)[name])
