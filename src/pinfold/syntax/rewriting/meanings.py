"""What the names in a class statement's header are known to mean."""

import ast
from collections import ChainMap
from dataclasses import dataclass, field


@dataclass
class Field:
    """A dataclass's field. `default`, `factory` and `metadata` name the hidden class attributes that hold them."""

    name: str
    is_stored: bool = True  # false for an `InitVar`
    init: bool = True
    repr: bool = True
    compare: bool = True
    hash: bool | None = None
    kw_only: bool = False
    default: str = ""
    factory: str = ""
    metadata: str = ""
    inline: str = ""  # the code of the default or the factory, if it means the same anywhere


@dataclass(eq=False)
class KnownClass:
    """A class whose statement, and whose bases' statements, have been seen."""

    attributes: set[str] = field(default_factory=set)  # inherited ones included
    fields: dict[str, Field] = field(default_factory=dict)
    is_frozen: bool | None = None  # None unless it is a dataclass, or derives from one
    is_typed_dict: bool = False
    match_args: tuple[str, ...] = ()  # its own `__match_args__`, if nothing can have changed it


# A string is a module, or a dotted member of one. None is anything else.
Meaning = str | KnownClass | None


class Meanings(ChainMap[str, Meaning]):
    def of(self, node: ast.expr) -> Meaning:
        """The meaning of a name or of a module's member, ignoring any type arguments."""
        match node:
            case ast.Name(name):
                return self.get(name, name if "." in name else f"builtins.{name}")
            case ast.Attribute(owner, name) if isinstance(module := self.of(owner), str):
                return f"{module}.{name}"
            case ast.Subscript(generic):
                return self.of(generic)
        return None

    def of_call(self, node: ast.expr) -> Meaning:
        """The same, ignoring a call's arguments."""
        return self.of(node.func if isinstance(node, ast.Call) else node)

    def of_annotation(self, node: ast.expr) -> Meaning:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            first, *others = node.value.partition("[")[0].strip().split(".")
            owner = self.get(first)
            return ".".join((owner, *others)) if isinstance(owner, str) else None
        return self.of(node)
