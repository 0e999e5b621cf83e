"""`str.maketrans` and `str.translate`."""

from pinfold.dialect.vocabulary import U16, Ptr, builtin, fill_bytes, holds, inline, scratch, text, ult, unbox
from pinfold.runtime import dicts
from pinfold.runtime.arguments import to_clamped_index
from pinfold.runtime.layouts import Dict, Str
from pinfold.runtime.limits import PART, charge, charge_bulk
from pinfold.runtime.str_basics import CODE_POINTS
from pinfold.runtime.strings import char_at
from pinfold.runtime.subscripts import get_item
from pinfold.runtime.words import box_short, class_of, is_int, unwrap
from pinfold.runtime.writer import Writer, finish, make_room, new_writer, write, write_char
from pinfold.values.word import NONE, UNIT, Word

NARROW = 256
UNKNOWN = 0xFFFF


@builtin("str.maketrans", static=True)
def make_table(source: Word, target: Word = UNIT, removed: Word = UNIT, /) -> Dict:
    if target == UNIT:
        if not holds(source, Dict):
            raise TypeError("if you give only one argument to maketrans it must be a dict")
        return _keyed_by_code_point(dicts.copy(unbox(source, Dict)))
    new, dropped = _argument(target, 2), text("") if removed == UNIT else _argument(removed, 3)
    if not holds(unwrap(source), Str):
        raise TypeError("first maketrans argument must be a string if there is a second argument")
    old, table = unbox(unwrap(source), Str), dicts.new_dict()
    if old.length != new.length:
        raise ValueError("the first two maketrans arguments must have equal length")
    for index in range(old.length):
        charge(1)
        dicts.store(table, box_short(char_at(old, index)), box_short(char_at(new, index)))
    for index in range(dropped.length):
        charge(1)
        dicts.store(table, box_short(char_at(dropped, index)), NONE)
    return table


def _argument(word: Word, number: int) -> Str:
    if not holds(unwrap(word), Str):
        raise TypeError(f"maketrans() argument {number} must be str, not {class_of(word).error_name}")
    return unbox(unwrap(word), Str)


def _keyed_by_code_point(source: Dict) -> Dict:
    table = dicts.new_dict()
    for position in range(source.used):
        charge(1)
        key = dicts.entry_at(source, position).key
        if key == UNIT:
            continue
        if holds(unwrap(key), Str):
            if unbox(unwrap(key), Str).length != 1:
                raise ValueError("string keys in translatetable must be of length 1")
            key = box_short(char_at(unbox(unwrap(key), Str), 0))
        elif not is_int(unwrap(key)):
            raise TypeError("keys in translate table mustbe strings or integers")
        dicts.store(table, key, dicts.entry_at(source, position).value)
    return table


def _look_up(table: Word, key: Word) -> Word:
    if holds(table, Dict):
        return dicts.get(unbox(table, Dict), key)
    try:
        return get_item(table, key)
    except LookupError:
        return UNIT


@builtin("str.translate")
def translate(self: Str, table: Word, /) -> Str:
    """What a dict says of a narrow character is remembered, if that is one narrow character."""
    writer, known, index = new_writer(), scratch(U16, NARROW), 0
    remembers = holds(table, Dict) and not self.wide
    if remembers:
        make_room(writer, self.length, False)
        fill_bytes(known, 0xFF, 2 * NARROW)
    while index < self.length:
        charge(1)
        char, length = char_at(self, index), writer.length
        _write_translation(writer, char, unwrap(_look_up(table, box_short(char))))
        index += 1
        if remembers and not writer.draft.wide:
            known[char] = writer.draft.data[length] if writer.length == length + 1 else UNKNOWN
            index = _write_known(writer, self, index, known)
    return finish(writer)


@inline
def _write_known(writer: Writer, string: Str, start: int, known: Ptr[U16]) -> int:
    """Gives the place of the first character that is left."""
    at, stop = start, min(string.length, start + min(writer.draft.length - writer.length, PART))
    source, target = string.data, writer.draft.data + (writer.length - start)
    while at < stop and known[source[at]] != UNKNOWN:
        target[at] = known[source[at]]
        at += 1
    writer.length += at - start
    charge_bulk(at - start)
    return at


@inline
def _write_translation(writer: Writer, char: int, found: Word) -> None:
    if found == UNIT:
        write_char(writer, char)
    elif is_int(found):
        if not ult(to_clamped_index(found), CODE_POINTS):
            raise ValueError("character mapping must be in range(0x110000)")
        write_char(writer, to_clamped_index(found))
    elif holds(found, Str):
        write(writer, unbox(found, Str))
    elif found != NONE:
        raise TypeError("character mapping must return integer, None or str")
