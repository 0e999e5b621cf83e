"""The state of one attempt at a fixed point: the cells, the specialisations, and the blocks to look at again."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from pinfold.infer.escapes import Escapes
from pinfold.infer.host_writes import allow_host_writes
from pinfold.infer.lattice import Lattice, nested_types, only_atom
from pinfold.infer.results import Specialisation
from pinfold.infer.types import (
    NEVER,
    Closure,
    Container,
    Instances,
    LibraryInstances,
    NumberView,
    Referent,
    ScriptClass,
    Ty,
    TypeCell,
    of_atom,
)
from pinfold.ir.interface import Interface
from pinfold.syntax.flow import ClassFlow, FunctionFlow, Operand, Step, UnitFlow, Var

MOST_SPECIALISATIONS = 4  # of a function, for each class of receiver
DEEPEST_DESCENT = 24


class TooMuchWork(Exception):
    """The analysis has passed its cap. What it has so far is not a fixed point, and must be discarded."""


@dataclass(eq=False)
class Progress:
    """How far a specialisation's analysis has come. Blocks are named by their place in reverse postorder."""

    spec: Specialisation
    entry_types: dict[int, dict[Var, Ty]] = field(default_factory=dict)
    changes: dict[tuple[int, Var], int] = field(default_factory=dict)
    temporaries: dict[Var, TypeCell] = field(default_factory=dict)
    negatives: defaultdict[Operand, TypeCell] = field(default_factory=lambda: defaultdict(TypeCell))  # see `signs.py`
    dirty: list[int] = field(default_factory=list)  # a heap
    is_running: bool = False
    callees: dict[Step, tuple[bool, list[Specialisation]]] = field(default_factory=dict)  # and whether in a loop


class Reader(NamedTuple):
    progress: Progress
    block: int


