"""Ints beyond 63 bits: signs, sizes and storage, over the arithmetic in `limbs.py`.

Either operand may be small. The address from `limbs_of` keeps nothing alive, so each function allocates first.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    Exact,
    Ptr,
    cold,
    copysign,
    fabs,
    fill_bytes,
    inline,
    leading_zeros,
    lshr,
    mul_high,
    new,
    paced,
    scratch,
    udiv,
    ule,
    ult,
    unsigned_to_float,
    urem,
)
from pinfold.runtime import floats, ints, libm, limbs
from pinfold.runtime.comparing import order_of_ints
from pinfold.runtime.ints import SMALL_MAX, as_big, is_negative, is_small, small, untag
from pinfold.runtime.layouts import BigInt
from pinfold.runtime.limits import check_clock, stop
from pinfold.runtime.operators import AND, OR, XOR
from pinfold.values.stops import Stop

BRIEF_COMPARISON = 256


@inline
def length_of(value: Exact) -> int:
    """The number of limbs. Zero has one."""
    return 1 if is_small(value) else as_big(value).length


@inline
def limbs_of(value: Exact, spare: Ptr[int]) -> Ptr[int]:
    """The magnitude. That of a small int is put in `spare`."""
    if is_small(value):
        spare[0] = abs(untag(value))
        return spare
    return as_big(value).limbs


@inline
def limb_at(value: Exact, index: int) -> int:
    """A limb of the magnitude, or zero beyond its top."""
    if is_small(value):
        return 0 if index else abs(untag(value))
    return as_big(value).limbs[index] if index < as_big(value).length else 0


@inline
def bit_length(value: Exact) -> int:
    length = length_of(value)
    return 64 * length - leading_zeros(limb_at(value, length - 1))


@inline
def fits_machine_word(value: Exact) -> bool:
    return is_small(value) or length_of(value) == 1 and limb_at(value, 0) - int(is_negative(value)) >= 0


@inline
def finish(big: BigInt, length: int, negative: bool) -> Exact:
    """The canonical int for the first `length` limbs of a new object."""
    while length > 1 and big.limbs[length - 1] == 0:
        length -= 1
    if length == 1 and ule(big.limbs[0], SMALL_MAX + int(negative)):
        return small(-big.limbs[0] if negative else big.limbs[0])
    big.length, big.negative = length, negative
    return cast(Exact, big)


@inline
def from_pair(high: int, low: int, negative: bool) -> Exact:
    if high == 0 and ule(low, SMALL_MAX + int(negative)):
        return small(-low if negative else low)
    big = new(BigInt, 2)
    big.limbs[0], big.limbs[1] = low, high
    big.length, big.negative = 1 + int(high != 0), negative
    return cast(Exact, big)


@inline
def _order_of_magnitudes(left: Exact, right: Exact) -> int:
    if length_of(left) != length_of(right):
        return order_of_ints(length_of(left), length_of(right))
    spare = scratch(int, 2)
    return limbs.order(limbs_of(left, spare), limbs_of(right, spare + 1), length_of(left))


@cold
def order(left: Exact, right: Exact) -> int:
    """-1, 0 or 1. It costs no fuel, and does not allocate."""
    if is_negative(left) != is_negative(right):
        return -1 if is_negative(left) else 1
    if length_of(left) > BRIEF_COMPARISON:
        check_clock()
    magnitudes = _order_of_magnitudes(left, right)
    return -magnitudes if is_negative(left) else magnitudes


def _add_signed(left: Exact, right: Exact, right_negative: bool) -> Exact:
    if right == small(0):
        return left  # This must cost nothing, since typed code adds zero to the product in `a * b % m`.
    negative = is_negative(left)
    same_sign = negative == right_negative
    if _order_of_magnitudes(left, right) < 0:
        left, right, negative = right, left, right_negative
    length = length_of(left)
    if length == 1:
        larger, smaller = limb_at(left, 0), limb_at(right, 0)
        low = larger + smaller if same_sign else larger - smaller
        return from_pair(int(same_sign & ult(low, larger)), low, negative)
    result, spare = new(BigInt, length + 1), scratch(int, 1)
    if same_sign:
        carry = limbs.add(result.limbs, as_big(left).limbs, length, limbs_of(right, spare), length_of(right))
        result.limbs[length] = carry
        return finish(result, length + carry, negative)
    limbs.subtract(result.limbs, as_big(left).limbs, length, limbs_of(right, spare), length_of(right))
    return finish(result, length, negative)


@cold
def add(left: Exact, right: Exact) -> Exact:
    return _add_signed(left, right, is_negative(right))


@cold
def subtract(left: Exact, right: Exact) -> Exact:
    return _add_signed(left, right, not is_negative(right))


@cold
def multiply(left: Exact, right: Exact) -> Exact:
    negative = is_negative(left) != is_negative(right)
    length, right_length = length_of(left), length_of(right)
    if length + right_length == 2:
        first, second = limb_at(left, 0), limb_at(right, 0)
        return from_pair(mul_high(first, second), first * second, negative)
    if left == small(0) or right == small(1):
        return left
    if right == small(0) or left == small(1):
        return right
    work = result = new(BigInt, length + right_length)
    if min(length, right_length) >= limbs.KARATSUBA_LENGTH:
        work = new(BigInt, limbs.room_to_multiply(max(length, right_length)))
    spare = scratch(int, 2)
    limbs.multiply(result.limbs, limbs_of(left, spare), length, limbs_of(right, spare + 1), right_length, work.limbs)
    return finish(result, length + right_length, negative)


def wide_remainder(high: int, low: int, modulus: int) -> int:
    """The unsigned 128-bit `high:low` modulo `modulus`, for `high < modulus`."""
    shift = leading_zeros(modulus)
    return low - modulus * limbs.wide_quotient(limbs.joined(high, low, shift), low << shift, modulus << shift)


def residue(value: Exact, modulus: int) -> int:
    """The magnitude of an int, modulo an unsigned machine word."""
    match length_of(value):
        case 1:
            return urem(limb_at(value, 0), modulus)
        case 2:
            return wide_remainder(urem(limb_at(value, 1), modulus), limb_at(value, 0), modulus)
    return limbs.divide_by_limb(None, as_big(value).limbs, length_of(value), modulus)


def _divide(left: Exact, right: Exact, quotient: BigInt | None) -> Exact:
    """Divides the magnitudes, of which the left is not the shorter. Gives the remainder, with the left's sign."""
    length, right_length, negative = length_of(left), length_of(right), is_negative(left)
    if right_length == 1:
        divisor = limb_at(right, 0)
        if quotient is None:
            return from_pair(0, residue(left, divisor), negative)
        if length == 1:
            quotient.limbs[0] = udiv(limb_at(left, 0), divisor)
            return from_pair(0, urem(limb_at(left, 0), divisor), negative)
        return from_pair(0, limbs.divide_by_limb(quotient.limbs, as_big(left).limbs, length, divisor), negative)
    remainder, work = new(BigInt, right_length), new(BigInt, length + 1)
    shift = leading_zeros(limb_at(right, right_length - 1))
    limbs.shift_left(remainder.limbs, as_big(right).limbs, right_length, shift)
    work.limbs[length] = limbs.shift_left(work.limbs, as_big(left).limbs, length, shift)
    steps = length - right_length + 1
    limbs.divide(quotient.limbs if quotient else None, work.limbs, steps, remainder.limbs, right_length)
    limbs.shift_right(remainder.limbs, work.limbs, right_length, shift)
    return finish(remainder, right_length, negative)


