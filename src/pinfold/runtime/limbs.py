"""Arithmetic on magnitudes: arrays of unsigned 64-bit limbs, least significant first.

Nothing here allocates, so the addresses stay good throughout. Each pass over an array is charged, and a
pass over fewer than 16 limbs is free: typed code keeps such ints in registers, and must use the same fuel.
"""

from pinfold.dialect.vocabulary import (
    Ptr,
    add_four,
    fill_bytes,
    inline,
    leading_zeros,
    lshr,
    mul_high,
    paced,
    scale_four,
    subtract_four,
    udiv,
    ule,
    ult,
    unlikely,
)
from pinfold.runtime.limits import charge

KARATSUBA_LENGTH = 32
LOW_HALF = 0xFFFF_FFFF


@inline
def charge_pass(length: int) -> None:
    charge(length >> 4)


@inline
def order(left: Ptr[int], right: Ptr[int], length: int) -> int:
    for index in reversed(range(length)):
        if left[index] != right[index]:
            return -1 if ult(left[index], right[index]) else 1
    return 0


def any_set(source: Ptr[int], bit_count: int) -> bool:
    """Whether any of the lowest bits is set. The array must have more bits than that."""
    charge_pass(bit_count >> 6)
    for index in range(bit_count >> 6):
        if source[index]:
            return True
    return source[bit_count >> 6] & (1 << (bit_count & 63)) - 1 != 0


def add(target: Ptr[int], left: Ptr[int], length: int, right: Ptr[int], right_length: int) -> int:
    """For `length >= right_length`. Gives the carry."""
    charge_pass(length)
    carry = 0
    for index in range(0, right_length & -4, 4):
        carry = add_four(target + index, left + index, right + index, carry) & 1
    for index in range(right_length & -4, right_length):
        partial = left[index] + right[index]
        total = partial + carry
        carry = int(ult(partial, right[index]) | ult(total, partial))
        target[index] = total
    for index in range(right_length, length):
        total = left[index] + carry
        carry = int(ult(total, carry))
        target[index] = total
    return carry


def subtract(target: Ptr[int], left: Ptr[int], length: int, right: Ptr[int], right_length: int) -> None:
    """For a left side that is not the smaller."""
    charge_pass(length)
    borrow = 0
    for index in range(0, right_length & -4, 4):
        borrow = subtract_four(target + index, left + index, right + index, borrow) & 1
    for index in range(right_length & -4, right_length):
        partial = left[index] - right[index]
        borrowed = ult(left[index], right[index]) | ult(partial, borrow)
        target[index] = partial - borrow
        borrow = int(borrowed)
    for index in range(right_length, length):
        limb = left[index]
        target[index] = limb - borrow
        borrow = int(ult(limb, borrow))


@inline
def joined(high: int, low: int, count: int) -> int:
    """The top limb of `high:low << count`, for a count below 64."""
    return high << count | lshr(lshr(low, 1), 63 - count)


def shift_left(target: Ptr[int], source: Ptr[int], length: int, count: int) -> int:
    """By fewer than 64 bits. Gives those that leave the top."""
    charge_pass(length)
    lower = 0
    for index in range(length):
        limb = source[index]
        target[index] = joined(limb, lower, count)
        lower = limb
    return joined(0, lower, count)


def shift_right(target: Ptr[int], source: Ptr[int], length: int, count: int) -> None:
    """By fewer than 64 bits."""
    charge_pass(length)
    higher = 0
    for index in reversed(range(length)):
        limb = source[index]
        target[index] = lshr(limb, count) | higher << 1 << 63 - count
        higher = limb


def scale(target: Ptr[int], source: Ptr[int], length: int, factor: int, carry: int) -> int:
    """Writes `source * factor + carry`, and gives the limb that does not fit."""
    charge_pass(length)
    for index in range(0, length & -4, 4):
        carry = scale_four(target + index, source + index, factor, carry)
    for index in range(length & -4, length):
        low = source[index] * factor + carry
        carry = mul_high(source[index], factor) + int(ult(low, carry))
        target[index] = low
    return carry


@inline
def _add_product(target: Ptr[int], source: Ptr[int], length: int, factor: int) -> int:
    charge_pass(length)
    carry = 0
    for index in range(length):
        low = source[index] * factor + target[index]
        high = mul_high(source[index], factor) + int(ult(low, target[index]))
        low += carry
        carry = high + int(ult(low, carry))
        target[index] = low
    return carry


@inline
def subtract_product(target: Ptr[int], source: Ptr[int], length: int, factor: int) -> int:
    charge_pass(length)
    borrow = 0
    for index in range(length):
        low = source[index] * factor
        high = mul_high(source[index], factor) + int(ult(target[index], low))
        low = target[index] - low
        target[index] = low - borrow
        borrow = high + int(ult(low, borrow))
    return borrow


