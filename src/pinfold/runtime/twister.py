"""The Mersenne Twister behind `random`, drawn on as CPython does, so that a seed gives the same sequence.

An instance has one twister of its own for the module's functions. The commonest of those are builtins.
"""

from typing import Annotated, cast

from pinfold.dialect.vocabulary import (
    U32,
    Exact,
    Ptr,
    Tail,
    builtin,
    context,
    holds,
    inline,
    likely,
    literal,
    new,
    text,
    unlikely,
)
from pinfold.runtime import bigint, bridge, ints
from pinfold.runtime.arguments import to_exact, to_index
from pinfold.runtime.byte_arrays import bytes_like
from pinfold.runtime.hashing import hash_float
from pinfold.runtime.ints import small
from pinfold.runtime.layouts import BigInt, ByteArray, Bytes, Object, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, now
from pinfold.runtime.tuples import new_tuple
from pinfold.runtime.words import as_float, box_short, is_int, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, Word, is_number

SIZE = 624
REACH = 397
TWIST = 0x9908_B0DF
TOP_BIT = 1 << 31
UNIT_STEP: Word = literal(1)


class Twister(Object, kind=HeapKind.CELL, name="_native.Twister"):
    """The words of `state` from `position` on have not been used yet."""

    position: int
    state: Annotated[Tail[U32], SIZE]


@builtin("_native.new_twister")
def new_twister() -> Twister:
    return new(Twister)


@builtin("_native.shared_twister")
@inline
def shared() -> Twister:
    return cast(Twister, context().twister) if likely(context().twister is not None) else _start_shared()


def _start_shared() -> Twister:
    twister = new_twister()
    seed(twister, NONE)
    context().twister = twister
    return twister


def _seed_number(twister: Twister, value: Word) -> Exact:
    if value == NONE:
        return ints.from_unsigned(now() ^ twister.state[1] << 32)
    if is_int(value):
        return ints.from_word(value)
    if is_number(value):
        return ints.from_unsigned(hash_float(as_float(value)))
    if not (holds(value, Str) or holds(value, Bytes) or holds(value, ByteArray)):
        raise TypeError("The only supported seed types are: None,\nint, float, str, bytes, and bytearray.")
    return ints.from_word(bridge.call1(text("random.digest"), bytes_like(value)))


@inline
def _scrambled(state: Ptr[U32], index: int, factor: int) -> int:
    return (state[index - 1] ^ state[index - 1] >> 30) * factor


@builtin("_native.seed_twister")
def seed(twister: Twister, value: Word, /) -> None:
    key, state = _seed_number(twister, unwrap(value)), twister.state
    key_length = max(bigint.bit_length(key) + 31 >> 5, 1)
    rounds = max(SIZE, key_length)
    charge(rounds)
    state[0] = 19650218
    for index in range(1, SIZE):
        state[index] = _scrambled(state, index, 1812433253) + index
    index = 1
    for step in range(rounds + SIZE - 1):
        if step < rounds:
            part = step % key_length
            state[index] = (state[index] ^ _scrambled(state, index, 1664525)) + bigint.bits_from(key, 32 * part) + part
        else:
            state[index] = (state[index] ^ _scrambled(state, index, 1566083941)) - index
        index += 1
        if index == SIZE:
            state[0], index = state[SIZE - 1], 1
    state[0], twister.position = TOP_BIT, SIZE


@inline
def _twist(state: Ptr[U32], index: int, following: int, distant: int) -> None:
    mixed = state[index] & TOP_BIT | state[following] & TOP_BIT - 1
    state[index] = state[distant] ^ mixed >> 1 ^ -(mixed & 1) & TWIST


def _refill(twister: Twister) -> None:
    for index in range(SIZE - REACH):
        _twist(twister.state, index, index + 1, index + REACH)
    for index in range(SIZE - REACH, SIZE - 1):
        _twist(twister.state, index, index + 1, index + REACH - SIZE)
    _twist(twister.state, SIZE - 1, 0, REACH - 1)
    twister.position = 0


