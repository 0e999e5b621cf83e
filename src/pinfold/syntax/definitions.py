"""Functions and classes."""

import ast
from collections.abc import Callable

from pinfold.ir.interface import Shape
from pinfold.syntax import expressions, names, statements
from pinfold.syntax.builder import FlowBuilder, Translation
from pinfold.syntax.flow import ClassFlow, FunctionFlow, Literal, Operand, Var
from pinfold.syntax.folding import constant_value
from pinfold.syntax.scopes import Scope, ScopeKind, Variable, bound_order, mangled
from pinfold.values.classes import CLASS_TAG_BITS, SPECIAL_METHODS

Body = Callable[[FlowBuilder], Operand]


def define(builder: FlowBuilder, node: ast.FunctionDef | ast.ClassDef) -> None:
    decorators = [builder.snapshot(expressions.evaluate(builder, mark)) for mark in node.decorator_list]
    value = function(builder, node) if isinstance(node, ast.FunctionDef) else _class(builder, node)
    for mark, decorator in reversed(list(zip(node.decorator_list, decorators, strict=True))):
        with builder.at(mark):
            value = builder.compute("call", (decorator, value), ())
    names.store_name(builder, node.name, value)


def function(builder: FlowBuilder, node: ast.FunctionDef | ast.Lambda) -> Operand:
    def body(inner: FlowBuilder) -> Operand:
        if isinstance(node, ast.Lambda):
            return expressions.evaluate(inner, node.body)
        inner.function.doc = inner.scope.doc if inner.translation.unit.is_script else None
        statements.execute(inner, node.body)
        return Literal(None)

    return closure(builder, node, node.args, body)


def closure(builder: FlowBuilder, node: ast.AST, signature: ast.arguments, body: Body) -> Var:
    translation = builder.translation
    scope = translation.scopes.of[node]
    positional = len(signature.posonlyargs) + len(signature.args)
    given = [*[None] * (positional - len(signature.defaults)), *signature.defaults, *signature.kw_defaults]
    defaults = {index: expressions.evaluate(builder, default) for index, default in enumerate(given) if default}
    flow = translate_function(translation, node, scope, signature, body)
    flow.defaults = tuple(defaults)
    unit = translation.unit
    is_made_once = builder.scope.frame.kind is ScopeKind.MODULE and not builder.block.in_loop
    if unit.is_script and is_made_once and not scope.captures:
        flow.table_slot = len(unit.global_names)
        unit.global_names.append("")
    cells = [builder.vars[variable] for variable in scope.captures]
    return builder.compute("function", (*defaults.values(), *cells), flow)


def translate_function(
    translation: Translation, node: ast.AST, scope: Scope, signature: ast.arguments, body: Body
) -> FunctionFlow:
    parameters = [parameter.arg for parameter in bound_order(signature)]
    positional = len(signature.posonlyargs) + len(signature.args)
    named = tuple(parameters[: positional + len(signature.kwonlyargs)])
    shape = Shape(named, len(signature.posonlyargs), positional, bool(signature.vararg), bool(signature.kwarg))
    flow = FunctionFlow(len(translation.unit.functions), scope.name, scope.qualified_name, shape)
    flow.is_generator, flow.capture_count = scope.is_generator, len(scope.captures)
    translation.unit.functions.append(flow)

    builder = FlowBuilder(translation, flow, scope, node)
    for name in parameters:
        variable = scope.variables[name]
        param = builder.vars[variable] = Var(name)
        flow.params.append(param)
        if not (variable.is_captured or variable.lives_in_frame):
            flow.locals.append(param)
    for index, variable in enumerate(scope.captures):
        cell = builder.vars[variable] = Var(variable.name, is_cell=True)
        if variable.lives_in_frame:
            cell.storage = translation.storage[variable]
            flow.borrowed.append(cell.storage)
        else:
            flow.locals.append(cell)
        builder.effect("capture", (), index, dst=cell)
    names.open_scope(builder, scope)
    builder.effect("return", (body(builder),))
    builder.finish()
    return flow


def _class(builder: FlowBuilder, node: ast.ClassDef) -> Operand:
    unit = builder.translation.unit
    scope = builder.translation.scopes.of[node]
    bases = [builder.snapshot(expressions.evaluate(builder, base)) for base in node.bases]
    keywords = [
        part for word in node.keywords for part in (Literal(word.arg), expressions.evaluate(builder, word.value))
    ]
    for_bases = [builder.compute("dict", keywords)] if keywords else []
    with builder.inlining(scope.name, is_frame=True):
        names.open_scope(builder, scope)
        _class_body(builder, node.body)
    attributes: dict[str, Operand] = {
        "__module__": Literal(builder.translation.environment.public_module(unit.module)),
    }
    if unit.is_script:  # For the library's classes, see `runtime/docstrings.py`.
        attributes["__doc__"] = Literal(scope.doc)
    for name, variable in scope.variables.items():
        if scope.assigned.get(variable) or variable.is_captured:
            attributes[name] = names.load_variable(builder, variable)
            if name in SPECIAL_METHODS and not _is_plain_function(variable, node):
                attributes[name] = builder.call("_native.unusual_special_method", attributes[name])
        elif not variable.modules:
            attributes[name] = builder.compute("peek", (), builder.vars[variable])
    unit.class_count += 1
    tag = builder.translation.class_tags[node] = unit.number << CLASS_TAG_BITS | unit.class_count
    flow = ClassFlow(tag, scope.name, scope.qualified_name, len(bases), tuple(attributes), _fields(builder, node))
    cls = builder.compute("class", (*bases, *attributes.values()), flow)
    if scope.class_cell:
        names.store_variable(builder, scope.class_cell, cls)
    names.close_scope(builder)
    builder.call("_native.announce_class", cls, *for_bases)
    return cls


