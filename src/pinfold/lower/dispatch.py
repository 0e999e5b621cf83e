"""Choosing among a script's classes by their tags."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial

from pinfold.infer.types import NONE_BIT, Instances, ScriptClass
from pinfold.ir.builder import integer
from pinfold.ir.ops import Block, Value
from pinfold.lower.context import Lowering
from pinfold.lower.values import Val
from pinfold.values.word import NONE


def without_none(code: Lowering, owner: Val, name: str, fail: Callable[[], None] | None = None) -> Val:
    """Raise the `AttributeError` for None now, leaving only the other classes. A store has its own way to `fail`."""
    if not owner.ty.scalars & NONE_BIT:
        return owner
    builder = code.builder
    present = builder.fork(builder.primitive("eq", code.word(owner), integer(NONE)), likely=False)
    if fail:
        fail()
    code.apply("attributes.raise_missing", code.literal(None), code.string(name))
    builder.block = present
    return Val(owner.value, owner.ty._replace(scalars=owner.ty.scalars & ~NONE_BIT))


def has_class(code: Lowering, val: Val, name: str) -> Value:
    """Whether a value is exactly of a builtin class that has one layout."""
    layout = next(layout for layout in code.runtime.layouts.values() if layout.class_name == name)
    return code.apply("words.has_layout", val, integer(layout.number)).value


def by_class[Way: Hashable](
    code: Lowering,
    owner: Val,
    ways: Iterable[tuple[ScriptClass, Way]],
    emit: Callable[[Way, Val], Val | None],
    otherwise: Callable[[], Val | None] | None = None,
) -> Val | None:
    """Emit each distinct way once, given the owner as a pointer. `otherwise` takes any class that has none."""
    builder = code.builder
    groups: dict[Way, list[ScriptClass]] = {}
    for cls, way in sorted(ways, key=lambda pair: pair[0].flow.tag):
        groups.setdefault(way, []).append(cls)
    only_instances = bool(owner.ty.only_atoms) and all(isinstance(atom, Instances) for atom in owner.ty.atoms)
    is_complete = only_instances and sum(map(len, groups.values())) == len(owner.ty.atoms)
    arms: list[tuple[Block, Callable[[], Val | None]]] = []
    if not is_complete:
        assert otherwise
        arms.append((builder.new_block(), otherwise))
    if not only_instances:
        layout = integer(code.runtime.layouts["Instance"].number)
        onward = builder.new_block()
        builder.branch(code.apply("words.has_layout", owner, layout).value, onward, arms[0][0])
        builder.block = onward
    pointer = code.pointer(owner)
    if is_complete and len(groups) == 1:
        return emit(next(iter(groups)), Val(pointer, owner.ty))
    targets = {}
    for way, classes in groups.items():
        arms.append((builder.new_block(), partial(emit, way, Val(pointer, owner.ty))))
        targets.update({cls.flow.tag: arms[-1][0] for cls in classes})
    builder.effect(
        "switch",
        (code.load_field(code.load_field(pointer, "Instance", "cls"), "Class", "tag"),),
        tuple(targets),
        arms[0][0],
        *targets.values(),
    )
    return code.merge(arms)
