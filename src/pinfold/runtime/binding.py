"""Matching a call's arguments to a function's parameters, with CPython's complaints."""

from typing import NoReturn

from pinfold.dialect.vocabulary import Ptr, box, builtin, holds, keep_alive, scratch, text, unbox, words
from pinfold.runtime import bridge, dicts, strings
from pinfold.runtime.argument_errors import plural, reject_count, short_name
from pinfold.runtime.calls import FEW_ARGUMENTS
from pinfold.runtime.layouts import Code, Dict, Function, Str, Tuple
from pinfold.runtime.sequences import copy_words
from pinfold.runtime.tuples import from_words, new_tuple
from pinfold.values.word import NONE, UNIT, Word


def bind_and_call(code: Code, function: Function | None, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    """A builtin, which has no `function`, gets UNIT for each parameter that was left out."""
    named = code.names.length
    size = named + int(code.has_rest) + int(code.has_keywords)
    bound = scratch(Word, FEW_ARGUMENTS) if size <= FEW_ARGUMENTS else new_tuple(size).items
    given = count - names.length if names else count
    taken = min(given, code.positional)
    copy_words(bound, args, taken)
    for index in range(taken, named):
        bound[index] = UNIT
    rest = keywords = UNIT
    if code.has_rest:
        rest = bound[named] = box(from_words(args + taken, given - taken))
    if code.has_keywords:
        keywords = bound[size - 1] = box(dicts.new_dict())
    if names:
        for index in range(names.length):
            _bind_keyword(code, function, bound, keywords, names, unbox(names.items[index], Str), args[given + index])
    if given > taken and not code.has_rest:
        _reject_surplus(code, function, bound, given)
    for index in range(taken, named):
        if bound[index] == UNIT and _is_required(code, function, index):
            _reject_as_in_c(code, function, given)
            _reject_missing(code, function, bound, index)
        if bound[index] == UNIT and function and function.defaults:
            bound[index] = function.defaults.items[index]
    result = code.entry(function, bound, size)
    keep_alive(rest)
    keep_alive(keywords)
    return result


def current_name(code: Code, function: Function | None) -> Str:
    """The qualified name, which `functools.wraps` may have replaced."""
    given = dicts.get_string(function.attributes, text("__qualname__")) if function and function.attributes else UNIT
    return unbox(given, Str) if holds(given, Str) else code.qualified_name


def _is_required(code: Code, function: Function | None, index: int) -> bool:
    if function is None:
        return code.required >> index & 1 == 1
    return function.defaults is None or function.defaults.items[index] == UNIT


def _reject_positional_only(code: Code, function: Function | None, names: Tuple) -> None:
    listed = text("")
    for index in range(code.positional_only):
        name = unbox(code.names.items[index], Str)
        for position in range(names.length):
            if strings.equal(name, unbox(names.items[position], Str)):
                listed = text(f"{listed}, {name}") if listed.length else name
    if listed.length:
        complaint = text("got some positional-only arguments passed as keyword arguments")
        raise TypeError(f"{current_name(code, function)}() {complaint}: '{listed}'")


def _bind_keyword(
    code: Code, function: Function | None, bound: Ptr[Word], keywords: Word, names: Tuple, name: Str, value: Word
) -> None:
    for index in range(code.positional_only, code.names.length):
        if strings.equal(name, unbox(code.names.items[index], Str)):
            if bound[index] != UNIT:
                raise TypeError(f"{current_name(code, function)}() got multiple values for argument '{name}'")
            bound[index] = value
            return
    if keywords == UNIT:
        if is_written_in_c(code) and code.positional_only == code.names.length:
            raise TypeError(f"{short_name(code)}() takes no keyword arguments")
        _reject_positional_only(code, function, names)
        known = from_words(code.names.items + code.positional_only, code.names.length - code.positional_only)
        called = code.name if is_written_in_c(code) else current_name(code, function)
        raise TypeError(f"{called}() got {unexpected_keyword(name, known)}")
    dicts.store(unbox(keywords, Dict), box(name), value)


@builtin("_native.unexpected_keyword")
def unexpected_keyword(name: Str, known: Tuple, /) -> Str:
    meant = bridge.call(text("name.nearest"), words(box(name), box(known)), 2) if known.length else NONE
    ending = text("") if meant == NONE else text(f". Did you mean '{meant}'?")
    return text(f"an unexpected keyword argument '{name}'{ending}")


def is_written_in_c(code: Code) -> bool:
    """Whether CPython's version of a function is surely a builtin."""
    if code.module is None:
        return True
    return strings.equal(code.module, text("operator")) and strings.equal(code.name, code.qualified_name)


def _fewest(code: Code, function: Function | None) -> int:
    fewest = 0
    for index in range(code.positional):
        fewest += int(_is_required(code, function, index))
    return fewest


def _reject_as_in_c(code: Code, function: Function | None, given: int) -> None:
    if is_written_in_c(code):
        reject_count(code, _fewest(code, function), given)


def _reject_surplus(code: Code, function: Function | None, bound: Ptr[Word], given: int) -> NoReturn:
    _reject_as_in_c(code, function, given)
    most, fewest = code.positional, _fewest(code, function)
    takes = text(f"{most} positional argument{plural(most)}")
    if fewest < most:
        takes = text(f"from {fewest} to {most} positional arguments")
    named = 0
    for index in range(most, code.names.length):
        named += int(bound[index] != UNIT)
    found = text(f"{given} was") if given == 1 else text(f"{given} were")
    if named:
        others = text(f"{named} keyword-only argument{plural(named)}")
        found = text(f"{given} positional argument{plural(given)} (and {others}) were")
    raise TypeError(f"{current_name(code, function)}() takes {takes} but {found} given")


def _reject_missing(code: Code, function: Function | None, bound: Ptr[Word], first: int) -> NoReturn:
    if is_written_in_c(code):
        place = first + int(code.owner is None)
        raise TypeError(f"{code.name}() missing required argument {code.names.items[first]!r} (pos {place})")
    is_positional = first < code.positional
    listed = last = text(f"{code.names.items[first]!r}")
    count = 1
    for index in range(first + 1, code.positional if is_positional else code.names.length):
        if bound[index] == UNIT and _is_required(code, function, index):
            if count > 1:
                listed = text(f"{listed}, {last}")
            last = text(f"{code.names.items[index]!r}")
            count += 1
    if count > 1:
        listed = text(f"{listed} and {last}") if count == 2 else text(f"{listed}, and {last}")
    sort = text("positional") if is_positional else text("keyword-only")
    raise TypeError(
        f"{current_name(code, function)}() missing {count} required {sort} argument{plural(count)}: {listed}"
    )
