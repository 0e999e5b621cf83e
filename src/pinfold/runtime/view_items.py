"""The items of a view or an array: numbers in memory, of any width, byte order and alignment."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    U8,
    U16,
    U32,
    Exact,
    Ptr,
    bits,
    copysign,
    fabs,
    inline,
    lshr,
    move_bytes,
    roundeven,
    scratch,
    text,
    unlikely,
)
from pinfold.runtime import floats, ints
from pinfold.runtime.arguments import to_exact, to_float
from pinfold.runtime.layouts import Numbers, Str
from pinfold.runtime.words import box_bool, box_float
from pinfold.values.kinds import ItemKind
from pinfold.values.word import Word

DOUBLE_FRACTION_BITS = 52
DOUBLE_BIAS = 1023


def type_name(view: Numbers) -> Str:
    """The name that NumPy gives such items."""
    match view.item_kind:
        case ItemKind.BOOL:
            return text("bool")
        case ItemKind.SIGNED:
            return text(f"int{8 * view.item_size}")
        case ItemKind.UNSIGNED:
            return text(f"uint{8 * view.item_size}")
    return text(f"float{8 * view.item_size}")


@inline
def _swap_bytes(raw: int, size: int) -> int:
    raw = raw << 32 | lshr(raw, 32)
    raw = (raw & 0x0000_FFFF_0000_FFFF) << 16 | raw >> 16 & 0x0000_FFFF_0000_FFFF
    raw = (raw & 0x00FF_00FF_00FF_00FF) << 8 | raw >> 8 & 0x00FF_00FF_00FF_00FF
    return lshr(raw, 64 - 8 * size)


@inline
def _raw_at(view: Numbers, address: Ptr[U8]) -> int:
    if view.item_size == 8:
        raw = cast(Ptr[int], address)[0]
    elif view.item_size == 4:
        raw = cast(Ptr[U32], address)[0]
    elif view.item_size == 2:
        raw = cast(Ptr[U16], address)[0]
    else:
        raw = address[0]
    return _swap_bytes(raw, view.item_size) if unlikely(view.is_swapped) else raw


@inline
def int_at(view: Numbers, address: Ptr[U8]) -> int:
    """A bool gives 0 or 1, and a uint64 gives its bits."""
    raw, spare = _raw_at(view, address), 64 - 8 * view.item_size
    if view.item_kind == ItemKind.SIGNED:
        return raw << spare >> spare
    return int(raw != 0) if view.item_kind == ItemKind.BOOL else raw


@inline
def float_at(view: Numbers, address: Ptr[U8]) -> float:
    raw = _raw_at(view, address)
    if view.item_size == 8:
        return cast(float, raw)
    return widened(raw, 8, 23) if view.item_size == 4 else widened(raw, 5, 10)


@inline
def _power_of_two(exponent: int) -> float:
    return cast(float, exponent + DOUBLE_BIAS << DOUBLE_FRACTION_BITS)


@inline
def widened(raw: int, exponent_bits: int, fraction_bits: int) -> float:
    """The value of a narrower IEEE float. Its fields are put where a double's are, and then its bias is corrected."""
    width, bias = exponent_bits + fraction_bits, (1 << exponent_bits - 1) - 1
    magnitude = raw & (1 << width) - 1
    moved = raw >> width << 63 | magnitude << DOUBLE_FRACTION_BITS - fraction_bits
    if unlikely(magnitude >> fraction_bits == 2 * bias + 1):
        return cast(float, moved | 0x7FF << DOUBLE_FRACTION_BITS)
    return cast(float, moved) * _power_of_two(DOUBLE_BIAS - bias)


def narrowed(value: float, exponent_bits: int, fraction_bits: int) -> int:
    """The bits of the nearest narrower float, or -1 if that would make a finite value infinite."""
    sign = int(copysign(1.0, value) < 0.0) << exponent_bits + fraction_bits
    infinity = (1 << exponent_bits) - 1 << fraction_bits
    if value != value:
        return infinity | 1 << fraction_bits - 1
    if not floats.is_finite(value):
        return sign | infinity
    least = 2 - (1 << exponent_bits - 1)
    exponent = max((bits(fabs(value)) >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS, least)
    # The leading one adds itself to the exponent's field, and so does a carry from rounding.
    significand = int(roundeven(fabs(value) * _power_of_two(fraction_bits - exponent)))
    magnitude = (exponent - least << fraction_bits) + significand
    return sign | magnitude if magnitude < infinity else -1


@inline
def load(view: Numbers, address: Ptr[U8]) -> Word:
    if view.item_kind == ItemKind.FLOAT:
        return box_float(float_at(view, address))
    value = int_at(view, address)
    if view.item_kind == ItemKind.BOOL:
        return box_bool(value != 0)
    return ints.box_int(value) if view.item_kind == ItemKind.SIGNED else ints.box_unsigned(value)


def encode(view: Numbers, value: Word) -> int:
    """The bits that stand for a value, in the view's byte order. This may run script code."""
    raw = _encode_float(view, to_float(value)) if view.item_kind == ItemKind.FLOAT else _encode_int(view, value)
    return _swap_bytes(raw, view.item_size) if view.is_swapped else raw


def _encode_float(view: Numbers, value: float) -> int:
    if view.item_size == 8:
        return bits(box_float(value))
    raw = narrowed(value, 8, 23) if view.item_size == 4 else narrowed(value, 5, 10)
    if raw < 0:
        _raise_out_of_range(view)
    return raw


def _encode_int(view: Numbers, value: Word) -> int:
    exact = to_exact(value)
    if not can_hold(view, exact):
        _raise_out_of_range(view)
    return ints.low_bits(exact)


@inline
def can_hold(view: Numbers, value: Exact) -> bool:
    raw, spare = ints.low_bits(value), 63 if view.item_kind == ItemKind.BOOL else 64 - 8 * view.item_size
    if view.item_kind == ItemKind.SIGNED:
        return ints.equal(ints.from_int(raw << spare >> spare), value)
    return ints.equal(ints.from_unsigned(lshr(raw << spare, spare)), value)


def _raise_out_of_range(view: Numbers) -> NoReturn:
    raise OverflowError(f"the value is out of range for a view of {type_name(view)}")


def store(view: Numbers, address: Ptr[U8], encoded: int) -> None:
    source = scratch(int, 1)
    source[0] = encoded
    move_bytes(address, source, view.item_size)
