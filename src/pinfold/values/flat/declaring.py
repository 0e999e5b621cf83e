"""The layouts of declared types, with the checks that a target puts on them. Each raises `ValueError`."""

from collections.abc import Callable, Sequence
from typing import Any

from pinfold.values.flat import layouts as flat
from pinfold.values.flat.targets import Target


def float_layout(target: Target) -> flat.Float:
    if not target.float_bits:
        raise ValueError("the target has no floats")
    return flat.Float(target.float_bytes)


def fixed_layout(fraction_bits: int, target: Target) -> flat.Fixed:
    if not 0 <= fraction_bits < target.word_bits:
        raise ValueError(f"Fixed[{fraction_bits}] does not fit a word of {target.word_bits} bits")
    return flat.Fixed(target.word_bytes, fraction_bits)


def list_layout(item: flat.Layout, capacity: int, target: Target) -> flat.List:
    if capacity > target.largest_int:
        raise ValueError(f"a list's length of up to {capacity:,} does not fit a word of {target.word_bits} bits")
    return flat.List(item, capacity)


def enum_layout(
    name: str, members: Sequence[tuple[str, Any]], is_int: bool, make: Callable[[str], Any], target: Target
) -> flat.Enumeration:
    layout = flat.Enumeration(target.word_bytes, name, tuple(members), is_int, make)
    if not members:
        raise ValueError(f"the enum {name} has no members")
    if not all(~target.largest_int <= number <= target.largest_int for number in layout.discriminants.values()):
        raise ValueError(f"the members of {name} do not fit a word of {target.word_bits} bits")
    return layout
