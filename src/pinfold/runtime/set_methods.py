"""The constructors, operators and methods of `set` and `frozenset`, which share all that changes nothing."""

from typing import cast

from pinfold.dialect.vocabulary import box, builtin, builtin_class, holds, text, unbox
from pinfold.runtime import lists, sequences, set_algebra, sets, tuples
from pinfold.runtime.arguments import expect
from pinfold.runtime.comparing import EQ, GE, GT, LE, LT, holds_for_ints
from pinfold.runtime.layouts import FrozenSet, HashSet, Rest, Set, Str, Tuple
from pinfold.runtime.limits import charge
from pinfold.runtime.protocol import NOT_IMPLEMENTED, begin_printing, end_printing
from pinfold.runtime.words import class_of, is_short, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import FALSE, UNIT, Word

# The flows. Either of two equal keys may be the one that a result keeps.
_HASHES = "compare(items(iterable), items(iterable)); "
_ONE = "compare(items(self) | items(other), items(self) | items(other)); "
_MANY = "compare(items(self) | items(items(others)), items(self) | items(items(others))); "
_TESTS = _ONE + "return bool"
_ADDS = "put(self, items(other)); return self"


@builtin("set", _HASHES + "return set(items(iterable))")
def set_of(iterable: Word = UNIT, /) -> Set:
    made = sets.new_set()
    if iterable != UNIT:
        set_algebra.update(made, iterable)
    return made


@builtin("frozenset", _HASHES + "return frozenset(items(iterable))")
def frozenset_of(iterable: Word = UNIT, /) -> FrozenSet:
    made = sets.new_frozenset()
    if iterable != UNIT:
        set_algebra.update(made, iterable)
    return made


@builtin("_native.constant_frozenset", "return frozenset(items(constants))")
def constant_frozenset(constants: Tuple, /) -> FrozenSet:
    return frozenset_of(box(constants))


@builtin("_native.constant_set", "return set(items(constants))")
def constant_set(constants: Tuple, /) -> Set:
    return set_of(box(constant_frozenset(constants)))


@builtin("_native.among_constants", "compare(items(constants), item)")
def is_among(item: Word, constants: Tuple, /) -> bool:
    """`item in {*constants}`. A plain item is equal only to constants with its hash, so a scan will do."""
    if is_short(item) or holds(item, Str):
        return tuples.contains(constants, item)
    return sets.contains(set_of(box(constants)), item)


@builtin("set.__init__", "put(self, items(iterable))")
def initialise(self: Set, iterable: Word = UNIT, /) -> None:
    sets.clear(self)
    if iterable != UNIT:
        set_algebra.update(self, iterable)


def _like(model: HashSet, result: HashSet) -> Word:
    """A new set, frozen if the model is."""
    return box(sets.take_over(sets.new_frozenset(), result) if model.kind == HeapKind.FROZENSET else result)


def _receiver(word: Word) -> HashSet:
    """For methods that need `self` as it is, which may be an instance of a subclass."""
    if not sets.is_set(unwrap(word)):
        raise TypeError(f"expected a set, not {class_of(word).error_name}")
    return unbox(unwrap(word), HashSet)


def _mutable(word: Word) -> Set:
    return cast(Set, expect(word, builtin_class("set")))


@builtin("set.__len__", "ignore(self)")
@builtin("frozenset.__len__", "ignore(self)")
def length_of(self: HashSet, /) -> int:
    return self.length


@builtin("set.copy", "return set(items(self))")
def copy(self: Set, /) -> Set:
    return set_of(box(self))


@builtin("frozenset.copy", "return self")
def itself(self: FrozenSet, /) -> FrozenSet:
    return self


@builtin("set.union", _MANY + "return set(items(self) | items(items(others)))")
@builtin("frozenset.union", _MANY + "return frozenset(items(self) | items(items(others)))")
def union(self: HashSet, /, others: Rest) -> Word:
    result = set_algebra.copy(self)
    for index in range(others.length):
        charge(1)
        if others.items[index] != box(self):
            set_algebra.update(result, others.items[index])
    return _like(self, result)


@builtin("set.update", "put(self, items(items(others)))")
def update(self: HashSet, /, others: Rest) -> None:
    for index in range(others.length):
        charge(1)
        set_algebra.update(self, others.items[index])


def _common(source: HashSet, others: Tuple) -> HashSet:
    result = source if others.length else set_algebra.copy(source)
    for index in range(others.length):
        charge(1)
        result = set_algebra.intersection(result, others.items[index])
    return result


@builtin("set.intersection", _MANY + "return set(items(self) | items(items(others)))")
@builtin("frozenset.intersection", _MANY + "return frozenset(items(self) | items(items(others)))")
def intersection(self: HashSet, /, others: Rest) -> Word:
    return _like(self, _common(self, others))


@builtin("set.intersection_update", "put(self, items(items(others)))")
def intersection_update(self: HashSet, /, others: Rest) -> None:
    sets.take_over(self, _common(self, others))


@builtin("set.difference", _MANY + "return set(items(self))")
@builtin("frozenset.difference", _MANY + "return frozenset(items(self))")
def difference(self: HashSet, /, others: Rest) -> Word:
    result = set_algebra.difference(self, others.items[0]) if others.length else set_algebra.copy(self)
    for index in range(1, others.length):
        charge(1)
        set_algebra.subtract(result, others.items[index])
    return _like(self, result)


@builtin("set.difference_update", _MANY)
def difference_update(self: HashSet, /, others: Rest) -> None:
    for index in range(others.length):
        charge(1)
        set_algebra.subtract(self, others.items[index])


