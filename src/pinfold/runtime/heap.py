"""Allocation, and when to collect.

Small objects live in pages of equal blocks, and large ones in blocks of their own. Nothing moves.

A collection that outlasts the timeout is given up, and then the next call begins by collecting. Nothing can change
the heap before that has ended, so it may be spread over as many calls as it needs.

A stressed heap collects at every allocation. It gives each object its own block, and poisons it when freed.
"""

from collections.abc import Callable
from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    cold,
    context,
    inline,
    likely,
    size_of,
    udiv,
    ule,
    unlikely,
)
from pinfold.ir.interface import IMMORTAL
from pinfold.runtime import libc, loans, opaque, regions
from pinfold.runtime.collector import forget_errors, mark_reachable
from pinfold.runtime.layouts import GRANULE, SIZE_CLASSES, Bin, Block, FreeBlock, Object
from pinfold.runtime.limits import check_clock, end_slice, is_late, start_clock, stop, time_left
from pinfold.runtime.regions import PAGE_SIZE, object_in
from pinfold.runtime.sweeping import PAGES_PER_LOOK, free_empty_pages, sweep_until_free, unmark
from pinfold.values.stops import Stop

LARGEST_SMALL = (SIZE_CLASSES - 1) * GRANULE
LARGEST_OBJECT = 1 << 46

# An idle instance should stay small, so the room for garbage starts low and grows with each collection.
FIRST_ALLOWANCE = 64 << 10
USUAL_ALLOWANCE = 512 << 10  # fits a core's own cache

# Marking is dearer than missing the cache, so a heap with more to mark gets more room, up to this or its own size.
ROOMY_ALLOWANCE = 16 << 20
ROOM_PER_LIVE_BYTE = 3

# Large objects are filled much faster than small ones. A script that churns through them would mostly be marking.
CHURNING_ROOM = 12  # for each live byte
CHURNING_ALLOWANCE = 6 << 20  # More than this falls out of the shared cache, which costs what it saves.

# Between calls, a heap that is not large has only this much room for garbage, or as much as is live.
RESTING_ROOM = 16 << 10
LARGE_HEAP = 256 << 10

# With more of the limit live than all but this part, a script would do little else than collect.
LEAST_FREE_SHIFT = 4

LITTLE_TIME = 1_000_000_000  # in nanoseconds, with one more for each byte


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
    elif state.allowance < size or state.stressed:
        collect()
        state.allowance += size  # However large this object is, the next need not collect again.
    if size > LARGEST_SMALL or state.stressed:
        return _with_header(cast(Object, _large_block(size).body), kind, 0, layout)
    size_class = (size + GRANULE - 1) >> 4
    bin = state.bins[size_class]
    if bin.free is None and not sweep_until_free(bin) and not _add_page(bin, size_class * GRANULE):
        _refill_at_the_limit(bin, size_class * GRANULE)
    block = cast(FreeBlock, bin.free)
    bin.free = block.next
    return _with_header(cast(Object, block), kind, size_class, layout)


def _refill_at_the_limit(bin: Bin, size: int) -> None:
    state = context()
    _make_room()
    is_worth_going_on = state.memory_limit - state.live_bytes > state.memory_limit >> LEAST_FREE_SHIFT
    if not (_add_page(bin, size) or is_worth_going_on and sweep_until_free(bin)):
        stop(Stop.MEMORY)


def reserve(size: int) -> None:
    """Make sure that `size` more bytes fit the limit, collecting first if they would not."""
    if size > regions.room():
        _make_room()
        if size > regions.room():
            stop(Stop.MEMORY)


def _make_room() -> None:
    collect()
    free_empty_pages(False, True)
    regions.tidy(False, 0, True, True)
    context().has_tidied = True
    check_clock()


def _take(size: int) -> Block | None:
    """Before the heap first grows after a collection, the garbage of every size class is put to use."""
    state = context()
    block = regions.take(size, state.has_tidied)
    if block or state.has_tidied:
        return block
    state.has_tidied = True
    free_empty_pages(False, True)
    if size > PAGE_SIZE:
        regions.tidy(False, LARGEST_OBJECT, False, True)
    block = regions.take(size, False)
    if block is None and size > regions.USUAL_REGION >> regions.SHARING_SHIFT:
        regions.tidy(False, 0, False, True)
    return block if block else regions.take(size, True)


def _large_block(size: int) -> Block:
    total = size_of(Block) + size + size_of(Block) - 1 & -size_of(Block)
    block = _take(total)
    if block is None:
        _make_room()
        block = regions.take(total, True)
        if block is None:
            stop(Stop.MEMORY)
    block.use, block.count, block.stride = regions.LARGE, 1, size + 7 & -8
    context().allowance -= total
    context().large_bytes += total
    if size > regions.USUAL_REGION and time_left() - size < LITTLE_TIME:
        _touch(block)
    return block


