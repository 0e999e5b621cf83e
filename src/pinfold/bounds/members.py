"""Attributes: the fields of structs, the members of enums, and the few that numbers and modules have."""

import ast
import math
from collections.abc import Callable
from dataclasses import replace

from pinfold.bounds import (
    calls,
    comparisons,
    conversions,
    expressions,
    loops,
    memory,
    numbers,
    text,
    types,
    values,
    variables,
)
from pinfold.bounds.body import Body
from pinfold.bounds.values import Val
from pinfold.ir.builder import integer
from pinfold.values.flat import layouts as flat

MATH_CONSTANTS = {f"math.{name}": getattr(math, name) for name in ("pi", "e", "tau", "inf", "nan")}


def attribute(body: Body, node: ast.Attribute) -> Val:
    if (name := body.program.builtin(body, node)) in MATH_CONSTANTS:
        return numbers.float_constant(body, MATH_CONSTANTS[name])
    named = body.program.class_named(body, node.value)
    if isinstance(named, flat.Enumeration):
        cls = body.program.annotations.classes.of(named)
        if cls and node.attr in cls.aliases:
            return member(named, named.discriminants[cls.aliases[node.attr]])
    read_imports, body.reads_imports = body.reads_imports, False
    found = of_each(body, expressions.look(body, node.value), lambda val: _attribute_of(body, val, node.attr))
    # A property that calls the host, or reads a tunable global, may not give what an earlier test of it saw.
    may_vary, body.reads_imports = body.reads_imports, body.reads_imports or read_imports
    return found if may_vary else _narrowed(body, node, found)


def _narrowed(body: Body, node: ast.Attribute, val: Val) -> Val:
    """A field, with what a test of it has shown."""
    known = body.facts.get(variables.key_of(body, node) or "")
    return conversions.settled(body, replace(val, span=known.span, possible=known.possible)) if known else val


def of_each(body: Body, val: Val, emit: Callable[[Val], Val]) -> Val:
    return conversions.each_variant(body, val, emit) if isinstance(val.ty, flat.Union) else emit(val)


def member(ty: flat.Enumeration, discriminant: int) -> Val:
    return Val(ty, integer(discriminant), possible=frozenset({discriminant}))


def _attribute_of(body: Body, val: Val, name: str) -> Val:
    cls = body.program.annotations.classes.of(val.ty)
    if cls and name in cls.methods and calls.decorators(body, cls.methods[name]) == ["property"]:
        return calls.call_helper(body, cls.methods[name], [val], {})
    match val.ty, name:
        case flat.Record(names=names), _ if name in names:
            return memory.part(body, val, names.index(name))
        case types.Reference(referent), "value":
            return memory.load(body, referent, val.value)
        case flat.Fixed(), "raw":
            return Val(body.int, val.value)
        case flat.Byte(), "raw":
            return numbers.fit(body, val.value, numbers.BYTE_SPAN)
        case flat.Enumeration() as ty, "name" | "value":
            return _lookup(body, val, ty, name == "name")
    hint = "test it with `is None` first" if val.ty == flat.NONE else "test its class first, or correct the name"
    body.refuse(f"this may be {val.ty}, which has no attribute '{name}' in bounded code", hint)


def _lookup(body: Body, val: Val, ty: flat.Enumeration, wants_name: bool) -> Val:
    members = {ty.discriminants[name]: (name, value) for name, value in ty.members}
    arms = []
    for number, path in loops.cases(body, val):
        body.enter(path)
        name, value = members[number]
        found = (
            text.literal(body, name) if wants_name else numbers.check_constant(body, expressions.constant(body, value))
        )
        arms += [(end, found) for end in body.leave()]
    return conversions.choose(body, arms)


def member_with_value(body: Body, ty: flat.Enumeration, val: Val) -> Val:
    """`Colour(2)`."""
    arms = []
    for name, value in ty.members:
        yes, no = body.split(comparisons.compare(body, "eq", val, expressions.constant(body, value)))
        arms += [(path, member(ty, ty.discriminants[name])) for path in yes]
        if not body.merge(no):
            return conversions.choose(body, arms)
    body.fail("ValueError", f"the value is not a valid {ty}")
    return conversions.choose(body, arms) if arms else Val(types.NEVER)


def construct(body: Body, ty: flat.Record, fields: dict[str, Val]) -> Val:
    """A field that is annotated with no bound takes that of its value."""
    parts = [
        conversions.convert(body, fields[name], types.resolved(declared, fields[name].ty))
        for name, declared in zip(ty.names, ty.parts, strict=True)
    ]
    return values.display(types.with_children(ty, [part.ty for part in parts]), parts)
