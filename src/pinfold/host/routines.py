"""Fills in the records of `runtime/routines.py`, which tell the runtime about a program's bounded functions."""

import annotationlib
import ctypes
import inspect
import numbers
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from pinfold.errors import BoundsError, Diagnostic
from pinfold.host.arenas import NativeArena, struct_at
from pinfold.host.engine import engine
from pinfold.host.functions import HostFunction, Provisions
from pinfold.host.limits import Limits
from pinfold.syntax.source import split_lines
from pinfold.values.flat import layouts as flat
from pinfold.values.flat import packing, scalars
from pinfold.values.flat.hints import layout_of
from pinfold.values.flat.ports import FIRST_ARGUMENT, RESULT_SLOT, SLOT, STATE_START, Form
from pinfold.values.flat.proofs import PREPARE_SYMBOL, HostCall, HostName, Proof, Routine
from pinfold.values.flat.targets import Target
lazy from pinfold.host.program import Program

# The least that a module body gets. Imports and classes cost more than a small bound, which may be the limit.
FUEL_TO_START = 1_000_000

_FORMS: dict[type[flat.Layout], Form] = {
    flat.Bool: Form.BOOL,
    flat.Int: Form.INT,
    flat.Float: Form.FLOAT,
    flat.Byte: Form.CODED,
    flat.Fixed: Form.CODED,
    flat.Enumeration: Form.CODED,
    flat.Opaque: Form.OPAQUE,
    flat.Text: Form.TEXT,
    flat.Record: Form.RECORD,
    flat.Array: Form.SERIES,
    flat.List: Form.SERIES,
    flat.Union: Form.UNION,
}
_UNPACKABLE = flat.Opaque(SLOT, "")  # Native code leaves every value of such a type to the packer.


def fill_slot(arena: NativeArena, layout: flat.Layout, slot: int, value: object, name: str) -> None:
    offset = slot
    if isinstance(layout, flat.Composite):
        offset = arena.allocate(layout.size)
        arena.write(flat.Int(SLOT), slot, offset, name)
    arena.write(layout, offset, value, name)


def _pack_one(layout: flat.Layout, slot: int, name: str, address: int, value: object) -> tuple[object, ...]:
    arena = NativeArena(address)
    fill_slot(arena, layout, slot, value, name)
    return tuple(arena.unplaced)


def _pack_arguments(
    routine: Routine, signature: inspect.Signature, address: int, /, *args: object, **keywords: object
) -> tuple[object, ...]:
    try:
        given = signature.bind(*args, **keywords).arguments
    except TypeError as error:
        raise TypeError(f"{routine.name}() {error}") from None
    arena = NativeArena(address)
    for place, parameter in enumerate(routine.parameters):
        if parameter.name in given:
            fill_slot(arena, parameter.layout, FIRST_ARGUMENT + SLOT * place, given[parameter.name], parameter.name)
        else:
            arena.fields["omitted"] |= 1 << place
    return tuple(arena.unplaced)


def _signature(routine: Routine) -> inspect.Signature:
    kind: Any = type(inspect.Parameter.KEYWORD_ONLY)
    return inspect.Signature(
        [
            inspect.Parameter(name, kind(number), default=None if has_default else inspect.Parameter.empty)
            for name, _, number, has_default in routine.parameters
        ]
    )


def arena_size(program: Program, routine: Routine) -> int:
    proof, bounds = program.proof, routine.bounds
    return STATE_START + bounds.state_bytes + proof.cell_bytes + proof.constant_bytes + bounds.arena_bytes


def excess(program: Program, routine: Routine, limits: Limits) -> str | None:
    """How a routine's worst case is above an instance's limits, if it is."""
    size = arena_size(program, routine)
    if limits.fuel is not None and routine.bounds.fuel > limits.fuel:
        return f"'{routine.name}' may need {routine.bounds.fuel:,} units of fuel, and the limit is {limits.fuel:,}"
    if limits.memory is not None and size > limits.memory:
        return f"'{routine.name}' may need {size:,} bytes, and the memory limit is {limits.memory:,}"
    return None


def check_limits(program: Program, limits: Limits) -> None:
    hint, found = "raise the limit, or lower the function's loop counts and lengths", []
    for routine in program.proof.routines.values():
        if message := excess(program, routine, limits):
            text = split_lines(program.source)[routine.line - 1]
            found.append(Diagnostic("over-limit", message, program.name, routine.line, 1, hint, text))
    if found:
        raise BoundsError(found)


