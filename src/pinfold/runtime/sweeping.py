"""Sweeping the pages of small objects.

After a collection a page is swept only when its size class runs out of blocks, just before it is used again. While
the marks are partial they prove nothing dead, so nothing is freed.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    context,
    inline,
    prefetch,
)
from pinfold.runtime import regions
from pinfold.runtime.layouts import SIZE_CLASSES, Bin, Block, FreeBlock, Object
from pinfold.runtime.limits import check_clock, is_late
from pinfold.runtime.regions import PAGE_SIZE, object_in

CACHE_LINE = 64
PAGES_PER_LOOK = 1024  # at the clock


def sweep_until_free(bin: Bin) -> bool:
    state, swept = context(), 0
    while bin.unswept and not state.marks_are_partial:
        page = bin.unswept
        bin.unswept = page.next
        page.next, bin.swept = bin.swept, page
        state.allowance -= _sweep(bin, page)
        if bin.free:
            return True
        swept += 1
        if swept % PAGES_PER_LOOK == 0:
            check_clock()
    return False


@inline
def _prefetch_page(page: Block | None) -> None:
    """Pages are scattered, so the processor cannot guess which one is swept next."""
    if page:
        for offset in range(0, PAGE_SIZE, CACHE_LINE):
            prefetch(cast(Ptr[U8], page) + offset)


@inline
def _sweep(bin: Bin, page: Block) -> int:
    """Unmark the survivors, and put the other blocks on the free list. Returns the bytes freed."""
    free, size = bin.free, page.stride
    following = bin.unswept if bin.unswept else page
    freed = 0
    offset = page.count * size
    while offset:
        offset -= size
        prefetch(following.body + offset)  # Pages are scattered, so the processor cannot guess the next.
        candidate = cast(Object, page.body + offset)
        if candidate.mark:
            candidate.mark = 0
        else:
            block = cast(FreeBlock, page.body + offset)
            block.next = free
            free = block
            freed += size
    bin.free = free
    return freed


def free_empty_pages(unmarks: bool, is_timed: bool) -> bool:
    """Free the unswept pages that have no survivor. With `unmarks`, the others count as swept. False if cut short."""
    state, visited = context(), 0
    for size_class in range(1, SIZE_CLASSES):
        bin = state.bins[size_class]
        page = bin.unswept
        kept: Block | None = None
        while page:
            following = page.next
            _prefetch_page(following if unmarks else None)
            is_empty = not (unmark(page) if unmarks else _has_survivor(page)) and not state.marks_are_partial
            if not (is_empty or unmarks):
                kept = page
            elif kept:
                kept.next = following
            else:
                bin.unswept = following
            if is_empty:
                regions.add_hole(page, PAGE_SIZE, regions.HOLE)
            elif unmarks:
                page.next, bin.swept = bin.swept, page
            page, visited = following, visited + 1
            if visited % PAGES_PER_LOOK == 0 and is_timed and is_late():
                return False
    return True


@inline
def _has_survivor(page: Block) -> bool:
    for index in range(page.count):
        if object_in(page, index).mark:
            return True
    return False


@inline
def unmark(block: Block) -> bool:
    """Whether anything was marked."""
    marks = 0
    for index in range(block.count):
        marks |= object_in(block, index).mark
        object_in(block, index).mark = 0
    return marks != 0
