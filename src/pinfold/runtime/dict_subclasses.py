"""Subclasses of `dict`: the paths that skip a method call, and the hot loops of `collections`."""

from pinfold.dialect.vocabulary import builtin, builtin_class, each, holds, inline, special, text, unbox
from pinfold.runtime import dicts, operators
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.calls import call2
from pinfold.runtime.classes import lookup
from pinfold.runtime.hashing import hash_of
from pinfold.runtime.layouts import Dict, Instance
from pinfold.runtime.subscripts import set_item
from pinfold.runtime.words import as_short, box_short, class_of, is_short
from pinfold.values.word import UNIT, Word


@inline
def inherits(container: Word, method: int) -> bool:
    """Whether this is an instance of a subclass of `dict` that has not overridden the special method."""
    if not holds(container, Instance):
        return False
    cls, base = unbox(container, Instance).cls, builtin_class("dict")
    return cls.wraps is base and cls.specials[method] == base.specials[method]


@inline
def table_of(container: Word) -> Dict:
    return unbox(unbox(container, Instance).fields[0], Dict)


@inline
def get_item(container: Word, table: Dict, key: Word) -> Word:
    value = dicts.get(table, key)
    if value != UNIT:
        return value
    fallback = class_of(container).specials[special("__missing__")]
    if fallback == UNIT:
        dicts.raise_key_error(key)
    return call2(fallback, container, key)


@builtin("_native.count_items")
def count_items(counter: Word, iterable: Word, /) -> None:
    """Add one to the count of each item."""
    is_plain = inherits(counter, special("__setitem__"))
    is_plain &= lookup(class_of(counter), text("get")) == lookup(builtin_class("dict"), text("get"))
    for item in each(iterable):
        if is_plain:
            _count(table_of(counter), item)
        else:
            set_item(counter, item, _plus_one(call2(get_attribute(counter, text("get")), item, box_short(0))))


@inline
def _count(table: Dict, item: Word) -> None:
    hash = hash_of(item)
    position = dicts.find_hashed(table, item, hash)
    if position < 0:
        dicts.add_new(table, item, hash, box_short(1))
        return
    entry = dicts.entry_at(table, position)
    if is_short(entry.value) and as_short(entry.value) < 1 << 46:
        entry.value = box_short(as_short(entry.value) + 1)
    else:
        dicts.store(table, item, _plus_one(entry.value))


def _plus_one(count: Word) -> Word:
    return operators.binary(operators.ADD, False, count, box_short(1))
