"""Converting the arguments of builtins."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import Exact, holds, inline, likely, special, text
from pinfold.runtime import ints
from pinfold.runtime.argument_errors import reject_argument
from pinfold.runtime.calls import call1
from pinfold.runtime.classes import is_instance, type_name
from pinfold.runtime.layouts import Class, Dict, Instance, Object, Str
from pinfold.runtime.words import (
    LAYOUTS,
    as_float,
    as_object,
    as_short,
    class_of,
    is_int,
    is_object,
    is_short,
    unwrap,
)
from pinfold.values.word import NONE, UNIT, Word, is_number


@inline
def expect(word: Word, cls: Class) -> Object:
    """The object of a builtin class that the word is, or wraps."""
    if likely(is_object(word) and LAYOUTS[as_object(word).layout].cls is cls):
        return as_object(word)
    return _expect_derived(word, cls)


def _expect_derived(word: Word, cls: Class) -> Object:
    if not (is_object(word) and is_instance(word, cls)):
        raise TypeError(f"expected {cls.name}, not {class_of(word).error_name}")
    return as_object(unwrap(word))


@inline
def expect_argument(word: Word, cls: Class, site: int) -> Object:
    if likely(is_object(word) and LAYOUTS[as_object(word).layout].cls is cls):
        return as_object(word)
    return _expect_derived_argument(word, cls, site)


def _expect_derived_argument(word: Word, cls: Class, site: int) -> Object:
    if not (is_object(word) and is_instance(word, cls)):
        reject_argument(word, cls, site)
    return as_object(unwrap(word))


@inline
def expect_or_none(word: Word, cls: Class, site: int) -> Object:
    return cast(Object, None) if word == NONE else expect_argument(word, cls, site)


def is_index(word: Word) -> bool:
    return is_int(unwrap(word)) or class_of(word).specials[special("__index__")] != UNIT


@inline
def to_exact(word: Word) -> Exact:
    if likely(is_short(word)):
        return ints.small(as_short(word))
    return _to_exact_slowly(word)


def _to_exact_slowly(word: Word) -> Exact:
    if not is_index(word):
        raise TypeError(f"'{class_of(word).error_name}' object cannot be interpreted as an integer")
    if not is_int(unwrap(word)):
        result = call1(class_of(word).specials[special("__index__")], word)
        if not is_int(unwrap(result)):
            reject_result(word, text("__index__"), text("an int"), result)
        word = result
    return ints.from_word(unwrap(word))


@inline
def to_index(word: Word) -> int:
    if likely(is_short(word)):
        return as_short(word)
    return exact_to_index(_to_exact_slowly(word))


@inline
def exact_to_index(value: Exact) -> int:
    return ints.untag(value) if likely(ints.is_small(value)) else _big_to_index(value)


def _big_to_index(value: Exact) -> int:
    low = ints.low_bits(value)
    if not ints.equal(ints.from_int(low), value):
        raise OverflowError("Python int too large to convert to C ssize_t")
    return low


def to_clamped_index(word: Word) -> int:
    """An index, with those beyond any possible length brought in to 62 bits."""
    return ints.clamp(to_exact(word))


@inline
def to_float(word: Word) -> float:
    if likely(is_number(word)):
        return as_float(word)
    return float(as_short(word)) if is_short(word) else _to_float_slowly(word)


def _to_float_slowly(word: Word) -> float:
    method = class_of(word).specials[special("__float__")]
    if is_number(unwrap(word)):
        return as_float(unwrap(word))
    if method != UNIT and holds(word, Instance):
        result = call1(method, word)
        if not is_number(result):
            reject_result(word, text("__float__"), text("a float"), result)
        return as_float(result)
    if not is_index(word):
        raise TypeError(f"must be real number, not {class_of(word).error_name}")
    return ints.to_float(to_exact(word))


def no_keywords(function: Str, keywords: Dict) -> None:
    if keywords.length:
        raise TypeError(f"{function}() takes no keyword arguments")


def reject_result(receiver: Word, method: Str, wanted: Str, result: Word) -> NoReturn:
    """A special method has returned a value of the wrong class."""
    culprit = text(f"{type_name(receiver)}.{method}()")
    raise TypeError(f"{culprit} must return {wanted}, not {type_name(result)}")
