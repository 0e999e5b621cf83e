"""The heap's memory, and the meter.

A region is a row of blocks, with an `END` that describes it. A block is a page of small objects, one large
object, or a hole. A small heap takes each region from the C allocator, just large enough for one page or object, so
that thousands of instances can share the process's spare memory. Beyond that, regions are mapped from the system.

The meter counts all that may be resident, holes included, so no pattern of allocation can hide memory from it.
It leaves out only the inside of an `ABSENT` hole, whose pages have gone back to the system.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    bits,
    context,
    fill_bytes,
    inline,
    leading_zeros,
    likely,
    prefetch,
    size_of,
)
from pinfold.runtime import libc
from pinfold.runtime.layouts import GRANULE, HOLE_CLASSES, Block, Object
from pinfold.runtime.limits import is_late
from pinfold.values.memory import (
    GIVE_BACK,
    PRIVATE_MEMORY,
    READ_AND_WRITE,
    SYSTEM_PAGE,
    USE_HUGE_PAGES,
    USE_SMALL_PAGES,
)

# What a block is used for.
HOLE = 0
ABSENT = 1
PAGE = 2
LARGE = 3
END = 4

PAGE_SIZE = 4096

SMALLEST_HOLE_SHIFT = 9  # nothing would fit a smaller one
FITS_TRIED = 8

SMALL_HEAP = 4 << 20
USUAL_REGION = 2 << 20  # one huge page, which the system clears many times faster than as many small ones
SHARING_SHIFT = 3  # a block larger than this part of that has a region of its own
LEAST_REGIONS = 16  # under a low limit, both of those shrink so that so many would fit it

# A script that has just dropped large objects is likely to make more, so a collection keeps this much extra for them.
SPARE_MAPPED = 64 << 20

POISON = 0xDB
QUARANTINE_REGIONS = 4096


@inline
def block_at(block: Block, offset: int) -> Block:
    return cast(Block, bits(block) + offset)


@inline
def size_of_object(found: Object) -> int:
    return (
        found.size_class * GRANULE
        if likely(found.size_class != 0)
        else cast(Block, bits(found) - size_of(Block)).stride
    )


@inline
def object_in(block: Block, index: int) -> Object:
    return cast(Object, block.body + index * block.stride)


@inline
def first_block(region: Block | None) -> Block | None:
    return block_at(region, size_of(Block) - region.size) if region else None


@inline
def block_after(block: Block) -> Block | None:
    """With `first_block(context().regions)`, this visits the whole heap."""
    following = block_at(block, block.size)
    return first_block(following.next) if following.use == END else following


@inline
def room() -> int:
    return context().memory_limit - context().committed


@inline
def _count(size: int) -> None:
    state = context()
    state.committed += size
    state.peak_committed = max(state.peak_committed, state.committed)


@inline
def _inside(start: int, size: int) -> int:
    """How much of a hole lies in whole pages of the system's, past its header."""
    return max((start + size & -SYSTEM_PAGE) - (start + size_of(Block) + SYSTEM_PAGE - 1 & -SYSTEM_PAGE), 0)


@inline
def absent_bytes(block: Block) -> int:
    return _inside(bits(block), block.size) if block.use == ABSENT else 0


def give_back(start: int, size: int) -> None:
    """Drop the pages that `_inside` measures."""
    inside = _inside(start, size)
    libc.madvise((start + size & -SYSTEM_PAGE) - inside, inside, GIVE_BACK)


@inline
def _hole_class(size: int) -> int:
    return 63 - SMALLEST_HOLE_SHIFT - leading_zeros(size)


def add_hole(block: Block, size: int, use: int) -> None:
    state = context()
    block.size, block.use, block.count = size, use, 0
    if size >> SMALLEST_HOLE_SHIFT and not state.stressed:
        holes = state.holes[_hole_class(size)]
        block.next, holes.first = holes.first, block


def take(size: int, may_grow: bool) -> Block | None:
    """A block with only its size written, or None if there is no room. The size is a multiple of a header's."""
    hole = _find_hole(size) if size >> SMALLEST_HOLE_SHIFT else None
    if hole is None:
        hole = _new_region(size) if may_grow else None
        if hole is None:
            return None
    elif hole.use == ABSENT:
        _count(_cost(hole, size))
    if hole.size > size:
        add_hole(block_at(hole, size), hole.size - size, hole.use)
    hole.size = size
    return hole


@inline
def _cost(hole: Block, size: int) -> int:
    return absent_bytes(hole) - _inside(bits(hole) + size, hole.size - size)


@inline
def _find_hole(size: int) -> Block | None:
    for number in range(_hole_class(size), HOLE_CLASSES):
        holes = context().holes[number]
        hole = holes.first
        previous: Block | None = None
        for _ in range(FITS_TRIED):
            if hole is None:
                break
            if hole.size >= size and (hole.use == HOLE or _cost(hole, size) <= room()):
                if previous:
                    previous.next = hole.next
                else:
                    holes.first = hole.next
                return hole
            previous, hole = hole, hole.next
    return None


