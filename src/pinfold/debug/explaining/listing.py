"""A script's source, with its inferred types beside it and its dynamic operations below."""

from collections import defaultdict
from collections.abc import Iterator

from pinfold.debug.explaining.blame import Trail
from pinfold.debug.explaining.proven import helper_notes, routine_notes
from pinfold.debug.explaining.type_text import is_vague, type_text
from pinfold.debug.lines import Line, Role, numbered, printable, shortened, width_of
from pinfold.infer import types
from pinfold.infer.results import Specialisation
from pinfold.infer.types import Ty
from pinfold.ir.ops import Function
from pinfold.lower.functions import LoweredUnit
from pinfold.syntax.flow import Native, Step, Var
from pinfold.syntax.source import split_lines, text_of
from pinfold.values.flat.proofs import Proof

# The runtime's functions that find out what their operands are, by the kind of step that calls them.
DYNAMIC_CALLS = {
    "binary": ("operators.binary",),
    "unary": ("operators.unary",),
    "compare": ("comparing.compare", "comparing.test", "comparing.test_with_string"),
    "test": ("comparing.test", "comparing.test_with_string"),
    "contains": ("subscripts.contains",),
    "get_item": ("subscripts.get_item",),
    "set_item": ("subscripts.set_item",),
    "get_attribute": ("attribute_caches.get_cached", "attribute_caches.get_cached_from_class"),
    "set_attribute": ("attribute_caches.set_cached",),
    "load_method": ("attribute_caches.load_method",),
    "call": ("calls.call",),
    "iterate": ("iteration.iterate", "iteration.sequence_or_iterator"),
    "unpack": ("iteration.unpack",),
}

_NOTE_COLUMN = 56
_MARGIN = " " * 8
_DEFINING = ("function", "class", "load_global", "call")
_OPERATORS = ("binary", "unary", "compare", "test")


