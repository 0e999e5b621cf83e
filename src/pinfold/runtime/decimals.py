"""Arithmetic on finite decimals, for `library/decimal.py`.

Each function gives None, and raises no flag, where the host must take over: for other operands, near the context's
extremes, and where a signal would be trapped.
"""

from pinfold.dialect.vocabulary import Exact, box, builtin, inline, leading_zeros, mul_high, scratch, udiv, ult, urem
from pinfold.runtime import bigint, ints
from pinfold.runtime.comparing import order_of_ints
from pinfold.runtime.decimal_layouts import (
    Rules,
    exponent_of,
    is_finite,
    is_signed,
    magnitude_of,
    negated_if,
    new_rules,
    units_of,
)
from pinfold.runtime.decimal_rounding import (
    FLOOR,
    HALF_DOWN,
    HALF_EVEN,
    INEXACT,
    REACH,
    ROUNDED,
    SMALL_DIGITS,
    count_digits,
    finish,
    fit,
    is_within_precision,
    power_of_ten,
    rounds_away,
    shifted,
    shorten_noting,
    small_digits,
    small_power,
)
from pinfold.runtime.ints import small
from pinfold.runtime.limits import charge
from pinfold.runtime.words import as_short, box_short, is_short
from pinfold.values.word import NONE, UNIT, Word

PAIR_DIGITS = 38  # so many fit in two words
MOST_TIMES = 1 << 30


@inline
def _can_work(a: Word, b: Word, rules: Rules) -> bool:
    return is_finite(a, rules.cls) and is_finite(b, rules.cls)


@inline
def _is_zero(value: Exact) -> bool:
    return value == small(0)


@builtin("_native.add_decimals")
def add(a: Word, b: Word, subtracts: bool, rules: Rules, /) -> Word:
    if not _can_work(a, b, rules) or abs(exponent_of(a) - exponent_of(b)) > REACH:
        return NONE
    gap = exponent_of(a) - exponent_of(b)
    total = ints.add(shifted(units_of(a), gap), negated_if(subtracts, shifted(units_of(b), -gap)))
    negative = ints.is_negative(total)
    magnitude = negated_if(negative, total)
    if _is_zero(total):
        signs_agree = is_signed(a) == (is_signed(b) != subtracts)
        negative = is_signed(a) if signs_agree else rules.mode == FLOOR
    return fit(negative, magnitude, min(exponent_of(a), exponent_of(b)), rules)


@builtin("_native.multiply_decimals")
def multiply(a: Word, b: Word, rules: Rules, /) -> Word:
    if not _can_work(a, b, rules):
        return NONE
    product = ints.multiply(magnitude_of(a), magnitude_of(b))
    return fit(is_signed(a) != is_signed(b), product, exponent_of(a) + exponent_of(b), rules)


def _inexact_quotient(negative: bool, top: int, bottom: int, ideal: int, rules: Rules) -> Word:
    """Long division into two words, many digits at a time. UNIT if the quotient is exact, or the context unusual."""
    precision, mode = rules.precision, rules.mode
    gap, step = small_digits(top) - small_digits(bottom), SMALL_DIGITS - small_digits(bottom)
    leads = top * small_power(max(-gap, 0)) >= bottom * small_power(max(gap, 0))
    shift = left = precision - gap - int(leads)
    if shift < 0 or precision > PAIR_DIGITS or mode > HALF_DOWN:
        return UNIT
    high, low, rest = 0, udiv(top, bottom), urem(top, bottom)
    while left and rest:
        power, left = small_power(min(left, step)), max(left - step, 0)
        digits, rest = udiv(rest * power, bottom), urem(rest * power, bottom)
        high, low = high * power + mul_high(low, power), low * power + digits
        high += int(ult(low, digits))
    if rest == 0:
        return UNIT
    if rounds_away(negative, order_of_ints(2 * rest, bottom), low, mode):
        high, low = high + int(low == -1), low + 1
    units = bigint.from_pair(high, low, False)
    return (
        finish(negative, units, ideal - shift, ROUNDED | INEXACT, rules) if is_within_precision(units, rules) else UNIT
    )


