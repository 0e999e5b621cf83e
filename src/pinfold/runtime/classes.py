"""Making classes, and asking about them."""

from typing import cast

from pinfold.dialect.vocabulary import (
    Ptr,
    box,
    builtin,
    builtin_class,
    context,
    holds,
    inline,
    likely,
    linked,
    literal,
    new,
    special,
    text,
    unbox,
)
from pinfold.ir.interface import BUILTIN_COUNT
from pinfold.runtime import (
    abstract_classes,
    aliases,
    byte_arrays,
    class_methods,
    dicts,
    error_details,
    exceptions,
    lineage,
    lists,
    strings,
)
from pinfold.runtime.attributes import get_attribute_of_class
from pinfold.runtime.calls import BUILTINS, call3, call_spread, is_function
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.descriptors import as_special_method, class_method, static_method
from pinfold.runtime.layouts import Class, Code, Dict, List, Str, Tuple
from pinfold.runtime.limits import charge, check_clock, enter, leave, note_free_work, refuse, spend
from pinfold.runtime.sequences import copy_words
from pinfold.runtime.tuples import contains, from_words, new_tuple, single, tuple_of_list
from pinfold.runtime.words import box_short, class_of, unwrap
from pinfold.values.classes import CLASS_TAG_BITS, SPECIAL_COUNT, SPECIAL_METHODS
from pinfold.values.word import NONE, TAG_MODULE_FN, UNIT, Word, make_tagged

CLASSES: Ptr[Class] = linked("table.classes")

# Versions below this belong to the builtin classes, which all instances share.
FIRST_SCRIPT_VERSION = 1 << 16


@inline
def lookup(cls: Class, name: Str) -> Word:
    """A class's attribute, its own or inherited, or UNIT."""
    return dicts.get_string(cls.resolved, name)


def class_items(word: Word) -> Word:
    """The list of an enum's members, through which the class itself acts as a collection. Otherwise UNIT."""
    items = lookup(unbox(word, Class), text("__class_items__")) if holds(word, Class) else UNIT
    return items if holds(items, List) else UNIT


def is_subclass(cls: Class, base: Class) -> bool:
    wanted = box(base)
    for index in range(cls.mro.length):
        if cls.mro.items[index] == wanted:
            return True
    return False


@inline
def is_instance(word: Word, cls: Class) -> bool:
    actual = class_of(word)
    return actual is cls or is_subclass(actual, cls)


def finish_builtin_classes() -> None:
    """Give the static classes their dicts. This runs once in a process."""
    count = 0
    while cast(Class | None, CLASSES[count]):
        CLASSES[count].attributes = dicts.new_dict()
        count += 1
    for number in range(BUILTIN_COUNT):
        code = cast(Code | None, BUILTINS[number])
        if code and code.owner:
            dicts.store(code.owner.attributes, box(code.name), make_tagged(TAG_MODULE_FN, number))
    # Lists are compared in `comparing.py`, so they have no `__eq__` to make them unhashable.
    dicts.store(builtin_class("list").attributes, literal("__hash__"), NONE)
    class_methods.install()
    byte_arrays.borrow_methods()
    builtin_class("_native.DecimalMethods").name = text("decimal.Decimal")  # Its methods show this as their owner.
    for index in range(count):
        cls = CLASSES[index]
        cls.error_name = cls.qualified_name
        if cls.qualified_name.length > cls.name.length:  # The table gives it with its module's name in front.
            module = strings.substring(cls.qualified_name, 0, cls.qualified_name.length - cls.name.length - 1)
            dicts.store(cls.attributes, literal("__module__"), box(module))
            cls.qualified_name = cls.name
        cls.bases = single(box(cls.parent)) if cls.parent else unbox(literal(()), Tuple)
        cls.is_exception = cls is builtin_class("BaseException")
        _inherit(cls, unbox(literal(()), Tuple))


def _is_wrappable(cls: Class) -> bool:
    return cls.constructor is not None and cls is not builtin_class("bool") and cls is not builtin_class("type")


