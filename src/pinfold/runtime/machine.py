"""Python's rounding for the division of machine words."""

from pinfold.dialect.vocabulary import inline, sdiv, srem


@inline
def floor_divide(left: int, right: int) -> int:
    remainder = srem(left, right)
    return sdiv(left, right) - int((remainder != 0) & (remainder ^ right < 0))


@inline
def floor_modulo(left: int, right: int) -> int:
    remainder = srem(left, right)
    return remainder + right if (remainder != 0) & (remainder ^ right < 0) else remainder


@inline
def plain_remainder(left: int, right: int) -> int:
    """It is zero just when `floor_modulo` is, and LLVM can find that out without dividing."""
    return abs(srem(left, right))
