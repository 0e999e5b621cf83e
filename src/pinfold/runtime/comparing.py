"""The six comparisons. Each is named by the index of its special method."""

from pinfold.dialect.vocabulary import (
    apart,
    box,
    builtin,
    builtin_class,
    holds,
    inline,
    inline_in_loops,
    likely,
    literal,
    special,
    unbox,
    words,
)
from pinfold.runtime import byte_strings, floats, ints, moment_orders, strings
from pinfold.runtime.calls import call2, call_code, function_of, is_function
from pinfold.runtime.classes import is_subclass
from pinfold.runtime.layouts import Bytes, Instance, List, Str, Tuple
from pinfold.runtime.limits import enter, leave
from pinfold.runtime.protocol import NOT_IMPLEMENTED, truth
from pinfold.runtime.sequences import LONGEST_PLAIN, compare_sequences, order_of_plain_tuples, tuples_equal
from pinfold.runtime.words import as_float, as_short, class_of, is_float_and_short, is_object, is_real, is_short, unwrap
from pinfold.values.classes import OPERATOR_SYMBOLS
from pinfold.values.word import TRUE, Word, is_number

LT = special("__lt__")
LE = special("__le__")
EQ = special("__eq__")
NE = special("__ne__")
GT = special("__gt__")
GE = special("__ge__")

# Besides -1, 0 and 1, the order that a NaN has with anything.
UNORDERED = 2


@inline
def satisfies(order: int, comparison: int) -> bool:
    """Whether a comparison holds between values in this order."""
    # For each comparison, four bits: whether it holds for less, equal, greater and unordered.
    return 0x64D231 >> 4 * (comparison - LT) + order + 1 & 1 == 1


@inline
def order_of_ints(left: int, right: int) -> int:
    return int(left > right) - int(left < right)


@inline_in_loops
def test(comparison: int, left: Word, right: Word) -> bool:
    """The truth of a comparison."""
    if is_short(left) and is_short(right):
        return holds_for_ints(comparison, as_short(left), as_short(right))
    if is_number(left) and is_number(right):
        return holds_for_floats(comparison, as_float(left), as_float(right))
    return _equal(left, right) if comparison == EQ else _test_slowly(comparison, left, right)


def _test_slowly(comparison: int, left: Word, right: Word) -> bool:
    if is_float_and_short(left, right):
        return holds_for_floats(comparison, floats.from_real(left), floats.from_real(right))
    return truth(compare(comparison, left, right))


@inline
def test_with_string(comparison: int, left: Word, right: Str) -> bool:
    """`==` or `!=`."""
    if likely(holds(left, Str)):
        return strings.equal(unbox(left, Str), right) == (comparison == EQ)
    return _test_other_with_string(comparison, left, right)


def _test_other_with_string(comparison: int, left: Word, right: Str) -> bool:
    return test(comparison, left, box(right)) if holds(left, Instance) else comparison == NE


@inline
def holds_for_ints(comparison: int, left: int, right: int) -> bool:
    if comparison == LT or comparison == GE:
        return (left < right) == (comparison == LT)
    if comparison == GT or comparison == LE:
        return (left > right) == (comparison == GT)
    return (left == right) == (comparison == EQ)


@inline
def holds_for_floats(comparison: int, left: float, right: float) -> bool:
    if comparison == EQ or comparison == NE:
        return (left == right) == (comparison == EQ)
    if comparison == LT:
        return left < right
    if comparison == LE:
        return left <= right
    return left > right if comparison == GT else left >= right


@inline
def is_less(left: Word, right: Word) -> bool:
    return is_ordered(LT, left, right)


@inline
def is_ordered(comparison: int, left: Word, right: Word) -> bool:
    """`test` for an ordering, with more paths inline, for the loops that sort and search."""
    if holds(left, Tuple) and holds(right, Tuple):
        order = order_of_plain_tuples(unbox(left, Tuple), unbox(right, Tuple))
    else:
        order = order_of_plain(left, right)
    return (
        holds_for_ints(comparison, order, 0) if likely(order != UNORDERED) else truth(compare(comparison, left, right))
    )


@inline
def order_of_plain(left: Word, right: Word) -> int:
    """The order of two short ints, two floats or two strings. For anything else, UNORDERED."""
    if is_short(left) and is_short(right):
        return order_of_ints(as_short(left), as_short(right))
    if is_number(left) and is_number(right):
        return floats.order(as_float(left), as_float(right))
    if holds(left, Str) and holds(right, Str):
        return strings.order(unbox(left, Str), unbox(right, Str))
    return UNORDERED


