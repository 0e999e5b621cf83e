"""A whole script or library module."""

import ast
from collections.abc import Iterator

from pinfold.syntax import expressions, handlers, names, namespaces, references, statements, support
from pinfold.syntax.annotations import Annotations
from pinfold.syntax.boundary import bind_provided, export, exported_names, open_surface
from pinfold.syntax.builder import FlowBuilder, Translation
from pinfold.syntax.declarations import Declarations
from pinfold.syntax.definitions import translate_function
from pinfold.syntax.environment import Environment
from pinfold.syntax.flow import Literal, Native, Operand, UnitFlow
from pinfold.syntax.folding import NOT_CONSTANT, constant_value
from pinfold.syntax.outline import Boundary, Exported, Exports
from pinfold.syntax.residence import place_in_frames
from pinfold.syntax.rewriting.modules import rewrite_module
from pinfold.syntax.rewriting.row_loops import add_row_loop
from pinfold.syntax.scopes import Scopes, Variable
from pinfold.syntax.source import Source
lazy from pinfold.syntax.undefined import warn_of_undefined_names
lazy from pinfold.values.flat.proofs import Proof, arena_global


def translate_unit(
    tree: ast.Module,
    source: Source,
    environment: Environment,
    module: str,
    number: int,
    boundary: Boundary,
    proof: Proof | None,
) -> tuple[UnitFlow, Exports]:
    """Raises `CompileError` with every problem that it finds. A script's body gives its last expression's value."""
    start = ast.Pass(lineno=1, col_offset=0, end_lineno=1, end_col_offset=0)
    source.is_library = number > 0
    bind_provided(tree, boundary.provided, start)
    if boundary.row_loop:
        add_row_loop(tree, boundary.row_loop)
    annotations = Annotations(tree, source)
    declarations = Declarations(tree, annotations) if boundary.is_open else None
    rewrite_module(tree, source, environment)
    support.check_syntax(tree, source)
    unit = UnitFlow(module, number)
    scopes = Scopes(tree, environment)
    if unit.is_script:  # Library code has no debug slots for its locals to live in.
        references.find_references(tree, scopes, source)
        place_in_frames(scopes, namespaces.handed_out(scopes))
    translation = Translation(source, environment, scopes, unit)
    if not unit.is_script:
        translation.fixed = dict(_fixed_globals(tree, translation))
    exported = dict.fromkeys(exported_names(tree, scopes.module, boundary.exports, source))
    unit.meets_host = bool(exported or boundary.provided or boundary.is_open)
    has_dict = namespaces.asks_for_globals(scopes)
    for variable in scopes.module.variables.values():
        is_local = unit.is_script and not has_dict and _is_loop_local(variable) and variable.name not in exported
        if not variable.modules and not is_local:
            translation.global_slots[variable] = len(unit.global_names)
            unit.global_names.append(variable.name)

    def body(builder: FlowBuilder) -> Operand:
        if has_dict:
            namespaces.make_module_dict(builder)
        else:
            _expose_hidden_builtins(builder, tree)
        for name in exported:
            if proof and name in proof.routines:  # The host calls it directly, and needs only its arena.
                unit.exported[name] = Exported(
                    translation.global_slots[scopes.module.variables[arena_global(name)]], None
                )
            else:
                export(builder, scopes.module.variables[name], annotations)
        with handlers.noting_lines(builder):
            result = _execute(builder, tree.body)
        if declarations:
            open_surface(builder, declarations, proof.constants if proof else ())
        if not unit.is_script:
            builder.call("_native.finish_unit", Literal(number))
        return result

    translate_function(translation, start, scopes.module, ast.arguments([], [], None, [], [], None, []), body)
    if unit.is_script:
        support.check_class_attributes(scopes, source)
        support.check_attributes(tree, source, environment, unit)
    if source.wants_warnings:
        warn_of_undefined_names(tree, translation)
    source.check()
    return unit, _exports(translation, tree)


def _execute(builder: FlowBuilder, body: list[ast.stmt]) -> Operand:
    match body:
        case [*leading, ast.Expr(last)]:
            statements.execute(builder, leading)
            return expressions.evaluate(builder, last)
    statements.execute(builder, body)
    return Literal(None)


def _is_loop_local(variable: Variable) -> bool:
    """A global that a top-level loop assigns and no function sees can be a local of the body, in a register."""
    return variable.is_bound_in_loop and not (variable.is_captured or variable.is_rebound)


def _expose_hidden_builtins(builder: FlowBuilder, tree: ast.Module) -> None:
    """A global with a builtin's name means the builtin until it is assigned."""
    settled: set[ast.AST] = set()  # what is bound before any of the script's own code can run
    for node in tree.body:
        is_inert_function = isinstance(node, ast.FunctionDef) and not node.decorator_list and not node.args.defaults
        is_text = isinstance(node, ast.Expr | ast.Assign) and constant_value(node.value) is not NOT_CONSTANT
        if not (is_inert_function or is_text or isinstance(node, ast.Import | ast.ImportFrom)):
            break
        settled.update((node, *getattr(node, "targets", ())))
    for variable in builder.scope.variables.values():
        if variable.is_read and not variable.modules and settled.isdisjoint(variable.bindings):
            if hidden := builder.translation.environment.builtin(variable.name):
                names.store_variable(builder, variable, names.load_member(builder, hidden))


def _fixed_globals(tree: ast.Module, translation: Translation) -> Iterator[tuple[Variable, Literal | Native]]:
    """What a library module binds once, to a constant or a builtin. Its code uses those directly."""
    for node in tree.body:
        values: dict[str, object] = {}
        match node:
            case ast.Assign([ast.Name(name)], value) if constant_value(value) is not NOT_CONSTANT:
                values = {name: Literal(constant_value(value))}
            case ast.ImportFrom(str(module), aliases) if module not in names.ANNOTATION_MODULES:
                values = {
                    each.asname or each.name: translation.environment.member(module, each.name) for each in aliases
                }
        for name, found in values.items():
            variable = translation.scopes.module.variables[name]
            if isinstance(found, Literal | Native) and len(variable.bindings) == 1:
                yield variable, found


def _exports(translation: Translation, tree: ast.Module) -> Exports:
    unit = translation.unit
    if unit.is_script:
        return Exports(unit.module, unit.number, {}, {}, frozenset(), frozenset(), frozenset())
    variables = translation.scopes.module.variables
    constants = {
        variable.name: value.value for variable, value in translation.fixed.items() if isinstance(value, Literal)
    }
    listed = None
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name("__all__")], ast.List(items)):
                listed = constant_value(ast.Tuple(items))
    own = (
        name
        for name, variable in variables.items()
        if not isinstance(variable.bindings[0], ast.Import | ast.ImportFrom)
    )
    public = frozenset(listed or (name for name in own if not name.startswith("_")))
    slots = {variable.name: slot for variable, slot in translation.global_slots.items()}
    classes = frozenset(node.name for node in tree.body if isinstance(node, ast.ClassDef))
    return Exports(unit.module, unit.number, constants, slots, public, support.defined_attributes(tree), classes)
