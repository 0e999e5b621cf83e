"""Builtins: reads each `@builtin` declaration, and generates the entry through which scripts call it."""

import ast
from typing import Any

from pinfold.dialect.declarations import Declarations, Routine, stable_numbers
from pinfold.dialect.expressions import Expressions
from pinfold.dialect.intrinsics import lower_intrinsic
from pinfold.dialect.types import DialectError, Type
from pinfold.ir import boxing
from pinfold.ir.builder import WORDS, Builder, integer
from pinfold.ir.interface import (
    BUILTIN_COUNT,
    SITE_SHIFT,
    Builtin,
    Flavour,
    Interface,
    Parameter,
    Shape,
    entry_signature,
)
from pinfold.ir.ops import Function, Reg, Value
from pinfold.values.kinds import NativeKind
from pinfold.values.word import NONE, UNIT


def declare_builtins(declarations: Declarations) -> dict[str, Routine]:
    """Add the builtins to the interface. Returns the routine behind each."""
    marked: dict[str, tuple[Routine, dict[str, Any]]] = {}
    for routine in declarations.routines.values():
        for mark in routine.node.decorator_list:
            if isinstance(mark, ast.Call):
                given = [
                    *zip(("name", "flow"), mark.args, strict=False),
                    *((k.arg, k.value) for k in mark.keywords),
                ]
                options = {str(key): declarations.evaluate(routine.module, value) for key, value in given}
                if marked.setdefault(options["name"], (routine, options))[0] is not routine:
                    raise SyntaxError(f"{routine.module.path}:{mark.lineno}: {options['name']} is declared twice")
    numbers = stable_numbers(marked, BUILTIN_COUNT)
    for name, (routine, options) in marked.items():
        try:
            declarations.interface.builtins[name] = _describe(declarations, routine, numbers[name], **options)
        except DialectError as error:
            raise SyntaxError(f"{routine.module.path}:{error.line}: {error}") from None
    return {name: routine for name, (routine, _) in marked.items()}


def owner_of(name: str, runtime: Interface) -> str | None:
    """The class that a builtin is an attribute of."""
    owner = name.rpartition(".")[0]
    return owner if owner in runtime.class_bases else None


def _parameter(node: ast.AST, name: str, type_: Type, class_name: str | None = None) -> Parameter:
    if type_.is_pointer:
        class_name = class_name or (type_.struct.layout.class_name if type_.struct else None)
        if not class_name:
            raise DialectError(node, f"scripts cannot pass or receive a {type_.name}")
    return Parameter(name, type_.kind, class_name if type_.is_pointer else None, type_.optional)


def _describe(
    declarations: Declarations,
    routine: Routine,
    number: int,
    name: str,
    flow: str | None = None,
    static: bool = False,
    getter: bool = False,
) -> Builtin:
    node, arguments = routine.node, routine.node.args
    owner = None if static else owner_of(name, declarations.interface)
    code = Expressions(declarations, routine.module, Builder(Function(routine.signature, [])), lower_intrinsic)
    declared = arguments.posonlyargs + arguments.args + arguments.kwonlyargs
    roles = {arg.arg: ast.unparse(arg.annotation) for arg in declared if arg.annotation}
    rest, keywords = ([name for name in roles if roles[name] == role] for role in ("Rest", "Keywords"))
    names = tuple(name for name in roles if name not in rest + keywords)
    params: list[Parameter] = []
    for param_name in (*names, *rest, *keywords):
        is_receiver = param_name == declared[0].arg and param_name in names
        param = _parameter(node, param_name, routine.params[param_name], owner if is_receiver else None)
        param = param._replace(site=number << SITE_SHIFT | len(params))
        has_default = param_name in routine.defaults
        params.append(param._replace(default=code.default(routine, param_name)) if has_default else param)
    counts = (
        sum(arg.arg in names for arg in group)
        for group in (arguments.posonlyargs, arguments.posonlyargs + arguments.args)
    )
    shape = Shape(names, next(counts), next(counts), bool(rest), bool(keywords))
    order = tuple([param.name for param in params].index(name) for name in routine.params)
    if routine.result.optional:
        raise DialectError(node, "a builtin that may give None returns a Word")
    flavour = Flavour.GETTER if getter else Flavour.METHOD if owner else Flavour.FUNCTION
    result = _parameter(node, "", routine.result)
    return Builtin(name, number, routine.signature, shape, tuple(params), order, result, flow, flavour)


def lower_entry(builtin: Builtin, runtime: Interface) -> Function:
    """The entry converts bound arguments, supplies the defaults of those that are absent, and boxes the result."""
    signature = entry_signature(f"entry.{builtin.name}")
    params = [Reg(kind, name) for kind, name in zip(signature.params, ("callee", "args", "count"), strict=True)]
    function = Function(signature, params)
    builder = Builder(function)
    values = [_argument(builder, runtime, index, param) for index, param in enumerate(builtin.params)]
    result = builder.call(builtin.signature, *(values[index] for index in builtin.order))
    if builtin.signature.returns:
        is_void = builtin.result.kind is None
        builder.effect("return", (integer(NONE, NativeKind.WORD) if is_void else boxing.box(builder, runtime, result),))
    return function


def _argument(builder: Builder, runtime: Interface, index: int, param: Parameter) -> Value:
    _, args, count = builder.function.params
    if param.default is None:
        return boxing.to_parameter(builder, runtime, builder.load(NativeKind.WORD, args, 8 * index, WORDS), param)
    value = builder.variable(param.default.kind)
    builder.assign(value, param.default)
    absent = builder.fork(builder.primitive("sgt", count, integer(index)))
    word = builder.load(NativeKind.WORD, args, 8 * index, WORDS)
    skipped = builder.fork(builder.primitive("ne", word, integer(UNIT)))
    builder.assign(value, boxing.to_parameter(builder, runtime, word, param))
    builder.jump(absent)
    builder.block = skipped
    builder.jump(absent)
    builder.block = absent
    return value
