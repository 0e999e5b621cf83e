"""The arithmetic of bounded code. `largest` is the greatest int of the target's word."""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    cold,
    count_ones,
    fabs,
    inline,
    leading_zeros,
    likely,
    lshr,
    mul_high,
    mul_overflows,
    roundeven,
    scratch,
    sqrt,
    udiv,
    ule,
    ult,
    unlikely,
    urem,
)
from pinfold.runtime import float_text, floats, ints, math_vectors
from pinfold.runtime.layouts import Str
from pinfold.runtime.summing import is_machine_int
from pinfold.runtime.variables import raise_undefined
from pinfold.runtime.words import as_float, class_of, is_int
from pinfold.values.word import FALSE, TRUE, UNIT, Word, is_number

SMALLEST = -1 << 63
TWO_TO_THE_63 = 9223372036854775808.0


@cold
def raise_overflow(largest: int) -> NoReturn:
    """Each message is a constant, so that arithmetic never allocates."""
    match count_ones(largest) + 1:
        case 8:
            raise OverflowError("the result does not fit a word of 8 bits")
        case 16:
            raise OverflowError("the result does not fit a word of 16 bits")
        case 32:
            raise OverflowError("the result does not fit a word of 32 bits")
    raise OverflowError("the result does not fit a word of 64 bits")


@inline
def fit(value: int, largest: int) -> int:
    if unlikely(value > largest or value < ~largest):
        raise_overflow(largest)
    return value


@inline
def check_overflow(has_overflowed: bool) -> None:
    if unlikely(has_overflowed):
        raise_overflow(~SMALLEST)


@inline
def _check_divisor(divisor: int) -> None:
    if unlikely(divisor == 0):
        raise ZeroDivisionError("division by zero")


@inline
def floor_divide(left: int, right: int, largest: int) -> int:
    _check_divisor(right)
    if unlikely(right == -1 and left == ~largest):
        raise_overflow(largest)
    return left // right


@inline
def modulo(left: int, right: int) -> int:
    _check_divisor(right)
    return 0 if unlikely(right == -1) else left % right


@inline
def _check_count(count: int) -> None:
    if unlikely(count < 0):
        raise ValueError("negative shift count")


@inline
def shift_left(value: int, count: int, largest: int) -> int:
    _check_count(count)
    shifted = value << min(count, 63)
    if unlikely(shifted >> min(count, 63) != value or (count > 63 and value != 0)):
        raise_overflow(largest)
    return fit(shifted, largest)


@inline
def shift_byte_left(value: int, count: int) -> int:
    _check_count(count)
    return value << min(count, 8)


@inline
def shift_right(value: int, count: int) -> int:
    _check_count(count)
    return value >> min(count, 63)


def power(base: int, exponent: int, largest: int) -> int:
    if exponent < 0:
        raise ValueError("in bounded code, an int's exponent cannot be negative; make the base a float")
    if -1 <= base <= 1:
        exponent = min(exponent, 2 + (exponent & 1))
    result = 1
    for _ in range(exponent):  # It overflows within 64 passes.
        if mul_overflows(result, base):
            raise_overflow(largest)
        result *= base
    return fit(result, largest)


@inline
def true_divide(left: int, right: int) -> float:
    _check_divisor(right)
    if likely(ule(abs(left), ints.EXACT_IN_FLOAT) and ule(abs(right), ints.EXACT_IN_FLOAT)):
        return float(left) / float(right)
    quotient = _rounded_quotient(abs(left), abs(right))
    return -quotient if left ^ right < 0 else quotient


def _rounded_quotient(dividend: int, divisor: int) -> float:
    """Of two unsigned ints. The quotient gets 62 bits and a sticky one, so that converting it rounds only once."""
    if dividend == 0:
        return 0.0
    shift = 62 + leading_zeros(dividend) - leading_zeros(divisor)
    if shift < 0:
        divisor <<= -shift
    quotient, rest = udiv(dividend, divisor), urem(dividend, divisor)
    for _ in range(shift):
        carries = int(ule(divisor, 2 * rest))
        quotient, rest = 2 * quotient + carries, 2 * rest - carries * divisor
    return float(quotient | int(rest != 0)) * floats.power_of_two(-shift)


@inline
def order_with_float(left: int, right: float) -> float:
    """A float that compares with zero as `left` does with `right`, exactly."""
    difference = float(left) - right
    if likely(difference != 0.0):
        return difference
    return -1.0 if right >= TWO_TO_THE_63 else float(left - int(right))


@inline
def whole(value: float, largest: int) -> int:
    """Rounds towards zero."""
    if unlikely(not (-TWO_TO_THE_63 <= value < TWO_TO_THE_63)):
        _refuse_float(value, largest)
    return fit(int(value), largest)


@cold
def _refuse_float(value: float, largest: int) -> NoReturn:
    if value != value:
        raise ValueError("cannot convert float NaN to integer")
    if not floats.is_finite(value):
        raise OverflowError("cannot convert float infinity to integer")
    raise_overflow(largest)


