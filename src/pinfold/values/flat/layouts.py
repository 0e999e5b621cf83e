"""The types of bounded code. Each is also the layout of its values, which compiled code and the host both follow.

A flat body is little-endian, in declaration order and unpadded, with its children inline. Every byte is written: what
a list or a union does not use is zero. A body that is too large for 16-bit offsets is boxed instead. It is then a
vector of values, each of which starts on a boundary of eight bytes. `is_flat` alone chooses between the two.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from itertools import accumulate
from typing import Any, Final

from pinfold.values.flat.targets import Target

LARGEST_FLAT: Final = 0xFFFF
CELL: Final = 8  # the unit of a boxed body

# A string is a 32-bit offset and a 32-bit length, in UTF-8 bytes. This bit of the offset says that it is static.
STATIC_BIT: Final = 1 << 31
WIDEST_CHARACTER: Final = 4

_LENGTH_BYTES = 2
_SIGNED_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


def is_flat(children: Sequence[Layout], packed_size: int) -> bool:
    return packed_size <= LARGEST_FLAT and all(child.is_flat for child in children)


class Layout:
    @property
    def size(self) -> int:
        raise NotImplementedError

    @property
    def type_name(self) -> str:
        raise NotImplementedError

    @property
    def is_flat(self) -> bool:
        return True

    @property
    def children(self) -> Sequence[Layout]:
        return ()

    @cached_property
    def kinds(self) -> frozenset[type[Layout]]:
        """Its own class, and those of all that it may hold."""
        return frozenset({type(self)}).union(*(child.kinds for child in self.children))

    @cached_property
    def is_only_bytes(self) -> bool:
        """Whether its flat body is the whole of a value, and so means the same outside an arena."""
        return self.is_flat and not self.kinds & {Text, Opaque}

    def __str__(self) -> str:
        return self.type_name


@dataclass(frozen=True)
class Nothing(Layout):
    """The type of `None`."""

    size = 0
    type_name = "None"


class Scalar(Layout):
    """A value that is one number in memory."""

    @property
    def code(self) -> str:
        """Its format, for the `struct` module."""
        return _SIGNED_CODES[self.size]


@dataclass(frozen=True)
class Bool(Scalar):
    size = 1
    code = "B"
    type_name = "bool"


@dataclass(frozen=True)
class Byte(Scalar):
    size = 1
    code = "B"
    type_name = "Byte"


@dataclass(frozen=True)
class Wide(Scalar):
    """A scalar whose size depends on the target."""

    width: int

    @property
    def size(self) -> int:
        return self.width


@dataclass(frozen=True)
class Int(Wide):
    type_name = "int"


@dataclass(frozen=True)
class Float(Wide):
    type_name = "float"

    @property
    def code(self) -> str:
        return "f" if self.width == 4 else "d"


@dataclass(frozen=True)
class Fixed(Wide):
    fraction_bits: int

    @property
    def type_name(self) -> str:
        return f"Fixed[{self.fraction_bits}]"


@dataclass(frozen=True)
class Opaque(Wide):
    """An index into the arena's table of host objects."""

    name: str

    @property
    def type_name(self) -> str:
        return self.name


@dataclass(frozen=True)
class Enumeration(Wide):
    """An `Enum`. The discriminant is a member's position, or for an `IntEnum` its value."""

    name: str
    members: tuple[tuple[str, Any], ...]  # each name and value
    is_int: bool
    make: Callable[[str], Any] = field(compare=False, repr=False)  # the host's member of a name

    @property
    def type_name(self) -> str:
        return self.name

    @cached_property
    def discriminants(self) -> dict[str, int]:
        return {name: value if self.is_int else place for place, (name, value) in enumerate(self.members)}


class Origin(IntEnum):
    """Where a string's bound comes from."""

    STATIC = 0  # It is one of the script's literals.
    DECLARED = auto()  # by a `MaxLen`
    BUILT = auto()


@dataclass(frozen=True)
class Text(Layout):
    """A string. The bounds say nothing about the layout; they are for the proof."""

    longest: int | None = None  # in characters
    most_bytes: int = 0
    origin: Origin = Origin.BUILT

    size = 8

    @staticmethod
    def up_to(longest: int) -> Text:
        return Text(longest, WIDEST_CHARACTER * longest, Origin.DECLARED)

    @property
    def type_name(self) -> str:
        return f"Annotated[str, MaxLen({self.longest})]" if self.origin is Origin.DECLARED else "str"