def new_class(
    name: Str, qualified_name: Str, tag: int, fields: Tuple, names: Tuple, operands: Ptr[Word], count: int
) -> Class:
    """The operands are `count` bases, then a value or UNIT for each of the attributes' `names`.

    `fields` names the attributes that instances have room for, besides those of the bases.
    """
    bases, namespace = from_words(operands, count), dicts.new_dict()
    for index in range(names.length):
        if operands[count + index] != UNIT:
            dicts.store(namespace, names.items[index], operands[count + index])
    cls = new(Class)
    cls.name, cls.qualified_name, cls.tag, cls.attributes = name, qualified_name, tag, namespace
    cls.error_name = full_name(cls) if _is_written_in_c(cls) else name
    cls.bases = bases if bases.length else single(box(builtin_class("object")))
    cls.is_closed = dicts.contains(namespace, literal("__slots__"))
    if tag >> CLASS_TAG_BITS and (name.data[0] == ord("_") or fields.length):
        dicts.remove(namespace, literal("__slots__"))  # CPython's version of a library's class is written in C.
    elif cls.is_closed:
        _check_slots(fields, namespace)
    for index in range(cls.bases.length):
        cls.bases.items[index] = aliases.origin_of(cls.bases.items[index])
        _adopt_base(cls, cls.bases.items[index])
    _wrap_implicitly(namespace, literal("__new__"), False)
    _wrap_implicitly(namespace, literal("__init_subclass__"), True)
    _wrap_implicitly(namespace, literal("__class_getitem__"), True)
    _inherit(cls, fields)
    cls.is_abstract = abstract_classes.missing_methods(cls).length > 0 or abstract_classes.is_bare_protocol(cls)
    is_protocol = dicts.contains(namespace, literal("__protocol_data__"))
    cls.has_virtual_subclasses = is_protocol or dicts.contains(namespace, literal("__virtual__"))
    return cls


def _is_written_in_c(cls: Class) -> bool:
    """Whether this is the library's version of such a class of CPython's."""
    names = literal(("date", "datetime", "time", "timedelta", "timezone", "Decimal", "defaultdict", "OrderedDict"))
    return cls.tag >> CLASS_TAG_BITS > 0 and contains(unbox(names, Tuple), box(cls.name))


def _check_slots(slots: Tuple, namespace: Dict) -> None:
    for index in range(slots.length):
        if dicts.contains(namespace, slots.items[index]):
            raise ValueError(f"{slots.items[index]!r} in __slots__ conflicts with class variable")


def _adopt_base(cls: Class, word: Word) -> None:
    if not holds(word, Class):
        raise TypeError("bases must be types")
    base = unbox(word, Class)
    wraps = base.wraps
    if base.is_builtin and base is not builtin_class("object") and not base.is_exception:
        if not _is_wrappable(base):
            refuse(text(f"pinfold does not support subclasses of '{base.name}'"))
        wraps = base
    cls.is_exception |= base.is_exception
    cls.is_closed &= base.is_closed or base.is_builtin and not base.is_exception
    if wraps and cls.wraps and wraps is not cls.wraps or cls.is_exception and (wraps or cls.wraps):
        raise TypeError("multiple bases have instance lay-out conflict")
    if wraps:
        cls.wraps = wraps
    if not base.is_builtin:
        if base.subclasses is None:
            base.subclasses = lists.new_list(0)
        lists.append(base.subclasses, box(cls))


def _wrap_implicitly(namespace: Dict, name: Word, takes_class: bool) -> None:
    function = dicts.get(namespace, name)
    if function != UNIT and is_function(function):
        dicts.store(namespace, name, box(class_method(function)) if takes_class else box(static_method(function)))


@builtin("_native.announce_class", "ignore(cls)")
def announce(cls: Class, keywords: Dict | None = None, /) -> None:
    """Tell descriptors their names, and the bases of their new subclass."""
    attributes = dicts.copy(cls.attributes)
    for position in range(attributes.used):
        entry = dicts.entry_at(attributes, position)
        hook = lookup(class_of(entry.value), text("__set_name__"))
        if hook != UNIT:
            call3(hook, entry.value, box(cls), entry.key)
    for index in range(1, cls.mro.length):
        hook = dicts.get(unbox(cls.mro.items[index], Class).attributes, literal("__init_subclass__"))
        if hook != UNIT:
            call_spread(get_attribute_of_class(cls, hook), lists.new_list(0), keywords)
            return


def _inherit(cls: Class, own_fields: Tuple) -> None:
    """Work out everything that follows from a class's bases and attributes."""
    if cls.parent:
        cls.is_exception |= cls.parent.is_exception
    # Equal objects must hash alike, so a class that changes only equality has no hash.
    if dicts.contains(cls.attributes, literal("__eq__")) and not dicts.contains(cls.attributes, literal("__hash__")):
        dicts.store(cls.attributes, literal("__hash__"), NONE)
    cls.mro = _linearise(cls)
    cls.resolved = dicts.new_dict()
    for index in reversed(range(cls.mro.length)):
        dicts.merge_table(cls.resolved, unbox(cls.mro.items[index], Class).attributes)
    cls.fields = dicts.new_dict()
    if cls.wraps:
        _add_fields(cls, literal(("",)))
        names = lookup(cls, text("__item_names__"))
        if cls.wraps is builtin_class("tuple") and holds(names, Tuple):
            _add_fields(cls, names)
            cls.named_items = cls.fields.length - 1
    if cls.is_exception:
        _add_fields(cls, literal(exceptions.FIELDS))
        _add_fields(cls, error_details.fields_of(cls))
    for index in range(cls.bases.length):
        _add_fields(cls, box(tuple_of_list(dicts.key_list(unbox(cls.bases.items[index], Class).fields))))
    _add_fields(cls, box(own_fields))
    cls.field_count = cls.fields.length
    _refresh(cls)


