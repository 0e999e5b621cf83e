"""The attributes of the errors that are about a name or about source code.

Such details are fields, so that they are not in `vars`. A getter gives each one's value while its field is unset.
"""

from pinfold.dialect.vocabulary import box, builtin, builtin_class, holds, literal, text, unbox
from pinfold.runtime import dicts, exceptions, str_splitting, tuples
from pinfold.runtime.attributes import get_attribute, store_attribute
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.layouts import Class, Instance, Keywords, Rest, Str, Tuple
from pinfold.runtime.words import is_short
from pinfold.values.word import NONE, UNIT, Word

BEFORE_NAMES = (" object has no attribute ", " has no attribute ")
PLACE = ("filename", "lineno", "offset", "text", "end_lineno", "end_offset")


def fields_of(cls: Class) -> Word:
    """The names of the fields that an exception class has, besides those of its bases and of every exception."""
    if cls is builtin_class("OSError"):
        return literal(("errno", "strerror", "filename", "filename2"))
    if cls is builtin_class("ImportError"):
        return literal(("name", "path"))
    return literal(PLACE) if cls is builtin_class("SyntaxError") else literal(())


def _initialise(error: Instance, args: Rest, keywords: Keywords, allowed: Word) -> None:
    others = dicts.copy(keywords)
    for index in range(unbox(allowed, Tuple).length):
        name = unbox(allowed, Tuple).items[index]
        given = dicts.remove(others, name)
        if given != UNIT:
            store_attribute(box(error), unbox(name, Str), given)
    exceptions.set_arguments(error, args, others)


@builtin("AttributeError.__init__")
def initialise_attribute_error(self: Instance, args: Rest, keywords: Keywords) -> None:
    _initialise(self, args, keywords, literal(("name", "obj")))


@builtin("NameError.__init__")
def initialise_name_error(self: Instance, args: Rest, keywords: Keywords) -> None:
    _initialise(self, args, keywords, literal(("name",)))


@builtin("ImportError.__init__")
def initialise_import_error(self: Instance, args: Rest, keywords: Keywords) -> None:
    _initialise(self, args, keywords, literal(("name", "path")))


@builtin("AttributeError.name", getter=True)
@builtin("NameError.name", getter=True)
def missing_name(self: Instance, /) -> Word:
    """A failing look-up allocates nothing and keeps only its message, so the name is read back from that."""
    parts = str_splitting.split(exceptions.message_of(self), text("'"))
    if parts.length >= 3:
        before, after = parts.items.words[parts.length - 3], parts.items.words[parts.length - 1]
        if same_or_equal(after, literal(" is not defined")) or tuples.contains(
            unbox(literal(BEFORE_NAMES), Tuple), before
        ):
            return parts.items.words[parts.length - 2]
    return NONE


@builtin("SyntaxError.__init__")
def initialise_syntax_error(self: Instance, args: Rest, keywords: Keywords) -> None:
    exceptions.set_arguments(self, args, keywords)
    if args.length == 2:
        names, place = unbox(literal(PLACE), Tuple), tuples.tuple_of(args.items[1])
        if not 4 <= place.length <= names.length:
            raise TypeError(f"function takes from 4 to 6 arguments ({place.length} given)")
        for index in range(place.length):
            store_attribute(box(self), unbox(names.items[index], Str), place.items[index])


@builtin("BaseException.__traceback__", getter=True)
@builtin("OSError.errno", getter=True)
@builtin("OSError.strerror", getter=True)
@builtin("OSError.filename", getter=True)
@builtin("OSError.filename2", getter=True)
@builtin("ImportError.name", getter=True)
@builtin("ImportError.path", getter=True)
@builtin("SyntaxError.filename", getter=True)
@builtin("SyntaxError.lineno", getter=True)
@builtin("SyntaxError.offset", getter=True)
@builtin("SyntaxError.text", getter=True)
@builtin("SyntaxError.end_lineno", getter=True)
@builtin("SyntaxError.end_offset", getter=True)
def unset_detail(self: Instance, /) -> Word:
    return NONE


@builtin("SyntaxError.msg", getter=True)
@builtin("ImportError.msg", getter=True)
def first_argument(self: Instance, /) -> Word:
    args = exceptions.arguments_of(self)
    return args.items[0] if args.length else NONE


@builtin("SyntaxError.__str__")
def message_with_place(self: Instance, /) -> Str:
    message, line = get_attribute(box(self), text("msg")), get_attribute(box(self), text("lineno"))
    path = get_attribute(box(self), text("filename"))
    if not holds(path, Str):
        return text(f"{message} (line {line})") if is_short(line) else text(f"{message}")
    steps = str_splitting.split(unbox(path, Str), text("/"))
    name = steps.items.words[steps.length - 1]
    return text(f"{message} ({name}, line {line})") if is_short(line) else text(f"{message} ({name})")
