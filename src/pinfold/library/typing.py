"""What scripts use of `typing` outside annotations, which are never evaluated.

`NamedTuple`, `Generic` and `Protocol`, as bases, are handled in `syntax/rewriting`.
"""

import collections
import collections.abc
from typing import Any as Anything

from pinfold.library._collections_chained import ChainMap as _ChainMap
from pinfold.library._collections_counter import Counter as _Counter
from pinfold.library._collections_ordered import OrderedDict as _OrderedDict
from pinfold.library._reflection import HIDDEN, register
from pinfold.library.native import (
    alias_parts,
    attributes_of,
    refuse,
    set_virtual,
    type_alias,
    type_statement,
    write_error,
)

TYPE_CHECKING = False

_NOT_MEMBERS = (
    """__doc__ __firstlineno__ __init__ __match_args__ __module__ __new__ __slots__ __static_attributes__""".split()
)
_QUALIFIERS = ("typing.Annotated", "typing.Required", "typing.NotRequired", "typing.ReadOnly")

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
TypeForm = type_alias("typing.TypeForm")
_ClassVar = type_alias("typing.ClassVar")
Text = str

# Scripts cannot make what these describe.
AsyncContextManager = type_alias("typing.AsyncContextManager")
AsyncGenerator = type_alias("typing.AsyncGenerator")
AsyncIterable = type_alias("typing.AsyncIterable")
AsyncIterator = type_alias("typing.AsyncIterator")
Awaitable = type_alias("typing.Awaitable")
Coroutine = type_alias("typing.Coroutine")

Dict = type_alias("typing.Dict", dict)
FrozenSet = type_alias("typing.FrozenSet", frozenset)
List = type_alias("typing.List", list)
Set = type_alias("typing.Set", set)
Tuple = type_alias("typing.Tuple", tuple)
Type = type_alias("typing.Type", type)

ChainMap = type_alias("typing.ChainMap", _ChainMap)
Counter = type_alias("typing.Counter", _Counter)
DefaultDict = type_alias("typing.DefaultDict", collections.defaultdict)
Deque = type_alias("typing.Deque", collections.deque)
OrderedDict = type_alias("typing.OrderedDict", _OrderedDict)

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
ItemsView = type_alias("typing.ItemsView", collections.abc.ItemsView)
KeysView = type_alias("typing.KeysView", collections.abc.KeysView)
MappingView = type_alias("typing.MappingView", collections.abc.MappingView)
ValuesView = type_alias("typing.ValuesView", collections.abc.ValuesView)


class _Generic:
    """The base that `Generic` is in a script that looks at its classes' bases."""

    __slots__ = ()


class _Protocol(_Generic):
    __slots__ = ()


_Generic.__name__ = _Generic.__qualname__ = "Generic"
_Protocol.__name__ = _Protocol.__qualname__ = "Protocol"

NoDefault = type_alias("typing.NoDefault")


def _type_variable(
    name: str,
    *constraints: object,
    bound: object = None,
    default: object = NoDefault,
    covariant: bool = False,
    contravariant: bool = False,
    infer_variance: bool = False,
) -> object:
    details = {"__name__": name, "__constraints__": constraints, "__bound__": bound, "__default__": default}
    details |= {"__covariant__": covariant, "__contravariant__": contravariant, "sort": "typing.TypeVar"}
    sign = "" if infer_variance else "+" if covariant else "-" if contravariant else "~"
    return type_alias(sign + name, details=details)


def _parameter_specification(name: str, *, default: object = NoDefault, infer_variance: bool = False) -> object:
    details = {"__name__": name, "args": type_alias(f"{name}.args"), "kwargs": type_alias(f"{name}.kwargs")}
    return type_alias(name if infer_variance else f"~{name}", details=details | {"sort": "typing.ParamSpec"})


def _variadic(name: str, *, default: object = NoDefault) -> object:
    return type_alias(name, details={"sort": "typing.TypeVarTuple"})


def _alias(name: str, value: object, *, type_params: object = ()) -> object:
    return type_statement(name, lambda: value, type_params)


TypeVar = type_alias("typing.TypeVar", _type_variable)
ParamSpec = type_alias("typing.ParamSpec", _parameter_specification)
TypeVarTuple = type_alias("typing.TypeVarTuple", _variadic)
TypeAliasType = type_alias("typing.TypeAliasType", _alias)
AnyStr = _type_variable("AnyStr", bytes, str)


def NewType(name: str, tp: object) -> object:
    return type_alias(f"__main__.{name}", lambda value: value, details={"__name__": name, "__supertype__": tp})


def NamedTuple(typename: str, fields: Anything = (), /) -> object:
    made: Anything = cast(type, collections.namedtuple(typename, [name for name, _ in fields]))
    made.__annotate__ = staticmethod(lambda form=1: dict(fields))
    return made


class TypedDict:
    """Calling a subclass makes a plain dict."""

    __virtual__ = "TypedDict does not support instance and class checks"

    def __new__(cls, /, *args: Anything, **kwargs: Anything) -> Anything:
        return _typed_dict(*args, **kwargs) if cls is TypedDict else dict(*args, **kwargs)

    def __init_subclass__(cls: Anything) -> None:
        """Unlike other classes, one of these has its bases' annotations too."""
        own, bases = attributes_of(cls), [base for base in cls.__bases__ if is_typeddict(base)]
        inherited = [key for base in bases for key in base.__typed_keys__]
        keys = dict([*inherited, *own.get("__typed_keys__", ())])
        set_virtual(cls, TypedDict.__virtual__)
        cls.__typed_keys__ = tuple(keys.items())
        cls.__required_keys__ = frozenset([name for name in keys if keys[name]])
        cls.__optional_keys__ = frozenset([name for name in keys if not keys[name]])
        if "__annotate__" in own:
            evaluators = [*[base.__annotate__ for base in bases], own["__annotate__"]]
            cls.__annotate__ = staticmethod(lambda form=1: {k: v for get in evaluators for k, v in get(form).items()})


