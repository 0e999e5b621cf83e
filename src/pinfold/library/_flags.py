"""The values of a `Flag` that are not one of its members."""

from typing import Any


def _binary(number: int, width: int) -> str:
    """In two's complement, with the sign apart."""
    return f"0b{int(number < 0)} {number & (1 << width) - 1:0{width}b}"


def within_boundary(cls: Any, value: int) -> int | None:
    """The value that the class's boundary makes of this one, or None if that is to stay a plain int."""
    named = 0
    for member in cls._member_map_.values():
        named |= member._value_
    span = 1 << named.bit_length()
    if not -span <= value < span or value & (span - 1 ^ named):
        match cls._boundary_:
            case "strict":
                width = max(value.bit_length(), named.bit_length())
                shown = f"    given {_binary(value, width)}\n  allowed {_binary(named, width)}"
                raise ValueError(f"{cls!r} invalid value {value}\n{shown}")
            case "conform":
                return value & named
            case "eject":
                return None
        span = max(span, 1 << value.bit_length())
    if value >= 0:
        return value
    return span + value if cls._boundary_ in ("eject", "keep") else value & int(cls._all_bits_())


def name_of_union(cls: Any, value: int) -> str | None:
    """Members of several bits are named only if some bit has no member of its own."""
    parts = [member for member in cls if member._value_ & value]
    if value & ~cls._all_bits_():
        for member in cls._member_map_.values():
            if member not in parts and member._value_ and not member._value_ & ~value:
                parts.append(member)
    for member in parts:
        value &= ~member._value_
    if parts and value and cls._boundary_ == "strict":
        raise ValueError(f"{cls!r}: no members with value {value}")
    return "|".join([member._name_ for member in parts] + [str(value)] * bool(value)) if parts else None
