"""Compiled regular expressions, and their sets of characters. `library/re.py` is built on these.

Instructions come only from the host's compiler, never from a script, so the matcher can trust them.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    Struct,
    box,
    builtin,
    fill_bytes,
    holds,
    inline,
    likely,
    move_bytes,
    new,
    text,
    unbox,
    words,
)
from pinfold.runtime import bridge, dicts
from pinfold.runtime.layouts import Buffer, Bytes, Dict, Object, Str, Tuple
from pinfold.runtime.limits import charge_bulk
from pinfold.runtime.tuples import pair
from pinfold.runtime.words import as_short, box_short, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.regex_steps import Step
from pinfold.values.unicode import PAGE_SHIFT
from pinfold.values.word import UNIT, Word

PAGE = 1 << PAGE_SHIFT


class Instruction(Struct):
    step: int
    operand: int
    low: int
    high: int
    target: int


class Automaton(Object, kind=HeapKind.CELL, name="automaton"):
    """Matching runs no script code, so one set of registers and one stack serve every use."""

    has_leaders: bool
    code: Bytes
    sets: Tuple  # each as a pattern for one character
    first_pages: Buffer  # a byte for each narrow character: whether it may start a match, and then for each set
    other_pages: Dict  # filled as wide characters are met
    register_count: int
    last_group: int  # the register that follows the groups' spans
    registers: Buffer
    stack: Buffer | None
    height: int
    capacity: int


@inline
def instructions(automaton: Automaton) -> Ptr[Instruction]:
    return cast(Ptr[Instruction], automaton.code.data)


@inline
def leaders(automaton: Automaton) -> Ptr[U8]:
    return cast(Ptr[U8], automaton.first_pages.words)


@inline
def first_page(automaton: Automaton, number: int) -> Ptr[U8]:
    return leaders(automaton) + (number + 1) * PAGE


@inline
def is_member(automaton: Automaton, number: int, char: int) -> bool:
    if likely(char < PAGE):
        return first_page(automaton, number)[char] != 0
    return _is_wide_member(automaton, number, char)


def _is_wide_member(automaton: Automaton, number: int, char: int) -> bool:
    key = box_short((char >> PAGE_SHIFT) * automaton.sets.length + number)
    page = dicts.get(automaton.other_pages, key)
    if page == UNIT:
        page = _members(automaton, number, char >> PAGE_SHIFT)
        dicts.store(automaton.other_pages, key, page)
    return unbox(page, Bytes).data[char & PAGE - 1] != 0


def _members(automaton: Automaton, number: int, page: int) -> Word:
    return bridge.call(text("re.members"), words(automaton.sets.items[number], box_short(page)), 2)


def _add_leader(automaton: Automaton, leader: Instruction) -> None:
    if leader.step != Step.CHAR:
        charge_bulk(PAGE)
        for char in range(PAGE):
            leaders(automaton)[char] |= first_page(automaton, leader.operand)[char]
    elif leader.operand < PAGE:
        leaders(automaton)[leader.operand] = 1


def _source(word: Word) -> Word:
    if not (holds(unwrap(word), Str) or holds(unwrap(word), Bytes)):
        raise TypeError("first argument must be string or compiled pattern")
    return unwrap(word)


@builtin("_native.compile_regex")
def compile_regex(pattern: Word, flags: int, /) -> Tuple:
    """An automaton, with the pattern's flags, number of groups and names; or an error's message and position."""
    parts = unbox(bridge.call(text("re.compile"), words(_source(pattern), box(flags)), 2), Tuple)
    if parts.length == 2:
        return parts
    automaton = new(Automaton)
    automaton.code, automaton.sets = unbox(parts.items[0], Bytes), unbox(parts.items[1], Tuple)
    automaton.register_count, automaton.last_group = as_short(parts.items[3]), 2 * as_short(parts.items[4])
    automaton.registers = new(Buffer, automaton.register_count)
    automaton.first_pages = new(Buffer, (automaton.sets.length + 1) * PAGE >> 3)
    automaton.other_pages = dicts.new_dict()
    for number in range(automaton.sets.length):
        page = unbox(_members(automaton, number, 0), Bytes)
        move_bytes(first_page(automaton, number), page.data, PAGE)
    places = unbox(parts.items[2], Tuple)
    automaton.has_leaders = places.length > 0
    fill_bytes(leaders(automaton), 0, PAGE)
    for index in range(places.length):
        _add_leader(automaton, instructions(automaton)[as_short(places.items[index])])
    return pair(box(automaton), parts.items[5])


@builtin("_native.parse_template")
def parse_template(template: Word, groups: int, names: Dict, /) -> Word:
    return bridge.call(text("re.template"), words(_source(template), box(groups), box(names)), 3)
