"""Allocation, the memory meter, and sweeping.

Small objects live in pages of equal blocks, and large ones in blocks of their own. Nothing moves. After a
collection a page is swept only when its size class runs out of blocks, just before it is used again.

A stressed heap collects at every allocation. It gives each object its own block, and poisons it when freed.
"""

from collections.abc import Callable
from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    U32,
    Ptr,
    bits,
    cold,
    context,
    fill_bytes,
    inline,
    likely,
    prefetch,
    size_of,
    ule,
    unlikely,
)
from pinfold.ir.interface import IMMORTAL
from pinfold.runtime import libc, loans, opaque
from pinfold.runtime.collector import forget_errors, mark_reachable
from pinfold.runtime.layouts import GRANULE, SIZE_CLASSES, Bin, FreeBlock, LargeBlock, Object, Page
from pinfold.runtime.limits import end_slice, start_clock, stop
from pinfold.values.stops import Stop

PAGE_SIZE = 4080  # with the C allocator's own header, 4 KiB
CACHE_LINE = 64
LARGEST_SMALL = (SIZE_CLASSES - 1) * GRANULE
LARGEST_OBJECT = 1 << 46

# An idle instance should stay small, so the room for garbage starts low and grows with each collection.
FIRST_ALLOWANCE = 64 << 10
USUAL_ALLOWANCE = 512 << 10  # fits a core's own cache

# Marking is dearer than missing the cache, so a heap with more to mark gets more room, up to this or its own size.
ROOMY_ALLOWANCE = 16 << 20
ROOM_PER_LIVE_BYTE = 8

# Between calls, a heap that is not large has only this much room for garbage, or as much as is live.
RESTING_ROOM = 16 << 10
LARGE_HEAP = 256 << 10

POISON = 0xDB
QUARANTINE_BLOCKS = 4096


@inline
def allocate(size: int, kind: int, layout: int) -> Object:
    """A block with only its header written."""
    if likely(ule(size, LARGEST_SMALL)):
        size_class = (size + GRANULE - 1) >> 4
        bin = context().bins[size_class]
        block = bin.free
        if block:
            bin.free = block.next
            return _with_header(cast(Object, block), kind, size_class, layout)
    return _allocate_slowly(size, kind, layout)


@inline
def _with_header(fresh: Object, kind: int, size_class: int, layout: int) -> Object:
    fresh.kind = kind
    fresh.mark = 0
    fresh.size_class = size_class
    fresh.layout = layout
    return fresh


@cold
def _allocate_slowly(size: int, kind: int, layout: int) -> Object:
    state = context()
    if not ule(size, LARGEST_OBJECT):
        stop(Stop.MEMORY)
    if state.failing_allocation:
        state.failing_allocation -= 1
        if state.failing_allocation == 0:
            stop(Stop.MEMORY)
    elif state.allowance <= 0 or state.stressed:
        collect()
    if size > LARGEST_SMALL or state.stressed:
        return _with_header(cast(Object, _large_block(size).body), kind, 0, layout)
    size_class = (size + GRANULE - 1) >> 4
    bin = state.bins[size_class]
    while bin.free is None:
        _refill(bin, size_class * GRANULE)
    block = bin.free
    bin.free = block.next
    return _with_header(cast(Object, block), kind, size_class, layout)


def reserve(size: int) -> None:
    """Make sure that `size` more bytes fit the limit, collecting first if they would not."""
    state = context()
    if size <= state.memory_limit - state.committed:
        return
    collect()
    _finish_sweeping()
    _release_spare_pages(0)
    if size > state.memory_limit - state.committed:
        stop(Stop.MEMORY)


def _commit(size: int) -> Ptr[U8]:
    reserve(size)
    memory = libc.malloc(size)
    if not bits(memory):
        stop(Stop.MEMORY)
    state = context()
    state.committed += size
    state.peak_committed = max(state.peak_committed, state.committed)
    return memory


def _large_block(size: int) -> LargeBlock:
    state = context()
    total = size_of(LargeBlock) + (size + 7 & -8)
    block = cast(LargeBlock, _commit(total))
    block.size, block.is_pinned = total, 0
    block.next = state.large
    state.large = block
    state.allowance -= total
    return block