@inline
def room_to_multiply(length: int) -> int:
    """The spare limbs for a product whose longer side has this length: at each level, twice it and a few."""
    return 4 * length + 12 * (64 - leading_zeros(length))


def multiply(
    target: Ptr[int], left: Ptr[int], length: int, right: Ptr[int], right_length: int, spare: Ptr[int]
) -> None:
    """`spare` is needed only if both sides reach `KARATSUBA_LENGTH`."""
    if length < right_length:
        left, length, right, right_length = right, right_length, left, length
    if right_length >= KARATSUBA_LENGTH:
        _multiply_halves(target, left, length, right, right_length, spare)
        return
    target[length] = scale(target, left, length, right[0], 0)
    for row in range(1, right_length):
        target[length + row] = _add_product(target + row, left, length, right[row])


def _multiply_halves(
    target: Ptr[int], left: Ptr[int], length: int, right: Ptr[int], right_length: int, spare: Ptr[int]
) -> None:
    """Karatsuba's method. A right side too short to split multiplies each half of the left instead."""
    half = length + 1 >> 1
    upper = length + right_length - half
    if right_length <= half:
        multiply(target, left, half, right, right_length, spare)
        fill_bytes(target + half + right_length, 0, 8 * (length - half))
        multiply(spare, left + half, length - half, right, right_length, spare + upper)
        add(target + half, target + half, upper, spare, upper)
        return
    multiply(target, left, half, right, half, spare)
    multiply(target + 2 * half, left + half, length - half, right + half, right_length - half, spare)
    left_sum, right_sum, middle, size = spare, spare + half + 1, spare + 2 * half + 2, 2 * half + 2
    left_sum[half] = add(left_sum, left, half, left + half, length - half)
    right_sum[half] = add(right_sum, right, half, right + half, right_length - half)
    multiply(middle, left_sum, half + 1, right_sum, half + 1, middle + size)
    subtract(middle, middle, size, target, 2 * half)
    subtract(middle, middle, size, target + 2 * half, upper - half)
    add(target + half, target + half, upper, middle, min(size, upper))


@inline
def _half_quotient(high: int, half: int, divisor: int) -> int:
    """`(high * 2^32 + half) // divisor`. An estimate from the divisor's top half is at most two too large."""
    top = lshr(divisor, 32)
    estimate = udiv(high, top)
    wanted = estimate * (divisor & LOW_HALF)
    available = high - estimate * top << 32 | half
    short = ult(available, wanted)
    return estimate - int(short) - int(short & ult(divisor, wanted - available))


@inline
def wide_quotient(high: int, low: int, divisor: int) -> int:
    """`high:low // divisor`, for a divisor that is above `high` and has its top bit set."""
    upper = _half_quotient(high, lshr(low, 32), divisor)
    rest = (high << 32 | lshr(low, 32)) - upper * divisor
    return upper << 32 | _half_quotient(rest, low & LOW_HALF, divisor)


def reciprocal(divisor: int) -> int:
    return wide_quotient(~divisor, -1, divisor)


@inline
def quick_quotient(high: int, low: int, divisor: int, inverse: int) -> int:
    """`wide_quotient` by multiplying with the divisor's `reciprocal`, after Möller and Granlund."""
    fraction = inverse * high + low
    quotient = mul_high(inverse, high) + high + int(ult(fraction, low)) + 1
    quotient -= int(ult(fraction, low - quotient * divisor))
    if unlikely(ule(divisor, low - quotient * divisor)):
        return quotient + 1
    return quotient


def divide_by_limb(quotient: Ptr[int] | None, source: Ptr[int], length: int, divisor: int) -> int:
    """Gives the remainder. The quotient may replace the source."""
    charge_pass(length)
    shift = leading_zeros(divisor)
    divisor <<= shift
    inverse = reciprocal(divisor)
    remainder = joined(0, source[length - 1], shift)
    for index in paced(reversed(range(length))):
        low = joined(source[index], source[index - 1] if index else 0, shift)
        digit = quick_quotient(remainder, low, divisor, inverse)
        remainder = low - digit * divisor
        if quotient:
            quotient[index] = digit
    return lshr(remainder, shift)


def divide(quotient: Ptr[int] | None, dividend: Ptr[int], steps: int, divisor: Ptr[int], length: int) -> None:
    """Knuth's long division, which leaves the remainder in the dividend's place.

    The divisor has at least two limbs and its top bit set. The dividend has `steps` more, and a smaller top limb.
    """
    top, second = divisor[length - 1], divisor[length - 2]
    inverse = reciprocal(top)
    for step in reversed(range(steps)):
        window = dividend + step
        digit = -1
        if window[length] != top:
            digit = quick_quotient(window[length], window[length - 1], top, inverse)
            digit -= int(ult(window[length - 1] - digit * top, mul_high(digit, second)))
        excess = window[length] - subtract_product(window, divisor, length, digit)
        while excess:
            digit -= 1
            excess += add(window, window, length, divisor, length)
        if quotient:
            quotient[step] = digit
