"""Calls. Every callee is known from the text: a function of the script, a class, a builtin or a host function."""

import ast

from pinfold.bounds import (
    assignments,
    builtins,
    conversions,
    expressions,
    fixed,
    functions,
    host_calls,
    lists,
    members,
    memory,
    module_names,
    numbers,
    ownership,
    sequences,
    text,
    types,
    values,
    variables,
)
from pinfold.bounds.body import Body
from pinfold.bounds.definitions import is_generator
from pinfold.bounds.refusals import MUTATION, unsupported
from pinfold.bounds.values import Sharing, Val
from pinfold.infer.types import Interval
from pinfold.ir.builder import zero
from pinfold.ir.ops import Const
from pinfold.syntax.folding import constant_value
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
from pinfold.values.kinds import NativeKind


def call(body: Body, node: ast.Call, wanted: Layout | None) -> Val:
    function, program = node.func, body.program
    if any(word.arg is None for word in node.keywords):
        unsupported(node, "unpacking with **", "write the arguments out")
    if host_calls.is_host_call(body, node):
        return host_calls.call(body, node, wanted)
    if ty := program.class_named(body, function):
        return _construct(body, ty, node)
    if name := program.builtin(body, function):
        return builtins.call(body, name, node, wanted)
    if isinstance(function, ast.Attribute):
        return _call_method(body, node, function)
    definition = program.definition(body, function)
    if not isinstance(definition, ast.FunctionDef):
        unsupported(node, "a call of something that is computed", "call a top-level function by its name")
    if decorators(body, definition) not in ([], ["pinfold.bounded"]):
        unsupported(node, f"a call of '{definition.name}', which is decorated", "call an undecorated function")
    return call_helper(body, definition, *_arguments(body, node, definition))


def decorators(body: Body, function: ast.FunctionDef) -> list[str | None]:
    return [body.program.definitions.imported(mark) for mark in function.decorator_list]


def _arguments(
    body: Body, node: ast.Call, function: ast.FunctionDef, given: int = 0
) -> tuple[list[Val], dict[str, Val]]:
    signature = function.args
    positional = [*signature.posonlyargs, *signature.args][given:]
    hints = {parameter.arg: parameter.annotation for parameter in (*positional, *signature.kwonlyargs)}
    names = [*(parameter.arg for parameter in positional), *[""] * len(node.args)]

    def lent(name: str | None, argument: ast.expr) -> Val:
        if isinstance(argument, ast.Call) and body.program.builtin(body, argument.func) == "pinfold.ref":
            return reference(body, argument, is_argument=True)
        return expressions.lend(body, argument, body.program.annotations.optional(hints.get(name or "")))

    return list(map(lent, names, node.args, strict=False)), {
        word.arg or "": lent(word.arg, word.value) for word in node.keywords
    }


def bind(
    body: Body, callee: str, names: list[str], most: int, args: list[Val], keywords: dict[str, Val]
) -> dict[str, Val]:
    """At most `most` of the names may be given by position."""
    bound = dict(zip(names[:most], args, strict=False))
    for name in keywords:
        if name in bound or name not in names:
            body.refuse(f"{callee}() cannot take the argument '{name}' here", "correct the call")
    if len(args) > most:
        body.refuse(f"{callee}() takes {most} arguments by position, not {len(args)}", "correct the call")
    return bound | keywords


def _with_defaults(
    body: Body, callee: str, names: list[str], bound: dict[str, Val], defaults: dict[str, ast.expr]
) -> dict[str, Val]:
    if missing := [name for name in names if name not in bound and name not in defaults]:
        body.refuse(f"{callee}() is missing the argument '{missing[0]}'", "correct the call")
    return {name: bound.get(name) or module_names.evaluate_at_top(body, defaults[name]) for name in names}


