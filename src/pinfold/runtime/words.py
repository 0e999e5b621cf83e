"""Testing, boxing and unboxing words. Ints are in `ints.py`, since boxing one may allocate."""

from typing import cast

from pinfold.dialect.vocabulary import Ptr, bits, builtin_class, holds, inline, linked, unbox, unlikely
from pinfold.runtime.layouts import BigInt, Class, Instance, LayoutInfo, Object
from pinfold.values.word import (
    CANONICAL_NAN,
    FALSE,
    TAG_BASE,
    TAG_BOOL,
    TAG_FUNCTION,
    TAG_HEAP,
    TAG_INT,
    TAG_MODULE_FN,
    TAG_REF,
    TRUE,
    Word,
    get_payload,
    get_tag,
    has_tag,
    is_number,
    make_tagged,
    sign_extend_i48,
)

LAYOUTS: Ptr[LayoutInfo] = linked("table.layouts")


@inline
def box_float(value: float) -> Word:
    if unlikely(value != value):
        return Word(CANONICAL_NAN)
    return Word(bits(value))


@inline
def as_float(word: Word) -> float:
    return cast(float, word)


@inline
def is_float(word: Word) -> bool:
    return is_number(word)


@inline
def box_bool(value: bool) -> Word:
    return Word(bits(FALSE) | int(value))


@inline
def as_bool(word: Word) -> bool:
    return word == TRUE


@inline
def box_short(value: int) -> Word:
    """Box an int that is known to fit 48 bits, such as a length."""
    return make_tagged(TAG_INT, value)


@inline
def is_short(word: Word) -> bool:
    return has_tag(word, TAG_INT)


@inline
def as_short(word: Word) -> int:
    return sign_extend_i48(word)


@inline
def box_object(value: Object) -> Word:
    return Word(bits(value) | TAG_BASE)


@inline
def is_object(word: Word) -> bool:
    return has_tag(word, TAG_HEAP)


@inline
def as_object(word: Word) -> Object:
    return cast(Object, get_payload(word))


@inline
def has_layout(word: Word, layout: int) -> bool:
    return is_object(word) and as_object(word).layout == layout


@inline
def heap_kind(word: Word) -> int:
    """The word's `HeapKind`, or zero if it is not on the heap."""
    return as_object(word).kind if is_object(word) else 0


@inline
def is_int(word: Word) -> bool:
    """Whether the word is an int of any size, or a bool."""
    return is_short(word) or has_tag(word, TAG_BOOL) or holds(word, BigInt)


@inline
def is_real(word: Word) -> bool:
    return is_number(word) or is_int(word)


@inline
def is_float_and_short(left: Word, right: Word) -> bool:
    """In either order. A short int converts to a float exactly."""
    return is_number(left) and is_short(right) or is_short(left) and is_number(right)


@inline
def class_of(word: Word) -> Class:
    if not is_object(word):
        return _class_of_scalar(word)
    if holds(word, Instance):
        return unbox(word, Instance).cls
    return LAYOUTS[as_object(word).layout].cls


def _class_of_scalar(word: Word) -> Class:
    if is_number(word):
        return builtin_class("float")
    tag = get_tag(word)
    if tag == TAG_INT:
        return builtin_class("int")
    if tag == TAG_BOOL:
        return builtin_class("bool")
    if tag == TAG_FUNCTION:
        return builtin_class("function")
    if tag == TAG_MODULE_FN:
        return builtin_class("builtin_function_or_method")
    return builtin_class("pinfold.Ref") if tag == TAG_REF else builtin_class("NoneType")


@inline
def class_tag(word: Word) -> int:
    return unbox(word, Instance).cls.tag if holds(word, Instance) else 0


@inline
def wraps(word: Word, base: Class) -> bool:
    return holds(word, Instance) and unbox(word, Instance).cls.wraps is base


@inline
def unwrap(word: Word) -> Word:
    """For an instance of a subclass of `dict`, `str` and the like, the plain value. Otherwise the word."""
    if holds(word, Instance) and unbox(word, Instance).cls.wraps:
        return unbox(word, Instance).fields[0]
    return word
