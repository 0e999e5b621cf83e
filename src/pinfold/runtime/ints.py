"""Exact ints: the paths for those that fit 63 bits, which leave the rest to `bigint.py`.

An `Exact` is a `BigInt` only if it does not fit 63 bits. In a word, so is any int that does not fit 48.
"""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    Exact,
    add_overflows,
    bits,
    box,
    cold,
    inline,
    likely,
    mul_high,
    mul_overflows,
    new,
    sub_overflows,
    udiv,
    ule,
    ult,
    unbox,
    unlikely,
    urem,
)
from pinfold.runtime import bigint
from pinfold.runtime.comparing import holds_for_ints, order_of_ints
from pinfold.runtime.layouts import BigInt
from pinfold.runtime.words import as_short, box_short, is_object
from pinfold.values.word import I48_MAX, I48_MIN, Word

SMALL_MIN = -(1 << 62)
SMALL_MAX = (1 << 62) - 1
EXACT_IN_FLOAT = 1 << 53


@inline
def small(value: int) -> Exact:
    """An int that is known to fit 63 bits."""
    return Exact(value << 1 | 1)


@inline
def is_small(value: Exact) -> bool:
    return bits(value) & 1 == 1


@inline
def both_small(left: Exact, right: Exact) -> bool:
    return bits(left) & bits(right) & 1 == 1


@inline
def untag(value: Exact) -> int:
    return bits(value) >> 1


@inline
def as_big(value: Exact) -> BigInt:
    return cast(BigInt, value)


@inline
def is_narrow(value: Exact) -> bool:
    """Whether the magnitude fits 64 bits."""
    return is_small(value) or as_big(value).length == 1


@cold
def _one_limb(magnitude: int, negative: bool) -> BigInt:
    big = new(BigInt, 1)
    big.negative, big.length = negative, 1
    big.limbs[0] = magnitude
    return big


@inline
def from_int(value: int) -> Exact:
    if likely(not add_overflows(value, value)):
        return small(value)
    return cast(Exact, _one_limb(abs(value), value < 0))


@inline
def from_unsigned(value: int) -> Exact:
    return small(value) if ule(value, SMALL_MAX) else cast(Exact, _one_limb(value, False))


@inline
def low_bits(value: Exact) -> int:
    """The value modulo 2^64."""
    return untag(value) if likely(is_small(value)) else _low_bits_of_big(as_big(value))


@inline
def _low_bits_of_big(big: BigInt) -> int:
    return -big.limbs[0] if big.negative else big.limbs[0]


@inline
def box_int(value: int) -> Word:
    if likely(ule(value - I48_MIN, I48_MAX - I48_MIN)):
        return box_short(value)
    return box(_one_limb(abs(value), value < 0))


@inline
def box_unsigned(value: int) -> Word:
    return box_short(value) if ule(value, I48_MAX) else box(_one_limb(value, False))


@inline
def box_exact(value: Exact) -> Word:
    if likely(is_small(value) & ule(untag(value) - I48_MIN, I48_MAX - I48_MIN)):
        return box_short(untag(value))
    return _box_wide(value)


@cold
def _box_wide(value: Exact) -> Word:
    return box_int(untag(value)) if is_small(value) else box(as_big(value))


@inline
def from_word(word: Word) -> Exact:
    """The value of a word that is an int or a bool."""
    return _from_big(unbox(word, BigInt)) if unlikely(is_object(word)) else small(as_short(word))


@cold
def _from_big(big: BigInt) -> Exact:
    if big.length == 1 and ule(big.limbs[0], SMALL_MAX + int(big.negative)):
        return small(_low_bits_of_big(big))
    return cast(Exact, big)


@inline
def low_bits_of_word(word: Word) -> int:
    return _low_bits_of_big(unbox(word, BigInt)) if unlikely(is_object(word)) else as_short(word)


@inline
def is_negative(value: Exact) -> bool:
    return bits(value) < 0 if likely(is_small(value)) else as_big(value).negative


@inline
def order(left: Exact, right: Exact) -> int:
    return order_of_ints(bits(left), bits(right)) if likely(both_small(left, right)) else bigint.order(left, right)


@inline
def compare(comparison: int, left: Exact, right: Exact) -> bool:
    if likely(both_small(left, right)):
        return holds_for_ints(comparison, bits(left), bits(right))
    return holds_for_ints(comparison, bigint.order(left, right), 0)


@inline
def extreme(greatest: bool, left: Exact, right: Exact) -> Exact:
    """`max` or `min`, with no branch for the processor to guess."""
    if likely(both_small(left, right)):
        return Exact(max(bits(left), bits(right)) if greatest else min(bits(left), bits(right)))
    return left if (bigint.order(left, right) > 0) == greatest else right


@inline
def equal(left: Exact, right: Exact) -> bool:
    if likely(is_small(left) or is_small(right)):
        return left == right
    return bigint.order(left, right) == 0


@inline
def add(left: Exact, right: Exact) -> Exact:
    if likely(both_small(left, right) and not add_overflows(bits(left), bits(right) - 1)):
        return Exact(bits(left) + (bits(right) - 1))
    return bigint.add(left, right)


@inline
def subtract(left: Exact, right: Exact) -> Exact:
    if likely(both_small(left, right) and not sub_overflows(bits(left), bits(right) - 1)):
        return Exact(bits(left) - (bits(right) - 1))
    return bigint.subtract(left, right)


