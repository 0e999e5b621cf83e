"""`product`, `permutations` and the two kinds of `combinations`.

Each keeps an array of indices into its pool. A step moves the array to its successor, and copies out the items.
"""

from collections.abc import Callable
from typing import cast

from pinfold.dialect.vocabulary import Ptr, box, builtin, holds, inline, new, paced, unbox
from pinfold.runtime import sequences, tuples
from pinfold.runtime.arguments import to_index
from pinfold.runtime.iteration import end_iterator
from pinfold.runtime.layouts import Buffer, Iterator, Rest, Tuple
from pinfold.runtime.limits import BULK_SHIFT, charge, charge_bulk, spend
from pinfold.runtime.words import is_int, unwrap
from pinfold.values.word import NONE, Word

_ARRANGES = "return iterator(tuple_of(items(iterable)))"


class Arranger(Iterator):
    """`advance` finds the successor of the first `width` indices, and is false if they have none."""

    pool: Tuple
    indices: Buffer
    width: int
    started: bool
    advance: Callable[[Arranger], bool]


class Product(Arranger, name="itertools.product"):
    """Its pool has a tuple for each position."""


class Permutations(Arranger, name="itertools.permutations"):
    """The indices after the first `width` are the unused ones, in ascending order."""


class Combinations(Arranger, name="itertools.combinations"):
    pass


class Multisets(Arranger, name="itertools.combinations_with_replacement"):
    pass


@inline
def _indices(arranger: Arranger) -> Ptr[int]:
    return cast(Ptr[int], arranger.indices.words)


def _start(
    made: Arranger, pool: Tuple, width: int, count: int, stride: int, advance: Callable[[Arranger], bool]
) -> Word:
    """Begin with `count` indices that rise from zero by `stride`."""
    charge_bulk(sequences.repeated_length(1, count))
    made.indices = new(Buffer, count)
    made.step, made.pool, made.width, made.advance = _step, pool, width, advance
    indices = _indices(made)
    for position in paced(range(count)):
        indices[position] = position * stride
    return box(made)


def _empty(made: Arranger) -> Word:
    end_iterator(made)
    return box(made)


def _step(iterator: Iterator) -> Word:
    self = cast(Arranger, iterator)
    charge_bulk(self.width)
    items = tuples.new_tuple(self.width)
    if self.started and not self.advance(self):
        return end_iterator(self)
    self.started = True
    indices, is_product = _indices(self), holds(box(self), Product)
    for position in range(self.width):
        pool = unbox(self.pool.items[position], Tuple) if is_product else self.pool
        items.items[position] = pool.items[indices[position]]
    return box(items)


def _checked_width(r: int) -> int:
    if r < 0:
        raise ValueError("r cannot be negative")
    return r


@builtin("itertools.product", "return iterator(tuple_of(items(items(iterables))))")
def product(iterables: Rest, *, repeat: int = 1) -> Word:
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    pools, has_items = tuples.new_tuple(iterables.length if repeat else 0), True
    for index in range(pools.length):
        charge(1)
        pool = tuples.tuple_of(iterables.items[index])
        pools.items[index] = box(pool)
        has_items &= pool.length > 0
    if not has_items:
        return _empty(new(Product))
    pools = unbox(tuples.repeat(pools, box(repeat)), Tuple)
    return _start(new(Product), pools, pools.length, pools.length, 0, _advance_product)


def _advance_product(self: Arranger) -> bool:
    indices = _indices(self)
    for position in reversed(range(self.width)):
        indices[position] += 1
        if indices[position] < unbox(self.pool.items[position], Tuple).length:
            return True
        indices[position] = 0
    return False


@builtin("itertools.permutations", _ARRANGES)
def permutations(iterable: Word, r: Word = NONE) -> Word:
    pool = tuples.tuple_of(iterable)
    if r != NONE and not is_int(unwrap(r)):
        raise TypeError("Expected int as r")
    width = pool.length if r == NONE else to_index(r)
    if width < 0:
        raise ValueError("r must be non-negative")
    if width > pool.length:
        return _empty(new(Permutations))
    return _start(new(Permutations), pool, width, pool.length, 1, _advance_permutation)


def _advance_permutation(self: Arranger) -> bool:
    """Swap the last index that can rise for the least unused one above it. Those that cannot become unused."""
    indices, last = _indices(self), self.pool.length - 1
    for position in reversed(range(self.width)):
        current = indices[position]
        if current < indices[last]:
            above = position + 1
            while indices[above] < current:
                above += 1
            indices[position], indices[above] = indices[above], current
            spend(above >> BULK_SHIFT)
            return True
        for index in range(position, last):
            indices[index] = indices[index + 1]
        indices[last] = current
        spend(last >> BULK_SHIFT)
    return False


@builtin("itertools.combinations", _ARRANGES)
def combinations(iterable: Word, r: int) -> Word:
    pool = tuples.tuple_of(iterable)
    if _checked_width(r) > pool.length:
        return _empty(new(Combinations))
    return _start(new(Combinations), pool, r, r, 1, _advance_combination)


@builtin("itertools.combinations_with_replacement", _ARRANGES)
def multisets(iterable: Word, r: int) -> Word:
    pool = tuples.tuple_of(iterable)
    if _checked_width(r) and pool.length == 0:
        return _empty(new(Multisets))
    return _start(new(Multisets), pool, r, r, 0, _advance_combination)


def _advance_combination(self: Arranger) -> bool:
    indices, stride = _indices(self), int(holds(box(self), Combinations))
    for position in reversed(range(self.width)):
        if indices[position] + stride * (self.width - 1 - position) < self.pool.length - 1:
            indices[position] += 1
            for later in range(position + 1, self.width):
                indices[later] = indices[later - 1] + stride
            return True
    return False
