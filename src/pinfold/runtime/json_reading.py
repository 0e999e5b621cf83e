"""Parsing JSON, for `library/json.py`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    box,
    builtin,
    builtin_class,
    holds,
    inline,
    likely,
    lshr,
    new,
    paced,
    text,
    trailing_zeros,
    unbox,
)
from pinfold.runtime import dicts, lists
from pinfold.runtime.calls import call1, call3
from pinfold.runtime.characters import CASE_BIT, is_digit
from pinfold.runtime.exceptions import instantiate, throw
from pinfold.runtime.hashing import GOLDEN
from pinfold.runtime.layouts import List, Object, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, enter, leave, pace
from pinfold.runtime.quoting import BACKSLASH, DELETE, QUOTE
from pinfold.runtime.str_chunks import BRIEF, HIGH_BITS, LOW_BITS, eight_at, few_before, zero_bytes
from pinfold.runtime.str_searching import occurs_at, search
from pinfold.runtime.strings import char_at, character, substring
from pinfold.runtime.tuples import new_tuple, pair
from pinfold.runtime.writer import finish, new_writer, write_char, write_part
from pinfold.values.kinds import HeapKind
from pinfold.values.word import FALSE, NONE, TRUE, Word

END = -1
MACHINE_DIGITS = 18

KNOWN_KEY_BITS = 7
SHORTEST_WITH_KNOWN_KEYS = 1024

# The letters that may follow a backslash, and what each stands for.
ESCAPE_LETTERS = '"\\bfnrt/'
ESCAPED = '"\\\b\f\n\r\t/'


class JsonReader(Object, kind=HeapKind.CELL):
    strict: bool
    at: int
    source: Str
    pending: List  # each key and then its value, for the objects that have not ended
    known_keys: Tuple | None  # by a hash of their ends, so that records share their keys
    error_class: Word
    object_hook: Word
    pairs_hook: Word
    array_hook: Word
    parse_float: Word
    parse_int: Word
    parse_constant: Word


@builtin("_native.read_json")
def read_json(
    source: Str,
    start: int,
    strict: bool,
    error_class: Word,
    object_hook: Word,
    pairs_hook: Word,
    array_hook: Word,
    parse_float: Word,
    parse_int: Word,
    parse_constant: Word,
    /,
) -> Tuple:
    """The value that starts here, and where it ends."""
    if start < 0:
        raise ValueError("idx cannot be negative")
    known_keys = new_tuple(1 << KNOWN_KEY_BITS) if source.length - start >= SHORTEST_WITH_KNOWN_KEYS else None
    pending = lists.new_list(0)
    reader = new(JsonReader)
    reader.pending, reader.known_keys = pending, None if source.wide else known_keys
    reader.source, reader.at, reader.strict, reader.error_class = source, start, strict, error_class
    reader.object_hook, reader.pairs_hook, reader.array_hook = object_hook, pairs_hook, array_hook
    reader.parse_float, reader.parse_int, reader.parse_constant = parse_float, parse_int, parse_constant
    value = _value(reader)
    return pair(value, box(reader.at))


def _fail(reader: JsonReader, message: Str, at: int) -> NoReturn:
    throw(instantiate(call3(reader.error_class, box(message), box(reader.source), box(at))))


@inline
def _char(reader: JsonReader, at: int) -> int:
    return char_at(reader.source, at) if at < reader.source.length else END


@inline
def _next_token(reader: JsonReader) -> int:
    """Skip white space, and give the character after it."""
    reader.at += int(_char(reader, reader.at) == ord(" "))
    char = _char(reader, reader.at)
    return char if likely(char > ord(" ")) else _token_after_spaces(reader)


def _token_after_spaces(reader: JsonReader) -> int:
    start = reader.at
    while _char(reader, reader.at) in (ord(" "), ord("\n"), ord("\t"), ord("\r")):
        pace(reader.at)
        reader.at += 1
    charge_bulk(reader.at - start)
    return _char(reader, reader.at)


def _takes(reader: JsonReader, word: Str) -> bool:
    found = word.length <= reader.source.length - reader.at and occurs_at(reader.source, reader.at, word)
    reader.at += word.length if found else 0
    return found


def _value(reader: JsonReader) -> Word:
    charge(2)
    start = reader.at
    char = _char(reader, start)
    if char == QUOTE:
        return box(_string(reader))
    if char in (ord("["), ord("{")):
        reader.at += 1
        enter()
        try:
            return _array(reader) if char == ord("[") else _object(reader)
        finally:
            leave()
    if is_digit(char) or char == ord("-") and is_digit(_char(reader, start + 1)):
        return _number(reader)
    if _takes(reader, text("null")):
        return NONE
    if _takes(reader, text("true")) or _takes(reader, text("false")):
        return TRUE if char == ord("t") else FALSE
    if _takes(reader, text("NaN")) or _takes(reader, text("Infinity")) or _takes(reader, text("-Infinity")):
        return call1(reader.parse_constant, box(substring(reader.source, start, reader.at)))
    _fail(reader, text("Expecting value"), start)


@inline
def _has_more(reader: JsonReader, closing: int, is_first: bool) -> bool:
    """Move to the next item of an array or an object, or else past its end."""
    char = _next_token(reader)
    if char == closing:
        reader.at += 1
        return False
    if not is_first:
        comma = reader.at
        if char != ord(","):
            _fail(reader, text("Expecting ',' delimiter"), comma)
        reader.at += 1
        if _next_token(reader) == closing:
            container = text("array") if closing == ord("]") else text("object")
            _fail(reader, text(f"Illegal trailing comma before end of {container}"), comma)
    return True


def _array(reader: JsonReader) -> Word:
    items = lists.new_list(0)
    while _has_more(reader, ord("]"), items.length == 0):
        lists.append(items, _value(reader))
    return box(items) if reader.array_hook == NONE else call1(reader.array_hook, box(items))


@inline
def _shared_string(reader: JsonReader, known: Tuple) -> Str:
    source, start = reader.source, reader.at + 1
    stop = end_of_plain_text(source, start, False)
    if not (0 < stop - start <= BRIEF and _char(reader, stop) == QUOTE):
        return _string(reader)
    reader.at = stop + 1
    ending = few_before(source.data, stop, min(stop - start, 8))
    place = lshr((ending + stop - start) * GOLDEN, 64 - KNOWN_KEY_BITS)
    if holds(known.items[place], Str):
        candidate = unbox(known.items[place], Str)
        if candidate.length == stop - start and occurs_at(source, start, candidate):
            return candidate
    key = substring(source, start, stop)
    known.items[place] = box(key)
    return key


def _key(reader: JsonReader) -> Word:
    if _char(reader, reader.at) != QUOTE:
        _fail(reader, text("Expecting property name enclosed in double quotes"), reader.at)
    key = _shared_string(reader, reader.known_keys) if reader.known_keys else _string(reader)
    if _next_token(reader) != ord(":"):
        _fail(reader, text("Expecting ':' delimiter"), reader.at)
    reader.at += 1
    _next_token(reader)
    return box(key)


def _object(reader: JsonReader) -> Word:
    pending, first = reader.pending, reader.pending.length
    while _has_more(reader, ord("}"), pending.length == first):
        lists.append(pending, _key(reader))
        lists.append(pending, _value(reader))
    parts, count = pending.items.words + first, pending.length - first >> 1
    if reader.pairs_hook != NONE:
        pairs = lists.new_list(count)
        for index in paced(range(count)):
            lists.append(pairs, box(pair(parts[2 * index], parts[2 * index + 1])))
        pending.length = first
        return call1(reader.pairs_hook, box(pairs))
    table = dicts.with_capacity(count)
    for index in paced(range(count)):
        dicts.store(table, parts[2 * index], parts[2 * index + 1])
    pending.length = first
    return box(table) if reader.object_hook == NONE else call1(reader.object_hook, box(table))


@inline
def _after_digits(reader: JsonReader, at: int) -> int:
    while is_digit(_char(reader, at)):
        pace(at)
        at += 1
    return at


def _number(reader: JsonReader) -> Word:
    start = reader.at
    first = start + int(_char(reader, start) == ord("-"))
    at = whole_end = first + 1 if _char(reader, first) == ord("0") else _after_digits(reader, first)
    if _char(reader, at) == ord(".") and is_digit(_char(reader, at + 1)):
        at = _after_digits(reader, at + 1)
    if _char(reader, at) | CASE_BIT == ord("e"):
        exponent = at + 1 + int(_char(reader, at + 1) in (ord("+"), ord("-")))
        at = _after_digits(reader, exponent) if is_digit(_char(reader, exponent)) else at
    reader.at = at
    if at > whole_end or at - first > MACHINE_DIGITS or reader.parse_int != box(builtin_class("int")):
        return call1(
            reader.parse_float if at > whole_end else reader.parse_int, box(substring(reader.source, start, at))
        )
    value = 0
    for index in range(first, at):
        value = 10 * value + char_at(reader.source, index) - ord("0")
    return box(value if first == start else -value)


@inline
def end_of_plain_text(string: Str, at: int, only_ascii: bool) -> int:
    """The place of the next quote, backslash or control character, or else the length."""
    while not string.wide and at + 8 <= string.length + 7 & -8:
        chunk = eight_at(string.data, at)
        found = zero_bytes(chunk ^ QUOTE * LOW_BITS) | zero_bytes(chunk ^ BACKSLASH * LOW_BITS)
        found |= zero_bytes(chunk & 0xE0 * LOW_BITS)
        if only_ascii:
            found |= chunk & HIGH_BITS | zero_bytes(chunk ^ DELETE * LOW_BITS)
        if found:
            return at + (trailing_zeros(found) >> 3)
        pace(at >> 3)
        at += 8
    while at < string.length:
        char = char_at(string, at)
        if char < ord(" ") or char in (QUOTE, BACKSLASH) or char >= DELETE and only_ascii:
            break
        pace(at)
        at += 1
    return at


def _next_mark(reader: JsonReader, start: int, opening: int) -> int:
    """Where the next quote or backslash is."""
    at = start
    while True:
        at = end_of_plain_text(reader.source, at, False)
        if _char(reader, at) >= ord(" "):
            return at
        if at == reader.source.length:
            charge_bulk(at - start)
            _fail(reader, text("Unterminated string starting at"), opening)
        if reader.strict:
            charge_bulk(at - start)
            _fail(reader, text("Invalid control character at"), at)
        charge(1)
        at += 1


def _string(reader: JsonReader) -> Str:
    opening = reader.at
    stop = _next_mark(reader, opening + 1, opening)
    reader.at = stop + 1
    if char_at(reader.source, stop) == QUOTE:
        return substring(reader.source, opening + 1, stop)
    writer = new_writer()
    write_part(writer, reader.source, opening + 1, stop)
    while char_at(reader.source, stop) == BACKSLASH:
        charge(1)
        write_char(writer, _escape(reader, opening))
        stop = _next_mark(reader, reader.at, opening)
        write_part(writer, reader.source, reader.at, stop)
        reader.at = stop + 1
    return finish(writer)


def _escape(reader: JsonReader, opening: int) -> int:
    """Read what follows a backslash. Two escapes that are a surrogate pair give one character."""
    letter = _char(reader, reader.at)
    if letter == END:
        _fail(reader, text("Unterminated string starting at"), opening)
    reader.at += 1
    if letter != ord("u"):
        letters = text(ESCAPE_LETTERS)
        place = search(letters, character(letter), 0, letters.length)
        if place < 0:
            _fail(reader, text("Invalid \\escape"), reader.at - 2)
        return text(ESCAPED).data[place]
    first = _code_unit(reader)
    resume = reader.at
    if 0xD800 <= first < 0xDC00 and resume + 6 < reader.source.length and _takes(reader, text("\\u")):
        second = _code_unit(reader)
        if 0xDC00 <= second < 0xE000:
            return 0x10000 + (first - 0xD800 << 10) + second - 0xDC00
    reader.at = resume
    return first


def _code_unit(reader: JsonReader) -> int:
    unit = 0
    for index in range(reader.at, reader.at + 4):
        char = _char(reader, index)
        if not (is_digit(char) or ord("a") <= char | CASE_BIT <= ord("f")):
            _fail(reader, text("Invalid \\uXXXX escape"), reader.at - 1)
        unit = unit << 4 | (char - ord("0") if is_digit(char) else (char | CASE_BIT) - ord("a") + 10)
    reader.at += 4
    return unit
