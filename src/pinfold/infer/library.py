"""The library's members, which are compiled without inference. The commonest have rules here; the rest are unknown.

A rule is a promise about the library's code, as a flow is about a builtin's.
"""

from collections.abc import Callable, Sequence
from typing import cast

from pinfold.infer import arithmetic, calls, classes, copies, enums, flows, native_rules, natives, protocols
from pinfold.infer.constants import constant_type
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import (
    ANY,
    FLOAT,
    INT,
    NEVER,
    NONE,
    Closure,
    FixedTuple,
    Getter,
    LibraryInstances,
    LibraryValue,
    Memoised,
    Method,
    NativeValue,
    ScriptClass,
    Ty,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.syntax.flow import Literal, Step

DEFAULTDICT, COUNTER, RANDOM = "collections.defaultdict", "collections.Counter", "random.Random"
ORDERED = "collections.OrderedDict"
ITEMGETTER, ATTRGETTER = "operator.itemgetter", "operator.attrgetter"
REPLACE_ITEMS = LibraryValue("collections._NamedTuple._replace", is_curious=True)

# These modules and members never take the class of a script's object, store to its fields or look inside a
# `KeyError`. The methods of their classes do all that to `self`, so a class counts only while it is just called.
_INCURIOUS = frozenset(
    "bisect cmath enum heapq itertools json math operator random re string sys time collections.defaultdict"
    " collections.Counter collections.namedtuple collections._NamedTuple collections.OrderedDict"
    " dataclasses._UnknownDoc functools.reduce functools.cache functools.lru_cache functools.cmp_to_key"
    " functools.partial typing.NamedTuple".split()
)
# These do, unless a rule covers the call.
_CURIOUS = frozenset(
    "copy.copy copy.deepcopy dataclasses.replace functools.total_ordering functools.wraps operator.attrgetter"
    " operator.methodcaller".split()
)
# Not even the methods of these classes do any of that, other than those whose very names count as reflection.
_HARMLESS = frozenset("dataclasses.FrozenInstanceError json.JSONDecodeError re.error".split())
_SHARED_METHODS = ("get", "keys", "values", "items", "pop", "setdefault", "popitem", "clear")
_DRAWS = "random getrandbits randrange randint choice shuffle sample choices uniform gauss expovariate seed".split()

_RULES: dict[str, native_rules.Rule] = {
    "copy.copy": lambda world, original: copies.copy(world, original),
    "copy.deepcopy": lambda world, original: copies.deep_copy(world, original),
    "dataclasses._UnknownDoc": lambda world: classes.UNKNOWN_DOC,
    "enum.auto": lambda world: enums.AUTO,
    "enum.unique": lambda world, cls: cls if isinstance(atom := only_atom(cls), ScriptClass) and atom.members else None,
}
_RULES_FOR_ANY_KEYWORDS: dict[str, native_rules.Rule] = {
    REPLACE_ITEMS.name: lambda *call: copies.replace_items(*call),
    "dataclasses.replace": lambda *call: copies.replace_fields(*call),
}


def _rule(*names: str) -> Callable[[native_rules.Rule], native_rules.Rule]:
    return lambda rule: _RULES.update(dict.fromkeys(names, rule)) or rule


def load(world: World, module: str, member: str) -> Ty:
    name = f"{module}.{member}"
    if name == "array.array":
        return of_atom(NativeValue(name, True))
    if name in _HARMLESS:
        return ANY
    is_class = name in (ATTRGETTER, "operator.methodcaller") or member in world.unit.imports[module].classes
    if name in _CURIOUS:
        return of_atom(LibraryValue(name, is_class, is_curious=True))
    if name in ("enum.Flag", "enum.IntFlag") or (module not in _INCURIOUS and name not in _INCURIOUS):
        world.escapes.allow_reflection()
    return of_atom(LibraryValue(name, is_class)) if is_class or name in (*_RULES, ITEMGETTER) else ANY


def call(world: World, callee: LibraryValue, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    name = callee.name
    if name.startswith(f"{RANDOM}."):  # Its methods do what the module's functions do, and keep `self` to themselves.
        name, args = name.replace(RANDOM, "random"), args[1:]
        if name in world.runtime.builtins:
            return natives.call_native(world, name, args, names)
    if name in _RULES_FOR_ANY_KEYWORDS:
        result = _RULES_FOR_ANY_KEYWORDS[name](world, args, names)
    else:
        result = native_rules.by_rule(world, _RULES.get(name), args, names)
    if result is not None:
        return result
    if callee.is_curious or name.startswith("enum."):
        world.escape(of_atom(callee))
    return protocols.unknown(world, *args)


def getter_made_by(step: Step, callee: LibraryValue) -> Ty | None:
    """The result of a call of `itemgetter` or `attrgetter` that spells out its keys."""
    kinds = {ATTRGETTER: (str,), ITEMGETTER: (int, str)}.get(callee.name, ())
    keys = tuple(arg.value if isinstance(arg, Literal) else None for arg in step.args[1:])
    if keys and not step.attr and all(type(key) in kinds and "." not in str(key) for key in keys):
        return of_atom(Getter(callee.name == ATTRGETTER, cast("tuple[int | str, ...]", keys)))
    return None


def call_getter(world: World, atom: Getter, args: Sequence[Ty]) -> Ty:
    if len(args) != 1:
        return NEVER
    found = tuple(
        classes.get_attribute(world, args[0], str(key))
        if atom.of_attributes
        else protocols.get_item(world, args[0], constant_type(world, Literal(key)))
        for key in atom.keys
    )
    return found[0] if len(found) == 1 else world.lattice.structured(FixedTuple(found))


def call_memoised(world: World, atom: Memoised, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    """Whatever the cache holds, the function's entry once returned. Its keys are not followed."""
    protocols.unknown(world, *args)
    return calls.call_dynamically(world, of_atom(atom.function), args, names)


@_rule("functools.cache")
def _cache(world: World, function: Ty) -> Ty | None:
    return of_atom(Memoised(atom)) if isinstance(atom := only_atom(function), Closure) else None


@_rule("functools.lru_cache")
def _lru_cache(world: World, first: Ty = NEVER, *, maxsize: Ty = NEVER) -> Ty | None:
    size = first or maxsize
    if size.is_any or size.atoms:
        return _cache(world, size)
    return of_atom(LibraryValue("functools.cache"))


@_rule("functools.wraps")
def _wraps(world: World, wrapped: Ty) -> Ty:
    return world.lattice.structured(Method(LibraryValue("functools.wraps()", is_curious=True), wrapped))


@_rule("functools.wraps()")
def _wrap_in(world: World, wrapped: Ty, wrapper: Ty) -> Ty | None:
    are_functions = wrapped.only_atoms and all(isinstance(atom, Closure) for atom in wrapped.atoms)
    if not (are_functions and isinstance(closure := only_atom(wrapper), Closure)):
        return None
    world.widen(closure.wrapped, wrapped)
    return wrapper


@_rule("functools.total_ordering")
def _total_ordering(world: World, cls: Ty) -> Ty | None:
    """A comparison is taken to call any of the six methods. With several bases, an added one could hide another."""
    steps = (step for flow in world.unit.functions for step in flow.steps())
    has_diamonds = any(step.kind == "class" and step.attr.base_count > 1 for step in steps)
    return cls if isinstance(atom := only_atom(cls), ScriptClass) and not (atom.item_names or has_diamonds) else None


def method_of(world: World, atom: LibraryInstances, name: str) -> Ty | None:
    """The class is sealed, so only an instance that has escaped could have been given a method of its own."""
    if world.read(atom.items).is_any and world.read(atom.values).is_any:
        return None
    if (qualified := f"{atom.subclass}.{name}") in _RULES or (atom.subclass == RANDOM and name in _DRAWS):
        return world.lattice.structured(Method(LibraryValue(qualified), of_atom(atom)))
    if atom.name == "dict" and name in _SHARED_METHODS:
        return world.lattice.structured(Method(NativeValue(f"dict.{name}", False), of_atom(atom)))
    return None


@_rule(DEFAULTDICT)
def _defaultdict(world: World, factory: Ty) -> Ty | None:
    """What the factory gives is among the values from the start, so a lookup adds only its key."""
    plain = Closure | NativeValue | ScriptClass | LibraryValue
    if factory.is_any or not all(isinstance(atom, plain) for atom in factory.atoms):
        return None
    made = world.library_instances(DEFAULTDICT, "dict")
    world.widen(made.factory, factory)
    world.widen(made.values, calls.call_dynamically(world, factory, [], ()))
    return of_atom(made)


@_rule(ORDERED)
def _ordered_dict(world: World) -> Ty:
    return of_atom(world.library_instances(ORDERED, "dict"))


@_rule(f"{ORDERED}.move_to_end")
def _move_to_end(world: World, table: Ty, key: Ty, flag: Ty = NEVER, *, last: Ty = NEVER) -> Ty:
    protocols.contains(world, table, key)
    protocols.test(world, flag or last)
    return NONE


@_rule(f"{ORDERED}.popitem")
def _pop_item(world: World, table: Ty, flag: Ty = NEVER, *, last: Ty = NEVER) -> Ty:
    protocols.test(world, flag or last)
    return natives.call_native(world, "dict.popitem", [table], ())


def _like_dict(method: str) -> native_rules.Rule:
    return lambda world, *args: natives.call_native(world, f"dict.{method}", args, ())


_RULES.update({f"{ORDERED}.{name}": _like_dict(name) for name in ("keys", "values", "items", "pop", "setdefault")})


@_rule(COUNTER)
def _counter(world: World, source: Ty = NEVER) -> Ty:
    """Printing or comparing counters does more with the counts than is followed, so any but numbers escape."""
    made = world.library_instances(COUNTER, "dict")
    world.escapes.leak(made.values)
    world.widen(made.values, INT)
    _add_counts(world, of_atom(made), source)
    return of_atom(made)


@_rule(f"{COUNTER}.update", f"{COUNTER}.subtract")
def _add_counts(world: World, counter: Ty, source: Ty) -> Ty:
    counts = world.join(protocols.mapping_part(world, source, True), protocols.mapping_part(world, counter, True))
    keys = world.join(protocols.mapping_part(world, source, False), protocols.items_of(world, source))
    protocols.put(world, counter, keys, _if_numbers(world, counts))
    return NONE


def _if_numbers(world: World, counts: Ty) -> Ty:
    return world.join(counts, INT) if counts.is_real else protocols.unknown(world, counts)


@_rule(f"{COUNTER}.total")
def _total(world: World, counter: Ty) -> Ty:
    return _if_numbers(world, protocols.mapping_part(world, counter, True))


@_rule(f"{COUNTER}.most_common")
def _most_common(world: World, counter: Ty, count: Ty = NEVER) -> Ty:
    world.escape(count)
    pair = FixedTuple(tuple(protocols.mapping_part(world, counter, values) for values in (False, True)))
    return world.container("list", world.lattice.structured(pair))


def _is_sequence(ty: Ty) -> bool:
    return not ty.is_any and all(name in ("list", "tuple", "range", "str") for name in ty.class_names())


@_rule(RANDOM)
def _random(world: World, seed: Ty = NEVER) -> Ty:
    world.escape(seed)
    return of_atom(world.library_instances(RANDOM, "object"))


@_rule("random.choice")
def _choice(world: World, population: Ty) -> Ty | None:
    return protocols.items_of(world, population) if _is_sequence(population) else None


@_rule("random.shuffle")
def _shuffle(world: World, items: Ty) -> Ty | None:
    return NONE if _is_sequence(items) else None


@_rule("random.sample", "random.choices")
def _draw(world: World, population: Ty, second: Ty = NEVER, *, k: Ty = NEVER, weights: Ty = NEVER) -> Ty | None:
    if not _is_sequence(population):
        return None
    for ty in (second, k, weights):
        if not (_is_sequence(ty) and protocols.items_of(world, ty).is_real):
            world.escape(ty)
    return world.container("list", protocols.items_of(world, population))


@_rule("random.uniform", "random.gauss", "random.expovariate")
def _variate(world: World, *parameters: Ty) -> Ty | None:
    return FLOAT if all(ty.is_real for ty in parameters) else None


@_rule("heapq.nlargest", "heapq.nsmallest")
def _best(world: World, count: Ty, source: Ty, *, key: Ty = NEVER) -> Ty:
    world.escape(count)
    protocols.test(world, source)
    items = protocols.items_of(world, source)
    ranks = flows.keyed(world, key, items)
    protocols.compare(world, ranks, ranks)
    return world.container("list", items)


@_rule("functools.reduce")
def _reduce(world: World, function: Ty, source: Ty, initial: Ty = NEVER) -> Ty:
    items = protocols.items_of(world, source)
    total = world.accumulator()
    world.widen(total, initial or items)
    if items:
        world.widen(total, calls.call_dynamically(world, function, [world.read(total), items], ()))
    return world.read(total)


def _operator(stem: str) -> native_rules.Rule:
    return lambda world, left, right: arithmetic.binary(world, stem, False, left, right)


for _name in "add sub mul truediv floordiv mod and_ or_ xor lshift rshift".split():
    _RULES[f"operator.{_name}"] = _operator(_name.rstrip("_"))
