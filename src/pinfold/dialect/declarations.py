"""The runtime's modules, and what their top-level names mean: constants, structs and functions."""

import ast
import importlib
import operator
import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from pinfold.dialect import types
from pinfold.dialect.types import DialectError, Struct, Type, Typed
from pinfold.ir.builder import integer
from pinfold.ir.interface import Field, Interface, Layout
from pinfold.ir.ops import Const, Extern, Inlining, Signature
from pinfold.values.classes import SPECIAL_METHODS
from pinfold.values.kinds import NativeKind

LAYOUT_COUNT = 256

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}
_INLINING = {"inline": Inlining.ALWAYS, "inline_in_loops": Inlining.IN_LOOPS}
_C_TYPES = {None: "void", NativeKind.FLOAT: "double", NativeKind.ADDRESS: "ptr", NativeKind.INT: "i64"}
_SINGLETONS = {"NotImplemented": NotImplemented}


class NotConstant(Exception):
    """The expression has to be computed at run time."""


class Constant(NamedTuple):
    value: Any


class Literal(NamedTuple):
    """A constant as a word."""

    value: object


class Intrinsic(NamedTuple):
    name: str


@dataclass(eq=False)
class Routine:
    """A function of the runtime."""

    module: Module
    node: ast.FunctionDef
    params: dict[str, Type]
    defaults: dict[str, ast.expr]
    result: Type
    signature: Signature
    is_collector: bool = False


@dataclass(eq=False)
class Module:
    name: str
    path: Path
    definitions: dict[str, ast.stmt] = field(default_factory=dict)
    imports: dict[str, tuple[str, str]] = field(default_factory=dict)
    meanings: dict[str, Meaning] = field(default_factory=dict)


Meaning = Constant | Literal | Intrinsic | Typed | Type | Routine | Module


def stable_numbers(names: Collection[str], count: int) -> dict[str, int]:
    """Distinct numbers below `count` that seldom change when a name is added, so neither does compiled code."""
    assert len(names) < count
    taken: dict[int, str] = {}
    for name in sorted(names):
        number = zlib.crc32(name.encode()) % count
        while number in taken:
            number = (number + 1) % count
        taken[number] = name
    return {name: number for number, name in taken.items()}


