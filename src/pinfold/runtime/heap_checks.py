"""The heap's invariants, which tests check after they have stopped a script at an awkward moment."""

from typing import cast

from pinfold.dialect.vocabulary import U32, Ptr, context, size_of
from pinfold.runtime import dicts, generators, heap, regions, sets, snapshots
from pinfold.runtime.layouts import (
    BigInt,
    Block,
    Buffer,
    Dict,
    DictEntry,
    Generator,
    HashSet,
    List,
    Object,
    Packed,
    SetEntry,
    Str,
    Tuple,
)
from pinfold.runtime.strings import byte_count, char_at, word_count
from pinfold.values.kinds import HeapKind
from pinfold.values.word import UNIT


def count_faults() -> int:
    """No script code may be running. On a stressed heap, the collector itself aborts at a dangling pointer."""
    state = context()
    heap.shrink(True)
    metered, region = snapshots.counted(), state.regions
    while region:
        metered, region = metered + size_of(Block), region.next
    block = regions.first_block(state.regions)
    while block:
        metered, block = metered + block.size - regions.absent_bytes(block), regions.block_after(block)
    return int(metered != state.committed) + heap.sum_over_survivors(_fault_in)


def _fault_in(found: Object, size: int) -> int:
    return int(not _is_sound(found, size))


def _is_sound(found: Object, size: int) -> bool:
    match found.kind:
        case HeapKind.STR:
            return _is_sound_string(cast(Str, found), size)
        case HeapKind.BIG_INT:
            return cast(BigInt, found).limbs[cast(BigInt, found).length - 1] != 0
        case HeapKind.TUPLE:
            return size_of(Tuple) + 8 * cast(Tuple, found).length <= size
        case HeapKind.LIST:
            return _is_sound_list(cast(List, found))
        case HeapKind.DICT:
            return _is_sound_dict(cast(Dict, found))
        case HeapKind.SET | HeapKind.FROZENSET:
            return _is_sound_set(cast(HashSet, found))
        case HeapKind.PACKED:
            packed = cast(Packed, found)
            return _fits(packed.length, packed.capacity, packed.item_size, packed.storage)
        case HeapKind.GENERATOR:
            return cast(Generator, found).status != generators.RUNNING
    return found.kind != 0


def _fits(length: int, capacity: int, item_size: int, buffer: Buffer | None) -> bool:
    room = 0
    if buffer:
        room = regions.size_of_object(buffer) - size_of(Buffer)
    return 0 <= length and length <= capacity and capacity * item_size <= room


def _is_sound_string(string: Str, size: int) -> bool:
    if size_of(Str) + 8 * word_count(string) > size:
        return False
    highest = padding = 0
    for index in range(string.length):
        highest = max(highest, char_at(string, index))
    for index in range(byte_count(string), 8 * word_count(string)):
        padding |= string.data[index]
    return padding == 0 and string.wide == (highest > 255) and not (string.ascii and highest > 127)


def _is_sound_list(items: List) -> bool:
    if not _fits(items.length, items.capacity, 8, items.items):
        return False
    for index in range(items.length):
        if items.items.words[index] == UNIT:
            return False
    return True


def _is_sound_dict(table: Dict) -> bool:
    if not _fits(table.used, table.capacity, size_of(DictEntry), table.entries):
        return False
    live = indexed = 0
    for position in range(table.used):
        live += int(position >= table.first and dicts.entry_at(table, position).key != UNIT)
    if table.index:
        for slot in range(1 << 64 - table.shift):
            indexed += int(cast(Ptr[U32], table.index.words)[slot] != 0)
    return live == table.length and (table.index is None or indexed == live)


def _is_sound_set(table: HashSet) -> bool:
    """A search ends only at an empty slot, so there must be one."""
    if table.table is None:
        return table.length == 0
    if not _fits(table.fill + 1, table.mask + 1, size_of(SetEntry), table.table):
        return False
    live = filled = 0
    for position in range(table.mask + 1):
        live += int(sets.key_at(table, position) != UNIT)
        filled += int(sets.key_at(table, position) != UNIT or sets.hash_at(table, position) != 0)
    return live == table.length and filled == table.fill
