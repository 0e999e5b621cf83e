"""Whole functions. A helper is compiled once for each list of argument types that it is called with."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from pinfold.bounds import ownership, statements, types, values, variables, verifier
from pinfold.bounds.body import Again, Body, Memory
from pinfold.bounds.definitions import in_scope, locals_of
from pinfold.bounds.refusals import RECURSION, UNBOUNDED_LOOP, UNBOUNDED_SIZE, Refusal, unsupported
from pinfold.bounds.values import Sharing, Val
from pinfold.ir.ops import Block, Function, Reg, ScriptFrame, Signature
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.proofs import Bounds, FrameInfo, Local
from pinfold.values.frames import BOUNDED_UNIT, UNIT_SHIFT
from pinfold.values.kinds import NativeKind
lazy from pinfold.bounds.program import Program

_DEEPEST_CALL = 40


class Compiled(NamedTuple):
    signature: Signature
    bounds: Bounds
    result: Val  # all that is known of what it returns
    reads_imports: bool
    frame: int


def build(program: Program, name: str, node: ast.AST, params: list[NativeKind], emit: Callable[[Body], None]) -> Body:
    """Emit a function's code, again and again until the types of its locals have settled."""
    memory = Memory()
    while True:
        kinds = NativeKind.POINTER, *params
        signature = Signature(program.new_symbol(name), kinds, None, collects=False)
        body = Body(program, Function(signature, [Reg(kind, f"p{n}") for n, kind in enumerate(kinds)]), node, memory)
        memory.is_settled = True
        try:
            _begin(body)
            emit(body)
        except Again:
            continue
        if memory.is_settled:
            return body


def _begin(body: Body) -> None:
    builder = body.builder
    builder.block.position = builder.position
    builder.assign(body.held_arena, body.arena)
    builder.assign(body.epoch, body.arena_field("epoch"))


def finish(body: Body, name: str, start: Block | None = None) -> Compiled:
    """Prove the function's bounds, and add it to the program."""
    program, function = body.program, body.builder.function
    bounds = verifier.verify(start or function.blocks[0], body.loops, program.bounds, body.stream is not None)
    names = [local for local in body.registers if not local.startswith(".")]
    described = (Local(local, body.memory.storage[local], local in body.referenced) for local in names)
    frame = len(program.proof.frames)
    program.proof.frames.append(FrameInfo(name, tuple(described)))
    slots = [body.held_arena, body.epoch, *(body.registers[local] for local in names)]
    function.script = ScriptFrame(BOUNDED_UNIT << UNIT_SHIFT | frame, slots, body.string(name) if body.stream else None)
    program.functions.append(function)
    program.bounds[function.signature] = bounds
    ty = body.memory.storage.get("return", types.NEVER)
    results = [values.either(val, val, ty) for val in body.results] or [Val(ty)]
    result = reduce(lambda left, right: values.either(left, right, ty), results)
    return Compiled(function.signature, bounds, result, body.reads_imports, frame)


def parameters_of(function: ast.FunctionDef) -> tuple[list[ast.arg], dict[str, ast.expr]]:
    """In order, and the defaults."""
    signature = function.args
    if signature.vararg or signature.kwarg:
        unsupported(function, "*args or **kwargs", "take a tuple, or a list with a MaxLen")
    positional = [*signature.posonlyargs, *signature.args]
    defaults = zip(positional[len(positional) - len(signature.defaults) :], signature.defaults, strict=True)
    pairs = (*defaults, *zip(signature.kwonlyargs, signature.kw_defaults, strict=True))
    return positional + signature.kwonlyargs, {parameter.arg: value for parameter, value in pairs if value}


def open_scope(body: Body, function: ast.FunctionDef, returns: ast.expr | None) -> None:
    program = body.program
    body.locals, body.mutated = locals_of(function), ownership.mutated_in(function)
    annotated = [(parameter.arg, parameter.annotation) for parameter in parameters_of(function)[0]]
    for node in in_scope(function):
        if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            annotated.append((node.target.id, node.annotation))
    for node in ast.walk(function):
        match node:
            case ast.Call(callee, [ast.Name(name)]) if program.builtin(body, callee) == "pinfold.ref":
                body.referenced |= {name} & body.locals
    for name, annotation in (*annotated, ("return", returns)):
        if ty := program.annotations.optional(annotation):
            body.declared[name] = ty
    program.checked.add(function)


def run_body(body: Body, function: ast.FunctionDef) -> None:
    statements.execute(body, function.body)
    if body.is_reachable:
        body.locate(function)
        declared = body.declared.get("return", flat.NONE)
        if flat.NONE in types.variants_of(declared):
            statements.finish(body, values.NONE)
        else:
            body.fail("TypeError", f"{function.name}() has ended without returning {declared}")


def specialise(caller: Body, function: ast.FunctionDef, args: list[Val]) -> Compiled:
    """One version serves all values of these types if it can be proven. Otherwise the arguments' ranges are used."""
    program = caller.program
    if function in program.calling or len(program.calling) > _DEEPEST_CALL:
        message = f"'{function.name}' is called recursively, or the calls go over {_DEEPEST_CALL} deep"
        caller.refuse(message, "write it as a `for` loop over a limited range", RECURSION)
    general = tuple(Val(val.ty) for val in args)
    found = _version(program, function, general)
    if isinstance(found, Refusal) and found.code in (UNBOUNDED_LOOP, UNBOUNDED_SIZE):
        found = _version(program, function, tuple(Val(val.ty, span=val.span) for val in args))
    if isinstance(found, Refusal):
        raise found.through(f"{function.name}, called at line {getattr(caller.node, 'lineno', 0)}")
    return found


def _version(program: Program, function: ast.FunctionDef, params: tuple[Val, ...]) -> Compiled | Refusal:
    def emit(body: Body) -> None:
        open_scope(body, function, function.returns)
        for parameter, val, reg in zip(
            parameters_of(function)[0], params, body.builder.function.params[1:], strict=True
        ):
            variables.assign(body, parameter.arg, replace(val, value=reg, sharing=Sharing.SHARED))
        run_body(body, function)

    if (function, params) not in program.versions:
        program.calling.append(function)
        try:
            body = build(program, function.name, function, [types.kind_of(val.ty) for val in params], emit)
            body.builder.function.signature.result = types.kind_of(body.memory.storage.get("return", types.NEVER))
            program.versions[function, params] = finish(body, function.name)
        except Refusal as refusal:
            program.versions[function, params] = refusal
        finally:
            program.calling.pop()
    return program.versions[function, params]
