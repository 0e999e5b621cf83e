"""Saving an instance's state, and going back to it.

The heap does not move, so a snapshot is a list of patches: an address, and the bytes that were there. The regions
that it covers are pinned. A script uses them like any others, and their holes can become absent, but they are not
freed. The snapshot has a share of the room beyond the memory limit, and the meter counts what does not fit that.

Only live objects are saved, with their marks. Restoring leaves the heap as a collection would, ready to be swept.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    Struct,
    Tail,
    bits,
    context,
    fill_bytes,
    move_bytes,
    scratch,
    size_of,
    stack_pointer,
)
from pinfold.runtime import heap, libc, opaque, regions, roots
from pinfold.runtime.collector import forget_errors
from pinfold.runtime.layouts import (
    HOLE_CLASSES,
    RESOLUTION_COUNT,
    SIZE_CLASSES,
    UNIT_COUNT,
    Bin,
    Block,
    Dict,
    Holes,
    Object,
    Resolution,
    Tuple,
    Unit,
)
from pinfold.values.memory import LEAST_STACK, SNAPSHOT_SHARE

LEAST_SHARE = 8 << 20
PIECE = 64 << 10  # of a large object, which is left out if it is all zeros
ZEROS = -1
STACK_IN_USE = 64 << 10  # more than `take` and the C library need


class Patch(Struct):
    address: Ptr[U8]
    size: int
    use: int  # that of the block that starts at the address, or `ZEROS`, which has no contents, or else `LARGE`
    contents: Tail[U8]


class Snapshot(Struct):
    """The fields are those of the context that a script can change, and that outlast a call."""

    recursion_limit: int
    extra_int_digits: int
    output_closed: bool
    input_closed: bool
    last_serial: int
    unicode_pages: Dict | None
    twister: Object | None
    decimal_rules: Object | None
    host_classes: Dict | None
    opaques: Dict | None
    shapes: Dict | None
    known_keys: Tuple | None
    sent_strings: Tuple | None
    regions: Block | None
    from_allocator: int
    committed: int
    allowance: int
    least_allowance: int
    live_bytes: int
    resting_size: int

    kept_objects: Ptr[int]  # the snapshot's own references to the host's objects in `opaques`
    started_units: int  # a bit for each
    counted: int  # by the meter
    is_measuring: bool  # so that patches are counted, and not written
    size: int
    patches: Tail[U8]


def take(stack_limit: int) -> bool:
    """False if there is no room for it. No script code may be running."""
    state = context()
    heap.shrink(False)
    measure = scratch(Snapshot, 1)[0]
    measure.is_measuring, measure.size = True, 0
    _save_memory(measure)
    share = min(measure.size, max((state.memory_limit >> 6) * SNAPSHOT_SHARE, LEAST_SHARE))
    if measure.size - share > regions.room():
        return False
    if share > LEAST_SHARE:
        state.most_stack = max(state.most_stack - share, LEAST_STACK)
        regions.give_back(stack_limit, bits(stack_pointer()) - STACK_IN_USE - stack_limit)
    saved = cast(Snapshot | None, libc.calloc(1, size_of(Snapshot) + measure.size))
    if saved is None:
        return False
    saved.kept_objects = opaque.keep_all()
    if not bits(saved.kept_objects):
        libc.free(cast(Ptr[U8], saved))
        return False
    _save_memory(saved)
    saved.counted = measure.size - share
    state.committed, state.resting_size = state.committed + saved.counted, state.resting_size + saved.counted
    saved.opaques, saved.shapes = state.opaques, state.shapes
    saved.known_keys, saved.sent_strings = state.known_keys, state.sent_strings
    saved.recursion_limit, saved.extra_int_digits = state.recursion_limit, state.extra_int_digits
    saved.unicode_pages, saved.twister, saved.host_classes = state.unicode_pages, state.twister, state.host_classes
    saved.decimal_rules = state.decimal_rules
    saved.output_closed, saved.input_closed = state.output_closed, state.input_closed
    saved.regions, saved.from_allocator = state.regions, state.from_allocator
    saved.committed, saved.live_bytes = state.committed, state.live_bytes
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
    regions.free_chain(state.regions, False)
    state.unfinished_units &= saved.started_units
    for number in range(UNIT_COUNT):
        if not saved.started_units >> number & 1:
            libc.free(cast(Ptr[U8], state.units[number]))
            state.units[number] = cast(Ptr[int], 0)
    offset = 0
    while offset < saved.size:
        patch = cast(Patch, saved.patches + offset)
        if patch.use == ZEROS:
            fill_bytes(patch.address, 0, PIECE)
        elif patch.use == regions.PAGE:
            fill_bytes(patch.address, 0, regions.PAGE_SIZE)
        elif patch.use == regions.ABSENT:
            regions.give_back(bits(patch.address), cast(Block, patch.contents).size)
        move_bytes(patch.address, patch.contents, patch.size)
        offset += size_of(Patch) + patch.size
    state.recursion_limit, state.extra_int_digits = saved.recursion_limit, saved.extra_int_digits
    state.unicode_pages, state.twister, state.host_classes = saved.unicode_pages, saved.twister, saved.host_classes
    state.decimal_rules = saved.decimal_rules
    state.output_closed, state.input_closed = saved.output_closed, saved.input_closed
    state.regions, state.from_allocator = saved.regions, saved.from_allocator
    state.committed, state.live_bytes = saved.committed, saved.live_bytes
    state.marks_are_partial, state.paused_call, state.has_tidied = False, 0, True
    state.allowance, state.least_allowance = saved.allowance, saved.least_allowance
    state.resting_size, state.last_serial = saved.resting_size, saved.last_serial
    state.opaques, state.shapes = saved.opaques, saved.shapes
    state.known_keys, state.sent_strings = saved.known_keys, saved.sent_strings
    opaque.retain_all()
    fill_bytes(state.resolutions, 0, RESOLUTION_COUNT * size_of(Resolution))


def counted() -> int:
    saved = cast(Snapshot | None, context().snapshot)
    return saved.counted if saved else 0


def discard() -> None:
    saved = cast(Snapshot | None, context().snapshot)
    if saved:
        opaque.release_kept(saved.kept_objects)
        libc.free(cast(Ptr[U8], saved))


def _save(saved: Snapshot, address: Ptr[U8], size: int, use: int = regions.LARGE) -> None:
    if not saved.is_measuring:
        patch = cast(Patch, saved.patches + saved.size)
        patch.address, patch.size, patch.use = address, size, use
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
    _save(saved, cast(Ptr[U8], state.holes), HOLE_CLASSES * size_of(Holes))
    region = state.regions
    while region:
        region.is_pinned = not saved.is_measuring
        _save(saved, cast(Ptr[U8], region), size_of(Block))
        region = region.next
    block = regions.first_block(state.regions)
    while block:
        _save(saved, cast(Ptr[U8], block), size_of(Block), block.use)
        if block.use == regions.PAGE:
            _save_survivors(saved, block)
        elif block.use == regions.LARGE:
            _save_pieces(saved, block)
        block = regions.block_after(block)


def _save_pieces(saved: Snapshot, block: Block) -> None:
    """Room that has never been used, such as most of an arena, is then no part of the snapshot's size."""
    for offset in range(0, block.stride, PIECE):
        piece, size = block.body + offset, min(block.stride - offset, PIECE)
        is_blank = size == PIECE and piece[0] == 0 and libc.memcmp(piece, piece + 1, size - 1) == 0
        _save(saved, piece, 0 if is_blank else size, ZEROS if is_blank else regions.LARGE)


def _save_survivors(saved: Snapshot, page: Block) -> None:
    """Each run of live objects makes one patch."""
    first = 0
    for index in range(page.count + 1):
        if index == page.count or not regions.object_in(page, index).mark:
            if first < index:
                _save(saved, page.body + first * page.stride, (index - first) * page.stride)
            first = index + 1
