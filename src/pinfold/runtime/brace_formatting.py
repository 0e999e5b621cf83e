"""`str.format` and `str.format_map`."""

from typing import NoReturn

from pinfold.dialect.vocabulary import box, builtin, builtin_class, holds, literal, new, paced, text, unbox
from pinfold.runtime import exceptions, strings, tuples
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.characters import is_identifier
from pinfold.runtime.classes import is_instance
from pinfold.runtime.format_specs import shown_code, with_digit
from pinfold.runtime.formatting import format_value
from pinfold.runtime.layouts import Instance, Keywords, Object, Rest, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, pace, refuse
from pinfold.runtime.number_parsing import decimal_value, peek
from pinfold.runtime.percent_formatting import converted
from pinfold.runtime.strings import char_at, substring
from pinfold.runtime.subscripts import get_item
from pinfold.runtime.words import is_int
from pinfold.runtime.writer import Writer, finish, new_writer, write, write_part
from pinfold.values.kinds import HeapKind
from pinfold.values.word import Word

DEEPEST_SPEC = 1


class FieldSource(Object, kind=HeapKind.CELL):
    """The arguments that fields draw on. A template numbers all of its fields, or none."""

    positional: Tuple | None
    named: Word
    next_index: int
    is_numbered: bool


@builtin("str.format")
def format_arguments(self: Str, /, args: Rest, keywords: Keywords) -> Str:
    source = new(FieldSource)
    source.positional, source.named = args, box(keywords)
    return _expand(self, source, 0)


@builtin("str.format_map")
def format_mapping(self: Str, mapping: Word, /) -> Str:
    source = new(FieldSource)
    source.named = mapping
    return _expand(self, source, 0)


def _expand(template: Str, source: FieldSource, depth: int) -> Str:
    if depth > DEEPEST_SPEC:
        raise ValueError("Max string recursion exceeded")
    charge_bulk(template.length)
    writer, at = new_writer(), 0
    while at < template.length:
        charge(1)
        start = at
        while at < template.length and char_at(template, at) not in (ord("{"), ord("}")):
            pace(at)
            at += 1
        brace = peek(template, at)
        is_doubled = brace != 0 and peek(template, at + 1) == brace
        write_part(writer, template, start, at + int(is_doubled))
        if is_doubled:
            at += 2
        elif brace == ord("}") or brace and at + 1 == template.length:
            raise ValueError(f"Single '{shown_code(brace)}' encountered in format string")
        elif brace and peek(template, at + 1) == ord("}"):
            write(writer, format_value(_argument(template, at, at, source), text("")))
            at += 2
        elif brace:
            at = _write_field(writer, template, at + 1, source, depth)
    return finish(writer)


def _end_of_name(template: Str, at: int) -> int:
    in_brackets = False
    while at < template.length:
        pace(at)
        char = char_at(template, at)
        if in_brackets or char == ord("["):
            in_brackets = char != ord("]")
        elif char == ord("{"):
            raise ValueError("unexpected '{' in field name")
        elif char in (ord("}"), ord(":"), ord("!")):
            return at
        at += 1
    raise ValueError("expected '}' before end of string")


def _write_field(writer: Writer, template: Str, start: int, source: FieldSource, depth: int) -> int:
    """Gives the position after the field's closing brace."""
    at = name_end = _end_of_name(template, start)
    conversion = 0
    if char_at(template, at) == ord("!"):
        if at + 1 == template.length:
            raise ValueError("end of string while looking for conversion specifier")
        conversion, at = char_at(template, at + 1), at + 2
        if at < template.length and char_at(template, at) not in (ord("}"), ord(":")):
            raise ValueError("expected ':' after conversion specifier")
    at += int(peek(template, at) == ord(":"))
    spec_start, open_braces, has_fields = at, 1, False
    while open_braces:
        pace(at)
        if at == template.length:
            raise ValueError("unmatched '{' in format spec")
        open_braces += int(char_at(template, at) == ord("{")) - int(char_at(template, at) == ord("}"))
        has_fields |= open_braces > 1
        at += 1
    value = _look_up(template, start, name_end, source)
    if conversion in (ord("s"), ord("r"), ord("a")):
        value = box(converted(value, conversion))
    elif conversion:
        raise ValueError(f"Unknown conversion specifier {shown_code(conversion)}")
    spec = substring(template, spec_start, at - 1)
    write(writer, format_value(value, _expand(spec, source, depth + 1) if has_fields else spec))
    return at


