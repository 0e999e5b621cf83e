"""Reading, assigning and deleting names, and importing.

A member such as `math.pi` is resolved here, before anything runs.
"""

import ast
import builtins
import difflib
import importlib

from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.environment import LibraryMember, Member
from pinfold.syntax.flow import Global, Literal, Native, Operand, Var
from pinfold.syntax.outline import Exports
from pinfold.syntax.rewriting.modules import SYNTAX_ONLY
from pinfold.syntax.scopes import Scope, ScopeKind, Variable

ANNOTATION_MODULES = ("typing", "collections.abc")
_NOT_OFFERED = {
    **dict.fromkeys(("eval", "exec", "compile"), "write the code out, so that it is compiled with the script"),
    **dict.fromkeys(("globals", "locals"), "call it by name, with no arguments"),
    "open": "have the host pass the data in, or read it from stdin",
    "__import__": "use an import statement",
}


def open_scope(builder: FlowBuilder, scope: Scope) -> None:
    """Give a scope's variables their places. Parameters already have theirs."""
    builder.scope = scope
    scope.assigned.clear()
    for variable in (*scope.variables.values(), *filter(None, [scope.class_cell])):
        if variable.modules or variable in builder.translation.global_slots:
            continue
        argument = builder.vars.get(variable)
        if variable.lives_in_frame:
            storage = builder.translation.storage[variable] = Var(variable.name, inlined_from=builder.within)
            builder.function.locals.append(storage)
            builder.vars[variable] = Var(is_cell=True, storage=storage)
            builder.effect("refer_to_local", [argument] if argument else [], storage, dst=builder.vars[variable])
            continue
        if argument and not variable.is_captured:
            continue
        var = builder.vars[variable] = Var(variable.name, is_cell=variable.is_captured, inlined_from=builder.within)
        builder.function.locals.append(var)
        if var.is_cell:
            builder.effect("new_cell", [argument] if argument else [], dst=var)


def close_scope(builder: FlowBuilder) -> None:
    """Leave a comprehension or a class body."""
    scope = builder.scope
    assert scope.parent
    for variable in (*scope.variables.values(), *filter(None, [scope.class_cell])):
        if var := builder.vars.pop(variable, None):
            builder.effect(*(("delete_cell", (var,), None) if var.storage else ("unbind", (), var)))
    builder.scope = scope.parent


def global_of(builder: FlowBuilder, variable: Variable) -> Global | None:
    slot = builder.translation.global_slots.get(variable)
    return None if slot is None else Global(builder.translation.unit.number, slot, variable.name)


def _cell_name(builder: FlowBuilder, variable: Variable) -> tuple[str, bool]:
    return variable.name, variable.scope.frame is not builder.scope.frame


def _resolve_read(builder: FlowBuilder, node: ast.Name) -> Variable | None:
    """In a class body, a name means the global until the body has assigned it."""
    scope, variable = builder.scope, builder.scope.resolve(node.id)
    if variable is None or variable.scope is not scope or scope.kind is not ScopeKind.CLASS or variable.modules:
        return variable
    outer = scope.module.variables.get(node.id)
    if variable not in scope.assigned and not variable.is_bound_in_loop:
        return outer
    if not scope.assigned.get(variable) and (outer or hasattr(builtins, node.id)):
        if not variable.is_bound_in_loop or len(variable.bindings) > 1 or variable not in scope.assigned:
            message = f"'{node.id}' could mean the class's attribute or the global here"
            builder.source.refuse(node, "unsupported", message, "give one of them another name")
    return variable


def load_name(builder: FlowBuilder, node: ast.Name) -> Operand:
    if builder.scope.is_type_parameter(node.id):
        return builder.call("_native.type_alias", Literal(node.id))
    variable = _resolve_read(builder, node)
    if variable is None:
        return _load_builtin(builder, node)
    return load_variable(builder, variable)


def _module_as_value(builder: FlowBuilder, module: str) -> Operand:
    environment = builder.translation.environment
    if not environment.has_module(module):  # Its import has been refused.
        return Literal(None)
    public, everything = environment.public_names(module), vars(importlib.import_module(module))
    inner = [name for name in everything if environment.has_module(f"{module}.{name}")]
    public += (name for name in everything if name.startswith("__") and environment.member(module, name))
    offered = [name for name in dict.fromkeys((*everything, *public)) if name in public or name in inner]
    lacking = tuple(sorted(everything.keys() - offered))
    values = [
        _module_as_value(builder, f"{module}.{name}")
        if name in inner
        else load_from_module(builder, builder.node, module, name)
        for name in offered
    ]
    described = Literal(("__name__", *offered)), Literal(lacking), builder.compute("tuple", (Literal(module), *values))
    return builder.compute("call", (load_generated(builder, "_modules", "module_with"), *described), ())


