"""How the instances of each class cross, for the classes that are not plain.

The host decides that once for each class, in `host/crossings.py`, and `Context.shapes` keeps the answers: under a
host class's address, or under the negated version of a script's class.

A record that the host sends is never an instance of one of the script's own classes, whose fields inference may
have typed. Its class is made here, from a base in `library/_records.py`.
"""

from collections.abc import Callable
from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    bits,
    box,
    builtin,
    builtin_class,
    context,
    holds,
    inline,
    literal,
    new,
    special,
    text,
    unbox,
    words,
)
from pinfold.runtime import cpython, dicts, gil, libc, tuples
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.calls import call1
from pinfold.runtime.classes import class_items, lookup, new_class
from pinfold.runtime.host_layouts import HostObject
from pinfold.runtime.layouts import UNIT_COUNT, Class, Instance, Object, PyObject, Str, Tuple, Unit
from pinfold.runtime.limits import end_slice, start_clock, time_left
from pinfold.runtime.marshal import from_host, plain_to_host
from pinfold.runtime.marshal_atoms import HOST_NONE, call_host, checked, release, retain
from pinfold.runtime.opaque import Opaque, opaque_for
from pinfold.runtime.words import box_bool, box_short, class_of
from pinfold.values.kinds import HeapKind
from pinfold.values.routes import Route
from pinfold.values.word import NONE, UNIT, Word

# A host or a script may make classes without end, so the table starts afresh when it has this many.
MOST_SHAPES = 256

# Starting a module or making a class is the same for every call, so it has fuel of its own.
SETTING_UP_FUEL = 1_000_000


class HostPlan(HostObject, overlays=True):
    """The `Plan` of `host/crossings.py`, which is a tuple."""

    length: int
    hash: int
    route: PyObject
    cls: PyObject
    convert: PyObject
    names: PyObject
    start: PyObject
    unit: PyObject
    slot: PyObject
    request: PyObject


class Shape(Object, kind=HeapKind.CELL):
    route: int
    plan: Opaque
    names: Tuple
    maker: Word  # the library's half of the route: a class, a function, or None


@inline
def plan_of(shape: Shape) -> HostPlan:
    return cast(HostPlan, shape.plan.target)


def overrides(cls: Class, method: int) -> bool:
    return cls.specials[method] != builtin_class("object").specials[method]


def is_hashed_by_contents(cls: Class) -> bool:
    return cls.specials[special("__hash__")] != NONE and overrides(cls, special("__hash__"))


def arriving_shape(cls: PyObject) -> Shape:
    """The plan keeps the host's class alive, so its address stays its own."""
    key = box_short(bits(cls))
    shape = _known(key)
    if shape is None:
        left = time_left()
        shape = _ask(text("plan_arrival\0"), retain(cls))
        context().time_allowed += left - time_left()  # The host may have had to load a module of the library.
        _learn(key, shape)
    gil.hold()
    return shape


def leaving_shape(cls: Class) -> Shape:
    key = box_short(-cls.version)
    shape = _known(key)
    if shape is None:
        start_clock()
        if cls.host_class:
            shape = _ask(text("plan_return\0"), retain(cast(Opaque, cls.host_class).target))
        else:
            shape = _ask(text("plan_departure\0"), plain_to_host(box(_description(cls))))
        _learn(key, shape)
    return shape


def _known(key: Word) -> Shape | None:
    shapes = context().shapes
    found = dicts.get(shapes, key) if shapes else UNIT
    return None if found == UNIT else unbox(found, Shape)


def _description(cls: Class) -> Tuple:
    """The arguments of the host's `plan_departure`. It trusts none of them."""
    name, base = box(cls.qualified_name), box(cls.wraps.name) if cls.wraps else NONE
    value_type, rows = lookup(cls, text("_value_type_")), lookup(cls, text("__record__"))
    if class_items(box(cls)) != UNIT:
        return tuples.from_words(words(literal("enum"), name, base), 3)
    if holds(value_type, Str):
        return tuples.from_words(words(literal("value"), value_type), 2)
    if cls.wraps is builtin_class("tuple") and holds(lookup(cls, text("__item_names__")), Tuple):
        return tuples.from_words(words(literal("named tuple"), name, lookup(cls, text("__item_names__"))), 3)
    if not holds(rows, Tuple):
        return tuples.single(NONE)
    compares, is_frozen = box(overrides(cls, special("__eq__"))), box(overrides(cls, special("__setattr__")))
    hashes = NONE if cls.specials[special("__hash__")] == NONE else box_bool(is_hashed_by_contents(cls))
    is_ordered = box(overrides(cls, special("__lt__")))
    return tuples.from_words(words(literal("dataclass"), name, rows, compares, is_ordered, is_frozen, hashes), 7)


