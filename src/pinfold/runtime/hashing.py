"""Hashes. Those of numbers and tuples equal CPython's, because they decide the order of a set."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    Exact,
    Ptr,
    apart,
    bits,
    builtin,
    builtin_class,
    context,
    holds,
    inline,
    likely,
    lshr,
    paced,
    special,
    text,
    ult,
    unbox,
    unlikely,
    urem,
)
from pinfold.runtime import bigint, ints, moment_orders, sets
from pinfold.runtime.calls import call1
from pinfold.runtime.classes import type_name
from pinfold.runtime.exceptions import raise_again
from pinfold.runtime.layouts import Class, FrozenSet, Function, Instance, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, enter, leave
from pinfold.runtime.sequences import LONGEST_PLAIN
from pinfold.runtime.strings import word_count
from pinfold.runtime.words import as_float, as_short, class_of, is_int, is_object, is_short, unwrap
from pinfold.values.word import NONE, TAG_REF, Word, get_payload, has_tag, is_number

MODULUS_BITS = 61
MODULUS = (1 << MODULUS_BITS) - 1
INFINITY_HASH = 314159
NO_HASH = -1
SIGN = 1 << 63
HASH_OF_NONE = 0xFCA86420
GOLDEN = 0x9E37_79B9_7F4A_7C15
HALF_ID_BITS = 23
HALF_ID_MASK = (1 << HALF_ID_BITS) - 1

# The primes of xxHash, which CPython uses to combine a tuple's items.
PRIME_1 = 11400714785074694791
PRIME_2 = 14029467366897019727
PRIME_5 = 2870177450012600261


@inline
def _not_minus_one(value: int) -> int:
    return -2 if value == -1 else value


@inline
def hash_short(value: Word) -> int:
    return _not_minus_one(as_short(value))


@inline
def hash_of(value: Word) -> int:
    if is_short(value):
        return hash_short(value)
    if holds(value, Str):
        return hash_string(unbox(value, Str))
    return hash_tuple(unbox(value, Tuple)) if holds(value, Tuple) else _hash_other(value)


@inline
def hash_key(key: Word) -> int:
    try:
        return hash_of(key)
    except TypeError:
        _reject_unhashable(key, text("dict key"))


@inline
def hash_element(element: Word) -> int:
    try:
        return hash_of(element)
    except TypeError:
        _reject_unhashable(element, text("set element"))


def _reject_unhashable(value: Word, role: Str) -> NoReturn:
    error = context().caught
    if class_of(error) is not builtin_class("TypeError"):
        raise_again(error)
    raise TypeError(f"cannot use '{type_name(value)}' as a {role} ({error})")


@builtin("builtins.hash", "show(value)")
def hash_builtin(value: Word, /) -> int:
    return hash_of(value)


def _hash_other(value: Word) -> int:
    if holds(value, Instance) and unbox(value, Instance).serial and _has_hash_of(value, builtin_class("object")):
        return _spread(unbox(value, Instance).serial)
    return _hash_any(value)


@inline
def _has_hash_of(value: Word, cls: Class) -> bool:
    return class_of(value).specials[special("__hash__")] == cls.specials[special("__hash__")]


@apart
def _hash_any(value: Word) -> int:
    if is_number(value):
        return hash_float(as_float(value))
    if is_int(value):
        return hash_int(ints.from_word(value))
    if holds(value, FrozenSet):
        return sets.hash_frozenset(unbox(value, FrozenSet))
    if moment_orders.is_hashed_by_ordinal(value):
        return hash_short(unbox(value, Instance).fields[0])
    if _has_hash_of(value, builtin_class("object")):
        return hash_identity(value)
    if _has_hash_of(value, builtin_class("tuple")) and holds(unwrap(value), Tuple):
        return hash_nested(unwrap(value))
    if _has_hash_of(value, builtin_class("str")) and holds(unwrap(value), Str):
        return hash_string(unbox(unwrap(value), Str))
    if _has_hash_of(value, builtin_class("int")) and is_short(unwrap(value)):
        return hash_short(unwrap(value))
    method = class_of(value).specials[special("__hash__")]
    if method == NONE:
        raise TypeError(f"unhashable type: '{class_of(value).error_name}'")
    result = call1(method, value)
    if not is_int(result):
        raise TypeError("__hash__ method should return an integer")
    exact = ints.from_word(result)
    low = ints.low_bits(exact)
    return _not_minus_one(low) if ints.equal(exact, ints.from_int(low)) else hash_int(exact)


@builtin("object.__hash__", "ignore(self)")
def hash_identity(self: Word, /) -> int:
    """No address goes into it, so a set's order, and with that the fuel, is the same on every run."""
    return HASH_OF_NONE if self == NONE else _spread(_distinction(self))


@inline
def _spread(number: int) -> int:
    mixed = number * GOLDEN
    return lshr((mixed ^ lshr(mixed, 32)) * PRIME_2, 17)


def _distinction(value: Word) -> int:
    if holds(value, Instance):
        if unbox(value, Instance).serial == 0:
            context().last_serial += 1
            unbox(value, Instance).serial = context().last_serial
        return unbox(value, Instance).serial
    if holds(value, Class):
        return hash_string(unbox(value, Class).qualified_name)
    if holds(value, Function):
        return hash_string(unbox(value, Function).code.qualified_name)
    return hash_string(class_of(value).name) if is_object(value) or has_tag(value, TAG_REF) else bits(value)


