"""The types that a script's annotations stand for. They are read from the text, and never evaluated."""

import ast
from collections.abc import Callable

from pinfold.bounds import types
from pinfold.bounds.classes import Classes
from pinfold.bounds.definitions import Definitions
from pinfold.bounds.refusals import RECURSION, TOO_WIDE, UNBOUNDED_SIZE, WRONG_TYPE, Refusal
from pinfold.syntax.type_names import unquoted
from pinfold.values.flat import declaring
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
from pinfold.values.flat.targets import Target

_SEQUENCES = "list", "Sequence", "Iterable"
_WITHOUT_LAYOUT = (
    "Any Callable Mapping dict set frozenset bytes bytearray complex range Generator Iterator"
    " decimal.Decimal datetime.date datetime.datetime datetime.time datetime.timedelta"
).split()
_DEEPEST = 64
_LARGEST = 1 << 30


def parsed(node: ast.expr) -> ast.expr:
    """The expression in a string annotation, placed where that is."""
    inner = unquoted(node)
    for part in ast.walk(inner) if inner is not node else ():
        ast.copy_location(part, node)
    return inner


class Annotations:
    """`size_of` gives the value of a constant expression."""

    def __init__(self, definitions: Definitions, target: Target, size_of: Callable[[ast.expr], int]) -> None:
        self._definitions, self._target, self._size_of = definitions, target, size_of
        self.classes = Classes(definitions, target, self.layout)
        self._known: dict[ast.expr, Layout] = {}
        self._depth = 0

    def optional(self, node: ast.expr | None) -> Layout | None:
        """None for an annotation that is missing, or that says nothing of the type."""
        return None if node is None or self._definitions.imported(node) == "Final" else self.layout(node)

    def closed(self, node: ast.expr, role: str) -> Layout:
        """For what comes from outside, so that every bound must be written."""
        ty = self.layout(node)
        if part := types.open_part(ty):
            hint = f"write Annotated[{part}, MaxLen(100)], with the most that you need"
            raise Refusal(node, UNBOUNDED_SIZE, f"{role} has a {part} with no MaxLen", hint)
        if types.Reference in ty.kinds:
            raise Refusal(
                node, WRONG_TYPE, f"{role} cannot be a reference", "take the value, or leave @bounded off a helper"
            )
        return ty

    def layout(self, node: ast.expr) -> Layout:
        if node not in self._known:
            self._depth += 1
            try:
                if self._depth > _DEEPEST:
                    message = "the type contains itself, or is nested too deeply"
                    raise Refusal(node, RECURSION, message, "keep the parts in an Array, and link them by index")
                self._known[node] = self._checked(node)
            finally:
                self._depth -= 1
        return self._known[node]

    def _checked(self, node: ast.expr) -> Layout:
        try:
            ty = self._read(parsed(node))
        except ValueError as error:
            raise Refusal(node, TOO_WIDE, str(error), "use a smaller type, or a wider target") from None
        if ty.size > _LARGEST:
            raise Refusal(node, UNBOUNDED_SIZE, "a value of this type would take over 1 GiB", "make it smaller")
        return ty

    def parts(self, node: ast.expr) -> tuple[str | None, list[ast.expr]]:
        """The name of a generic such as `Generator[A, B, C]`, and its arguments."""
        if not isinstance(node, ast.Subscript):
            return self._definitions.imported(node), []
        arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return self._definitions.imported(node.value), arguments

    def _read(self, node: ast.expr) -> Layout:
        match node:
            case ast.Constant(None):
                return flat.NONE
            case ast.Tuple([]):
                return flat.Record(())
            case ast.BinOp(left, ast.BitOr(), right):
                return self._union(node, [left, right])
            case ast.Name() if node.id in self._definitions:
                return self._defined(node)
        name, arguments = self.parts(node)
        if name is None or name in _WITHOUT_LAYOUT:
            hint = "use numbers, strings, tuples, structs, enums, Array[T, N] or Annotated[list[T], MaxLen(N)]"
            raise Refusal(node, WRONG_TYPE, f"bounded code has no type {ast.unparse(node)}", hint)
        return self._generic(node, name, arguments)

    def _defined(self, node: ast.Name) -> Layout:
        match self._definitions.statement(node):
            case ast.ClassDef() as definition:
                return self.classes.layout(definition)
            case ast.Assign(_, ast.Call(maker, [_, base])) if self._definitions.imported(maker) == "NewType":
                return self.layout(base)
            case ast.Assign(_, value) | ast.AnnAssign(_, _, ast.expr() as value) | ast.TypeAlias(_, _, value):
                return self.layout(value)
        raise Refusal(node, WRONG_TYPE, f"'{node.id}' is not a type", "name a type")

    def _union(self, node: ast.expr, members: list[ast.expr]) -> Layout:
        union = flat.Union.of(list(map(self.layout, members)), self._target)
        variants = types.variants_of(union)
        for place, variant in enumerate(variants):
            if any(types.is_same_class(variant, other) for other in variants[:place]):
                message = f"the members of {ast.unparse(node)} cannot be told apart"
                raise Refusal(node, WRONG_TYPE, message, "make each of them a struct of its own")
        return union

    def size(self, node: ast.expr) -> int:
        name, arguments = self.parts(node)
        size = self._size_of(arguments[0] if name == "Literal" and arguments else node)
        if size < 0:
            raise Refusal(node, WRONG_TYPE, "a size cannot be negative", "write a size of zero or more")
        return size

    def _generic(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> Layout:
        target = self._target
        match name, arguments:
            case "bool" | "int" | "str" | "pinfold.Byte", []:
                return {"bool": flat.BOOL, "int": flat.Int(target.word_bytes), "str": flat.Text()}.get(name, flat.BYTE)
            case "float", []:
                return declaring.float_layout(target)
            case "pinfold.Fixed", [bits]:
                return declaring.fixed_layout(self.size(bits), target)
            case "pinfold.Array", [item, length]:
                return flat.Array(self.layout(item), self.size(length))
            case "pinfold.Ref", [referent]:
                return types.Reference(self.layout(referent))
            case "Annotated", [inner, *marks]:
                return self._annotated(inner, marks)
            case "Final", [inner]:
                return self.layout(inner)
            case "Optional", [inner]:
                return self._union(node, [inner, ast.copy_location(ast.Constant(None), node)])
            case "Union", [_, *_]:
                return self._union(node, arguments)
            case "tuple", [item, ast.Constant(dots)] if dots is Ellipsis:
                return types.OpenSeries(self.layout(item))
            case "tuple", _ if isinstance(node, ast.Subscript):
                return flat.Record(tuple(map(self.layout, arguments)))
            case _, [] | [_] if name in (*_SEQUENCES, "tuple"):
                return types.OpenSeries(self.layout(arguments[0]) if arguments else None)
            case _, [] if not name.startswith("pinfold."):
                return flat.Opaque(target.word_bytes, name.rpartition(".")[2])
        hint = "write it as in Array[float, 8], Fixed[8] or tuple[int, float]"
        raise Refusal(node, WRONG_TYPE, f"bounded code has no type {ast.unparse(node)}", hint)

    def _annotated(self, inner: ast.expr, marks: list[ast.expr]) -> Layout:
        ty = self.layout(inner)
        for mark in marks:
            if isinstance(mark, ast.Call) and self._definitions.imported(mark.func) == "pinfold.MaxLen":
                given = [*mark.args, *(keyword.value for keyword in mark.keywords)]
                if isinstance(ty, flat.Text) and given:
                    return flat.Text.up_to(self.size(given[0]))
                if isinstance(ty, types.OpenSeries) and ty.item and given:
                    return declaring.list_layout(ty.item, self.size(given[0]), self._target)
                hint = "write Annotated[list[T], MaxLen(n)] or Annotated[str, MaxLen(n)]"
                raise Refusal(mark, WRONG_TYPE, f"MaxLen cannot limit {ast.unparse(inner)}", hint)
        return ty
