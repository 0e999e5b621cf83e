"""The checking mode: asserts at run time that each value has the type that was inferred for it."""

import math

from pinfold.infer.types import ALL_INTS, Instances, Ty
from pinfold.ir import boxing
from pinfold.lower.values import Val
lazy from pinfold.lower.context import Lowering


def assert_type(code: Lowering, val: Val, ty: Ty) -> None:
    if ty.is_any:
        return
    tags = sorted(atom.cls.flow.tag for atom in ty.atoms if isinstance(atom, Instances))
    others = ty._replace(atoms=frozenset(atom for atom in ty.atoms if not isinstance(atom, Instances)))
    classes = code.heap_literal(
        (*tags, *sorted({name and name.rpartition(".")[2] for name in others.class_names()}, key=str))
    )
    bounds = [code.runtime.word(None if abs(end) == math.inf else end) for end in ty.ints or ALL_INTS]
    code.call("checking.assert_type", boxing.box(code.builder, code.runtime, val.value), classes, *bounds)
