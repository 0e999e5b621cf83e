"""`bisect`."""

from pinfold.dialect.vocabulary import box, builtin, holds, inline, lshr, text, unbox
from pinfold.runtime import attributes, lists, subscripts
from pinfold.runtime.arguments import to_index
from pinfold.runtime.calls import call1, call2
from pinfold.runtime.comparing import is_less
from pinfold.runtime.layouts import Dict, List
from pinfold.runtime.protocol import length_of
from pinfold.values.word import NONE, Word

# The sequence is indexed, not iterated. `keys` makes an object of a script's own class escape, to allow for that.
_ITEMS = "items(a) | keys(a)"
_SEARCHES = "compare(keyed(key, " + _ITEMS + "), x)"
_INSERTS = "put(a, x); compare(x, " + _ITEMS + "); compare(keyed(key, " + _ITEMS + "), keyed(key, x))"


@inline
def _search(sequence: Word, wanted: Word, low: int, limit: Word, key: Word, after_equals: bool) -> int:
    high = -1 if limit == NONE else to_index(limit)
    if low < 0:
        raise ValueError("lo must be non-negative")
    if holds(sequence, Dict):
        raise TypeError("dict is not a sequence")
    if high == -1:
        high = length_of(sequence)
    while low < high:
        middle = lshr(low + high, 1)
        item = subscripts.get_item(sequence, box(middle))
        if key != NONE:
            item = call1(key, item)
        if not is_less(wanted, item) if after_equals else is_less(item, wanted):
            low = middle + 1
        else:
            high = middle
    return low


@builtin("bisect.bisect_left", _SEARCHES)
def bisect_left(a: Word, x: Word, lo: int = 0, hi: Word = NONE, *, key: Word = NONE) -> int:
    return _search(a, x, lo, hi, key, False)


@builtin("bisect.bisect", _SEARCHES)
@builtin("bisect.bisect_right", _SEARCHES)
def bisect_right(a: Word, x: Word, lo: int = 0, hi: Word = NONE, *, key: Word = NONE) -> int:
    return _search(a, x, lo, hi, key, True)


def _insert(sequence: Word, index: int, item: Word) -> None:
    if holds(sequence, List):
        lists.insert(unbox(sequence, List), index, item)
    else:
        call2(attributes.get_attribute(sequence, text("insert")), box(index), item)


@builtin("bisect.insort_left", _INSERTS)
def insort_left(a: Word, x: Word, lo: int = 0, hi: Word = NONE, *, key: Word = NONE) -> None:
    _insert(a, bisect_left(a, x if key == NONE else call1(key, x), lo, hi, key=key), x)


@builtin("bisect.insort", _INSERTS)
@builtin("bisect.insort_right", _INSERTS)
def insort_right(a: Word, x: Word, lo: int = 0, hi: Word = NONE, *, key: Word = NONE) -> None:
    _insert(a, bisect_right(a, x if key == NONE else call1(key, x), lo, hi, key=key), x)
