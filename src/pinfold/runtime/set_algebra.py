"""Operations between a set and another iterable.

Which operand is walked, and when a table is copied or resized, decides the order of the result. So each
of those choices is CPython's.
"""

from pinfold.dialect.vocabulary import box, builtin, each, holds, paced, scratch, unbox
from pinfold.runtime import dicts, set_methods, sets
from pinfold.runtime.hashing import hash_element, hash_of, hash_string
from pinfold.runtime.iteration import item_at_or_next, sequence_or_iterator
from pinfold.runtime.layouts import Dict, HashSet, Set, Str
from pinfold.runtime.limits import charge
from pinfold.runtime.sets import (
    Walk,
    add_hashed,
    advance,
    discard_hashed,
    has_hashed,
    hash_at,
    key_at,
    start_walk,
)
from pinfold.runtime.strings import item_at
from pinfold.runtime.words import unwrap
from pinfold.values.word import UNIT, Word


def copy(source: HashSet) -> HashSet:
    made = sets.new_set()
    sets.merge(made, source)
    return made


@builtin("_native.spread_into_set", "put(target, items(other))")
def spread(target: Set, other: Word, /) -> None:
    update(target, other)


def update(target: HashSet, other: Word) -> None:
    if sets.is_set(unwrap(other)):
        sets.merge(target, unbox(unwrap(other), HashSet))
        return
    if holds(other, Dict):
        sets.make_room(target, unbox(other, Dict).length)
    if holds(other, Str):
        for index in range(unbox(other, Str).length):
            charge(1)
            char = item_at(unbox(other, Str), index)
            add_hashed(target, box(char), hash_string(char))
        return
    source, index = sequence_or_iterator(other), 0
    while True:
        charge(1)
        item, index = item_at_or_next(source, index), index + 1
        if item == UNIT:
            return
        add_hashed(target, item, hash_element(item))


def _has_membership(source: HashSet, other: HashSet, membership: bool) -> bool:
    """Whether any key of the source is in the other set, or any is not."""
    walk = start_walk(scratch(Walk, 1)[0])
    while advance(walk, source):
        if has_hashed(other, key_at(source, walk.position), hash_at(source, walk.position)) == membership:
            return True
    return False


def _select(source: HashSet, other: HashSet, membership: bool) -> HashSet:
    result, walk = sets.new_set(), start_walk(scratch(Walk, 1)[0])
    while advance(walk, source):
        key, hash = key_at(source, walk.position), hash_at(source, walk.position)
        if has_hashed(other, key, hash) == membership:
            sets.add_distinct(result, key, hash)
    return result


def intersection(source: HashSet, other: Word) -> HashSet:
    if sets.is_set(unwrap(other)):
        right = unbox(unwrap(other), HashSet)
        if right is source:
            return copy(source)
        return _select(source, right, True) if right.length > source.length else _select(right, source, True)
    result = sets.new_set()
    for item in each(other):
        hash = hash_of(item)
        if has_hashed(source, item, hash):
            add_hashed(result, item, hash)
            if result.length >= source.length:
                return result
    return result


def difference(source: HashSet, other: Word) -> HashSet:
    if sets.is_set(unwrap(other)) and source.length >> 2 <= unbox(unwrap(other), HashSet).length:
        return _select(source, unbox(unwrap(other), HashSet), False)
    if holds(other, Dict) and source.length >> 2 <= unbox(other, Dict).length:
        return _without_keys(source, unbox(other, Dict))
    result = copy(source)
    subtract(result, other)
    return result


def _without_keys(source: HashSet, table: Dict) -> HashSet:
    result, walk = sets.new_set(), start_walk(scratch(Walk, 1)[0])
    while advance(walk, source):
        key, hash = key_at(source, walk.position), hash_at(source, walk.position)
        if dicts.find_hashed(table, key, hash) < 0:
            sets.add_distinct(result, key, hash)
    return result


def subtract(target: HashSet, other: Word) -> None:
    if unwrap(other) == box(target):
        sets.clear(target)
    elif sets.is_set(unwrap(other)):
        right = unbox(unwrap(other), HashSet)
        _remove_each(target, intersection(target, other) if right.length >> 3 > target.length else right, False)
    else:
        for item in each(other):
            discard_hashed(target, item, hash_element(item))
    if target.fill - target.length > target.mask >> 2:
        sets.resize_for_growth(target)


def _remove_each(target: HashSet, source: HashSet, adds_missing: bool) -> None:
    walk = start_walk(scratch(Walk, 1)[0])
    while advance(walk, source):
        key, hash = key_at(source, walk.position), hash_at(source, walk.position)
        if not discard_hashed(target, key, hash) and adds_missing:
            add_hashed(target, key, hash)


def toggle(target: HashSet, other: Word) -> None:
    """The symmetric difference, in place."""
    if unwrap(other) == box(target):
        sets.clear(target)
    elif holds(other, Dict):
        keys = dicts.key_list(unbox(other, Dict))
        for index in paced(range(keys.length)):
            key = keys.items.words[index]
            if not discard_hashed(target, key, hash_element(key)):
                sets.add(target, key)
    else:
        _remove_each(
            target, unbox(unwrap(other), HashSet) if sets.is_set(unwrap(other)) else set_methods.set_of(other), True
        )


def symmetric_difference(source: HashSet, other: Word) -> HashSet:
    result = set_methods.set_of(other)
    toggle(result, box(source))
    return result


def is_within(source: HashSet, other: HashSet) -> bool:
    return source.length <= other.length and not _has_membership(source, other, False)


def any_has_membership(items: Word, table: HashSet, membership: bool) -> bool:
    """Whether any of the items is in the set, or any is not."""
    for item in each(items):
        if has_hashed(table, item, hash_element(item)) == membership:
            return True
    return False


def is_disjoint(source: HashSet, other: Word) -> bool:
    if not sets.is_set(other):
        return not any_has_membership(other, source, True)
    right = unbox(other, HashSet)
    if right.length > source.length:
        source, right = right, source
    return not _has_membership(right, source, True)