@builtin("builtins.id", "ignore(value)")
def identity(value: Word, /) -> Exact:
    """An address is enciphered by a Feistel network, so that objects keep distinct numbers but not their place."""
    if not is_object(value):
        return ints.from_unsigned(bits(value) ^ GOLDEN)
    low, high = bits(value) >> 2 & HALF_ID_MASK, get_payload(value) >> 2 + HALF_ID_BITS
    for turn in range(4):
        mixed = (low + turn * PRIME_5 ^ bits(context()) * PRIME_1) * GOLDEN
        low, high = high ^ lshr((mixed ^ lshr(mixed, 32)) * PRIME_2, 64 - HALF_ID_BITS), low
    return ints.small(high << HALF_ID_BITS | low)


@builtin("int.__hash__")
def hash_int(self: Exact, /) -> int:
    residue = urem(abs(ints.untag(self)), MODULUS) if ints.is_small(self) else bigint.residue(self, MODULUS)
    return _not_minus_one(-residue if ints.is_negative(self) else residue)


@builtin("float.__hash__")
def hash_float(self: float, /) -> int:
    """The value modulo 2^61 - 1, where multiplying by a power of two is a rotation."""
    exponent, mantissa = bits(self) >> 52 & 0x7FF, bits(self) & (1 << 52) - 1
    if exponent == 0x7FF:
        residue = 0 if mantissa else INFINITY_HASH
    else:
        mantissa |= int(exponent > 0) << 52
        turn = (max(exponent, 1) - 1075) % MODULUS_BITS
        residue = mantissa << turn & MODULUS | mantissa >> MODULUS_BITS - turn
    return _not_minus_one(-residue if self < 0.0 else residue)


@builtin("str.__hash__")
@inline
def hash_string(self: Str, /) -> int:
    return self.hash if likely(self.hash != 0) else _compute_string_hash(self)


@inline
def _is_brief(string: Str) -> bool:
    """Whether 63 bits can hold it: up to seven bytes and their count, or eight, if the last cannot pass for a count."""
    return not string.wide and (ult(string.length - 1, 7) or string.length == 8 and ult(string.data[7] - 8, 120))


@inline
def _hash_brief(string: Str) -> int:
    """Each step can be undone, so no two have one hash, and none has zero."""
    mixed = (cast(Ptr[int], string.data)[0] | (string.length & 7) << 56) * GOLDEN & ~SIGN
    mixed = (mixed ^ mixed >> 32) * PRIME_2 & ~SIGN
    return mixed ^ mixed >> 29


@inline
def is_unique_among_strings(hash: int) -> bool:
    return hash > 0


def _compute_string_hash(string: Str) -> int:
    string.hash = _hash_brief(string) if _is_brief(string) else _hash_long(string)
    return string.hash


@inline
def _hash_long(string: Str) -> int:
    mixed = string.length * PRIME_1
    chunks = cast(Ptr[int], string.data)
    for index in paced(range(word_count(string))):
        mixed = (mixed ^ chunks[index]) * GOLDEN
        mixed ^= lshr(mixed, 32)
    return lshr(mixed * PRIME_2, 2) | SIGN


@inline
def hash_if_quick(string: Str) -> int:
    """Zero if it would take a call."""
    if string.hash == 0 and _is_brief(string):
        string.hash = _hash_brief(string)
    return string.hash


@inline
def has_two_shorts(source: Tuple) -> bool:
    return source.length == 2 and is_short(source.items[0]) & is_short(source.items[1])


@inline
def hash_pair(pair: Tuple) -> int:
    """Of short ints."""
    first = _mix(PRIME_5, hash_short(pair.items[0]))
    return _finish_mixing(_mix(first, hash_short(pair.items[1])), 2)


@builtin("tuple.__hash__", "show(self)")
def hash_tuple(self: Tuple, /) -> int:
    """A short tuple of short ints and hashed strings needs no calls."""
    if has_two_shorts(self):
        return hash_pair(self)
    if unlikely(self.length > LONGEST_PLAIN):
        return _hash_any_tuple(self)
    mixed = PRIME_5
    for index in range(self.length):
        item = self.items[index]
        if is_short(item):
            mixed = _mix(mixed, hash_short(item))
        elif holds(item, Str) and unbox(item, Str).hash:
            mixed = _mix(mixed, unbox(item, Str).hash)
        else:
            return _hash_any_tuple(self)
    return _finish_mixing(mixed, self.length)


def _hash_any_tuple(source: Tuple) -> int:
    charge_bulk(source.length if source.length > LONGEST_PLAIN else 0)
    mixed = PRIME_5
    for index in paced(range(source.length)):
        item = source.items[index]
        mixed = _mix(mixed, hash_nested(item) if holds(item, Tuple) else hash_of(item))
    return _finish_mixing(mixed, source.length)


@inline
def _mix(mixed: int, hash: int) -> int:
    mixed += hash * PRIME_2
    return (mixed << 31 | lshr(mixed, 33)) * PRIME_1


@inline
def _finish_mixing(mixed: int, length: int) -> int:
    mixed += length ^ (PRIME_5 ^ 3527539)
    return 1546275796 if mixed == -1 else mixed


def hash_nested(item: Word) -> int:
    charge(1)
    enter()
    try:
        return hash_tuple(unbox(item, Tuple))
    finally:
        leave()
