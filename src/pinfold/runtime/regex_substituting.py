"""`re.sub` for text and a template, which needs no match objects."""

from pinfold.dialect.vocabulary import box, builtin, holds, ult, unbox
from pinfold.runtime.layouts import List, Str, Tuple
from pinfold.runtime.limits import charge
from pinfold.runtime.regex_automata import Automaton
from pinfold.runtime.regex_matching import search_from
from pinfold.runtime.tuples import pair
from pinfold.runtime.words import as_short, is_short, unwrap
from pinfold.runtime.writer import Writer, finish, new_writer, write, write_part
from pinfold.values.word import NONE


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