@inline
def usable_bytes(size: int) -> int:
    """How much of a page its blocks take up, if they have this size."""
    return (PAGE_SIZE - size_of(Page)) // size * size


def _refill(bin: Bin, size: int) -> None:
    """Sweep one more page for a size class, or give it a new one."""
    state = context()
    page = bin.unswept
    if page:
        bin.unswept = page.next
        state.allowance -= _sweep(bin, page, size)
        _prefetch_page(bin.unswept)
    else:
        page = state.spare_pages
        if page:
            state.spare_pages = page.next
        else:
            page = cast(Page, _commit(PAGE_SIZE))
            page.is_pinned = 0
        for offset in range(0, usable_bytes(size), size):
            cast(Object, page.blocks + offset).mark = 0
        state.allowance -= _sweep(bin, page, size)
    page.next = bin.swept
    bin.swept = page


@inline
def _prefetch_page(page: Page | None) -> None:
    """Pages are scattered, so the processor cannot guess which one is swept next."""
    if page:
        for offset in range(0, PAGE_SIZE, CACHE_LINE):
            prefetch(cast(Ptr[U8], page) + offset)


@inline
def _sweep(bin: Bin, page: Page, size: int) -> int:
    """Unmark the survivors, and put the other blocks on the free list. Returns the bytes freed."""
    free = bin.free
    freed = 0
    offset = usable_bytes(size)
    while offset:
        offset -= size
        candidate = cast(Object, page.blocks + offset)
        if candidate.mark:
            candidate.mark = 0
        else:
            block = cast(FreeBlock, page.blocks + offset)
            block.next = free
            free = block
            freed += size
    bin.free = free
    return freed


def _finish_sweeping() -> None:
    """Sweep what is left from the last collection. Pages with no survivor become spare."""
    state = context()
    for size_class in range(1, SIZE_CLASSES):
        bin = state.bins[size_class]
        size = size_class * GRANULE
        while bin.unswept:
            page = bin.unswept
            bin.unswept = page.next
            free = bin.free
            if _sweep(bin, page, size) + size > PAGE_SIZE - size_of(Page):
                bin.free = free
                page.next = state.spare_pages
                state.spare_pages = page
            else:
                page.next = bin.swept
                bin.swept = page


def _release_spare_pages(keep: int) -> int:
    """Returns how far those that are left fall short of `keep` bytes."""
    state = context()
    page = state.spare_pages
    state.spare_pages = None
    while page:
        following = page.next
        if keep > 0:
            keep -= PAGE_SIZE
            page.next = state.spare_pages
            state.spare_pages = page
        else:
            state.committed, state.freed = state.committed - PAGE_SIZE, state.freed + PAGE_SIZE
            _free(page)
        page = following
    return max(keep, 0)


def _sweep_large_blocks() -> None:
    state = context()
    block = state.large
    state.large = None
    while block:
        following = block.next
        if cast(Object, block.body).mark:
            cast(Object, block.body).mark = 0
            state.live_bytes += block.size
            block.next = state.large
            state.large = block
        else:
            state.committed, state.freed = state.committed - block.size, state.freed + block.size
            _free_large_block(block)
        block = following


def _free_large_block(block: LargeBlock) -> None:
    state = context()
    if not state.stressed or block.is_pinned:
        _free(cast(Page, block))
        return
    # Keeping the block for a while stops the C allocator from hiding the poison under a new object.
    if state.quarantined == QUARANTINE_BLOCKS:
        _free_chain(cast(Page, state.quarantine))
        state.quarantine, state.quarantined = None, 0
    fill_bytes(block.body, POISON, block.size - size_of(LargeBlock))
    cast(Ptr[U32], block.body)[0] = 0  # an unmarked free block, which the collector aborts on
    block.next = state.quarantine
    state.quarantine = block
    state.quarantined += 1