def _end_of_word(template: Str, at: int, stop: int) -> int:
    while at < stop and char_at(template, at) not in (ord("."), ord("[")):
        pace(at)
        at += 1
    return at


def _index_in(template: Str, start: int, stop: int) -> int:
    """The number that the characters spell, or -1."""
    index = 0
    for at in paced(range(start, stop)):
        if decimal_value(char_at(template, at)) < 0:
            return -1
        index = with_digit(index, char_at(template, at))
    return index if start < stop else -1


def _argument(template: Str, start: int, stop: int, source: FieldSource) -> Word:
    index = _index_in(template, start, stop)
    if start == stop:
        if source.is_numbered:
            raise ValueError("cannot switch from manual field specification to automatic field numbering")
        index = source.next_index
        source.next_index += 1
    elif index < 0:
        return get_item(source.named, box(substring(template, start, stop)))
    elif source.next_index:
        raise ValueError("cannot switch from automatic field numbering to manual field specification")
    else:
        source.is_numbered = True
    if source.positional is None:
        raise ValueError("Format string contains positional fields")
    if index >= source.positional.length:
        raise IndexError(f"Replacement index {index} out of range for positional args tuple")
    return source.positional.items[index]


def _look_up(template: Str, start: int, stop: int, source: FieldSource) -> Word:
    """The value of a name such as `0.size[2]`."""
    at = _end_of_word(template, start, stop)
    value, name = _argument(template, start, at, source), text("")
    while at < stop:
        charge(1)
        is_past_special = _is_special(name)
        opener, start = char_at(template, at), at + 1
        if opener == ord("."):
            at = _end_of_word(template, start, stop)
            name = _part(template, start, at)
            if is_past_special and not _describes(name) or _is_hidden(value, name):
                _refuse_path()
            value = get_attribute(value, name)
        elif opener == ord("["):
            if is_past_special:
                _refuse_path()
            while at < stop and char_at(template, at) != ord("]"):
                pace(at)
                at += 1
            index = _index_in(template, start, at)
            value = get_item(value, box(index) if index >= 0 else box(_part(template, start, at)))
            at += 1
        else:
            raise ValueError("Only '.' or '[' may follow ']' in format field specifier")
    return value


def _is_special(name: Str) -> bool:
    return name.length > 2 and char_at(name, 0) == ord("_") and char_at(name, 1) == ord("_") and not _describes(name)


def _describes(name: Str) -> bool:
    return tuples.contains(unbox(literal(("__name__", "__qualname__", "__module__", "__doc__")), Tuple), box(name))


def _is_hidden(owner: Word, name: Str) -> bool:
    """Whether the compiler added the attribute, or it holds a missing key that is more than a string or an int."""
    if not (is_instance(owner, builtin_class("KeyError")) and strings.equal(name, text("args"))):
        return not is_identifier(name)
    args = exceptions.arguments_of(unbox(owner, Instance))
    return args.length == 1 and not (holds(args.items[0], Str) or is_int(args.items[0]))


def _refuse_path() -> NoReturn:
    """Inference cannot see inside a template, so one must reach no more than code that does without reflection."""
    refuse(text("pinfold does not support this attribute in a format string's field; pass its value as an argument"))


def _part(template: Str, start: int, stop: int) -> Str:
    if start == stop:
        raise ValueError("Empty attribute in format string")
    return substring(template, start, stop)
