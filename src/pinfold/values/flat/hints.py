"""The layout of one of the host's own types. `bounds/annotations.py` does the same for a script's text."""

import dataclasses
import enum
import typing
from functools import partial
from types import NoneType
from typing import Annotated, Any, get_args, get_origin

from pinfold.library.pinfold import ArrayType, Byte, Fixed, MaxLen
from pinfold.values.flat import declaring
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.targets import HOST, Target

_UNSIZED = list, dict, set, frozenset, bytes, bytearray, tuple, Fixed, Any


def layout_of(hint: Any, target: Target = HOST) -> flat.Layout:
    """Raises `TypeError` for a type that has no layout, and `ValueError` for one that does not fit the target."""
    if isinstance(hint, flat.Layout):
        return hint
    try:
        return _layout(hint, target)
    except RecursionError:
        raise TypeError("a type that contains itself has no layout") from None


def _layout(hint: Any, target: Target) -> flat.Layout:
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(hint, typing.TypeAliasType):
        return _layout(hint.__value__, target)
    if isinstance(hint, typing.NewType):
        return _layout(hint.__supertype__, target)
    if isinstance(hint, ArrayType):
        return flat.Array(_layout(hint.item, target), hint.length)
    if origin is Annotated:
        return _annotated(arguments[0], [mark for mark in arguments[1:] if isinstance(mark, MaxLen)], target)
    if origin is typing.Union:
        return flat.Union.of([_layout(member, target) for member in arguments], target)
    if (origin is tuple and Ellipsis not in arguments) or hint == ():
        return flat.Record(tuple(_layout(part, target) for part in arguments))
    if hint is None or (isinstance(hint, type) and hint not in _UNSIZED):
        return _of_class(hint or NoneType, target)
    raise TypeError(f"{hint!r} has no fixed size; use Array[T, N], Annotated[list[T], MaxLen(N)] or a tuple of types")


def _annotated(hint: Any, limits: list[MaxLen], target: Target) -> flat.Layout:
    if not limits:
        return _layout(hint, target)
    if hint is str:
        return flat.Text.up_to(limits[-1].length)
    if get_origin(hint) is list:
        return declaring.list_layout(_layout(get_args(hint)[0], target), limits[-1].length, target)
    raise TypeError(f"MaxLen is for a str or a list[T], not for {hint!r}")


def _of_class(cls: Any, target: Target) -> flat.Layout:
    plain = {NoneType: flat.NONE, bool: flat.BOOL, Byte: flat.BYTE, int: flat.Int(target.word_bytes), str: flat.Text()}
    if cls in plain:
        return plain[cls]
    if cls is float:
        return declaring.float_layout(target)
    if issubclass(cls, Fixed):
        return declaring.fixed_layout(cls.fraction_bits, target)
    if issubclass(cls, enum.Enum):
        members = [(member.name, member.value) for member in cls]
        return declaring.enum_layout(cls.__name__, members, issubclass(cls, int), partial(getattr, cls), target)
    is_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
    if not (is_tuple or dataclasses.is_dataclass(cls)):
        return flat.Opaque(target.word_bytes, cls.__name__)
    names = tuple(cls._fields if is_tuple else (field.name for field in dataclasses.fields(cls)))
    hints = typing.get_type_hints(cls, include_extras=True)
    if missing := [name for name in names if name not in hints]:
        raise TypeError(f"{cls.__name__}.{missing[0]} has no annotation")
    parts = tuple(_layout(hints[name], target) for name in names)
    return flat.Record(parts, cls.__name__, names, is_tuple, partial(_instance, cls, names))


def _instance(cls: Any, names: tuple[str, ...], *values: object) -> object:
    return cls(**dict(zip(names, values, strict=True)))
