"""The words of the runtime dialect, as mypy sees them. The runtime is parsed, and never run by CPython.

Types
    `int` is a signed 64-bit word that wraps; `//`, `%` and `>>` round down, as in Python.
    A `Struct` class is a raw pointer to its fields; one derived from `Object` is a managed pointer.
    `Word`, `Exact` and managed pointers are rooted by the compiler. An address taken from an object's
    tail keeps that object alive while the address is in use. `X | None` is a pointer that may be null.
    `Callable[[...], R]` is a function's address. A local has the type of its first assignment.

Statements
    Assignment, `if`, `while`, `for` over `range`, `reversed(range(...))` or `each`, `match` on int constants,
    `return`, `break`, `continue`, `raise SomeError(f"...")`, `try` with `except SomeError` or `finally`.
    A range's step must be positive unless it is a constant. A bare `raise` passes on the error that is already set.

Effects
    Whether a function can fail, collect or run script code is worked out from its body. The
    functions that a `.pyi` file in the runtime declares are C functions.

The builtins `int`, `float`, `min`, `max` and `abs` work on machine numbers, and `typing.cast`
reinterprets bits.
"""

from collections.abc import Callable, Iterable
from typing import Any, NewType, Self

from pinfold.runtime.layouts import Class, Context, Frame, Object, Str
from pinfold.values.word import Word

# An int of any size: 63 bits above a set low bit, or else the address of a `BigInt`.
Exact = NewType("Exact", int)

# Narrow ints, for fields, elements and C functions. They widen to `int` when read.
U8 = int
U16 = int
U32 = int
I32 = int

class Struct:
    """Fields in declaration order, naturally aligned. `name` is the Python class of a heap object.

    Different structs' fields are assumed never to overlap, unless one of them `overlays` other memory.
    """

    def __init_subclass__(cls, kind: int = ..., name: str = ..., overlays: bool = ...) -> None: ...

class Ptr[T]:
    """The address of an array. Elements that are raw structs lie inline; others are stored by value."""

    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...
    def __add__(self, count: int) -> Self: ...
    def __sub__(self, count: int) -> Self: ...

# An array inside a struct: the last field, or `Annotated[Tail[T], count]` anywhere. A managed struct's
# tail of words is traced when the struct has a `length` field. Other arrays are never traced.
Tail = Ptr

def inline[F: Callable[..., Any]](function: F) -> F:
    """Copy the body into optimised callers. Each branch and call in it adds to every script's compile time."""

def inline_in_loops[F: Callable[..., Any]](function: F) -> F:
    """Copy the body into the loops of optimised callers."""

def cold[F: Callable[..., Any]](function: F) -> F:
    """Treat the paths that call this as rare. It has a calling convention of its own, so it has no address."""

def apart[F: Callable[..., Any]](function: F) -> F:
    """Never inline this. A function that only ends in a call of it then has no registers to save."""

def isolated[F: Callable[..., Any]](function: F) -> F:
    """Promise that the function touches no memory that its callers' own code does, such as the heap."""

def collector[F: Callable[..., Any]](function: F) -> F:
    """Mark the function that collects. The compiler checks that nothing it calls can allocate."""

def c_entry[F: Callable[..., Any]](function: F) -> F:
    """Let C call the function, which must not fail. Its first parameter is a `Handle`, which gives the context."""

def builtin[F: Callable[..., Any]](
    name: str, flow: str | None = None, *, static: bool = False, getter: bool = False
) -> Callable[[F], F]:
    """Offer the function to scripts as `module.name`, as the method `class.name`, or as the constructor `class`.

    Arguments are converted to the parameters' types, and the result is boxed. Parameters annotated `Rest`
    and `Keywords` act as `*args` and `**kwargs`. A `Word` whose default is `UNIT` may be left out.
    `flow` tells inference how values move (see `infer/flows.py`); without it, the arguments escape.
    """

def context() -> Context: ...
def caller_frame() -> Frame: ...
def new[O: Object](struct: type[O], tail: int = 0) -> O:
    """Allocate an object with zeroed fields. Fill a tail of words before anything else allocates."""

