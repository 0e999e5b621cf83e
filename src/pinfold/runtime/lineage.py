"""A class's bases and subclasses as a script sees them, and the classes that `type` makes."""

from pinfold.dialect.vocabulary import box, builtin, builtin_class, holds, keep_alive, literal, paced, text, unbox
from pinfold.runtime import classes, dict_views, dicts, lists, sequences, tuples
from pinfold.runtime.calls import bind
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.layouts import Class, Dict, List, Str, Tuple
from pinfold.runtime.limits import charge, refuse
from pinfold.runtime.words import unwrap
from pinfold.values.classes import UNSUPPORTED_HOOKS
from pinfold.values.word import NONE, UNIT, Word


def _is_the_scripts(cls: Class) -> bool:
    return not cls.is_builtin and same_or_equal(classes.module_of(cls), literal("__main__"))


def _is_hidden(cls: Class) -> bool:
    """CPython has nothing like the library's private bases, or the base of the native iterators."""
    return cls is builtin_class("iterator") or cls.name.data[0] == ord("_") and not _is_the_scripts(cls)


@builtin("type.mro")
def ancestors_of(self: Class, /) -> List:
    shown = lists.new_list(0)
    charge(self.mro.length)
    for index in range(self.mro.length):
        if index == 0 or not _is_hidden(unbox(self.mro.items[index], Class)):
            lists.append(shown, self.mro.items[index])
    return shown


@builtin("type.__mro__", getter=True)
def mro_of(self: Class, /) -> Tuple:
    return tuples.tuple_of_list(ancestors_of(self))


@builtin("type.__bases__", getter=True)
def bases_of(self: Class, /) -> Tuple:
    shown = lists.new_list(0)
    charge(self.bases.length)
    for index in range(self.bases.length):
        base = self.bases.items[index]
        if _is_hidden(unbox(base, Class)):
            base = ancestors_of(unbox(base, Class)).items.words[1]
            if self.bases.length > 1 and base == box(builtin_class("object")):
                continue
        lists.append(shown, base)
    return tuples.tuple_of_list(shown)


@builtin("type.__base__", getter=True)
def base_of(self: Class, /) -> Word:
    """The base that decides the instances' layout."""
    bases = bases_of(self)
    for index in range(bases.length):
        base = unbox(bases.items[index], Class)
        if base.is_exception or base.wraps or base is self.wraps:
            return box(base)
    return bases.items[0] if bases.length else NONE


@builtin("type.__subclasses__", getter=True)
def subclasses_method(self: Class, /) -> Word:
    """The other classes have subclasses in CPython that they lack here."""
    if not _is_the_scripts(self):
        refuse(text("pinfold offers __subclasses__ only for the script's own classes"))
    return bind(dicts.get(builtin_class("type").attributes, literal(" subclasses")), box(self))


@builtin("type. subclasses")
def subclasses_of(self: Class, /) -> List:
    shown, subclasses = lists.new_list(0), self.subclasses
    if subclasses:
        for index in paced(range(subclasses.length)):
            if unbox(subclasses.items.words[index], Class).version:  # Otherwise it failed while it was being made.
                lists.append(shown, subclasses.items.words[index])
    charge(shown.length)
    return shown


def class_from(name: Word, listed: Word, namespace: Word) -> Class:
    """`type(name, bases, namespace)`."""
    if namespace == UNIT:
        raise TypeError("type() takes 1 or 3 arguments")
    if not (holds(name, Str) and holds(listed, Tuple) and holds(unwrap(namespace), Dict)):
        raise TypeError("type.__new__() takes a str, a tuple and a dict")
    bases, attributes = unbox(listed, Tuple), dicts.new_dict()
    dicts.store(attributes, literal("__module__"), literal("__main__"))
    dicts.store(attributes, literal("__doc__"), NONE)
    dicts.merge_table(attributes, unbox(unwrap(namespace), Dict))
    names = tuples.tuple_of(box(attributes))
    for index in range(names.length):
        _check_attribute(names.items[index])
    operands = unbox(tuples.concatenate(bases, box(tuples.tuple_of(dict_views.values_of(attributes)))), Tuple)
    title, no_fields = unbox(name, Str), unbox(literal(()), Tuple)
    made = classes.new_class(title, title, 0, no_fields, names, operands.items, bases.length)
    keep_alive(operands)
    classes.announce(made)
    return made


def _check_attribute(name: Word) -> None:
    hooks = literal(UNSUPPORTED_HOOKS)
    is_hook = sequences.find(hooks, name, 0, unbox(hooks, Tuple).length) >= 0
    if is_hook or not holds(name, Str) or same_or_equal(name, literal("__slots__")):
        refuse(text(f"pinfold does not support the attribute {name!r} in a class that type() makes"))
