"""Inline caches for attributes whose names are constants.

Each operation in a script has a `Cache`. While the receiver's class keeps its version, a field is one indexed load,
and a method is the word that was found before.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    bits,
    box,
    builtin_class,
    context,
    holds,
    inline,
    inline_in_loops,
    likely,
    lshr,
    move_bytes,
    size_of,
    special,
    unbox,
    unlikely,
)
from pinfold.runtime import dicts
from pinfold.runtime.attributes import (
    get_attribute,
    intercepts_reads,
    is_data_descriptor,
    is_method,
    own_attribute,
    set_attribute,
    store_attribute,
    stores_plainly,
)
from pinfold.runtime.calls import call1, function_of, is_function
from pinfold.runtime.classes import lookup
from pinfold.runtime.descriptors import Property, Super
from pinfold.runtime.hashing import GOLDEN, PRIME_2
from pinfold.runtime.layouts import RESOLUTION_BITS, Cache, Class, Dict, Instance, Resolution, Str
from pinfold.runtime.words import as_short, class_of
from pinfold.values.word import NONE, TAG_MODULE_FN, UNIT, Word, has_tag


@inline_in_loops
def get_cached(owner: Word, name: Str, cache: Cache) -> Word:
    if likely(holds(owner, Instance) and unbox(owner, Instance).cls.version == cache.version):
        value = unbox(owner, Instance).fields[cache.found]
        if likely(value != UNIT):
            return value
    return _get_and_remember(owner, name, cache)


@inline_in_loops
def get_cached_from_class(owner: Word, name: Str, cache: Cache) -> Word:
    """For an owner that is likely to be a class. Its version is cached as a complement, unlike an instance's."""
    if likely(holds(owner, Class) and ~unbox(owner, Class).version == cache.version):
        value = dicts.entry_at(unbox(owner, Class).resolved, cache.found).value
        if likely(not holds(value, Instance) or class_of(value).specials[special("__get__")] == UNIT):
            return value
    return _get_and_remember(owner, name, cache)


def _get_and_remember(owner: Word, name: Str, cache: Cache) -> Word:
    if holds(owner, Instance):
        instance = unbox(owner, Instance)
        resolution = _resolution(instance.cls, name)
        if resolution.field >= 0:
            cache.version, cache.found = resolution.version, resolution.field
            if instance.fields[resolution.field] != UNIT:
                return instance.fields[resolution.field]
        elif resolution.getter:
            return call1(Word(resolution.getter), owner)
        if instance.extra is None and _has_constant(instance.cls, resolution):
            return dicts.entry_at(instance.cls.resolved, resolution.constant).value
    elif holds(owner, Class):
        resolution = _resolution(unbox(owner, Class), name)
        if _has_constant(unbox(owner, Class), resolution):
            cache.version, cache.found = ~resolution.version, resolution.constant
            return dicts.entry_at(unbox(owner, Class).resolved, resolution.constant).value
    elif _is_function_data(owner, name):
        value = dicts.get_string(cast(Dict, function_of(owner).attributes), name)
        if value != UNIT:
            return value
    return get_attribute(owner, name)


@inline
def _is_function_data(owner: Word, name: Str) -> bool:
    """Whether only a function's own dict can have the attribute. Its class has none without underscores."""
    return is_function(owner) and name.data[0] != ord("_") and function_of(owner).attributes is not None


@inline
def _resolution(cls: Class, name: Str) -> Resolution:
    """Behind the caches of single operations stands a shared one, for those that meet several classes."""
    place = lshr((cls.version * GOLDEN ^ bits(name)) * PRIME_2, 64 - RESOLUTION_BITS)
    resolution = context().resolutions[place]
    if unlikely(resolution.version != cls.version or resolution.name != bits(name)):
        return _resolve_beside(place, cls, name)
    return resolution


def _resolve_beside(place: int, cls: Class, name: Str) -> Resolution:
    """An entry that is displaced moves to the place beside it, so two that collide do not keep evicting each other."""
    resolution, beside = context().resolutions[place], context().resolutions[place ^ 1]
    if beside.version == cls.version and beside.name == bits(name):
        return beside
    if resolution.version:
        move_bytes(beside, resolution, size_of(Resolution))
    _resolve(resolution, cls, name)
    return resolution


