"""What `OrderedDict` can do that `dict` cannot."""

from typing import cast

from pinfold.dialect.vocabulary import box, builtin, builtin_class, inline, likely, unlikely
from pinfold.runtime import dict_methods, dicts, tuples
from pinfold.runtime.arguments import expect
from pinfold.runtime.dict_subclasses import table_of
from pinfold.runtime.layouts import Dict, Object
from pinfold.runtime.words import wraps
from pinfold.values.kinds import HeapKind
from pinfold.values.word import Word


class OrderedMethods(Object, kind=HeapKind.CELL, name="_native.OrderedMethods"):
    """The library's class takes these methods."""


@inline
def _position_of(table: Dict, key: Word) -> int:
    position = dicts.find(table, key) if table.length else -1
    if position < 0:
        dicts.raise_key_error(key)
    return position


@inline
def _table_in(word: Word) -> Dict:
    return (
        table_of(word)
        if likely(wraps(word, builtin_class("dict")))
        else cast(Dict, expect(word, builtin_class("dict")))
    )


@builtin("_native.OrderedMethods.move_to_end", "compare(keys(self), key); carry(key)")
def move_to_end(self: Word, /, key: Word, last: bool = True) -> None:
    table = _table_in(self)
    position = _position_of(table, key)
    if not last:
        _move_to_front(table, position)
    elif position != table.used - 1:
        if unlikely(table.used == table.capacity):
            position = dicts.rebuild_around(table, position, 0)
        table.used += 1
        dicts.move_entry(table, position, table.used - 1)


def _move_to_front(table: Dict, position: int) -> None:
    first = dicts.next_position(table, 0)
    if position != first:
        if first == 0:
            first = table.length >> 1
            position = dicts.rebuild_around(table, position, first)
        dicts.move_entry(table, position, first - 1)
        table.first = first - 1


@builtin("_native.OrderedMethods.popitem", "return tuple(keys(self), values(self))")
def pop_item(self: Word, /, last: bool = True) -> Word:
    table = _table_in(self)
    if table.length == 0:
        raise KeyError("dictionary is empty")
    if last:
        return box(dict_methods.pop_item(table))
    position = dicts.next_position(table, 0)
    item = tuples.pair(dicts.entry_at(table, position).key, dicts.entry_at(table, position).value)
    dicts.remove_at(table, position)
    return box(item)