def _typed_dict(typename: str, fields: Anything, /, *, total: bool = True) -> type:
    def is_required(hint: Anything) -> bool:
        label = _parts(hint)[0]
        return label == "typing.Required" or total and label != "typing.NotRequired"

    keys = [(name, is_required(hint)) for name, hint in fields.items()]
    evaluator = staticmethod(lambda form=1: dict(fields))
    return type(typename, (TypedDict,), {"__total__": total, "__typed_keys__": keys, "__annotate__": evaluator})


def is_typeddict(tp: object) -> bool:
    return isinstance(tp, type) and TypedDict in tp.__mro__[1:]


def is_protocol(tp: object, /) -> bool:
    return isinstance(tp, type) and "__protocol_data__" in attributes_of(tp)


def get_protocol_members(tp: Anything, /) -> frozenset[str]:
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    owns = [attributes_of(base) for base in tp.__mro__[:-1]]
    names = [
        name for own in owns for name in (*own, *own.get("__protocol_data__", ())) if own.get(name) is not register
    ]
    return frozenset(names).difference(HIDDEN, _NOT_MEMBERS)


def cast(typ: object, val: object) -> object:
    return val


def final(f: object) -> object:
    return f


def override(method: object, /) -> object:
    return method


no_type_check = disjoint_base = override


def dataclass_transform(**options: object) -> object:
    return override


def assert_type(val: object, typ: object, /) -> object:
    return val


def reveal_type(obj: object, /) -> object:
    write_error(f"Runtime type is {type(obj).__name__!r}\n")
    return obj


def overload(func: object) -> object:
    def stub(*args: object, **kwargs: object) -> None:
        raise NotImplementedError("You should not call an overloaded function.")

    return stub


def assert_never(arg: object, /) -> None:
    raise AssertionError(f"Expected code to be unreachable, but got: {arg!r}")


def runtime_checkable(cls: Anything) -> Anything:
    """`isinstance` then looks for the protocol's members. See `runtime/abstract_classes.py`."""
    if not is_protocol(cls):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    set_virtual(cls, tuple(get_protocol_members(cls)) or (object,))
    return cls


def _checkable_as_inherited(cls: Anything) -> Anything:
    """A protocol is checkable if it extends one that is. The abstract collections are not protocols."""
    bases = [base for base in cls.__mro__[1:] if base.__module__ != "collections.abc"]
    is_checkable = any(type(attributes_of(base).get("__virtual__")) is tuple for base in bases)
    return runtime_checkable(cls) if is_checkable else cls


def _parts(hint: Anything) -> Anything:
    return alias_parts(hint) or ("", None, ())


def get_type_hints(obj: Anything, *, include_extras: bool = False) -> dict[str, object]:
    hints: dict[str, Anything] = {}
    for owner in obj.__mro__[::-1] if isinstance(obj, type) else [getattr(obj, "__func__", obj)]:
        if evaluator := attributes_of(owner).get("__annotate__"):
            hints |= evaluator(0)
        elif not isinstance(owner, type) and hasattr(type(owner), "__annotate__"):
            refuse("pinfold supports get_type_hints only for classes and functions")
        elif not callable(owner):
            raise TypeError(f"{obj!r} is not a module, class, or callable.")
        else:
            hints |= attributes_of(owner).get("__annotations__", {})
    return {name: type(None) if hint is None else _resolved(hint, include_extras) for name, hint in hints.items()}


def _resolved(hint: Anything, keeps_extras: bool) -> Anything:
    label, origin, args = _parts(hint)
    if isinstance(hint, str) or label.startswith("ForwardRef("):
        refuse(f"pinfold cannot resolve the annotation {hint!r}")
    if not args or label == "typing.Literal":
        return hint
    if label in _QUALIFIERS:
        return hint if keeps_extras else _resolved(args[0], False)
    inner = tuple([_resolved(arg, keeps_extras) for arg in args])
    return hint if all(new is old for new, old in zip(inner, args, strict=True)) else _generic(label, origin)[inner]


def _generic(label: str, origin: Anything) -> Anything:
    """What was subscripted to make an alias."""
    if not label.startswith("typing.") and origin:
        return origin
    forms = Annotated, _ClassVar, Concatenate, Final, Literal, NotRequired, ReadOnly, Required, Union, Unpack
    return next((form for form in forms if repr(form) == label), None) or type_alias(label, origin)


def get_origin(tp: object) -> object:
    label, origin, args = _parts(tp)
    return _generic(label, None) if args and origin is None else origin if isinstance(origin, type) else None


class _Subscripted:
    def __init__(self, origin: object) -> None:
        self.__origin__ = origin


def _with_origin(hint: object) -> object:
    """What a script reads `__origin__` from. The runtime cannot reach the forms that this module holds."""
    label, origin, args = _parts(hint)
    return _Subscripted(args[0] if label == "typing.Annotated" else get_origin(hint)) if args and not origin else hint


def get_args(tp: Anything) -> Anything:
    label, _, args = _parts(tp)
    if label == "typing.Literal" and not any(map(alias_parts, args)):
        return tuple([value for _, value in dict.fromkeys([(type(value), value) for value in args])])
    flat = tp.__args__ if args else ()  # This refuses arguments that CPython would have rearranged.
    return args if label.endswith(("Annotated", "Callable")) else flat
