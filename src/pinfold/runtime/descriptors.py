"""`property`, `staticmethod`, `classmethod` and `super`, and the attributes of functions and methods."""

from typing import NoReturn

from pinfold.dialect.vocabulary import box, builtin, holds, inline, new, text, unbox
from pinfold.ir.interface import Flavour
from pinfold.runtime import dicts
from pinfold.runtime.attributes import bind_to_instance, get_attribute, get_attribute_of_class, is_method
from pinfold.runtime.binding import current_name, is_written_in_c
from pinfold.runtime.calls import bind, builtin_code, call1, call2, call_gathered, function_of, is_function
from pinfold.runtime.classes import is_instance, is_subclass
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.docstrings import doc_of_member
from pinfold.runtime.hashing import hash_of
from pinfold.runtime.instances import address_of
from pinfold.runtime.layouts import BoundMethod, Class, Code, Keywords, Object, Rest, Str
from pinfold.runtime.limits import charge
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.strings import equal
from pinfold.runtime.words import class_of
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, TAG_MODULE_FN, UNIT, Word, has_tag


class Property(Object, kind=HeapKind.DESCRIPTOR, name="property"):
    getter: Word
    setter: Word
    deleter: Word
    doc: Word
    name: Str | None  # once it is in a class


class StaticMethod(Object, kind=HeapKind.DESCRIPTOR, name="staticmethod"):
    function: Word


class ClassMethod(Object, kind=HeapKind.DESCRIPTOR, name="classmethod"):
    function: Word


class SpecialMethod(Object, kind=HeapKind.DESCRIPTOR, name="special_method"):
    attribute: Word


class Super(Object, kind=HeapKind.SUPER, name="super"):
    after: Class
    receiver: Word


@inline
def _follow(wrapped: Word) -> Word:
    """A wrapper may wrap another, to any depth, so the step is paid for unless it ends at a function."""
    if not is_function(wrapped):
        charge(1)
    return wrapped


@builtin("property")
def new_property(fget: Word = NONE, fset: Word = NONE, fdel: Word = NONE, doc: Word = NONE) -> Property:
    made = new(Property)
    made.getter, made.setter, made.deleter, made.doc = fget, fset, fdel, doc
    return made


@builtin("property.getter")
def with_getter(self: Property, function: Word, /) -> Property:
    return new_property(function, self.setter, self.deleter)


@builtin("property.setter")
def with_setter(self: Property, function: Word, /) -> Property:
    return new_property(self.getter, function, self.deleter)


@builtin("property.deleter")
def with_deleter(self: Property, function: Word, /) -> Property:
    return new_property(self.getter, self.setter, function)


@builtin("property.fget", getter=True)
def getter_of(self: Property, /) -> Word:
    return self.getter


@builtin("property.fset", getter=True)
def setter_of(self: Property, /) -> Word:
    return self.setter


@builtin("property.fdel", getter=True)
def deleter_of(self: Property, /) -> Word:
    return self.deleter


@builtin("property.__name__", getter=True)
def property_name(self: Property, /) -> Word:
    return box(self.name) if self.name else get_attribute(_follow(self.getter), text("__name__"))


@builtin("property.__set_name__")
def name_property(self: Property, owner: Word, name: Str, /) -> None:
    self.name = name


@builtin("property.__doc__", getter=True)
def property_doc(self: Property, /) -> Word:
    return function_doc(self.getter) if self.doc == NONE and is_function(self.getter) else self.doc


def _lacks(self: Property, owner: Word, part: Str) -> NoReturn:
    name = text(f" '{property_name(self)}'") if self.name or is_function(self.getter) else text("")
    raise AttributeError(f"property{name} of '{class_of(owner).qualified_name}' object has no {part}")


@builtin("property.__get__")
def get_property(self: Property, owner: Word, cls: Word = NONE, /) -> Word:
    if owner == NONE:
        return box(self)
    if self.getter == NONE:
        _lacks(self, owner, text("getter"))
    return call1(_follow(self.getter), owner)


@builtin("property.__set__")
def set_property(self: Property, owner: Word, value: Word, /) -> None:
    if self.setter == NONE:
        _lacks(self, owner, text("setter"))
    call2(_follow(self.setter), owner, value)


@builtin("property.__delete__")
def delete_property(self: Property, owner: Word, /) -> None:
    if self.deleter == NONE:
        _lacks(self, owner, text("deleter"))
    call1(_follow(self.deleter), owner)


@builtin("staticmethod")
def static_method(function: Word, /) -> StaticMethod:
    made = new(StaticMethod)
    made.function = function
    return made


@builtin("staticmethod.__get__")
def get_static(self: StaticMethod, owner: Word, cls: Word = NONE, /) -> Word:
    return self.function


@builtin("staticmethod.__func__", getter=True)
@builtin("staticmethod.__wrapped__", getter=True)
def static_function(self: StaticMethod, /) -> Word:
    return self.function


@builtin("staticmethod.__call__")
def call_static(self: StaticMethod, /, args: Rest, keywords: Keywords) -> Word:
    return call_gathered(self.function, args, keywords)


@builtin("classmethod")
def class_method(function: Word, /) -> ClassMethod:
    made = new(ClassMethod)
    made.function = function
    return made


@builtin("classmethod.__get__")
def get_for_class(self: ClassMethod, owner: Word, cls: Word = NONE, /) -> Word:
    return bind(self.function, box(class_of(owner)) if cls == NONE else cls)


@builtin("classmethod.__func__", getter=True)
@builtin("classmethod.__wrapped__", getter=True)
def class_function(self: ClassMethod, /) -> Word:
    return self.function


@builtin("staticmethod.__name__", getter=True)
@builtin("classmethod.__name__", getter=True)
def wrapped_name(self: Word, /) -> Word:
    return get_attribute(get_attribute(self, text("__func__")), text("__name__"))


