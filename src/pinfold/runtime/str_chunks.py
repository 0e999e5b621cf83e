"""Working on narrow characters many at a time.

The lengths of short strings vary unpredictably, and a mispredicted branch costs more than copying forty bytes. So
these functions take the same steps for many lengths. To do that without passing a string's end, they reach back
from it, into the header if need be: that is 24 bytes, of which the last eight are the hash.
"""

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    bytes_within,
    inline,
    likely,
    lshr,
    move_bytes,
    scratch,
    trailing_zeros,
    udiv,
    urem,
)

# The lowest and the highest bit of each of eight characters.
LOW_BITS = 0x0101_0101_0101_0101
HIGH_BITS = 0x8080_8080_8080_8080

BRIEF = 40  # the characters that fill a block of 64 bytes
WINDOW = 64  # the characters that `matches` can test at once


@inline
def eight_at(data: Ptr[U8], index: int) -> int:
    """Eight bytes from any address, with the first as the least significant."""
    chunk = scratch(int, 1)
    move_bytes(chunk, data + index, 8)
    return chunk[0]


@inline
def put_eight(data: Ptr[U8], index: int, chars: int) -> None:
    chunk = scratch(int, 1)
    chunk[0] = chars
    move_bytes(data + index, chunk, 8)


@inline
def reverse_bytes(chunk: int) -> int:
    """LLVM makes one instruction of this."""
    chunk = (chunk & 0x00FF_00FF_00FF_00FF) << 8 | lshr(chunk, 8) & 0x00FF_00FF_00FF_00FF
    chunk = (chunk & 0x0000_FFFF_0000_FFFF) << 16 | lshr(chunk, 16) & 0x0000_FFFF_0000_FFFF
    return chunk << 32 | lshr(chunk, 32)


@inline
def last_chunk(count: int) -> int:
    """Where the chunk of eight that holds the last of so many characters starts."""
    return count - 1 & -8


@inline
def few_before(data: Ptr[U8], stop: int, count: int) -> int:
    """From one to eight of a string's characters, padded with zeros."""
    return lshr(eight_at(data, stop - 8), 64 - 8 * count)


@inline
def low_bits(count: int) -> int:
    """For a count from 1 to 64."""
    return lshr(-1, 64 - count)


@inline
def zero_bytes(chunk: int) -> int:
    """The high bit of each byte that is zero."""
    return ~((chunk & ~HIGH_BITS) + ~HIGH_BITS | chunk) & HIGH_BITS


@inline
def eight_digits(value: int) -> int:
    """The digits of a number below `10 ** 8`, as the values 0 to 9. Each step halves all the parts at once."""
    parts = udiv(value, 10_000) | urem(value, 10_000) << 32
    upper = parts * 10486 >> 20 & 0x7F_0000_007F
    parts = upper | parts - 100 * upper << 16
    upper = parts * 103 >> 10 & 0x000F_000F_000F_000F
    return upper | parts - 10 * upper << 8


@inline
def digit_count(digits: int) -> int:
    """Without the leading zeros of what `eight_digits` gave."""
    return 8 - (trailing_zeros(digits | 1 << 56) >> 3)


@inline
def last_digits(digits: int, count: int) -> int:
    return lshr(digits | ord("0") * LOW_BITS, 64 - 8 * count)


@inline
def copy_chunks(target: Ptr[U8], source: Ptr[U8], last: int) -> None:
    """Copy the chunks up to and including the one at `last`."""
    if last <= 8:
        move_bytes(target, source, 8)
        move_bytes(target + last, source + last, 8)
    elif likely(last < BRIEF):
        move_bytes(target, source, 8)
        move_bytes(target + 8, source + 8, 8)
        move_bytes(target + 16, source + 16, 8)
        move_bytes(target + min(24, last), source + min(24, last), 8)
        move_bytes(target + last, source + last, 8)
    else:
        move_bytes(target, source, last + 8)


@inline
def put_brief(target: Ptr[U8], data: Ptr[U8], stop: int, count: int) -> None:
    """Copy the characters that end at `stop`, of which there is at least one, and pad them to a whole chunk."""
    last = last_chunk(count)
    if last:
        copy_chunks(target, data + (stop - count), last - 8)
    put_eight(target, last, few_before(data, stop, count - last))


@inline
def matches(data: Ptr[U8], start: int, stop: int, low: int, count: int) -> int:
    """A bit for each of a string's characters between the bounds, set if it is among the `count` codes from `low`.

    There must be at least one character, and no more than `WINDOW`.
    """
    end = max(stop, 8)
    middle = min(start + 32, end)
    near = lshr(bytes_within(data + (middle - 32), low, count), start + 32 - middle)
    far = lshr(bytes_within(data + (end - 32), low, count) << 32, 64 - (end - start))
    return (near | far) & low_bits(stop - start)
