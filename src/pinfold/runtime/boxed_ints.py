"""Arithmetic on ints that come from words and go back into one, as in `self.count += 1`.

Each has one way out to the general case, where unboxing, operating and boxing would have four.
"""

from pinfold.dialect.vocabulary import (
    add_overflows,
    bits,
    box,
    cold,
    inline,
    likely,
    lshr,
    mul_overflows,
    sub_overflows,
)
from pinfold.runtime import ints
from pinfold.runtime.words import as_short, box_short, is_short
from pinfold.values.word import TAG_SHIFT, Word

TAG_BITS = 64 - TAG_SHIFT


@inline
def _raised(word: Word) -> int:
    """A short int in the top bits, where the processor's own test for overflow applies to it."""
    return bits(word) << TAG_BITS


@inline
def add(left: Word, right: Word) -> Word:
    if likely(is_short(left) & is_short(right) & (not add_overflows(_raised(left), _raised(right)))):
        return box_short(lshr(_raised(left) + _raised(right), TAG_BITS))
    return _add_any(left, right)


@inline
def subtract(left: Word, right: Word) -> Word:
    if likely(is_short(left) & is_short(right) & (not sub_overflows(_raised(left), _raised(right)))):
        return box_short(lshr(_raised(left) - _raised(right), TAG_BITS))
    return _subtract_any(left, right)


@inline
def multiply(left: Word, right: Word) -> Word:
    if likely(is_short(left) & is_short(right) & (not mul_overflows(_raised(left), as_short(right)))):
        return box_short(lshr(_raised(left) * as_short(right), TAG_BITS))
    return _multiply_any(left, right)


@cold
def _add_any(left: Word, right: Word) -> Word:
    return box(ints.add(ints.from_word(left), ints.from_word(right)))


@cold
def _subtract_any(left: Word, right: Word) -> Word:
    return box(ints.subtract(ints.from_word(left), ints.from_word(right)))


@cold
def _multiply_any(left: Word, right: Word) -> Word:
    return box(ints.multiply(ints.from_word(left), ints.from_word(right)))
