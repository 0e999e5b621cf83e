"""Powers of ten, and rounding a decimal's units."""

from pinfold.dialect.vocabulary import Exact, Ptr, builtin, inline, leading_zeros, likely, literal, scratch, udiv, unbox
from pinfold.runtime import bigint, ints
from pinfold.runtime.comparing import order_of_ints
from pinfold.runtime.decimal_layouts import Rules, new_decimal
from pinfold.runtime.ints import small
from pinfold.runtime.layouts import Tuple
from pinfold.runtime.words import as_short, box_short, is_short
from pinfold.values.decimals import POWERS_OF_TEN
from pinfold.values.word import NONE, Word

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


@inline
def small_power(zeros: int) -> int:
    """For up to `SMALL_DIGITS` zeros."""
    return ints.low_bits_of_word(unbox(literal(POWERS_OF_TEN), Tuple).items[zeros])


def power_of_ten(zeros: int) -> Exact:
    """One, for a count that is not positive."""
    powers = unbox(literal(POWERS_OF_TEN), Tuple)
    if zeros >= powers.length:
        return ints.multiply(power_of_ten(zeros >> 1), power_of_ten(zeros + 1 >> 1))
    return ints.from_word(powers.items[max(zeros, 0)])


@inline
def shifted(value: Exact, zeros: int) -> Exact:
    return ints.multiply(value, power_of_ten(zeros)) if zeros > 0 else value


@inline
def small_digits(magnitude: int) -> int:
    """For a positive number below 10 ** 18."""
    fewest = (64 - leading_zeros(magnitude)) * 1233 >> 12
    return fewest + int(magnitude >= small_power(fewest))


@builtin("_native.count_digits")
def count_digits(magnitude: Exact, /) -> int:
    fewest = int(float(bigint.bit_length(magnitude)) * 0.3010299956639812)
    power = power_of_ten(fewest) if fewest < REACH else ints.power(small(10), small(fewest))
    return max(fewest + int(ints.order(magnitude, power) >= 0), 1)


@inline
def rounds_away(negative: bool, against_half: int, kept: int, mode: int) -> bool:
    """For an inexact result. `against_half` is -1, 0 or 1, and only the last bit of `kept` matters."""
    if mode == HALF_EVEN:
        return against_half + (kept & 1) > 0
    if mode == HALF_UP or mode == HALF_DOWN:
        return against_half + int(mode == HALF_UP) > 0
    return negative == (mode == FLOOR) if mode == CEILING or mode == FLOOR else mode == UP


def shorten_noting(negative: bool, magnitude: Exact, unit: Exact, mode: int, signals: Ptr[int]) -> Exact:
    """The magnitude in a larger unit, rounded."""
    if likely(ints.both_small(magnitude, unit)):
        kept = small(udiv(ints.untag(magnitude), ints.untag(unit)))
    else:
        kept = ints.floor_divide(magnitude, unit)
    if likely(ints.is_small(unit)):
        rest = ints.low_bits(magnitude) - ints.low_bits(kept) * ints.untag(unit)
        is_exact, against_half = rest == 0, order_of_ints(2 * rest, ints.untag(unit))
    else:
        lost = ints.subtract(magnitude, ints.multiply(kept, unit))
        is_exact, against_half = lost == small(0), ints.order(ints.add(lost, lost), unit)
    signals[0] = ROUNDED if is_exact else ROUNDED | INEXACT
    if is_exact:
        return kept
    if mode > HALF_DOWN:
        return ints.add(kept, small(int(ints.modulo(kept, small(5)) == small(0))))
    return ints.add(kept, small(int(rounds_away(negative, against_half, ints.low_bits(kept), mode))))


@builtin("_native.shorten")
def shorten(negative: bool, magnitude: Exact, zeros: int, mode: int, /) -> Exact:
    """The magnitude without its last digits. Beyond one more than it has, their number makes no difference."""
    zeros = min(zeros, (bigint.bit_length(magnitude) >> 1) + 2)
    unit = power_of_ten(zeros) if zeros < REACH else ints.power(small(10), small(zeros))
    return shorten_noting(negative, magnitude, unit, mode, scratch(int, 1))


@inline
def finish(negative: bool, magnitude: Exact, exponent: int, signals: int, rules: Rules) -> Word:
    """None if the exponent is extreme, or a signal is trapped."""
    if not rules.lowest <= exponent <= rules.highest:
        return NONE
    if signals:
        flags, traps = rules.flags.fields, rules.traps.fields
        if not (is_short(flags[0]) and is_short(traps[0])) or signals & as_short(traps[0]):
            return NONE
        flags[0] = box_short(as_short(flags[0]) | signals)
    return new_decimal(rules.cls, negative, magnitude, exponent)


@inline
def is_within_precision(magnitude: Exact, rules: Rules) -> bool:
    if likely(ints.is_small(magnitude)):
        return ints.untag(magnitude) < rules.small_limit
    return bigint.order(magnitude, rules.limit) < 0


@inline
def fit(negative: bool, magnitude: Exact, exponent: int, rules: Rules) -> Word:
    """An exact result, rounded to the precision."""
    if likely(is_within_precision(magnitude, rules)):
        return finish(negative, magnitude, exponent, 0, rules)
    return _cut_to_precision(negative, magnitude, exponent, rules)


def _cut_to_precision(negative: bool, magnitude: Exact, exponent: int, rules: Rules) -> Word:
    excess, signals = count_digits(magnitude) - rules.precision, scratch(int, 1)
    if not 0 < excess < 2 * REACH or rules.precision > REACH or exponent + excess < rules.lowest:
        return NONE
    kept = shorten_noting(negative, magnitude, power_of_ten(excess), rules.mode, signals)
    if not is_within_precision(kept, rules):
        kept, excess = ints.floor_divide(kept, small(10)), excess + 1
    return finish(negative, kept, exponent + excess, signals[0], rules)
