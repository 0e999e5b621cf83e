"""The commonest methods of `Decimal`, which the library's class takes from here so that they need no frame.

Each works in the current context, and leaves the rare cases to a method of the class's, such as `_operate_`.
"""

from pinfold.dialect.vocabulary import (
    box,
    builtin,
    builtin_class,
    holds,
    inline,
    likely,
    literal,
    lshr,
    mul_high,
    mul_overflows,
    paced,
    text,
    unbox,
    words,
)
from pinfold.runtime import decimals, ints, lists, strings
from pinfold.runtime.calls import call_hook
from pinfold.runtime.comparing import EQ, GE, GT, LE, LT, satisfies
from pinfold.runtime.decimal_layouts import UNITS, current_rules, exponent_of, is_finite, units_of
from pinfold.runtime.decimal_rounding import SMALL_DIGITS, small_power
from pinfold.runtime.decimal_text import plain_decimal
from pinfold.runtime.hashing import MODULUS, MODULUS_BITS
from pinfold.runtime.layouts import Class, Instance, List, Object, Str, Tuple
from pinfold.runtime.limits import charge
from pinfold.runtime.words import as_short, box_short, class_of, is_short
from pinfold.values.decimals import ROUNDING_MODES
from pinfold.values.kinds import HeapKind
from pinfold.values.word import I48_MAX, NONE, Word

ZERO: Word = literal("0")
HASH_OF_A_TENTH = 2_075_258_708_292_324_556


class DecimalMethods(Object, kind=HeapKind.CELL, name="_native.DecimalMethods"):
    pass


def _by_library(hook: Str, receiver: Word, name: Str, a: Word, b: Word) -> Word:
    return call_hook(box(class_of(receiver)), hook, words(box(name), a, b), 3)


@inline
def _or_by_library(result: Word, receiver: Word, name: Str, a: Word, b: Word) -> Word:
    return result if likely(result != NONE) else _by_library(text("_operate_"), receiver, name, a, b)


@inline
def _sum(receiver: Word, a: Word, b: Word, subtracts: bool) -> Word:
    rules, name = current_rules(), text("subtract") if subtracts else text("add")
    return _or_by_library(decimals.add(a, b, subtracts, rules) if rules else NONE, receiver, name, a, b)


@inline
def _quotient(receiver: Word, a: Word, b: Word) -> Word:
    rules = current_rules()
    return _or_by_library(decimals.divide(a, b, rules) if rules else NONE, receiver, text("divide"), a, b)


@inline
def _product(receiver: Word, a: Word, b: Word) -> Word:
    rules = current_rules()
    return _or_by_library(decimals.multiply(a, b, rules) if rules else NONE, receiver, text("multiply"), a, b)


@builtin("_native.DecimalMethods.make", static=True)
def make(cls: Class, /, value: Word = ZERO, context: Word = NONE) -> Word:
    rules = current_rules()
    number = plain_decimal(cls, value) if rules and cls is rules.cls and context == NONE else NONE
    return number if likely(number != NONE) else call_hook(box(cls), text("_make_"), words(value, context), 2)


@builtin("_native.DecimalMethods.__add__")
def add(self: Word, other: Word, /) -> Word:
    return _sum(self, self, other, False)


@builtin("_native.DecimalMethods.__radd__")
def add_to(self: Word, other: Word, /) -> Word:
    return _sum(self, other, self, False)


@builtin("_native.DecimalMethods.__sub__")
def subtract(self: Word, other: Word, /) -> Word:
    return _sum(self, self, other, True)


@builtin("_native.DecimalMethods.__rsub__")
def subtract_from(self: Word, other: Word, /) -> Word:
    return _sum(self, other, self, True)


@builtin("_native.DecimalMethods.__mul__")
def multiply(self: Word, other: Word, /) -> Word:
    return _product(self, self, other)


@builtin("_native.DecimalMethods.__rmul__")
def multiply_into(self: Word, other: Word, /) -> Word:
    return _product(self, other, self)


@builtin("_native.DecimalMethods.__truediv__")
def divide(self: Word, other: Word, /) -> Word:
    return _quotient(self, self, other)