@inline
def plainly_equal(left: Word, right: Word) -> bool:
    """Whether two keys can be seen to be equal at a glance. False means that it takes `same_or_equal` to tell."""
    if holds(left, Instance) or holds(right, Instance):
        left, right = _as_compared(left), _as_compared(right)
    if _same_or_same_text(left, right):
        return True
    if not (holds(left, Tuple) and holds(right, Tuple)):
        return False
    first, second = unbox(left, Tuple), unbox(right, Tuple)
    if first.length != second.length or first.length > LONGEST_PLAIN:
        return False
    for index in range(first.length):
        if not _same_or_same_text(first.items[index], second.items[index]):
            return False
    return True


@inline
def _same_or_same_text(left: Word, right: Word) -> bool:
    return (
        left == right or holds(left, Str) and holds(right, Str) and strings.equal(unbox(left, Str), unbox(right, Str))
    )


@inline
def same_or_equal(left: Word, right: Word) -> bool:
    """Equality as containers see it."""
    return left == right or not (is_short(left) and is_short(right)) and _equal(left, right)


def _equal(left: Word, right: Word) -> bool:
    if holds(left, Str) and holds(right, Str):
        return strings.equal(unbox(left, Str), unbox(right, Str))
    return _others_equal(left, right)


@apart
def _others_equal(left: Word, right: Word) -> bool:
    if holds(left, Tuple) and holds(right, Tuple):
        return tuples_equal(unbox(left, Tuple), unbox(right, Tuple))
    if holds(left, Instance) or holds(right, Instance):
        first, second = _as_compared(left), _as_compared(right)
        if is_short(first) and is_short(second):
            return first == second
        if holds(first, Str) and holds(second, Str):
            return _equal(first, second)
    if holds(left, Instance) and holds(right, Instance) and _compare_by_default(EQ, left, right):
        if unbox(left, Instance).cls.wraps is None:
            return left == right
        if holds(unwrap(left), Tuple):
            return tuples_equal(unbox(unwrap(left), Tuple), unbox(unwrap(right), Tuple))
    return truth(compare(EQ, left, right))


@inline
def _as_compared(word: Word) -> Word:
    """The plain value inside such as a member of an `IntEnum`, if that is what its `==` looks at."""
    is_default = holds(word, Instance) and class_of(word).specials[EQ] == builtin_class("object").specials[EQ]
    return unwrap(word) if is_default else word


@inline
def _compare_by_default(comparison: int, left: Word, right: Word) -> bool:
    """Whether two instances have one class, which has no method of its own for the comparison."""
    cls = unbox(left, Instance).cls
    return (
        cls is unbox(right, Instance).cls and cls.specials[comparison] == builtin_class("object").specials[comparison]
    )


@inline
def are_ordered_as_tuples(left: Word, right: Word) -> bool:
    """Whether two values are named tuples, or the like, of one class that compares just as `tuple` does."""
    if not (holds(left, Instance) and holds(right, Instance) and holds(unwrap(left), Tuple)):
        return False
    for comparison in range(LT, GE + 1):
        if not _compare_by_default(comparison, left, right):
            return False
    return True


def order_of_reals(left: Word, right: Word) -> int:
    if is_number(left):
        if is_number(right):
            return floats.order(as_float(left), as_float(right))
        order = floats.order_with_int(ints.from_word(right), as_float(left))
        return order if order == UNORDERED else -order
    if is_number(right):
        return floats.order_with_int(ints.from_word(left), as_float(right))
    return ints.order(ints.from_word(left), ints.from_word(right))


def compare(comparison: int, left: Word, right: Word) -> Word:
    """A comparison's result, which a script's own method may make anything."""
    if holds(left, Instance) and holds(right, Instance) and class_of(left) is class_of(right):
        method = class_of(left).specials[comparison]
        if is_function(method):
            function = function_of(method)
            result = call_code(function.code, function, words(left, right), 2, None)
            return result if likely(result != NOT_IMPLEMENTED) else _try_mirrored(comparison, left, right)
        if comparison != NE and moment_orders.has_method(unbox(left, Instance), comparison):
            order = moment_orders.order_of(left, right)
            if order != UNORDERED:
                return box(satisfies(order, comparison))
    return _compare_any(comparison, left, right)


