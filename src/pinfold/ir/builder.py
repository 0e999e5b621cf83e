"""Appends operations to a function, and folds the ones whose arguments are constants."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from pinfold.ir.ops import Access, Block, Const, Function, Op, Reg, SavedParts, Signature, Static, Tagged, Value
from pinfold.ir.primitives import PRIMITIVES, TERMINATORS
from pinfold.values.kinds import NativeKind

INT, BOOL, ADDRESS = NativeKind.INT, NativeKind.BOOL, NativeKind.ADDRESS
INTEGERS = frozenset(NativeKind) - {BOOL, ADDRESS, NativeKind.FLOAT, NativeKind.POINTER}
WORDS = Access(region="word")

_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda value, count: value << (count & 63),
}


def wrap(value: int) -> int:
    """The signed 64-bit int with the same low bits."""
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


def integer(value: int, kind: NativeKind = INT) -> Const:
    return Const(kind, wrap(value))


def zero(kind: NativeKind) -> Const:
    return Const(kind, 0.0 if kind is NativeKind.FLOAT else 0)


def bases_of(value: Value) -> tuple[Reg, ...]:
    """The registers that must stay alive while an address derived from `value` is in use."""
    if isinstance(value, Const):
        return ()
    return (value,) if value.kind.is_traced else value.bases


class Builder:
    def __init__(self, function: Function, block: Block | None = None) -> None:
        self.function = function
        self.block = block or function.new_block()
        self.position: int | None = None
        self.parts: SavedParts | None = None

    def new_block(self) -> Block:
        """A block with the current block's handler."""
        return self.function.new_block(self.block.handler, self.block.in_loop)

    def variable(self, kind: NativeKind) -> Reg:
        return self.function.new_reg(kind, mutable=True)

    @property
    def terminated(self) -> bool:
        return bool(self.block.ops) and self.block.ops[-1].code in TERMINATORS

    def effect(self, code: str, args: Sequence[Value] = (), attr: Any = None, *targets: Block) -> None:
        self._append(Op(code, None, tuple(args), attr, targets, self.position, self.parts))

    def compute(self, code: str, kind: NativeKind, args: Sequence[Value] = (), attr: Any = None) -> Reg:
        dst = self.function.new_reg(kind)
        self._append(Op(code, dst, tuple(args), attr, (), self.position, self.parts))
        return dst

    def _append(self, op: Op) -> None:
        if self.terminated:  # Code that cannot run goes to a block that nothing leads to.
            self.block = self.new_block()
        self.block.ops.append(op)

    def primitive(self, code: str, *args: Value) -> Value:
        if code in _FOLDS and isinstance(args[0], Const) and isinstance(args[1], Const):
            left, right = args[0].value, args[1].value
            if isinstance(left, int) and isinstance(right, int):
                return integer(_FOLDS[code](left, right))
        result = PRIMITIVES[code].result
        assert result is not None
        return self.compute(code, result, args)

    def assign(self, variable: Reg, value: Value) -> None:
        if variable.kind is ADDRESS:
            variable.bases = tuple(dict.fromkeys(variable.bases + bases_of(value)))
        self._append(Op("copy", variable, (value,), None, (), self.position))

    def snapshot(self, value: Value) -> Value:
        """The value as it is now, whatever is assigned to its register later."""
        if isinstance(value, Const) or not value.mutable:
            return value
        copy = self.compute("cast", value.kind, (value,))
        copy.bases = value.bases
        return copy

    def cast(self, value: Value, kind: NativeKind) -> Value:
        if value.kind is kind:
            return value
        if isinstance(value, Const) and isinstance(value.value, int):
            if kind in INTEGERS or (value.value == 0 and kind is not NativeKind.FLOAT):
                return Const(kind, int(value.value))
        result = self.compute("cast", kind, (value,))
        if kind is ADDRESS:
            result.bases = bases_of(value)
        return result

    def select(self, condition: Value, chosen: Value, otherwise: Value) -> Value:
        return self.compute("select", chosen.kind, (condition, chosen, otherwise))

    def offset(self, address: Value, distance: Value | int) -> Reg:
        result = self.compute("offset", ADDRESS, (address, _operand(distance)))
        result.bases = bases_of(address)
        return result

    def load(self, kind: NativeKind, address: Value, distance: Value | int, access: Access) -> Reg:
        return self.compute("load", kind, (address, _operand(distance)), access)

    def store(self, address: Value, distance: Value | int, value: Value, access: Access) -> None:
        self.effect("store", (address, _operand(distance), value), access)

    def pack(self, words: Sequence[Value]) -> Value:
        """An array of words in the native frame. They stay alive for as long as its address is in use."""
        if not words:
            return zero(ADDRESS)
        constants = [word.value for word in words if isinstance(word, Const)]
        if len(constants) == len(words):
            return Const(ADDRESS, self._constant_words(constants))
        array = self.compute("reserve", ADDRESS, (), 8 * len(words))
        for index, word in enumerate(words):
            self.store(array, 8 * index, word, WORDS)
        array.bases = tuple(word for word in words if isinstance(word, Reg))
        return array

    def _constant_words(self, words: Sequence[object]) -> Static:
        self.function.serial += 1
        parts = [w if isinstance(w, Tagged) else int_bytes(w) for w in words]
        return Static(f"{self.function.signature.symbol}.words{self.function.serial}", tuple(parts))

    def call(self, callee: Signature, *args: Value) -> Value:
        """Call a function. One with no result gives a constant that must not be used."""
        if callee.result is not None:
            return self.compute("call", callee.result, args, callee)
        self.effect("call", args, callee)
        if not callee.returns:
            self.effect("unreachable")
        return zero(INT)

    def jump(self, target: Block) -> None:
        if not self.terminated:
            self.effect("jump", (), None, target)

    def branch(self, condition: Value, taken: Block, otherwise: Block, likely: bool | None = None) -> None:
        if isinstance(condition, Const):
            self.jump(taken if condition.value else otherwise)
        else:
            self.effect("branch", (condition,), likely, taken, otherwise)

    def fork(self, condition: Value, likely: bool | None = None) -> Block:
        """Go on where the condition holds, and return the block where it does not."""
        taken, otherwise = self.new_block(), self.new_block()
        self.branch(condition, taken, otherwise, likely)
        self.block = taken
        return otherwise


def int_bytes(value: object, size: int = 8) -> bytes:
    """The low bytes of an int, as they lie in memory."""
    assert isinstance(value, int)
    return (value % (1 << 8 * size)).to_bytes(size, "little")


def _operand(value: Value | int) -> Value:
    return integer(value) if isinstance(value, int) else value
