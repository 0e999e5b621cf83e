"""Ints beyond 63 bits."""

from pinfold.dialect.vocabulary import Exact, cold


@cold
def add(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def subtract(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def multiply(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def floor_divide(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def modulo(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def power(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def shift_left(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def shift_right(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def bit_and(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def bit_or(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def bit_xor(left: Exact, right: Exact) -> Exact:
    raise NotImplementedError


@cold
def true_divide(left: Exact, right: Exact) -> float:
    raise NotImplementedError


@cold
def to_float(value: Exact) -> float:
    raise NotImplementedError


@cold
def order(left: Exact, right: Exact) -> int:
    """-1, 0 or 1. It neither fails nor allocates."""
    return 0


def residue(value: Exact, modulus: int) -> int:
    """The magnitude of a big int, modulo a positive machine word."""
    raise NotImplementedError


def wide_remainder(high: int, low: int, modulus: int) -> int:
    """The unsigned 128-bit `high:low` modulo `modulus`, for `high < modulus`."""
    return 0
