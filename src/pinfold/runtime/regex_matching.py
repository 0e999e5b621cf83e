"""A backtracking matcher that tries alternatives in the order that CPython's does.

Every instruction costs fuel and the stack is on the heap, so a pattern that explodes ends at a limit. The stack
holds the alternatives still to try, and between them the old values of registers, which failing restores.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    U32,
    Ptr,
    Struct,
    inline,
    likely,
    move_bytes,
    new,
    size_of,
    text,
    unlikely,
)
from pinfold.runtime import bridge
from pinfold.runtime.characters import CASE_BIT, is_upper
from pinfold.runtime.layouts import Buffer, Str
from pinfold.runtime.limits import PART, charge, charge_bulk, pace
from pinfold.runtime.regex_automata import (
    Automaton,
    Instruction,
    first_page,
    instructions,
    is_member,
    passes,
    registers_of,
)
from pinfold.runtime.str_searching import search
from pinfold.runtime.strings import char_at
from pinfold.runtime.words import as_short, box_short
from pinfold.values.regex_steps import Folding, Step

FAILED = -1
UNSET = -1
FIRST_CAPACITY = 20
LARGEST_KEPT = 320

# What failing does with an entry of the stack.
RESTORE = 0  # register `index` had the value `position`
RESUME = 1  # go to instruction `index`
SHORTEN = 2  # the run at `index` gives back a character, down to `bound`
LENGTHEN = 3  # the lazy run at `index` takes one more, up to `bound`


class Retreat(Struct):
    action: U32
    index: U32
    position: int
    bound: int


@inline
def _stack(automaton: Automaton) -> Ptr[Retreat]:
    return cast(Ptr[Retreat], cast(Buffer, automaton.stack).words)


@inline
def _push(automaton: Automaton, action: int, index: int, position: int, bound: int = 0) -> None:
    if unlikely(automaton.height == automaton.capacity):
        _grow(automaton)
    entry = _stack(automaton)[automaton.height]
    entry.action, entry.index, entry.position, entry.bound = action, index, position, bound
    automaton.height += 1


def _grow(automaton: Automaton) -> None:
    capacity = max(2 * automaton.capacity, FIRST_CAPACITY)
    stack = new(Buffer, capacity * size_of(Retreat) >> 3)
    move_bytes(stack.words, _stack(automaton), automaton.height * size_of(Retreat))
    automaton.stack, automaton.capacity = stack, capacity


@inline
def _assign(automaton: Automaton, register: int, value: int) -> None:
    _push(automaton, RESTORE, register, registers_of(automaton)[register])
    registers_of(automaton)[register] = value


def _commit(automaton: Automaton, height: int) -> None:
    charge_bulk(4 * (automaton.height - height))
    stack = _stack(automaton)
    for index in range(height, automaton.height):
        if stack[index].action == RESTORE:
            move_bytes(stack[height], stack[index], size_of(Retreat))
            height += 1
    automaton.height = height


@inline
def _end_of_run(automaton: Automaton, number: int, string: Str, start: int, stop: int) -> int:
    at = start
    if likely(not string.wide):
        members = first_page(automaton, number)
        near = min(stop, start + PART)
        while at < near and members[string.data[at]]:
            at += 1
        if likely(at - start < PART):
            charge_bulk(at - start)
            return at
    return _end_of_long_run(automaton, number, string, start, stop)


def _end_of_long_run(automaton: Automaton, number: int, string: Str, start: int, stop: int) -> int:
    at = start
    while at < stop and is_member(automaton, number, char_at(string, at)):
        pace(at)
        at += 1
    charge_bulk(at - start)
    return at


@inline
def _shortened(automaton: Automaton, run: Instruction, string: Str, at: int, least: int, end: int) -> int:
    """The last place up to this one where the run's guard is passed. The run has paid for its length."""
    while at >= least:
        if passes(automaton, run.guard, string, at, end):
            return at
        pace(at)
        at -= 1
    return FAILED


def _lengthened(automaton: Automaton, run: Instruction, string: Str, start: int, most: int, end: int) -> int:
    """The first place from this one where a lazy run's guard is passed."""
    at = start
    while not passes(automaton, run.guard, string, at, end):
        if at >= most or not is_member(automaton, run.operand, char_at(string, at)):
            charge_bulk(at - start)
            return FAILED
        pace(at)
        at += 1
    charge_bulk(at - start)
    return at


