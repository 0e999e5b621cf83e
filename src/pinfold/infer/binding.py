"""Matching a call's arguments to parameters, ahead of time."""

from collections.abc import Sequence
from typing import NamedTuple

from pinfold.ir.interface import Shape


class Binding(NamedTuple):
    """Where each parameter gets its value from, as indices of arguments."""

    named: tuple[int | None, ...]  # None where it is left out
    rest: tuple[int, ...]
    keywords: dict[str, int]


def bind(shape: Shape, count: int, names: Sequence[str]) -> Binding | None:
    """None if there are arguments that no parameter takes. The last of the `count` have these names."""
    given = count - len(names)
    if given > shape.positional and not shape.has_rest:
        return None
    named = [index if index < min(given, shape.positional) else None for index in range(len(shape.names))]
    keywords = {}
    for index, name in enumerate(names, given):
        if name in shape.names[shape.positional_only :]:
            if named[shape.names.index(name)] is not None:
                return None
            named[shape.names.index(name)] = index
        elif shape.has_keywords:
            keywords[name] = index
        else:
            return None
    return Binding(tuple(named), tuple(range(shape.positional, given)), keywords)
