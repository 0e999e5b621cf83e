"""The methods of `dict`. Its iterators and views are in `dict_views.py`."""

from typing import cast

from pinfold.dialect.vocabulary import box, builtin, builtin_class, each, holds, text, unbox
from pinfold.runtime import dict_subclasses, dicts, subscripts, tuples
from pinfold.runtime.arguments import expect
from pinfold.runtime.calls import call0
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.dicts import entry_at
from pinfold.runtime.hashing import hash_key
from pinfold.runtime.iteration import is_iterable
from pinfold.runtime.layouts import Class, Dict, Keywords, Str, Tuple
from pinfold.runtime.limits import charge
from pinfold.runtime.protocol import NOT_IMPLEMENTED, begin_printing, end_printing, repr_of
from pinfold.runtime.sequences import is_sequence
from pinfold.runtime.words import heap_kind, unwrap
from pinfold.runtime.writer import finish, new_writer, write
from pinfold.values.kinds import HeapKind
from pinfold.values.word import FALSE, NONE, TRUE, UNIT, Word

_KEYS = "firsts(source) | keys(keywords)"
_VALUES = "seconds(source) | values(keywords)"
_UPDATES = "put(self, " + _KEYS + ", " + _VALUES + ")"


@builtin("dict", "return dict(" + _KEYS + ", " + _VALUES + ")")
def dict_of(source: Word = UNIT, /, *, keywords: Keywords) -> Dict:
    if source == UNIT:
        return keywords
    if holds(source, Dict) and keywords.length == 0:
        return dicts.copy(unbox(source, Dict))
    made = dicts.new_dict()
    update(made, source, keywords=keywords)
    return made


@builtin("dict.__init__")
@builtin("dict.update", _UPDATES)
def update(self: Dict, source: Word = UNIT, /, *, keywords: Keywords) -> None:
    if source != UNIT:
        _update_from(self, source)
    dicts.merge_table(self, keywords)


def _update_from(target: Dict, source: Word) -> None:
    has_no_keys = is_sequence(source) or heap_kind(source) in (HeapKind.ITERATOR, HeapKind.GENERATOR)
    if not has_no_keys and dicts.merge_if_mapping(target, source):
        return
    number = 0
    for item in each(source):
        if not (holds(item, Tuple) or is_iterable(item)):
            raise TypeError("object is not iterable")
        pair = unbox(item, Tuple) if holds(item, Tuple) else tuples.tuple_of(item)
        if pair.length != 2:
            raise ValueError(f"dictionary update sequence element #{number} has length {pair.length}; 2 is required")
        dicts.store(target, pair.items[0], pair.items[1])
        number += 1


@builtin("dict.fromkeys", "compare(items(iterable), items(iterable)); return dict(items(iterable), value)", static=True)
def from_keys(iterable: Word, value: Word = NONE, /) -> Dict:
    return unbox(from_keys_of_class(builtin_class("dict"), iterable, value), Dict)


@builtin("dict._fromkeys", static=True)
def from_keys_of_class(cls: Class, iterable: Word, value: Word = NONE, /) -> Word:
    made = call0(box(cls))
    for key in each(iterable):
        subscripts.set_item(made, key, value)
    return made


@builtin("dict.__len__", "ignore(self)")
def length_of(self: Dict, /) -> int:
    return self.length


def _receiver(word: Word) -> Dict:
    """For methods that need `self` as it is, which may be an instance of a subclass."""
    return cast(Dict, expect(word, builtin_class("dict")))


@builtin("dict.__getitem__")
def get_item(self: Word, key: Word, /) -> Word:
    return dict_subclasses.get_item(self, _receiver(self), key)


@builtin("dict.get", "compare(keys(self), key); return values(self) | default")
def get(self: Dict, key: Word, default: Word = NONE, /) -> Word:
    position = dicts.find(self, key)
    return default if position < 0 else entry_at(self, position).value


@builtin("dict.setdefault", "put(self, key, default); return values(self)")
def set_default(self: Dict, key: Word, default: Word = NONE, /) -> Word:
    hash = hash_key(key)
    position = dicts.find_hashed(self, key, hash)
    if position >= 0:
        return entry_at(self, position).value
    dicts.add_new(self, key, hash, default)
    return default


@builtin("dict.pop", "compare(keys(self), key); carry(key); return values(self) | default")
def pop(self: Dict, key: Word, default: Word = UNIT, /) -> Word:
    value = dicts.remove(self, key) if self.length else UNIT
    if value == UNIT and default == UNIT:
        dicts.raise_key_error(key)
    return default if value == UNIT else value


@builtin("dict.__delitem__", "compare(keys(self), key)")
def delete_item(self: Dict, key: Word, /) -> None:
    if dicts.remove(self, key) == UNIT:
        dicts.raise_key_error(key)


@builtin("dict.popitem", "return tuple(keys(self), values(self))")
def pop_item(self: Dict, /) -> Tuple:
    position = dicts.previous_position(self, self.used)
    if position < 0:
        raise KeyError("popitem(): dictionary is empty")
    item = tuples.pair(entry_at(self, position).key, entry_at(self, position).value)
    dicts.remove_at(self, position)
    self.used, self.first = position, min(self.first, position)
    return item


@builtin("dict.__eq__", "compare(keys(self), keys(other)); compare(values(self), values(other)); return bool")
def equals(self: Dict, other: Word, /) -> Word:
    if not holds(unwrap(other), Dict):
        return NOT_IMPLEMENTED
    right = unbox(unwrap(other), Dict)
    if self.length != right.length:
        return FALSE
    position = dicts.next_position(self, 0)
    while position >= 0:
        charge(1)
        entry = entry_at(self, position)
        value = entry.value
        found = dicts.find_hashed(right, entry.key, entry.hash)
        if found < 0 or not same_or_equal(value, entry_at(right, found).value):
            return FALSE
        position = dicts.next_position(self, position + 1)
    return TRUE


@builtin(
    "dict.__or__",
    "compare(keys(self), keys(other)); return dict(keys(self) | keys(other), values(self) | values(other))",
)
def union(self: Dict, other: Word, /) -> Word:
    if not holds(unwrap(other), Dict):
        return NOT_IMPLEMENTED
    joined = dicts.copy(self)
    dicts.merge(joined, other)
    return box(joined)


@builtin("dict.__ror__")
def reflected_union(self: Word, other: Word, /) -> Word:
    return union(_receiver(other), self) if holds(unwrap(other), Dict) else NOT_IMPLEMENTED


@builtin("dict.__ior__")
def union_in_place(self: Word, other: Word, /) -> Word:
    _update_from(_receiver(self), other)
    return self


@builtin("dict.__repr__", "show(self)")
def describe(self: Dict, /) -> Str:
    if not begin_printing(box(self)):
        return text("{...}")
    try:
        writer = new_writer()
        write(writer, text("{"))
        position = dicts.next_position(self, 0)
        while position >= 0:
            charge(1)
            key, value = entry_at(self, position).key, entry_at(self, position).value
            write(writer, text(", ") if writer.length > 1 else text(""))
            write(writer, repr_of(key))
            write(writer, text(": "))
            write(writer, repr_of(value))
            position = dicts.next_position(self, position + 1)
        write(writer, text("}"))
        return finish(writer)
    finally:
        end_printing()
