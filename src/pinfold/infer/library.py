"""The library's members, which are compiled without inference. Those with no rule in `library_rules.py` are unknown."""

from collections.abc import Sequence
from typing import cast

from pinfold.infer import (
    attributes,
    calls,
    library_rules,
    natives,
    protocols,
    rules,
    subscripts,
)
from pinfold.infer.constants import constant_type
from pinfold.infer.types import (
    ANY,
    NEVER,
    FixedTuple,
    Getter,
    LibraryInstances,
    LibraryValue,
    Memoised,
    Method,
    NativeValue,
    Ty,
    of_atom,
)
from pinfold.infer.world import World
from pinfold.syntax.flow import Literal, Step

ITEMGETTER, ATTRGETTER = "operator.itemgetter", "operator.attrgetter"
REPLACE_ITEMS = LibraryValue("collections._NamedTuple._replace", is_curious=True)

# These modules and members never take the class of a script's object, store to its fields or look inside a
# `KeyError`. The methods of their classes do all that to `self`, so a class counts only while it is just called.
_INCURIOUS = frozenset(
    "bisect cmath heapq itertools json math operator random re string sys time collections.defaultdict"
    " collections.Counter collections.namedtuple collections._NamedTuple collections.OrderedDict"
    " functools.reduce functools.cache functools.lru_cache functools.cmp_to_key"
    " enum.Enum enum.IntEnum enum.StrEnum enum.auto enum.unique functools.partial typing.NamedTuple".split()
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


def load(world: World, module: str, member: str) -> Ty:
    name = f"{'collections' if module.startswith('_collections_') else module}.{member}"
    if name == "array.array":
        return of_atom(NativeValue(name, True))
    if name in _HARMLESS:
        return ANY
    is_class = member in world.unit.imports[module].classes
    if name in _CURIOUS:
        return of_atom(LibraryValue(name, is_class, is_curious=True))
    if module not in _INCURIOUS and name not in _INCURIOUS:
        world.escapes.allow_reflection()
    return of_atom(LibraryValue(name, is_class)) if is_class or name in (*library_rules.RULES, ITEMGETTER) else ANY


def call(world: World, callee: LibraryValue, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    name = callee.name
    if name.startswith(f"{library_rules.RANDOM}."):
        # Its methods do what the module's functions do, and keep `self` to themselves.
        name, args = name.replace(library_rules.RANDOM, "random"), args[1:]
        if name in world.runtime.builtins:
            return natives.call_native(world, name, args, names)
    if name in library_rules.RULES_FOR_ANY_KEYWORDS:
        result = library_rules.RULES_FOR_ANY_KEYWORDS[name](world, args, names)
    else:
        result = rules.by_rule(world, library_rules.RULES.get(name), args, names)
    if result is not None:
        return result
    if callee.is_curious or name.startswith("enum."):
        world.escape(of_atom(callee))
    return protocols.unknown(world, *args)


def getter_made_by(step: Step, callee: LibraryValue) -> Ty | None:
    """The result of a call of `itemgetter` or `attrgetter` that spells out its keys."""
    keys = tuple(arg.value if isinstance(arg, Literal) else None for arg in step.args[1:])
    are_names = callee.name == ATTRGETTER and all(type(key) is str and key.isidentifier() for key in keys)
    are_keys = callee.name == ITEMGETTER and all(type(key) in (int, str) for key in keys)
    if keys and not step.attr and (are_names or are_keys):
        return of_atom(Getter(are_names, cast("tuple[int | str, ...]", keys)))
    return None


def call_getter(world: World, atom: Getter, args: Sequence[Ty]) -> Ty:
    if len(args) != 1:
        return NEVER
    found = tuple(
        attributes.get_attribute(world, args[0], str(key))
        if atom.of_attributes
        else subscripts.get_item(world, args[0], constant_type(world, Literal(key)))
        for key in atom.keys
    )
    return found[0] if len(found) == 1 else world.lattice.structured(FixedTuple(found))


def call_memoised(world: World, atom: Memoised, args: Sequence[Ty], names: Sequence[str]) -> Ty:
    """Whatever the cache holds, the function's entry once returned. Its keys are not followed."""
    protocols.unknown(world, *args)
    return calls.call_dynamically(world, of_atom(atom.function), args, names)


def method_of(world: World, atom: LibraryInstances, name: str) -> Ty | None:
    """The class is sealed, so only an instance that has escaped could have been given a method of its own."""
    if world.read(atom.items).is_any and world.read(atom.values).is_any:
        return None
    if (qualified := f"{atom.subclass}.{name}") in library_rules.RULES or (
        atom.subclass == library_rules.RANDOM and name in _DRAWS
    ):
        return world.lattice.structured(Method(LibraryValue(qualified), of_atom(atom)))
    if atom.subclass == library_rules.ORDERED and name in ("move_to_end", "popitem"):
        return world.lattice.structured(Method(NativeValue(f"_native.OrderedMethods.{name}", False), of_atom(atom)))
    if atom.name == "dict" and name in _SHARED_METHODS:
        return world.lattice.structured(Method(NativeValue(f"dict.{name}", False), of_atom(atom)))
    return None
