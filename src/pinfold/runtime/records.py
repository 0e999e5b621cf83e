"""What dataclasses and `copy` need to know about instances."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import box, builtin, holds, inline, literal, special, text, unbox
from pinfold.runtime import dicts, error_details, exceptions
from pinfold.runtime.attributes import extra_attributes, own_attribute, raise_missing
from pinfold.runtime.calls import call0, function_of, is_function
from pinfold.runtime.dict_views import values_of
from pinfold.runtime.layouts import Class, Dict, Instance, Keywords, Rest, Str, Tuple
from pinfold.runtime.limits import charge, refuse
from pinfold.runtime.tuples import tuple_of
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.word import NONE, UNIT, Word


@builtin("_native.no_argument")
def no_argument() -> None:
    """Never called: its word is the default of a parameter whose field has a factory."""


@builtin("_native.checked_default", "ignore(name); return value")
def checked_default(name: Str, value: Word, /) -> Word:
    cls = box(class_of(value))
    if class_of(value).specials[special("__hash__")] == NONE:
        raise ValueError(f"mutable default {cls} for field {name} is not allowed: use default_factory")
    if holds(value, Instance) and class_of(value).specials[special("__set__")] != UNIT:
        refuse(text("a descriptor as a field's default, unless the class statement makes it"))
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
@inline
def same_class(left: Word, right: Word, /) -> bool:
    return class_of(left) is class_of(right)


@builtin("_native.syntax_only")
def syntax_only(args: Rest, keywords: Keywords) -> NoReturn:
    """Stands for a name such as `field`, where the script also uses that name for a variable of its own."""
    refuse(text("pinfold cannot tell an imported name, such as 'field', from a variable here; rename the variable"))


def has_dict(value: Word) -> bool:
    if not holds(value, Instance):
        return holds(value, Class) or is_function(value)
    cls = class_of(value)
    return not cls.is_closed and (cls.is_exception or not cls.is_builtin)


@builtin("object.__dict__", getter=True)
@builtin("_native.instance_dict")
def instance_dict(value: Word, /) -> Dict:
    """The classes of a script that asks for this keep no attributes in fields. For a class, see `_reflection.py`."""
    if is_function(value):
        return extra_attributes(value, text("__dict__"))
    if holds(value, Class):
        refuse(text("pinfold offers the __dict__ of a class only where that is written out"))
    if not has_dict(value):
        raise_missing(value, text("__dict__"))
    cls = class_of(value)
    own = _builtin_fields(cls) if cls.is_exception else cls.named_items + int(cls.wraps is not None)
    if cls.field_count > own:
        refuse(text(f"pinfold does not support vars() or __dict__ for a {cls.name}"))
    return extra_attributes(value, text("__dict__"))


def _builtin_fields(cls: Class) -> int:
    """How many of an exception class's fields come from its builtin bases."""
    count = exceptions.TRACEBACK + 1
    for index in range(cls.mro.length):
        count += unbox(error_details.fields_of(unbox(cls.mro.items[index], Class)), Tuple).length
    return count


def replace_dict(value: Word, table: Word) -> None:
    """`value.__dict__ = table`."""
    instance_dict(value)
    if not (holds(value, Instance) and holds(unwrap(table), Dict)):
        raise TypeError(f"__dict__ must be set to a dictionary, not a '{class_of(table).error_name}'")
    unbox(value, Instance).extra = unbox(unwrap(table), Dict)


@builtin("type.__annotations__", getter=True)
def annotations_of(self: Class, /) -> Word:
    annotate = dicts.get(self.attributes, literal("__annotate__"))
    if annotate != UNIT:
        return call0(annotate)
    given = dicts.get(self.attributes, literal("__annotations__"))
    if given == UNIT and self.is_builtin:
        raise_missing(box(self), text("__annotations__"))
    if given == UNIT and self.tag:
        refuse(text(f"pinfold cannot evaluate the annotations of {self.name}"))
    return box(dicts.new_dict()) if given == UNIT else given


@builtin("function.__annotations__", getter=True)
def annotations_of_function(self: Word, /) -> Word:
    annotate = own_attribute(self, text("__annotate__"))
    return box(dicts.new_dict()) if annotate == UNIT else call0(annotate)


@builtin("type.__type_params__", getter=True)
@builtin("function.__type_params__", getter=True)
def type_parameters_of(self: Word, /) -> Word:
    own = dicts.get(attributes_of(self), literal("__type_params__"))
    return literal(()) if own == UNIT else own


def _defaults_of(function: Word, by_keyword: bool) -> Dict:
    if not is_function(function):
        raise TypeError(f"expected function, not {class_of(function).error_name}")
    code, defaults, found = function_of(function).code, function_of(function).defaults, dicts.new_dict()
    if defaults:
        for index in range(code.names.length):
            if defaults.items[index] != UNIT and (index >= code.positional) == by_keyword:
                dicts.store(found, code.names.items[index], defaults.items[index])
    return found


@builtin("function.__defaults__", getter=True)
def positional_defaults(self: Word, /) -> Word:
    found = _defaults_of(self, False)
    return box(tuple_of(values_of(found))) if found.length else NONE


@builtin("function.__kwdefaults__", getter=True)
def keyword_defaults(self: Word, /) -> Word:
    found = _defaults_of(self, True)
    return box(found) if found.length else NONE


@builtin("object._lacking")
def lacking_method(self: Word, /, args: Rest, keywords: Keywords) -> NoReturn:
    refuse(text("pinfold does not support this special method of object"))