@apart
def _try_mirrored(comparison: int, left: Word, right: Word) -> Word:
    result = call2(class_of(right).specials[_mirror(comparison)], right, left)
    return _compare_identities(comparison, left, right) if result == NOT_IMPLEMENTED else result


@apart
def _compare_any(comparison: int, left: Word, right: Word) -> Word:
    result = NOT_IMPLEMENTED if holds(left, Instance) else _compare_plain(comparison, left, right)
    if result != NOT_IMPLEMENTED:
        return result
    if holds(left, Instance) and holds(right, Instance) and holds(unwrap(left), Tuple):
        if comparison != NE and _compare_by_default(comparison, left, right):
            order = order_of_plain_tuples(unbox(unwrap(left), Tuple), unbox(unwrap(right), Tuple))
            if order != UNORDERED:
                return box(satisfies(order, comparison))
    if is_object(left) or is_object(right):
        enter()
        try:
            result = _compare_by_methods(comparison, left, right)
        finally:
            leave()
    return _compare_identities(comparison, left, right) if result == NOT_IMPLEMENTED else result


def _compare_identities(comparison: int, left: Word, right: Word) -> Word:
    """What is left when both operands have declined."""
    if comparison == EQ or comparison == NE:
        return box((left == right) == (comparison == EQ))
    symbol = unbox(literal(OPERATOR_SYMBOLS), Tuple).items[comparison]
    left_name, right_name = class_of(left).error_name, class_of(right).error_name
    raise TypeError(f"'{symbol}' not supported between instances of '{left_name}' and '{right_name}'")


@inline
def _compare_plain(comparison: int, left: Word, right: Word) -> Word:
    """Numbers, strings, bytes, tuples and lists are compared here rather than by methods of their classes."""
    if holds(left, Str) and holds(right, Str):
        if comparison == EQ or comparison == NE:
            return box(strings.equal(unbox(left, Str), unbox(right, Str)) == (comparison == EQ))
        return box(satisfies(strings.order(unbox(left, Str), unbox(right, Str)), comparison))
    if holds(left, Tuple) and holds(right, Tuple) or holds(left, List) and holds(right, List):
        return compare_sequences(comparison, left, right)
    if is_real(left) and is_real(right):
        return box(satisfies(order_of_reals(left, right), comparison))
    if holds(left, Bytes) and holds(right, Bytes):
        return box(satisfies(byte_strings.order(unbox(left, Bytes), unbox(right, Bytes)), comparison))
    return NOT_IMPLEMENTED


@inline
def _mirror(comparison: int) -> int:
    if comparison == EQ or comparison == NE:
        return comparison
    return comparison + (GT - LT if comparison < EQ else LT - GT)


@inline
def _compare_by_methods(comparison: int, left: Word, right: Word) -> Word:
    mirrored = _mirror(comparison)
    if (
        holds(right, Instance)
        and class_of(left) is not class_of(right)
        and is_subclass(class_of(right), class_of(left))
    ):
        comparison, mirrored, left, right = mirrored, comparison, right, left
    result = call2(class_of(left).specials[comparison], left, right)
    return call2(class_of(right).specials[mirrored], right, left) if result == NOT_IMPLEMENTED else result


def _compare_wrapped(comparison: int, left: Word, right: Word) -> Word:
    """What `object` does, which also serves the subclasses of the classes that have no such methods."""
    return _compare_plain(comparison, unwrap(left), unwrap(right))


@builtin("object.__lt__")
def default_less(self: Word, other: Word, /) -> Word:
    return _compare_wrapped(LT, self, other)


@builtin("object.__le__")
def default_less_or_equal(self: Word, other: Word, /) -> Word:
    return _compare_wrapped(LE, self, other)


@builtin("object.__gt__")
def default_greater(self: Word, other: Word, /) -> Word:
    return _compare_wrapped(GT, self, other)


@builtin("object.__ge__")
def default_greater_or_equal(self: Word, other: Word, /) -> Word:
    return _compare_wrapped(GE, self, other)


@builtin("object.__eq__")
def default_equal(self: Word, other: Word, /) -> Word:
    return TRUE if self == other else _compare_wrapped(EQ, self, other)


@builtin("object.__ne__")
def default_not_equal(self: Word, other: Word, /) -> Word:
    equal = call2(class_of(self).specials[EQ], self, other)
    return equal if equal == NOT_IMPLEMENTED else box(not truth(equal))
