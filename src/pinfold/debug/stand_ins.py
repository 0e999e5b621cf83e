"""What the host gets in place of a value that is not copied, and the short text of any copied value."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

_BRACKETS = {
    "list": ("[", "]"),
    "tuple": ("(", ")"),
    "dict": ("{", "}"),
    "set": ("{", "}"),
    "frozenset": ("frozenset({", "})"),
}
_UNITS = {"str": "characters", "bytes": "bytes", "bytearray": "bytes", "int": "bits"}

_DEFINITIONS = ("function", "class", "built-in function", "host function")

_USUAL_WIDTH = 100
_LONGEST_INT_BITS = 1024  # printing an int takes quadratic time


@dataclass(eq=False, repr=False)
class ScriptObject:
    """An instance, a function or another value that cannot leave the script.

    `contents` is the plain value inside an instance of a builtin type's subclass, an exception's arguments, or the
    name of a function or class. A class's `fields` are its attributes that hold data.
    """

    type_name: str
    fields: dict[str, Any] = field(default_factory=dict)
    contents: tuple[Any, ...] = ()
    is_instance: bool = False
    origin: str = ""  # the full name of the function or class, or of the instance's class

    def __repr__(self) -> str:
        return brief(self)


@dataclass(eq=False, repr=False)
class Abridged:
    """A value that was too large or too deep to copy: its type, its length, and the start of it."""

    type_name: str
    length: int
    start: Any = None

    def __repr__(self) -> str:
        return brief(self)


def type_name_of(value: object) -> str:
    """The name of the class that a copied value had in the script."""
    return value.type_name if isinstance(value, ScriptObject | Abridged) else type(value).__name__


def is_definition(value: object) -> bool:
    return isinstance(value, ScriptObject) and not value.is_instance and value.type_name in _DEFINITIONS


def brief(value: object, width: int = _USUAL_WIDTH) -> str:
    """Like `repr`, but cut to about `width` characters. The work is in proportion to that width."""
    text = ""
    for piece in _pieces(value, width, ()):
        text += piece
        if len(text) > width:
            return f"{text[:width]}...{_length_note(value)}"
    return text + (_length_note(value) if isinstance(value, Abridged) and value.start else "")


def _length_note(value: object) -> str:
    if isinstance(value, Abridged):
        return f" ({_count(value.type_name, value.length)})"
    if isinstance(value, str | bytes | bytearray | list | tuple | dict | set | frozenset):
        return f" ({_count(type(value).__name__, len(value))})"
    return ""


def _count(type_name: str, length: int) -> str:
    unit = _UNITS.get(type_name, "items")
    return f"{length:,} {unit.removesuffix('s') if length == 1 else unit}"


def _pieces(value: Any, width: int, enclosing: tuple[int, ...], is_cut: bool = False) -> Iterator[str]:
    type_name = type(value).__name__
    inner = (*enclosing, id(value))
    if id(value) in enclosing:
        yield "...".join(_BRACKETS.get(type_name, ("", "")))
    elif isinstance(value, Abridged):
        if value.start:
            yield from _pieces(value.start, width, inner, is_cut=True)
        else:
            yield f"<{value.type_name} of {_count(value.type_name, value.length)}>"
    elif isinstance(value, ScriptObject):
        yield from _object_pieces(value, width, inner)
    elif type_name in _BRACKETS and value:
        yield _BRACKETS[type_name][0]
        if isinstance(value, dict):
            yield from _joined(_entry_pieces(key, item, width, inner) for key, item in value.items())
        else:
            yield from _joined(_pieces(item, width, inner) for item in value)
        yield ", ..." if is_cut else "," if type_name == "tuple" and len(value) == 1 else ""
        yield _BRACKETS[type_name][1]
    elif isinstance(value, str | bytes | bytearray):
        yield repr(value[:width]) + "..." * is_cut
    elif isinstance(value, int) and value.bit_length() > _LONGEST_INT_BITS:
        yield f"<int of {_count('int', value.bit_length())}>"
    else:
        yield repr(value)


def _entry_pieces(key: object, value: object, width: int, enclosing: tuple[int, ...]) -> Iterator[str]:
    yield from _pieces(key, width, enclosing)
    yield ": "
    yield from _pieces(value, width, enclosing)


def _object_pieces(value: ScriptObject, width: int, enclosing: tuple[int, ...]) -> Iterator[str]:
    def part(label: str, item: object) -> Iterator[str]:
        yield label
        yield from _pieces(item, width, enclosing)

    if not value.is_instance:
        yield f"<{value.type_name} {value.contents[0] if value.contents else 'object'}>"
        return
    # The private fields of the library's classes are only noise, unless there is nothing else.
    shows_all = value.origin.startswith("__main__.") or not (value.contents or any(n[:1] != "_" for n in value.fields))
    fields = ((f"{name}=", item) for name, item in value.fields.items() if shows_all or name[:1] != "_")
    labelled = [*(("", item) for item in value.contents), *fields]
    yield f"{value.type_name}("
    yield from _joined(part(*pair) for pair in labelled)
    yield ")"


def _joined(parts: Iterable[Iterator[str]]) -> Iterator[str]:
    for index, part in enumerate(parts):
        yield ", " if index else ""
        yield from part
