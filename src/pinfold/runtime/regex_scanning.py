"""The methods of `re.Pattern` that look at a string. Those that give no match objects make none."""

from typing import cast

from pinfold.dialect.vocabulary import box, builtin, holds, inline, new, unbox
from pinfold.runtime import lists, tuples
from pinfold.runtime.calls import call1, is_callable
from pinfold.runtime.heap import LARGEST_OBJECT
from pinfold.runtime.layouts import Iterator, List, Object, Str, Tuple
from pinfold.runtime.limits import charge, enter, leave
from pinfold.runtime.regex_automata import registers_of
from pinfold.runtime.regex_matches import expanded, joined, latest_match
from pinfold.runtime.regex_matching import match_at, search_from
from pinfold.runtime.regex_patterns import Pattern, piece, subject, template_of
from pinfold.runtime.words import as_short, is_short, unwrap
from pinfold.runtime.writer import finish, new_writer, write, write_part
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, Word


class Scanner(Object, kind=HeapKind.CELL, name="_sre.SRE_Scanner"):
    """Each match starts where the last one ended."""

    was_empty: bool
    is_over: bool
    pattern: Pattern
    string: Word
    chars: Str
    start: int
    end: int
    at: int


class MatchIterator(Iterator, name="callable_iterator"):
    scanner: Scanner


@inline
def _within(chars: Str, index: int) -> int:
    return min(max(index, 0), chars.length)


@inline
def _match(pattern: Pattern, string: Word, start: int, end: int, whole: bool) -> Word:
    chars = subject(pattern, string)
    start, end = _within(chars, start), _within(chars, end)
    is_found = match_at(pattern.automaton, chars, start, end, whole, False)
    return box(latest_match(pattern, string, chars, start, end)) if is_found else NONE


@builtin("re.Pattern.match")
@builtin("re.Pattern.prefixmatch")
def match_start(self: Pattern, /, string: Word, pos: int = 0, endpos: int = LARGEST_OBJECT) -> Word:
    return _match(self, string, pos, endpos, False)


@builtin("re.Pattern.fullmatch")
def match_whole(self: Pattern, /, string: Word, pos: int = 0, endpos: int = LARGEST_OBJECT) -> Word:
    return _match(self, string, pos, endpos, True)


@builtin("re.Pattern.search")
def search(self: Pattern, /, string: Word, pos: int = 0, endpos: int = LARGEST_OBJECT) -> Word:
    chars = subject(self, string)
    start, end = _within(chars, pos), _within(chars, endpos)
    is_found = search_from(self.automaton, chars, start, end, False)
    return box(latest_match(self, string, chars, start, end)) if is_found else NONE


@builtin("re.Pattern.scanner")
def new_scanner(self: Pattern, /, string: Word, pos: int = 0, endpos: int = LARGEST_OBJECT) -> Scanner:
    chars = subject(self, string)
    made = new(Scanner)
    made.pattern, made.string, made.chars = self, string, chars
    made.start, made.at, made.end = _within(chars, pos), _within(chars, pos), _within(chars, endpos)
    return made


@inline
def _moved_on(scanner: Scanner, is_found: bool) -> Word:
    if not is_found:
        scanner.is_over = True
        return NONE
    found = latest_match(scanner.pattern, scanner.string, scanner.chars, scanner.start, scanner.end)
    scanner.at, scanner.was_empty = found.spans[1], found.spans[0] == found.spans[1]
    return box(found)


@builtin("_sre.SRE_Scanner.match")
@builtin("_sre.SRE_Scanner.prefixmatch")
def match_next(self: Scanner, /) -> Word:
    automaton = self.pattern.automaton
    return _moved_on(
        self, not self.is_over and match_at(automaton, self.chars, self.at, self.end, False, self.was_empty)
    )


@builtin("_sre.SRE_Scanner.search")
def search_next(self: Scanner, /) -> Word:
    automaton = self.pattern.automaton
    return _moved_on(self, not self.is_over and search_from(automaton, self.chars, self.at, self.end, self.was_empty))


@builtin("_sre.SRE_Scanner.pattern", getter=True)
def pattern_of(self: Scanner, /) -> Pattern:
    return self.pattern


@builtin("re.Pattern.finditer")
def iterate_matches(self: Pattern, /, string: Word, pos: int = 0, endpos: int = LARGEST_OBJECT) -> Word:
    scanner = new_scanner(self, string, pos, endpos)
    made = new(MatchIterator)
    made.step, made.scanner = _step, scanner
    return box(made)


