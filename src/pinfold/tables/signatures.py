"""What a script's text says about the function to be mapped. Nothing is run to find it out."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pinfold.errors import TableError
from pinfold.syntax.rewriting.row_loops import column_read_by
from pinfold.syntax.source import Source
from pinfold.syntax.type_names import Record, TypeNames, unquoted
from pinfold.tables.shapes import DEEPEST, MOST_FIELDS, Shape
from pinfold.values.columns import ANY_INT_DIGITS, ColumnKind

_DECLARED_SHAPES = {
    "bool": Shape(ColumnKind.BOOL, True),
    "int": Shape(ColumnKind.INT, True, ANY_INT_DIGITS),
    "float": Shape(ColumnKind.FLOAT, True),
    "str": Shape(ColumnKind.STR, True),
    "bytes": Shape(ColumnKind.BYTES, True),
    "decimal.Decimal": Shape(ColumnKind.DECIMAL),
    "datetime.date": Shape(ColumnKind.DATE, True),
    "datetime.time": Shape(ColumnKind.TIME, True),
    "datetime.timedelta": Shape(ColumnKind.DURATION, True),
}
_REFLECTION = frozenset({"getattr", "hasattr", "attrgetter", "format"})


class Parameter(NamedTuple):
    name: str
    is_positional: bool
    is_keyword: bool
    has_default: bool
    declared: str | None  # the class that its annotation names, such as "int" or "decimal.Decimal"


class RowUse(NamedTuple):
    """How the function would use its first parameter, if that were a row."""

    columns: dict[str, bool]  # those that it spells out, and whether it takes for granted that each exists
    is_only_read: bool  # it does nothing else with the row, and nothing else calls it
    is_operand: bool  # it computes with the parameter itself, which is then no row


class Signature(NamedTuple):
    name: str
    line: int
    parameters: tuple[Parameter, ...]
    takes_keywords: bool
    result: Shape
    row_use: RowUse
    attributes: frozenset[str] | None  # all that the script reads of anything, or None if it might read any
    words: frozenset[str]  # all of the script's identifiers
    draws_randomly: bool


@lru_cache(64)
def signature_of(source: str, name: str) -> Signature:
    """For a script that has compiled."""
    tree = Source(source, "").parse()
    function, types, nodes = _definition(tree, name), TypeNames(tree), list(ast.walk(tree))
    callees = {node.func for node in nodes if isinstance(node, ast.Call)}
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute) and node not in callees}
    words = {word for node in nodes for word in _words_in(node)}
    is_named_once = sum(name in _words_in(node) for node in nodes) == 1
    is_plain = is_named_once and function in tree.body and not getattr(function, "decorator_list", True)
    return Signature(
        name,
        function.lineno,
        tuple(_parameters(function.args, types)),
        function.args.kwarg is not None,
        _ResultReader(types).shape(getattr(function, "returns", None), 0),
        _row_use(function, is_plain),
        frozenset(attributes) if _REFLECTION.isdisjoint(words) else None,
        frozenset(words),
        any(_imports_random(node) for node in nodes),
    )


def _words_in(node: ast.AST) -> list[str]:
    """The identifiers that a node reads or binds."""
    found = (getattr(node, field, None) for field in ("id", "name", "asname", "attr", "arg", "rest"))
    return [word for word in (*found, *getattr(node, "names", ())) if isinstance(word, str)]


def _imports_random(node: ast.AST) -> bool:
    return "random" in (node.name if isinstance(node, ast.alias) else None, getattr(node, "module", None))


def _definition(tree: ast.Module, name: str) -> ast.FunctionDef | ast.Lambda:
    """The last one at the top level, through any plain aliases."""
    pending: list[ast.AST] = list(tree.body)
    wanted = name
    while pending:
        match node := pending.pop():
            case ast.FunctionDef(found) if found == wanted:
                return node
            case ast.Assign([ast.Name(found)], ast.Lambda() as function) if found == wanted:
                return function
            case ast.Assign([ast.Name(found)], ast.Name(original)) if found == wanted:
                wanted = original
            case _ if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.expr):
                pending += ast.iter_child_nodes(node)
    raise TableError(f"the parameters of {name!r} are not known before the script runs; define it with def")


def _parameters(arguments: ast.arguments, types: TypeNames) -> Iterator[Parameter]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    for node, default in zip([*positional, *arguments.kwonlyargs], defaults, strict=True):
        meaning, _ = _meaning(node.annotation, types)
        declared = meaning if isinstance(meaning, str) else None
        yield Parameter(node.arg, node in positional, node not in arguments.posonlyargs, bool(default), declared)


def _meaning(annotation: ast.expr | None, types: TypeNames) -> tuple[object, ast.expr | None]:
    """What an annotation names apart from None, and its first argument."""
    for _ in range(DEEPEST):  # An alias may lead back to itself.
        if annotation is None:
            break
        match node := unquoted(annotation):
            case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)) | ast.BinOp(ast.Constant(None), ast.BitOr(), inner):
                annotation = inner
                continue
        found, first = types.definition(node), node.slice if isinstance(node, ast.Subscript) else None
        first = next(iter(first.elts), None) if isinstance(first, ast.Tuple) else first
        if found in ("Optional", "Annotated"):
            annotation = first
        elif isinstance(found, ast.expr):
            annotation = found
        else:
            return found, first
    return None, None


class _ResultReader:
    """What it does not understand, or has no room for, is left for the results to decide."""

    def __init__(self, types: TypeNames) -> None:
        self._types = types
        self._room = MOST_FIELDS

    def shape(self, annotation: ast.expr | None, depth: int) -> Shape:
        meaning, first = _meaning(annotation if depth < DEEPEST else None, self._types)
        if meaning in ("list", "Sequence"):
            return Shape(ColumnKind.LIST, True, parts=(self.shape(first, depth + 1),))
        if isinstance(meaning, Record) and not meaning.bases and len(meaning.fields) < self._room:
            self._room -= len(meaning.fields)
            parts = tuple(self.shape(field, depth + 1) for field in meaning.fields.values())
            return Shape(ColumnKind.STRUCT, True, parts=parts, names=tuple(meaning.fields))
        return _DECLARED_SHAPES.get(meaning, Shape()) if isinstance(meaning, str) else Shape()


def _row_use(function: ast.FunctionDef | ast.Lambda, is_plain: bool) -> RowUse:
    first = next(iter([*function.args.posonlyargs, *function.args.args]), None)
    if first is None:
        return RowUse({}, False, False)
    row, body = first.arg, function.body if isinstance(function.body, list) else [function.body]
    nodes = [node for part in body for node in ast.walk(part)]
    reads = {node: column for node in nodes if (column := column_read_by(node, row)) is not None}
    mentions = [node for node in nodes if row in _words_in(node)]
    is_rebound = not all(isinstance(getattr(node, "ctx", None), ast.Load) for node in mentions)
    callees = {node.func for node in nodes if isinstance(node, ast.Call)}
    methods = {node for node in reads if isinstance(node, ast.Attribute) and node in callees and hasattr({}, node.attr)}
    is_only_read = len(reads) == len(mentions) and not methods
    is_sure = is_only_read and not any(isinstance(node, ast.Try) for node in nodes)
    columns = {
        column: not is_rebound and (is_sure or isinstance(node, ast.Attribute) and _is_unguarded(node.attr, nodes))
        for node, column in reads.items()
        if node not in methods
    }
    operands = [part for node in nodes for part in _operands(node)]
    is_operand = not is_rebound and any(isinstance(part, ast.Name) and part.id == row for part in operands)
    return RowUse(columns, is_plain and is_only_read, is_operand)


def _is_unguarded(attribute: str, nodes: list[ast.AST]) -> bool:
    guards = (isinstance(node, ast.Try) or not _REFLECTION.isdisjoint(_words_in(node)) for node in nodes)
    return not hasattr({}, attribute) and not any(guards)


def _operands(node: ast.AST) -> list[ast.expr]:
    """Those of an operator that no dict has."""
    match node:
        case ast.BinOp(left, operator, right) if not isinstance(operator, ast.BitOr):
            return [left] if isinstance(operator, ast.Mod) else [left, right]
        case ast.UnaryOp(ast.USub(), operand):
            return [operand]
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_], others):
            return [left, *others]
    return []
