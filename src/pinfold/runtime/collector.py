"""Marking: precise, and iterative, so that deep data needs no deep stack.

The grey stack holds the objects that are marked but not yet scanned, and what is left of long arrays. Those are
scanned a part at a time, which keeps the stack short and lets marking look at the clock.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Exact,
    Ptr,
    bits,
    bytes_within,
    caller_frame,
    cold,
    collector,
    context,
    inline,
    prefetch,
    scratch,
    size_of,
    trailing_zeros,
    unlikely,
)
from pinfold.runtime import libc, opaque
from pinfold.runtime.layouts import (
    UNIT_COUNT,
    Class,
    Dict,
    DictEntry,
    Frame,
    Generator,
    HashSet,
    Instance,
    List,
    Object,
    SetEntry,
    Site,
    Tuple,
    Unit,
)
from pinfold.runtime.limits import is_late
from pinfold.runtime.regions import block_after, first_block, object_in, size_of_object
from pinfold.runtime.traceback import Record, record_size
from pinfold.runtime.words import LAYOUTS, as_object, is_object
from pinfold.values.frames import MOST_SAVED_PARTS, PART_KIND_BITS, PART_KINDS_SHIFT, Passage
from pinfold.values.instances import KEPT_HOST_ERRORS
from pinfold.values.kinds import HeapKind
from pinfold.values.memory import GREY_SHARE
from pinfold.values.slots import COLLECTED_BITS, SITE_KIND_BITS, WORD_BIAS, DebugSlotKind
from pinfold.values.word import NONE, TAG_BASE, UNIT, Word

LEAF_KINDS = 1 << HeapKind.STR | 1 << HeapKind.BYTES | 1 << HeapKind.BIG_INT | 1 << HeapKind.BUFFER

# Most of the time goes in cache misses, so marking asks for objects this far ahead.
LOOKAHEAD = 16

PART = 256  # of a long array, in elements
STRIDE_SHIFT = 1
COUNT_SHIFT = 3
SCANS_PER_LOOK = 512  # at the clock

OBJECT_TAG_BYTE = TAG_BASE >> 48 & 0xFF
TAG_BYTES = 0x4040_4040  # a bit for that byte of each of four words

FIRST_GREY_CAPACITY = 256
LEAST_GREY_LIMIT = 8192

# The mark of an object for which the grey stack had no room.
UNSCANNED = 3


@collector
def mark_reachable(resumes: bool, is_timed: bool) -> bool:
    """Mark all that the script can still reach, and then tell the debug slots what it cannot.

    False if the call is too late for that. It can be resumed only if the heap has not changed since.
    """
    state = context()
    frame: Frame | None = caller_frame()
    if not resumes:
        state.live_bytes = state.grey_count = state.first_base = 0
        state.grey_overflowed = False
        _mark_context()
        while frame:
            if frame.site:
                _mark_slots(frame.slots, frame.site)
            frame = frame.parent
    while state.grey_count or state.grey_overflowed:
        if state.grey_count == 0:
            _find_unscanned()
        _scan_some()
        if state.grey_count and is_timed and is_late():
            return False
    frame = caller_frame()
    while frame:
        if frame.site:
            _forget_dead(frame.slots, frame.site.weak)
        frame = frame.parent
    _forget_dead_in_records()
    while state.first_base:
        base = cast(Class, state.first_base)
        state.first_base = base.next_base
        _forget_dead_subclasses(cast(List, base.subclasses))
    if state.opaques:
        opaque.note_dropped(state.opaques)
    return True


def _scan_some() -> None:
    state = context()
    for _ in range(SCANS_PER_LOOK):
        if state.grey_count == 0:
            return
        state.grey_count -= 1
        entry = state.grey[state.grey_count]
        if unlikely(entry & 1 != 0):
            state.grey_count -= 1
            _mark_long_array(
                cast(Ptr[Word], state.grey[state.grey_count]), entry >> COUNT_SHIFT, entry >> STRIDE_SHIFT & 3
            )
        else:
            prefetch(cast(Object, state.grey[max(state.grey_count - LOOKAHEAD, 0)]))
            _scan(cast(Object, entry))


def _find_unscanned() -> None:
    state = context()
    state.grey_overflowed = False
    block = first_block(state.regions)
    while block and not state.grey_overflowed:
        for index in range(block.count):
            if object_in(block, index).mark == UNSCANNED:
                object_in(block, index).mark = 1
                _push(object_in(block, index))
        block = block_after(block)


def forget_errors() -> None:
    """Drop the roots that a finished call leaves behind."""
    state = context()
    state.error = state.caught = UNIT
    state.handled = state.unmade_context = NONE
    state.unmade_class, state.being_printed = cast(Class, 0), None
    state.unmade_count = state.trace_length = 0


def _mark_context() -> None:
    state = context()
    _mark_word(state.error)
    _mark_pointer(state.unmade_class)
    _mark_word(state.unmade_context)
    _mark_words(state.unmade_parts, state.unmade_count)
    _mark_word(state.handled)
    _mark_word(state.caught)
    _mark_pointer(state.being_printed)
    _mark_pointer(state.unicode_pages)
    _mark_pointer(state.twister)
    _mark_pointer(state.decimal_rules)
    _mark_pointer(state.opaques)
    _mark_pointer(state.shapes)
    _mark_pointer(state.known_keys)
    _mark_pointer(state.sent_strings)
    _mark_pointer(state.host_classes)
    _mark_words(state.host_errors, min(state.host_error_count, KEPT_HOST_ERRORS))
    _mark_words(state.roots, state.root_count)
    for number in range(UNIT_COUNT):
        unit = cast(Unit | None, state.units[number])
        if unit:
            _mark_words(unit.globals, unit.count)
    offset = 0
    while offset < state.trace_length:
        record = cast(Record, state.trace + offset)
        _mark_word(record.error)
        if record.passage != Passage.CAUGHT:
            _mark_slots(record.slots, record.traced)
        if record.passage != Passage.PASSED_ON:
            _mark_parts(record)
        offset += record_size(record.count)


def _mark_parts(record: Record) -> None:
    for index in range(MOST_SAVED_PARTS):
        kind = (record.place >> PART_KINDS_SHIFT + PART_KIND_BITS * index & (1 << PART_KIND_BITS) - 1) - 1
        if kind >= 0:
            _mark_pointer(_object_in(record.parts[index], kind))


def _forget_dead_in_records() -> None:
    state = context()
    offset = 0
    while offset < state.trace_length:
        record = cast(Record, state.trace + offset)
        _forget_dead(record.slots, record.traced)
        offset += record_size(record.count)


@inline
def _mark(found: Object) -> None:
    if found.mark:
        return
    state = context()
    found.mark = 1
    state.live_bytes += size_of_object(found)
    if not LEAF_KINDS >> found.kind & 1:
        _push(found)


@inline
def _push(found: Object) -> None:
    state = context()
    if unlikely(state.grey_count == state.grey_capacity) and not _grow_grey():
        found.mark, state.grey_overflowed = UNSCANNED, True
        return
    state.grey[state.grey_count] = bits(found)
    state.grey_count += 1


@cold
def _grow_grey() -> bool:
    state = context()
    most = max((state.memory_limit >> 6) * GREY_SHARE >> 3, LEAST_GREY_LIMIT) & -FIRST_GREY_CAPACITY
    capacity = min(max(FIRST_GREY_CAPACITY, 2 * state.grey_capacity), most)
    if capacity <= state.grey_capacity:
        return False
    state.grey = cast(Ptr[int], libc.realloc(cast(Ptr[U8], state.grey), 8 * capacity))
    state.grey_capacity = capacity
    if not bits(state.grey):
        libc.abort()
    return True


@inline
def _mark_pointer(found: Object | None) -> None:
    if found:
        _mark(found)


@inline
def _mark_word(word: Word) -> None:
    if is_object(word):
        _mark(as_object(word))


@inline
def _mark_words(words: Ptr[Word], count: int, stride: int = 1) -> None:
    if unlikely(count > LOOKAHEAD):
        _mark_long_array(words, count, stride)
    else:
        for index in range(count):
            _mark_word(words[index * stride])


def _mark_long_array(words: Ptr[Word], count: int, stride: int) -> None:
    state = context()
    if count > PART and (state.grey_count + 2 <= state.grey_capacity or _grow_grey()):
        state.grey[state.grey_count] = bits(words + PART * stride)
        state.grey[state.grey_count + 1] = count - PART << COUNT_SHIFT | stride << STRIDE_SHIFT | 1
        state.grey_count += 2
        count = PART
    found = scratch(int, PART)
    for first in range(0, count, PART):
        # Which words are objects cannot be predicted, so they are picked out without branching.
        length, end = 0, min(first + PART, count)
        for index in range(_pass_scalars(words, first, end, stride), end):
            found[length] = bits(as_object(words[index * stride]))
            length += int(is_object(words[index * stride]))
        for index in range(min(length, LOOKAHEAD)):
            prefetch(cast(Object, found[index]))
        for index in range(length):
            prefetch(cast(Object, found[min(index + LOOKAHEAD, length - 1)]))
            _mark(cast(Object, found[index]))


@inline
def _pass_scalars(words: Ptr[Word], index: int, end: int, stride: int) -> int:
    """Skip eight words at a time, while none has the byte that holds an object's tag."""
    if stride > 2:
        return index
    step, tags = 8 >> stride - 1, TAG_BYTES if stride == 1 else TAG_BYTES & 0x00FF_00FF
    while index + step <= end:
        start = cast(Ptr[U8], words + index * stride)
        if (bytes_within(start, OBJECT_TAG_BYTE, 1) | bytes_within(start + 32, OBJECT_TAG_BYTE, 1)) & tags:
            break
        index += step
    return index


