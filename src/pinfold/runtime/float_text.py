"""Floats as text. Those of everyday size are converted exactly in 128 bits, and the rest by the host's CPython."""

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    bits,
    builtin,
    fabs,
    fill_bytes,
    inline,
    lshr,
    move_bytes,
    mul_high,
    scratch,
    udiv,
    ult,
    urem,
)
from pinfold.runtime import cpython_numbers, gil, strings
from pinfold.runtime.floats import exponent_of, is_finite, is_signed, mantissa_of
from pinfold.runtime.int_text import put_decimal
from pinfold.runtime.layouts import Str
from pinfold.runtime.limits import charge, charge_bulk, stop
from pinfold.values.stops import Stop

ROOM = 32  # enough for the text of any float that is converted natively
MOST_DECIMALS = 22  # the largest power of ten that is exactly a float
EXACT_DIGITS = 1100  # beyond this many, every digit of a float is zero
HOST_COST = 16

# The flags of `PyOS_double_to_string`.
ADD_POINT_ZERO = 2
ALTERNATE = 4


@inline
def power_of_five(exponent: int) -> int:
    """For an exponent up to 27."""
    low = (5 if exponent & 1 else 1) * (25 if exponent & 2 else 1) * (5**4 if exponent & 4 else 1)
    return low * (5**8 if exponent & 8 else 1) * (5**16 if exponent & 16 else 1)


@inline
def power_of_ten(exponent: int) -> float:
    """For an exponent up to `MOST_DECIMALS`."""
    return float(power_of_five(exponent)) * float(1 << exponent)


def scaled(value: float, decimals: int) -> int:
    """`abs(value) * 10 ** decimals` rounded half to even, or -1 if that is beyond machine words."""
    shift = -exponent_of(value) - decimals
    if not ult(decimals, MOST_DECIMALS + 1) or shift <= 0:
        return -1
    factor = power_of_five(decimals)
    high, low = mul_high(mantissa_of(value), factor), mantissa_of(value) * factor
    if shift >= 64:
        # The product has at most 105 bits. Of the lowest 48, it only matters whether any is set.
        high, low, shift = 0, high << 16 | lshr(low, 48) | int(low << 16 != 0), min(shift - 48, 63)
    if high >> shift - 1 or (high << 64 - shift | lshr(low, shift)) >> 62:
        return -1
    whole, fraction = high << 64 - shift | lshr(low, shift), low << 64 - shift
    return whole + int(ult(1 << 63, fraction | whole & 1))


@inline
def put_point(end: Ptr[U8], digits: int, decimals: int) -> int:
    """Write `digits / 10 ** decimals` so that it stops at `end`, and give its length."""
    for index in range(decimals):
        end[-1 - index] = ord("0") + urem(digits, 10)
        digits = udiv(digits, 10)
    end[-1 - decimals] = ord(".")
    count = decimals + int(decimals > 0)
    return count + put_decimal(end - count, digits, 1)


def put_shortest(end: Ptr[U8], value: float) -> int:
    """Write the `repr` of the magnitude so that it stops at `end`. Gives its length, or zero if it is not plain.

    At most one text of 15 digits reads back as a given float, so the search can start there.
    """
    if value == 0.0:
        return put_point(end, 0, 1)
    if not 1e-4 <= fabs(value) < 1e15:
        return 0
    decimals = max(13 - ((exponent_of(value) + 52) * 1233 >> 12), 0)
    while True:
        digits, unit = scaled(value, decimals), power_of_five(decimals)
        if 2 * abs((digits << -exponent_of(value) - decimals) - mantissa_of(value) * unit) < unit:
            break
        decimals += 1
    while decimals > 4 and urem(digits, 10_000) == 0:
        digits, decimals = udiv(digits, 10_000), decimals - 4
    while decimals > 1 and urem(digits, 10) == 0:
        digits, decimals = udiv(digits, 10), decimals - 1
    return put_point(end, digits, decimals) if decimals else put_point(end, 10 * digits, 1)


def by_host(value: float, code: int, precision: int, flags: int) -> Str:
    """CPython's text for a format code. Zeros past the last exact digit are added here, where memory is metered."""
    charge(HOST_COST + min(precision, EXACT_DIGITS))
    gil.hold()
    made = cpython_numbers.PyOS_double_to_string(value, code, min(precision, EXACT_DIGITS), flags, None)
    if not bits(made):
        stop(Stop.MEMORY)
    keeps_zeros = is_finite(value) and (code | 32 != ord("g") or flags & ALTERNATE != 0)
    zeros = max(precision - EXACT_DIGITS, 0) if keeps_zeros else 0
    split = 0
    while made[split] and made[split] | 32 != ord("e"):
        split += 1
    length = split
    while made[length]:
        length += 1
    copy = scratch(U8, EXACT_DIGITS + 320)
    move_bytes(copy, made, length)
    cpython_numbers.PyMem_Free(made)
    result = strings.new_string(length + zeros, False, True)
    charge_bulk(zeros)
    move_bytes(result.data, copy, split)
    fill_bytes(result.data + split, ord("0"), zeros)
    move_bytes(result.data + split + zeros, copy + split, length - split)
    return result


@builtin("float.__repr__")
def describe(self: float, /) -> Str:
    end = scratch(U8, ROOM) + ROOM
    length = put_shortest(end, self)
    if length == 0:
        return by_host(self, ord("r"), 0, ADD_POINT_ZERO)
    end[-1 - length] = ord("-")
    length += int(is_signed(self))
    return strings.from_ascii(end - length, length)
