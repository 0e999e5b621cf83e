"""The table behind `functools.lru_cache`. One that has a limit is kept in order of use."""

from pinfold.dialect.vocabulary import box, builtin, context, holds, inline, unbox
from pinfold.runtime import dicts, lists
from pinfold.runtime.calls import call, call_spread
from pinfold.runtime.hashing import hash_of
from pinfold.runtime.layouts import BigInt, Dict, List, Str, Tuple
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


@builtin("_native.call_memoised")
def call_memoised(cache: List, key: Word, args: Tuple, keywords: Dict, /) -> Word:
    """A key of None means the arguments. CPython keys a lone int or str by itself, so `1` and `1.0` differ."""
    table, limit = unbox(cache.items.words[TABLE], Dict), as_short(cache.items.words[LIMIT])
    if key == NONE:
        key = args.items[0] if args.length == 1 and _keys_itself(args.items[0]) else box(args)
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
    result = _compute(cache.items.words[FUNCTION], args, keywords)
    if limit and dicts.find_hashed(table, key, hash) < 0:
        if 0 < limit <= table.length:
            dicts.remove_at(table, dicts.next_position(table, 0))
        dicts.add_new(table, key, hash, result)
    return result


@inline
def _keys_itself(value: Word) -> bool:
    return is_short(value) or holds(value, Str) or holds(value, BigInt)


@inline
def _compute(function: Word, args: Tuple, keywords: Dict) -> Word:
    """A cache does not count towards the recursion limit."""
    context().depth -= 1
    try:
        if keywords.length:
            return call_spread(function, lists.list_of(box(args)), keywords)
        return call(function, args.items, args.length, None)
    finally:
        context().depth += 1
