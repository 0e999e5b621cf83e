"""Arithmetic on words. An operator is named by the index of its special method."""

from pinfold.dialect.vocabulary import (
    Exact,
    box,
    builtin,
    fabs,
    floor,
    holds,
    inline,
    inline_in_loops,
    literal,
    mul_overflows,
    special,
    text,
    unbox,
    words,
)
from pinfold.runtime import aliases, complexes, floats, ints, operators, strings
from pinfold.runtime.arguments import to_float
from pinfold.runtime.calls import builtin_code, call1, call2, call_code
from pinfold.runtime.classes import is_subclass
from pinfold.runtime.layouts import BigInt, Bytes, Instance, List, Str, Tuple
from pinfold.runtime.protocol import NOT_IMPLEMENTED
from pinfold.runtime.tuples import pair
from pinfold.runtime.words import (
    as_float,
    as_short,
    box_short,
    class_of,
    is_float_and_short,
    is_int,
    is_object,
    is_real,
    is_short,
    unwrap,
)
from pinfold.values.classes import OPERATOR_SYMBOLS
from pinfold.values.word import TAG_BOOL, TAG_MODULE_FN, UNIT, Word, has_tag, is_number

ADD = special("__add__")
SUBTRACT = special("__sub__")
MULTIPLY = special("__mul__")
DIVIDE = special("__truediv__")
FLOOR_DIVIDE = special("__floordiv__")
MODULO = special("__mod__")
POWER = special("__pow__")
SHIFT_LEFT = special("__lshift__")
SHIFT_RIGHT = special("__rshift__")
AND = special("__and__")
OR = special("__or__")
XOR = special("__xor__")
DIVMOD = special("__divmod__")
NEGATE = special("__neg__")
PLUS = special("__pos__")
INVERT = special("__invert__")
ABSOLUTE = special("__abs__")

# Distances from an operator to its other two methods.
REFLECTED = 1
IN_PLACE = 2