@builtin("_native.DecimalMethods.__rtruediv__")
def divide_into(self: Word, other: Word, /) -> Word:
    return _quotient(self, other, self)


@inline
def _compare(comparison: int, name: Str, a: Word, b: Word) -> Word:
    rules = current_rules()
    order = decimals.order(a, b, rules) if rules else NONE
    if likely(order != NONE):
        return box(satisfies(as_short(order), comparison))
    return _by_library(text("_compare_"), a, name, a, b)


@builtin("_native.DecimalMethods.__eq__")
def equals(self: Word, other: Word, /) -> Word:
    return _compare(EQ, text("eq"), self, other)


@builtin("_native.DecimalMethods.__lt__")
def less(self: Word, other: Word, /) -> Word:
    return _compare(LT, text("lt"), self, other)


@builtin("_native.DecimalMethods.__le__")
def less_or_equal(self: Word, other: Word, /) -> Word:
    return _compare(LE, text("le"), self, other)


@builtin("_native.DecimalMethods.__gt__")
def greater(self: Word, other: Word, /) -> Word:
    return _compare(GT, text("gt"), self, other)


@builtin("_native.DecimalMethods.__ge__")
def greater_or_equal(self: Word, other: Word, /) -> Word:
    return _compare(GE, text("ge"), self, other)


@inline
def _is_short_decimal(word: Word) -> bool:
    rules = current_rules()
    if not (rules and holds(word, Instance) and is_finite(word, rules.cls)):
        return False
    return is_short(unbox(word, Instance).fields[UNITS]) and abs(exponent_of(word)) <= SMALL_DIGITS


@builtin("_native.DecimalMethods.__hash__")
def hash_decimal(self: Word, /) -> Word:
    if not _is_short_decimal(self):
        return call_hook(self, text("_hash_"), words(), 0)
    units, factor = ints.untag(units_of(self)), 10 if exponent_of(self) > 0 else HASH_OF_A_TENTH
    residue = abs(units)
    for _ in range(abs(exponent_of(self))):
        low = residue * factor
        residue = (low & MODULUS) + (mul_high(residue, factor) << 64 - MODULUS_BITS | lshr(low, MODULUS_BITS))
        residue -= MODULUS if residue >= MODULUS else 0
    hash = -residue if units < 0 else residue
    return box(-2 if hash == -1 else hash)


@inline
def _mode_named(rounding: Word) -> int:
    modes = unbox(literal(ROUNDING_MODES), Tuple)
    for mode in range(modes.length if holds(rounding, Str) else 0):
        if strings.equal(unbox(rounding, Str), unbox(modes.items[mode], Str)):
            return mode
    return -1


@builtin("_native.DecimalMethods.quantize")
def quantize(self: Word, /, exp: Word, rounding: Word = NONE, context: Word = NONE) -> Word:
    rules, result = current_rules(), NONE
    if rules and context == NONE:
        mode = rules.mode if rounding == NONE else _mode_named(rounding)
        result = decimals.quantize(self, exp, mode, rules) if mode >= 0 else NONE
    return result if result != NONE else call_hook(self, text("_quantize_"), words(exp, rounding, context), 3)


def ranks(keys: List) -> List | None:
    """Short ints that are in the same order as the keys, if those are all decimals of a like size."""
    if class_of(keys.items.words[0]).specials[LT] != builtin_class("_native.DecimalMethods").specials[LT]:
        return None
    charge(keys.length)
    least = SMALL_DIGITS
    for index in paced(range(keys.length)):
        if not _is_short_decimal(keys.items.words[index]):
            return None
        least = min(least, exponent_of(keys.items.words[index]))
    scaled = lists.new_list(keys.length)
    for index in paced(range(keys.length)):
        units, zeros = ints.untag(units_of(keys.items.words[index])), exponent_of(keys.items.words[index]) - least
        if (
            zeros > SMALL_DIGITS
            or mul_overflows(units, small_power(zeros))
            or abs(units) * small_power(zeros) > I48_MAX
        ):
            return None
        lists.append(scaled, box_short(units * small_power(zeros)))
    return scaled
