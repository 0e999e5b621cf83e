"""The state of one function's translation: the block being filled, and the statements that enclose it."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pinfold.ir.graphs import reverse_postorder
from pinfold.syntax.boundness import drop_needless_checks
from pinfold.syntax.environment import Environment
from pinfold.syntax.flow import FlowBlock, FunctionFlow, Global, Literal, Native, Operand, Step, UnitFlow, Var
from pinfold.syntax.outline import Span
from pinfold.syntax.scopes import Scope, Scopes, Variable
from pinfold.syntax.source import Source
from pinfold.values.frames import Inlined

MAX_STEPS = 1_000_000
TERMINATORS = frozenset({"jump", "branch", "next", "delegate", "return", "fail", "unreachable"})

_COMPOUND = ast.FunctionDef, ast.ClassDef, ast.If, ast.For, ast.While, ast.With, ast.Try, ast.Match, ast.ExceptHandler
_END_OF_LINE = 1 << 30


@dataclass
class Translation:
    """What all the functions of a unit share."""

    source: Source
    environment: Environment
    scopes: Scopes
    unit: UnitFlow
    storage: dict[Variable, Var] = field(default_factory=dict)  # of the locals that live in their frames
    global_slots: dict[Variable, int] = field(default_factory=dict)
    module_dict: Global | None = None  # see `namespaces.py`
    line_table: Global | None = None  # see `handlers.py`
    fixed: dict[Variable, Literal | Native] = field(default_factory=dict)  # a library's constants and imported builtins
    class_tags: dict[ast.ClassDef, int] = field(default_factory=dict)
    undefined: dict[ast.Name, Scope] = field(default_factory=dict)  # the reads that can only raise NameError


class Loop(NamedTuple):
    again: FlowBlock
    done: FlowBlock


class Cleanup(NamedTuple):
    """Code that must run when control leaves a statement by `return`, `break` or `continue`."""

    emit: Callable[[], object]
    handler: FlowBlock | None


class Handling(NamedTuple):
    """A running `except` clause: the exception that it took, and the one that was being handled before."""

    exception: Operand
    outer: Var


class FlowBuilder:
    def __init__(self, translation: Translation, function: FunctionFlow, scope: Scope, node: ast.AST) -> None:
        self.translation = translation
        self.source = translation.source
        self.function = function
        self.scope = scope
        self.node = node
        self.within: Inlined | None = None
        self.vars: dict[Variable, Var] = {}
        self.enclosing: list[Loop | Cleanup] = []
        self.handling: list[Handling] = []
        self.entry = self.block = FlowBlock(None, False)
        self.meter = self.entry  # the block that pays for the steps being emitted
        self.entry.position = self.position()

    def position(self, node: Any = None) -> int:
        """That of the current node, by default. A compound statement is represented by its first line."""
        node = node or self.node
        end = node.end_lineno, node.end_col_offset
        if node.end_lineno != node.lineno and isinstance(node, _COMPOUND):
            end = node.lineno, _END_OF_LINE
        spans = self.translation.unit.spans
        return spans.setdefault(Span(node.lineno, node.col_offset, *end, self.within), len(spans))

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        """Emit steps whose failures are reported at this node."""
        outer, self.node = self.node, node
        yield
        self.node = outer

    @contextmanager
    def inlining(self, name: str, is_frame: bool, mentions: frozenset[str] = frozenset()) -> Iterator[None]:
        """Emit a class body or a comprehension, which the current node enters."""
        outer = self.within
        self.within = Inlined(name, outer, self.position(), is_frame, mentions)
        yield
        self.within = outer

    def label(self, value: Operand, node: ast.expr) -> Operand:
        """Note that a temporary is this node's value, so that a report can show it."""
        if isinstance(value, Var) and not value.name and value.origin is None:
            value.origin = self.position(node)
        return value

    def new_block(self) -> FlowBlock:
        return FlowBlock(self.block.handler, self.block.in_loop)

    @property
    def terminated(self) -> bool:
        return bool(self.block.steps) and self.block.steps[-1].kind in TERMINATORS

    def effect(
        self,
        kind: str,
        args: Sequence[Operand] = (),
        attr: Any = None,
        *targets: FlowBlock,
        dst: Var | None = None,
    ) -> Step:
        if self.terminated:
            self.block = self.new_block()
        step = Step(kind, dst, tuple(args), attr, self.position(), targets)
        self.block.steps.append(step)
        self.meter.cost += kind != "check_bound"
        unit = self.translation.unit
        unit.step_count += 1
        if unit.step_count > MAX_STEPS:
            hint = "split it up, and avoid nesting `finally` deeply"
            self.source.refuse(self.node, "too-large", f"the script needs over {MAX_STEPS:,} operations", hint)
            self.source.check()
        return step

    def compute(self, kind: str, args: Sequence[Operand] = (), attr: Any = None, *targets: FlowBlock) -> Var:
        result = Var()
        result.definition = self.effect(kind, args, attr, *targets, dst=result)
        return result

    def call(self, builtin: str, *args: Operand) -> Var:
        return self.compute("call", (Native(builtin), *args), ())

    def call_in_passing(self, builtin: str, *args: Operand) -> Var:
        """A call whose failure only passes on an earlier error, and so keeps that error's position."""
        result = self.call(builtin, *args)
        self.block.steps[-1].position = None
        return result

    def fail(self) -> None:
        self.effect("fail").position = None

    def assign(self, var: Var, value: Operand) -> Var:
        self.effect("copy", (value,), dst=var)
        return var

    def snapshot(self, value: Operand) -> Operand:
        """The value as it is now, whatever is assigned to its variable later."""
        return self.compute("copy", (value,)) if isinstance(value, Var) and not value.definition else value

    def jump(self, target: FlowBlock) -> None:
        if not self.terminated:
            self.effect("jump", (), None, target)

    def continue_in(self, block: FlowBlock) -> None:
        self.jump(block)
        self.block = block

    def continue_under(self, handler: FlowBlock | None) -> None:
        self.continue_in(FlowBlock(handler, self.block.in_loop))

    def fork(self, condition: Operand) -> FlowBlock:
        """Go on where the condition is true, and return the block where it is false."""
        taken, otherwise = self.new_block(), self.new_block()
        self.effect("branch", (condition,), None, taken, otherwise)
        self.block = taken
        return otherwise

    @contextmanager
    def looping(self) -> Iterator[FlowBlock]:
        """Emit a loop's body. Each pass is charged for all of its steps, other than those of inner loops."""
        head = FlowBlock(self.block.handler, in_loop=True, position=self.position())
        self.continue_in(head)
        outer, self.meter = self.meter, head
        yield head
        self.jump(head)
        self.meter = outer

    @contextmanager
    def inside(self, enclosing: Loop | Cleanup) -> Iterator[None]:
        self.enclosing.append(enclosing)
        yield
        self.enclosing.pop()

    def unwind(self, depth: int) -> None:
        """Emit the cleanups of the enclosing statements from the innermost out to `depth`."""
        enclosing, handling = self.enclosing, list(self.handling)
        for index in reversed(range(depth, len(enclosing))):
            if isinstance(cleanup := enclosing[index], Cleanup):
                self.enclosing = enclosing[:index]
                self.continue_under(cleanup.handler)
                cleanup.emit()
        self.enclosing, self.handling = enclosing, handling

    def finish(self) -> None:
        self.function.blocks = reverse_postorder(self.entry, FlowBlock.successors)
        drop_needless_checks(self.function)
