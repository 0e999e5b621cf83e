"""`re.Pattern`: making one, and what it says of itself. Bytes are matched as Latin-1 text."""

from typing import NoReturn

from pinfold.dialect.vocabulary import box, builtin, holds, inline, likely, literal, new, text, unbox, words
from pinfold.runtime import bridge, dicts, lists, strings
from pinfold.runtime.byte_arrays import bytes_like
from pinfold.runtime.byte_strings import as_text, bytes_from
from pinfold.runtime.calls import call3
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.exceptions import instantiate, throw
from pinfold.runtime.formatting import format_value
from pinfold.runtime.hashing import hash_of
from pinfold.runtime.layouts import Bytes, Dict, List, Object, Str, Tuple
from pinfold.runtime.protocol import NOT_IMPLEMENTED, repr_of
from pinfold.runtime.regex_automata import Automaton, new_automaton
from pinfold.runtime.str_searching import search
from pinfold.runtime.words import as_short, class_of, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, Word

MOST_TEMPLATES = 512
LONGEST_SHOWN = 200

# The names of the flags, from the lowest bit. Only those of the empty names cannot be set.
FLAG_NAMES = ("", "IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "", "ASCII")
UNICODE = 32


class Pattern(Object, kind=HeapKind.CELL, name="re.Pattern"):
    is_for_text: bool
    automaton: Automaton
    source: Word
    flags: int
    names: Dict  # of groups, with their numbers
    templates: Dict  # those that have been parsed
    error_class: Word


@builtin("re.Pattern")
def refuse_pattern() -> NoReturn:
    raise TypeError("cannot create 're.Pattern' instances")


def _reject(error_class: Word, source: Word, complaint: Tuple) -> NoReturn:
    message, position = complaint.items[0], complaint.items[1]
    throw(instantiate(call3(error_class, message, NONE if position == NONE else source, position)))


@builtin("_native.compile_regex")
def compile_regex(source: Word, flags: int, error_class: Word, /) -> Pattern:
    if holds(source, Pattern):
        if flags:
            raise ValueError("cannot process flags argument with a compiled pattern")
        return unbox(source, Pattern)
    if not (holds(unwrap(source), Str) or holds(unwrap(source), Bytes)):
        raise TypeError("first argument must be string or compiled pattern")
    parts = unbox(bridge.call(text("re.compile"), words(unwrap(source), box(flags)), 2), Tuple)
    if parts.length == 2:
        _reject(error_class, source, parts)
    automaton, templates = new_automaton(unbox(parts.items[0], Tuple)), dicts.new_dict()
    made = new(Pattern)
    made.automaton, made.flags, made.names = automaton, as_short(parts.items[1]), unbox(parts.items[2], Dict)
    made.source, made.templates, made.error_class = source, templates, error_class
    made.is_for_text = holds(unwrap(source), Str)
    return made


@inline
def subject(pattern: Pattern, string: Word) -> Str:
    """The characters to match."""
    return unbox(string, Str) if likely(holds(string, Str) and pattern.is_for_text) else _other_subject(pattern, string)


def _other_subject(pattern: Pattern, string: Word) -> Str:
    plain = bytes_like(string)
    if holds(plain, Str):
        if not pattern.is_for_text:
            raise TypeError("cannot use a bytes pattern on a string-like object")
        return unbox(plain, Str)
    if not holds(plain, Bytes):
        raise TypeError(f"expected string or bytes-like object, got '{class_of(string).error_name}'")
    if pattern.is_for_text:
        raise TypeError("cannot use a string pattern on a bytes-like object")
    return as_text(unbox(plain, Bytes))


@inline
def piece(pattern: Pattern, chars: Str, start: int, stop: int) -> Word:
    """A part of a subject. It is empty for a group that took no part."""
    if likely(pattern.is_for_text):
        return box(strings.substring(chars, start, stop))
    return box(bytes_from(chars.data + start, max(stop - start, 0)))


def template_of(pattern: Pattern, given: Word) -> List:
    """Texts and the numbers of groups."""
    source = bytes_like(given)
    if not (holds(source, Str) or holds(source, Bytes)):
        raise TypeError(f"decoding to str: need a bytes-like object, {class_of(given).error_name} found")
    parsed = dicts.get(pattern.templates, source)
    if parsed == UNIT:
        groups = box(pattern.automaton.groups - 1)
        parsed = _parse_template(source, groups, pattern.names)
        if holds(parsed, Tuple):
            _reject(pattern.error_class, given, unbox(parsed, Tuple))
        if pattern.templates.length >= MOST_TEMPLATES:
            dicts.clear(pattern.templates)
        dicts.store(pattern.templates, source, parsed)
    return unbox(parsed, List)


def _parse_template(source: Word, groups: Word, names: Dict) -> Word:
    chars = unbox(source, Str) if holds(source, Str) else as_text(unbox(source, Bytes))
    if search(chars, text("\\"), 0, chars.length) < 0:
        return box(lists.from_words(words(source), 1))
    return bridge.call(text("re.template"), words(source, groups, box(names)), 3)


@builtin("re.Pattern.pattern", getter=True)
def source_of(self: Pattern, /) -> Word:
    return self.source


@builtin("re.Pattern.flags", getter=True)
def flags_of(self: Pattern, /) -> int:
    return self.flags


@builtin("re.Pattern.groups", getter=True)
def group_count(self: Pattern, /) -> int:
    return self.automaton.groups - 1


@builtin("re.Pattern.groupindex", getter=True)
def group_numbers(self: Pattern, /) -> Dict:
    return dicts.copy(self.names)


@builtin("re.Pattern.__eq__")
def equals(self: Pattern, other: Word, /) -> Word:
    if not holds(other, Pattern):
        return NOT_IMPLEMENTED
    right = unbox(other, Pattern)
    return box(self.flags == right.flags and same_or_equal(unwrap(self.source), unwrap(right.source)))


@builtin("re.Pattern.__hash__")
def hash_pattern(self: Pattern, /) -> int:
    return hash_of(unwrap(self.source)) >> 1 ^ self.flags


@builtin("re.Pattern.__copy__")
@builtin("re.Pattern.__deepcopy__")
@builtin("re.Match.__copy__")
@builtin("re.Match.__deepcopy__")
def itself(self: Word, memo: Word = UNIT, /) -> Word:
    return self


def shown(value: Word, longest: int) -> Str:
    whole = repr_of(value)
    return strings.substring(whole, 0, min(whole.length, longest))


@builtin("re.Pattern.__repr__")
def describe(self: Pattern, /) -> Str:
    names, flags, spelled, mark = unbox(literal(FLAG_NAMES), Tuple), self.flags & ~UNICODE, text(""), text(", ")
    for bit in range(names.length):
        if flags >> bit & 1 and unbox(names.items[bit], Str).length:
            spelled, mark, flags = text(f"{spelled}{mark}re.{names.items[bit]}"), text("|"), flags ^ 1 << bit
    if flags:
        spelled = text(f"{spelled}{mark}{format_value(box(flags), text('#x'))}")
    return text(f"re.compile({shown(self.source, LONGEST_SHOWN)}{spelled})")
