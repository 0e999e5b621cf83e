"""Making, comparing and printing a `complex`."""

from pinfold.dialect.vocabulary import bits, box, builtin, builtin_class, holds, literal, special, text, unbox, words
from pinfold.runtime import bridge, complexes, float_text, str_searching
from pinfold.runtime.arguments import expect, is_index, reject_result, to_float
from pinfold.runtime.attributes import get_attribute
from pinfold.runtime.calls import call0, call1
from pinfold.runtime.classes import lookup, type_name
from pinfold.runtime.comparing import order_of_reals
from pinfold.runtime.complexes import new_complex
from pinfold.runtime.hashing import hash_float
from pinfold.runtime.layouts import Class, Complex, Str
from pinfold.runtime.protocol import NOT_IMPLEMENTED, str_of
from pinfold.runtime.words import as_float, class_of, is_real, unwrap
from pinfold.values.word import UNIT, Word, is_number

IMAG_HASH_FACTOR = 1000003


@builtin("complex", "return complex")
def complex_of(real: Word = UNIT, imag: Word = UNIT) -> Word:
    if imag == UNIT:
        if holds(unwrap(real), Str):
            return bridge.call(text("complex.apply"), words(literal("parse"), unwrap(real)), 2)
        return _widened(box(0.0) if real == UNIT else _number(real, text("argument must be a string or a number")))
    first = box(0.0) if real == UNIT else _number(real, text("argument 'real' must be a real number"))
    second = _number(imag, text("argument 'imag' must be a real number"))
    if is_number(first) and is_number(second):
        return new_complex(as_float(first), as_float(second))
    return complexes.by_host(text("construct"), first, second)


@builtin("complex._from_number", static=True)
def from_number(cls: Class, number: Word, /) -> Word:
    return call1(box(cls), to_complex(number))


@builtin("_native.to_complex")
def to_complex(number: Word, /) -> Word:
    if holds(unwrap(number), Complex):
        return unwrap(number)
    has_method = lookup(class_of(number), text("__complex__")) != UNIT
    return _number(number, text("")) if has_method else new_complex(to_float(number), 0.0)


def _widened(number: Word) -> Word:
    return new_complex(as_float(number), 0.0) if is_number(number) else number


def _number(value: Word, demand: Str) -> Word:
    """A plain complex number or a float."""
    if is_real(value):
        return box(to_float(value))
    cls = class_of(value)
    if lookup(cls, text("__complex__")) != UNIT:
        result = call0(get_attribute(value, text("__complex__")))
        if not holds(unwrap(result), Complex):
            reject_result(value, text("__complex__"), text("a complex"), result)
        return unwrap(result)
    if cls.specials[special("__float__")] == UNIT and not is_index(value):
        raise TypeError(f"complex() {demand}, not {type_name(value)}")
    return box(to_float(value))


@builtin("complex.real", getter=True)
def real_part(self: Complex, /) -> float:
    return self.real


@builtin("complex.imag", getter=True)
def imaginary_part(self: Complex, /) -> float:
    return self.imag


@builtin("complex.__pos__")
@builtin("complex.__complex__")
def itself(self: Complex, /) -> Word:
    return box(self)


@builtin("complex.__bool__")
def is_nonzero(self: Complex, /) -> bool:
    return self.real != 0.0 or self.imag != 0.0


@builtin("complex.__eq__")
def equal(self: Complex, other: Word, /) -> Word:
    other = unwrap(other)
    if holds(other, Complex):
        return box(self.real == unbox(other, Complex).real and self.imag == unbox(other, Complex).imag)
    return box(self.imag == 0.0 and order_of_reals(box(self.real), other) == 0) if is_real(other) else NOT_IMPLEMENTED


@builtin("complex.__hash__")
def hash_complex(self: Complex, /) -> int:
    mixed = hash_float(self.real) + IMAG_HASH_FACTOR * hash_float(self.imag)
    return -2 if mixed == -1 else mixed


@builtin("complex.__repr__")
def describe(self: Complex, /) -> Str:
    imag = _shown(self.imag)
    if bits(self.real) == 0:
        return text(f"{imag}j")
    sign = text("") if imag.data[0] == ord("-") else text("+")
    return text(f"({_shown(self.real)}{sign}{imag}j)")


def _shown(part: float) -> Str:
    return str_searching.remove_suffix(float_text.describe(part), text(".0"))


@builtin("complex.__format__")
def format_complex(self: Word, spec: Str, /) -> Word:
    plain = box(expect(self, builtin_class("complex")))
    return complexes.by_host(text("format"), plain, box(spec)) if spec.length else box(str_of(self))