def _touch(block: Block) -> None:
    """Writing to fresh memory is several times slower than copying, so near the deadline it is done in parts."""
    cast(FreeBlock, block.body).header = 0
    for offset in range(0, block.stride, PAGE_SIZE):
        block.body[offset] = 0
        if offset % (PAGES_PER_LOOK * PAGE_SIZE) == 0:
            check_clock()


def _add_page(bin: Bin, size: int) -> bool:
    page = _take(PAGE_SIZE)
    if page is None:
        return False
    page.use, page.count, page.stride = regions.PAGE, udiv(PAGE_SIZE - size_of(Block), size), size
    page.next, bin.swept = bin.swept, page
    free = bin.free
    for index in reversed(range(page.count)):
        block = cast(FreeBlock, page.body + index * size)
        block.header, block.next = 0, free
        free = block
    bin.free = free
    context().allowance -= PAGE_SIZE
    return True


def collect() -> None:
    if not _collect(True):
        check_clock()
        stop(Stop.TIMEOUT)


def catch_up() -> bool:
    """Begin a call by ending the collection that an earlier one gave up. False if there is still more to do."""
    state = context()
    start_clock()
    resumes = state.paused_call != 0 and state.paused_call == state.call_number - 1
    forget_errors()
    if not resumes and not _prepare_to_mark(True):
        return False
    state.paused_call = state.call_number
    if not mark_reachable(resumes, True):
        return False
    _end_collection(True)
    return True


def _collect(is_timed: bool) -> bool:
    """False if the call was too late for it to end."""
    if not (_prepare_to_mark(is_timed) and mark_reachable(False, is_timed)):
        return False
    _end_collection(is_timed)
    return True


def _prepare_to_mark(is_timed: bool) -> bool:
    state = context()
    start_clock()
    state.paused_call = 0
    if not free_empty_pages(True, is_timed):
        return False
    block = regions.first_block(state.regions) if state.marks_are_partial else None
    while block:
        if block.use == regions.LARGE:
            unmark(block)
        block = regions.block_after(block)
    for size_class in range(1, SIZE_CLASSES):
        bin = state.bins[size_class]
        bin.free, bin.swept, bin.unswept = None, None, bin.swept
    state.marks_are_partial = True
    return True


def _end_collection(is_timed: bool) -> None:
    state = context()
    state.marks_are_partial = state.has_tidied = False
    state.paused_call = 0
    loans.end_unreachable()
    state.least_allowance = min(2 * state.least_allowance, USUAL_ALLOWANCE)
    is_steady = 8 * state.last_live_bytes > 7 * state.live_bytes
    roomy = min(ROOM_PER_LIVE_BYTE * state.live_bytes, ROOMY_ALLOWANCE)
    if is_steady and state.large_bytes > max(2 * state.live_bytes, USUAL_ALLOWANCE):
        roomy = max(roomy, min(CHURNING_ROOM * state.live_bytes, CHURNING_ALLOWANCE))
    state.large_bytes, state.last_live_bytes = 0, state.live_bytes
    # Survivors that were strewn over all of the limit would leave no room for a large object.
    cautious = max((state.memory_limit - state.live_bytes) // 3, state.memory_limit >> LEAST_FREE_SHIFT)
    state.allowance = min(max(max(state.least_allowance, roomy), state.live_bytes), cautious)
    regions.tidy(True, state.allowance, False, is_timed)
    end_slice()  # Collecting costs no fuel, but it does take time.


@inline
def rest() -> None:
    """A call has ended, and its result has been copied. Thousands of instances may be idle, so each is kept small."""
    if unlikely(context().committed > context().resting_size):
        _rest_if_there_is_time()


@cold
def _rest_if_there_is_time() -> None:
    if not (context().marks_are_partial or is_late()):
        shrink(True, True)


def shrink(keeps_room: bool, is_timed: bool = False) -> None:
    """Collect, and give back the memory that has no survivor. The pages that stay are left unswept.

    No script code may be running, and any error must have been reported.
    """
    state = context()
    forget_errors()
    if not (_collect(is_timed) and free_empty_pages(False, is_timed)):
        return
    opaque.release_dropped()
    room = max(RESTING_ROOM, state.live_bytes) if state.live_bytes < LARGE_HEAP else 2 * state.allowance
    unused = regions.tidy(False, room if keeps_room else 0, True, is_timed) + (0 if keeps_room else room)
    state.resting_size = state.committed + unused


def sum_over_survivors(measure: Callable[[Object, int], int]) -> int:
    """`measure` takes an object and the size of its block. Call this straight after `shrink`."""
    block, total = regions.first_block(context().regions), 0
    while block:
        for index in range(block.count):
            if block.use == regions.LARGE or object_in(block, index).mark:
                total += _measured(measure, object_in(block, index), block.stride)
        block = regions.block_after(block)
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
    block = regions.first_block(context().regions)
    while block:
        for index in range(block.count):
            object_in(block, index).mark = IMMORTAL
        block = regions.block_after(block)


def free_all() -> None:
    state = context()
    regions.free_chain(state.regions, True)
    regions.free_chain(state.quarantine, True)
    libc.free(cast(Ptr[U8], state.grey))