class LinkedRoutine:
    """Owns the native record of one routine, and all that it points to. `imports` is as `Routine.imports`."""

    def __init__(self, program: Program, routine: Routine, imports: Sequence[int]) -> None:
        self.routine, self.proof = routine, program.proof
        self.source, self.file, self._code = program.source, program.name, program.code
        self._kept: list[object] = []
        self._outlines: dict[flat.Layout, int] = {}
        proof, stream, cells_start = self.proof, routine.stream, STATE_START + routine.bounds.state_bytes
        statics = ctypes.create_string_buffer(proof.statics)
        layouts = [parameter.layout for parameter in routine.parameters]
        fields = {
            "start" if stream else "run": self._code.address(routine.symbol),
            "prepare": self._code.address(PREPARE_SYMBOL),
            "cells_start": cells_start,
            "floor": cells_start + proof.cell_bytes,
            "size": arena_size(program, routine),
            "largest_int": program.target.largest_int,
            "statics": self.keep(statics, ctypes.addressof(statics)),
            "statics_size": len(proof.statics),
            "imports": self._words(imports),
            "host_calls": self._words([self._host_call(site) for site in proof.host_calls]),
            "arguments": self._port(layouts, partial(_pack_arguments, routine, _signature(routine))),
            "returned": self._outline(routine.returned),
            "owner": id(self),
        }
        if stream:
            fields["sent"] = self._port(
                [stream.sent], partial(_pack_one, stream.sent, FIRST_ARGUMENT, "the value sent")
            )
            fields["carried"] = self._port([_UNPACKABLE], lambda address, pack: pack(address))
            fields["yielded"] = self._outline(stream.yielded)
        self.address = self.record("Routine", **fields)

    def keep(self, owner: object, address: int | None = None) -> int:
        self._kept.append(owner)
        return (0 if owner is None else id(owner)) if address is None else address

    def _words(self, words: Sequence[int]) -> int:
        array = (ctypes.c_int64 * len(words))(*words)
        return self.keep(array, ctypes.addressof(array))

    def record(self, name: str, **fields: int) -> int:
        made = struct_at(name, self._words([0] * (engine().image.layouts[name].size // 8)))
        for field, value in fields.items():
            made[field] = value
        return made.address

    def _port(
        self, layouts: Sequence[flat.Layout], packer: Callable[..., object] | None, slot: int = FIRST_ARGUMENT
    ) -> int:
        outlines = self._words([self._outline(layout) for layout in layouts])
        return self.record("Port", count=len(layouts), outlines=outlines, first_slot=slot, packer=self.keep(packer))

    def _host_call(self, site: HostCall) -> int:
        result = 0
        if site.result:
            name = f"the result of {self.proof.imports[site.callee].name}()"
            result = self._port([site.result], partial(_pack_one, site.result, RESULT_SLOT, name), RESULT_SLOT)
        keywords, arguments = self.keep(site.keywords or None), self._port(site.arguments, None)
        return self.record("HostCall", callee=site.callee, arguments=arguments, keywords=keywords, result=result)

    def _outline(self, layout: flat.Layout) -> int:
        if layout not in self._outlines:
            parts = self._words([self._outline(child) for child in layout.children])
            form = _FORMS.get(type(layout), Form.NONE)
            self._outlines[layout] = self.record(
                "Outline", form=form, size=layout.size, parts=parts, **self._details(layout)
            )
        return self._outlines[layout]

    def _details(self, layout: flat.Layout) -> dict[str, int]:
        match layout:
            case flat.Byte() | flat.Fixed() | flat.Enumeration():
                valid = list(layout.discriminants.values()) if isinstance(layout, flat.Enumeration) else []
                convert, make = self.keep(partial(scalars.encode, layout)), self.keep(partial(scalars.decode, layout))
                return {
                    "is_signed": layout != flat.BYTE,
                    "count": len(valid),
                    "offsets": self._words(valid),
                    "convert": convert,
                    "make": make,
                }
            case flat.Text():
                return {"count": layout.longest or 0, "stride": layout.most_bytes}
            case flat.Record():
                names, make = self.keep(layout.names or None), self.keep(layout.make)
                return {
                    "count": len(layout.parts),
                    "offsets": self._words(layout.offsets),
                    "names": names,
                    "make": make,
                }
            case flat.Series():
                return {"count": layout.capacity, "start": layout.start, "stride": layout.stride}
            case flat.Union():
                convert = self.keep(partial(packing.variant_for, layout))
                return {
                    "count": len(layout.variants),
                    "start": layout.start,
                    "stride": layout.word.size,
                    "convert": convert,
                }
        return {}


def link_routines(program: Program, proof: Proof) -> dict[str, LinkedRoutine]:
    imports = [program.unit.global_names.index(each.name) for each in proof.imports]
    return {name: LinkedRoutine(program, routine, imports) for name, routine in proof.routines.items()}


def describe_host(provided: Mapping[str, object], provisions: Provisions, target: Target) -> tuple[HostName, ...]:
    """What a proof needs to know of the host's globals."""
    functions = {name for name, *_ in provisions.declarations}
    return tuple(
        _describe_function(name, value, target)
        if name in functions
        else HostName(name, False, _layout(_arrives_as(value), target))
        for name, value in provided.items()
    )


def _arrives_as(value: object) -> type:
    """A NumPy scalar reaches the script as a plain number."""
    if scalars.is_bool(value):
        return bool
    return int if isinstance(value, numbers.Integral) else float if isinstance(value, numbers.Real) else type(value)


def _describe_function(name: str, function: Any, target: Target) -> HostName:
    if not isinstance(function, HostFunction):
        return HostName(name, True, None)
    try:
        hints = typing.get_type_hints(function.function, include_extras=True, format=annotationlib.Format.FORWARDREF)
        hint = hints.get("return", Any)
    except Exception:  # An annotation is the host's own code, which may raise anything.
        hint = Any
    return HostName(name, True, _layout(hint, target), function.fuel, function.arena_bytes)


def _layout(hint: Any, target: Target) -> flat.Layout | None:
    """None if it takes a class of the host's, for which the script must name its own."""
    try:
        layout = layout_of(hint, target)
    except TypeError, ValueError:
        return None
    return None if _has_class(layout) else layout


def _has_class(layout: flat.Layout) -> bool:
    return bool(getattr(layout, "name", None)) or any(map(_has_class, layout.children))
