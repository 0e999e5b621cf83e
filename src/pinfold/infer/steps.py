"""What each kind of step does to types. A rule gets the types of the step's arguments, none of them empty."""

from collections.abc import Callable

from pinfold.infer import (
    arithmetic,
    attributes,
    calls,
    classes,
    intervals,
    library,
    native_rules,
    protocols,
    subscripts,
)
from pinfold.infer.constants import template_type
from pinfold.infer.lattice import only_atom
from pinfold.infer.results import AttributeCase
from pinfold.infer.rules import Rule, registrar
from pinfold.infer.types import (
    ANY,
    BOOL,
    NEVER,
    STR,
    Closure,
    Container,
    FixedTuple,
    Generators,
    Interval,
    Series,
    Ty,
    TypeCell,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.syntax.flow import ClassFlow, FunctionFlow, Literal, Native, Step, Var

RULES: dict[str, Rule] = {
    **dict.fromkeys(
        "import check_bound unbind delete_global delete_cell check_resumption jump fail unreachable".split(),
        lambda world, step, *args: None,
    ),
    **dict.fromkeys(("peek", "glimpse"), lambda world, step: ANY),
    "copy": lambda world, step, value: value,
    "is": lambda world, step, left, right: BOOL,
    "concatenate": lambda world, step, *parts: STR,
    "template": lambda world, step: template_type(world, step.attr),
    "new_cell": lambda world, step, *initial: world.container("cell", *initial),
    "load_cell": lambda world, step, cell: protocols.items_of(world, cell),
    "tuple": lambda world, step, *parts: world.lattice.structured(FixedTuple(parts)),
    "list": lambda world, step, *items: world.container("list", world.union(items)),
    "call": lambda world, step, callee, *args: calls.call(world, callee, args, step.attr),
    "next": lambda world, step, iterator: protocols.next_of(world, iterator),
    "branch": lambda world, step, condition: protocols.test(world, condition),
}

_rule = registrar(RULES)


@_rule("load_global")
def _load_global(world: World, step: Step) -> Ty:
    if step.attr.unit == world.unit.number:
        return world.read(world.globals[step.attr.slot])
    return library.load(world, world.libraries[step.attr.unit - 1], step.attr.name)


@_rule("store_global")
def _store_global(world: World, step: Step, value: Ty) -> None:
    world.widen(world.globals[step.attr.slot], value)


@_rule("store_cell")
def _store_cell(world: World, step: Step, cell: Ty, value: Ty) -> None:
    if cell.is_any:
        world.escape(value)
    for atom in cell.atoms:
        assert isinstance(atom, Container)
        world.widen(atom.items, value)


@_rule("refer_to_local")
def _refer_to_local(world: World, step: Step, initial: Ty = NEVER) -> Ty:
    world.widen(world.storage[step.attr], initial)
    return world.reference_to(world.storage[step.attr], step.attr)


@_rule("refer_to_global")
def _refer_to_global(world: World, step: Step) -> Ty:
    return world.reference_to(world.globals[step.attr.slot])


@_rule("capture")
def _capture(world: World, step: Step) -> Ty:
    return world.read(world.closures[world.reader.progress.spec.flow].captures[step.attr])


@_rule("function")
def _function(world: World, step: Step, *args: Ty) -> Ty:
    flow: FunctionFlow = step.attr
    if flow not in world.closures:
        defaults, captures = ([TypeCell() for _ in range(count)] for count in (len(flow.defaults), flow.capture_count))
        world.closures[flow] = Closure(flow, defaults, captures, world.runs_once(), step)
    closure = world.closures[flow]
    for cell, ty in zip((*closure.defaults, *closure.captures), args, strict=True):
        world.widen(cell, ty)
    return of_atom(closure)


@_rule("class")
def _class(world: World, step: Step, *args: Ty) -> Ty:
    flow: ClassFlow = step.attr
    return classes.define(world, flow, args[: flow.base_count], args[flow.base_count :])


def _gives_way(left: Ty, right: Ty) -> bool:
    """Whether the right operand's reflected method might be tried first, because it is of a subclass."""
    ancestors = {base for atom in protocols.instances_in(right) for base in atom.cls.mro[1:]}
    return right.is_any or any(atom.cls in ancestors for atom in protocols.instances_in(left))


def _either(direct: Ty | None, otherwise: Callable[[], Ty]) -> Ty:
    return otherwise() if direct is None else direct


@_rule("binary")
def _binary(world: World, step: Step, left: Ty, right: Ty) -> Ty:
    stem, in_place = step.attr
    direct = None
    if (receivers := protocols.instances_in(left)) and not _gives_way(left, right):
        updates = in_place and any(classes.class_attribute(world, atom.cls.mro, f"__i{stem}__") for atom in receivers)
        direct = calls.call_special(world, left, f"__{'i' * updates}{stem}__", right)
    return _either(direct, lambda: arithmetic.binary(world, stem, in_place, left, right))


@_rule("unary")
def _unary(world: World, step: Step, operand: Ty) -> Ty:
    direct = calls.call_special(world, operand, f"__{step.attr}__")
    return _either(direct, lambda: arithmetic.unary(world, step.attr, operand))


@_rule("get_item")
def _get_item(world: World, step: Step, container: Ty, key: Ty) -> Ty:
    direct = calls.call_special(world, container, "__getitem__", key)
    return _either(direct, lambda: subscripts.get_item(world, container, key))


@_rule("set_item")
def _set_item(world: World, step: Step, container: Ty, key: Ty, value: Ty) -> None:
    if calls.call_special(world, container, "__setitem__", key, value) is None:
        subscripts.set_item(world, container, key, value)


@_rule("compare", "test")
def _compare(world: World, step: Step, left: Ty, right: Ty) -> Ty:
    direct = None if _gives_way(left, right) else calls.call_special(world, left, f"__{step.attr}__", right)
    if direct in (BOOL, NEVER):
        return direct
    world.plan = None
    result = protocols.compare(world, left, right)
    return BOOL if step.kind == "test" else world.join(BOOL, result)


@_rule("not")
def _not(world: World, step: Step, operand: Ty) -> Ty:
    protocols.test(world, operand)
    return BOOL


@_rule("contains")
def _contains(world: World, step: Step, container: Ty, item: Ty) -> Ty:
    subscripts.contains(world, container, item)
    return BOOL


@_rule("dict")
def _dict(world: World, step: Step, *parts: Ty) -> Ty:
    made = world.container("dict")
    protocols.put(world, made, world.union(parts[::2]), world.union(parts[1::2]))
    return made


@_rule("get_attribute")
def _get_attribute(world: World, step: Step, owner: Ty) -> Ty:
    cases: list[AttributeCase] = []
    result = attributes.get_attribute(world, owner, step.attr, cases)
    world.plan = cases
    return result


@_rule("load_method")
def _load_method(world: World, step: Step, owner: Ty) -> Ty:
    source = step.args[0].definition if isinstance(step.args[0], Var) else None
    if owner.is_any and step.attr == "__init__" and source and source.args[:1] == (Native("super"),):
        return ANY  # The receiver is of a dynamic class, so this reaches no method that is being followed.
    return attributes.get_attribute(world, owner, step.attr)


@_rule("set_attribute")
def _set_attribute(world: World, step: Step, owner: Ty, value: Ty) -> None:
    world.plan = attributes.set_attribute(world, owner, step.attr, value)


@_rule("call_method")
def _call_method(world: World, step: Step, loaded: Ty, owner: Ty, *args: Ty) -> Ty:
    lookup = step.args[0]
    assert isinstance(lookup, Var) and lookup.definition
    return calls.call_method(world, loaded, owner, lookup.definition.attr, args, step.attr)


def counts_by_one(iterable: object) -> Step | None:
    """The call that makes the operand, if that is `range` with a step of one."""
    call = iterable.definition if isinstance(iterable, Var) else None
    if call and call.kind == "call" and call.args[0] == Native("range") and not call.attr:
        step = call.args[3] if len(call.args) > 3 else Literal(1)
        return call if isinstance(step, Literal) and step.value == 1 else None
    return None


@_rule("iterate")
def _iterate(world: World, step: Step, iterable: Ty) -> Ty:
    atom, call = only_atom(iterable), counts_by_one(step.args[0])
    facts = world.reader.progress.spec.facts
    if call and facts and isinstance(atom, Series) and atom.items.ints:
        start = facts[call].args[1] if len(call.args) > 2 else Ty(0, Interval(0, 0))
        if start.is_int and start.ints:
            reach = Interval(start.ints.low, start.ints.high + native_rules.MOST_PASSES)
            return of_atom(Series(None, Ty(0, intervals.meet(atom.items.ints, reach))))
    direct = calls.call_special(world, iterable, "__iter__")
    if direct and direct.class_name == "generator":
        return direct
    world.plan = None
    return protocols.iterator_of(world, iterable)


@_rule("unpack")
def _unpack(world: World, step: Step, value: Ty) -> Ty:
    fixed = {atom: plain for atom in value.atoms if isinstance(plain := protocols.as_tuple(world, atom), FixedTuple)}
    items = protocols.items_of(world, value._replace(atoms=value.atoms.difference(fixed)))
    found = [of_atom(plain) for plain in fixed.values() if len(plain.parts) == step.attr]
    return world.union([*found, of_atom(FixedTuple((items,) * step.attr)) if items or not step.attr else NEVER])


@_rule("item")
def _item(world: World, step: Step, parts: Ty) -> Ty:
    return subscripts.get_item(world, parts, Ty(0, Interval(step.attr, step.attr)))


@_rule("return")
def _return(world: World, step: Step, value: Ty) -> None:
    spec = world.reader.progress.spec
    world.widen(spec.result, value)
    if spec.flow.is_generator:  # It can come out in a `StopIteration`.
        world.escape(value)


@_rule("yield")
def _yield(world: World, step: Step, value: Ty) -> Ty:
    spec = world.reader.progress.spec
    world.widen(spec.yielded, value)
    return world.read(spec.sent)


@_rule("delegate")
def _delegate(world: World, step: Step, source: Ty, sent: Ty) -> Ty:
    for atom in source.atoms:
        if isinstance(atom, Generators):
            world.widen(atom.spec.sent, sent)
        elif not isinstance(atom, Series):
            protocols.unknown(world, of_atom(atom), sent)
    return protocols.unknown(world, sent) if source.is_any else protocols.next_of(world, source)