@inline
def multiply(left: Exact, right: Exact) -> Exact:
    if likely(both_small(left, right) and not mul_overflows(bits(left) - 1, untag(right))):
        return Exact((bits(left) - 1) * untag(right) | 1)
    return bigint.multiply(left, right)


@inline
def negate(value: Exact) -> Exact:
    return subtract(small(0), value)


@inline
def invert(value: Exact) -> Exact:
    return subtract(small(-1), value)


@inline
def _are_naturals(left: Exact, right: Exact) -> bool:
    """Whether both are small, the left not negative and the right positive."""
    return (bits(left) & 1 - (1 << 63) == 1) & is_small(right) & (bits(right) > 1)


@inline
def floor_divide(left: Exact, right: Exact) -> Exact:
    if likely(_are_naturals(left, right)):
        return small(udiv(untag(left), untag(right)))
    return _floor_divide_slowly(left, right)


def _floor_divide_slowly(left: Exact, right: Exact) -> Exact:
    if right == small(0):
        raise_division_by_zero()
    if both_small(left, right):
        return from_int(untag(left) // untag(right))
    return bigint.floor_divide(left, right)


@inline
def modulo(left: Exact, right: Exact) -> Exact:
    if likely(_are_naturals(left, right)):
        return small(urem(untag(left), untag(right)))
    return _modulo_slowly(left, right)


def _modulo_slowly(left: Exact, right: Exact) -> Exact:
    if right == small(0):
        raise_division_by_zero()
    if both_small(left, right):
        return small(untag(left) % untag(right))
    return bigint.modulo(left, right)


def raise_division_by_zero() -> NoReturn:
    raise ZeroDivisionError("division by zero")


@inline
def multiply_modulo(left: Exact, right: Exact, addend: Exact, modulus: Exact, adds: bool = False) -> Exact:
    """`(left * right + addend) % modulus`, which allocates nothing while all four are small."""
    if likely(_are_naturals(left, modulus) & _are_naturals(right, modulus) & _are_naturals(addend, modulus)):
        product = untag(left) * untag(right)
        low = product + untag(addend)
        high = mul_high(untag(left), untag(right)) + int(ult(low, product))
        if likely(high == 0):
            return small(urem(low, untag(modulus)))
        return small(bigint.wide_remainder(urem(high, untag(modulus)), low, untag(modulus)))
    return _multiply_modulo_slowly(left, right, addend, adds, modulus)


@cold
def _multiply_modulo_slowly(left: Exact, right: Exact, addend: Exact, adds: bool, modulus: Exact) -> Exact:
    product = multiply(left, right)
    return modulo(add(product, addend) if adds else product, modulus)  # Even adding zero would cost fuel.


@inline
def _fits_a_float(value: Exact) -> bool:
    return is_small(value) and ule(untag(value) + EXACT_IN_FLOAT, 2 * EXACT_IN_FLOAT)


@inline
def to_float(value: Exact) -> float:
    return float(untag(value)) if likely(is_small(value)) else bigint.to_float(value)


@inline
def true_divide(left: Exact, right: Exact) -> float:
    if unlikely(right == small(0)):
        raise ZeroDivisionError("division by zero")
    if likely(_fits_a_float(left) and _fits_a_float(right)):
        return float(untag(left)) / float(untag(right))
    return bigint.true_divide(left, right)


def power(base: Exact, exponent: Exact) -> Exact:
    """For an exponent that is not negative."""
    if not is_small(exponent):
        return bigint.power(base, exponent)
    result, remaining = small(1), untag(exponent)
    while True:
        if remaining & 1:
            result = multiply(result, base)
        remaining >>= 1
        if not remaining:
            return result
        base = multiply(base, base)


@inline
def shift_left(value: Exact, count: Exact) -> Exact:
    if likely(both_small(value, count) and ult(untag(count), 63)):
        shifted = bits(value) - 1 << untag(count)
        if likely(shifted >> untag(count) == bits(value) - 1):
            return Exact(shifted | 1)
    return bigint.shift_left(value, count)


@inline
def shift_right(value: Exact, count: Exact) -> Exact:
    if likely(both_small(value, count) and bits(count) > 0):
        return Exact(bits(value) >> min(untag(count), 63) | 1)
    return bigint.shift_right(value, count)


@inline
def bit_and(left: Exact, right: Exact) -> Exact:
    return Exact(bits(left) & bits(right)) if likely(both_small(left, right)) else _bit_and_slowly(left, right)


@cold
def _bit_and_slowly(left: Exact, right: Exact) -> Exact:
    """A mask of one word needs only the other's low bits. Typed code does the same, so this charges nothing."""
    if is_narrow(left) and not is_negative(left) or is_narrow(right) and not is_negative(right):
        return from_unsigned(low_bits(left) & low_bits(right))
    return bigint.bit_and(left, right)


@inline
def bit_or(left: Exact, right: Exact) -> Exact:
    return Exact(bits(left) | bits(right)) if likely(both_small(left, right)) else bigint.bit_or(left, right)


@inline
def bit_xor(left: Exact, right: Exact) -> Exact:
    return Exact(bits(left) ^ bits(right) | 1) if likely(both_small(left, right)) else bigint.bit_xor(left, right)


@inline
def clamp(value: Exact) -> int:
    """The value, or the nearest that fits 63 bits."""
    if likely(is_small(value)):
        return untag(value)
    return SMALL_MIN if is_negative(value) else SMALL_MAX