class Composite(Layout):
    """A value that has a body. Reading one from inside another gives a view of its parent."""

    def _packed_size(self) -> int:
        raise NotImplementedError

    @cached_property
    def is_flat(self) -> bool:
        return is_flat(self.children, self._packed_size())

    def room_for(self, size: int) -> int:
        return size if self.is_flat else -(-size // CELL) * CELL


@dataclass(frozen=True)
class Record(Composite):
    """A tuple, or with `name` a struct."""

    parts: tuple[Layout, ...]
    name: str | None = None
    names: tuple[str, ...] = ()
    is_tuple: bool = True
    make: Callable[..., Any] | None = field(default=None, compare=False, repr=False)  # the host's, from its fields

    @property
    def children(self) -> Sequence[Layout]:
        return self.parts

    def _packed_size(self) -> int:
        return sum(part.size for part in self.parts)

    @cached_property
    def _ends(self) -> tuple[int, ...]:
        return tuple(accumulate((self.room_for(part.size) for part in self.parts), initial=0))

    @property
    def offsets(self) -> tuple[int, ...]:
        return self._ends[:-1]

    @property
    def size(self) -> int:
        return self._ends[-1]

    @property
    def type_name(self) -> str:
        return self.name or f"tuple[{', '.join(map(str, self.parts)) or '()'}]"

    def placed(self) -> Iterator[tuple[Layout, int]]:
        return zip(self.parts, self._ends, strict=False)


@dataclass(frozen=True)
class Series(Composite):
    """Room for `capacity` items of one type."""

    item: Layout
    capacity: int

    _header_size = 0

    @property
    def children(self) -> Sequence[Layout]:
        return (self.item,)

    def _packed_size(self) -> int:
        # Items of no size still count, so that a flat list's length fits its 16 bits.
        return self._header_size + self.capacity * max(self.item.size, 1)

    @property
    def start(self) -> int:
        """The offset of the first item."""
        return self.room_for(self._header_size)

    @property
    def stride(self) -> int:
        return self.room_for(self.item.size)

    @property
    def size(self) -> int:
        return self.start + self.capacity * self.stride


@dataclass(frozen=True)
class Array(Series):
    @property
    def type_name(self) -> str:
        return f"Array[{self.item}, {self.capacity}]"


@dataclass(frozen=True)
class List(Series):
    """Its length is unsigned, and takes all the bytes before `start`."""

    _header_size = _LENGTH_BYTES

    @property
    def type_name(self) -> str:
        return f"Annotated[list[{self.item}], MaxLen({self.capacity})]"


@dataclass(frozen=True)
class Union(Composite):
    """A discriminant word, which is a position in `variants`, and then the payload."""

    word: Int
    variants: tuple[Layout, ...]

    @staticmethod
    def of(members: Sequence[Layout], target: Target) -> Layout:
        """`None` comes first, so that a zeroed option is empty. The others keep their order."""
        flattened = (part for each in members for part in (each.variants if isinstance(each, Union) else [each]))
        variants = sorted(dict.fromkeys(flattened), key=lambda variant: variant != NONE)
        if len(variants) > target.largest_int + 1:
            raise ValueError(f"a union of {len(variants)} types does not fit a word of {target.word_bits} bits")
        return variants[0] if len(variants) == 1 else Union(Int(target.word_bytes), tuple(variants))

    @property
    def children(self) -> Sequence[Layout]:
        return self.variants

    def _packed_size(self) -> int:
        return self.word.size + max(variant.size for variant in self.variants)

    @property
    def start(self) -> int:
        """The offset of the payload."""
        return self.room_for(self.word.size)

    @cached_property
    def size(self) -> int:
        return self.start + self.room_for(max(variant.size for variant in self.variants))

    @property
    def type_name(self) -> str:
        return " | ".join(map(str, sorted(self.variants, key=lambda variant: variant == NONE)))


NONE: Final = Nothing()
BOOL: Final = Bool()
BYTE: Final = Byte()


def text_bytes(layout: Layout, static_too: bool = True) -> int:
    """The most bytes that the strings in one value can take, beyond its body."""
    if Text not in layout.kinds:
        return 0
    if isinstance(layout, Text):
        return layout.most_bytes if static_too or layout.origin is not Origin.STATIC else 0
    sizes = [text_bytes(child, static_too) for child in layout.children]
    return layout.capacity * sizes[0] if isinstance(layout, Series) else (max if type(layout) is Union else sum)(sizes)