def _add_fields(cls: Class, names: Word) -> None:
    for index in range(unbox(names, Tuple).length):
        name = unbox(names, Tuple).items[index]
        if not dicts.contains(cls.fields, name):
            dicts.store(cls.fields, name, box_short(cls.fields.length))


def _refresh(cls: Class) -> None:
    context().last_version += 1
    spend(SPECIAL_COUNT)
    cls.version = context().last_version
    names, methods = unbox(literal(SPECIAL_METHODS), Tuple), new_tuple(SPECIAL_COUNT)
    for index in range(SPECIAL_COUNT):
        found = lookup(cls, unbox(names.items[index], Str))
        methods.items[index] = found if index == special("__new__") else as_special_method(found)
    cls.special_roots = methods
    copy_words(cls.specials, methods.items, SPECIAL_COUNT)


def _linearise(cls: Class) -> Tuple:
    """The C3 method resolution order."""
    chains = lists.new_list(0)
    for index in range(cls.bases.length):
        lists.append(chains, box(lists.list_of(box(unbox(cls.bases.items[index], Class).mro))))
    lists.append(chains, box(lists.list_of(box(cls.bases))))
    order = lists.new_list(0)
    head = box(cls)
    while head != UNIT:
        lists.append(order, head)
        for index in range(chains.length):
            chain = unbox(chains.items.words[index], List)
            if chain.length and chain.items.words[0] == head:
                lists.pop(chain, 0)
        head = _next_head(chains)
    return tuple_of_list(order)


def _next_head(chains: List) -> Word:
    """The first head of a chain that is in no chain's tail, or UNIT if all are empty."""
    blocked = False
    for index in range(chains.length):
        chain = unbox(chains.items.words[index], List)
        if chain.length:
            if not _is_in_a_tail(chains, chain.items.words[0]):
                return chain.items.words[0]
            blocked = True
    if blocked:
        raise TypeError(f"Cannot create a consistent method resolution order (MRO) for bases {_head_names(chains)}")
    return UNIT


def _head_names(chains: List) -> Str:
    heads, names = dicts.new_dict(), text("")
    for index in range(chains.length):
        chain = unbox(chains.items.words[index], List)
        if chain.length and not dicts.contains(heads, chain.items.words[0]):
            dicts.store(heads, chain.items.words[0], NONE)
            name = unbox(chain.items.words[0], Class).name
            names = text(f"{names}, {name}") if names.length else name
    return names


def _is_in_a_tail(chains: List, candidate: Word) -> bool:
    for index in range(chains.length):
        chain = unbox(chains.items.words[index], List)
        charge(chain.length)
        for position in range(1, chain.length):
            if chain.items.words[position] == candidate:
                return True
    return False


def set_class_attribute(cls: Class, name: Str, value: Word) -> None:
    """Assign an attribute of a class, or delete it if `value` is UNIT."""
    if cls.is_builtin:
        raise TypeError(f"cannot set '{name}' attribute of immutable type '{cls.name}'")
    if dicts.contains(cls.attributes, literal("__sealed__")):  # Inference relies on what these classes do.
        refuse(text(f"pinfold does not support changing the class {cls.name}"))
    members = lookup(cls, text("_member_map_")) if class_items(box(cls)) != UNIT else UNIT
    if holds(members, Dict) and dicts.contains(unbox(members, Dict), box(name)):
        if value == UNIT:
            raise AttributeError(f"'{cls.name}' cannot delete member '{name}'.")
        raise AttributeError(f"cannot reassign member '{name}'")
    if holds(value, Str) and strings.equal(name, text("__name__")):
        cls.name = cls.error_name = unbox(value, Str)
    elif holds(value, Str) and strings.equal(name, text("__qualname__")):
        cls.qualified_name = unbox(value, Str)
    elif value != UNIT:
        dicts.store(cls.attributes, box(name), value)
    elif dicts.remove(cls.attributes, box(name)) == UNIT:
        raise AttributeError(f"type object '{cls.name}' has no attribute '{name}'")
    _resolve_again(cls, name)