@inline
def _inexact_short_quotient(left: Exact, right: Exact) -> int:
    """The quotient of the magnitudes, if their leading bits settle it and show that there is a remainder. Else -1."""
    dropped = bit_length(right) - 64
    if dropped <= 0 or bit_length(left) - bit_length(right) > 60:
        return -1
    low, divisor = bits_from(left, dropped), bits_from(right, dropped)
    estimate = limbs.wide_quotient(bits_from(left, dropped + 64), low, divisor)
    return estimate if ult(estimate, low - estimate * divisor) else -1


@cold
def floor_divide(left: Exact, right: Exact) -> Exact:
    negative = is_negative(left) != is_negative(right)
    length = length_of(left) - length_of(right) + 1
    if length <= 0:
        return small(-int(negative and left != small(0)))
    estimate = _inexact_short_quotient(left, right)
    if estimate >= 0:
        return small(~estimate if negative else estimate)
    quotient = new(BigInt, length)
    inexact = _divide(left, right, quotient) != small(0)
    truncated = finish(quotient, length, negative)
    return ints.subtract(truncated, small(1)) if negative & inexact else truncated


@cold
def modulo(left: Exact, right: Exact) -> Exact:
    remainder = left if length_of(left) < length_of(right) else _divide(left, right, None)
    if remainder != small(0) and is_negative(left) != is_negative(right):
        return ints.add(remainder, right)
    return remainder


