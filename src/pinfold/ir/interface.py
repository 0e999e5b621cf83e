"""What the compiled runtime offers: its functions, its layouts, its builtins, and objects as static data."""

import hashlib
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from pinfold.ir.builder import int_bytes, integer
from pinfold.ir.ops import Access, Const, Extern, Signature, Static, Tagged
from pinfold.values import word
from pinfold.values.kinds import NativeKind

# The mark of an object that is never collected, and so never written by the collector.
IMMORTAL = 2

# No object has a tail as long as this, so a longer count is cut down to it before a size can overflow.
LONGEST_TAIL = 1 << 48

BUILTIN_COUNT = 4096
MOST_MESSAGE_PARTS = 16
SITE_SHIFT = 8  # A parameter's site has its builtin's number above its own index.

Part = bytes | Static | Extern | Tagged | Signature


class Field(NamedTuple):
    offset: int
    kind: NativeKind
    access: Access


@dataclass(slots=True)
class Layout:
    """A struct of the runtime. A tail is a last field that holds any number of elements."""

    name: str
    fields: dict[str, Field] = field(default_factory=dict)
    size: int = 0
    heap_kind: int = 0
    number: int = 0  # indexes the collector's table of layouts
    class_name: str | None = None  # the Python class of its objects


class Parameter(NamedTuple):
    """A builtin's parameter, or its result."""

    name: str
    kind: NativeKind | None
    class_name: str | None = None  # for a pointer: the Python class that it must have
    optional: bool = False  # for a pointer: `None` arrives as null
    default: Const | None = None
    site: int = 0  # names it in complaints; see `runtime/argument_errors.py`


class Shape(NamedTuple):
    """How arguments bind to parameters. The bound order is the named ones, `*args`, then `**kwargs`."""

    names: tuple[str, ...]
    positional_only: int
    positional: int
    has_rest: bool
    has_keywords: bool

    @property
    def size(self) -> int:
        return len(self.names) + self.has_rest + self.has_keywords


class Flavour(IntEnum):
    """How a builtin in a class treats the object that it is looked up on."""

    FUNCTION = 0
    METHOD = 1
    GETTER = 2


class Builtin(NamedTuple):
    """A runtime function that scripts can call. Its name is `module.name`, `class.name` or `class`."""

    name: str
    number: int  # the payload of its word
    signature: Signature
    shape: Shape
    params: tuple[Parameter, ...]  # in the bound order
    order: tuple[int, ...]  # the bound position of each of the signature's parameters
    result: Parameter
    flow: str | None  # how values move through it; see `infer/flows.py`
    flavour: Flavour


@dataclass(slots=True)
class Interface:
    functions: dict[str, Signature] = field(default_factory=dict)
    layouts: dict[str, Layout] = field(default_factory=dict)
    builtins: dict[str, Builtin] = field(default_factory=dict)
    class_bases: dict[str, str | None] = field(default_factory=dict)  # bases first
    c_entries: list[Signature] = field(default_factory=list)  # the functions that C may call

    def record(self, name: str, tail: Sequence[Part] = (), /, **values: int | Part) -> tuple[Part, ...]:
        """The bytes of a struct with these fields, and zero in the others."""
        layout = self.layouts[name]
        if layout.heap_kind:
            values = {"kind": layout.heap_kind, "mark": IMMORTAL, "layout": layout.number, **values}
        parts: list[Part] = []
        end = 0
        for key in sorted(values, key=lambda key: layout.fields[key].offset):
            offset, _, access = layout.fields[key]
            value = values[key]
            parts += bytes(offset - end), int_bytes(value, access.size) if isinstance(value, int) else value
            end = offset + access.size
        return (*parts, bytes(layout.size - end), *tail)

    def string(self, text: str) -> Static | Extern:
        if len(text) <= 1 and text <= "\xff":
            return Extern(f"char.{ord(text)}" if text else "str.empty")
        return Static(_symbol("str", text), self.string_record(text))

    def string_record(self, text: str) -> tuple[Part, ...]:
        wide = max(text, default="") > "\xff"
        data = text.encode("utf-32-le" if wide else "latin-1", "surrogatepass")
        return self.record("Str", [data + bytes(-len(data) % 8)], length=len(text), wide=wide, ascii=text.isascii())

    def heap_object(self, value: object) -> Static | Extern:
        """A literal that no word can hold by itself."""
        match value:
            case str():
                return self.string(value)
            case bytes():
                parts = self.record("Bytes", [value + bytes(-len(value) % 8)], length=len(value))
            case tuple():
                parts = self.record("Tuple", [self.word_part(item) for item in value], length=len(value))
            case int():
                limbs = (abs(value).bit_length() + 63) // 64
                parts = self.record("BigInt", [int_bytes(abs(value), 8 * limbs)], length=limbs, negative=value < 0)
            case _:
                return Extern(f"singleton.{value}")
        return Static(_symbol(type(value).__name__, value), parts)

    def word(self, value: object) -> Const:
        """A literal as a NaN-boxed word."""
        match value:
            case None:
                bits: int = word.NONE
            case bool():
                bits = word.make_tagged(word.TAG_BOOL, value)
            case int() if word.I48_MIN <= value <= word.I48_MAX:
                bits = word.make_tagged(word.TAG_INT, value)
            case float():
                bits = struct.unpack("<q", struct.pack("<d", value))[0] if value == value else word.CANONICAL_NAN
            case _:
                return Const(NativeKind.WORD, Tagged(self.heap_object(value)))
        return integer(bits, NativeKind.WORD)

    def word_part(self, value: object) -> Part:
        bits = self.word(value).value
        return bits if isinstance(bits, Tagged) else int_bytes(bits)

    def code_record(
        self, entry: Signature, qualified_name: str, shape: Shape, direct: range, **others: int | Part
    ) -> tuple[Part, ...]:
        """A function's `Code`. Calls with a `direct` number of positional arguments need no binding."""
        return self.record(
            "Code",
            entry=entry,
            name=self.string(qualified_name.rpartition(".")[2]),
            qualified_name=self.string(qualified_name),
            names=self.heap_object(shape.names),
            positional_only=shape.positional_only,
            positional=shape.positional,
            has_rest=shape.has_rest,
            has_keywords=shape.has_keywords,
            fewest=direct.start,
            choices=len(direct),
            **others,
        )


def class_symbol(name: str) -> Extern:
    return Extern(f"class.{name}")


def entry_signature(symbol: str) -> Signature:
    """The signature of every dynamic entry: the function, its bound arguments, and how many there are."""
    return Signature(symbol, (NativeKind.POINTER, NativeKind.ADDRESS, NativeKind.INT), NativeKind.WORD)


def _symbol(prefix: str, value: object) -> str:
    """A name for a literal that depends on its value alone, and holds none of its text."""
    return f"{prefix}.{hashlib.blake2b(_spelling(value).encode(), digest_size=16).hexdigest()}"


def _spelling(value: object) -> str:
    if isinstance(value, tuple):
        return f"({','.join(map(_spelling, value))})"
    return hex(value) if type(value) is int else ascii(value)
