"""Calling a word.

A call passes an array of arguments, their count, and `names`: null, or a tuple that names the last of
them. The caller keeps the arguments alive.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    Ptr,
    box,
    builtin,
    context,
    holds,
    inline,
    inline_in_loops,
    keep_alive,
    likely,
    linked,
    new,
    paced,
    scratch,
    special,
    ult,
    unbox,
    words,
)
from pinfold.runtime import dicts, host_functions, lists, memoising
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.binding import bind_and_call
from pinfold.runtime.host_functions import HostFunction
from pinfold.runtime.instances import construct
from pinfold.runtime.iteration import check_spreadable
from pinfold.runtime.layouts import (
    BoundMethod,
    Cell,
    Class,
    Code,
    Dict,
    Function,
    Keywords,
    List,
    Rest,
    Str,
    Tuple,
    Unit,
)
from pinfold.runtime.limits import charge_bulk, check_stack, enter, leave
from pinfold.runtime.sequences import copy_words, count_of, items_of
from pinfold.runtime.tuples import new_tuple, tuple_of
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.word import TAG_FUNCTION, TAG_MODULE_FN, UNIT, Word, get_payload, has_tag

BUILTINS: Ptr[Ptr[int]] = linked("table.builtins")

FEW_ARGUMENTS = 12


def new_function(code: Code, defaults: Tuple | None, captures: Ptr[Word], count: int) -> Function:
    function = new(Function, count)
    function.length = count
    function.code = code
    function.defaults = defaults
    copy_words(function.captures, captures, count)
    return function


@inline
def new_cell(value: Word) -> Cell:
    cell = new(Cell)
    cell.value = value
    return cell


@inline
def is_function(word: Word) -> bool:
    return has_tag(word, TAG_FUNCTION) or holds(word, Function)


@inline
def function_of(word: Word) -> Function:
    """A function that is made only once is kept among the script's globals, and its word is its index."""
    if has_tag(word, TAG_FUNCTION):
        word = cast(Unit, context().units[0]).globals[get_payload(word)]
    return unbox(word, Function)


@inline
def builtin_code(word: Word) -> Code:
    return cast(Code, BUILTINS[get_payload(word)])


