"""Subscripts whose keys are string literals.

Dicts that serve as records keep each key in the same place, so every such operation remembers where it last found its
own. That is only a hint, and is checked against the entry.
"""

from pinfold.dialect.vocabulary import apart, box, holds, inline, likely, unbox
from pinfold.runtime import dicts, subscripts
from pinfold.runtime.dicts import entry_at
from pinfold.runtime.key_families import tells_string
from pinfold.runtime.layouts import Cache, Dict, Str
from pinfold.values.word import Word


@inline
def _is_where_it_was(container: Word, key: Str, cache: Cache) -> bool:
    if not (holds(container, Dict) and cache.found < unbox(container, Dict).used):
        return False
    table = unbox(container, Dict)
    entry = entry_at(table, cache.found)
    return entry.key == box(key) or entry.hash == key.hash and tells_string(table.families, key.hash)


@inline
def _find_and_remember(table: Dict, key: Str, cache: Cache) -> int:
    position = dicts.find(table, box(key))
    if position >= 0:
        cache.found = position
    return position


def get_item(container: Word, key: Str, cache: Cache) -> Word:
    if likely(_is_where_it_was(container, key, cache)):
        return entry_at(unbox(container, Dict), cache.found).value
    return _get_elsewhere(container, key, cache)


@apart
def _get_elsewhere(container: Word, key: Str, cache: Cache) -> Word:
    if not holds(container, Dict):
        return subscripts.get_item(container, box(key))
    position = _find_and_remember(unbox(container, Dict), key, cache)
    if position < 0:
        dicts.raise_key_error(box(key))
    return entry_at(unbox(container, Dict), position).value


def set_item(container: Word, key: Str, value: Word, cache: Cache) -> None:
    if likely(_is_where_it_was(container, key, cache)):
        entry_at(unbox(container, Dict), cache.found).value = value
    else:
        _set_elsewhere(container, key, value, cache)


@apart
def _set_elsewhere(container: Word, key: Str, value: Word, cache: Cache) -> None:
    if not holds(container, Dict):
        subscripts.set_item(container, box(key), value)
        return
    table = unbox(container, Dict)
    position = _find_and_remember(table, key, cache)
    if position < 0:
        dicts.add_new(table, box(key), key.hash, value)
    else:
        entry_at(table, position).value = value
