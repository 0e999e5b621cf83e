"""The table behind `functools.lru_cache`. One that has a limit is kept in order of use."""

from pinfold.dialect.vocabulary import Ptr, box, builtin, context, holds, inline, unbox
from pinfold.runtime import dicts, lists
from pinfold.runtime.calls import call, call_spread
from pinfold.runtime.hashing import hash_of
from pinfold.runtime.layouts import BigInt, Dict, Function, List, Str, Tuple
from pinfold.runtime.limits import charge, check_stack
from pinfold.runtime.tuples import from_words
from pinfold.runtime.words import as_short, box_short, is_short
from pinfold.values.word import NONE, Word

# The places in the list that holds a cache's state.
FUNCTION = 0
TABLE = 1
LIMIT = 2  # negative if there is none
HITS = 3
MISSES = 4


@inline
def _count(cache: List, place: int) -> None:
    cache.items.words[place] = box_short(as_short(cache.items.words[place]) + 1)


@builtin("_native.attach_cache")
def attach(wrapper: Function, cache: List, /) -> None:
    """From now on, a call with no keywords goes straight to the cache, without running the wrapper."""
    wrapper.cache = cache


def call_positional(cache: List, args: Ptr[Word], count: int) -> Word:
    """CPython keys a lone int or str by itself, so `1` and `1.0` differ."""
    check_stack()
    charge(1 + count)
    key = args[0] if count == 1 and _keys_itself(args[0]) else box(from_words(args, count))
    return _recall(cache, key, args, count, None)


@builtin("_native.call_memoised")
def call_with_key(cache: List, key: Word, args: Tuple, keywords: Dict, /) -> Word:
    """A cache does not count towards the recursion limit, and its wrapper has."""
    context().depth -= 1
    try:
        if key == NONE:
            return call_positional(cache, args.items, args.length)
        return _recall(cache, key, args.items, args.length, keywords)
    finally:
        context().depth += 1


@inline
def _recall(cache: List, key: Word, args: Ptr[Word], count: int, keywords: Dict | None) -> Word:
    table, limit = unbox(cache.items.words[TABLE], Dict), as_short(cache.items.words[LIMIT])
    hash = hash_of(key) if limit else 0
    position = dicts.find_hashed(table, key, hash) if limit else -1
    if position >= 0:
        _count(cache, HITS)
        result = dicts.entry_at(table, position).value
        if limit > 0 and position != table.used - 1:
            key = dicts.entry_at(table, position).key
            dicts.remove_at(table, position)
            dicts.add_new(table, key, hash, result)
        return result
    _count(cache, MISSES)
    if keywords:
        result = call_spread(cache.items.words[FUNCTION], lists.from_words(args, count), keywords)
    else:
        result = call(cache.items.words[FUNCTION], args, count, None)
    if limit and dicts.find_hashed(table, key, hash) < 0:
        if 0 < limit <= table.length:
            dicts.remove_at(table, dicts.next_position(table, 0))
        dicts.add_new(table, key, hash, result)
    return result


@inline
def _keys_itself(value: Word) -> bool:
    return is_short(value) or holds(value, Str) or holds(value, BigInt)
