"""`@dataclass`: the methods that it stands for are written into the class.

Defaults and factories are evaluated where they are written, into class attributes whose names no script can
spell. `__record__` describes the fields, for `library/dataclasses.py`.
"""

import ast
from collections import Counter
from collections.abc import Collection
from typing import Any

from pinfold.syntax.folding import NOT_CONSTANT, constant_value
from pinfold.syntax.rewriting import templates
from pinfold.syntax.rewriting.meanings import Field, KnownClass, Meanings
from pinfold.syntax.source import Source

MAX_FIELDS = 10_000

_ON_BY_DEFAULT = ("init", "repr", "eq", "match_args")
_OFF_BY_DEFAULT = ("order", "unsafe_hash", "frozen", "kw_only", "slots", "weakref_slot")
_FIELD_FLAGS = ("init", "repr", "compare", "hash", "kw_only")
_FIELD_VALUES = {"default": "default", "default_factory": "factory", "metadata": "metadata"}
_PLAIN_FACTORIES = {f"builtins.{name}" for name in ("list", "dict", "set", "tuple", "int", "float", "str")}
_ORDERINGS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


def has_dataclass_values(tree: ast.Module) -> bool:
    """Whether `dataclass` or `field` might be used other than as a last decorator and in its class's fields."""
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.module == "dataclasses")
    meant = {alias.asname or alias.name: alias.name for node in imports for alias in node.names}
    aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias) and node.name == "dataclasses")
    modules = {alias.asname or alias.name for alias in aliases}

    def is_named(node: ast.AST, name: str) -> bool:
        if isinstance(node, ast.Name):
            return meant.get(node.id, node.id if "*" in meant else "") == name and isinstance(node.ctx, ast.Load)
        return isinstance(node, ast.Attribute) and node.attr == name and getattr(node.value, "id", "") in modules

    usual: set[ast.AST] = set()
    for node in ast.walk(tree):  # A class comes before its parts.
        if isinstance(node, ast.ClassDef) and node.decorator_list:
            mark = getattr(node.decorator_list[-1], "func", node.decorator_list[-1])
            if is_named(mark, "dataclass"):
                usual.update(
                    (mark, *(each.value for each in node.body if isinstance(each, ast.AnnAssign) and each.value))
                )
        elif is_named(node, "dataclass") or isinstance(node, ast.Call) and is_named(node.func, "field"):
            if node not in usual:
                return True
    return False


def has_constant_options(node: ast.ClassDef) -> bool:
    mark = node.decorator_list[-1]
    return not isinstance(mark, ast.Call) or all(
        word.arg and isinstance(word.value, ast.Constant) for word in mark.keywords
    )


def rewrite_dataclass(
    node: ast.ClassDef, mark: ast.expr, known: KnownClass, own: Counter[str], meanings: Meanings, source: Source
) -> None:
    """`known` has what the class inherits, and gains its fields. `own` counts what its body binds."""
    _Dataclass(node, mark, known, own, meanings, source).rewrite()


