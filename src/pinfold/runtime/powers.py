"""`pow`, and its form with a modulus."""

from pinfold.dialect.vocabulary import Exact, box, builtin, inline, leading_zeros, lshr, mul_high, text, udiv, ule, ult
from pinfold.runtime import bigint, ints, limbs, operators
from pinfold.runtime.calls import call3
from pinfold.runtime.ints import small
from pinfold.runtime.limits import charge
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.words import class_of, is_int
from pinfold.values.word import NONE, UNIT, Word


@builtin("builtins.pow")
def power(base: Word, exp: Word, mod: Word = NONE) -> Word:
    if mod == NONE:
        return operators.binary(operators.POWER, False, base, exp)
    if is_int(base) and is_int(exp) and is_int(mod):
        return modular_power_of_words(base, exp, mod)
    method = class_of(base).specials[operators.POWER]
    result = NOT_IMPLEMENTED if method == UNIT else call3(method, base, exp, mod)
    if result != NOT_IMPLEMENTED:
        return result
    names = text(f"'{class_of(base).error_name}', '{class_of(exp).error_name}', '{class_of(mod).error_name}'")
    raise TypeError(f"unsupported operand type(s) for ** or pow(): {names}")


def modular_power_of_words(base: Word, exponent: Word, modulus: Word) -> Word:
    return box(modular_power(ints.from_word(base), ints.from_word(exponent), ints.from_word(modulus)))


def modular_power(base: Exact, exponent: Exact, modulus: Exact) -> Exact:
    if modulus == small(0):
        raise ValueError("pow() 3rd argument cannot be 0")
    if ints.is_negative(modulus):
        return ints.modulo(modular_power(base, exponent, ints.negate(modulus)), modulus)
    base = ints.modulo(base, modulus)
    if ints.is_negative(exponent):
        base, exponent = _inverse(base, modulus), ints.negate(exponent)
    if modulus == small(1) or exponent == small(0):
        return small(int(modulus != small(1)))
    if bigint.length_of(modulus) == 1 and bigint.length_of(exponent) == 1:
        charge(bigint.bit_length(exponent) >> 2)
        return ints.from_unsigned(_word_power(ints.low_bits(base), ints.low_bits(exponent), ints.low_bits(modulus)))
    result = base
    for position in reversed(range(bigint.bit_length(exponent) - 1)):
        charge(1)
        result = ints.multiply_modulo(result, result, small(0), modulus)
        if bigint.bits_from(exponent, position) & 1:
            result = ints.multiply_modulo(result, base, small(0), modulus)
    return result


@inline
def _reduce(value: int, modulus: int, inverse: int) -> int:
    """Barrett's reduction, where `inverse` is the largest word over the modulus."""
    value -= mul_high(value, inverse) * modulus
    return value - modulus if ule(modulus, value) else value


@inline
def _wide_product(shifted: int, factor: int, modulus: int, inverse: int) -> int:
    """The first side, the modulus and the result are all shifted up, until the modulus has its top bit set."""
    low = shifted * factor
    return low - modulus * limbs.quick_quotient(mul_high(shifted, factor), low, modulus, inverse)


def _word_power(base: int, exponent: int, modulus: int) -> int:
    """All are unsigned. The loops neither divide nor branch on the exponent's bits."""
    if ult(modulus, 1 << 32):
        result, inverse = 1, udiv(-1, modulus)
        while exponent:
            result = _reduce(result * (base if exponent & 1 else 1), modulus, inverse)
            base, exponent = _reduce(base * base, modulus, inverse), lshr(exponent, 1)
        return result
    shift = leading_zeros(modulus)
    result, modulus = 1 << shift, modulus << shift
    inverse = limbs.reciprocal(modulus)
    while exponent:
        result = _wide_product(result, base if exponent & 1 else 1, modulus, inverse)
        base, exponent = lshr(_wide_product(base << shift, base, modulus, inverse), shift), lshr(exponent, 1)
    return lshr(result, shift)


def _inverse(value: Exact, modulus: Exact) -> Exact:
    """The extended algorithm of Euclid."""
    other, factor, other_factor = modulus, small(1), small(0)
    while other != small(0):
        charge(1)
        quotient = ints.floor_divide(value, other)
        value, other = other, ints.subtract(value, ints.multiply(quotient, other))
        factor, other_factor = other_factor, ints.subtract(factor, ints.multiply(quotient, other_factor))
    if value != small(1):
        raise ValueError("base is not invertible for the given modulus")
    return ints.modulo(factor, modulus)