def collect() -> None:
    state = context()
    start_clock()
    _finish_sweeping()
    mark_reachable()
    loans.end_unreachable()
    _sweep_large_blocks()
    for size_class in range(1, SIZE_CLASSES):
        bin = state.bins[size_class]
        bin.free, bin.swept, bin.unswept = None, None, bin.swept
    state.least_allowance = min(2 * state.least_allowance, USUAL_ALLOWANCE)
    roomy = min(ROOM_PER_LIVE_BYTE * state.live_bytes, ROOMY_ALLOWANCE)
    state.allowance = max(max(state.least_allowance, roomy), state.live_bytes)
    _release_spare_pages(state.allowance)
    end_slice()  # Collecting costs no fuel, but it does take time.


@inline
def rest() -> None:
    """A call has ended, and its result has been copied. Thousands of instances may be idle, so each is kept small.

    A call that is late already leaves this to the next.
    """
    if unlikely(context().committed > context().resting_size) and context().stop != Stop.TIMEOUT:
        shrink(True)


def shrink(keeps_room: bool) -> None:
    """Collect, and give back the pages that have no survivor. Those that stay are left unswept.

    No script code may be running, and any error must have been reported.
    """
    state = context()
    forget_errors()
    collect()
    opaque.release_dropped()
    for size_class in range(1, SIZE_CLASSES):
        bin = state.bins[size_class]
        page = bin.unswept
        bin.unswept = None
        while page:
            following = page.next
            if _has_survivor(page, size_class * GRANULE):
                page.next, bin.unswept = bin.unswept, page
            else:
                page.next, state.spare_pages = state.spare_pages, page
            page = following
    room = max(RESTING_ROOM, state.live_bytes) if state.live_bytes < LARGE_HEAP else 2 * state.allowance
    unused = _release_spare_pages(room) if keeps_room else _release_spare_pages(0) + room
    state.resting_size = state.committed + unused


def _has_survivor(page: Page, size: int) -> bool:
    for offset in range(0, usable_bytes(size), size):
        if cast(Object, page.blocks + offset).mark:
            return True
    return False


def sum_over_survivors(measure: Callable[[Object, int], int]) -> int:
    """`measure` takes an object and the size of its block. Call this straight after `shrink`."""
    state, total = context(), 0
    for size_class in range(1, SIZE_CLASSES):
        page, size = state.bins[size_class].unswept, size_class * GRANULE
        while page:
            for offset in range(0, usable_bytes(size), size):
                if cast(Object, page.blocks + offset).mark:
                    total += _measured(measure, cast(Object, page.blocks + offset), size)
            page = page.next
    block = state.large
    while block:
        total += _measured(measure, cast(Object, block.body), block.size - size_of(LargeBlock))
        block = block.next
    return total


@inline
def _measured(measure: Callable[[Object, int], int], found: Object, size: int) -> int:
    """No measure fails, but the compiler assumes that any call through an address may."""
    result = 0
    try:
        result = measure(found, size)
    finally:
        return result  # noqa: B012


def freeze() -> None:
    """Make everything allocated so far immortal, so that instances can share it."""
    state = context()
    for size_class in range(1, SIZE_CLASSES):
        size = size_class * GRANULE
        page = state.bins[size_class].swept
        while page:
            for offset in range(0, usable_bytes(size), size):
                cast(Object, page.blocks + offset).mark = IMMORTAL
            page = page.next
    block = state.large
    while block:
        cast(Object, block.body).mark = IMMORTAL
        block = block.next


def _free(page: Page) -> None:
    """Free a page or a large block, which start alike. One that is pinned belongs to the snapshot."""
    if not page.is_pinned:
        libc.free(cast(Ptr[U8], page))


def _free_chain(first: Page | None) -> None:
    while first:
        following = first.next
        _free(first)
        first = following


def free_blocks() -> None:
    """Free every object. This leaves the bins and the list of large blocks dangling."""
    state = context()
    for size_class in range(1, SIZE_CLASSES):
        _free_chain(state.bins[size_class].swept)
        _free_chain(state.bins[size_class].unswept)
    _free_chain(state.spare_pages)
    _free_chain(cast(Page, state.large))
    state.spare_pages = None


def free_all() -> None:
    state = context()
    free_blocks()
    _free_chain(cast(Page, state.quarantine))
    libc.free(cast(Ptr[U8], state.grey))