@inline
def _draw(twister: Twister, count: int) -> int:
    """The top `count` bits of the next 32."""
    if unlikely(twister.position >= SIZE):
        _refill(twister)
    word = twister.state[twister.position]
    twister.position += 1
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C_5680
    word ^= word << 15 & 0xEFC6_0000
    return (word ^ word >> 18) >> 32 - count


@builtin("_native.random_fraction")
def fraction(twister: Twister, /) -> float:
    high = _draw(twister, 27)
    return float(high << 26 | _draw(twister, 26)) * 2.0**-53


@builtin("_native.random_bits")
def random_bits(twister: Twister, count: int, /) -> Exact:
    if 0 < count <= 32:
        return small(_draw(twister, count))
    if count < 0:
        raise ValueError("Cannot convert negative int")
    length = (count >> 6) + 1
    result = new(BigInt, length)
    for index in range(length):
        charge(1)
        left = count - 64 * index
        low = _draw(twister, min(left, 32)) if left else 0
        result.limbs[index] = low | _draw(twister, min(left - 32, 32)) << 32 if left > 32 else low
    return bigint.finish(result, length, False)


@builtin("_native.random_below")
def below(twister: Twister, limit: Exact, /) -> Exact:
    """For a positive limit."""
    while True:
        charge(1)
        drawn = random_bits(twister, bigint.bit_length(limit))
        if ints.order(drawn, limit) < 0:
            return drawn


@builtin("_native.random_in_range")
def in_range(twister: Twister, start: Word, stop: Word, step: Word, /) -> Exact:
    first = to_exact(start)
    if stop != NONE:
        return _between(twister, first, to_exact(stop), to_exact(step))
    if step != UNIT_STEP:
        raise TypeError("Missing a non-None stop argument")
    if ints.order(first, small(0)) <= 0:
        raise ValueError("empty range for randrange()")
    return below(twister, first)


def _between(twister: Twister, start: Exact, stop: Exact, step: Exact) -> Exact:
    if step == small(0):
        raise ValueError("zero step for randrange()")
    count = (
        ints.negate(ints.floor_divide(ints.subtract(start, stop), step))
        if step != small(1)
        else ints.subtract(stop, start)
    )
    if ints.order(count, small(0)) > 0:
        return ints.add(start, ints.multiply(step, below(twister, count)))
    stride = text("") if step == small(1) else text(f", {step!r}")
    raise ValueError(f"empty range in randrange({start!r}, {stop!r}{stride})")


@builtin("_native.twister_state")
def state_of(twister: Twister, /) -> Tuple:
    charge_bulk(SIZE)
    state = new_tuple(SIZE + 1)
    for index in range(SIZE):
        state.items[index] = box_short(twister.state[index])
    state.items[SIZE] = box_short(twister.position)
    return state


@builtin("_native.restore_twister")
def restore(twister: Twister, state: Tuple, /) -> None:
    if state.length != SIZE + 1:
        raise ValueError("state vector is the wrong size")
    charge_bulk(SIZE)
    position = to_index(state.items[SIZE])
    if not 0 <= position <= SIZE:
        raise ValueError("invalid state")
    for index in range(SIZE):
        twister.state[index] = ints.low_bits(to_exact(state.items[index]))
    twister.position = position


@builtin("random.random")
@inline
def shared_fraction() -> float:
    return fraction(shared())


@builtin("random.getrandbits")
def shared_bits(k: int, /) -> Exact:
    return random_bits(shared(), k)


@builtin("random.randrange")
def shared_in_range(start: Word, stop: Word = NONE, step: Word = UNIT_STEP) -> Exact:
    return in_range(shared(), start, stop, step)


@builtin("random.randint")
def shared_between(a: Word, b: Word) -> Exact:
    return from_to(shared(), a, b)


@builtin("_native.random_from_to")
def from_to(twister: Twister, a: Word, b: Word, /) -> Exact:
    least, most = to_exact(a), to_exact(b)
    if ints.order(most, least) < 0:
        raise ValueError(f"empty range in randint({least!r}, {most!r})")
    return ints.add(least, below(twister, ints.add(ints.subtract(most, least), small(1))))
