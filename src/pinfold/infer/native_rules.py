"""What some builtins give, where a flow cannot say it."""

import struct
from functools import partial

from pinfold.infer import calls, intervals, protocols, subscripts, types
from pinfold.infer.lattice import only_atom, parts_of
from pinfold.infer.rules import RULES, rule
from pinfold.infer.types import (
    ANY,
    NEVER,
    SIZE,
    SOME_CLASS,
    STR,
    Container,
    Descriptor,
    FixedTuple,
    Instances,
    Interval,
    NativeValue,
    NumberView,
    ScriptClass,
    Series,
    SuperProxy,
    Ty,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.syntax.flow import Literal
from pinfold.values.kinds import ItemKind


def _series(world: World, name: str | None, items: Ty) -> Ty:
    return world.lattice.structured(Series(name, items))


@rule("builtins.len")
def _length(world: World, value: Ty) -> Ty:
    protocols.test(world, value)
    is_in_memory = all(name not in (None, "range") for name in value.class_names())
    return SIZE if is_in_memory else types.of_ints(0, (1 << 63) - 1)


@rule("range")
def _range(world: World, first: Ty, second: Ty | None = None, step: Ty | None = None) -> Ty:
    protocols.unknown(world, first, second or NEVER, step or NEVER)
    start, stop, stride = (
        ty.interval if ty.is_integral and ty.interval else types.ALL_INTS
        for ty in (first if second else types.of_ints(0, 0), second or first, step or types.of_ints(1, 1))
    )
    rising, falling = Interval(start.low, stop.high - 1), Interval(stop.low + 1, start.high)
    possible = [span for span, happens in ((rising, stride.high > 0), (falling, stride.low < 0)) if happens]
    return _series(world, "range", world.union([Ty(0, intervals.meet(span, types.ALL_INTS)) for span in possible]))


# No loop lives to take this many steps, so a counter that goes up by one cannot get further from its start.
MOST_PASSES = 1 << 60


@rule("enumerate")
def _enumerate(world: World, iterable: Ty, first: Ty | None = None, *, start: Ty | None = None) -> Ty:
    origin = first or start or types.of_ints(0, 0)
    world.escape(origin)
    low, high = origin.interval if origin.is_integral and origin.interval else types.ALL_INTS
    pair = FixedTuple((types.of_ints(low, high + MOST_PASSES), protocols.items_of(world, iterable)))
    return _series(world, None, world.lattice.structured(pair))


@rule("zip")
def _zip(world: World, *iterables: Ty, strict: Ty = NEVER) -> Ty:
    protocols.test(world, strict)
    row = FixedTuple(tuple(protocols.items_of(world, iterable) for iterable in iterables))
    return _series(world, None, world.lattice.structured(row))


@rule("map")
def _map(world: World, function: Ty, *iterables: Ty, strict: Ty = NEVER) -> Ty:
    protocols.test(world, strict)
    items = [protocols.items_of(world, iterable) for iterable in iterables]
    return _series(world, None, calls.call_dynamically(world, function, items, ()) if all(items) else NEVER)


@rule("reversed")
def _reversed(world: World, sequence: Ty) -> Ty | None:
    return (
        None
        if sequence.is_any or protocols.instances_in(sequence)
        else _series(world, None, protocols.items_of(world, sequence))
    )


def _packed(name: str, typecode: str) -> Ty:
    size = struct.calcsize(typecode)
    if typecode in "fd":
        return of_atom(NumberView(name, ItemKind.FLOAT, types.FLOAT, size))
    kind, least = (ItemKind.SIGNED, -1 << 8 * size - 1) if typecode.islower() else (ItemKind.UNSIGNED, 0)
    return of_atom(NumberView(name, kind, types.of_ints(least, least + (1 << 8 * size) - 1), size))


@rule("array.array")
def _array(world: World, *args: Ty) -> Ty | None:
    """For a call that spells out the type code."""
    step = world.step
    is_direct = step.kind == "call" and not step.attr and len(step.args) - 1 == len(args) > 0
    if not (is_direct and isinstance(code := step.args[1], Literal) and code.value in tuple("bBhHiIlLqQfd")):
        return None
    protocols.unknown(world, *args)
    return _packed("array.array", str(code.value))


@rule("bytearray")
def _byte_array(world: World, *args: Ty) -> Ty:
    protocols.unknown(world, *args)
    return _packed("bytearray", "B")


@rule(*(f"{cls}.__{stem}__" for cls in ("array.array", "bytearray") for stem in ("mul", "rmul", "imul")))
def _repeated_numbers(world: World, numbers: Ty, times: Ty) -> Ty | None:
    return numbers if isinstance(only_atom(numbers), NumberView) and times.is_integral else None


@rule("bytearray.__iadd__")
def _extended_bytes(world: World, target: Ty, more: Ty) -> Ty | None:
    return target if isinstance(only_atom(target), NumberView) and more.class_name in ("bytes", "bytearray") else None


@rule("builtins.chr")
def _character(world: World, code_point: Ty) -> Ty | None:
    return types.CHAR if code_point.is_integral else None


@rule("builtins.iter")
def _iterator(world: World, iterable: Ty) -> Ty:
    return protocols.iterator_of(world, iterable)


@rule("str.__mod__", "str.format")
def _format(world: World, template: Ty, *values: Ty) -> Ty | None:
    """A template can ask for items, attributes and conversions, none of which change or call anything in plain data."""
    return STR if all(protocols.is_plain_data(world, ty) for ty in values) else None


@rule("type")
def _type(world: World, value: Ty) -> Ty | None:
    found = [of_atom(SOME_CLASS)] * value.is_any
    for part in parts_of(value):
        atom = only_atom(part)
        if not (isinstance(atom, Instances) or part.class_name):
            return None
        found.append(of_atom(atom.cls if isinstance(atom, Instances) else NativeValue(str(part.class_name), True)))
    return world.union(found)


@rule("_native.wrap")
def _wrap(world: World, wrapper: Ty, plain: Ty) -> Ty | None:
    cls, items = only_atom(wrapper), only_atom(plain)
    if not (isinstance(cls, ScriptClass) and isinstance(items, FixedTuple) and len(items.parts) == len(cls.item_names)):
        return None
    for name, ty in zip(cls.item_names, items.parts, strict=True):
        world.widen(world.escapes.field(cls, name), ty)
    return of_atom(Instances(cls))


@rule("super")
def _super(world: World, after: Ty, receiver: Ty) -> Ty | None:
    cls = only_atom(after)
    is_known = receiver.only_atoms and all(isinstance(atom, Instances | ScriptClass) for atom in receiver.atoms)
    if isinstance(cls, ScriptClass) and is_known:
        return world.lattice.structured(SuperProxy(cls, receiver))
    # A dynamic class has no instance that the analysis follows, so nothing more can be reached this way.
    return protocols.unknown(world, after, receiver) if after.is_any else None


def _descriptor(name: str, world: World, function: Ty, /) -> Ty:
    return world.lattice.structured(Descriptor(name, function))


RULES.update({name: partial(_descriptor, name) for name in ("property", "staticmethod", "classmethod")})


@rule("property.setter")
def _with_setter(world: World, original: Ty, setter: Ty) -> Ty | None:
    atom = only_atom(original)
    return (
        world.lattice.structured(Descriptor(atom.name, atom.function, setter)) if isinstance(atom, Descriptor) else None
    )


@rule("_native.element_reference", "_native.cell_reference")
def _element_reference(world: World, owner: Ty, index: Ty) -> Ty:
    subscripts.index_with(world, index)
    cells = [atom.items for atom in owner.atoms if isinstance(atom, Container) and atom.name in ("list", "cell")]
    return ANY if owner.is_any else world.union(map(world.reference_to, cells))
