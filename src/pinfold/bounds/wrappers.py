"""What ordinary code calls in place of a bounded function: a function that copies its arguments in and its result out.

A wrapper is generated as ordinary Python, so inference sees the types of its results. See `runtime/flat_script.py`.
"""

import ast
from collections.abc import Mapping, Sequence
from itertools import count

from pinfold.bounds.definitions import Definitions
from pinfold.syntax.rewriting import templates
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
from pinfold.values.flat.ports import FIRST_ARGUMENT, RESULT_SLOT, SLOT
from pinfold.values.flat.proofs import Routine, arena_global

_HIDDEN = "_pinfold_"  # A name that starts so is given one that no script can write.
_OWN = "_script_"  # This goes before the script's names, so that none is taken for one of those, or for a module.
_ARENA, _EPOCH = f"{_HIDDEN}arena", f"{_HIDDEN}epoch"
_PUTTERS = {flat.Bool: "bool", flat.Int: "int", flat.Float: "float", flat.Opaque: "opaque"}
_CLASSES = {
    flat.Bool: "builtins.bool",
    flat.Int: "builtins.int",
    flat.Float: "(builtins.float, builtins.int)",
    flat.Text: "builtins.str",
    flat.Byte: "pinfold.Byte",
    flat.Fixed: "pinfold.Fixed",
    flat.Record: "builtins.tuple",
    flat.Array: "builtins.list",
    flat.List: "builtins.list",
    flat.Opaque: "builtins.object",
}


def replace_functions(
    tree: ast.Module, marked: Sequence[ast.FunctionDef], routines: Mapping[str, Routine], definitions: Definitions
) -> None:
    """One that has been refused is left empty, so that the rest of the script can still be checked."""
    for function in marked:
        routine, function.decorator_list = routines.get(function.name), []
        docstring = function.body[: int(ast.get_docstring(function) is not None)]
        opening = f"_native.flat_open({list(routines).index(function.name)})" if routine else "None"
        lines = _Writer().wrapper(routine, opening) if routine else ["pass"]
        kept = templates.statements(function, f"{_HIDDEN}kept = {'None' if routine and routine.stream else opening}")
        function.body = docstring + templates.statements(function, "\n".join(lines))
        for node in (inner for statement in (*kept, *function.body) for inner in ast.walk(statement)):
            node.end_lineno, node.end_col_offset = function.lineno, function.col_offset + len(f"def {function.name}")  # type: ignore[attr-defined]
            if isinstance(node, ast.Name) and node.id.startswith(_HIDDEN):
                node.id = arena_global(function.name) if node.id.endswith("_kept") else f".{node.id}"
            elif isinstance(node, ast.Name):
                node.id = node.id.removeprefix(_OWN)
        place = tree.body.index(function)
        tree.body[place:place] = kept
    _unwrap_sizes(tree, definitions)


