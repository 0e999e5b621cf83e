"""A script's classes, as bounded code sees them: structs, enums, and any other as opaque."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pinfold.bounds.definitions import Definitions
from pinfold.bounds.refusals import WRONG_TYPE, Refusal, unsupported
from pinfold.syntax.folding import NOT_CONSTANT, constant_value
from pinfold.values import script_records
from pinfold.values.flat import declaring
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.targets import Target

_ENUM_BASES = {("enum.Enum",): None, ("enum.IntEnum",): "int", ("int", "enum.Enum"): "int"}
_HARMLESS_METHODS = "__repr__", "__str__", "__hash__"


@dataclass
class ScriptClass:
    layout: flat.Layout
    methods: dict[str, ast.FunctionDef] = field(default_factory=dict)
    defaults: dict[str, ast.expr] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # for an enum: the member that each name stands for
    is_ordered: bool = False  # for a dataclass
    prints_as_int: bool = False  # for an enum


class Classes:
    def __init__(self, definitions: Definitions, target: Target, annotation: Callable[[ast.expr], flat.Layout]) -> None:
        self._definitions, self._target, self._annotation = definitions, target, annotation
        self._known: dict[str, ScriptClass] = {}

    def of(self, ty: flat.Layout) -> ScriptClass | None:
        return self._known.get(ty.type_name) if isinstance(ty, flat.Record | flat.Enumeration) else None

    def layout(self, node: ast.ClassDef) -> flat.Layout:
        if node.name not in self._known:
            self._known[node.name] = self._read(node)
        return self._known[node.name].layout

    def _read(self, node: ast.ClassDef) -> ScriptClass:
        imported = self._definitions.imported
        bases = tuple(imported(base) or "" for base in node.bases)
        marks = {imported(mark.func if isinstance(mark, ast.Call) else mark): mark for mark in node.decorator_list}
        if bases in _ENUM_BASES:
            made = self._enum(node, _ENUM_BASES[bases])
        elif bases == ("NamedTuple",) or (list(marks) == ["dataclass"] and not bases):
            made = self._struct(node, marks.get("dataclass"))
        elif "dataclass" in marks or any(base.startswith("enum.") for base in bases):
            hint = "use an Enum, an IntEnum, a NamedTuple or a frozen dataclass, with no other base or decorator"
            unsupported(node, f"a class such as {node.name}", hint)
        else:
            return ScriptClass(flat.Opaque(self._target.word_bytes, node.name))
        made.methods = {member.name: member for member in node.body if isinstance(member, ast.FunctionDef)}
        made.prints_as_int = bases == ("enum.IntEnum",) and "__str__" not in made.methods
        for name, method in made.methods.items():
            if name.startswith("_") and name.endswith("_") and name not in _HARMLESS_METHODS:
                unsupported(method, f"a class that defines {name}", "make it an ordinary method, and call it by name")
        return made

    def _struct(self, node: ast.ClassDef, mark: ast.expr | None) -> ScriptClass:
        options = {word.arg: constant_value(word.value) for word in getattr(mark, "keywords", ())}
        if mark and not (options.get("frozen") is True and options.keys() <= {"frozen", "slots", "order"}):
            message = f"the struct {node.name} must be frozen, with no options but slots and order"
            raise Refusal(node, WRONG_TYPE, message, "write @dataclass(frozen=True), and change it with replace()")
        fields: dict[str, flat.Layout] = {}
        defaults = {}
        for member in node.body:
            if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name):
                fields[member.target.id] = self._annotation(member.annotation)
                if isinstance(member.value, ast.Call) and self._definitions.imported(member.value.func) == "field":
                    unsupported(member, "a struct that uses field()", "give the field a plain default, or none")
                if member.value:
                    defaults[member.target.id] = member.value
        names = tuple(fields)
        description: tuple[Any, ...] = "named tuple", node.name, names
        if mark:
            rows = tuple((name, True, True, True) for name in names)
            description = "dataclass", node.name, rows, True, options.get("order") is True, True, True
        make = partial(script_records.new_record, description)
        layout = flat.Record(tuple(fields.values()), node.name, names, not mark, make)
        return ScriptClass(layout, defaults=defaults, is_ordered=options.get("order") is True)

    def _enum(self, node: ast.ClassDef, mixin: str | None) -> ScriptClass:
        names: dict[Any, str] = {}  # by value
        aliases = {}
        for member in node.body:
            match member:
                case ast.Assign([ast.Name(name)], value) if not name.startswith("_"):
                    aliases[name] = names.setdefault(self._member_value(value, names), name)
                case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                    unsupported(member, "this statement in an enum", "write each member as NAME = constant")
        members = tuple((name, value) for value, name in names.items())
        if mixin and not all(type(value) is int for value in names):
            unsupported(node, "an IntEnum whose values are not ints", "give each member an int")
        make = partial(script_records.member_named, ("enum", node.name, mixin), members)
        return ScriptClass(declaring.enum_layout(node.name, members, bool(mixin), make, self._target), aliases=aliases)

    def _member_value(self, node: ast.expr, earlier: dict[Any, str]) -> Any:
        if isinstance(node, ast.Call) and self._definitions.imported(node.func) == "enum.auto":
            return max((value for value in earlier if type(value) is int), default=0) + 1
        if (value := constant_value(node)) is NOT_CONSTANT:
            unsupported(node, "an enum whose values are computed", "give each member a literal, or auto()")
        return value
