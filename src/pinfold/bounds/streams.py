"""Streams: bounded generators, whose first top-level `while` loop resets the arena at the end of each pass.

The state is the locals that a pass may read before it assigns them. The reset copies their bodies and strings into the
persistent region, where each has a home. A stream that a swap starts has no first pass: it takes its state from the
old one, and goes straight to the reset.
"""

import ast
from dataclasses import replace

from pinfold.bounds import (
    expressions,
    functions,
    host_calls,
    memory,
    module_names,
    ownership,
    statements,
    types,
    values,
    variables,
    verifier,
)
from pinfold.bounds.body import Body, Path
from pinfold.bounds.definitions import bound_name
from pinfold.bounds.refusals import UNBOUNDED_SIZE
from pinfold.bounds.values import Val
from pinfold.infer.types import ALL_INTS
from pinfold.ir.builder import INT, integer
from pinfold.ir.ops import Block
from pinfold.values import word
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
from pinfold.values.flat.ports import FIRST_ARGUMENT, RESULT_SLOT, STATE_START
from pinfold.values.flat.proofs import StateVariable, Stream, carried_layout
from pinfold.values.kinds import NativeKind

# A variable that holds only literals has room for one this long, which a swap may bring from the old code.
_ANY_LITERAL = flat.Text(64, 64, flat.Origin.STATIC)


class StreamBuilder:
    """With `trusts_ranges`, the proof uses the ranges of ints from before the loop, and so a swap must respect them."""

    def __init__(self, function: ast.FunctionDef, sent: Layout, trusts_ranges: bool) -> None:
        self._function, self._sent, self._trusts_ranges = function, sent, trusts_ranges
        self._loop = next((node for node in function.body if isinstance(node, ast.While)), None)
        self._head: Block | None = None
        self._at_head: dict[str, Val] = {}
        self._initialised: set[str] = set()
        self.state: dict[str, None] = {}
        self.pass_ends: list[Path] = []
        self.state_bytes = 0

    def emit_yield(self, body: Body, node: ast.expr | None) -> Val:
        val = expressions.lend(body, node, variables.wanted_for(body, "yield")) if node else values.NONE
        if types.Reference in val.ty.kinds:
            body.refuse("a reference cannot leave its function", "yield its .value")
        val, onward = variables.fitted(body, "yield", val)[0], body.builder.new_block()
        memory.write_slot(body, val, RESULT_SLOT)
        if isinstance(self._sent, flat.Int | flat.Float) and isinstance(val.ty, flat.Int | flat.Float):
            is_fed = body.call(verifier.FEED_ON, body.arena, integer(self._sent.size), integer(val.ty.size))
            body.builder.branch(is_fed, onward, suspend := body.builder.new_block())
            body.builder.block = suspend
        body.builder.compute("yield", NativeKind.WORD, (integer(word.NONE, NativeKind.WORD),))
        body.go_on_in(onward)
        return replace(memory.read_slot(body, self._sent, FIRST_ARGUMENT), sharing=values.Sharing.SHARED)

    def begin_pass(self, body: Body, node: ast.While, head: Block) -> bool:
        """Gives whether this is the loop that resets. If so, any local may have come from another stream."""
        if node is not self._loop:
            return False
        for name, known in list(body.facts.items()):
            if name not in body.memory.storage:
                del body.facts[name]
                continue
            keeps_span = self._trusts_ranges or isinstance(known.ty, flat.List)
            fact = Val(body.memory.storage[name], sharing=known.sharing, is_carried=True)
            body.facts[name] = (
                replace(fact, span=known.span) if keeps_span and not isinstance(known.ty, flat.Union) else fact
            )
        self._head, self._at_head = head, dict(body.facts)
        return True

    def close(self, body: Body, carried: list[Path]) -> None:
        """Emit the reset, now that the state is known, and the way into it for a swap."""
        if not (self._loop and self._head):
            body.merge(carried)
            body.builder.effect("unreachable")
            return
        body.locate(self._loop)
        for name in self.state:
            self._check(body, name)
        body.merge(carried)
        self._take_over(body)
        body.merge([*self.pass_ends, *body.leave()], self._head)
        body.facts = dict(self._at_head)
        self._persist(body)
        must_hand_over = body.call("arenas.end_pass", body.arena)
        body.builder.assign(body.epoch, body.arena_field("epoch"))
        for name, register in body.registers.items():
            if name not in self.state and not name.startswith(".") and not _is_plain(body.memory.storage[name]):
                body.builder.effect("unbind", (), register)
        pause = body.builder.new_block()
        body.builder.branch(must_hand_over, pause, self._head, likely=False)
        body.builder.block = pause
        body.builder.compute("yield", NativeKind.WORD, (integer(word.FALSE, NativeKind.WORD),), "hand over")
        body.builder.effect("unreachable")

    def _check(self, body: Body, name: str) -> None:
        ty = body.memory.storage[name]
        if _has_built_text(ty):
            message = f"'{name}' keeps a string from one pass to the next, so that string needs a MaxLen"
            body.refuse(message, f"declare it, as in {name}: Annotated[str, MaxLen(100)] = ...", UNBOUNDED_SIZE)
        if isinstance(ty, flat.Text) and ty.origin is flat.Origin.STATIC and not types.texts_fit(_ANY_LITERAL, ty):
            body.memory.storage[name], body.memory.is_settled = types.join(ty, _ANY_LITERAL, body.target) or ty, False
        if types.Reference in ty.kinds:
            body.refuse(f"the reference '{name}' cannot be kept from one pass to the next", "take it inside the loop")

    def _take_over(self, body: Body) -> None:
        """Run the constant initialisations, and then put each variable that the old stream had in its place."""
        for name, default in functions.parameters_of(self._function)[1].items():
            variables.assign(body, name, module_names.evaluate_at_top(body, default))
        before = self._function.body[: self._function.body.index(self._loop)]  # type: ignore[arg-type]
        for node in before:
            if _is_constant(body, self._function, node):
                statements.execute(body, [node])
            else:
                for name in variables.changed_by(node) | ownership.mutated_in(node):
                    body.facts.pop(name, None)
        self._initialised = set(body.facts)
        layouts = [body.memory.storage[name] for name in self.state]
        parts = memory.parts(body, memory.read_slot(body, carried_layout(layouts), FIRST_ARGUMENT))
        for name, is_there, val in zip(self.state, parts, parts[len(layouts) :], strict=False):
            yes, no = body.split(is_there.value) if name in self._initialised else (body.leave(), [])
            body.merge(yes)
            variables.put(body, name, val, val.ty)
            body.merge([*body.leave(), *no])

    def _persist(self, body: Body) -> None:
        vals = {name: variables.read(body, name) for name in self.state}
        homes = flat.Record(tuple(body.memory.storage[name] for name in self.state))
        offsets = dict(zip(self.state, homes.offsets, strict=True))
        assigned = {bound_name(node) for node in ast.walk(self._loop)}  # type: ignore[arg-type]
        bodies = sorted(
            (name for name in self.state if isinstance(vals[name].ty, flat.Composite)), key=assigned.__contains__
        )
        # One of those that are assigned may be a view into the home of another, so all but the first are set aside.
        vals |= {name: memory.copy(body, vals[name]) for name in [name for name in bodies if name in assigned][1:]}
        for name in bodies:
            home = memory.slot_address(body, STATE_START + offsets[name])
            there, away = body.split(body.compute("same", vals[name].value, home))
            body.merge(away)
            memory.store(body, vals[name], home)
            body.merge([*body.leave(), *there])
            body.builder.assign(variables.register(body, name), home)
            vals[name] = values.at(vals[name], home)
        text_bytes = flat.text_bytes(homes, static_too=False)
        self.state_bytes = homes.size + text_bytes
        if text_bytes:
            _keep_strings(body, vals, STATE_START + homes.size, text_bytes)
        for val in vals.values():
            memory.each_leaf(
                body, val, flat.Opaque, lambda leaf: (body.call("arenas.keep_object", body.arena, leaf.value), leaf)[1]
            )

    def describe(self, body: Body, carried: Block) -> Stream:
        storage = body.memory.storage
        known = {
            name: StateVariable(name, storage[name], tuple(fact.span), name in self._initialised)
            for name, fact in self._at_head.items()
        }
        state = tuple(map(known.pop, self.state))
        spare = tuple(
            variable._replace(span=tuple(ALL_INTS)) for variable in known.values() if _is_plain(variable.layout)
        )
        swap_bytes = verifier.verify(carried, body.loops, body.program.bounds, is_stream=True).arena_bytes
        return Stream(self._sent, storage.get("yield", flat.NONE), state, spare, bool(self.pass_ends), swap_bytes)


