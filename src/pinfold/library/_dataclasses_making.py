"""`dataclass` and `field` as functions, for the classes that `syntax/rewriting/dataclasses.py` cannot write out.

Such a class lists its own annotations in `__annotated__`, each with `ClassVar`, `InitVar`, `KW_ONLY` or nothing.
"""

from dataclasses import MISSING
from typing import Any

from pinfold.library._records import add_methods
from pinfold.library.native import attributes_of, checked_default, refuse, type_alias


class _Options:
    def __init__(self, flags: tuple[Any, ...], kw_only: Any, **values: Any) -> None:
        self.flags, self.kw_only, self.values = flags, kw_only, values

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            refuse("pinfold does not support looking into a field before it is in a dataclass")
        raise AttributeError(name)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Any:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return _Options((init, repr, compare, hash), kw_only, default=default, factory=default_factory, metadata=metadata)


def _row(cls: Any, name: str, is_stored: bool, kw_only: bool) -> tuple[Any, ...]:
    """A field's row of `__record__`. Its values go into hidden attributes of the class."""
    given = getattr(cls, name, MISSING)
    given = MISSING if type(given).__name__ == "member_descriptor" else given
    options = given if isinstance(given, _Options) else field(default=given)
    default = options.values["default"]
    if is_stored and not hasattr(type(default), "__set__"):
        checked_default(name, default)
    if given is options:
        delattr(cls, name) if default is MISSING else setattr(cls, name, default)
    hidden = []
    for role, value in options.values.items():
        hidden.append("" if value is MISSING else f"{role} of {name} in {cls.__qualname__}")
        if value is not MISSING:
            setattr(cls, hidden[-1], staticmethod(value))
    return name, is_stored, *options.flags, kw_only if options.kw_only is MISSING else options.kw_only, *hidden


def _rows(cls: Any, kw_only: bool) -> tuple[Any, ...]:
    rows = {row[0]: row for base in cls.__mro__[:0:-1] for row in getattr(base, "__record__", ())}
    for name, kind in attributes_of(cls).get("__annotated__", ()):
        if kind == "KW_ONLY":
            kw_only = True
        elif kind == "ClassVar":
            rows.pop(name, None)
        else:
            rows[name] = _row(cls, name, kind != "InitVar", kw_only)
    for name, value in attributes_of(cls).items():
        if isinstance(value, _Options):
            raise TypeError(f"{name!r} is a field but has no type annotation")
    earlier = None
    for name, _, init, _, _, _, is_keyword, default, factory, _ in rows.values():
        if init and not is_keyword and (default or factory):
            earlier = name
        elif init and not is_keyword and earlier:
            raise TypeError(f"non-default argument {name!r} follows default argument {earlier!r}")
    return tuple(rows.values())


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    def decorate(cls: Any) -> Any:
        if slots:
            refuse("pinfold supports slots=True only where @dataclass is written out, with constant options")
        if order and not eq:
            raise ValueError("eq must be true if order is true")
        own = attributes_of(cls)
        has_hash = "__hash__" in own and not (own["__hash__"] is None and "__eq__" in own)
        hashes = True if unsafe_hash else False if has_hash or not eq else bool(frozen) or None
        unwanted = ["__init__"] * (not init) + ["__repr__"] * (not repr) + ["__match_args__"] * (not match_args)
        add_methods(cls, _rows(cls, kw_only), eq, order, frozen, hashes, (*own, *unwanted))
        return cls

    return decorate if cls is None else decorate(cls)


def make_dataclass(cls_name: str, fields: Any, *, bases: Any = (), namespace: Any = None, **options: Any) -> Any:
    hints, attributes = {}, dict(namespace or {})
    for item in fields:
        name, hint, *value = (item, type_alias("typing.Any")) if isinstance(item, str) else item
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if name in hints:
            raise TypeError(f"Field name duplicated: {name!r}")
        hints[name] = hint
        attributes |= {name: value[0]} if value else {}
    attributes |= {"__annotated__": [(name, "") for name in hints], "__annotations__": hints}
    return dataclass(type(cls_name, tuple(bases), attributes), **options)