@inline_in_loops
def binary(operator: int, in_place: bool, left: Word, right: Word) -> Word:
    """Inlined with a constant operator, this is only that operator's paths for short ints and floats."""
    if is_short(left) and is_short(right):
        a, b = as_short(left), as_short(right)
        if operator == ADD:
            return box(a + b)
        if operator == SUBTRACT:
            return box(a - b)
        if operator == MULTIPLY and not mul_overflows(a, b):
            return box(a * b)
        if operator == FLOOR_DIVIDE and b > 0:
            return box_short(a // b)
        if operator == MODULO and b > 0:
            return box_short(a % b)
        if operator == AND:
            return box_short(a & b)
        if operator == SHIFT_RIGHT and 0 <= b < 64:
            return box_short(a >> b)
    elif is_number(left) and is_number(right):
        if operator == ADD:
            return box(as_float(left) + as_float(right))
        if operator == SUBTRACT:
            return box(as_float(left) - as_float(right))
        if operator == MULTIPLY:
            return box(as_float(left) * as_float(right))
        if operator == DIVIDE and as_float(right) != 0.0:
            return box(as_float(left) / as_float(right))
    return _binary_slowly(operator, in_place, left, right)


def _binary_slowly(operator: int, in_place: bool, left: Word, right: Word) -> Word:
    if operator <= DIVIDE and is_float_and_short(left, right):
        return _float_arithmetic(operator, floats.from_real(left), floats.from_real(right))
    result = _by_native_method(operator, in_place, left, right) if holds(left, Instance) else NOT_IMPLEMENTED
    return _binary_in_general(operator, in_place, left, right) if result == NOT_IMPLEMENTED else result


@inline
def _by_native_method(operator: int, in_place: bool, left: Word, right: Word) -> Word:
    """A short cut for such as `Decimal`. A native method that declines has had no effect, so it may be asked again."""
    cls = unbox(left, Instance).cls
    if not has_tag(cls.specials[operator], TAG_MODULE_FN) or in_place and cls.specials[operator + IN_PLACE] != UNIT:
        return NOT_IMPLEMENTED
    if holds(right, Instance) and unbox(right, Instance).cls is not cls:
        return NOT_IMPLEMENTED
    return call_code(builtin_code(cls.specials[operator]), None, words(left, right), 2, None)


def _binary_in_general(operator: int, in_place: bool, left: Word, right: Word) -> Word:
    if operator == ADD and holds(left, Str) and holds(right, Str):
        return box(strings.concatenate(unbox(left, Str), unbox(right, Str)))
    result = NOT_IMPLEMENTED if is_object(left) and not holds(left, BigInt) else arithmetic(operator, left, right)
    if (
        in_place and operator in (ADD, MULTIPLY) and holds(left, List) and holds(right, Instance)
    ):  # In CPython, numbers come before sequences.
        result = _try_method(operator + REFLECTED, right, left)
    if result == NOT_IMPLEMENTED and in_place:
        result = _try_method(operator + IN_PLACE, left, right)
    if result == NOT_IMPLEMENTED:
        result = _by_methods(operator, left, right)
    if result != NOT_IMPLEMENTED:
        return result
    if operator == OR and aliases.can_unite(left, right):
        return aliases.unite(left, right)
    left_name, right_name = class_of(left).error_name, class_of(right).error_name
    if operator == ADD and holds(left, Bytes):
        raise TypeError(f"can't concat {right_name} to bytes")
    if operator == ADD and _is_sequence(left):
        plain = class_of(unwrap(left)).name
        raise TypeError(f'can only concatenate {plain} (not "{right_name}") to {plain}')
    if operator == MULTIPLY and (_is_sequence(left) or _is_sequence(right)):
        other = right_name if _is_sequence(left) else left_name
        raise TypeError(f"can't multiply sequence by non-int of type '{other}'")
    symbol = unbox(literal(OPERATOR_SYMBOLS), Tuple).items[operator + IN_PLACE * int(in_place)]
    raise TypeError(f"unsupported operand type(s) for {symbol}: '{left_name}' and '{right_name}'")


def _is_sequence(value: Word) -> bool:
    plain = unwrap(value)
    return class_of(plain).is_builtin and not is_real(plain) and class_of(plain).specials[MULTIPLY] != UNIT


@inline
def _try_method(index: int, receiver: Word, other: Word) -> Word:
    method = class_of(receiver).specials[index]
    return NOT_IMPLEMENTED if method == UNIT else call2(method, receiver, other)


@inline
def _by_methods(operator: int, left: Word, right: Word) -> Word:
    left_class, right_class = class_of(left), class_of(right)
    reflected = operator + REFLECTED
    may_reflect = left_class is not right_class
    if right_class.specials[reflected] != left_class.specials[reflected] and is_subclass(right_class, left_class):
        result = _try_method(reflected, right, left)
        if result != NOT_IMPLEMENTED:
            return result
        may_reflect = False
    result = _try_method(operator, left, right)
    return _try_method(reflected, right, left) if result == NOT_IMPLEMENTED and may_reflect else result


def arithmetic(operator: int, left: Word, right: Word) -> Word:
    if is_int(left) and is_int(right):
        result = _int_arithmetic(operator, ints.from_word(left), ints.from_word(right))
        if operator in (AND, OR, XOR) and has_tag(left, TAG_BOOL) and has_tag(right, TAG_BOOL):
            return box(as_short(result) == 1)
        return result
    if is_real(left) and is_real(right) and (operator <= POWER or operator == DIVMOD):
        return _float_arithmetic(operator, to_float(left), to_float(right))
    return NOT_IMPLEMENTED


@inline
def _int_arithmetic(operator: int, left: Exact, right: Exact) -> Word:
    match operator:
        case operators.ADD:
            result = ints.add(left, right)
        case operators.SUBTRACT:
            result = ints.subtract(left, right)
        case operators.MULTIPLY:
            result = ints.multiply(left, right)
        case operators.DIVIDE:
            return box(ints.true_divide(left, right))
        case operators.FLOOR_DIVIDE:
            result = ints.floor_divide(left, right)
        case operators.MODULO:
            result = ints.modulo(left, right)
        case operators.POWER:
            if ints.is_negative(right):
                return box(floats.power(ints.to_float(left), ints.to_float(right)))
            result = ints.power(left, right)
        case operators.SHIFT_LEFT:
            result = ints.shift_left(left, right)
        case operators.SHIFT_RIGHT:
            result = ints.shift_right(left, right)
        case operators.AND:
            result = ints.bit_and(left, right)
        case operators.OR:
            result = ints.bit_or(left, right)
        case operators.XOR:
            result = ints.bit_xor(left, right)
        case operators.DIVMOD:
            return box(pair(box(ints.floor_divide(left, right)), box(ints.modulo(left, right))))
        case _:
            return NOT_IMPLEMENTED
    return box(result)


@inline
def _float_arithmetic(operator: int, left: float, right: float) -> Word:
    match operator:
        case operators.ADD:
            return box(left + right)
        case operators.SUBTRACT:
            return box(left - right)
        case operators.MULTIPLY:
            return box(left * right)
        case operators.DIVIDE:
            return box(floats.divide(left, right))
        case operators.FLOOR_DIVIDE:
            return box(floats.floor_divide(left, right))
        case operators.MODULO:
            return box(floats.modulo(left, right))
        case operators.POWER:
            if left < 0.0 and floor(right) < right and floats.is_finite(left):
                return complexes.by_host(text("pow"), box(left), box(right))
            return box(floats.power(left, right))
        case _:
            return box(pair(box(floats.floor_divide(left, right)), box(floats.modulo(left, right))))


def unary(operator: int, operand: Word) -> Word:
    if is_int(operand):
        value = ints.from_word(operand)
        if operator == NEGATE or operator == ABSOLUTE and ints.is_negative(value):
            return box(ints.negate(value))
        return box(ints.invert(value) if operator == INVERT else value)
    if is_number(operand) and operator != INVERT:
        if operator == ABSOLUTE:
            return box(fabs(as_float(operand)))
        return box(-as_float(operand)) if operator == NEGATE else operand
    method = class_of(operand).specials[operator]
    if method != UNIT:
        return call1(method, operand)
    name = text("unary -") if operator == NEGATE else text("unary +") if operator == PLUS else text("unary ~")
    name = text("abs()") if operator == ABSOLUTE else name
    raise TypeError(f"bad operand type for {name}: '{class_of(operand).error_name}'")


@builtin("builtins.abs")
def absolute(value: Word, /) -> Word:
    return unary(ABSOLUTE, value)


@builtin("builtins.divmod")
def divide_with_remainder(left: Word, right: Word, /) -> Word:
    return _binary_slowly(DIVMOD, False, left, right)