def module_dict(builder: FlowBuilder) -> Operand:
    return builder.compute("load_global", (), builder.translation.module_dict)


def is_in_module_dict(builder: FlowBuilder, variable: Variable) -> bool:
    return builder.translation.module_dict is not None and variable.scope.kind is ScopeKind.MODULE


def _load_from_module_dict(builder: FlowBuilder, name: str) -> Operand:
    hidden = builder.translation.environment.builtin(name)
    fallback = [load_member(builder, hidden)] if hidden else []
    return builder.call("_native.read_global", module_dict(builder), Literal(name), *fallback)


def load_variable(builder: FlowBuilder, variable: Variable) -> Operand:
    if variable.modules:
        return _module_as_value(builder, min(variable.modules))
    if variable in builder.translation.fixed:
        return builder.translation.fixed[variable]
    if is_in_module_dict(builder, variable):
        return _load_from_module_dict(builder, variable.name)
    if place := global_of(builder, variable):
        return builder.compute("load_global", (), place)
    var = builder.vars[variable]
    if var.is_cell:
        return builder.compute("load_cell", (var,), _cell_name(builder, variable))
    builder.effect("check_bound", (), var)
    return builder.snapshot(var) if variable.changes_mid_expression else var


def _load_builtin(builder: FlowBuilder, node: ast.Name) -> Operand:
    name, translation = node.id, builder.translation
    module, _, member_name = name.rpartition(".")  # Only generated code has a dotted name.
    if module == "builtins":
        name = member_name
    elif module:
        return load_generated(builder, module, member_name)
    if name in ("print", "input") and builder.source.replaces_stdout:
        return load_generated(builder, "sys", f"_{name}")
    if name == "__name__" or (name == "__module__" and builder.scope.kind is ScopeKind.CLASS):
        return Literal(translation.unit.module)
    if name == "__qualname__" and builder.scope.kind is ScopeKind.CLASS:
        return Literal(builder.scope.qualified_name)
    if name == "__doc__":
        return Literal(builder.scope.doc if builder.scope.kind is ScopeKind.CLASS else builder.scope.module.doc)
    if member := translation.environment.builtin(name):
        translation.unit.has_breakpoints |= name == "breakpoint"
        if translation.module_dict and not module and name != "super":
            return _load_from_module_dict(builder, name)
        return load_member(builder, member)
    if name in _NOT_OFFERED:
        builder.source.refuse(node, "not-offered", f"'{name}' is not offered to scripts", _NOT_OFFERED[name])
    elif hasattr(builtins, name) or name in ("__file__", "__builtins__", "__annotations__"):
        builder.source.refuse(node, "unsupported", f"'{name}' is not supported", "rewrite this without it")
    elif translation.module_dict:
        return _load_from_module_dict(builder, name)
    else:
        translation.undefined[node] = builder.scope
    return builder.call("_native.undefined", Literal(name))


def load_generated(builder: FlowBuilder, module: str, name: str) -> Operand:
    """A member of the library that scripts need not be able to name."""
    member = builder.translation.environment.member(module, name, even_private=True)
    assert member
    return load_member(builder, member)


def load_member(builder: FlowBuilder, member: Member) -> Operand:
    if not isinstance(member, LibraryMember):
        return member
    exports, name = member
    _start_module(builder, exports)
    return builder.compute("load_global", (), Global(exports.unit, exports.slots[name], name))


def _start_module(builder: FlowBuilder, exports: Exports) -> None:
    """Library modules have no effects of their own, so each starts when one of its members is first needed."""
    builder.translation.unit.imports[exports.module] = exports
    builder.effect("import", (), exports)


def store_name(builder: FlowBuilder, name: str, value: Operand) -> None:
    variable = builder.scope.resolve(name)
    assert variable
    store_variable(builder, variable, value)


def store_variable(builder: FlowBuilder, variable: Variable, value: Operand) -> None:
    if variable.scope.kind is ScopeKind.CLASS:
        variable.scope.assigned.setdefault(variable, False)
    if is_in_module_dict(builder, variable):
        builder.effect("set_item", (module_dict(builder), Literal(variable.name), value))
    if place := global_of(builder, variable):
        builder.effect("store_global", (value,), place)
    elif builder.vars[variable].is_cell:
        builder.effect("store_cell", (builder.vars[variable], value), _cell_name(builder, variable))
    else:
        builder.assign(builder.vars[variable], value)


