"""`min`, `max`, `any` and `all`."""

from pinfold.dialect.vocabulary import box, builtin, each, holds, inline, paced, text, unbox, words
from pinfold.runtime import tuples, view_reductions
from pinfold.runtime.calls import builtin_code, call1, call_code
from pinfold.runtime.comparing import GT, LT, is_ordered, test
from pinfold.runtime.layouts import BoundMethod, Rest, Tuple, View
from pinfold.runtime.protocol import truth
from pinfold.values.word import NONE, TAG_MODULE_FN, UNIT, Word, has_tag


@builtin("builtins.min")
def minimum(first: Word, second: Word = UNIT, /, *, others: Rest, key: Word = NONE, default: Word = UNIT) -> Word:
    return _extreme(LT, first, second, others, key, default)


@builtin("builtins.max")
def maximum(first: Word, second: Word = UNIT, /, *, others: Rest, key: Word = NONE, default: Word = UNIT) -> Word:
    return _extreme(GT, first, second, others, key, default)


@inline
def _extreme(comparison: int, first: Word, second: Word, others: Tuple, key: Word, default: Word) -> Word:
    """Typed code inlines the form with several arguments and no key, so that costs no fuel."""
    name = text("min") if comparison == LT else text("max")
    if second != UNIT:
        if default != UNIT:
            raise TypeError(f"Cannot specify a default for {name}() with multiple positional arguments")
        if key == NONE:
            best = second if test(comparison, second, first) else first
            for index in paced(range(others.length)):
                best = others.items[index] if test(comparison, others.items[index], best) else best
            return best
        first = tuples.concatenate(tuples.pair(first, second), box(others))
    if key == NONE and holds(first, View) and view_reductions.has_numbers(unbox(first, View)):
        return view_reductions.extreme(unbox(first, View), comparison == GT)
    best = best_key = UNIT
    for item in each(first):
        item_key = item if key == NONE else _key_of(key, item)
        if best == UNIT or is_ordered(comparison, item_key, best_key):
            best, best_key = item, item_key
    if best == UNIT and default == UNIT:
        raise ValueError(f"{name}() iterable argument is empty")
    return default if best == UNIT else best


@inline
def _key_of(key: Word, item: Word) -> Word:
    """A key is often a method such as `table.get`."""
    if holds(key, BoundMethod) and has_tag(unbox(key, BoundMethod).function, TAG_MODULE_FN):
        method = unbox(key, BoundMethod)
        return call_code(builtin_code(method.function), None, words(method.receiver, item), 2, None)
    return call1(key, item)


def _any_has_truth(iterable: Word, wanted: bool) -> bool:
    for item in each(iterable):
        if truth(item) == wanted:
            return True
    return False


@builtin("builtins.any", "test(items(iterable))")
def any_of(iterable: Word, /) -> bool:
    return _any_has_truth(iterable, True)


@builtin("builtins.all", "test(items(iterable))")
def all_of(iterable: Word, /) -> bool:
    return not _any_has_truth(iterable, False)
