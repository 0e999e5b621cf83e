"""How values move through a builtin: the small language of the `flow` argument of `@builtin`.

A flow is Python statements, separated by semicolons, in which each parameter stands for its type. One
that was left out is the empty type. `return` gives the result's type; without it the annotation does,
and a `Word` or a container is unknown. Any parameter that the flow does not mention escapes.

A flow is a promise, and a wrong one breaks memory safety. It must account for everything that the
builtin stores, returns, calls, iterates, compares, hashes or prints. When in doubt, give no flow.

| form | meaning |
|---|---|
| `int`, `float`, `complex`, `bool`, `str`, `bytes`, `None`, `any`, `a \\| b` | those types |
| `size` | an int from 0 to the largest possible length |
| `ints(low, high)` | an int between two literals |
| `items(x)`, `next(x)` | iterates over `x`, or advances it: what it yields. For `Rest`, the arguments |
| `keys(x)`, `values(x)` | reads `x` as a mapping |
| `firsts(x)`, `seconds(x)` | the keys and the values of a mapping or an iterable of pairs |
| `put(x, item)`, `put(x, key, value)` | stores into a list, set or dict; hashing and comparing are implied |
| `list(t)`, `set(t)`, `frozenset(t)`, `deque(t)`, `dict(k, v)`, `tuple_of(t)` | a new container |
| `tuple(a, b)` | a tuple with just these parts |
| `iterator(t)` | an iterator or a view, through which items can only be read |
| `call(f, a, b)` | calls `f`: what it returns |
| `keyed(f, a)` | the same, but `a` itself if `f` is None or left out |
| `compare(a, b)` | hashes them, or applies comparison operators to them |
| `carry(x)` | may put `x` in a `KeyError` without hashing it |
| `show(x)` | takes the text or the hash of `x`, and of all that it holds |
| `test(x)` | takes its truth or its length |
| `ignore(x)` | runs no script code on `x`, and keeps nothing of it |
"""

import ast
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from pinfold.infer import arithmetic, calls, protocols, subscripts, types
from pinfold.infer.types import NEVER, NONE_BIT, FixedTuple, Generators, Series, Ty
from pinfold.infer.world import World

NAMED_TYPES = {
    "int": types.INT,
    "float": types.FLOAT,
    "bool": types.BOOL,
    "str": types.STR,
    "bytes": types.BYTES,
    "complex": types.COMPLEX,
    "size": types.SIZE,
    "any": types.ANY,
}


def _call(world: World, function: Ty, *args: Ty) -> Ty:
    return calls.call_dynamically(world, function, args, ()) if all(args) else NEVER


def keyed(world: World, function: Ty, argument: Ty) -> Ty:
    may_be_absent = not function or function.is_any or function.scalars & NONE_BIT
    return world.join(_call(world, function, argument), argument if may_be_absent else NEVER)


def _carry(world: World, key: Ty) -> None:
    world.escapes.carry(key)
    protocols.show(world, key)


def _result_of(world: World, source: Ty) -> Ty:
    found = [
        world.read(atom.spec.result)
        if isinstance(atom, Generators)
        else types.NONE
        if isinstance(atom, Series)
        else types.ANY
        for atom in source.atoms
    ]
    return types.ANY if source.is_any else world.union(found)


_FORMS: dict[str, Callable[..., Ty | None]] = {
    "items": lambda world, value: protocols.items_of(world, value),
    "next": lambda world, value: protocols.next_of(world, value),
    "keys": lambda world, value: protocols.mapping_part(world, value, values=False),
    "values": lambda world, value: protocols.mapping_part(world, value, values=True),
    "firsts": lambda world, value: protocols.pair_part(world, value, 0),
    "seconds": lambda world, value: protocols.pair_part(world, value, 1),
    "put": lambda world, *args: protocols.put(world, *args),
    "tuple": lambda world, *parts: world.lattice.structured(FixedTuple(parts)),
    "tuple_of": lambda world, items: world.lattice.structured(Series("tuple", items)),
    "iterator": lambda world, items: world.lattice.structured(Series(None, items)),
    "call": _call,
    "keyed": keyed,
    "compare": lambda world, left, right: protocols.compare(world, left, right),
    "carry": _carry,
    "show": lambda world, value: protocols.show(world, value),
    "test": lambda world, value: protocols.test(world, value),
    "ignore": lambda world, value: None,
    "total": lambda world, start, items: arithmetic.total(world, start, items),
    "slice_of": lambda world, source: subscripts.slice_of(world, source),
    "put_slice": lambda world, target, value: subscripts.set_slice(world, target, value),
    "delete": lambda world, container, key: subscripts.delete_item(world, container, key),
    "call_spread": lambda world, *args: calls.call_spread(world, *args),
    "result_of": _result_of,
}
_CONTAINERS = {"deque": "collections.deque", **{name: name for name in ("list", "set", "frozenset", "dict")}}


class Flow(NamedTuple):
    statements: list[ast.stmt]
    mentioned: frozenset[str]


@cache
def parse_flow(text: str) -> Flow:
    tree = ast.parse(text)
    forms = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = (node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in forms)
    return Flow(tree.body, frozenset(names))


def run_flow(world: World, flow: Flow, params: Mapping[str, Ty]) -> Ty | None:
    """The type that the flow returns, if it has a `return`."""

    def evaluate(node: ast.expr) -> Any:
        match node:
            case ast.Constant(None):
                return types.NONE
            case ast.Name(name):
                return params[name] if name in params else NAMED_TYPES[name]
            case ast.BinOp(left, ast.BitOr(), right):
                return world.join(evaluate(left), evaluate(right))
            case ast.Call(ast.Name("ints"), ends):
                return types.of_ints(*map(ast.literal_eval, ends))
            case ast.Call(ast.Name(name), args) if name in _CONTAINERS:
                made = world.container(_CONTAINERS[name], label=node)
                protocols.put(world, made, *map(evaluate, args))
                return made
            case ast.Call(ast.Name(name), args):
                return _FORMS[name](world, *map(evaluate, args))
        raise SyntaxError(f"{ast.unparse(node)} is not a flow")

    for statement in flow.statements:
        assert isinstance(statement, ast.Expr | ast.Return) and statement.value
        result: Ty = evaluate(statement.value)
        if isinstance(statement, ast.Return):
            return result
    return None
