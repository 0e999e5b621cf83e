"""Calls.

A call whose target is known goes straight to a specialisation. Any other goes through the runtime, to the
function's entry, whose parameters are the join of all that reaches it that way.
"""

from collections.abc import Sequence

from pinfold.infer import attributes, classes, library, natives, protocols
from pinfold.infer.binding import Binding, bind
from pinfold.infer.lattice import only_atom, parts_of
from pinfold.infer.results import Construction, DirectCall, MethodCase, Receiver, SpecialCall, Specialisation
from pinfold.infer.types import (
    NEVER,
    NONE,
    NONE_BIT,
    STR,
    Atom,
    Closure,
    Descriptor,
    FixedTuple,
    Generators,
    Getter,
    Instances,
    LibraryValue,
    Memoised,
    Method,
    NativeValue,
    Plain,
    ScriptClass,
    Series,
    SuperProxy,
    Ty,
    of_atom,
)
from pinfold.infer.world import World

MOST_CASES = 16


def _parameter_types(world: World, closure: Closure, args: Sequence[Ty], binding: Binding) -> list[Ty] | None:
    """None if the call leaves out a parameter that has no default."""
    flow = closure.flow
    defaults = dict(zip(flow.defaults, closure.defaults, strict=True))
    if any(source is None and index not in defaults for index, source in enumerate(binding.named)):
        return None
    params = [world.read(defaults[index]) if at is None else args[at] for index, at in enumerate(binding.named)]
    if flow.shape.has_rest:
        params.append(world.lattice.structured(FixedTuple(tuple(args[at] for at in binding.rest))))
    if flow.shape.has_keywords:
        values = world.union([args[at] for at in binding.keywords.values()])
        params.append(world.container("dict", STR, values, label=flow))
    return params


def _enter(world: World, spec: Specialisation, params: Sequence[Ty]) -> None:
    for cell, ty in zip(spec.params, params, strict=True):
        world.widen(cell, ty)
    world.callees.append(spec)


def result_of(world: World, spec: Specialisation) -> Ty:
    if spec.flow.is_generator:
        return of_atom(Generators(spec))
    world.descend(spec)
    return world.read(spec.result)


def plan_call(world: World, closure: Closure, args: Sequence[Ty], names: Sequence[str]) -> DirectCall | None:
    binding = bind(closure.flow.shape, len(args), names)
    params = binding and _parameter_types(world, closure, args, binding)
    if binding is None or params is None:
        return None
    spec = world.specialise(closure.flow, params)
    _enter(world, spec, params)
    return DirectCall(spec, binding)


def plan_method(world: World, function: Ty, args: Sequence[Ty], names: Sequence[str]) -> DirectCall | None:
    """A direct call of a function whose object is not at hand, which lowering can find only if it is made once."""
    closure = only_atom(function)
    return plan_call(world, closure, args, names) if isinstance(closure, Closure) and closure.is_made_once else None