@inline
def call_code(code: Code, function: Function | None, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    if likely(names is None and ult(count - code.fewest, code.choices)):
        return code.entry(function, args, count)
    return _call_unbound(code, function, args, count, names)


def _call_unbound(code: Code, function: Function | None, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    if function and function.cache and names is None:
        return memoising.call_positional(function.cache, args, count)
    return bind_and_call(code, function, args, count, names)


@inline_in_loops
def call(callee: Word, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    return _dispatch(callee, args, count, names)


@inline
def _dispatch(callee: Word, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    function: Function | None = None
    if has_tag(callee, TAG_MODULE_FN):
        check_stack()  # Builtins can call each other for ever, without passing through a function.
        code = builtin_code(callee)
    elif is_function(callee):
        function = function_of(callee)
        code = function.code
    else:
        return _call_object(callee, args, count, names)
    return call_code(code, function, args, count, names)


def _call_object(callee: Word, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    if holds(callee, HostFunction):
        return host_functions.call(unbox(callee, HostFunction), args, count, names)
    if holds(callee, Class) and unbox(callee, Class).constructor:
        return call_code(cast(Code, unbox(callee, Class).constructor), None, args, count, names)
    if holds(callee, Class):
        return construct(unbox(callee, Class), args, count, names)
    if holds(callee, BoundMethod):
        bound = unbox(callee, BoundMethod)
        if is_function(bound.function) or has_tag(bound.function, TAG_MODULE_FN):
            return call_on(bound.function, bound.receiver, args, count, names)
        method, receiver = bound.function, bound.receiver
    else:
        method, receiver = class_of(callee).specials[special("__call__")], callee
    if method == UNIT:
        raise TypeError(f"'{class_of(callee).error_name}' object is not callable")
    enter()  # A chain of callable objects need not pass through any function.
    try:
        return call_on(method, receiver, args, count, names)
    finally:
        leave()


def call_on(callee: Word, receiver: Word, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    """Call with one more argument in front."""
    all_args = scratch(Word, FEW_ARGUMENTS) if count < FEW_ARGUMENTS else new_tuple(count + 1).items
    all_args[0] = receiver
    copy_words(all_args + 1, args, count)
    result = _dispatch(callee, all_args, count + 1, names)
    keep_alive(receiver)
    return result


@inline
def call_loaded(method: Word, passes_receiver: int, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    """Call what `load_method` found. The arguments start with the receiver, whether it is wanted or not."""
    return call(method, args + (1 - passes_receiver), count - 1 + passes_receiver, names)


def call0(callee: Word) -> Word:
    return call(callee, words(), 0, None)


def call1(callee: Word, first: Word) -> Word:
    return _dispatch(callee, words(first), 1, None)


def call2(callee: Word, first: Word, second: Word) -> Word:
    return _dispatch(callee, words(first, second), 2, None)


def call3(callee: Word, first: Word, second: Word, third: Word) -> Word:
    return call(callee, words(first, second, third), 3, None)


@builtin("_native.call_spread", "return call_spread(callee, positional, keywords)")
def call_spread(callee: Word, positional: List, keywords: Dict | None = None, /) -> Word:
    """A call with `*` or `**` arguments, which the caller has gathered."""
    return _call_gathered(callee, box(positional), keywords)


def _call_gathered(callee: Word, positional: Word, keywords: Dict | None) -> Word:
    count, named = count_of(positional), keywords.length if keywords else 0
    charge_bulk(count + named)
    args = new_tuple(count + named)
    copy_words(args.items, items_of(positional), count)
    if not (keywords and named):
        return call(callee, args.items, count, None)
    names = new_tuple(named)
    position = 0
    for index in paced(range(named)):
        position = dicts.next_position(keywords, position)
        entry = dicts.entry_at(keywords, position)
        if not holds(unwrap(entry.key), Str):
            raise TypeError("keywords must be strings")
        names.items[index], args.items[count + index] = unwrap(entry.key), entry.value
        position += 1
    return call(callee, args.items, count + named, names)


@builtin("_native.forward_call", "compare(keys(mapping), keys(mapping)); return call_spread(callee, source, mapping)")
def forward_call(callee: Word, source: Word, mapping: Word = UNIT, /) -> Word:
    """`callee(*source, **mapping)`, as a decorator's wrapper writes it. A tuple needs no copy."""
    if not holds(source, Tuple):
        check_spreadable(source)
    if mapping == UNIT or holds(mapping, Dict) and unbox(mapping, Dict).length == 0:
        args = unbox(source, Tuple) if holds(source, Tuple) else tuple_of(source)
        charge_bulk(args.length)
        return call(callee, args.items, args.length, None)
    if holds(source, Tuple) and holds(mapping, Dict):
        return _call_gathered(callee, source, unbox(mapping, Dict))
    positional, keywords = lists.list_of(source), dicts.new_dict()
    add_keywords(keywords, mapping)
    return call_spread(callee, positional, keywords)


@builtin("function.__call__")
@builtin("builtin_function_or_method.__call__")
@builtin("method.__call__")
@builtin("type.__call__")
def call_gathered(self: Word, /, args: Rest, keywords: Keywords) -> Word:
    enter()  # A callable can be its own argument, as in `f.__call__.__call__`, without passing through a function.
    try:
        return call_spread(self, lists.list_of(box(args)), keywords)
    finally:
        leave()


@builtin("_native.add_keywords", "put(keywords, keys(more), values(more))")
def add_keywords(keywords: Dict, more: Word, /) -> None:
    extra = dicts.new_dict()
    if not dicts.merge_if_mapping(extra, more):
        raise TypeError(f"Value after ** must be a mapping, not {class_of(more).error_name}")
    for position in paced(range(extra.used)):
        entry = dicts.entry_at(extra, position)
        if dicts.contains(keywords, entry.key):
            raise TypeError(f"got multiple values for keyword argument {entry.key!r}")
        dicts.store(keywords, entry.key, entry.value)


@builtin("builtins.callable", "ignore(value)")
def is_callable(value: Word, /) -> bool:
    return class_of(value).specials[special("__call__")] != UNIT


def bind(function: Word, receiver: Word) -> Word:
    method = new(BoundMethod)
    method.function, method.receiver = function, receiver
    return box(method)


@builtin("_native.call_joined")
def call_joined(callee: Word, first: Tuple, second: Tuple, /) -> Word:
    """`callee(*first, *second)`."""
    count = first.length + second.length
    charge_bulk(count)
    args = scratch(Word, FEW_ARGUMENTS) if count <= FEW_ARGUMENTS else new_tuple(count).items
    copy_words(args, first.items, first.length)
    copy_words(args + first.length, second.items, second.length)
    result = call(callee, args, count, None)
    keep_alive(first)
    keep_alive(second)
    return result


def call_hook(owner: Word, name: Str, args: Ptr[Word], count: int) -> Word:
    """For a native method that leaves a case to its library class. A script could make the hook that very method."""
    enter()
    try:
        return call(get_attribute(owner, name), args, count, None)
    finally:
        leave()
