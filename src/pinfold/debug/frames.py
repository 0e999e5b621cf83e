"""Decodes frames: those that an error has reached, from `runtime/traceback.py`, and those that are still live."""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from pinfold.debug.heap import HeapReader
from pinfold.debug.report import MODULE_BODY
from pinfold.debug.stand_ins import is_definition
from pinfold.errors import Frame
from pinfold.host.structs import Struct, read_words
from pinfold.syntax.outline import Span
from pinfold.syntax.source import column_of, split_lines, text_of
from pinfold.values.frames import (
    BOUNDED_UNIT,
    MOST_SAVED_PARTS,
    PARTS_SHIFT,
    UNIT_SHIFT,
    FunctionInfo,
    Inlined,
    Passage,
    parts_number,
)
from pinfold.values.kinds import HeapKind
from pinfold.values.slots import UNINIT, Absent, Reference, Scalar
from pinfold.values.word import TAG_HEAP, make_tagged
lazy from pinfold.debug.flat_frames import bounded_frames
lazy from pinfold.host.program import Program

type Values = dict[str, Any]

_GENERATED = "."  # starts the name of a variable that is not in the source

# A host may expect many of its calls to fail, so globals that are in no frame get only this much of the allowance.
_ITEMS_IN_BARE_GLOBALS = 2000


@dataclass(eq=False)
class _Sighting:
    """A call's debug slots, at one moment."""

    info: FunctionInfo
    slots: list[int]
    place: int
    saved_parts: list[int] = field(default_factory=list)
    locals: Values = field(default_factory=dict)  # the call's own, as they were last seen

    @property
    def position(self) -> int:
        return self.place & (1 << PARTS_SHIFT) - 1


