"""`property`, `staticmethod`, `classmethod` and `super`, and the attributes of functions and methods."""

from __future__ import annotations

from typing import NoReturn

from pinfold.dialect.vocabulary import box, builtin, holds, new, text, unbox
from pinfold.runtime import dicts
from pinfold.runtime.attributes import bind_to_instance, get_attribute_of_class
from pinfold.runtime.calls import bind, builtin_code, call1, call2, function_of, is_function
from pinfold.runtime.classes import is_instance, is_subclass
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.hashing import hash_of
from pinfold.runtime.layouts import BoundMethod, Class, Code, Object, Str
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.words import class_of
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, TAG_MODULE_FN, UNIT, Word, has_tag


class Property(Object, kind=HeapKind.DESCRIPTOR, name="property"):
    getter: Word
    setter: Word
    deleter: Word


class StaticMethod(Object, kind=HeapKind.DESCRIPTOR, name="staticmethod"):
    function: Word


class ClassMethod(Object, kind=HeapKind.DESCRIPTOR, name="classmethod"):
    function: Word


class Super(Object, kind=HeapKind.SUPER, name="super"):
    after: Class
    receiver: Word


@builtin("property")
def new_property(fget: Word = NONE, fset: Word = NONE, fdel: Word = NONE, doc: Word = NONE) -> Property:
    made = new(Property)
    made.getter, made.setter, made.deleter = fget, fset, fdel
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


def _lacks(self: Property, owner: Word, part: Str) -> NoReturn:
    name = text(f" '{function_name(self.getter)}'") if is_function(self.getter) else text("")
    raise AttributeError(f"property{name} of '{class_of(owner).qualified_name}' object has no {part}")


@builtin("property.__get__")
def get_property(self: Property, owner: Word, cls: Word = NONE, /) -> Word:
    if owner == NONE:
        return box(self)
    if self.getter == NONE:
        _lacks(self, owner, text("getter"))
    return call1(self.getter, owner)


@builtin("property.__set__")
def set_property(self: Property, owner: Word, value: Word, /) -> None:
    if self.setter == NONE:
        _lacks(self, owner, text("setter"))
    call2(self.setter, owner, value)


@builtin("property.__delete__")
def delete_property(self: Property, owner: Word, /) -> None:
    if self.deleter == NONE:
        _lacks(self, owner, text("deleter"))
    call1(self.deleter, owner)


@builtin("staticmethod")
def static_method(function: Word, /) -> StaticMethod:
    made = new(StaticMethod)
    made.function = function
    return made


@builtin("staticmethod.__get__")
def get_static(self: StaticMethod, owner: Word, cls: Word = NONE, /) -> Word:
    return self.function


@builtin("classmethod")
def class_method(function: Word, /) -> ClassMethod:
    made = new(ClassMethod)
    made.function = function
    return made


@builtin("classmethod.__get__")
def get_for_class(self: ClassMethod, owner: Word, cls: Word = NONE, /) -> Word:
    return bind(self.function, box(class_of(owner)) if cls == NONE else cls)


def _is_class_receiver(after: Class, receiver: Word) -> bool:
    return holds(receiver, Class) and is_subclass(unbox(receiver, Class), after)


@builtin("super")
def new_super(after: Class, receiver: Word, /) -> Super:
    if not (_is_class_receiver(after, receiver) or is_instance(receiver, after)):
        raise TypeError("super(type, obj): obj must be an instance or subtype of type")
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
        raise TypeError(f"expected function, not {class_of(function).name}")
    return function_of(function).code


@builtin("function.__name__", "return str", getter=True)
@builtin("builtin_function_or_method.__name__", "return str", getter=True)
def function_name(self: Word, /) -> Str:
    return _code_of(self).name


@builtin("function.__qualname__", "return str", getter=True)
def function_qualified_name(self: Word, /) -> Str:
    return _code_of(self).qualified_name


@builtin("function.__doc__", getter=True)
def function_doc(self: Word, /) -> Word:
    doc = _code_of(self).doc
    return box(doc) if doc else NONE


@builtin("function.__get__")
def bind_function(self: Word, owner: Word, cls: Word = NONE, /) -> Word:
    return self if owner == NONE else bind(self, owner)


@builtin("function.__repr__")
def describe_function(self: Word, /) -> Str:
    return text(f"<function {_code_of(self).qualified_name}>")


@builtin("builtin_function_or_method.__repr__")
def describe_builtin(self: Word, /) -> Str:
    return text(f"<built-in function {_code_of(self).name}>")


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
    return box(self.receiver == method.receiver and same_or_equal(self.function, method.function))


@builtin("method.__hash__")
def hash_method(self: BoundMethod, /) -> int:
    return hash_of(self.function)
