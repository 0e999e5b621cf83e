"""Marking: precise, and iterative, so that deep data needs no deep stack."""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Exact,
    Ptr,
    bits,
    caller_frame,
    cold,
    collector,
    context,
    inline,
    prefetch,
    trailing_zeros,
    unlikely,
)
from pinfold.runtime import libc, opaque
from pinfold.runtime.layouts import (
    GRANULE,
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
from pinfold.runtime.traceback import Record, record_size
from pinfold.runtime.words import LAYOUTS, as_object, is_object
from pinfold.values.frames import MOST_SAVED_PARTS, PART_KIND_BITS, PART_KINDS_SHIFT, Passage
from pinfold.values.instances import KEPT_HOST_ERRORS
from pinfold.values.kinds import HeapKind
from pinfold.values.slots import COLLECTED_BITS, SITE_KIND_BITS, WORD_BIAS, DebugSlotKind
from pinfold.values.word import NONE, UNIT, Word

LEAF_KINDS = 1 << HeapKind.STR | 1 << HeapKind.BYTES | 1 << HeapKind.BIG_INT | 1 << HeapKind.BUFFER

# Marking cannot be interrupted, and most of its time goes in cache misses, so it asks for objects this far ahead.
LOOKAHEAD = 16


@collector
def mark_reachable() -> None:
    """Mark all that the script can still reach, and then tell the debug slots what it cannot."""
    state = context()
    state.live_bytes = 0
    _mark_context()
    frame: Frame | None = caller_frame()
    while frame:
        if frame.site:
            _mark_slots(frame.slots, frame.site)
        frame = frame.parent
    while state.grey_count:
        state.grey_count -= 1
        prefetch(state.grey[max(state.grey_count - LOOKAHEAD, 0)])
        _scan(state.grey[state.grey_count])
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
    state.live_bytes += found.size_class * GRANULE
    if not LEAF_KINDS >> found.kind & 1:
        if unlikely(state.grey_count == state.grey_capacity):
            _grow_grey()
        state.grey[state.grey_count] = found
        state.grey_count += 1


@cold
def _grow_grey() -> None:
    state = context()
    state.grey_capacity = max(256, 2 * state.grey_capacity)
    state.grey = cast(Ptr[Object], libc.realloc(cast(Ptr[U8], state.grey), 8 * state.grey_capacity))
    if not bits(state.grey):
        libc.abort()


@inline
def _mark_pointer(found: Object | None) -> None:
    if found:
        _mark(found)


@inline
def _mark_word(word: Word) -> None:
    if is_object(word):
        _mark(as_object(word))


@inline
def _mark_words(words: Ptr[Word], count: int) -> None:
    for index in range(count):
        if index + LOOKAHEAD < count and is_object(words[index + LOOKAHEAD]):
            prefetch(as_object(words[index + LOOKAHEAD]))
        _mark_word(words[index])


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
        state.live_bytes += subclasses.size_class * GRANULE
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
            entries = cast(Ptr[DictEntry], cast(Dict, grey).entries.words)
            for index in range(cast(Dict, grey).used):
                _mark_word(entries[index].key)
                _mark_word(entries[index].value)
        case HeapKind.SET | HeapKind.FROZENSET:
            table = cast(HashSet, grey).table
            if table:
                for index in range(cast(HashSet, grey).mask + 1):
                    _mark_word(cast(Ptr[SetEntry], table.words)[index].key)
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
