"""The complaints of the functions that CPython has in C, whose words are not those of a `def`."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import builtin, cold, text, unbox
from pinfold.ir.interface import SITE_SHIFT, Flavour
from pinfold.runtime.calls import BUILTINS
from pinfold.runtime.layouts import Class, Code, Str
from pinfold.runtime.strings import equal
from pinfold.runtime.words import class_of
from pinfold.values.word import NONE, Word


def _receivers(code: Code) -> int:
    return int(code.module is None and code.flavour != Flavour.FUNCTION)


def _is_named(code: Code, first: Str, second: Str) -> bool:
    return equal(code.name, first) or equal(code.name, second)


@builtin("_native.name_as_argument")
def name_as_argument(word: Word, /) -> Str:
    return text("None") if word == NONE else class_of(word).error_name


@cold
def reject_argument(word: Word, cls: Class, site: int) -> NoReturn:
    """The argument is not of this class. Nothing here allocates, so that a check needs no roots."""
    code, index = cast(Code, BUILTINS[site >> SITE_SHIFT]), site & (1 << SITE_SHIFT) - 1
    place, actual = index - _receivers(code), class_of(word).error_name
    if place < 0:
        raise TypeError(f"descriptor '{code.name}' for '{cls.name}' objects doesn't apply to a '{actual}' object")
    if equal(code.name, text("strip")) or _is_named(code, text("lstrip"), text("rstrip")):
        raise TypeError(f"{code.name} arg must be None or {cls.name}")
    if _is_named(code, text("split"), text("rsplit")):
        raise TypeError(f"must be {cls.name} or None, not {actual}")
    if _is_named(code, text("partition"), text("rpartition")) or index >= code.names.length or place > 2:
        raise TypeError(f"must be {cls.name}, not {actual}")
    if _is_named(code, text("getattr"), text("hasattr")) or _is_named(code, text("setattr"), text("delattr")):
        raise TypeError(f"attribute name must be string, not '{actual}'")
    actual = name_as_argument(word)
    if index >= code.positional_only:
        name = unbox(code.names.items[index], Str)
        raise TypeError(f"{code.name}() argument '{name}' must be {cls.name}, not {actual}")
    number = text(" 1") if place == 0 else text(" 2") if place == 1 else text(" 3")
    number = text("") if code.names.length == _receivers(code) + 1 else number
    raise TypeError(f"{code.name}() argument{number} must be {cls.name}, not {actual}")


def plural(count: int) -> Str:
    return text("") if count == 1 else text("s")


def short_name(code: Code) -> Str:
    """A method's has its class, but not that class's module."""
    return text(f"{code.owner.name}.{code.name}") if code.owner else code.name


def _reject_with_keywords(code: Code, fewest: int, most: int, given: int) -> None:
    """For a function that takes some keywords. A missing one of those is left to the caller."""
    if given > most and code.positional == code.names.length:
        raise TypeError(f"{code.name}() takes at most {most} argument{plural(most)} ({given} given)")
    if given > most and code.positional == code.positional_only:
        raise TypeError(f"{code.name} expected {most} argument{plural(most)}, got {given}")
    if given < fewest and given + _receivers(code) < code.positional_only:
        raise TypeError(f"{code.name}() takes at least {fewest} positional argument{plural(fewest)} ({given} given)")


def reject_count(code: Code, fewest: int, given: int) -> None:
    """If the words are known. Each count includes the receiver."""
    own = _receivers(code)
    fewest, most, given = fewest - own, code.positional - own, given - own
    if given < 0:
        raise TypeError(f"unbound method {code.qualified_name}() needs an argument")
    if most == 0 and code.names.length > own:
        raise TypeError(f"{code.name}() takes no positional arguments")
    if code.has_rest:
        return
    if code.positional_only != code.names.length:
        _reject_with_keywords(code, fewest, most, given)
        return
    if most == 0:
        raise TypeError(f"{short_name(code)}() takes no arguments ({given} given)")
    if fewest == 1 and most == 1:
        raise TypeError(f"{short_name(code)}() takes exactly one argument ({given} given)")
    bound = text("") if fewest == most else text("at least ") if given < fewest else text("at most ")
    count = fewest if given < fewest else most
    raise TypeError(f"{code.name} expected {bound}{count} argument{plural(count)}, got {given}")
