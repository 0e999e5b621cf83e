"""Ints as text."""

from pinfold.dialect.vocabulary import (
    U8,
    Exact,
    Ptr,
    builtin,
    context,
    inline,
    lshr,
    move_bytes,
    new,
    text,
    udiv,
    urem,
)
from pinfold.runtime import bigint, ints, limbs, strings
from pinfold.runtime.layouts import BigInt, Str
from pinfold.runtime.limits import BULK_SHIFT, charge_in_parts

DEFAULT_DIGIT_LIMIT = 4300
LEAST_DIGIT_LIMIT = 640
CHUNK_DIGITS = 19
CHUNK = 10**CHUNK_DIGITS


@builtin("sys.get_int_max_str_digits")
def digit_limit() -> int:
    return DEFAULT_DIGIT_LIMIT + context().extra_int_digits


@builtin("sys.set_int_max_str_digits")
def set_digit_limit(maxdigits: int) -> None:
    if maxdigits != 0 and maxdigits < LEAST_DIGIT_LIMIT:
        raise ValueError(f"maxdigits must be >= {LEAST_DIGIT_LIMIT} or 0 for unlimited")
    context().extra_int_digits = maxdigits - DEFAULT_DIGIT_LIMIT


def check_digit_count(count: int, is_reading: bool) -> None:
    if 0 < digit_limit() < count:
        detail = text(f": value has {count} digits") if is_reading else text("")
        raise ValueError(
            f"Exceeds the limit ({digit_limit()} digits) for integer string conversion{detail}; "
            "use sys.set_int_max_str_digits() to increase the limit"
        )


@inline
def put_decimal(end: Ptr[U8], magnitude: int, least: int) -> int:
    """Write at least `least` digits so that they stop at `end`, and give their number."""
    count = 0
    while magnitude or count < least:
        count += 1
        end[-count] = ord("0") + urem(magnitude, 10)
        magnitude = udiv(magnitude, 10)
    return count


@inline
def bits_per_digit(code: int) -> int:
    """For the format codes `b`, `o`, `x` and `X`. Zero for any other."""
    return 4 if code == ord("x") or code == ord("X") else 3 if code == ord("o") else int(code == ord("b"))


@inline
def binary_digit_count(value: Exact, code: int) -> int:
    return udiv(max(bigint.bit_length(value), 1) - 1, bits_per_digit(code)) + 1


def put_binary_digits(target: Ptr[U8], count: int, value: Exact, code: int) -> None:
    """Write the magnitude in a base that is a power of two."""
    size = bits_per_digit(code)
    spelling = text("0123456789ABCDEF").data if code == ord("X") else text("0123456789abcdef").data
    window = left = 0
    for index in range(count):
        charge_in_parts(index, count, BULK_SHIFT)
        if left < size:
            window, left = bigint.bits_from(value, index * size), 64
        target[count - 1 - index] = spelling[window & (1 << size) - 1]
        window, left = lshr(window, size), left - size


def big_decimal(value: Exact, negative: bool) -> Str:
    """The magnitude of a big int, after a minus sign if one is asked for."""
    length = bigint.length_of(value)
    check_digit_count(CHUNK_DIGITS * (length - 1), False)
    room = 20 * length + 1
    draft, work = strings.new_string(room, False, True), new(BigInt, length)
    move_bytes(work.limbs, ints.as_big(value).limbs, 8 * length)
    start = room
    while length > 1:
        start -= put_decimal(
            draft.data + start, limbs.divide_by_limb(work.limbs, work.limbs, length, CHUNK), CHUNK_DIGITS
        )
        length -= int(work.limbs[length - 1] == 0)
    start -= put_decimal(draft.data + start, work.limbs[0], 1)
    check_digit_count(room - start, False)
    draft.data[start - 1] = ord("-")
    return strings.substring(draft, start - int(negative), room)


@builtin("int.__repr__")
def describe(self: Exact, /) -> Str:
    return strings.decimal(ints.untag(self)) if ints.is_small(self) else big_decimal(self, ints.is_negative(self))


def _with_prefix(value: Exact, code: int) -> Str:
    count, sign = binary_digit_count(value, code), int(ints.is_negative(value))
    result = strings.new_string(sign + 2 + count, False, True)
    result.data[0] = ord("-")
    result.data[sign], result.data[sign + 1] = ord("0"), code
    put_binary_digits(result.data + sign + 2, count, value, code)
    return result


@builtin("builtins.bin")
def binary(number: Exact, /) -> Str:
    return _with_prefix(number, ord("b"))


@builtin("builtins.oct")
def octal(number: Exact, /) -> Str:
    return _with_prefix(number, ord("o"))


@builtin("builtins.hex")
def hexadecimal(number: Exact, /) -> Str:
    return _with_prefix(number, ord("x"))