@builtin("_native.divide_decimals")
def divide(a: Word, b: Word, rules: Rules, /) -> Word:
    """An exact quotient has the fewest places that it can. Any other gets spare digits, which round as it would."""
    if not _can_work(a, b, rules) or _is_zero(units_of(b)):
        return NONE
    top, bottom = magnitude_of(a), magnitude_of(b)
    negative, ideal = is_signed(a) != is_signed(b), exponent_of(a) - exponent_of(b)
    if ints.both_small(top, bottom) and 0 < ints.untag(top) < 10**17 and ints.untag(bottom) < 10**15:
        rounded = _inexact_quotient(negative, ints.untag(top), ints.untag(bottom), ideal, rules)
        if rounded != UNIT:
            return rounded
    for places in range(4):
        if _is_zero(ints.modulo(shifted(top, places), bottom)):
            return fit(negative, ints.floor_divide(shifted(top, places), bottom), ideal - places, rules)
    shift = max(rules.precision + 1 + count_digits(bottom) - count_digits(top), 0)
    if shift > REACH:
        return NONE
    top = shifted(top, shift)
    units = ints.floor_divide(top, bottom)
    if not ints.equal(ints.multiply(units, bottom), top):
        return fit(negative, ints.add(units, small(int(_is_zero(ints.modulo(units, small(5)))))), ideal - shift, rules)
    while shift > 0 and _is_zero(ints.modulo(units, small(10))):
        charge(1)
        units, shift = ints.floor_divide(units, small(10)), shift - 1
    return fit(negative, units, ideal - shift, rules)


@builtin("_native.divide_wholly")
def divide_wholly(a: Word, b: Word, gives_rest: bool, rules: Rules, /) -> Word:
    """`a // b` or `a % b`. The quotient is rounded towards zero."""
    if not _can_work(a, b, rules) or _is_zero(units_of(b)) or abs(exponent_of(a) - exponent_of(b)) > REACH:
        return NONE
    gap = exponent_of(a) - exponent_of(b)
    top, bottom = shifted(magnitude_of(a), gap), shifted(magnitude_of(b), -gap)
    whole = ints.floor_divide(top, bottom)
    rest = ints.subtract(top, ints.multiply(whole, bottom))
    if not (is_within_precision(whole, rules) and is_within_precision(rest, rules)):
        return NONE
    if gives_rest:
        return finish(is_signed(a), rest, min(exponent_of(a), exponent_of(b)), 0, rules)
    return finish(is_signed(a) != is_signed(b), whole, 0, 0, rules)


@builtin("_native.quantize_decimal")
def quantize(a: Word, pattern: Word, mode: int, rules: Rules, /) -> Word:
    return _rescaled(a, exponent_of(pattern), mode, rules) if _can_work(a, pattern, rules) else NONE


@builtin("_native.round_decimal")
def round_to(a: Word, places: Word, rules: Rules, /) -> Word:
    can_work = is_short(places) and _can_work(a, places, rules)
    return _rescaled(a, -as_short(places), rules.mode, rules) if can_work else NONE


def _rescaled(a: Word, exponent: int, mode: int, rules: Rules) -> Word:
    gap, signals = exponent - exponent_of(a), scratch(int, 1)
    if abs(gap) > REACH:
        return NONE
    kept, signals[0] = shifted(magnitude_of(a), -gap), 0
    if gap > 0 and not _is_zero(kept):
        kept = shorten_noting(is_signed(a), kept, power_of_ten(gap), mode, signals)
    return finish(is_signed(a), kept, exponent, signals[0], rules) if is_within_precision(kept, rules) else NONE


@builtin("_native.order_decimals")
@inline
def order(a: Word, b: Word, rules: Rules, /) -> Word:
    """-1, 0 or 1."""
    if not _can_work(a, b, rules):
        return NONE
    gap = exponent_of(a) - exponent_of(b)
    return NONE if abs(gap) > REACH else box_short(ints.order(shifted(units_of(a), gap), shifted(units_of(b), -gap)))


@builtin("_native.rules_with_spare_digits")
def with_spare_digits(rules: Rules, count: int, /) -> Rules:
    """These round to even, and stay clear of the top of the range."""
    precision, flags, traps = rules.precision + count, box(rules.flags), box(rules.traps)
    limit = power_of_ten(min(precision, REACH))
    return new_rules(precision, HALF_EVEN, rules.lowest, rules.highest - REACH, limit, False, flags, traps, rules.cls)


@builtin("_native.raise_decimal")
def whole_power(base: Word, exponent: Word, rules: Rules, /) -> Word:
    """As CPython's library does, this squares with a few spare digits."""
    if not (is_short(exponent) and _can_work(base, exponent, rules)) or rules.precision >= REACH // 2:
        return NONE
    times, is_inverted = abs(as_short(exponent)), as_short(exponent) < 0
    is_unit = -REACH < exponent_of(base) <= 0 and ints.equal(magnitude_of(base), power_of_ten(-exponent_of(base)))
    if not 0 < times < MOST_TIMES or _is_zero(units_of(base)) or is_unit or exponent_of(base) <= -REACH:
        return NONE
    working = with_spare_digits(rules, small_digits(times) + 2 + int(is_inverted))
    result = base = divide(box_short(1), base, working) if is_inverted else base
    for bit in reversed(range(63 - leading_zeros(times))):
        result = multiply(result, result, working)
        result = multiply(result, base, working) if times >> bit & 1 else result
    return multiply(result, box_short(1), rules)