def _is_at(automaton: Automaton, anchor: Instruction, string: Str, at: int, end: int) -> bool:
    match anchor.step:
        case Step.AT_START:
            return at == 0
        case Step.AT_LINE_START:
            return at == 0 or char_at(string, at - 1) == ord("\n")
        case Step.AT_END:
            return at == end
        case Step.AT_LAST_LINE_END:
            return at == end or at == end - 1 and char_at(string, at) == ord("\n")
        case Step.AT_LINE_END:
            return at == end or at < end and char_at(string, at) == ord("\n")
    follows_word = at > 0 and is_member(automaton, anchor.operand, char_at(string, at - 1))
    precedes_word = at < end and is_member(automaton, anchor.operand, char_at(string, at))
    return (follows_word != precedes_word) == (anchor.low != 0)


@inline
def _has_matched(automaton: Automaton, group: int) -> bool:
    return 0 <= registers_of(automaton)[2 * group] <= registers_of(automaton)[2 * group + 1]


def _folded(char: int, folding: int) -> int:
    if folding == Folding.UNICODE and char >= 0x80:
        return as_short(bridge.call1(text("re.fold"), box_short(char)))
    return char | CASE_BIT if folding != Folding.NONE and is_upper(char) else char


def _end_of_copy(automaton: Automaton, reference: Instruction, string: Str, at: int, end: int) -> int:
    start, stop = registers_of(automaton)[2 * reference.operand], registers_of(automaton)[2 * reference.operand + 1]
    if not _has_matched(automaton, reference.operand) or stop > start and stop - start > end - at:
        return FAILED
    for index in range(start, stop):
        charge(1)
        first, second = char_at(string, index), char_at(string, at)
        if first != second and _folded(first, reference.low) != _folded(second, reference.low):
            return FAILED
        at += 1
    return at


@inline
def _fork(automaton: Automaton, fork: Instruction, following: int, string: Str, at: int, end: int) -> int:
    """The instruction to try first."""
    if not passes(automaton, fork.guard, string, at, end):
        return fork.target
    _push(automaton, RESUME, fork.target, at)
    return following


def _attempt(automaton: Automaton, string: Str, at: int, end: int, whole: bool, forbidden_end: int) -> int:
    """Where the match that starts here ends. Failing leaves the stack empty and the registers as they were."""
    code, registers, place = instructions(automaton), registers_of(automaton), 0
    while True:
        charge(1)
        instruction = code[place]
        operand, succeeds = instruction.operand, True
        place += 1
        match instruction.step:
            case Step.CHAR:
                succeeds = at < end and char_at(string, at) == operand
                at += 1
            case Step.MEMBER:
                succeeds = at < end and is_member(automaton, operand, char_at(string, at))
                at += 1
            case Step.RUN:
                least = at + instruction.low
                at = _end_of_run(automaton, operand, string, at, min(at + instruction.high, end))
                at = _shortened(automaton, instruction, string, at, least, end)
                succeeds = at != FAILED
                if at > least:
                    _push(automaton, SHORTEN, place - 1, at, least)
            case Step.LAZY_RUN:
                least, most = at + instruction.low, min(at + instruction.high, end)
                at = _end_of_run(automaton, operand, string, at, min(least, end))
                at = _lengthened(automaton, instruction, string, at, most, end) if at == least else FAILED
                succeeds = at != FAILED
                if succeeds and at < most:
                    _push(automaton, LENGTHEN, place - 1, at, most)
            case Step.FORK:
                place = _fork(automaton, instruction, place, string, at, end)
            case Step.JUMP:
                place = instruction.target
            case Step.FAIL:
                succeeds = False
            case Step.SUCCEED:
                if at != forbidden_end and (at == end or not whole):
                    return at
                succeeds = False
            case Step.OPEN:
                _assign(automaton, 2 * operand, at)
            case Step.CLOSE:
                _assign(automaton, 2 * operand + 1, at)
                _assign(automaton, 2 * automaton.groups, operand)
            case Step.IF_GROUP:
                place = place if _has_matched(automaton, operand) else instruction.target
            case Step.SAME_TEXT:
                at = _end_of_copy(automaton, instruction, string, at, end)
                succeeds = at != FAILED
            case Step.START_LOOP:
                _assign(automaton, operand, 0)
                _assign(automaton, operand + 1, UNSET)
            case Step.LOOP | Step.LAZY_LOOP:
                if registers[operand] < instruction.low:
                    _assign(automaton, operand, registers[operand] + 1)
                    place += 1
                elif instruction.step == Step.LOOP:
                    place = _fork(automaton, instruction, place, string, at, end)
                else:
                    _push(automaton, RESUME, place, at)
                    place = instruction.target
            case Step.AGAIN:
                succeeds = registers[operand] < instruction.high and registers[operand + 1] != at
                if succeeds:
                    _assign(automaton, operand, registers[operand] + 1)
                    _assign(automaton, operand + 1, at)
            case Step.ENTER:
                _assign(automaton, operand + 1, at)
                _assign(automaton, operand, automaton.height)
            case Step.COMMIT:
                _commit(automaton, registers[operand])
            case Step.REWIND:
                at = registers[operand + 1]
            case Step.BACK:
                at -= operand
                succeeds = at >= 0
            case _:
                succeeds = _is_at(automaton, instruction, string, at, end)
        if not succeeds:
            retreat = _retreat(automaton, string, end)
            if retreat is None:
                return FAILED
            at, place = retreat.position, retreat.index + int(retreat.action != RESUME)


