"""A value as the compiler holds it: where it is, and all that is known about it."""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Any

from pinfold.bounds import types
from pinfold.infer.types import ALL_INTS, Interval
from pinfold.ir.builder import BOOL, integer
from pinfold.ir.ops import Const, Value
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout


class Sharing(IntEnum):
    """Who else could see a change to a list, if CPython ran the code. See `ownership.py`."""

    OWNED = 0
    HOLDS_SHARED = auto()  # nobody, but the lists inside it may be shared
    SHARED = auto()


@dataclass(frozen=True, slots=True)
class Val:
    ty: Layout
    value: Value = Const(BOOL, 0)
    span: Interval = ALL_INTS  # of an int, or of a list's length. An end that only the word limits is infinite.
    parts: tuple[Val, ...] | None = None  # of a display that has not yet been written to memory
    possible: frozenset[int] | None = None  # the discriminants that a union or an enum may have; None for all
    owner: str | None = None  # the local that this is, or is a view into
    sharing: Sharing = Sharing.OWNED
    text: str | None = None  # of a string literal
    is_carried: bool = False  # of a stream's local: it may still have its value from before the last reset

    @property
    def constant(self) -> Any:
        """The number or the bool, if it is known, and otherwise None."""
        if isinstance(self.ty, flat.Int):
            return self.span.constant
        return self.value.value if isinstance(self.value, Const) and isinstance(self.ty, flat.Scalar) else None

    @property
    def length(self) -> Interval:
        if isinstance(self.ty, flat.List):
            return Interval(max(self.span.low, 0), min(self.span.high, self.ty.capacity))
        count = self.ty.capacity if isinstance(self.ty, flat.Array) else len(self.ty.children)
        return Interval(count, count)

    @property
    def discriminants(self) -> frozenset[int]:
        if self.possible is not None:
            return self.possible
        is_enum = isinstance(self.ty, flat.Enumeration)
        return frozenset(self.ty.discriminants.values() if is_enum else range(len(self.ty.children)))  # type: ignore[attr-defined]


NONE = Val(flat.NONE)


def truth(value: bool) -> Val:
    return Val(flat.BOOL, Const(BOOL, int(value)))


def whole(ty: Layout, number: int) -> Val:
    """A constant of any type that is held as an int."""
    return Val(ty, integer(number), Interval(number, number))


def display(ty: Layout, parts: list[Val]) -> Val:
    """A tuple, a struct or a list of these parts, which are already of the right types."""
    return Val(ty, span=Interval(len(parts), len(parts)), parts=tuple(parts), sharing=holding(parts))


def tuple_of(parts: list[Val]) -> Val:
    return display(flat.Record(tuple(part.ty for part in parts)), parts)


def holding(parts: list[Val]) -> Sharing:
    is_shared = any(part.sharing and types.is_mutable(part.ty) for part in parts)
    return Sharing.HOLDS_SHARED if is_shared else Sharing.OWNED


def either(left: Val, right: Val, ty: Layout) -> Val:
    """What is known where two paths meet, of two values that have the same bytes."""
    possible = None if left.possible is None or right.possible is None else left.possible | right.possible
    sharing, is_carried = max(left.sharing, right.sharing), left.is_carried or right.is_carried
    return Val(ty, span=left.span.hull(right.span), possible=possible, sharing=sharing, is_carried=is_carried)


def at(known: Val, value: Value) -> Val:
    return replace(known, value=value, parts=None, owner=None, is_carried=False)
