"""Keys that are told apart by their hashes alone.

Reading the key that a table holds is usually a cache miss. Among strings, a brief one shares its hash with no other,
and the same goes for pairs of small ints. So each table notes the families of the keys that it has had, and while
there is only one, an equal hash can stand for an equal key.
"""

from pinfold.dialect.vocabulary import holds, inline, ult, unbox
from pinfold.runtime.hashing import has_two_shorts, is_unique_among_strings
from pinfold.runtime.layouts import Str, Tuple
from pinfold.runtime.words import as_short
from pinfold.values.keys import PAIR_LIMIT, KeyFamily
from pinfold.values.word import Word


@inline
def family_of(key: Word) -> int:
    if holds(key, Str):
        return KeyFamily.STRINGS
    return KeyFamily.PAIRS if is_pair(key) and _are_small(unbox(key, Tuple)) else KeyFamily.OTHERS


@inline
def is_pair(key: Word) -> bool:
    """Of short ints."""
    return holds(key, Tuple) and has_two_shorts(unbox(key, Tuple))


@inline
def _are_small(pair: Tuple) -> bool:
    return ult(as_short(pair.items[0]) + PAIR_LIMIT | as_short(pair.items[1]) + PAIR_LIMIT, 2 * PAIR_LIMIT)


@inline
def tells_string(families: int, hash: int) -> bool:
    return (families == KeyFamily.STRINGS) & is_unique_among_strings(hash)


@inline
def tells_pair(families: int, pair: Tuple) -> bool:
    """The ints -1 and -2 have one hash."""
    is_ambiguous = ult(as_short(pair.items[0]) + 2, 2) | ult(as_short(pair.items[1]) + 2, 2)
    return (families == KeyFamily.PAIRS) & _are_small(pair) & (not is_ambiguous)


@inline
def tells(families: int, key: Word, hash: int) -> bool:
    """Whether any of a table's keys that has this hash must equal this key."""
    if holds(key, Str):
        return tells_string(families, hash)
    return is_pair(key) and tells_pair(families, unbox(key, Tuple))
