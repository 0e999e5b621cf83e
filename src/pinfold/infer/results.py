"""What inference hands to lowering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from pinfold.infer.binding import Binding
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import ANY, Closure, FixedTuple, ScriptClass, Ty, TypeCell
from pinfold.ir.ops import Heat
from pinfold.syntax.flow import ClassFlow, FunctionFlow, Step, UnitFlow, Var


class Fact(NamedTuple):
    """What holds whenever a step runs."""

    args: tuple[Ty, ...]
    result: Ty
    plan: Any = None  # how the step is to be carried out, where lowering must agree with inference


@dataclass(eq=False)
class Specialisation:
    """A function, for some types of arguments."""

    flow: FunctionFlow
    number: int
    is_entry: bool  # the version that the runtime calls, with its arguments boxed
    params: list[TypeCell]
    result: TypeCell = field(default_factory=TypeCell)
    yielded: TypeCell = field(default_factory=TypeCell)
    sent: TypeCell = field(default_factory=TypeCell)
    facts: dict[Step, Fact] | None = None  # None if nothing is known; a step with no fact never runs
    variables: dict[Var, Ty] = field(default_factory=dict)  # all that each is ever assigned
    heat: Heat = Heat.REPEATED
    view_versions: list[ViewVersion] = field(default_factory=list)

    @cached_property
    def result_parts(self) -> tuple[Ty, ...]:
        """For one that always returns a new tuple of one length: the parts, which its callers get in place of it."""
        atom = only_atom(self.result.ty)
        if self.is_entry or self.flow.is_generator or not isinstance(atom, FixedTuple) or not self.heat.repeats:
            return ()
        returned = (step.args[0] for step in self.facts or () if step.kind == "return")
        is_new = all(isinstance(arg, Var) and arg.definition and arg.definition.kind == "tuple" for arg in returned)
        return atom.parts if is_new else ()


class ViewVersion(NamedTuple):
    """What an entry calls when the `tested` arguments are all plain views of one kind of item."""

    spec: Specialisation
    tested: list[int]
    item_kind: int


class DirectCall(NamedTuple):
    spec: Specialisation
    binding: Binding


class Construction(NamedTuple):
    cls: ScriptClass
    initialiser: DirectCall | None


class Receiver(Enum):
    """What a method gets before the call's own arguments."""

    NONE = auto()
    OWNER = auto()
    CLASS = auto()


class MethodCase(NamedTuple):
    cls: ScriptClass
    call: DirectCall
    receiver: Receiver


class SpecialCall(NamedTuple):
    """An operator or a subscript that is just a call of its first operand's method."""

    cases: list[MethodCase]


class AttributeCase(NamedTuple):
    """How the instances of one class have an attribute: in a field, from a property, or from the class."""

    cls: ScriptClass
    slot: int | None = None
    call: DirectCall | None = None
    has_fallback: bool = False  # the class has the attribute, for when the instance does not


@dataclass
class Analysis:
    unit: UnitFlow
    entries: dict[FunctionFlow, Specialisation]  # the runtime never calls a function that has none
    safe_loads: set[Step] = field(default_factory=set)  # reads of globals that have surely been assigned
    storage: Mapping[Var, TypeCell] = field(default_factory=dict)  # of the locals that live in their frames
    closures: dict[FunctionFlow, Closure] = field(default_factory=dict)
    globals: list[TypeCell] = field(default_factory=list)
    classes: Sequence[ScriptClass] = ()
    lost_at: dict[ClassFlow, Step] = field(default_factory=dict)  # where each class that is left dynamic escaped


def without_inference(unit: UnitFlow) -> Analysis:
    """Every function in its dynamic form."""
    entries = {}
    for flow in unit.functions:
        entries[flow] = Specialisation(flow, 0, True, [TypeCell(ANY) for _ in flow.params], TypeCell(ANY))
        entries[flow].heat = Heat.REPEATED if unit.is_script else Heat.HOT  # The library is compiled only once.
    body = unit.functions[0]
    entries[body].heat = Heat.LOOPS if any(block.in_loop for block in body.blocks) else Heat.COLD
    return Analysis(unit, entries)
