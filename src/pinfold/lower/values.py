"""Values during lowering, and how each type is represented."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pinfold.infer import types
from pinfold.infer.types import Interval, Ty
from pinfold.ir.ops import Value
from pinfold.values.kinds import NativeKind
lazy from pinfold.lower.context import Lowering

INT, UINT, EXACT = NativeKind.INT, NativeKind.UINT, NativeKind.EXACT_INT
FLOAT, BOOL, POINTER, WORD = NativeKind.FLOAT, NativeKind.BOOL, NativeKind.POINTER, NativeKind.WORD
CHAR = NativeKind.CHAR

SHORT_RANGE = -(1 << 47), (1 << 47) - 1
SMALL_RANGE = -(1 << 62), (1 << 62) - 1
SIGNED_RANGE = -(1 << 63), (1 << 63) - 1
UNSIGNED_RANGE = 0, (1 << 64) - 1

# All that a value's representation says about its type.
TYPE_OF_KIND = {
    INT: types.MACHINE_INT,
    UINT: types.of_ints(*UNSIGNED_RANGE),
    EXACT: types.INT,
    FLOAT: types.FLOAT,
    BOOL: types.BOOL,
    CHAR: types.CHAR,
    POINTER: types.ANY,
    WORD: types.ANY,
}


class Val(NamedTuple):
    """A value in a register. Its type may be narrower than its representation needs."""

    value: Value
    ty: Ty

    @property
    def kind(self) -> NativeKind:
        return self.value.kind


class Virtual:
    """A value that has not been made, because the step that uses it may not need it to be."""

    def materialise(self, code: Lowering) -> Val:
        raise NotImplementedError


@dataclass
class Parts(Virtual):
    """A tuple that may be about to be taken apart again."""

    parts: Sequence[Val | Virtual]

    def materialise(self, code: Lowering) -> Val:
        return code.new_tuple([code.real(part) for part in self.parts])


def natural(value: Value) -> Val:
    return Val(value, TYPE_OF_KIND[value.kind])


def int_kind(interval: Interval) -> NativeKind:
    if interval.within(*SIGNED_RANGE):
        return INT
    return UINT if interval.within(*UNSIGNED_RANGE) else EXACT


def kind_of(ty: Ty) -> NativeKind:
    if ty == types.CHAR:
        return CHAR
    if ty.atoms:
        return POINTER if ty.only_atoms and all(atom.is_on_heap for atom in ty.atoms) else WORD
    return _scalar_kind(ty.scalars, ty.ints)


def _scalar_kind(scalars: int, ints: Interval | None) -> NativeKind:
    if ints:
        return WORD if scalars else int_kind(ints)
    return {types.FLOAT_BIT: FLOAT, types.BOOL_BIT: BOOL}.get(scalars, WORD)