class World:
    def __init__(
        self,
        unit: UnitFlow,
        runtime: Interface,
        libraries: Sequence[str],
        given_up: set[ClassFlow | FunctionFlow],
        late_attributes: dict[ClassFlow, list[str]],
        budget: int,
        analyse_block: Callable[[World, Progress, int], None],
    ) -> None:
        self.unit = unit
        self.runtime = runtime
        self.libraries = libraries
        self.budget = budget
        self.given_up = given_up  # the classes and the guesses that an earlier attempt could not keep
        self.lost: set[ClassFlow | FunctionFlow] = set()  # the same for this attempt, which is then void
        self.lost_at: dict[ClassFlow, Step] = {}
        self.late_attributes = late_attributes  # the data that earlier attempts saw being added to a class
        self.undeclared: set[tuple[ClassFlow, str]] = set()  # the same for this attempt, which is then void
        self.guessed_once: dict[FunctionFlow, bool] = {}
        self.escapes = Escapes(self)
        self.lattice = Lattice(self.escapes.escape)
        self.join, self.union, self.escape = self.lattice.join, self.lattice.union, self.escapes.escape
        self.progress: dict[Specialisation, Progress] = {}
        self.entries: dict[FunctionFlow, Specialisation] = {}
        self.closures: dict[FunctionFlow, Closure] = {}
        self.classes: dict[ClassFlow, ScriptClass] = {}
        self.globals = [TypeCell() for _ in unit.global_names]
        # A local that lives in its frame has one type in all specialisations, so its closures know its kind.
        self.storage: defaultdict[Var, TypeCell] = defaultdict(TypeCell)
        self._analyse_block = analyse_block
        self._specialisations: dict[Hashable, dict[Hashable, Specialisation]] = {}
        self._referents: dict[TypeCell, Referent] = {}
        self._containers: dict[Hashable, Container] = {}
        self._pending: dict[Progress, None] = {}
        self._descent = 0
        self._sole_sources = cache(_sole_sources)
        # Where the analysis is now, and what the current step has decided.
        self.reader: Reader
        self.step: Step
        self.plan: Any = None
        self.callees: list[Specialisation] = []

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise TooMuchWork

    def runs_once(self) -> bool:
        """Whether the current step does. For a function with a class statement this is a guess, which is checked."""
        flow = self.reader.progress.spec.flow
        if flow.blocks[self.reader.block].in_loop:
            return False
        if flow.number and flow not in self.guessed_once:
            has_class = any(step.kind == "class" for step in flow.steps())
            self.guessed_once[flow] = has_class and not flow.is_generator and flow not in self.given_up
        return not flow.number or self.guessed_once[flow]

    def _check_guesses(self) -> None:
        """A function runs once if all that calls it is one step of the body, directly and outside any loop."""
        guessed = {flow for flow, is_once in self.guessed_once.items() if is_once}
        called: set[FunctionFlow] = set()
        for caller in self.progress.values() if guessed else ():
            for in_loop, callees in caller.callees.values():
                for flow in guessed.intersection(callee.flow for callee in callees):
                    if in_loop or caller.spec.flow.number or flow in called:
                        self.lost.add(flow)
                    called.add(flow)
        versions = Counter(spec.flow for spec in self.progress)
        self.lost.update(flow for flow in guessed if flow in self.entries or versions[flow] > 1)

    def copied(self, operand: Operand) -> Operand:
        """What a local is assigned, if only one step does that. Any other operand stays as it is."""
        sources = self._sole_sources(self.reader.progress.spec.flow)
        return sources.get(operand, operand) if isinstance(operand, Var) else operand

    @cached_property
    def has_diamonds(self) -> bool:
        """Whether any class statement has several bases."""
        steps = (step for flow in self.unit.functions for step in flow.steps())
        return any(step.kind == "class" and step.attr.base_count > 1 for step in steps)

    def read(self, cell: TypeCell) -> Ty:
        cell.readers[self.reader] = None
        return cell.ty

    def widen(self, cell: TypeCell, ty: Ty, patiently: bool = False) -> None:
        """`patiently` is for a cell that only follows others, and so needs no widening of its own."""
        before = cell.ty
        joined = self.join(before, ty, 0 if patiently else cell.changes)
        if cell.ty is not before:  # The join made something escape that leads back to this cell.
            joined = self.join(cell.ty, joined)
        if joined == cell.ty:
            return
        cell.changes += bool(before)
        if _outline(joined) != _outline(cell.ty):
            cell.widened_by = self.reader.progress.spec, self.step
        cell.ty = joined
        self.tell_readers(cell)
        if cell.leaks:
            self.escape(joined)

    def tell_readers(self, cell: TypeCell) -> None:
        for reader in cell.readers:
            self.revisit(*reader)

    def revisit(self, progress: Progress, block: int) -> None:
        if block not in progress.dirty:
            heapq.heappush(progress.dirty, block)
        self._pending[progress] = None

    def container(self, name: str, *contents: Ty, label: Hashable = None) -> Ty:
        """The containers that the current step makes. `label` tells apart several of one class."""
        key = self.reader.progress, self.step, name, label
        made = self._containers.get(key) or self._containers.setdefault(key, Container(name))
        for cell, ty in zip((made.items, made.values), contents, strict=False):
            self.widen(cell, ty)
        return of_atom(made)

    def reference_to(self, cell: TypeCell, storage: Var | None = None) -> Ty:
        if cell not in self._referents:
            self._referents[cell] = Referent("pinfold.Ref", cell, storage=storage)
        return of_atom(self._referents[cell])

    def library_instances(self, subclass: str, base: str) -> LibraryInstances:
        key = self.reader.progress, self.step, subclass
        made = self._containers.setdefault(key, LibraryInstances(base, subclass=subclass))
        assert isinstance(made, LibraryInstances)
        return made

    def accumulator(self) -> TypeCell:
        """A cell for a value that the current step feeds back to itself."""
        return self._containers.setdefault((self.reader.progress, self.step), Container("cell")).items

    def _new_specialisation(self, flow: FunctionFlow, is_entry: bool) -> Specialisation:
        spec = Specialisation(flow, len(self.progress), is_entry, [TypeCell() for _ in flow.params], facts={})
        self.progress[spec] = Progress(spec)
        self.revisit(self.progress[spec], 0)
        return spec

    def entry(self, flow: FunctionFlow) -> Specialisation:
        if flow not in self.entries:
            self.entries[flow] = self._new_specialisation(flow, is_entry=True)
        return self.entries[flow]

    def specialise(self, flow: FunctionFlow, params: Sequence[Ty]) -> Specialisation:
        """The version of a function for arguments of this shape. Past the cap, one version takes the rest."""
        receiver = only_atom(params[0]) if params else None
        # The versions for views are only guesses, so they must not use up the others' allowance.
        views = frozenset(atom for ty in params for atom in ty.atoms if isinstance(atom, NumberView))
        known = self._specialisations.setdefault((flow, isinstance(receiver, Instances) and receiver, views), {})
        shape: Hashable = tuple(map(_shape, params))
        if shape not in known and len(known) >= MOST_SPECIALISATIONS:
            shape = None
        if shape not in known:
            known[shape] = self._new_specialisation(flow, is_entry=False)
        return known[shape]

    def descend(self, spec: Specialisation) -> None:
        """Analyse a callee now, so that its caller need not stop and start again."""
        progress = self.progress[spec]
        if progress.dirty and not progress.is_running and self._descent < DEEPEST_DESCENT:
            saved = self.reader, self.step, self.plan, self.callees
            self._descent += 1
            self._run(progress)
            self._descent -= 1
            self.reader, self.step, self.plan, self.callees = saved

    def _run(self, progress: Progress) -> None:
        progress.is_running = True
        while progress.dirty:
            self._analyse_block(self, progress, heapq.heappop(progress.dirty))
        progress.is_running = False

    def solve(self) -> None:
        for exported in self.unit.exported.values():
            self.escapes.leak(self.globals[exported.slot])
        self.entry(self.unit.functions[0]).result.leaks = True
        while self._pending:
            self._run(self._pending.popitem()[0])
            if not self._pending:
                allow_host_writes(self)
        self._check_guesses()


def _sole_sources(flow: FunctionFlow) -> dict[Var, Operand]:
    counts = Counter([*flow.params, *(step.dst for step in flow.steps())])
    copies = ((step.dst, step.args[0]) for step in flow.steps() if step.kind == "copy" and step.dst)
    return {var: source for var, source in copies if counts[var] == 1 and not (var.definition or var.is_cell)}


def _outline(ty: Ty, depth: int = 0) -> Hashable:
    """A type's classes, and those of a tuple's parts."""
    inner = frozenset(_outline(part, 1) for atom in ty.atoms if not depth for part in nested_types(atom))
    return frozenset(ty.class_names()), ty.is_any, inner


def _shape(ty: Ty) -> Hashable:
    """What is worth a version of its own: not the range of an int, nor where a container was made."""
    atom = only_atom(ty)
    if isinstance(atom, Closure | ScriptClass):
        return atom
    return NEVER if not ty else frozenset(ty.class_names()) if not ty.is_any else None