def size_of(struct: type[Struct]) -> int: ...
def scratch[T](element: type[T], count: int) -> Ptr[T]:
    """A constant amount of uninitialised memory in the native frame. It is not traced."""

def words(*items: Word) -> Ptr[Word]:
    """An array in the native frame, which keeps its items alive."""

def linked(symbol: str) -> Any:
    """The address of a table that `tables.py` generates, for an annotated global."""

def box(value: int | float | Object) -> Word: ...
def holds(word: Word, struct: type[Object]) -> bool:
    """Whether the word is exactly such an object."""

def unbox[O: Object](word: Word, struct: type[O]) -> O:
    """The object in a word, unchecked."""

def literal(value: object) -> Word:
    """A constant as a word."""

def text(value: str) -> Str:
    """A constant string, or an f-string of strings, ints and words (`{word}` or `{word!r}`)."""

def builtin_class(name: str) -> Class: ...
def special(name: str) -> int:
    """The index of a special method in a class's `specials`."""

def bits(value: object) -> int: ...
def keep_alive(value: Word | Object) -> None:
    """Count as a use of the value, for an object whose words were copied to untraced memory."""

def each(iterable: Word) -> Iterable[Word]:
    """For a `for` loop over any value that a script could loop over. Each pass costs a unit of fuel."""

def paced[R: Iterable[int]](passes: R) -> R:
    """For a `for` loop that may be long and charges no fuel as it goes: a timeout can stop it between passes."""

def likely(condition: bool) -> bool: ...
def unlikely(condition: bool) -> bool: ...

# Each of the rest is the primitive of that name in `ir/primitives.py`.
def lshr(value: int, count: int, /) -> int: ...
def udiv(left: int, right: int, /) -> int: ...
def urem(left: int, right: int, /) -> int: ...
def sdiv(left: int, right: int, /) -> int: ...
def srem(left: int, right: int, /) -> int: ...
def ult(left: int, right: int, /) -> bool: ...
def ule(left: int, right: int, /) -> bool: ...
def add_overflows(left: int, right: int, /) -> bool: ...
def sub_overflows(left: int, right: int, /) -> bool: ...
def mul_overflows(left: int, right: int, /) -> bool: ...
def mul_high(left: int, right: int, /) -> int: ...
def add_four(target: Ptr[int], left: Ptr[int], right: Ptr[int], carry: int, /) -> int: ...
def subtract_four(target: Ptr[int], left: Ptr[int], right: Ptr[int], borrow: int, /) -> int: ...
def scale_four(target: Ptr[int], source: Ptr[int], factor: int, carry: int, /) -> int: ...
def leading_zeros(value: int, /) -> int: ...
def trailing_zeros(value: int, /) -> int: ...
def count_ones(value: int, /) -> int: ...
def unsigned_to_float(value: int, /) -> float: ...
def to_single(value: float, /) -> int: ...
def from_single(pattern: int, /) -> float: ...
def sqrt(value: float, /) -> float: ...
def fabs(value: float, /) -> float: ...
def floor(value: float, /) -> float: ...
def ceil(value: float, /) -> float: ...
def trunc(value: float, /) -> float: ...
def roundeven(value: float, /) -> float: ...
def copysign(magnitude: float, sign: float, /) -> float: ...
def fma(left: float, right: float, addend: float, /) -> float: ...
def bytes_within(address: Ptr[Any], low: int, count: int, /) -> int: ...
def empty_or_tagged(slots: Ptr[U32], tag: int, mask: int, /) -> int: ...
def put_hex(target: Ptr[U8], source: Ptr[U8], /) -> None: ...
def move_bytes(target: Ptr[Any] | Struct, source: Ptr[Any] | Struct, size: int, /) -> None: ...
def fill_bytes(target: Ptr[Any] | Struct, byte: int, size: int, /) -> None: ...
def prefetch(address: Ptr[Any] | Struct, /) -> None: ...
def stack_pointer() -> Ptr[int]: ...
