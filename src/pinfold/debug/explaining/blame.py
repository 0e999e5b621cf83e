"""Follows a vague type back to the step that made it so."""

from collections.abc import Iterator
from typing import NamedTuple

from pinfold.debug.explaining.type_text import is_vague, type_text
from pinfold.infer import types
from pinfold.infer.lattice import nested_types
from pinfold.infer.results import Analysis, DirectCall, Fact, SpecialCall, Specialisation
from pinfold.infer.types import Ty, TypeCell
from pinfold.syntax.flow import Operand, Step, Var

_LONGEST_TRAIL = 200

# The steps whose last argument is what they store.
_STORES = ("copy", "store_global", "store_cell", "new_cell", "set_item", "set_attribute", "return", "yield")


class Culprit(NamedTuple):
    position: int | None
    reason: str


def _holds_vague(ty: Ty) -> bool:
    return is_vague(ty) or any(_holds_vague(inner) for atom in ty.atoms for inner in nested_types(atom))


class Trail:
    """One search. Each method gives None where the trail only leads back to where it has been."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._seen: set[object] = set()

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._seen and len(self._seen) < _LONGEST_TRAIL
        self._seen.add(key)
        return is_new

    def of_operand(self, spec: Specialisation, operand: Operand) -> Culprit | None:
        if not (isinstance(operand, Var) and self._is_new((spec, operand))):
            return None
        return self._of_step(spec, operand.definition) if operand.definition else self._of_variable(spec, operand)

    def of_arguments(self, spec: Specialisation, step: Step, start: int = 0) -> Culprit | None:
        pairs = list(zip(step.args, _facts(spec)[step].args, strict=True))[start:]
        return next(filter(None, (self.of_operand(spec, arg) for arg, ty in pairs if _holds_vague(ty))), None)

    def _of_variable(self, spec: Specialisation, var: Var) -> Culprit | None:
        facts, flow = _facts(spec), spec.flow
        given = spec.params[flow.params.index(var)] if var in flow.params else None
        if given and _holds_vague(given.ty):
            if spec.is_entry and given.ty.is_any and flow.qualified_name in self._analysis.unit.exported:
                return Culprit(flow.blocks[0].position, f"{flow.name} is exported, so the host may pass it anything")
            if spec.is_entry and given.ty.is_any and given.widened_by:
                return Culprit(given.widened_by[1].position, f"{flow.name} reaches code that might pass it anything")
            return self._of_cell(given, is_parameter=True)
        stores = [step for block in flow.blocks for step in block.steps if step.dst is var and step in facts]
        for step in stores:
            if _holds_vague(facts[step].result) and (found := self._of_step(spec, step)):
                return found
        plain = [step for step in stores if not _holds_vague(facts[step].result)]
        first = given.ty if given else facts[plain[0]].result if plain else types.NEVER
        for step in plain:
            if is_vague(both := first.either(facts[step].result)):
                return Culprit(step.position, f"this makes {var.name or 'it'} {type_text(both)}")
        return None

    def _of_step(self, spec: Specialisation, step: Step) -> Culprit | None:
        fact = _facts(spec)[step]
        if step.kind == "class":
            if loss := self._analysis.lost_at.get(step.attr):
                return Culprit(loss.position, f"the class {step.attr.name} reaches code that inference cannot follow")
            return Culprit(step.position, "a class with a builtin base or an attribute hook, or made often, is dynamic")
        cells = [cell for cell in self._cells_read(spec, step, fact) if _holds_vague(cell.ty)]
        found = next(filter(None, map(self._of_cell, cells)), None) or self.of_arguments(spec, step)
        if found or cells or any(map(_holds_vague, fact.args)):
            return found
        return Culprit(step.position, f"this gives {type_text(fact.result)}")

    def _cells_read(self, spec: Specialisation, step: Step, fact: Fact) -> Iterator[TypeCell]:
        if step.kind == "load_global" and step.attr.unit == self._analysis.unit.number:
            yield self._analysis.globals[step.attr.slot]
        plan = fact.plan.cases if isinstance(fact.plan, SpecialCall) else fact.plan
        ways = (getattr(way, "call", way) for way in (plan if isinstance(plan, list) else [plan]))
        results = [way.spec.result for way in ways if isinstance(way, DirectCall)]
        yield from results
        for atom in () if results else (atom for ty in fact.args for atom in ty.atoms):
            match atom:
                case types.Container(_, items, values):
                    yield from (values, items)
                case types.Generators(generator):
                    yield generator.yielded
                case types.Instances(cls) if step.kind in ("get_attribute", "load_method"):
                    places = (cls.fields, *(base.attributes for base in cls.mro))
                    yield from (cells[step.attr] for cells in places if step.attr in cells)

    def _of_cell(self, cell: TypeCell, is_parameter: bool = False) -> Culprit | None:
        if not (cell.widened_by and self._is_new(cell)):
            return None
        spec, step = cell.widened_by
        fact = _facts(spec).get(step)
        stored = fact.args[-1:] if fact and step.kind in _STORES else fact.args[1:] if fact else ()
        if fact and cell.ty in stored and (is_parameter or step.kind in (*_STORES, "call_method", "list", "dict")):
            if found := self.of_operand(spec, step.args[len(fact.args) - 1 - fact.args[::-1].index(cell.ty)]):
                return found
        if cell.ty.is_any:
            return Culprit(step.position, "here it reaches code that inference cannot follow")
        return Culprit(step.position, f"this makes it {type_text(cell.ty)}")


def _facts(spec: Specialisation) -> dict[Step, Fact]:
    return spec.facts or {}
