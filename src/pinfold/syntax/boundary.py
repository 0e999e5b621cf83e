"""Where a script meets its host: the globals that the host provides, and those that it may call."""

import ast
from collections.abc import Collection

from pinfold.syntax.annotations import Annotations
from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.declarations import Declarations
from pinfold.syntax.flow import Global, Literal, Operand
from pinfold.syntax.folding import constant_value
from pinfold.syntax.outline import Exported
from pinfold.syntax.rewriting import templates
from pinfold.syntax.scopes import Scope, Variable
from pinfold.syntax.source import Source


def bind_provided(tree: ast.Module, provided: tuple[str, ...], start: ast.AST) -> None:
    """Begin the body by assigning the host's values, so that every later stage sees ordinary globals."""
    if provided:
        (statement,) = templates.statements(start, "[] = _native.provided()")
        assert isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.List)
        statement.targets[0].elts = [ast.copy_location(ast.Name(name, ast.Store()), start) for name in provided]
        keeps_docstring = len(tree.body) > 1 and ast.get_docstring(tree) is not None
        tree.body.insert(int(keeps_docstring), statement)


def exported_names(tree: ast.Module, module: Scope, chosen: tuple[str, ...] | None, source: Source) -> list[str]:
    """The host's choice, or else `__all__`, or else the public functions."""
    origin: ast.AST = tree
    if chosen is None and "__all__" in module.variables:
        origin = module.variables["__all__"].bindings[-1]
        chosen = _listed_in_all(tree, module, source)
    if chosen is None:
        return [
            name
            for name, variable in module.variables.items()
            if not name.startswith("_") and any(isinstance(node, ast.FunctionDef) for node in variable.bindings)
        ]
    defined = {name for name, variable in module.variables.items() if not variable.modules}
    for name in chosen:
        if name not in defined:
            hint = "define it at the top level, or leave it out of exports"
            source.refuse(origin, "no-such-export", f"the script does not define {name!r}", hint)
    return [name for name in dict.fromkeys(chosen) if name in defined]


def _listed_in_all(tree: ast.Module, module: Scope, source: Source) -> tuple[str, ...]:
    variable = module.variables["__all__"]
    for node in tree.body if len(variable.bindings) == 1 else ():
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if target in variable.bindings:
                listed = constant_value(ast.Tuple(value.elts)) if isinstance(value, ast.List | ast.Tuple) else None
                if isinstance(listed, tuple) and all(isinstance(name, str) for name in listed):
                    return listed
    hint = "assign it once, at the top level, with a list of strings"
    source.refuse(variable.bindings[-1], "unsupported", "__all__ is not known before the script runs", hint)
    return ()


def export(builder: FlowBuilder, variable: Variable, annotations: Annotations) -> None:
    """Offer a global to the host. If it is last bound by a `def`, a hidden global describes that one's annotations."""
    unit, definition = builder.translation.unit, variable.bindings[-1]
    described = annotations.describe_parameters(definition.args) if isinstance(definition, ast.FunctionDef) else None
    hidden = store_hidden(builder, Literal(described)) if described else None
    unit.exported[variable.name] = Exported(builder.translation.global_slots[variable], hidden)


def open_surface(builder: FlowBuilder, declarations: Declarations, constants: Collection[str]) -> None:
    """End the body by offering the host its globals, even those that it has kept as locals.

    It may not assign the `constants`, whose values are compiled into bounded code.
    """
    translation, surface = builder.translation, builder.translation.unit.surface
    for name, variable in builder.scope.variables.items():
        if variable in translation.global_slots:
            surface.slots[name] = translation.global_slots[variable]
        elif variable in builder.vars:
            surface.slots[name] = store_hidden(builder, builder.compute("glimpse", (), builder.vars[variable]))
    surface.annotations = declarations.table
    writable = () if translation.module_dict else surface.slots.keys() - constants
    surface.writable_globals = {name: place for name, place in declarations.globals.items() if name in writable}
    tags = translation.class_tags
    surface.writable_fields = {
        tags[cls]: places for cls, places in declarations.fields.items() if places and cls in tags
    }


def store_hidden(builder: FlowBuilder, value: Operand) -> int:
    """Gives the slot of a new global, which the script cannot name."""
    unit = builder.translation.unit
    slot = len(unit.global_names)
    unit.global_names.append("")
    builder.effect("store_global", (value,), Global(unit.number, slot, ""))
    return slot
