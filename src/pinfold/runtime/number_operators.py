"""The operators of `int` and `float` as methods, for subclasses and for scripts that name them."""

from pinfold.dialect.vocabulary import builtin
from pinfold.runtime import operators
from pinfold.runtime.operators import arithmetic, unary
from pinfold.runtime.powers import modular_power_of_words
from pinfold.runtime.protocol import NOT_IMPLEMENTED, truth
from pinfold.runtime.words import class_of, is_int, is_real, unwrap
from pinfold.values.word import NONE, Word


def _plain(self: Word) -> Word:
    if not is_real(unwrap(self)):
        raise TypeError(f"expected a number, not {class_of(self).error_name}")
    return unwrap(self)


def _apply(operator: int, self: Word, other: Word, reflected: bool = False) -> Word:
    """An int leaves a float operand to the float's method."""
    own, other = _plain(self), unwrap(other)
    if is_int(own) and not is_int(other):
        return NOT_IMPLEMENTED
    return arithmetic(operator, other, own) if reflected else arithmetic(operator, own, other)


@builtin("int.__add__")
@builtin("float.__add__")
def add(self: Word, other: Word, /) -> Word:
    return _apply(operators.ADD, self, other)


@builtin("int.__radd__")
@builtin("float.__radd__")
def add_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.ADD, self, other, True)


@builtin("int.__sub__")
@builtin("float.__sub__")
def subtract(self: Word, other: Word, /) -> Word:
    return _apply(operators.SUBTRACT, self, other)


@builtin("int.__rsub__")
@builtin("float.__rsub__")
def subtract_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.SUBTRACT, self, other, True)


@builtin("int.__mul__")
@builtin("float.__mul__")
def multiply(self: Word, other: Word, /) -> Word:
    return _apply(operators.MULTIPLY, self, other)


@builtin("int.__rmul__")
@builtin("float.__rmul__")
def multiply_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.MULTIPLY, self, other, True)


@builtin("int.__truediv__")
@builtin("float.__truediv__")
def divide(self: Word, other: Word, /) -> Word:
    return _apply(operators.DIVIDE, self, other)


@builtin("int.__rtruediv__")
@builtin("float.__rtruediv__")
def divide_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.DIVIDE, self, other, True)


@builtin("int.__floordiv__")
@builtin("float.__floordiv__")
def floor_divide(self: Word, other: Word, /) -> Word:
    return _apply(operators.FLOOR_DIVIDE, self, other)


@builtin("int.__rfloordiv__")
@builtin("float.__rfloordiv__")
def floor_divide_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.FLOOR_DIVIDE, self, other, True)


@builtin("int.__mod__")
@builtin("float.__mod__")
def modulo(self: Word, other: Word, /) -> Word:
    return _apply(operators.MODULO, self, other)


@builtin("int.__rmod__")
@builtin("float.__rmod__")
def modulo_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.MODULO, self, other, True)


@builtin("int.__divmod__")
@builtin("float.__divmod__")
def divide_with_remainder(self: Word, other: Word, /) -> Word:
    return _apply(operators.DIVMOD, self, other)


@builtin("int.__rdivmod__")
@builtin("float.__rdivmod__")
def divide_with_remainder_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.DIVMOD, self, other, True)


@builtin("int.__pow__")
@builtin("float.__pow__")
def power(self: Word, other: Word, mod: Word = NONE, /) -> Word:
    if mod == NONE:
        return _apply(operators.POWER, self, other)
    if is_int(_plain(self)) and is_int(unwrap(other)) and is_int(unwrap(mod)):
        return modular_power_of_words(unwrap(self), unwrap(other), unwrap(mod))
    if is_real(unwrap(other)) and is_real(unwrap(mod)):
        raise TypeError("pow() 3rd argument not allowed unless all arguments are integers")
    return NOT_IMPLEMENTED


@builtin("int.__rpow__")
@builtin("float.__rpow__")
def power_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.POWER, self, other, True)


@builtin("int.__lshift__")
def shift_left(self: Word, other: Word, /) -> Word:
    return _apply(operators.SHIFT_LEFT, self, other)


@builtin("int.__rlshift__")
def shift_left_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.SHIFT_LEFT, self, other, True)


@builtin("int.__rshift__")
def shift_right(self: Word, other: Word, /) -> Word:
    return _apply(operators.SHIFT_RIGHT, self, other)


@builtin("int.__rrshift__")
def shift_right_reflected(self: Word, other: Word, /) -> Word:
    return _apply(operators.SHIFT_RIGHT, self, other, True)


@builtin("int.__and__")
@builtin("int.__rand__")
def bit_and(self: Word, other: Word, /) -> Word:
    return _apply(operators.AND, self, other)


@builtin("int.__or__")
@builtin("int.__ror__")
def bit_or(self: Word, other: Word, /) -> Word:
    return _apply(operators.OR, self, other)


@builtin("int.__xor__")
@builtin("int.__rxor__")
def bit_xor(self: Word, other: Word, /) -> Word:
    return _apply(operators.XOR, self, other)


@builtin("int.__invert__")
def invert(self: Word, /) -> Word:
    return unary(operators.INVERT, _plain(self))


@builtin("int.__neg__")
@builtin("float.__neg__")
def negate(self: Word, /) -> Word:
    return unary(operators.NEGATE, _plain(self))


@builtin("int.__pos__")
@builtin("float.__pos__")
def plus(self: Word, /) -> Word:
    return unary(operators.PLUS, _plain(self))


@builtin("int.__abs__")
@builtin("float.__abs__")
def absolute(self: Word, /) -> Word:
    return unary(operators.ABSOLUTE, _plain(self))


@builtin("int.__bool__")
@builtin("float.__bool__")
def is_nonzero(self: Word, /) -> bool:
    return truth(_plain(self))
