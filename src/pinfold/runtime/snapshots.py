"""Saving an instance's state, and going back to it.

The heap does not move, so a snapshot is a list of patches: an address, and the bytes that were there. The pages
and large blocks that it covers are pinned. A script uses and frees them like any others, and the meter counts
them only while it does, but they never go back to the C allocator.

Only live objects are saved, with their marks. Restoring leaves the heap as a collection would, ready to be swept.
"""

from typing import cast

from pinfold.dialect.vocabulary import U8, Ptr, Struct, Tail, bits, context, fill_bytes, move_bytes, scratch, size_of
from pinfold.runtime import heap, libc, opaque, roots
from pinfold.runtime.collector import forget_errors
from pinfold.runtime.layouts import (
    GRANULE,
    RESOLUTION_COUNT,
    SIZE_CLASSES,
    UNIT_COUNT,
    Bin,
    Dict,
    LargeBlock,
    Object,
    Page,
    Resolution,
    Tuple,
    Unit,
)

# What starts at a patch's address.
OTHER = 0
PAGE = 1
LARGE_BLOCK = 2


class Patch(Struct):
    address: Ptr[U8]
    size: int
    starts: int
    contents: Tail[U8]


class Snapshot(Struct):
    """The fields are those of the context that a script can change, and that outlast a call."""

    recursion_limit: int
    extra_int_digits: int
    last_serial: int
    unicode_pages: Dict | None
    twister: Object | None
    host_classes: Dict | None
    opaques: Dict | None
    shapes: Dict | None
    known_keys: Tuple | None
    sent_strings: Tuple | None
    large: LargeBlock | None
    committed: int
    allowance: int
    least_allowance: int
    live_bytes: int
    resting_size: int

    kept_objects: Ptr[int]  # the snapshot's own references to the host's objects in `opaques`
    started_units: int  # a bit for each
    is_measuring: bool  # so that patches are counted, and not written
    size: int
    patches: Tail[U8]


def take() -> bool:
    """False if the machine has no memory for it. No script code may be running."""
    state = context()
    heap.shrink(False)
    measure = scratch(Snapshot, 1)[0]
    measure.is_measuring, measure.size = True, 0
    _save_memory(measure)
    saved = cast(Snapshot | None, libc.calloc(1, size_of(Snapshot) + measure.size))
    if saved is None:
        return False
    saved.kept_objects = opaque.keep_all()
    if not bits(saved.kept_objects):
        libc.free(cast(Ptr[U8], saved))
        return False
    _save_memory(saved)
    saved.opaques, saved.shapes = state.opaques, state.shapes
    saved.known_keys, saved.sent_strings = state.known_keys, state.sent_strings
    saved.recursion_limit, saved.extra_int_digits = state.recursion_limit, state.extra_int_digits
    saved.unicode_pages, saved.twister, saved.host_classes = state.unicode_pages, state.twister, state.host_classes
    saved.large, saved.committed, saved.live_bytes = state.large, state.committed, state.live_bytes
    saved.allowance, saved.least_allowance = state.allowance, state.least_allowance
    saved.resting_size, saved.last_serial = state.resting_size, state.last_serial
    state.snapshot = bits(saved)
    return True


def restore() -> None:
    state = context()
    saved = cast(Snapshot, state.snapshot)
    roots.advance_epoch()
    forget_errors()
    opaque.release_all()
    heap.free_blocks()
    state.unfinished_units &= saved.started_units
    for number in range(UNIT_COUNT):
        if not saved.started_units >> number & 1:
            libc.free(cast(Ptr[U8], state.units[number]))
            state.units[number] = cast(Ptr[int], 0)
    offset = 0
    while offset < saved.size:
        patch = cast(Patch, saved.patches + offset)
        if patch.starts == PAGE:
            fill_bytes(patch.address, 0, heap.PAGE_SIZE)
        move_bytes(patch.address, patch.contents, patch.size)
        offset += size_of(Patch) + patch.size
    state.recursion_limit, state.extra_int_digits = saved.recursion_limit, saved.extra_int_digits
    state.unicode_pages, state.twister, state.host_classes = saved.unicode_pages, saved.twister, saved.host_classes
    state.large, state.committed, state.live_bytes = saved.large, saved.committed, saved.live_bytes
    state.allowance, state.least_allowance = saved.allowance, saved.least_allowance
    state.resting_size, state.last_serial = saved.resting_size, saved.last_serial
    state.opaques, state.shapes = saved.opaques, saved.shapes
    state.known_keys, state.sent_strings = saved.known_keys, saved.sent_strings
    opaque.retain_all()
    fill_bytes(state.resolutions, 0, RESOLUTION_COUNT * size_of(Resolution))


def discard() -> None:
    """Free the snapshot, if there is one, and what it has pinned. The rest of the heap must have been freed."""
    saved = cast(Snapshot | None, context().snapshot)
    if saved is None:
        return
    opaque.release_kept(saved.kept_objects)
    offset = 0
    while offset < saved.size:
        patch = cast(Patch, saved.patches + offset)
        if patch.starts != OTHER:
            libc.free(patch.address)
        offset += size_of(Patch) + patch.size
    libc.free(cast(Ptr[U8], saved))


def _save(saved: Snapshot, address: Ptr[U8], size: int, starts: int = OTHER) -> None:
    if not saved.is_measuring:
        patch = cast(Patch, saved.patches + saved.size)
        patch.address, patch.size, patch.starts = address, size, starts
        move_bytes(patch.contents, address, size)
    saved.size += size_of(Patch) + size


def _save_memory(saved: Snapshot) -> None:
    state = context()
    for number in range(UNIT_COUNT):
        unit = cast(Unit | None, state.units[number])
        if unit:
            saved.started_units |= 1 << number
            _save(saved, cast(Ptr[U8], unit), unit.size)
    _save(saved, cast(Ptr[U8], state.bins), SIZE_CLASSES * size_of(Bin))
    for size_class in range(1, SIZE_CLASSES):
        page = state.bins[size_class].unswept
        while page:
            _save_page(saved, page, size_class * GRANULE)
            page = page.next
    block = state.large
    while block:
        block.is_pinned = int(not saved.is_measuring)
        _save(saved, cast(Ptr[U8], block), block.size, LARGE_BLOCK)
        block = block.next


def _save_page(saved: Snapshot, page: Page, size: int) -> None:
    """Each run of live objects makes one patch."""
    page.is_pinned = int(not saved.is_measuring)
    _save(saved, cast(Ptr[U8], page), size_of(Page), PAGE)
    end = heap.usable_bytes(size)
    first = 0
    for offset in range(0, end + 1, size):
        if offset == end or not cast(Object, page.blocks + offset).mark:
            if first < offset:
                _save(saved, page.blocks + first, offset - first)
            first = offset + size