def _keep_strings(body: Body, vals: dict[str, Val], home: int, most: int) -> None:
    """They are gathered in the top first, since some may be in the way of others."""
    staging, used = memory.allocate(body, most), body.builder.variable(INT)
    body.builder.assign(used, integer(0))

    def keep(string: Val) -> Val:
        kept = body.call("flat_text.keep", body.arena, string.value, staging, used, integer(home))
        body.builder.assign(used, body.compute("add", used, body.call("flat_text.kept_size", string.value)))
        return replace(string, value=kept)

    for name, val in vals.items():
        kept = memory.each_leaf(body, val, flat.Text, keep)
        if isinstance(val.ty, flat.Text):
            body.builder.assign(variables.register(body, name), kept.value)
    memory.move(body, memory.slot_address(body, home), staging, 2 * most, used)


def _is_plain(ty: Layout) -> bool:
    """Whether its values mean the same after a reset."""
    return isinstance(ty, flat.Nothing | flat.Scalar) and not isinstance(ty, flat.Opaque)


def _has_built_text(ty: Layout) -> bool:
    return ty.origin is flat.Origin.BUILT if isinstance(ty, flat.Text) else any(map(_has_built_text, ty.children))


def _is_constant(body: Body, function: ast.FunctionDef, node: ast.stmt) -> bool:
    """Whether a statement only gives locals values that depend on neither the arguments nor the host."""
    if not isinstance(node, ast.Assign | ast.AnnAssign) or ownership.mutated_in(node):
        return False
    parameters = {parameter.arg for parameter in functions.parameters_of(function)[0]}
    own = {
        bound_name(inner) for part in ast.walk(node) if isinstance(part, ast.comprehension) for inner in ast.walk(part)
    }
    for inner in ast.walk(node):
        if isinstance(inner, ast.Yield) or (isinstance(inner, ast.Call) and host_calls.is_host_call(body, inner)):
            return False
        if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Load) and inner.id in body.locals - own:
            if inner.id not in body.facts or inner.id in parameters:
                return False
    return True
