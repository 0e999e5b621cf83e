"""What any value can be asked: its truth, its length and its text."""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    builtin,
    context,
    holds,
    inline,
    likely,
    literal,
    special,
    text,
    unbox,
)
from pinfold.runtime import lists, strings
from pinfold.runtime.arguments import reject_result, to_index
from pinfold.runtime.calls import call1
from pinfold.runtime.classes import class_items
from pinfold.runtime.layouts import BigInt, Dict, HashSet, Instance, List, Str, Tuple
from pinfold.runtime.limits import charge, enter, leave, note_free_work
from pinfold.runtime.words import as_float, as_short, class_of, heap_kind, is_short, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import FALSE, NONE, TAG_BOOL, TRUE, UNIT, Word, has_tag, is_number

NOT_IMPLEMENTED: Word = literal(NotImplemented)


@inline
def truth(value: Word) -> bool:
    if likely(has_tag(value, TAG_BOOL)):
        return value == TRUE
    return _truth_of_other(value)


def _truth_of_other(value: Word) -> bool:
    if is_short(value):
        return as_short(value) != 0
    if is_number(value):
        return as_float(value) != 0.0
    if value == NONE:
        return False
    length = -1 if holds(value, Instance) else plain_length(value)
    if length >= 0:
        return length > 0
    if holds(value, BigInt):
        return True
    specials = class_of(value).specials
    if specials[special("__bool__")] != UNIT:
        result = call1(specials[special("__bool__")], value)
        if not has_tag(result, TAG_BOOL):
            reject_result(value, text("__bool__"), text("a bool"), result)
        return result == TRUE
    if specials[special("__len__")] != UNIT:
        return length_of(value) > 0
    return unwrap(value) == value or truth(unwrap(value))


@builtin("bool", "test(value)")
def to_bool(value: Word = FALSE, /) -> bool:
    return truth(value)


@inline
def plain_length(value: Word) -> int:
    """The length of one of the common containers, or -1."""
    match heap_kind(value):
        case HeapKind.STR:
            return unbox(value, Str).length
        case HeapKind.LIST:
            return unbox(value, List).length
        case HeapKind.TUPLE:
            return unbox(value, Tuple).length
        case HeapKind.DICT:
            return unbox(value, Dict).length
        case HeapKind.SET | HeapKind.FROZENSET:
            return unbox(value, HashSet).length
    return -1


@builtin("builtins.len", "test(value)")
def length_of(value: Word, /) -> int:
    length = plain_length(value)
    if length >= 0:
        return length
    method = class_of(value).specials[special("__len__")]
    if method == UNIT and class_items(value) != UNIT:
        return unbox(class_items(value), List).length
    if method == UNIT:
        raise TypeError(f"object of type '{class_of(value).error_name}' has no len()")
    length = to_index(call1(method, value))
    if length < 0:
        raise ValueError("__len__() should return >= 0")
    return length


def _text_from(method: Word, value: Word, name: Str) -> Str:
    charge(1)
    enter()
    try:
        result = unwrap(call1(method, value))
    finally:
        leave()
    if not holds(result, Str):
        reject_result(value, name, text("a str"), result)
    return unbox(result, Str)


@builtin("builtins.repr", "show(value)")
def repr_of(value: Word, /) -> Str:
    if is_short(value):
        return strings.decimal(as_short(value))
    return _text_from(class_of(value).specials[special("__repr__")], value, text("__repr__"))


def str_of(value: Word) -> Str:
    if holds(value, Str):
        return unbox(value, Str)
    if is_short(value):
        return strings.decimal(as_short(value))
    return _text_from(class_of(value).specials[special("__str__")], value, text("__str__"))


@builtin("_native.begin_printing", "ignore(container)")
def begin_printing(container: Word, /) -> bool:
    """Note that a container's `repr` has begun. False if it already had, since it contains itself."""
    state = context()
    if state.being_printed is None:
        state.being_printed = lists.new_list(0)
    note_free_work(state.being_printed.length)
    for index in range(state.being_printed.length):
        if state.being_printed.items.words[index] == container:
            return False
    lists.append(state.being_printed, container)
    return True


@builtin("_native.end_printing")
def end_printing() -> None:
    being_printed = context().being_printed
    if being_printed:
        being_printed.length -= 1


@builtin("NoneType.__repr__")
def describe_none(self: Word, /) -> Str:
    return text("None")


@builtin("NotImplementedType.__repr__")
def describe_not_implemented(self: Word, /) -> Str:
    return text("NotImplemented")


@builtin("NotImplementedType.__bool__")
def reject_truth(self: Word, /) -> NoReturn:
    raise TypeError("NotImplemented should not be used in a boolean context")


@builtin("ellipsis.__repr__")
def describe_ellipsis(self: Word, /) -> Str:
    return text("Ellipsis")


@builtin("bool.__repr__")
def describe_bool(self: bool, /) -> Str:
    return text("True") if self else text("False")
