"""Getting, setting and deleting attributes. Compiled code comes through `attribute_caches.py`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    box,
    builtin,
    builtin_class,
    holds,
    inline,
    literal,
    special,
    text,
    unbox,
)
from pinfold.ir.interface import Flavour
from pinfold.runtime import dicts, docstrings, members, records, references, strings, tuples
from pinfold.runtime.calls import bind, builtin_code, call1, call2, call3, function_of, is_function
from pinfold.runtime.classes import class_items, is_subclass, lookup, set_class_attribute, type_name
from pinfold.runtime.descriptors import Super, inherited_attribute
from pinfold.runtime.layouts import BoundMethod, Class, Dict, Instance, Str, Tuple
from pinfold.runtime.limits import charge, refuse
from pinfold.runtime.words import as_short, class_of
from pinfold.values.word import NONE, TAG_MODULE_FN, UNIT, Word, has_tag

# What CPython's classes have and these lack. To ask for one is not the script's fault, so it is refused.
ITERATOR_METHODS = ("__length_hint__", "__setstate__")
ATTRIBUTE_ERROR_FIELDS = ("obj",)

ENUM_LIST_METHODS = ("__iter__", "__len__", "__reversed__")


@inline
def intercepts_reads(cls: Class) -> bool:
    hook = special("__getattribute__")
    return cls.specials[hook] != builtin_class("object").specials[hook]


@inline
def stores_plainly(owner: Word) -> bool:
    return class_of(owner).specials[special("__setattr__")] == builtin_class("object").specials[special("__setattr__")]


def _has_flavour(found: Word, flavour: int) -> bool:
    return has_tag(found, TAG_MODULE_FN) and builtin_code(found).flavour == flavour


def is_method(found: Word) -> bool:
    return is_function(found) or _has_flavour(found, Flavour.METHOD)


@inline
def is_data_descriptor(found: Word) -> bool:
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
    if is_method(found):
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
    if not is_data_descriptor(found) or class_of(found).specials[special("__get__")] == UNIT:
        own = own_attribute(owner, name)
        if own != UNIT:
            return own
    if found != UNIT:
        return bind_to_instance(found, owner)
    if holds(owner, BoundMethod):
        return _find_attribute(_unbound(owner), name)
    if strings.equal(name, text("__doc__")):
        return docstrings.doc_of_class(unbox(owner, Class) if holds(owner, Class) else class_of(owner))
    if class_items(owner) != UNIT:
        return _collection_method(owner, name)
    return members.member_of(unbox(owner, Class), name) if holds(owner, Class) else UNIT


def _collection_method(enum: Word, name: Str) -> Word:
    """What the class has from its metaclass in CPython, or UNIT."""
    if strings.equal(name, text("__getitem__")):
        return _find_attribute(enum, text("__class_getitem__"))
    if strings.equal(name, text("__contains__")):
        return _find_attribute(enum, text("__class_contains__"))
    is_of_list = tuples.contains(unbox(literal(ENUM_LIST_METHODS), Tuple), box(name))
    return _find_attribute(class_items(enum), name) if is_of_list else UNIT


def _unbound(method: Word) -> Word:
    while holds(method, BoundMethod):
        charge(1)
        method = unbox(method, BoundMethod).function
    return method


@builtin("object.__getattribute__")
def get_plainly(self: Word, name: Str, /) -> Word:
    value = _find_attribute(self, name)
    if value == UNIT:
        raise_missing(self, name)
    return value


def _intercepted(owner: Word, name: Str) -> Word:
    return call2(class_of(owner).specials[special("__getattribute__")], owner, box(name))


def get_attribute(owner: Word, name: Str) -> Word:
    fallback, is_intercepted = class_of(owner).specials[special("__getattr__")], intercepts_reads(class_of(owner))
    if fallback == UNIT:
        return _intercepted(owner, name) if is_intercepted else get_plainly(owner, name)
    try:
        value = _intercepted(owner, name) if is_intercepted else _find_attribute(owner, name)
    except AttributeError:
        value = UNIT
    return call2(fallback, owner, box(name)) if value == UNIT else value


def attribute_or_unit(owner: Word, name: Str) -> Word:
    try:
        if class_of(owner).specials[special("__getattr__")] == UNIT and not intercepts_reads(class_of(owner)):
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
    _refuse_if_lacking(cls, name, builtin_class("iterator"), literal(ITERATOR_METHODS))
    _refuse_if_lacking(cls, name, builtin_class("AttributeError"), literal(ATTRIBUTE_ERROR_FIELDS))


def raise_missing(owner: Word, name: Str) -> NoReturn:
    _check_absence(owner, name)
    if holds(owner, Class):
        raise AttributeError(f"type object '{unbox(owner, Class).error_name}' has no attribute '{name}'")
    raise AttributeError(f"'{class_of(owner).error_name}' object has no attribute '{name}'")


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
    if stores_plainly(owner):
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
    if is_data_descriptor(found):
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
