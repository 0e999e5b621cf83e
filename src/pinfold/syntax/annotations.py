"""Describes annotations in the format of `values/annotations.py`. One that is not understood accepts any value."""

import ast
from typing import Any

from pinfold.syntax.folding import NOT_CONSTANT, constant_value
from pinfold.syntax.source import Source
from pinfold.syntax.type_names import Enumeration, Record, TypeNames, unquoted
from pinfold.values.annotations import ANYTHING, Form, Sort

Description = tuple[Any, ...]
Annotation = tuple[Description, ...]

_MOST_WORK = 200_000  # in parts described and characters parsed, for a whole module
_DEEPEST = 24  # Deeper parts go in the table, so that nothing here or in the runtime recurses far unchecked.
_LONGEST_SPELLING = 120

_SEQUENCES = Sort.LIST | Sort.TUPLE | Sort.STR | Sort.BYTES | Sort.UNIFORM
_COLLECTIONS = _SEQUENCES | Sort.DICT | Sort.SET | Sort.FROZENSET
_SCALARS = {
    "bool": Sort.BOOL,
    "int": Sort.BOOL | Sort.INT,
    "float": Sort.BOOL | Sort.INT | Sort.FLOAT,
    "str": Sort.STR,
    "LiteralString": Sort.STR,
    "bytes": Sort.BYTES,
}
_CONTAINERS = {
    "list": Sort.LIST,
    "set": Sort.SET,
    "frozenset": Sort.FROZENSET,
    "MutableSet": Sort.SET,
    "AbstractSet": Sort.SET | Sort.FROZENSET,
    "MutableSequence": Sort.LIST | Sort.UNIFORM,
    "Sequence": _SEQUENCES,
    "Collection": _COLLECTIONS,
    "Iterable": _COLLECTIONS,
}
_VALUE_TYPES = {"complex": _SCALARS["float"]} | dict.fromkeys(
    "decimal.Decimal datetime.date datetime.datetime datetime.time datetime.timedelta".split(), Sort(0)
)
_MAPPINGS = ("dict", "Mapping", "MutableMapping")
_WRAPPERS = ("Annotated", "Final", "Required", "NotRequired", "ReadOnly")
_LITERAL_SORTS = {type(None): Sort.NONE, bool: Sort.BOOL, int: Sort.INT, str: Sort.STR, bytes: Sort.BYTES}

_ANY: Description = ("Any", ANYTHING)