def _unwrap_sizes(tree: ast.Module, definitions: Definitions) -> None:
    """In ordinary code a `Literal` does not keep its arguments, so `Fixed[Literal[8]]` becomes `Fixed[8]`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and definitions.imported(node.value) in ("pinfold.Fixed", "pinfold.Array"):
            sizes = getattr(node.slice, "elts", [node.slice])
            if sizes and isinstance(sizes[-1], ast.Subscript) and definitions.imported(sizes[-1].value) == "Literal":
                sizes[-1] = sizes[-1].slice
                node.slice = node.slice if isinstance(node.slice, ast.Tuple) else sizes[-1]


def _indented(lines: list[str]) -> list[str]:
    return [f" {line}" for line in lines or ["pass"]]


class _Writer:
    def __init__(self) -> None:
        self._names = (f"{_HIDDEN}{number}" for number in count())

    def wrapper(self, routine: Routine, opening: str) -> list[str]:
        lines = [
            f"{_ARENA} = {opening if routine.stream else f'{_HIDDEN}kept'}",
            f"{_EPOCH} = _native.flat_begin({_ARENA})",
        ]
        for place, parameter in enumerate(routine.parameters):
            slot = FIRST_ARGUMENT + SLOT * place
            lines += self._enter(parameter.layout, _OWN + parameter.name, slot, parameter.name)
        if not routine.stream:
            return [*lines, f"_native.flat_run({_ARENA}, {_EPOCH})", f"return {self._result(routine.returned)}"]
        sent, note_epoch = next(self._names), f"{_EPOCH} = _native.flat_epoch({_ARENA})"
        step = [note_epoch, f"{sent} = yield {self._result(routine.stream.yielded)}"]
        step += self._enter(routine.stream.sent, sent, FIRST_ARGUMENT, "the value sent")
        stepping = f"while _native.flat_step({_ARENA}):"
        return [*lines, stepping, *_indented(step), note_epoch, f"return {self._result(routine.returned)}"]

    def _enter(self, ty: Layout, value: str, slot: int, label: str) -> list[str]:
        if not isinstance(ty, flat.Composite):
            return self._put(ty, value, str(slot), label)
        body = next(self._names)
        return [f"{body} = _native.flat_body({_ARENA}, {slot}, {ty.size})", *self._put(ty, value, body, label)]

    def _put(self, ty: Layout, source: str, at: str, label: str) -> list[str]:
        if type(ty) in _PUTTERS:
            return [f"_native.flat_put_{_PUTTERS[type(ty)]}({_ARENA}, {at}, {ty.size}, {source}, {label!r})"]
        value = next(self._names)
        refusal = f"_native.flat_refuse({label!r}, {ty.type_name!r}, {value})"
        match ty:
            case flat.Text():
                lines = [f"_native.flat_put_text({_ARENA}, {at}, {ty.longest}, {value}, {label!r})"]
            case flat.Byte() | flat.Fixed():
                raw = f"pinfold.raw_for({value}, {getattr(ty, 'fraction_bits', None)})"
                lines = [f"{value} = {raw}", f"if {value} is None: {refusal.replace(value, source)}"]
                lines.append(
                    self._put(flat.Int(ty.size), value, at, label)[0] if ty != flat.BYTE else self._raw(at, 1, value)
                )
            case flat.Enumeration():
                tests = [
                    (f"{value} == {_OWN}{ty.name}.{name}", [self._raw(at, ty.size, n)])
                    for name, n in ty.discriminants.items()
                ]
                lines = self._ladder(tests, refusal)
            case flat.Record():
                lines = self._put_record(ty, value, at, label, refusal)
            case flat.Series():
                lines = self._put_items(ty, value, at, label, refusal)
            case flat.Union():
                lines = self._put_variant(ty, value, at, label, refusal)
            case _:
                lines = [f"if {value} is not None: {refusal}"]
        return [f"{value} = {source}", *lines]

    def _raw(self, at: str, size: int, number: object) -> str:
        return f"_native.flat_put_raw({_ARENA}, {at}, {size}, {number})"

    def _ladder(self, arms: list[tuple[str, list[str]]], refusal: str) -> list[str]:
        lines = [
            line
            for place, (test, arm) in enumerate(arms)
            for line in (f"{'el' * (place > 0)}if {test}:", *_indented(arm))
        ]
        return [*lines, f"else: {refusal}"]

    def _put_record(self, ty: flat.Record, value: str, at: str, label: str, refusal: str) -> list[str]:
        steps = [f".{name}" for name in ty.names] or [f"[{place}]" for place in range(len(ty.parts))]
        tests = [f"builtins.hasattr({value}, {name!r})" for name in ty.names[:1]]
        tests += [f"builtins.isinstance({value}, builtins.tuple)", f"builtins.len({value}) == {len(steps)}"] * (
            not ty.name
        )
        lines = [f"if not ({' and '.join(tests) or True}): {refusal}"]
        for step, (part, offset) in zip(steps, ty.placed(), strict=True):
            lines += self._put(part, value + step, f"{at} + {offset}", label + step)
        return lines

    def _put_items(self, ty: flat.Series, value: str, at: str, label: str, refusal: str) -> list[str]:
        length, index = next(self._names), next(self._names)
        problem = f"{label}: the number of items does not fit {ty}"
        return [
            f"if builtins.isinstance({value}, (builtins.str, builtins.dict, builtins.int, builtins.float)): {refusal}",
            f"{length} = builtins.len({value})",
            f"if {length} {'>' if ty.start else '!='} {ty.capacity}: raise builtins.ValueError({problem!r})",
            *[self._raw(at, ty.start, length)] * bool(ty.start),
            f"for {index} in builtins.range({length}):",
            *_indented(
                self._put(
                    ty.item, f"{value}[{index}]", f"{at} + {ty.start} + {ty.stride} * {index}", f"an item of {label}"
                )
            ),
        ]

    def _put_variant(self, ty: flat.Union, value: str, at: str, label: str, refusal: str) -> list[str]:
        arms = []
        for place, variant in sorted(enumerate(ty.variants), key=lambda pair: _generality(pair[1])):
            cls = getattr(variant, "name", None) if not isinstance(variant, flat.Opaque) else None
            test = (
                f"{value} is None"
                if variant == flat.NONE
                else f"builtins.isinstance({value}, {_OWN + cls if cls else _CLASSES[type(variant)]})"
            )
            is_only_other = place == 1 and len(ty.variants) == 2 and ty.variants[0] == flat.NONE
            arm = [self._raw(at, ty.word.size, place), *self._put(variant, value, f"{at} + {ty.start}", label)]
            arms.append(("True" if is_only_other else test, arm))
        return self._ladder(arms, refusal)

    def _result(self, ty: Layout) -> str:
        if not isinstance(ty, flat.Composite):
            return self._get(ty, str(RESULT_SLOT))
        return self._get(ty, self._int(str(RESULT_SLOT), SLOT))

    def _int(self, at: str, size: int, is_signed: bool = True) -> str:
        return f"_native.flat_int({_ARENA}, {at}, {size}, {is_signed})"

    def _get(self, ty: Layout, at: str) -> str:
        match ty:
            case flat.Int():
                return self._int(at, ty.size)
            case flat.Bool():
                return f"({self._int(at, 1)} != 0)"
            case flat.Byte():
                return f"pinfold.Byte({self._int(at, 1)})"
            case flat.Fixed(_, bits):
                return f"pinfold.fixed_class({bits}).from_raw({self._int(at, ty.size)})"
            case flat.Float():
                return f"_native.flat_float({_ARENA}, {at}, {ty.size})"
            case flat.Text():
                return f"_native.flat_text({_ARENA}, {at}, {_EPOCH})"
            case flat.Opaque():
                return f"_native.flat_opaque({_ARENA}, {at}, {ty.size}, {_EPOCH})"
            case flat.Enumeration(is_int=True):
                return f"{_OWN}{ty.name}({self._int(at, ty.size)})"
            case flat.Enumeration():
                members = templates.tuple_of([f"{_OWN}{ty.name}.{name}" for name in ty.discriminants])
                return f"{members}[{self._int(at, ty.size)}]"
            case flat.Record():
                return (_OWN + ty.name if ty.name else "") + templates.tuple_of(
                    [self._get(part, f"{at} + {offset}") for part, offset in ty.placed()]
                )
            case flat.Series():
                index, length = next(self._names), self._int(at, ty.start, False) if ty.start else ty.capacity
                item = self._get(ty.item, f"{at} + {ty.start} + {ty.stride} * {index}")
                return f"[{item} for {index} in builtins.range({length})]"
            case flat.Union():
                *others, last = (self._get(variant, f"{at} + {ty.start}") for variant in ty.variants)
                tests = (
                    f"{other} if {self._int(at, ty.word.size)} == {place} else " for place, other in enumerate(others)
                )
                return f"({''.join(tests)}{last})"
        return "None"


def _generality(ty: Layout) -> int:
    """A test for one of the later of these would also catch the values of an earlier variant."""
    if ty == flat.NONE or getattr(ty, "name", None) and not isinstance(ty, flat.Opaque):
        return -1 if ty == flat.NONE else 0
    return {flat.Int: 2, flat.Float: 3, flat.Opaque: 4}.get(type(ty), 1)
