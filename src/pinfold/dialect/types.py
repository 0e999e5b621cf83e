"""The dialect's types."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from pinfold.ir.interface import Layout
from pinfold.ir.ops import Access, Value
from pinfold.values.kinds import NativeKind


class DialectError(Exception):
    """A mistake in the runtime's source."""

    def __init__(self, node: ast.AST, message: str) -> None:
        super().__init__(message)
        self.line = getattr(node, "lineno", 0)


@dataclass(eq=False)
class Struct:
    layout: Layout
    base: Struct | None
    managed: bool
    fields: dict[str, Type] = field(default_factory=dict)
    inline_arrays: set[str] = field(default_factory=set)
    tail: str | None = None
    overlays: bool = False

    def derives_from(self, other: Struct) -> bool:
        return self is other or (self.base is not None and self.base.derives_from(other))


@dataclass(frozen=True)
class Type:
    name: str
    kind: NativeKind | None
    size: int = 8  # in memory
    signed: bool = False
    optional: bool = False
    struct: Struct | None = None
    element: Type | None = None  # of a `Ptr`
    params: tuple[Type, ...] = ()  # of a `Callable`
    result: Type | None = None

    @property
    def is_pointer(self) -> bool:
        return self.kind is NativeKind.POINTER or self.kind is NativeKind.ADDRESS

    @property
    def lies_inline(self) -> bool:
        """Whether an array of these holds the structs themselves."""
        return self.struct is not None and not self.struct.managed

    @property
    def stride(self) -> int:
        return self.struct.layout.size if self.struct and self.lies_inline else self.size

    @property
    def in_register(self) -> Type:
        return INT if self.kind is NativeKind.INT else self

    def access(self, region: str) -> Access:
        return Access(self.size, self.signed, region)

    def accepts(self, other: Type) -> bool:
        if self.struct and other.struct:
            return other.struct.derives_from(self.struct)
        return self.in_register.name == other.in_register.name or (other is NULL and self.is_pointer)


INT = Type("int", NativeKind.INT)
FLOAT = Type("float", NativeKind.FLOAT)
BOOL = Type("bool", NativeKind.BOOL, size=1)
WORD = Type("Word", NativeKind.WORD)
EXACT = Type("Exact", NativeKind.EXACT_INT)
VOID = Type("None", None)
NEVER = Type("NoReturn", None)
NULL = Type("null", NativeKind.ADDRESS)

NAMED_TYPES = {
    **{type_.name: type_ for type_ in (INT, FLOAT, BOOL, WORD, EXACT, NEVER)},
    **{f"U{8 * size}": Type(f"U{8 * size}", NativeKind.INT, size) for size in (1, 2, 4)},
    "I32": Type("I32", NativeKind.INT, 4, signed=True),
}


def pointer_to(element: Type) -> Type:
    return Type(f"Ptr[{element.name}]", NativeKind.ADDRESS, element=element)


def struct_type(struct: Struct) -> Type:
    return Type(struct.layout.name, NativeKind.POINTER if struct.managed else NativeKind.ADDRESS, struct=struct)


def callable_type(params: tuple[Type, ...], result: Type) -> Type:
    name = f"Callable[[{', '.join(param.name for param in params)}], {result.name}]"
    return Type(name, NativeKind.ADDRESS, params=params, result=result)


class Typed(NamedTuple):
    value: Value
    type: Type