class FrameReader:
    """Values are copied innermost first, so that the failing frame has first call on the heap reader's allowance."""

    def __init__(self, heap: HeapReader, program: Program) -> None:
        self._heap = heap
        self._program = program
        self._unit = program.unit
        self._column = cache(column_of)  # A recursion meets the same few places many times, and a line may be long.
        self._globals: Values | None = None

    @cached_property
    def _lines(self) -> list[str]:
        return split_lines(self._program.source)

    def tracebacks(self, errors: list[int]) -> list[tuple[Frame, ...]]:
        """The script's own frames that each of these errors has reached, outermost first."""
        traces: dict[int, list[tuple[_Sighting, _Sighting]]] = {error: [] for error in errors}
        latest: dict[tuple[int, int], _Sighting] = {}
        passed_on: set[_Sighting] = set()
        records = list(self._records())
        for error, passage, call, seen in reversed(records):
            if passage != Passage.CAUGHT or call not in latest:
                latest[call] = seen
            trace = traces.get(error, [])
            if trace and trace[-1][0] in passed_on and trace[-1][1] is latest[call]:
                trace.pop()  # This earlier record has the place where it failed.
            if passage == Passage.PASSED_ON:
                passed_on.add(seen)
                seen.place = seen.position
            trace.append((seen, latest[call]))
        parts = [self._parts(trace[-1][0]) if trace else {} for trace in traces.values()]
        calls = dict.fromkeys(last for trace in traces.values() for _, last in reversed(trace))
        self._read_locals(calls, [seen for *_, seen in records if seen in calls])
        found = []
        for (error, trace), failing in zip(traces.items(), parts, strict=True):
            frames = [frame for seen, last in trace for frame in self._frames(last, seen.position)]
            inner = self._bounded_frames(error)  # The last of the others is then only their wrapper's.
            found.append((*frames[:-1], *(inner or (frame._replace(parts=failing) for frame in frames[-1:]))))
        return found

    def live_frames(self, address: int) -> tuple[Frame, ...]:
        """The script's frames, outermost first, from the innermost one's address. See `passes/frames.py`."""
        heap, calls = self._heap, []
        while address:
            frame = heap.struct("Frame", address)
            site = heap.struct("Site", frame["site"])
            if site.address and (mark := heap.struct("Site", site["weak"])["weak"]):
                info = self._unit.functions[mark - 1]
                position = ctypes.c_uint32.from_address(site.address_of("entries") + 4 * site["count"]).value
                calls.append(_Sighting(info, read_words(frame.address_of("slots"), len(info.locals)), position))
            address = frame["parent"]
        self._read_locals(calls, calls)
        return tuple(frame for seen in reversed(calls) for frame in self._frames(seen, seen.position))

    def globals(self) -> Values:
        """To be asked for after the frames."""
        if self._globals is None:
            self._heap.allow_only(_ITEMS_IN_BARE_GLOBALS)
            self._globals = self._read_globals()
        return self._globals

    def _read_globals(self) -> Values:
        named = zip(self._unit.global_names, self._heap.globals, strict=False)
        return {name: self._heap.value(word) for name, word in named if name and not name.startswith(_GENERATED)}

    def _bounded_frames(self, error: int) -> tuple[Frame, ...]:
        records = [each for each in self._all_records() if each["function"] >> UNIT_SHIFT == BOUNDED_UNIT]
        records = [record for record in records if record["error"] == error]
        return tuple(bounded_frames(self._heap, records)) if records else ()

    def _all_records(self) -> Iterator[Struct]:
        heap = self._heap
        address = heap.context["trace"]
        end = address + 8 * heap.context["trace_length"]
        while address < end:
            yield (record := heap.struct("Record", address))
            address += heap.size_of("Record") + 8 * record["count"]

    def _records(self) -> Iterator[tuple[int, int, tuple[int, int], _Sighting]]:
        for record in self._all_records():
            if not (function := record["function"]) >> UNIT_SHIFT:
                slots = read_words(record.address_of("slots"), record["count"])
                parts = read_words(record.address_of("parts"), MOST_SAVED_PARTS)
                seen = _Sighting(self._unit.functions[function], slots, record["place"], parts)
                yield record["error"], record["passage"], (record["frame"], function), seen

    def _read_locals(self, by_priority: Iterable[_Sighting], innermost_first: Iterable[_Sighting]) -> None:
        for seen in by_priority:
            seen.locals = self._variables(seen, None)
            if seen.info.name == MODULE_BODY:
                seen.locals = self._globals = self._read_globals() | seen.locals
        borrowers: dict[int, list[tuple[str, Values]]] = {}
        for seen in innermost_first:
            for name, inner in borrowers.pop(seen.info.number, ()):
                inner[name] = seen.locals.get(name, UNINIT)
            for name, owner in seen.info.borrowed:
                borrowers.setdefault(owner, []).append((name, seen.locals))

    def _variables(self, seen: _Sighting, scope: Inlined | None) -> Values:
        return {
            local.name: self._local(seen, index)
            for index, local in enumerate(seen.info.locals)
            if local.inlined_from is scope and not local.name.startswith(_GENERATED)
        }

    def _local(self, seen: _Sighting, index: int) -> Any:
        local, heap = seen.info.locals[index], self._heap
        found = local.kind.read(seen.slots[index])
        if local.is_cell and isinstance(found, Reference):
            if heap.kind_of(make_tagged(TAG_HEAP, found.bits)) == HeapKind.CELL:
                return heap.value(heap.struct("Cell", found.bits)["value"])
        return self._copy(found)

    def _copy(self, found: Scalar | Reference | Absent) -> Any:
        if isinstance(found, Reference):
            return self._heap.referent(found)
        return found.value if isinstance(found, Scalar) else found

    def _parts(self, seen: _Sighting) -> Values:
        number = parts_number(seen.place)
        saved, parts = iter(seen.saved_parts), {}
        for part in seen.info.parts[number - 1] if number else ():
            if isinstance(part, int):
                parts[seen.info.locals[part].name] = self._local(seen, part)
            else:
                parts[text_of(self._lines, self._unit.spans[part.position])] = self._copy(part.kind.decode(next(saved)))
        return {text: value for text, value in parts.items() if not (text.isidentifier() and is_definition(value))}

    def _frames(self, seen: _Sighting, position: int) -> Iterator[Frame]:
        """A call's frame, and then those that CPython would have for the code that is inlined where it is."""
        span = self._unit.spans[position]
        scopes = [span.within]
        while scopes[-1]:
            scopes.append(scopes[-1].outer)
        name, values = seen.info.name, seen.locals
        in_sight = {} if name == MODULE_BODY else values
        for scope in filter(None, reversed(scopes)):
            bound = {name: value for name, value in self._variables(seen, scope).items() if value is not UNINIT}
            if scope.is_frame:
                yield self._frame(name, self._unit.spans[scope.caller], values)
                free = {name: value for name, value in in_sight.items() if name in scope.mentions}
                name, values = scope.name, free | bound
            else:
                values = values | {f"{key} in {scope.name}" if key in values else key: bound[key] for key in bound}
            in_sight = in_sight | bound
        yield self._frame(name, span, values)

    def _frame(self, name: str, span: Span, values: Values) -> Frame:
        first, last = self._line(span.line), self._line(span.end_line)
        column, end_column = self._column(first, span.offset), min(self._column(last, span.end_offset), len(last) + 1)
        return Frame(name, span.line, values, self._program.name, column, end_column, first, span.end_line)

    def _line(self, number: int) -> str:
        return self._lines[number - 1] if number <= len(self._lines) else ""