@inline
def lost_in_sum(left: float, right: float, total: float) -> float:
    """What was lost when `left + right` was rounded to `total`."""
    return (left - total) + right if fabs(left) >= fabs(right) else (right - total) + left


@inline
def corrected_sum(total: float, error: float) -> float:
    return total + error if error != 0.0 and floats.is_finite(error) else total


def to_decimals(value: float, decimals: int) -> float:
    """`round`, for up to 15 decimals. A float with too many digits to scale has none that far after its point."""
    digits = float_text.scaled(value, decimals)
    if digits < 0:
        return value
    rounded = true_divide(digits, float_text.power_of_five(decimals) << decimals)
    return -rounded if floats.is_signed(value) else rounded


def greatest_divisor(left: int, right: int, largest: int) -> int:
    left, right = abs(left), abs(right)
    while right:
        left, right = right, urem(left, right)
    if ult(largest, left):
        raise_overflow(largest)
    return left


def integer_root(value: int) -> int:
    if value < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    root = int(sqrt(float(value)))
    return root - int(ult(value, root * root))


def hypot(x: float, y: float, z: float) -> float:
    few = scratch(float, 3)
    few[0], few[1], few[2] = x, y, z
    return math_vectors.long_norm(few, 2 if z == 0.0 else 3)


@inline
def position(index: int, length: int, message: Str) -> int:
    """An index, which may count from the end."""
    if unlikely(not ult(index, length)):
        index += length
        if not ult(index, length):
            raise IndexError(f"{message}")
    return index


@inline
def slice_end(index: int, length: int) -> int:
    return max(index + length, 0) if index < 0 else min(index, length)


@inline
def trip_count(start: int, stop: int, step: int) -> int:
    """The length of a range whose step is not zero. It is unsigned."""
    if step > 0:
        return udiv(stop - start - 1, step) + 1 if start < stop else 0
    return udiv(start - stop - 1, -step) + 1 if start > stop else 0


@inline
def saturate(value: int, largest: int) -> int:
    return max(min(value, largest), ~largest)


@inline
def _saturate_pair(high: int, low: int, largest: int) -> int:
    return saturate(low, largest) if high == low >> 63 else largest ^ high >> 63


@inline
def fixed_sum(left: int, left_shift: int, right: int, right_shift: int, is_difference: bool, largest: int) -> int:
    """Each operand is shifted left first, in 128 bits."""
    left_high, left_low = left >> 1 >> 63 - left_shift, left << left_shift
    right_high, right_low = right >> 1 >> 63 - right_shift, right << right_shift
    if is_difference:
        return _saturate_pair(left_high - right_high - int(ult(left_low, right_low)), left_low - right_low, largest)
    low = left_low + right_low
    return _saturate_pair(left_high + right_high + int(ult(low, left_low)), low, largest)


@inline
def fixed_product(left: int, right: int, shift: int, largest: int) -> int:
    if largest >> 31 == 0:
        return saturate(left * right >> shift, largest)
    high = mul_high(left, right) - (left >> 63 & right) - (right >> 63 & left)
    return _saturate_pair(high >> shift, high << 1 << 63 - shift | lshr(left * right, shift), largest)


def fixed_quotient(left: int, shift: int, right: int, largest: int) -> int:
    """`(left << shift) / right`, rounded towards zero."""
    _check_divisor(right)
    sign, divisor = (left ^ right) >> 63, abs(right)
    early = min(shift, leading_zeros(abs(left) | 1))
    quotient, rest = udiv(abs(left) << early, divisor), urem(abs(left) << early, divisor)
    for _ in range(shift - early):
        if quotient < 0:
            break
        carries = int(ule(divisor, 2 * rest))
        quotient, rest = 2 * quotient + carries, 2 * rest - carries * divisor
    return largest ^ sign if ult(largest, quotient) else (quotient ^ sign) - sign


@inline
def fixed_from_float(value: float, shift: int, largest: int) -> int:
    raw = roundeven(value * floats.power_of_two(shift))
    if likely(fabs(raw) < TWO_TO_THE_63):
        return saturate(int(raw), largest)
    if raw != raw:
        _refuse_float(raw, largest)
    return largest if raw > 0.0 else ~largest


@cold
def _refuse_tuning(word: Word, name: Str) -> NoReturn:
    if word == UNIT:
        raise_undefined(name)
    raise TypeError(f"the global {name} holds a {class_of(word).error_name}, which its annotation does not allow")


@inline
def tuned_float(word: Word, name: Str) -> float:
    return as_float(word) if likely(is_number(word)) else float(tuned_int(word, name, ~SMALLEST))


def tuned_int(word: Word, name: Str, largest: int) -> int:
    if not is_int(word):
        _refuse_tuning(word, name)
    if not is_machine_int(word) or ints.low_bits_of_word(word) != saturate(ints.low_bits_of_word(word), largest):
        raise OverflowError(f"the global {name} does not fit a word of {count_ones(largest) + 1} bits")
    return ints.low_bits_of_word(word)


@inline
def tuned_bool(word: Word, name: Str) -> bool:
    if unlikely(word != TRUE and word != FALSE):
        _refuse_tuning(word, name)
    return word == TRUE
