"""Arithmetic on finite decimals, for `library/decimal.py`.

An operand is an int, or an instance of `Decimal` itself. Each function gives None, and raises no flag, where the
host must take over: for other operands, near the context's extremes, and where a signal would be trapped.

A context comes as its `_rules`, a tuple with the items named below. A script can reach both that and a decimal's
fields, so their types are checked before they are used.
"""

from pinfold.dialect.vocabulary import (
    Exact,
    box,
    builtin,
    holds,
    inline,
    leading_zeros,
    likely,
    literal,
    mul_high,
    udiv,
    ult,
    unbox,
    urem,
)
from pinfold.runtime import bigint, ints
from pinfold.runtime.comparing import order_of_ints
from pinfold.runtime.instances import blank_instance
from pinfold.runtime.ints import small
from pinfold.runtime.layouts import BigInt, Class, Instance, Tuple
from pinfold.runtime.limits import charge
from pinfold.runtime.words import as_short, box_short, is_short
from pinfold.values.word import NONE, UNIT, Word

# A decimal's fields. The units carry the sign too, except for zero.
EXPONENT = 0
SIGN = 1
UNITS = 2

# The rules. A result below LIMIT units, with an exponent from LOWEST to HIGHEST, needs no more attention.
PRECISION = 0
MODE = 1
LOWEST = 2
HIGHEST = 3
LIMIT = 4
FLAGS = 5
TRAPS = 6
SIGNALS = 7  # the class of those two, whose only field is a mask
DECIMAL = 8

HALF_EVEN = 0
HALF_UP = 1
DOWN = 2
UP = 3
CEILING = 4
FLOOR = 5
HALF_DOWN = 6

INEXACT = 64
ROUNDED = 128
REACH = 1000  # the most zeros that are appended to a number here
SMALL_DIGITS = 18
PAIR_DIGITS = 38  # so many fit in two words
POWERS = (1, 10, 100, 1000, 10**4, 10**5, 10**6, 10**7, 10**8, 10**9)


@inline
def _is_whole(word: Word) -> bool:
    return is_short(word) or holds(word, BigInt)


@inline
def _is_mask(word: Word, cls: Word) -> bool:
    if not holds(word, Instance) or box(unbox(word, Instance).cls) != cls:
        return False
    return unbox(cls, Class).field_count == 1 and is_short(unbox(word, Instance).fields[0])


@inline
def _is_finite(word: Word, cls: Word) -> bool:
    if not holds(word, Instance):
        return _is_whole(word)
    fields = unbox(word, Instance).fields
    is_decimal = box(unbox(word, Instance).cls) == cls
    return is_decimal and is_short(fields[EXPONENT]) and is_short(fields[SIGN]) and _is_whole(fields[UNITS])


@inline
def _can_work(a: Word, b: Word, rules: Tuple) -> bool:
    items = rules.items
    if rules.length != DECIMAL + 1 or not holds(items[DECIMAL], Class) or not _is_whole(items[LIMIT]):
        return False
    if not (_is_mask(items[FLAGS], items[SIGNALS]) and _is_mask(items[TRAPS], items[SIGNALS])):
        return False
    if unbox(items[DECIMAL], Class).field_count != UNITS + 1 or not (
        is_short(items[PRECISION]) and is_short(items[MODE])
    ):
        return False
    is_bounded = is_short(items[LOWEST]) and is_short(items[HIGHEST])
    return is_bounded and _is_finite(a, items[DECIMAL]) and _is_finite(b, items[DECIMAL])


@inline
def _units(operand: Word) -> Exact:
    return ints.from_word(unbox(operand, Instance).fields[UNITS] if holds(operand, Instance) else operand)


@inline
def _exponent(operand: Word) -> int:
    return as_short(unbox(operand, Instance).fields[EXPONENT]) if holds(operand, Instance) else 0


@inline
def _is_signed(operand: Word) -> bool:
    if holds(operand, Instance):
        return as_short(unbox(operand, Instance).fields[SIGN]) != 0
    return ints.is_negative(_units(operand))


