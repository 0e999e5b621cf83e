"""Getting, setting and deleting attributes.

Each operation in a script has a `Cache`. While the receiver's class keeps its version, a field is one
indexed load, and a method is the word that was found before.
"""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    bits,
    box,
    builtin,
    builtin_class,
    context,
    holds,
    inline,
    inline_in_loops,
    likely,
    literal,
    lshr,
    move_bytes,
    size_of,
    special,
    text,
    unbox,
    unlikely,
)
from pinfold.ir.interface import Flavour
from pinfold.runtime import dicts, records, references, strings, tuples
from pinfold.runtime.calls import bind, builtin_code, call1, call2, call3, function_of, is_function
from pinfold.runtime.classes import is_subclass, lookup, set_class_attribute, type_name
from pinfold.runtime.descriptors import Property, Super, inherited_attribute
from pinfold.runtime.hashing import GOLDEN, PRIME_2
from pinfold.runtime.layouts import RESOLUTION_BITS, BoundMethod, Cache, Class, Dict, Instance, Resolution, Str, Tuple
from pinfold.runtime.limits import refuse
from pinfold.runtime.words import as_short, class_of
from pinfold.values.word import NONE, TAG_MODULE_FN, UNIT, Word, has_tag

# What CPython's classes have and these lack. To ask for one is not the script's fault, so it is refused.
ITERATOR_METHODS = ("__length_hint__", "__setstate__")
ATTRIBUTE_ERROR_FIELDS = ("obj",)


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
    return get_attribute(owner, name)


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
    return -1 if index == UNIT or _is_data_descriptor(lookup(cls, name)) else as_short(index)


def _resolve(resolution: Resolution, cls: Class, name: Str) -> None:
    index, found = dicts.get_string(cls.fields, name), lookup(cls, name)
    resolution.version, resolution.name = cls.version, bits(name)
    resolution.field = field_index(cls, name)
    resolution.method = bits(found) if index == UNIT and _is_method(found) else 0
    is_plain = holds(found, Property) and cls.specials[special("__getattr__")] == UNIT
    getter = unbox(found, Property).getter if is_plain else NONE
    resolution.getter = bits(getter) if is_function(getter) else 0
    is_hidden = lookup(builtin_class("type"), name) != UNIT or index != UNIT and resolution.field < 0
    is_constant = not (is_hidden or is_function(found) or has_tag(found, TAG_MODULE_FN))
    resolution.constant = dicts.find(cls.resolved, box(name)) if is_constant else -1
    if _intercepts_reads(cls):
        resolution.field, resolution.method, resolution.getter, resolution.constant = -1, 0, 0, -1


@inline
def _intercepts_reads(cls: Class) -> bool:
    hook = special("__getattribute__")
    return cls.specials[hook] != builtin_class("object").specials[hook]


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


@inline
def _stores_plainly(owner: Word) -> bool:
    return class_of(owner).specials[special("__setattr__")] == builtin_class("object").specials[special("__setattr__")]


def _set_and_remember(owner: Word, name: Str, value: Word, cache: Cache) -> None:
    if _stores_plainly(owner) and _remember_field(owner, name, cache):
        unbox(owner, Instance).fields[cache.found] = value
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


def _has_flavour(found: Word, flavour: int) -> bool:
    return has_tag(found, TAG_MODULE_FN) and builtin_code(found).flavour == flavour


def _is_method(found: Word) -> bool:
    return is_function(found) or _has_flavour(found, Flavour.METHOD)


@inline
def _is_data_descriptor(found: Word) -> bool:
    if found == UNIT:
        return False
    specials = class_of(found).specials
    return specials[special("__set__")] != UNIT or specials[special("__delete__")] != UNIT


def own_attribute(owner: Word, name: Str) -> Word:
    extra: Dict | None = None
    if holds(owner, Instance):
        instance = unbox(owner, Instance)
        index = dicts.get_string(instance.cls.fields, name)
        if index != UNIT:
            return instance.fields[as_short(index)] if name.length else UNIT
        extra = instance.extra
    elif is_function(owner):
        extra = function_of(owner).attributes
    return dicts.get_string(extra, name) if extra else UNIT


