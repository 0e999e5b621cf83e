"""The flow graph: a function as blocks of operations on values of any type.

| kind | arguments | `attr` |
|---|---|---|
| copy | value | |
| check_bound, unbind | | the local |
| peek, glimpse | | the local, for which they give UNIT if it is unbound. Only the host sees a `glimpse` |
| load_global, store_global, delete_global | (value) | `Global` |
| new_cell | (value) | |
| load_cell, store_cell, delete_cell | cell, (value) | the variable's name, and whether it was captured |
| refer_to_local, refer_to_global | (value) | the local that lives in its frame; `Global` |
| capture | | the cell's index in the closure |
| import | | the library's `Exports` |
| function | defaults, cells | `FunctionFlow` |
| class | bases, attributes | `ClassFlow` |
| binary | left, right | the special method's stem, such as "add", and whether it is in place |
| unary, compare, test | operands | the stem; `test` is a comparison's truth |
| not, is, contains | operands; the container comes first | |
| get_attribute, set_attribute, load_method | owner, (value) | the name |
| call | callee, arguments | the names of the last arguments |
| call_method | what `load_method` gave, owner, arguments | the same |
| get_item, set_item | container, key, (value) | |
| tuple, list, dict, concatenate | items; keys and values in turn; strings | |
| template | | see `values/templates.py` |
| iterate | iterable | a new list that will get one item for each, if there is one |
| unpack, item | iterable; its tuple | the count; the index |
| yield, check_resumption | value; what the `yield` gave | |
| delegate | iterator, sent value | a terminator like `next` |
| next | iterator | a terminator: to the first target with an item, to the second at the end |
| jump, branch, return, fail, unreachable | (value) | terminators |

Whatever else the language needs is a call to one of the runtime's `_native` builtins.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pinfold.ir.interface import Shape
from pinfold.syntax.outline import Exported, Exports, Span, Surface
from pinfold.values.frames import Inlined


@dataclass(slots=True, eq=False)
class Var:
    """A local, or a temporary. One with a `definition` is assigned by that step alone."""

    name: str = ""
    definition: Step | None = None
    is_cell: bool = False
    storage: Var | None = None  # for a cell that is a reference: the local that lives in its frame
    inlined_from: Inlined | None = None
    origin: int | None = None  # for a temporary: the position of the expression whose value it is
    maybe_unbound: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Literal:
    value: Any


class Native(NamedTuple):
    """One of the runtime's builtin functions or classes."""

    name: str


Operand = Var | Literal | Native


class Global(NamedTuple):
    unit: int
    slot: int
    name: str


@dataclass(slots=True, eq=False)
class Step:
    kind: str
    dst: Var | None
    args: tuple[Operand, ...]
    attr: Any
    position: int | None
    targets: tuple[FlowBlock, ...] = ()
    blames: Step | None = None  # the step whose arguments explain this one's failure, if they are not its own


@dataclass(slots=True, eq=False)
class FlowBlock:
    handler: FlowBlock | None
    in_loop: bool
    steps: list[Step] = field(default_factory=list)
    cost: int = 0
    position: int | None = None

    def successors(self) -> tuple[FlowBlock, ...]:
        return (*self.steps[-1].targets, self.handler) if self.handler else self.steps[-1].targets


@dataclass(slots=True, eq=False)
class FunctionFlow:
    number: int
    name: str
    qualified_name: str
    shape: Shape
    params: list[Var] = field(default_factory=list)  # in the bound order
    locals: list[Var] = field(default_factory=list)
    blocks: list[FlowBlock] = field(default_factory=list)  # in reverse postorder, once it is finished
    defaults: tuple[int, ...] = ()  # the named parameters that have one
    borrowed: list[Var] = field(default_factory=list)  # the outer functions' locals that it reaches in their frames
    capture_count: int = 0
    is_generator: bool = False
    doc: str | None = None
    table_slot: int | None = None  # for a function that is made once and captures nothing, its place in the globals

    def steps(self) -> Iterator[Step]:
        for block in self.blocks:
            yield from block.steps


@dataclass(slots=True, eq=False)
class ClassFlow:
    tag: int
    name: str
    qualified_name: str
    base_count: int
    attribute_names: tuple[str, ...]
    fields: tuple[str, ...]  # the attributes that its methods assign on `self`


@dataclass(slots=True, eq=False)
class UnitFlow:
    """A script or a library module. Its first function is its body."""

    module: str
    number: int
    functions: list[FunctionFlow] = field(default_factory=list)
    global_names: list[str] = field(default_factory=list)
    spans: dict[Span, int] = field(default_factory=dict)  # each with its position
    imports: dict[str, Exports] = field(default_factory=dict)
    exported: dict[str, Exported] = field(default_factory=dict)
    surface: Surface = field(default_factory=Surface)
    class_count: int = 0
    step_count: int = 0
    has_breakpoints: bool = False
    meets_host: bool = False  # The host may pass values in.

    @property
    def is_script(self) -> bool:
        return self.number == 0