@inline
def _negated_if(negative: bool, value: Exact) -> Exact:
    return ints.negate(value) if negative else value


@inline
def _magnitude(operand: Word) -> Exact:
    return _negated_if(ints.is_negative(_units(operand)), _units(operand))


@inline
def _is_zero(value: Exact) -> bool:
    return ints.equal(value, small(0))


def power_of_ten(zeros: int) -> Exact:
    """One, for a count that is not positive."""
    if zeros > SMALL_DIGITS:
        return ints.multiply(power_of_ten(zeros >> 1), power_of_ten(zeros + 1 >> 1))
    return small(_small_power(max(zeros, 0)))


@inline
def _small_power(zeros: int) -> int:
    return as_short(unbox(literal(POWERS), Tuple).items[zeros >> 1]) * as_short(
        unbox(literal(POWERS), Tuple).items[zeros + 1 >> 1]
    )


@inline
def _small_digits(magnitude: int) -> int:
    """For a positive number below 10 ** 18."""
    fewest = (64 - leading_zeros(magnitude)) * 1233 >> 12
    return fewest + int(magnitude >= _small_power(fewest))


@inline
def _shifted(value: Exact, zeros: int) -> Exact:
    return ints.multiply(value, power_of_ten(zeros)) if zeros > 0 else value


@builtin("_native.count_digits")
def count_digits(magnitude: Exact, /) -> int:
    fewest = int(float(bigint.bit_length(magnitude)) * 0.3010299956639812)
    power = power_of_ten(fewest) if fewest < REACH else ints.power(small(10), small(fewest))
    return max(fewest + int(ints.order(magnitude, power) >= 0), 1)


@builtin("_native.shorten")
def shorten(negative: bool, magnitude: Exact, unit: Exact, mode: int, /) -> Exact:
    """The magnitude in a larger unit, rounded."""
    kept = ints.floor_divide(magnitude, unit)
    lost = ints.subtract(magnitude, ints.multiply(kept, unit))
    if _is_zero(lost) or mode == DOWN:
        return kept
    if mode > HALF_DOWN:
        return ints.add(kept, small(int(_is_zero(ints.modulo(kept, small(5))))))
    away = _rounds_away(negative, ints.order(ints.add(lost, lost), unit), ints.low_bits(kept), mode)
    return ints.add(kept, small(int(away)))


@inline
def _rounds_away(negative: bool, against_half: int, kept: int, mode: int) -> bool:
    """For an inexact result. `against_half` is -1, 0 or 1, and only the last bit of `kept` matters."""
    if mode == HALF_EVEN:
        return against_half + (kept & 1) > 0
    if mode == HALF_UP or mode == HALF_DOWN:
        return against_half + int(mode == HALF_UP) > 0
    return negative == (mode == FLOOR) if mode == CEILING or mode == FLOOR else mode == UP


def _finish(negative: bool, magnitude: Exact, exponent: int, signals: int, rules: Tuple) -> Word:
    if not as_short(rules.items[LOWEST]) <= exponent <= as_short(rules.items[HIGHEST]):
        return NONE
    if signals & as_short(unbox(rules.items[TRAPS], Instance).fields[0]):
        return NONE
    flags = unbox(rules.items[FLAGS], Instance)
    flags.fields[0] = box_short(as_short(flags.fields[0]) | signals)
    return new_decimal(unbox(rules.items[DECIMAL], Class), negative, magnitude, exponent)


@inline
def new_decimal(cls: Class, negative: bool, magnitude: Exact, exponent: int) -> Word:
    """The caller has checked that the class has a decimal's fields."""
    units = box(_negated_if(negative, magnitude))
    made = unbox(blank_instance(cls), Instance)
    made.fields[EXPONENT], made.fields[SIGN], made.fields[UNITS] = box_short(exponent), box_short(int(negative)), units
    return box(made)


