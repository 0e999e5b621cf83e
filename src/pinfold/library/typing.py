"""What scripts use of `typing` outside annotations, which are never evaluated.

`NamedTuple`, `Generic` and `Protocol`, as bases, are handled in `syntax/rewriting`.
"""

import collections
import collections.abc
from typing import Any as Anything

from pinfold.library.native import alias_parts, attributes_of, refuse, set_virtual, type_alias

TYPE_CHECKING = False

Any = type_alias("typing.Any")
Annotated = type_alias("typing.Annotated")
Final = type_alias("typing.Final")
Literal = type_alias("typing.Literal")
Never = type_alias("typing.Never")
NoReturn = type_alias("typing.NoReturn")
Optional = type_alias("typing.Optional")
Self = type_alias("typing.Self")
TypeAlias = type_alias("typing.TypeAlias")
Union = type_alias("typing.Union")
Concatenate = type_alias("typing.Concatenate")
LiteralString = type_alias("typing.LiteralString")
NotRequired = type_alias("typing.NotRequired")
ReadOnly = type_alias("typing.ReadOnly")
Required = type_alias("typing.Required")
TypeGuard = type_alias("typing.TypeGuard")
TypeIs = type_alias("typing.TypeIs")
Unpack = type_alias("typing.Unpack")
Text = str

Dict = type_alias("typing.Dict", dict)
FrozenSet = type_alias("typing.FrozenSet", frozenset)
List = type_alias("typing.List", list)
Set = type_alias("typing.Set", set)
Tuple = type_alias("typing.Tuple", tuple)
Type = type_alias("typing.Type", type)

ChainMap = type_alias("typing.ChainMap", collections.ChainMap)
Counter = type_alias("typing.Counter", collections.Counter)
DefaultDict = type_alias("typing.DefaultDict", collections.defaultdict)
Deque = type_alias("typing.Deque", collections.deque)
OrderedDict = type_alias("typing.OrderedDict", collections.OrderedDict)

Callable = type_alias("typing.Callable", collections.abc.Callable)
Collection = type_alias("typing.Collection", collections.abc.Collection)
Container = type_alias("typing.Container", collections.abc.Container)
Generator = type_alias("typing.Generator", collections.abc.Generator)
Hashable = type_alias("typing.Hashable", collections.abc.Hashable)
Iterable = type_alias("typing.Iterable", collections.abc.Iterable)
Iterator = type_alias("typing.Iterator", collections.abc.Iterator)
Mapping = type_alias("typing.Mapping", collections.abc.Mapping)
MutableMapping = type_alias("typing.MutableMapping", collections.abc.MutableMapping)
MutableSequence = type_alias("typing.MutableSequence", collections.abc.MutableSequence)
MutableSet = type_alias("typing.MutableSet", collections.abc.MutableSet)
Reversible = type_alias("typing.Reversible", collections.abc.Reversible)
Sequence = type_alias("typing.Sequence", collections.abc.Sequence)
Sized = type_alias("typing.Sized", collections.abc.Sized)
AbstractSet = type_alias("typing.AbstractSet", collections.abc.Set)


def TypeVar(
    name: str, *constraints: object, bound: object = None, covariant: bool = False, contravariant: bool = False
) -> object:
    return type_alias(("+" if covariant else "-" if contravariant else "~") + name)


def ParamSpec(name: str) -> object:
    return TypeVar(name)


def NewType(name: str, tp: object) -> object:
    return type_alias(f"__main__.{name}", lambda value: value)


def NamedTuple(typename: str, fields: Anything = (), /) -> object:
    return collections.namedtuple(typename, [name for name, _ in fields])


class TypedDict:
    """Calling a subclass makes a plain dict."""

    def __new__(cls, /, *args: Anything, **kwargs: Anything) -> Anything:
        return dict if cls is TypedDict else dict(*args, **kwargs)


def cast(typ: object, val: object) -> object:
    return val


def final(f: object) -> object:
    return f


def override(method: object, /) -> object:
    return method


no_type_check = override


def assert_type(val: object, typ: object, /) -> object:
    return val


def overload(func: object) -> object:
    def stub(*args: object, **kwargs: object) -> None:
        raise NotImplementedError("You should not call an overloaded function.")

    return stub


def assert_never(arg: object, /) -> None:
    raise AssertionError(f"Expected code to be unreachable, but got: {arg!r}")


def runtime_checkable(cls: Anything) -> Anything:
    """`isinstance` then looks for the protocol's methods. See `runtime/abstract_classes.py`."""
    members = {name: value for base in cls.__mro__[:-1] for name, value in attributes_of(base).items()}
    methods = [name for name, value in members.items() if callable(value) and name not in ("__init__", "__new__")]
    if not methods or "__protocol_data__" in members:
        refuse("pinfold supports runtime_checkable only for a protocol that is made of methods")
    set_virtual(cls, tuple(methods))
    return cls


def get_type_hints(obj: Anything) -> dict[str, object]:
    bases = [base for base in obj.__mro__[::-1] if base.__module__ == "__main__"] if isinstance(obj, type) else [obj]
    hints = {name: hint for base in bases for name, hint in base.__annotations__.items()}
    if not all(_is_resolved(hint) for hint in hints.values()):
        refuse("pinfold supports get_type_hints only for annotations that need no resolving")
    return {name: type(None) if hint is None else hint for name, hint in hints.items()}


def _is_resolved(hint: Anything) -> bool:
    if (parts := alias_parts(hint)) is None:
        return not isinstance(hint, str)
    is_stripped = parts[0] in ("typing.Annotated", "typing.Required", "typing.NotRequired", "typing.ReadOnly")
    return parts[0] == "typing.Literal" or not is_stripped and all(map(_is_resolved, parts[2]))


def get_origin(tp: object) -> object:
    if (parts := alias_parts(tp)) is None:
        return None
    label, origin, args = parts
    forms = {"typing.Union": Union, "typing.Literal": Literal, "typing.Annotated": Annotated, "typing.Final": Final}
    if args and origin is None and label not in forms:
        refuse(f"pinfold does not support get_origin for {label}")
    return forms.get(label, origin) if args else origin


def get_args(tp: Anything) -> Anything:
    label, _, args = alias_parts(tp) or ("", None, ())
    if label == "typing.Literal" and not any(map(alias_parts, args)):
        return tuple([value for _, value in dict.fromkeys([(type(value), value) for value in args])])
    return args if not args or label == "typing.Annotated" and not alias_parts(args[0]) else tp.__args__
