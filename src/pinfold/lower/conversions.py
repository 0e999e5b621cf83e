"""Changing a value's representation. Nothing here checks: the value's type has proved that it fits."""

from pinfold.infer.types import ALL_INTS, BOOL_BIT
from pinfold.ir import boxing
from pinfold.ir.builder import integer
from pinfold.ir.ops import Const, Reg, Tagged, Value
from pinfold.lower.values import (
    BOOL,
    CHAR,
    EXACT,
    FLOAT,
    INT,
    POINTER,
    SHORT_RANGE,
    SMALL_RANGE,
    UINT,
    WORD,
    Val,
    int_kind,
)
from pinfold.values.kinds import NativeKind
lazy from pinfold.lower.context import Lowering


def convert(code: Lowering, val: Val, kind: NativeKind) -> Value:
    """A bool converts to the int kinds as 0 or 1. To `INT` and `UINT`, any int gives its low 64 bits."""
    value = val.value
    if value.kind is kind:
        return value
    if kind is WORD:
        return _to_word(code, val)
    if kind is CHAR:
        return code.builder.cast(code.call("strings.char_at", convert(code, val, POINTER), integer(0)), CHAR)
    if kind is POINTER and value.kind is CHAR:
        if isinstance(value, Const) and isinstance(value.value, int):
            return code.string(chr(value.value))
        return code.call("strings.character", code.builder.cast(value, INT))
    if kind is POINTER:
        if isinstance(value, Const) and isinstance(value.value, Tagged):
            return Const(POINTER, value.value.target)
        return code.call("words.as_object", _to_word(code, val))
    if kind is FLOAT:
        return code.call("words.as_float", _to_word(code, val))
    if kind is BOOL:
        return code.call("words.as_bool", _to_word(code, val))
    return _to_exact(code, val) if kind is EXACT else code.builder.cast(_low_bits(code, val), kind)


def _to_word(code: Lowering, val: Val) -> Value:
    if val.kind in (INT, UINT, EXACT) and val.ty.ints:
        if val.ty.ints.constant is not None:
            return code.runtime.word(val.ty.ints.constant)
        if val.ty.ints.within(*SHORT_RANGE):
            return code.call("words.box_short", _low_bits(code, val))
    value = convert(code, val, POINTER) if val.kind is CHAR else val.value
    return boxing.box(code.builder, code.runtime, value)


def _low_bits(code: Lowering, val: Val) -> Value:
    interval = val.ty.interval or ALL_INTS
    if interval.constant is not None:
        return integer(interval.constant)
    if val.kind is EXACT:
        return code.call("ints.untag" if interval.within(*SMALL_RANGE) else "ints.low_bits", val.value)
    if val.kind is WORD:
        return code.call("words.as_short" if interval.within(*SHORT_RANGE) else "ints.low_bits_of_word", val.value)
    return code.builder.cast(val.value, INT)


def _to_exact(code: Lowering, val: Val) -> Value:
    interval = val.ty.interval or ALL_INTS
    if interval.constant is not None:
        if interval.within(*SMALL_RANGE):
            return integer(interval.constant << 1 | 1, EXACT)
        return Const(EXACT, code.runtime.heap_object(interval.constant))
    if val.kind is WORD and not interval.within(*SHORT_RANGE):
        return code.call("ints.from_word", val.value)
    if interval.within(*SMALL_RANGE):
        return code.call("ints.small", _low_bits(code, val))
    return code.call("ints.from_unsigned" if val.kind is UINT else "ints.from_int", _low_bits(code, val))


def to_float(code: Lowering, val: Val) -> Value:
    """The value of any real number as a float."""
    interval = val.ty.interval
    if isinstance(val.value, Reg) and val.value in code.float_copies:
        return code.builder.snapshot(code.float_copies[val.value])
    if interval is None:
        return convert(code, val, FLOAT)
    if val.ty.scalars & ~BOOL_BIT:
        converter = "from_short_or_float" if interval.within(*SHORT_RANGE) else "from_real"
        return code.call(f"floats.{converter}", _to_word(code, val))
    if interval.constant is not None and interval.within(*SMALL_RANGE):
        return Const(FLOAT, float(interval.constant))
    kind = int_kind(interval)
    if kind is EXACT:
        return code.call("ints.to_float", convert(code, val, EXACT))
    return code.builder.primitive("int_to_float" if kind is INT else "unsigned_to_float", _low_bits(code, val))