class Annotations:
    """A module's annotations. Make this before the module is rewritten."""

    def __init__(self, tree: ast.Module, source: Source) -> None:
        self._names = TypeNames(tree)
        self._source = source
        self._work = 0
        self._origin: ast.AST = tree
        self._places: dict[ast.expr | Record, int] = {}  # in the table of the annotation being described
        self._waiting: list[ast.expr | Record] = []

    def describe(self, node: ast.expr | None) -> Annotation:
        """A constant for `runtime/annotations.py` to check a value against."""
        return self.describe_together([node]) if node else (_ANY,)

    def describe_together(self, nodes: list[ast.expr]) -> Annotation:
        """One table for several annotations, whose descriptions come first in it."""
        self._origin, self._waiting = nodes[-1], [*nodes]
        self._places = {node: place for place, node in enumerate(nodes)}
        # The list grows as this goes.
        return tuple(self._record(part) if isinstance(part, Record) else self._part(part, 0) for part in self._waiting)

    def describe_parameters(self, signature: ast.arguments) -> tuple[Any, ...] | None:
        """None if there is nothing to check."""
        starred = signature.vararg, signature.kwarg
        every = (*signature.posonlyargs, *signature.args, *signature.kwonlyargs, *starred)
        described = {arg: (arg.arg, self.describe(arg.annotation)) for arg in every if arg}
        if all(annotation[0][1] == ANYTHING for _, annotation in described.values()):
            return None
        positional = tuple(described[arg] for arg in signature.posonlyargs + signature.args)
        by_keyword = tuple(described[arg] for arg in signature.args + signature.kwonlyargs)
        return positional, by_keyword, *(arg and described[arg] for arg in starred)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            hint = "simplify them, or export fewer functions"
            self._source.refuse(self._origin, "too-large", "the annotations are too large to check", hint)
            self._source.check()

    def _unquoted(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            self._spend(len(node.value) // 4)
        return unquoted(node)

    def _named(self, target: ast.expr | Record, spelling: str, sorts: int = ANYTHING) -> Description:
        if target not in self._places:
            self._places[target] = len(self._waiting)
            self._waiting.append(target)
        return spelling, 0, _alternative(Form.NAMED, sorts, self._places[target])

    def _part(self, node: ast.expr | None, depth: int) -> Description:
        self._spend(1)
        if node is None:
            return _ANY
        if depth > _DEEPEST:
            return self._named(node, "...")
        match node := self._unquoted(node):
            case ast.Constant(None):
                return "None", int(Sort.NONE)
            case ast.BinOp(_, ast.BitOr()):
                return _union([self._part(member, depth + 1) for member in _members(node)])
        definition = self._names.definition(node)
        if isinstance(definition, Record):
            return self._named(definition, definition.name, _sorts_of(definition))
        if isinstance(definition, Enumeration):
            return definition.name, 0, _alternative(Form.CLASS, Sort.INSTANCE, definition.name)
        if isinstance(definition, ast.expr):
            return self._named(definition, last_name(node))
        return self._generic(definition, last_name(node), _arguments(node), depth + 1) if definition else _ANY

    def _generic(self, name: str, written: str, arguments: list[ast.expr] | None, depth: int) -> Description:
        if name in _SCALARS:
            return written, int(_SCALARS[name])
        if name in _VALUE_TYPES:
            return (
                written,
                int(_VALUE_TYPES[name]),
                _alternative(Form.CLASS, Sort.INSTANCE | Sort.OTHER, name.rpartition(".")[2]),
            )
        if arguments and name in _WRAPPERS:
            return self._part(arguments[0], depth)
        if arguments and name in ("Union", "Optional"):
            members = [*arguments, *[ast.Constant(None)] * (name == "Optional")]
            return _union([self._part(member, depth) for member in members])
        if arguments and name == "Literal":
            return self._literal(arguments)
        if name not in (*_CONTAINERS, *_MAPPINGS, "tuple"):
            return _ANY
        sorts = _CONTAINERS.get(name, Sort.TUPLE if name == "tuple" else Sort.DICT)
        if arguments is None or any(isinstance(argument, ast.Starred) for argument in arguments):
            return written, int(sorts)
        repeats = name == "tuple" and len(arguments) == 2 and constant_value(arguments[1]) is Ellipsis
        parts = [self._part(argument, depth) for argument in arguments[: 1 if repeats else None]]
        spelling = _shortened(f"{written}[{', '.join(part[0] for part in parts) or '()'}{', ...' * repeats}]")
        if name == "tuple" and not repeats:
            return spelling, 0, _alternative(Form.ROW, sorts, *parts)
        if len(parts) != 1 + (name in _MAPPINGS) or all(part[1] == ANYTHING for part in parts):
            return spelling, int(sorts)
        return spelling, 0, _alternative(Form.ENTRIES if name in _MAPPINGS else Form.ITEMS, sorts, *parts)

    def _literal(self, arguments: list[ast.expr]) -> Description:
        self._spend(len(arguments))
        values = [_literal_value(argument) for argument in arguments]
        if any(type(value) not in _LITERAL_SORTS for value in values):
            return _ANY
        sorts = sum({_LITERAL_SORTS[type(value)] for value in values})
        shown = (hex(value) if type(value) is int and value.bit_length() > 256 else repr(value) for value in values)
        return _shortened(f"Literal[{', '.join(shown)}]"), 0, _alternative(Form.ONE_OF, sorts, *values)

    def _record(self, record: Record) -> Description:
        lineage, seen = [record], {record}
        for member in lineage:
            self._spend(1 + len(member.bases) + len(member.fields))
            lineage += (base for base in member.bases if base not in seen)
            seen.update(member.bases)
        fields = {name: (node, member) for member in reversed(lineage) for name, node in member.fields.items()}
        parts = [
            (name, self._part(node, 1), *[self._is_required(node, owner)] * record.is_dict)
            for name, (node, owner) in fields.items()
        ]
        return record.name, 0, _alternative(Form.KEYS if record.is_dict else Form.FIELDS, _sorts_of(record), *parts)

    def _is_required(self, node: ast.expr | None, owner: Record) -> bool:
        while node and (name := self._names.definition(node := self._unquoted(node))) in _WRAPPERS:
            if name in ("Required", "NotRequired"):
                return name == "Required"
            node = next(iter(_arguments(node) or ()), None)
        return owner.is_total


def _alternative(form: Form, sorts: int, *parts: object) -> tuple[object, ...]:
    return int(form), int(sorts), *parts


def _sorts_of(record: Record) -> int:
    return Sort.DICT if record.is_dict else Sort.INSTANCE


def _union(members: list[Description]) -> Description:
    sorts = 0
    for member in members:
        sorts |= member[1]
    alternatives = (alternative for member in members for alternative in member[2:])
    return _shortened(" | ".join(member[0] for member in members)), sorts, *alternatives


def _members(node: ast.expr) -> list[ast.expr]:
    later = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        later.append(node.right)
        node = node.left
    return [node, *reversed(later)]


def _arguments(node: ast.expr) -> list[ast.expr] | None:
    if not isinstance(node, ast.Subscript):
        return None
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def last_name(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _literal_value(node: ast.expr) -> Any:
    operand = node.operand if isinstance(node, ast.UnaryOp) else node
    return constant_value(node) if isinstance(operand, ast.Constant) else NOT_CONSTANT


def _shortened(spelling: str) -> str:
    return spelling if len(spelling) <= _LONGEST_SPELLING else spelling[:_LONGEST_SPELLING] + "..."
