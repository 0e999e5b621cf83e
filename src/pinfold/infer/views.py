"""Versions of an exported function for the host's arrays.

Nothing is known about what the host passes. So where a function computes with the items of some parameters in a
loop, its entry tests them once, and calls a version for views of float64 or of int64 if they all are such.
"""

from collections import defaultdict
from collections.abc import Iterator

from pinfold.infer import calls
from pinfold.infer.results import Specialisation, ViewVersion
from pinfold.infer.types import FLOAT, MACHINE_INT, NumberView, of_atom
from pinfold.infer.world import World
from pinfold.syntax.flow import FunctionFlow, Literal, Native, Step, UnitFlow, Var
from pinfold.values.kinds import ItemKind

VIEWS = NumberView("view", ItemKind.FLOAT, FLOAT), NumberView("view", ItemKind.SIGNED, MACHINE_INT)

_DEEPEST_CALL = 3
_ADAPTERS = tuple(map(Native, ("reversed", "_native.get_slice")))
_PAIRERS = tuple(map(Native, ("zip", "enumerate")))
_NUMERIC_BUILTINS = ("builtins.abs", "builtins.min", "builtins.max", "builtins.round", "math.")


def add_versions(world: World, entry: Specialisation) -> None:
    """Call this while analysing the entry's first block."""
    flow = entry.flow
    if flow.qualified_name not in world.unit.exported or flow.is_generator or flow.capture_count:
        return
    params = [world.read(cell) for cell in entry.params]
    tested = [index for index in _Uses(world.unit, flow).looped_parameters() if params[index].is_any]
    entry.view_versions = []
    for view in VIEWS if tested and all(params) else ():
        types = [of_atom(view) if index in tested else ty for index, ty in enumerate(params)]
        spec = world.specialise(flow, types)
        for cell, ty in zip(spec.params, types, strict=True):
            world.widen(cell, ty)
        world.widen(entry.result, calls.result_of(world, spec))
        entry.view_versions.append(ViewVersion(spec, tested, view.item_kind))


class _Uses:
    """Guesses which parameters are arrays of numbers. A wrong guess costs only time."""

    def __init__(self, unit: UnitFlow, flow: FunctionFlow, depth: int = 0) -> None:
        self._unit, self._flow, self._depth = unit, flow, depth
        self._uses: defaultdict[Var, list[Step]] = defaultdict(list)
        self._looping = {step for block in flow.blocks if block.in_loop for step in block.steps}
        for step in (step for block in flow.blocks for step in block.steps):
            for arg in step.args:
                if isinstance(arg, Var):
                    self._uses[arg].append(step)

    def looped_parameters(self) -> list[int]:
        named = self._flow.params[: len(self._flow.shape.names)]
        return [index for index, param in enumerate(named) if self._is_array(param)]

    def _is_array(self, var: Var) -> bool:
        steps = self._uses[var]
        return not any(_rules_out(step, var) for step in steps) and any(self._loops(step, var) for step in steps)

    def _loops(self, step: Step, source: Var, is_paired: bool = False) -> bool:
        """Whether this use of an array leads to computing with its items in a loop."""
        if step.kind in ("get_item", "set_item") and step.args[0] is source and step in self._looping:
            return step.kind == "set_item" or self._is_number(step.dst, False, set())
        if step.kind == "next":
            return self._is_number(step.dst, is_paired, set())
        if step.dst and (step.kind == "iterate" or (step.kind == "call" and step.args[0] in _ADAPTERS + _PAIRERS)):
            is_paired |= step.args[0] in _PAIRERS
            return bool(step.dst.definition) and any(
                self._loops(use, step.dst, is_paired) for use in self._uses[step.dst]
            )
        return step.kind == "call" and any(
            _Uses(self._unit, callee, self._depth + 1)._is_array(param)
            for callee in self._callees(step)
            for param, arg in zip(callee.params, step.args[1:], strict=False)
            if arg is source
        )

    def _callees(self, call: Step) -> Iterator[FunctionFlow]:
        load = call.args[0].definition if isinstance(call.args[0], Var) else None
        if load and load.kind == "load_global" and self._depth < _DEEPEST_CALL:
            yield from (f for f in self._unit.functions if f.qualified_name == load.attr.name and f is not self._flow)

    def _is_number(self, var: Var | None, is_paired: bool, seen: set[Var]) -> bool:
        if var is None or var in seen:
            return False
        seen.add(var)
        passing = ("copy", "unpack", "item") if is_paired else ("copy",)
        return any(
            self._is_number(step.dst, is_paired, seen) if step.kind in passing else _computes(step)
            for step in self._uses[var]
        )


def _has_text(step: Step) -> bool:
    return any(isinstance(arg, Literal) and isinstance(arg.value, str) for arg in step.args)


def _computes(step: Step) -> bool:
    if step.kind == "call":
        return isinstance(step.args[0], Native) and step.args[0].name.startswith(_NUMERIC_BUILTINS)
    is_ordering = step.kind in ("compare", "test") and step.attr not in ("eq", "ne")
    return (step.kind in ("binary", "unary") or is_ordering) and not _has_text(step)


def _rules_out(step: Step, var: Var) -> bool:
    """Whether the step shows that the variable is something other than a 1-D view."""
    if step.kind in ("get_attribute", "load_method"):
        return step.attr not in ("shape", "ndim", "tolist")
    if step.kind in ("get_item", "set_item") and step.args[0] is var:
        key = step.args[1]
        return _has_text(step) or (
            isinstance(key, Var) and key.definition is not None and key.definition.kind == "tuple"
        )
    return False