def unbind_name(builder: FlowBuilder, name: str) -> None:
    variable = builder.scope.resolve(name)
    assert variable
    if place := global_of(builder, variable):
        if is_in_module_dict(builder, variable):
            builder.call("dict.__delitem__", module_dict(builder), Literal(name))
        if hidden := builder.translation.environment.builtin(name):
            builder.effect("store_global", (load_member(builder, hidden),), place)
        else:
            builder.effect("delete_global", (), place)
    elif builder.vars[variable].is_cell:
        builder.effect("delete_cell", (builder.vars[variable],))
    else:
        builder.effect("unbind", (), builder.vars[variable])


def module_named_by(builder: FlowBuilder, node: ast.expr) -> str | None:
    if isinstance(node, ast.Name):
        variable = builder.scope.resolve(node.id)
        return min(variable.modules) if variable and variable.modules else None
    if isinstance(node, ast.Attribute) and (package := module_named_by(builder, node.value)):
        if builder.translation.environment.has_module(f"{package}.{node.attr}"):
            return f"{package}.{node.attr}"
    return None


def load_from_module(builder: FlowBuilder, node: ast.AST, module: str, name: str) -> Operand:
    member = _find_member(builder, node, module, name)
    return load_member(builder, member) if member else Literal(None)


def _find_member(builder: FlowBuilder, node: ast.AST, module: str, name: str) -> Member | None:
    environment = builder.translation.environment
    member = environment.member(module, name)
    if member is None and (place := SYNTAX_ONLY.get(f"{module}.{name}")):
        builder.source.refuse(node, "unsupported", f"{module}.{name} cannot be used as a value", f"write it {place}")
    elif member is None and environment.has_module(module):
        close = difflib.get_close_matches(name, environment.public_names(module), 1)
        hint = f"did you mean {module}.{close[0]}?" if close else "rewrite this without it"
        builder.source.refuse(node, "unsupported", f"{module}.{name} is not available", hint)
    return member


def _check_module(builder: FlowBuilder, node: ast.AST, module: str) -> bool:
    environment = builder.translation.environment
    if not environment.has_module(module):
        offered = ", ".join(sorted(name for name in environment.libraries if not name.startswith("_")))
        builder.source.refuse(
            node, "module", f"the module '{module}' is not available", f"scripts can import {offered}"
        )
    return environment.has_module(module)


def import_modules(builder: FlowBuilder, node: ast.Import) -> None:
    for alias in node.names:
        _check_module(builder, alias, alias.name)
        variable = builder.scope.resolve(alias.asname or alias.name.partition(".")[0])
        if variable and not variable.modules:
            store_variable(builder, variable, _module_as_value(builder, alias.name if alias.asname else variable.name))
        elif variable and is_in_module_dict(builder, variable):
            builder.effect("set_item", (module_dict(builder), Literal(variable.name), load_variable(builder, variable)))


def import_members(builder: FlowBuilder, node: ast.ImportFrom) -> None:
    module = "." * node.level + (node.module or "")
    if module == "__future__":
        return
    names: list[tuple[ast.AST, str, str]] = [(alias, alias.name, alias.asname or alias.name) for alias in node.names]
    if module in ANNOTATION_MODULES:  # Annotations are never evaluated, so most of these are never read.
        names = [entry for entry in names if entry[1] == "*" or _is_read(builder, entry[2])]
    for entry in [entry for entry in names if f"{module}.{entry[1]}" in SYNTAX_ONLY]:
        is_function = builder.source.makes_dataclasses and entry[1] in ("dataclass", "field")
        if not (_is_read if is_function else _is_needed)(builder, entry[2]):
            names.remove(entry)
            if _is_read(builder, entry[2]):
                store_name(builder, entry[2], Native("_native.syntax_only"))
    if not names or not _check_module(builder, node, module):
        return
    if names[0][1] == "*":
        public = builder.translation.environment.public_names(module)
        names = [(node, name, name) for name in public if _is_read(builder, name)]
    for alias, name, bound in names:
        store_name(builder, bound, load_from_module(builder, alias, module, name))


def _is_read(builder: FlowBuilder, name: str) -> bool:
    variable = builder.scope.resolve(name)
    return variable is not None and (variable.is_read or is_in_module_dict(builder, variable))


def _is_needed(builder: FlowBuilder, name: str) -> bool:
    """Whether the name is read, and can only mean what was imported."""
    variable = builder.scope.resolve(name)
    return variable is not None and variable.is_read and all(isinstance(b, ast.ImportFrom) for b in variable.bindings)
