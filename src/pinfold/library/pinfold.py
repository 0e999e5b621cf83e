"""What scripts import from pinfold itself. `ref` and `Ref` are in `runtime/references.py`.

The host imports this same file, so a script also runs on plain CPython. There, and in ordinary code, a word has 64
bits. Bounded code does not run any of this: `bounds/` compiles each operation at the target's width.
"""

from collections.abc import Callable, Iterable
from typing import Any, Self

__all__ = ["Array", "Byte", "Fixed", "MaxLen", "bounded"]

_WORD_BITS = 64
_LARGEST = (1 << _WORD_BITS - 1) - 1


def bounded[F: Callable[..., Any]](function: F) -> F:
    """Ask pinfold to prove the function's worst case before it runs. On plain CPython this changes nothing."""
    return function


def _size(size: Any, role: str) -> int:
    """For type checkers, a size may be written as `Literal[64]`."""
    if not isinstance(size, int):
        (size,) = getattr(size, "__args__", (None,))
    if not isinstance(size, int) or isinstance(size, bool) or size < 0:
        raise TypeError(f"{role} must be an int of zero or more")
    return size


class MaxLen:
    """In `Annotated[list[T], MaxLen(n)]` or `Annotated[str, MaxLen(n)]`: the most items or characters."""

    __slots__ = ("length",)

    def __init__(self, length: int) -> None:
        self.length = _size(length, "the length in MaxLen")

    def __repr__(self) -> str:
        return f"MaxLen({self.length})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MaxLen) and other.length == self.length

    def __hash__(self) -> int:
        return self.length


class Array[T, N](list[T]):
    """`Array[T, N]` is the type of a list that always has N items. Calling it gives a plain list."""

    def __new__(cls, items: Iterable[T] = ()) -> Any:
        return list(items)

    def __class_getitem__(cls, arguments: Any) -> Any:
        if not isinstance(arguments, tuple) or len(arguments) != 2:
            raise TypeError("write Array[T, N], with the items' type and their number")
        return ArrayType(arguments[0], _size(arguments[1], "the length of an Array"))


class ArrayType:
    def __init__(self, item: Any, length: int) -> None:
        self.item, self.length = item, length

    def __call__(self, items: Iterable[Any] | None = None) -> list[Any]:
        """With no items, each is its type's zero."""
        made = [self.item() for _ in range(self.length)] if items is None else list(items)
        if len(made) != self.length:
            raise ValueError(f"expected {self.length} items, got {len(made)}")
        return made

    def __or__(self, other: Any) -> Any:
        import typing

        return typing.Union[self, other]  # noqa: UP007

    __ror__ = __or__

    def __repr__(self) -> str:
        return f"Array[{getattr(self.item, '__name__', self.item)}, {self.length}]"


class _Number:
    """An immutable number that is held as one int."""

    __slots__ = ("_raw",)
    _raw: int

    @property
    def raw(self) -> int:
        return self._raw

    def _comparable(self, other: Any) -> Any:
        """Two plain numbers that compare as `self` and `other` do, or None."""
        raise NotImplementedError

    def _compare(self, other: Any, test: Callable[[Any, Any], bool]) -> bool:
        pair = self._comparable(other)
        return NotImplemented if pair is None else test(*pair)

    def __eq__(self, other: object) -> bool:
        return self._compare(other, lambda left, right: left == right)

    def __lt__(self, other: Self | float) -> bool:
        return self._compare(other, lambda left, right: left < right)

    def __le__(self, other: Self | float) -> bool:
        return self._compare(other, lambda left, right: left <= right)

    def __gt__(self, other: Self | float) -> bool:
        return self._compare(other, lambda left, right: left > right)

    def __ge__(self, other: Self | float) -> bool:
        return self._compare(other, lambda left, right: left >= right)

    def __hash__(self) -> int:
        return hash(float(self))

    def __float__(self) -> float:
        return float(self._raw)

    def __bool__(self) -> bool:
        return self._raw != 0

    def __pos__(self) -> Self:
        return self


def _wrapping(operation: Callable[[int, int], int]) -> tuple[Callable[[Byte, Byte | int], Byte], ...]:
    """An operator of `Byte`, and its reflection."""

    def forward(self: Byte, other: Byte | int) -> Byte:
        return Byte(operation(self._raw, int(other))) if isinstance(other, (Byte, int)) else NotImplemented

    def reflected(self: Byte, other: Byte | int) -> Byte:
        return Byte(operation(int(other), self._raw)) if isinstance(other, int) else NotImplemented

    return forward, reflected