def bind_to_instance(found: Word, owner: Word) -> Word:
    """What a class's attribute gives when it is reached through an instance."""
    if _is_method(found):
        return bind(found, owner)
    if _has_flavour(found, Flavour.GETTER):
        return call1(found, owner)
    getter = class_of(found).specials[special("__get__")]
    return found if getter == UNIT else call3(getter, found, owner, box(class_of(owner)))


def get_attribute_of_class(cls: Class, found: Word) -> Word:
    """What a class's attribute gives when it is reached through the class."""
    getter = UNIT if is_function(found) else class_of(found).specials[special("__get__")]
    return found if getter == UNIT else call3(getter, found, NONE, box(cls))


def _find_attribute(owner: Word, name: Str) -> Word:
    """The ordinary search, without `__getattr__`. Gives UNIT if it finds nothing."""
    if holds(owner, Super):
        return inherited_attribute(unbox(owner, Super), name)
    found = lookup(class_of(owner), name)
    if holds(owner, Class) and not _has_flavour(found, Flavour.GETTER):
        own = lookup(unbox(owner, Class), name)
        if own != UNIT:
            return get_attribute_of_class(unbox(owner, Class), own)
    if not _is_data_descriptor(found) or class_of(found).specials[special("__get__")] == UNIT:
        own = own_attribute(owner, name)
        if own != UNIT:
            return own
    if found != UNIT:
        return bind_to_instance(found, owner)
    return _find_attribute(unbox(owner, BoundMethod).function, name) if holds(owner, BoundMethod) else UNIT


@builtin("object.__getattribute__")
def get_plainly(self: Word, name: Str, /) -> Word:
    value = _find_attribute(self, name)
    if value == UNIT:
        raise_missing(self, name)
    return value


def _intercepted(owner: Word, name: Str) -> Word:
    return call2(class_of(owner).specials[special("__getattribute__")], owner, box(name))


def get_attribute(owner: Word, name: Str) -> Word:
    fallback, is_intercepted = class_of(owner).specials[special("__getattr__")], _intercepts_reads(class_of(owner))
    if fallback == UNIT:
        return _intercepted(owner, name) if is_intercepted else get_plainly(owner, name)
    try:
        value = _intercepted(owner, name) if is_intercepted else _find_attribute(owner, name)
    except AttributeError:
        value = UNIT
    return call2(fallback, owner, box(name)) if value == UNIT else value


def attribute_or_unit(owner: Word, name: Str) -> Word:
    try:
        if class_of(owner).specials[special("__getattr__")] == UNIT and not _intercepts_reads(class_of(owner)):
            found = _find_attribute(owner, name)
            if found == UNIT:
                _check_absence(owner, name)
            return found
        return get_attribute(owner, name)
    except AttributeError:
        return UNIT


def _refuse_if_lacking(cls: Class, name: Str, base: Class, lacking: Word) -> None:
    if is_subclass(cls, base) and tuples.contains(unbox(lacking, Tuple), box(name)):
        refuse(text(f"pinfold does not support {base.name}.{name}"))


def _check_absence(owner: Word, name: Str) -> None:
    """Refuse an attribute that is missing here but not in CPython."""
    subject = unbox(owner, Super).receiver if holds(owner, Super) else owner
    cls = unbox(subject, Class) if holds(subject, Class) else class_of(subject)
    if holds(subject, Class) and cls.is_closed and name.length and dicts.get_string(cls.fields, name) != UNIT:
        refuse(text(f"pinfold does not support reading the field '{name}' from its class"))
    _refuse_if_lacking(cls, name, builtin_class("iterator"), literal(ITERATOR_METHODS))
    _refuse_if_lacking(cls, name, builtin_class("AttributeError"), literal(ATTRIBUTE_ERROR_FIELDS))


def raise_missing(owner: Word, name: Str) -> NoReturn:
    _check_absence(owner, name)
    if strings.equal(name, text("__doc__")):
        refuse(text("pinfold does not keep the docstrings of builtins"))
    if holds(owner, Class):
        raise AttributeError(f"type object '{unbox(owner, Class).name}' has no attribute '{name}'")
    raise AttributeError(f"'{class_of(owner).name}' object has no attribute '{name}'")


