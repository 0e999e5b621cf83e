"""`itertools.groupby` and `itertools.batched`."""

from typing import cast

from pinfold.dialect.vocabulary import box, builtin, new, words
from pinfold.runtime import tuples
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.iteration import end_iterator, iterate, next_nested
from pinfold.runtime.iterators import apply
from pinfold.runtime.layouts import Iterator
from pinfold.runtime.limits import charge
from pinfold.runtime.sequences import copy_words
from pinfold.values.word import NONE, UNIT, Word

USUAL_BATCH = 64
_KEY = "keyed(key, items(iterable))"


class GroupBy(Iterator, name="itertools.groupby"):
    """`item` has been read but not passed on, or else is UNIT. Only the latest group may take items."""

    source: Word
    function: Word
    item: Word
    key: Word
    latest: Group | None


class Group(Iterator, name="itertools._grouper"):
    parent: GroupBy
    key: Word
    is_current: bool


@builtin(
    "itertools.groupby",
    "compare(" + _KEY + ", " + _KEY + "); return iterator(tuple(" + _KEY + ", iterator(items(iterable))))",
)
def group_by(iterable: Word, key: Word = NONE) -> Word:
    source = iterate(iterable)
    made = new(GroupBy)
    made.step, made.source, made.function, made.item = _step_groups, source, key, UNIT
    return box(made)


def _read(self: GroupBy) -> bool:
    item = next_nested(self.source)
    key = item if item == UNIT or self.function == NONE else apply(self.function, words(item), 1)
    if key != UNIT:
        self.item, self.key = item, key
    return key != UNIT


def _step_groups(iterator: Iterator) -> Word:
    self = cast(GroupBy, iterator)
    previous = self.latest
    if previous:
        previous.is_current = False
    while self.item == UNIT or previous is not None and same_or_equal(previous.key, self.key):
        charge(1)
        if not _read(self):
            return UNIT
    group = new(Group)
    group.step, group.parent, group.key, group.is_current = _step_group, self, self.key, True
    self.latest = group
    return box(tuples.pair(group.key, box(group)))


def _step_group(iterator: Iterator) -> Word:
    self = cast(Group, iterator)
    parent = self.parent
    if not self.is_current or parent.item == UNIT and not _read(parent) or not same_or_equal(self.key, parent.key):
        return UNIT
    item, parent.item = parent.item, UNIT
    return item


class Batched(Iterator, name="itertools.batched"):
    source: Word
    size: int
    strict: bool


@builtin("itertools.batched", "return iterator(tuple_of(items(iterable)))")
def batched(iterable: Word, n: int, *, strict: bool = False) -> Word:
    if n < 1:
        raise ValueError("n must be at least one")
    source = iterate(iterable)
    made = new(Batched)
    made.step, made.source, made.size, made.strict = _step_batches, source, n, strict
    return box(made)


def _step_batches(iterator: Iterator) -> Word:
    self = cast(Batched, iterator)
    batch, count = tuples.new_tuple(min(self.size, USUAL_BATCH)), 0
    while count < self.size:
        charge(1)
        item = next_nested(self.source)
        if item == UNIT:
            end_iterator(self)
            if count and self.strict:
                raise ValueError("batched(): incomplete batch")
            return box(tuples.from_words(batch.items, count)) if count else UNIT
        if count == batch.length:
            filled, batch = batch, tuples.new_tuple(min(self.size, 2 * count))
            copy_words(batch.items, filled.items, count)
        batch.items[count] = item
        count += 1
    return box(batch)