@inline
def _is_within_precision(magnitude: Exact, rules: Tuple) -> bool:
    return ints.order(magnitude, ints.from_word(rules.items[LIMIT])) < 0


@inline
def _signals(magnitude: Exact, kept: Exact, unit: Exact) -> int:
    return ROUNDED if ints.equal(ints.multiply(kept, unit), magnitude) else ROUNDED | INEXACT


def _fit(negative: bool, magnitude: Exact, exponent: int, rules: Tuple) -> Word:
    """An exact result, rounded to the precision."""
    if likely(_is_within_precision(magnitude, rules)):
        return _finish(negative, magnitude, exponent, 0, rules)
    excess = count_digits(magnitude) - as_short(rules.items[PRECISION])
    if not 0 < excess < 2 * REACH or as_short(rules.items[PRECISION]) > REACH:
        return NONE
    if exponent + excess < as_short(rules.items[LOWEST]):
        return NONE
    unit = power_of_ten(excess)
    kept = shorten(negative, magnitude, unit, as_short(rules.items[MODE]))
    signals = _signals(magnitude, kept, unit)
    if not _is_within_precision(kept, rules):
        kept, excess = ints.floor_divide(kept, small(10)), excess + 1
    return _finish(negative, kept, exponent + excess, signals, rules)


@builtin("_native.add_decimals")
def add(a: Word, b: Word, subtracts: bool, rules: Tuple, /) -> Word:
    if not _can_work(a, b, rules) or abs(_exponent(a) - _exponent(b)) > REACH:
        return NONE
    gap = _exponent(a) - _exponent(b)
    total = ints.add(_shifted(_units(a), gap), _negated_if(subtracts, _shifted(_units(b), -gap)))
    negative = ints.is_negative(total)
    magnitude = _negated_if(negative, total)
    if _is_zero(total):
        signs_agree = _is_signed(a) == (_is_signed(b) != subtracts)
        negative = _is_signed(a) if signs_agree else as_short(rules.items[MODE]) == FLOOR
    return _fit(negative, magnitude, min(_exponent(a), _exponent(b)), rules)


@builtin("_native.multiply_decimals")
def multiply(a: Word, b: Word, rules: Tuple, /) -> Word:
    if not _can_work(a, b, rules):
        return NONE
    product = ints.multiply(_magnitude(a), _magnitude(b))
    return _fit(_is_signed(a) != _is_signed(b), product, _exponent(a) + _exponent(b), rules)


def _inexact_quotient(negative: bool, top: int, bottom: int, ideal: int, rules: Tuple) -> Word:
    """Long division into two words, many digits at a time. UNIT if the quotient is exact, or the context unusual."""
    precision, mode = as_short(rules.items[PRECISION]), as_short(rules.items[MODE])
    gap, step = _small_digits(top) - _small_digits(bottom), SMALL_DIGITS - _small_digits(bottom)
    leads = top * _small_power(max(-gap, 0)) >= bottom * _small_power(max(gap, 0))
    shift = left = precision - gap - int(leads)
    if shift < 0 or precision > PAIR_DIGITS or mode > HALF_DOWN:
        return UNIT
    high, low, rest = 0, udiv(top, bottom), urem(top, bottom)
    while left and rest:
        power, left = _small_power(min(left, step)), max(left - step, 0)
        digits, rest = udiv(rest * power, bottom), urem(rest * power, bottom)
        high, low = high * power + mul_high(low, power), low * power + digits
        high += int(ult(low, digits))
    if rest == 0:
        return UNIT
    if _rounds_away(negative, order_of_ints(2 * rest, bottom), low, mode):
        high, low = high + int(low == -1), low + 1
    units = bigint.from_pair(high, low, False)
    return (
        _finish(negative, units, ideal - shift, ROUNDED | INEXACT, rules)
        if _is_within_precision(units, rules)
        else UNIT
    )


