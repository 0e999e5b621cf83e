"""What the commonest of the library's functions and methods do to types.

A rule is a promise about the library's code, as a flow is about a builtin's. So what it returns must be a builtin
value, or an instance of a class that is sealed.
"""

from pinfold.infer import arithmetic, calls, copies, enums, flows, natives, protocols, rules
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import (
    FLOAT,
    INT,
    NEVER,
    NONE,
    Closure,
    FixedTuple,
    LibraryValue,
    Memoised,
    Method,
    NativeValue,
    ScriptClass,
    Ty,
    of_atom,
)
from pinfold.infer.world import World

DEFAULTDICT, COUNTER, RANDOM = "collections.defaultdict", "collections.Counter", "random.Random"
ORDERED = "collections.OrderedDict"

RULES: dict[str, rules.Rule] = {
    "copy.copy": lambda world, original: copies.copy(world, original),
    "copy.deepcopy": lambda world, original: copies.deep_copy(world, original),
    "enum.auto": lambda world: enums.AUTO,
    "enum.unique": lambda world, cls: cls if isinstance(atom := only_atom(cls), ScriptClass) and atom.members else None,
}
RULES_FOR_ANY_KEYWORDS: dict[str, rules.Rule] = {
    "collections._NamedTuple._replace": lambda *call: copies.replace_items(*call),
    "dataclasses.replace": lambda *call: copies.replace_fields(*call),
}

_rule = rules.registrar(RULES)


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
    atom = only_atom(cls)
    return cls if isinstance(atom, ScriptClass) and not (atom.item_names or world.has_diamonds) else None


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


def _like_dict(method: str) -> rules.Rule:
    return lambda world, *args: natives.call_native(world, f"dict.{method}", args, ())


RULES.update({f"{ORDERED}.{name}": _like_dict(name) for name in ("pop", "setdefault")})
# Its views are ordinary objects of the library's, which a script could change.
RULES.update({f"{ORDERED}.{name}": lambda world, table: None for name in ("keys", "values", "items")})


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
    world.widen(total, initial)
    if not initial or initial.is_any:  # An unknown one could be the library's mark for none.
        world.widen(total, items)
    if items:
        world.widen(total, calls.call_dynamically(world, function, [world.read(total), items], ()))
    return world.read(total)


def _operator(stem: str) -> rules.Rule:
    return lambda world, left, right: arithmetic.binary(world, stem, False, left, right)


for _name in "add sub mul truediv floordiv mod and_ or_ xor lshift rshift".split():
    RULES[f"operator.{_name}"] = _operator(_name.rstrip("_"))
