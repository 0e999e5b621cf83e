"""Words that host objects keep alive, each by its place in a table that the collector reads.

Another thread may drop its object while a script runs. So the table changes only under the GIL, and grows only
between the script's steps. A free place holds the next free one as an int, counting from 1.
"""

from typing import cast

from pinfold.dialect.vocabulary import U8, Ptr, bits, context
from pinfold.runtime import gil, libc
from pinfold.runtime.limits import stop
from pinfold.runtime.words import as_short, box_short
from pinfold.values.stops import Stop
from pinfold.values.word import Word


def add(word: Word) -> int:
    state = context()
    gil.hold()
    place = state.free_root - 1
    if place >= 0:
        state.free_root = as_short(state.roots[place])
    else:
        place = state.root_count
        if place & place - 1 == 0:
            grown = libc.realloc(cast(Ptr[U8], state.roots), 16 * max(place, 1))
            if not bits(grown):
                stop(Stop.MEMORY)
            state.roots = cast(Ptr[Word], grown)
        state.root_count += 1
    state.roots[place] = word
    return place


def remove(place: int) -> None:
    state = context()
    state.roots[place] = box_short(state.free_root)
    state.free_root = place + 1


def advance_epoch() -> None:
    """Make every host object that has a root stale, since the heap is about to be replaced or freed."""
    state = context()
    state.epoch += 1
    state.root_count = state.free_root = 0
    state.host_classes = None