@builtin("set.symmetric_difference", _ONE + "return set(items(self) | items(other))")
@builtin("frozenset.symmetric_difference", _ONE + "return frozenset(items(self) | items(other))")
def symmetric_difference(self: HashSet, other: Word, /) -> Word:
    return _like(self, set_algebra.symmetric_difference(self, other))


@builtin("set.symmetric_difference_update", "put(self, items(other))")
def symmetric_difference_update(self: HashSet, other: Word, /) -> None:
    set_algebra.toggle(self, other)


@builtin("set.isdisjoint", _TESTS)
@builtin("frozenset.isdisjoint", _TESTS)
def is_disjoint(self: HashSet, other: Word, /) -> bool:
    return set_algebra.is_disjoint(self, other)


@builtin("set.issubset", _TESTS)
@builtin("frozenset.issubset", _TESTS)
def is_subset(self: HashSet, other: Word, /) -> bool:
    if sets.is_set(unwrap(other)):
        return set_algebra.is_within(self, _receiver(other))
    return set_algebra.intersection(self, other).length == self.length


@builtin("set.issuperset", _TESTS)
@builtin("frozenset.issuperset", _TESTS)
def is_superset(self: HashSet, other: Word, /) -> bool:
    if sets.is_set(unwrap(other)):
        return set_algebra.is_within(_receiver(other), self)
    return not set_algebra.any_has_membership(other, self, False)


def _compare(comparison: int, left: HashSet, other: Word) -> Word:
    if not sets.is_set(unwrap(other)):
        return NOT_IMPLEMENTED
    right = _receiver(other)
    if not holds_for_ints(comparison, left.length, right.length):
        return FALSE
    if comparison == GT or comparison == GE:
        left, right = right, left
    return box(set_algebra.is_within(left, right))


@builtin("set.__eq__", _TESTS)
@builtin("frozenset.__eq__", _TESTS)
def equals(self: HashSet, other: Word, /) -> Word:
    return _compare(EQ, self, other)


@builtin("set.__lt__", _TESTS)
@builtin("frozenset.__lt__", _TESTS)
def less(self: HashSet, other: Word, /) -> Word:
    return _compare(LT, self, other)


@builtin("set.__le__", _TESTS)
@builtin("frozenset.__le__", _TESTS)
def less_or_equal(self: HashSet, other: Word, /) -> Word:
    return _compare(LE, self, other)


@builtin("set.__gt__", _TESTS)
@builtin("frozenset.__gt__", _TESTS)
def greater(self: HashSet, other: Word, /) -> Word:
    return _compare(GT, self, other)


@builtin("set.__ge__", _TESTS)
@builtin("frozenset.__ge__", _TESTS)
def greater_or_equal(self: HashSet, other: Word, /) -> Word:
    return _compare(GE, self, other)


@builtin("set.__or__", _ONE + "return set(items(self) | items(other))")
@builtin("frozenset.__or__", _ONE + "return frozenset(items(self) | items(other))")
def either(self: HashSet, other: Word, /) -> Word:
    return union(self, tuples.single(other)) if sets.is_set(unwrap(other)) else NOT_IMPLEMENTED


@builtin("set.__ior__", _ADDS)
def either_in_place(self: Word, other: Word, /) -> Word:
    if not sets.is_set(unwrap(other)):
        return NOT_IMPLEMENTED
    set_algebra.update(_mutable(self), other)
    return self


@builtin("set.__and__", _ONE + "return set(items(self) | items(other))")
@builtin("frozenset.__and__", _ONE + "return frozenset(items(self) | items(other))")
def both(self: HashSet, other: Word, /) -> Word:
    return _like(self, set_algebra.intersection(self, other)) if sets.is_set(unwrap(other)) else NOT_IMPLEMENTED


@builtin("set.__iand__", _ADDS)
def both_in_place(self: Word, other: Word, /) -> Word:
    if not sets.is_set(unwrap(other)):
        return NOT_IMPLEMENTED
    sets.take_over(_mutable(self), set_algebra.intersection(_mutable(self), other))
    return self


@builtin("set.__sub__", _ONE + "return set(items(self))")
@builtin("frozenset.__sub__", _ONE + "return frozenset(items(self))")
def minus(self: HashSet, other: Word, /) -> Word:
    return _like(self, set_algebra.difference(self, other)) if sets.is_set(unwrap(other)) else NOT_IMPLEMENTED


@builtin("set.__isub__", _ONE + "return self")
def minus_in_place(self: Word, other: Word, /) -> Word:
    if not sets.is_set(unwrap(other)):
        return NOT_IMPLEMENTED
    set_algebra.subtract(_mutable(self), other)
    return self


@builtin("set.__xor__", _ONE + "return set(items(self) | items(other))")
@builtin("frozenset.__xor__", _ONE + "return frozenset(items(self) | items(other))")
def just_one(self: HashSet, other: Word, /) -> Word:
    return symmetric_difference(self, other) if sets.is_set(unwrap(other)) else NOT_IMPLEMENTED


@builtin("set.__ixor__", _ADDS)
def just_one_in_place(self: Word, other: Word, /) -> Word:
    if not sets.is_set(unwrap(other)):
        return NOT_IMPLEMENTED
    set_algebra.toggle(_mutable(self), other)
    return self


@builtin("set.__repr__", "show(self)")
@builtin("frozenset.__repr__", "show(self)")
def describe(self: Word, /) -> Str:
    name = class_of(self).name
    if _receiver(self).length == 0:
        return text(f"{name}()")
    if not begin_printing(self):
        return text(f"{name}(...)")
    try:
        listed = sequences.describe_items(box(lists.list_of(self)), text("{"), text("}"))
        return listed if holds(self, Set) else text(f"{name}({listed})")
    finally:
        end_printing()
