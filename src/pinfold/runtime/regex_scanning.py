"""`re.sub` with a template, `re.findall` and `re.split`, which need no match objects."""

from pinfold.dialect.vocabulary import box, builtin, holds, inline, ult, unbox
from pinfold.runtime import lists, tuples
from pinfold.runtime.encodings import to_latin_1
from pinfold.runtime.layouts import List, Str, Tuple
from pinfold.runtime.limits import charge
from pinfold.runtime.regex_automata import Automaton
from pinfold.runtime.regex_matching import search_from
from pinfold.runtime.strings import substring
from pinfold.runtime.tuples import pair
from pinfold.runtime.words import as_short, box_short, is_short, unwrap
from pinfold.runtime.writer import Writer, finish, new_writer, write, write_part
from pinfold.values.word import NONE, Word


@builtin("_native.substitute_regex")
def substitute(automaton: Automaton, string: Str, template: List, most: int, /) -> Tuple:
    """The new text, and the number of matches. A `most` of zero sets no limit."""
    writer, done, times, was_empty = new_writer(), 0, 0, False
    while times < most or most == 0:
        found = search_from(automaton, string, done, string.length, was_empty)
        if found == NONE:
            break
        spans = unbox(found, Tuple)
        write_part(writer, string, done, as_short(spans.items[0]))
        _expand(writer, template, string, spans)
        done, was_empty = as_short(spans.items[1]), spans.items[0] == spans.items[1]
        times += 1
    write_part(writer, string, done, string.length)
    return pair(box(finish(writer)), box(times))


def _expand(writer: Writer, template: List, string: Str, spans: Tuple) -> None:
    for index in range(template.length):
        charge(1)
        piece = unwrap(template.items.words[index])
        if holds(piece, Str):
            write(writer, unbox(piece, Str))
        elif is_short(piece) and ult(as_short(piece), spans.length >> 1):
            place = 2 * as_short(piece)
            write_part(writer, string, as_short(spans.items[place]), as_short(spans.items[place + 1]))
        else:
            raise TypeError("a template holds strings and the numbers of groups")


@inline
def _group(is_text: bool, string: Str, start: Word, stop: Word) -> Word:
    """Nothing if the group took no part."""
    part = substring(string, as_short(start), as_short(stop))
    return box(part) if is_text else box(to_latin_1(part))


@builtin("_native.group_text")
def group_text(string: Word, spans: Tuple, group: Word, /) -> Word:
    """The text of a numbered group that took part in a match of a plain string. Otherwise None."""
    if not (holds(string, Str) and is_short(group) and ult(as_short(group), spans.length >> 1)):
        return NONE
    start, stop = spans.items[2 * as_short(group)], spans.items[2 * as_short(group) + 1]
    if not (is_short(start) and is_short(stop) and 0 <= as_short(start) <= as_short(stop) <= unbox(string, Str).length):
        return NONE
    return box(substring(unbox(string, Str), as_short(start), as_short(stop)))


@builtin("_native.find_all_regex")
def find_all(automaton: Automaton, is_text: bool, string: Str, start: int, end: int, /) -> List:
    results, was_empty = lists.new_list(0), False
    while True:
        found = search_from(automaton, string, start, end, was_empty)
        if found == NONE:
            return results
        spans = unbox(found, Tuple).items
        groups = (unbox(found, Tuple).length >> 1) - 1
        if groups <= 1:
            lists.append(results, _group(is_text, string, spans[2 * groups], spans[2 * groups + 1]))
        else:
            row = tuples.new_tuple(groups)
            for index in range(groups):
                row.items[index] = _group(is_text, string, spans[2 * index + 2], spans[2 * index + 3])
            lists.append(results, box(row))
        start, was_empty = as_short(spans[1]), spans[0] == spans[1]


@builtin("_native.split_regex")
def split(automaton: Automaton, is_text: bool, string: Str, most: int, /) -> List:
    pieces, done, times, was_empty = lists.new_list(0), 0, 0, False
    while times < most or most == 0:
        found = search_from(automaton, string, done, string.length, was_empty)
        if found == NONE:
            break
        spans = unbox(found, Tuple).items
        lists.append(pieces, _group(is_text, string, box_short(done), spans[0]))
        for place in range(2, unbox(found, Tuple).length - 1, 2):
            took_part = as_short(spans[place]) >= 0
            lists.append(pieces, _group(is_text, string, spans[place], spans[place + 1]) if took_part else NONE)
        done, was_empty, times = as_short(spans[1]), spans[0] == spans[1], times + 1
    lists.append(pieces, _group(is_text, string, box_short(done), box_short(string.length)))
    return pieces