@builtin("builtins.getattr")
def get_named(owner: Word, name: Str, default: Word = UNIT, /) -> Word:
    if default == UNIT:
        return get_attribute(owner, name)
    value = attribute_or_unit(owner, name)
    return default if value == UNIT else value


@builtin("builtins.hasattr")
def has_named(owner: Word, name: Str, /) -> bool:
    if strings.equal(name, text("__dict__")):  # Reading it may be refused.
        return records.has_dict(owner)
    return attribute_or_unit(owner, name) != UNIT


@builtin("builtins.setattr")
def set_attribute(owner: Word, name: Str, value: Word, /) -> None:
    if _stores_plainly(owner):
        store_attribute(owner, name, value)
    else:
        call3(class_of(owner).specials[special("__setattr__")], owner, box(name), value)


@builtin("builtins.delattr")
def delete_attribute(owner: Word, name: Str, /) -> None:
    call2(class_of(owner).specials[special("__delattr__")], owner, box(name))


@builtin("object.__delattr__")
def remove_attribute(self: Word, name: Str, /) -> None:
    store_attribute(self, name, UNIT)


@builtin("object.__setattr__")
def store_attribute(self: Word, name: Str, value: Word, /) -> None:
    """The ordinary store, without `__setattr__`. Storing UNIT deletes."""
    cls = class_of(self)
    found = lookup(cls, name)
    if _is_data_descriptor(found):
        _store_through(found, self, value)
    elif _has_flavour(found, Flavour.GETTER) and strings.equal(name, text("__class__")):
        refuse(text("pinfold does not support changing an object's class"))
    elif _has_flavour(found, Flavour.GETTER) and strings.equal(name, text("__dict__")):
        records.replace_dict(self, NONE if value == UNIT else value)
    elif value != UNIT and references.is_reference(self) and strings.equal(name, text("value")):
        references.store(self, value)
    elif holds(self, Class):
        set_class_attribute(unbox(self, Class), name, value)
    elif value == UNIT and own_attribute(self, name) == UNIT:
        raise_missing(self, name)
    elif name.length and dicts.get_string(cls.fields, name) != UNIT:
        unbox(self, Instance).fields[as_short(dicts.get_string(cls.fields, name))] = value
    elif value == UNIT:
        dicts.remove(extra_attributes(self, name), box(name))
    else:
        dicts.store(extra_attributes(self, name), box(name), value)


def _store_through(descriptor: Word, owner: Word, value: Word) -> None:
    hook = class_of(descriptor).specials[special("__delete__") if value == UNIT else special("__set__")]
    if hook == UNIT:
        name = text("__delete__") if value == UNIT else text("__set__")
        raise AttributeError(f"{name}")
    if value == UNIT:
        call2(hook, descriptor, owner)
    else:
        call3(hook, descriptor, owner, value)


def extra_attributes(owner: Word, name: Str) -> Dict:
    cls = class_of(owner)
    if is_function(owner):
        function = function_of(owner)
        if function.attributes is None:
            function.attributes = dicts.new_dict()
        return function.attributes
    if not holds(owner, Instance) or cls.is_closed or cls is builtin_class("object"):
        if lookup(cls, name) != UNIT:
            raise AttributeError(f"'{cls.name}' object attribute '{name}' is read-only")
        lack = text("and no __dict__ for setting new attributes")
        raise AttributeError(f"'{cls.name}' object has no attribute '{name}' {lack}")
    instance = unbox(owner, Instance)
    if instance.extra is None:
        instance.extra = dicts.new_dict()
    return instance.extra


@builtin("_native.context_method")
def context_method(manager: Word, name: Str, /) -> Word:
    found = lookup(class_of(manager), name)
    if found == UNIT:
        complaint = text("object does not support the context manager protocol")
        raise TypeError(f"'{type_name(manager)}' {complaint} (missed {name} method)")
    return bind_to_instance(found, manager)
