"""Abstract methods, and the virtual subclasses of `collections.abc`.

There are no metaclasses, so a class describes itself in attributes:

- `__abstract__` names its own abstract methods. They count if it has or inherits `__checks_abstract__`.
- `__virtual__` holds the classes whose subclasses also count as its own, and the names of methods. Any
  class that has all of those methods counts too. For a class that `isinstance` must reject, it is the message.
  A protocol lacks it unless it is `runtime_checkable`.
"""

from typing import NoReturn

from pinfold.dialect.vocabulary import box, builtin, builtin_class, holds, literal, text, unbox
from pinfold.runtime import dicts, lists, strings
from pinfold.runtime.attributes import attribute_or_unit, own_attribute
from pinfold.runtime.calls import call1
from pinfold.runtime.classes import class_items, is_subclass, lookup, set_class_attribute
from pinfold.runtime.exceptions import raise_message
from pinfold.runtime.layouts import Class, List, Str, Tuple
from pinfold.runtime.limits import charge
from pinfold.values.word import NONE, UNIT, Word


def missing_methods(cls: Class) -> List:
    """The names of the abstract methods that the class has not overridden, sorted."""
    missing = lists.new_list(0)
    if lookup(cls, text("__checks_abstract__")) == UNIT:
        return missing
    for index in range(cls.mro.length):
        base = unbox(cls.mro.items[index], Class)
        names = dicts.get(base.attributes, literal("__abstract__"))
        for position in range(unbox(names, Tuple).length if holds(names, Tuple) else 0):
            name = unbox(names, Tuple).items[position]
            if holds(name, Str) and lookup(cls, unbox(name, Str)) == dicts.get(base.attributes, name):
                _insert_sorted(missing, unbox(name, Str))
    return missing


@builtin("type.__abstractmethods__", getter=True)
def abstract_methods(self: Class, /) -> Word:
    if lookup(self, text("__checks_abstract__")) == UNIT:
        raise AttributeError("__abstractmethods__")
    return call1(box(builtin_class("frozenset")), box(missing_methods(self)))


def _insert_sorted(names: List, name: Str) -> None:
    charge(names.length + 1)
    position = 0
    while position < names.length and strings.order(unbox(names.items.words[position], Str), name) < 0:
        position += 1
    if position == names.length or not strings.equal(unbox(names.items.words[position], Str), name):
        lists.splice(names, position, 0, 1)
        names.items.words[position] = box(name)


def is_bare_protocol(cls: Class) -> bool:
    return dicts.contains(cls.attributes, literal("__protocol_data__")) and not dicts.contains(
        cls.attributes, literal("__init__")
    )


def reject_instance(cls: Class) -> NoReturn:
    missing, listed = missing_methods(cls), text("")
    if missing.length == 0:
        raise TypeError("Protocols cannot be instantiated")
    for index in range(missing.length):
        name = missing.items.words[index]
        listed = text(f"{listed}, {name!r}") if index else text(f"{name!r}")
    lack = text("without an implementation for")
    plural = text("") if missing.length == 1 else text("s")
    raise TypeError(f"Can't instantiate abstract class {cls.name} {lack} abstract method{plural} {listed}")


def counts_as_subclass(cls: Class, base: Class, instance: Word) -> bool:
    """A protocol's data may be in the instance, if there is one."""
    marks = dicts.get(base.attributes, literal("__virtual__"))
    if marks == UNIT:
        raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")
    if holds(marks, Str):
        raise_message(builtin_class("TypeError"), unbox(marks, Str))
    if is_subclass(cls, base):
        return True
    has_any = lacks_any = False
    for index in range(unbox(marks, Tuple).length if holds(marks, Tuple) else 0):
        charge(1)
        mark = unbox(marks, Tuple).items[index]
        if holds(mark, Class) and is_subclass(cls, unbox(mark, Class)):
            return True
        if holds(mark, Str):
            method = lookup(cls, unbox(mark, Str))
            if method == UNIT and class_items(instance) != UNIT:
                lacks_any |= attribute_or_unit(instance, unbox(mark, Str)) == UNIT
            elif method == UNIT and instance != UNIT:
                lacks_any |= own_attribute(instance, unbox(mark, Str)) == UNIT
            else:
                lacks_any |= method == UNIT or method == NONE
            has_any = True
    return has_any and not lacks_any


@builtin("_native.set_virtual")
def set_virtual(cls: Class, marks: Word, /) -> None:
    set_class_attribute(cls, text("__virtual__"), marks)
    cls.has_virtual_subclasses = True