@builtin("_native.divide_decimals")
def divide(a: Word, b: Word, rules: Tuple, /) -> Word:
    """An exact quotient has the fewest places that it can. Any other gets spare digits, which round as it would."""
    if not _can_work(a, b, rules) or _is_zero(_units(b)):
        return NONE
    top, bottom = _magnitude(a), _magnitude(b)
    negative, ideal = _is_signed(a) != _is_signed(b), _exponent(a) - _exponent(b)
    if ints.both_small(top, bottom) and 0 < ints.untag(top) < 10**17 and ints.untag(bottom) < 10**15:
        rounded = _inexact_quotient(negative, ints.untag(top), ints.untag(bottom), ideal, rules)
        if rounded != UNIT:
            return rounded
    for places in range(4):
        if _is_zero(ints.modulo(_shifted(top, places), bottom)):
            return _fit(negative, ints.floor_divide(_shifted(top, places), bottom), ideal - places, rules)
    shift = max(as_short(rules.items[PRECISION]) + 1 + count_digits(bottom) - count_digits(top), 0)
    if shift > REACH:
        return NONE
    top = _shifted(top, shift)
    units = ints.floor_divide(top, bottom)
    if not ints.equal(ints.multiply(units, bottom), top):
        return _fit(negative, ints.add(units, small(int(_is_zero(ints.modulo(units, small(5)))))), ideal - shift, rules)
    while shift > 0 and _is_zero(ints.modulo(units, small(10))):
        charge(1)
        units, shift = ints.floor_divide(units, small(10)), shift - 1
    return _fit(negative, units, ideal - shift, rules)


@builtin("_native.divide_wholly")
def divide_wholly(a: Word, b: Word, gives_rest: bool, rules: Tuple, /) -> Word:
    """`a // b` or `a % b`. The quotient is rounded towards zero."""
    if not _can_work(a, b, rules) or _is_zero(_units(b)) or abs(_exponent(a) - _exponent(b)) > REACH:
        return NONE
    gap = _exponent(a) - _exponent(b)
    top, bottom = _shifted(_magnitude(a), gap), _shifted(_magnitude(b), -gap)
    whole = ints.floor_divide(top, bottom)
    rest = ints.subtract(top, ints.multiply(whole, bottom))
    if not (_is_within_precision(whole, rules) and _is_within_precision(rest, rules)):
        return NONE
    if gives_rest:
        return _finish(_is_signed(a), rest, min(_exponent(a), _exponent(b)), 0, rules)
    return _finish(_is_signed(a) != _is_signed(b), whole, 0, 0, rules)


@builtin("_native.quantize_decimal")
def quantize(a: Word, pattern: Word, mode: int, rules: Tuple, /) -> Word:
    return _rescaled(a, _exponent(pattern), mode, rules) if _can_work(a, pattern, rules) else NONE


@builtin("_native.round_decimal")
def round_to(a: Word, places: Word, rules: Tuple, /) -> Word:
    can_work = is_short(places) and _can_work(a, places, rules)
    return _rescaled(a, -as_short(places), as_short(rules.items[MODE]), rules) if can_work else NONE


def _rescaled(a: Word, exponent: int, mode: int, rules: Tuple) -> Word:
    gap, signals = exponent - _exponent(a), 0
    if abs(gap) > REACH:
        return NONE
    kept = _shifted(_magnitude(a), -gap)
    if gap > 0 and not _is_zero(kept):
        unit = power_of_ten(gap)
        kept = shorten(_is_signed(a), kept, unit, mode)
        signals = _signals(_magnitude(a), kept, unit)
    return _finish(_is_signed(a), kept, exponent, signals, rules) if _is_within_precision(kept, rules) else NONE


@builtin("_native.order_decimals")
def order(a: Word, b: Word, cls: Class, /) -> Word:
    """-1, 0 or 1."""
    if cls.field_count != UNITS + 1 or not (_is_finite(a, box(cls)) and _is_finite(b, box(cls))):
        return NONE
    gap = _exponent(a) - _exponent(b)
    return NONE if abs(gap) > REACH else box_short(ints.order(_shifted(_units(a), gap), _shifted(_units(b), -gap)))
