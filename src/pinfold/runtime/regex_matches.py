"""`re.Match`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import Tail, box, builtin, holds, inline, likely, new, paced, text, ult
from pinfold.runtime import bytes_searching, dicts, lists, str_basics, strings, tuples
from pinfold.runtime.arguments import is_index, to_clamped_index
from pinfold.runtime.byte_arrays import bytes_like
from pinfold.runtime.byte_strings import new_bytes
from pinfold.runtime.layouts import Bytes, Dict, List, Object, PackedArray, Rest, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk
from pinfold.runtime.regex_automata import registers_of
from pinfold.runtime.regex_patterns import Pattern, piece, shown, template_of
from pinfold.runtime.subscripts import get_slice
from pinfold.runtime.words import as_short, box_short, is_short, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, Word

LONGEST_SHOWN = 50


class Match(Object, kind=HeapKind.CELL, name="re.Match"):
    """`spans` has each group's start and end, -1 where it took no part, and then the group that closed last."""

    pattern: Pattern
    string: Word
    chars: Str
    start: int  # the bounds of the search
    end: int
    spans: Tail[int]


@inline
def latest_match(pattern: Pattern, string: Word, chars: Str, start: int, end: int) -> Match:
    """What the pattern's automaton has just found."""
    count = 2 * pattern.automaton.groups + 1
    made = new(Match, count)
    made.pattern, made.string, made.chars, made.start, made.end = pattern, string, chars, start, end
    for index in range(count):
        made.spans[index] = registers_of(pattern.automaton)[index]
    return made


@builtin("re.Match")
def refuse_match() -> NoReturn:
    raise TypeError("cannot create 're.Match' instances")


@inline
def _number_of(found: Match, group: Word) -> int:
    if likely(is_short(group) and ult(as_short(group), found.pattern.automaton.groups)):
        return as_short(group)
    return _number_of_other(found.pattern, group)


def _number_of_other(pattern: Pattern, group: Word) -> int:
    number = -1
    if not holds(group, Str) and is_index(group):
        number = to_clamped_index(group)
    elif pattern.names.length:
        named = dicts.get(pattern.names, group)
        number = -1 if named == UNIT else as_short(named)
    if not ult(number, pattern.automaton.groups):
        raise IndexError("no such group")
    return number


@inline
def _text_of(found: Match, number: int, default: Word) -> Word:
    start, stop = found.spans[2 * number], found.spans[2 * number + 1]
    if start < 0:
        return default
    if likely(holds(found.string, Str)):
        return box(strings.substring(found.chars, start, stop))
    return _other_text(found, start, stop)


def _other_text(found: Match, start: int, stop: int) -> Word:
    """A `bytearray` or a `memoryview` may have changed since it was matched."""
    plain = unwrap(found.string)
    if holds(plain, Str) or holds(plain, Bytes) or holds(plain, PackedArray):
        return piece(found.pattern, found.chars, start, stop)
    return bytes_like(get_slice(plain, box_short(start), box_short(stop), NONE))


@builtin("re.Match.__getitem__")
def get_item(self: Match, group: Word, /) -> Word:
    return _text_of(self, _number_of(self, group), NONE)


@builtin("re.Match.group")
def group_of(self: Match, /, groups: Rest) -> Word:
    if groups.length <= 1:
        return get_item(self, groups.items[0] if groups.length else box_short(0))
    texts = tuples.new_tuple(groups.length)
    for index in range(groups.length):
        charge(1)
        texts.items[index] = get_item(self, groups.items[index])
    return box(texts)


@builtin("re.Match.groups")
def all_groups(self: Match, /, default: Word = NONE) -> Tuple:
    texts = tuples.new_tuple(self.pattern.automaton.groups - 1)
    charge(texts.length)
    for index in paced(range(texts.length)):
        texts.items[index] = _text_of(self, index + 1, default)
    return texts


@builtin("re.Match.groupdict")
def named_groups(self: Match, /, default: Word = NONE) -> Dict:
    texts = dicts.copy(self.pattern.names)
    for position in paced(range(texts.used)):
        found = _text_of(self, as_short(dicts.entry_at(texts, position).value), default)
        dicts.entry_at(texts, position).value = found
    return texts


@builtin("re.Match.start")
def start_of(self: Match, group: Word = UNIT, /) -> int:
    return self.spans[0 if group == UNIT else 2 * _number_of(self, group)]


@builtin("re.Match.end")
def end_of(self: Match, group: Word = UNIT, /) -> int:
    return self.spans[1 if group == UNIT else 2 * _number_of(self, group) + 1]


@builtin("re.Match.span")
def span_of(self: Match, group: Word = UNIT, /) -> Tuple:
    place = 0 if group == UNIT else 2 * _number_of(self, group)
    return tuples.pair(box_short(self.spans[place]), box_short(self.spans[place + 1]))


@builtin("re.Match.regs", getter=True)
def all_spans(self: Match, /) -> Tuple:
    spans = tuples.new_tuple(self.pattern.automaton.groups)
    for number in range(spans.length):
        charge(1)
        spans.items[number] = box(span_of(self, box_short(number)))
    return spans


def joined(pattern: Pattern, pieces: List) -> Word:
    if pattern.is_for_text:
        return box(str_basics.join(text(""), box(pieces)))
    return box(bytes_searching.join(new_bytes(0), box(pieces)))


def expanded(found: Match, template: List) -> Word:
    pieces = lists.new_list(template.length)
    for index in range(template.length):
        charge(1)
        part = template.items.words[index]
        part = _text_of(found, as_short(part), UNIT) if is_short(part) else part
        if part != UNIT:
            lists.append(pieces, part)
    return joined(found.pattern, pieces)


@builtin("re.Match.expand")
def expand(self: Match, /, template: Word) -> Word:
    return expanded(self, template_of(self.pattern, template))


@builtin("re.Match.re", getter=True)
def pattern_of(self: Match, /) -> Pattern:
    return self.pattern


@builtin("re.Match.string", getter=True)
def string_of(self: Match, /) -> Word:
    return self.string


@builtin("re.Match.pos", getter=True)
def start_of_search(self: Match, /) -> int:
    return self.start


@builtin("re.Match.endpos", getter=True)
def end_of_search(self: Match, /) -> int:
    return self.end


@builtin("re.Match.lastindex", getter=True)
def last_number(self: Match, /) -> Word:
    number = self.spans[2 * self.pattern.automaton.groups]
    return box_short(number) if number > 0 else NONE


@builtin("re.Match.lastgroup", getter=True)
def last_name(self: Match, /) -> Word:
    names, number = self.pattern.names, last_number(self)
    charge_bulk(names.used)
    for position in range(names.used):
        if dicts.entry_at(names, position).value == number:
            return dicts.entry_at(names, position).key
    return NONE


@builtin("re.Match.__repr__")
def describe(self: Match, /) -> Str:
    whole = shown(get_item(self, box_short(0)), LONGEST_SHOWN)
    return text(f"<re.Match object; span=({self.spans[0]}, {self.spans[1]}), match={whole}>")
