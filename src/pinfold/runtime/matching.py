"""The tests that the patterns of `match` make."""

from pinfold.dialect.vocabulary import box, builtin, builtin_class, holds, text, unbox
from pinfold.runtime.attributes import attribute_or_unit
from pinfold.runtime.classes import lookup
from pinfold.runtime.exceptions import take_error
from pinfold.runtime.layouts import Class, Dict, PackedArray, Str, Tuple
from pinfold.runtime.tuples import new_tuple, single
from pinfold.runtime.words import class_of, heap_kind, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, Word


@builtin("_native.is_sequence", "ignore(subject)")
def is_sequence(subject: Word, /) -> bool:
    if heap_kind(unwrap(subject)) in (HeapKind.LIST, HeapKind.TUPLE, HeapKind.RANGE, HeapKind.DEQUE):
        return True
    if holds(unwrap(subject), PackedArray):
        return True
    return lookup(class_of(subject), text("__is_sequence__")) != UNIT


@builtin("_native.is_mapping", "ignore(subject)")
def is_mapping(subject: Word, /) -> bool:
    return holds(unwrap(subject), Dict) or lookup(class_of(subject), text("__is_mapping__")) != UNIT


@builtin("_native.matched_positions")
def matched_positions(subject: Word, cls: Class, count: int, /) -> Word:
    """The values for a class pattern's positional parts, or None if the subject lacks one."""
    names = lookup(cls, text("__match_args__"))
    matches_itself = names == UNIT and (cls.constructor is not None or cls.wraps is not None)
    if matches_itself and count == 1:
        return box(single(subject))
    accepted = unbox(names, Tuple).length if holds(names, Tuple) else int(matches_itself)
    if count > accepted:
        plural = text("") if accepted == 1 else text("s")
        raise TypeError(f"{cls.name}() accepts {accepted} positional sub-pattern{plural} ({count} given)")
    values = new_tuple(count)
    for index in range(count):
        name = unbox(names, Tuple).items[index]
        if not holds(name, Str):
            raise TypeError("__match_args__ elements must be strings")
        value = attribute_or_unit(subject, unbox(name, Str))
        if value == UNIT:
            return NONE
        values.items[index] = value
    return box(values)


@builtin("_native.forget_attribute_error")
def forget_attribute_error() -> None:
    """In a handler: drop the pending error if it is an `AttributeError`, and otherwise pass it on."""
    if not take_error(builtin_class("AttributeError")):
        raise
