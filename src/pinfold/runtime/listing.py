"""Adding all the items of a builtin container, or of an iterator over one, to a list without stepping through them.

Each item costs a unit of fuel, as it would in a loop.
"""

from pinfold.dialect.vocabulary import Ptr, box, holds, inline, paced, special, trailing_zeros, unbox
from pinfold.runtime import deques, dict_subclasses, dicts, lists, sets, strings
from pinfold.runtime.deques import Deque
from pinfold.runtime.dict_views import DictKeys, DictValues, DictView
from pinfold.runtime.iteration import Cursor, ListIterator, TupleIterator, next_item
from pinfold.runtime.iterators import ListReverseIterator
from pinfold.runtime.layouts import Dict, HashSet, List, Str
from pinfold.runtime.limits import charge
from pinfold.runtime.pipelines import Chain
from pinfold.runtime.sequences import copy_words, count_of, is_sequence, items_of
from pinfold.values.word import UNIT, Word


def extend_at_once(target: List, source: Word) -> bool:
    """False if the source is of no such kind."""
    if holds(source, Dict):
        _add_entries(target, unbox(source, Dict), False)
    elif dict_subclasses.inherits(source, special("__iter__")):
        _add_entries(target, dict_subclasses.table_of(source), False)
    elif holds(source, DictKeys) or holds(source, DictValues):
        _add_entries(target, unbox(source, DictView).table, holds(source, DictValues))
    elif sets.is_set(source):
        _add_members(target, unbox(source, HashSet))
    elif holds(source, Str) and not unbox(source, Str).wide:
        _add_characters(target, unbox(source, Str))
    elif holds(source, Deque):
        _add_queued(target, unbox(source, Deque))
    elif holds(source, ListReverseIterator):
        _add_backwards(target, unbox(source, Cursor))
        return False
    elif holds(source, Chain):
        _add_chained(target, unbox(source, Chain))
    else:
        return False
    return True


@inline
def _room_for(target: List, count: int) -> Ptr[Word]:
    """The caller writes the items and then adds to the length."""
    charge(count)
    lists.reserve(target, target.length + count)
    return target.items.words + target.length


def _add_entries(target: List, table: Dict, takes_values: bool) -> None:
    room, count = _room_for(target, table.length), 0
    for position in paced(range(table.used)):
        entry = dicts.entry_at(table, position)
        if entry.key != UNIT:
            room[count] = entry.value if takes_values else entry.key
            count += 1
    target.length += count


def _add_members(target: List, table: HashSet) -> None:
    room, count = _room_for(target, table.length), 0
    for start in paced(range(0, table.mask + 1 if table.length else 0, sets.GROUP)):
        live = sets.live_slots(table, start)
        while live:
            room[count] = sets.key_at(table, start + trailing_zeros(live))
            count, live = count + 1, live & live - 1
    target.length += count


def _add_characters(target: List, string: Str) -> None:
    room = _room_for(target, string.length)
    for index in paced(range(string.length)):
        room[index] = box(strings.CHARACTERS[string.data[index]])
    target.length += string.length


def _add_queued(target: List, queue: Deque) -> None:
    room = _room_for(target, queue.count)
    for index in paced(range(queue.count)):
        room[index] = deques.item_at(queue, index)
    target.length += queue.count


def _add_backwards(target: List, cursor: Cursor) -> None:
    """It is left to the caller to find that the iterator has ended."""
    count = cursor.position
    if holds(cursor.source, List) and 0 < count <= unbox(cursor.source, List).length:
        room = _room_for(target, count)
        for index in paced(range(count)):
            room[index] = unbox(cursor.source, List).items.words[count - 1 - index]
        target.length, cursor.position = target.length + count, 0


def _add_chained(target: List, chain: Chain) -> None:
    while True:
        item = next_item(box(chain))
        if item == UNIT:
            return
        charge(1)
        lists.append(target, item)
        if holds(chain.current, ListIterator) or holds(chain.current, TupleIterator):
            _add_rest(target, unbox(chain.current, Cursor))


@inline
def _add_rest(target: List, cursor: Cursor) -> None:
    count = count_of(cursor.source) - cursor.position if is_sequence(cursor.source) else 0
    if count > 0:
        room = _room_for(target, count)
        copy_words(room, items_of(cursor.source) + cursor.position, count)
        target.length, cursor.position = target.length + count, cursor.position + count