@inline
def _big_int_in(value: Exact) -> Object | None:
    return None if bits(value) & 1 else cast(Object, value)


def _object_in_slot(slots: Ptr[int], entry: int) -> Object | None:
    """The object that a slot of one of the three traced kinds leads to."""
    stored = slots[entry >> SITE_KIND_BITS]
    if stored == 0 or stored == COLLECTED_BITS:
        return None
    kind = entry & (1 << SITE_KIND_BITS) - 1
    return _object_in(stored - WORD_BIAS if kind == DebugSlotKind.WORD else stored, kind)


@inline
def _object_in(payload: int, kind: int) -> Object | None:
    match kind:
        case DebugSlotKind.WORD:
            return as_object(Word(payload)) if is_object(Word(payload)) else None
        case DebugSlotKind.EXACT_INT:
            return _big_int_in(Exact(payload))
        case _:
            return cast(Object, payload)


def _mark_slots(slots: Ptr[int], site: Site) -> None:
    for index in range(site.count):
        _mark_pointer(_object_in_slot(slots, site.entries[index]))


def _forget_dead(slots: Ptr[int], weak: Site) -> None:
    for index in range(weak.count):
        found = _object_in_slot(slots, weak.entries[index])
        if found and not found.mark:
            slots[weak.entries[index] >> SITE_KIND_BITS] = COLLECTED_BITS