def call_helper(body: Body, function: ast.FunctionDef, args: list[Val], keywords: dict[str, Val]) -> Val:
    if is_generator(function):
        unsupported(body.node, f"a call of the generator '{function.name}'", "make it return a list")
    parameters, defaults = functions.parameters_of(function)
    names, most = [parameter.arg for parameter in parameters], len(parameters) - len(function.args.kwonlyargs)
    bound = _with_defaults(body, function.name, names, bind(body, function.name, names, most, args, keywords), defaults)
    lent: list[str | None] = [val.owner for val in bound.values() if val.owner in body.mutated]
    if any(isinstance(val.ty, types.Reference) and lent.count(val.owner) > 1 for val in bound.values()):
        body.refuse("a list is passed together with a reference into it", "pass only one of them", MUTATION)
    declared = (body.program.annotations.optional(parameter.annotation) for parameter in parameters)
    converted = [
        memory.in_register(body, conversions.convert(body, val, types.resolved(ty, val.ty)))
        for val, ty in zip(bound.values(), declared, strict=True)
    ]
    callee = functions.specialise(body, function, converted)
    if callee.reads_imports and body.is_initialiser:
        unsupported(body.node, "a constant that depends on the host", "compute it inside the bounded function")
    body.reads_imports |= callee.reads_imports
    result = values.at(
        callee.result, body.builder.call(callee.signature, body.arena, *(val.value for val in converted))
    )
    if result.sharing and types.is_mutable(result.ty):
        for val in bound.values():
            ownership.share(body, val.owner, Sharing.SHARED)
    is_view = lent and isinstance(result.ty, flat.Composite)
    return conversions.settled(body, memory.copy(body, result) if is_view else result)


def reference(body: Body, node: ast.Call, is_argument: bool = False) -> Val:
    match node.args:
        case [ast.Name(name)] if name in body.referenced and name not in body.renamed:
            ty = variables.read(body, name).ty
            return Val(types.Reference(ty), body.builder.snapshot(variables.register(body, name)))
        case [ast.Subscript() as element] if is_argument:
            ty, address = assignments.place(body, element)
            variables.check_referent(body, ty)
            return Val(types.Reference(ty), address, owner=ownership.root_of(element))
    unsupported(node, "this reference", "refer to a local, or write ref(items[i]) as an argument of a call")


def _call_method(body: Body, node: ast.Call, function: ast.Attribute) -> Val:
    name, classes = function.attr, body.program.annotations.classes
    named = body.program.class_named(body, function.value)
    if isinstance(named, flat.Fixed) and name == "from_raw" and len(node.args) == 1:
        return Val(
            named, numbers.check_constant(body, numbers.need_int(body, expressions.look(body, node.args[0]))).value
        )
    if named and (cls := classes.of(named)) and name in cls.methods:
        if decorators(body, cls.methods[name]) == ["staticmethod"]:
            return call_helper(body, cls.methods[name], *_arguments(body, node, cls.methods[name]))
    may_change = name in ownership.RESIZERS | ownership.REORDERERS
    if may_change and isinstance(assignments.wanted_by(body, function.value), flat.Series):
        if name in ownership.REORDERERS:
            return lists.reorder(body, function.value, node, is_sort=name == "sort")
        if not node.keywords:
            return lists.resize(body, function.value, name, node.args)
    receiver = expressions.lend(body, function.value)
    found = [classes.of(ty) for ty in types.variants_of(receiver.ty)]
    if definition := next((cls.methods[name] for cls in found if cls and name in cls.methods), None):
        args, keywords = _arguments(body, node, definition, given=1)
        return members.of_each(body, receiver, lambda val: _call_own_method(body, val, name, args, keywords))
    return _call_builtin_method(body, receiver, name, node)


def _call_own_method(body: Body, receiver: Val, name: str, args: list[Val], keywords: dict[str, Val]) -> Val:
    cls = body.program.annotations.classes.of(receiver.ty)
    if not cls or name not in cls.methods or cls.methods[name].decorator_list:
        body.refuse(f"this may be {receiver.ty}, which has no plain method '{name}'", "test its class first")
    return call_helper(body, cls.methods[name], [receiver, *args], keywords)


