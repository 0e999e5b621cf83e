"""What a listing says of bounded code, whose types come from its proof rather than from inference."""

from collections.abc import Iterator

from pinfold.values.flat.proofs import Local, Parameter, Proof, Routine


def routine_notes(proof: Proof, routine: Routine) -> Iterator[str]:
    stream, bounds = routine.stream, routine.bounds
    result = f"Generator[{stream.yielded}, {stream.sent}, {routine.returned}]" if stream else routine.returned
    yield f"({', '.join(map(_declared, routine.parameters))}) -> {result}"
    parameters = {parameter.name for parameter in routine.parameters}
    if others := [local for local in proof.frames[routine.frame].locals if local.name not in parameters]:
        yield ", ".join(map(_declared, others))
    costs = f"at most {bounds.fuel:,} fuel{' a step' * bool(stream)}, {bounds.arena_bytes:,} arena bytes"
    yield costs + f", {bounds.state_bytes:,} state bytes" * bool(stream)


def helper_notes(proof: Proof, qualified_name: str) -> Iterator[str]:
    """A note for each version. A frame has only a bare name, which the methods of several classes may share."""
    for frame in proof.frames:
        if frame.name == qualified_name.rpartition(".")[2]:
            has_locals = frame.locals and frame.name == qualified_name
            yield "in bounded code" + (f", {', '.join(map(_declared, frame.locals))}" if has_locals else "")


def _declared(variable: Local | Parameter) -> str:
    return f"{variable.name}: {variable.layout}"
