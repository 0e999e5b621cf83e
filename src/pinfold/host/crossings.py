"""Decides how the instances of a class cross, when it is not one of the plain types.

`runtime/marshal_shapes.py` asks once for each class, and native code then follows the plan.
"""

import dataclasses
import sys
from collections.abc import Callable
from functools import partial
from types import MemberDescriptorType
from typing import Any, NamedTuple

from pinfold.host import value_types
from pinfold.host.engine import engine
from pinfold.values import script_records
from pinfold.values.routes import Route
from pinfold.values.script_records import Description, EnumMember

# Each gives the plain value inside an instance of a subclass. Only a container's own order may show through.
_PLAIN_TYPES: dict[type, Callable[[Any], object]] = {
    int: int.__index__,
    float: float.__float__,
    complex: complex.__complex__,
    str: str.__str__,
    bytes: bytes.__bytes__,
    tuple: tuple,
    list: list,
    dict: dict,
    set: set,
    frozenset: frozenset,
}

# What a description or a plain form that a script has tampered with can raise.
_FORGERY_ERRORS = (TypeError, ValueError, LookupError, ArithmeticError, SyntaxError, AttributeError)


class Plan(NamedTuple):
    """Native code reads this by position, as `HostPlan`.

    `convert` takes an arriving value to its plain value or its parts. For a value that leaves, it takes the parts
    to the host's object, or to None if they are not valid, and a dataclass to a blank instance.
    """

    route: Route
    cls: type | None = None
    convert: Callable[[Any], object] | None = None
    names: tuple[str, ...] = ()
    start: int | None = None  # the code that starts the library module whose global is the script's half
    unit: int = 0
    slot: int = 0
    request: object = None


def _with_library(plan: Plan, module: str, name: str, request: object) -> Plan:
    start, unit, slot = engine().library_global(module, name)
    return plan._replace(start=start, unit=unit, slot=slot, request=request)


def plan_arrival(cls: type) -> Plan:
    if issubclass(cls, EnumMember):
        return _with_library(Plan(Route.BUILT, cls, _member_parts), "enum", "_returning_member", None)
    if name := value_types.name_of(cls):
        found = value_types.VALUE_TYPES[name]
        plan = Plan(Route.BUILT, cls, found.to_plain)
        return _with_library(plan, found.module, found.host_class.__name__, "_from_plain_")
    if issubclass(cls, frozendict):
        return _with_library(Plan(Route.BUILT, cls, dict), "_builtins_frozendict", "frozendict", None)
    if _is_named_tuple(cls):
        plan = plan_return(cls)
        return _with_library(plan, "_records", "named_tuple_base", (cls.__name__, plan.names))
    if dataclasses.is_dataclass(cls):
        plan = Plan(Route.DATACLASS, cls, None, _field_names(cls))
        return _with_library(plan, "_records", "dataclass_base", (cls.__name__, *traits_of(cls)))
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(cls, numpy.generic):
        return Plan(Route.PLAIN, cls, partial(_numpy_item, numpy))
    for base, convert in _PLAIN_TYPES.items():
        if issubclass(cls, base):
            return Plan(Route.PLAIN, cls, convert)
    return Plan(Route.NONE, cls)


def _member_parts(member: EnumMember) -> tuple[Any, ...]:
    return type(member).__qualname__, member.name, member.value, isinstance(member, int | float | str | bytes)


def _is_named_tuple(cls: type) -> bool:
    names = getattr(cls, "_fields", None)
    return issubclass(cls, tuple) and type(names) is tuple and all(type(name) is str for name in names)


def _field_names(cls: type) -> tuple[str, ...]:
    return tuple(str.__str__(field.name) for field in dataclasses.fields(cls))


def traits_of(cls: Any) -> tuple[Any, ...]:
    """A dataclass as a script's would be described: the rows of `__record__`, and which methods it has."""
    rows = tuple(
        (name, True, True, bool(f.repr), bool(f.compare), f.hash and True, f.kw_only is True, "", "", "")
        for name, f in zip(_field_names(cls), dataclasses.fields(cls), strict=True)
    )
    options = cls.__dataclass_params__
    hashes = None if cls.__hash__ is None else cls.__hash__ is not object.__hash__
    return rows, cls.__eq__ is not object.__eq__, bool(options.order), bool(options.frozen), hashes


def _numpy_item(numpy: Any, scalar: Any) -> object:
    """The scalar itself, which then stays opaque, if no plain value stands for it."""
    item = scalar.item()
    if isinstance(scalar, numpy.void) or (
        isinstance(scalar, numpy.datetime64 | numpy.timedelta64) and type(item) is int
    ):
        return scalar
    if isinstance(item, numpy.generic):  # one that is wider than a double
        return complex(item) if isinstance(item, numpy.complexfloating) else float(item)
    return item


def plan_return(cls: type) -> Plan:
    """For a record that came from the host. As in unpickling, the class's own constructor does not run."""
    if _is_named_tuple(cls):
        return Plan(Route.NAMED_TUPLE, cls, None, cls._fields)  # type: ignore[attr-defined]
    names = _field_names(cls)
    if cls.__new__ is object.__new__ and not any(_is_computed(cls, name) for name in names):  # type: ignore[comparison-overlap]
        return Plan(Route.DATACLASS, cls, object.__new__, names)
    return plan_departure(("dataclass", cls.__name__, *traits_of(cls)))


def _is_computed(cls: type, name: str) -> bool:
    """Whether storing the field would run the host's code."""
    found = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
    return hasattr(type(found), "__set__") and not isinstance(found, MemberDescriptorType)


def plan_departure(description: Description) -> Plan:
    """For one of a script's own classes."""
    kind, *details = description
    if kind == "value" and details[0] in value_types.VALUE_TYPES:
        found = value_types.VALUE_TYPES[details[0]]
        plan = Plan(Route.BUILT, found.host_class, partial(_build, found.from_plain))
        return _with_library(plan, found.module, found.host_class.__name__, "_plain_")
    if description == ("value", "frozendict"):
        return Plan(Route.BUILT, frozendict, _frozen, ("_frozen_",))
    if description == ("value", "mappingproxy"):
        return Plan(Route.BUILT, frozendict, _frozen, ("_viewed",))
    if kind in (None, "value"):
        return Plan(Route.NONE)
    try:
        cls = script_records.class_for(kind, *details)
    except _FORGERY_ERRORS:
        return Plan(Route.NONE)
    if issubclass(cls, EnumMember):
        return Plan(Route.BUILT, cls, partial(_build, partial(script_records.new_member, cls)), ("_name_", "_value_"))
    return plan_return(cls)


def _frozen(parts: tuple[Any, ...]) -> object:
    """Only a dict's keys have been checked for hashing."""
    return frozendict(parts[0]) if type(parts[0]) in (dict, frozendict) else None


def _build(maker: Callable[..., object], parts: tuple[Any, ...]) -> object:
    try:
        return maker(*parts)
    except _FORGERY_ERRORS:
        return None