class Byte(_Number):
    """An unsigned 8-bit int. Making one, and all arithmetic on one, wraps modulo 256."""

    __slots__ = ()

    def __init__(self, value: Byte | int = 0) -> None:
        if not isinstance(value, (Byte, int)):
            raise TypeError(f"a Byte is made from an int, not from a {type(value).__name__}")
        self._raw = int(value) & 0xFF

    def _comparable(self, other: Any) -> Any:
        return (self._raw, int(other)) if isinstance(other, (Byte, int)) else None

    __add__, __radd__ = _wrapping(lambda left, right: left + right)
    __sub__, __rsub__ = _wrapping(lambda left, right: left - right)
    __mul__, __rmul__ = _wrapping(lambda left, right: left * right)
    __floordiv__, __rfloordiv__ = _wrapping(lambda left, right: left // right)
    __mod__, __rmod__ = _wrapping(lambda left, right: left % right)
    __and__, __rand__ = _wrapping(lambda left, right: left & right)
    __or__, __ror__ = _wrapping(lambda left, right: left | right)
    __xor__, __rxor__ = _wrapping(lambda left, right: left ^ right)
    __lshift__, __rlshift__ = _wrapping(lambda left, right: left << min(right, 8))
    __rshift__, __rrshift__ = _wrapping(lambda left, right: left >> right)

    def __neg__(self) -> Byte:
        return Byte(-self._raw)

    def __invert__(self) -> Byte:
        return Byte(~self._raw)

    def __index__(self) -> int:
        return self._raw

    __int__ = __index__

    def __repr__(self) -> str:
        return f"Byte({self._raw})"


def scaled(value: float, fraction_bits: int) -> int:
    """The nearest raw value. Ties go to even."""
    return value << fraction_bits if isinstance(value, int) else round(value * 2.0**fraction_bits)


def _truncated(dividend: int, divisor: int) -> int:
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


class Fixed[N](_Number):
    """`Fixed[N]` is a signed word that stands for raw / 2**N.

    Arithmetic saturates; `*` floors and `/` truncates. The other operand is of the same type, or an int.
    """

    __slots__ = ()
    fraction_bits = -1

    def __class_getitem__(cls, fraction_bits: Any) -> Any:
        return fixed_class(_size(fraction_bits, "the number of fraction bits"))

    def __init__(self, value: Fixed[Any] | float = 0) -> None:
        bits = self.fraction_bits
        if bits < 0:
            raise TypeError("say how many fraction bits, as in Fixed[8](1.5)")
        if isinstance(value, Fixed):
            raw = value._raw << bits >> value.fraction_bits
        elif isinstance(value, (int, float)):
            raw = scaled(max(min(value, 1 << _WORD_BITS), -1 << _WORD_BITS), bits)
        else:
            raise TypeError(f"a Fixed is made from an int or a float, not from a {type(value).__name__}")
        self._raw = max(min(raw, _LARGEST), ~_LARGEST)

    @classmethod
    def from_raw(cls, raw: int) -> Self:
        made = cls()
        made._raw = max(min(raw | 0, _LARGEST), ~_LARGEST)
        return made

    def _raw_of(self, other: Any) -> int | None:
        if isinstance(other, int):
            return other << self.fraction_bits
        return other._raw if type(other) is type(self) else None

    def _comparable(self, other: Any) -> Any:
        if isinstance(other, float):
            return float(self), other
        raw = self._raw_of(other)
        return None if raw is None else (self._raw, raw)

    def _combine(self, other: Any, operation: Callable[[int, int], int]) -> Self:
        raw = self._raw_of(other)
        return NotImplemented if raw is None else self.from_raw(operation(self._raw, raw))

    def __add__(self, other: Self | int) -> Self:
        return self._combine(other, lambda ours, theirs: ours + theirs)

    def __sub__(self, other: Self | int) -> Self:
        return self._combine(other, lambda ours, theirs: ours - theirs)

    def __rsub__(self, other: int) -> Self:
        return self._combine(other, lambda ours, theirs: theirs - ours)

    def __mul__(self, other: Self | int) -> Self:
        return self._combine(other, lambda ours, theirs: ours * theirs >> self.fraction_bits)

    def __truediv__(self, other: Self | int) -> Self:
        return self._combine(other, lambda ours, theirs: _truncated(ours << self.fraction_bits, theirs))

    def __rtruediv__(self, other: int) -> Self:
        return self._combine(other, lambda ours, theirs: _truncated(theirs << self.fraction_bits, ours))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Self:
        return self.from_raw(-self._raw)

    def __abs__(self) -> Self:
        return self.from_raw(abs(self._raw))

    def __int__(self) -> int:
        return _truncated(self._raw, 1 << self.fraction_bits)

    def __float__(self) -> float:
        return float(self._raw) / 2.0**self.fraction_bits

    def __repr__(self) -> str:
        return f"Fixed[{self.fraction_bits}]({float(self)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _fixed, (self.fraction_bits, self._raw)


_fixed_classes: dict[int, type[Fixed[Any]]] = {}


def fixed_class(bits: int) -> type[Fixed[Any]]:
    if bits >= _WORD_BITS:
        raise ValueError(f"Fixed[{bits}] does not fit a word of {_WORD_BITS} bits")
    if bits not in _fixed_classes:

        class Sized(Fixed):  # type: ignore[type-arg]
            __slots__ = ()
            fraction_bits = bits

        Sized.__name__ = Sized.__qualname__ = f"Fixed[{bits}]"
        _fixed_classes.setdefault(bits, Sized)
    return _fixed_classes[bits]


def _fixed(bits: int, raw: int) -> Fixed[Any]:
    return fixed_class(bits).from_raw(raw)


def raw_for(value: Any, fraction_bits: int | None) -> int | None:
    """The int for a value that enters bounded code as a `Fixed`, or else as a `Byte`. None if it is neither."""
    if fraction_bits is None:
        return int(value) if isinstance(value, (Byte, int)) and 0 <= value <= 0xFF else None
    if isinstance(value, Fixed):
        return value.raw if value.fraction_bits == fraction_bits else None
    return scaled(value, fraction_bits) if isinstance(value, (int, float)) else None