class Declarations:
    """Resolves names on demand, so the runtime's modules may import each other in cycles."""

    def __init__(self, sources: Mapping[str, Path]) -> None:
        self.interface = Interface()
        self.modules = {dotted: _read_module(dotted, path) for dotted, path in sources.items()}
        self.structs: dict[str, Struct] = {}
        self.routines: dict[str, Routine] = {}
        self._unlaid: dict[Struct, tuple[Module, ast.ClassDef]] = {}
        for module in self.modules.values():
            for name, node in module.definitions.items():
                try:
                    self.meaning(module, name, node)
                except DialectError as error:
                    raise SyntaxError(f"{module.path}:{error.line}: {error}") from None
        while self._unlaid:
            self._lay_out(next(iter(self._unlaid)))
        managed = [name for name, struct in self.structs.items() if struct.layout.heap_kind]
        for name, number in stable_numbers(managed, LAYOUT_COUNT).items():
            self.structs[name].layout.number = number

    def meaning(self, module: Module, name: str, use: ast.AST) -> Meaning:
        if name not in module.meanings:
            if name in module.definitions:
                module.meanings[name] = self._define(module, name, module.definitions[name])
            elif name in module.imports:
                module.meanings[name] = self._import(*module.imports[name], use)
            else:
                return Constant(_SINGLETONS[name]) if name in _SINGLETONS else Intrinsic(name)
        return module.meanings[name]

    def resolve(self, module: Module, node: ast.expr) -> Meaning | None:
        """What a global name, or an attribute of a module or of an enum, means."""
        if isinstance(node, ast.Name):
            return self.meaning(module, node.id, node)
        if isinstance(node, ast.Attribute):
            owner = self.resolve(module, node.value)
            if isinstance(owner, Module):
                return self.meaning(owner, node.attr, node)
            if isinstance(owner, Constant):
                return Constant(getattr(owner.value, node.attr))
        return None

    def _import(self, source: str, name: str, use: ast.AST) -> Meaning:
        if f"{source}.{name}" in self.modules:
            return self.modules[f"{source}.{name}"]
        if source in self.modules:
            if name not in self.modules[source].definitions:
                raise DialectError(use, f"{source} does not define {name}")
            return self.meaning(self.modules[source], name, use)
        if source.startswith(("pinfold.values", "pinfold.ir")) or source in ("math", "sys", "errno", "time"):
            return Constant(getattr(importlib.import_module(source), name))
        return Intrinsic(name)

    def _define(self, module: Module, name: str, node: ast.stmt) -> Meaning:
        if isinstance(node, ast.FunctionDef):
            return self._declare_routine(module, node)
        if isinstance(node, ast.ClassDef):
            return self._declare_struct(module, node)
        if isinstance(node, ast.TypeAlias):
            return self.type_of(module, node.value)
        assert isinstance(node, ast.Assign | ast.AnnAssign) and node.value
        if name in types.NAMED_TYPES:
            return types.NAMED_TYPES[name]
        annotation = ast.unparse(node.annotation) if isinstance(node, ast.AnnAssign) else ""
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.value).startswith("linked("):
            assert isinstance(node.value, ast.Call)
            symbol = Extern(self.evaluate(module, node.value.args[0]))
            return Typed(Const(NativeKind.ADDRESS, symbol), self.type_of(module, node.annotation))
        if ast.unparse(node.value).startswith("literal("):
            assert isinstance(node.value, ast.Call)
            return Literal(self.evaluate(module, node.value.args[0]))
        if module.name == "word":
            value = getattr(importlib.import_module("pinfold.values.word"), name)
            is_word = annotation == "Final[Word]"
            return Typed(integer(value, NativeKind.WORD), types.WORD) if is_word else Constant(value)
        try:
            return Constant(self.evaluate(module, node.value))
        except NotConstant:
            raise DialectError(node, "a global must be a constant") from None

    def evaluate(self, module: Module, node: ast.expr, shadowed: Collection[str] = ()) -> Any:
        """The value of a constant expression. Raises `NotConstant` for any other."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Tuple(items):
                return tuple(self.evaluate(module, item, shadowed) for item in items)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                operands = self.evaluate(module, left, shadowed), self.evaluate(module, right, shadowed)
                return _OPERATORS[type(op)](*operands)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self.evaluate(module, operand, shadowed))
            case ast.Call(ast.Name("ord"), [character]):
                return ord(self.evaluate(module, character, shadowed))
            case ast.Call(ast.Name("special"), [name]):
                return SPECIAL_METHODS.index(self.evaluate(module, name, shadowed))
            case ast.Name(name) | ast.Attribute(ast.Name(name)) if name not in shadowed:
                if isinstance(meaning := self.resolve(module, node), Constant):
                    return meaning.value
        raise NotConstant

    def type_of(self, module: Module, node: ast.expr | None) -> Type:
        match node:
            case ast.Constant(None):
                return types.VOID
            case ast.BinOp(left, ast.BitOr(), ast.Constant(None)):
                return replace(self.type_of(module, left), optional=True)
            case ast.Subscript(ast.Name("Ptr" | "Tail"), element):
                return types.pointer_to(self.type_of(module, element))
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([annotated, _])):
                return self.type_of(module, annotated)
            case ast.Subscript(ast.Name("Callable"), ast.Tuple([ast.List(params), result])):
                param_types = tuple(self.type_of(module, param) for param in params)
                return types.callable_type(param_types, self.type_of(module, result))
            case ast.Name() | ast.Attribute():
                meaning = self.resolve(module, node)
                if isinstance(meaning, Type):
                    return meaning
                if isinstance(meaning, Intrinsic) and meaning.name in types.NAMED_TYPES:
                    return types.NAMED_TYPES[meaning.name]
        raise DialectError(node or ast.Pass(), f"expected a type, not {node and ast.unparse(node)}")

    def _declare_struct(self, module: Module, node: ast.ClassDef) -> Type:
        if node.name in self.structs:
            raise DialectError(node, f"there is already a struct {node.name}")
        is_root = ast.unparse(node.bases[0]) == "Struct"
        base = None if is_root else self.type_of(module, node.bases[0]).struct
        options = {keyword.arg: self.evaluate(module, keyword.value) for keyword in node.keywords}
        kind = options.get("kind", base.layout.heap_kind if base else 0)
        layout = Layout(node.name, heap_kind=int(kind), class_name=options.get("name"))
        struct = Struct(layout, base, managed=base.managed if base else node.name == "Object")
        struct.overlays = options.get("overlays", False)
        self.structs[node.name] = struct
        self.interface.layouts[node.name] = layout
        self._unlaid[struct] = module, node
        return types.struct_type(struct)

    def _lay_out(self, struct: Struct) -> None:
        if struct not in self._unlaid:
            return
        module, node = self._unlaid.pop(struct)
        layout, end = struct.layout, 0
        if base := struct.base:
            self._lay_out(base)
            layout.fields.update(base.layout.fields)
            struct.fields.update(base.fields)
            struct.inline_arrays.update(base.inline_arrays)
            struct.tail = base.tail
            ends = [offset + access.size for offset, _, access in layout.fields.values()]
            end = base.layout.size if base.inline_arrays else max(ends)
        for member in node.body:
            if not (isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name)):
                continue
            name, type_ = member.target.id, self.type_of(module, member.annotation)
            size = alignment = type_.size
            match member.annotation:
                case ast.Subscript(ast.Name("Tail")):
                    assert type_.element
                    alignment = type_.element.size
                    struct.inline_arrays.add(name)
                    struct.tail, size = name, 0
                case ast.Subscript(ast.Name("Annotated"), ast.Tuple([_, count])):
                    assert type_.element
                    if type_.element.struct and type_.element.lies_inline:
                        self._lay_out(type_.element.struct)
                    struct.inline_arrays.add(name)
                    size = type_.element.stride * self.evaluate(module, count)
            end += -end % alignment
            assert type_.kind is not None
            struct.fields[name] = type_
            layout.fields[name] = Field(
                end, type_.kind, type_.access("" if struct.overlays else f"{layout.name}.{name}")
            )
            end += size
        layout.size = end + -end % 8

    def _declare_routine(self, module: Module, node: ast.FunctionDef) -> Routine:
        arguments = node.args
        positional = arguments.posonlyargs + arguments.args
        params = {arg.arg: self.type_of(module, arg.annotation) for arg in positional + arguments.kwonlyargs}
        defaults = [
            *zip(reversed(positional), reversed(arguments.defaults), strict=False),
            *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
        ]
        result = self.type_of(module, node.returns)
        marks = [mark.id for mark in node.decorator_list if isinstance(mark, ast.Name)]
        kinds = tuple(type_.kind for type_ in params.values() if type_.kind is not None)
        signature = Signature(f"{module.name}.{node.name}", kinds, result.kind, False, False, False)
        signature.returns = result is not types.NEVER
        signature.cold = "cold" in marks or not signature.returns
        signature.isolated, signature.is_apart = "isolated" in marks, "apart" in marks
        signature.inlining = next((_INLINING[mark] for mark in marks if mark in _INLINING), Inlining.NEVER)
        if module.name == "word":
            signature.inlining = Inlining.ALWAYS
        if module.path.suffix == ".pyi":
            signature.symbol = node.name
            signature.isolated = module.name == "libm" and not any(type_.is_pointer for type_ in params.values())
            spelled = (result, *params.values())
            signature.foreign = tuple("i32" if t.size == 4 else _C_TYPES[t.kind] for t in spelled)
        if "c_entry" in marks:
            self.interface.c_entries.append(signature)
        named = {arg.arg: default for arg, default in defaults if default}
        routine = Routine(module, node, params, named, result, signature, "collector" in marks)
        self.routines[f"{module.name}.{node.name}"] = routine
        self.interface.functions[f"{module.name}.{node.name}"] = signature
        return routine


def _read_module(dotted: str, path: Path) -> Module:
    module = Module(dotted.rpartition(".")[2], path)
    for node in ast.parse(path.read_bytes(), str(path)).body:
        match node:
            case ast.ImportFrom(source, names) if source:
                module.imports.update({alias.asname or alias.name: (source, alias.name) for alias in names})
            case ast.FunctionDef(name) | ast.ClassDef(name):
                module.definitions[name] = node
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) | ast.TypeAlias(ast.Name(name)):
                module.definitions[name] = node
    return module