def _new_region(size: int) -> Block | None:
    """Gives its one hole, which is in no list."""
    state = context()
    total, share = max(size, 0 if state.stressed else PAGE_SIZE) + size_of(Block), state.memory_limit // LEAST_REGIONS
    is_mapped = not state.stressed and state.from_allocator + total > min(SMALL_HEAP, share)
    if is_mapped:
        usual = min(min(USUAL_REGION, share), room()) & -SYSTEM_PAGE
        total = usual if total <= usual >> SHARING_SHIFT else total + SYSTEM_PAGE - 1 & -SYSTEM_PAGE
    if total > room():
        return None
    start = libc.mmap(0, total, READ_AND_WRITE, PRIVATE_MEMORY, -1, 0) if is_mapped else bits(libc.malloc(total))
    if start <= 0:
        return None
    if is_mapped:
        libc.madvise(start, total, USE_HUGE_PAGES)
    else:
        state.from_allocator += total
    _count(total)
    hole = cast(Block, start)
    hole.size, hole.use = total - size_of(Block), HOLE
    region = block_at(hole, hole.size)
    region.size, region.use, region.is_mapped, region.is_pinned = total, END, is_mapped, False
    region.next, state.regions = state.regions, region
    return hole


def tidy(frees_unmarked: bool, keep: int, hollows: bool, is_timed: bool) -> int:
    """Join neighbouring holes and list them afresh, after freeing the unmarked large objects if that is asked for.

    Past the first `keep` bytes, regions that are empty are freed, and with `hollows` other holes become absent.
    That takes time, so it is left undone once the call is late. Gives what is left of `keep`.
    """
    state = context()
    spare = SPARE_MAPPED if frees_unmarked else 0
    fill_bytes(state.holes, 0, 8 * HOLE_CLASSES)
    region = state.regions
    last: Block | None = None
    while region:
        following, start = region.next, cast(Block, first_block(region))
        block, is_freed = start, False
        while block is not region:
            hole, size, absent = block, 0, 0
            while _is_free(block, frees_unmarked):
                size, absent = size + block.size, absent + absent_bytes(block)
                block = block_at(block, block.size)
            is_surplus = size > keep + (spare if region.is_mapped else 0) or state.stressed
            is_empty = hole is start and block is region and not region.is_pinned
            if block is not region:
                block = block_at(block, block.size)
            if size == 0:
                continue
            if is_surplus and is_empty and not (is_timed and region.is_mapped and is_late()):
                state.committed -= region.size - absent
                is_freed = True
            elif is_surplus and hollows and region.is_mapped and not (is_timed and is_late()):
                _hollow(region, hole, size, absent)
            else:
                keep -= _join(region, hole, size, absent, is_surplus)
        if not is_freed:
            last = region
        else:
            if last:
                last.next = following
            else:
                state.regions = following
            _retire(region)
        region = following
    return max(keep, 0)


@inline
def _is_free(block: Block, frees_unmarked: bool) -> bool:
    prefetch(block_at(block, 8 * block.size))  # Neighbours tend to be alike.
    if frees_unmarked and block.use == LARGE:
        found = cast(Object, block.body)
        if not found.mark:
            return True
        found.mark = 0
    return block.use <= ABSENT


@inline
def _join(region: Block, hole: Block, size: int, absent: int, is_surplus: bool) -> int:
    """Make one hole of a run of free blocks, with `absent` bytes among them. Gives how much stays resident."""
    if absent and (is_surplus or hole.size == size or absent > room()):
        _hollow(region, hole, size, absent)
        return 0
    _count(absent)
    add_hole(hole, size, HOLE)
    return 0 if is_surplus else size


def _hollow(region: Block, hole: Block, size: int, absent: int) -> None:
    inside = _inside(bits(hole), size)
    if inside > absent:
        if not absent:  # The system would otherwise fill the gap in a huge page again.
            libc.madvise(bits(first_block(region)), region.size, USE_SMALL_PAGES)
        give_back(bits(hole), size)
        context().committed -= inside - absent
    add_hole(hole, size, ABSENT if inside else HOLE)


def _retire(region: Block) -> None:
    """A stressed heap keeps a region for a while, so that a new object cannot hide the poison."""
    state = context()
    if not region.is_mapped:
        state.from_allocator -= region.size
    if not state.stressed:
        _free(region)
        return
    if state.quarantined == QUARANTINE_REGIONS:
        free_chain(state.quarantine, True)
        state.quarantine, state.quarantined = None, 0
    body = cast(Block, first_block(region)).body
    fill_bytes(body, POISON, bits(region) - bits(body))
    fill_bytes(body, 0, size_of(Object))  # an unmarked free block, which the collector aborts on
    region.next, state.quarantine = state.quarantine, region
    state.quarantined += 1


def _free(region: Block) -> None:
    if region.is_mapped:
        libc.munmap(bits(first_block(region)), region.size)
    else:
        libc.free(cast(Ptr[U8], first_block(region)))


def free_chain(region: Block | None, frees_pinned: bool) -> None:
    """This leaves the lists and the meter as they were."""
    while region:
        following = region.next
        if frees_pinned or not region.is_pinned:
            _free(region)
        region = following