def call(world: World, callee: Ty, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    atom = only_atom(callee)
    if isinstance(atom, Closure) and (direct := plan_call(world, atom, args, names)):
        world.plan = direct
        return result_of(world, direct.spec)
    if isinstance(atom, LibraryValue) and (getter := library.getter_made_by(world.step, atom)):
        return getter
    if isinstance(atom, Instances) and not names:
        if (result := call_special(world, callee, "__call__", *args)) is not None:
            return result
    if isinstance(atom, ScriptClass) and atom.item_names:
        if direct := plan_method(world, classes.class_attribute(world, atom.mro, "__new__"), [callee, *args], names):
            world.plan = Construction(atom, direct)
            return result_of(world, direct.spec)
    elif isinstance(atom, ScriptClass) and not atom.members:
        instance = of_atom(Instances(atom))
        initialiser = classes.class_attribute(world, atom.mro, "__init__")
        direct = plan_method(world, initialiser, [instance, *args], names)
        if direct or not (initialiser or args):
            world.plan = Construction(atom, direct)
            return instance if not direct or result_of(world, direct.spec) else NEVER
    return call_dynamically(world, callee, args, names)


def call_dynamically(world: World, callee: Ty, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    if callee.is_any:
        return protocols.unknown(world, *args)
    return world.union([_call_atom(world, atom, args, names) for atom in callee.atoms])


def _call_atom(world: World, atom: Atom, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    world.spend(1)
    match atom:
        case Closure(flow):
            binding = bind(flow.shape, len(args), names)
            params = binding and _parameter_types(world, atom, args, binding)
            return NEVER if params is None else _call_entry(world, atom, params)
        case Method(function, receiver):
            return _call_atom(world, function, [receiver, *args], names)
        case NativeValue(name):
            return natives.call_native(world, name, args, names)
        case LibraryValue():
            return library.call(world, atom, args, names)
        case Getter():
            return library.call_getter(world, atom, args)
        case Memoised():
            return library.call_memoised(world, atom, args, names)
        case ScriptClass() if atom.members:
            protocols.unknown(world, *args)
            return of_atom(Instances(atom))
        case ScriptClass(mro=mro) if atom.item_names:
            maker = classes.class_attribute(world, mro, "__new__")
            return call_dynamically(world, maker, [of_atom(atom), *args], names)
        case ScriptClass(mro=mro):
            instance = of_atom(Instances(atom))
            initialiser = attributes.bound(world, classes.class_attribute(world, mro, "__init__"), atom, instance)
            call_dynamically(world, initialiser, args, names)
            return instance
        case Instances(cls):
            method = classes.class_attribute(world, cls.mro, "__call__")
            if isinstance(closure := only_atom(method), Closure):
                return _call_atom(world, closure, [of_atom(atom), *args], names)
        case Plain("str") | FixedTuple():
            return NEVER
    return protocols.unknown(world, of_atom(atom), *args)


def _call_entry(world: World, closure: Closure, params: Sequence[Ty]) -> Ty:
    entry = world.entry(closure.flow)
    _enter(world, entry, params)
    return result_of(world, entry)


def call_spread(world: World, callee: Ty, positional: Ty, keywords: Ty) -> Ty:
    """A call with `*` or `**`: any parameter may get any of the arguments."""
    items = protocols.items_of(world, positional)
    named = protocols.mapping_part(world, keywords, values=True)
    atom = only_atom(callee)
    if atom == NativeValue("zip", True):
        row = world.lattice.structured(Series("tuple", protocols.items_of(world, items)))
        protocols.test(world, named)
        return world.lattice.structured(Series(None, row))
    if atom == NativeValue("builtins.print", False) and not keywords:
        protocols.show(world, items)
        return NONE
    if callee.is_any:
        return protocols.unknown(world, items, named)
    return world.union([_spread_into(world, atom, [], items, named) for atom in callee.atoms])


def _spread_into(world: World, atom: Atom, first: list[Ty], items: Ty, named: Ty) -> Ty:
    """`first` has the receiver, if there is one."""
    if isinstance(atom, Method) and not first:
        return _spread_into(world, atom.function, [atom.receiver], items, named)
    if isinstance(atom, ScriptClass) and not (first or atom.members):
        made = of_atom(atom if atom.item_names else Instances(atom))
        method = classes.class_attribute(world, atom.mro, "__new__" if atom.item_names else "__init__")
        if isinstance(closure := only_atom(method), Closure):
            result = _spread_into(world, closure, [made], items, named)
            return result if atom.item_names else made
    if not isinstance(atom, Closure) or len(first) > atom.flow.shape.positional:
        return protocols.unknown(world, of_atom(atom), *first, items, named)
    flow = atom.flow
    defaults = dict(zip(flow.defaults, map(world.read, atom.defaults), strict=True))
    places = range(len(first), len(flow.shape.names))
    params = [*first, *(world.union([items, named, defaults.get(index, NEVER)]) for index in places)]
    params += [world.lattice.structured(Series("tuple", items))] * flow.shape.has_rest
    params += [world.container("dict", STR, named, label=flow)] * flow.shape.has_keywords
    return _call_entry(world, atom, params) if all(params) else NEVER


def call_method(world: World, loaded: Ty, owner: Ty, name: str, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    """Where every class of receiver has a known method, lowering switches on the class and calls that."""
    receivers = owner._replace(scalars=owner.scalars & ~NONE_BIT)
    is_name = loaded == STR  # A class's `__name__` hides any method of its own.
    is_unsure = owner.is_any or is_name or (receivers != owner and name.startswith("__"))
    if is_unsure or not (cases := _plan_cases(world, receivers, name, args, names)):
        return call_dynamically(world, loaded, args, names)
    results = [result_of(world, case.call.spec) for case in cases]
    world.plan = cases
    return world.union(results)


def call_special(world: World, owner: Ty, name: str, *args: Ty) -> Ty | None:
    """Call a special method directly, if every receiver has it and it cannot decline."""
    is_plain = owner.only_atoms and all(isinstance(atom, Instances) for atom in owner.atoms)
    cases = _plan_cases(world, owner, name, args, ()) if is_plain else []
    if not cases or any(case.receiver is not Receiver.OWNER for case in cases):
        return None
    result = world.union([result_of(world, case.call.spec) for case in cases])
    if not name.endswith(("item__", "call__")) and (result.is_any or protocols.implemented(result) != result):
        return None
    world.plan = SpecialCall(cases)
    return result


def _plan_cases(world: World, owner: Ty, name: str, args: Sequence[Ty], names: Sequence[str]) -> list[MethodCase]:
    targets = _method_targets(world, owner, name)
    cases = []
    for cls, function, passed, receiver in targets if len(targets) <= MOST_CASES else ():
        direct = plan_method(world, function, [*filter(None, [receiver]), *args], names)
        if direct is None:
            return []
        cases.append(MethodCase(cls, direct, passed))
    return cases


def _method_targets(world: World, owner: Ty, name: str) -> list[tuple[ScriptClass, Ty, Receiver, Ty]]:
    """For each class of receiver: the function, and what it gets as its first argument. Empty if any is unsure."""
    only = only_atom(owner)
    targets = []
    for part in parts_of(only.receiver if isinstance(only, SuperProxy) else owner):
        atom = only_atom(part)
        if not (isinstance(atom, Instances) or (isinstance(atom, ScriptClass) and atom is only)):
            return []
        cls = atom.cls if isinstance(atom, Instances) else atom
        if isinstance(only, SuperProxy):
            found = attributes.inherited(world, only.after, cls, name)
        elif atom is not cls and world.read(world.escapes.field(cls, name)):
            return []
        else:
            found = classes.class_attribute(world, cls.mro, name)
        function = only_atom(found)
        if isinstance(function, Closure):
            targets.append((cls, found, Receiver.NONE, NEVER) if atom is cls else (cls, found, Receiver.OWNER, part))
        elif isinstance(function, Descriptor) and function.name == "staticmethod":
            targets.append((cls, function.function, Receiver.NONE, NEVER))
        elif isinstance(function, Descriptor) and function.name == "classmethod":
            targets.append((cls, function.function, Receiver.OWNER if atom is cls else Receiver.CLASS, of_atom(cls)))
        else:
            return []
    return sorted(targets, key=lambda target: target[0].flow.tag)