class _Dataclass:
    def __init__(
        self,
        node: ast.ClassDef,
        mark: ast.expr,
        known: KnownClass,
        own: Counter[str],
        meanings: Meanings,
        source: Source,
    ) -> None:
        self.node, self.mark, self.known, self.own = node, mark, known, own
        self.meanings, self.source = meanings, source
        self.options = dict.fromkeys(_ON_BY_DEFAULT, True) | dict.fromkeys(_OFF_BY_DEFAULT, False)
        if isinstance(mark, ast.Call):
            self.options |= self._flags(mark, self.options, ())

    def _refuse(self, node: ast.AST, message: str, hint: str) -> None:
        self.source.refuse(node, "invalid-dataclass", message, hint)

    def _flags(self, call: ast.Call, flags: Collection[str], others: Collection[str]) -> dict[str, Any]:
        found = {}
        for argument in (*call.args, *call.keywords):
            match argument:
                case ast.keyword(str(name), ast.Constant(value)) if name in flags:
                    found[name] = value if value is None else bool(value)
                case ast.keyword(str(name)) if name in others:
                    pass
                case _:
                    hint = f"write each option as name=True or name=False, from: {', '.join(flags)}"
                    self._refuse(argument, "this option is not known before the script runs", hint)
        return found

    def rewrite(self) -> None:
        options, known = self.options, self.known
        self._read_fields()
        if known.is_frozen not in (None, options["frozen"]):
            self._refuse(self.mark, "frozen and unfrozen dataclasses cannot inherit from each other", "make them agree")
        known.is_frozen = options["frozen"]
        fields = list(known.fields.values())
        self.source.generated_fields += len(fields)
        if self.source.generated_fields > MAX_FIELDS:
            message = f"the script's dataclasses have over {MAX_FIELDS:,} fields, counting those they inherit"
            self.source.refuse(self.node, "too-large", message, "keep the data in lists or dicts")
            self.source.check()
        stored = [field for field in fields if field.is_stored]
        rows = tuple(
            (f.name, f.is_stored, f.init, f.repr, f.compare, f.hash, f.kw_only, f.default, f.factory, f.metadata)
            for f in fields
        )
        self._assign("__record__", repr(rows))
        if "__dataclass_fields__" in self.source.text:
            self._assign("__dataclass_fields__", "dataclasses._FieldTable()")
        if "__replace__" in self.source.text or self.source.reads_instance_dicts:
            self._assign("__replace__", "dataclasses._replace")
        if "__doc__" in self.source.text and ast.get_docstring(self.node) is None:
            is_generated = options["init"] and not self.own.keys() & {"__init__", "__new__"}
            self._assign("__doc__", f"dataclasses._Signature({is_generated})")
        if options["match_args"]:
            self._assign("__match_args__", repr(tuple(f.name for f in fields if f.init and not f.kw_only)))
        if options["slots"]:
            self._claim("__slots__")
            self._assign("__slots__", repr(tuple(field.name for field in stored)))
        if options["init"]:
            self._add_initialiser(fields)
        if options["repr"]:
            self._add_repr([field.name for field in stored if field.repr])
        self._add_comparisons([field.name for field in stored if field.compare])
        self._add_hash([field.name for field in stored if (field.compare if field.hash is None else field.hash)])
        if options["frozen"]:
            self._freeze(tuple(field.name for field in stored))

    def _read_fields(self) -> None:
        body: list[ast.stmt] = []
        kw_only = self.options["kw_only"]
        for member in self.node.body:
            if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name):
                kind = self.meanings.of_annotation(member.annotation)
                if kind == "dataclasses.KW_ONLY":
                    kw_only = True
                elif kind == "typing.ClassVar":
                    self.known.fields.pop(member.target.id, None)
                else:
                    field = Field(member.target.id, kind != "dataclasses.InitVar", kw_only=kw_only)
                    body += self._read_field(member, field) or [ast.copy_location(ast.Pass(), member)]
                    continue
            elif not isinstance(member, ast.FunctionDef | ast.ClassDef):
                for inner in ast.walk(member):
                    if isinstance(inner, ast.AnnAssign):
                        self._refuse(inner, "a field cannot be inside another statement", "put it in the class's body")
            body.append(member)
        self.node.body = body

    def _read_field(self, member: ast.AnnAssign, field: Field) -> list[ast.stmt]:
        """Note the field, and give the statements that replace it."""
        name, values = field.name, {"default": member.value} if member.value else {}
        if isinstance(call := member.value, ast.Call) and self.meanings.of(call.func) == "dataclasses.field":
            vars(field).update(self._flags(call, _FIELD_FLAGS, _FIELD_VALUES))
            values = {_FIELD_VALUES[word.arg]: word.value for word in call.keywords if word.arg in _FIELD_VALUES}
            if "default" in values and "factory" in values:
                self._refuse(call, "a field cannot have both a default and a default_factory", "remove one")
        inherited = self.known.fields.get(name)
        if not member.value and inherited and inherited.default and name in self.known.attributes:
            field.default, field.inline = inherited.default, inherited.inline
        elif self.own[name] > bool(member.value) or (not member.value and name in self.known.attributes):
            message = f"the field '{name}' has the name of another attribute of the class"
            self._refuse(member, message, "rename one of them, or give the field a default")
        self.known.fields[name] = field
        replacement: list[ast.stmt] = []
        for role, value in values.items():
            hidden = f"{role} of {name} at {member.lineno}"
            setattr(field, role, hidden)
            targets = [hidden]
            if role == "factory":
                field.inline = str(meaning) if (meaning := self.meanings.of(value)) in _PLAIN_FACTORIES else ""
                value = templates.expression(value, "builtins.staticmethod(factory)", factory=value)
            elif role == "default":
                targets += [] if self.options["slots"] else [name]
                if constant_value(value) is not NOT_CONSTANT:
                    field.inline = ast.unparse(value)
                elif field.is_stored:
                    value = templates.expression(value, f"_native.checked_default({name!r}, value)", value=value)
            names: list[ast.expr] = [ast.copy_location(ast.Name(target, ast.Store()), member) for target in targets]
            replacement.append(ast.copy_location(ast.Assign(names, value), member))
        return replacement

    def _claim(self, name: str) -> None:
        if name in self.own:
            self._refuse(self.mark, f"these options would overwrite the class's own {name}", "remove one or the other")

    def _assign(self, name: str, value: str) -> None:
        if name not in self.own:
            self.node.body += templates.statements(self.mark, f"{name} = {value}")

    def _define(self, name: str, parameters: str, *lines: str, **holes: ast.expr) -> None:
        if name not in self.own:
            self.node.body += templates.method(self.mark, f"{name}({parameters})", list(lines), **holes)

    def _hidden(self, owner: ast.expr | None, name: str) -> ast.expr:
        node = ast.Attribute(owner, name, ast.Load()) if owner else ast.Name(name, ast.Load())
        return ast.copy_location(node, self.mark)

    def _is_inherited(self, hidden: str) -> bool:
        bases = map(self.meanings.of, self.node.bases)
        return any(isinstance(known, KnownClass) and hidden in known.attributes for known in bases)

    def _add_initialiser(self, fields: list[Field]) -> None:
        this = "__dataclass_self__" if "self" in self.known.fields else "self"
        positional, keywords, lines = [this], ["*"], []
        holes: dict[str, ast.expr] = {}
        for index, field in enumerate(fields):
            name = value = parameter = field.name
            hole = f"__hole_{index}__"
            if field.factory or (field.default and not field.init):
                holes[hole] = self._hidden(templates.expression(self.mark, "__class__"), field.factory or field.default)
                value = (field.inline or hole) + "()" * bool(field.factory)
                if field.init:
                    parameter = f"{name}=_native.no_argument"
                    value = f"{value} if {name} is _native.no_argument else {name}"
            elif field.default and not field.inline and self._is_inherited(field.default):
                # The class's body has no sure way to name its base.
                holes[hole] = self._hidden(templates.expression(self.mark, "__class__"), field.default)
                parameter = f"{name}=_native.no_argument"
                lines.append(f"if {name} is _native.no_argument: {name} = {hole}")
            elif field.default:
                holes[hole] = self._hidden(None, field.default)
                parameter = f"{name}={field.inline or hole}"
            if field.init:
                if parameter == name and "=" in positional[-1] and not field.kw_only:
                    message = f"the field '{name}' has no default, but follows one that has"
                    self._refuse(self.mark, message, "move it up, or make it keyword-only")
                    return
                (keywords if field.kw_only else positional).append(parameter)
            if field.is_stored and (field.init or field.factory or field.default):
                frozen = self.options["frozen"]
                lines.append(f"object.__setattr__({this}, {name!r}, {value})" if frozen else f"{this}.{name} = {value}")
        if "__post_init__" in (*self.own, *self.known.attributes):
            lines.append(f"{this}.__post_init__({', '.join(field.name for field in fields if not field.is_stored)})")
        self._define("__init__", ", ".join(positional + keywords * (len(keywords) > 1)), *lines, **holes)
        made = self.node.body[-1]
        if self.source.reads_function_annotations and "__init__" not in self.own and isinstance(made, ast.FunctionDef):
            mark = "_reflection.giving('__annotate__', lambda form=1: dataclasses._parameter_hints(__class__, form))"
            made.decorator_list.append(templates.expression(self.mark, mark))

    def _add_repr(self, names: list[str]) -> None:
        shown = ", ".join(f"{name}={{self.{name}!r}}" for name in names)
        self._define(
            "__repr__",
            "self",
            "if not _native.begin_printing(self): return '...'",
            f"try: return f'{{builtins.type(self).__qualname__}}({shown})'",
            "finally: _native.end_printing()",
        )

    def _add_comparisons(self, names: list[str]) -> None:
        guard = "if not _native.same_class(self, other): return builtins.NotImplemented"
        ours, theirs = (templates.tuple_of([f"{side}.{name}" for name in names]) for side in ("self", "other"))
        if self.options["eq"]:
            equal = "self is other or " + (" and ".join(f"self.{n} == other.{n}" for n in names) or "True")
            self._define("__eq__", "self, other", guard, f"return {equal}")
        elif self.options["order"]:
            self._refuse(self.mark, "an ordered dataclass needs eq=True", "remove eq=False")
        if self.options["order"]:
            for name, symbol in _ORDERINGS.items():
                self._claim(name)
                self._define(name, "self, other", guard, f"return {ours} {symbol} {theirs}")

    def _add_hash(self, names: list[str]) -> None:
        """Without one, a class that defines `__eq__` is unhashable, as any class is."""
        if self.options["unsafe_hash"]:
            self._claim("__hash__")
        if self.options["unsafe_hash"] or (self.options["eq"] and self.options["frozen"]):
            self._define(
                "__hash__", "self", f"return builtins.hash({templates.tuple_of([f'self.{n}' for n in names])})"
            )

    def _freeze(self, names: tuple[str, ...]) -> None:
        for method, arguments, verb in (("__setattr__", "name, value", "assign to"), ("__delattr__", "name", "delete")):
            self._claim(method)
            self._define(
                method,
                f"self, {arguments}",
                f"if builtins.type(self) is __class__ or name in {names!r}:",
                f" raise dataclasses.FrozenInstanceError(f'cannot {verb} field {{name!r}}')",
                f"builtins.super(__class__, self).{method}({arguments})",
            )