def _step(iterator: Iterator) -> Word:
    found = search_next(cast(MatchIterator, iterator).scanner)
    return UNIT if found == NONE else found


@inline
def _latest_group(pattern: Pattern, chars: Str, number: int) -> Word:
    spans = registers_of(pattern.automaton)
    return piece(pattern, chars, spans[2 * number], spans[2 * number + 1])


@builtin("re.Pattern.findall")
def find_all(self: Pattern, /, string: Word, pos: int = 0, endpos: int = LARGEST_OBJECT) -> List:
    chars, results, spans = subject(self, string), lists.new_list(0), registers_of(self.automaton)
    start, end, was_empty, groups = _within(chars, pos), _within(chars, endpos), False, self.automaton.groups - 1
    while search_from(self.automaton, chars, start, end, was_empty):
        if groups <= 1:
            lists.append(results, _latest_group(self, chars, groups))
        else:
            row = tuples.new_tuple(groups)
            for index in range(groups):
                row.items[index] = _latest_group(self, chars, index + 1)
            lists.append(results, box(row))
        start, was_empty = spans[1], spans[0] == spans[1]
    return results


@builtin("re.Pattern.split")
def split(self: Pattern, /, string: Word, maxsplit: int = 0) -> List:
    chars, pieces, spans = subject(self, string), lists.new_list(0), registers_of(self.automaton)
    done, times, was_empty = 0, 0, False
    while (times < maxsplit or maxsplit == 0) and search_from(self.automaton, chars, done, chars.length, was_empty):
        lists.append(pieces, piece(self, chars, done, spans[0]))
        for number in range(1, self.automaton.groups):
            lists.append(pieces, _latest_group(self, chars, number) if spans[2 * number] >= 0 else NONE)
        done, was_empty, times = spans[1], spans[0] == spans[1], times + 1
    lists.append(pieces, piece(self, chars, done, chars.length))
    return pieces


@builtin("re.Pattern.sub")
def substitute(self: Pattern, /, repl: Word, string: Word, count: int = 0) -> Word:
    return substitute_counting(self, repl, string, count).items[0]


@builtin("re.Pattern.subn")
def substitute_counting(self: Pattern, /, repl: Word, string: Word, count: int = 0) -> Tuple:
    template = None if is_callable(repl) else template_of(self, repl)
    if template and self.is_for_text and holds(unwrap(repl), Str):
        return _substitute_text(self, template, subject(self, string), count)
    enter()  # The function may be a method of a pattern's.
    try:
        return _substitute_by_pieces(self, repl, template, string, count)
    finally:
        leave()


def _substitute_text(pattern: Pattern, template: List, chars: Str, most: int) -> Tuple:
    writer, spans, done, times, was_empty = new_writer(), registers_of(pattern.automaton), 0, 0, False
    while (times < most or most == 0) and search_from(pattern.automaton, chars, done, chars.length, was_empty):
        write_part(writer, chars, done, spans[0])
        for index in range(template.length):
            charge(1)
            part = template.items.words[index]
            if is_short(part):
                write_part(writer, chars, spans[2 * as_short(part)], spans[2 * as_short(part) + 1])
            else:
                write(writer, unbox(part, Str))
        done, was_empty, times = spans[1], spans[0] == spans[1], times + 1
    if times:
        write_part(writer, chars, done, chars.length)
    return tuples.pair(box(finish(writer) if times else chars), box(times))


def _substitute_by_pieces(pattern: Pattern, function: Word, template: List | None, string: Word, most: int) -> Tuple:
    chars, pieces, done, times, was_empty = subject(pattern, string), lists.new_list(0), 0, 0, False
    while (times < most or most == 0) and search_from(pattern.automaton, chars, done, chars.length, was_empty):
        found = latest_match(pattern, string, chars, 0, chars.length)
        if done < found.spans[0]:
            lists.append(pieces, piece(pattern, chars, done, found.spans[0]))
        replacement = expanded(found, template) if template else call1(function, box(found))
        if replacement != NONE:
            lists.append(pieces, replacement)
        done, was_empty, times = found.spans[1], found.spans[0] == found.spans[1], times + 1
    lists.append(pieces, piece(pattern, chars, done, chars.length))
    return tuples.pair(joined(pattern, pieces), box(times))