def _ask(function: Str, argument: PyObject) -> Shape:
    """Takes over the argument's reference. The function's name ends with a zero, for C."""
    gil.hold()
    module = cpython.PyImport_ImportModule(text("pinfold.host.crossings\0").data)
    planner = cpython.PyObject_GetAttrString(module, function.data) if module else None
    release(module)
    try:
        plan = call_host(checked(planner), retain(argument))
    finally:
        release(planner)
        release(argument)
    try:
        shape = new(Shape)
        shape.plan = opaque_for(plan)
    finally:
        release(plan)
    shape.route, shape.maker = cpython.PyLong_AsLongLong(plan_of(shape).route), NONE
    return shape


def _learn(key: Word, shape: Shape) -> None:
    state = context()
    _set_up(shape, plan_of(shape))
    if state.shapes is None or state.shapes.length >= MOST_SHAPES:
        state.shapes = dicts.new_dict()
    dicts.store(state.shapes, key, box(shape))


def _set_up(shape: Shape, plan: HostPlan) -> None:
    state = context()
    end_slice()
    fuel, state.fuel_reserve = state.fuel_reserve, SETTING_UP_FUEL
    try:
        shape.names = unbox(from_host(plan.names), Tuple)
        if plan.start is not HOST_NONE:
            shape.maker = _maker(shape, _library_global(plan), from_host(plan.request))
    finally:
        state.fuel, state.fuel_reserve = 0, fuel


def _maker(shape: Shape, member: Word, request: Word) -> Word:
    """A record's base is what the member makes of the request. Otherwise the request may name an attribute of it."""
    if shape.route == Route.BUILT:
        return member if request == NONE else get_attribute(member, unbox(request, Str))
    base = call1(member, request)
    wraps = builtin_class("tuple") if shape.route == Route.NAMED_TUPLE else None
    if not holds(base, Class) or unbox(base, Class).wraps is not wraps:
        raise TypeError("the library's classes of records have been changed")
    name, tag = unbox(unbox(request, Tuple).items[0], Str), unbox(base, Class).tag
    host_class = opaque_for(plan_of(shape).cls)
    cls = new_class(name, name, tag, shape.names, unbox(literal(("__slots__",)), Tuple), words(base, _slots(base)), 1)
    cls.host_class = host_class
    return box(cls)


def _slots(base: Word) -> Word:
    return literal(()) if unbox(base, Class).is_closed else UNIT


def _library_global(plan: HostPlan) -> Word:
    gil.hold()
    start = cast(Callable[[], Word], cpython.PyLong_AsLongLong(plan.start))
    number, slot = cpython.PyLong_AsLongLong(plan.unit), cpython.PyLong_AsLongLong(plan.slot)
    _start_module(start)
    member = cast(Unit, context().units[number]).globals[slot]
    if member == UNIT:
        raise ImportError("a module of the library was stopped while it was being imported")
    return member


def _start_module(start: Callable[[], Word]) -> None:
    """If a limit stops it halfway, the modules that it has opened are forgotten, so that a later call starts again."""
    units, was_open = context().units, 0
    for number in range(UNIT_COUNT):
        was_open |= int(bits(units[number]) != 0) << number
    try:
        start()
        was_open = -1
    finally:
        for number in range(UNIT_COUNT):
            if not was_open >> number & 1:
                libc.free(cast(Ptr[U8], units[number]))
                units[number] = cast(Ptr[int], 0)


@builtin("_native.same_host_class", "ignore(record); ignore(other)")
def same_host_class(record: Word, other: Word, /) -> bool:
    """Whether two values would leave as instances of one class, as a script's record and its returned copy do."""
    ours, theirs = class_of(record), class_of(other)
    if ours is theirs or ours.host_class is None or not holds(other, Instance):
        return ours is theirs
    if theirs.host_class:
        return theirs.host_class is ours.host_class
    if lookup(theirs, text("__record__")) == UNIT:
        return False
    return plan_of(leaving_shape(theirs)).cls is cast(Opaque, ours.host_class).target
