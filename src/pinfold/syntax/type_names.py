"""What a module's top-level names mean in its annotations, which are read but never evaluated."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

_SYNONYMS = {"collections.abc.Set": "AbstractSet", "typing.Set": "set", "typing.FrozenSet": "frozenset"}
_SYNONYMS |= {f"typing.{name}": name.lower() for name in ("List", "Dict", "Tuple")}
_SYNONYMS |= {"typing.Text": "str", "collections.namedtuple": "namedtuple"}
_MODULES = ("builtins", "typing", "collections.abc", "dataclasses")


@dataclass(eq=False)
class Record:
    """A `TypedDict`, a dataclass or a named tuple. Each of its own fields has an annotation, or None."""

    name: str
    is_dict: bool
    bases: list[Record] = field(default_factory=list)
    fields: dict[str, ast.expr | None] = field(default_factory=dict)
    is_total: bool = True


@dataclass(eq=False)
class Enumeration:
    """An enum whose members are not also plain values."""

    name: str


# A string is an imported module or member, and an expression is the value of an alias. None is anything else.
Definition = str | ast.expr | Record | Enumeration | None


class TypeNames:
    """Make this before the module is rewritten, which takes the annotations out of some classes."""

    def __init__(self, tree: ast.Module) -> None:
        self._definitions: dict[str, Definition] = {}
        self._starred: list[str] = []
        for node in _top_level(tree):
            self._read(node)

    def definition(self, node: ast.expr) -> Definition:
        """The members of `builtins`, `typing` and their kin lose their module, and synonyms get one name."""
        found = self._lookup(node)
        if not isinstance(found, str):
            return found
        module, _, name = found.rpartition(".")
        return _SYNONYMS.get(found, name if module in _MODULES else found)

    def _lookup(self, node: ast.expr) -> Definition:
        match node:
            case ast.Name(name) if name in self._definitions:
                return self._definitions[name]
            case ast.Name(name):
                return f"{self._starred[-1] if self._starred else 'typing'}.{name}"
            case ast.Attribute(owner, name) if isinstance(module := self._lookup(owner), str):
                return f"{module}.{name}"
            case ast.Subscript(generic):
                return self._lookup(generic)
        return None

    def _define(self, name: str, definition: Definition) -> None:
        self._definitions[name] = definition if self._definitions.get(name, definition) == definition else None

    def _read(self, node: ast.stmt) -> None:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    package = alias.name.partition(".")[0]
                    self._define(alias.asname or package, alias.name if alias.asname else package)
            case ast.ImportFrom(str(module), [ast.alias("*")]) if module in _MODULES:
                self._starred.append(module)
            case ast.ImportFrom(module, aliases):
                for alias in aliases:
                    self._define(alias.asname or alias.name, f"{module}.{alias.name}")
            case ast.FunctionDef(name):
                self._define(name, None)
            case ast.ClassDef(name):
                self._define(name, self._class(node))
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                self._define(name, self._call(name, value) if isinstance(value, ast.Call) else value)
            case ast.TypeAlias(ast.Name(name), _, value):
                self._define(name, value)

    def _class(self, node: ast.ClassDef) -> Record | Enumeration | None:
        bases = [self.definition(base) for base in node.bases]
        if bases in (["enum.Enum"], ["enum.Flag"]):
            return Enumeration(node.name)
        inherited = [base for base in bases if isinstance(base, Record)]
        marks = [self.definition(mark.func if isinstance(mark, ast.Call) else mark) for mark in node.decorator_list]
        is_dict = "TypedDict" in bases or any(base.is_dict for base in inherited)
        record = Record(node.name, is_dict, inherited, is_total=_is_total(node.keywords))
        if not (is_dict or "NamedTuple" in bases or "dataclass" in marks):
            return record if inherited else None
        for member in node.body:
            if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name):
                if self.definition(unquoted(member.annotation)) not in ("ClassVar", "InitVar", "KW_ONLY"):
                    record.fields[member.target.id] = member.annotation
        return record

    def _call(self, name: str, node: ast.Call) -> Definition:
        match self.definition(node.func), node.args:
            case "NewType", [_, base]:
                return base
            case "TypedDict", [_, ast.Dict(keys, values)]:
                return Record(name, True, [], _by_name(list(zip(keys, values, strict=True))), _is_total(node.keywords))
            case "NamedTuple", [_, ast.List(items) | ast.Tuple(items)]:
                pairs = [item.elts for item in items if isinstance(item, ast.Tuple) and len(item.elts) == 2]
                return Record(name, False, [], _by_name([(key, value) for key, value in pairs]))
            case "namedtuple", [_, ast.Constant(str(listed))] if not node.keywords:
                return Record(name, False, [], dict.fromkeys(listed.replace(",", " ").split()))
            case "namedtuple", [_, ast.List(items) | ast.Tuple(items)] if not node.keywords:
                return Record(name, False, [], _by_name([(item, None) for item in items]))
        return None


def unquoted(node: ast.expr) -> ast.expr:
    """The expression in a string annotation. One that cannot be parsed stays as it is."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
            return ast.parse(f"({node.value}\n)", mode="eval").body
    return node


def _by_name(pairs: list[tuple[ast.expr | None, ast.expr | None]]) -> dict[str, ast.expr | None]:
    return {key.value: value for key, value in pairs if isinstance(key, ast.Constant) and isinstance(key.value, str)}


def _is_total(keywords: list[ast.keyword]) -> bool:
    return all(isinstance(word.value, ast.Constant) and word.value.value for word in keywords if word.arg == "total")


def _top_level(tree: ast.Module) -> Iterator[ast.stmt]:
    """The module's own statements in order, with those inside `if`, `try` and the like."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            inner = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.stmt | ast.ExceptHandler))
            pending += reversed(list(inner))