class Listing:
    def __init__(self, source: str, lowered: LoweredUnit) -> None:
        self._lines = split_lines(source.rstrip())
        self._analysis = lowered.analysis
        self._spans = list(lowered.analysis.unit.spans)
        self._signatures: defaultdict[int, dict[str, None]] = defaultdict(dict)
        self._assigned: defaultdict[int, dict[str, Ty]] = defaultdict(dict)
        self._dynamic: defaultdict[int, dict[tuple[str, str], None]] = defaultdict(dict)
        self._is_inferred = all(spec.facts is not None for spec in lowered.bodies)
        for spec, function in lowered.bodies.items() if self._is_inferred else ():
            self._note_types(spec)
            for step in _dynamic_steps(spec, function):
                self._note_dynamic(spec, step)
        self._note_functions(lowered, lowered.proof or Proof())

    def _note_functions(self, lowered: LoweredUnit, proof: Proof) -> None:
        compiled = {spec.flow for spec in lowered.bodies}
        for flow in lowered.analysis.unit.functions:
            if flow.name.isidentifier() and self._is_written(flow.name, flow.blocks[0].position):
                otherwise = ["never called"] * (flow not in compiled)
                notes = [*helper_notes(proof, flow.qualified_name)] or otherwise
                self._signatures[self._line_of(flow.blocks[0].position)].update(dict.fromkeys(notes))
        for routine in proof.routines.values():  # What inference has seen on its line is only its wrapper.
            self._assigned.pop(routine.line, None)
            self._dynamic.pop(routine.line, None)
            self._signatures[routine.line] = dict.fromkeys(routine_notes(proof, routine))

    def _line_of(self, position: int | None) -> int:
        return self._spans[position or 0].line

    def _is_written(self, name: str, position: int | None) -> bool:
        """Generated code, such as a dataclass's, has names that are not on the line where it is placed."""
        return name.strip(".<>") in self._lines[self._line_of(position) - 1]

    def _text_of(self, position: int | None) -> str:
        return printable(text_of(self._lines, self._spans[position or 0]))

    def _note_types(self, spec: Specialisation) -> None:
        flow, facts = spec.flow, spec.facts or {}
        if flow.number and self._is_written(flow.name, flow.blocks[0].position):
            params = (f"{var.name}: {type_text(cell.ty)}" for var, cell in zip(flow.params, spec.params, strict=True))
            result = types.of_atom(types.Generators(spec)) if flow.is_generator else spec.result.ty
            signature = f"{'lambda ' * (flow.name == '<lambda>')}({', '.join(params)}) -> {type_text(result)}"
            self._signatures[self._line_of(flow.blocks[0].position)][signature] = None
        for step, fact in facts.items():
            if (name := self._assigned_name(step)) and fact.args and self._is_written(name, step.position):
                found = self._assigned[self._line_of(step.position)]
                found[name] = found.get(name, types.NEVER).either(fact.args[-1])

    def _assigned_name(self, step: Step) -> str:
        value = step.args[-1] if step.args else None
        if isinstance(value, Native) or (isinstance(value, Var) and _is_definition(value)):
            return ""
        match step.kind:
            case "copy" if step.dst:
                return step.dst.name
            case "store_global":
                return str(step.attr.name)
            case "store_cell":
                return "" if step.attr[0] == "__class__" else str(step.attr[0])
            case "set_attribute":
                return f".{step.attr}"
        return ""

    def _note_dynamic(self, spec: Specialisation, step: Step) -> None:
        args = (spec.facts or {})[step].args
        deciding = list(zip(step.args, args, strict=True))[: 2 if step.kind in _OPERATORS else 1]
        if step.kind in ("get_item", "set_item") and not is_vague(args[0]):
            deciding.append((step.args[1], args[1]))
        operation, trail = self._text_of(step.position), Trail(self._analysis)
        vague = [(operand, ty) for operand, ty in deciding if is_vague(ty)]
        if not vague:
            known = " and ".join(type_text(ty) for _, ty in deciding)
            self._dynamic[self._line_of(step.position)][f"{operation} has no faster form for {known}", ""] = None
            return
        culprits = ((operand, ty, trail.of_operand(spec, operand)) for operand, ty in vague)
        operand, ty, culprit = next((found for found in culprits if found[2]), (*vague[0], None))
        origin = getattr(operand, "origin", None)
        subject = getattr(operand, "name", "") or (self._text_of(origin) if origin is not None else "its operand")
        cause = ""
        if culprit:
            number = self._line_of(culprit.position)
            cause = f"line {number}, `{shortened(self._lines[number - 1].strip(), 60)}`: {culprit.reason}"
        finding = f"{'the loop over ' * (step.kind == 'iterate')}{operation}, since {subject} is {type_text(ty)}"
        self._dynamic[self._line_of(step.position)][finding, cause] = None

    def lines(self) -> Iterator[Line]:
        for number, text in enumerate(self._lines, 1):
            line = numbered(number, text)
            assigned = ", ".join(f"{name}: {type_text(ty)}" for name, ty in self._assigned.get(number, {}).items())
            for note in filter(None, (*self._signatures.get(number, ()), assigned)):
                yield line._replace(note=" " * max(_NOTE_COLUMN - width_of(line.text), 2) + f"# {note}")
                line = Line(margin=_MARGIN)
            if line.margin != _MARGIN:
                yield line._replace(margin=line.margin if line.text else line.margin.rstrip())
            indent = _MARGIN + " " * (len(shown := numbered(number, text).text) - len(shown.lstrip()))
            for finding, cause in self._dynamic.get(number, ()):
                yield Line(f"! dynamic: {finding}", Role.PROBLEM, indent)
                if cause:
                    yield Line(f"  because of {cause}", margin=indent)
        yield Line()
        count = sum(map(len, self._dynamic.values()))
        if self._is_inferred:
            yield Line(f"{count or 'No'} dynamic operation{'s' * (count != 1)} in code that repeats.")
        else:
            yield Line("Every operation is dynamic: inference is off, or the script is past its cap on work.")


def _is_definition(value: Var) -> bool:
    """Whether it is what a `def`, a `class` or an `import` assigns."""
    return value.origin is None and value.definition is not None and value.definition.kind in _DEFINING


def _dynamic_steps(spec: Specialisation, function: Function) -> Iterator[Step]:
    """Those in loops, or in a function that is called often. One with a plan rarely needs the runtime."""
    calls = {(op.position, op.attr.symbol) for op in function.ops() if op.code == "call"}
    for block in spec.flow.blocks:
        for step in block.steps:
            fact = (spec.facts or {}).get(step)
            if not fact or fact.plan or not (block.in_loop or spec.heat.repeats or step.kind == "iterate"):
                continue
            # A builtin that takes keywords is called through the runtime, and so is any iterator, but both are known.
            is_known = step.kind in ("call", "iterate") and not is_vague(fact.args[0])
            if not is_known and any((step.position, symbol) in calls for symbol in DYNAMIC_CALLS.get(step.kind, ())):
                yield step
