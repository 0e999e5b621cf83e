"""Scalars whose width is known only at run time. Where it is a constant, these come down to one instruction."""

from typing import cast

from pinfold.dialect.vocabulary import I32, U8, U16, U32, Ptr, bits, from_single, inline, to_single
from pinfold.runtime.floats import is_finite


@inline
def _sign_extended(number: int, size: int) -> int:
    return number << 64 - 8 * size >> 64 - 8 * size


@inline
def fits(number: int, size: int) -> bool:
    return _sign_extended(number, size) == number


@inline
def load_int(at: Ptr[U8], size: int, is_signed: bool) -> int:
    if size == 8:
        return cast(Ptr[int], at)[0]
    number = cast(Ptr[U32], at)[0] if size == 4 else cast(Ptr[U16], at)[0] if size == 2 else at[0]
    return _sign_extended(number, size) if is_signed else number


@inline
def store_int(at: Ptr[U8], size: int, number: int) -> None:
    if size == 8:
        cast(Ptr[int], at)[0] = number
    elif size == 4:
        cast(Ptr[I32], at)[0] = number
    elif size == 2:
        cast(Ptr[U16], at)[0] = number
    else:
        at[0] = number


@inline
def load_float(at: Ptr[U8], size: int) -> float:
    return cast(float, load_int(at, 8, False)) if size == 8 else from_single(load_int(at, 4, False))


@inline
def store_float(at: Ptr[U8], size: int, value: float) -> bool:
    """False if it is too large for its width."""
    store_int(at, size, bits(value) if size == 8 else to_single(value))
    return size == 8 or is_finite(from_single(to_single(value))) or not is_finite(value)