@cold
def power(left: Exact, right: Exact) -> Exact:
    """For a positive exponent that is not small."""
    if bit_length(left) > 1:
        stop(Stop.MEMORY)
    return left if limb_at(right, 0) & 1 else ints.multiply(left, left)


@inline
def _shift_count(count: Exact) -> int:
    if is_negative(count):
        raise ValueError("negative shift count")
    return untag(count) if is_small(count) else SMALL_MAX


@cold
def shift_left(left: Exact, right: Exact) -> Exact:
    count, length = _shift_count(right), length_of(left)
    if left == small(0):
        return left
    if length == 1 and count < 64:
        return from_pair(limbs.joined(0, limb_at(left, 0), count), limb_at(left, 0) << count, is_negative(left))
    if bit_length(right) > 66:
        raise OverflowError("too many digits in integer")
    whole = count >> 6
    result = new(BigInt, whole + length + 1)
    limbs.charge_pass(whole)
    fill_bytes(result.limbs, 0, 8 * whole)
    top = limbs.shift_left(result.limbs + whole, limbs_of(left, scratch(int, 1)), length, count & 63)
    result.limbs[whole + length] = top
    return finish(result, whole + length + 1, is_negative(left))


@inline
def bits_from(value: Exact, start: int) -> int:
    """64 bits of the magnitude."""
    return lshr(limb_at(value, start >> 6), start & 63) | limb_at(value, (start >> 6) + 1) << 1 << 63 - (start & 63)


@cold
def shift_right(left: Exact, right: Exact) -> Exact:
    count, negative = _shift_count(right), is_negative(left)
    length = length_of(left) - (count >> 6)
    if length <= 0:
        return small(-int(negative))
    rounds_down = negative and limbs.any_set(limbs_of(left, scratch(int, 1)), count)
    if length <= 2:
        shifted = from_pair(bits_from(left, count + 64), bits_from(left, count), negative)
    else:
        result = new(BigInt, length)
        limbs.shift_right(result.limbs, as_big(left).limbs + (count >> 6), length, count & 63)
        shifted = finish(result, length, negative)
    return ints.subtract(shifted, small(1)) if rounds_down else shifted


@inline
def _apply(operator: int, left: int, right: int) -> int:
    return left & right if operator == AND else left | right if operator == OR else left ^ right


