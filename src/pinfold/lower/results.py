"""How a direct call gets its result. A new tuple's parts come back in the caller's native frame, unboxed."""

from collections.abc import Sequence

from pinfold.infer.results import Specialisation
from pinfold.ir.builder import zero
from pinfold.ir.ops import Access, Value
from pinfold.lower.context import Lowering
from pinfold.lower.conversions import convert
from pinfold.lower.values import BOOL, Parts, Val, kind_of, natural
from pinfold.values.kinds import NativeKind


def _access(kind: NativeKind) -> Access:
    return Access(1 if kind is BOOL else 8, region="parts")


def call(code: Lowering, spec: Specialisation, args: Sequence[Value]) -> Val | Parts:
    builder, signature = code.builder, code.unit.signature_of(spec)
    if not spec.result_parts:
        result = builder.call(signature, *args)
        return natural(result) if spec.flow.is_generator else Val(result, spec.result.ty)
    room = builder.compute("reserve", NativeKind.ADDRESS, (), 8 * len(spec.result_parts))
    builder.call(signature, *args, room)
    kinds = [(kind_of(ty), ty) for ty in spec.result_parts]
    return Parts([Val(builder.load(kind, room, 8 * at, _access(kind)), ty) for at, (kind, ty) in enumerate(kinds)])


def give_parts(code: Lowering) -> None:
    """The room is not traced, so nothing may allocate once the first part is there."""
    builder, returned, types = code.builder, code.raw_arg(0), code.spec.result_parts
    parts = (
        returned.parts
        if isinstance(returned, Parts)
        else [code.tuple_item(code.arg(0), at) for at in range(len(types))]
    )
    values = [
        convert(code, code.settle(code.real(part), ty), kind_of(ty)) for part, ty in zip(parts, types, strict=True)
    ]
    for index, value in enumerate(values):
        builder.store(builder.function.params[-1], 8 * index, value, _access(value.kind))
    builder.effect("return", (zero(BOOL),))