@inline
def _retreat(automaton: Automaton, string: Str, end: int) -> Retreat | None:
    """Undo back to the latest alternative. Read the entry before anything else is pushed."""
    while automaton.height:
        automaton.height -= 1
        entry = _stack(automaton)[automaton.height]
        if entry.action == RESTORE:
            registers_of(automaton)[entry.index] = entry.position
        elif entry.action == RESUME:
            return entry
        else:
            entry.position = _next_length(automaton, entry, string, end)
            if entry.position != FAILED:
                automaton.height += int(entry.position != entry.bound)
                return entry
    return None


@inline
def _next_length(automaton: Automaton, entry: Retreat, string: Str, end: int) -> int:
    run = instructions(automaton)[entry.index]
    if entry.action == SHORTEN:
        return _shortened(automaton, run, string, entry.position - 1, entry.bound, end)
    if not is_member(automaton, run.operand, char_at(string, entry.position)):
        return FAILED
    return _lengthened(automaton, run, string, entry.position + 1, entry.bound, end)


@inline
def _next_candidate(automaton: Automaton, string: Str, start: int, end: int) -> int:
    """This may stop short in a long string."""
    at, near, may_start = start, min(end, start + PART), first_page(automaton, automaton.opening_guard - 1)
    if likely(not string.wide):
        while at < near and not may_start[string.data[at]]:
            at += 1
    else:
        while at < near and not passes(automaton, automaton.opening_guard, string, at, end):
            at += 1
    charge_bulk(at - start)
    return at


@inline
def _search(automaton: Automaton, string: Str, start: int, end: int, forbidden_end: int) -> bool:
    last = min(end, 0) if instructions(automaton)[0].step == Step.AT_START else end
    while start <= last:
        if automaton.opening_guard:
            start = _next_candidate(automaton, string, start, last)
        if _ends_at(automaton, start, _attempt(automaton, string, start, end, False, forbidden_end)):
            return True
        if automaton.opening_run >= 0:
            start = max(start, _end_of_run(automaton, automaton.opening_run, string, start, end) - 1)
        start += 1
    return False


@inline
def _ends_at(automaton: Automaton, start: int, stop: int) -> bool:
    """After a success, the first registers hold each group's span, or UNSET, and the group that closed last."""
    if stop == FAILED:
        return False
    registers = registers_of(automaton)
    registers[0], registers[1] = start, stop
    for group in range(1, automaton.groups):
        if not _has_matched(automaton, group):
            registers[2 * group] = registers[2 * group + 1] = UNSET
    return True


@inline
def _begin(automaton: Automaton) -> None:
    charge_bulk(automaton.register_count)
    automaton.height = 0
    for register in range(automaton.register_count):
        registers_of(automaton)[register] = UNSET


@inline
def _drop_large_stack(automaton: Automaton) -> None:
    if automaton.capacity > LARGEST_KEPT:
        automaton.stack, automaton.capacity = None, 0


def match_at(automaton: Automaton, string: Str, start: int, end: int, whole: bool, must_advance: bool) -> bool:
    """Both bounds are within the string."""
    _begin(automaton)
    try:
        stop = _attempt(automaton, string, start, end, whole, start if must_advance else UNSET)
        return _ends_at(automaton, start, stop)
    finally:
        _drop_large_stack(automaton)


def search_from(automaton: Automaton, string: Str, start: int, end: int, must_advance: bool) -> bool:
    """After an empty match, the next may start at the same place, but it must not be empty too."""
    _begin(automaton)
    if automaton.plain_text:
        charge(1)
        start = search(string, automaton.plain_text, start, end)
        return _ends_at(automaton, start, start + automaton.plain_text.length if start >= 0 else FAILED)
    try:
        return _search(automaton, string, start, end, start if must_advance else UNSET)
    finally:
        _drop_large_stack(automaton)
