"""The methods and attributes of `int`, `bool` and `float`, other than those for text and rounding."""

from pinfold.dialect.vocabulary import (
    Exact,
    box,
    builtin,
    count_ones,
    fill_bytes,
    floor,
    holds,
    inline,
    leading_zeros,
    likely,
    new,
    paced,
    text,
    trailing_zeros,
    unbox,
)
from pinfold.runtime import bigint, bridge, floats, ints, limbs, strings
from pinfold.runtime.arguments import is_index
from pinfold.runtime.byte_strings import bytes_of, new_bytes
from pinfold.runtime.ints import small
from pinfold.runtime.layouts import BigInt, Bytes, Str, Tuple
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.str_chunks import eight_at, reverse_bytes
from pinfold.runtime.tuples import pair
from pinfold.runtime.words import as_float, class_of, unwrap
from pinfold.values.word import Word


@builtin("int.__int__")
@builtin("int.__index__")
@builtin("int.__trunc__")
@builtin("int.__floor__")
@builtin("int.__ceil__")
@builtin("int.conjugate")
@builtin("int.real", getter=True)
@builtin("int.numerator", getter=True)
def plain_int(self: Exact, /) -> Exact:
    return self


@builtin("int.imag", getter=True)
def imaginary_part(self: Exact, /) -> int:
    return 0


@builtin("int.denominator", getter=True)
def denominator(self: Exact, /) -> int:
    return 1


@builtin("int.as_integer_ratio", "return tuple(int, int)")
def int_ratio(self: Exact, /) -> Tuple:
    return pair(box(self), box(1))


@builtin("int.is_integer")
def int_is_integer(self: Exact, /) -> bool:
    return True


@builtin("int.bit_length", "return size")
@inline
def bit_length(self: Exact, /) -> int:
    return 64 - leading_zeros(abs(ints.untag(self))) if likely(ints.is_small(self)) else bigint.bit_length(self)


@builtin("int.bit_count", "return size")
@inline
def bit_count(self: Exact, /) -> int:
    return count_ones(abs(ints.untag(self))) if likely(ints.is_small(self)) else _count_big_ones(ints.as_big(self))


def _count_big_ones(big: BigInt) -> int:
    limbs.charge_pass(big.length)
    count = 0
    for index in range(big.length):
        count += count_ones(big.limbs[index])
    return count


def _is_big_endian(byteorder: Str) -> bool:
    if not (strings.equal(byteorder, text("big")) or strings.equal(byteorder, text("little"))):
        raise ValueError("byteorder must be either 'little' or 'big'")
    return byteorder.length == 3


@builtin("int.to_bytes")
def to_bytes(self: Exact, /, length: int = 1, byteorder: Str = text("big"), *, signed: bool = False) -> Bytes:
    big_endian, negative = _is_big_endian(byteorder), ints.is_negative(self)
    if length < 0:
        raise ValueError("length cannot be negative")
    if negative and not signed:
        raise OverflowError("can't convert negative int to unsigned")
    magnitude = ints.invert(self) if negative else self
    if bigint.bit_length(magnitude) + int(signed and magnitude != small(0)) + 7 >> 3 > length:
        raise OverflowError("int too big to convert")
    result = new_bytes(length)
    charge_bulk(length)
    for index in paced(range(length)):
        byte = bigint.limb_at(magnitude, index >> 3) >> 8 * (index & 7) ^ -int(negative)
        result.data[length - 1 - index if big_endian else index] = byte
    return result


@builtin("int.from_bytes", static=True)
def from_bytes(bytes: Word, byteorder: Str = text("big"), *, signed: bool = False) -> Exact:
    big_endian = _is_big_endian(byteorder)
    if is_index(bytes) or holds(unwrap(bytes), Str):
        raise TypeError(f"cannot convert '{class_of(bytes).error_name}' object to bytes")
    source = unbox(bytes, Bytes) if holds(bytes, Bytes) else bytes_of(bytes)
    length, count = source.length, (source.length >> 3) + 1
    negative = signed and length > 0 and source.data[0 if big_endian else length - 1] >= 0x80
    result = new(BigInt, count)
    charge_bulk(length)
    fill_bytes(result.limbs, 0, 8 * count)
    for index in paced(range(length >> 3)):
        limb = (
            reverse_bytes(eight_at(source.data, length - 8 - 8 * index))
            if big_endian
            else eight_at(source.data, 8 * index)
        )
        result.limbs[index] = ~limb if negative else limb
    for index in range(length & -8, length):
        byte = source.data[length - 1 - index if big_endian else index] ^ 0xFF * int(negative)
        result.limbs[index >> 3] |= byte << 8 * (index & 7)
    magnitude = bigint.finish(result, count, False)
    return ints.invert(magnitude) if negative else magnitude


@builtin("float.__float__")
@builtin("float.conjugate")
@builtin("float.real", getter=True)
def plain_float(self: float, /) -> float:
    return self


@builtin("int.__float__")
def int_to_float(self: Exact, /) -> float:
    return ints.to_float(self)


@builtin("float.imag", getter=True)
def float_imaginary_part(self: float, /) -> float:
    return 0.0


@builtin("float.is_integer")
@inline
def float_is_integer(self: float, /) -> bool:
    return floats.is_finite(self) and floor(self) == self


@builtin("float.as_integer_ratio", "return tuple(int, int)")
def float_ratio(self: float, /) -> Tuple:
    if self != self:
        raise ValueError("cannot convert NaN to integer ratio")
    if not floats.is_finite(self):
        raise OverflowError("cannot convert Infinity to integer ratio")
    if floor(self) == self:
        return int_ratio(floats.to_int(self))
    zeros = trailing_zeros(floats.mantissa_of(self))
    odd = floats.mantissa_of(self) >> zeros
    return pair(
        box(-odd if self < 0.0 else odd), box(ints.shift_left(small(1), small(-floats.exponent_of(self) - zeros)))
    )


@builtin("float.hex")
def to_hex(self: float, /) -> Str:
    return unbox(bridge.call1(text("float.hex"), box(self)), Str)


@builtin("float.fromhex", static=True)
def from_hex(string: Str, /) -> float:
    return as_float(bridge.call1(text("float.fromhex"), box(string)))