def _is_plain_function(variable: Variable, node: ast.ClassDef) -> bool:
    """Whether a class attribute is an undecorated method, another name for one, or a constant."""

    def is_method(named: Variable | None) -> bool:
        return bool(named and all(isinstance(b, ast.FunctionDef) and not b.decorator_list for b in named.bindings))

    for member in node.body if len(variable.bindings) == 1 else ():
        if isinstance(member, ast.Assign) and variable.bindings[0] in member.targets:
            if isinstance(member.value, ast.Name):
                return is_method(variable.scope.variables.get(member.value.id))
            return isinstance(member.value, ast.Constant | ast.Lambda)
    return is_method(variable)


def _class_body(builder: FlowBuilder, body: list[ast.stmt]) -> None:
    """Run the statements, and keep track of the attributes that they have surely assigned."""
    scope = builder.scope
    for member in body:
        is_definition = isinstance(member, ast.FunctionDef | ast.ClassDef)
        for inner in () if is_definition else ast.walk(member):
            match inner:
                case ast.Name(name, ast.Del()) | ast.ExceptHandler(name=str(name)) if name in scope.variables:
                    if scope.variables[name] in scope.assigned and not isinstance(member, ast.Delete):
                        scope.assigned[scope.variables[name]] = False
        statements.execute(builder, [member])
        for name in _surely_bound_by(member):
            if name in scope.variables:
                scope.assigned[scope.variables[name]] = True
        for target in member.targets if isinstance(member, ast.Delete) else ():
            for name in _names_in(target):
                if name in scope.variables:
                    scope.assigned.pop(scope.variables[name], None)


def _surely_bound_by(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign(targets):
            return [name for target in targets for name in _names_in(target)]
        case ast.AnnAssign(target, _, ast.expr()) | ast.AugAssign(target):
            return _names_in(target)
    return []


def _names_in(target: ast.expr) -> list[str]:
    return [part.id for part in ast.walk(target) if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load)]


def _listed_slots(builder: FlowBuilder, node: ast.ClassDef, value: ast.expr) -> object:
    """The value as a constant. It may be written as a name that the class or the module binds once, to a constant."""
    scopes = builder.translation.scopes
    match value:
        case ast.List(items) | ast.Set(items):
            return constant_value(ast.Tuple(items))
        case ast.Dict(keys) if None not in keys:
            return constant_value(ast.Tuple([key for key in keys if key]))
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), [], []):
            return tuple(text.split())
        case ast.Name(name) if (variable := scopes.of[node].resolve(name)) and len(variable.bindings) == 1:
            for statement in (*node.body, *scopes.tree.body) if not variable.is_rebound else ():
                if isinstance(statement, ast.Assign) and variable.bindings[0] in statement.targets:
                    return constant_value(statement.value)
    return constant_value(value)


def _fields(builder: FlowBuilder, node: ast.ClassDef) -> tuple[str, ...]:
    """The names in `__slots__` or, without that, the attributes that methods assign on their first parameter."""
    found: list[str] = []
    for member in node.body:
        match member:
            case ast.Assign([ast.Name("__slots__")], value):
                listed = _listed_slots(builder, node, value)
                slots = (listed,) if isinstance(listed, str) else listed
                if isinstance(slots, tuple) and all(
                    isinstance(slot, str) and slot[-2:] != "__" or slot == "__weakref__" for slot in slots
                ):
                    return tuple(
                        mangled(slot, builder.translation.scopes.of[node].name)
                        for slot in slots
                        if slot != "__weakref__"
                    )
                builder.source.refuse(value, "unsupported", "__slots__ must list plain names", "write them out")
            case ast.FunctionDef(args=signature) if parameters := signature.posonlyargs + signature.args:
                for inner in ast.walk(member):
                    match inner:
                        case ast.Attribute(ast.Name(owner), name, ast.Store()) if owner == parameters[0].arg:
                            found.append(name)
                        case ast.Call(ast.Name("object.__setattr__"), [_, ast.Constant(str(name)), _]):
                            found.append(name)
    fields = (name for name in found if name not in ("__class__", "__dict__"))
    return () if builder.source.reads_instance_dicts else tuple(dict.fromkeys(fields))
