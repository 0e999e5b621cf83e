"""The `@bounded` functions themselves, whose arguments and results are in the arena's slots."""

import ast
import inspect
from dataclasses import replace

from pinfold.bounds import conversions, functions, memory, module_names, variables
from pinfold.bounds.annotations import parsed
from pinfold.bounds.body import Body, Path
from pinfold.bounds.definitions import is_generator
from pinfold.bounds.refusals import UNBOUNDED_LOOP, UNBOUNDED_SIZE, WRONG_TYPE, Refusal, unsupported
from pinfold.bounds.streams import StreamBuilder
from pinfold.bounds.values import Sharing
from pinfold.ir.builder import integer
from pinfold.ir.ops import Block
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.ports import FIRST_ARGUMENT, MOST_ARGUMENTS, SLOT
from pinfold.values.flat.proofs import Parameter, Routine
from pinfold.values.kinds import NativeKind
lazy from pinfold.bounds.program import Program

_LARGEST_ARENA = 1 << 30


def compile_routine(program: Program, function: ast.FunctionDef) -> Routine:
    parameters = _parameters(program, function)
    if not is_generator(function):
        return _routine(program, function, parameters, trusts_ranges=False)
    try:
        return _routine(program, function, parameters, trusts_ranges=False)
    except Refusal as refusal:
        if refusal.code not in (UNBOUNDED_LOOP, UNBOUNDED_SIZE):
            raise
    return _routine(program, function, parameters, trusts_ranges=True)


def _parameters(program: Program, function: ast.FunctionDef) -> tuple[Parameter, ...]:
    (named, defaults), signature = functions.parameters_of(function), function.args
    if len(named) > MOST_ARGUMENTS:
        unsupported(function, f"over {MOST_ARGUMENTS} parameters", "gather some of them in a struct")
    found = []
    for node in named:
        if node.annotation is None:
            raise Refusal(
                node, WRONG_TYPE, f"the parameter '{node.arg}' has no annotation", f"write {node.arg}: int, or its type"
            )
        kind: int = inspect.Parameter.POSITIONAL_OR_KEYWORD
        if node not in signature.args:
            kind = inspect.Parameter.KEYWORD_ONLY if node in signature.kwonlyargs else inspect.Parameter.POSITIONAL_ONLY
        layout = program.annotations.closed(node.annotation, f"the parameter '{node.arg}'")
        found.append(Parameter(node.arg, layout, int(kind), node.arg in defaults))
    return tuple(found)


def _stream_annotations(program: Program, function: ast.FunctionDef) -> list[ast.expr | None]:
    """What it yields, is sent, and returns."""
    if function.returns is None:
        return [None] * 3
    name, arguments = program.annotations.parts(parsed(function.returns))
    if name not in ("Generator", "Iterator", "Iterable"):
        hint = "write Generator[Yielded, Sent, None]"
        raise Refusal(function.returns, WRONG_TYPE, "a stream's annotation must be a Generator or an Iterator", hint)
    return [*arguments, None, None, None][:3]


def _routine(
    program: Program, function: ast.FunctionDef, parameters: tuple[Parameter, ...], trusts_ranges: bool
) -> Routine:
    is_stream = is_generator(function)
    yields, is_sent, returns = _stream_annotations(program, function) if is_stream else (None, None, function.returns)
    sent = program.annotations.closed(is_sent, "what the stream is sent") if is_sent else flat.NONE
    starts: list[Block] = []

    def emit(body: Body) -> None:
        body.is_entry, body.builder.function.signature.result = True, NativeKind.WORD
        functions.open_scope(body, function, returns)
        carried: list[Path] = []
        if is_stream:
            body.stream = StreamBuilder(function, sent, trusts_ranges)
            if declared := program.annotations.optional(yields):
                body.declared["yield"] = declared
            carried, fresh = body.split(body.arena_field("is_carried"))
            body.merge(fresh)
        starts[:] = body.builder.block, *(path.block for path in carried)
        _receive(body, function, parameters)
        functions.run_body(body, function)
        if body.stream:
            body.stream.close(body, carried)

    body = functions.build(program, function.name, function, [], emit)
    compiled = functions.finish(body, function.name, starts[0])
    bounds = compiled.bounds._replace(state_bytes=body.stream.state_bytes if body.stream else 0)
    if bounds.arena_bytes + bounds.state_bytes > _LARGEST_ARENA:
        hint = "build fewer values inside its loops, or lower their limits"
        raise Refusal(function, UNBOUNDED_SIZE, f"'{function.name}' could need over 1 GiB of arena", hint)
    stream = body.stream.describe(body, starts[1]) if body.stream else None
    symbol, returned = compiled.signature.symbol, compiled.result.ty if body.results else flat.NONE
    return Routine(function.name, function.lineno, symbol, compiled.frame, parameters, returned, bounds, stream)


def _receive(body: Body, function: ast.FunctionDef, parameters: tuple[Parameter, ...]) -> None:
    """Every slot is read first, since a default may call a helper that uses the slots too."""
    defaults = functions.parameters_of(function)[1]
    vals = [memory.read_slot(body, each.layout, FIRST_ARGUMENT + SLOT * place) for place, each in enumerate(parameters)]
    for place, (parameter, val) in enumerate(zip(parameters, vals, strict=True)):
        if parameter.has_default:
            bit = body.compute("and", body.arena_field("omitted"), integer(1 << place))
            omitted, given = body.split(body.compute("ne", bit, integer(0)))
            body.merge(omitted)
            default = conversions.convert(body, module_names.evaluate_at_top(body, defaults[parameter.name]), val.ty)
            val = conversions.choose(body, [(given[0], val), (body.leave()[0], default)])
        variables.assign(body, parameter.name, replace(val, sharing=Sharing.SHARED))