def field_index(cls: Class, name: Str) -> int:
    """Where the class's instances keep an attribute, or -1 if that is not simply a field."""
    index = dicts.get_string(cls.fields, name)
    return -1 if index == UNIT or is_data_descriptor(lookup(cls, name)) else as_short(index)


def _resolve(resolution: Resolution, cls: Class, name: Str) -> None:
    index, found = dicts.get_string(cls.fields, name), lookup(cls, name)
    resolution.version, resolution.name = cls.version, bits(name)
    resolution.field = field_index(cls, name)
    resolution.method = bits(found) if index == UNIT and is_method(found) else 0
    is_plain = holds(found, Property) and cls.specials[special("__getattr__")] == UNIT
    getter = unbox(found, Property).getter if is_plain else NONE
    resolution.getter = bits(getter) if is_function(getter) else 0
    is_hidden = lookup(builtin_class("type"), name) != UNIT or index != UNIT and resolution.field < 0
    is_constant = not (is_hidden or is_function(found) or has_tag(found, TAG_MODULE_FN))
    resolution.constant = dicts.find(cls.resolved, box(name)) if is_constant else -1
    if intercepts_reads(cls):
        resolution.field, resolution.method, resolution.getter, resolution.constant = -1, 0, 0, -1


@inline
def _has_constant(cls: Class, resolution: Resolution) -> bool:
    """The value's own class can gain a `__get__` without any change to this one."""
    if resolution.constant < 0:
        return False
    return class_of(dicts.entry_at(cls.resolved, resolution.constant).value).specials[special("__get__")] == UNIT


@inline
def _remember_field(owner: Word, name: Str, cache: Cache) -> bool:
    if not holds(owner, Instance):
        return False
    resolution = _resolution(unbox(owner, Instance).cls, name)
    if resolution.field >= 0:
        cache.version, cache.found = resolution.version, resolution.field
    return resolution.field >= 0


@inline
def set_field(instance: Instance, name: Str, value: Word) -> None:
    """`object.__setattr__`, for a constant name."""
    field = _resolution(instance.cls, name).field
    if likely(field >= 0):
        instance.fields[field] = value
    else:
        store_attribute(box(instance), name, value)


def store_constant_name(owner: Word, name: Str, value: Word) -> None:
    if holds(owner, Instance):
        set_field(unbox(owner, Instance), name, value)
    else:
        store_attribute(owner, name, value)


@inline_in_loops
def set_cached(owner: Word, name: Str, value: Word, cache: Cache) -> None:
    if likely(holds(owner, Instance) and unbox(owner, Instance).cls.version == cache.version):
        unbox(owner, Instance).fields[cache.found] = value
    else:
        _set_and_remember(owner, name, value, cache)


def _set_and_remember(owner: Word, name: Str, value: Word, cache: Cache) -> None:
    if stores_plainly(owner) and _remember_field(owner, name, cache):
        unbox(owner, Instance).fields[cache.found] = value
    elif _is_function_data(owner, name):
        dicts.store(cast(Dict, function_of(owner).attributes), box(name), value)
    else:
        set_attribute(owner, name, value)


@inline_in_loops
def load_method(owner: Word, name: Str, cache: Cache) -> Word:
    """An attribute that is about to be called. A method is left unbound, and `passes_receiver` says so."""
    if likely(class_of(owner).version == cache.version):
        if likely(not holds(owner, Instance) or unbox(owner, Instance).extra is None):
            context().passes_receiver = 1
            return Word(cache.found)
    return _load_and_remember(owner, name, cache)


def _load_and_remember(owner: Word, name: Str, cache: Cache) -> Word:
    resolution = _resolution(class_of(owner), name)
    is_plain_instance = holds(owner, Instance) and unbox(owner, Instance).extra is None
    if resolution.method and (
        is_plain_instance or _has_ordinary_attributes(owner) and own_attribute(owner, name) == UNIT
    ):
        cache.version, cache.found = resolution.version, resolution.method
        context().passes_receiver = 1
        return Word(cache.found)
    found = get_attribute(owner, name)
    context().passes_receiver = 0
    return found


def _has_ordinary_attributes(owner: Word) -> bool:
    return not (holds(owner, Class) or holds(owner, Super) or is_function(owner))
