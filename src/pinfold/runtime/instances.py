"""Making instances, and the methods of `object`."""

from typing import cast

from pinfold.dialect.vocabulary import (
    Ptr,
    box,
    builtin,
    builtin_class,
    holds,
    inline,
    new,
    special,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import abstract_classes, dict_views, exceptions, os_errors, tuples
from pinfold.runtime.attributes import get_attribute_of_class
from pinfold.runtime.calls import call_code, call_on
from pinfold.runtime.classes import full_name, is_instance
from pinfold.runtime.descriptors import StaticMethod
from pinfold.runtime.hashing import hash_identity
from pinfold.runtime.layouts import Class, Code, Instance, Keywords, Rest, Str, Tuple
from pinfold.runtime.protocol import repr_of
from pinfold.runtime.sequences import copy_words
from pinfold.runtime.strings import substring
from pinfold.runtime.tuples import from_words
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.word import NONE, TAG_MODULE_FN, UNIT, Word, has_tag


@inline
def new_instance(cls: Class) -> Instance:
    return new_instance_with(cls, cls.field_count)


@inline
def new_instance_with(cls: Class, field_count: int) -> Instance:
    """Compiled code that knows the class passes its size as a constant."""
    if unlikely(cls.is_abstract):
        abstract_classes.reject_instance(cls)
    instance = new(Instance, field_count)
    instance.cls = cls
    for index in range(field_count):
        instance.fields[index] = UNIT
    return instance


def construct(cls: Class, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    """Call a class that has no native constructor."""
    maker, initialiser = cls.specials[special("__new__")], cls.specials[special("__init__")]
    if has_tag(maker, TAG_MODULE_FN):
        made = _blank(cls, args, count, names)
        if initialiser == builtin_class("object").specials[special("__init__")]:
            if count and not cls.wraps:
                raise TypeError(f"{cls.name}() takes no arguments")
            return made
    else:
        is_static = holds(maker, StaticMethod)
        function = unbox(maker, StaticMethod).function if is_static else get_attribute_of_class(cls, maker)
        made = call_on(function, box(cls), args, count, names)
        if not is_instance(made, cls):
            return made
        initialiser = class_of(made).specials[special("__init__")]
        if class_of(made) is cls and initialiser == builtin_class("object").specials[special("__init__")]:
            return made
    check_initialised(call_on(initialiser, made, args, count, names))
    return made


@inline
def check_initialised(result: Word) -> None:
    if result != NONE:
        raise TypeError(f"__init__() should return None, not '{class_of(result).error_name}'")


def _blank(cls: Class, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    positional = count - names.length if names else count
    if cls is builtin_class("NoneType") and count == 0:
        return NONE
    if cls.is_builtin and not cls.is_exception and cls is not builtin_class("object"):
        raise TypeError(f"cannot create '{cls.name}' instances")
    if cls.wraps:
        # A mutable builtin starts empty and is filled by its `__init__`. An immutable one is made whole.
        code = cast(Code, cls.wraps.constructor)
        has_own_initialiser = not has_tag(cls.specials[special("__init__")], TAG_MODULE_FN)
        if cls.wraps.specials[special("__hash__")] == NONE and cls.wraps is not builtin_class("array.array"):
            count, names = 0, None
        elif has_own_initialiser and code.positional_only == code.names.length:
            count, names = positional, None  # The builtin takes no keywords, so they are for `__init__` alone.
        return wrap(cls, call_code(code, None, args, count, names))
    if cls is builtin_class("OSError") and positional >= 2:
        cls = os_errors.class_for(args[0])
    if cls.is_exception:
        return exceptions.with_arguments(cls, from_words(args, positional))
    return box(new_instance(cls))


@builtin("_native.blank")
def blank_instance(cls: Class, /) -> Word:
    """`object.__new__(cls)` for a class that holds nothing but its attributes, without packing any arguments."""
    if cls.is_builtin or cls.is_exception or cls.wraps:
        raise TypeError(f"cannot create '{cls.name}' instances this way")
    return box(new_instance(cls))


@builtin("_native.wrap")
def wrap(cls: Class, plain: Word, /) -> Word:
    """An instance of a subclass of a builtin class, which takes over the plain value."""
    if cls.wraps is not class_of(plain):
        raise TypeError(f"'{cls.name}' is not a subclass of '{class_of(plain).error_name}'")
    instance = new_instance(cls)
    instance.fields[0] = plain
    if cls.named_items:
        copy_words(instance.fields + 1, unbox(plain, Tuple).items, min(cls.named_items, unbox(plain, Tuple).length))
    return box(instance)


@builtin("_native.unwrap")
def plain_value(value: Word, /) -> Word:
    return unwrap(value)


@builtin("object.__new__", static=True)
def make(cls: Class, /, args: Rest, keywords: Keywords) -> Word:
    names: Tuple | None = None
    if keywords.length:
        names = tuples.tuple_of(box(keywords))
        args = unbox(tuples.concatenate(args, box(tuples.tuple_of(dict_views.values_of(keywords)))), Tuple)
    if cls.constructor:
        return call_code(cls.constructor, None, args.items, args.length, names)
    return _blank(cls, args.items, args.length, names)


@builtin("object.__init__", "ignore(self)")
def initialise(self: Word, /, args: Rest, keywords: Keywords) -> None:
    cls = class_of(self)
    if args.length + keywords.length and has_tag(cls.specials[special("__new__")], TAG_MODULE_FN):
        if not cls.wraps:
            raise TypeError("object.__init__() takes exactly one argument (the instance to initialize)")


@builtin("object.__init_subclass__", static=True)
def initialise_subclass() -> None:
    pass


@builtin("object.__class__", getter=True)
def class_attribute(self: Word, /) -> Class:
    return class_of(self)


def address_of(value: Word) -> Str:
    """What stands for an address in a `repr`. It comes from the hash, so it is the same on every run."""
    number, shown = hash_identity(value), text("0x7f")
    for place in range(9):
        digit = number >> 4 * place & 15
        shown = text(f"{shown}{substring(text('0123456789abcdef'), digit, digit + 1)}")
    return text(f"{shown}0")


@builtin("object.__repr__")
def describe(self: Word, /) -> Str:
    return text(f"<{full_name(class_of(self))} object at {address_of(self)}>")


@builtin("object.__str__")
def as_text(self: Word, /) -> Str:
    return repr_of(self)