def _hold_subclasses_weakly(base: Class) -> None:
    """Mark the list but not its items, and note it for `_forget_dead_subclasses`."""
    state, subclasses = context(), base.subclasses
    if subclasses and not subclasses.mark:
        subclasses.mark = 1
        state.live_bytes += size_of_object(subclasses)
        _scan_fields(subclasses)
        base.next_base, state.first_base = state.first_base, bits(base)


def _forget_dead_subclasses(subclasses: List) -> None:
    kept = 0
    for index in range(subclasses.length):
        if as_object(subclasses.items.words[index]).mark:
            subclasses.items.words[kept] = subclasses.items.words[index]
            kept += 1
    subclasses.length = kept


@inline
def _scan(grey: Object) -> None:
    match grey.kind:
        case 0:
            libc.abort()
        case HeapKind.TUPLE:
            _mark_words(cast(Tuple, grey).items, cast(Tuple, grey).length)
            return
        case HeapKind.INSTANCE:
            _mark_words(cast(Instance, grey).fields, cast(Instance, grey).cls.field_count)
        case HeapKind.LIST:
            _mark_words(cast(List, grey).items.words, cast(List, grey).length)
        case HeapKind.DICT:
            _mark_words(cast(Dict, grey).entries.words, cast(Dict, grey).used, size_of(DictEntry) // 8)
            _mark_words(cast(Dict, grey).entries.words + 1, cast(Dict, grey).used, size_of(DictEntry) // 8)
        case HeapKind.SET | HeapKind.FROZENSET:
            table = cast(HashSet, grey).table
            if table:
                _mark_words(table.words, cast(HashSet, grey).mask + 1, size_of(SetEntry) // 8)
        case HeapKind.CLASS:
            _hold_subclasses_weakly(cast(Class, grey))
        case HeapKind.GENERATOR:
            # Nothing would visit a suspended generator's weak slots, so here they are strong.
            frame = cast(Frame, cast(Generator, grey).frame)
            if frame.site:
                _mark_slots(frame.slots, frame.site)
                _mark_slots(frame.slots, frame.site.weak)
    _scan_fields(grey)


@inline
def _scan_fields(grey: Object) -> None:
    info = LAYOUTS[grey.layout]
    fields = cast(Ptr[int], grey)
    mask = info.pointers
    while mask:
        _mark_pointer(cast(Object, fields[trailing_zeros(mask)]))
        mask &= mask - 1
    mask = info.words
    while mask:
        _mark_word(Word(fields[trailing_zeros(mask)]))
        mask &= mask - 1
    mask = info.exacts
    while mask:
        _mark_pointer(_big_int_in(Exact(fields[trailing_zeros(mask)])))
        mask &= mask - 1
    if info.tail:
        _mark_words(cast(Ptr[Word], cast(Ptr[U8], grey) + info.tail), fields[1])
