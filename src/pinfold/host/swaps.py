"""Hot swap: whether a running stream can take on new code, and what that code needs when the time comes."""

import weakref
from collections.abc import Mapping
from typing import Any

from pinfold.bounds import types
from pinfold.errors import SwapError
from pinfold.host import routines
from pinfold.host.arenas import NativeArena
from pinfold.host.functions import provisions
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.ports import FIRST_ARGUMENT, SLOT
from pinfold.values.flat.proofs import Routine, StateVariable, Stream
lazy from pinfold.host.program import Program
lazy from pinfold.host.sandbox import Sandbox


class Successor:
    """Raises `SwapError` unless the program's stream can follow the old one. The instance must be idle."""

    def __init__(self, box: Sandbox, old: Routine, program: Program) -> None:
        if not isinstance(program, type(box.program)):
            raise TypeError(f"swap takes a pinfold.Program, not {type(program).__name__}")
        new = program.proof.routines.get(old.name)
        if new is None or new.stream is None:
            raise SwapError(f"{program.name} has no bounded stream called '{old.name}'")
        if program.target != box.program.target:
            raise SwapError(f"the new code has {program.target}, but the stream has {box.program.target}")
        assert old.stream
        if problem := _mismatch(old.stream, new.stream) or routines.excess(program, new, box.limits):
            raise SwapError(problem)
        self._stream, self.names = new.stream, set(_carried(old.stream, new.stream))
        private = _private_imports(box.program, program)
        self._provisions = provided = provisions(private, {})
        names = (each.name for each in program.proof.imports)
        imports = [
            ~provided.names.index(name) if name in private else box.program.unit.global_names.index(name)
            for name in names
        ]
        self.linked = routines.LinkedRoutine(program, new, imports)
        self.linked.keep(provided)
        self.request = self.linked.record(
            "Successor", routine=self.linked.address, extra=new.stream.swap_bytes, provisions=id(provided)
        )
        # Another thread may drop a stream while the collector reads its frame, so code is let go of only here.
        in_use = weakref.WeakSet(box._swapped_code)
        box._swapped_code.clear()
        box._swapped_code += (*in_use, self.linked)

    def pack(self, arena: NativeArena, state: Mapping[str, Any]) -> None:
        layout, variables = self._stream.carried, self._stream.state
        start = arena.allocate(layout.size)
        arena.write(flat.Int(SLOT), FIRST_ARGUMENT, start, "state")
        for place, variable in enumerate(variables):
            if variable.name in state:
                arena.write(flat.BOOL, start + layout.offsets[place], True, variable.name)
                arena.write(
                    variable.layout, start + layout.offsets[len(variables) + place], state[variable.name], variable.name
                )


def _mismatch(old: Stream, new: Stream) -> str | None:
    if not (old.has_loop and new.has_loop):
        return "a swap happens at a reset, so both streams need a top-level `while` loop"
    for verb, before, after in (("is sent", old.sent, new.sent), ("yields", old.yielded, new.yielded)):
        if types.erased(before) != types.erased(after):
            return _redefined(before, after) or f"the new code {verb} {after}, but the stream {verb} {before}"
    if not types.texts_fit(old.sent, new.sent):
        return f"the new code is sent {new.sent}, which has a lower MaxLen than the stream takes now"
    earlier = _carried(old, new)
    return next(filter(None, (_state_mismatch(earlier.get(variable.name), variable) for variable in new.state)), None)


def _redefined(before: flat.Layout, after: flat.Layout) -> str | None:
    """What to say of two types that differ, and yet have the same name."""
    return f"the new code defines {after} differently" if str(before) == str(after) else None


def _carried(old: Stream, new: Stream) -> dict[str, StateVariable]:
    needed = {variable.name for variable in new.state if not variable.has_initial}
    return {variable.name: variable for variable in (*old.state, *(each for each in old.spare if each.name in needed))}


def _state_mismatch(old: StateVariable | None, new: StateVariable) -> str | None:
    if old is None:
        return None if new.has_initial else f"the new state variable '{new.name}' needs a constant initial value"
    if types.erased(old.layout) != types.erased(new.layout):
        reason = _redefined(old.layout, new.layout)
        reason = reason or f"'{new.name}' is {new.layout} in the new code, but {old.layout} now"
        return f"{reason}; rename '{new.name}' to start it afresh"
    if not types.texts_fit(old.layout, new.layout):
        return f"'{new.name}' may now hold a longer string than the new code allows"
    if not new.span[0] <= old.span[0] <= old.span[1] <= new.span[1]:
        return f"the new code's proof rests on the size of '{new.name}', which may now be another; rename it"
    return None


def _private_imports(running: Program, new: Program) -> dict[str, object]:
    """A tunable global that starts as it did stays the instance's own. Any other has the new program's value."""
    private = {}
    for each in new.proof.imports:
        if each.name in new.host:
            private[each.name] = new.host[each.name]
        elif each.initial is None:
            raise SwapError(f"the global '{each.name}' must start as a constant, for a swap to bring it in")
        elif repr(each) not in map(repr, running.proof.imports):
            private[each.name] = each.initial
    return private
