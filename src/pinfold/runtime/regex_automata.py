"""The code of a regular expression, and its sets of characters.

Instructions come only from the host's compiler, never from a script, so the matcher can trust them.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U8,
    Ptr,
    Struct,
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
from pinfold.runtime.strings import char_at
from pinfold.runtime.words import as_short, box_short
from pinfold.values.kinds import HeapKind
from pinfold.values.unicode import PAGE_SHIFT
from pinfold.values.word import UNIT, Word

PAGE = 1 << PAGE_SHIFT


class Instruction(Struct):
    step: int
    operand: int
    low: int
    high: int
    target: int
    guard: int


class Automaton(Object, kind=HeapKind.CELL):
    """Matching runs no script code, so one set of registers and one stack serve every use."""

    code: Bytes
    sets: Tuple  # each as a pattern for one character
    first_pages: Buffer  # for each set and then each guard, a byte for each narrow character
    other_pages: Dict  # filled as wide characters are met
    plain_text: Str | None  # all that the pattern matches, if it has no operators
    opening_guard: int
    opening_run: int  # see `host/regex_compiler.py`
    register_count: int
    groups: int  # with the whole match
    registers: Buffer
    stack: Buffer | None
    height: int
    capacity: int


@inline
def instructions(automaton: Automaton) -> Ptr[Instruction]:
    return cast(Ptr[Instruction], automaton.code.data)


@inline
def registers_of(automaton: Automaton) -> Ptr[int]:
    return cast(Ptr[int], automaton.registers.words)


@inline
def first_page(automaton: Automaton, number: int) -> Ptr[U8]:
    return cast(Ptr[U8], automaton.first_pages.words) + number * PAGE


@inline
def is_member(automaton: Automaton, number: int, char: int) -> bool:
    if likely(char < PAGE):
        return first_page(automaton, number)[char] != 0
    return _is_wide_member(automaton, number, char)


@inline
def passes(automaton: Automaton, guard: int, string: Str, at: int, end: int) -> bool:
    """A guard lets every wide character pass."""
    if guard == 0:
        return True
    return at < end and (char_at(string, at) >= PAGE or first_page(automaton, guard - 1)[char_at(string, at)] != 0)


def _is_wide_member(automaton: Automaton, number: int, char: int) -> bool:
    key = box_short((char >> PAGE_SHIFT) * automaton.sets.length + number)
    page = dicts.get(automaton.other_pages, key)
    if page == UNIT:
        page = _members(automaton, number, char >> PAGE_SHIFT)
        dicts.store(automaton.other_pages, key, page)
    return unbox(page, Bytes).data[char & PAGE - 1] != 0


def _members(automaton: Automaton, number: int, page: int) -> Word:
    return bridge.call(text("re.members"), words(automaton.sets.items[number], box_short(page)), 2)


def _fill_guard(automaton: Automaton, guard: Ptr[U8], takers: Tuple) -> None:
    fill_bytes(guard, 0, PAGE)
    for index in range(takers.length):
        taker = as_short(takers.items[index])
        charge_bulk(PAGE if taker < 0 else 8)
        if taker < 0:
            for char in range(PAGE):
                guard[char] |= first_page(automaton, ~taker)[char]
        elif taker < PAGE:
            guard[taker] = 1


def new_automaton(parts: Tuple) -> Automaton:
    automaton, sets, guards = new(Automaton), unbox(parts.items[1], Tuple), unbox(parts.items[2], Tuple)
    automaton.code, automaton.sets = unbox(parts.items[0], Bytes), sets
    automaton.opening_guard, automaton.opening_run = as_short(parts.items[3]), as_short(parts.items[4])
    automaton.register_count, automaton.groups = as_short(parts.items[5]), as_short(parts.items[6])
    automaton.plain_text = unbox(parts.items[7], Str) if holds(parts.items[7], Str) else None
    automaton.registers = new(Buffer, automaton.register_count)
    automaton.first_pages = new(Buffer, (sets.length + guards.length) * PAGE >> 3)
    automaton.other_pages = dicts.new_dict()
    for number in range(sets.length):
        page = unbox(_members(automaton, number, 0), Bytes)
        move_bytes(first_page(automaton, number), page.data, PAGE)
    for number in range(guards.length):
        _fill_guard(automaton, first_page(automaton, sets.length + number), unbox(guards.items[number], Tuple))
    return automaton
