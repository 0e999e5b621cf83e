"""All of a script's bounded code: finding it, proving it, and leaving wrappers in its place."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from pinfold.bounds import constant_lists, entries, expressions, functions, wrappers
from pinfold.bounds.annotations import Annotations
from pinfold.bounds.body import Body
from pinfold.bounds.definitions import Definitions
from pinfold.bounds.refusals import UNSUPPORTED, WRONG_TYPE, Refusal
from pinfold.bounds.values import Val
from pinfold.errors import BoundsError
from pinfold.ir.builder import Builder, integer
from pinfold.ir.effects import infer_effects
from pinfold.ir.interface import Interface, class_symbol
from pinfold.ir.ops import Const, Function, Heat, Reg, Signature, Static, Value
from pinfold.syntax.source import Source
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.ports import SLOT
from pinfold.values.flat.proofs import PREPARE_SYMBOL, Bounds, HostCall, HostName, Import, Proof
from pinfold.values.flat.targets import Target
from pinfold.values.kinds import NativeKind
from pinfold.values.word import NONE

_MOST_WORK = 500_000  # in expressions compiled, counting each attempt


class BoundedCode(NamedTuple):
    proof: Proof
    functions: list[Function]


def compile_bounded(
    tree: ast.Module, source: Source, runtime: Interface, target: Target, provided: Sequence[HostName]
) -> BoundedCode | None:
    """Notes each function that cannot be proven in `source`. In the tree, each becomes a wrapper."""
    program = Program(tree, runtime, target, provided)
    refusals = program.misplaced_marks()
    for function in program.marked:
        program.calling = [function]
        try:
            program.definitions.statement(ast.copy_location(ast.Name(function.name), function))
            program.proof.routines[function.name] = entries.compile_routine(program, function)
        except Refusal as refusal:
            refusals.append(refusal.through(function.name))
    for each in (*refusals, *constant_lists.possible_changes(program, tree)):
        source.refuse(each.node, each.code, str(each), each.hint)
        source.error_class = BoundsError
    wrappers.replace_functions(tree, program.marked, program.proof.routines, program.definitions)
    return BoundedCode(program.proof, program.finish()) if program.proof.routines else None


class Program:
    """What all the bounded functions of a script share."""

    def __init__(self, tree: ast.Module, runtime: Interface, target: Target, provided: Sequence[HostName]) -> None:
        self.runtime, self.target, self._tree = runtime, target, tree
        self.definitions = Definitions(tree)
        self.annotations = Annotations(self.definitions, target, self._size_of)
        self.marked = [node for node in tree.body if isinstance(node, ast.FunctionDef) and self._is_marked(node)]
        self.proof = Proof()
        self.functions: list[Function] = []
        self.bounds: dict[Signature, Bounds] = {}
        self.versions: dict[tuple[ast.FunctionDef, tuple[Val, ...]], functions.Compiled | Refusal] = {}
        self.calling: list[ast.FunctionDef] = []
        self.checked: set[ast.AST] = set()  # the functions that have been compiled as bounded code
        self.constants: dict[str, tuple[Val, int | None] | None] = {}  # None while it is being computed
        self.initialisers: list[Signature] = []
        self._provided = {each.name: each for each in provided}
        self._positions: dict[tuple[int, int, int, int], int] = {}
        self._texts: dict[bytes, int] = {}
        self._static_size = self._serial = self._work = 0

    def _is_marked(self, node: ast.FunctionDef) -> bool:
        return [self.definitions.imported(mark) for mark in node.decorator_list] == ["pinfold.bounded"]

    def misplaced_marks(self) -> list[Refusal]:
        marks = {function.decorator_list[0] for function in self.marked}
        uses = (
            node for node in ast.walk(self._tree) if isinstance(node, ast.Name | ast.Attribute) and node not in marks
        )
        message, hint = "@bounded must be the only decorator of a top-level function", "move the function, and wrap it"
        return [
            Refusal(node, UNSUPPORTED, message, hint)
            for node in uses
            if self.definitions.imported(node) == "pinfold.bounded"
        ]

    def _is_local(self, body: Body, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        return not isinstance(node, ast.Name) or node.id in body.locals or node.id in body.renamed

    def provided(self, body: Body, node: ast.expr) -> HostName | None:
        is_hosts = isinstance(node, ast.Name) and not self._is_local(body, node) and node.id not in self.definitions
        return self._provided.get(node.id) if is_hosts else None  # type: ignore[attr-defined]

    def builtin(self, body: Body, node: ast.expr) -> str | None:
        """The name of the builtin, or of the module's member, that an expression stands for."""
        return None if self._is_local(body, node) or self.provided(body, node) else self.definitions.imported(node)

    def definition(self, body: Body, node: ast.expr) -> ast.stmt | None:
        return (
            self.definitions.statement(node) if isinstance(node, ast.Name) and not self._is_local(body, node) else None
        )

    def class_named(self, body: Body, node: ast.expr) -> flat.Layout | None:
        """The type that an expression names, if it is one that can be called to make a value."""
        for _ in range(len(self._tree.body)):
            if not isinstance(found := self.definition(body, node), ast.Assign):
                break
            node = found.value
        generic = self.builtin(body, node.value) if isinstance(node, ast.Subscript) else None
        if isinstance(found, ast.ClassDef) or generic in ("pinfold.Fixed", "pinfold.Array"):
            return self.annotations.layout(node)
        return flat.BYTE if self.builtin(body, node) == "pinfold.Byte" else None

    def _size_of(self, node: ast.expr) -> int:
        def emit(body: Body) -> None:
            body.is_initialiser = True
            body.results.append(expressions.unchecked(body, node))

        (val,) = functions.build(self, "size", node, [], emit).results
        if not isinstance(val.ty, flat.Int) or val.constant is None:
            raise Refusal(node, WRONG_TYPE, "a size must be a constant int", "write a literal, or a global that is one")
        return int(val.constant)

    def count_work(self, body: Body) -> None:
        self._work += 1
        if self._work > _MOST_WORK:
            body.refuse("the bounded code is too large to prove", "split it up, and annotate its locals", "too-large")

    def position_of(self, node: ast.AST) -> int:
        span = tuple(getattr(node, name, 1) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset"))
        return self._positions.setdefault(span, len(self._positions))  # type: ignore[arg-type]

    def new_symbol(self, name: str) -> str:
        self._serial += 1
        return f"bounded.{name}.{self._serial}"

    def exception_class(self, name: str) -> Value:
        return Const(NativeKind.POINTER, class_symbol(name))

    def static_data(self, data: bytes) -> Static:
        return Static(self.new_symbol("data"), (data,))

    def static_text(self, data: bytes) -> int:
        if data not in self._texts:
            self._texts[data] = self._static_size
            self._static_size += len(data)
        return self._texts[data]

    def new_cell(self) -> int:
        self.proof.cell_bytes += SLOT
        return self.proof.cell_bytes - SLOT

    def import_number(self, imported: Import) -> int:
        names = [each.name for each in self.proof.imports]
        self.proof.imports += [imported] * (imported.name not in names)
        return [*names, imported.name].index(imported.name)

    def host_call(self, site: HostCall) -> int:
        self.proof.host_calls.append(site)
        return len(self.proof.host_calls) - 1

    def finish(self) -> list[Function]:
        proof, arena = self.proof, Reg(NativeKind.POINTER, "arena")
        signature = Signature(PREPARE_SYMBOL, (arena.kind,), NativeKind.WORD)
        builder = Builder(Function(signature, [arena], heat=Heat.COLD))
        for initialiser in self.initialisers:
            builder.call(initialiser, arena)
        builder.effect("return", (integer(NONE, NativeKind.WORD),))
        proof.constant_bytes = sum(self.bounds[initialiser].arena_bytes for initialiser in self.initialisers)
        proof.statics, proof.spans = b"".join(self._texts), list(self._positions)
        proof.constants = self.constants.keys() - {each.name for each in proof.imports}
        infer_effects(self.functions)
        return [*self.functions, builder.function]
