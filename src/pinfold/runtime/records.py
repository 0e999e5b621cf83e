"""What dataclasses and `copy` need to know about instances."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import box, builtin, holds, literal, special, text, unbox
from pinfold.runtime import dicts, exceptions
from pinfold.runtime.attributes import raise_missing
from pinfold.runtime.calls import call0, function_of, is_function
from pinfold.runtime.layouts import Class, Dict, Instance, Keywords, Rest, Str
from pinfold.runtime.limits import charge, refuse
from pinfold.runtime.words import class_of
from pinfold.values.word import NONE, UNIT, Word


@builtin("_native.no_argument")
def no_argument() -> None:
    """Never called: its word is the default of a parameter whose field has a factory."""


@builtin("_native.checked_default", "ignore(name); return value")
def checked_default(name: Str, value: Word, /) -> Word:
    cls = box(class_of(value))
    if class_of(value).specials[special("__hash__")] == NONE:
        raise ValueError(f"mutable default {cls} for field {name} is not allowed: use default_factory")
    return value


@builtin("_native.is_instance")
def is_instance(value: Word, /) -> bool:
    """Whether the value keeps its state in attributes, as an instance of a class statement does."""
    return holds(value, Instance)


@builtin("_native.attributes_of")
def attributes_of(value: Word, /) -> Dict:
    """A new dict of a value's own attributes. For an instance, their order need not be the order of assignment."""
    if holds(value, Class):
        return dicts.copy(unbox(value, Class).attributes)
    if is_function(value) and function_of(value).attributes:
        return dicts.copy(cast(Dict, function_of(value).attributes))
    found = dicts.new_dict()
    if holds(value, Instance):
        instance = unbox(value, Instance)
        cls = instance.cls
        charge(cls.field_count)
        for index in range(cls.named_items + 1 if cls.wraps else 0, cls.field_count):
            if instance.fields[index] != UNIT:
                dicts.store(found, dicts.entry_at(cls.fields, index).key, instance.fields[index])
        if instance.extra:
            dicts.merge_table(found, instance.extra)
    return found


@builtin("_native.same_class", "ignore(left); ignore(right)")
def same_class(left: Word, right: Word, /) -> bool:
    return class_of(left) is class_of(right)


@builtin("_native.syntax_only")
def syntax_only(args: Rest, keywords: Keywords) -> NoReturn:
    """Stands for a name such as `field`, where the script also uses that name for a variable of its own."""
    refuse(text("pinfold cannot tell an imported name, such as 'field', from a variable here; rename the variable"))


@builtin("_native.instance_dict")
def instance_dict(value: Word, /) -> Dict:
    """`vars(value)`. The classes of a script that asks for this keep no attributes in fields."""
    if not holds(value, Instance):
        if holds(value, Class) or is_function(value):
            refuse(text("pinfold offers vars() and __dict__ only for instances of the script's own classes"))
        raise_missing(value, text("__dict__"))
    instance = unbox(value, Instance)
    cls = instance.cls
    if cls.is_closed or cls.is_builtin and not cls.is_exception:
        raise_missing(value, text("__dict__"))
    own = exceptions.SUPPRESS_CONTEXT + 1 if cls.is_exception else cls.named_items + int(cls.wraps is not None)
    if cls.field_count > own:
        refuse(text(f"pinfold does not support vars() or __dict__ for a {cls.name}"))
    if instance.extra is None:
        instance.extra = dicts.new_dict()
    return instance.extra


@builtin("builtins.vars")
def variables_of(value: Word, /) -> Dict:
    try:
        return instance_dict(value)
    except AttributeError:
        raise TypeError("vars() argument must have __dict__ attribute")  # noqa: B904


@builtin("type.__annotations__", getter=True)
def annotations_of(self: Class, /) -> Word:
    annotate = dicts.get(self.attributes, literal("__annotate__"))
    if annotate == UNIT or annotate == NONE:
        refuse(text(f"pinfold cannot evaluate the annotations of {self.name}"))
    return call0(annotate)


@builtin("function.__annotations__", getter=True)
def annotations_of_function(self: Word, /) -> NoReturn:
    refuse(text("pinfold does not keep the annotations of functions"))