def _call_builtin_method(body: Body, receiver: Val, name: str, node: ast.Call) -> Val:
    match receiver.ty, name, node.args, node.keywords:
        case flat.Record(is_tuple=True, name=str()), "_replace", [], _:
            return replaced(body, receiver, node)
        case flat.Series(), "copy", [], []:
            return sequences.collect(body, receiver)
        case flat.Series() | flat.Record(is_tuple=True), "count" | "index", [item], []:
            return lists.search(body, receiver, name, expressions.look(body, item))
        case flat.Series(), _, _, _ if name in ownership.RESIZERS | ownership.REORDERERS:
            ownership.check_change(body, node.func.value)  # type: ignore[attr-defined]
        case flat.Text(), "startswith" | "endswith", [part], []:
            other = expressions.look(body, part)
            text.bounds_of(body, other)
            return Val(flat.BOOL, text.scan(body, name.replace("with", "_with"), receiver, other.value))
        case flat.Text(longest=longest), "find", [part], []:
            return numbers.fit(body, text.find(body, receiver, expressions.look(body, part)), Interval(-1, longest))
    unsupported(node, f"the method {name}() of {receiver.ty}", "write it out as a loop, or call it in ordinary code")


def replaced(body: Body, original: Val, node: ast.Call) -> Val:
    ty = original.ty
    if not isinstance(ty, flat.Record) or not (cls := body.program.annotations.classes.of(ty)):
        body.refuse(f"{ty} is not a struct", "test its class first")
    kept = {
        name: ownership.take(body, part, False)
        for name, part in zip(ty.names, memory.parts(body, original), strict=True)
    }
    changes = {word.arg or "": expressions.evaluate(body, word.value) for word in node.keywords}
    assert isinstance(cls.layout, flat.Record)
    return members.construct(body, cls.layout, kept | bind(body, "replace", list(ty.names), 0, [], changes))


def _construct(body: Body, ty: Layout, node: ast.Call) -> Val:
    if isinstance(ty, flat.Record) and (cls := body.program.annotations.classes.of(ty)):
        names, hints = list(ty.names), dict(zip(ty.names, ty.parts, strict=True))
        args = [
            expressions.evaluate(body, *pair)
            for pair in zip(node.args, (*ty.parts, *[None] * len(node.args)), strict=False)
        ]
        keywords = {
            word.arg or "": expressions.evaluate(body, word.value, hints.get(word.arg or "")) for word in node.keywords
        }
        bound = bind(body, ty.type_name, names, len(names), args, keywords)
        return members.construct(body, ty, _with_defaults(body, ty.type_name, names, bound, cls.defaults))
    match ty, node.args, node.keywords:
        case flat.Fixed() | flat.Byte(), [], []:
            return Val(ty, zero(types.kind_of(ty)))
        case flat.Fixed(), [value], []:
            return fixed.make(body, ty, _number(body, value))
        case flat.Byte(), [value], []:
            return numbers.to_byte(body, numbers.need_int(body, expressions.unchecked(body, value, body.int)).value)
        case flat.Enumeration(), [value], []:
            return members.member_with_value(body, ty, expressions.look(body, value))
        case flat.Array(item), [], [] if isinstance(item, flat.Scalar) and not isinstance(
            item, flat.Opaque | flat.Enumeration
        ):
            made = Val(ty, memory.allocate(body, ty.size))
            memory.clear(body, made.value, ty.size)
            return made
        case flat.Array(), [items], []:
            made = builtins.new_list(body, items, ty)
            return conversions.convert(body, made, types.resolved(ty, made.ty))
    unsupported(node, f"this call of {ty}", "call it as the documentation shows, or make it in ordinary code")


def _number(body: Body, node: ast.expr) -> Val:
    """A literal is not a float of the target's, so `Fixed[8](0.5)` works where there are none."""
    literal = constant_value(node)
    return (
        Val(flat.Float(8), Const(NativeKind.FLOAT, literal))
        if type(literal) is float
        else expressions.unchecked(body, node)
    )