@builtin("staticmethod.__qualname__", getter=True)
@builtin("classmethod.__qualname__", getter=True)
def wrapped_qualified_name(self: Word, /) -> Word:
    return get_attribute(get_attribute(self, text("__func__")), text("__qualname__"))


@builtin("staticmethod.__doc__", getter=True)
@builtin("classmethod.__doc__", getter=True)
def wrapped_doc(self: Word, /) -> Word:
    return get_attribute(get_attribute(self, text("__func__")), text("__doc__"))


@builtin("staticmethod.__repr__")
@builtin("classmethod.__repr__")
def describe_wrapper(self: Word, /) -> Str:
    return text(f"<{class_of(self).name}({get_attribute(self, text('__func__'))!r})>")


def as_special_method(found: Word) -> Word:
    """Operators pass the receiver as the first argument. Anything but a method must be bound to it instead."""
    if found == UNIT or found == NONE or is_method(found):
        return found
    adapter = new(SpecialMethod)
    adapter.attribute = found
    return box(adapter)


@builtin("special_method.__call__")
def call_special(self: SpecialMethod, receiver: Word, /, args: Rest, keywords: Keywords) -> Word:
    return call_gathered(bind_to_instance(self.attribute, receiver), args, keywords)


def _is_class_receiver(after: Class, receiver: Word) -> bool:
    return holds(receiver, Class) and is_subclass(unbox(receiver, Class), after)


@builtin("super")
def new_super(after: Class, receiver: Word, /) -> Super:
    if not (_is_class_receiver(after, receiver) or is_instance(receiver, after)):
        given = unbox(receiver, Class) if holds(receiver, Class) else class_of(receiver)
        role = text("type") if holds(receiver, Class) else text("instance of")
        complaint = text(f"is not an instance or subtype of type ({after.name})")
        raise TypeError(f"super(type, obj): obj ({role} {given.name}) {complaint}.")
    made = new(Super)
    made.after, made.receiver = after, receiver
    return made


def inherited_attribute(proxy: Super, name: Str) -> Word:
    through_class = _is_class_receiver(proxy.after, proxy.receiver)
    cls = unbox(proxy.receiver, Class) if through_class else class_of(proxy.receiver)
    passed = False
    for index in range(cls.mro.length):
        base = unbox(cls.mro.items[index], Class)
        found = dicts.get_string(base.attributes, name) if passed else UNIT
        if found != UNIT:
            return get_attribute_of_class(cls, found) if through_class else bind_to_instance(found, proxy.receiver)
        passed |= base is proxy.after
    return UNIT


def _code_of(function: Word) -> Code:
    if has_tag(function, TAG_MODULE_FN):
        return builtin_code(function)
    if not is_function(function):
        raise TypeError(f"expected function, not {class_of(function).error_name}")
    return function_of(function).code


@builtin("function.__name__", "return str", getter=True)
@builtin("builtin_function_or_method.__name__", "return str", getter=True)
def function_name(self: Word, /) -> Str:
    return _code_of(self).name


@builtin("function.__qualname__", "return str", getter=True)
def function_qualified_name(self: Word, /) -> Str:
    return _code_of(self).qualified_name


@builtin("function.__module__", getter=True)
def function_module(self: Word, /) -> Word:
    module = _code_of(self).module
    return box(module) if module else NONE


@builtin("function.__doc__", getter=True)
def function_doc(self: Word, /) -> Word:
    code = _code_of(self)
    if code.module and not equal(code.module, text("__main__")):
        return doc_of_member(box(code.module), code.qualified_name)
    return box(code.doc) if code.doc else NONE


@builtin("function.__get__")
def bind_function(self: Word, owner: Word, cls: Word = NONE, /) -> Word:
    return self if owner == NONE else bind(self, owner)


@builtin("function.__repr__")
def describe_function(self: Word, /) -> Str:
    code = _code_of(self)
    if is_written_in_c(code):
        return describe_builtin(self)
    return text(f"<function {current_name(code, function_of(self))} at {address_of(self)}>")


@builtin("builtin_function_or_method.__repr__")
def describe_builtin(self: Word, /) -> Str:
    code = _code_of(self)
    if code.owner and code.flavour == Flavour.METHOD:
        return text(f"<method '{code.name}' of '{code.owner.name}' objects>")
    return text(f"<built-in function {code.name}>")


@builtin("method.__repr__")
def describe_method(self: BoundMethod, /) -> Str:
    if has_tag(self.function, TAG_MODULE_FN):
        receiver = text(f"{class_of(self.receiver).name} object at {address_of(self.receiver)}")
        return text(f"<built-in method {function_name(self.function)} of {receiver}>")
    name = get_attribute(self.function, text("__qualname__")) if is_function(self.function) else box(text("?"))
    return text(f"<bound method {name} of {self.receiver!r}>")


@builtin("method.__self__", getter=True)
def method_receiver(self: BoundMethod, /) -> Word:
    return self.receiver


@builtin("method.__func__", getter=True)
def method_function(self: BoundMethod, /) -> Word:
    return self.function


@builtin("method.__eq__")
def methods_equal(self: BoundMethod, other: Word, /) -> Word:
    if not holds(other, BoundMethod):
        return NOT_IMPLEMENTED
    method = unbox(other, BoundMethod)
    return box(self.receiver == method.receiver and same_or_equal(_follow(self.function), method.function))


@builtin("method.__hash__")
def hash_method(self: BoundMethod, /) -> int:
    return hash_of(_follow(self.function))


@builtin("_native.unusual_special_method")
def unusual_special_method(attribute: Word, /) -> Word:
    """Having no flow, this hides the attribute from inference, which takes a special method to be a function."""
    return attribute