def _is_plain_data(word: Word) -> bool:
    """Whether a class attribute is one that no inline cache and no special method can depend on."""
    cls = class_of(word)
    is_scalar = cls is builtin_class("int") or cls is builtin_class("float") or cls is builtin_class("str")
    return word != UNIT and (is_scalar or cls is builtin_class("list") or cls is builtin_class("dict"))


def _resolve_again(cls: Class, name: Str) -> None:
    previous, value = lookup(cls, name), UNIT
    charge(cls.mro.length + 16)
    for index in range(cls.mro.length):
        if value == UNIT:
            value = dicts.get_string(unbox(cls.mro.items[index], Class).attributes, name)
    if value == UNIT:
        dicts.remove(cls.resolved, box(name))
    else:
        dicts.store(cls.resolved, box(name), value)
    if not (_is_plain_data(previous) and _is_plain_data(value)) or name.data[0] == ord("_"):
        _refresh(cls)
    subclasses = cls.subclasses
    if subclasses:
        enter()
        try:
            for index in range(subclasses.length):
                subclass = unbox(subclasses.items.words[index], Class)
                if subclass.version:  # Otherwise it failed while it was being made.
                    _resolve_again(subclass, name)
        finally:
            leave()


@builtin("builtins.isinstance", "ignore(value); ignore(classes)")
def is_instance_of(value: Word, classes: Word, /) -> bool:
    return _derives_from(class_of(value), classes, value)


@builtin("builtins.issubclass", "ignore(cls); ignore(classes)")
def is_subclass_of(cls: Word, classes: Word, /) -> bool:
    if not holds(cls, Class):
        raise TypeError("issubclass() arg 1 must be a class")
    return _derives_from(unbox(cls, Class), classes, UNIT)


@inline
def _derives_from(cls: Class, classes: Word, instance: Word) -> bool:
    if holds(classes, Class):
        base = unbox(classes, Class)
        if base.has_virtual_subclasses:
            return abstract_classes.counts_as_subclass(cls, base, instance)
        return cls is base or is_subclass(cls, base)
    return _derives_from_any(cls, classes, instance)


def _derives_from_any(cls: Class, classes: Word, instance: Word) -> bool:
    caller = text("issubclass") if instance == UNIT else text("isinstance")
    if holds(classes, aliases.Alias):
        if instance != UNIT and aliases.is_sort(unbox(classes, aliases.Alias)):
            return aliases.is_of_sort(instance, unbox(classes, aliases.Alias).label)
        classes = aliases.classes_of(unbox(classes, aliases.Alias), caller)
    classes = unwrap(classes)
    if not holds(classes, Tuple):
        raise TypeError(f"{caller}() arg 2 must be a type, a tuple of types, or a union")
    enter()
    try:
        for index in range(unbox(classes, Tuple).length):
            if not holds(unbox(classes, Tuple).items[index], Class):
                check_clock()
            note_free_work(index + cls.mro.length)
            if _derives_from(cls, unbox(classes, Tuple).items[index], instance):
                return True
        return False
    finally:
        leave()


@builtin("type")
@inline
def type_of(value: Word, bases: Word = UNIT, namespace: Word = UNIT, /) -> Class:
    return class_of(value) if likely(bases == UNIT) else lineage.class_from(value, bases, namespace)


@builtin("type.__name__", "return str", getter=True)
@inline
def name_of(self: Class, /) -> Str:
    return self.name


@builtin("type.__qualname__", "return str", getter=True)
def qualified_name_of(self: Class, /) -> Str:
    return self.qualified_name


@builtin("type.__module__", getter=True)
def module_of(self: Class, /) -> Word:
    module = dicts.get(self.attributes, literal("__module__"))
    return module if holds(module, Str) else literal("builtins")


def full_name(cls: Class) -> Str:
    module = dicts.get(cls.attributes, literal("__module__"))
    is_shown = holds(module, Str) and not strings.equal(unbox(module, Str), text("builtins"))
    return text(f"{module}.{cls.qualified_name}") if is_shown else cls.qualified_name


def type_name(value: Word) -> Str:
    """The name of a value's class, after that of its module unless that is the script."""
    cls = class_of(value)
    return cls.qualified_name if same_or_equal(module_of(cls), literal("__main__")) else full_name(cls)


@builtin("type.__repr__")
def describe(self: Class, /) -> Str:
    if class_items(box(self)) != UNIT:
        is_flag = lookup(self, text("_all_bits_")) != UNIT
        return text(f"<flag '{self.name}'>") if is_flag else text(f"<enum '{self.name}'>")
    return text(f"<class '{full_name(self)}'>")
