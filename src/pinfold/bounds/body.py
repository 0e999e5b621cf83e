"""The state of one function's compilation: the block being filled, and what is known of each local there.

A local has one type for its storage. If an assignment needs a wider one, that is noted in the function's `Memory`, and
the function is compiled again.
"""

import ast
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from pinfold.bounds import types, values
from pinfold.bounds.refusals import TOO_WIDE, WRONG_TYPE, Refusal
from pinfold.bounds.values import Sharing, Val
from pinfold.bounds.verifier import Loop
from pinfold.ir.builder import INT, Builder, integer
from pinfold.ir.ops import Block, Const, Function, Reg, SavedParts, Value
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
lazy from pinfold.bounds.program import Program
lazy from pinfold.bounds.streams import StreamBuilder

# For each local that surely has a value, and for some of their fields, as in "order.coupon".
type Facts = dict[str, Val]
type Size = tuple[float, float]  # the most items or characters, and the most bytes of a string


class Again(Exception):
    """A local's storage has changed, so the code so far is void."""


@dataclass
class Memory:
    """What one attempt at a function tells the next."""

    storage: dict[str, Layout] = field(default_factory=dict)  # of each local, and of "return" and "yield"
    widenings: Counter[ast.AST] = field(default_factory=Counter)
    shared_in_loops: dict[tuple[ast.AST, str], Sharing] = field(default_factory=dict)
    cells: dict[str, int] = field(default_factory=dict)  # of the locals that have references
    ceilings: dict[tuple[ast.AST, str], Size] = field(default_factory=dict)  # by loop and local
    raisings: Counter[tuple[ast.AST, str]] = field(default_factory=Counter)  # of each of those
    is_settled: bool = True


class Path(NamedTuple):
    """An open end of the control flow."""

    block: Block
    facts: Facts


@dataclass
class Exits:
    """The ways out of a loop's pass."""

    passes: float
    continues: list[Path] = field(default_factory=list)
    breaks: list[Path] = field(default_factory=list)


@dataclass
class Allowance:
    """See `growth.py`."""

    ceiling: Size
    reached: Size
    depth: int  # how many loops are outside the one that it is for


class Body:
    def __init__(self, program: Program, function: Function, node: ast.AST, memory: Memory) -> None:
        self.program, self.target, self.memory = program, program.target, memory
        self.builder = Builder(function)
        self.arena = function.params[0]
        self.held_arena, self.epoch = self.builder.variable(self.arena.kind), self.builder.variable(INT)
        self.int = flat.Int(self.target.word_bytes)
        self.largest = integer(self.target.largest_int)
        self.node = node
        self.locals: set[str] = set()
        self.mutated: set[str] = set()  # the locals whose lists are changed in place, anywhere
        self.referenced: set[str] = set()
        self.renamed: dict[str, str] = {}  # the variables of the comprehensions that are open
        self.declared: dict[str, Layout] = {}
        self.registers: dict[str, Reg] = {}
        self.facts: Facts = {}
        self.is_reachable = True
        self.exits: list[Exits] = []
        self.allowances: dict[str, Allowance] = {}
        self.sharings: list[tuple[str, Sharing]] = []  # every time that a local has become shared
        self.in_use: tuple[Val, ...] = ()  # the views of locals that unfinished operations hold
        self.loops: dict[Block, Loop] = {}
        self.parts: dict[ast.AST, SavedParts] = {}  # see `parts.py`
        self.results: list[Val] = []
        self.stream: StreamBuilder | None = None
        self.is_entry = self.is_initialiser = False
        self.reads_imports = False
        self.meter = self.builder.block
        self.locate(node)

    def locate(self, node: ast.AST) -> None:
        """What follows belongs to this node, for errors at run time and for refusals."""
        self.node = node
        self.builder.position = self.program.position_of(node)
        self.builder.parts = self.parts.get(node)

    def refuse(self, message: str, hint: str, code: str = WRONG_TYPE) -> NoReturn:
        raise Refusal(self.node, code, message, hint)

    def spend(self, fuel: int) -> None:
        self.meter.cost += fuel

    def call(self, symbol: str, *args: Value) -> Value:
        return self.builder.call(self.program.runtime.functions[symbol], *args)

    def compute(self, code: str, *args: Value) -> Value:
        return self.builder.primitive(code, *args)

    def string(self, text: str) -> Const:
        return Const(self.arena.kind, self.program.runtime.string(text))

    def arena_field(self, name: str) -> Reg:
        offset, kind, access = self.program.runtime.layouts["Arena"].fields[name]
        return self.builder.load(kind, self.arena, offset, access)

    @property
    def float(self) -> flat.Float:
        if not self.target.float_bits:
            self.refuse("the target has no floats", "use ints or Fixed[N], or a target with float_bits", TOO_WIDE)
        return flat.Float(self.target.float_bytes)

    def fail(self, exception: str, message: str) -> None:
        """Raise one of the builtin exceptions."""
        self.call("exceptions.raise_message", self.program.exception_class(exception), self.string(message))

    def require(self, condition: Value, exception: str, message: str) -> None:
        failed = self.builder.fork(condition, likely=True)
        onward, self.builder.block = self.builder.block, failed
        self.fail(exception, message)
        self.builder.block = onward

    def leave(self) -> list[Path]:
        """Set the present path aside, if there is one."""
        paths = [Path(self.builder.block, self.facts)] * self.is_reachable
        self.is_reachable = False
        return paths

    def enter(self, path: Path) -> None:
        self.builder.block = self.meter = path.block
        self.facts, self.is_reachable = dict(path.facts), True

    def go_on_in(self, block: Block) -> None:
        self.builder.jump(block)
        self.enter(Path(block, self.facts))

    def split(self, condition: Value) -> tuple[list[Path], list[Path]]:
        """The paths where the condition holds, and where it does not."""
        if isinstance(condition, Const):
            return (self.leave(), []) if condition.value else ([], self.leave())
        yes, no = self.builder.new_block(), self.builder.new_block()
        self.builder.branch(condition, yes, no)
        self.is_reachable = False
        return [Path(yes, self.facts)], [Path(no, self.facts)]

    def merge(self, paths: Iterable[Path], like: Block | None = None) -> bool:
        """Go on where these meet, in a block that is as `like` is. False if there are none."""
        ends = list(paths)
        self.is_reachable = bool(ends)
        if len(ends) == 1 and not like:
            self.enter(ends[0])
        elif ends:
            like, facts = like or ends[0].block, ends[0].facts
            block = self.builder.function.new_block(like.handler, like.in_loop)
            for path in ends:
                Builder(self.builder.function, path.block).jump(block)
                facts = {key: self._either(facts[key], known) for key, known in path.facts.items() if key in facts}
            self.enter(Path(block, facts))
        return self.is_reachable

    def _either(self, left: Val, right: Val) -> Val:
        if left is right:
            return left
        return values.either(left, right, types.join(left.ty, right.ty, self.target) or left.ty)