@inline
def _bitwise(operator: int, left: Exact, right: Exact) -> Exact:
    """Works in two's complement, where a negative int is its magnitude less one, inverted."""
    left_sign, right_sign = -int(is_negative(left)), -int(is_negative(right))
    sign = _apply(operator, left_sign, right_sign)
    length = max(length_of(left), length_of(right))
    if operator == AND:
        length = min(length if left_sign else length_of(left), length if right_sign else length_of(right))
    if length == 1 and sign == 0:
        return from_pair(0, _apply(operator, ints.low_bits(left), ints.low_bits(right)), False)
    result = new(BigInt, length + 1)
    limbs.charge_pass(length)
    left_borrow, right_borrow, carry = -left_sign, -right_sign, -sign
    for index in paced(range(length)):
        first, second = limb_at(left, index), limb_at(right, index)
        limb = (_apply(operator, first - left_borrow ^ left_sign, second - right_borrow ^ right_sign) ^ sign) + carry
        result.limbs[index] = limb
        left_borrow &= int(first == 0)
        right_borrow &= int(second == 0)
        carry &= int(limb == 0)
    result.limbs[length] = carry
    return finish(result, length + carry, sign != 0)


@cold
def bit_and(left: Exact, right: Exact) -> Exact:
    return _bitwise(AND, left, right)


@cold
def bit_or(left: Exact, right: Exact) -> Exact:
    return _bitwise(OR, left, right)


@cold
def bit_xor(left: Exact, right: Exact) -> Exact:
    return _bitwise(XOR, left, right)


def leading_part(value: Exact) -> float:
    """The magnitude of a big int over `2 ** bit_length`, correctly rounded."""
    dropped = max(bit_length(value) - 64, 0)
    top = bits_from(value, dropped) | int(limbs.any_set(as_big(value).limbs, dropped))
    return unsigned_to_float(top) * floats.power_of_two(dropped - bit_length(value))


@cold
def to_float(value: Exact) -> float:
    size = bit_length(value)
    magnitude = 2.0 * leading_part(value) * floats.power_of_two(size - 1) if size <= 1024 else floats.INFINITY
    if magnitude == floats.INFINITY:
        raise OverflowError("int too large to convert to float")
    return -magnitude if is_negative(value) else magnitude


def from_float(value: float) -> Exact:
    """For a finite value of at least 2^53 in magnitude, which is therefore whole."""
    mantissa = floats.mantissa_of(value)
    return ints.shift_left(small(-mantissa if value < 0.0 else mantissa), small(floats.exponent_of(value)))


def order_with_float(left: Exact, right: float) -> int:
    """For a big int and a finite float."""
    sign = -1 if is_negative(left) else 1
    if is_negative(left) != (right < 0.0):
        return sign
    exponent, mantissa = floats.exponent_of(right), floats.mantissa_of(right)
    if bit_length(left) != exponent + 53:
        return sign * order_of_ints(bit_length(left), exponent + 53)
    if bits_from(left, exponent) != mantissa:
        return sign * order_of_ints(bits_from(left, exponent), mantissa)
    return sign * int(limbs.any_set(as_big(left).limbs, exponent))


@cold
def true_divide(left: Exact, right: Exact) -> float:
    sign = -1.0 if is_negative(left) != is_negative(right) else 1.0
    exponent = bit_length(left) - bit_length(right) - 60
    if left == small(0) or exponent < -1136:
        return copysign(0.0, sign)
    result = sign * floats.INFINITY if exponent > 1024 else sign * _rounded_quotient(left, right, exponent)
    if fabs(result) == floats.INFINITY:
        raise OverflowError("integer division result too large for a float")
    return result


def _rounded_quotient(left: Exact, right: Exact, exponent: int) -> float:
    """The quotient of the magnitudes, which is 60 or 61 bits times `2 ** exponent`."""
    if exponent < 0:
        left = ints.shift_left(left, small(-exponent))
    else:
        right = ints.shift_left(right, small(exponent))
    quotient = new(BigInt, 2)
    inexact = _divide(left, right, quotient) != small(0)
    digits = quotient.limbs[0] | int(inexact)
    dropped = max(64 - leading_zeros(digits) - 53, -1074 - exponent)
    kept = digits + (1 << dropped - 1) - 1 + (digits >> dropped & 1) >> dropped
    return libm.ldexp(float(kept), exponent + dropped)
